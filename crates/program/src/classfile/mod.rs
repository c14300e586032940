//! A thin view of a class file. No other module knows of `noak`.
//!
//! Names and descriptors stay in the file's modified UTF-8, and [`text`] decodes one.

pub(crate) mod annotations;
mod attributes;
mod code;
mod owned;
pub mod signature;

use std::borrow::Cow;

use noak::error::{DecodeError, DecodeErrorKind};
use noak::reader::cpool::{self, Index, Item};
use noak::{AccessFlags, MStr};

pub use attributes::{Attribute, Attributes, Nesting};
pub use code::{Code, Operation};

pub(crate) const MAGIC: &[u8] = b"\xCA\xFE\xBA\xBE";

/// Reads as the end of a sentence that starts "This class file".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("does not start as a class file does")]
    NotAClass,
    #[error("is cut short")]
    Truncated,
    #[error("is damaged")]
    Malformed,
}

impl From<DecodeError> for Damage {
    fn from(error: DecodeError) -> Damage {
        match error.kind() {
            DecodeErrorKind::InvalidPrefix => Damage::NotAClass,
            DecodeErrorKind::UnexpectedEoi => Damage::Truncated,
            _ => Damage::Malformed,
        }
    }
}

const MAJOR_VERSION_OF_RELEASE_0: u16 = 44;

/// The major version of the class files of [`JAVA_RELEASE`](crate::JAVA_RELEASE).
pub const NEWEST_MAJOR_VERSION: u16 = MAJOR_VERSION_OF_RELEASE_0 + crate::JAVA_RELEASE as u16;

/// The Java release whose class files have this major version.
pub fn release_of(major_version: u16) -> u32 {
    major_version
        .saturating_sub(MAJOR_VERSION_OF_RELEASE_0)
        .into()
}

/// The Java release that a class file's header states, whether or not the rest can be read.
pub(crate) fn release(bytes: &[u8]) -> Option<u32> {
    let &[_, _, high, low] = bytes.strip_prefix(MAGIC)?.first_chunk()?;
    Some(release_of(u16::from_be_bytes([high, low])))
}

pub fn text(modified_utf8: &[u8]) -> Cow<'_, str> {
    // The two encodings differ only in sequences that are invalid in UTF-8.
    if let Ok(text) = str::from_utf8(modified_utf8) {
        return text.into();
    }
    match MStr::from_mutf8(modified_utf8) {
        Ok(text) => text.chars_lossy().collect(),
        Err(_) => String::from_utf8_lossy(modified_utf8),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MemberKind {
    Field,
    Method,
}

/// A field or method that the class declares.
pub struct Member<'a> {
    pub kind: MemberKind,
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
    /// Made by the compiler, with no counterpart in the source.
    pub synthetic: bool,
    pub bridge: bool,
    pub attributes: Attributes<'a>,
}

/// A field or method that the class uses.
#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    pub kind: MemberKind,
    /// A class's name, or an array's descriptor.
    pub owner: &'a [u8],
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
}

/// An entry of the constant pool.
#[derive(Clone, Copy, Debug)]
pub enum Constant<'a> {
    /// A class's name, or an array's descriptor.
    Class(&'a [u8]),
    String(&'a [u8]),
    /// A method type, or the type half of a name and type.
    Descriptor(&'a [u8]),
    Member(Reference<'a>),
    Handle(Reference<'a>),
    /// A call site or a constant that a bootstrap method computes.
    Dynamic {
        bootstrap: u16,
        descriptor: &'a [u8],
    },
    Other,
}

pub struct ClassFile<'a> {
    class: noak::reader::Class<'a>,
    name: &'a [u8],
}

impl<'a> ClassFile<'a> {
    /// Checks the outline only. Damage within an attribute shows when that is read.
    pub fn parse(bytes: &'a [u8]) -> Result<ClassFile<'a>, Damage> {
        let class = noak::reader::Class::new(bytes)?;
        let name = class.pool().retrieve(class.this_class())?.name.as_bytes();
        Ok(ClassFile { class, name })
    }

    /// The class's name, with slashes: `a/b/C$D`.
    pub fn name(&self) -> &'a [u8] {
        self.name
    }

    pub fn major_version(&self) -> u16 {
        self.class.version().major
    }

    pub fn is_enum(&self) -> bool {
        self.class.access_flags().contains(AccessFlags::ENUM)
    }

    pub fn is_interface(&self) -> bool {
        self.class.access_flags().contains(AccessFlags::INTERFACE)
    }

    pub fn is_synthetic(&self) -> bool {
        self.marks_synthetic(self.class.access_flags(), &self.attributes())
    }

    pub fn superclass(&self) -> Option<&'a [u8]> {
        self.class_name(self.class.super_class()?.as_u16()).ok()
    }

    pub fn interfaces(&self) -> impl Iterator<Item = &'a [u8]> {
        let indexes = self.class.interfaces().into_iter().flatten();
        indexes.filter_map(|index| self.class_name(index.as_u16()).ok())
    }

    pub fn attributes(&self) -> Attributes<'a> {
        Attributes(self.class.attributes())
    }

    /// The fields, then the methods.
    pub fn members(&self) -> impl Iterator<Item = Result<Member<'a>, Damage>> {
        let fields = self.class.fields().into_iter().map(|field| {
            let it = field?;
            let (flags, attributes) = (it.access_flags(), Attributes(it.attributes()));
            self.member(
                MemberKind::Field,
                flags,
                it.name(),
                it.descriptor(),
                attributes,
            )
        });
        let methods = self.class.methods().into_iter().map(|method| {
            let it = method?;
            let (flags, attributes) = (it.access_flags(), Attributes(it.attributes()));
            self.member(
                MemberKind::Method,
                flags,
                it.name(),
                it.descriptor(),
                attributes,
            )
        });
        fields.chain(methods)
    }

    pub fn constant(&self, index: u16) -> Result<Constant<'a>, Damage> {
        self.resolve(self.item(index)?)
    }

    /// Every [`Constant::Class`] and [`Constant::Descriptor`] of the pool.
    pub fn type_constants(&self) -> impl Iterator<Item = Result<Constant<'a>, Damage>> {
        let names_types = |item: &&Item| {
            matches!(
                item,
                Item::Class(_) | Item::NameAndType(_) | Item::MethodType(_)
            )
        };
        let items = self.class.pool().iter().filter(names_types);
        items.map(|item| self.resolve(item))
    }

    /// Every text of the pool: names, descriptors and string literals.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &'a [u8]> {
        self.class.pool().iter().filter_map(|item| match item {
            Item::Utf8(text) => Some(text.content.as_bytes()),
            _ => None,
        })
    }

    fn member(
        &self,
        kind: MemberKind,
        flags: AccessFlags,
        name: Index<cpool::Utf8<'a>>,
        descriptor: Index<cpool::Utf8<'a>>,
        attributes: Attributes<'a>,
    ) -> Result<Member<'a>, Damage> {
        Ok(Member {
            kind,
            name: self.utf8(name.as_u16())?,
            descriptor: self.utf8(descriptor.as_u16())?,
            synthetic: self.marks_synthetic(flags, &attributes),
            bridge: kind == MemberKind::Method && flags.contains(AccessFlags::BRIDGE),
            attributes,
        })
    }

    /// Before Java 5 there was an attribute for this, and no flag.
    fn marks_synthetic(&self, flags: AccessFlags, attributes: &Attributes<'a>) -> bool {
        flags.contains(AccessFlags::SYNTHETIC) || self.find(attributes, b"Synthetic").is_some()
    }

    fn resolve(&self, item: &Item<'a>) -> Result<Constant<'a>, Damage> {
        let dynamic = |bootstrap, name_and_type| -> Result<_, Damage> {
            let (_, descriptor) = self.name_and_type(name_and_type)?;
            Ok(Constant::Dynamic {
                bootstrap,
                descriptor,
            })
        };
        Ok(match item {
            Item::Class(it) => Constant::Class(self.utf8(it.name.as_u16())?),
            Item::String(it) => Constant::String(self.utf8(it.string.as_u16())?),
            Item::NameAndType(it) => Constant::Descriptor(self.utf8(it.descriptor.as_u16())?),
            Item::MethodType(it) => Constant::Descriptor(self.utf8(it.descriptor.as_u16())?),
            Item::FieldRef(_) | Item::MethodRef(_) | Item::InterfaceMethodRef(_) => {
                Constant::Member(self.reference(item)?)
            }
            Item::MethodHandle(it) => {
                Constant::Handle(self.reference(self.item(it.reference.as_u16())?)?)
            }
            Item::Dynamic(it) => dynamic(it.bootstrap_method_attr, it.name_and_type)?,
            Item::InvokeDynamic(it) => dynamic(it.bootstrap_method_attr, it.name_and_type)?,
            _ => Constant::Other,
        })
    }

    fn reference(&self, item: &Item<'a>) -> Result<Reference<'a>, Damage> {
        let (kind, class, name_and_type) = match item {
            Item::FieldRef(it) => (MemberKind::Field, it.class, it.name_and_type),
            Item::MethodRef(it) => (MemberKind::Method, it.class, it.name_and_type),
            Item::InterfaceMethodRef(it) => (MemberKind::Method, it.class, it.name_and_type),
            _ => return Err(Damage::Malformed),
        };
        let (name, descriptor) = self.name_and_type(name_and_type)?;
        let owner = self.class_name(class.as_u16())?;
        Ok(Reference {
            kind,
            owner,
            name,
            descriptor,
        })
    }

    fn name_and_type(
        &self,
        index: Index<cpool::NameAndType<'a>>,
    ) -> Result<(&'a [u8], &'a [u8]), Damage> {
        let it = self.class.pool().get(index)?;
        Ok((
            self.utf8(it.name.as_u16())?,
            self.utf8(it.descriptor.as_u16())?,
        ))
    }

    fn item(&self, index: u16) -> Result<&Item<'a>, Damage> {
        Ok(self.class.pool().get(Index::new(index)?)?)
    }

    fn utf8(&self, index: u16) -> Result<&'a [u8], Damage> {
        match self.item(index)? {
            Item::Utf8(text) => Ok(text.content.as_bytes()),
            _ => Err(Damage::Malformed),
        }
    }

    fn class_name(&self, index: u16) -> Result<&'a [u8], Damage> {
        match self.item(index)? {
            Item::Class(class) => self.utf8(class.name.as_u16()),
            _ => Err(Damage::Malformed),
        }
    }
}

/// The pool indexes of the descriptors in an annotations attribute.
pub(crate) fn annotation_descriptors(content: &[u8]) -> Option<Vec<u16>> {
    annotations::descriptors(content, annotations::Layout::Plain)
}
