//! Puts verdicts on a list of mutants: those of a kept project, and those from before a change of settings.

use std::sync::Arc;

use jarlab_engine::editing::Applied;
use jarlab_engine::keeping::{Conditions, Verdicts, VerdictsWriter};
use jarlab_engine::mutating::{MutantList, MutantSettings};
use jarlab_web::Dropped;
use leptos::prelude::*;

use super::mutating::News;
use super::stopwatch::Stopwatch;
use super::{ListState, Mutating, Phase};

/// The verdicts that a campaign began with. They also have those of the mutants that are not chosen just now.
#[derive(Clone)]
pub(super) struct Restored {
    verdicts: Arc<Verdicts>,
    /// The campaign has added nothing for as long as its serial is this.
    serial: u32,
}

impl Mutating {
    /// Other settings make another list. The verdicts wait for it, and then find their mutants again.
    pub fn configure(self, change: impl FnOnce(&mut MutantSettings)) {
        let mut settings = self.settings.get_untracked();
        change(&mut settings);
        if settings == *self.settings.read_untracked() {
            return;
        }
        let verdicts = untrack(|| self.awaited.get().or_else(|| self.all_verdicts()));
        self.clear();
        self.browsing.close(ListState::Unasked);
        self.settings.set(settings);
        self.is_reconfigured.set_value(true);
        self.awaited.set(verdicts);
    }

    fn all_verdicts(self) -> Option<Arc<Verdicts>> {
        match self.restored.get_value() {
            Some(it) if it.serial == self.serial.get_value() => Some(it.verdicts),
            None if !self.has_verdicts() => None,
            restored => Some(Arc::new(Verdicts::of(
                &self.campaign.read(),
                self.conditions.get_value(),
                self.seconds(),
                restored.as_ref().map(|it| &*it.verdicts),
            ))),
        }
    }

    pub(super) fn verdicts_writer(self) -> VerdictsWriter {
        let (conditions, seconds) = (self.conditions.get_value(), self.seconds());
        VerdictsWriter::new(&self.campaign.read(), conditions, seconds)
            .after(self.restored.get_value().map(|it| it.verdicts))
    }

    /// Shows the verdicts on the list, as far as they hold with these edits. The rest can be resumed.
    pub(super) fn restore(
        self,
        verdicts: &Arc<Verdicts>,
        list: &MutantList,
        files: Vec<Dropped>,
        edits: &Applied,
    ) {
        let conditions = Conditions {
            mutants: self.settings.get_untracked(),
            ..verdicts.conditions().clone()
        };
        let has_other_list = conditions.mutants != verdicts.conditions().mutants;
        let news = match self.is_reconfigured.get_value() {
            true => News::Progress,
            false => News::Nothing,
        };
        self.adopt(files, conditions);
        (self.stopwatch).set_value(Stopwatch::stopped_at(verdicts.seconds()));
        let campaign = verdicts.review(list.clone(), &self.marks.read_untracked());
        self.replace_campaign(campaign, news);
        self.restored.set_value(Some(Restored {
            verdicts: verdicts.clone(),
            serial: self.serial.get_value(),
        }));
        if verdicts.conditions().edits != edits.stamps(&verdicts.conditions().roles) {
            self.forget_stale(edits);
        }
        let is_whole = self.campaign.read_untracked().has_judged_all();
        self.phase.set(match is_whole {
            _ if list.mutants.is_empty() => Phase::NotRun,
            true => Phase::Finished(verdicts.seconds()),
            false if has_other_list => Phase::NotRun,
            false => Phase::Paused,
        });
    }
}
