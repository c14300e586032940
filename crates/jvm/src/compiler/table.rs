//! The host's function table, and the slots of it that compiled functions hold.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::Tiering;

/// A browser tells every module that uses a table when it grows.
const SLOTS_AT_ONCE: u32 = 2048;

/// The table of the WebAssembly module that holds this machine.
pub trait FunctionTable {
    /// Gives the new slots.
    fn grow(&self, count: u32) -> Range<u32>;
    /// Instantiates a module, with the machine's memory and table as `memory` and `table` of `jvm`.
    /// The module puts its functions in the table. False if the browser refuses it.
    fn load(&self, module: &[u8]) -> bool;
    fn clear(&self, slot: u32);
}

pub(super) struct Host {
    pub table: Box<dyn FunctionTable>,
    pub tiering: Tiering,
    free: RefCell<Vec<u32>>,
}

thread_local!(static HOST: RefCell<Option<Rc<Host>>> = const { RefCell::new(None) });

/// Gives a compiler to each machine that this thread starts from now on.
///
/// # Safety
/// This program has to run as WebAssembly, and `table` has to be its own, since a slot's index is called as a function.
#[allow(unsafe_code)]
pub unsafe fn compile_hot_code(table: Box<dyn FunctionTable>, tiering: Tiering) {
    let free = RefCell::default();
    HOST.set(Some(
        Host {
            table,
            tiering,
            free,
        }
        .into(),
    ));
}

/// Dropping a slot lets the browser free the function.
pub(super) struct Slot {
    pub index: u32,
    host: Rc<Host>,
}

impl Host {
    pub fn of_this_thread() -> Option<Rc<Host>> {
        HOST.with_borrow(Option::clone)
    }

    pub fn take_slot(self: &Rc<Host>) -> Option<Slot> {
        let mut free = self.free.borrow_mut();
        if free.is_empty() {
            free.extend(self.table.grow(SLOTS_AT_ONCE).rev());
        }
        let host = self.clone();
        free.pop().map(|index| Slot { index, host })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.host.table.clear(self.index);
        self.host.free.borrow_mut().push(self.index);
    }
}
