//! A Java virtual machine over OpenJDK's class library. It is deterministic, and it can roll back.
//!
//! The machine keeps three kinds of data apart:
//! - Guest state: the arena and [`checkpoint::State`]. A checkpoint copies it.
//! - Tables that only grow while the guest runs ([`checkpoint::Journal`]). A rollback truncates them.
//! - Parsed classes, and translated and compiled code. They outlive a rollback, and no guest can tell whether they exist.
//!
//! Rust never calls Java and waits. What needs Java code to run first ends in a [`flow::Trap`], and is
//! tried again afterwards, so nothing of the guest is ever on the Rust stack.

mod checkpoint;
mod classes;
mod code;
mod compiler;
mod deflate;
mod files;
mod flow;
mod hooks;
mod inflater;
mod library;
mod link;
mod memory;
mod natives;
mod network;
mod options;
mod probes;
mod reads;
mod run;
mod runaway;
mod snapshot;
mod surroundings;
mod words;

pub use checkpoint::Checkpoint;
#[cfg(fuzzing)]
pub use code::{audit_translation, class_around};
pub use compiler::{
    Callback, CodeRuntime, Costs, LINEAR_MEMORY_BYTES, MEMORY_TYPE, TABLE_TYPE, Tiering,
    compile_hot_code,
};
pub use files::{MAX_WRITTEN_BYTES, answers, content_key, listing_key, path_key};
pub use flow::Stop;
pub use hooks::{Condition, FieldPair, Hooks, OperandTest, Trip, Value};
pub use library::{CORE_PACK, JAVA_HOME, LibraryError, Packs};
pub use memory::{Fingerprint, MAX_DIRECT_BYTES, MAX_HEAP_BYTES};
pub use options::{Encapsulation, Options};
pub use probes::{MethodProbes, ProbeSource, ProbedClass};
pub use reads::{Aspect, Reads, class_answers};
pub use run::{STEPS_PER_MILLISECOND, ThreadMark};
pub use runaway::Allowance;
pub use snapshot::Snapshot;
pub use surroundings::Contacts;

use std::cell::{Cell, RefCell};

use bytes::Bytes;
use jarlab_program::StoredFile;

pub struct Vm {
    pub hooks: Hooks,
    space: memory::AddressSpace,
    arena: memory::OwnedArena,
    state: checkpoint::State,
    journal: checkpoint::Journal,
    timeline: checkpoint::Timeline,
    classes: classes::Classes,
    code: code::Code,
    compiler: Option<Box<compiler::Compiler>>,
    /// The baseline is `None` until the first checkpoint.
    baseline: Option<link::Baseline>,
    mounts: files::Mounts,
    reads: RefCell<Reads>,
    /// How many names the guest has looked up in folders.
    path_steps: Cell<u64>,
    /// How often it has tried to change a file or a folder.
    file_changes: u64,
    natives: natives::Registry,
    counters: probes::Counters,
    options: Options,
    host_reply: Option<Vec<String>>,
}

impl Vm {
    /// A machine that is about to start the class library, and then [`Options::main_class`].
    pub fn new(core_pack: &Bytes, mut options: Options) -> Result<Vm, LibraryError> {
        options.properties.extend(
            options
                .encapsulation
                .iter()
                .flat_map(Encapsulation::properties),
        );
        let space = memory::AddressSpace::reserve().map_err(LibraryError::NoMemory)?;
        let arena = memory::OwnedArena::new(&space);
        let compiler = compiler::Compiler::for_this_thread(&space);
        let mut vm = Vm {
            hooks: Hooks::default(),
            arena,
            state: checkpoint::State::new(options.seed),
            journal: checkpoint::Journal::default(),
            timeline: checkpoint::Timeline::default(),
            classes: classes::Classes::default(),
            code: code::Code::new(&space, compiler.as_ref().map(|it| it.first_passes())),
            compiler,
            baseline: None,
            mounts: files::Mounts::new(options.start_millis),
            reads: RefCell::default(),
            path_steps: Cell::new(0),
            file_changes: 0,
            natives: natives::Registry::standard(),
            counters: probes::Counters::new(&space),
            host_reply: None,
            options,
            space,
        };
        vm.supply_pack(CORE_PACK, core_pack)?;
        vm.mounts.make_folders(&vm.options.working_directory);
        vm.load_first_classes()
            .and_then(|()| vm.start_main_thread())
            .map_err(|trap| LibraryError::Unusable(format!("{trap:?}")))?;
        Ok(vm)
    }

    /// Puts a file at an absolute path, with its folders. The guest must not have changed those.
    pub fn mount(&mut self, path: &str, file: StoredFile) {
        self.mounts.add_file(path, file);
    }

    /// Makes a folder at an absolute path, which may stay empty.
    pub fn mount_folder(&mut self, path: &str) {
        self.mounts.make_folders(path);
    }

    /// Removes the file or the folder at that path, which makes room for another.
    pub fn unmount(&mut self, path: &str) {
        self.mounts.remove_file(path);
    }

    /// Answers a [`Stop::HostCall`].
    pub fn reply(&mut self, reply: Vec<String>) {
        self.host_reply = Some(reply);
    }

    /// What the guest wrote to its standard output and error since the last call.
    pub fn take_output(&mut self) -> String {
        self.state.output.take()
    }
}
