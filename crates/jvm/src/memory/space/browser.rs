//! In WebAssembly, the address space is the memory of the module that holds the machine.
//!
//! A browser may have to back every page, so an arena starts small and moves when it grows. The allocator would write
//! zeroes over every page, so the pages come from `memory.grow` itself. They cannot be given back, and wait for the
//! next machine.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

use crate::memory::arena::{Arena, LARGE_ARENA_BYTES, SMALL_ARENA_BYTES, SPARE_BYTES};

const PAGE_BYTES: usize = 1 << 16;

thread_local!(static SPARE: RefCell<Vec<&'static mut [u8]>> = const { RefCell::new(Vec::new()) });

#[derive(Clone)]
pub(crate) struct AddressSpace;

/// A value that stays at its address.
pub(crate) type Pinned<T> = Box<T>;

impl AddressSpace {
    pub fn reserve() -> std::io::Result<AddressSpace> {
        Ok(AddressSpace)
    }

    pub fn pin<T>(&self, value: T) -> Pinned<T> {
        Box::new(value)
    }

    #[inline]
    pub fn address_of<T: ?Sized>(&self, value: &T) -> u32 {
        std::ptr::from_ref(value).expose_provenance() as u32
    }

    pub fn linear_memory(&self) -> Option<*mut u8> {
        Some(std::ptr::null_mut())
    }
}

pub(crate) struct OwnedArena(&'static mut [u8]);

impl OwnedArena {
    pub fn new(_space: &AddressSpace) -> OwnedArena {
        let layout = std::alloc::Layout::new::<[u8; SMALL_ARENA_BYTES as usize]>();
        OwnedArena::zeroed(SMALL_ARENA_BYTES)
            .unwrap_or_else(|| std::alloc::handle_alloc_error(layout))
    }

    fn zeroed(size: u32) -> Option<OwnedArena> {
        let length = size as usize + SPARE_BYTES;
        let spare = SPARE.with_borrow_mut(|spare| {
            let index = spare.iter().position(|it| it.len() == length)?;
            Some(spare.swap_remove(index))
        });
        let bytes = spare.or_else(|| {
            let first = core::arch::wasm32::memory_grow(0, length.div_ceil(PAGE_BYTES));
            (first != usize::MAX).then(|| {
                let start = std::ptr::with_exposed_provenance_mut(first * PAGE_BYTES);
                // SAFETY: the new pages are zeroed, large enough, and known to nobody else.
                unsafe { std::slice::from_raw_parts_mut(start, length) }
            })
        });
        bytes.map(OwnedArena)
    }

    /// Makes the arena a large one, whose first `used` bytes are as before. Returns false if there is no memory for
    /// that.
    pub fn grow(&mut self, used: u32) -> bool {
        if self.size() == LARGE_ARENA_BYTES {
            return true;
        }
        let Some(mut large) = OwnedArena::zeroed(LARGE_ARENA_BYTES) else {
            return false;
        };
        large.write_bytes(0, self.bytes(0..used));
        *self = large;
        true
    }

    /// A rollback needs nothing here: this arena never shrinks, so it holds any heap that it once held.
    pub fn prepare_for(&mut self, _is_large: bool) {}
}

impl Deref for OwnedArena {
    type Target = Arena;

    #[inline]
    fn deref(&self) -> &Arena {
        // SAFETY: `zeroed` is only asked for the two sizes of an arena.
        unsafe { Arena::of(self.0) }
    }
}

impl DerefMut for OwnedArena {
    #[inline]
    fn deref_mut(&mut self) -> &mut Arena {
        // SAFETY: as above.
        unsafe { Arena::of_mut(self.0) }
    }
}

impl Drop for OwnedArena {
    fn drop(&mut self) {
        let bytes = std::mem::take(&mut self.0);
        for page in bytes.chunks_mut(PAGE_BYTES) {
            if page.iter().fold(0, |any, byte| any | byte) != 0 {
                page.fill(0);
            }
        }
        SPARE.with_borrow_mut(|spare| spare.push(bytes));
    }
}
