//! The order of Maven's versions, and its ranges of them.

use std::cmp::Ordering;

/// Each row comes before the next. Any other word comes after all of them.
const QUALIFIERS: [&[&str]; 7] = [
    &["alpha", "a"],
    &["beta", "b"],
    &["milestone", "m"],
    &["rc", "cr"],
    &["snapshot"],
    &["", "ga", "final", "release"],
    &["sp"],
];
const RELEASE: Item = Item::Qualifier(5, String::new());

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Qualifier(usize, String),
    Number(u64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Version(Vec<Item>);

impl Version {
    pub fn of(text: &str) -> Version {
        let (text, mut items) = (text.trim().to_lowercase(), Vec::new());
        let trim = |items: &mut Vec<Item>| {
            while items
                .pop_if(|it| *it == Item::Number(0) || *it == RELEASE)
                .is_some()
            {}
        };
        for word in text.split(['.', '-', '_']) {
            for run in word
                .as_bytes()
                .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
            {
                let run = String::from_utf8_lossy(run);
                if let Ok(number) = run.parse() {
                    items.push(Item::Number(number));
                    continue;
                }
                trim(&mut items);
                items.push(match QUALIFIERS.iter().position(|it| it.contains(&&*run)) {
                    Some(rank) => Item::Qualifier(rank, String::new()),
                    None => Item::Qualifier(QUALIFIERS.len(), run.into_owned()),
                });
            }
        }
        trim(&mut items);
        // So that a release follows its candidates.
        items.push(RELEASE);
        Version(items)
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Version) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Version) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Whether the requirement stands for several versions: a range, Gradle's `1.+`, or the latest.
pub(super) fn is_open(wanted: &str) -> bool {
    wanted.starts_with(['[', '(']) || wanted.ends_with('+') || is_latest(wanted)
}

fn is_latest(wanted: &str) -> bool {
    matches!(
        wanted,
        "LATEST" | "RELEASE" | "latest.release" | "latest.integration"
    )
}

/// `wanted` is a union of ranges such as `[1.2,2),[3,)`, or a prefix such as `1.+`.
pub(crate) fn is_within(version: &str, wanted: &str) -> bool {
    if let Some(prefix) = wanted.strip_suffix('+') {
        return version.starts_with(prefix);
    }
    let version = Version::of(version);
    let holds = |range: &str| {
        let range = range.trim_start_matches([',', ' ']);
        let bounds = range.trim_matches(['[', ']', '(', ')']);
        let (low, high) = bounds.split_once(',').unwrap_or((bounds, bounds));
        let passes = |bound: &str, side: Ordering, is_closed: bool| {
            let order = version.cmp(&Version::of(bound));
            bound.trim().is_empty() || order == side || is_closed && order.is_eq()
        };
        !range.is_empty()
            && passes(low, Ordering::Greater, range.starts_with('['))
            && passes(high, Ordering::Less, range.ends_with(']'))
    };
    is_latest(wanted) || wanted.split_inclusive([']', ')']).any(holds)
}
