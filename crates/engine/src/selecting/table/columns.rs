//! Tells a table's columns by their headings.

use std::collections::BTreeSet;

use jarlab_order::formats::{Row, keyword};

pub const FEATURES: [&str; 3] = ["Function frequency", "Branches taken", "Block percentage"];

pub const NEEDED: &str = "A table of test profiles needs a row with the headings Test, Function frequency, Branches taken and Block percentage, in the order of its columns.";

/// For each feature: its usual headings, and the parts of any other that can mean it, in English, German, French,
/// Spanish and Chinese.
const FEATURE_WORDS: [(&[&str], &[&str]); 3] = [
    (
        &["functionfrequency", "calls", "ff"],
        &[
            "freq",
            "call",
            "aufruf",
            "häufigkeit",
            "fréq",
            "appel",
            "frecuencia",
            "llamada",
            "频率",
            "调用",
        ],
    ),
    (
        &["branchestaken", "branches", "bt"],
        &["branch", "zweig", "ramas", "分支"],
    ),
    (
        &["blockpercentage", "blocks", "bp"],
        &["bloc", "blöck", "bloque", "块"],
    ),
];
const NAME_WORDS: [&str; 10] = [
    "test",
    "testname",
    "testcase",
    "testcasename",
    "name",
    "tests",
    "testid",
    "tc",
    "id",
    "测试用例",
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
    pub depends_on: Option<usize>,
    pub title: Option<usize>,
    /// A long profile goes on in further columns.
    pub profile: Vec<usize>,
}

impl Columns {
    pub fn of(header: &Row) -> Columns {
        let cells = header
            .cells()
            .filter(|(_, text)| text.len() <= LONGEST_HEADING);
        // A percent sign, and what follows in brackets, is a unit.
        let words: Vec<_> = cells
            .map(|(column, text)| {
                (
                    column,
                    keyword(
                        text.split(['(', '[', '%'])
                            .find(|it| !it.trim().is_empty())
                            .unwrap_or(text),
                    ),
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
            depends_on: named(&["dependson"]),
            title: named(&["displayname"]),
            profile: profile.map(|it| it.0).collect(),
        }
    }

    /// The one column that is left when the features are known can only hold the names, whatever its heading.
    pub fn left_for_names(&self, header: &Row, first: Option<&Row>) -> Option<usize> {
        let known = [
            self.outcome,
            self.cost,
            self.class,
            self.unique_id,
            self.depends_on,
            self.title,
        ];
        let is_known = |column| {
            self.features.contains(&Some(column))
                || known.contains(&Some(column))
                || self.profile.contains(&column)
        };
        let filled = header.cells().chain(first.into_iter().flat_map(Row::cells));
        let left: BTreeSet<_> = filled.map(|it| it.0).filter(|&it| !is_known(it)).collect();
        left.first().copied().filter(|_| left.len() == 1)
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
