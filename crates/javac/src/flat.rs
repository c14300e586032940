//! Sources that no build file or convention claims: loose files, a hand-in, or a JAR of sources.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_builds::{Kind, Resources, Tree};
use jarlab_program::Role;
use jarlab_program::names::{ancestors, folder_of};

use crate::plan::SourceSet;
use crate::source_file::SourceFile;
use crate::{Layout, places};

const TEST_FOLDERS: [&str; 2] = ["test", "tests"];
const EXAMPLE_FOLDERS: [&str; 6] = ["demo", "doc", "docs", "example", "examples", "samples"];
const RESOURCE_FOLDERS: [&str; 2] = ["resources", "res"];

/// Whether the folder lies among examples. The folder that was dropped, or that an archive starts with, may have any
/// name.
pub(crate) fn is_example(folder: &str) -> bool {
    let path = folder.rsplit("!/").next().unwrap_or_default();
    path.split('/')
        .skip(1)
        .any(|it| EXAMPLE_FOLDERS.contains(&it.to_lowercase().as_str()))
}

impl SourceFile {
    /// The folder in which the source's package starts, or the source's own folder if it is misplaced.
    pub fn root(&self) -> &str {
        let folder = folder_of(&self.place);
        let root = folder.strip_suffix(&self.header.package);
        root.filter(|it| it.is_empty() || it.ends_with('/'))
            .unwrap_or(folder)
    }

    /// What lies above the outermost folder of its root that has one of these names, and is not within `shared`.
    fn above(&self, names: &[&str], shared: &str) -> Option<&str> {
        let root = self.root();
        let name = |start: &str| {
            root[start.len()..]
                .split('/')
                .next()
                .unwrap_or_default()
                .to_lowercase()
        };
        ancestors(root)
            .filter(|it| it.len() >= shared.len() && names.contains(&name(it).as_str()))
            .last()
    }

    /// The folder above `src` or `test`, or else its root. A JAR's classes go beside it.
    fn project(&self, shared: &str) -> &str {
        let marked = [self.above(&["src"], ""), self.above(&TEST_FOLDERS, shared)];
        match places::java_archive(&self.place) {
            Some(_) => "",
            None => marked.into_iter().flatten().min().unwrap_or(self.root()),
        }
    }

    /// A folder that all the sources share sets none apart as tests.
    fn kind(&self, shared: &str) -> Kind {
        let in_test_jar = places::java_archive(&self.place)
            .is_some_and(|it| it.to_lowercase().ends_with("-test-sources.jar"));
        match self.stated {
            Some(Role::Tests) => Kind::Tests,
            _ if in_test_jar || self.above(&TEST_FOLDERS, shared).is_some() => Kind::Tests,
            _ => Kind::Mixed,
        }
    }

    /// Whether the source lies in a corner of a distribution: below or aside from its application, and in no `src` or
    /// `test`.
    fn is_cornered_by(&self, application: &str) -> bool {
        let folder = match places::java_archive(&self.place) {
            Some(jar) => folder_of(jar),
            None if self.project("") == self.root() => self.root(),
            None => return false,
        };
        let shared = places::shared_folder(folder, application);
        !shared.is_empty() && shared != folder
    }
}

/// Takes out the sources that belong to no project of their own. `company` has the places of the application's own
/// classes and modules.
pub(crate) fn strays(
    files: &mut Vec<SourceFile>,
    company: &[&str],
    has_classes: bool,
) -> Vec<String> {
    let is_more_than_examples =
        has_classes || !company.is_empty() || files.iter().any(|it| !is_example(it.root()));
    let is_stray = |file: &mut SourceFile| {
        let is_cornered = company.iter().any(|it| file.is_cornered_by(it));
        file.stated.is_none()
            && file.old_root.is_none()
            && (is_cornered || is_example(file.root()) && is_more_than_examples)
    };
    files.extract_if(.., is_stray).map(|it| it.place).collect()
}

pub(crate) fn sets(files: Vec<SourceFile>, layout: &Layout) -> Vec<SourceSet> {
    let common = |folders: &mut dyn Iterator<Item = &str>| {
        folders
            .reduce(places::shared_folder)
            .unwrap_or_default()
            .to_owned()
    };
    let shared = common(&mut files.iter().map(SourceFile::root));
    let whole = common(&mut files.iter().map(|it| it.project(&shared)));

    // Folders may need each other, unless their classes have the same names, as a row of exercises does.
    let splits: [&dyn Fn(&SourceFile) -> String; 3] = [
        &|_| whole.clone(),
        &|it| it.project(&shared).to_owned(),
        &|it| it.root().to_owned(),
    ];
    let has_no_namesakes = |split: &&dyn Fn(&SourceFile) -> String| {
        let mut declared = BTreeSet::new();
        files.iter().all(|file| {
            file.header
                .types
                .iter()
                .all(|it| declared.insert((split(file), it)))
        })
    };
    let project_of = splits
        .into_iter()
        .find(has_no_namesakes)
        .unwrap_or(splits[1]);
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in files {
        groups
            .entry((project_of(&file), file.kind(&shared)))
            .or_default()
            .push(file);
    }
    let set = |((project, kind), files): ((String, Kind), Vec<SourceFile>)| SourceSet {
        resources: resources(&project, kind, &files),
        options: layout.options_for(&files[0].place),
        project,
        kind,
        files,
        module: None,
    };
    groups.into_iter().map(set).collect()
}

/// An editor copies whatever lies among the sources, and in a folder of resources beside them.
fn resources(project: &str, kind: Kind, files: &[SourceFile]) -> Vec<Resources> {
    let roots: BTreeSet<_> = files.iter().map(SourceFile::root).collect();
    let copy = |folder: String, target: &str| Resources {
        tree: Tree::whole(folder),
        target: target.to_owned(),
    };
    let mut resources = Vec::new();
    if kind == Kind::Mixed {
        resources.extend(RESOURCE_FOLDERS.map(|name| copy(format!("{project}{name}/"), "")));
    }
    for root in roots {
        resources.push(copy(root.to_owned(), ""));
        // Tests also read these by the path that they had before they were packed.
        if kind == Kind::Tests && places::java_archive(root).is_some() {
            resources.push(copy(root.to_owned(), "../../src/test/resources/"));
        }
    }
    resources
}
