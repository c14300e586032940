//! The attributes that mention other classes.

use noak::AccessFlags;
use noak::reader::{self, AttributeContent, DecodeMany};

use super::annotations::{self, Layout};
use super::{ClassFile, Code, Damage};

/// The undecoded attributes of a class, a member, a record component or a method's code.
#[derive(Clone)]
pub struct Attributes<'a>(pub(super) DecodeMany<'a, reader::Attribute<'a>, u16>);

pub enum Attribute<'a> {
    /// The descriptors of the annotations, and of the classes and enums among their values.
    Annotations(Vec<&'a [u8]>),
    /// The offset at which each local variable starts, its name, and its descriptor or signature.
    LocalVariables(Vec<(u32, &'a [u8], &'a [u8])>),
    Permits(Vec<&'a [u8]>),
    RecordComponents(Vec<Attributes<'a>>),
    Throws(Vec<&'a [u8]>),
    Other,
}

/// What a class file says of the class around it.
#[derive(Default)]
pub struct Nesting<'a> {
    /// Old compilers mark a local or anonymous class as nested, and don't say in what.
    pub nested: bool,
    pub anonymous: bool,
    /// A member class whose instances have an outer instance.
    pub inner_member: bool,
    /// The classes around this one, by `InnerClasses`, `EnclosingMethod` and `NestHost`: the nearest first.
    pub outer_classes: Vec<&'a [u8]>,
}

impl<'a> ClassFile<'a> {
    pub fn decode(
        &self,
        attributes: &Attributes<'a>,
    ) -> impl Iterator<Item = Result<Attribute<'a>, Damage>> {
        (attributes.0.iter()).map(|attribute| self.decode_one(&attribute?))
    }

    /// The generic signature among the attributes.
    pub fn signature(&self, attributes: &Attributes<'a>) -> Option<&'a [u8]> {
        let index = words(self.find(attributes, b"Signature")?.content()).next()?;
        self.utf8(index).ok()
    }

    pub fn code(&self, attributes: &Attributes<'a>) -> Result<Option<Code<'a>>, Damage> {
        Ok(match self.content(attributes, b"Code")? {
            Some(AttributeContent::Code(code)) => Some(Code(code)),
            _ => None,
        })
    }

    pub fn nesting(&self) -> Nesting<'a> {
        let attributes = self.attributes();
        let content = |name| {
            self.find(&attributes, name)
                .map_or(&[][..], |it| it.content())
        };
        let mut nesting = Nesting::default();
        let mut outer_indexes = Vec::new();
        let own = rows(content(b"InnerClasses"))
            .find(|&[it, _, _, _]| self.class_name(it) == Ok(self.name));
        if let Some([_, outer, simple_name, flags]) = own {
            nesting.nested = true;
            nesting.anonymous = self.utf8(simple_name).unwrap_or_default().is_empty();
            nesting.inner_member = outer != 0 && flags & AccessFlags::STATIC.bits() == 0;
            outer_indexes.push(outer);
        }
        outer_indexes.extend(words(content(b"EnclosingMethod")).next());
        outer_indexes.extend(words(content(b"NestHost")).next());
        let names = outer_indexes
            .into_iter()
            .map(|index| self.class_name(index));
        nesting.outer_classes = names.flatten().collect();
        nesting
    }

    /// For each bootstrap method, the pool indexes of its handle and its arguments.
    pub fn bootstrap_methods(&self) -> Result<Vec<Vec<u16>>, Damage> {
        let content = self.content(&self.attributes(), b"BootstrapMethods")?;
        let Some(AttributeContent::BootstrapMethods(table)) = content else {
            return Ok(Vec::new());
        };
        let methods = table.methods().into_iter().flatten().map(|method| {
            let arguments = method.arguments().into_iter().flatten();
            let handle = [method.method_ref().as_u16()].into_iter();
            handle
                .chain(arguments.map(|index| index.as_u16()))
                .collect()
        });
        Ok(methods.collect())
    }

    pub(super) fn find(
        &self,
        attributes: &Attributes<'a>,
        name: &[u8],
    ) -> Option<reader::Attribute<'a>> {
        let mut attributes = attributes.0.iter().flatten();
        attributes.find(|attribute| self.utf8(attribute.name().as_u16()) == Ok(name))
    }

    fn content(
        &self,
        attributes: &Attributes<'a>,
        name: &[u8],
    ) -> Result<Option<AttributeContent<'a>>, Damage> {
        let attribute = self.find(attributes, name);
        Ok(attribute
            .map(|it| it.read_content(self.class.pool()))
            .transpose()?)
    }

    fn decode_one(&self, attribute: &reader::Attribute<'a>) -> Result<Attribute<'a>, Damage> {
        let content = attribute.content();
        let classes = || -> Result<Vec<_>, Damage> {
            rows(content)
                .map(|[index]| self.class_name(index))
                .collect()
        };
        let annotations = |layout| -> Result<_, Damage> {
            let indexes = annotations::descriptors(content, layout).ok_or(Damage::Malformed)?;
            let descriptors = indexes.into_iter().map(|index| self.utf8(index));
            Ok(Attribute::Annotations(
                descriptors.collect::<Result<_, _>>()?,
            ))
        };
        Ok(match self.utf8(attribute.name().as_u16())? {
            b"Record" => match attribute.read_content(self.class.pool())? {
                AttributeContent::Record(record) => {
                    let components = record.components().into_iter().flatten();
                    Attribute::RecordComponents(
                        components.map(|it| Attributes(it.attributes())).collect(),
                    )
                }
                _ => Attribute::Other,
            },
            b"Exceptions" => Attribute::Throws(classes()?),
            b"PermittedSubclasses" => Attribute::Permits(classes()?),
            // Tools that rewrite classes leave these tables stale, and no JVM minds.
            b"LocalVariableTable" | b"LocalVariableTypeTable" => {
                let variables = rows(content).filter_map(|[start, _, name, type_, _]| {
                    Some((start.into(), self.utf8(name).ok()?, self.utf8(type_).ok()?))
                });
                Attribute::LocalVariables(variables.collect())
            }
            b"AnnotationDefault" => annotations(Layout::Value)?,
            b"RuntimeVisibleAnnotations" | b"RuntimeInvisibleAnnotations" => {
                annotations(Layout::Plain)?
            }
            b"RuntimeVisibleParameterAnnotations" | b"RuntimeInvisibleParameterAnnotations" => {
                annotations(Layout::Parameters)?
            }
            b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations" => {
                annotations(Layout::Types)?
            }
            _ => Attribute::Other,
        })
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&pair| u16::from_be_bytes(pair))
}

/// The rows of a table that is a count and then rows of `N` 16-bit words.
pub(super) fn rows<const N: usize>(table: &[u8]) -> impl Iterator<Item = [u16; N]> {
    let words = table.get(2..).unwrap_or_default().as_chunks::<2>().0;
    (words.as_chunks::<N>().0.iter()).map(|row| row.map(u16::from_be_bytes))
}
