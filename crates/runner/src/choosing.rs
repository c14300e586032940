//! Which of a project's classes run as tests, and in which of its build's tasks.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use globset::GlobSet;
use jarlab_builds::{Discovery, Frameworks, TestNgShare, TestTask};
use jarlab_program::{Deployment, Program, StoredClass};

use crate::contents::Contents;
use crate::discovery::{Nesting, Traits};
use crate::testng::{self, Member, Members};
use crate::{TestKind, TestSettings, class_patterns};

const SUREFIRES_INCLUDES: [&str; 4] = ["Test*", "*Test", "*Tests", "*TestCase"];

/// Why a class with tests does not run, although the user has not excluded it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Omission {
    Name,
    Patterns,
    NoVintageEngine,
    NoPlatform,
    NoTestNg,
    OnlyTestNg,
}

impl Omission {
    pub fn explain(self, classes: &str) -> String {
        match self {
            Omission::Name => format!(
                "Unless a suite runs them, Surefire's naming rules leave them out: {classes}. An include pattern such as * takes them."
            ),
            Omission::Patterns => {
                format!("Unless a suite runs them, the build's patterns leave them out: {classes}.")
            }
            Omission::NoVintageEngine => format!(
                "The build has no vintage engine, and so leaves out these tests for JUnit 4: {classes}."
            ),
            Omission::NoTestNg => {
                format!("The build does not use TestNG, and so leaves out these tests: {classes}.")
            }
            Omission::OnlyTestNg => format!(
                "The build uses TestNG, and so leaves out these tests for JUnit: {classes}."
            ),
            Omission::NoPlatform => format!(
                "The build does not use the JUnit Platform, and so leaves out these tests: {classes}."
            ),
        }
    }
}

#[derive(Default)]
pub(crate) struct Chosen<'a> {
    /// By name, with the index of the task that runs it.
    pub classes: BTreeMap<&'a str, (usize, TestKind)>,
    /// For each task. A build's limit counts only where it leaves some test.
    pub frameworks: Vec<Frameworks>,
    /// For each task.
    pub testng: Vec<Members<'a>>,
    pub omitted: Vec<(Omission, &'a str)>,
    pub uses_junit4: bool,
    pub uses_platform: bool,
}

/// The user's includes take the place of the build's, and their excludes add to the build's.
pub(crate) struct Chooser {
    includes: GlobSet,
    excludes: GlobSet,
    surefires: GlobSet,
    /// Whether one of the includes names a nested class.
    names_nested: bool,
}

impl Chooser {
    pub fn new(settings: &TestSettings) -> Result<Chooser, globset::Error> {
        Ok(Chooser {
            includes: class_patterns(&settings.includes)?,
            excludes: class_patterns(&settings.excludes)?,
            surefires: class_patterns(&SUREFIRES_INCLUDES)?,
            names_nested: settings.includes.iter().any(|it| it.contains('$')),
        })
    }

    pub fn has_includes(&self) -> bool {
        !self.includes.is_empty()
    }

    fn may_take(&self, task: &TestTask, name: &str) -> bool {
        let takes_nested = if self.has_includes() {
            self.names_nested
        } else {
            task.takes_nested
        };
        !task.excludes.matches(name) && (takes_nested || !name.contains('$'))
    }

    fn takes(&self, task: &TestTask, name: &str) -> bool {
        match self.has_includes() {
            true => self.includes.is_match(name) && self.may_take(task, name),
            false => self.build_takes(task, name),
        }
    }

    fn build_takes(&self, task: &TestTask, name: &str) -> bool {
        let is_included = match task.discovery {
            _ if !task.includes.is_empty() => task.includes.matches(name),
            Discovery::ByName => self.surefires.is_match(name),
            Discovery::ByContent => true,
        };
        is_included && !task.excludes.matches(name) && (task.takes_nested || !name.contains('$'))
    }

    pub fn choose<'a>(
        &self,
        program: &'a Program,
        deployment: &Deployment,
        classes: &[&'a StoredClass],
        tasks: &[TestTask],
        has_build: bool,
    ) -> Chosen<'a> {
        let contents = LazyCell::new(|| Contents::new(program, deployment, classes));
        let (mut chosen, mut candidates) = (Chosen::default(), BTreeMap::new());
        // A class may inherit all its tests from a library's, and so name nothing of TestNG itself.
        let mut all = deployment
            .entries
            .iter()
            .flat_map(|it| program.classes_of(it.part));
        let mut has_testng = all.any(|it| it.name() == testng::MAIN_CLASS);
        for class in classes {
            let traits = Traits::of(class);
            has_testng |= traits.uses_testng;
            chosen.uses_junit4 |= traits.uses_junit4;
            chosen.uses_platform |= traits.uses_platform;
            if traits.is_concrete && traits.nesting != Nesting::Local {
                candidates.insert(class.name(), traits);
            }
        }
        let members = candidates
            .keys()
            .filter(|_| has_testng)
            .filter_map(|&name| {
                let member = Member::of(name, &contents)?;
                (member.runs() || !contents.of(name).any()).then_some((name, member))
            });
        let members: Members = members.collect();
        // What the user leaves out may still be needed as a companion.
        for task in tasks {
            let taken = members
                .iter()
                .filter(|it| self.takes(task, it.0) || self.build_takes(task, it.0));
            chosen
                .testng
                .push(taken.map(|it| (*it.0, it.1.clone())).collect());
        }
        candidates.retain(|name, _| !self.excludes.is_match(name));
        let mut misfits = Vec::new();
        // An outer class sorts before its inner ones, which run with it.
        for (&name, traits) in &candidates {
            let outers = name.match_indices('$').map(|it| &name[..it.0]);
            if traits.nesting == Nesting::Inner
                && outers.into_iter().any(|it| chosen.classes.contains_key(it))
            {
                continue;
            }
            let foreign = traits.foreign.filter(|_| !traits.declares_tests);
            let member = members.get(name);
            let runs = |task: &TestTask| match foreign {
                _ if member.is_some() => self.takes(task, name),
                None if traits.is_specification && !has_build && !self.has_includes() => {
                    self.may_take(task, name) && (self.takes(task, name) || contents.of(name).any())
                }
                Some(_) if !self.has_includes() && task.includes.is_empty() => {
                    self.may_take(task, name)
                }
                Some(_) => self.takes(task, name),
                None => {
                    self.takes(task, name)
                        && (task.discovery == Discovery::ByName || contents.of(name).any())
                }
            };
            let fits = |task: &TestTask| match task.testng.share {
                TestNgShare::None => member.is_none() || contents.has(testng::PLATFORM_ENGINE),
                TestNgShare::Both => true,
                TestNgShare::All => member.is_some(),
            };
            let fitting = tasks.iter().position(|it| runs(it) && fits(it));
            let Some(task) = fitting.or_else(|| tasks.iter().position(runs)) else {
                continue;
            };
            misfits.extend(fitting.is_none().then_some(name));
            let kind = match member {
                Some(member) => member.runs().then_some(TestKind::TestNg),
                None => {
                    Some(foreign.map_or(TestKind::JUnit, |it| TestKind::Foreign(it.to_owned())))
                }
            };
            chosen.classes.extend(kind.map(|kind| (name, (task, kind))));
        }

        // A build may include one suite of all its tests. On their own, its members can share the workers.
        let is_builds_choice =
            |task: &usize| !self.has_includes() && !tasks[*task].includes.is_empty();
        let mut suites = Vec::from_iter(
            chosen
                .classes
                .iter()
                .map(|it| (*it.0, it.1.0))
                .filter(|it| is_builds_choice(&it.1)),
        );
        while let Some((suite, task)) = suites.pop() {
            for member in contents.members_of_suite(suite) {
                if candidates.contains_key(member) && !chosen.classes.contains_key(member) {
                    chosen.classes.insert(member, (task, TestKind::JUnit));
                    suites.push((member, task));
                }
            }
        }

        let has_patterns = tasks
            .iter()
            .any(|it| !it.includes.is_empty() || !it.excludes.is_empty());
        let is_omitted = |(name, traits): &(&&str, &Traits)| {
            !self.has_includes()
                && (traits.declares_tests || traits.is_specification && contents.of(name).any())
                && !name.contains('$')
                && !chosen.classes.contains_key(**name)
        };
        let omission = if has_patterns {
            Omission::Patterns
        } else {
            Omission::Name
        };
        chosen.omitted = candidates
            .iter()
            .filter(is_omitted)
            .map(|it| (omission, *it.0))
            .collect();
        if !misfits.is_empty() {
            chosen.leave_out(&misfits, &contents);
        }
        for (index, task) in tasks.iter().enumerate() {
            let is_limited =
                task.frameworks != Frameworks::All && chosen.uses_junit4 && chosen.uses_platform;
            let frameworks = if is_limited {
                chosen.limit(index, task.frameworks, &contents)
            } else {
                Frameworks::All
            };
            chosen.frameworks.push(frameworks);
        }
        chosen
    }
}

impl<'a> Chosen<'a> {
    /// Leaves out the classes for which the build has the wrong one of JUnit and TestNG, unless no test would be left.
    fn leave_out(&mut self, misfits: &[&'a str], contents: &Contents) {
        let has_tests =
            |name: &str, kind: &TestKind| *kind == TestKind::TestNg || contents.of(name).any();
        if !self
            .classes
            .iter()
            .any(|(name, it)| !misfits.contains(name) && has_tests(name, &it.1))
        {
            return;
        }
        for (name, (_, kind)) in self
            .classes
            .extract_if(.., |name, _| misfits.contains(name))
        {
            let omission = match kind {
                TestKind::TestNg => Omission::NoTestNg,
                _ => Omission::OnlyTestNg,
            };
            self.omitted
                .extend(has_tests(name, &kind).then_some((omission, name)));
        }
    }

    /// Leaves out the task's classes that have only the other framework's tests, unless that is all of them.
    fn limit(&mut self, task: usize, frameworks: Frameworks, contents: &Contents) -> Frameworks {
        let is_junit4 = frameworks == Frameworks::OnlyJUnit4;
        let runs = |name: &str| {
            if is_junit4 {
                contents.of(name).junit4
            } else {
                contents.of(name).platform
            }
        };
        if !self
            .classes
            .iter()
            .any(|(name, it)| it.0 == task && runs(name))
        {
            return Frameworks::All;
        }
        let omission = if is_junit4 {
            Omission::NoPlatform
        } else {
            Omission::NoVintageEngine
        };
        let others = self.classes.extract_if(.., |name, it| {
            it.0 == task && !runs(name) && contents.of(name).any()
        });
        self.omitted.extend(others.map(|it| (omission, it.0)));
        frameworks
    }
}
