//! A method's `Code` attribute, decoded.

use std::ops::Range;

use bytes::{Buf, Bytes};

use super::definition::take_counted;
use super::{AttributeTable, Instruction, Name, Pool, decode};
use crate::classfile::Damage;

const MAX_CODE_BYTES: usize = 65_535;

/// Positions are indexes of instructions.
#[derive(Clone, Debug, PartialEq)]
pub struct Handler {
    pub start: u32,
    /// Past the last instruction that is guarded.
    pub end: u32,
    pub target: u32,
    /// The caught class, where `None` catches everything.
    pub catches: Option<Name>,
}

/// A row of a `LocalVariableTable`.
#[derive(Clone, Debug, PartialEq)]
pub struct LocalVariable {
    /// Offsets in the class file's code.
    pub scope: Range<u32>,
    pub name: Name,
    pub slot: u16,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub max_stack: u16,
    pub max_locals: u16,
    pub instructions: Vec<Instruction>,
    /// Each instruction's offset in the class file's code.
    pub offsets: Vec<u16>,
    /// Each instruction's source line, or 0.
    pub lines: Vec<u16>,
    pub handlers: Vec<Handler>,
}

impl Body {
    pub(super) fn read(mut input: Bytes, pool: &Pool) -> Result<Body, Damage> {
        let mut body = Body {
            max_stack: input.try_get_u16()?,
            max_locals: input.try_get_u16()?,
            ..Body::default()
        };
        let code = take_counted(&mut input)?;
        if code.is_empty() || code.len() > MAX_CODE_BYTES {
            return Err(Damage::Malformed);
        }
        let mut rest = &code[..];
        while !rest.is_empty() {
            let offset = (code.len() - rest.len()) as u16;
            body.offsets.push(offset);
            body.instructions
                .push(decode::instruction(&mut rest, offset.into())?);
        }

        let offsets = &body.offsets;
        let index_at = |offset: u32| {
            let found = offsets.binary_search_by_key(&offset, |&it| it.into());
            found.map(|it| it as u32).map_err(|_| Damage::Malformed)
        };
        for target in body
            .instructions
            .iter_mut()
            .flat_map(Instruction::targets_mut)
        {
            *target = index_at(*target)?;
        }
        for _ in 0..input.try_get_u16()? {
            let start = index_at(input.try_get_u16()?.into())?;
            let end = match input.try_get_u16()? {
                end if end as usize == code.len() => offsets.len() as u32,
                end => index_at(end.into())?,
            };
            let target = index_at(input.try_get_u16()?.into())?;
            let catches = match input.try_get_u16()? {
                0 => None,
                index => Some(pool.class(index)?.clone()),
            };
            body.handlers.push(Handler {
                start,
                end,
                target,
                catches,
            });
        }
        body.lines = lines(&AttributeTable::read(&mut input, pool)?, offsets);
        Ok(body)
    }
}

impl LocalVariable {
    /// Reads the variables from a `Code` attribute.
    pub(super) fn read_all(mut input: Bytes, pool: &Pool) -> Result<Vec<LocalVariable>, Damage> {
        const HANDLER_BYTES: usize = 8;

        input.try_get_u32()?;
        take_counted(&mut input)?;
        let handlers = HANDLER_BYTES * usize::from(input.try_get_u16()?);
        if handlers > input.len() {
            return Err(Damage::Truncated);
        }
        input.advance(handlers);
        let words = AttributeTable::read(&mut input, pool)?.list("LocalVariableTable");
        let rows = words.as_chunks().0.iter();
        rows.map(|&[start, length, name, _, slot]| {
            Ok(LocalVariable {
                scope: start.into()..u32::from(start) + u32::from(length),
                name: pool.text(name)?,
                slot,
            })
        })
        .collect()
    }
}

fn lines(attributes: &AttributeTable, offsets: &[u16]) -> Vec<u16> {
    // A method may have several tables, in any order.
    let tables = attributes.0.iter().filter(|it| &*it.0 == "LineNumberTable");
    let rows = tables.flat_map(|(_, table)| table.get(2..).unwrap_or_default().as_chunks().0);
    let mut starts: Vec<(u16, u16)> = rows
        .map(|&[a, b, c, d]| (u16::from_be_bytes([a, b]), u16::from_be_bytes([c, d])))
        .collect();
    starts.sort_by_key(|start| start.0);
    let mut starts = starts.into_iter().peekable();
    let mut line = 0;
    let line_at = |&offset: &u16| {
        while let Some(start) = starts.next_if(|start| start.0 <= offset) {
            line = start.1;
        }
        line
    };
    offsets.iter().map(line_at).collect()
}
