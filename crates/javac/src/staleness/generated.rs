//! What annotation processors made in an earlier build.
//!
//! A processor may look at any class, and may write one file for many. So where one has had a part, a module's
//! application or its tests are compiled whole.

use jarlab_builds::Kind;
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::{BuiltSource, Freshness, Staleness};
use crate::{Layout, lombok};

/// Where Maven and Gradle let processors write, within a module.
const FOLDERS: [(&str, Kind); 4] = [
    ("target/generated-sources/annotations/", Kind::Application),
    (
        "target/generated-test-sources/test-annotations/",
        Kind::Tests,
    ),
    (
        "build/generated/sources/annotationProcessor/java/main/",
        Kind::Application,
    ),
    (
        "build/generated/sources/annotationProcessor/java/test/",
        Kind::Tests,
    ),
];

/// Where the sources that processors write here go, within a project.
pub(crate) fn folder_for(kind: Kind) -> &'static str {
    FOLDERS[usize::from(kind == Kind::Tests)].0
}

/// If a processor wrote this source: its module's folder, and whether it did so for the tests.
pub(crate) fn home_of<'a>(place: &'a str, layout: &Layout) -> Option<(&'a str, bool)> {
    let (folder, within) = place.split_at(layout.module_at(place)?.folder.len());
    let (_, kind) = FOLDERS.iter().find(|it| within.starts_with(it.0))?;
    Some((folder, *kind == Kind::Tests))
}

impl Staleness {
    /// The generated sources that a change may have a bearing on.
    pub fn affected_generated(&self, layout: &Layout) -> Vec<&BuiltSource> {
        let is_generated = |it: &&BuiltSource| home_of(&it.source.place, layout).is_some();
        if !self.sources.iter().any(|it| is_generated(&it)) {
            return Vec::new();
        }
        let changed = self
            .sources
            .iter()
            .filter(|it| it.freshness == Freshness::Outdated);
        let classes = changed
            .clone()
            .flat_map(|it| &it.classes)
            .chain(&self.lingering);
        let users = self.users_of(classes.map(|it| it.simple_name().to_owned()).collect());
        let users = Vec::from_iter(users.into_iter().map(|it| &self.sources[it]));
        let is_processor = |it: &BuiltSource| {
            let mut imports = it.source.header.imports.iter();
            imports.any(|it| {
                it.starts_with("javax/annotation/processing/") && !it.ends_with("/Generated")
            })
        };
        match changed.chain(users.iter().copied()).any(is_processor) {
            true => self.sources.iter().filter(is_generated).collect(),
            false => users.into_iter().filter(is_generated).collect(),
        }
    }

    /// Has all the built sources of one half compiled. Says whether that adds any. `module` is `None` for those of no module.
    pub fn suspect_half(&mut self, layout: &Layout, module: Option<&str>, of_tests: bool) -> bool {
        let is_within = |it: &&mut BuiltSource| {
            let folder = layout
                .module_at(&it.source.place)
                .map(|it| it.folder.as_str());
            folder == module && it.is_test() == of_tests && it.obstacle().is_none()
        };
        let mut has_grown = false;
        for built in self.sources.iter_mut().filter(is_within) {
            has_grown |= built.suspect(Freshness::Doubtful);
        }
        has_grown
    }

    /// Lets the classes of the unmarked sources stand. Says whether there were any.
    pub fn leave_unmarked(&mut self) -> bool {
        let sources = self.sources.iter_mut();
        let unmarked = sources.filter(|it| it.freshness == Freshness::Unmarked);
        unmarked.map(|it| it.freshness = Freshness::Fresh).count() > 0
    }
}

/// Before 1.18.34, Lombok marked its members only when it was told to. Nothing else tells them from a person's.
pub(super) fn suspect_unmarked(sources: &mut [BuiltSource]) {
    let has = |bytes: &[u8], text: &str| memmem::find(bytes, text.as_bytes()).is_some();
    let uses_lombok = |it: &&mut BuiltSource| {
        !it.is_test() && it.obstacle().is_none() && has(&it.source.bytes, "lombok.")
    };
    let users = Vec::from_iter(sources.iter_mut().filter(uses_lombok));
    let mut marked = FxHashSet::default();
    for class in users.iter().flat_map(|it| &it.classes) {
        if !marked.contains(&class.root) && class.file.read().is_ok_and(|it| has(&it, lombok::MARK))
        {
            marked.insert(class.root.clone());
        }
    }
    for built in users.into_iter().filter(|it| !marked.contains(it.root())) {
        built.suspect(Freshness::Unmarked);
    }
}
