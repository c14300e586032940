//! Strings and string builders.

use super::{FastCall, Paths};
use crate::memory::{ARRAY_DATA, Ref};

/// A string's or a builder's array, and 1 if it has two bytes for a character.
#[derive(Clone, Copy)]
struct Text {
    array: Ref,
    coder: u32,
}

impl FastCall<'_> {
    #[inline(always)]
    fn text(&self, string: Ref) -> Text {
        let known = &self.classes.known;
        Text {
            array: self.arena.read(string.at(known.string_value)),
            coder: u32::from(self.arena.read::<u8>(string.at(known.string_coder)) & 1),
        }
    }

    /// A string builder's text, with the number of characters in use.
    #[inline(always)]
    fn builder(&self, builder: Ref) -> (Text, u32) {
        let known = &self.classes.known;
        let coder = u32::from(self.arena.read::<u8>(builder.at(known.builder_coder)) & 1);
        (
            Text {
                array: self.arena.read(builder.at(known.builder_value)),
                coder,
            },
            self.arena.read(builder.at(known.builder_count)),
        )
    }

    #[inline(always)]
    fn capacity(&self, text: Text) -> u32 {
        self.length(text.array) >> text.coder
    }

    #[inline(always)]
    fn all_bytes(&self, array: Ref) -> &[u8] {
        self.arena.span(array.at(ARRAY_DATA), self.length(array))
    }

    #[inline(always)]
    fn character(&self, text: Text, index: u32) -> u32 {
        let address = text.array.at(ARRAY_DATA).wrapping_add(index << text.coder);
        if text.coder == 0 {
            self.arena.read::<u8>(address).into()
        } else {
            self.arena.read::<u16>(address).into()
        }
    }
}

pub(super) fn register(paths: &mut Paths) {
    paths.class("java/lang/String");
    paths.add("length", |call| {
        call.give(call.capacity(call.text(call.arguments())))
    });
    paths.add("isEmpty", |call| {
        call.give(call.capacity(call.text(call.arguments())) == 0)
    });
    paths.add("charAt", |call| {
        let (this, index): (Ref, u32) = call.arguments();
        let text = call.text(this);
        (index < call.capacity(text)).then(|| call.give(call.character(text, index)))?
    });
    paths.add("equals", equals);
    paths.add("hashCode", hash);
    paths.add("startsWith(Ljava/lang/String;I", |call| {
        let (this, prefix, offset): (Ref, Ref, u32) = call.arguments();
        let (text, start) = (call.text(this), call.text(prefix));
        (text.coder == 0 && start.coder == 0 && !prefix.is_null()).then_some(())?;
        let rest = call.all_bytes(text.array).get(offset as usize..);
        call.give(rest.is_some_and(|it| it.starts_with(call.all_bytes(start.array))))
    });

    paths.class("java/lang/StringBuilder");
    paths.add("append(C)Ljava/lang/StringBuilder;", append_character);
    paths.add(
        "append(Ljava/lang/String;)Ljava/lang/StringBuilder;",
        append_string,
    );
    paths.class("java/lang/AbstractStringBuilder");
    paths.add(
        "append(C)Ljava/lang/AbstractStringBuilder;",
        append_character,
    );
    paths.add(
        "append(Ljava/lang/String;)Ljava/lang/AbstractStringBuilder;",
        append_string,
    );
    paths.add("charAt", |call| {
        let (this, index): (Ref, u32) = call.arguments();
        let (text, count) = call.builder(this);
        (index < count).then(|| call.give(call.character(text, index)))?
    });

    paths.class("java/lang/StringLatin1");
    paths.add("indexOfChar", |call| {
        let (array, character, from, to): (Ref, u32, i32, i32) = call.arguments();
        let count = to.checked_sub(from)?;
        let found = call
            .arena
            .span(call.part(array, from, count, 1)?, count as u32)
            .iter()
            .position(|&it| u32::from(it) == character);
        call.bytes = found.map_or(count as u32, |it| it as u32);
        call.give(found.map_or(-1, |it| from + it as i32))
    });
    paths.add("inflate([BI[CII", |call| {
        let (source, from, target, to, count): (Ref, i32, Ref, i32, i32) = call.arguments();
        let (from, to) = (
            call.part(source, from, count, 1)?,
            call.part(target, to, count, 2)?,
        );
        for index in 0..count as u32 {
            call.arena.write(
                to.wrapping_add(2 * index),
                u16::from(call.arena.read::<u8>(from.wrapping_add(index))),
            );
        }
        call.bytes = count as u32;
        Some(())
    });
    paths.class("java/lang/StringUTF16");
    paths.add("getChar(", |call| {
        let (array, index) = call.arguments();
        call.give(call.character(Text { array, coder: 1 }, index))
    });
    paths.add("putChar(", |call| {
        let (array, index, character): (Ref, u32, u32) = call.arguments();
        (index < call.length(array) >> 1).then(|| {
            call.arena.write(
                array.at(ARRAY_DATA).wrapping_add(2 * index),
                character as u16,
            )
        })
    });
    paths.add("compress([CI[BII", |call| {
        let (source, from, target, to, count): (Ref, i32, Ref, i32, i32) = call.arguments();
        let (from, to) = (
            call.part(source, from, count, 2)?,
            call.part(target, to, count, 1)?,
        );
        while call.bytes < count as u32
            && let Ok(byte) =
                u8::try_from(call.arena.read::<u16>(from.wrapping_add(2 * call.bytes)))
        {
            call.arena.write(to.wrapping_add(call.bytes), byte);
            call.bytes += 1;
        }
        call.give(call.bytes)
    });
    paths.class("java/lang/StringCoding");
    paths.add("countPositives([BII", |call| {
        let (array, from, count): (Ref, i32, i32) = call.arguments();
        let bytes = call
            .arena
            .span(call.part(array, from, count, 1)?, count as u32);
        call.bytes = if bytes.is_ascii() {
            count as u32
        } else {
            bytes.iter().take_while(|it| it.is_ascii()).count() as u32
        };
        call.give(call.bytes)
    });
}

fn equals(call: &mut FastCall) -> Option<()> {
    let (this, other): (Ref, Ref) = call.arguments();
    if this == other || other.is_null() || call.classes.known.string != call.arena.read(other.0) {
        return call.give(this == other);
    }
    let (this, other) = (call.text(this), call.text(other));
    call.bytes = call.length(this.array).min(call.length(other.array));
    call.give(
        this.coder == other.coder && call.all_bytes(this.array) == call.all_bytes(other.array),
    )
}

/// Declines where the hash is 0, for which the string keeps a flag.
fn hash(call: &mut FastCall) -> Option<()> {
    let this: Ref = call.arguments();
    let field = this.at(call.classes.known.string_hash);
    let mut hash: u32 = call.arena.read(field);
    if hash == 0 {
        let text = call.text(this);
        call.bytes = call.capacity(text).min(crate::MAX_HEAP_BYTES);
        hash = (0..call.bytes).fold(0, |hash: u32, index| {
            hash.wrapping_mul(31)
                .wrapping_add(call.character(text, index))
        });
        call.arena.write(field, hash);
    }
    (hash != 0).then(|| call.give(hash))?
}

fn append_character(call: &mut FastCall) -> Option<()> {
    let (this, character): (Ref, u32) = call.arguments();
    let (text, count) = call.builder(this);
    (count < call.capacity(text)).then_some(())?;
    let address = text.array.at(ARRAY_DATA).wrapping_add(count << text.coder);
    match text.coder {
        0 => call.arena.write(address, u8::try_from(character).ok()?),
        _ => call.arena.write(address, character as u16),
    }
    call.arena
        .write(this.at(call.classes.known.builder_count), count + 1);
    Some(())
}

fn append_string(call: &mut FastCall) -> Option<()> {
    let (this, string): (Ref, Ref) = call.arguments();
    let ((text, count), added) = (call.builder(this), call.text(string));
    let total = count.checked_add(call.capacity(added))?;
    (!string.is_null() && added.coder == text.coder && total <= call.capacity(text))
        .then_some(())?;
    call.bytes = call.length(added.array);
    call.arena.copy(
        added.array.at(ARRAY_DATA),
        text.array.at(ARRAY_DATA).wrapping_add(count << text.coder),
        call.bytes,
    );
    call.arena
        .write(this.at(call.classes.known.builder_count), total);
    Some(())
}
