//! A command's inputs: the named files with their libraries and classes, and the choices of a saved project.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use jarlab_engine::compiling::libraries::is_gathered;
use jarlab_engine::compiling::{Report, application_needs_compiling};
use jarlab_engine::keeping::{
    Choices, EXTENSION, ProjectFile, carry_roles, is_renewed_by, roots_of, sort_marks,
};
use jarlab_engine::wording::count;
use jarlab_engine::{InputFile, Limited, Omissions, Role};

use crate::compile::with_classes;
use crate::edits;
use crate::named_files::Named;
use crate::outputs::Outputs;
use crate::repositories::{RepositoryOptions, with_libraries};

#[derive(Args)]
pub struct InputArguments {
    #[command(flatten)]
    named: Named,
    #[command(flatten)]
    repositories: RepositoryOptions,
}

pub struct Inputs {
    pub files: Vec<InputFile>,
    /// The project's, or else the defaults. Options go before them.
    pub choices: Choices,
    pub omissions: Omissions,
}

impl Inputs {
    fn new(files: Vec<InputFile>, choices: Choices) -> Inputs {
        Inputs {
            files,
            choices,
            omissions: Omissions::default(),
        }
    }

    fn of(project: &ProjectFile) -> Inputs {
        Inputs::new(project.inputs(), project.choices.clone())
    }
}

impl InputArguments {
    /// Refuses `outputs` that would replace a file of the project, and does not read those of an earlier run.
    pub fn read(&self, outputs: &Outputs) -> Result<Inputs> {
        self.read_with_omissions(outputs, true)
    }

    /// Leaves the tests' sources as they are.
    pub fn read_application(&self, outputs: &Outputs) -> Result<Inputs> {
        self.read_with_omissions(outputs, false)
    }

    fn read_with_omissions(&self, outputs: &Outputs, with_tests: bool) -> Result<Inputs> {
        let suggest = |report: &Report| self.repositories.suggest_remedy(report);
        let mut inputs = (self.read_and_compile(outputs, with_tests))
            .inspect_err(|error| error.downcast_ref().into_iter().for_each(suggest))?;
        inputs.omissions = Omissions::of(&inputs.files, &inputs.choices.order.roles, with_tests)?;
        suggest(&inputs.omissions.0);
        Ok(inputs)
    }

    fn read_and_compile(&self, outputs: &Outputs, with_tests: bool) -> Result<Inputs> {
        let roots = self.named.roots()?;
        let repositories = (self.repositories).folders(roots.iter().map(|it| it.0.as_path()))?;
        for folder in &repositories {
            outputs.spare_folder(folder)?;
        }
        let mut files = self.named.read(&roots, &repositories, outputs)?;
        let build = |mut files: Vec<InputFile>, roles: &BTreeMap<String, Role>| {
            if with_tests || application_needs_compiling(&files, roles)? {
                files = with_libraries(files, roles, &repositories)?;
                files = with_classes(files, roles, with_tests)?;
            }
            anyhow::Ok(files)
        };
        let is_project = |path: &&PathBuf| {
            path.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))
        };
        if let Some(path) = self
            .named
            .inferred
            .iter()
            .find(is_project)
            .filter(|_| files.len() > 1)
        {
            bail!(
                "{0} is a whole project; beside other inputs, write --project {0}",
                path.display()
            );
        }
        let Some(path) = &self.named.project else {
            return Ok(match ProjectFile::among(&files)? {
                Some(project) => edits::apply(&project, Inputs::of(&project))?,
                None => Inputs::new(build(files, &Default::default())?, Choices::default()),
            });
        };
        let bytes = read_limited(path, Limited::Project)?;
        let (path, bytes) = (path.display().to_string(), bytes.into());
        let project = ProjectFile::read(&InputFile {
            path,
            bytes,
            role: None,
            modified: None,
        })?;
        let mut inputs = Inputs::of(&project);
        if !files.is_empty() {
            let roles = carry_roles(
                &inputs.choices.order.roles,
                files.iter().map(|it| it.path.as_str()),
            );
            // The project's libraries serve on a machine whose repositories lack them.
            files.extend(
                inputs
                    .files
                    .iter()
                    .filter(|it| is_gathered(&it.path))
                    .cloned(),
            );
            let files = build(files, &roles)?;
            inputs = next_build(&inputs.files, inputs.choices, files)?;
        }
        match with_tests {
            true => edits::apply(&project, inputs),
            false => Ok(inputs),
        }
    }
}

/// What a project's choices come to on other files.
fn next_build(
    earlier: &[InputFile],
    mut choices: Choices,
    files: Vec<InputFile>,
) -> Result<Inputs> {
    let stated = roots_of(
        files
            .iter()
            .filter(|it| it.role.is_some())
            .map(|it| it.path.as_str()),
    );
    let mut roles = carry_roles(
        &choices.order.roles,
        files.iter().map(|it| it.path.as_str()),
    );
    roles.retain(|part, _| !is_renewed_by(part, &stated));
    let roots = roots_of(files.iter().map(|it| it.path.as_str()));
    for (part, role) in roles
        .iter()
        .filter(|it| !is_gathered(it.0) && !is_renewed_by(it.0, &roots))
    {
        crate::warn(&format!(
            "The project takes {part} as {}, and no input has that name.",
            role.name()
        ));
    }
    if !choices.marks.is_empty() {
        let (kept, lapsed) = sort_marks(
            &choices.marks,
            [(earlier, &choices.order.roles), (&files, &roles)],
        )?;
        if !lapsed.is_empty() {
            let places: Vec<_> = lapsed
                .values()
                .map(|it| format!("{}.{} ({})", it.class, it.method, it.change))
                .collect();
            let marks = count(lapsed.len(), "mark");
            crate::warn(&format!(
                "Left out, in methods that have changed: {marks}. {}",
                places.join(", ")
            ));
        }
        choices.marks = kept;
    }
    choices.order.roles = roles;
    Ok(Inputs::new(files, choices))
}

/// An option that was given, in place of the project's setting.
pub fn prefer<T: Clone, C: FromIterator<T>>(given: &[T], kept: C) -> C {
    if given.is_empty() {
        kept
    } else {
        given.iter().cloned().collect()
    }
}

/// Refuses a file over its limit before it is read, and a pipe as soon as it passes that.
pub fn read_limited(path: &Path, limit: Limited) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let cannot_read = || format!("cannot read {name}");
    let file = File::open(path).with_context(cannot_read)?;
    limit.check(&name, file.metadata().with_context(cannot_read)?.len())?;
    let mut bytes = Vec::new();
    file.take(limit.most_bytes() + 1)
        .read_to_end(&mut bytes)
        .with_context(cannot_read)?;
    limit.check(&name, bytes.len() as u64)?;
    Ok(bytes)
}
