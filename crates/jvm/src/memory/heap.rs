//! Allocation by bumping a pointer, and the decisions to collect and to grow.
//!
//! Objects move only between instructions. So Rust code can hold a [`Ref`] for as long as it runs, and an
//! allocation that does not fit is a [`Trap::NoRoom`]: the instruction runs again after a collection.

use std::ops::Range;

use super::{MAX_HEAP_BYTES, MEGABYTE, OBJECTS_START, RESERVE_BYTES, ROOTS, Ref, SMALL_HEAP_BYTES};
use crate::Vm;
use crate::classes::LoaderId;
use crate::flow::{Flow, Trap, out_of_memory, unsupported};

/// Memory is zeroed a little ahead of its use, so that it is still in the processor's cache.
const ZEROED_AHEAD: u32 = 192 * 1024;
const LEAST_BETWEEN_COLLECTIONS: u32 = 32 * MEGABYTE;
/// With less than this free after a collection, the next would come at once.
const LEAST_FREE: u32 = 4 * MEGABYTE;
/// What an `OutOfMemoryError` and the code that catches it get from the reserve.
const ROOM_FOR_ERROR: u32 = MEGABYTE;
/// An array up to this size would fit a real JVM's default heap, so failing to make it shows nothing about a mutant.
const REAL_HEAP_BYTES: u64 = 1 << 30;
/// What is too small to be the reason that the heap is full.
const SMALL: u64 = 64 * 1024;

/// A root is a reference, and then the id of the loader that owns it.
pub(super) const ROOT_BYTES: u32 = 8;
pub(super) const ROOT_OWNER: u32 = 4;

/// A slot that keeps an object alive as long as a loader lives, at an address that does not change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Root(pub u32);

#[derive(Clone)]
pub(crate) struct Heap {
    pub top: u32,
    /// Memory from `top` to this limit is zero and free. The limit never passes `trigger`, unless `top` has.
    pub limit: u32,
    /// Where the next collection is due.
    trigger: u32,
    roots_end: u32,
    /// [`SMALL_HEAP_BYTES`] or [`MAX_HEAP_BYTES`], whatever size the arena has kept from earlier runs.
    capacity: u32,
}

impl Default for Heap {
    fn default() -> Heap {
        Heap {
            top: OBJECTS_START,
            limit: OBJECTS_START,
            trigger: OBJECTS_START + LEAST_BETWEEN_COLLECTIONS,
            roots_end: ROOTS.start,
            capacity: SMALL_HEAP_BYTES,
        }
    }
}

impl Heap {
    /// The roots, and the objects.
    pub fn used(&self) -> [Range<u32>; 2] {
        [ROOTS.start..self.roots_end, OBJECTS_START..self.top]
    }

    pub fn used_bytes(&self) -> u32 {
        self.top - OBJECTS_START
    }

    pub fn is_large(&self) -> bool {
        self.capacity > SMALL_HEAP_BYTES
    }

    fn end(&self) -> u32 {
        OBJECTS_START + self.capacity
    }

    pub fn forget_zeroing(&mut self) {
        self.limit = self.top;
    }

    pub fn is_due(&self, bytes: u64) -> bool {
        u64::from(self.top) + bytes > u64::from(self.trigger)
    }

    pub(super) fn restart_at(&mut self, top: u32) {
        (self.top, self.limit) = (top, top);
        if self.used_bytes() < SMALL_HEAP_BYTES / 4 {
            self.capacity = SMALL_HEAP_BYTES;
        }
        let allowance = self.used_bytes().max(LEAST_BETWEEN_COLLECTIONS);
        self.trigger = (top + allowance).min(self.end());
    }

    /// Something that grows without end has filled a good part of what it asks for.
    fn is_sudden(&self, bytes: u64) -> bool {
        u64::from(self.used_bytes()) < bytes / 4
    }

    fn has_room(&self, bytes: u64) -> bool {
        u64::from(self.top) + bytes + u64::from(LEAST_FREE) <= u64::from(self.end())
    }
}

impl Vm {
    /// Allocates zeroed memory. Large amounts cost steps, so that a loop that only allocates still meets its budget.
    pub(crate) fn allocate(&mut self, bytes: u64) -> Flow<Ref> {
        let heap = &mut self.state.heap;
        let ceiling = if bytes <= SMALL {
            heap.end() + RESERVE_BYTES
        } else {
            heap.end()
        };
        let end = u64::from(heap.top) + bytes;
        if end > u64::from(ceiling) {
            return Err(Trap::NoRoom(bytes));
        }
        let (object, end) = (Ref(heap.top), end as u32);
        if end > heap.limit {
            let limit = (end + ZEROED_AHEAD).min(heap.trigger).max(end);
            self.arena.bytes_mut(heap.limit..limit).fill(0);
            heap.limit = limit;
        }
        heap.top = end;
        self.state.clock.charge_bytes(bytes);
        Ok(object)
    }

    /// Collects, so that `bytes` can be allocated before the next collection is due.
    pub(crate) fn make_room(&mut self, bytes: u64) -> Flow<()> {
        if bytes > REAL_HEAP_BYTES {
            return Err(out_of_memory("Java heap space"));
        }
        self.collect(false);
        self.grow_for(bytes)?;
        if !self.state.heap.has_room(bytes) {
            self.collect(true);
            self.grow_for(bytes)?;
        }
        let heap = &mut self.state.heap;
        if heap.has_room(bytes) {
            heap.trigger = heap.trigger.max(heap.top + bytes as u32 + LEAST_FREE);
            return Ok(());
        }
        if self.state.budget.has_overtime() && heap.is_sudden(bytes) {
            return Err(unsupported(format!("an array of {} MB", bytes >> 20)));
        }
        heap.trigger = heap
            .trigger
            .max(heap.top + ROOM_FOR_ERROR)
            .min(heap.end() + RESERVE_BYTES);
        match heap.is_due(SMALL) {
            true => Err(Trap::Stop(crate::Stop::Crashed(
                "The heap stays full.".to_owned(),
            ))),
            false => Err(out_of_memory("Java heap space")),
        }
    }

    /// Grows the heap after a collection. A small heap grows before it is so full that it would be collected again and
    /// again.
    fn grow_for(&mut self, bytes: u64) -> Flow<()> {
        let heap = &self.state.heap;
        let needed = u64::from(heap.used_bytes()) + bytes;
        // A mutant that fills the heap without end would take five times as long, and keep a gigabyte of a browser's.
        let is_refused = self.is_past_its_steps() && !heap.is_sudden(bytes);
        if heap.is_large()
            || needed <= u64::from(SMALL_HEAP_BYTES / 4 * 3)
            || bytes > u64::from(MAX_HEAP_BYTES)
            || is_refused
        {
            return Ok(());
        }
        let size = self.arena.size();
        if !self.arena.grow(heap.top) {
            return Err(unsupported("more memory than the browser grants"));
        }
        if let Some(compiler) = &mut self.compiler
            && self.arena.size() != size
        {
            compiler.discard_code();
        }
        let heap = &mut self.state.heap;
        heap.capacity = MAX_HEAP_BYTES;
        heap.trigger = heap.trigger.max(heap.top + heap.used_bytes());
        Ok(())
    }

    /// What the heap holds before it next has to grow, if it can.
    pub fn heap_capacity(&self) -> u32 {
        self.state.heap.capacity
    }

    pub(crate) fn new_root(&mut self, object: Ref, owner: LoaderId) -> Flow<Root> {
        let root = Root(self.state.heap.roots_end);
        if root.0 == ROOTS.end {
            return Err(out_of_memory("Too many interned strings and constants"));
        }
        self.state.heap.roots_end += ROOT_BYTES;
        self.arena.write(root.0 + ROOT_OWNER, owner.0);
        self.arena.write(root.0, object);
        Ok(root)
    }

    pub(crate) fn rooted(&self, root: Root) -> Ref {
        self.arena.read(root.0)
    }
}
