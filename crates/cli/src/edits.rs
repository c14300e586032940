//! The tests that a project's user has edited on the page.

use anyhow::{Result, bail};
use jarlab_engine::editing::{Applied, Compiler, CompilerEvent, Draft, Edits, Inventory};
use jarlab_engine::keeping::{EDITS, ProjectFile, fingerprint};
use jarlab_engine::wording::count;

use crate::inputs::Inputs;
use crate::test_run::lacking;
use crate::{note, runtime, tell, warn};

/// Lays the project's edits over the inputs, which are its own files or its next build.
pub fn apply(project: &ProjectFile, mut inputs: Inputs) -> Result<Inputs> {
    let Some(document) = project.documents.get(EDITS) else {
        return Ok(inputs);
    };
    let own = fingerprint(&project.inputs());
    let edits = Edits::read(document)?.for_files(&own, &project.choices.order.roles);
    if !edits.is_applied() {
        warn(&"Some of the project's edits have not been run on the page, and do not count.");
    }
    let applied = match edits.applied.is_empty() || fingerprint(&inputs.files) == own {
        true => edits.applied,
        false => compile_again(project, edits.applied.drafts(), &inputs)?,
    };
    if !applied.is_empty() {
        let files = count(applied.drafts().len(), "test file");
        note(&format_args!("The project's edits count: {files}."));
    }
    inputs.files = applied.over(inputs.files);
    Ok(inputs)
}

/// An edit lapses once the new build has a text of its own for that file.
fn compile_again(project: &ProjectFile, drafts: Vec<Draft>, inputs: &Inputs) -> Result<Applied> {
    let earlier = Inventory::open(&project.inputs(), &project.choices.order.roles)?;
    let (files, roles) = (inputs.files.clone(), inputs.choices.order.roles.clone());
    let mut compiler = Compiler::open(files, roles, runtime::packs())?;
    let originals = Vec::from_iter(drafts.iter().map(|it| earlier.text(&it.file)));
    let mut edits = Edits {
        drafts,
        ..Edits::default()
    };
    edits.relocate(&compiler.inventory.files());
    let mut drafts = Vec::new();
    for (draft, original) in edits.drafts.into_iter().zip(originals) {
        match compiler.inventory.text(&draft.file) == original {
            true => drafts.push(draft),
            false => warn(&format_args!(
                "Left out: the edit of {}, since the inputs no longer have the source that it began with.",
                draft.file.path
            )),
        }
    }
    compiler.start(drafts, Applied::default());
    loop {
        match compiler.advance() {
            Some(CompilerEvent::Done(Ok(applied))) => return Ok(applied),
            Some(CompilerEvent::Done(Err(rejection))) => {
                (rejection.0.iter()).for_each(|it| tell(it));
                bail!(
                    "the project's edited tests do not compile with these inputs; mend or revert them on the page"
                )
            }
            Some(CompilerEvent::NeedsPacks(names)) => bail!(lacking(&names)),
            Some(CompilerEvent::Working) | None => {}
        }
    }
}
