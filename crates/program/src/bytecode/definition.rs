//! A class with its members. Attributes stay slices of the class file until they are asked for.

use bytes::{Buf, Bytes};

use super::{Body, LocalVariable, Name, Pool, flags};
use crate::classfile::Damage;

#[derive(Clone, Debug, Default)]
pub struct AttributeTable(pub(crate) Vec<(Name, Bytes)>);

impl AttributeTable {
    pub fn get(&self, name: &str) -> Option<&Bytes> {
        let found = self.0.iter().find(|(it, _)| &**it == name);
        found.map(|(_, content)| content)
    }

    /// An attribute's content as 16-bit words. Empty if there is none.
    pub fn words(&self, name: &str) -> Vec<u16> {
        let content = self.get(name).map_or(&[][..], |it| it);
        let pairs = content.as_chunks().0.iter();
        pairs.map(|&pair| u16::from_be_bytes(pair)).collect()
    }

    /// The words after an attribute's leading count.
    pub fn list(&self, name: &str) -> Vec<u16> {
        self.words(name).into_iter().skip(1).collect()
    }

    /// The text that an attribute such as `Signature` or `SourceFile` points to.
    pub fn text(&self, name: &str, pool: &Pool) -> Option<Name> {
        pool.text(*self.words(name).first()?).ok()
    }

    pub(super) fn read(input: &mut Bytes, pool: &Pool) -> Result<AttributeTable, Damage> {
        let attributes = (0..input.try_get_u16()?).map(|_| {
            let name = pool.text(input.try_get_u16()?)?;
            Ok((name, take_counted(input)?))
        });
        attributes.collect::<Result<_, _>>().map(AttributeTable)
    }
}

/// A 32-bit length, and then that many bytes.
pub(super) fn take_counted(input: &mut Bytes) -> Result<Bytes, Damage> {
    let length = input.try_get_u32()? as usize;
    if length > input.len() {
        return Err(Damage::Truncated);
    }
    Ok(input.split_to(length))
}

impl From<bytes::TryGetError> for Damage {
    fn from(_: bytes::TryGetError) -> Damage {
        Damage::Truncated
    }
}

/// A field, a method or a record component.
#[derive(Clone, Debug, Default)]
pub struct MemberDefinition {
    pub flags: u16,
    pub name: Name,
    pub descriptor: Name,
    pub attributes: AttributeTable,
    /// The code of a method that was built in memory.
    pub assembled: Option<Box<Body>>,
}

impl MemberDefinition {
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    pub fn is_static(&self) -> bool {
        self.has(flags::STATIC)
    }

    pub fn is(&self, name: &str, descriptor: &str) -> bool {
        &*self.name == name && &*self.descriptor == descriptor
    }
}

/// A row of the `InnerClasses` attribute.
#[derive(Clone, Debug)]
pub struct InnerClass {
    pub inner: Name,
    /// Absent for a local or anonymous class.
    pub outer: Option<Name>,
    pub simple_name: Option<Name>,
    pub flags: u16,
}

/// Pool indexes of a bootstrap method's handle and its arguments.
#[derive(Clone, Debug)]
pub struct Bootstrap {
    pub handle: u16,
    pub arguments: Vec<u16>,
}

#[derive(Clone, Debug, Default)]
pub struct ClassDefinition {
    pub major_version: u16,
    pub minor_version: u16,
    pub flags: u16,
    pub name: Name,
    pub superclass: Option<Name>,
    pub interfaces: Vec<Name>,
    pub pool: Pool,
    pub fields: Vec<MemberDefinition>,
    pub methods: Vec<MemberDefinition>,
    pub attributes: AttributeTable,
}

impl ClassDefinition {
    pub fn has(&self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    /// Returns `None` for an abstract or native method.
    pub fn body(&self, method: &MemberDefinition) -> Result<Option<Body>, Damage> {
        if let Some(body) = &method.assembled {
            return Ok(Some((**body).clone()));
        }
        let code = method.attributes.get("Code");
        code.map(|code| Body::read(code.clone(), &self.pool))
            .transpose()
    }

    /// The variables. The list is empty unless the method was compiled with their names.
    pub fn local_variables(&self, method: &MemberDefinition) -> Result<Vec<LocalVariable>, Damage> {
        let code = method.attributes.get("Code").cloned();
        code.map_or(Ok(Vec::new()), |code| {
            LocalVariable::read_all(code, &self.pool)
        })
    }

    pub fn source_file(&self) -> Option<Name> {
        self.attributes.text("SourceFile", &self.pool)
    }

    /// The classes that an attribute such as `NestMembers` or `Exceptions` lists.
    pub fn classes_in(&self, attributes: &AttributeTable, name: &str) -> Vec<Name> {
        let indexes = attributes.list(name).into_iter();
        indexes
            .filter_map(|index| self.pool.class(index).ok().cloned())
            .collect()
    }

    pub fn inner_classes(&self) -> Vec<InnerClass> {
        let words = self.attributes.list("InnerClasses");
        let rows = words.as_chunks().0.iter();
        rows.filter_map(|&[inner, outer, simple_name, flags]| {
            Some(InnerClass {
                inner: self.pool.class(inner).ok()?.clone(),
                outer: self.pool.class(outer).ok().cloned(),
                simple_name: self.pool.text(simple_name).ok(),
                flags,
            })
        })
        .collect()
    }

    /// The class's own row of `InnerClasses`, if it is nested.
    pub fn nesting(&self) -> Option<InnerClass> {
        let mut rows = self.inner_classes().into_iter();
        rows.find(|row| row.inner == self.name)
    }

    pub fn bootstrap(&self, index: u16) -> Result<Bootstrap, Damage> {
        let table = self.attributes.get("BootstrapMethods");
        let mut input = &table.ok_or(Damage::Malformed)?[..];
        if index >= input.try_get_u16()? {
            return Err(Damage::Malformed);
        }
        for _ in 0..index {
            input.try_get_u16()?;
            let length = 2 * input.try_get_u16()? as usize;
            input = input.get(length..).ok_or(Damage::Truncated)?;
        }
        let handle = input.try_get_u16()?;
        let arguments = (0..input.try_get_u16()?).map(|_| input.try_get_u16());
        let arguments = arguments.collect::<Result<_, _>>()?;
        Ok(Bootstrap { handle, arguments })
    }

    /// Returns `None` unless the class is a record.
    pub fn record_components(&self) -> Result<Option<Vec<MemberDefinition>>, Damage> {
        let Some(mut input) = self.attributes.get("Record").cloned() else {
            return Ok(None);
        };
        let components = (0..input.try_get_u16()?).map(|_| {
            Ok(MemberDefinition {
                name: self.pool.text(input.try_get_u16()?)?,
                descriptor: self.pool.text(input.try_get_u16()?)?,
                attributes: AttributeTable::read(&mut input, &self.pool)?,
                ..MemberDefinition::default()
            })
        });
        components.collect::<Result<_, _>>().map(Some)
    }

    /// The descriptors of the run-time annotations among some attributes, and of the classes in their values.
    pub fn annotations(&self, attributes: &AttributeTable) -> Vec<Name> {
        self.annotations_in(attributes, "RuntimeVisibleAnnotations")
    }

    /// The types of the annotations in one attribute.
    pub fn annotations_in(&self, attributes: &AttributeTable, name: &str) -> Vec<Name> {
        let content = attributes.get(name);
        let indexes = content.and_then(|it| crate::classfile::annotation_descriptors(it));
        let texts = indexes.into_iter().flatten();
        texts.filter_map(|it| self.pool.text(it).ok()).collect()
    }
}
