//! Says what has become of a saved project's roles, marks and edited tests.

use anyhow::{Result, bail};
use jarlab_engine::compiling::libraries::is_gathered;
use jarlab_engine::editing::{Obstacle, TestFile};
use jarlab_engine::file_sets::{is_renewed_by, roots_of};
use jarlab_engine::wording::count;
use jarlab_worker::paths;
use jarlab_workflow::Project;

use crate::{note, tell, warn};

pub fn warn_of_unapplied_edits(project: &Project) {
    if !project.editing.edits.is_applied() {
        warn(&"Some of the project's edits have not been run on the page, and do not count.");
    }
}

pub fn note_applied_edits(project: &Project) {
    if let edited @ 1.. = project.editing.edits.applied.drafts().len() {
        let files = count(edited, "test file");
        note(&format_args!("The project's edits count: {files}."));
    }
}

/// `build` is the saved project's next build. `had_source` says whether the saved project had a file as its own.
pub fn check_next_build(build: &Project, had_source: impl Fn(&TestFile) -> bool) -> Result<()> {
    let roots = roots_of(paths(&build.files()));
    for (part, role) in &build.choices().order.roles {
        if !is_gathered(part) && !is_renewed_by(part, &roots) {
            let role = role.name();
            warn(&format_args!(
                "The project takes {part} as {role}, and no input has that name."
            ));
        }
    }
    let lapsed = build.changes.iter().flat_map(|it| it.lapsed_marks.values());
    let places =
        Vec::from_iter(lapsed.map(|it| format!("{}.{} ({})", it.class, it.method, it.change)));
    if !places.is_empty() {
        let (marks, places) = (count(places.len(), "mark"), places.join(", "));
        warn(&format_args!(
            "Left out, in methods that have changed: {marks}. {places}"
        ));
    }
    let mut have_errors = false;
    for (file, obstacle) in build.editing.edits.waiting() {
        match obstacle {
            Obstacle::Error(message)
                if build.editing.files.contains(&file) || !had_source(&file) =>
            {
                tell(&format_args!("{}: {message}", file.path));
                have_errors = true;
            }
            _ => warn(&format_args!(
                "Left out: the edit of {}, since the inputs no longer have the source that it began with.",
                file.path
            )),
        }
    }
    if have_errors {
        bail!(
            "the project's edited tests do not compile with these inputs; mend or revert them on the page"
        );
    }
    Ok(())
}
