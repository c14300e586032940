//! The guest's memory: one arena, divided into fixed regions.

mod arena;
mod collector;
mod fingerprint;
mod heap;
mod loaders;
mod marks;
mod objects;
mod off_heap;
mod old_slots;
mod shapes;
mod space;
mod strings;

use std::ops::Range;

pub(crate) use arena::{Arena, MAX_UNMASKED_OFFSET, Plain, Ref};
pub use fingerprint::Fingerprint;
pub(crate) use heap::{Heap, Root};
pub(crate) use objects::{
    ARRAY_DATA, ARRAY_LENGTH, CONTENDED, Field, HEADER_BYTES, LOCKED, MARK, array_bytes,
};
pub(crate) use off_heap::OffHeap;
pub(crate) use shapes::Shape;
pub(crate) use space::{AddressSpace, OwnedArena, Pinned};

const MEGABYTE: u32 = 1 << 20;

/// The word from which `Thread` draws its ids.
pub(crate) const NEXT_THREAD_ID: u32 = 1024;
/// A few bytes for a native that needs an address.
pub(crate) const SCRATCH: u32 = 2048;
/// Each class's state and static fields. Nothing here moves.
pub(crate) const STATICS: Range<u32> = 4096..8 * MEGABYTE;
/// References that translated code and the journal hold.
pub(crate) const ROOTS: Range<u32> = STATICS.end..12 * MEGABYTE;
/// The memory for `Unsafe.allocateMemory`.
const OFF_HEAP: Range<u32> = ROOTS.end..44 * MEGABYTE;
/// Objects have the rest of the arena.
const OBJECTS_START: u32 = OFF_HEAP.end;
/// The end of the arena, in which to construct an `OutOfMemoryError`.
const RESERVE_BYTES: u32 = 4 * MEGABYTE;

/// What a heap holds until it has to grow.
const SMALL_HEAP_BYTES: u32 = arena::SMALL_ARENA_BYTES - RESERVE_BYTES - OBJECTS_START;
pub const MAX_HEAP_BYTES: u32 = arena::LARGE_ARENA_BYTES - RESERVE_BYTES - OBJECTS_START;
/// The most memory for direct buffers. The library needs the rest of the memory outside the heap.
pub const MAX_DIRECT_BYTES: u32 = OFF_HEAP.end - OFF_HEAP.start - 4 * MEGABYTE;
