//! A constant pool whose entries hold their values, not indexes of other entries.

use std::rc::Rc;

use crate::classfile::Damage;

/// A class's name with slashes, a member's name, or a descriptor.
pub type Name = Rc<str>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemberReference {
    /// A class's name, or an array's descriptor.
    pub owner: Name,
    pub name: Name,
    pub descriptor: Name,
}

/// What a method handle does, numbered as in table 5.4.3.5-A.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReferenceKind {
    GetField = 1,
    GetStatic,
    PutField,
    PutStatic,
    InvokeVirtual,
    InvokeStatic,
    InvokeSpecial,
    NewInvokeSpecial,
    InvokeInterface,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Text(Name),
    /// Text with a lone surrogate, which a `str` cannot hold.
    Units(Rc<[u16]>),
    Int(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    Class(Name),
    /// A string, by the index of its text.
    String(u16),
    Member(MemberReference),
    MethodType(Name),
    MethodHandle(ReferenceKind, MemberReference),
    /// A call site or a constant that a bootstrap method computes.
    Dynamic {
        bootstrap: u16,
        name: Name,
        descriptor: Name,
    },
    NameAndType(Name, Name),
    /// Index 0, the second half of a long or a double, or an entry that is damaged.
    Unusable,
}

#[derive(Clone, Debug)]
pub struct Pool(pub(crate) Vec<Constant>);

impl Default for Pool {
    fn default() -> Pool {
        Pool(vec![Constant::Unusable])
    }
}

impl Pool {
    /// Adds a constant to a class that is being built, and returns the new entry's index.
    pub fn add(&mut self, constant: Constant) -> u16 {
        self.0.push(constant);
        (self.0.len() - 1) as u16
    }

    pub fn iter(&self) -> impl Iterator<Item = &Constant> {
        self.0.iter()
    }

    pub fn get(&self, index: u16) -> &Constant {
        self.0.get(index as usize).unwrap_or(&Constant::Unusable)
    }

    pub fn text(&self, index: u16) -> Result<Name, Damage> {
        match self.get(index) {
            Constant::Text(text) => Ok(text.clone()),
            Constant::Units(units) => Ok(String::from_utf16_lossy(units).into()),
            _ => Err(Damage::Malformed),
        }
    }

    /// A text as Java holds it, in UTF-16.
    pub fn units(&self, index: u16) -> Result<Vec<u16>, Damage> {
        match self.get(index) {
            Constant::Text(text) => Ok(text.encode_utf16().collect()),
            Constant::Units(units) => Ok(units.to_vec()),
            _ => Err(Damage::Malformed),
        }
    }

    pub fn class(&self, index: u16) -> Result<&Name, Damage> {
        match self.get(index) {
            Constant::Class(name) => Ok(name),
            _ => Err(Damage::Malformed),
        }
    }

    pub fn member(&self, index: u16) -> Result<&MemberReference, Damage> {
        match self.get(index) {
            Constant::Member(member) => Ok(member),
            _ => Err(Damage::Malformed),
        }
    }
}
