//! Reads the files and folders that were named on the command line.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use jarlab_engine::{InputFile, Role, check_total_size, is_skipped_folder};
use walkdir::WalkDir;

#[derive(Args)]
#[group(required = true)]
pub struct InputArguments {
    /// JARs, WARs, ZIPs, class files, folders or graph files; their roles are inferred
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
}

impl InputArguments {
    pub fn read(&self) -> Result<Vec<InputFile>> {
        let groups = [
            (&self.app, Some(Role::Application)),
            (&self.inferred, None),
            (&self.tests, Some(Role::Tests)),
            (&self.lib, Some(Role::Library)),
        ];
        let (mut found, mut total_size) = (Vec::new(), 0);
        for (root, role) in groups
            .into_iter()
            .flat_map(|(roots, role)| roots.iter().map(move |root| (root, role)))
        {
            let walk = WalkDir::new(root)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter();
            for entry in walk.filter_entry(|entry| {
                entry.depth() == 0 || !is_skipped_folder(&entry.file_name().to_string_lossy())
            }) {
                let entry = match entry {
                    Ok(entry) => entry,
                    // One dangling link need not stop a whole folder.
                    Err(error) if error.depth() > 0 => {
                        eprintln!("warning: {}", crate::printable(&error.to_string()));
                        continue;
                    }
                    Err(error) => anyhow::bail!("{error}"),
                };
                if entry.file_type().is_file() {
                    total_size += entry.metadata()?.len();
                    check_total_size(total_size)?;
                    found.push((entry.into_path(), role));
                }
            }
        }
        let read = |(path, role): (PathBuf, _)| {
            let bytes =
                fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            Ok(InputFile {
                path: relative_name(&path),
                bytes: bytes.into(),
                role,
            })
        };
        found.into_iter().map(read).collect()
    }
}

fn relative_name(path: &Path) -> String {
    let names = path
        .components()
        .filter(|component| matches!(component, Component::Normal(_) | Component::ParentDir));
    names
        .map(|name| name.as_os_str().to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}
