//! What differs between two builds, in the terms of a run's footprint.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_jvm::{Aspect, class_answers, content_key, listing_key, path_key};
use jarlab_program::names::parent_of;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::Suite;

/// Classes are named with slashes, and files by their paths on the tests' disk.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChangeSet {
    /// The libraries, the settings or something else that any test may depend on has changed.
    pub affects_all: bool,
    /// The methods with other code, each as its class, name and descriptor.
    pub methods: BTreeSet<[String; 3]>,
    /// The classes with another [outline](Aspect::Outline).
    pub outlines: BTreeSet<String>,
    /// The classes of which reflection lists other [members](Aspect::Members).
    pub members: BTreeSet<String>,
    /// The files with other contents.
    pub files: BTreeSet<String>,
    /// The files and folders that have come or gone.
    pub paths: BTreeSet<String>,
}

/// How far the reading of something that has changed reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangedRead {
    Code,
    /// A class or a file. Only the first test that needs it may read it, and those after it use it too.
    Other,
}

impl ChangeSet {
    pub fn between(earlier: &Suite, later: &Suite) -> ChangeSet {
        let mut change = ChangeSet::default();
        change.add_classes([earlier, later]);
        change.add_files([earlier, later]);
        let (before, now) = (earlier.digests().conditions(), later.digests());
        for (index, class) in later.classes.iter().enumerate() {
            let identity = now.identity(index).unwrap_or_default();
            if !before.contains_key(&identity) {
                change.outlines.insert(class.name.replace('.', "/"));
            }
        }
        let mut conditions = now.conditions().into_iter();
        change.affects_all =
            conditions.any(|(class, now)| before.get(&class).is_some_and(|&it| it != now));
        change
    }

    fn add_classes(&mut self, [earlier, later]: [&Suite; 2]) {
        let differs =
            |it: Aspect| earlier.digests().answer(it.key()) != later.digests().answer(it.key());
        for suite in [earlier, later] {
            class_answers(&suite.own_class_files(), |aspect, _| match aspect {
                _ if !differs(aspect) => {}
                Aspect::Outline(class) => _ = self.outlines.insert(class.to_owned()),
                Aspect::Members(class) => _ = self.members.insert(class.to_owned()),
                Aspect::Code(class, name, descriptor) => {
                    self.methods
                        .insert([class, name, descriptor].map(str::to_owned));
                }
                // An agent that reads a class leaves its methods in the footprint. Lines only show in traces.
                Aspect::File(_) | Aspect::Lines(..) => {}
            });
        }
    }

    fn add_files(&mut self, suites: [&Suite; 2]) {
        let [before, now] = suites.map(|suite| {
            let (mut all, deployment) = (BTreeMap::new(), &suite.deployment);
            let files = deployment.files.iter().map(|it| (&it.0, Some(&it.1)));
            for (path, file) in files.chain(deployment.folders.iter().map(|it| (it, None))) {
                all.entry(path.as_str()).or_insert(file);
                for (slash, _) in path.match_indices('/') {
                    all.entry(&path[..slash]).or_insert(None);
                }
            }
            all
        });
        for path in before.keys().chain(now.keys()) {
            match (before.get(path), now.get(path)) {
                (Some(None), Some(None)) => {}
                (Some(Some(old)), Some(Some(new))) if old.is_same_as(new) => {}
                (Some(Some(_)), Some(Some(_))) => _ = self.files.insert((*path).to_owned()),
                _ => _ = self.paths.insert((*path).to_owned()),
            }
        }
    }

    /// By the keys of footprints.
    pub fn changed_reads(&self) -> FxHashMap<u64, ChangedRead> {
        let mut reads = FxHashMap::default();
        for [class, name, descriptor] in &self.methods {
            reads.insert(
                Aspect::Code(class, name, descriptor).key(),
                ChangedRead::Code,
            );
        }
        let outlines = self.outlines.iter().map(|it| Aspect::Outline(it));
        for aspect in outlines.chain(self.members.iter().map(|it| Aspect::Members(it))) {
            reads.insert(aspect.key(), ChangedRead::Other);
        }
        for path in &self.files {
            reads.insert(content_key(path_key(path)), ChangedRead::Other);
        }
        for path in &self.paths {
            reads.insert(path_key(path), ChangedRead::Other);
            reads.insert(listing_key(path_key(parent_of(path))), ChangedRead::Other);
        }
        reads
    }
}
