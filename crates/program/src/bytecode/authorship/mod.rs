//! Tells what an author wrote from what a compiler made of it, for coverage and for mutants alike.
//!
//! The analysis knows the patterns of javac 8 to 25 and of ecj, and some of Lombok's and Kotlin's.

mod branches;
mod copies;
mod for_each;
mod resources;
mod switches;
mod tools;

use rustc_hash::{FxHashMap, FxHashSet};

pub use branches::WrittenBranch;
pub use copies::{Copies, is_alike, join_finally_blocks};
pub use tools::{is_kotlin, is_marked_generated};

use super::{
    ClassDefinition, Code, Comparands, Condition, Instruction as I, MemberDefinition, flags,
};

/// One way out of an `if` or a switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub from: u32,
    /// The target is `None` for an `if` that does not jump.
    pub to: Option<u32>,
}

impl Edge {
    fn to(from: u32, target: u32) -> Edge {
        Edge {
            from,
            to: Some(target),
        }
    }

    fn onward(from: u32) -> Edge {
        Edge { from, to: None }
    }

    fn all(code: &Code, from: u32) -> impl Iterator<Item = Edge> {
        let instruction = code.instruction(from);
        let onward = instruction.falls_through().then_some(Edge::onward(from));
        onward
            .into_iter()
            .chain(instruction.targets().map(move |it| Edge::to(from, it)))
    }

    fn destination(self) -> u32 {
        self.to.unwrap_or(self.from + 1)
    }
}

/// Says who wrote which instructions of one method. All numbers are indexes of its instructions.
#[derive(Default)]
pub struct Authorship {
    /// Uses of members that stand nowhere in the source.
    scaffolding: FxHashSet<u32>,
    /// Decisions that stand nowhere in the source.
    tests: FxHashSet<u32>,
    /// Other instructions without a sign or a name of their own. A decision among them is one of the author's.
    instructions: FxHashSet<u32>,
    /// The compiler's instructions that count when like places of a method are numbered. A stored mark names its mutant
    /// by that number.
    numbered: FxHashSet<u32>,
    /// Ways and handlers that no test is expected to take.
    impossible: FxHashSet<Edge>,
    handlers: FxHashSet<u32>,
    /// For each switch, the ways out of it and of its `tests`, each with the case that it leads to.
    fused: FxHashMap<u32, Vec<(Edge, u32)>>,
    /// For each instruction, whether it belongs to a line of the author's that a test can reach.
    is_coverable: Vec<bool>,
}

impl Authorship {
    pub fn of(class: &ClassDefinition, method: &MemberDefinition, code: &Code) -> Authorship {
        let mut found = Authorship::default();
        let (closings, handlers) = resources::closings(code);
        resources::checks(code, &closings, &mut found.tests);
        found.scaffolding = closings;
        found.handlers.extend(handlers);
        switches::mark_record_patterns(class, code, &mut found);
        for at in 0..code.len() {
            found.mark_plain(method, code, at);
            switches::mark(class, code, at, &mut found);
            tools::mark_null_check(class, code, at, &mut found);
        }
        if is_of_every_enum(class, method) || is_of_every_record(method, code) {
            found.instructions.extend(0..code.len());
        }
        found.is_coverable = found.reach(code);
        for at in copies::rethrows(code) {
            found.is_coverable[at as usize] = false;
        }
        let first_inlined = tools::first_inlined_line(class);
        let inlined =
            (0..code.len()).filter(|&at| first_inlined.is_some_and(|it| code.line(at) >= it));
        let fillings = (0..code.len())
            .take_while(|_| &*method.name == "<clinit>")
            .filter_map(|at| tools::filling_of_generated_field(class, code, at));
        for at in inlined.chain(fillings.flatten()) {
            found.is_coverable[at as usize] = false;
            if !found.is_compilers_own(at) {
                found.numbered.insert(at);
            }
        }
        found
    }

    /// Whether nothing of the instruction is the author's, not even the member that it uses.
    pub fn is_scaffolding(&self, at: u32) -> bool {
        self.scaffolding.contains(&at)
    }

    /// Whether the source has no condition, sign or call for it, and it has no number either.
    pub fn is_compilers_own(&self, at: u32) -> bool {
        (self.tests.contains(&at) || self.instructions.contains(&at)) && !self.is_only_numbered(at)
    }

    /// Whether the instruction is the compiler's, and takes a number among its like all the same.
    pub fn is_only_numbered(&self, at: u32) -> bool {
        self.numbered.contains(&at)
    }

    pub fn is_coverable(&self, at: u32) -> bool {
        self.is_coverable[at as usize]
    }

    fn mark_plain(&mut self, method: &MemberDefinition, code: &Code, at: u32) {
        self.scaffolding
            .extend(for_each::iterator_calls(code, at).into_iter().flatten());
        self.instructions
            .extend(for_each::iterator_test(code, at).or_else(|| for_each::array_test(code, at)));
        // A record pattern tests `true` for each component that cannot fail to match.
        if let [
            &I::Int(value),
            &I::If(condition, Comparands::IntAndZero, target),
        ] = code.run(at)
            && code.producer(at + 1, 0) == Some(at)
        {
            self.tests.insert(at + 1);
            if value != 0 && condition == Condition::Equal {
                self.impossible.insert(Edge::to(at + 1, target));
            }
        }
        let Some(member) = code.member(at) else {
            return;
        };
        match (code.instruction(at), &*member.name) {
            // An enum's list of its constants.
            (I::PutStatic(_), name) if name.ends_with("$VALUES") => {
                self.scaffolding
                    .extend(code.flow.start_of_operands(&code.body, at, 1)..at);
            }
            (I::GetStatic(_), "$assertionsDisabled") => self.tests.extend([at + 1]),
            (I::Invoke(..), "desiredAssertionStatus") if &*method.name == "<clinit>" => {
                self.tests.extend([at + 1])
            }
            (_, name)
                if name == "$closeResource" || member.owner.starts_with("kotlin/jvm/internal/") =>
            {
                self.instructions.extend([at])
            }
            _ => {}
        }
    }

    /// For each instruction, whether it is reached without an impossible way or a handler of the compiler's.
    fn reach(&self, code: &Code) -> Vec<bool> {
        let handlers = code.body.handlers.iter().map(|it| it.target);
        let handlers = handlers.filter(|it| !self.handlers.contains(it));
        let mut waiting: Vec<u32> = handlers.chain([0]).collect();
        let mut is_reached = vec![false; code.len() as usize];
        while let Some(at) = waiting.pop() {
            if let Some(mark @ false) = is_reached.get_mut(at as usize) {
                *mark = true;
                let possible = Edge::all(code, at).filter(|it| !self.impossible.contains(it));
                waiting.extend(possible.map(Edge::destination));
            }
        }
        is_reached
    }
}

pub fn is_of_every_enum(class: &ClassDefinition, method: &MemberDefinition) -> bool {
    class.has(flags::ENUM)
        && (method.is("values", &format!("()[L{};", class.name))
            || method.is("valueOf", &format!("(Ljava/lang/String;)L{};", class.name)))
}

/// An implicit `toString`, `hashCode` or `equals` leaves all to a call site of its own name.
pub fn is_of_every_record(method: &MemberDefinition, code: &Code) -> bool {
    let loads = match &*method.name {
        "toString" | "hashCode" => 1,
        "equals" => 2,
        _ => return false,
    };
    method.has(flags::FINAL)
        && code.len() == loads + 2
        && matches!(code.instruction(loads), I::InvokeDynamic(_))
}
