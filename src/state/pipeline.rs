//! One click for everything. Each stage starts when the one before it has ended, and skips what is up to date.

use leptos::prelude::*;

use super::{Lab, ListState, Phase};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Tests,
    Mutants,
    Selection,
}

#[derive(Clone, Copy)]
pub struct Pipeline {
    pub stage: RwSignal<Option<Stage>>,
    /// Whether the stage's run has been started. One that then ends short is not started again.
    has_begun: StoredValue<bool>,
}

impl Pipeline {
    pub(super) fn new() -> Pipeline {
        Pipeline {
            stage: RwSignal::default(),
            has_begun: StoredValue::default(),
        }
    }

    fn go_to(self, stage: Option<Stage>) {
        self.has_begun.set_value(false);
        self.stage.set(stage);
    }
}

impl Lab {
    pub fn run_everything(self) {
        if self.pipeline.stage.get_untracked().is_none() {
            self.pipeline.go_to(Some(Stage::Tests));
        }
    }

    /// The verdicts so far stay, and the next click goes on from them.
    pub fn cancel_everything(self) {
        self.pipeline.go_to(None);
        if self.testing.phase.read_untracked().is_busy() {
            self.testing.cancel();
        }
        self.mutating.pause();
    }

    /// Whether a click would find nothing to do.
    pub fn has_run_everything(self) -> bool {
        let has_judged = matches!(*self.mutating.phase.read(), Phase::Finished(_))
            && self.has_fitting_campaign();
        self.testing.is_up_to_date() && (has_judged || self.has_no_mutants()) && self.has_selected()
    }

    pub fn has_no_mutants(self) -> bool {
        let browsing = self.mutating.browsing;
        browsing
            .list
            .get()
            .is_some_and(|list| browsing.is_current(&list) && list.mutants.is_empty())
    }

    /// Whether it is one that the settings would give.
    fn has_fitting_campaign(self) -> bool {
        let mutating = self.mutating;
        let has_enough =
            mutating.campaign.read_untracked().settings.matrix || !mutating.wants_matrix.get();
        has_enough && mutating.conditions.read_value().tests == *self.testing.settings.read()
    }

    fn has_selected(self) -> bool {
        let selecting = self.selecting;
        selecting.choice.read().is_some() || selecting.problem.read().is_some()
    }

    pub(super) fn keep_pipeline_going(self) {
        Effect::new(move || match self.pipeline.stage.get() {
            None => {}
            Some(_) if self.is_restoring() => {}
            Some(Stage::Tests) => self.steer_tests(),
            Some(Stage::Mutants) => self.steer_mutants(),
            Some(Stage::Selection) if self.has_selected() => self.pipeline.go_to(None),
            Some(Stage::Selection) if !matches!(*self.testing.phase.read(), Phase::Finished(_)) => {
                self.pipeline.go_to(None)
            }
            Some(Stage::Selection) => self.selecting.is_wanted.set(true),
        });
    }

    fn steer_tests(self) {
        let (pipeline, phase) = (self.pipeline, self.testing.phase.get());
        let has_begun = std::mem::replace(&mut *pipeline.has_begun.write_value(), true);
        match phase {
            Phase::Starting | Phase::Running => {}
            Phase::Finished(_) if has_begun || untrack(|| self.testing.is_up_to_date()) => {
                pipeline.go_to(Some(Stage::Mutants))
            }
            _ if has_begun => pipeline.go_to(None),
            _ => untrack(|| self.run_tests()),
        }
    }

    fn steer_mutants(self) {
        let (pipeline, mutating) = (self.pipeline, self.mutating);
        match mutating.browsing.state.get() {
            ListState::Unasked => return self.list_mutants(),
            ListState::Awaited => return,
            ListState::Current if !self.has_no_mutants() => {}
            ListState::Current | ListState::Refused(_) => {
                return pipeline.go_to(Some(Stage::Selection));
            }
        }
        let (phase, fits) = (
            mutating.phase.get(),
            untrack(|| self.has_fitting_campaign()),
        );
        let has_begun = std::mem::replace(&mut *pipeline.has_begun.write_value(), true);
        match phase {
            Phase::Starting | Phase::Running => {}
            Phase::Finished(_) if fits => pipeline.go_to(Some(Stage::Selection)),
            // However the judging ended, a selection needs only the tests.
            _ if has_begun => pipeline.go_to(Some(Stage::Selection)),
            _ => untrack(|| self.judge_mutants()),
        }
    }
}
