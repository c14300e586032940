//! Where a method's instructions have gone in a version that an agent or a class loader has rewritten.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::{Body, ClassDefinition, Constant, Instruction, LocalVariable, MemberDefinition, Type};

/// A method's code, without what a rewriting changes in passing: the order of the pool, and the numbers of locals.
pub struct Outline {
    pub body: Body,
    words: Vec<String>,
    variables: Vec<LocalVariable>,
}

#[derive(Debug, PartialEq)]
pub enum Alignment {
    /// All the original's instructions follow each other from here on. A return may have become a jump to code after
    /// them.
    Wrapped { start: u32 },
    /// For each of the original's instructions, the one that is likeliest to be the same.
    Scattered(Vec<Option<u32>>),
}

impl Alignment {
    pub fn place(&self, at: u32) -> Option<u32> {
        match self {
            Alignment::Wrapped { start } => Some(start + at),
            Alignment::Scattered(places) => *places.get(at as usize)?,
        }
    }
}

impl Outline {
    /// Returns `None` for a method without readable code.
    pub fn of(class: &ClassDefinition, method: &MemberDefinition) -> Option<Outline> {
        let body = class.body(method).ok()??;
        let words = body.instructions.iter().map(|it| word(class, it));
        Some(Outline {
            words: words.collect(),
            variables: class.local_variables(method).unwrap_or_default(),
            body,
        })
    }

    pub fn align_with(&self, rewritten: &Outline) -> Alignment {
        let count = self.words.len();
        let windows = rewritten.words.windows(count).zip(0..);
        let mut starts: Vec<u32> = windows
            .filter(|&(words, start)| words == self.words && self.jumps_alike(rewritten, start))
            .map(|(_, start)| start)
            .collect();
        // A body as short as `return 0` is also found in the code around it.
        if starts.len() > 1 && starts.iter().any(|&it| self.has_scopes_at(rewritten, it)) {
            starts.retain(|&it| self.has_scopes_at(rewritten, it));
        }
        let from_the_middle = |start: &u32| {
            let middle = (rewritten.words.len() - count) / 2;
            middle.abs_diff(*start as usize)
        };
        match starts.iter().copied().min_by_key(from_the_middle) {
            Some(start) if starts.len() == 1 => Alignment::Wrapped { start },
            Some(start) => Alignment::Scattered((start..).take(count).map(Some).collect()),
            None => self.scatter_over(rewritten),
        }
    }

    fn jumps_alike(&self, rewritten: &Outline, start: u32) -> bool {
        let end = start + self.words.len() as u32;
        let moved = &rewritten.body.instructions[start as usize..];
        let mut pairs = self.body.instructions.iter().zip(moved);
        pairs.all(|pair| match pair {
            (Instruction::Return(_), Instruction::Goto(target)) => *target >= end,
            (old, new) => old.targets().map(|it| it + start).eq(new.targets()),
        })
    }

    /// Whether a parameter's scope opens there, as it does at the start of the original.
    fn has_scopes_at(&self, rewritten: &Outline, start: u32) -> bool {
        let offset = u32::from(rewritten.body.offsets[start as usize]);
        let mut parameters = self.variables.iter().filter(|it| it.scope.start == 0);
        parameters.any(|old| {
            let mut variables = rewritten.variables.iter();
            variables.any(|new| new.name == old.name && new.scope.start == offset)
        })
    }

    fn scatter_over(&self, rewritten: &Outline) -> Alignment {
        let mut places = vec![None; self.words.len()];
        for change in capture_diff_slices(Algorithm::Myers, &self.words, &rewritten.words) {
            if let DiffOp::Equal { .. } = change {
                for (old, new) in change.old_range().zip(change.new_range()) {
                    places[old] = Some(new as u32);
                }
            }
        }
        Alignment::Scattered(places)
    }
}

fn word(class: &ClassDefinition, instruction: &Instruction) -> String {
    use Instruction as I;

    let mut bare = match instruction {
        I::Goto(_) => I::Return(Type::Void),
        other => other.clone(),
    };
    bare.targets_mut().for_each(|it| *it = 0);
    let index = match &mut bare {
        I::Return(value) => {
            *value = Type::Void;
            0
        }
        I::Load(_, local) | I::Store(_, local) | I::Increment(local, _) | I::Ret(local) => {
            *local = 0;
            0
        }
        I::Constant(index)
        | I::GetStatic(index)
        | I::PutStatic(index)
        | I::GetField(index)
        | I::PutField(index)
        | I::Invoke(_, index)
        | I::InvokeDynamic(index)
        | I::New(index)
        | I::NewArray(index)
        | I::NewMultiArray(index, _)
        | I::Cast(index)
        | I::InstanceOf(index) => std::mem::take(index),
        _ => 0,
    };
    match class.pool.get(index) {
        Constant::String(text) => format!("{bare:?} {:?}", class.pool.get(*text)),
        Constant::Dynamic {
            name, descriptor, ..
        } => format!("{bare:?} {name} {descriptor}"),
        constant => format!("{bare:?} {constant:?}"),
    }
}
