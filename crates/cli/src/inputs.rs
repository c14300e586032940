//! Reads the files and folders that were named on the command line.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use jarlab_engine::compiling::application_needs_compiling;
use jarlab_engine::compiling::libraries::is_gathered;
use jarlab_engine::keeping::{
    Choices, EXTENSION, ProjectFile, carry_roles, is_renewed_by, roots_of, sort_marks,
};
use jarlab_engine::wording::count;
use jarlab_engine::{InputFile, Limited, Role, check_total_size, is_skipped_folder};
use walkdir::{DirEntry, WalkDir};

use crate::compile::with_classes;
use crate::edits;
use crate::file_times::FileTimes;
use crate::outputs::Outputs;
use crate::repositories::{RepositoryOptions, with_libraries};

#[derive(Args)]
pub struct InputArguments {
    #[command(flatten)]
    named: Named,
    #[command(flatten)]
    repositories: RepositoryOptions,
}

#[derive(Args)]
#[group(required = true)]
struct Named {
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
    /// Refuses `outputs` that would replace a file of the project, and does not read those of an earlier run.
    pub fn read(&self, outputs: &Outputs) -> Result<Inputs> {
        self.read_and_compile(outputs, true)
    }

    /// Leaves the tests' sources as they are.
    pub fn read_application(&self, outputs: &Outputs) -> Result<Inputs> {
        self.read_and_compile(outputs, false)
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
                None => Inputs {
                    choices: Choices::default(),
                    files: build(files, &Default::default())?,
                },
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

/// A named file or folder, with the role that was stated for it.
type Root = (PathBuf, Option<Role>);

impl Named {
    fn roots(&self) -> Result<Vec<Root>> {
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
        Ok(roots)
    }

    fn read(
        &self,
        roots: &[Root],
        repositories: &[PathBuf],
        outputs: &Outputs,
    ) -> Result<Vec<InputFile>> {
        for input in roots.iter().map(|it| &it.0).chain(&self.project) {
            outputs.spare_input(input)?;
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
        let (mut found, mut total_size, mut earlier_result) = (Vec::new(), 0, None);
        for (root, role) in roots {
            outputs.spare_folder(root)?;
            // CI jobs often keep their repository within the checkout.
            let skipped = if role.is_none() { repositories } else { &[] };
            for file in files_under(root, skipped) {
                if outputs.is_earlier_result(file.path())? {
                    earlier_result = Some(file.into_path());
                    continue;
                }
                let (metadata, name) = (file.metadata()?, file.file_name().to_string_lossy());
                if let Some(limit) = Limited::of(&name).filter(|_| file.depth() == 0) {
                    limit.check(&name, metadata.len())?;
                }
                total_size += metadata.len();
                check_total_size(total_size)?;
                // A source that is named after a folder or an archive is picked singly, and replaces its namesake there.
                let is_java = file.path().extension().is_some_and(|it| it == "java");
                let follows_project = || {
                    roots
                        .iter()
                        .take_while(|it| it.0 != *root)
                        .any(|it| is_project_of_sources(&it.0))
                };
                let is_picked = file.depth() == 0 && is_java && role.is_none() && follows_project();
                found.push((file.into_path(), *role, FileTimes::of(&metadata), is_picked));
            }
        }
        if let Some(path) = earlier_result.filter(|_| found.is_empty()) {
            bail!(
                "{} is an input, and is not overwritten; choose another name",
                path.display()
            );
        }
        let last_build = FileTimes::last_build(found.iter().map(|it| (it.0.as_path(), it.2)));
        let read = |(path, role, times, is_picked): (PathBuf, _, FileTimes, bool)| {
            let bytes =
                fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            let names: Vec<_> = path
                .iter()
                .skip(base.map_or(1, |base| base.iter().count()))
                .map(OsStr::to_string_lossy)
                .collect();
            Ok(InputFile {
                path: names[if is_picked { names.len() - 1 } else { 0 }..].join("/"),
                bytes: bytes.into(),
                role,
                modified: times.changed(&path, last_build),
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

fn is_project_of_sources(path: &Path) -> bool {
    path.join("src").is_dir()
        || path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("zip"))
}

/// An absolute path with no `..` in it. A link keeps its own name.
fn locate(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    Ok(match (path::absolute(path)?.parent(), path.file_name()) {
        (Some(parent), Some(name)) => parent.canonicalize()?.join(name),
        _ => real,
    })
}

fn files_under(root: &Path, skipped: &[PathBuf]) -> impl Iterator<Item = DirEntry> {
    let is_wanted = |entry: &DirEntry| {
        entry.depth() == 0
            || !is_skipped_folder(&entry.file_name().to_string_lossy())
                && skipped.iter().all(|it| it != entry.path())
    };
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
    walk.into_iter()
        .filter_entry(is_wanted)
        // One dangling link need not stop a whole folder.
        .filter_map(|entry| entry.inspect_err(|error| crate::warn(error)).ok())
        .filter(|entry| entry.file_type().is_file())
}
