//! Writes an edited class as a class file (JVM specification, chapter 4).
//!
//! Attributes hold indexes of the pool, so the original pool is copied as it is, and only grows.

use bytes::{Buf, BufMut, Bytes};
use rustc_hash::FxHashMap;

use super::{AttributeTable, ClassDefinition, Constant, MemberDefinition, MemberReference, Name};
use crate::classfile::Damage;

/// The magic number and the version.
const BEFORE_POOL: usize = 8;

impl ClassDefinition {
    /// `original` is the file that the class was parsed from. `is_interface` is asked about the owners of new
    /// references to methods.
    pub fn write(
        &self,
        original: &[u8],
        is_interface: &dyn Fn(&str) -> bool,
    ) -> Result<Bytes, Damage> {
        let (old_count, old_entries) = pool_bytes(original)?;
        let mut pool = NewEntries {
            count: self.pool.count().max(old_count),
            bytes: Vec::new(),
            texts: FxHashMap::default(),
            classes: FxHashMap::default(),
            is_interface,
        };
        for (constant, index) in self.pool.iter().zip(0..=u16::MAX) {
            match constant {
                Constant::Text(text) => pool.texts.insert(text.clone(), index),
                Constant::Class(name) => pool.classes.insert(name.clone(), index),
                _ => None,
            };
        }
        let mut appended = Vec::new();
        let mut entries = self.pool.iter().skip(old_count);
        while let Some(constant) = entries.next() {
            appended.extend(pool.entry(constant)?);
            if matches!(constant, Constant::Long(_) | Constant::Double(_)) {
                entries.next();
            }
        }
        let outline = self.outline(&mut pool)?;

        let mut file = original[..BEFORE_POOL].to_vec();
        file.put_u16(counted(pool.count)?);
        for part in [old_entries, &appended, &pool.bytes, &outline] {
            file.put_slice(part);
        }
        Ok(file.into())
    }

    fn outline(&self, pool: &mut NewEntries) -> Result<Vec<u8>, Damage> {
        let mut out = Vec::new();
        out.put_u16(self.flags);
        out.put_u16(pool.class(&self.name)?);
        out.put_u16(
            self.superclass
                .as_ref()
                .map_or(Ok(0), |it| pool.class(it))?,
        );
        out.put_u16(counted(self.interfaces.len())?);
        for interface in &self.interfaces {
            out.put_u16(pool.class(interface)?);
        }
        members(&self.fields, pool, &mut out)?;
        members(&self.methods, pool, &mut out)?;
        attributes(&self.attributes, pool, &mut out)?;
        Ok(out)
    }
}

fn counted(count: usize) -> Result<u16, Damage> {
    count.try_into().map_err(|_| Damage::Malformed)
}

fn members(
    members: &[MemberDefinition],
    pool: &mut NewEntries,
    out: &mut Vec<u8>,
) -> Result<(), Damage> {
    out.put_u16(counted(members.len())?);
    for member in members {
        out.put_u16(member.flags);
        out.put_u16(pool.text(&member.name)?);
        out.put_u16(pool.text(&member.descriptor)?);
        attributes(&member.attributes, pool, out)?;
    }
    Ok(())
}

fn attributes(
    table: &AttributeTable,
    pool: &mut NewEntries,
    out: &mut Vec<u8>,
) -> Result<(), Damage> {
    out.put_u16(counted(table.0.len())?);
    for (name, content) in &table.0 {
        out.put_u16(pool.text(name)?);
        out.put_u32(content.len() as u32);
        out.put_slice(content);
    }
    Ok(())
}

/// A class file's pool count, and its entries.
fn pool_bytes(file: &[u8]) -> Result<(usize, &[u8]), Damage> {
    let mut entries = file.get(BEFORE_POOL..).ok_or(Damage::Truncated)?;
    let count = usize::from(entries.try_get_u16()?);
    let (mut rest, mut index) = (entries, 1);
    while index < count {
        let length = match rest.try_get_u8()? {
            1 => rest.try_get_u16()?.into(),
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            5 | 6 => {
                index += 1;
                8
            }
            _ => 4,
        };
        rest = rest.get(length..).ok_or(Damage::Truncated)?;
        index += 1;
    }
    Ok((count, &entries[..entries.len() - rest.len()]))
}

/// The entries that a [`Pool`](super::Pool) leaves implicit, such as the name and type of a new reference.
struct NewEntries<'a> {
    count: usize,
    bytes: Vec<u8>,
    texts: FxHashMap<Name, u16>,
    classes: FxHashMap<Name, u16>,
    is_interface: &'a dyn Fn(&str) -> bool,
}

impl NewEntries<'_> {
    fn add(&mut self, constant: &Constant) -> Result<u16, Damage> {
        let entry = self.entry(constant)?;
        self.bytes.extend(entry);
        self.count += 1;
        counted(self.count - 1)
    }

    fn text(&mut self, text: &Name) -> Result<u16, Damage> {
        if !self.texts.contains_key(text) {
            let index = self.add(&Constant::Text(text.clone()))?;
            self.texts.insert(text.clone(), index);
        }
        Ok(self.texts[text])
    }

    fn class(&mut self, name: &Name) -> Result<u16, Damage> {
        if !self.classes.contains_key(name) {
            let index = self.add(&Constant::Class(name.clone()))?;
            self.classes.insert(name.clone(), index);
        }
        Ok(self.classes[name])
    }

    fn name_and_type(&mut self, name: &Name, descriptor: &Name) -> Result<u16, Damage> {
        self.add(&Constant::NameAndType(name.clone(), descriptor.clone()))
    }

    fn entry(&mut self, constant: &Constant) -> Result<Vec<u8>, Damage> {
        let tagged = |tag: u8, bytes: &[u8]| [&[tag], bytes].concat();
        let one = |tag: u8, index: u16| tagged(tag, &index.to_be_bytes());
        let two = |tag: u8, first: u16, second: u16| {
            tagged(tag, [first, second].map(u16::to_be_bytes).as_flattened())
        };
        Ok(match constant {
            Constant::Text(text) => modified_utf8(text.encode_utf16())?,
            Constant::Units(units) => modified_utf8(units.iter().copied())?,
            Constant::Int(value) => tagged(3, &value.to_be_bytes()),
            Constant::Float(value) => tagged(4, &value.to_be_bytes()),
            Constant::Long(value) => tagged(5, &value.to_be_bytes()),
            Constant::Double(value) => tagged(6, &value.to_be_bytes()),
            Constant::Class(name) => one(7, self.text(name)?),
            Constant::String(text) => one(8, *text),
            Constant::Member(MemberReference {
                owner,
                name,
                descriptor,
            }) => {
                let tag = match descriptor.starts_with('(') {
                    true => 10 + u8::from((self.is_interface)(owner)),
                    false => 9,
                };
                two(
                    tag,
                    self.class(owner)?,
                    self.name_and_type(name, descriptor)?,
                )
            }
            Constant::NameAndType(name, descriptor) => {
                two(12, self.text(name)?, self.text(descriptor)?)
            }
            Constant::MethodHandle(kind, member) => {
                let member = self.add(&Constant::Member(member.clone()))?;
                tagged(15, &one(*kind as u8, member))
            }
            Constant::MethodType(descriptor) => one(16, self.text(descriptor)?),
            Constant::Dynamic {
                bootstrap,
                name,
                descriptor,
            } => {
                let tag = 17 + u8::from(descriptor.starts_with('('));
                two(tag, *bootstrap, self.name_and_type(name, descriptor)?)
            }
            Constant::Unusable => return Err(Damage::Malformed),
        })
    }
}

/// A whole entry: each UTF-16 unit is encoded on its own, and zero takes two bytes.
fn modified_utf8(units: impl Iterator<Item = u16>) -> Result<Vec<u8>, Damage> {
    let mut entry = vec![1, 0, 0];
    for unit in units {
        let tail = |shift: u16| 0x80 | (unit >> shift & 0x3F) as u8;
        match unit {
            1..0x80 => entry.push(unit as u8),
            0 | 0x80..0x800 => entry.extend([0xC0 | (unit >> 6) as u8, tail(0)]),
            _ => entry.extend([0xE0 | (unit >> 12) as u8, tail(6), tail(0)]),
        }
    }
    let length = counted(entry.len() - 3)?;
    entry[1..3].copy_from_slice(&length.to_be_bytes());
    Ok(entry)
}
