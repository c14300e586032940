//! `java.lang` and its subpackages.

mod array;
mod class;
mod class_loader;
mod method_handles;
mod module;
mod null_pointer;
mod object;
mod reflection;
mod reflective_calls;
mod stack_traces;
mod stack_walker;
mod system;
mod thread;

pub(super) use stack_traces::trace_of;

pub(super) fn register(natives: &mut super::Registry) {
    array::register(natives);
    class::register(natives);
    class_loader::register(natives);
    method_handles::register(natives);
    module::register(natives);
    null_pointer::register(natives);
    object::register(natives);
    reflection::register(natives);
    reflective_calls::register(natives);
    stack_traces::register(natives);
    stack_walker::register(natives);
    system::register(natives);
    thread::register(natives);
}
