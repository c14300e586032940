//! Allocation by bumping a pointer, and the decisions to collect and to grow.
//!
//! Objects move only between instructions. So Rust code can hold a [`Ref`] for as long as it runs, and an
//! allocation that does not fit is a [`Trap::NoRoom`]: the instruction runs again after a collection.

use std::ops::Range;
use std::rc::Rc;

use super::collector::Extent;
use super::old_slots::OldSlots;
use super::{MAX_HEAP_BYTES, MEGABYTE, OBJECTS_START, RESERVE_BYTES, ROOTS, Ref, SMALL_HEAP_BYTES};
use crate::Vm;
use crate::classes::LoaderId;
use crate::flow::{Flow, Trap, out_of_memory, unsupported};

/// Memory is zeroed a little ahead of its use, so that it is still in the processor's cache.
const ZEROED_AHEAD: u32 = 192 * 1024;
const LEAST_BETWEEN_COLLECTIONS: u32 = 16 * MEGABYTE;
/// The old objects are collected once they have grown by this factor, and to this size.
const OLD_GROWTH: u32 = 3;
const LEAST_COLLECTED_OLD: u32 = 96 * MEGABYTE;
/// They are also collected after this many times their size in garbage, for a guest that waits for a weak reference.
const GARBAGE_PER_OLD_BYTE: u64 = 64;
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
    /// The objects below have survived a collection.
    old_end: u32,
    pub(super) old_slots: Rc<OldSlots>,
    /// What lived at the last collection of the whole heap, and what the collections since then have freed.
    lasting_bytes: u32,
    freed_bytes: u64,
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
            old_end: OBJECTS_START,
            old_slots: Rc::default(),
            lasting_bytes: 0,
            freed_bytes: 0,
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

    pub(super) fn next_extent(&self) -> Extent {
        let old_bytes = self.old_end - OBJECTS_START;
        let has_grown = old_bytes > (self.lasting_bytes * OLD_GROWTH).max(LEAST_COLLECTED_OLD);
        match has_grown || self.freed_bytes > u64::from(old_bytes) * GARBAGE_PER_OLD_BYTE {
            true => Extent::Whole,
            false => Extent::Young,
        }
    }

    pub(super) fn objects_in(&self, extent: Extent) -> Range<u32> {
        match extent {
            Extent::Young => self.old_end..self.top,
            _ => OBJECTS_START..self.top,
        }
    }

    pub(super) fn restart_at(&mut self, top: u32, extent: Extent) {
        self.freed_bytes += u64::from(self.top - top);
        (self.top, self.limit, self.old_end) = (top, top, top);
        if extent != Extent::Young {
            (self.lasting_bytes, self.freed_bytes) = (self.used_bytes(), 0);
        }
        if self.used_bytes() < SMALL_HEAP_BYTES / 4 {
            self.capacity = SMALL_HEAP_BYTES;
        }
        let allowance = (self.used_bytes() / 2).max(LEAST_BETWEEN_COLLECTIONS);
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
        let mut extent = self.state.heap.next_extent();
        self.collect(extent);
        // Only what really lives makes the heap grow.
        if extent == Extent::Young && self.would_grow_for(bytes) {
            extent = Extent::Whole;
            self.collect(extent);
        }
        self.grow_for(bytes)?;
        // A mutant that is past its steps loses its soft references early, which saves marking a full heap twice.
        if extent == Extent::Young && !self.state.heap.has_room(bytes) && !self.is_past_its_steps()
        {
            self.collect(Extent::Whole);
        }
        if !self.state.heap.has_room(bytes) {
            self.collect(Extent::WholeAndSoft);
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

    /// A small heap grows before it is so full that it would be collected again and again.
    fn would_grow_for(&self, bytes: u64) -> bool {
        let heap = &self.state.heap;
        let needed = u64::from(heap.used_bytes()) + bytes;
        // A mutant that fills the heap without end would take five times as long, and keep a gigabyte of a browser's.
        let is_refused = self.is_past_its_steps() && !heap.is_sudden(bytes);
        !heap.is_large()
            && needed > u64::from(SMALL_HEAP_BYTES / 4 * 3)
            && bytes <= u64::from(MAX_HEAP_BYTES)
            && !is_refused
    }

    /// Grows the heap after a collection, if it has to.
    fn grow_for(&mut self, bytes: u64) -> Flow<()> {
        if !self.would_grow_for(bytes) {
            return Ok(());
        }
        let size = self.arena.size();
        if !self.arena.grow(self.state.heap.top) {
            return Err(unsupported("more memory than the browser grants"));
        }
        if let Some(compiler) = &mut self.compiler
            && self.arena.size() != size
        {
            compiler.discard_code();
        }
        let heap = &mut self.state.heap;
        heap.capacity = MAX_HEAP_BYTES;
        heap.trigger = heap.trigger.max(heap.top + heap.used_bytes() / 2);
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
