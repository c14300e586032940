//! Changes to a method that move its instructions. Its jumps, handlers, lines and stack map follow them.

use std::ops::Range;

use bytes::{Buf, BufMut};

use super::definition::take_counted;
use super::{AttributeTable, Body, ClassDefinition, Instruction, encode, frames};
use crate::classfile::Damage;

/// Instructions that take the place of a range of a method's, or that go before one if the range is empty.
///
/// Instructions that replace a range of instructions. They run straight through, but for jumps to instructions outside
/// the range. Nothing outside may jump into the range, except to its start, and the stack has to be as before at every
/// later jump target.
#[derive(Clone, Debug, PartialEq)]
pub struct Splice {
    pub range: Range<u32>,
    pub with: Vec<Instruction>,
}

/// The new code, with its jumps still open.
#[derive(Default)]
struct Layout {
    code: Vec<u8>,
    /// For each old instruction, and for the end: where a jump to it lands, and where it stands itself.
    landings: Vec<u32>,
    places: Vec<u32>,
    /// For each old instruction, whether it lay within a range, after its start.
    is_gone: Vec<bool>,
    jumps: Vec<encode::Jump>,
    /// Offsets, each with its line.
    lines: Vec<(u32, u16)>,
}

impl ClassDefinition {
    /// The ranges are in order, and do not overlap. Fails if the method grows too long.
    pub fn splice(&mut self, method: usize, splices: &[Splice]) -> Result<(), Damage> {
        let member = self.methods.get(method).ok_or(Damage::Malformed)?.clone();
        let body = self.body(&member)?.ok_or(Damage::Malformed)?;
        let mut input = member.attributes.get("Code").cloned().unwrap_or_default();
        input.try_get_u32()?;
        let old_code = take_counted(&mut input)?;
        let mut layout = self.lay_out(&body, &old_code, splices)?;
        for jump in std::mem::take(&mut layout.jumps) {
            let target = layout.landings.get(jump.target as usize);
            jump.aim(*target.ok_or(Damage::Malformed)?, &mut layout.code)?;
        }
        let short = |offset: u32| u16::try_from(offset).map_err(|_| Damage::Malformed);
        short(layout.code.len() as u32)?;
        let index_at = |offset: u16| body.offsets.partition_point(|&it| it < offset);
        let landing = |offset: u16| layout.landings[index_at(offset)] as u16;

        let mut content = Vec::new();
        // No instruction pushes more than two slots.
        let longest = splices.iter().map(|it| it.with.len()).max().unwrap_or(0);
        content.put_u16(short(u32::from(body.max_stack) + 2 * longest as u32).unwrap_or(u16::MAX));
        content.put_u16(body.max_locals);
        content.put_u32(layout.code.len() as u32);
        content.put_slice(&layout.code);
        content.put_u16(input.try_get_u16()?);
        for _ in &body.handlers {
            for _ in ["start", "end", "target"] {
                content.put_u16(landing(input.try_get_u16()?));
            }
            content.put_u16(input.try_get_u16()?);
        }

        let old = AttributeTable::read(&mut input, &self.pool)?;
        let mut tables = vec![("LineNumberTable", line_table(&layout.lines))];
        for name in ["LocalVariableTable", "LocalVariableTypeTable"] {
            if old.get(name).is_some() {
                tables.push((name, variable_table(old.words(name), landing)));
            }
        }
        // Only a verifier reads the table, so a damaged one is no reason to leave the method as it is.
        if let Some(table) = old.get("StackMapTable")
            && let Ok(mut frames) = frames::read(table, self, &member)
        {
            frames.retain(|it| !layout.is_gone[index_at(it.offset)]);
            for frame in &mut frames {
                frame.relocate(landing, |new| layout.places[index_at(new)] as u16);
            }
            tables.push(("StackMapTable", frames::write(&frames)));
        }
        self.put_tables(&tables, &mut content);
        self.methods[method].attributes.set("Code", content);
        Ok(())
    }

    fn lay_out(&self, body: &Body, old_code: &[u8], splices: &[Splice]) -> Result<Layout, Damage> {
        let (mut layout, mut splices) = (Layout::default(), splices.iter().peekable());
        let mut resumes_at = 0;
        for (instruction, at) in body.instructions.iter().zip(0u32..) {
            let (start, line) = (layout.code.len() as u32, body.lines[at as usize]);
            layout.landings.push(start);
            layout.is_gone.push(at < resumes_at);
            while let Some(splice) = splices.next_if(|it| it.range.start == at) {
                // A jump target or a handler's range must not become empty.
                let filler = splice.with.is_empty().then_some(&Instruction::Nop);
                for new in splice.with.iter().chain(filler) {
                    encode::instruction(new, &self.pool, &mut layout.code, &mut layout.jumps)?;
                }
                resumes_at = splice.range.end;
            }
            if at < resumes_at {
                layout.places.push(start);
            } else {
                layout.places.push(layout.code.len() as u32);
                let end = body.offsets.get(at as usize + 1);
                let end = end.map_or(old_code.len(), |&it| it.into());
                let bytes = &old_code[body.offsets[at as usize].into()..end];
                encode::moved(instruction, bytes, &mut layout.code, &mut layout.jumps);
            }
            let is_new_line = line != 0 && layout.lines.last().is_none_or(|it| it.1 != line);
            if is_new_line && layout.code.len() as u32 > start {
                layout.lines.push((start, line));
            }
        }
        layout.landings.push(layout.code.len() as u32);
        layout.places.push(layout.code.len() as u32);
        layout.is_gone.push(true);
        splices
            .next()
            .map_or(Ok(layout), |_| Err(Damage::Malformed))
    }
}

fn line_table(lines: &[(u32, u16)]) -> Vec<u8> {
    let rows = lines.iter().flat_map(|&(start, line)| [start as u16, line]);
    let words = [lines.len() as u16].into_iter().chain(rows);
    words.flat_map(u16::to_be_bytes).collect()
}

/// Each row starts with the offset and the length of a variable's scope.
fn variable_table(mut words: Vec<u16>, landing: impl Fn(u16) -> u16) -> Vec<u8> {
    let rows = words.get_mut(1..).unwrap_or_default();
    for [start, length, ..] in rows.as_chunks_mut::<5>().0 {
        let end = landing(start.saturating_add(*length));
        *start = landing(*start);
        *length = end - *start;
    }
    words.into_iter().flat_map(u16::to_be_bytes).collect()
}
