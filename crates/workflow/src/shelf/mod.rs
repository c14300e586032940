//! The stored projects, as one tab sees them. Errors are sentences for the user.
//!
//! No tab writes over what another has written, or into a project that another has open: it goes on in a copy.

mod lock;
mod stored;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use jarlab_store::Entry;

pub(crate) use stored::{StoredProject, choices_in};

use crate::host::Host;
use crate::{StoreAnswer, StoreFailure, StoreRequest};
use lock::{Locking, lock};

const OPEN_ELSEWHERE: &str = "This project is open in another tab. Close that tab first.";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listed {
    pub entry: Entry,
    pub is_open: bool,
    pub is_saved: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShelfState {
    /// The latest first.
    pub projects: Vec<Listed>,
    pub is_saving: bool,
    /// Why something is not saved: the end of a sentence.
    pub problem: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Shelf {
    host: Host,
    state: Rc<RefCell<State>>,
}

#[derive(Default)]
struct State {
    stored: Vec<Entry>,
    open: Option<(StoredProject, Locking)>,
    /// The projects with something to write, each with the earlier build that it makes needless.
    waiting: Vec<(StoredProject, Option<StoredProject>)>,
    /// Counts the calls to save. A project whose write failed gets another try after each.
    requests: u32,
    is_saving: bool,
    problem: Option<String>,
}

impl State {
    fn open_project(&self) -> Option<&StoredProject> {
        Some(&self.open.as_ref()?.0)
    }

    fn in_this_tab(&self) -> impl Iterator<Item = &StoredProject> {
        (self.waiting.iter().map(|it| &it.0)).chain(self.open_project())
    }

    fn is_waiting(&self, project: &StoredProject) -> bool {
        self.waiting.iter().any(|it| it.0 == *project)
    }
}

impl Shelf {
    pub fn new(host: &Host) -> Shelf {
        Shelf {
            host: host.clone(),
            state: Rc::default(),
        }
    }

    pub fn state(&self) -> ShelfState {
        let state = self.state.borrow();
        let stored = state.stored.iter().map(|entry| Listed {
            entry: entry.clone(),
            is_open: false,
            is_saved: true,
        });
        let own = state.in_this_tab().map(|project| Listed {
            entry: project.entry().clone(),
            is_open: state.open_project() == Some(project),
            is_saved: state.problem.is_none() || !project.is_unsaved(),
        });
        let by_id = BTreeMap::from_iter(stored.chain(own).map(|it| (it.entry.id.clone(), it)));
        let mut projects = Vec::from_iter(by_id.into_values());
        projects.sort_by(|a, b| b.entry.changed.total_cmp(&a.entry.changed));
        ShelfState {
            projects,
            is_saving: state.is_saving,
            problem: state.problem.clone(),
        }
    }

    pub fn would_lose_work(&self) -> bool {
        let state = self.state.borrow();
        (state.waiting.iter()).any(|it| it.0.would_lose_work(state.problem.is_some()))
    }

    pub async fn list(&self) -> Vec<Listed> {
        let answer = self.host.store(StoreRequest::List).await;
        let mut state = self.state.borrow_mut();
        match answer {
            Ok(StoreAnswer::Entries(entries)) => {
                state.stored = entries;
                if state.waiting.is_empty() {
                    state.problem = None;
                }
            }
            Ok(_) => {}
            Err(failure) => _ = state.problem.get_or_insert(failure.cause()),
        }
        drop(state);
        self.state().projects
    }

    fn find_in_this_tab(&self, id: &str) -> Option<StoredProject> {
        let state = self.state.borrow();
        state.in_this_tab().find(|it| it.entry().id == id).cloned()
    }

    pub async fn load(&self, id: &str) -> Result<StoredProject, String> {
        if let Some(own) = self.find_in_this_tab(id) {
            return Ok(own);
        }
        match self.host.store(StoreRequest::Load(id.to_owned())).await {
            Ok(StoreAnswer::Project(entry, files, documents)) => {
                Ok(StoredProject::loaded(*entry, files, documents))
            }
            Ok(_) => Err("This project is no longer kept in this browser.".to_owned()),
            Err(failure) => Err(failure.cause()),
        }
    }

    /// Makes `project` this tab's, or none.
    pub fn open(&self, project: Option<&StoredProject>) {
        let mut state = self.state.borrow_mut();
        if state.open_project() != project {
            // The old lock goes first, since the new one may have the same name.
            state.open = None;
            state.open = project.map(|it| (it.clone(), lock(&self.host, it.id())));
        }
    }

    fn locking_of(&self, project: &StoredProject) -> Option<Locking> {
        let open = self.state.borrow().open.clone();
        open.filter(|it| it.0 == *project).map(|it| it.1)
    }

    /// Whether `project` is open here, and another tab had it open first.
    pub async fn is_shared(&self, project: &StoredProject) -> bool {
        match self.locking_of(project) {
            Some(locking) => locking.await.is_none(),
            None => false,
        }
    }

    /// The same after another try, since the other tab may have been closed by now.
    async fn is_still_shared(&self, project: &StoredProject) -> bool {
        if !self.is_shared(project).await {
            return false;
        }
        self.lock_again(project);
        self.is_shared(project).await
    }

    fn lock_again(&self, project: &StoredProject) {
        if let Some(open) = (self.state.borrow_mut().open.as_mut()).filter(|it| it.0 == *project) {
            open.1 = lock(&self.host, project.id());
        }
    }

    /// Has the project's changes written. `replaced` is removed once they all are.
    pub fn save(&self, project: &StoredProject, replaced: Option<StoredProject>) {
        let mut state = self.state.borrow_mut();
        if !state.is_waiting(project) {
            state.waiting.push((project.clone(), replaced));
        }
        drop(state);
        self.save_waiting();
    }

    /// Tries again to write whatever is unsaved, and then reads the list.
    pub fn save_waiting(&self) {
        self.state.borrow_mut().requests += 1;
        if std::mem::replace(&mut self.state.borrow_mut().is_saving, true) {
            return;
        }
        let shelf = self.clone();
        self.host.detach(async move {
            let (mut failed, mut problem) = (Vec::new(), None);
            while let Some(project) = shelf.next_waiting(&failed) {
                let requests = shelf.state.borrow().requests;
                if let Err(cause) = shelf.write(&project).await {
                    failed.push(project);
                    problem = Some(cause);
                }
                if shelf.state.borrow().requests != requests {
                    (failed, problem) = (Vec::new(), None);
                }
            }
            {
                let mut state = shelf.state.borrow_mut();
                (state.is_saving, state.problem) = (false, problem);
            }
            shelf.list().await;
        });
    }

    fn next_waiting(&self, failed: &[StoredProject]) -> Option<StoredProject> {
        let state = self.state.borrow();
        let mut projects = state.waiting.iter().map(|it| &it.0);
        projects.find(|it| !failed.contains(it)).cloned()
    }

    async fn write(&self, project: &StoredProject) -> Result<(), String> {
        let is_waiting = || self.state.borrow().is_waiting(project);
        let mut has_made_room = false;
        while project.is_unsaved() && is_waiting() {
            let is_stored = project.entry().revision > 0;
            let outcome = match is_stored && self.is_still_shared(project).await {
                true => Err(StoreFailure::Conflict),
                false => project.save_next(&self.host).await,
            };
            match outcome {
                Err(StoreFailure::Conflict) if is_waiting() => self.go_on_in_copy(project),
                // Any run can make a cache again, so none may keep a project out of a full store.
                Err(StoreFailure::Full(_)) if !has_made_room => {
                    has_made_room = true;
                    _ = self
                        .host
                        .store(StoreRequest::RemoveOtherCaches(project.id()))
                        .await;
                }
                Err(StoreFailure::Full(cause) | StoreFailure::Cause(cause)) => return Err(cause),
                _ => {}
            }
        }
        if let Some(earlier) = self.stop_waiting(project) {
            let revision = earlier.entry().revision;
            // An earlier build that stays is no loss.
            _ = self.remove(&earlier.id(), Some(revision)).await;
        }
        Ok(())
    }

    /// Gives the earlier build that the project makes needless. The list keeps the project until it is read again.
    fn stop_waiting(&self, project: &StoredProject) -> Option<StoredProject> {
        let mut state = self.state.borrow_mut();
        let index = state.waiting.iter().position(|it| it.0 == *project)?;
        let entry = project.entry().clone();
        state.stored.retain(|it| it.id != entry.id);
        state.stored.push(entry);
        state.waiting.remove(index).1
    }

    fn go_on_in_copy(&self, project: &StoredProject) {
        let title = project.entry().title.clone();
        project.start_afresh(&self.host);
        project.describe(|it| (it.title, it.is_named) = (format!("{title} (copy)"), true));
        self.lock_again(project);
        let remark = format!(
            "Another tab has {title} open, or has changed it. This tab’s work is kept apart, as {title} (copy)."
        );
        self.host.remark(Some(remark), None);
    }

    pub async fn rename(&self, id: &str, title: String) -> Result<(), String> {
        let rename = |it: &mut Entry| (it.title, it.is_named) = (title, true);
        if let Some(own) = self.find_in_this_tab(id) {
            own.describe(rename);
            self.save(&own, None);
            return Ok(());
        }
        let _lock = lock(&self.host, id.to_owned())
            .await
            .ok_or(OPEN_ELSEWHERE)?;
        let project = self.load(id).await?;
        project.describe(rename);
        let saved = project.save_next(&self.host).await;
        self.list().await;
        saved.map_err(|it| format!("The project cannot be renamed: {}.", it.cause()))
    }

    /// Not for the open project. With a revision, only if the project has not been written since.
    pub async fn remove(&self, id: &str, revision: Option<u32>) -> Result<(), String> {
        let (own, lock) = (
            self.find_in_this_tab(id),
            lock(&self.host, id.to_owned()).await,
        );
        if lock.is_none() && own.is_none() {
            return Err(OPEN_ELSEWHERE.to_owned());
        }
        (self.state.borrow_mut().waiting).retain(|it| Some(&it.0) != own.as_ref());
        let request = StoreRequest::Remove(id.to_owned(), revision);
        if let Err(failure) = self.host.store(request).await
            && own.is_none_or(|it| it.entry().revision > 0)
        {
            let cause = failure.cause();
            return Err(format!("The project cannot be deleted: {cause}."));
        }
        // The room that this has made may be what another project waits for.
        self.save_waiting();
        self.list().await;
        Ok(())
    }
}
