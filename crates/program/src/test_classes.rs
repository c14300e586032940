//! Finds tests that lie among the application's classes, as in a classroom's folder.

use rustc_hash::FxHashSet;

use crate::StoredClass;
use crate::bytecode::descriptor;
use crate::classfile::{self, ClassFile};
use crate::names::{outermost, split_path};

const FRAMEWORKS: &[&str] = &["org/junit/", "junit/framework/", "org/testng/"];

const ANNOTATIONS: &[&str] = &[
    "Lorg/junit/Test;",
    "Lorg/junit/jupiter/api/RepeatedTest;",
    "Lorg/junit/jupiter/api/Test;",
    "Lorg/junit/jupiter/api/TestFactory;",
    "Lorg/junit/jupiter/api/TestTemplate;",
    "Lorg/junit/jupiter/params/ParameterizedTest;",
    "Lorg/junit/platform/suite/api/Suite;",
    "Lorg/junit/runner/RunWith;",
    "Lorg/testng/annotations/Test;",
];

const SUPERCLASSES: &[&str] = &["junit/framework/TestCase", "spock/lang/Specification"];

/// What a class file shows of being a test.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TestMarkers {
    declares_tests: bool,
    uses_framework: bool,
    has_main: bool,
}

pub(crate) fn signs(class: &ClassFile) -> TestMarkers {
    let is_among = |texts: &[&str], text: &[u8]| texts.iter().any(|it| it.as_bytes() == text);
    let mut signs = TestMarkers {
        declares_tests: (class.superclass()).is_some_and(|name| is_among(SUPERCLASSES, name)),
        ..TestMarkers::default()
    };
    for text in class.texts() {
        signs.declares_tests |= is_among(ANNOTATIONS, text);
        signs.uses_framework |= FRAMEWORKS.iter().any(|it| text.starts_with(it.as_bytes()));
        signs.has_main |= text == b"main";
    }
    signs
}

/// The class that a test is named after: `a/Foo` for `a/FooTest` or `a/TestFoo`.
pub fn subject(name: &str) -> Option<String> {
    let (package, simple) = split_path(name);
    let mut endings = ["Test", "Tests", "TestCase", "Tester", "IT"].into_iter();
    let subject = endings.find_map(|ending| simple.strip_suffix(ending));
    Some(format!(
        "{package}{}",
        subject.or(simple.strip_prefix("Test"))?
    ))
}

/// The outermost classes that are tests. `is_known` says whether the input has a class of that name.
pub(crate) fn find(classes: &[StoredClass], is_known: impl Fn(&str) -> bool) -> FxHashSet<String> {
    let is_test = |class: &&StoredClass| {
        let signs = class.signs;
        signs.declares_tests
            || subject(&class.name).is_some_and(|subject| {
                signs.uses_framework || (signs.has_main && is_known(&subject))
            })
    };
    let evident = classes.iter().filter(is_test);
    let mut tests: FxHashSet<String> = evident
        .map(|class| outermost(&class.name).to_owned())
        .collect();
    // A test can take all that it has from a superclass, an interface or an annotation of the project's.
    let mut named: Vec<_> = classes
        .iter()
        .filter(|it| subject(outermost(&it.name)).is_some())
        .collect();
    while !tests.is_empty() {
        named.retain(|class| !tests.contains(outermost(&class.name)));
        let heirs: Vec<_> = named
            .iter()
            .filter(|class| mentions_any(class, &tests))
            .collect();
        if heirs.is_empty() {
            break;
        }
        tests.extend(
            heirs
                .into_iter()
                .map(|class| outermost(&class.name).to_owned()),
        );
    }
    tests
}

fn mentions_any(class: &StoredClass, names: &FxHashSet<String>) -> bool {
    let is_among =
        |text: &[u8]| names.contains(outermost(descriptor::class_name(&classfile::text(text))));
    let bytes = class.read().unwrap_or_default();
    ClassFile::parse(&bytes).is_ok_and(|class| class.texts().any(is_among))
}
