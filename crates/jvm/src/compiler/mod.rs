//! The second tier: hot methods and loops become WebAssembly functions in the machine's own memory and table.
//!
//! Compiled code keeps its values in WebAssembly locals, and no frames. It does only what cannot fail. Before
//! anything else (an exception, a collection, a link, the end of a turn) it **exits**: each compiled function on
//! the host's stack writes down its live values and returns, [`frames`] rebuilds the interpreter's frames from
//! them, and the interpreter does the op. An exit is always right, so it may be taken early.

mod context;
mod emit;
mod favourites;
mod frames;
mod handovers;
mod layout;
mod module;
mod runtime;
mod services;
mod tiering;

use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use module::{MEMORY_TYPE, TABLE_TYPE};
pub use runtime::{Callback, CodeRuntime, Costs, LINEAR_MEMORY_BYTES, compile_hot_code};
pub use tiering::Tiering;

use crate::classes::ClassId;
use crate::code::Reg;
use crate::memory::{AddressSpace, Pinned};
use crate::words::Words;
use context::Context;
use favourites::Sampler;
use runtime::{Host, Slot};

/// Routines with more registers or ops stay with the interpreter.
const MAX_FRAME: u16 = 256;
const MAX_OPS: usize = 12_000;

pub(crate) struct Compiler {
    host: Rc<Host>,
    context: Pinned<Context>,
    /// The first stands for code that is never compiled.
    entry_points: Vec<EntryPoint>,
    place_ids: FxHashMap<u32, u32>,
    /// The function that callers call, for each entry point.
    functions: Words,
    /// Places that are compiled with the next that gets hot, since every module has a fixed cost.
    waiting: Vec<u32>,
    /// For the entry point of a redefined method, the entry point of its version in force.
    successors: FxHashMap<u32, u32>,
    /// Places that have met a detour since the last rollback.
    detoured: Vec<u32>,
    /// This is false while the code has a detour that compiled code would not notice.
    is_usable: bool,
    /// The first few classes of each virtual call's receivers.
    receivers: FxHashMap<u32, Vec<ClassId>>,
    /// The further classes that long runs have favoured at a virtual call.
    favourites: FxHashMap<u32, Vec<ClassId>>,
    sampler: Sampler,
    /// Each routine's live variables at each op, by the routine's start.
    maps: FxHashMap<u32, Rc<[Box<[Reg]>]>>,
    /// A byte for each hook that compiled code checks, which is 0 while the hook is idle.
    hook_flags: Words,
    /// The size of the functions in use.
    code_bytes: usize,
}

/// The start of a method or of a loop.
#[derive(Default)]
struct EntryPoint {
    pc: u32,
    stage: CompilationStage,
    lasting: Option<Unit>,
    /// Has today's detours compiled into it, and ends with the next rollback.
    with_detours: Option<Unit>,
    surprises: u32,
    /// How often the entry point has been compiled, for good and with today's detours.
    versions: [u32; 2],
    exits_to_detours: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum CompilationStage {
    #[default]
    Cold,
    Waiting,
    Compiled,
    Refused,
}

/// One compiled function.
struct Unit {
    slot: Slot,
    plan: Plan,
}

/// What it takes to rebuild frames when a function exits.
struct Plan {
    /// The size of the function's image: its registers, and then its entry point and the number of its exit.
    image_bytes: u32,
    exits: Vec<Exit>,
    /// The routine itself, and then those that were inlined.
    scopes: Vec<Scope>,
    /// The [counters](crate::code::Routine::counter) that the function runs past, other than at its start.
    inlined: Vec<u32>,
    code_bytes: usize,
}

#[derive(Clone, Copy)]
struct Scope {
    /// The scope that calls this one, and the call.
    caller: Option<(u16, u32)>,
    /// The scope's first register, among the unit's.
    base: Reg,
}

#[derive(Clone, Copy, PartialEq)]
struct Exit {
    pc: u32,
    scope: u16,
    reason: Reason,
}

#[derive(Clone, Copy, PartialEq)]
enum Reason {
    Ordinary,
    /// Something that had never happened here when the function was compiled.
    Surprise,
    Assumption,
    Hook,
    /// The callee, whose frame starts at this register of the scope, has exited or declined.
    Call(Reg),
}

impl EntryPoint {
    fn unit(&self) -> Option<&Unit> {
        self.with_detours.as_ref().or(self.lasting.as_ref())
    }
}

impl Compiler {
    pub fn for_this_thread(space: &AddressSpace) -> Option<Box<Compiler>> {
        let mut compiler = Compiler {
            host: Host::of_this_thread(space)?,
            context: space.pin(Context::default()),
            entry_points: Vec::new(),
            place_ids: FxHashMap::default(),
            functions: Words::new(space),
            waiting: Vec::new(),
            successors: FxHashMap::default(),
            detoured: Vec::new(),
            is_usable: true,
            receivers: FxHashMap::default(),
            favourites: FxHashMap::default(),
            sampler: Sampler::default(),
            maps: FxHashMap::default(),
            hook_flags: Words::new(space),
            code_bytes: 0,
        };
        compiler.place_at(0);
        Some(compiler.into())
    }

    fn place_at(&mut self, pc: u32) -> u32 {
        *self.place_ids.entry(pc).or_insert_with(|| {
            self.entry_points.push(EntryPoint {
                pc,
                ..EntryPoint::default()
            });
            let place = self.functions.add();
            self.functions.at(place).set(self.host.callbacks.declining);
            place
        })
    }

    /// The address of the word that names the function for an entry.
    fn word_for(&mut self, entry: u32) -> u32 {
        let place = self.place_at(entry);
        self.address_of(self.functions.at(place))
    }

    #[inline]
    fn address_of<T: ?Sized>(&self, value: &T) -> u32 {
        self.host.space.address_of(value)
    }

    /// Tells callers of a change of the entry point's units.
    fn publish(&mut self, place: u32) {
        self.publish_one(place);
        for (&redefined, _) in self.successors.iter().filter(|it| *it.1 == place) {
            self.publish_one(redefined);
        }
    }

    fn publish_one(&self, place: u32) {
        let in_force = self.successors.get(&place).unwrap_or(&place);
        let unit = self.entry_points[*in_force as usize].unit();
        let function = unit.map_or(self.host.callbacks.declining, |it| it.slot.index);
        self.functions.at(place).set(function);
    }
}
