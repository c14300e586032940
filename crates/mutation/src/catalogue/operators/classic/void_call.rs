//! Leaves out a call that returns nothing. Its receiver and its arguments are still evaluated.

use jarlab_program::bytecode::descriptor::MethodDescriptor;
use jarlab_program::bytecode::{Instruction, Shuffle};

use crate::Operator;
use crate::catalogue::code::{AccessPath, ClassCode, Reference};
use crate::catalogue::edit::{Change, Edit, EditPlace};
use crate::catalogue::filters::throwables::is_under_checked_catch;
use crate::catalogue::source::Spelling;

pub fn edit(code: &ClassCode, reference: &Reference) -> Option<Edit> {
    let (site, member) = (&reference.sites[0], &reference.member);
    if !member.descriptor.ends_with(")V")
        || reference.is_constructor_call()
        || matches!(site.route, AccessPath::Handle(_))
        || code.is_compilers_own(site.method, site.at)
    {
        return None;
    }
    let descriptor = MethodDescriptor::parse(&member.descriptor).ok()?;
    let receiver = code
        .method(site.method)
        .use_at(site.at)?
        .has_receiver
        .then_some(1);
    let sizes = descriptor.parameter_types().rev().map(|it| it.slots());
    let drops: Vec<_> = sizes
        .chain(receiver)
        .map(|it| Instruction::Shuffle(Shuffle::Pop(it)))
        .collect();
    Some(Edit::new(
        Operator::VoidCall,
        EditPlace::of_reference(reference),
        [&format!("{}()", member.name), "removed"],
        Change::switch_all(reference, &drops),
        Spelling::RemovedCall(
            reference.clone(),
            is_under_checked_catch(code.classes, code.method(site.method), site.at),
        ),
    ))
}
