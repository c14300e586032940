//! The files of a project other than classes and sources.

use std::collections::BTreeMap;

use jarlab_program::names::{ancestors, split_path};
use jarlab_program::{Program, StoredFile};

use crate::options::parse_level;
use crate::properties::read_pairs;
use crate::{Diagnostic, Options, places};

/// Build files are a few kilobytes.
const MAX_BUILD_FILE_BYTES: u64 = 4 << 20;

/// The documents of a project, by place.
pub struct Documents(pub BTreeMap<String, StoredFile>);

/// Reads a build file, or another file of settings.
pub fn read_text(file: &StoredFile) -> Result<String, Diagnostic> {
    let problem = |message| Diagnostic::about(&file.place(), message);
    if file.size() > MAX_BUILD_FILE_BYTES {
        return Err(problem(format!(
            "This file is over the limit of {} MB for a build file.",
            MAX_BUILD_FILE_BYTES >> 20
        )));
    }
    let bytes = file.read().map_err(|it| problem(it.message))?;
    Ok(Options::default().decode(&bytes))
}

impl Documents {
    pub(crate) fn of(program: &Program) -> Documents {
        let files = program.documents().map(|it| (it.path(), it.file()));
        Documents(files.collect())
    }

    pub fn text(&self, place: &str) -> Option<Result<String, Diagnostic>> {
        self.0.get(place).map(read_text)
    }

    /// Reads a file of Java properties. An unreadable file has none.
    pub(crate) fn properties(&self, place: &str) -> BTreeMap<String, String> {
        read_pairs(&self.text(place).and_then(Result::ok).unwrap_or_default())
    }

    pub(crate) fn property(&self, place: &str, key: &str) -> Option<String> {
        Some(self.properties(place).get(key)?.trim().to_owned())
    }

    /// What NetBeans or BlueJ has noted for a project around this place.
    pub(crate) fn editors_options(&self, place: &str) -> Options {
        let find = |name: &str, key: &str| {
            ancestors(place).find_map(|it| self.property(&format!("{it}{name}"), key))
        };
        let (netbeans, defaults) = ("nbproject/project.properties", Options::default());
        let encoding =
            find(netbeans, "source.encoding").or_else(|| find("package.bluej", "project.charset"));
        Options {
            level: find(netbeans, "javac.source")
                .and_then(|it| parse_level(&it))
                .unwrap_or(defaults.level),
            encoding: encoding.unwrap_or(defaults.encoding),
            ..defaults
        }
    }

    /// The folders that have a file of this name. A published JAR carries a copy of its POM, which builds nothing there.
    pub(crate) fn folders_with(&self, name: &str) -> Vec<&str> {
        let places = self.0.keys().map(|it| split_path(it));
        places
            .filter(|it| it.1 == name && !it.0.contains("META-INF/"))
            .map(|it| it.0)
            .collect()
    }

    pub fn under<'a>(
        &'a self,
        folder: &'a str,
    ) -> impl Iterator<Item = (&'a String, &'a StoredFile)> {
        self.0
            .range(folder.to_owned()..)
            .take_while(move |it| it.0.starts_with(folder))
    }
}

/// The places of a project's sources outside JARs, in order.
pub(crate) struct SourcePlaces(pub Vec<String>);

impl SourcePlaces {
    pub fn of(program: &Program) -> SourcePlaces {
        let mut places: Vec<_> = program.sources().map(|it| it.place()).collect();
        places.retain(|it| places::java_archive(it).is_none());
        places.sort();
        SourcePlaces(places)
    }

    pub fn under<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a String> {
        let later = &self.0[self.0.partition_point(|it| it.as_str() < folder)..];
        later.iter().take_while(move |it| it.starts_with(folder))
    }

    pub fn has_any(&self, folder: &str) -> bool {
        self.under(folder).next().is_some()
    }
}
