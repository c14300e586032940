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

    /// Whether it lies at the top of what was dropped, or under `src` or `test`, rather than in a corner of a distribution.
    fn is_prominent(&self) -> bool {
        let in_archive = self.root().rsplit("!/").next().unwrap_or_default();
        self.project() != self.root() || in_archive.matches('/').count() <= 1
    }
}

/// Beside compiled classes, or a module's sources, only those are taken that look like the project itself.
/// The others are put into `strays`.
pub(crate) fn sets(
    mut files: Vec<SourceFile>,
    has_company: bool,
    strays: &mut Vec<String>,
) -> Vec<SourceSet> {
    let has_company_of_sources = files.iter().any(|it| !it.is_example());
    let is_stray = |it: &mut SourceFile| {
        it.stated.is_none()
            && (it.is_example() && (has_company || has_company_of_sources)
                || has_company && !it.is_prominent())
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
