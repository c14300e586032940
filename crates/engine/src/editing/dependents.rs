//! Which test classes an edit bears on. In doubt a class counts as a dependent, which only costs time.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::Program;
use jarlab_program::bytecode::ClassDefinition;
use memchr::memmem::{self, Finder};

use super::constants::Constants;
use super::inventory::test_classes;
use super::methods::Methods;
use super::{Applied, ClassFile, EVERYTHING, Stamps, hash};
use crate::compiling::Declarations;
use crate::testing::{configures_junit, outermost};

/// A class that holds one of these finds other classes without naming them.
const SEARCHERS: [&str; 6] = [
    // The descriptors of `Class.forName`, and of a loader's or a lookup's methods for the same.
    "Ljava/lang/String;)Ljava/lang/Class;",
    "Ljava/lang/ClassLoader;)Ljava/lang/Class;",
    "java/util/ServiceLoader",
    "org/junit/platform/suite/api/SelectPackages",
    "ClasspathSuite",
    "dependsOnGroups",
];

/// TestNG runs a class with one of these for the sake of others, which need not name it.
const SHARED_BY_TESTNG: [&str; 7] = [
    "AfterGroups",
    "AfterSuite",
    "AfterTest",
    "BeforeGroups",
    "BeforeSuite",
    "BeforeTest",
    "Factory",
];

/// The tests' class files, and JUnit's settings as if they were those of a class named [`EVERYTHING`].
pub(super) struct Mentions(Vec<(String, Vec<u8>)>);

impl Mentions {
    pub fn of(program: &Program) -> Mentions {
        let classes = test_classes(program).map(|it| (outermost(it.name()), it.read()));
        let settings = program
            .documents()
            .filter(|it| configures_junit(&it.path()));
        let files = classes.chain(settings.map(|it| (EVERYTHING, it.read())));
        let readable =
            files.filter_map(|(name, bytes)| Some((name.to_owned(), bytes.ok()?.into())));
        Mentions(readable.collect())
    }

    /// These outermost classes, and all that name one of them, however indirectly. Names have slashes.
    pub fn users_of(&self, mut classes: Vec<String>) -> BTreeSet<String> {
        let searches = |bytes| {
            SEARCHERS
                .iter()
                .any(|it| memmem::find(bytes, it.as_bytes()).is_some())
        };
        let searchers = self.0.iter().filter(|it| searches(&it.1));
        classes.extend(searchers.map(|it| it.0.clone()));
        let mut users = BTreeSet::new();
        while let Some(class) = classes.pop() {
            if !users.insert(class.clone()) || class == EVERYTHING {
                continue;
            }
            if self.is_shared_by_testng(&class) {
                classes.push(EVERYTHING.to_owned());
            }
            // An annotation such as `@MethodSource` names a class in a string.
            classes.extend(self.naming(&class).map(str::to_owned));
        }
        users
    }

    fn is_shared_by_testng(&self, class: &str) -> bool {
        let marks = SHARED_BY_TESTNG.map(|it| format!("Lorg/testng/annotations/{it};"));
        let mut own = self.0.iter().filter(|it| it.0 == class);
        own.any(|it| {
            marks
                .iter()
                .any(|mark| memmem::find(&it.1, mark.as_bytes()).is_some())
        })
    }

    /// The other outermost classes that name this one. An annotation such as `@MethodSource` does so with dots.
    pub fn naming(&self, class: &str) -> impl Iterator<Item = &str> {
        let spellings = [class, &class.replace('/', ".")].map(|it| Finder::new(it).into_owned());
        let others = self.0.iter().filter(move |it| it.0 != class);
        let users = others.filter(move |it| spellings.iter().any(|name| names(&it.1, name)));
        users.map(|it| it.0.as_str())
    }

    /// Whether it is neither a test class nor named by one. Only a computed name or a scan can then find it, in any test.
    fn is_found_by_reflection(&self, class: &str) -> bool {
        let mut own = self.0.iter().filter(|it| it.0 == class);
        let is_test = own.any(|it| {
            ["junit/", "org/testng/"]
                .iter()
                .any(|name| memmem::find(&it.1, name.as_bytes()).is_some())
        });
        !is_test && self.naming(class).next().is_none()
    }

    pub fn stamps(&self, applied: &Applied) -> Stamps {
        let mut used = BTreeMap::<String, Vec<&ClassFile>>::new();
        for unit in &applied.units {
            let own = unit.classes.iter().map(|it| outermost(&it.name).to_owned());
            let mut own = Vec::from_iter(BTreeSet::from_iter(own));
            if unit.text.is_some() && own.iter().all(|it| self.is_found_by_reflection(it)) {
                own.push(EVERYTHING.to_owned());
            }
            for user in self.users_of(own) {
                (used.entry(user.replace('/', ".")).or_default()).extend(&unit.classes);
            }
        }
        let stamp = |(user, classes): (String, Vec<_>)| (user, hash(classes.into_iter()));
        Stamps(used.into_iter().map(stamp).collect())
    }
}

/// As a whole name, or as the class around a nested one.
fn names(bytes: &[u8], name: &Finder) -> bool {
    let mut ends = name
        .find_iter(bytes)
        .map(|start| start + name.needle().len());
    ends.any(|end| !bytes.get(end).is_some_and(u8::is_ascii_alphanumeric))
}

/// What two versions of some classes are compared by.
#[derive(Default)]
pub(super) struct Outline {
    declarations: Declarations,
    pub methods: Methods,
    pub constants: Constants,
}

impl Outline {
    pub fn add(&mut self, class_file: Vec<u8>) {
        let Ok(class) = ClassDefinition::parse(&class_file.into()) else {
            return;
        };
        self.methods.add(&class);
        self.constants.add(&class);
        self.declarations.add(&class);
    }

    /// Whether whatever compiled against `earlier` compiles to the same against this. New names do no harm.
    pub fn extends(&self, earlier: &Outline) -> bool {
        self.declarations.extends(&earlier.declarations)
    }
}
