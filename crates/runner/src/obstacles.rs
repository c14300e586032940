//! Words for what kept a test from passing or failing on its own merits.

use jarlab_jvm::{Allowance, MAX_HEAP_BYTES, MAX_WRITTEN_BYTES, STEPS_PER_MILLISECOND, Stop};
use jarlab_program::OwnPackages;

use crate::{Outcome, TestKind};

#[derive(Clone)]
pub(crate) struct Obstacle {
    pub outcome: Outcome,
    pub message: String,
    /// Where the test was, if the machine stopped it.
    pub trace: Option<String>,
}

impl Obstacle {
    pub fn new(outcome: Outcome, message: impl Into<String>) -> Obstacle {
        Obstacle {
            outcome,
            message: message.into(),
            trace: None,
        }
    }

    /// `can_raise` is whether the budget is the one that the user sets.
    pub fn of_stop(stop: &Stop, kind: &TestKind, budget: Allowance, can_raise: bool) -> Obstacle {
        match stop {
            Stop::Endless => Obstacle::new(
                Outcome::OverBudget,
                "Stopped in an endless loop: nothing that it changes can end it in time.",
            ),
            Stop::OverBudget if budget.overtime_nanos > 0 => Obstacle::new(
                Outcome::OverBudget,
                "Stopped after more work than a real JVM does in a second longer than the original takes.",
            ),
            Stop::OverBudget => {
                let budget = budget.steps;
                let seconds = (budget / STEPS_PER_MILLISECOND) as f64 / 1000.0;
                let advice = if can_raise {
                    " Raise the step budget if it only needs longer."
                } else {
                    ""
                };
                Obstacle::new(
                    Outcome::OverBudget,
                    format!(
                        "Stopped after {budget} steps, which is {seconds} s of its clock.{advice}"
                    ),
                )
            }
            Stop::Deadlock => Obstacle::new(
                Outcome::OverBudget,
                "Stopped because every thread was waiting, with nothing left to wake it.",
            ),
            Stop::Exit(0) if *kind == TestKind::Program => Obstacle::new(Outcome::Passed, ""),
            Stop::Exit(status) => {
                Obstacle::new(Outcome::Failed, format!("It called System.exit({status})."))
            }
            Stop::Unsupported(what) => Obstacle::new(
                Outcome::Unsupported,
                format!("It needs {what}, which cannot be had here."),
            ),
            Stop::Crashed(why) => Obstacle::new(
                Outcome::OverBudget,
                format!("The virtual machine could not go on. {why}"),
            ),
            _ => Obstacle::new(
                Outcome::Unsupported,
                "JUnit ended before it had run every test.",
            ),
        }
    }

    /// From the word in which `Reporter.java` names a failure's cause.
    pub fn of_failure(cause: &str, own: &OwnPackages) -> Option<Obstacle> {
        Some(match cause.split_once(' ').unwrap_or((cause, "")) {
            ("memory", _) => Obstacle::new(
                Outcome::OverBudget,
                format!(
                    "It ran out of memory: the heap holds {} MB.",
                    MAX_HEAP_BYTES >> 20
                ),
            ),
            ("class", name) if own.would_hold(name) => Obstacle::new(
                Outcome::Failed,
                format!(
                    "The class {name} is missing, and its package is the project's own. Build the project again, and open all of its classes."
                ),
            ),
            ("class", name) => Obstacle::new(
                Outcome::Unsupported,
                format!("The class {name} is missing. Add the library that has it."),
            ),
            ("disk", _) => Obstacle::new(
                Outcome::OverBudget,
                format!(
                    "It wrote more files than the {} MB that there is room for.",
                    MAX_WRITTEN_BYTES >> 20
                ),
            ),
            ("jni", _) => Obstacle::new(
                Outcome::Unsupported,
                "It needs native code through JNI, which cannot be had here.",
            ),
            ("host", _) => Obstacle::new(
                Outcome::Unsupported,
                "It needs the network (to look a host up), which cannot be had here.",
            ),
            ("mock", _) => Obstacle::new(
                Outcome::Unsupported,
                "It mocks a final class, a static method or a constructor, for which Mockito needs a Java agent.",
            ),
            _ => return None,
        })
    }
}
