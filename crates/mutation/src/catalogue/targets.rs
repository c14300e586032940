//! Chooses the classes to mutate.

use jarlab_program::Program;
use jarlab_runner::class_patterns;

use super::CatalogueError;
use crate::MutantSettings;

pub fn choose<'a>(
    program: &'a Program,
    settings: &MutantSettings,
) -> Result<Vec<&'a str>, CatalogueError> {
    let names: Vec<&str> = program.application_classes().map(|it| it.name()).collect();
    let taken = matching(&names, &settings.targets)?;
    let excluded = matching(&names, &settings.excluded_targets)?;
    let is_chosen = |&index: &usize| {
        taken.as_ref().is_none_or(|it| it[index]) && excluded.as_ref().is_none_or(|it| !it[index])
    };
    Ok((0..names.len())
        .filter(is_chosen)
        .map(|index| names[index])
        .collect())
}

/// `None` if there are no targets. One that matches a package or a class takes all that is within it.
fn matching(names: &[&str], targets: &[String]) -> Result<Option<Vec<bool>>, CatalogueError> {
    let mut matches = None;
    for target in targets
        .iter()
        .map(|it| it.trim())
        .filter(|it| !it.is_empty())
    {
        let path = target.replace(['$', '\\'], "/");
        let roots = ["src/main/java/", "target/classes/"];
        let within_root = roots.iter().find_map(|root| Some(path.split_once(root)?.1));
        let pattern = class_patterns(&[within_root.unwrap_or(&path).trim_matches(['/', '.'])])
            .map_err(|error| {
                CatalogueError::Pattern(target.to_owned(), error.kind().to_string())
            })?;
        let mut matches_any = false;
        for (name, is_matched) in names
            .iter()
            .zip(matches.get_or_insert_with(|| vec![false; names.len()]))
        {
            let path = name.replace('$', "/");
            let mut ends = path.match_indices('/').map(|it| it.0).chain([path.len()]);
            if ends.any(|end| pattern.is_match(&path[..end])) {
                (*is_matched, matches_any) = (true, true);
            }
        }
        if !matches_any {
            return Err(CatalogueError::NoMatch(target.to_owned()));
        }
    }
    Ok(matches)
}
