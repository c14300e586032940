//! The bytes that hold every object. An address is masked at each use, so no guest can reach outside.

use std::ops::Range;

pub(super) const SMALL_ARENA_BYTES: u32 = 1 << 28;
pub(super) const LARGE_ARENA_BYTES: u32 = 1 << 30;
/// Compiled code may add an offset below this to an address after masking it.
pub(crate) const MAX_UNMASKED_OFFSET: u32 = 4096;
/// Spare bytes that let a value start at the last address.
pub(super) const SPARE_BYTES: usize = MAX_UNMASKED_OFFSET as usize + 16;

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

#[repr(transparent)]
pub(crate) struct Arena([u8]);

#[allow(unsafe_code)]
impl Arena {
    /// # Safety
    /// There have to be [`LARGE_ARENA_BYTES`], or in WebAssembly [`SMALL_ARENA_BYTES`], and then [`SPARE_BYTES`].
    #[inline(always)]
    pub(super) unsafe fn of(bytes: &[u8]) -> &Arena {
        // SAFETY: the type is transparent.
        unsafe { &*(std::ptr::from_ref(bytes) as *const Arena) }
    }

    /// # Safety
    /// As for [`Arena::of`].
    #[inline(always)]
    pub(super) unsafe fn of_mut(bytes: &mut [u8]) -> &mut Arena {
        // SAFETY: the type is transparent.
        unsafe { &mut *(std::ptr::from_mut(bytes) as *mut Arena) }
    }

    /// A power of two, without the spare bytes.
    #[inline(always)]
    pub fn size(&self) -> u32 {
        match cfg!(target_arch = "wasm32") {
            true => (self.0.len() - SPARE_BYTES) as u32,
            false => LARGE_ARENA_BYTES,
        }
    }

    #[inline(always)]
    pub fn mask(&self) -> u32 {
        self.size() - 1
    }

    #[inline(always)]
    fn place_of<T: Plain>(&self, address: u32) -> Range<usize> {
        const { assert!(T::BYTES <= SPARE_BYTES) };
        let start = (address & self.mask()) as usize;
        start..start + T::BYTES
    }

    #[inline(always)]
    pub fn read<T: Plain>(&self, address: u32) -> T {
        // SAFETY: a place starts before the spare bytes, and is no longer than they are.
        T::from_bytes(unsafe { self.0.get_unchecked(self.place_of::<T>(address)) })
    }

    #[inline(always)]
    pub fn write<T: Plain>(&mut self, address: u32, value: T) {
        let place = self.place_of::<T>(address);
        // SAFETY: as above.
        value.to_bytes(unsafe { self.0.get_unchecked_mut(place) });
    }
}

impl Arena {
    #[inline]
    fn clamp(&self, range: Range<u32>) -> Range<usize> {
        let end = range.end.min(self.size());
        range.start.min(end) as usize..end as usize
    }

    /// Cut short where the range leaves the arena.
    #[inline]
    pub fn bytes(&self, range: Range<u32>) -> &[u8] {
        &self.0[self.clamp(range)]
    }

    #[inline]
    pub fn bytes_mut(&mut self, range: Range<u32>) -> &mut [u8] {
        let range = self.clamp(range);
        &mut self.0[range]
    }

    #[inline]
    pub fn span(&self, start: u32, length: u32) -> &[u8] {
        self.bytes(start..start.saturating_add(length))
    }

    #[inline]
    pub fn span_mut(&mut self, start: u32, length: u32) -> &mut [u8] {
        self.bytes_mut(start..start.saturating_add(length))
    }

    /// `None` if the spans overlap, or one leaves the arena.
    #[inline]
    pub fn two_spans_mut(&mut self, starts: [u32; 2], length: u32) -> Option<[&mut [u8]; 2]> {
        let spans = starts.map(|it| it as usize..it.saturating_add(length) as usize);
        self.0.get_disjoint_mut(spans).ok()
    }

    /// Writes as much as fits in the arena.
    pub fn write_bytes(&mut self, start: u32, bytes: &[u8]) {
        let room = self.span_mut(start, bytes.len() as u32);
        room.copy_from_slice(&bytes[..room.len()]);
    }

    /// The ranges may overlap. Does nothing if either leaves the arena.
    #[inline]
    pub fn copy(&mut self, from: u32, to: u32, length: u32) {
        if from.max(to).saturating_add(length) > self.size() {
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

    /// Copies a length that a first and a last value cover between them.
    #[inline(always)]
    fn copy_ends<T: Plain>(&mut self, from: u32, to: u32, length: u32) {
        let last = length - T::BYTES as u32;
        let ends: (T, T) = (self.read(from), self.read(from + last));
        self.write(to, ends.0);
        self.write(to + last, ends.1);
    }
}
