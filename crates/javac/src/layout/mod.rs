//! The modules that build files and conventions declare: where their sources lie, and how they are compiled.

mod eclipse;
mod gradle;
mod maven;
mod pom;
mod surefire;
mod xml;

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobSet};
use jarlab_program::{Program, StoredFile};

pub(crate) use gradle::is_build_logic;
pub use surefire::Surefire;

use crate::options::parse_level;
use crate::{Diagnostic, Options, places};

/// Build files are a few kilobytes.
const MAX_BUILD_FILE_BYTES: u64 = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Application,
    /// Tests may lie among the application's sources.
    Mixed,
    Tests,
}

impl Kind {
    /// Within the project's folder. From these the classes get their roles.
    pub fn output(self) -> &'static str {
        match self {
            Kind::Application => "target/classes/",
            Kind::Mixed => "bin/",
            Kind::Tests => "target/test-classes/",
        }
    }
}

/// The files under a folder that pass Ant's patterns.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    pub folder: String,
    includes: GlobSet,
    excludes: GlobSet,
}

impl Tree {
    pub fn whole(folder: String) -> Tree {
        Tree {
            folder,
            ..Tree::default()
        }
    }

    fn new(folder: String, includes: &[String], excludes: &[String]) -> Tree {
        let glob = |pattern: &String| {
            let pattern =
                pattern.replace('\\', "/") + if pattern.ends_with('/') { "**" } else { "" };
            GlobBuilder::new(pattern.trim_start_matches('/'))
                .literal_separator(true)
                .build()
                .ok()
        };
        let set = |patterns: &[String]| {
            GlobSet::new(patterns.iter().filter_map(glob)).unwrap_or_default()
        };
        Tree {
            folder,
            includes: set(includes),
            excludes: set(excludes),
        }
    }

    /// The file's path within the folder.
    pub fn takes<'a>(&self, place: &'a str) -> Option<&'a str> {
        let path = place.strip_prefix(&self.folder)?;
        let is_included = self.includes.is_empty() || self.includes.is_match(path);
        (is_included && !self.excludes.is_match(path)).then_some(path)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Resources {
    pub tree: Tree,
    /// A folder within the output.
    pub target: String,
    pub is_filtered: bool,
}

/// The application's or the tests' share of a module.
#[derive(Clone, Debug)]
pub(crate) struct Half {
    pub kind: Kind,
    pub sources: Vec<Tree>,
    pub resources: Vec<Resources>,
    pub options: Options,
}

#[derive(Clone, Debug)]
pub(crate) struct Module {
    pub folder: String,
    pub halves: [Half; 2],
    /// As `group:artifact:version`, without the project's own modules.
    pub dependencies: Vec<String>,
    /// How to collect those, in a sentence.
    pub remedy: &'static str,
    /// What `${…}` stands for in filtered resources.
    pub properties: pom::Properties,
    pub surefire: Surefire,
}

/// The files other than classes and sources, by place.
pub(crate) struct Documents(pub BTreeMap<String, StoredFile>);

impl Documents {
    pub fn text(&self, place: &str) -> Option<Result<String, Diagnostic>> {
        let file = self.0.get(place)?;
        if file.size() > MAX_BUILD_FILE_BYTES {
            let message = format!(
                "This file is over the limit of {} MB for a build file.",
                MAX_BUILD_FILE_BYTES >> 20
            );
            return Some(Err(Diagnostic::about(place, message)));
        }
        let bytes = file
            .read()
            .map_err(|it| Diagnostic::about(place, it.message));
        Some(bytes.map(|it| Options::default().decode(&it)))
    }

    /// A value of a file of Java properties.
    fn property(&self, place: &str, key: &str) -> Option<String> {
        let text = self.text(place)?.ok()?;
        let mut pairs = text.lines().filter_map(|line| line.split_once('='));
        pairs
            .find(|it| it.0.trim() == key)
            .map(|it| it.1.trim().to_owned())
    }

    /// What NetBeans or BlueJ has noted for a project around this place.
    fn editors_options(&self, place: &str) -> Options {
        let find = |name: &str, key: &str| {
            places::around(place).find_map(|it| self.property(&format!("{it}{name}"), key))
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
    fn folders_with(&self, name: &str) -> Vec<&str> {
        let places = self.0.keys().map(|it| places::split(it));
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

pub struct Layout {
    pub(crate) modules: Vec<Module>,
    /// Of build files that cannot be read.
    pub problems: Vec<Diagnostic>,
    pub(crate) documents: Documents,
    /// What all modules with tests have in common.
    pub surefire: Surefire,
}

impl Layout {
    pub fn of(program: &Program) -> Layout {
        let documents = Documents(
            program
                .documents()
                .map(|it| (it.path(), it.file()))
                .collect(),
        );
        let mut sources: Vec<_> = program.sources().map(|it| it.place()).collect();
        sources.retain(|it| places::java_archive(it).is_none());
        sources.sort();
        let is_filled = |half: &Half| {
            half.sources.iter().any(|tree| {
                let next = sources.get(sources.partition_point(|it| *it < tree.folder));
                next.is_some_and(|it| it.starts_with(&tree.folder))
            })
        };
        let has_sources = |module: &Module| module.halves.iter().any(is_filled);
        let mut problems = Vec::new();
        let (mut modules, mut settled) = (Vec::new(), Vec::new());
        for (root, reactor) in maven::reactors(&documents, &mut problems) {
            if reactor.iter().any(has_sources) {
                settled.push(root);
                modules.extend(reactor);
            }
        }
        // What lies in a Maven build, or among another module's sources, is an example or a test's data.
        let others = gradle::modules(&sources, &documents)
            .into_iter()
            .chain(eclipse::modules(&documents, &mut problems));
        for module in others.filter(has_sources) {
            if !settled.iter().any(|it| module.folder.starts_with(it))
                && modules.iter().all(|it| it.folder != module.folder)
            {
                settled.push(format!("{}src/", module.folder));
                modules.push(module);
            }
        }
        let tested = modules.iter().filter(|it| is_filled(&it.halves[1]));
        Layout {
            surefire: tested
                .map(|it| it.surefire.clone())
                .reduce(Surefire::shared_with)
                .unwrap_or_default(),
            modules,
            problems,
            documents,
        }
    }

    /// For a source at this place, which need not exist.
    pub fn options_for(&self, place: &str) -> Options {
        let around = self
            .modules
            .iter()
            .filter(|it| place.starts_with(&it.folder));
        let Some(module) = around.max_by_key(|it| it.folder.len()) else {
            return self.documents.editors_options(place);
        };
        let [application, tests] = &module.halves;
        let is_applications = application
            .sources
            .iter()
            .any(|it| it.takes(place).is_some());
        let is_tests = tests.sources.iter().any(|it| it.takes(place).is_some());
        if is_applications && !is_tests {
            application
        } else {
            tests
        }
        .options
        .clone()
    }
}
