//! Sorts the sources of one hand-in into its tests and its own version of the application.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::java_text::pieces;
use jarlab_program::names::{last_name, stem};
use jarlab_program::{InputFile, Program};

use crate::compiling::{Header, Options, Source};
use crate::editing::java_sources;

/// Each source's place is its path from the root of the packages, whatever the student called the file.
pub struct Work {
    /// With the helpers that they name.
    pub tests: Vec<Source>,
    pub code: Vec<Source>,
}

struct Written {
    text: String,
    header: Header,
    lies_among_tests: bool,
}

impl Work {
    /// `application` has the reference's outermost classes, with slashes. `edited` are texts that replace their namesakes.
    pub fn of(
        files: &[InputFile],
        edited: &[String],
        application: &BTreeSet<String>,
    ) -> Result<Work, String> {
        let program = Program::open(files).map_err(|it| it.to_string())?;
        let mut files = Vec::from_iter(java_sources(&program));
        // Of two copies, the one in a backup folder usually has the longer path.
        files.sort_by_key(|it| (!it.place().contains("src/"), it.place().len()));
        let read = files.iter().map(|file| {
            let bytes = file.read().map_err(|it| it.to_string())?;
            Ok::<_, String>((file.place(), Options::default().decode(&bytes)))
        });
        let edited = edited
            .iter()
            .map(|it| Ok(("src/test/".to_owned(), it.clone())));
        let mut sources = BTreeMap::new();
        for source in edited.chain(read) {
            let (place, text) = source?;
            let header = Header::of(&text, stem(last_name(&place)));
            let is_namesake = |it: &&String| last_name(it) == stem(last_name(&place));
            let is_public =
                |it: &&String| text.contains(&format!("public class {}", last_name(it)));
            let types = || header.types.iter();
            let main = types()
                .find(is_public)
                .or(types().find(is_namesake))
                .or(types().next());
            if let Some(main) = main.filter(|it| !it.ends_with("-info")).cloned() {
                let lies_among_tests = place.contains("src/test/");
                sources.entry(main).or_insert(Written {
                    text,
                    header,
                    lies_among_tests,
                });
            }
        }
        if sources.is_empty() {
            let damage = program.warnings().first().map(ToString::to_string);
            return Err(damage.unwrap_or_else(|| "The hand-in has no Java sources.".to_owned()));
        }

        let is_own = |name: &String| !application.contains(name);
        let is_test = |it: &Written| {
            it.lies_among_tests || it.header.is_test() || it.text.contains("@org.junit")
        };
        let mut tests = BTreeSet::from_iter(
            sources
                .iter()
                .filter(|it| is_own(it.0) && is_test(it.1))
                .map(|it| it.0),
        );
        let code = Vec::from_iter(sources.keys().filter(|it| !tests.contains(it)));
        let mut unread = Vec::from_iter(tests.clone());
        while let Some(test) = unread.pop() {
            let words = BTreeSet::from_iter(pieces(&sources[test].text).map(|it| it.1));
            let helpers = sources
                .keys()
                .filter(|it| is_own(it) && words.contains(last_name(it)));
            unread.extend(helpers.filter(|it| tests.insert(it)));
        }
        let source = |name: &String| Source {
            place: format!("{name}.java"),
            bytes: sources[name].text.clone().into(),
        };
        let has_code = code.iter().any(|it| !is_own(it));
        Ok(Work {
            tests: tests.into_iter().map(source).collect(),
            code: code.into_iter().filter(|_| has_code).map(source).collect(),
        })
    }
}
