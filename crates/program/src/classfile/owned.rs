//! Copies a class file's outline into a [`ClassDefinition`].

use bytes::Bytes;
use noak::MStr;
use noak::reader::cpool::{Index, Item, MethodKind, NameAndType, Utf8};
use noak::reader::{self, DecodeMany};

use super::{ClassFile, Damage};
use crate::bytecode::{
    AttributeTable, ClassDefinition, Constant, MemberDefinition, MemberReference, Name, Pool,
    ReferenceKind,
};

impl ClassDefinition {
    /// Checks the outline only. Damage within an attribute shows when that is read.
    pub fn parse(bytes: &Bytes) -> Result<ClassDefinition, Damage> {
        let file = ClassFile::parse(bytes)?;
        let (class, pool) = (&file.class, pool_of(&file));
        let attributes = |table: DecodeMany<'_, reader::Attribute<'_>, u16>| {
            let rows = table.into_iter().map(|attribute| {
                let attribute = attribute?;
                let name = pool.text(attribute.name().as_u16())?;
                Ok((name, bytes.slice_ref(attribute.content())))
            });
            rows.collect::<Result<_, Damage>>().map(AttributeTable)
        };
        let member =
            |flags: noak::AccessFlags, name: Index<Utf8>, descriptor: Index<Utf8>, table| {
                Ok::<_, Damage>(MemberDefinition {
                    flags: flags.bits(),
                    name: pool.text(name.as_u16())?,
                    descriptor: pool.text(descriptor.as_u16())?,
                    attributes: attributes(table)?,
                    assembled: None,
                })
            };
        let fields = class.fields().into_iter().map(|field| {
            let it = field?;
            member(
                it.access_flags(),
                it.name(),
                it.descriptor(),
                it.attributes(),
            )
        });
        let methods = class.methods().into_iter().map(|method| {
            let it = method?;
            member(
                it.access_flags(),
                it.name(),
                it.descriptor(),
                it.attributes(),
            )
        });
        let interfaces = class.interfaces().into_iter();
        let superclass = class.super_class().map(|it| pool.class(it.as_u16()));
        Ok(ClassDefinition {
            major_version: class.version().major,
            minor_version: class.version().minor,
            flags: class.access_flags().bits(),
            name: pool.class(class.this_class().as_u16())?.clone(),
            superclass: superclass.transpose()?.cloned(),
            interfaces: interfaces
                .map(|index| pool.class(index?.as_u16()).cloned())
                .collect::<Result<_, _>>()?,
            fields: fields.collect::<Result<_, _>>()?,
            methods: methods.collect::<Result<_, _>>()?,
            attributes: attributes(class.attributes())?,
            pool,
        })
    }
}

fn pool_of(file: &ClassFile) -> Pool {
    let items = || file.class.pool().iter_indices();
    let length = items().last().map_or(1, |(it, _)| it.as_u16() as usize + 1);
    let mut pool = Pool(vec![Constant::Unusable; length]);
    // The texts come first, so that the other entries can share them.
    for (index, item) in items() {
        if let Item::Utf8(utf8) = item {
            pool.0[index.as_u16() as usize] = text_of(utf8.content);
        }
    }
    for (index, item) in items() {
        if let Ok(constant) = constant_of(file, &pool, item) {
            pool.0[index.as_u16() as usize] = constant;
        }
    }
    pool
}

fn text_of(content: &MStr) -> Constant {
    if let Ok(text) = str::from_utf8(content.as_bytes()) {
        return Constant::Text(text.into());
    }
    let mut units = Vec::with_capacity(content.len());
    for character in content.chars() {
        match character {
            Ok(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            Err(surrogate) => units.push(surrogate as u16),
        }
    }
    match String::from_utf16(&units) {
        Ok(text) => Constant::Text(text.into()),
        Err(_) => Constant::Units(units.into()),
    }
}

fn constant_of<'a>(file: &ClassFile<'a>, pool: &Pool, item: &Item<'a>) -> Result<Constant, Damage> {
    let dynamic = |bootstrap, index| {
        let (name, descriptor) = name_and_type(file, pool, index)?;
        Ok::<_, Damage>(Constant::Dynamic {
            bootstrap,
            name,
            descriptor,
        })
    };
    Ok(match item {
        Item::Integer(it) => Constant::Int(it.value),
        Item::Float(it) => Constant::Float(it.value),
        Item::Long(it) => Constant::Long(it.value),
        Item::Double(it) => Constant::Double(it.value),
        Item::Class(it) => Constant::Class(pool.text(it.name.as_u16())?),
        Item::String(it) => Constant::String(it.string.as_u16()),
        Item::MethodType(it) => Constant::MethodType(pool.text(it.descriptor.as_u16())?),
        Item::NameAndType(it) => Constant::NameAndType(
            pool.text(it.name.as_u16())?,
            pool.text(it.descriptor.as_u16())?,
        ),
        Item::MethodHandle(it) => {
            let member = member_of(file, pool, file.item(it.reference.as_u16())?)?;
            Constant::MethodHandle(reference_kind(it.kind), member)
        }
        Item::Dynamic(it) => dynamic(it.bootstrap_method_attr, it.name_and_type)?,
        Item::InvokeDynamic(it) => dynamic(it.bootstrap_method_attr, it.name_and_type)?,
        _ => Constant::Member(member_of(file, pool, item)?),
    })
}

fn member_of<'a>(
    file: &ClassFile<'a>,
    pool: &Pool,
    item: &Item<'a>,
) -> Result<MemberReference, Damage> {
    let (class, rest) = match item {
        Item::FieldRef(it) => (it.class, it.name_and_type),
        Item::MethodRef(it) => (it.class, it.name_and_type),
        Item::InterfaceMethodRef(it) => (it.class, it.name_and_type),
        _ => return Err(Damage::Malformed),
    };
    let owner = pool.text(file.class.pool().get(class)?.name.as_u16())?;
    let (name, descriptor) = name_and_type(file, pool, rest)?;
    Ok(MemberReference {
        owner,
        name,
        descriptor,
    })
}

fn name_and_type<'a>(
    file: &ClassFile<'a>,
    pool: &Pool,
    index: Index<NameAndType<'a>>,
) -> Result<(Name, Name), Damage> {
    let it = file.class.pool().get(index)?;
    Ok((
        pool.text(it.name.as_u16())?,
        pool.text(it.descriptor.as_u16())?,
    ))
}

fn reference_kind(kind: MethodKind) -> ReferenceKind {
    match kind {
        MethodKind::GetField => ReferenceKind::GetField,
        MethodKind::GetStatic => ReferenceKind::GetStatic,
        MethodKind::PutField => ReferenceKind::PutField,
        MethodKind::PutStatic => ReferenceKind::PutStatic,
        MethodKind::InvokeVirtual => ReferenceKind::InvokeVirtual,
        MethodKind::InvokeStatic => ReferenceKind::InvokeStatic,
        MethodKind::InvokeSpecial => ReferenceKind::InvokeSpecial,
        MethodKind::NewInvokeSpecial => ReferenceKind::NewInvokeSpecial,
        MethodKind::InvokeInterface => ReferenceKind::InvokeInterface,
    }
}
