//! Puts resources beside the classes, as a build does.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use jarlab_builds::{Filter, Kind, Resources, Tree};
use jarlab_program::{Overlay, Program, StoredFile, limits};

use crate::staleness::{BuiltSource, Staleness};
use crate::{Layout, places};

/// A larger resource is copied as it is.
const MAX_FILTERED_BYTES: u64 = limits::MAX_CLASS_BYTES / 2;

/// One file on its way into a folder of classes.
pub(crate) struct ResourceCopy {
    file: StoredFile,
    target: String,
    /// The file's content with the build's values in it, if that changes it.
    filtered: Option<Bytes>,
}

impl ResourceCopy {
    pub fn add_to(&self, overlay: &mut Overlay) {
        let target = self.target.clone();
        match &self.filtered {
            Some(bytes) => overlay.files.push((target, bytes.clone())),
            None => overlay.copies.push((self.file.place(), target)),
        }
    }

    /// The copy's target, and what arrives there.
    pub fn into_file(self) -> (String, StoredFile) {
        let filtered = self.filtered.map(|it| StoredFile::new(&self.target, it));
        (self.target, filtered.unwrap_or(self.file))
    }

    fn text(&self) -> Option<String> {
        String::from_utf8(self.file.read_up_to(MAX_FILTERED_BYTES)?.into()).ok()
    }

    fn has_given(&self, copy: &StoredFile) -> bool {
        match &self.filtered {
            Some(bytes) => copy.read_up_to(MAX_FILTERED_BYTES).as_ref() == Some(bytes),
            None => self.file.is_same_as(copy),
        }
    }
}

/// Of two resources with one target, the filtered or else the later one.
pub(crate) fn all(layout: &Layout, folders: &[Resources], output: &str) -> Vec<ResourceCopy> {
    let mut copies = BTreeMap::<String, ResourceCopy>::new();
    for Resources { tree, target } in folders {
        let target = places::resolve(output, target);
        for (place, file) in layout.documents.under(&tree.folder) {
            let Some(path) = tree.takes(place).filter(|it| !it.contains("!/")) else {
                continue;
            };
            let filter = |it: &Arc<Filter>| {
                Some(
                    it.apply(place, &file.read_up_to(MAX_FILTERED_BYTES)?)?
                        .into(),
                )
            };
            let copying = ResourceCopy {
                file: file.clone(),
                target: format!("{target}{path}"),
                filtered: tree.filter.as_ref().and_then(filter),
            };
            let earlier = copies.get(&copying.target);
            if copying.filtered.is_some() || earlier.is_none_or(|it| it.filtered.is_none()) {
                copies.insert(copying.target.clone(), copying);
            }
        }
    }
    copies.into_values().collect()
}

/// The resources that were edited or added after the project's own build had copied its resources.
pub(crate) fn outdated(
    program: &Program,
    layout: &Layout,
    staleness: &Staleness,
) -> Vec<ResourceCopy> {
    let in_folders = staleness
        .sources
        .iter()
        .filter(|it| places::java_archive(it.root()).is_none());
    let outputs: BTreeMap<_, _> = in_folders
        .map(|it| ((it.root(), it.source.root()), it))
        .collect();
    let (timeline, mut outdated) = (program.timeline(), Vec::new());
    for built in outputs.into_values() {
        let (copies, is_declared) = of_output(layout, built);
        let copy_of = |it: &ResourceCopy| layout.documents.0.get(&it.target);
        // Without any copy, the tests read the resources where they are.
        let takes_new_ones = is_declared && copies.iter().any(|it| copy_of(it).is_some());
        let is_outdated = |it: &ResourceCopy| match copy_of(it) {
            Some(copy) if it.has_given(copy) => false,
            Some(copy) => match timeline.order(&it.file, copy) {
                Some(Ordering::Greater) => true,
                // A filter that is not known here would explain the difference.
                _ => {
                    !it.text().is_some_and(|text| has_placeholder(&text))
                        && timeline.order(&it.file, copy) != Some(Ordering::Less)
                }
            },
            None => {
                takes_new_ones
                    && timeline.order(&it.file, &built.classes[0].file) != Some(Ordering::Less)
            }
        };
        outdated.extend(copies.into_iter().filter(is_outdated));
    }
    outdated
}

/// What belongs beside the classes of a source, and whether a build declares that.
fn of_output(layout: &Layout, built: &BuiltSource) -> (Vec<ResourceCopy>, bool) {
    for module in &layout.modules {
        for half in &module.halves {
            if half.takes(&built.source.place) {
                let set = if half.kind == Kind::Tests {
                    "test"
                } else {
                    "main"
                };
                let output = match built
                    .root()
                    .starts_with(&format!("{}build/classes/", module.folder))
                {
                    true => format!("{}build/resources/{set}/", module.folder),
                    false => built.root().to_owned(),
                };
                return (all(layout, &half.resources, &output), true);
            }
        }
    }
    let among_sources = Resources {
        tree: Tree::whole(built.source.root().to_owned()),
        ..Resources::default()
    };
    (all(layout, &[among_sources], built.root()), false)
}

/// Whether the text has a placeholder that Maven, Gradle or Spring Boot would replace: `${name}` or `@name@`.
fn has_placeholder(text: &str) -> bool {
    let is_name = |it: &str| {
        !it.is_empty()
            && it
                .chars()
                .all(|it| it.is_alphanumeric() || "._-".contains(it))
    };
    let between: Vec<_> = text.split('@').skip(1).collect();
    text.contains("${") || between.iter().rev().skip(1).any(|it| is_name(it))
}
