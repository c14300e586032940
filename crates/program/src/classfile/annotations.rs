//! Finds the types in annotations (JVMS 4.7.16 to 4.7.22).
//!
//! `noak` decodes nested values by recursion, which a deeply nested annotation turns into a stack overflow.

use bytes::Buf;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    Plain,
    Parameters,
    Types,
    /// An element's default value.
    Value,
}

/// The pool indexes of all descriptors in an attribute, or `None` if it is malformed.
pub(super) fn descriptors(content: &[u8], layout: Layout) -> Option<Vec<u16>> {
    Some(read(content, layout)?.found)
}

/// The offsets of all pool indexes in an attribute, or `None` if it is malformed.
pub(crate) fn index_offsets(content: &[u8], layout: Layout) -> Option<Vec<usize>> {
    let distances = read(content, layout)?.indexes_from_end.into_iter();
    Some(distances.map(|it| content.len() - it).collect())
}

fn read(content: &[u8], layout: Layout) -> Option<Reader<'_>> {
    let mut reader = Reader {
        rest: content,
        found: Vec::new(),
        indexes_from_end: Vec::new(),
    };
    let lists = match layout {
        Layout::Value => {
            reader.values(1, false)?;
            0
        }
        Layout::Parameters => reader.byte()?,
        Layout::Plain | Layout::Types => 1,
    };
    for _ in 0..lists {
        for _ in 0..reader.word()? {
            if layout == Layout::Types {
                reader.skip_target()?;
            }
            reader.descriptor()?;
            let pairs = reader.word()?;
            reader.values(pairs, true)?;
        }
    }
    Some(reader)
}

struct Reader<'a> {
    rest: &'a [u8],
    found: Vec<u16>,
    indexes_from_end: Vec<usize>,
}

impl Reader<'_> {
    fn values(&mut self, count: u16, named: bool) -> Option<()> {
        let mut open = vec![(count, named)];
        while let Some((count, named)) = open.pop() {
            if count == 0 {
                continue;
            }
            open.push((count - 1, named));
            if named {
                self.index()?;
            }
            match self.byte()? {
                b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z' | b's' => _ = self.index()?,
                b'c' => self.descriptor()?,
                b'e' => {
                    self.descriptor()?;
                    self.index()?;
                }
                b'@' => {
                    self.descriptor()?;
                    open.push((self.word()?, true));
                }
                b'[' => open.push((self.word()?, false)),
                _ => return None,
            }
        }
        Some(())
    }

    /// Skips a type annotation's `target_type`, `target_info` and `type_path`.
    fn skip_target(&mut self) -> Option<()> {
        let length = match self.byte()? {
            0x13..=0x15 => 0,
            0x00 | 0x01 | 0x16 => 1,
            0x10..=0x12 | 0x17 | 0x42..=0x46 => 2,
            0x47..=0x4B => 3,
            0x40 | 0x41 => 6 * usize::from(self.word()?),
            _ => return None,
        };
        self.skip(length)?;
        let steps = self.byte()?;
        self.skip(2 * usize::from(steps))
    }

    fn descriptor(&mut self) -> Option<()> {
        let index = self.index()?;
        self.found.push(index);
        Some(())
    }

    fn index(&mut self) -> Option<u16> {
        self.indexes_from_end.push(self.rest.len());
        self.word()
    }

    fn byte(&mut self) -> Option<u8> {
        self.rest.try_get_u8().ok()
    }

    fn word(&mut self) -> Option<u16> {
        self.rest.try_get_u16().ok()
    }

    fn skip(&mut self, length: usize) -> Option<()> {
        self.rest = self.rest.get(length..)?;
        Some(())
    }
}
