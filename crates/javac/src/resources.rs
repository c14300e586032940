//! Puts resources beside the classes, as a build does.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use jarlab_program::{Overlay, Program, StoredFile, limits};

use crate::layout::{Kind, Resources, Tree};
use crate::staleness::{BuiltSource, Staleness};
use crate::{Layout, places};

/// One file on its way into a folder of classes.
pub(crate) struct Copying {
    file: StoredFile,
    target: String,
    /// Its text with the build's properties in it, if the build filters it.
    filtered: Option<String>,
}

impl Copying {
    pub fn add_to(&self, overlay: &mut Overlay) {
        let target = self.target.clone();
        match &self.filtered {
            Some(text) => overlay.files.push((target, text.clone().into())),
            None => overlay.copies.push((self.file.place(), target)),
        }
    }

    fn text(&self) -> Option<String> {
        text_of(&self.file)
    }

    fn has_given(&self, copy: &StoredFile) -> bool {
        match &self.filtered {
            Some(text) => text_of(copy).as_ref() == Some(text),
            None => self.file.is_same_as(copy),
        }
    }
}

fn text_of(file: &StoredFile) -> Option<String> {
    let bytes = (file.size() <= limits::MAX_CLASS_BYTES / 2).then(|| file.read().ok())??;
    String::from_utf8(bytes.into()).ok()
}

/// `module` is an index of the layout's modules.
pub(crate) fn all(
    layout: &Layout,
    folders: &[Resources],
    module: Option<usize>,
    output: &str,
) -> Vec<Copying> {
    let mut copyings = Vec::new();
    for resources in folders {
        let target = places::resolve(output, &resources.target);
        for (place, file) in layout.documents.under(&resources.tree.folder) {
            let Some(path) = resources.tree.takes(place).filter(|it| !it.contains("!/")) else {
                continue;
            };
            let filter =
                |module: usize| Some(layout.modules[module].properties.expand(&text_of(file)?));
            copyings.push(Copying {
                file: file.clone(),
                target: format!("{target}{path}"),
                filtered: module.filter(|_| resources.is_filtered).and_then(filter),
            });
        }
    }
    copyings
}

/// Those that were edited or added after the project's own build had copied its resources.
pub(crate) fn outdated(program: &Program, layout: &Layout, staleness: &Staleness) -> Vec<Copying> {
    let in_folders = staleness
        .sources
        .iter()
        .filter(|it| places::java_archive(it.root()).is_none());
    let outputs: BTreeMap<_, _> = in_folders
        .map(|it| ((it.root(), it.source.root()), it))
        .collect();
    let (timeline, mut outdated) = (program.timeline(), Vec::new());
    for built in outputs.into_values() {
        let (copyings, is_declared) = of_output(layout, built);
        let copy_of = |it: &Copying| layout.documents.0.get(&it.target);
        // Without any copy, the tests read the resources where they are.
        let takes_new_ones = is_declared && copyings.iter().any(|it| copy_of(it).is_some());
        let is_outdated = |it: &Copying| match copy_of(it) {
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
        outdated.extend(copyings.into_iter().filter(is_outdated));
    }
    outdated
}

/// What belongs beside the classes of a source, and whether a build declares that.
fn of_output(layout: &Layout, built: &BuiltSource) -> (Vec<Copying>, bool) {
    for (index, module) in layout.modules.iter().enumerate() {
        for half in &module.halves {
            if half
                .sources
                .iter()
                .any(|it| it.takes(&built.source.place).is_some())
            {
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
                return (all(layout, &half.resources, Some(index), &output), true);
            }
        }
    }
    let among_sources = Resources {
        tree: Tree::whole(built.source.root().to_owned()),
        ..Resources::default()
    };
    (all(layout, &[among_sources], None, built.root()), false)
}

/// As Maven, Gradle or Spring Boot would replace it: `${name}` or `@name@`.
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
