//! Whether a method has the same code in two versions of its class, wherever it has moved in its file and whatever changed around it.

use std::fmt::Write;

use jarlab_program::bytecode::{
    ClassDefinition, Constant, Instruction, MemberDefinition, MemberReference, flags,
};
use rustc_hash::FxHashSet;

/// Only a damaged class has constants that nest deeper.
const DEEPEST_CONSTANT: u32 = 4;

/// Spells out these methods and the lambdas in them. Equal texts mean equal code. `None` if a method is damaged.
pub fn code_of<'a>(
    class: &'a ClassDefinition,
    methods: impl IntoIterator<Item = &'a MemberDefinition>,
) -> Option<String> {
    let mut writer = Writer {
        class,
        text: String::new(),
        waiting: methods.into_iter().collect(),
    };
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
pub fn unnumbered(name: &str) -> String {
    let mut parts = name.split('$');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_accessor = text.ends_with("access");
        text.push('$');
        text += part.trim_start_matches(|letter: char| !is_accessor && letter.is_ascii_digit());
    }
    text
}
