//! The native methods of the class library, with one module for each class or small family of classes.
//!
//! A native may run again from its start, after a collection, a wait or an upcall. So it does what can trap
//! before it changes anything.

mod agents;
mod fast;
mod io;
mod lang;
mod management;
mod missing;
mod net;
mod platform;
mod support;
mod unsafe_access;
mod values;
mod zip;

use std::rc::Rc;

use jarlab_program::bytecode::flags;
use rustc_hash::FxHashMap;

pub(crate) use agents::Agents;
pub(crate) use fast::{CANONICAL_NANS, FAST_PATHS, FastCall};
pub(crate) use platform::PROCESSORS;
pub(crate) use zip::ZipStreams;

use crate::Vm;
use crate::classes::Method;
use crate::code::FRAME_SLACK;
use crate::flow::{Flow, Trap};
use values::{Argument, Outcome};

type Native = Rc<dyn Fn(&mut Vm, &[u32]) -> Flow<u64>>;

/// The guest's one door to the host. Any loader may define it.
const HOST: &str = "jarlab/Host";

/// Natives that only hand HotSpot some field ids, or the like.
const SET_UP_ONLY: [&str; 5] = ["registerNatives", "initIDs", "initNative", "init", "init0"];
const DO_NOTHING: u32 = 0;

#[derive(Default)]
pub(crate) struct Registry {
    natives: Vec<Native>,
    /// Each class's natives, with the start of each method's name and descriptor.
    by_class: FxHashMap<&'static str, Vec<(&'static str, u32)>>,
    class: &'static str,
    /// Compiled code keeps no frames, so it leaves these to the interpreter.
    needing_frames: Vec<u32>,
}

impl Registry {
    pub fn standard() -> Registry {
        let mut registry = Registry::default();
        registry.natives.push(Rc::new(|_, _| Ok(0)));
        agents::register(&mut registry);
        lang::register(&mut registry);
        io::register(&mut registry);
        management::register(&mut registry);
        net::register(&mut registry);
        platform::register(&mut registry);
        support::register(&mut registry);
        unsafe_access::register(&mut registry);
        zip::register(&mut registry);
        registry
    }

    /// The class of the natives that follow.
    fn class(&mut self, name: &'static str) {
        self.class = name;
    }

    /// `signature` is a name, with as much of the descriptor as it takes to tell overloads apart.
    /// `A` is a tuple of the first arguments, the receiver included. A method with bytecode is replaced.
    fn add<A: Argument + 'static, R: Outcome + 'static>(
        &mut self,
        signature: &'static str,
        native: fn(&mut Vm, A) -> Flow<R>,
    ) {
        self.add_boxed(
            signature,
            Rc::new(move |vm, mut slots| native(vm, A::take(&mut slots)).map(R::bits)),
        );
    }

    /// Adds a native that looks at the running thread's frames, collects garbage, or takes links back.
    fn add_with_frames<A: Argument + 'static, R: Outcome + 'static>(
        &mut self,
        signature: &'static str,
        native: fn(&mut Vm, A) -> Flow<R>,
    ) {
        self.needing_frames.push(self.natives.len() as u32);
        self.add(signature, native);
    }

    pub fn needs_frames(&self, native: u32) -> bool {
        self.needing_frames.contains(&native)
    }

    fn constant(&mut self, signature: &'static str, value: impl Outcome) {
        let bits = value.bits();
        self.add_boxed(signature, Rc::new(move |_, _| Ok(bits)));
    }

    /// Adds natives that do nothing, and return nothing, or else 0, false or null.
    fn ignore(&mut self, signatures: &[&'static str]) {
        let methods = self.by_class.entry(self.class).or_default();
        methods.extend(signatures.iter().map(|&signature| (signature, DO_NOTHING)));
    }

    fn add_boxed(&mut self, signature: &'static str, native: Native) {
        self.by_class
            .entry(self.class)
            .or_default()
            .push((signature, self.natives.len() as u32));
        self.natives.push(native);
    }
}

impl Method {
    pub fn matches(&self, signature: &str) -> bool {
        let rest = signature.strip_prefix(&*self.name);
        rest.is_some_and(|rest| self.descriptor.starts_with(rest))
    }

    /// Other modules of the JDK have the platform loader, and packages that no other loader may use.
    fn is_of_library(&self) -> bool {
        self.class.loader.is_boot()
            || [
                "com/sun/security/auth/",
                "com/sun/tools/javac/",
                "java/",
                "jdk/",
                "sun/",
            ]
            .iter()
            .any(|it| self.class.name.starts_with(it))
    }
}

impl Vm {
    pub(crate) fn native_of(&self, method: &Method) -> Option<u32> {
        if !method.is_of_library() && &*method.class.name != HOST {
            return None;
        }
        let mut natives = self
            .natives
            .by_class
            .get(&*method.class.name)
            .into_iter()
            .flatten();
        let is_set_up = || {
            method.has(flags::NATIVE)
                && &*method.descriptor == "()V"
                && SET_UP_ONLY.contains(&&*method.name)
        };
        let found = natives.find(|(signature, _)| method.matches(signature));
        found
            .map(|(_, native)| *native)
            .or_else(|| is_set_up().then_some(DO_NOTHING))
    }

    pub(crate) fn native_result(&mut self, native: u32, arguments: &[u32]) -> Flow<u64> {
        if self.state.heap.is_due(0) {
            return Err(Trap::NoRoom(0));
        }
        self.natives.natives[native as usize].clone()(self, arguments)
    }

    pub(crate) fn call_native(&mut self, native: u32) -> Flow<()> {
        let thread = &self.state.threads.running;
        let mut slots = [0; FRAME_SLACK];
        slots.copy_from_slice(&thread.registers[thread.base as usize..][..FRAME_SLACK]);
        let bits = self.native_result(native, &slots)?;
        let thread = &mut self.state.threads.running;
        thread.set_register(0, bits as u32);
        thread.set_register(1, (bits >> 32) as u32);
        thread.pop();
        thread.pc += 1;
        Ok(())
    }
}
