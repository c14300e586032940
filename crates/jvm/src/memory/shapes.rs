//! What a walk through the heap needs to know of each class, packed so that it stays in the processor's cache.

use super::{ARRAY_DATA, ARRAY_LENGTH, Arena, Ref, array_bytes};
use crate::classes::{Class, ClassId, Classes, LoaderId, Strength};

/// The bits of [`Shape::references`] stand for the words of this many bytes.
const MASKED_BYTES: u32 = 4 * u64::BITS;

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// A bit for each of an instance's first words that is a strong reference.
    references: u64,
    pub id: ClassId,
    pub loader: LoaderId,
    instance_bytes: u32,
    element_bytes: u8,
    pub holds_references: bool,
    pub has_private_word: bool,
    pub strength: Strength,
}

impl Shape {
    pub fn of(class: &Class) -> Shape {
        let masked = class.references.iter().filter(|&&it| it < MASKED_BYTES);
        Shape {
            references: masked.fold(0, |bits, offset| bits | 1 << (offset / 4)),
            id: class.id,
            loader: class.loader,
            instance_bytes: class.instance_bytes,
            element_bytes: class.element_bytes as u8,
            holds_references: class.holds_references,
            has_private_word: class.private_word != 0,
            strength: class.strength,
        }
    }

    /// The size never reaches past the heap's end, whatever unverified code has done to the header.
    #[inline(always)]
    pub fn size_of(&self, arena: &Arena, object: Ref, heap_end: u32) -> u32 {
        let bytes = match self.element_bytes {
            0 => self.instance_bytes.into(),
            element => array_bytes(element.into(), arena.read(object.at(ARRAY_LENGTH))),
        };
        bytes.min((heap_end - (object.0 & !7)).into()) as u32
    }

    /// Visits the offset of each strong reference in an object of that size.
    #[inline(always)]
    pub fn for_each_slot(&self, classes: &Classes, bytes: u32, mut visit: impl FnMut(u32)) {
        let mut bits = self.references;
        while bits != 0 {
            visit(4 * bits.trailing_zeros());
            bits &= bits - 1;
        }
        if self.holds_references {
            for word in ARRAY_DATA / 4..bytes / 4 {
                visit(4 * word);
            }
        } else if self.instance_bytes > MASKED_BYTES {
            for &offset in &classes[self.id].references {
                if offset >= MASKED_BYTES {
                    visit(offset);
                }
            }
        }
    }
}
