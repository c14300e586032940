//! Compiles the edits of an earlier build against the new one, before anything runs.

use leptos::prelude::*;

use super::Lab;
use super::editing::Errand;

impl Lab {
    /// Takes a step each time that the compiler has started or has ended a job.
    pub(super) fn keep_carrying_edits(self) {
        let editing = self.editing;
        Effect::new(move || {
            if !editing.is_carrying.get() {
                return;
            }
            editing.worker.track();
            untrack(|| {
                self.start_compiler();
                if editing.is_listening() && editing.errands.read_value().is_empty() {
                    let digests = editing.digests.get_value();
                    if let Some(drafts) = self.change_edits(|edits| edits.next_to_carry(&digests)) {
                        editing.queue(Errand::Carry(drafts));
                    }
                }
            });
        });
    }
}
