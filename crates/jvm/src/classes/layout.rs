//! Lays out a new class's fields, and enters it in the table.

use std::cmp::Reverse;
use std::rc::Rc;

use bytes::Bytes;
use jarlab_program::bytecode::{ClassDefinition, Type};

use super::{Class, ClassId, Classes, LoaderId, Strength, block};
use crate::flow::{Flow, out_of_memory};
use crate::memory::{HEADER_BYTES, STATICS, Shape};
use crate::probes::ClassProbes;

/// Classes in whose instances the machine keeps an id or an offset.
const WITH_PRIVATE_WORD: [&str; 4] = [
    "java/lang/Class",
    "java/lang/ClassLoader",
    "java/lang/invoke/MemberName",
    "java/lang/invoke/ResolvedMethodName",
];

pub(crate) fn bytes_of(value: Type) -> u32 {
    match value {
        Type::Void => 0,
        Type::Boolean | Type::Byte => 1,
        Type::Char | Type::Short => 2,
        Type::Int | Type::Float | Type::Reference => 4,
        Type::Long | Type::Double => 8,
    }
}

/// A class whose supertypes have been resolved.
#[derive(Default)]
pub(crate) struct ResolvedClass {
    pub definition: Rc<ClassDefinition>,
    pub file: Bytes,
    pub loader: LoaderId,
    pub superclass: Option<ClassId>,
    pub interfaces: Vec<ClassId>,
    pub primitive: Option<Type>,
    pub element: Option<ClassId>,
    pub hidden: bool,
    pub is_own: bool,
    pub host: Option<ClassId>,
    pub probes: Option<Rc<ClassProbes>>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Identity(
    *const ClassDefinition,
    LoaderId,
    Vec<ClassId>,
    [bool; 2],
    Option<ClassId>,
);

impl ResolvedClass {
    pub(super) fn identity(&self) -> Identity {
        let supertypes = self
            .superclass
            .iter()
            .chain(&self.interfaces)
            .copied()
            .collect();
        Identity(
            Rc::as_ptr(&self.definition),
            self.loader,
            supertypes,
            [self.hidden, self.is_own],
            self.host,
        )
    }
}

impl Classes {
    pub fn add(&mut self, resolved_class: ResolvedClass) -> Flow<ClassId> {
        let ResolvedClass {
            definition,
            loader,
            superclass,
            interfaces,
            ..
        } = resolved_class;
        let id = ClassId(self.table.len() as u32);
        let parent = superclass.map(|it| self[it].clone());
        let is = |name: &str| loader.is_boot() && &*definition.name == name;

        let block = self.statics_end();
        let mut statics = Cursor {
            end: block + block::STATIC_FIELDS,
            references: Vec::new(),
        };
        let mut instance = Cursor {
            end: parent.as_ref().map_or(HEADER_BYTES, |it| it.fields_end),
            references: parent
                .as_ref()
                .map_or(Vec::new(), |it| it.references.to_vec()),
        };
        let private_word = match WITH_PRIVATE_WORD.into_iter().any(is) {
            true => instance.place(Type::Int),
            false => parent.as_ref().map_or(0, |it| it.private_word),
        };
        let mut fields: Vec<_> = definition.fields.iter().enumerate().collect();
        fields.sort_by_key(|(_, field)| Reverse(bytes_of(Type::of(&field.descriptor))));
        let mut field_places = vec![0; fields.len()];
        for (index, field) in fields {
            let cursor = if field.is_static() {
                &mut statics
            } else {
                &mut instance
            };
            field_places[index] = cursor.place(Type::of(&field.descriptor));
            if is("java/lang/ref/Reference") && &*field.name == "referent" {
                cursor.references.pop();
            }
        }
        if statics.end > STATICS.end {
            return Err(out_of_memory("Metaspace"));
        }
        self.statics_bytes = statics.end.next_multiple_of(8) - STATICS.start;
        statics
            .references
            .extend([block + block::MIRROR, block + block::FAILURE]);
        self.static_references
            .extend(statics.references.into_iter().map(|slot| (slot, loader)));

        let direct = superclass.iter().chain(&interfaces);
        let mut supertypes: Vec<_> = direct
            .flat_map(|&it| &self[it].supertypes)
            .copied()
            .collect();
        supertypes.push(id);
        supertypes.sort_unstable();
        supertypes.dedup();
        let element_type = resolved_class.element.map(|it| self[it].value_type);
        let class = Rc::new(Class {
            id,
            file: resolved_class.file,
            version: 0,
            name: definition.name.clone(),
            loader,
            superclass,
            interfaces,
            supertypes: supertypes.into(),
            value_type: resolved_class.primitive.unwrap_or(Type::Reference),
            element: resolved_class.element,
            element_bytes: element_type.map_or(0, bytes_of),
            holds_references: element_type == Some(Type::Reference),
            instance_bytes: instance.end.next_multiple_of(8),
            fields_end: instance.end,
            references: instance.references.into(),
            strength: match parent {
                _ if is("java/lang/ref/SoftReference") => Strength::Soft,
                _ if is("java/lang/ref/Reference") => Strength::Weak,
                parent => parent.map_or(Strength::Strong, |it| it.strength),
            },
            field_places: field_places.into(),
            private_word,
            block,
            has_initializer: definition.methods.iter().any(|it| it.is("<clinit>", "()V")),
            first_method: self.owners.len() as u32,
            hidden: resolved_class.hidden,
            is_own: resolved_class.is_own,
            host: resolved_class.host,
            probes: resolved_class.probes,
            definition,
        });
        self.add_methods(&class);
        self.shapes.push(Shape::of(&class));
        self.table.push(class);
        Ok(id)
    }

    pub(super) fn add_methods(&mut self, class: &Rc<Class>) {
        let methods = class.definition.methods.iter();
        self.owners.extend(methods.map(|_| class.clone()));
    }
}

struct Cursor {
    end: u32,
    references: Vec<u32>,
}

impl Cursor {
    fn place(&mut self, value: Type) -> u32 {
        let bytes = bytes_of(value).max(1);
        let place = self.end.next_multiple_of(bytes);
        self.end = place + bytes;
        if value == Type::Reference {
            self.references.push(place);
        }
        place
    }
}
