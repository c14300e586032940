//! After a new build's tests have run, an analyst finds those that the change can affect.

use std::sync::Arc;

use jarlab_engine::impact::SuiteReads;
use jarlab_engine::selecting::AffectedTests;
use jarlab_store::{CHANGES, write_changes};
use jarlab_worker::{AnalystReply, AnalystRequest};

use super::Project;
use crate::host::Task;

#[derive(Default)]
pub(super) struct Impact {
    /// The serial of the test run that was last looked at.
    run: Option<u32>,
    search: Option<Task<Option<AffectedTests>>>,
}

impl Impact {
    pub fn is_awaited(&self) -> bool {
        self.search.is_some()
    }
}

impl Project {
    pub(super) fn follow_change(&mut self) {
        if self.testing.phase.is_finished() && self.impact.run != Some(self.testing.serial) {
            self.impact = Impact {
                run: Some(self.testing.serial),
                search: self.search_for_affected_tests(),
            };
        }
        if let Some(tests) = Task::take_outcome(&mut self.impact.search)
            && let Some(changes) = self
                .changes
                .as_mut()
                .filter(|it| it.affected_tests != tests)
        {
            Arc::make_mut(changes).affected_tests = tests;
            let document = write_changes(changes);
            self.change_document(CHANGES, Some(document));
        }
    }

    /// A stored run does not say what its tests have read, and its affected tests are stored too.
    fn search_for_affected_tests(&self) -> Option<Task<Option<AffectedTests>>> {
        let change = self.changes.as_ref()?.change_set.clone()?;
        let reads = Some(SuiteReads::of(&self.testing.results)).filter(SuiteReads::are_known)?;
        let request = AnalystRequest::FindAffected(self.inputs().into(), change, reads);
        let host = self.host.clone();
        Some(self.host.spawn(async move {
            match host.ask_analyst(request).await {
                Ok(AnalystReply::Affected(tests)) => Some(tests),
                _ => None,
            }
        }))
    }
}
