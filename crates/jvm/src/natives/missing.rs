//! What happens at a method that has no body here.

use jarlab_program::bytecode::flags;

use crate::Vm;
use crate::flow::{Trap, null_pointer, unsupported};

/// What the natives of a class would give, by the start of the class's name.
const FACILITIES: [(&str, &str); 8] = [
    (
        "com/sun/management/internal/HotSpot",
        "a diagnostic of HotSpot",
    ),
    ("sun/nio/ch/UnixDomainSockets", "a Unix domain socket"),
    ("sun/nio/ch/Net", "multicast on the network"),
    ("java/lang/Process", "other processes"),
    ("java/awt/", "graphics"),
    ("sun/awt/", "graphics"),
    ("sun/java2d/", "graphics"),
    ("sun/nio/fs/LinuxWatchService", "a watch on files"),
];

impl Vm {
    pub(crate) fn missing_body(&mut self) -> Trap {
        let Some(routine) = self.code.routine(self.state.threads.running.pc) else {
            return null_pointer();
        };
        let method = self.classes.method(routine.method);
        if method.has(flags::ABSTRACT) {
            return self.classes.abstract_method_error(&method);
        }
        let facility = match FACILITIES
            .iter()
            .find(|(prefix, _)| method.class.name.starts_with(prefix))
        {
            Some((_, facility)) => facility,
            None if method.is_of_library() => "a native part of the JDK",
            None => "native code through JNI",
        };
        unsupported(format!(
            "{facility} ({}.{})",
            method.class.dotted_name(),
            method.name
        ))
    }
}
