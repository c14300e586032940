//! Gathers the tests, the arithmetic and the returns that a class's author wrote, each with all its copies.

use jarlab_program::bytecode::{Instruction, Type};
use rustc_hash::FxHashMap;

use super::{ClassCode, MethodCode, Scope, SourceOrder};

#[derive(Clone)]
pub struct Operation {
    /// The instruction of the operation's first copy.
    pub instruction: Instruction,
    /// Whether it tests how two floating-point numbers compare.
    pub is_on_floats: bool,
    /// A method and an instruction for each copy. Never empty.
    pub sites: Vec<(usize, u32)>,
    /// The operation's place in a method that has a name in the source.
    pub outermost: (usize, u32),
    pub scope: Scope,
    /// 0 if there are no lines.
    pub line: u16,
    pub order: SourceOrder,
}

impl Operation {
    pub fn is_in_lambda(&self) -> bool {
        self.outermost != self.sites[0]
    }
}

impl ClassCode<'_> {
    /// In the order of the source.
    pub fn operations(&self) -> Vec<Operation> {
        let (mut operations, mut by_origin) = (Vec::<Operation>::new(), FxHashMap::default());
        self.walk(start_of_operation, |visit| {
            let (code, site) = (self.method(visit.method), (visit.method, visit.at));
            if self.is_compilers_own(visit.method, visit.at) {
                return;
            }
            let instruction = code.instruction(visit.at);
            let key = (
                visit.scope,
                visit.origin,
                std::mem::discriminant(instruction),
            );
            let index = *by_origin.entry(key).or_insert(operations.len());
            match operations.get_mut(index) {
                Some(operation) => operation.sites.push(site),
                None => operations.push(Operation {
                    instruction: instruction.clone(),
                    is_on_floats: matches!(
                        code.instruction(visit.at.wrapping_sub(1)),
                        Instruction::Compare(Type::Float | Type::Double, _)
                    ),
                    sites: vec![site],
                    outermost: visit.lambdas.first().copied().unwrap_or(site),
                    scope: visit.scope,
                    line: code.body.lines[visit.at as usize],
                    order: visit.order,
                }),
            }
        });
        operations.sort_by(|a, b| (a.scope, &a.order).cmp(&(b.scope, &b.order)));
        operations
    }
}

/// A sign stands before its last operand. Tests go by their ends, since many have no sign.
fn start_of_operation(code: &MethodCode, at: u32) -> Option<u32> {
    use Instruction as I;
    match code.instruction(at) {
        I::If(..) | I::Increment(..) => Some(at),
        I::Return(Type::Void) => None,
        I::Arithmetic(..) | I::Negate(_) | I::Return(_) => {
            Some(code.flow.start_of_operands(&code.body, at, 1))
        }
        _ => None,
    }
}
