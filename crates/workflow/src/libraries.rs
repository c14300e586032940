//! Where libraries come from: the repositories that the user has chosen, and the files that the store remembers.

use std::cell::RefCell;
use std::rc::Rc;

use jarlab_engine::compiling::libraries::is_gathered;
use jarlab_engine::compiling::some_of;
use jarlab_engine::gathering::may_hold_build_file;
use jarlab_engine::wording::count;
use jarlab_worker::{AnalystReply, AnalystRequest, File, Gathering, Repository, Roles, paths};

use crate::host::{ANALYST_DIED, Host};
use crate::{StoreAnswer, StoreRequest};

#[derive(Clone)]
pub(crate) struct Libraries {
    host: Host,
    /// The latest first. They serve until the tab closes.
    chosen: Rc<RefCell<Vec<Repository>>>,
    remembered: Rc<RefCell<Vec<File>>>,
}

impl Libraries {
    pub fn new(host: &Host) -> Libraries {
        Libraries {
            host: host.clone(),
            chosen: Rc::new(host.config().repositories.clone().into()),
            remembered: Rc::default(),
        }
    }

    /// The path and the size of each remembered file, in order.
    pub fn remembered(&self) -> Vec<(String, f64)> {
        let size = |file: &File| (file.path.clone(), file.contents.size() as f64);
        self.remembered.borrow().iter().map(size).collect()
    }

    pub fn choose(&self, repository: Repository) {
        self.chosen.borrow_mut().insert(0, repository);
    }

    pub async fn refresh(&self) -> Vec<File> {
        let files = match self.host.store(StoreRequest::ListLibraries).await {
            Ok(StoreAnswer::Files(files)) => files,
            _ => Vec::new(),
        };
        self.remembered.replace(files.clone());
        files
    }

    pub async fn forget(&self, paths: Vec<String>) {
        // Otherwise the next project would bring the libraries back unasked.
        self.chosen.take();
        if let Err(failure) = self.host.store(StoreRequest::RemoveLibraries(paths)).await {
            let notice = format!("The libraries cannot be deleted: {}.", failure.cause());
            self.host.notify(Some(notice));
        }
        self.refresh().await;
    }

    /// Gives `files` the libraries that their build names, and says whether that has changed them.
    /// What the user should know of it is added to `remarks`.
    pub async fn gather(
        &self,
        files: &mut Vec<File>,
        roles: &Roles,
        remarks: &mut Vec<String>,
    ) -> Result<bool, String> {
        let has_archive = paths(files).any(is_gathered);
        if !has_archive && !paths(files).any(may_hold_build_file) {
            return Ok(false);
        }
        let remembered = self.refresh().await;
        let gathering = Gathering {
            files: files.clone(),
            roles: roles.clone(),
            with_tests: self.host.config().with_tests,
            chosen: self.chosen.borrow().clone(),
            remembered,
        };
        if !has_archive && gathering.chosen.is_empty() && gathering.remembered.is_empty() {
            return Ok(false);
        }
        let request = AnalystRequest::Gather(gathering);
        let AnalystReply::Gathered(gathered) = self.host.ask_analyst(request).await? else {
            return Err(ANALYST_DIED.to_owned());
        };
        remarks.extend(self.remember(gathered.taken).await);
        if !gathered.old_snapshots.is_empty() {
            remarks.push(format!(
                "These snapshots are still those of the earlier build: {}. If they have changed, choose their repository under Inputs.",
                some_of(&gathered.old_snapshots)
            ));
        }
        if gathered.has_changed {
            files.retain(|it| !is_gathered(&it.path));
            files.extend(gathered.archive);
        }
        Ok(gathered.has_changed)
    }

    /// Gives a remark for the user.
    async fn remember(&self, files: Vec<File>) -> Option<String> {
        if files.is_empty() {
            return None;
        }
        let jars = paths(&files).filter(|it| it.ends_with(".jar")).count();
        let outcome = self.host.store(StoreRequest::AddLibraries(files)).await;
        self.refresh().await;
        match outcome {
            Ok(_) => (jars > 0).then(|| {
                let libraries = count(jars, "library");
                format!("Your repository gave {libraries}, which this browser remembers for your next projects.")
            }),
            Err(failure) => Some(format!(
                "The libraries cannot be remembered for other projects: {}.",
                failure.cause()
            )),
        }
    }
}
