//! Mutants that were exported into the project's folder, as `ID.jar` or under `ID/`. They are no part of the project.

use rustc_hash::FxHashSet;

use crate::Role;
use crate::group::Group;
use crate::names::{folder_of, last_name, outermost};

/// Whether a file or folder is named as an exported mutant: a letter, and twelve digits of Crockford's base 32.
pub fn is_named_as_mutant(name: &str) -> bool {
    let id = name.strip_suffix(".jar").unwrap_or(name).as_bytes();
    let is_digit =
        |it: &u8| it.is_ascii_digit() || it.is_ascii_lowercase() && !b"ilou".contains(it);
    matches!(id, [letter, digits @ ..] if letter.is_ascii_lowercase() && digits.len() == 12 && digits.iter().all(is_digit))
}

/// A name alone could be chance, and a mutant's JAR by itself is an application. So the original has to be there too,
/// as a class or as a source.
pub(crate) fn set_aside(groups: &mut [Group]) {
    let is_suspect = |group: &Group| {
        !group.stated && group.sources.is_empty() && is_named_as_mutant(last_name(&group.name))
    };
    if !groups.iter().any(is_suspect) {
        return;
    }
    let others = || groups.iter().filter(|it| !is_suspect(it));
    let classes: FxHashSet<&str> = others()
        .flat_map(|it| &it.classes)
        .map(|it| it.name())
        .collect();
    let sources: FxHashSet<&str> = (others().flat_map(|it| &it.sources))
        .filter_map(|place| last_name(place).split('.').next())
        .collect();
    let has_original =
        |name: &str| classes.contains(name) || sources.contains(outermost(last_name(name)));
    // A file can hold classes of other names than its own, so one mutant with an original speaks for its folder.
    let folders: FxHashSet<String> = (groups.iter())
        .filter(|group| is_suspect(group) && group.classes.iter().any(|it| has_original(it.name())))
        .map(|group| folder_of(&group.name).to_owned())
        .collect();
    for group in groups {
        if is_suspect(group) && folders.contains(folder_of(&group.name)) {
            group.assign(Role::Ignored, "an exported mutant");
            group.is_exported_mutant = true;
        }
    }
}
