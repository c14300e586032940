//! Finds the tests that the user's names stand for.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::{Profiles, Status, Test, Wishes};

/// Each list of flags goes by [`Profiles::tests`], unless it says otherwise.
pub struct Resolved {
    pub pinned: Vec<bool>,
    pub excluded: Vec<bool>,
    pub marked: Vec<bool>,
    pub reaches_change: Vec<bool>,
    /// By function.
    pub is_changed: Vec<bool>,
    pub unknown_tests: Vec<String>,
    pub unreached_changes: Vec<String>,
}

impl Resolved {
    pub fn new(profiles: &Profiles, wishes: &Wishes) -> Resolved {
        let mut unknown_tests = Vec::new();
        let [pinned, excluded, marked] =
            [&wishes.pinned, &wishes.excluded, &wishes.marked].map(|names| {
                let mut finder = Finder::new(names);
                let flags = profiles
                    .tests
                    .iter()
                    .map(|test| test.status != Status::SetUp && finder.has_test(test));
                let flags: Vec<bool> = flags.collect();
                unknown_tests.extend(
                    names
                        .iter()
                        .filter(|name| !finder.found.contains(name.as_str()))
                        .cloned(),
                );
                flags
            });
        let (is_changed, unreached_changes) = changed_functions(profiles, &wishes.changed);
        Resolved {
            pinned,
            excluded,
            marked,
            reaches_change: reaching(profiles, &is_changed),
            is_changed,
            unknown_tests,
            unreached_changes,
        }
    }
}

struct Finder<'a> {
    names: &'a BTreeSet<String>,
    found: FxHashSet<&'a str>,
}

impl<'a> Finder<'a> {
    fn new(names: &'a BTreeSet<String>) -> Finder<'a> {
        Finder {
            names,
            found: FxHashSet::default(),
        }
    }

    /// With or without its package, or a part of that.
    fn has(&mut self, name: &str) -> bool {
        let head = &name[..name.find(['#', '(', '[']).unwrap_or(name.len())];
        let starts = head.match_indices('.').map(|(dot, _)| dot + 1).chain([0]);
        let known: Vec<_> = starts
            .filter_map(|start| self.names.get(&name[start..]))
            .collect();
        self.found.extend(known.iter().map(|name| name.as_str()));
        !known.is_empty()
    }

    fn has_test(&mut self, test: &Test) -> bool {
        if self.names.is_empty() {
            return false;
        }
        let Test {
            id, class, method, ..
        } = test;
        let spellings = [id, &format!("{class}#{method}"), class, outermost(class)];
        // Every spelling is tried, so that each name that fits counts as found.
        spellings.map(|name| self.has(name)).contains(&true)
    }
}

pub fn outermost(class: &str) -> &str {
    class.split('$').next().unwrap_or(class)
}

fn changed_functions(profiles: &Profiles, names: &BTreeSet<String>) -> (Vec<bool>, Vec<String>) {
    let mut is_called = vec![false; profiles.functions.len()];
    if !names.is_empty() {
        let called = profiles
            .indexed()
            .flat_map(|(test, _)| profiles.called(test));
        called.for_each(|function| is_called[function.0 as usize] = true);
    }
    let called = profiles
        .functions
        .iter()
        .zip(is_called)
        .filter(|(_, is_called)| *is_called);
    let classes: BTreeSet<&str> = called
        .map(|(function, _)| function.class.as_str())
        .collect();
    let (mut changed, mut unreached) = (FxHashSet::default(), Vec::new());
    for name in names {
        let change = Change::new(name);
        let mut meant = classes
            .iter()
            .copied()
            .filter(|class| change.includes(class))
            .peekable();
        unreached.extend(meant.peek().is_none().then(|| name.clone()));
        changed.extend(meant);
    }
    let flags = profiles
        .functions
        .iter()
        .map(|it| changed.contains(it.class.as_str()));
    (flags.collect(), unreached)
}

/// A class, a package, or a file's path, with dots for slashes.
struct Change(String);

impl Change {
    fn new(name: &str) -> Change {
        let endings = [".java", ".class", ".kt", ".*"];
        let stem = endings
            .iter()
            .find_map(|ending| name.strip_suffix(ending))
            .unwrap_or(name);
        Change(
            stem.replace(['/', '\\'], ".")
                .trim_end_matches('.')
                .to_owned(),
        )
    }

    fn includes(&self, class: &str) -> bool {
        let ends_in = |whole: &str, end: &str| {
            whole
                .strip_suffix(end)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        // A folder's path ends in the package, or in one above it.
        let mut packages = class.match_indices('.').map(|(dot, _)| &class[..dot]);
        let is_in_package = packages.any(|package| ends_in(&self.0, package));
        is_in_package
            || [class, outermost(class)]
                .iter()
                .any(|class| ends_in(class, &self.0) || ends_in(&self.0, class))
    }
}

/// A test also depends on whatever the set-up of its class reaches.
fn reaching(profiles: &Profiles, is_changed: &[bool]) -> Vec<bool> {
    if !is_changed.contains(&true) {
        return vec![false; profiles.tests.len()];
    }
    let reaches = |test| {
        profiles
            .called(test)
            .any(|function| is_changed[function.0 as usize])
    };
    let set_ups = profiles
        .indexed()
        .filter(|&(index, test)| test.status == Status::SetUp && reaches(index));
    let classes: FxHashSet<&str> = set_ups.map(|(_, test)| outermost(&test.class)).collect();
    profiles
        .indexed()
        .map(|(index, test)| reaches(index) || classes.contains(outermost(&test.class)))
        .collect()
}
