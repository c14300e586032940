//! `java.lang.String` objects, in their compact form: Latin-1 where it will do, and otherwise UTF-16.

use super::{Ref, Root};
use crate::Vm;
use crate::classes::LoaderId;
use crate::flow::{Flow, null_pointer};

impl Vm {
    pub(crate) fn new_string(&mut self, text: &str) -> Flow<Ref> {
        self.string_of(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub(crate) fn new_optional_string(&mut self, text: Option<&str>) -> Flow<Ref> {
        text.map_or(Ok(Ref::NULL), |text| self.new_string(text))
    }

    pub(crate) fn new_strings(&mut self, texts: &[impl AsRef<str>]) -> Flow<Ref> {
        let strings = texts.iter().map(|text| self.new_string(text.as_ref()));
        let strings = strings.collect::<Flow<Vec<_>>>()?;
        self.new_references("java/lang/String", &strings)
    }

    fn string_of(&mut self, units: &[u16]) -> Flow<Ref> {
        let wide = units.iter().any(|&unit| unit > 0xFF);
        let bytes: Vec<u8> = match wide {
            true => units.iter().flat_map(|unit| unit.to_le_bytes()).collect(),
            false => units.iter().map(|&unit| unit as u8).collect(),
        };
        let value = self.new_bytes(&bytes)?;
        let known = self.classes.known;
        let string = self.new_object(known.string)?;
        self.arena.write(string.at(known.string_value), value);
        self.arena.write(string.at(known.string_coder), wide);
        Ok(string)
    }

    pub(crate) fn units(&self, string: Ref) -> Flow<Vec<u16>> {
        if string.is_null() {
            return Err(null_pointer());
        }
        let known = &self.classes.known;
        let bytes = self.elements::<u8>(self.arena.read(string.at(known.string_value)));
        Ok(match self.arena.read(string.at(known.string_coder)) {
            true => bytes
                .as_chunks()
                .0
                .iter()
                .map(|&pair| u16::from_le_bytes(pair))
                .collect(),
            false => bytes.into_iter().map(u16::from).collect(),
        })
    }

    pub(crate) fn text(&self, string: Ref) -> Flow<String> {
        Ok(String::from_utf16_lossy(&self.units(string)?))
    }

    /// The one string with this text. If there is none yet, `candidate` becomes it, or else a new one.
    pub(crate) fn intern_units(&mut self, units: Vec<u16>, candidate: Option<Ref>) -> Flow<Root> {
        if let Some(&root) = self.journal.interned.get(&units[..]) {
            return Ok(root);
        }
        let string = candidate.map_or_else(|| self.string_of(&units), Ok)?;
        let root = self.new_root(string, LoaderId::BOOT)?;
        self.journal.interned.insert(units.into(), root);
        Ok(root)
    }

    pub(crate) fn intern(&mut self, text: &str) -> Flow<Ref> {
        let root = self.intern_units(text.encode_utf16().collect(), None)?;
        Ok(self.rooted(root))
    }
}
