//! Which of a project's classes run as tests, and in which of its build's tasks.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use globset::GlobSet;
use jarlab_builds::{Discovery, Frameworks, TestTask};
use jarlab_program::{Deployment, Program, StoredClass};

use crate::contents::Contents;
use crate::discovery::{Nesting, Traits};
use crate::{TestKind, TestSettings, class_patterns};

const SUREFIRES_INCLUDES: [&str; 4] = ["Test*", "*Test", "*Tests", "*TestCase"];

/// Why a class with tests does not run, although the user has not excluded it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Omission {
    Name,
    Patterns,
    NoVintageEngine,
    NoPlatform,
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
        let is_included = match task.discovery {
            _ if self.has_includes() => self.includes.is_match(name),
            _ if !task.includes.is_empty() => task.includes.matches(name),
            Discovery::ByName => self.surefires.is_match(name),
            Discovery::ByContent => true,
        };
        is_included && self.may_take(task, name)
    }

    pub fn choose<'a>(
        &self,
        program: &'a Program,
        deployment: &Deployment,
        classes: &[&'a StoredClass],
        tasks: &[TestTask],
    ) -> Chosen<'a> {
        let contents = LazyCell::new(|| Contents::new(program, deployment, classes));
        let (mut chosen, mut candidates) = (Chosen::default(), BTreeMap::new());
        for class in classes {
            let traits = Traits::of(class);
            chosen.uses_junit4 |= traits.uses_junit4;
            chosen.uses_platform |= traits.uses_platform;
            if traits.is_concrete
                && traits.nesting != Nesting::Local
                && !self.excludes.is_match(class.name())
            {
                candidates.insert(class.name(), traits);
            }
        }
        // An outer class sorts before its inner ones, which run with it.
        for (&name, traits) in &candidates {
            let outers = name.match_indices('$').map(|it| &name[..it.0]);
            if traits.nesting == Nesting::Inner
                && outers.into_iter().any(|it| chosen.classes.contains_key(it))
            {
                continue;
            }
            let foreign = traits.foreign.filter(|_| !traits.declares_tests);
            let runs = |task: &TestTask| match foreign {
                Some(_) if !self.has_includes() && task.includes.is_empty() => {
                    self.may_take(task, name)
                }
                Some(_) => self.takes(task, name),
                None => {
                    self.takes(task, name)
                        && (task.discovery == Discovery::ByName || contents.of(name).any())
                }
            };
            let kind = foreign.map_or(TestKind::JUnit, |it| TestKind::Foreign(it.to_owned()));
            chosen
                .classes
                .extend(tasks.iter().position(runs).map(|task| (name, (task, kind))));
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
                && traits.declares_tests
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

impl Chosen<'_> {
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
