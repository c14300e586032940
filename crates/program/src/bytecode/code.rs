//! A method's instructions with the members that they name and the flow of their values: what reading it back needs.

use super::flow::Flow;
use super::{Body, ClassDefinition, Constant, Instruction, MemberReference};

/// An index among the arguments of `LambdaMetafactory`'s methods.
const IMPLEMENTATION: usize = 1;

pub struct Code {
    pub body: Body,
    pub flow: Flow,
    /// The member that each instruction refers to. For a lambda or a method reference, that is its implementation.
    members: Vec<Option<MemberReference>>,
}

impl Code {
    /// Returns `None` for code that no JVM would verify.
    pub fn of(class: &ClassDefinition, body: Body) -> Option<Code> {
        let member = |it| member_named_by(class, it).cloned();
        Some(Code {
            flow: Flow::of(&body, &class.pool)?,
            members: body.instructions.iter().map(member).collect(),
            body,
        })
    }

    /// A `Nop` outside the method.
    pub fn instruction(&self, at: u32) -> &Instruction {
        let instructions = &self.body.instructions;
        instructions.get(at as usize).unwrap_or(&Instruction::Nop)
    }

    /// The `COUNT` instructions from `at` on.
    pub fn run<const COUNT: usize>(&self, at: u32) -> [&Instruction; COUNT] {
        std::array::from_fn(|nth| self.instruction(at.wrapping_add(nth as u32)))
    }

    #[expect(clippy::len_without_is_empty, reason = "no method's code is empty")]
    pub fn len(&self) -> u32 {
        self.body.instructions.len() as u32
    }

    /// The instruction's source line, or 0 if it is not known.
    pub fn line(&self, at: u32) -> u16 {
        self.body.lines.get(at as usize).copied().unwrap_or(0)
    }

    pub fn member(&self, at: u32) -> Option<&MemberReference> {
        self.members.get(at as usize)?.as_ref()
    }

    pub(crate) fn invokes(&self, at: u32, name: &str) -> bool {
        matches!(self.instruction(at), Instruction::Invoke(..))
            && self.member(at).is_some_and(|it| &*it.name == name)
    }

    /// The one instruction that made what lies `depth` slots under the top of the stack.
    pub fn producer(&self, at: u32, depth: usize) -> Option<u32> {
        self.flow.operand(at, depth)?.producer()
    }

    /// The local variable from which that was loaded.
    pub(crate) fn operand_local(&self, at: u32, depth: usize) -> Option<u16> {
        match self.instruction(self.producer(at, depth)?) {
            Instruction::Load(_, local) => Some(*local),
            _ => None,
        }
    }

    /// Where control goes from an instruction, unless that throws.
    pub fn successors(&self, at: u32) -> impl Iterator<Item = u32> {
        let instruction = self.instruction(at);
        let next = (instruction.falls_through() && at + 1 < self.len()).then_some(at + 1);
        instruction.targets().chain(next)
    }

    /// Where a `goto` leads. Any other instruction is itself.
    pub(crate) fn past_goto(&self, at: u32) -> u32 {
        match self.instruction(at) {
            Instruction::Goto(target) => *target,
            _ => at,
        }
    }
}

fn member_named_by<'a>(
    class: &'a ClassDefinition,
    instruction: &Instruction,
) -> Option<&'a MemberReference> {
    use Instruction as I;
    match *instruction {
        I::GetField(index)
        | I::GetStatic(index)
        | I::PutField(index)
        | I::PutStatic(index)
        | I::Invoke(_, index) => class.pool.member(index).ok(),
        I::InvokeDynamic(index) => {
            let &Constant::Dynamic { bootstrap, .. } = class.pool.get(index) else {
                return None;
            };
            let bootstrap = class.bootstrap(bootstrap).ok()?;
            match class.pool.get(*bootstrap.arguments.get(IMPLEMENTATION)?) {
                Constant::MethodHandle(_, method) => Some(method),
                _ => None,
            }
        }
        _ => None,
    }
}
