//! IPC: deletes `super(…)`, so that the constructor without parameters is called. The arguments go with it.

use jarlab_program::bytecode::descriptor::short_signature;
use jarlab_program::bytecode::{Dispatch, Instruction as I, Splice, flags};

use crate::Operator;
use crate::catalogue::classes;
use crate::catalogue::code::{ClassCode, MethodCode, Reference, chained_call};
use crate::catalogue::edit::{Change, Edit, EditPlace, NewConstants};
use crate::catalogue::filters::throwables::checked_throws;
use crate::catalogue::source::Spelling;

/// The JDK's constructors are not known, but these classes have a public one without parameters.
const PLAIN_THROWABLES: [&str; 8] = [
    "java/lang/Throwable",
    "java/lang/Error",
    "java/lang/Exception",
    "java/lang/RuntimeException",
    "java/lang/IllegalArgumentException",
    "java/lang/IllegalStateException",
    "java/lang/UnsupportedOperationException",
    "java/io/IOException",
];

pub fn edit(code: &ClassCode, reference: &Reference) -> Option<Edit> {
    let (class, member, site) = (code.class, &reference.member, &reference.sites[0]);
    let body = code.method(site.method);
    if !reference.is_constructor_call()
        || chained_call(body) != Some(site.at)
        || member.owner == class.name
        || &*member.descriptor == "()V"
        || class.is_anonymous()
        || !has_plain_constructor(code, &member.owner)
    {
        return None;
    }
    let receiver = body.receiver(site.at)?.producer()?;
    let range = receiver + 1..site.at + 1;
    if !body.is_self_contained(&range) || !(0..receiver).all(|at| keeps_context(body, at)) {
        return None;
    }
    let mut constants = NewConstants::of(class);
    let with = vec![I::Invoke(
        Dispatch::Special,
        constants.member(&member.owner, "<init>", "()V"),
    )];
    let change = Change::splice(vec![(site.method, Splice { range, with })], None);
    let words = [&*short_signature("super", &member.descriptor), "deleted"];
    let place = EditPlace::of_reference(reference);
    Some(Edit::new(Operator::Ipc, place, words, change, Spelling::SuperCall).using(constants))
}

fn has_plain_constructor(code: &ClassCode, parent: &str) -> bool {
    let Some(parent) = code.classes.get(parent) else {
        return PLAIN_THROWABLES.contains(&parent);
    };
    parent.methods.iter().any(|it| {
        it.is("<init>", "()V")
            && (it.has(flags::PROTECTED)
                || classes::is_accessible(it.flags, &parent.name, &code.class.name))
            && checked_throws(code.classes, parent, it).is_empty()
    })
}

/// Whether it only saves an outer instance or a captured variable. The author's own statements before
/// `super(…)` would come after an implicit call.
fn keeps_context(code: &MethodCode, at: u32) -> bool {
    match code.use_at(at) {
        Some(used) => used.member.name.contains('$') || &*used.member.name == "requireNonNull",
        None => matches!(code.instruction(at), I::Load(..) | I::Shuffle(_)),
    }
}
