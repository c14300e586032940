//! Notes what the guest learns from the host, so that the host can tell whether a run would go the same way on other files.
//!
//! Each question that the guest can ask has a key. Those about files are in `files::reads`. A class from one of the
//! [own folders](crate::Options::own_folders) reaches the machine without passing through the guest, which then learns
//! only some [aspects](Aspect) of it.

mod class_answers;
mod tickets;

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use jarlab_program::bytecode::{ClassDefinition, MemberDefinition, Name};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh64::Xxh64;

pub use class_answers::class_answers;

use crate::Vm;
use crate::classes::{Class, Method, MethodId};

/// A part of an own class that a run can depend on. Classes are named with slashes.
#[derive(Clone, Copy, Hash)]
pub enum Aspect<'a> {
    /// What loading it shows: its supertypes, attributes and fields, and the methods that override or are overridden.
    Outline(&'a str),
    /// What reflection lists. Beyond the outline, that is the declarations of all its methods, inherited ones included.
    Members(&'a str),
    /// Its class file, byte for byte.
    File(&'a str),
    /// A method's code, by its class, name and descriptor.
    Code(&'a str, &'a str, &'a str),
    /// Where that code stands in the source and in the class file.
    Lines(&'a str, &'a str, &'a str),
}

impl<'a> Aspect<'a> {
    pub fn code(class: &'a str, method: &'a MemberDefinition) -> Aspect<'a> {
        Aspect::Code(class, &method.name, &method.descriptor)
    }

    pub fn lines(class: &'a str, method: &'a MemberDefinition) -> Aspect<'a> {
        Aspect::Lines(class, &method.name, &method.descriptor)
    }

    pub fn key(self) -> u64 {
        let mut hasher = Xxh64::new(1);
        self.hash(&mut hasher);
        hasher.finish()
    }
}

/// What the guest has asked for. A rollback takes none of it back.
#[derive(Debug, Default)]
pub struct Reads {
    /// The keys of paths, listings, contents and aspects.
    pub keys: FxHashSet<u64>,
    /// The names, with slashes, of the classes that it has defined. The host may have probes for them.
    pub classes: FxHashSet<Name>,
    /// Those of them that are no own classes. Their code can call any method of the own classes that it names.
    pub other_classes: Vec<Rc<ClassDefinition>>,
    /// The methods whose code was priced for HotSpot's time, each as its class and the key of that code. Hooks keep ops
    /// from merging, which changes that price.
    pub priced_methods: FxHashSet<(Name, u64)>,
}

impl Vm {
    /// What the guest has asked for since the last call.
    pub fn take_reads(&mut self) -> Reads {
        let (classes, keys) = (&self.classes, &mut self.reads.get_mut().keys);
        self.counters.drain_entries(|method| {
            let method = classes.method(MethodId(method));
            keys.insert(Aspect::code(&method.class.name, &method).key());
        });
        self.reads.take()
    }

    pub(crate) fn note_definition(&mut self, class: &Rc<ClassDefinition>, is_own: bool) {
        let reads = self.reads.get_mut();
        reads.classes.insert(class.name.clone());
        match is_own {
            true => _ = reads.keys.insert(Aspect::Outline(&class.name).key()),
            false => reads.other_classes.push(class.clone()),
        }
    }

    /// Does nothing unless the class is an own one.
    pub(crate) fn note<'a>(&self, class: &'a Class, aspect: impl FnOnce(&'a str) -> Aspect<'a>) {
        if class.is_own {
            let key = aspect(&class.name).key();
            self.reads.borrow_mut().keys.insert(key);
        }
    }

    pub(crate) fn note_lines(&self, method: &Method) {
        self.note(&method.class, |class| Aspect::lines(class, method));
    }

    pub(crate) fn note_pricing(&self, method: &Method) {
        if !method.class.loader.is_boot() {
            let class = &method.class.name;
            let priced = (class.clone(), Aspect::code(class, method).key());
            self.reads.borrow_mut().priced_methods.insert(priced);
        }
    }
}
