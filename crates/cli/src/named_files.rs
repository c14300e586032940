//! Reads the files and folders that were named on the command line.

use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, bail};
use clap::Args;
use jarlab_engine::{InputFile, LimitedFile, Role, check_total_size, compose, is_skipped_folder};
use walkdir::{DirEntry, WalkDir};

use crate::cache_folder::is_cache_file;
use crate::file_times::FileTimes;
use crate::outputs::Outputs;

#[derive(Args)]
#[group(required = true)]
pub struct Named {
    /// JARs, WARs, ZIPs, class files, sources, folders or graph files; their roles are inferred
    #[arg(value_name = "INPUT")]
    pub inferred: Vec<PathBuf>,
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
    pub project: Option<PathBuf>,
}

/// A named file or folder, with the role that was stated for it.
type Root = (PathBuf, Option<Role>);

impl Named {
    pub fn one(path: &Path, lib: Vec<PathBuf>) -> Named {
        Named {
            inferred: vec![path.to_owned()],
            app: Vec::new(),
            tests: Vec::new(),
            lib,
            project: None,
        }
    }

    pub fn roots(&self) -> Result<Vec<Root>> {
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

    pub fn read(
        &self,
        roots: &[Root],
        repositories: &[PathBuf],
        outputs: &Outputs,
    ) -> Result<Vec<InputFile>> {
        for input in roots.iter().map(|it| &it.0).chain(&self.project) {
            outputs.spare_input(input)?;
        }
        let base = base_of(roots);
        let (mut found, mut total_size, mut earlier_result) = (Vec::new(), 0, None);
        let mut empty_folders = Vec::new();
        for (root, role) in roots {
            outputs.spare_folder(root)?;
            // CI jobs often keep their repository within the checkout.
            let skipped = if role.is_none() { repositories } else { &[] };
            for file in files_under(root, skipped) {
                if file.file_type().is_dir() {
                    empty_folders.push((file.into_path(), *role));
                    continue;
                }
                if outputs.is_earlier_result(file.path())? {
                    earlier_result = Some(file.into_path());
                    continue;
                }
                let (metadata, name) = (file.metadata()?, file.file_name().to_string_lossy());
                if let Some(limit) = LimitedFile::of(&name).filter(|_| file.depth() == 0) {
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
        let name_of = |path: &Path, is_picked: bool| {
            let names: Vec<_> = path
                .iter()
                .skip(base.map_or(1, |base| base.iter().count()))
                .map(OsStr::to_string_lossy)
                .collect();
            names[if is_picked { names.len() - 1 } else { 0 }..].join("/")
        };
        let read = |(path, role, times, is_picked): (PathBuf, _, FileTimes, bool)| {
            let bytes =
                fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            Ok(InputFile {
                role,
                modified: times.changed(&path, last_build),
                ..InputFile::new(name_of(&path, is_picked), bytes)
            })
        };
        let mut files = found.into_iter().map(read).collect::<Result<Vec<_>>>()?;
        files.extend(empty_folders.into_iter().map(|(path, role)| InputFile {
            role,
            ..InputFile::new(name_of(&path, false) + "/", Vec::new())
        }));
        compose(files.iter_mut().map(|it| &mut it.path).collect());
        Ok(files)
    }
}

/// The folder in which the files' names start. Folder names tell roles apart, so those above all the inputs must not
/// count: a drop has none either.
pub fn base_of(roots: &[Root]) -> Option<&Path> {
    let is_shared =
        |folder: &&Path| (roots.iter()).all(|(root, _)| root.starts_with(folder) && root != folder);
    roots.first()?.0.ancestors().find(is_shared)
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
        .filter(|entry| !is_cache_file(entry.path()))
        .filter(|entry| entry.file_type().is_file() || is_empty_folder(entry))
}

/// Tests may expect to find it. What a skipped folder holds does not count.
fn is_empty_folder(entry: &DirEntry) -> bool {
    let is_skipped = |it: fs::DirEntry| is_skipped_folder(&it.file_name().to_string_lossy());
    entry.depth() > 0
        && entry.file_type().is_dir()
        && fs::read_dir(entry.path()).is_ok_and(|it| it.flatten().all(is_skipped))
}
