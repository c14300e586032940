//! Whether a method has the same code in two builds, wherever it has moved in its file and whatever changed around it.

use std::collections::BTreeMap;
use std::fmt::Write;

use jarlab_program::Program;
use jarlab_program::bytecode::{
    ClassDefinition, Constant, Instruction, MemberDefinition, MemberReference, flags,
};
use rustc_hash::FxHashSet;

use super::{Mark, Marks};
use crate::testing::open_program;
use crate::{InputFile, Refusal, Role};

/// Only a damaged class has constants that nest deeper.
const DEEPEST_CONSTANT: u32 = 4;

/// The marks that hold in the later files, and those whose methods have changed or gone.
pub fn sort_marks(
    marks: &Marks,
    [earlier, later]: [(&[InputFile], &BTreeMap<String, Role>); 2],
) -> Result<(Marks, Marks), Refusal> {
    let programs = [
        open_program(earlier.0, earlier.1)?,
        open_program(later.0, later.1)?,
    ];
    Ok(sort_between(marks, Some(&programs[0]), Some(&programs[1])))
}

pub(super) fn sort_between(
    marks: &Marks,
    earlier: Option<&Program>,
    later: Option<&Program>,
) -> (Marks, Marks) {
    let (mut known, mut holding, mut lapsed) = (BTreeMap::new(), Marks::new(), Marks::new());
    for (id, mut mark) in marks.clone() {
        let place = [&mark.class, &mark.method, &mark.descriptor].map(String::clone);
        let heir = known.entry(place);
        match heir.or_insert_with(|| unchanged_class(&mark, [earlier, later])) {
            Some(class) => {
                mark.class.clone_from(class);
                holding.insert(id, mark)
            }
            None => lapsed.insert(id, mark),
        };
    }
    (holding, lapsed)
}

/// The name of the mark's class in the later build, if its method is the same there. An anonymous class may have another number.
fn unchanged_class(mark: &Mark, builds: [Option<&Program>; 2]) -> Option<String> {
    let family = unnumbered(&mark.class.replace('.', "/"));
    let [before, now] = builds.map(|program| {
        let classes = program.into_iter().flat_map(Program::application_classes);
        let namesakes = classes.filter(|it| unnumbered(it.name()) == family);
        let coded = namesakes.filter_map(|stored| {
            let class = ClassDefinition::parse(&stored.read().ok()?).ok()?;
            Some((stored.name().replace('/', "."), code(&class, mark)?))
        });
        coded.collect::<BTreeMap<_, _>>()
    });
    let Some(own) = before.get(&mark.class) else {
        // A class that neither build has in its application may come back with its role.
        return (!now.contains_key(&mark.class)).then(|| mark.class.clone());
    };
    let [twins, heirs] = [&before, &now].map(|all| {
        let alike = all.iter().filter(|it| it.1 == own);
        alike.map(|it| it.0.clone()).collect::<Vec<_>>()
    });
    // If one of several twins has changed, there is no telling which.
    let rank = twins.iter().position(|it| *it == mark.class)?;
    (heirs.len() >= twins.len()).then(|| heirs[rank].clone())
}

/// A mutant that is in no one method, such as a changed declaration, depends on them all.
fn code(class: &ClassDefinition, mark: &Mark) -> Option<String> {
    let mut writer = Writer {
        class,
        text: String::new(),
        waiting: Vec::new(),
    };
    let own = class
        .methods
        .iter()
        .find(|it| it.is(&mark.method, &mark.descriptor));
    match own {
        Some(method) => writer.waiting.push(method),
        None => writer.waiting.extend(&class.methods),
    }
    let mut written = FxHashSet::default();
    while let Some(method) = writer.waiting.pop() {
        if written.insert((&method.name, &method.descriptor)) {
            writer.method(method)?;
        }
    }
    Some(writer.text)
}

/// Spells code out, with constants in place of their indexes and with the lambdas that it makes.
struct Writer<'a> {
    class: &'a ClassDefinition,
    text: String,
    waiting: Vec<&'a MemberDefinition>,
}

impl Writer<'_> {
    fn method(&mut self, method: &MemberDefinition) -> Option<()> {
        use Instruction::*;
        _ = writeln!(
            self.text,
            "{}{}",
            unnumbered(&method.name),
            method.descriptor
        );
        let body = self.class.body(method).ok()?.unwrap_or_default();
        for mut instruction in body.instructions {
            if let Constant(index)
            | GetStatic(index)
            | PutStatic(index)
            | GetField(index)
            | PutField(index)
            | Invoke(_, index)
            | InvokeDynamic(index)
            | New(index)
            | NewArray(index)
            | NewMultiArray(index, _)
            | Cast(index)
            | InstanceOf(index) = &mut instruction
            {
                self.constant(std::mem::take(index), 0);
            }
            _ = writeln!(self.text, "{instruction:?}");
        }
        writeln!(self.text, "{:?}", body.handlers).ok()
    }

    fn constant(&mut self, index: u16, depth: u32) {
        let class = self.class;
        match class.pool.get(index) {
            _ if depth > DEEPEST_CONSTANT => {}
            Constant::String(text) => self.constant(*text, depth + 1),
            Constant::Class(name) => self.text += &unnumbered(name),
            Constant::Member(member) | Constant::MethodHandle(_, member) => self.member(member),
            Constant::Dynamic {
                bootstrap,
                name,
                descriptor,
            } => {
                _ = write!(self.text, "{name}{descriptor}");
                for bootstrap in class.bootstrap(*bootstrap).into_iter() {
                    for index in [bootstrap.handle].into_iter().chain(bootstrap.arguments) {
                        self.constant(index, depth + 1);
                    }
                }
            }
            constant => _ = write!(self.text, "{constant:?}"),
        }
    }

    fn member(&mut self, member: &MemberReference) {
        let MemberReference {
            owner,
            name,
            descriptor,
        } = member;
        self.text += &unnumbered(&format!("{owner}.{name}{descriptor}"));
        let methods = self
            .class
            .methods
            .iter()
            .filter(|_| *owner == self.class.name);
        let made = methods.filter(|it| it.is(name, descriptor) && it.has(flags::SYNTHETIC));
        self.waiting.extend(made);
    }
}

/// A compiler numbers lambdas and anonymous classes through the whole file. Accessors differ by nothing but their numbers.
fn unnumbered(name: &str) -> String {
    let mut parts = name.split('$');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_accessor = text.ends_with("access");
        text.push('$');
        text += part.trim_start_matches(|letter: char| !is_accessor && letter.is_ascii_digit());
    }
    text
}
