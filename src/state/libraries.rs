//! Gives new files the libraries that their build names: from the folders that the user has chosen, and from those remembered.

use jarlab_engine::compiling::libraries::{ARCHIVE, is_gathered, is_repository_name};
use jarlab_engine::compiling::some_of;
use jarlab_engine::gathering::may_hold_build_file;
use jarlab_engine::keeping::root_of;
use jarlab_engine::wording::count;
use jarlab_web::{Dropped, Gathered, Gathering, Message, Repository};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::attempt::{Attempt, paths};
use super::connection::Connection;
use super::opening::BREAKDOWN;
use super::{Lab, library_store};

#[derive(Clone, Copy)]
pub struct Libraries {
    /// The path and the size of each file that the browser remembers, in order.
    pub remembered: RwSignal<Vec<(String, f64)>>,
    /// They serve until the tab closes, the latest first.
    chosen: StoredValue<Vec<Repository>, LocalStorage>,
    /// With its fingerprint. Files are compiled again unless they are the very same blobs.
    latest: StoredValue<Option<(String, Dropped)>, LocalStorage>,
}

impl Libraries {
    pub(super) fn new() -> Libraries {
        let libraries = Libraries {
            remembered: RwSignal::default(),
            chosen: StoredValue::new_local(Vec::new()),
            latest: StoredValue::new_local(None),
        };
        libraries.refresh();
        window_event_listener(leptos::ev::focus, move |_| libraries.refresh());
        libraries
    }

    fn refresh(self) {
        spawn_local(async move {
            let files = library_store::list().await.into_iter();
            let sizes = files.map(|it| (it.path, it.contents.size()));
            self.remembered.set(sizes.collect());
        });
    }

    fn same_blob(self, fingerprint: String, archive: Dropped) -> Dropped {
        let mut latest = self.latest.write_value();
        latest.take_if(|it| it.0 != fingerprint);
        latest.get_or_insert((fingerprint, archive)).1.clone()
    }
}

impl Lab {
    /// Whether a folder of this name is meant as a repository, and not as a project.
    pub fn takes_for_repository(self, name: &str) -> bool {
        let report = untrack(|| self.compiling.refusal.get().or_else(|| self.compilation()));
        let is_awaited = report.is_some_and(|it| it.awaits_repository());
        is_repository_name(name) && (name.starts_with('.') || is_awaited)
    }

    /// For the files that did not compile, or else for the open project.
    pub fn take_libraries(
        self,
        name: String,
        repository: impl Future<Output = Result<Repository, String>> + 'static,
    ) {
        self.attempt(async move { self.attempt_with(name, repository.await?).await });
    }

    pub(super) async fn attempt_with(
        self,
        name: String,
        repository: Repository,
    ) -> Result<Attempt, String> {
        let mut attempt = match (self.compiling.refused(), self.kept()) {
            (Some((refused, _)), _) => refused,
            (None, Some(open)) => Attempt::revising(open).await?,
            (None, None) => {
                return Err(format!(
                    "{name} holds libraries, and no project. Open your project first, and the page asks for this folder if it needs it."
                ));
            }
        };
        self.libraries.chosen.write_value().insert(0, repository);
        attempt.remark = None;
        match self.gather(&mut attempt).await? {
            true => Ok(attempt),
            false => Err(format!(
                "{name} has nothing that this project lacks. Choose `.m2` or `.gradle` in your home folder, after the project’s own build has run its tests on this computer."
            )),
        }
    }

    /// A kept project opens as it was kept.
    pub(super) async fn with_libraries(self, mut attempt: Attempt) -> Result<Attempt, String> {
        if attempt.is_new() && !attempt.is_gathered {
            self.gather(&mut attempt).await?;
        }
        Ok(attempt)
    }

    /// Says whether its libraries have changed.
    async fn gather(self, attempt: &mut Attempt) -> Result<bool, String> {
        attempt.is_gathered = true;
        let has_archive = paths(&attempt.files).any(is_gathered);
        if !has_archive && !paths(&attempt.files).any(may_hold_build_file) {
            return Ok(false);
        }
        let gathering = Gathering {
            files: attempt.files.clone(),
            roles: attempt.choices.order.roles.clone(),
            chosen: self.libraries.chosen.get_value(),
            remembered: library_store::list().await,
        };
        if !has_archive && gathering.chosen.is_empty() && gathering.remembered.is_empty() {
            return Ok(false);
        }
        let (code, message) = (self.worker_code().await?, Message::Gather(gathering));
        let reply: Option<Result<Gathered, String>> =
            Connection::ask_for_files(&code, &message).await?;
        let gathered = reply.ok_or(BREAKDOWN)??;
        let remarks = [
            attempt.remark.take(),
            self.remember(&gathered.taken).await,
            (!gathered.old_snapshots.is_empty()).then(|| {
                format!(
                    "These snapshots are still those of the earlier build: {}. If they have changed, choose their repository under Inputs.",
                    some_of(&gathered.old_snapshots)
                )
            }),
        ];
        let remarks = Vec::from_iter(remarks.into_iter().flatten());
        attempt.remark = (!remarks.is_empty()).then(|| remarks.join("\n"));
        if gathered.has_changed {
            let archive = gathered.archive;
            attempt.files.retain(|it| !is_gathered(&it.path));
            (attempt.files).extend(archive.map(|it| self.libraries.same_blob(it.0, it.1)));
        }
        Ok(gathered.has_changed)
    }

    /// Gives what the user should know of it.
    async fn remember(self, files: &[Dropped]) -> Option<String> {
        if files.is_empty() {
            return None;
        }
        let outcome = library_store::add(files).await;
        self.libraries.refresh();
        let jars = paths(files).filter(|it| it.ends_with(".jar")).count();
        match outcome {
            Ok(()) => (jars > 0).then(|| {
                let libraries = count(jars, "library");
                format!("Your repository gave {libraries}, which this browser remembers for your next projects.")
            }),
            Err(cause) => Some(format!(
                "The libraries cannot be remembered for other projects: {cause}."
            )),
        }
    }

    /// `paths` are among [`Libraries::remembered`].
    pub fn forget_libraries(self, paths: Vec<String>) {
        // Otherwise the next project would bring them back unasked.
        self.libraries.chosen.set_value(Vec::new());
        spawn_local(async move {
            if let Err(cause) = library_store::remove(&paths).await {
                let message = format!("The libraries cannot be deleted: {cause}.");
                self.notice.set(Some(message));
            }
            self.libraries.refresh();
        });
    }

    /// Of the open project's copy of its libraries.
    pub fn size_of_libraries(self) -> Option<f64> {
        self.opened.track();
        let files = self.kept()?.files();
        Some(files.iter().find(|it| it.path == ARCHIVE)?.contents.size())
    }
}

/// The name of the one folder that holds all these files.
pub(super) fn only_folder(files: &[Dropped]) -> Option<&str> {
    let name = root_of(&files.first()?.path);
    let is_within = |path: &str| path.split_once('/').is_some_and(|it| it.0 == name);
    paths(files).all(is_within).then_some(name)
}
