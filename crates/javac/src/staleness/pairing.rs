//! Gives each class of the application and of the tests to the source that it was made of.

use std::collections::BTreeMap;

use jarlab_program::names::outermost;
use jarlab_program::names::{folder_of, has_extension, last_name, split_path};
use jarlab_program::{Program, Role};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BuiltSource, Freshness, OldClass};
use crate::dropped::{is_jar, parts};
use crate::places;
use crate::replacing::Replacement;
use crate::source_file::{SourceFile, read};

pub(super) struct Pairing {
    pub built: Vec<BuiltSource>,
    pub unbuilt: Vec<SourceFile>,
    /// The classes in folders that were made of a `.java` file which is not among the files.
    pub orphans: Vec<OldClass>,
}

pub(super) fn pair(program: &Program, replacements: &[Replacement]) -> Pairing {
    // The sources in a JAR are those of a release, and nobody edits them there.
    let mut unread: Vec<_> = program.ignored_sources().map(str::to_owned).collect();
    let mut sources = Vec::new();
    for (file, stated) in program.stated_sources() {
        let place = file.place();
        let replacement = replacements.iter().find(|it| it.source.place == place);
        let is_editable = (places::java_archive(&place).is_none() || program.is_overlaid(&place))
            && stated != Some(Role::Library);
        let source = match replacement {
            _ if replacements.iter().any(|it| it.picked == place) => continue,
            Some(it) if it.is_changed => Some(it.source.clone()),
            _ => is_editable.then(|| read(&file, stated).ok()).flatten(),
        };
        match source {
            Some(source) => sources.push((file, source)),
            None => unread.push(place),
        }
    }
    let mut by_type = FxHashMap::<&str, Vec<usize>>::default();
    let mut by_file = FxHashMap::<String, Vec<usize>>::default();
    for (index, (_, source)) in sources.iter().enumerate() {
        let name = last_name(&source.place);
        by_file
            .entry(format!("{}{name}", source.header.package))
            .or_default()
            .push(index);
        for declared in &source.header.types {
            by_type.entry(declared).or_default().push(index);
        }
    }
    let unread: FxHashSet<_> = unread.iter().map(|it| last_name(it)).collect();

    let (mut owned, mut orphans) = (BTreeMap::<usize, Vec<OldClass>>::new(), Vec::new());
    for class in own_classes(program).take_while(|_| !sources.is_empty()) {
        let (place, (package, _)) = (class.file.place(), split_path(&class.name));
        let file_name = || match class.definition().and_then(|it| it.source_file()) {
            Some(name) => name.to_string(),
            None => format!("{}.java", class.simple_name()),
        };
        let candidates = match by_type.get(outermost(&class.name)) {
            Some(declaring) => declaring,
            None => {
                let name = file_name();
                let Some(named) = by_file.get(&format!("{package}{name}")) else {
                    let is_orphan =
                        has_extension(&name, &["java"]) && !unread.contains(name.as_str());
                    if is_orphan && places::java_archive(&place).is_none() {
                        orphans.push(class);
                    }
                    continue;
                };
                named
            }
        };
        let nearness =
            |index: &&usize| places::shared_folder(&sources[**index].1.place, &place).len();
        if let Some(&index) = candidates.iter().rev().max_by_key(nearness) {
            owned.entry(index).or_default().push(class);
        }
    }

    let (mut built, mut unbuilt) = (Vec::new(), Vec::new());
    for (index, (file, source)) in sources.into_iter().enumerate() {
        let Some(mut classes) = owned.remove(&index) else {
            unbuilt.push(source);
            continue;
        };
        // Another module may have a class of the same name.
        let nearness = |class: &OldClass| places::shared_folder(&class.root, &source.place).len();
        let nearest = classes.iter().map(nearness).max();
        classes.retain(|it| Some(nearness(it)) == nearest);
        built.push(BuiltSource {
            source,
            classes,
            file,
            freshness: Freshness::Fresh,
        });
    }
    Pairing {
        built,
        unbuilt,
        orphans,
    }
}

/// The project's classes, without those of a JAR in a folder of libraries, which may be an earlier release.
fn own_classes(program: &Program) -> impl Iterator<Item = OldClass> {
    let own = parts(program).filter(|(_, part)| {
        matches!(part.role, Role::Application | Role::Tests)
            && !(is_jar(part) && jarlab_program::is_in_library_folder(&part.name))
    });
    own.flat_map(|(id, part)| {
        program.classes_of(id).iter().map(|class| {
            let place = class.place();
            let root = place.strip_suffix(&format!("{}.class", class.name()));
            OldClass {
                name: class.name().to_owned(),
                file: class.file(),
                role: part.role,
                root: root.unwrap_or(folder_of(&place)).to_owned(),
            }
        })
    })
}
