//! Which mutants there are, and what they are made into.
//!
//! In the fixtures, `//: a→b` after a line lists the mutants of private members on that line.

mod choosing;
mod compilers;
mod damage;
mod diffs;
mod duplicates;
mod effects;
mod exemptions;
mod exports;
mod javac;
mod operators;
mod real_suites;
mod rules;
mod uses;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jarlab_fixtures::Files;
use jarlab_mutation::{Catalogue, Family, MutantId, MutantSettings, Operator};
use jarlab_program::{InputFile, Program};

/// Sources by their paths from the root of the packages, and the classes that were made of them.
#[derive(Clone)]
struct Project {
    sources: Files,
    classes: Files,
}

/// What Java 8 can express.
static FOR_8: LazyLock<Project> =
    LazyLock::new(|| Project::compile(sources(&["classic"]), &["--release", "8"]));
static FOR_25: LazyLock<Project> =
    LazyLock::new(|| Project::compile(sources(&["classic", "modern"]), &[]));

fn sources(packages: &[&str]) -> Files {
    Files::fixture("mutants").only(|path| packages.iter().any(|it| path.starts_with(it)))
}

/// For member swaps alone.
fn settings(all_members: bool) -> MutantSettings {
    MutantSettings {
        operators: Family::Members.operators().collect(),
        all_members,
        ..MutantSettings::default()
    }
}

fn open(files: &Files) -> Program {
    let input = |(path, bytes): &(String, Vec<u8>)| InputFile::new(path.clone(), bytes.clone());
    Program::open(&files.0.iter().map(input).collect::<Vec<_>>()).unwrap()
}

impl Project {
    fn compile(sources: Files, options: &[&str]) -> Project {
        Project {
            classes: sources.compile(options),
            sources,
        }
    }

    fn files(&self) -> Files {
        Files::new()
            .with_tree("target/classes/", &self.classes)
            .with_tree("src/main/java/", &self.sources)
    }

    fn catalogue(&self, all_members: bool) -> Catalogue {
        Catalogue::new(&open(&self.files()), &settings(all_members)).unwrap()
    }

    fn catalogue_of(&self, operators: &str) -> Catalogue {
        let settings = MutantSettings {
            operators: Operator::parse_list(operators).unwrap(),
            ..MutantSettings::default()
        };
        Catalogue::new(&open(&self.files()), &settings).unwrap()
    }

    fn assert_as_annotated(&self, prefix: &str) {
        let catalogue = self.catalogue(false);
        assert_annotations_hold(&self.sources, prefix, &catalogue, |id| swap(&catalogue, id));
    }
}

/// The mutants of the files whose paths start so are those that their comments list.
fn assert_annotations_hold(
    sources: &Files,
    prefix: &str,
    catalogue: &Catalogue,
    name: impl Fn(MutantId) -> String,
) {
    let mut expected = BTreeMap::new();
    for (path, text) in &sources.only(|path| path.starts_with(prefix)).0 {
        for (line, number) in str::from_utf8(text).unwrap().lines().zip(1..) {
            expected.extend(
                line.split_once("//: ")
                    .map(|(_, swaps)| ((path.clone(), number), swaps.to_owned())),
            );
        }
    }
    assert!(!expected.is_empty());

    let mut ids: Vec<_> = catalogue.list.ids().collect();
    ids.sort_by_cached_key(|&id| catalogue.diff(id).span.start);
    let mut actual: BTreeMap<_, String> = BTreeMap::new();
    for id in ids {
        let diff = catalogue.diff(id);
        let Some(path) = diff
            .source
            .as_ref()
            .and_then(|it| it.strip_prefix("src/main/java/"))
        else {
            assert!(
                !catalogue
                    .list
                    .class(id)
                    .name
                    .replace('.', "/")
                    .starts_with(prefix),
                "not found in the source: {}",
                describe(catalogue, id)
            );
            continue;
        };
        if path.starts_with(prefix) {
            let swaps = actual
                .entry((path.to_owned(), diff.line.unwrap()))
                .or_default();
            *swaps = format!("{swaps} {}", name(id)).trim().to_owned();
        }
    }
    let places = expected.keys().chain(actual.keys());
    let differences: BTreeMap<_, _> = places
        .map(|it| (it, (expected.get(it), actual.get(it))))
        .filter(|(_, (a, b))| a != b)
        .collect();
    assert!(
        differences.is_empty(),
        "expected and actual: {differences:?}"
    );
}

fn swap(catalogue: &Catalogue, id: MutantId) -> String {
    format!(
        "{}→{}",
        catalogue.list.location(id).original,
        catalogue.list.mutant(id).replacement
    )
}

fn describe(catalogue: &Catalogue, id: MutantId) -> String {
    let (class, location) = (catalogue.list.class(id), catalogue.list.location(id));
    format!(
        "{}.{}:{} {}",
        class.name,
        location.method,
        location.line.unwrap_or(0),
        swap(catalogue, id)
    )
}

/// The mutants of a class that are written in a method.
fn mutants_in(catalogue: &Catalogue, class: &str, method: &str) -> Vec<MutantId> {
    let list = &catalogue.list;
    list.ids()
        .filter(|&id| list.class(id).name == class && list.location(id).method == method)
        .collect()
}

/// The first mutant whose line of source starts so.
fn mutant_at(catalogue: &Catalogue, class: &str, line: &str) -> MutantId {
    let mut ids = catalogue
        .list
        .ids()
        .filter(|&id| catalogue.list.class(id).name == class);
    ids.find(|&id| catalogue.diff(id).before.trim().starts_with(line))
        .unwrap()
}

/// The mutants that only one of the two has, by id. Those of the first are marked `-`.
fn differences(one: &Catalogue, other: &Catalogue) -> Vec<String> {
    let by_id = |catalogue: &Catalogue| -> BTreeMap<_, _> {
        catalogue
            .list
            .ids()
            .map(|id| {
                (
                    catalogue.list.mutant(id).id.clone(),
                    describe(catalogue, id),
                )
            })
            .collect()
    };
    let (one, other) = (by_id(one), by_id(other));
    let only =
        |sign: char, own: &BTreeMap<String, String>, others: &BTreeMap<String, String>| -> Vec<_> {
            own.iter()
                .filter(|it| !others.contains_key(it.0))
                .map(|it| format!("{sign}{}", it.1))
                .collect()
        };
    let mut all = [only('-', &one, &other), only('+', &other, &one)].concat();
    all.sort();
    all
}
