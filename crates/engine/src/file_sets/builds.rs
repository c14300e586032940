//! What was compiled for a kept project. The same bytes may need another build: their times say which sources were
//! edited after their classes, and the user may have left sources out.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::{Program, StoredFile};

use crate::compiling::{is_compiled, sources_to_compile};
use crate::{EngineError, InputFile, Role};

type Roles = BTreeMap<String, Role>;

/// Whether the kept files, as they were compiled, can stand for `files`, which have the same fingerprint.
pub fn is_built_alike(
    (kept, kept_roles): (&[InputFile], &Roles),
    (files, roles): (&[InputFile], &Roles),
) -> Result<bool, EngineError> {
    let ignores_the_same = ignored(kept_roles).eq(ignored(roles));
    let kept_classes = compiled_classes(kept);
    if let Some(classes) = compiled_classes(files).filter(|_| ignores_the_same) {
        return Ok(Some(classes) == kept_classes);
    }
    let built = match kept_classes {
        None => BTreeSet::new(),
        Some(_) if kept.iter().any(|it| it.modified.is_some()) => {
            sources_to_compile(kept, kept_roles)?
        }
        // Nothing says which of its sources were edited, so only compiling can tell.
        Some(_) => return Ok(false),
    };
    let wanted = sources_to_compile(files, roles)?;
    // A copy of a folder has lost the times that showed an edit, and the kept project has not.
    Ok(wanted == built || ignores_the_same && wanted.is_subset(&built))
}

/// The names of the parts with sources, unless there is nothing else to open.
pub fn dispensable_sources(files: &[InputFile], roles: &Roles) -> Result<Vec<String>, EngineError> {
    let mut parts = Program::open(files)?.parts().to_vec();
    parts.retain(|it| {
        let role = *roles.get(&it.name).unwrap_or(&it.role);
        !matches!(role, Role::Ignored | Role::Library)
    });
    let has_others = parts.len() > 1;
    parts.retain(|it| has_others && it.sources > 0);
    Ok(parts.into_iter().map(|it| it.name).collect())
}

/// The innermost of `parts` around each place, each once.
pub fn parts_around<'a>(parts: &[String], places: impl Iterator<Item = &'a str>) -> Vec<String> {
    let around = |place: &str| {
        let holds = |part: &&String| {
            let rest = place.strip_prefix(part.as_str());
            rest.is_some_and(|it| it.starts_with(['/', '!']))
        };
        parts.iter().filter(holds).max_by_key(|it| it.len())
    };
    let found: BTreeSet<_> = places.filter_map(around).cloned().collect();
    found.into_iter().collect()
}

fn ignored(roles: &Roles) -> impl Iterator<Item = &String> {
    let ignored = roles.iter().filter(|it| *it.1 == Role::Ignored);
    ignored.map(|it| it.0)
}

/// The compiled class files by their places. `None` if nothing was compiled.
fn compiled_classes(files: &[InputFile]) -> Option<BTreeMap<String, Option<Vec<u8>>>> {
    let overlay = files.iter().find(|it| is_compiled(&it.path))?;
    let entries = overlay.entries().unwrap_or_default();
    let classes = entries.iter().filter(|it| it.path().ends_with(".class"));
    let read = |it: &StoredFile| (it.path().to_owned(), it.read().ok().map(Vec::from));
    Some(classes.map(read).collect())
}
