//! The `StackMapTable` attribute (JVM specification, section 4.7.4), with each frame spelled out.

use bytes::{Buf, BufMut};

use super::descriptor::{MethodDescriptor, class_name};
use super::{ClassDefinition, Constant, MemberDefinition, Type};
use crate::classfile::Damage;

const UNINITIALISED_THIS: u8 = 6;
const OBJECT: u8 = 7;
const UNINITIALISED: u8 = 8;
const FULL_FRAME: u8 = 255;

/// A tag, and the pool index or the offset that the last two tags take.
#[derive(Clone, Copy)]
struct Slot(u8, u16);

pub(super) struct Frame {
    pub offset: u16,
    locals: Vec<Slot>,
    stack: Vec<Slot>,
}

impl Frame {
    /// `of_new` is for the offset of the `new` that made an object which awaits its constructor.
    pub fn relocate(&mut self, own: impl Fn(u16) -> u16, of_new: impl Fn(u16) -> u16) {
        self.offset = own(self.offset);
        for Slot(tag, offset) in self.locals.iter_mut().chain(&mut self.stack) {
            if *tag == UNINITIALISED {
                *offset = of_new(*offset);
            }
        }
    }
}

/// The most slots in all of a method's frames. One byte can stand for a frame of 65,535.
const MOST_SLOTS: usize = 1 << 22;

/// The classes of the method's parameters are added to the pool.
pub(super) fn read(
    mut table: &[u8],
    class: &mut ClassDefinition,
    method: &MemberDefinition,
) -> Result<Vec<Frame>, Damage> {
    let (input, mut locals) = (&mut table, parameters(class, method)?);
    let (mut frames, mut total): (Vec<Frame>, usize) = (Vec::new(), 0);
    for _ in 0..input.try_get_u16()? {
        let kind = input.try_get_u8()?;
        let distance = match kind {
            0..128 => u16::from(kind % 64),
            247.. => input.try_get_u16()?,
            _ => return Err(Damage::Malformed),
        };
        let mut stack = Vec::new();
        match kind {
            64..128 | 247 => stack = slots(input, 1)?,
            248..=250 => locals.truncate(locals.len().saturating_sub((251 - kind).into())),
            252..=254 => locals.extend(slots(input, (kind - 251).into())?),
            FULL_FRAME => {
                for part in [&mut locals, &mut stack] {
                    let count = input.try_get_u16()?;
                    *part = slots(input, count)?;
                }
            }
            _ => {}
        }
        total += locals.len();
        if total > MOST_SLOTS {
            return Err(Damage::Malformed);
        }
        let least = frames.last().map_or(0, |it| it.offset.saturating_add(1));
        frames.push(Frame {
            offset: least.saturating_add(distance),
            locals: locals.clone(),
            stack,
        });
    }
    Ok(frames)
}

fn slots(input: &mut &[u8], count: u16) -> Result<Vec<Slot>, Damage> {
    let slot = |_| {
        Ok(match input.try_get_u8()? {
            tag @ (OBJECT | UNINITIALISED) => Slot(tag, input.try_get_u16()?),
            tag => Slot(tag, 0),
        })
    };
    (0..count).map(slot).collect()
}

fn parameters(class: &mut ClassDefinition, method: &MemberDefinition) -> Result<Vec<Slot>, Damage> {
    let mut object = |name: &str| Slot(OBJECT, class.pool.append(Constant::Class(name.into())));
    let mut locals = match &*method.name {
        _ if method.is_static() => Vec::new(),
        "<init>" => vec![Slot(UNINITIALISED_THIS, 0)],
        _ => vec![object(&class.name)],
    };
    for parameter in MethodDescriptor::parse(&method.descriptor)?.parameters {
        locals.push(match Type::of(parameter) {
            Type::Reference => object(class_name(parameter)),
            Type::Float => Slot(2, 0),
            Type::Double => Slot(3, 0),
            Type::Long => Slot(4, 0),
            _ => Slot(1, 0),
        });
    }
    Ok(locals)
}

pub(super) fn write(frames: &[Frame]) -> Vec<u8> {
    let (mut table, mut least) = (Vec::new(), 0);
    table.put_u16(frames.len() as u16);
    for frame in frames {
        table.put_u8(FULL_FRAME);
        table.put_u16(frame.offset.wrapping_sub(least));
        least = frame.offset.wrapping_add(1);
        for part in [&frame.locals, &frame.stack] {
            table.put_u16(part.len() as u16);
            for &Slot(tag, operand) in part {
                table.put_u8(tag);
                if matches!(tag, OBJECT | UNINITIALISED) {
                    table.put_u16(operand);
                }
            }
        }
    }
    table
}

/// The table of a method whose jump targets, at these offsets, have an empty stack and only the parameters.
pub(super) fn of_plain_targets(offsets: &[u16]) -> Vec<u8> {
    const SAME_FRAME_EXTENDED: u8 = 251;
    let (mut table, mut least) = (Vec::new(), 0);
    table.put_u16(offsets.len() as u16);
    for offset in offsets {
        table.put_u8(SAME_FRAME_EXTENDED);
        table.put_u16(offset - least);
        least = offset + 1;
    }
    table
}
