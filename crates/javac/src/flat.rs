//! Sources that no build file or convention claims: loose files, a hand-in, or a JAR of sources.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::Role;

use crate::layout::{Kind, Resources, Tree};
use crate::plan::{SourceFile, SourceSet};
use crate::{Options, places};

const TEST_FOLDERS: [&str; 2] = ["test", "tests"];
const EXAMPLE_FOLDERS: [&str; 6] = ["demo", "doc", "docs", "example", "examples", "samples"];

impl SourceFile {
    /// The folder in which its package starts, or its own if it is misplaced.
    fn root(&self) -> &str {
        let folder = places::split(&self.place).0;
        let root = folder.strip_suffix(&self.header.package);
        root.filter(|it| it.is_empty() || it.ends_with('/'))
            .unwrap_or(folder)
    }

    /// The folders of its root, without the one that was dropped, which may have any name.
    fn inner_folders(&self) -> impl Iterator<Item = (&str, String)> {
        let root = self.root();
        let starts = places::around(root).skip(1).filter(|it| !it.is_empty());
        starts.map(|start| {
            (
                start,
                root[start.len()..]
                    .split('/')
                    .next()
                    .unwrap_or_default()
                    .to_lowercase(),
            )
        })
    }

    /// The folder above `src` or `test`, or else its root. A JAR's classes go beside it.
    fn project(&self) -> &str {
        if places::java_archive(&self.place).is_some() {
            return "";
        }
        let is_marker = |name: &str| name == "src" || TEST_FOLDERS.contains(&name);
        let top = self
            .root()
            .split('/')
            .next()
            .filter(|it| is_marker(it))
            .map(|_| "");
        let inner = self.inner_folders().filter(|it| is_marker(&it.1)).last();
        top.or(inner.map(|it| it.0)).unwrap_or(self.root())
    }

    fn kind(&self) -> Kind {
        let in_test_jar = places::java_archive(&self.place)
            .is_some_and(|it| it.to_lowercase().ends_with("-test-sources.jar"));
        match self.stated {
            Some(Role::Tests) => Kind::Tests,
            _ if in_test_jar
                || self
                    .inner_folders()
                    .any(|it| TEST_FOLDERS.contains(&it.1.as_str())) =>
            {
                Kind::Tests
            }
            _ => Kind::Mixed,
        }
    }

    fn is_example(&self) -> bool {
        self.inner_folders()
            .any(|it| EXAMPLE_FOLDERS.contains(&it.1.as_str()))
    }

    /// Whether it lies in a corner of a distribution: below or aside from its application, and in no `src` or `test`.
    fn is_cornered_by(&self, application: &str) -> bool {
        let folder = match places::java_archive(&self.place) {
            Some(jar) => places::split(jar).0,
            None if self.project() == self.root() => self.root(),
            None => return false,
        };
        let shared = places::shared_folder(folder, application);
        !shared.is_empty() && shared != folder
    }
}

/// `company` has the places of the application's classes and modules. Beside those, only sources that look like
/// a project of their own are taken. The others are put into `strays`.
pub(crate) fn sets(
    mut files: Vec<SourceFile>,
    company: &[&str],
    strays: &mut Vec<String>,
) -> Vec<SourceSet> {
    let is_more_than_examples = !company.is_empty() || files.iter().any(|it| !it.is_example());
    let is_stray = |file: &mut SourceFile| {
        let is_cornered = company.iter().any(|it| file.is_cornered_by(it));
        file.stated.is_none() && (is_cornered || file.is_example() && is_more_than_examples)
    };
    strays.extend(files.extract_if(.., is_stray).map(|it| it.place));

    // Folders may need each other, unless their classes have the same names, as a row of exercises does.
    let mut declared = BTreeSet::new();
    let are_apart = !files
        .iter()
        .flat_map(|it| &it.header.types)
        .all(|it| declared.insert(it));
    let shared = files
        .iter()
        .map(SourceFile::project)
        .reduce(places::shared_folder)
        .unwrap_or_default()
        .to_owned();
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in files {
        let project = if are_apart {
            file.project().to_owned()
        } else {
            shared.clone()
        };
        groups.entry((project, file.kind())).or_default().push(file);
    }
    let set = |((project, kind), files): ((String, Kind), Vec<SourceFile>)| SourceSet {
        resources: resources(&files),
        project,
        kind,
        files,
        options: Options::default(),
        module: None,
        has_classes: false,
    };
    groups.into_iter().map(set).collect()
}

/// An editor copies whatever lies among the sources.
fn resources(files: &[SourceFile]) -> Vec<Resources> {
    let roots: BTreeSet<_> = files.iter().map(SourceFile::root).collect();
    let mut resources = Vec::new();
    for root in roots {
        let to = |target: String| Resources {
            tree: Tree::whole(root.to_owned()),
            target,
            is_filtered: false,
        };
        resources.push(to(String::new()));
        // Tests also read these by the path that they had before they were packed.
        if places::java_archive(root).is_some() && files.iter().any(|it| it.kind() == Kind::Tests) {
            resources.push(to("../../src/test/resources/".to_owned()));
        }
    }
    resources
}
