//! A source that was picked by itself replaces the project's source of the same package and name.

use jarlab_program::names::{has_extension, last_name};
use jarlab_program::{Program, Role, StoredFile};

use crate::source_file::{SourceFile, read};
use crate::{Diagnostic, places};

#[derive(Clone, Debug)]
pub(crate) struct Replacement {
    /// The path of the file that was picked.
    pub picked: String,
    /// The picked file's text, at its namesake's place.
    pub source: SourceFile,
    pub is_changed: bool,
}

pub(crate) fn is_picked_singly(place: &str) -> bool {
    !place.contains('/')
}

/// Returns the replacements, and a problem for each file that has several namesakes.
pub(crate) fn find(program: &Program) -> (Vec<Replacement>, Vec<Diagnostic>) {
    let is_java = |(file, stated): &(StoredFile, _)| {
        has_extension(file.path(), &["java"]) && *stated != Some(Role::Library)
    };
    let (picked, others): (Vec<_>, Vec<_>) = program
        .stated_sources()
        .filter(is_java)
        .partition(|it| is_picked_singly(&it.0.place()));
    let open = |(file, stated): &(StoredFile, Option<Role>)| read(file, *stated).ok();
    let (mut replacements, mut problems) = (Vec::new(), Vec::new());
    for file in &picked {
        let of_its_name = others
            .iter()
            .filter(|it| last_name(it.0.path()) == file.0.path());
        let mut namesakes: Vec<_> = of_its_name.filter_map(open).collect();
        let Some(new) = open(file).filter(|_| !namesakes.is_empty()) else {
            continue;
        };
        namesakes.retain(|it| it.header.package == new.header.package);
        // A build may have packed the project's sources once more.
        if namesakes
            .iter()
            .any(|it| places::java_archive(&it.place).is_none())
        {
            namesakes.retain(|it| places::java_archive(&it.place).is_none());
        }
        match &namesakes[..] {
            [] => {}
            // The source was edited after it had been replaced.
            [old] if program.is_overlaid(&old.place) => replacements.push(Replacement {
                picked: new.place,
                source: old.clone(),
                is_changed: true,
            }),
            [old] => replacements.push(Replacement {
                picked: new.place.clone(),
                is_changed: old.bytes != new.bytes,
                source: SourceFile {
                    place: old.place.clone(),
                    stated: old.stated,
                    ..new
                },
            }),
            [one, other, ..] => {
                let message = format!(
                    "This file could replace {} or {}. Save it in its place, and open the project’s folder.",
                    one.place, other.place
                );
                problems.push(Diagnostic::about(&new.place, message));
            }
        }
    }
    (replacements, problems)
}
