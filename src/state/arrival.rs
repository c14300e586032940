//! What some files are to become: a project of their own, a kept one again, its next build, or a part of the open one.

use std::future::ready;

use jarlab_engine::compiling::{Report, ignored_sources};
use jarlab_engine::keeping::{
    FORMAT, Likeness, Relation, chosen_names, is_single_source, root_of, roots_of,
};
use jarlab_engine::{Limited, Role, compose_with};
use jarlab_web::{AnalystReply, Dropped, Message, Repository};
use js_sys::JsString;
use leptos::prelude::*;

use super::attempt::{Attempt, Chosen, Namesakes, Origin, has_own_work, paths};
use super::connection::Connection;
use super::libraries::only_folder;
use super::opening::BREAKDOWN;
use super::shelf::{self, KeptProject};
use super::{Lab, Listed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// Unless they are a kept project's files, or what the open or the refused sources wait for.
    NewProject,
    /// As a new project, or the kept one with the same files.
    Sample,
    /// As a sample, but never as a project that the user has worked in.
    Tour,
    /// To the open project.
    Addition,
    /// To the sources that did not compile.
    Completion,
}

/// Are these files a new build of one of these projects, or another project?
#[derive(Clone)]
pub struct Question {
    pub chosen: Chosen,
    /// The likeliest first.
    pub projects: Vec<Listed>,
}

impl Lab {
    pub fn open(
        self,
        arrival: Arrival,
        files: impl Future<Output = Result<Vec<Dropped>, String>> + 'static,
    ) {
        self.tour.set(None);
        self.attempt(async move { self.attempt_for(arrival, files.await?).await });
    }

    /// As a project that takes nothing over.
    pub fn open_separately(self, chosen: Chosen) {
        self.attempt(ready(Ok(Attempt::alone(chosen, Origin::Separate))));
    }

    pub fn open_as_build_of(self, id: String, chosen: Chosen) {
        self.attempt(async move { Attempt::rebuilt(self, shelf::load(&id).await?, chosen).await });
    }

    pub(super) fn ask_whose(self, chosen: Chosen, projects: Vec<Listed>) {
        self.opening.end();
        let question = Question { chosen, projects };
        self.opening.question.set(Some(question));
    }

    /// The open project's files and folders as the user chose them, each with its number of files and of bytes.
    pub fn chosen_inputs(self) -> Vec<(String, usize, f64)> {
        self.opened.track();
        let files = self.kept().map(|it| it.files()).unwrap_or_default();
        let measure = |name: &str| {
            let own = files.iter().filter(|it| root_of(&it.path) == name);
            let bytes = own.clone().map(|it| it.contents.size()).sum();
            let own = own.filter(|it| !it.path.ends_with('/'));
            (name.to_owned(), own.count(), bytes)
        };
        let names = chosen_names(paths(&files));
        names.into_iter().map(measure).collect()
    }

    /// `name` is one of [`Lab::chosen_inputs`].
    pub fn remove_input(self, name: String) {
        self.revise(move |attempt| {
            attempt.files.retain(|it| root_of(&it.path) != name);
            (attempt.choices.order.roles).retain(|part, _| root_of(part) != name);
        });
    }

    /// Leaving sources out, or taking them in again, needs another build.
    pub fn set_role(self, part: String, role: Role) {
        let before = self.settings.get_untracked().roles;
        let mut roles = before.clone();
        roles.insert(part, role);
        let changes_sources = self.opened.get_untracked().is_some_and(|opened| {
            let parts = &opened.analysis.inputs.parts;
            ignored_sources(parts, &before) != ignored_sources(parts, &roles)
        });
        match changes_sources {
            true => self.revise(move |attempt| attempt.choices.order.roles = roles),
            false => self.configure(|settings| settings.roles = roles),
        }
    }

    fn revise(self, change: impl FnOnce(&mut Attempt) + 'static) {
        if let Some(open) = self.kept() {
            self.attempt(async move {
                let mut attempt = Attempt::revising(open).await?;
                change(&mut attempt);
                Ok(attempt)
            });
        }
    }

    pub(super) async fn relate(
        self,
        kept: &[Dropped],
        report: Option<Report>,
        new: &[Dropped],
    ) -> Result<Relation, String> {
        let (kept, new) = (kept.to_vec(), new.to_vec());
        let message = Message::Relate { kept, report, new };
        match Connection::ask(&self.worker_code().await?, &message).await? {
            Some(AnalystReply::Related(relation)) => relation,
            _ => Err(BREAKDOWN.to_owned()),
        }
    }

    async fn attempt_for(
        self,
        arrival: Arrival,
        mut files: Vec<Dropped>,
    ) -> Result<Attempt, String> {
        if let Some(name) = only_folder(&files).filter(|it| self.takes_for_repository(it)) {
            return self
                .attempt_with(name.to_owned(), Repository::of_files(files))
                .await;
        }
        // The browser has Unicode's tables already.
        compose_with(files.iter_mut().map(|it| &mut it.path).collect(), |path| {
            JsString::from(path).normalize("NFC").into()
        });
        if paths(&files).all(|it| it.ends_with('/')) {
            return Err("There are no files in what you chose.".to_owned());
        }
        for Dropped { path, contents, .. } in files.iter().filter(|it| !it.path.contains('/')) {
            let checked = Limited::of(path).map(|it| it.check(path, contents.size() as u64));
            checked.transpose().map_err(|it| it.to_string())?;
        }
        if let Some(attempt) = self.joining_refused(arrival, &files).await? {
            return Ok(attempt);
        }
        if let Some(open) = self.kept()
            && let Some(attempt) = self.joining_open(arrival, open, &files).await?
        {
            return Ok(attempt);
        }
        let namesakes = namesakes(arrival, &files).await;
        Ok(Attempt::among(self, files.into(), namesakes).await)
    }

    /// The libraries and the mended sources that refused files wait for join those, wherever they are dropped.
    async fn joining_refused(
        self,
        arrival: Arrival,
        files: &[Dropped],
    ) -> Result<Option<Attempt>, String> {
        let is_meant = arrival == Arrival::Completion;
        let may_be_meant = matches!(arrival, Arrival::NewProject | Arrival::Addition)
            && (are_jars(files) || are_single_sources(files));
        let refused = self.compiling.refused();
        let Some((attempt, report)) = refused.filter(|_| is_meant || may_be_meant) else {
            return Ok(None);
        };
        let relation = self.relate(&attempt.files, Some(report), files).await?;
        // They may be somebody else's, and would take over the user's marks and edits.
        let is_in_question = match attempt.earlier().filter(|_| arrival == Arrival::NewProject) {
            Some(earlier) => has_own_work(earlier).await,
            None => false,
        };
        let joins =
            is_meant || relation.supply_library || relation.are_mended_sources && !is_in_question;
        joins
            .then(|| attempt.with(files.to_vec(), relation))
            .transpose()
    }

    async fn joining_open(
        self,
        arrival: Arrival,
        open: KeptProject,
        files: &[Dropped],
    ) -> Result<Option<Attempt>, String> {
        let (kept, report) = (open.files(), untrack(|| self.compilation()));
        let is_meant = arrival == Arrival::Addition;
        let may_be_library = are_jars(files) && report.as_ref().and_then(Report::advice).is_some();
        // With all of its files they are no mend, but a build like any other.
        let may_be_mend =
            are_single_sources(files) && !roots_of(paths(&kept)).is_subset(&roots_of(paths(files)));
        let may_be_meant = arrival == Arrival::NewProject && (may_be_library || may_be_mend);
        if !is_meant && !may_be_meant {
            return Ok(None);
        }
        let relation = self.relate(&kept, report, files).await?;
        let chosen = Chosen::from(files.to_vec());
        Ok(if is_meant || relation.supply_library {
            Some(
                Attempt::revising(open)
                    .await?
                    .with(chosen.files, relation)?,
            )
        } else if !relation.are_mended_sources {
            None
        } else if has_own_work(&open).await {
            Some(Attempt::alone(
                chosen,
                Origin::Undecided(vec![open.entry()]),
            ))
        } else {
            let attempt = Attempt::rebuilt(self, open, chosen).await?;
            Some(Attempt {
                is_guess: true,
                ..attempt
            })
        })
    }
}

fn are_jars(files: &[Dropped]) -> bool {
    paths(files).all(|it| {
        it.to_lowercase().ends_with(".jar") || it.ends_with(".DS_Store") || it.ends_with('/')
    })
}

fn are_single_sources(files: &[Dropped]) -> bool {
    paths(files).all(is_single_source)
}

/// The open project comes first, and then the latest.
async fn namesakes(arrival: Arrival, files: &[Dropped]) -> Namesakes {
    let roots = roots_of(paths(files));
    let mut projects = shelf::list().await;
    projects.retain(|it| {
        it.format <= FORMAT && Likeness::of(&roots, &it.roots, &it.application) != Likeness::Unlike
    });
    projects.sort_by_key(|it| !it.is_open);
    let mut untried = Vec::new();
    for project in projects {
        if arrival != Arrival::Tour || is_as_new(&project, roots.len()).await {
            untried.push(project);
        }
    }
    Namesakes {
        untried: untried.into(),
        may_be_rebuilt: !matches!(arrival, Arrival::Sample | Arrival::Tour),
    }
}

/// Whether the user has added neither work nor files to it.
async fn is_as_new(project: &Listed, roots: usize) -> bool {
    match shelf::load(&project.id).await {
        Ok(kept) => project.roots.len() == roots && !has_own_work(&kept).await,
        Err(_) => false,
    }
}
