//! The methods, such as `access$000`, through which nested classes reach private members before Java 11.

use std::mem;
use std::rc::Rc;

use jarlab_program::bytecode::descriptor::MethodDescriptor;
use jarlab_program::bytecode::{
    Dispatch, Instruction, MemberDefinition, MemberReference, Name, SPARE_LOCALS, Type,
};

use super::{Access, on_stack};
use crate::catalogue::classes::{self, Class};

/// The longest, for `+=` on a string, has a dozen.
const MAX_INSTRUCTIONS: usize = 24;

pub struct Accessor {
    pub class: Rc<Class>,
    pub descriptor: Name,
    pub member: MemberReference,
    pub access: Access,
    pub has_receiver: bool,
    /// Empty if the instructions take the arguments from the stack, as a caller leaves them.
    pub parameters_to_store: Vec<(Type, u16)>,
    /// Without the return.
    pub instructions: Vec<Instruction>,
}

/// A static method's parameters, each with its local variable.
pub fn parameters(descriptor: &MethodDescriptor) -> impl Iterator<Item = (Type, u16)> {
    descriptor
        .parameters
        .iter()
        .map(|it| on_stack(it))
        .scan(0u16, |next, of| {
            Some((of, mem::replace(next, next.saturating_add(of.slots()))))
        })
}

impl Accessor {
    /// `None` unless the method is one, and for a member of its own class.
    pub fn read(class: &Rc<Class>, method: &MemberDefinition) -> Option<Accessor> {
        use Instruction as I;

        if !(method.name.starts_with("access$")
            && method.is_static()
            && classes::is_synthetic(method))
        {
            return None;
        }
        let body = class.body(method).ok()??;
        let mut instructions = body.instructions;
        let is_straight = matches!(instructions.pop()?, I::Return(_))
            && instructions
                .iter()
                .all(|it| it.falls_through() && it.targets().next().is_none());
        let mut parameters: Vec<_> =
            parameters(&MethodDescriptor::parse(&method.descriptor).ok()?).collect();
        let loads: Vec<_> = parameters
            .iter()
            .map(|&(of, local)| I::Load(of, local))
            .collect();
        let uses_local = |it: &I| matches!(it, I::Load(..) | I::Store(..) | I::Increment(..));
        if instructions.starts_with(&loads) && !instructions[loads.len()..].iter().any(uses_local) {
            instructions.drain(..loads.len());
            parameters.clear();
        } else if body.max_locals > SPARE_LOCALS {
            return None;
        }

        let fields: Vec<_> = instructions.iter().filter_map(field_access).collect();
        let (index, access, has_receiver) = match (&fields[..], &instructions[..]) {
            (&[only], _) => only,
            (
                &[
                    (read, Access::Read, _),
                    (index, Access::Write, has_receiver),
                ],
                _,
            ) if read == index => (index, Access::Update, has_receiver),
            ([], &[I::Invoke(dispatch, index)]) => {
                (index, Access::Call, dispatch != Dispatch::Static)
            }
            _ => return None,
        };
        let member = class.pool.member(index).ok()?.clone();
        let is_sound = member.owner == class.name
            && member.descriptor.starts_with('(') == (access == Access::Call);
        (is_straight && is_sound && instructions.len() <= MAX_INSTRUCTIONS).then(|| Accessor {
            class: class.clone(),
            descriptor: method.descriptor.clone(),
            member,
            access,
            has_receiver,
            parameters_to_store: parameters,
            instructions,
        })
    }

    /// What one of its instructions does with the member.
    pub fn access_by(&self, instruction: &Instruction) -> Option<Access> {
        match self.access {
            Access::Call => Some(Access::Call),
            _ => field_access(instruction).map(|it| it.1),
        }
    }

    /// Whether two accessors of one class differ only in their member.
    pub fn works_like(&self, other: &Accessor) -> bool {
        let is_alike = |(own, others)| {
            own == others
                || self
                    .access_by(own)
                    .is_some_and(|it| other.access_by(others) == Some(it))
        };
        self.instructions.len() == other.instructions.len()
            && self
                .instructions
                .iter()
                .zip(&other.instructions)
                .all(is_alike)
    }
}

/// The field's pool index, and whether it has a receiver.
fn field_access(instruction: &Instruction) -> Option<(u16, Access, bool)> {
    Some(match *instruction {
        Instruction::GetField(index) => (index, Access::Read, true),
        Instruction::GetStatic(index) => (index, Access::Read, false),
        Instruction::PutField(index) => (index, Access::Write, true),
        Instruction::PutStatic(index) => (index, Access::Write, false),
        _ => return None,
    })
}
