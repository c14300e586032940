//! What TestNG's classes need of each other, told from their class files.
//!
//! Each class runs in a JVM of its own, but TestNG lets one class set up the suite for all, make another's instances, or
//! hold the tests that another depends on. Such classes are its companions. One too many costs only time, since
//! `TestNgSelector.java` decides what of them runs.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_builds::TestNg;
use jarlab_program::bytecode::{ClassDefinition, Constant};

use crate::contents::Contents;

pub(crate) const MAIN_CLASS: &str = "org/testng/TestNG";
/// Of those that the driver uses.
pub(crate) const NEWEST_NEEDED_CLASS: &str = "org/testng/IConfigurationListener";
pub(crate) const PLATFORM_ENGINE: &str = "org/junit/support/testng/engine/TestNGTestEngine";

const ANNOTATIONS: &str = "Lorg/testng/annotations/";

/// What a class runs within.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Surroundings {
    pub companions: Vec<String>,
    /// A class that only the user has included runs outside the build's suite.
    pub is_in_suite_file: bool,
}

/// Of a class and its superclasses.
#[derive(Clone, Default)]
pub(crate) struct Member {
    has_tests: bool,
    has_factory: bool,
    has_groups: bool,
    depends_on_groups: bool,
    depends_on_methods: bool,
    /// The classes that declare methods for before or after a suite or a group.
    suite_set_up: BTreeSet<String>,
    /// The classes that declare such methods for a `<test>`, or listeners.
    part_set_up: BTreeSet<String>,
    /// Classes, and what may be the classes of methods in texts. With slashes.
    mentions: BTreeSet<String>,
}

impl Member {
    /// `None` for a class that is nothing to TestNG.
    pub fn of(name: &str, contents: &Contents) -> Option<Member> {
        let mut member = Member::default();
        for class in contents.lineage(name) {
            member.add(&class);
        }
        let has_set_up = !member.suite_set_up.is_empty() || !member.part_set_up.is_empty();
        (member.runs() || has_set_up).then_some(member)
    }

    fn add(&mut self, class: &ClassDefinition) {
        for constant in class.pool.iter() {
            let Constant::Text(text) = constant else {
                continue;
            };
            match text.strip_prefix(ANNOTATIONS).unwrap_or_default() {
                "Test;" => self.has_tests = true,
                "Factory;" => self.has_factory = true,
                "BeforeSuite;" | "AfterSuite;" | "BeforeGroups;" | "AfterGroups;" => {
                    self.suite_set_up.insert(class.name.to_string());
                }
                "BeforeTest;" | "AfterTest;" | "Listeners;" => {
                    self.part_set_up.insert(class.name.to_string());
                }
                _ => {}
            }
            self.has_groups |= &**text == "groups";
            self.depends_on_groups |= &**text == "dependsOnGroups";
            self.depends_on_methods |= &**text == "dependsOnMethods";
            let owner = text.rsplit_once('.').map_or(&**text, |it| it.0);
            self.mentions.insert(owner.replace('.', "/"));
        }
    }

    /// Whether it has tests or makes some, and so is more than a companion.
    pub fn runs(&self) -> bool {
        self.has_tests || self.has_factory
    }
}

/// The classes of one task that are something to TestNG, by their names with slashes.
pub(crate) type Members<'a> = BTreeMap<&'a str, Member>;

/// With dots.
pub(crate) fn companions(name: &str, members: &Members, build: &TestNg) -> Vec<String> {
    let mut found = BTreeSet::from([name]);
    let mut waiting = vec![name];
    while let Some(class) = waiting.pop() {
        let own = &members[class];
        let needs = |other_name: &str, other: &Member| {
            other.has_groups && (own.depends_on_groups || build.has_group_dependencies)
                || own.depends_on_methods && own.mentions.contains(other_name)
                || other.has_factory && other.mentions.contains(class)
        };
        let needed = members.iter().filter(|(name, it)| needs(name, it));
        waiting.extend(needed.map(|it| *it.0).filter(|it| found.insert(it)));
    }

    // An inherited set-up runs once, so one heir is enough, unless a suite file may have put that one elsewhere.
    let own = &members[name];
    let mut declaring: BTreeSet<_> = own.suite_set_up.union(&own.part_set_up).collect();
    for (&other_name, other) in members {
        // Many take `@BeforeTest` for a class's own set-up. Running every class's for every other would be quadratic.
        let shares_part = !other.runs()
            || build.has_suite_files()
            || other.part_set_up.iter().any(|it| own.mentions.contains(it));
        let part = other.part_set_up.iter().filter(|_| shares_part);
        for class in other.suite_set_up.iter().chain(part) {
            let is_inherited = own.suite_set_up.contains(class) || own.part_set_up.contains(class);
            if declaring.insert(class) || build.has_suite_files() && !is_inherited {
                found.insert(other_name);
            }
        }
    }
    found.remove(name);
    found.into_iter().map(|it| it.replace('/', ".")).collect()
}
