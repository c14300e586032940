//! The files that a command writes. They are checked before the run, and each appears whole or not at all.
//!
//! No output replaces a file of the project, except an earlier export of its own format.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use jarlab_engine::{LimitedFile, Signature, is_named_as_mutant};

use crate::inputs::read_limited;

const BUILD_FILES: [&str; 4] = ["pom.xml", "build.xml", "build.gradle", "build.gradle.kts"];
/// No report has one of these, so such a file is some project's wherever it lies.
const CODE_EXTENSIONS: [&str; 10] = [
    "class", "gradle", "groovy", "jar", "jarlab", "java", "kt", "kts", "scala", "war",
];
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Default)]
pub struct Outputs {
    files: Vec<Output>,
    /// For exported mutants, without links.
    folders: Vec<PathBuf>,
}

struct Output {
    named: PathBuf,
    /// Without links.
    real: PathBuf,
    /// Whether something lies there that is no earlier export of its format.
    is_taken: bool,
}

impl Outputs {
    /// A file in a folder that exists.
    pub fn add_file(&mut self, path: &Path, signature: Signature) -> Result<()> {
        let folder = resolve(path).and_then(|real| real.parent().map(fs::metadata).transpose());
        if !is_stream(path) {
            folder.with_context(|| cannot_write(path))?;
        }
        self.add_file_with_folders(path, signature)
    }

    /// Adds the exports that were given a path, and returns them.
    pub fn add_exports<'a, Export: Copy + Into<Signature>>(
        &mut self,
        exports: &[(&'a Option<PathBuf>, Export)],
    ) -> Result<Vec<(&'a Path, Export)>> {
        let mut named = Vec::new();
        for &(path, export) in exports {
            if let Some(path) = path.as_deref() {
                self.add_file_with_folders(path, export.into())?;
                named.push((path, export));
            }
        }
        Ok(named)
    }

    /// A file whose folders are made when it is written.
    pub fn add_file_with_folders(&mut self, path: &Path, signature: Signature) -> Result<()> {
        let real = resolve(path).with_context(|| cannot_write(path))?;
        ensure!(
            self.files.iter().all(|it| it.real != real),
            "{} is named for two exports; give each its own file",
            path.display()
        );
        let is_folder = real.is_dir() || path.to_string_lossy().ends_with(path::is_separator);
        ensure!(!is_folder, "{}: it is a folder", cannot_write(path));
        let existing = fs::metadata(&real).ok().filter(|it| it.is_file());
        if !is_stream(path) {
            ensure!(
                !existing
                    .as_ref()
                    .is_some_and(|it| it.permissions().readonly()),
                "{}: it is read-only",
                cannot_write(path)
            );
            try_writing_in(real.parent().unwrap_or(&real)).with_context(|| cannot_write(path))?;
        }
        let is_export =
            || read_limited(&real, LimitedFile::Project).is_ok_and(|it| signature.is_in(it));
        let is_taken = existing.is_some_and(|it| it.len() > 0 && !is_export());
        let output = Output {
            named: path.to_owned(),
            real,
            is_taken,
        };
        let is_code = output.real.extension().is_some_and(|found| {
            CODE_EXTENSIONS
                .iter()
                .any(|it| found.eq_ignore_ascii_case(it))
        });
        if is_code || BUILD_FILES.iter().any(|it| output.real.ends_with(it)) {
            output.spare()?;
        }
        self.files.push(output);
        Ok(())
    }

    pub fn add_folder(&mut self, path: &Path) -> Result<()> {
        self.folders.push(check_folder(path)?);
        Ok(())
    }

    /// Refuses the outputs that would replace a named input, or any file of the project that it lies in.
    pub fn spare_input(&self, input: &Path) -> Result<()> {
        let Ok(input) = input.canonicalize() else {
            return Ok(());
        };
        let is_output = self.files.iter().any(|it| it.real == input);
        ensure!(
            !is_output && !self.holds_mutant(&input),
            "{} is an input, and is not overwritten; choose another name",
            input.display()
        );
        let projects = input
            .ancestors()
            .filter(|folder| BUILD_FILES.iter().any(|it| folder.join(it).exists()));
        for project in projects {
            self.files
                .iter()
                .filter(|it| it.real.starts_with(project))
                .try_for_each(Output::spare)?;
        }
        Ok(())
    }

    /// Whether a file within an input folder is an earlier result of this command, and so no input.
    /// Refuses the output that would replace any other.
    pub fn is_earlier_result(&self, file: &Path) -> Result<bool> {
        if self.files.is_empty() && self.folders.is_empty() {
            return Ok(false);
        }
        let real = file
            .canonicalize()
            .with_context(|| format!("cannot read {}", file.display()))?;
        match self.files.iter().find(|it| it.real == real) {
            Some(output) => output.spare().map(|()| true),
            None => Ok(self.holds_mutant(&real)),
        }
    }

    /// Also refuses the outputs that would replace what an input folder holds and is not read, as in `.git`.
    pub fn spare_folder(&self, folder: &Path) -> Result<()> {
        let folder = folder.canonicalize()?;
        self.files
            .iter()
            .filter(|it| it.real.starts_with(&folder))
            .try_for_each(Output::spare)
    }

    fn holds_mutant(&self, real: &Path) -> bool {
        let mut names = self
            .folders
            .iter()
            .filter_map(|it| real.strip_prefix(it).ok()?.iter().next()?.to_str());
        let is_code = real.is_dir()
            || real
                .extension()
                .is_some_and(|it| it == "class" || it == "jar");
        is_code && names.any(is_named_as_mutant)
    }
}

impl Output {
    fn spare(&self) -> Result<()> {
        if self.is_taken {
            bail!(
                "{} is a file of the project, and is not overwritten; choose another name",
                self.named.display()
            );
        }
        Ok(())
    }
}

/// Refuses a folder that can be neither written to nor made. Gives its path without links.
pub fn check_folder(path: &Path) -> Result<PathBuf> {
    let real = resolve(path).and_then(|real| try_writing_in(&real).map(|()| real));
    real.with_context(|| cannot_write(path))
}

/// A link stays, and the file that it leads to is replaced.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = match is_stream(path) {
        true => File::options()
            .append(true)
            .open(path)
            .and_then(|mut it| it.write_all(bytes)),
        false => resolve(path).and_then(|real| replace(&real, bytes)),
    };
    written.with_context(|| cannot_write(path))
}

/// The same for a file of an exported mutant, which no link may lead out of its folder.
pub fn write_within(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let path = folder.join(name);
    let is_plain = resolve(folder).and_then(|folder| Ok(resolve(&path)? == folder.join(name)));
    ensure!(
        is_plain.with_context(|| cannot_write(&path))?,
        "{}: a link leads elsewhere",
        cannot_write(&path)
    );
    write(&path, bytes)
}

fn replace(real: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = real.parent().unwrap_or(real);
    fs::create_dir_all(folder)?;
    // Unlike a temporary file's, a report's permissions are those of any new file.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(bytes)?;
    if let Ok(earlier) = fs::metadata(real) {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    draft.persist(real)?;
    Ok(())
}

/// A device or a pipe, which can only be written to, and not replaced.
fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"]
        .iter()
        .any(|it| path.starts_with(it))
        || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// In the folder, or in the nearest one around it that exists.
fn try_writing_in(folder: &Path) -> io::Result<()> {
    let nearest = folder.ancestors().find(|it| it.exists()).unwrap_or(folder);
    tempfile::tempfile_in(nearest).map(drop)
}

/// An absolute path without links or `..`, of a file that need not exist.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let mut real = PathBuf::new();
        for name in path.components() {
            match name {
                Component::ParentDir => _ = real.pop(),
                name => real.push(name),
            }
            real = real.canonicalize().unwrap_or(real);
        }
        // What is still a link leads to no file yet.
        match fs::read_link(&real) {
            Ok(target) => path = real.parent().unwrap_or(&real).join(target),
            Err(_) => return Ok(real),
        }
    }
    Err(io::Error::other("its links form a cycle"))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
