//! The classes that have ever been defined, with their layouts.
//!
//! The same bytes, defined by the same loader over the same supertypes, get the same [`ClassId`] after a
//! rollback. So their translated code, and every inline cache that names them, stay good.

mod initialization;
mod layout;
mod loading;
mod members;
mod mirror;
mod modules;
mod redefinition;

use std::cell::RefCell;
use std::ops::{Deref, Index};
use std::rc::Rc;

use bytes::Bytes;
use jarlab_program::bytecode::{
    ClassDefinition, MemberDefinition, MemberReference, Name, Type, descriptor, flags,
};
use jarlab_program::names::parent_of;
use rustc_hash::FxHashMap;

pub(crate) use initialization::InitializationState;
pub(crate) use layout::{ResolvedClass, bytes_of};
pub(crate) use loading::{Definition, Missing};
pub(crate) use members::FieldSlot;
pub(crate) use modules::{Grant, ModuleId, Modules};
pub(crate) use redefinition::DETOUR_VERSION;

use crate::memory::{Arena, HEADER_BYTES, Plain, Ref, STATICS, Shape};
use crate::probes::{ClassProbes, MethodProbes};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClassId(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MethodId(pub u32);

/// Loaders are numbered as the guest first uses them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LoaderId(pub u32);

impl LoaderId {
    pub const BOOT: LoaderId = LoaderId(0);

    pub fn is_boot(self) -> bool {
        self == LoaderId::BOOT
    }
}

impl Plain for ClassId {
    const BYTES: usize = 4;

    #[inline(always)]
    fn from_bytes(bytes: &[u8]) -> ClassId {
        ClassId(u32::from_bytes(bytes))
    }

    #[inline(always)]
    fn to_bytes(self, bytes: &mut [u8]) {
        self.0.to_bytes(bytes);
    }
}

/// How an instance holds its `referent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strength {
    /// The class is no `java.lang.ref.Reference`.
    Strong,
    Soft,
    /// Phantom references too, since no finaliser ever runs.
    Weak,
}

/// Offsets in a class's block of guest state. Its static fields follow.
pub(crate) mod block {
    pub const MIRROR: u32 = 0;
    /// What the class's initialiser threw.
    pub const FAILURE: u32 = 4;
    pub const PROGRESS: u32 = 8;
    pub const INITIALIZING_THREAD: u32 = 12;
    /// Counts from 1 over the classes that the guest has defined. 0 until it defines this one.
    pub const SERIAL: u32 = 16;
    pub const STATIC_FIELDS: u32 = 24;
}

#[derive(Clone)]
pub(crate) struct Class {
    pub id: ClassId,
    /// The name, with slashes. An array's is its descriptor, and a primitive type's is its keyword.
    pub name: Name,
    pub loader: LoaderId,
    /// The definition has no members for an array or a primitive type.
    pub definition: Rc<ClassDefinition>,
    /// The class file, which is empty for a class that the machine has made.
    pub file: Bytes,
    /// The version is 0 unless this is a redefinition of the class with its id.
    pub version: u16,
    pub superclass: Option<ClassId>,
    pub interfaces: Vec<ClassId>,
    /// All supertypes, sorted, with the class itself.
    supertypes: Box<[ClassId]>,
    /// `Reference` unless the class stands for a primitive type.
    pub value_type: Type,
    /// An array's component.
    pub element: Option<ClassId>,
    /// The size of an array's element, and 0 for any other class.
    pub element_bytes: u32,
    /// Whether the class is an array of references.
    pub holds_references: bool,
    pub instance_bytes: u32,
    /// Where the last field ends, before rounding.
    fields_end: u32,
    /// The offsets of an instance's strong references.
    pub references: Box<[u32]>,
    pub strength: Strength,
    /// The offset of each field of the definition, or its address if it is static.
    pub field_places: Box<[u32]>,
    /// Where Rust keeps a word of its own in an instance, for the few classes that have one.
    pub private_word: u32,
    pub block: u32,
    pub has_initializer: bool,
    first_method: u32,
    pub hidden: bool,
    /// Whether it came by a ticket, so that its aspects count in the reads.
    pub is_own: bool,
    /// The class whose nest a hidden class joins.
    pub host: Option<ClassId>,
    pub probes: Option<Rc<ClassProbes>>,
}

impl Class {
    /// A copy of the class with the constants of a detour.
    pub fn with_definition(&self, definition: Rc<ClassDefinition>) -> Class {
        Class {
            definition,
            version: DETOUR_VERSION,
            ..self.clone()
        }
    }

    pub fn is_interface(&self) -> bool {
        self.definition.has(flags::INTERFACE)
    }

    /// The package, with slashes but no closing one.
    pub fn package(&self) -> &str {
        parent_of(&self.name)
    }

    pub fn method(&self, index: usize) -> MethodId {
        MethodId(self.first_method + index as u32)
    }

    pub fn descriptor(&self) -> String {
        match self.value_type {
            Type::Reference => descriptor::of_class(&self.name),
            primitive => primitive.descriptor().to_owned(),
        }
    }

    pub fn dotted_name(&self) -> String {
        self.name.replace('/', ".")
    }
}

#[derive(Clone)]
pub(crate) struct Method {
    pub class: Rc<Class>,
    pub index: usize,
}

impl Method {
    pub fn id(&self) -> MethodId {
        self.class.method(self.index)
    }

    pub fn probes(&self) -> Option<&MethodProbes> {
        self.class
            .probes
            .as_ref()?
            .methods
            .get(self.index)?
            .as_ref()
    }
}

impl Deref for Method {
    type Target = MemberDefinition;

    fn deref(&self) -> &MemberDefinition {
        &self.class.definition.methods[self.index]
    }
}

/// Classes and offsets that are needed too often to be looked up by name.
#[derive(Clone, Copy, Default)]
pub(crate) struct Known {
    pub object: ClassId,
    pub class: ClassId,
    pub string: ClassId,
    /// The primitive types' classes, by [`Type`].
    pub primitives: [ClassId; 9],
    pub arrays: [ClassId; 8],
    pub string_value: u32,
    pub string_coder: u32,
    pub string_hash: u32,
    pub builder_value: u32,
    pub builder_coder: u32,
    pub builder_count: u32,
    pub referent: u32,
    /// Where a mirror has its class's id.
    pub mirrored_class: u32,
}

#[derive(Default)]
pub(crate) struct Classes {
    table: Vec<Rc<Class>>,
    shapes: Vec<Shape>,
    /// The class of each method, or the version of it.
    owners: Vec<Rc<Class>>,
    versions: FxHashMap<ClassId, Vec<Rc<Class>>>,
    pub known: Known,
    statics_bytes: u32,
    static_references: Vec<(u32, LoaderId)>,
    /// The boot loader's classes from the library.
    library: FxHashMap<Name, ClassId>,
    arrays: FxHashMap<ClassId, ClassId>,
    parsed: FxHashMap<Bytes, Rc<ClassDefinition>>,
    /// The classes that were made from each resolved class, in each module. Hidden classes may need several.
    made: FxHashMap<(layout::Identity, ModuleId), Vec<ClassId>>,
    /// Classes that the linker made, by call site, supertypes and the method that they call.
    pub synthesized: FxHashMap<(u32, Vec<ClassId>, Option<MemberReference>), ClassId>,
    offsets: RefCell<FxHashMap<(*const str, *const str), u32>>,
}

impl Index<ClassId> for Classes {
    type Output = Rc<Class>;

    /// Unverified code can forge an id. It then gets `Object`, which is harmless.
    #[inline]
    fn index(&self, id: ClassId) -> &Rc<Class> {
        self.table
            .get(id.0 as usize)
            .unwrap_or_else(|| &self.table[0])
    }
}

impl Classes {
    #[inline]
    pub fn of(&self, arena: &Arena, object: Ref) -> &Rc<Class> {
        &self[arena.read(object.0)]
    }

    /// A forged id gets the shape of `Object`.
    #[inline(always)]
    pub fn shape(&self, id: ClassId) -> Shape {
        *(self.shapes.get(id.0 as usize)).unwrap_or_else(|| &self.shapes[0])
    }

    #[inline(always)]
    pub fn shape_of(&self, arena: &Arena, object: Ref) -> Shape {
        self.shape(arena.read(object.0))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rc<Class>> {
        self.table.iter()
    }

    /// A forged id gets a method of `Object`.
    pub fn method(&self, id: MethodId) -> Method {
        match self.owners.get(id.0 as usize) {
            Some(class) => Method {
                index: (id.0 - class.first_method) as usize,
                class: class.clone(),
            },
            None => Method {
                class: self.table[0].clone(),
                index: 0,
            },
        }
    }

    /// The class, and then its superclasses.
    pub fn lineage(&self, class: ClassId) -> impl Iterator<Item = &Rc<Class>> {
        std::iter::successors(Some(&self[class]), |it| it.superclass.map(|id| &self[id]))
    }

    #[inline]
    pub fn is_subtype(&self, class: ClassId, of: ClassId) -> bool {
        let (mut class, mut of) = (&self[class], of);
        while !class.supertypes.contains(&of) {
            match (class.element, self[of].element) {
                (Some(inner), Some(of_inner)) => (class, of) = (&self[inner], of_inner),
                _ => return false,
            }
        }
        true
    }

    /// Whether an object may be stored in an array.
    #[inline]
    pub fn can_hold(&self, arena: &Arena, array: Ref, object: Ref) -> bool {
        self.fits(arena.read(object.0), arena.read(array.0))
    }

    /// Whether an instance of a class may be stored in an array of another.
    #[inline]
    pub fn fits(&self, class: ClassId, array: ClassId) -> bool {
        let element = self[array].element.unwrap_or_default();
        element == self.known.object || element == class || self.is_subtype(class, element)
    }

    pub fn statics_end(&self) -> u32 {
        STATICS.start + self.statics_bytes
    }

    /// The addresses of every reference in the classes' blocks, each with its class's loader.
    pub fn static_references(&self) -> &[(u32, LoaderId)] {
        &self.static_references
    }

    /// Returns `None` until the class has been loaded.
    pub fn in_library(&self, name: &str) -> Option<ClassId> {
        self.library.get(name).copied()
    }

    /// The offset of an instance field of a loaded class of the library.
    pub fn offset_of(&self, class: &'static str, name: &'static str) -> u32 {
        // Hashing the texts would take longer than most natives do.
        let key = (std::ptr::from_ref(class), std::ptr::from_ref(name));
        if let Some(&offset) = self.offsets.borrow().get(&key) {
            return offset;
        }
        // Only unverified code can pass off an object as one of a class that is not loaded.
        let Some(owner) = self.library.get(class).map(|&id| &self[id]) else {
            return HEADER_BYTES;
        };
        let index = owner
            .definition
            .fields
            .iter()
            .position(|it| &*it.name == name);
        debug_assert!(index.is_some(), "{class} has no field {name}");
        let offset = index.map_or(HEADER_BYTES, |index| owner.field_places[index]);
        self.offsets.borrow_mut().insert(key, offset);
        offset
    }
}
