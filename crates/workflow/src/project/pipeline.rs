//! One click for everything. Each step starts when the one before it has ended, and skips what is up to date.

use super::{ListState, Project};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PipelineStep {
    Tests,
    Mutants,
    Selection,
}

#[derive(Clone, Copy)]
pub(super) struct Pipeline {
    pub step: PipelineStep,
    /// Whether the step's run has been started. One that then ends short is not started again.
    has_begun: bool,
}

impl Pipeline {
    pub fn at(step: PipelineStep) -> Pipeline {
        let has_begun = false;
        Pipeline { step, has_begun }
    }
}

impl Project {
    pub fn pipeline_step(&self) -> Option<PipelineStep> {
        self.pipeline.map(|it| it.step)
    }

    /// Whether running everything would find nothing to do.
    pub fn has_run_everything(&self) -> bool {
        self.testing.is_up_to_date(&self.choices.tests)
            && (self.has_judged_as_chosen() || self.has_no_mutants())
            && self.selecting.has_answer()
    }

    pub fn has_no_mutants(&self) -> bool {
        (self.mutants.current()).is_some_and(|list| list.mutants.is_empty())
    }

    fn has_judged_as_chosen(&self) -> bool {
        self.judging.phase.is_finished()
            && (self.judging.is_for_matrix() || !self.choices.full_matrix)
            && self.judging.conditions.tests == self.choices.tests
    }

    pub(super) fn steer_pipeline(&mut self) {
        while let Some(Pipeline { step, has_begun }) =
            self.pipeline.filter(|_| !self.is_restoring())
        {
            let next = match step {
                PipelineStep::Tests => self.steer_tests(has_begun),
                PipelineStep::Mutants => self.steer_mutants(has_begun),
                PipelineStep::Selection => self.steer_selection(),
            };
            if next == Some(step) {
                return;
            }
            self.pipeline = next.map(Pipeline::at);
        }
    }

    fn note_begun(&mut self) {
        self.pipeline.iter_mut().for_each(|it| it.has_begun = true);
    }

    fn steer_tests(&mut self, has_begun: bool) -> Option<PipelineStep> {
        let phase = &self.testing.phase;
        if phase.is_finished() && has_begun || self.testing.is_up_to_date(&self.choices.tests) {
            return Some(PipelineStep::Mutants);
        }
        match (phase.is_busy(), has_begun) {
            (true, _) => {}
            (false, true) => return None,
            (false, false) => self.run_tests(),
        }
        self.note_begun();
        Some(PipelineStep::Tests)
    }

    /// However the judging ends, a selection needs only the tests.
    fn steer_mutants(&mut self, has_begun: bool) -> Option<PipelineStep> {
        self.list_mutants();
        match self.mutants.state {
            ListState::Unasked | ListState::Awaited => return Some(PipelineStep::Mutants),
            ListState::Current if !self.has_no_mutants() => {}
            ListState::Current | ListState::Refused(_) => return Some(PipelineStep::Selection),
        }
        match self.judging.phase.is_busy() {
            true => {}
            false if has_begun || self.has_judged_as_chosen() => {
                return Some(PipelineStep::Selection);
            }
            false => self.judge_under(self.choices.tests.clone()),
        }
        self.note_begun();
        Some(PipelineStep::Mutants)
    }

    fn steer_selection(&mut self) -> Option<PipelineStep> {
        let can_select = self.testing.phase.is_finished() && self.analysing.is_alive();
        self.selecting.is_wanted |= can_select;
        (can_select && !self.selecting.has_answer()).then_some(PipelineStep::Selection)
    }
}
