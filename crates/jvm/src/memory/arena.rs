//! The bytes that hold every object. An address is masked at each use, so no guest can reach outside.

use std::ops::{Deref, DerefMut, Range};

pub(super) const ARENA_BYTES: u32 = 1 << 28;
pub(crate) const MASK: u32 = ARENA_BYTES - 1;
/// Compiled code may add an offset below this to an address after masking it.
pub(crate) const MAX_UNMASKED_OFFSET: u32 = 4096;

/// An object's address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub(crate) struct Ref(pub u32);

impl Ref {
    pub const NULL: Ref = Ref(0);

    #[inline]
    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn at(self, offset: u32) -> u32 {
        self.0.wrapping_add(offset)
    }
}

/// A value of at most 16 bytes that memory holds in little-endian order.
pub(crate) trait Plain: Copy {
    const BYTES: usize;
    fn from_bytes(bytes: &[u8]) -> Self;
    fn to_bytes(self, bytes: &mut [u8]);
}

macro_rules! plain_numbers {
    ($($number:ty),*) => {$(
        impl Plain for $number {
            const BYTES: usize = size_of::<$number>();

            #[inline(always)]
            fn from_bytes(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.first_chunk().copied().unwrap_or_default())
            }

            #[inline(always)]
            fn to_bytes(self, bytes: &mut [u8]) {
                if let Some(place) = bytes.first_chunk_mut() {
                    *place = self.to_le_bytes();
                }
            }
        }
    )*};
}
plain_numbers!(i8, u8, i16, u16, i32, u32, i64, u64, u128, f32, f64);

impl Plain for Ref {
    const BYTES: usize = 4;

    #[inline(always)]
    fn from_bytes(bytes: &[u8]) -> Ref {
        Ref(u32::from_bytes(bytes))
    }

    #[inline(always)]
    fn to_bytes(self, bytes: &mut [u8]) {
        self.0.to_bytes(bytes);
    }
}

impl Plain for bool {
    const BYTES: usize = 1;

    fn from_bytes(bytes: &[u8]) -> bool {
        bytes[0] != 0
    }

    fn to_bytes(self, bytes: &mut [u8]) {
        bytes[0] = self.into();
    }
}

/// The spare bytes let a value start at the last address. The compiler drops the bounds checks.
#[repr(C, align(8))]
pub(crate) struct Arena([u8; (ARENA_BYTES + MAX_UNMASKED_OFFSET) as usize + 16]);

impl Arena {
    #[inline(always)]
    pub fn read<T: Plain>(&self, address: u32) -> T {
        T::from_bytes(&self.0[(address & MASK) as usize..][..T::BYTES])
    }

    #[inline(always)]
    pub fn write<T: Plain>(&mut self, address: u32, value: T) {
        value.to_bytes(&mut self.0[(address & MASK) as usize..][..T::BYTES]);
    }

    /// Cut short where the range leaves the arena.
    #[inline]
    pub fn bytes(&self, range: Range<u32>) -> &[u8] {
        &self.0[clamp(range)]
    }

    #[inline]
    pub fn bytes_mut(&mut self, range: Range<u32>) -> &mut [u8] {
        &mut self.0[clamp(range)]
    }

    #[inline]
    pub fn span(&self, start: u32, length: u32) -> &[u8] {
        self.bytes(start..start.saturating_add(length))
    }

    #[inline]
    pub fn span_mut(&mut self, start: u32, length: u32) -> &mut [u8] {
        self.bytes_mut(start..start.saturating_add(length))
    }

    /// Writes as much as fits in the arena.
    pub fn write_bytes(&mut self, start: u32, bytes: &[u8]) {
        let room = self.span_mut(start, bytes.len() as u32);
        room.copy_from_slice(&bytes[..room.len()]);
    }

    /// The ranges may overlap. Does nothing if either leaves the arena.
    #[inline]
    pub fn copy(&mut self, from: u32, to: u32, length: u32) {
        if from.max(to).saturating_add(length) > ARENA_BYTES {
            return;
        }
        // WebAssembly's own copy is a call out of the module, which costs more than a few bytes do.
        match length {
            0 => {}
            1 => self.copy_ends::<u8>(from, to, length),
            2..4 => self.copy_ends::<u16>(from, to, length),
            4..8 => self.copy_ends::<u32>(from, to, length),
            8..16 => self.copy_ends::<u64>(from, to, length),
            16..=32 => self.copy_ends::<u128>(from, to, length),
            _ => (self.0).copy_within(from as usize..(from + length) as usize, to as usize),
        }
    }

    /// For a length that a first and a last value cover between them.
    #[inline(always)]
    fn copy_ends<T: Plain>(&mut self, from: u32, to: u32, length: u32) {
        let last = length - T::BYTES as u32;
        let ends: (T, T) = (self.read(from), self.read(from + last));
        self.write(to, ends.0);
        self.write(to + last, ends.1);
    }
}

#[inline]
fn clamp(range: Range<u32>) -> Range<usize> {
    let end = range.end.min(ARENA_BYTES);
    range.start.min(end) as usize..end as usize
}

/// Pages that are never touched cost no memory.
pub(crate) struct OwnedArena(pages::Pages);

impl OwnedArena {
    pub fn new() -> OwnedArena {
        OwnedArena(pages::Pages::zeroed())
    }
}

impl Deref for OwnedArena {
    type Target = Arena;

    #[inline]
    fn deref(&self) -> &Arena {
        self.0.get()
    }
}

impl DerefMut for OwnedArena {
    #[inline]
    fn deref_mut(&mut self) -> &mut Arena {
        self.0.get_mut()
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod pages {
    use super::Arena;

    pub struct Pages(Box<Arena>);

    impl Pages {
        #[allow(unsafe_code)]
        pub fn zeroed() -> Pages {
            // SAFETY: an arena is only bytes, so zeroes are a valid one.
            Pages(unsafe { Box::new_zeroed().assume_init() })
        }

        pub fn get(&self) -> &Arena {
            &self.0
        }

        pub fn get_mut(&mut self) -> &mut Arena {
            &mut self.0
        }
    }
}

/// The allocator would write zeroes over every page, so the pages come from `memory.grow` itself.
/// They cannot be given back, and wait for the next machine.
#[cfg(target_arch = "wasm32")]
mod pages {
    use std::cell::RefCell;
    use std::mem::ManuallyDrop;

    use super::Arena;

    const PAGE_BYTES: usize = 1 << 16;

    thread_local!(static SPARE: RefCell<Vec<&'static mut Arena>> = const { RefCell::new(Vec::new()) });

    pub struct Pages(ManuallyDrop<&'static mut Arena>);

    #[allow(unsafe_code)]
    impl Pages {
        pub fn zeroed() -> Pages {
            Pages(ManuallyDrop::new(
                SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| {
                    let first =
                        core::arch::wasm32::memory_grow(0, size_of::<Arena>().div_ceil(PAGE_BYTES));
                    if first == usize::MAX {
                        std::alloc::handle_alloc_error(std::alloc::Layout::new::<Arena>());
                    }
                    // SAFETY: the new pages are zeroed, aligned, large enough, and known to nobody else.
                    unsafe { &mut *std::ptr::with_exposed_provenance_mut(first * PAGE_BYTES) }
                }),
            ))
        }

        pub fn get(&self) -> &Arena {
            &self.0
        }

        pub fn get_mut(&mut self) -> &mut Arena {
            &mut self.0
        }
    }

    #[allow(unsafe_code)]
    impl Drop for Pages {
        fn drop(&mut self) {
            // SAFETY: the field is not used again.
            let arena = unsafe { ManuallyDrop::take(&mut self.0) };
            for page in arena.0.chunks_mut(PAGE_BYTES) {
                if page.iter().fold(0, |any, byte| any | byte) != 0 {
                    page.fill(0);
                }
            }
            SPARE.with_borrow_mut(|spare| spare.push(arena));
        }
    }
}
