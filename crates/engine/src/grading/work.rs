//! Sorts the sources of one hand-in into its tests and its own version of the application.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::java_text::pieces;
use jarlab_program::names::{last_name, parent_of, stem};
use jarlab_program::{InputFile, Program, limits};

use super::reference::Reference;
use crate::compiling::source;
use crate::compiling::{Header, Options, Source, public_type};
use crate::editing::java_sources;
use crate::exercise::{Answers, Exercise};

pub const TEST_RESOURCES: &str = "src/test/resources/";

/// Each source's place is its path from the root of the packages, whatever the student called the file.
pub struct Work {
    /// Each with the student's other classes that it names.
    pub tests: Vec<Source>,
    pub code: Vec<Source>,
    /// The tests' resources, by their paths from the root of the class path.
    pub resources: Vec<InputFile>,
    /// Where the hand-in has two versions of a class, which of them counts. Also what an exercise does not allow.
    pub doubts: Vec<String>,
    pub answers: Answers,
}

struct Written {
    place: String,
    text: String,
    is_test: bool,
}

/// By the name of each one's main class, with slashes.
type Sources = BTreeMap<String, Written>;

impl Work {
    /// `edited` are texts that replace their namesakes.
    pub fn of(
        files: &[InputFile],
        edited: &[String],
        reference: &Reference,
        exercise: Option<&Exercise>,
    ) -> Result<Work, String> {
        let program = Program::open(files).map_err(|it| it.to_string())?;
        let (application, answers) = (&reference.classes, Answers::among(&program)?);
        let (mut sources, mut doubts) = read_sources(&program, edited)?;
        if sources.is_empty() && (answers.is_none() || exercise.is_none()) {
            let damage = program.warnings().first().map(ToString::to_string);
            return Err(damage.unwrap_or_else(|| "The hand-in has no Java sources.".to_owned()));
        }
        // The page's hand-ins hold only what has changed, and it lets no given class move.
        if answers.is_none() || exercise.is_none() {
            check_packages(&sources, application)?;
        }
        if let Some(exercise) = exercise {
            doubts.extend(keep_allowed(&mut sources, reference, exercise));
            let titles = answers.iter().map(|it| &it.exercise);
            let others = titles.filter(|it| **it != exercise.title);
            doubts.extend(others.map(|it| format!("It was made for the exercise “{it}”.")));
        }
        let (code, own): (Vec<_>, Vec<_>) =
            sources.keys().partition(|it| application.contains(*it));
        let tests = Vec::from_iter(own.iter().copied().filter(|it| sources[*it].is_test));
        let resources = program
            .documents()
            .filter(|_| exercise.is_none_or(|it| it.allows_new_files))
            .filter(|it| it.size() <= limits::MAX_DOCUMENT_BYTES);
        let resources = resources.filter_map(|it| {
            Some(InputFile::new(
                it.path().split_once(TEST_RESOURCES)?.1,
                it.read().ok()?,
            ))
        });
        Ok(Work {
            tests: with_named(tests, &own, &sources),
            code: with_named(code, &own, &sources),
            resources: resources.collect(),
            doubts,
            answers: answers.unwrap_or_default(),
        })
    }
}

/// Takes out the sources that are as they were given, and those that the exercise does not allow. Names the latter.
fn keep_allowed(sources: &mut Sources, reference: &Reference, exercise: &Exercise) -> Vec<String> {
    let mut doubts = Vec::new();
    sources.retain(|class, written| {
        let path = format!("{class}.java");
        let given = (reference.sources.get(&path)).or(reference.test_sources.get(&path));
        if given.is_some_and(|it| it.lines().eq(written.text.lines())) {
            return false;
        }
        written.is_test |= reference.tests.contains(class);
        let is_given = |it: &String| reference.classes.contains(it) || reference.tests.contains(it);
        let types = |text: &str| Header::of(text, "").types;
        let own_types = given.map(|it| types(it)).unwrap_or_default();
        let is_taken = |it: &String| it != class && is_given(it) && !own_types.contains(it);
        let is_allowed = exercise.allows_edit(&path, is_given(class))
            && !types(&written.text).iter().any(is_taken);
        let name = last_name(&path);
        doubts.extend((!is_allowed).then(|| {
            format!("The exercise does not allow your own {name}, so that does not count.")
        }));
        is_allowed
    });
    doubts
}

fn read_sources(program: &Program, edited: &[String]) -> Result<(Sources, Vec<String>), String> {
    let mut files = Vec::from_iter(java_sources(program));
    // Of two copies, the one in a backup folder usually has the longer path.
    files.sort_by_key(|it| (!it.place().contains("src/"), it.place().len()));
    let (mut sources, mut doubts) = (Sources::new(), Vec::new());
    for file in files {
        let (place, bytes) = (file.place(), file.read().map_err(|it| it.to_string())?);
        let Some((name, written)) = Written::of(place.clone(), Options::default().decode(&bytes))
        else {
            continue;
        };
        match sources.get(&name) {
            Some(first)
                if first
                    .text
                    .split_whitespace()
                    .eq(written.text.split_whitespace()) => {}
            Some(first) => doubts.push(format!(
                "There are two versions of {}. {} counts, and {place} does not.",
                last_name(&name),
                first.place
            )),
            None => _ = sources.insert(name, written),
        }
    }
    sources.extend(
        edited
            .iter()
            .filter_map(|it| Written::of("src/test/".to_owned(), it.clone())),
    );
    Ok((sources, doubts))
}

impl Written {
    /// With the class that javac wants the file to be named after.
    fn of(place: String, text: String) -> Option<(String, Written)> {
        let (header, file) = (
            Header::of(&text, stem(last_name(&place))),
            stem(last_name(&place)),
        );
        let types = || header.types.iter();
        let main = public_type(&header, &text)
            .or(types().find(|it| last_name(it) == file))
            .or(types().next());
        let name = main.filter(|it| !it.ends_with("-info"))?.clone();
        let is_test = place.contains("src/test/")
            || header.is_test()
            || text.contains("@org.junit")
            || name.ends_with("Test") && pieces(&text).any(|it| it.1 == "extends");
        Some((
            name,
            Written {
                place,
                text,
                is_test,
            },
        ))
    }
}

/// The tests of a student who has moved the application would run on the student's own copy, and not on the reference.
fn check_packages(sources: &Sources, application: &BTreeSet<String>) -> Result<(), String> {
    let package = |class: &str| match parent_of(class) {
        "" => "no package".to_owned(),
        package => format!("the package {}", package.replace('/', ".")),
    };
    let own = sources
        .iter()
        .filter(|it| !it.1.is_test && !application.contains(it.0));
    for (class, _) in own {
        let mut missing = application.iter().filter(|it| !sources.contains_key(*it));
        if let Some(namesake) = missing.find(|it| last_name(it) == last_name(class)) {
            return Err(format!(
                "{} is in {}, and the reference has it in {}.",
                last_name(class),
                package(class),
                package(namesake)
            ));
        }
    }
    Ok(())
}

/// The sources of `first`, and of those among `others` that they name, directly or not.
fn with_named<'a>(first: Vec<&'a String>, others: &[&'a String], sources: &Sources) -> Vec<Source> {
    let (mut chosen, mut unread) = (BTreeSet::from_iter(first.clone()), first);
    while let Some(class) = unread.pop() {
        let words = BTreeSet::from_iter(pieces(&sources[class].text).map(|it| it.1));
        unread.extend(
            others
                .iter()
                .filter(|it| words.contains(last_name(it)) && chosen.insert(it)),
        );
    }
    let source = |name: &String| source(&format!("{name}.java"), &sources[name].text);
    chosen.into_iter().map(source).collect()
}
