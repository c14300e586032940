//! Joins the read and the write of `x++` or `x += y`.
//!
//! For an instance field the two share one receiver, which tells them from `x = x + y`. Both forms compile alike
//! for a static field and for a boxed number, and with javac 8 for a field of another class. There, both count as
//! one reference, whatever the compiler.

use jarlab_program::bytecode::authorship::Copies;
use jarlab_program::bytecode::descriptor::class_name;
use jarlab_program::bytecode::flow;
use jarlab_program::bytecode::{ClassDefinition, Constant, Instruction, Type};

use super::{Access, MethodCode};

/// How far before `n = n + 1` the old value of a boxed `n++` is read, at most.
const OLD_VALUE_DISTANCE: u32 = 3;

pub fn join_updates(class: &ClassDefinition, code: &MethodCode, copies: &mut Copies) {
    let chain = Chain { class, code };
    for write in 0..code.len() {
        let Some(written) = code.use_at(write).filter(|it| it.access == Access::Write) else {
            continue;
        };
        let is_boxed = is_box(class_name(&written.member.descriptor));
        let is_spelled_out = is_boxed || written.member.owner != class.name;
        let is_own_read = |&read: &u32| {
            code.use_at(read)
                .is_some_and(|it| it.access == Access::Read && it.member == written.member)
                && (code.receiver(read) == code.receiver(write)
                    || is_spelled_out && chain.has_same_receiver(read, write))
        };
        let Some(read) = chain.left_operand(write).filter(is_own_read) else {
            continue;
        };
        copies.join(read, write);
        if is_boxed {
            let start = code.flow.start_of_operands(
                &code.body,
                write,
                1 + usize::from(written.has_receiver),
            );
            let is_kept = |&at: &u32| {
                matches!(
                    code.instruction(at + 1),
                    Instruction::Store(..) | Instruction::Shuffle(_)
                ) && code.body.lines[at as usize] == code.body.lines[read as usize]
            };
            let earlier = start.saturating_sub(OLD_VALUE_DISTANCE)..start;
            earlier
                .filter(is_own_read)
                .filter(is_kept)
                .for_each(|old| copies.join(old, write));
        }
    }
}

pub fn is_box(class: &str) -> bool {
    Type::PRIMITIVES.iter().any(|it| it.wrapper() == class)
}

/// Follows values back to the instructions that made them.
struct Chain<'a> {
    class: &'a ClassDefinition,
    code: &'a MethodCode,
}

impl Chain<'_> {
    /// The producer of an instruction's deepest operand. It always lies earlier, so every walk ends.
    fn first_operand(&self, at: u32) -> Option<u32> {
        let slots = flow::effect(self.code.instruction(at), &self.class.pool)?.0;
        self.operand(at, slots.checked_sub(1)?)
    }

    fn operand(&self, at: u32, depth: usize) -> Option<u32> {
        self.code
            .flow
            .operand(at, depth)?
            .producer()
            .filter(|&it| it < at)
    }

    /// What made `a`, if the value that is written is `a op b`.
    fn left_operand(&self, write: u32) -> Option<u32> {
        let operation = self.before_conversions(self.operand(write, 0)?)?;
        let left = match self.code.instruction(operation) {
            Instruction::Arithmetic(..) => self.first_operand(operation)?,
            Instruction::InvokeDynamic(index) if self.concatenates_operand_first(*index) => {
                self.first_operand(operation)?
            }
            _ if self.is_of_builder(operation, "toString") => self.first_appended(operation)?,
            _ => return None,
        };
        self.before_conversions(left)
    }

    fn before_conversions(&self, mut at: u32) -> Option<u32> {
        loop {
            let converts = self.code.use_at(at).is_some_and(|it| {
                let (owner, name) = (&*it.member.owner, &*it.member.name);
                it.access == Access::Call
                    && (is_box(owner) || owner == "java/lang/String")
                    && (name == "valueOf" || name.ends_with("Value"))
            });
            if !converts
                && !matches!(
                    self.code.instruction(at),
                    Instruction::Convert(..) | Instruction::Cast(_)
                )
            {
                return Some(at);
            }
            at = self.first_operand(at)?;
        }
    }

    /// In a recipe of `StringConcatFactory`, U+0001 stands for an operand.
    fn concatenates_operand_first(&self, index: u16) -> bool {
        let pool = &self.class.pool;
        let recipe = || match pool.get(index) {
            Constant::Dynamic {
                bootstrap, name, ..
            } if &**name == "makeConcatWithConstants" => {
                match pool.get(*self.class.bootstrap(*bootstrap).ok()?.arguments.first()?) {
                    Constant::String(text) => pool.text(*text).ok(),
                    _ => None,
                }
            }
            _ => None,
        };
        recipe().is_some_and(|it| it.starts_with('\u{1}'))
    }

    fn is_of_builder(&self, at: u32, method: &str) -> bool {
        self.code.calls(at, method)
            && self.code.use_at(at).is_some_and(|it| {
                matches!(
                    &*it.member.owner,
                    "java/lang/StringBuilder" | "java/lang/StringBuffer"
                )
            })
    }

    /// javac appends the first piece, and ecj gives it to the constructor.
    fn first_appended(&self, to_string: u32) -> Option<u32> {
        let (mut append, mut builder) = (to_string, self.first_operand(to_string)?);
        while self.is_of_builder(builder, "append") {
            (append, builder) = (builder, self.first_operand(builder)?);
        }
        let constructor = (builder..append).find(|&at| {
            self.is_of_builder(at, "<init>") && self.first_operand(at) == Some(builder)
        })?;
        let takes_piece = self.code.use_at(constructor)?.operand_slots > 0;
        self.operand(if takes_piece { constructor } else { append }, 0)
    }

    /// Whether both come from one variable, by the same links to outer instances.
    fn has_same_receiver(&self, one: u32, other: u32) -> bool {
        let receiver = |at| self.code.receiver(at)?.producer().filter(|&it| it < at);
        let mut pair = receiver(one).zip(receiver(other));
        while let Some((one, other)) =
            pair.filter(|&(one, other)| self.code.instruction(one) == self.code.instruction(other))
        {
            if !self
                .code
                .use_at(one)
                .is_some_and(|it| it.member.name.contains('$'))
            {
                return matches!(self.code.instruction(one), Instruction::Load(..));
            }
            pair = receiver(one).zip(receiver(other));
        }
        false
    }
}
