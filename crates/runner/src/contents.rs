//! Which tests a class holds, told from class files as Gradle tells it: its own, inherited ones, and those behind annotations of annotations.

use std::cell::RefCell;
use std::ops::BitOr;

use jarlab_program::bytecode::{ClassDefinition, Constant, flags};
use jarlab_program::{Deployment, Program, StoredClass};
use rustc_hash::FxHashMap;

/// Real hierarchies are a handful deep.
const MAX_DEPTH: usize = 64;

const JUNIT4: [&str; 3] = [
    "junit/framework/TestCase",
    "org/junit/Test",
    "org/junit/runner/RunWith",
];
/// JUnit may be the bundled one, whose classes are not among the files.
const PLATFORM: [&str; 8] = [
    "io/kotest/core/spec/Spec",
    "org/junit/jupiter/api/RepeatedTest",
    "org/junit/jupiter/api/Test",
    "org/junit/jupiter/api/TestFactory",
    "org/junit/jupiter/api/TestTemplate",
    "org/junit/jupiter/params/ParameterizedTest",
    "org/junit/platform/commons/annotation/Testable",
    "org/junit/platform/suite/api/Suite",
];
const SUITE_METHOD: &str = "()Ljunit/framework/Test";
const SUITE_ANNOTATIONS: [&str; 2] = [
    "org/junit/runners/Suite$SuiteClasses",
    "org/junit/platform/suite/api/SelectClasses",
];
/// All of JUnit that a suite names if it neither prepares nor filters its members.
const OF_PLAIN_SUITES: [&str; 12] = [
    "junit/framework/JUnit4TestAdapter",
    "junit/framework/Test",
    "junit/framework/TestCase",
    "junit/framework/TestSuite",
    "junit/textui/TestRunner",
    "org/junit/platform/suite/api/SelectClasses",
    "org/junit/platform/suite/api/Suite",
    "org/junit/platform/suite/api/SuiteDisplayName",
    "org/junit/runner/RunWith",
    "org/junit/runners/AllTests",
    "org/junit/runners/Suite",
    "org/junit/runners/Suite$SuiteClasses",
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Holds {
    pub junit4: bool,
    pub platform: bool,
}

impl Holds {
    pub fn any(self) -> bool {
        self.junit4 || self.platform
    }
}

impl BitOr for Holds {
    type Output = Holds;

    fn bitor(self, other: Holds) -> Holds {
        Holds {
            junit4: self.junit4 || other.junit4,
            platform: self.platform || other.platform,
        }
    }
}

pub(crate) struct Contents<'a> {
    classes: FxHashMap<&'a str, &'a StoredClass>,
    known: RefCell<FxHashMap<&'a str, Holds>>,
}

impl<'a> Contents<'a> {
    /// `preferred` go before their namesakes.
    pub fn new(
        program: &'a Program,
        deployment: &Deployment,
        preferred: &[&'a StoredClass],
    ) -> Contents<'a> {
        let all = deployment
            .entries
            .iter()
            .rev()
            .flat_map(|it| program.classes_of(it.part));
        Contents {
            classes: all
                .chain(preferred.iter().copied())
                .map(|it| (it.name(), it))
                .collect(),
            known: RefCell::default(),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.classes.contains_key(name)
    }

    /// The class and its superclasses, as far as they are among the files.
    pub fn lineage(&self, name: &str) -> impl Iterator<Item = ClassDefinition> {
        let find = |name: &str| self.classes.get(name)?.definition();
        std::iter::successors(find(name), move |it| find(it.superclass.as_deref()?)).take(MAX_DEPTH)
    }

    pub fn of(&self, name: &str) -> Holds {
        self.at_depth(name, 0)
    }

    fn at_depth(&self, name: &str, depth: usize) -> Holds {
        let own = Holds {
            junit4: JUNIT4.contains(&name),
            platform: PLATFORM.contains(&name),
        };
        let Some((&name, class)) = self
            .classes
            .get_key_value(name)
            .filter(|_| !own.any() && depth < MAX_DEPTH)
        else {
            return own;
        };
        if let Some(&known) = self.known.borrow().get(name) {
            return known;
        }
        // Annotations may be annotated with each other.
        self.known.borrow_mut().insert(name, own);
        let holds = class
            .definition()
            .map_or(own, |it| self.of_definition(&it, depth + 1));
        self.known.borrow_mut().insert(name, holds);
        holds
    }

    fn of_definition(&self, class: &ClassDefinition, depth: usize) -> Holds {
        let members = class
            .methods
            .iter()
            .chain(&class.fields)
            .map(|it| &it.attributes);
        let annotations = members
            .chain([&class.attributes])
            .flat_map(|it| class.annotations(it));
        let supertypes = class.superclass.iter().chain(&class.interfaces).cloned();
        let own = Holds {
            junit4: has_suite_method(class),
            platform: false,
        };
        let nested = class
            .inner_classes()
            .into_iter()
            .filter(|it| it.outer.as_ref() == Some(&class.name) && it.flags & flags::STATIC == 0);
        let in_nested = nested.map(|it| Holds {
            junit4: false,
            ..self.at_depth(&it.inner, depth)
        });
        let named = annotations
            .chain(supertypes)
            .map(|it| self.at_depth(class_of(&it), depth));
        named.chain(in_nested).fold(own, Holds::bitor)
    }

    /// The classes that a suite names, if naming them is all that it does.
    pub fn members_of_suite(&self, name: &str) -> Vec<&'a str> {
        let Some(class) = self.classes.get(name).and_then(|it| it.definition()) else {
            return Vec::new();
        };
        let texts = class.pool.iter().filter_map(|it| match it {
            Constant::Text(text) => Some(class_of(text)),
            _ => None,
        });
        let texts: Vec<&str> = texts.collect();
        let is_suite =
            has_suite_method(&class) || SUITE_ANNOTATIONS.iter().any(|it| texts.contains(it));
        let is_junits = |text: &str| text.starts_with("junit/") || text.starts_with("org/junit/");
        let annotations = class.annotations(&class.attributes);
        let is_annotated = |prefix: &str| annotations.iter().any(|it| it.starts_with(prefix));
        let has_own_runner = is_annotated("Lorg/junit/runner/RunWith;")
            && !is_annotated("Lorg/junit/runners/Suite;")
            && !is_annotated("Lorg/junit/runners/AllTests;");
        let does_more = has_own_runner
            || class.methods.iter().any(|it| it.name.starts_with("test"))
            || texts
                .iter()
                .any(|it| is_junits(it) && !OF_PLAIN_SUITES.contains(it));
        let is_member = |text: &&str| {
            *text != name && Some(*text) != class.superclass.as_deref() && self.of(text).any()
        };
        let members = texts
            .into_iter()
            .filter(|_| is_suite && !does_more)
            .filter(is_member);
        members
            .filter_map(|it| Some(*self.classes.get_key_value(it)?.0))
            .collect()
    }
}

/// Of a descriptor. Any other text stays.
fn class_of(text: &str) -> &str {
    text.strip_prefix('L')
        .and_then(|it| it.strip_suffix(';'))
        .unwrap_or(text)
}

fn has_suite_method(class: &ClassDefinition) -> bool {
    let mut methods = class.methods.iter();
    methods
        .any(|it| it.is_static() && &*it.name == "suite" && it.descriptor.starts_with(SUITE_METHOD))
}
