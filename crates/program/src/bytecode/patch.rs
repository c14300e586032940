//! A change to a class's code that leaves its members and its layout as they are.

use super::{ClassDefinition, Instruction};

/// Local variables that a substitution may use, from its method's `max_locals` up.
pub const SPARE_LOCALS: u16 = 4;
/// How far beyond its method's `max_stack` a substitution may fill the stack.
pub const SPARE_STACK: u16 = 6;

/// Instructions that stand in for one of a method's, with the same effect on the stack's shape.
///
/// Instructions that replace one instruction. They run straight through. Only the last may jump, and only to where the
/// original may. They read no local variable but the spare ones and those that the original reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Substitution {
    /// The method's index among the class file's methods.
    pub method: usize,
    /// The index of the instruction.
    pub at: u32,
    pub with: Vec<Instruction>,
}

#[derive(Clone, Debug)]
pub struct Patch {
    /// The class, with whatever the substitutions need appended to its pool and its bootstrap methods.
    pub definition: ClassDefinition,
    pub substitutions: Vec<Substitution>,
}
