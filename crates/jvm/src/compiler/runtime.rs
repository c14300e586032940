//! The WebAssembly runtime that the host lends to a machine, and the slots of its table that compiled functions hold.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::Tiering;
use super::services::Callbacks;
use crate::memory::AddressSpace;

/// Any address that WebAssembly can form lies below this, with its offset if that is small.
pub const LINEAR_MEMORY_BYTES: u64 = (1 << 32) + (32 << 20);

/// A browser tells every module that uses a table when it grows.
const SLOTS_AT_ONCE: u32 = 2048;

/// A function of the machine that compiled code calls.
#[derive(Clone, Copy)]
pub enum Callback {
    /// This is also the type of every compiled function.
    Method(extern "C-unwind" fn(i32, u32, u32, u32, u32) -> i64),
    Service(extern "C-unwind" fn(u32, u32) -> u32),
    Native(extern "C-unwind" fn(i32, u32) -> i64),
    Arithmetic(extern "C-unwind" fn(f64, f64) -> f64),
}

/// What decides when compiling pays.
#[derive(Clone, Copy)]
pub struct Costs {
    /// The interpreter passes through a typical method or loop this often in the time that compiling it takes.
    pub passes: u32,
    /// The interpreter runs this many ops in the time that entering compiled code takes.
    pub entry_ops: u32,
}

/// Runs one machine's compiled code, with a function table and the machine's address space as its memory.
pub trait CodeRuntime {
    fn costs(&self) -> Costs;
    /// Gives the new slots.
    fn grow(&self, count: u32) -> Range<u32>;
    /// Gives the slot at which compiled code finds the callback from now on.
    fn add(&self, callback: Callback) -> u32;
    /// Instantiates a module, with the memory and the table as `memory` and `table` of `jvm`.
    /// The module puts its functions in `slots`. False if the runtime refuses it.
    fn load(&self, module: &[u8], slots: &[u32]) -> bool;
    /// The slot's function is never called again.
    fn clear(&self, slot: u32);
    /// # Safety
    /// The slot holds a compiled function or a [`Callback::Method`], and the machine is ready for that call.
    unsafe fn call(&self, slot: u32, fuel: i32, image: u32, registers: [u32; 3]) -> i64;
}

type NewRuntime = fn(*mut u8) -> Option<Box<dyn CodeRuntime>>;

thread_local!(static CHOICE: RefCell<Option<(NewRuntime, Tiering)>> = const { RefCell::new(None) });

/// Gives a compiler to each machine that this thread starts from now on, unless `new_runtime` fails.
///
/// `new_runtime` gets the start of the machine's linear memory, which outlives the runtime. Natively that memory has
/// [`LINEAR_MEMORY_BYTES`]. In WebAssembly it is the program's own.
///
/// # Safety
/// The runtime has to do what [`CodeRuntime`] says, since compiled code writes to the machine's own data.
pub unsafe fn compile_hot_code(new_runtime: NewRuntime, tiering: Tiering) {
    CHOICE.set(Some((new_runtime, tiering)));
}

pub(super) struct Host {
    pub runtime: Box<dyn CodeRuntime>,
    pub tiering: Tiering,
    pub costs: Costs,
    pub callbacks: Callbacks,
    /// Dropped after the runtime.
    pub space: AddressSpace,
    free: RefCell<Vec<u32>>,
}

/// Dropping a slot lets the runtime free the function.
pub(super) struct Slot {
    pub index: u32,
    host: Rc<Host>,
}

impl Host {
    pub fn of_this_thread(space: &AddressSpace) -> Option<Rc<Host>> {
        let (new_runtime, tiering) = CHOICE.with_borrow(Option::clone)?;
        let runtime = new_runtime(space.linear_memory()?)?;
        Some(Rc::new(Host {
            tiering,
            costs: runtime.costs(),
            callbacks: Callbacks::added_to(&*runtime),
            runtime,
            space: space.clone(),
            free: RefCell::default(),
        }))
    }

    pub fn take_slot(self: &Rc<Host>) -> Option<Slot> {
        let mut free = self.free.borrow_mut();
        if free.is_empty() {
            free.extend(self.runtime.grow(SLOTS_AT_ONCE).rev());
        }
        let host = self.clone();
        free.pop().map(|index| Slot { index, host })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.host.runtime.clear(self.index);
        self.host.free.borrow_mut().push(self.index);
    }
}
