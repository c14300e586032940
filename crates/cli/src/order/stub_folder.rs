//! `--export-stubs`

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use jarlab_engine::stubbing::StubFiles;
use jarlab_engine::wording::count;
use walkdir::{DirEntry, WalkDir};

use crate::outputs::write_within;
use crate::{note, warn};

/// Writes nothing if a file is there with another text, since that may be a stub that the user has filled in.
/// With `only_step`, the folders of the other steps are no part of the export.
pub fn write(folder: &Path, stubs: &StubFiles, only_step: Option<usize>) -> Result<()> {
    let mut absent = Vec::new();
    for (name, text) in &stubs.files {
        let path = folder.join(name);
        if !path.exists() {
            absent.push((name, text));
            continue;
        }
        ensure!(
            path.is_file() && fs::read(&path).is_ok_and(|it| it == text.as_bytes()),
            "{} differs from the new stub, and is not overwritten; choose another folder",
            path.display()
        );
    }
    for (name, text) in absent {
        write_within(folder, name, text.as_bytes())?;
    }
    let stale = stale_stubs(folder, stubs, only_step);
    if let Some(first) = stale.first() {
        warn(&format!(
            "{} still has {} of an earlier export, such as {}. Such a stub can clash with a real class.",
            folder.display(),
            count(stale.len(), "source"),
            first.display()
        ));
    }
    stubs.warning.iter().for_each(|it| warn(it));
    note(&match stubs.files.len() {
        0 => "No stub is needed, so none was written.".to_owned(),
        files => format!("Wrote {} to {}.", count(files, "file"), folder.display()),
    });
    Ok(())
}

/// The sources in the folders of steps that this export does not have.
fn stale_stubs(folder: &Path, stubs: &StubFiles, only_step: Option<usize>) -> Vec<PathBuf> {
    let own = BTreeSet::from_iter(stubs.files.iter().map(|it| folder.join(&it.0)));
    let is_step = |it: &DirEntry| {
        let step = it.file_name().to_string_lossy().parse::<usize>();
        step.is_ok_and(|step| only_step.is_none_or(|it| it == step))
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|it| it.depth() != 1 || is_step(it));
    let paths = entries.flatten().map(DirEntry::into_path);
    let is_source = |it: &PathBuf| it.extension().is_some_and(|it| it == "java");
    paths
        .filter(|it| is_source(it) && !own.contains(it))
        .collect()
}
