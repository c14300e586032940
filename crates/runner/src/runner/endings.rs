//! Decides whether a test ends as its framework reports, or by an obstacle that it or an earlier test met.

use super::Job;
use crate::obstacles::{Obstacle, with_change_of_java};
use crate::{Outcome, Suite};

const OFF_THE_MODULE_PATH: &str =
    "\nA likely cause: these tests are a module of their own, and run here on the class path.";

/// What the driver says of a test's end.
pub(super) struct ReportedEnd<'a> {
    pub outcome: Outcome,
    pub message: &'a str,
    /// In the words of `Causes.java`.
    pub cause: &'a str,
}

impl Job {
    pub(super) fn ending(
        &mut self,
        report: &ReportedEnd,
        suite: &Suite,
        has_mutant: bool,
    ) -> Obstacle {
        let &ReportedEnd {
            outcome,
            message,
            cause,
        } = report;
        let module = &suite.modules[suite.classes[self.class].module];
        let level = module.level;
        let of_cause = |cause: &str| match cause {
            "abort" => self.aborted_for.clone(),
            _ => Obstacle::of_failure(cause, &suite.own_packages, level),
        };
        let met = self
            .obstacle
            .clone()
            .filter(|_| self.running.is_some() || outcome == Outcome::Failed);
        let is_tests_own = self.running.is_some() && met.is_some();
        let is_abort = met.is_some() || cause == "abort";
        // A test that is skipped for another's sake shares only what was no fault of the project's.
        let named = of_cause(cause)
            .filter(|it| outcome != Outcome::Skipped || it.outcome == Outcome::Unsupported);
        let obstacle = met.or(named);
        let earlier = cause.strip_prefix("after ").and_then(of_cause);

        self.unreported
            .take_if(|_| is_abort && obstacle.is_some() && !is_tests_own);
        let unheard = self.unheard.take().filter(|_| cause != "abort");
        self.swallowed = self.swallowed.take().or(unheard);
        // A test that a mutant makes fail has passed on the original, after the same obstacles.
        let earlier = earlier
            .or_else(|| self.swallowed.clone())
            .filter(|_| outcome == Outcome::Failed && !has_mutant);
        obstacle
            .or_else(|| earlier?.aftermath(message))
            .unwrap_or_else(|| {
                let mut message = with_change_of_java(message, cause, level);
                if outcome == Outcome::Failed && !has_mutant && module.has_module_info {
                    message += OFF_THE_MODULE_PATH;
                }
                Obstacle::new(outcome, message)
            })
    }
}
