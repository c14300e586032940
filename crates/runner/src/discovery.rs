//! Test classes, and what their class files and names say of them.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use jarlab_program::StoredClass;
use jarlab_program::bytecode::{Constant, flags};
use serde::{Deserialize, Serialize};

/// Frameworks that do not run here, by the package of their classes.
const FOREIGN: [(&str, &str); 1] = [("org/scalatest/", "ScalaTest")];
/// Spock's and Kotest's classes are specifications, and seldom named as tests.
const SPECIFICATIONS: [&str; 2] = ["spock/lang/", "io/kotest/core/spec/"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestKind {
    JUnit,
    Program,
    /// With the framework's name.
    Foreign(String),
    TestNg,
}

impl TestKind {
    /// Whether a framework runs its tests one by one, and knows each by a method.
    pub fn has_framework(&self) -> bool {
        matches!(self, TestKind::JUnit | TestKind::TestNg)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestClass {
    /// With dots.
    pub name: String,
    pub kind: TestKind,
    /// Classes with the same number run with the same class path and options.
    pub module: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Nesting {
    /// At the top, or static.
    #[default]
    Free,
    Inner,
    /// Within a method, or anonymous.
    Local,
}

/// What a class's constant pool says of it.
#[derive(Default)]
pub(crate) struct Traits {
    pub is_concrete: bool,
    pub nesting: Nesting,
    pub uses_junit4: bool,
    pub uses_platform: bool,
    /// Whether it has a method that is annotated as a test.
    pub declares_tests: bool,
    pub uses_testng: bool,
    pub is_specification: bool,
    pub foreign: Option<&'static str>,
}

impl Traits {
    pub fn of(class: &StoredClass) -> Traits {
        let Some(definition) = class.definition() else {
            // The machine will say what is wrong with it.
            return Traits {
                is_concrete: true,
                ..Traits::default()
            };
        };
        let mut traits = Traits {
            is_concrete: !definition.has(flags::ABSTRACT | flags::INTERFACE),
            nesting: match definition.nesting() {
                Some(it) if it.outer.is_none() => Nesting::Local,
                Some(it) if it.flags & flags::STATIC == 0 => Nesting::Inner,
                _ => Nesting::Free,
            },
            ..Traits::default()
        };
        for constant in definition.pool.iter() {
            let Constant::Text(text) = constant else {
                continue;
            };
            let name = text.strip_prefix('L').unwrap_or(text);
            let is_platform =
                name.starts_with("org/junit/jupiter/") || name.starts_with("org/junit/platform/");
            traits.uses_platform |= is_platform;
            traits.uses_junit4 |=
                name.starts_with("junit/") || name.starts_with("org/junit/") && !is_platform;
            traits.declares_tests |= name.starts_with("org/junit/") && name.ends_with("Test;")
                || name == "org/testng/annotations/Test;";
            traits.uses_testng |= name.starts_with("org/testng/annotations/");
            traits.is_specification |= SPECIFICATIONS.iter().any(|it| name.starts_with(it));
            traits.foreign = traits.foreign.or(FOREIGN
                .iter()
                .find(|(package, _)| name.starts_with(package))
                .map(|it| it.1));
        }
        traits
    }
}

/// `**/*IT.java`, `*IT`, `a.b.*` and `a/b/CTest.class` all do.
pub fn class_patterns(patterns: &[impl AsRef<str>]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns.iter().map(|it| it.as_ref().trim()) {
        let stem = [".java", ".class"]
            .iter()
            .find_map(|it| pattern.strip_suffix(it))
            .unwrap_or(pattern);
        let path = format!(
            "**/{}",
            stem.replace(['.', '\\'], "/").trim_start_matches("**/")
        );
        set.add(GlobBuilder::new(&path).literal_separator(true).build()?);
    }
    set.build()
}
