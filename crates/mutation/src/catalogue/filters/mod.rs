//! The rules of Java that a swap may break, one to a module. Where a class file does not tell enough, a filter
//! rejects: a mutant too few is better than one that nobody could have written.

pub mod constant_condition;
pub mod dead_catch;
pub mod early_write;
pub mod final_write;
pub mod forward_reference;
pub mod full_class;
pub mod inaccessible;
pub mod out_of_reach;
pub mod overload;
pub mod resource;
pub mod serializable;
pub mod throwables;
pub mod unassigned_final;
pub mod unhandled_exception;
pub mod varargs;

use std::rc::Rc;

use jarlab_program::bytecode::MemberDefinition;

use super::classes::Class;
use super::code::{ClassCode, Reference};

pub struct Filter {
    pub name: &'static str,
    /// Why it rejects, as a sentence for the user.
    pub reason: &'static str,
    pub rejects: fn(&Swap) -> bool,
}

pub struct Swap<'a> {
    /// Of the class in which the reference is written.
    pub code: &'a ClassCode<'a>,
    pub reference: &'a Reference,
    /// The class that declares both members.
    pub owner: &'a Rc<Class>,
    pub original: &'a MemberDefinition,
    pub replacement: &'a MemberDefinition,
    /// Among the owner's fields or methods, which are in the order of the source.
    pub original_index: usize,
    pub replacement_index: usize,
}
