//! The project's classes, as a test in some package sees them.

use std::rc::Rc;

use bytes::Bytes;
use jarlab_program::bytecode::descriptor::class_name;
use jarlab_program::bytecode::{ClassDefinition, MemberDefinition, Name, Type, flags};
use jarlab_program::names::{last_name, parent_of};
use jarlab_program::{PartId, Program, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::scenario::{Member, OBJECT};
use crate::worldly::WorldlyMethods;

/// The endings of the names of the library's classes, with some of their other supertypes. A subtype's name mostly ends
/// with its supertype's, and a cast makes up for any that is missed.
const LIBRARY_SUPERTYPES: [(&str, &[&str]); 7] = [
    ("String", &["CharSequence", "Comparable"]),
    ("StringBuilder", &["CharSequence", "Appendable"]),
    ("List", &["Collection", "Iterable"]),
    ("Set", &["Collection", "Iterable"]),
    ("Collection", &["Iterable"]),
    ("Writer", &["Appendable"]),
    ("BigDecimal", &["Number", "Comparable"]),
];

pub struct OwnClass {
    pub definition: ClassDefinition,
    pub file: Bytes,
    pub is_test: bool,
}

pub struct Api {
    pub worldly_methods: WorldlyMethods,
    classes: FxHashMap<Name, OwnClass>,
    /// The application's classes, sorted.
    application: Vec<Name>,
    /// The simple names that several of the project's classes have, and those that one has.
    ambiguous: FxHashSet<String>,
    simple_names: FxHashSet<String>,
}

impl Api {
    pub fn of(program: &Program) -> Api {
        let parts = (0..).map(PartId).zip(program.parts());
        let tests = parts.filter(|(_, part)| part.role == Role::Tests);
        let tests = tests.flat_map(|(id, _)| program.classes_of(id));
        let all =
            (tests.map(|it| (it, true))).chain(program.application_classes().map(|it| (it, false)));
        let classes = FxHashMap::from_iter(all.filter_map(|(class, is_test)| {
            let file = class.read().ok()?;
            let definition = ClassDefinition::parse(&file).ok()?;
            Some((
                definition.name.clone(),
                OwnClass {
                    definition,
                    file,
                    is_test,
                },
            ))
        }));
        let (mut ambiguous, mut simple_names) = (FxHashSet::default(), FxHashSet::default());
        for name in classes.keys().map(|it| last_name(it).to_owned()) {
            if !simple_names.insert(name.clone()) {
                ambiguous.insert(name);
            }
        }
        let application = classes.iter().filter(|it| !it.1.is_test);
        let mut application = Vec::from_iter(application.map(|it| it.0.clone()));
        application.sort();
        Api {
            worldly_methods: WorldlyMethods::among(classes.values().map(|it| &it.definition)),
            classes,
            application,
            ambiguous,
            simple_names,
        }
    }

    /// `name` has slashes.
    pub fn class(&self, name: &str) -> Option<&OwnClass> {
        self.classes.get(name)
    }

    pub fn application(&self) -> impl Iterator<Item = &ClassDefinition> {
        self.application
            .iter()
            .map(|it| &self.classes[it].definition)
    }

    pub fn tests(&self) -> impl Iterator<Item = &OwnClass> {
        self.classes.values().filter(|it| it.is_test)
    }

    /// Whether the simple name of this outermost class could mean another of the project's classes.
    pub fn is_ambiguous(&self, name: &str) -> bool {
        match self.classes.contains_key(name) {
            true => self.ambiguous.contains(last_name(name)),
            false => self.simple_names.contains(last_name(name)),
        }
    }

    /// The class and its supertypes, the nearest first, up to and including the first of the libraries'.
    pub fn supertypes(&self, name: &str) -> Vec<Name> {
        let (mut found, mut next) = (vec![Name::from(name)], 0);
        while let Some(name) = found.get(next).cloned() {
            let definition = self.class(&name).map(|it| &it.definition);
            for parent in definition
                .iter()
                .flat_map(|it| it.superclass.iter().chain(&it.interfaces))
            {
                if !found.contains(parent) {
                    found.push(parent.clone());
                }
            }
            next += 1;
        }
        found
    }

    /// Those of them that are the project's.
    pub fn lineage(&self, name: &str) -> impl Iterator<Item = &ClassDefinition> + use<'_> {
        let supertypes = self.supertypes(name).into_iter();
        supertypes.filter_map(|it| Some(&self.class(&it)?.definition))
    }

    /// `None` if a library declares the member.
    pub fn declaration(&self, member: &Member) -> Option<(&ClassDefinition, &MemberDefinition)> {
        self.lineage(&member.owner).find_map(|class| {
            let mut members = class.methods.iter().chain(&class.fields);
            Some((
                class,
                members.find(|it| it.is(&member.name, &member.descriptor))?,
            ))
        })
    }

    /// The methods and fields that an object of the class has from the project, each under the nearest class that a test
    /// in `package` can name.
    pub fn instance_members(&self, class: &str, package: &str) -> Vec<Rc<Member>> {
        let (mut members, mut seen) = (Vec::new(), FxHashSet::default());
        for owner in self
            .lineage(class)
            .filter(|it| self.can_name_class(&it.name, package))
        {
            let inherited = self.lineage(&owner.name);
            for member in inherited.flat_map(|it| it.methods.iter().chain(&it.fields)) {
                let parameters = member.descriptor.split(')').next();
                if !member.has(flags::STATIC | flags::SYNTHETIC | flags::PRIVATE)
                    && !member.name.starts_with('<')
                    && seen.insert((&member.name, parameters))
                {
                    members.extend(Member::declared(&owner.name, member));
                }
            }
        }
        members
    }

    /// Whether a call may resolve to another method if its arguments have other types than its parameters.
    pub fn is_overloaded(&self, member: &Member) -> bool {
        let methods = self.lineage(&member.owner).flat_map(|class| {
            let namesakes = class
                .methods
                .iter()
                .filter(|it| it.name == member.name && !it.has(flags::SYNTHETIC));
            namesakes.filter_map(|it| Member::declared(&member.owner, it))
        });
        let parameters = |it: &Member| it.operands[usize::from(it.has_receiver)..].to_vec();
        let own = parameters(member);
        methods
            .map(|it| parameters(&it))
            .any(|it| it.len() == own.len() && it != own)
    }

    /// Whether a value of the first type needs no cast to be one of the second.
    pub fn fits(&self, given: &str, wanted: &str) -> bool {
        let (given_kind, wanted_name) = (Type::of(given), class_name(wanted));
        if given == wanted || wanted == OBJECT && given_kind != Type::Void {
            return true;
        }
        if given_kind != Type::Reference {
            let is_number = !matches!(given_kind, Type::Boolean | Type::Char | Type::Void);
            return wanted_name == given_kind.wrapper()
                || is_number && wanted_name == "java/lang/Number";
        }
        if let Some(given) = given.strip_prefix('[') {
            let wanted = wanted.strip_prefix('[');
            return Type::of(given) == Type::Reference
                && wanted.is_some_and(|it| self.fits(given, it));
        }
        let supertypes = self.supertypes(class_name(given));
        supertypes
            .iter()
            .any(|it| &**it == wanted_name || is_library_subtype(it, wanted_name))
    }

    pub fn can_name(&self, descriptor: &str, package: &str) -> bool {
        let element = descriptor.trim_start_matches('[');
        Type::of(element) != Type::Reference || self.can_name_class(class_name(element), package)
    }

    /// Of the libraries' classes, only the JDK's count, and its nested ones only if they are known to be public.
    pub fn can_name_class(&self, name: &str, package: &str) -> bool {
        let Some(class) = self.class(name).map(|it| &it.definition) else {
            return name.starts_with("java/")
                && (!name.contains('$') || name == "java/util/Map$Entry");
        };
        let nesting = class.nesting();
        let access = nesting.as_ref().map_or(class.flags, |it| it.flags);
        let is_named =
            |outer: &Name| outer.len() < name.len() && self.can_name_class(outer, package);
        (access & flags::PUBLIC != 0 || access & flags::PRIVATE == 0 && parent_of(name) == package)
            && nesting.is_none_or(|it| it.outer.as_ref().is_some_and(is_named))
    }

    pub fn is_generic(&self, name: &str) -> bool {
        const ENDINGS: [&str; 15] = [
            "List",
            "Map",
            "Set",
            "Collection",
            "Queue",
            "Deque",
            "Iterator",
            "Iterable",
            "Optional",
            "Entry",
            "Comparator",
            "Comparable",
            "Class",
            "Vector",
            "Stream",
        ];
        match self.class(name).map(|it| &it.definition) {
            Some(class) => (class.attributes.text("Signature", &class.pool))
                .is_some_and(|it| it.starts_with('<')),
            None => !name.starts_with("java/io/") && ENDINGS.iter().any(|it| name.ends_with(it)),
        }
    }

    /// Empty unless the class is an enum of the project.
    pub fn constants_of(&self, name: &str) -> Vec<Name> {
        let fields = self
            .class(name)
            .into_iter()
            .flat_map(|it| &it.definition.fields);
        fields
            .filter(|it| it.has(flags::ENUM))
            .map(|it| it.name.clone())
            .collect()
    }
}

fn is_library_subtype(given: &str, wanted: &str) -> bool {
    let wanted_name = last_name(wanted);
    let mut others = LIBRARY_SUPERTYPES.iter().filter(|it| given.ends_with(it.0));
    given.starts_with("java/")
        && wanted.starts_with("java/")
        && (given.ends_with(wanted_name) || others.any(|it| it.1.contains(&wanted_name)))
}
