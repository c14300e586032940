//! One run of a module's tests, as Surefire's execution or Gradle's task has it.

use std::collections::{BTreeMap, BTreeSet};

use fancy_regex::{Regex, RegexBuilder};
use globset::GlobMatcher;
use jarlab_program::names::outermost;

use crate::tree::ant_glob;
use crate::{Encapsulation, TestNg};

/// Far more than a pattern of class names takes.
const MAX_BACKTRACKS: usize = 100_000;

/// Each would stop or change the machine's start.
const REFUSED_PROPERTIES: [&str; 2] = ["java.security.manager", "java.system.class.loader"];
/// These tune HotSpot, allow what the machine allows anyway, or belong to the [`Encapsulation`].
const IDLE_ARGUMENTS: [&str; 13] = [
    "-X",
    "-ea",
    "-enableassertions",
    "-server",
    "-verbose",
    "-noverify",
    "--add-",
    "--enable-",
    "--illegal-",
    "--sun-misc-",
    "--patch-module",
    "-agentlib:jdwp",
    "-esa",
];
/// Jarlab measures coverage itself, and gives Mockito another way of mocking.
const IDLE_AGENTS: [&str; 3] = ["jacoco", "mockito", "byte-buddy"];

#[derive(Clone, Debug)]
enum ClassPattern {
    Glob(GlobMatcher),
    Regex(Regex),
    /// These classes, with those nested in them.
    Outermost(BTreeSet<String>),
    Exactly(BTreeSet<String>),
}

/// Patterns that are matched against the path of a class file, such as `a/b/Cart$LineTest.class`.
#[derive(Clone, Debug, Default)]
pub struct ClassPatterns(Vec<ClassPattern>);

impl ClassPatterns {
    /// Returns whether the pattern is valid.
    pub(crate) fn add_ant_pattern(&mut self, pattern: &str) -> bool {
        let glob = ant_glob(pattern).map(|it| ClassPattern::Glob(it.compile_matcher()));
        glob.map(|it| self.0.push(it)).is_some()
    }

    /// The expression has to match the whole path. Returns whether it is valid.
    pub(crate) fn add_regex(&mut self, pattern: &str) -> bool {
        let regex = RegexBuilder::new(&format!("^(?:{pattern})$"))
            .backtrack_limit(MAX_BACKTRACKS)
            .build();
        regex.map(|it| self.0.push(ClassPattern::Regex(it))).is_ok()
    }

    /// The names have slashes.
    pub(crate) fn add_outermost(&mut self, classes: BTreeSet<String>) {
        self.0.push(ClassPattern::Outermost(classes));
    }

    pub(crate) fn add_exactly(&mut self, classes: BTreeSet<String>) {
        self.0.push(ClassPattern::Exactly(classes));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `class` has slashes.
    pub fn matches(&self, class: &str) -> bool {
        let path = format!("{class}.class");
        self.0.iter().any(|pattern| match pattern {
            ClassPattern::Glob(glob) => glob.is_match(&path),
            ClassPattern::Regex(regex) => regex.is_match(&path).unwrap_or(false),
            ClassPattern::Exactly(names) => names.contains(class),
            ClassPattern::Outermost(names) => names.contains(outermost(class)),
        })
    }
}

/// Which classes run if no pattern includes any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Discovery {
    /// Surefire finds tests by name: `Test*`, `*Test`, `*Tests` and `*TestCase`.
    #[default]
    ByName,
    /// Gradle takes every class with a test in it.
    ByContent,
}

/// The frameworks whose tests the build runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Frameworks {
    #[default]
    All,
    /// JUnit 3 and 4.
    OnlyJUnit4,
    /// The JUnit Platform, without its engine for JUnit 3 and 4.
    OnlyPlatform,
    /// The JUnit Platform, which runs JUnit 3 and 4 if its vintage engine is among the libraries. The layout settles that.
    PlatformsEngines,
}

#[derive(Clone, Debug, Default)]
pub struct TestTask {
    pub discovery: Discovery,
    pub includes: ClassPatterns,
    pub excludes: ClassPatterns,
    /// Surefire leaves nested classes out only while it has no excludes of its own.
    pub takes_nested: bool,
    pub frameworks: Frameworks,
    pub testng: TestNg,
    /// Tag expressions, the names of category classes, or TestNG's groups.
    pub included_tags: Vec<String>,
    pub excluded_tags: Vec<String>,
    pub properties: BTreeMap<String, String>,
    pub environment: BTreeMap<String, String>,
    /// An absolute path on the tests' disk. `None` for the module's folder.
    pub working_directory: Option<String>,
    /// Absolute paths on the tests' disk, which follow the libraries.
    pub class_path: Vec<String>,
    pub encapsulation: Encapsulation,
}

impl TestTask {
    /// A class runs in one task only, which therefore also runs what a later one would choose of it.
    pub(crate) fn add_tags_of(&mut self, later: &TestTask) {
        if later.included_tags.is_empty() {
            self.included_tags.clear();
            self.excluded_tags
                .retain(|it| later.excluded_tags.contains(it));
        } else {
            self.excluded_tags
                .retain(|it| !later.included_tags.contains(it));
            if !self.included_tags.is_empty() {
                self.included_tags.extend_from_slice(&later.included_tags);
            }
        }
    }

    /// Takes the arguments of the tests' JVM, and gives those that cannot be followed.
    pub(crate) fn take_jvm_arguments(&mut self, arguments: &[String]) -> Vec<String> {
        self.encapsulation.take_arguments(arguments);
        let mut unfollowed = Vec::new();
        for argument in arguments {
            if let Some(pair) = argument.strip_prefix("-D") {
                let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
                match REFUSED_PROPERTIES.contains(&key) {
                    true => unfollowed.push(argument.clone()),
                    false => _ = self.properties.insert(key.to_owned(), value.to_owned()),
                }
            } else if argument.starts_with('-') && !is_idle(argument) {
                unfollowed.push(argument.clone());
            }
        }
        unfollowed
    }
}

fn is_idle(argument: &str) -> bool {
    match argument.strip_prefix("-javaagent:") {
        Some(agent) => IDLE_AGENTS.iter().any(|it| agent.contains(it)),
        None => IDLE_ARGUMENTS.iter().any(|it| argument.starts_with(it)),
    }
}
