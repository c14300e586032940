//! The POMs and JARs that were gathered for a project. It notes what is asked of it, so that the rest can be gathered.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use jarlab_program::{Program, StoredFile};

use super::{ARCHIVE, Artifact, Version};
use crate::Documents;
use crate::documents::read_text;
use crate::maven::Published;
use crate::xml::Element;

#[derive(Default)]
pub(crate) struct Repository {
    /// The POMs, by path.
    pub(super) poms: BTreeMap<String, StoredFile>,
    /// The paths of the JARs.
    pub(super) jars: BTreeSet<String>,
    /// The versions that are to be had beyond those of `poms` and `jars`, by an artifact's folder.
    pub(super) listings: BTreeMap<String, Vec<String>>,
    /// The artifacts that were asked for. One without a version stands for the question which versions there are.
    pub(super) asked: RefCell<BTreeSet<Artifact>>,
    parsed: RefCell<BTreeMap<String, Option<Rc<Element>>>>,
    pub(crate) published: RefCell<BTreeMap<Artifact, Option<Rc<Published>>>>,
}

impl Repository {
    pub fn among(documents: &Documents, program: &Program) -> Repository {
        let prefix = format!("{ARCHIVE}!/");
        let poms = documents.under(&prefix).filter(|it| it.0.ends_with(".pom"));
        let jars = program.archives().filter_map(|it| it.strip_prefix(&prefix));
        Repository {
            poms: poms
                .map(|it| (it.1.path().to_owned(), it.1.clone()))
                .collect(),
            jars: jars.map(str::to_owned).collect(),
            ..Repository::default()
        }
    }

    /// Says whether a repository could have it.
    fn ask(&self, artifact: &Artifact) -> bool {
        artifact.is_plain() && {
            self.asked.borrow_mut().insert(artifact.clone());
            true
        }
    }

    /// The artifact's POM as it is written, or `None` if that is not here or cannot be read.
    pub fn pom(&self, artifact: &Artifact) -> Option<Rc<Element>> {
        let pom = artifact.pom();
        let path = pom.path();
        let file = (!pom.version.is_empty() && self.ask(&pom)).then(|| self.poms.get(&path))??;
        let parse = || {
            Some(
                Element::parse(&file.place(), &read_text(file).ok()?)
                    .ok()?
                    .into(),
            )
        };
        self.parsed
            .borrow_mut()
            .entry(path)
            .or_insert_with(parse)
            .clone()
    }

    /// The place of the artifact's JAR among the project's files.
    pub fn jar(&self, artifact: &Artifact) -> Option<String> {
        let path = artifact.path();
        (!artifact.version.is_empty() && self.ask(artifact) && self.jars.contains(&path))
            .then(|| format!("{ARCHIVE}!/{path}"))
    }

    /// The artifact's versions, the oldest first.
    pub fn versions(&self, artifact: &Artifact) -> Vec<String> {
        self.ask(&Artifact::jar(&artifact.group, &artifact.name, ""));
        let folder = artifact.folder();
        let version_of = |path: &String| {
            let (version, name) = path.strip_prefix(&folder)?.split_once('/')?;
            (!name.contains('/')).then(|| version.to_owned())
        };
        let here = self
            .jars
            .iter()
            .chain(self.poms.keys())
            .filter_map(version_of);
        let listed = self.listings.get(&folder).into_iter().flatten().cloned();
        let mut versions: Vec<_> = here.chain(listed).collect();
        versions.sort_by_cached_key(|it| (Version::of(it), it.clone()));
        versions.dedup();
        versions
    }
}
