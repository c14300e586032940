//! Changes to a class that move nothing in it, so that its jumps, handlers and stack maps stay right.

use bytes::BufMut;

use super::{
    AttributeTable, Bootstrap, ClassDefinition, Constant, Instruction, Pool, encode, frames,
};
use crate::classfile::Damage;

/// The bytes before the code in a `Code` attribute: the two maxima and the length.
const BEFORE_CODE: usize = 8;

impl Pool {
    /// The number of entries, as a class file states it.
    pub fn count(&self) -> usize {
        let is_wide = matches!(self.0.last(), Some(Constant::Long(_) | Constant::Double(_)));
        self.0.len() + usize::from(is_wide)
    }

    /// Like [`Pool::add`], with the indexes of a class file, in which a long or a double takes two.
    pub fn append(&mut self, constant: Constant) -> u16 {
        self.0.resize(self.count(), Constant::Unusable);
        self.add(constant)
    }
}

impl AttributeTable {
    pub fn set(&mut self, name: &str, content: Vec<u8>) {
        match self.0.iter_mut().find(|(it, _)| &**it == name) {
            Some(attribute) => attribute.1 = content.into(),
            None => self.0.push((name.into(), content.into())),
        }
    }
}

impl ClassDefinition {
    /// Gives the new entry's index.
    pub fn add_bootstrap(&mut self, bootstrap: &Bootstrap) -> u16 {
        let mut words = self.attributes.words("BootstrapMethods");
        words.resize(words.len().max(1), 0);
        let index = words[0];
        words[0] = index.saturating_add(1);
        words.extend([bootstrap.handle, bootstrap.arguments.len() as u16]);
        words.extend(&bootstrap.arguments);
        let content = words.into_iter().flat_map(u16::to_be_bytes).collect();
        self.attributes.set("BootstrapMethods", content);
        index
    }

    /// Copies a constant of another class to this one's pool, with all that it points to.
    pub fn import(&mut self, from: &ClassDefinition, index: u16) -> u16 {
        let constant = match from.pool.get(index).clone() {
            Constant::Dynamic {
                bootstrap,
                name,
                descriptor,
            } => match from.bootstrap(bootstrap) {
                Ok(Bootstrap { handle, arguments }) => {
                    let handle = self.import_plain(from, handle);
                    let arguments = arguments
                        .iter()
                        .map(|&it| self.import_plain(from, it))
                        .collect();
                    let bootstrap = self.add_bootstrap(&Bootstrap { handle, arguments });
                    Constant::Dynamic {
                        bootstrap,
                        name,
                        descriptor,
                    }
                }
                Err(_) => Constant::Unusable,
            },
            _ => return self.import_plain(from, index),
        };
        self.pool.append(constant)
    }

    fn import_plain(&mut self, from: &ClassDefinition, index: u16) -> u16 {
        let constant = match from.pool.get(index) {
            Constant::String(text) => {
                Constant::String(self.pool.append(from.pool.get(*text).clone()))
            }
            other => other.clone(),
        };
        self.pool.append(constant)
    }

    /// Puts `with` in the bytes of one instruction, and fills the rest with `nop`. Fails if it does not fit.
    pub fn overwrite(
        &mut self,
        method: usize,
        offset: u16,
        with: &[Instruction],
    ) -> Result<(), Damage> {
        let (mut code, mut jumps) = (Vec::new(), Vec::new());
        for instruction in with {
            encode::instruction(instruction, &self.pool, &mut code, &mut jumps)?;
        }
        let attributes = &mut self
            .methods
            .get_mut(method)
            .ok_or(Damage::Malformed)?
            .attributes;
        let mut content = attributes
            .get("Code")
            .map(|it| it.to_vec())
            .unwrap_or_default();
        let start = BEFORE_CODE + usize::from(offset);
        let mut rest = content.get(start..).ok_or(Damage::Truncated)?;
        super::decode::instruction(&mut rest, offset.into())?;
        let end = content.len() - rest.len();
        if code.len() > end - start || !jumps.is_empty() {
            return Err(Damage::Malformed);
        }
        code.resize(end - start, 0);
        content[start..end].copy_from_slice(&code);
        attributes.set("Code", content);
        Ok(())
    }

    /// The attributes of a new method. Where it jumps to, it has an empty stack and no variables but its parameters.
    pub fn assemble(
        &mut self,
        max_stack: u16,
        max_locals: u16,
        instructions: &[Instruction],
    ) -> Result<AttributeTable, Damage> {
        let (mut code, mut jumps, mut offsets) = (Vec::new(), Vec::new(), Vec::new());
        for instruction in instructions {
            offsets.push(code.len() as u16);
            encode::instruction(instruction, &self.pool, &mut code, &mut jumps)?;
        }
        let mut targets = Vec::new();
        for jump in jumps {
            let target = *offsets.get(jump.target as usize).ok_or(Damage::Malformed)?;
            jump.aim(target.into(), &mut code)?;
            targets.push(target);
        }
        targets.sort_unstable();
        targets.dedup();
        let mut content = Vec::new();
        content.put_u16(max_stack);
        content.put_u16(max_locals);
        content.put_u32(code.len() as u32);
        content.put_slice(&code);
        // No handlers.
        content.put_u16(0);
        let map =
            (!targets.is_empty()).then(|| ("StackMapTable", frames::of_plain_targets(&targets)));
        self.put_tables(map.as_slice(), &mut content);
        Ok(AttributeTable(vec![("Code".into(), content.into())]))
    }

    /// Ends the content of a `Code` attribute with its own attributes.
    pub(super) fn put_tables(&mut self, tables: &[(&str, Vec<u8>)], content: &mut Vec<u8>) {
        content.put_u16(tables.len() as u16);
        for (name, table) in tables {
            content.put_u16(self.pool.append(Constant::Text((*name).into())));
            content.put_u32(table.len() as u32);
            content.put_slice(table);
        }
    }
}
