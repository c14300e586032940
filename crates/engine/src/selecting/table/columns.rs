//! Tells a table's columns by their headings.

use jarlab_order::formats::{Row, keyword};

pub const FEATURES: [&str; 3] = ["Function frequency", "Branches taken", "Block percentage"];

/// For each feature: its usual headings, and the parts of any other that can mean it.
const FEATURE_WORDS: [(&[&str], &[&str]); 3] = [
    (&["functionfrequency", "calls"], &["freq", "call"]),
    (&["branchestaken", "branches"], &["branch"]),
    (&["blockpercentage", "blocks"], &["block"]),
];
const NAME_WORDS: [&str; 8] = [
    "test",
    "testname",
    "testcase",
    "testcasename",
    "name",
    "tests",
    "testid",
    "id",
];
/// Anything longer is a sentence.
const LONGEST_HEADING: usize = 40;

pub struct Columns {
    pub name: Option<usize>,
    pub features: [Option<usize>; 3],
    pub outcome: Option<usize>,
    pub cost: Option<usize>,
    pub class: Option<usize>,
    pub method: Option<usize>,
    pub unique_id: Option<usize>,
    /// A long profile goes on in further columns.
    pub profile: Vec<usize>,
}

impl Columns {
    pub fn of(header: &Row) -> Columns {
        let cells = header
            .cells()
            .filter(|(_, text)| text.len() <= LONGEST_HEADING);
        // What follows in brackets is a unit.
        let words: Vec<_> = cells
            .map(|(column, text)| {
                (
                    column,
                    keyword(text.split(['(', '[']).next().unwrap_or(text)),
                )
            })
            .collect();
        let named = |names: &[&str]| {
            names
                .iter()
                .find_map(|name| words.iter().find(|it| it.1 == *name))
                .map(|it| it.0)
        };
        let holding = |parts: &[&str]| {
            let found = words
                .iter()
                .filter(|(_, word)| parts.iter().any(|part| word.contains(part)));
            found.map(|it| it.0).collect::<Vec<_>>()
        };
        let only = |parts| {
            Some(holding(parts))
                .filter(|found| found.len() == 1)
                .map(|found| found[0])
        };
        let mut features = FEATURE_WORDS.map(|(names, parts)| named(names).or_else(|| only(parts)));
        for (one, other) in [(0, 1), (0, 2), (1, 2)] {
            if features[one] == features[other] {
                features[other] = None;
            }
        }
        let profile = words
            .iter()
            .filter(|(_, word)| word.trim_end_matches(|it: char| it.is_ascii_digit()) == "profile");
        Columns {
            name: named(&NAME_WORDS)
                .or_else(|| only(&["test"]).filter(|it| !features.contains(&Some(*it)))),
            features,
            outcome: named(&["outcome", "result", "status"]),
            cost: named(&["cost", "steps", "time", "duration", "seconds"]),
            class: named(&["class", "classname", "testclass"]),
            method: named(&["method", "methodname", "testmethod"]),
            unique_id: named(&["uniqueid"]),
            profile: profile.map(|it| it.0).collect(),
        }
    }
}

/// One of the four columns may be missing, so that the user can be told which.
pub fn likeness(row: &Row) -> Option<usize> {
    let columns = Columns::of(row);
    Some(
        columns
            .features
            .iter()
            .chain([&columns.name])
            .flatten()
            .count(),
    )
    .filter(|&found| found >= 3)
}
