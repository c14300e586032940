//! A command's inputs: the named files, the repositories of their libraries, and a saved project.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use jarlab_engine::compiling::Report;
use jarlab_engine::impact::UnifiedDiff;
use jarlab_engine::{LimitedFile, Omissions};
use jarlab_store::{EXTENSION, is_project_file};
use jarlab_worker::Blob;
use jarlab_workflow::{Config, Source};

use crate::cache_folder::CacheFolder;
use crate::inheritance::{note_applied_edits, open_next_build, warn_of_unapplied_edits};
use crate::named_files::{Named, base_of};
use crate::outputs::{Outputs, check_folder};
use crate::project::OpenProject;
use crate::repositories::{RepositoryOptions, repository_at};
use crate::test_options::TestOptions;

#[derive(Args)]
pub struct InputArguments {
    #[command(flatten)]
    pub named: Named,
    #[command(flatten)]
    pub repositories: RepositoryOptions,
}

impl InputArguments {
    /// Refuses `outputs` that would replace a file of the project, and does not read those of an earlier run.
    pub fn open(&self, outputs: &Outputs, options: &TestOptions) -> Result<OpenProject> {
        self.open_with_omissions(outputs, Some(options))
    }

    /// Leaves the tests' sources as they are.
    pub fn open_application(&self, outputs: &Outputs) -> Result<OpenProject> {
        self.open_with_omissions(outputs, None)
    }

    fn open_with_omissions(
        &self,
        outputs: &Outputs,
        tests: Option<&TestOptions>,
    ) -> Result<OpenProject> {
        let suggest = |report: &Report| self.repositories.suggest_remedy(report);
        let mut project = (self.open_named(outputs, tests))
            .inspect_err(|error| error.downcast_ref().into_iter().for_each(suggest))?;
        note_applied_edits(project.state());
        project.omissions = Omissions::of(
            &project.files,
            &project.choices().order.roles,
            tests.is_some(),
        )?;
        project.base = base_of(&self.named.roots()?).map(Path::to_owned);
        suggest(&project.omissions.0);
        Ok(project)
    }

    fn open_named(&self, outputs: &Outputs, tests: Option<&TestOptions>) -> Result<OpenProject> {
        let roots = self.named.roots()?;
        let repositories = (self.repositories).folders(roots.iter().map(|it| it.0.as_path()))?;
        for folder in &repositories {
            outputs.spare_folder(folder)?;
        }
        let files = self.named.read(&roots, &repositories, outputs)?;
        let has_extension = |path: &&PathBuf| {
            path.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case(EXTENSION))
        };
        if let Some(path) =
            (self.named.inferred.iter().find(has_extension)).filter(|_| files.len() > 1)
        {
            bail!(
                "{0} is a whole project; beside other inputs, write --project {0}",
                path.display()
            );
        }
        let is_saved = matches!(&files[..], [only] if is_project_file(only));
        let files = Vec::from_iter(files.into_iter().map(jarlab_worker::File::from));
        let cache_path = tests.and_then(|it| it.cache.as_deref());
        cache_path.map(check_folder).transpose()?;
        let cache = cache_path.map(CacheFolder::open).transpose()?;
        let config = Config {
            workers: tests.map_or(1, TestOptions::jobs),
            analyses: false,
            with_tests: tests.is_some(),
            cache: cache.as_ref().map(|it| it.cache.clone()),
            tab: None,
            repositories: repositories.into_iter().map(repository_at).collect(),
        };
        let Some(path) = &self.named.project else {
            let project = OpenProject::open(config, cache, Source::Separate(files.into()))?;
            match is_saved {
                true => warn_of_unapplied_edits(project.state()),
                false => project.show_compiler_errors(),
            }
            return Ok(project);
        };
        let bytes = Blob::of(read_limited(path, LimitedFile::Project)?);
        let saved = jarlab_worker::File::new(path.display().to_string(), bytes);
        let mut project = OpenProject::open(config, cache, Source::ProjectFile(saved))?;
        warn_of_unapplied_edits(project.state());
        if !files.is_empty() {
            open_next_build(&mut project, files)?;
        }
        Ok(project)
    }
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
pub fn read_limited(path: &Path, limit: LimitedFile) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let cannot_read = || format!("cannot read {name}");
    let file = File::open(path).with_context(cannot_read)?;
    limit.check(&name, file.metadata().with_context(cannot_read)?.len())?;
    read_stream(file, &name, limit)
}

fn read_stream(stream: impl Read, name: &str, limit: LimitedFile) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = stream.take(limit.most_bytes() + 1).read_to_end(&mut bytes);
    read.with_context(|| format!("cannot read {name}"))?;
    limit.check(name, bytes.len() as u64)?;
    Ok(bytes)
}

/// The diff that `--diff` names, if it was given.
pub fn read_diff(path: Option<&Path>, outputs: &Outputs) -> Result<Option<UnifiedDiff>> {
    let bytes = match path {
        None => return Ok(None),
        Some(path) if path == "-" => read_stream(io::stdin(), "standard input", LimitedFile::Diff)?,
        Some(path) => {
            outputs.spare_input(path)?;
            read_limited(path, LimitedFile::Diff)?
        }
    };
    Ok(Some(UnifiedDiff::parse(&bytes)?))
}
