//! Reads the files and folders that were named on the command line.

use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail};
use clap::Args;
use jarlab_engine::compiling::first_test_settings;
use jarlab_engine::keeping::{
    Choices, EXTENSION, ProjectFile, carry_roles, is_renewed_by, roots_of, sort_marks,
};
use jarlab_engine::wording::count;
use jarlab_engine::{InputFile, Role, check_total_size, is_skipped_folder};
use walkdir::{DirEntry, WalkDir};

use crate::compile::with_classes;
use crate::edits;

#[derive(Args)]
#[group(required = true)]
pub struct InputArguments {
    /// JARs, WARs, ZIPs, class files, sources, folders or graph files; their roles are inferred
    #[arg(value_name = "INPUT")]
    inferred: Vec<PathBuf>,
    /// Takes PATH as the application
    #[arg(long, value_name = "PATH")]
    app: Vec<PathBuf>,
    /// Takes PATH as tests
    #[arg(long, value_name = "PATH")]
    tests: Vec<PathBuf>,
    /// Takes PATH, which may be a folder of JARs, as libraries
    #[arg(long, value_name = "PATH")]
    lib: Vec<PathBuf>,
    /// Takes the settings, marks and edited tests of a project that the page saved, and its files if no others are named
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
}

pub struct Inputs {
    pub files: Vec<InputFile>,
    /// The project's, or else the defaults. Options go before them.
    pub choices: Choices,
}

impl Inputs {
    fn of(project: &ProjectFile) -> Inputs {
        Inputs {
            files: project.inputs(),
            choices: project.choices.clone(),
        }
    }
}

impl InputArguments {
    /// Refuses an input that is named among `outputs` too, and an output that is named twice.
    pub fn read(&self, outputs: &[&Path]) -> Result<Inputs> {
        self.read_and_compile(outputs, true)
    }

    /// Leaves the tests' sources as they are.
    pub fn read_application(&self, outputs: &[&Path]) -> Result<Inputs> {
        self.read_and_compile(outputs, false)
    }

    fn read_and_compile(&self, outputs: &[&Path], with_tests: bool) -> Result<Inputs> {
        let files = self.read_files(outputs)?;
        let is_project = |path: &&PathBuf| {
            path.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))
        };
        if let Some(path) = self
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
        let Some(path) = &self.project else {
            return Ok(match ProjectFile::among(&files)? {
                Some(project) => edits::apply(&project, Inputs::of(&project))?,
                None => Inputs {
                    choices: Choices {
                        tests: first_test_settings(&files)?,
                        ..Choices::default()
                    },
                    files: with_classes(files, with_tests)?,
                },
            });
        };
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let (path, bytes) = (path.display().to_string(), bytes.into());
        let project = ProjectFile::read(&InputFile {
            path,
            bytes,
            role: None,
            modified: None,
        })?;
        let mut inputs = Inputs::of(&project);
        if !files.is_empty() {
            let files = with_classes(files, with_tests)?;
            inputs = next_build(&inputs.files, inputs.choices, files)?;
        }
        match with_tests {
            true => edits::apply(&project, inputs),
            false => Ok(inputs),
        }
    }

    fn read_files(&self, outputs: &[&Path]) -> Result<Vec<InputFile>> {
        let groups = [
            (&self.app, Some(Role::Application)),
            (&self.inferred, None),
            (&self.tests, Some(Role::Tests)),
            (&self.lib, Some(Role::Library)),
        ];
        let mut roots = Vec::new();
        for (paths, role) in groups {
            for path in paths {
                let root =
                    locate(path).with_context(|| format!("cannot read {}", path.display()))?;
                roots.push((root, role));
            }
        }
        let is_named = |output: &Path| {
            let real = |path: &Path| path.canonicalize().ok();
            let mut inputs = roots.iter().map(|it| &it.0).chain(&self.project);
            output.exists() && inputs.any(|input| real(input) == real(output))
        };
        if let Some(output) = outputs.iter().find(|output| is_named(output)) {
            bail!(
                "{} is an input, and is not overwritten; choose another name",
                output.display()
            );
        }
        let places: Vec<_> = outputs.iter().map(|it| path::absolute(it).ok()).collect();
        if let Some(twice) =
            (0..places.len()).find(|&index| places[..index].contains(&places[index]))
        {
            bail!(
                "{} is named for two exports; give each its own file",
                outputs[twice].display()
            );
        }
        // Folder names tell roles apart, so those above all the inputs must not count: a drop has none either.
        let is_shared = |folder: &&Path| {
            roots
                .iter()
                .all(|(root, _)| root.starts_with(folder) && root != folder)
        };
        let base = roots
            .first()
            .and_then(|(root, _)| root.ancestors().find(is_shared));
        let (mut found, mut total_size) = (Vec::new(), 0);
        for (root, role) in &roots {
            for file in files_under(root) {
                total_size += file.metadata()?.len();
                check_total_size(total_size)?;
                found.push((file.into_path(), *role));
            }
        }
        let read = |(path, role): (PathBuf, _)| {
            let bytes =
                fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            let names: Vec<_> = path
                .iter()
                .skip(base.map_or(1, |base| base.iter().count()))
                .map(OsStr::to_string_lossy)
                .collect();
            Ok(InputFile {
                path: names.join("/"),
                bytes: bytes.into(),
                role,
                modified: None,
            })
        };
        found.into_iter().map(read).collect()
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
    for (part, role) in roles.iter().filter(|it| !is_renewed_by(it.0, &roots)) {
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
    Ok(Inputs { files, choices })
}

/// An option that was given, in place of the project's setting.
pub fn prefer<T: Clone, C: FromIterator<T>>(given: &[T], kept: C) -> C {
    if given.is_empty() {
        kept
    } else {
        given.iter().cloned().collect()
    }
}

/// An absolute path with no `..` in it. A link keeps its own name.
fn locate(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    Ok(match (path::absolute(path)?.parent(), path.file_name()) {
        (Some(parent), Some(name)) => parent.canonicalize()?.join(name),
        _ => real,
    })
}

fn files_under(root: &Path) -> impl Iterator<Item = DirEntry> {
    let is_wanted = |entry: &DirEntry| {
        entry.depth() == 0 || !is_skipped_folder(&entry.file_name().to_string_lossy())
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
    walk.into_iter()
        .filter_entry(is_wanted)
        // One dangling link need not stop a whole folder.
        .filter_map(|entry| entry.inspect_err(|error| crate::warn(error)).ok())
        .filter(|entry| entry.file_type().is_file())
}
