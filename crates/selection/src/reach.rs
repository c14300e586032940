//! Which tests a changed class can affect. In doubt a test counts, which only costs time.
//!
//! Each test class starts with fresh static fields, but its tests share them. A profile credits a static initialiser
//! or a cache to the test that happened to fill it, so whatever one test reaches can affect the rest of its class.

use std::collections::BTreeSet;

use jarlab_program::names::outermost;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::{Profiles, Status, TestIndex};

/// The ways in which a test can depend on a change, from the surest to none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Reach {
    /// The test calls a changed class, or the set-up of its class does.
    Call,
    /// The test runs code that names a changed constant or interface, or that another test of its class ran on its way
    /// to the change.
    SharedCode,
    /// Another test of the same class reaches the change, and may leave something in a static field.
    SharedTestClass,
    None,
}

impl Reach {
    pub const ALL: [Reach; 4] = [
        Reach::Call,
        Reach::SharedCode,
        Reach::SharedTestClass,
        Reach::None,
    ];
}

pub struct Impact {
    /// How each test depends on the change.
    pub reach: Vec<Reach>,
    /// Whether each function has changed.
    pub is_changed: Vec<bool>,
    /// The names that lead to no test.
    pub unreached: Vec<String>,
}

impl Impact {
    pub fn of(profiles: &Profiles, names: &BTreeSet<String>) -> Impact {
        let mut impact = Impact {
            reach: vec![Reach::None; profiles.tests.len()],
            is_changed: vec![false; profiles.functions.len()],
            unreached: Vec::new(),
        };
        if names.is_empty() {
            return impact;
        }
        let rows: Vec<_> = profiles
            .indexed()
            .map(|(test, _)| classes_run_by(profiles, test))
            .collect();
        let run: FxHashSet<&str> = rows.iter().flatten().copied().collect();
        let known = run
            .iter()
            .copied()
            .chain(profiles.static_users.keys().map(String::as_str));
        let (mut changed, mut users) = (FxHashSet::default(), FxHashSet::default());
        for name in names {
            let change = Change::new(name);
            let meant: Vec<_> = known
                .clone()
                .filter(|class| change.includes(class))
                .collect();
            let affected = with_static_users(profiles, meant.clone());
            impact
                .unreached
                .extend(affected.is_disjoint(&run).then(|| name.clone()));
            changed.extend(meant);
            users.extend(affected);
        }
        for (function, is_changed) in profiles.functions.iter().zip(&mut impact.is_changed) {
            *is_changed = changed.contains(function.class.as_str());
        }
        let own_reach = |classes: &FxHashSet<&str>| match classes {
            _ if !classes.is_disjoint(&changed) => Reach::Call,
            _ if !classes.is_disjoint(&users) => Reach::SharedCode,
            _ => Reach::None,
        };
        impact.reach = rows.iter().map(own_reach).collect();
        spread_within_test_classes(profiles, &rows, &mut impact.reach);
        impact
    }
}

/// The classes whose methods a test calls, with the test's own.
fn classes_run_by(profiles: &Profiles, test: TestIndex) -> FxHashSet<&str> {
    let called = profiles
        .called(test)
        .map(|it| profiles.functions[it.0 as usize].class.as_str());
    called.chain([profiles.test(test).class.as_str()]).collect()
}

/// A constant can be made of another, so users of users count too.
fn with_static_users<'a>(profiles: &'a Profiles, mut classes: Vec<&'a str>) -> FxHashSet<&'a str> {
    let mut found = FxHashSet::default();
    while let Some(class) = classes.pop() {
        if found.insert(class) {
            classes.extend(
                profiles
                    .static_users
                    .get(class)
                    .into_iter()
                    .flatten()
                    .map(String::as_str),
            );
        }
    }
    found
}

/// What the rows of one test class that reach a change pass on to its other tests.
struct SharedState<'a> {
    /// What every test of the class has at least.
    reach: Reach,
    /// The classes of the application that those rows ran, any of which may hold a result.
    holders: FxHashSet<&'a str>,
}

fn spread_within_test_classes(profiles: &Profiles, rows: &[FxHashSet<&str>], reach: &mut [Reach]) {
    let mut states = FxHashMap::default();
    for ((test, classes), &own) in profiles.tests.iter().zip(rows).zip(&*reach) {
        // A table's names need not tell a class.
        if own != Reach::None && !test.class.is_empty() {
            let state = states.entry(outermost(&test.class)).or_insert(SharedState {
                reach: Reach::SharedTestClass,
                holders: FxHashSet::default(),
            });
            state
                .holders
                .extend(classes.iter().filter(|&&class| class != test.class));
            if test.status == Status::SetUp {
                state.reach = state.reach.min(own);
            }
        }
    }
    for ((test, classes), own) in profiles.tests.iter().zip(rows).zip(reach) {
        if let Some(state) = states.get(outermost(&test.class)) {
            let shares_code = !classes.is_disjoint(&state.holders);
            *own = (*own).min(state.reach).min(if shares_code {
                Reach::SharedCode
            } else {
                Reach::None
            });
        }
    }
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
