//! The folders on this machine from which a build's libraries are taken.

use std::future::ready;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;
use std::{env, fs};

use anyhow::{Context, Result};
use bytes::Bytes;
use clap::Args;
use futures::future::LocalBoxFuture;
use jarlab_engine::compiling::Report;
use jarlab_engine::compiling::libraries::local_repository;
use jarlab_worker::{Blob, File, Folder, HostBlob, HostFolder, Repository};

use crate::streams::suggest;
use crate::warn;

#[derive(Args)]
pub struct RepositoryOptions {
    /// Takes the build's libraries from this Maven repository or Gradle cache [default: Maven's and Gradle's own]
    #[arg(long, value_name = "FOLDER")]
    repository: Vec<PathBuf>,
    /// Takes no libraries but those among the inputs
    #[arg(long, conflicts_with = "repository")]
    no_repository: bool,
}

impl RepositoryOptions {
    /// Says at the end how to supply the libraries that are missing, if any are.
    pub fn suggest_remedy(&self, report: &Report) {
        if !report.awaits_repository() {
            return;
        }
        let command = &report.fetch_command;
        let step = match (self.no_repository, self.repository.is_empty()) {
            (true, _) => "leave out --no-repository".to_owned(),
            (_, true) if !command.is_empty() => {
                format!("run `{command}` once in the project's folder")
            }
            _ => "name a folder that has them with --repository".to_owned(),
        };
        suggest(format!(
            "For the missing libraries, {step}, or name their JARs with --lib."
        ));
    }

    /// Those that exist, without links. `inputs` are absolute.
    pub fn folders<'a>(&self, inputs: impl Iterator<Item = &'a Path>) -> Result<Vec<PathBuf>> {
        if self.no_repository || !self.repository.is_empty() {
            let check = |path: &PathBuf| {
                let real = fs::read_dir(path).and_then(|_| path.canonicalize());
                real.with_context(|| format!("cannot read the repository {}", path.display()))
            };
            return self.repository.iter().map(check).collect();
        }
        let home = env::home_dir().unwrap_or_default();
        let gradle = variable("GRADLE_USER_HOME").map_or(home.join(".gradle"), PathBuf::from);
        let folders = [mavens(inputs, &home), gradle.join("caches")];
        Ok(Vec::from_iter(
            folders.iter().filter_map(|it| it.canonicalize().ok()),
        ))
    }
}

pub fn repository_at(path: PathBuf) -> Repository {
    Repository::Folder(Folder(Arc::new(DiskFolder(path))))
}

/// As Maven finds it: its options go before the JVM's, and those before the user's and the installation's settings.
fn mavens<'a>(inputs: impl Iterator<Item = &'a Path>, home: &Path) -> PathBuf {
    let inputs = Vec::from_iter(inputs);
    let mut around = inputs.iter().flat_map(|it| it.ancestors());
    let project = around.find(|it| it.join(".mvn").is_dir());
    let configuration = |name: &str| fs::read_to_string(project?.join(".mvn").join(name)).ok();
    let options = [
        variable("MAVEN_ARGS"),
        configuration("maven.config"),
        variable("MAVEN_OPTS"),
        configuration("jvm.config"),
    ];
    let installation = variable("MAVEN_HOME").map(|it| Path::new(&it).join("conf"));
    let mut settings = [Some(home.join(".m2")), installation].into_iter().flatten();
    let stated = (options.iter().flatten())
        .find_map(|it| local_repository::in_options(it))
        .or_else(|| settings.find_map(|it| in_settings(&it.join("settings.xml"))));
    let Some(stated) = stated else {
        return home.join(".m2/repository");
    };
    // A relative path counts from the folder in which Maven starts.
    let start = project.or(inputs.iter().copied().find(|it| it.is_dir()));
    let start = start.unwrap_or(Path::new("."));
    let value_of = |name: &str| match name {
        "user.home" => Some(home.display().to_string()),
        "maven.multiModuleProjectDirectory"
        | "session.rootDirectory"
        | "session.topDirectory"
        | "user.dir" => Some(start.display().to_string()),
        name => variable(name.strip_prefix("env.")?),
    };
    start.join(local_repository::expand(&stated, value_of))
}

fn in_settings(path: &Path) -> Option<String> {
    let bytes = fs::read(path).ok()?;
    local_repository::in_settings(&String::from_utf8_lossy(&bytes))
        .inspect_err(|why| warn(&format_args!("{}: {why}", path.display())))
        .ok()?
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|it| !it.is_empty())
}

struct DiskFolder(PathBuf);

impl HostFolder for DiskFolder {
    fn list<'a>(&'a self, path: &'a str) -> LocalBoxFuture<'a, Vec<String>> {
        let entries = fs::read_dir(self.0.join(path)).into_iter().flatten();
        let names = entries.filter_map(|it| it.ok()?.file_name().into_string().ok());
        Box::pin(ready(names.collect()))
    }

    fn file<'a>(&'a self, path: &'a str) -> LocalBoxFuture<'a, Option<File>> {
        let whole = self.0.join(path);
        let metadata = fs::metadata(&whole).ok().filter(|it| it.is_file());
        Box::pin(ready(metadata.map(|metadata| {
            let age = metadata
                .modified()
                .ok()
                .and_then(|it| it.duration_since(UNIX_EPOCH).ok());
            File {
                modified: age.map(|it| it.as_millis() as i64),
                ..File::new(path, Blob::hosted(DiskFile(whole, metadata.len())))
            }
        })))
    }
}

/// A file that is read only if it is needed, with its size.
struct DiskFile(PathBuf, u64);

impl HostBlob for DiskFile {
    fn size(&self) -> u64 {
        self.1
    }

    fn read(&self) -> Option<Bytes> {
        let complain = |error: &_| warn(&format_args!("cannot read {}: {error}", self.0.display()));
        fs::read(&self.0)
            .inspect_err(complain)
            .ok()
            .map(Bytes::from)
    }
}
