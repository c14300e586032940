//! Natively, each machine maps an address space of its own, with the arena at its start.
//!
//! Pages that are never touched cost no memory. So every arena has the large size, and its mask is a constant.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::rc::Rc;

use memmap2::{MmapOptions, MmapRaw};

use crate::compiler::LINEAR_MEMORY_BYTES;
use crate::memory::OBJECTS_START;
use crate::memory::arena::{Arena, LARGE_ARENA_BYTES, SPARE_BYTES};

const ARENA_BYTES: usize = LARGE_ARENA_BYTES as usize + SPARE_BYTES;
/// The end of the pinned values, which follow the arena. A value takes a few bytes for each op or probe.
const USED_BYTES: usize = ARENA_BYTES + (256 << 20);
/// Mutants that fill the heap come in groups, and touching its pages anew costs more than filling them.
const ROLLBACKS_BEFORE_RELEASE: u32 = 50;

#[derive(Clone)]
pub(crate) struct AddressSpace(Rc<Mapping>);

struct Mapping {
    pages: MmapRaw,
    pinned_end: Cell<usize>,
}

impl AddressSpace {
    /// The space is too small to be a linear memory under a limit on virtual memory, and where pages cost before use.
    pub fn reserve() -> std::io::Result<AddressSpace> {
        let map = |bytes| MmapOptions::new().len(bytes).no_reserve_swap().map_anon();
        let whole = usize::try_from(LINEAR_MEMORY_BYTES)
            .ok()
            .filter(|_| cfg!(unix));
        let pages = MmapRaw::from(map(whole.unwrap_or(USED_BYTES)).or_else(|_| map(USED_BYTES))?);
        // The guest strides through its heap, which misses the cache of small pages all the time.
        #[cfg(target_os = "linux")]
        let _ = pages.advise_range(memmap2::Advice::HugePage, OBJECTS.start, OBJECTS.len());
        let pinned_end = ARENA_BYTES.into();
        Ok(AddressSpace(Mapping { pages, pinned_end }.into()))
    }

    pub fn pin<T>(&self, value: T) -> Pinned<T> {
        let start = self.0.pinned_end.get().next_multiple_of(align_of::<T>());
        let end = start + size_of::<T>();
        assert!(end <= USED_BYTES, "the machine's tables fit in their room");
        self.0.pinned_end.set(end);
        // SAFETY: these bytes are mapped and aligned, and nothing else is ever given them.
        unsafe {
            let place = NonNull::new_unchecked(self.0.pages.as_mut_ptr().add(start).cast());
            place.write(value);
            Pinned {
                place,
                _space: self.clone(),
            }
        }
    }

    /// `value` lies in the arena, or within a pinned value.
    #[inline]
    pub fn address_of<T: ?Sized>(&self, value: &T) -> u32 {
        let offset = std::ptr::from_ref(value).addr() - self.0.pages.as_ptr().addr();
        debug_assert!(offset < USED_BYTES);
        offset as u32
    }

    pub fn linear_memory(&self) -> Option<*mut u8> {
        let pages = &self.0.pages;
        (pages.len() > USED_BYTES).then(|| pages.as_mut_ptr())
    }
}

/// A value that stays at its address.
pub(crate) struct Pinned<T> {
    place: NonNull<T>,
    _space: AddressSpace,
}

impl<T> Deref for Pinned<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: this owns the value, and keeps its pages mapped.
        unsafe { self.place.as_ref() }
    }
}

impl<T> DerefMut for Pinned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as above.
        unsafe { self.place.as_mut() }
    }
}

impl<T> Drop for Pinned<T> {
    fn drop(&mut self) {
        // SAFETY: as above.
        unsafe { self.place.drop_in_place() }
    }
}

const OBJECTS: std::ops::Range<usize> = OBJECTS_START as usize..LARGE_ARENA_BYTES as usize;

pub(crate) struct OwnedArena {
    start: *mut u8,
    space: AddressSpace,
    /// The rollbacks since the arena last held a large heap, if it ever did.
    rollbacks: Option<u32>,
}

impl OwnedArena {
    /// # Panics
    /// If anything else has the space, which could be another arena.
    pub fn new(space: &AddressSpace) -> OwnedArena {
        assert_eq!(Rc::strong_count(&space.0), 1);
        OwnedArena {
            start: space.0.pages.as_mut_ptr(),
            space: space.clone(),
            rollbacks: None,
        }
    }

    /// Makes the arena a large one, whose first `_used` bytes are as before. Returns false if there is no memory
    /// for that.
    pub fn grow(&mut self, _used: u32) -> bool {
        self.rollbacks = Some(0);
        true
    }

    /// Sizes the arena before a rollback, which writes all that matters anew. A heap that stays small gives a large
    /// one's pages back.
    pub fn prepare_for(&mut self, is_large: bool) {
        match &mut self.rollbacks {
            _ if is_large => self.rollbacks = Some(0),
            Some(ROLLBACKS_BEFORE_RELEASE) => self.release_objects(),
            Some(rollbacks) => *rollbacks += 1,
            None => {}
        }
    }

    fn release_objects(&mut self) {
        self.rollbacks = None;
        #[cfg(unix)]
        // SAFETY: nothing borrows these bytes, and any value of them is valid.
        let _ = unsafe {
            let advice = memmap2::UncheckedAdvice::DontNeed;
            (self.space.0.pages).unchecked_advise_range(advice, OBJECTS.start, OBJECTS.len())
        };
    }
}

impl Deref for OwnedArena {
    type Target = Arena;

    #[inline]
    fn deref(&self) -> &Arena {
        // SAFETY: the space starts with the bytes of a large arena, and has no other arena.
        unsafe { Arena::of(std::slice::from_raw_parts(self.start, ARENA_BYTES)) }
    }
}

impl DerefMut for OwnedArena {
    #[inline]
    fn deref_mut(&mut self) -> &mut Arena {
        // SAFETY: as above.
        unsafe { Arena::of_mut(std::slice::from_raw_parts_mut(self.start, ARENA_BYTES)) }
    }
}
