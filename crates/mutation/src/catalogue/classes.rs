//! The application and its libraries, parsed on demand, with their nesting and their inheritance.

use std::cell::OnceCell;
use std::iter;
use std::ops::Deref;
use std::rc::Rc;

use bytes::Bytes;
use jarlab_program::bytecode::{
    ClassDefinition, Constant, MemberDefinition, MemberReference, Name, flags,
};
use jarlab_program::names::parent_of;
use jarlab_program::{PartId, Program, Role, StoredClass};
use rustc_hash::{FxHashMap, FxHashSet};

/// Ends a walk through damaged classes that are nested in each other, or extend each other.
const MAX_NESTING: usize = 64;

pub const OBJECT: &str = "java/lang/Object";
pub const STREAM: &str = "java/util/stream/Stream";

pub struct Class {
    pub file: Bytes,
    pub definition: ClassDefinition,
    /// The class in whose source it is written.
    pub outer: Option<Name>,
}

impl Deref for Class {
    type Target = ClassDefinition;

    fn deref(&self) -> &ClassDefinition {
        &self.definition
    }
}

impl Class {
    fn read(stored: &StoredClass) -> Option<Class> {
        let file = stored.read().ok()?;
        let definition = ClassDefinition::parse(&file).ok()?;
        let outer = definition.nesting().and_then(|nesting| {
            let enclosing = definition.attributes.words("EnclosingMethod");
            let around = || definition.pool.class(*enclosing.first()?).ok().cloned();
            // Before Java 5, only its name says where a local class is.
            let by_name = || Some(definition.name.rsplit_once('$')?.0.into());
            nesting.outer.or_else(around).or_else(by_name)
        });
        Some(Class {
            file,
            definition,
            outer,
        })
    }

    pub fn dotted_name(&self) -> String {
        self.name.replace('/', ".")
    }

    pub fn is_synthetic(&self) -> bool {
        self.has(flags::SYNTHETIC) || self.attributes.get("Synthetic").is_some()
    }

    pub fn is_record(&self) -> bool {
        self.superclass.as_deref() == Some("java/lang/Record")
    }

    /// Whether it is a local class, or a member class that is not static.
    pub fn is_inner(&self) -> bool {
        (self.nesting()).is_some_and(|it| it.flags & flags::STATIC == 0 || it.outer.is_none())
    }

    pub fn is_generic(&self) -> bool {
        let signature = self.attributes.text("Signature", &self.pool);
        signature.is_some_and(|it| it.starts_with('<'))
    }

    /// `None` for an anonymous class.
    pub fn simple_name(&self) -> Option<String> {
        match self.nesting() {
            Some(nesting) => nesting
                .simple_name
                .filter(|it| !it.is_empty())
                .map(|it| it.to_string()),
            None => self.name.rsplit('/').next().map(str::to_owned),
        }
    }

    pub fn is_anonymous(&self) -> bool {
        self.nesting()
            .is_some_and(|it| it.simple_name.is_none_or(|name| name.is_empty()))
    }

    /// The name and the descriptor of the method around a local class. An initialiser has none.
    pub fn enclosing_method(&self) -> Option<(Name, Name)> {
        match self
            .pool
            .get(*self.attributes.words("EnclosingMethod").get(1)?)
        {
            Constant::NameAndType(name, descriptor) => Some((name.clone(), descriptor.clone())),
            _ => None,
        }
    }

    /// Whether its pool refers to a member through a class.
    pub fn mentions(&self, owner: &str, member: &MemberDefinition) -> bool {
        self.pool.iter().any(|constant| {
            matches!(constant, Constant::Member(it) if &*it.owner == owner && member.is(&it.name, &it.descriptor))
        })
    }

    pub fn texts(&self) -> impl Iterator<Item = &Name> {
        self.pool.iter().filter_map(|it| match it {
            Constant::Text(text) => Some(text),
            _ => None,
        })
    }

    /// Whether the JVM lets the classes of its nest use its private members, as it does since Java 11.
    pub fn has_nestmates(&self) -> bool {
        ["NestHost", "NestMembers"]
            .iter()
            .any(|it| self.attributes.get(it).is_some())
    }

    /// The methods for a reference to a method, and else the fields.
    pub fn members_like(&self, member: &MemberReference) -> &[MemberDefinition] {
        match member.descriptor.starts_with('(') {
            true => &self.methods,
            false => &self.fields,
        }
    }

    /// The member's generic type, or else its descriptor.
    pub fn signature(&self, member: &MemberDefinition) -> Name {
        let generic = member.attributes.text("Signature", &self.pool);
        generic.unwrap_or_else(|| member.descriptor.clone())
    }
}

pub fn is_synthetic(member: &MemberDefinition) -> bool {
    member.has(flags::SYNTHETIC) || member.attributes.get("Synthetic").is_some()
}

/// Whether a class may use a class or a member of another nest, whatever it inherits.
pub fn is_accessible(access: u16, owner: &str, from: &str) -> bool {
    access & flags::PUBLIC != 0
        || access & flags::PRIVATE == 0 && parent_of(owner) == parent_of(from)
}

/// From private to public.
pub fn openness(member: &MemberDefinition) -> u8 {
    match () {
        () if member.has(flags::PUBLIC) => 3,
        () if member.has(flags::PROTECTED) => 2,
        () => u8::from(!member.has(flags::PRIVATE)),
    }
}

/// The pool index of a compile-time constant's value.
pub fn constant_value(field: &MemberDefinition) -> Option<u16> {
    let content = field
        .attributes
        .get("ConstantValue")
        .filter(|_| field.has(flags::FINAL))?;
    Some(u16::from_be_bytes(*content.first_chunk()?))
}

struct Entry {
    stored: StoredClass,
    parsed: OnceCell<Option<Rc<Class>>>,
}

/// The JDK is not among them.
pub struct Classes {
    entries: FxHashMap<String, Entry>,
    /// Sorted.
    application: Vec<String>,
    /// The application's classes, by each of their superclasses.
    subclasses: OnceCell<FxHashMap<Name, Vec<Rc<Class>>>>,
}

impl Classes {
    pub fn of(program: &Program) -> Classes {
        let parts = program.parts().iter().zip((0..).map(PartId));
        let libraries = parts.filter(|(part, _)| part.role == Role::Library);
        let library_classes = libraries.flat_map(|(_, id)| program.classes_of(id));
        let mut entries = FxHashMap::default();
        for class in program.application_classes().chain(library_classes) {
            let entry = || Entry {
                stored: class.clone(),
                parsed: OnceCell::new(),
            };
            entries.entry(class.name().to_owned()).or_insert_with(entry);
        }
        let application = program
            .application_classes()
            .map(|it| it.name().to_owned())
            .collect();
        Classes {
            entries,
            application,
            subclasses: OnceCell::new(),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Rc<Class>> {
        let entry = self.entries.get(name)?;
        entry
            .parsed
            .get_or_init(|| Class::read(&entry.stored).map(Rc::new))
            .as_ref()
    }

    pub fn of_application(&self, name: &str) -> Option<&Rc<Class>> {
        let found = self
            .application
            .binary_search_by(|it| it.as_str().cmp(name));
        found.ok().and_then(|_| self.get(name))
    }

    pub fn application(&self) -> impl Iterator<Item = &StoredClass> {
        self.application
            .iter()
            .map(|name| &self.entries[name].stored)
    }

    /// The class, and then those around it.
    pub fn outwards<'a>(&'a self, class: &'a Rc<Class>) -> impl Iterator<Item = &'a Rc<Class>> {
        iter::successors(Some(class), |it| self.get(it.outer.as_ref()?)).take(MAX_NESTING)
    }

    pub fn outermost<'a>(&'a self, class: &'a Rc<Class>) -> &'a Rc<Class> {
        self.outwards(class).last().unwrap_or(class)
    }

    /// The application's classes that are written in the same top-level class, which comes first.
    pub fn nest<'a>(&'a self, class: &'a Rc<Class>) -> impl Iterator<Item = &'a Rc<Class>> {
        let host = self.outermost(class);
        let prefix = format!("{}$", host.name);
        let after = &self.application[self.application.partition_point(|it| *it < prefix)..];
        let nested = after.iter().take_while(move |it| it.starts_with(&prefix));
        let nested = nested.filter_map(|name| self.get(name));
        iter::once(host).chain(nested.filter(|it| self.outermost(it).name == host.name))
    }

    /// From the nearest, as far as they are known.
    pub fn superclasses<'a>(&'a self, class: &'a Class) -> impl Iterator<Item = &'a Rc<Class>> {
        let parent = |class: &Class| self.get(class.superclass.as_ref()?);
        iter::successors(parent(class), move |it| parent(it)).take(MAX_NESTING)
    }

    /// The application's subclasses at any depth, by name.
    pub fn subclasses(&self, name: &Name) -> &[Rc<Class>] {
        let index = self.subclasses.get_or_init(|| {
            let mut index = FxHashMap::<_, Vec<_>>::default();
            for class in self.application.iter().filter_map(|it| self.get(it)) {
                for parent in self.superclasses(class) {
                    index
                        .entry(parent.name.clone())
                        .or_default()
                        .push(class.clone());
                }
            }
            index
        });
        index.get(name).map_or(&[], |it| it)
    }

    pub fn is_interface(&self, name: &str) -> bool {
        // The one interface of the JDK that a mutant calls.
        name == STREAM || self.get(name).is_some_and(|it| it.has(flags::INTERFACE))
    }

    /// The class and all its supertypes, each once, superclasses first. Those of an unknown class are missing.
    pub fn ancestry(&self, name: &Name) -> Vec<Name> {
        let (mut found, mut seen, mut waiting) =
            (Vec::new(), FxHashSet::default(), vec![name.clone()]);
        while let Some(name) = waiting.pop() {
            if seen.insert(name.clone()) {
                if let Some(class) = self.get(&name) {
                    waiting.extend(
                        class
                            .interfaces
                            .iter()
                            .rev()
                            .chain(&class.superclass)
                            .cloned(),
                    );
                }
                found.push(name);
            }
        }
        found
    }

    /// The class that declares a member, and the member's index there.
    pub fn resolve(&self, member: &MemberReference) -> Option<(&Rc<Class>, usize)> {
        let declared_by = |name: &Name| {
            let class = self.get(name)?;
            let mut members = class.members_like(member).iter();
            Some((
                class,
                members.position(|it| it.is(&member.name, &member.descriptor))?,
            ))
        };
        self.get(&member.owner)?;
        declared_by(&member.owner)
            .or_else(|| self.ancestry(&member.owner).iter().find_map(declared_by))
    }
}
