//! What some further files mean to a project that has its files already.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::java_text::declared_package;
use jarlab_program::names::{last_name, parent_of, stem};
use jarlab_program::{PartId, Program, StoredClass, StoredFile};
use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::roots::root_of;
use crate::compiling::{Diagnostic, Report};
use crate::selecting::find_profile_table;
use crate::settings_file::SETTINGS_FILE;
use crate::source::find_graph;
use crate::{EngineError, InputFile};

/// The ends of the names of files that a build or the class library reads without the code naming them.
const CONFIGURATION: [&str; 7] = [
    "pom.xml",
    ".gradle",
    ".gradle.kts",
    ".toml",
    ".classpath",
    ".iml",
    ".properties",
];
/// The code is searched once for each name, and a folder may have thousands.
const MOST_NAMES: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Relation {
    /// The new files and folders that the project has no use for, each with a message that names it.
    pub unusable: BTreeMap<String, String>,
    /// Whether the new files are single sources, each with a namesake in the project.
    pub are_mended_sources: bool,
    /// Whether they hold a library that the compiler missed.
    pub supply_library: bool,
    /// The paths of the project's single sources whose classes the new folders and archives hold too.
    pub superseded: BTreeSet<String>,
}

impl Relation {
    /// `report` says how the project's sources were compiled.
    pub fn of(
        kept: &[InputFile],
        report: Option<&Report>,
        new: &[InputFile],
    ) -> Result<Relation, EngineError> {
        let (before, added) = (Program::open(kept)?, Program::open(new)?);
        let has_namesake = |file: &StoredFile| {
            let mut others = before.sources().filter(|it| name_of(it) == name_of(file));
            others.any(|it| class_of(&it) == class_of(file))
        };
        Ok(Relation {
            unusable: unusable(kept, &before, new)?,
            are_mended_sources: new.iter().all(|it| is_single_source(&it.path))
                && added.sources().count() == new.len()
                && added.sources().all(|it| has_namesake(&it)),
            supply_library: report.is_some_and(|it| supplies(it, new, &added)),
            superseded: superseded(kept, &added),
        })
    }
}

/// A Java source that was chosen by itself, not within a folder or an archive.
pub fn is_single_source(path: &str) -> bool {
    !path.contains('/') && path.to_ascii_lowercase().ends_with(".java")
}

fn name_of(file: &StoredFile) -> &str {
    last_name(file.path())
}

/// `shop/Cart` for a `Cart.java` of the package `shop`, wherever it lies.
fn class_of(source: &StoredFile) -> Option<String> {
    let bytes = source.read().ok()?;
    Some(declared_package(&String::from_utf8_lossy(&bytes)) + stem(source.path()))
}

fn classes(program: &Program) -> impl Iterator<Item = &StoredClass> {
    (0..program.parts().len() as u32).flat_map(|part| program.classes_of(PartId(part)))
}

fn has_code(program: &Program) -> bool {
    (program.parts().iter()).any(|part| part.classes + part.sources > 0)
}

fn supplies(report: &Report, files: &[InputFile], added: &Program) -> bool {
    let missing = report.errors.iter().filter_map(Diagnostic::missing_package);
    let missing: BTreeSet<_> = missing.map(|it| it.replace('.', "/")).collect();
    // A static import or a nested class has javac take a class for a package.
    let is_missed = |class: &StoredClass| {
        let package = parent_of(class.name());
        missing.contains(package) || missing.contains(class.name())
    };
    report.misses_any(files.iter().map(|it| &it.path)) || classes(added).any(is_missed)
}

/// The files are asked and not their program, where a single source has taken its namesake's place.
fn superseded(kept: &[InputFile], added: &Program) -> BTreeSet<String> {
    let is_renewed = |single: &StoredFile| {
        let class = class_of(single);
        let mut namesakes = added.sources().filter(|it| name_of(it) == name_of(single));
        namesakes.any(|it| class_of(&it) == class)
            || classes(added).any(|it| Some(it.name()) == class.as_deref())
    };
    let singles = kept.iter().filter(|it| is_single_source(&it.path));
    let singles = singles.map(|it| StoredFile::new(&it.path, it.bytes.clone()));
    singles.filter(is_renewed).map(|it| it.place()).collect()
}

fn unusable(
    kept: &[InputFile],
    before: &Program,
    new: &[InputFile],
) -> Result<BTreeMap<String, String>, EngineError> {
    let mut roots = BTreeMap::<_, Vec<_>>::new();
    for file in new {
        let files = roots.entry(root_of(&file.path)).or_default();
        files.push(file.clone());
    }
    let graph = (!before.has_classes()).then(|| find_graph(before).ok());
    let graph = graph.flatten();
    let is_of_code = graph.is_none() && has_code(before);
    let mut unusable = BTreeMap::new();
    let mut data = Vec::new();
    for (root, files) in roots {
        let own = Program::open(&files)?;
        match (has_code(&own), &graph) {
            (true, Some(graph)) => {
                let reason = format!(
                    "This project’s graph comes from {}, and classes would take its place. Open them as a new project.",
                    graph.files.join(", ")
                );
                unusable.insert(root, reason);
            }
            (true, None) => {}
            (false, _) if is_of_code && root.eq_ignore_ascii_case(SETTINGS_FILE) => {}
            (false, _) if is_of_code && is_resource(root, &own, before) => {}
            (false, _) => data.push((root, own)),
        }
    }
    if !data.is_empty() {
        let is_data = |file: &&InputFile| data.iter().any(|it| it.0 == root_of(&file.path));
        let new = Vec::from_iter(new.iter().filter(is_data).cloned());
        let is_replaced = |file: &&InputFile| new.iter().any(|it| it.path == file.path);
        let staying = kept.iter().filter(|it| !is_replaced(it)).cloned();
        let all = Program::open(&Vec::from_iter(staying.chain(new.clone())))?;
        let mut used = Vec::from_iter(find_profile_table(&all)?.map(|it| it.path));
        let graph = (!is_of_code).then(|| find_graph(&all));
        used.extend(graph.iter().flatten().flat_map(|it| it.files.clone()));
        for (root, own) in data {
            if used.iter().any(|path| root_of(path) == root) {
                continue;
            }
            let reason = match (find_graph(&own), &graph) {
                (Ok(_) | Err(EngineError::Format(_)), None) => {
                    "It holds a class graph, or a part of one, and this project’s graph comes from its classes.".to_owned()
                }
                (Ok(_) | Err(EngineError::Format(_)), Some(Err(refusal))) => refusal.to_string(),
                (Ok(_) | Err(EngineError::Format(_)), Some(Ok(_))) => {
                    "It adds nothing to this project’s graph.".to_owned()
                }
                (Err(refusal), _) => refusal.to_string(),
            };
            unusable.insert(root, reason);
        }
    }
    let message = |(root, reason): (&str, String)| {
        (root.to_owned(), format!("{root} was not added. {reason}"))
    };
    Ok(unusable.into_iter().map(message).collect())
}

/// Whether the build or the tests may read these files, which hold no code.
fn is_resource(root: &str, own: &Program, project: &Program) -> bool {
    let paths = Vec::from_iter(own.documents().map(|it| it.path()));
    if paths.is_empty() {
        return false;
    }
    let known: BTreeSet<_> = project.documents().map(|it| it.path()).collect();
    let is_read = |path: &String| {
        CONFIGURATION.iter().any(|it| path.ends_with(it))
            || path.contains('/') && known.contains(path)
    };
    if root.to_ascii_lowercase().ends_with(".jar") || paths.iter().any(is_read) {
        return true;
    }
    let folder = format!("{root}/");
    let names = paths.iter().take(MOST_NAMES).map(|it| last_name(it));
    let finders = Vec::from_iter(names.chain([folder.as_str()]).map(memmem::Finder::new));
    let code = classes(project).map(StoredClass::file);
    let mut code = project
        .sources()
        .chain(code)
        .filter_map(|it| it.read().ok());
    code.any(|bytes| finders.iter().any(|it| it.find(&bytes).is_some()))
}
