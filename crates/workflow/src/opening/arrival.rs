//! What dropped files are to become: a project of their own, a stored one again, its next build, or a part of the open one.

use jarlab_engine::LimitedFile;
use jarlab_engine::compiling::Report;
use jarlab_engine::compiling::libraries::is_repository_name;
use jarlab_engine::file_sets::{Likeness, Relation, is_single_source, root_of, roots_of};
use jarlab_store::{Entry, FORMAT};
use jarlab_worker::{AnalystReply, AnalystRequest, File, Repository, paths};

use super::Opener;
use super::candidate::{Candidate, Chosen, Namesakes, Origin};
use crate::host::ANALYST_DIED;
use crate::shelf::StoredProject;

/// Where the user dropped some files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// As a new project, unless they are a stored project's files, or what the open or the refused sources wait for.
    NewProject,
    /// As a new project, or the stored one with the same files.
    Sample,
    /// As a sample, but never as a project that the user has worked in.
    Tour,
    /// To the open project.
    Addition,
    /// To the sources that did not compile.
    Completion,
    /// To be graded against the open project, and not opened.
    HandIns,
}

/// Whether a folder of this name is meant as a repository, and not as a project. `report` is the compiler's latest.
pub(crate) fn is_meant_as_repository(name: &str, report: Option<&Report>) -> bool {
    let is_awaited = report.is_some_and(Report::awaits_repository);
    is_repository_name(name) && (name.starts_with('.') || is_awaited)
}

impl Opener {
    pub(super) async fn arriving(
        &self,
        arrival: Arrival,
        files: Vec<File>,
    ) -> Result<Candidate, String> {
        let report = (self.refusal.as_ref().map(|it| &it.report)).or(self.compilation.as_ref());
        if let Some(name) = only_folder(&files).filter(|it| is_meant_as_repository(it, report)) {
            let name = name.to_owned();
            return self
                .with_repository(&name, Repository::of_files(files))
                .await;
        }
        if paths(&files).all(|it| it.ends_with('/')) {
            return Err("There are no files in what you chose.".to_owned());
        }
        for File { path, contents, .. } in files.iter().filter(|it| !it.path.contains('/')) {
            let checked = LimitedFile::of(path).map(|it| it.check(path, contents.size()));
            checked.transpose().map_err(|it| it.to_string())?;
        }
        if let Some(candidate) = self.joining_refused(arrival, &files).await? {
            return Ok(candidate);
        }
        if let Some(open) = &self.open
            && let Some(candidate) = self.joining_open(arrival, open, &files).await?
        {
            return Ok(candidate);
        }
        let namesakes = self.namesakes(arrival, &files).await;
        Ok(self.among(files.into(), namesakes).await)
    }

    pub(super) async fn relate(
        &self,
        stored: &[File],
        report: Option<Report>,
        new: &[File],
    ) -> Result<Relation, String> {
        let request = AnalystRequest::Relate {
            stored: stored.to_vec(),
            report,
            new: new.to_vec(),
        };
        match self.host.ask_analyst(request).await? {
            AnalystReply::Related(relation) => Ok(relation),
            _ => Err(ANALYST_DIED.to_owned()),
        }
    }

    /// The libraries and the mended sources that refused files wait for join those, wherever they are dropped.
    async fn joining_refused(
        &self,
        arrival: Arrival,
        files: &[File],
    ) -> Result<Option<Candidate>, String> {
        let is_meant = arrival == Arrival::Completion;
        let may_be_meant = matches!(arrival, Arrival::NewProject | Arrival::Addition)
            && (are_jars(files) || are_single_sources(files));
        let Some(refusal) = self.refusal.clone().filter(|_| is_meant || may_be_meant) else {
            return Ok(None);
        };
        let candidate = refusal.candidate;
        let relation = self
            .relate(&candidate.files, Some(refusal.report), files)
            .await?;
        // The files may be somebody else's, and would take over the user's marks and edits.
        let is_in_question = match candidate
            .earlier()
            .filter(|_| arrival == Arrival::NewProject)
        {
            Some(earlier) => earlier.has_own_work(&self.host).await,
            None => false,
        };
        let joins =
            is_meant || relation.supply_library || relation.are_mended_sources && !is_in_question;
        joins
            .then(|| candidate.with(files.to_vec(), relation))
            .transpose()
    }

    async fn joining_open(
        &self,
        arrival: Arrival,
        open: &StoredProject,
        files: &[File],
    ) -> Result<Option<Candidate>, String> {
        let (stored, report) = (open.files(), self.compilation.clone());
        let is_meant = arrival == Arrival::Addition;
        let may_be_library = are_jars(files) && report.as_ref().and_then(Report::advice).is_some();
        // Sources that are all of the project's files are no mend, but a build like any other.
        let may_be_mend = are_single_sources(files)
            && !roots_of(paths(&stored)).is_subset(&roots_of(paths(files)));
        let may_be_meant = arrival == Arrival::NewProject && (may_be_library || may_be_mend);
        if !is_meant && !may_be_meant {
            return Ok(None);
        }
        let relation = self.relate(&stored, report, files).await?;
        let chosen = Chosen::from(files.to_vec());
        Ok(if is_meant || relation.supply_library {
            Some(self.revised().await?.with(chosen.files, relation)?)
        } else if !relation.are_mended_sources {
            None
        } else if open.has_own_work(&self.host).await {
            let origin = Origin::Undecided(open.entry().clone().into());
            Some(Candidate::alone(chosen, origin))
        } else {
            Some(Candidate {
                is_guess: true,
                ..self.rebuilt(open.clone(), chosen).await?
            })
        })
    }

    /// The open project comes first, and then the latest.
    async fn namesakes(&self, arrival: Arrival, files: &[File]) -> Namesakes {
        let (roots, mut projects) = (roots_of(paths(files)), self.shelf.list().await);
        projects.sort_by_key(|it| !it.is_open);
        let mut untried = Vec::new();
        for entry in projects.into_iter().map(|it| it.entry) {
            if entry.format <= FORMAT
                && Likeness::of(&roots, &entry.roots, &entry.application) != Likeness::Unlike
                && (arrival != Arrival::Tour || self.is_as_new(&entry, roots.len()).await)
            {
                untried.push(entry);
            }
        }
        Namesakes {
            untried: untried.into(),
            may_be_rebuilt: !matches!(arrival, Arrival::Sample | Arrival::Tour),
        }
    }

    /// Whether the user has added neither work nor files to a project.
    async fn is_as_new(&self, entry: &Entry, roots: usize) -> bool {
        match self.shelf.load(&entry.id).await {
            Ok(project) => entry.roots.len() == roots && !project.has_own_work(&self.host).await,
            Err(_) => false,
        }
    }
}

fn are_jars(files: &[File]) -> bool {
    paths(files).all(|it| {
        it.to_lowercase().ends_with(".jar") || it.ends_with(".DS_Store") || it.ends_with('/')
    })
}

fn are_single_sources(files: &[File]) -> bool {
    paths(files).all(is_single_source)
}

/// The name of the one folder that holds all these files.
fn only_folder(files: &[File]) -> Option<&str> {
    let name = root_of(&files.first()?.path);
    let is_within = |path: &str| path.split_once('/').is_some_and(|it| it.0 == name);
    paths(files).all(is_within).then_some(name)
}
