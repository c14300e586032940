//! Finds the tests that the user's names stand for.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::reach::Impact;
use crate::{Profiles, Reach, SelectionConstraints, Status, Test};

/// Each list of flags goes by [`Profiles::tests`].
pub struct Resolved {
    pub pinned: Vec<bool>,
    pub excluded: Vec<bool>,
    pub marked: Vec<bool>,
    pub impact: Impact,
    /// Whether the tests that a change cannot affect are excluded.
    pub follows_change: bool,
    pub unknown_tests: Vec<String>,
}

impl Resolved {
    pub fn new(profiles: &Profiles, constraints: &SelectionConstraints) -> Resolved {
        let mut unknown_tests = Vec::new();
        let [pinned, mut excluded, marked] = [
            &constraints.pinned,
            &constraints.excluded,
            &constraints.marked,
        ]
        .map(|names| find(profiles, names, &mut unknown_tests));
        let mut impact = Impact::of(profiles, &constraints.changed);
        let affected = (profiles.affected.as_ref()).filter(|_| !constraints.ignores_change);
        if let Some(affected) = affected {
            for (index, test) in profiles.tests.iter().enumerate() {
                let reach = &mut impact.reach[index];
                *reach = affected.get(&test.id).map_or(*reach, |it| *it.min(reach));
                excluded[index] |= *reach == Reach::None;
            }
        }
        Resolved {
            follows_change: affected.is_some(),
            pinned,
            excluded,
            marked,
            impact,
            unknown_tests,
        }
    }
}

fn find(profiles: &Profiles, names: &BTreeSet<String>, unknown: &mut Vec<String>) -> Vec<bool> {
    let wanted: FxHashSet<String> = names.iter().map(|name| dotted(name)).collect();
    let mut found = FxHashSet::default();
    let is_named = |test: &Test| {
        if wanted.is_empty() || test.status == Status::SetUp {
            return false;
        }
        let mut is_named = false;
        // Every spelling is tried, so that each name that fits counts as found.
        for (spelling, qualifier) in spellings(test) {
            let dots = spelling.match_indices('.').map(|(dot, _)| dot + 1);
            for start in dots.take_while(|&start| start <= qualifier).chain([0]) {
                if let Some(name) = wanted.get(&spelling[start..]) {
                    found.insert(name);
                    is_named = true;
                }
            }
        }
        is_named
    };
    let flags = profiles.tests.iter().map(is_named).collect();
    unknown.extend(
        names
            .iter()
            .filter(|name| !found.contains(&dotted(name)))
            .cloned(),
    );
    flags
}

/// Views and tools differ in what they put between a class, a nested class and a method.
fn dotted(name: &str) -> String {
    name.replace(['#', '$'], ".")
        .replace("::", ".")
        .replace(" › ", ".")
}

/// The test's spellings, each with the length of its start, of which any leading part may be left out.
fn spellings(test: &Test) -> Vec<(String, usize)> {
    let (id, class, Test { method, title, .. }) = (dotted(&test.id), dotted(&test.class), test);
    let qualifier = id.find(['(', '[']).unwrap_or(id.len());
    let mut spellings = vec![(id, qualifier)];
    let around = test
        .class
        .match_indices('$')
        .map(|(end, _)| &test.class[..end]);
    spellings.extend(
        around
            .chain([&*test.class])
            .map(|class| (dotted(class), class.len())),
    );
    let members = [
        method,
        title,
        title.trim_end_matches("()"),
        &format!("{method} {title}"),
    ];
    spellings
        .extend(members.map(|member| (format!("{class}.{}", dotted(member)), class.len() + 1)));
    spellings
}
