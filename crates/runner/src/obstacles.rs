//! Words for what kept a test from passing or failing on its own merits.

use jarlab_jvm::{Allowance, MAX_DIRECT_BYTES, MAX_HEAP_BYTES, MAX_WRITTEN_BYTES, Stop};
use jarlab_program::{JAVA_RELEASE, OwnPackages};

use crate::{Outcome, TestKind};

/// From this release on, no security manager can be set.
const WITHOUT_SECURITY_MANAGER: u32 = 24;

/// By the word of `Causes.java`: the release that made a change, and what the change means.
const CHANGES_OF_JAVA: [(&str, u32, &str); 5] = [
    (
        "api",
        JAVA_RELEASE,
        "from which this part of the JDK has been removed",
    ),
    (
        "loader",
        9,
        "whose application class loader is no URLClassLoader",
    ),
    (
        "class-files",
        JAVA_RELEASE,
        "whose class files are too new for one of its libraries, such as ASM or Byte Buddy",
    ),
    (
        "narrow-space",
        20,
        "whose locale data has a narrow no-break space before AM and PM, and in some numbers",
    ),
    (
        "locale-data",
        9,
        "which takes its formats from CLDR, with no-break spaces among them",
    ),
];

/// Beginnings of the names of classes that a JDK once had, each with the release that removed them.
const REMOVED_FROM_JDK: [(&str, u32); 9] = [
    ("com.sun.xml.internal.", 11),
    ("javax.activation.", 11),
    ("javax.annotation.P", 11),
    ("javax.annotation.Resource", 11),
    ("javax.xml.bind.", 11),
    ("javax.xml.soap.", 11),
    ("javax.xml.ws.", 11),
    ("jdk.nashorn.", 15),
    ("org.omg.", 11),
];

/// A failure's message, with its likely cause if that is a change in Java since the project's `level`.
pub(crate) fn with_change_of_java(message: &str, cause: &str, level: u32) -> String {
    let word = cause.strip_prefix("changed ");
    match CHANGES_OF_JAVA
        .iter()
        .find(|it| Some(it.0) == word && level < it.1)
    {
        Some((_, _, change)) => format!(
            "{message}\nA likely cause: the project is for Java {level}, and runs here on Java {JAVA_RELEASE}, {change}."
        ),
        None => message.to_owned(),
    }
}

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
                let advice = if can_raise {
                    " Raise the step budget if it only needs longer."
                } else {
                    ""
                };
                Obstacle::new(
                    Outcome::OverBudget,
                    format!("Stopped after {budget} steps.{advice}"),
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
                "Its framework ended before it had run every test.",
            ),
        }
    }

    /// For a later failure in code that this obstacle has cut short.
    pub fn aftermath(self, failure: &str) -> Option<Obstacle> {
        let message = format!(
            "Code that ran earlier was cut short. {} This test then failed with {failure}",
            self.message
        );
        (self.outcome == Outcome::Unsupported).then(|| Obstacle::new(self.outcome, message))
    }

    /// From the word in which `Causes.java` names a failure's cause. `level` is the project's release of Java.
    pub fn of_failure(cause: &str, own: &OwnPackages, level: u32) -> Option<Obstacle> {
        let was_in_jdk = |name: &str| {
            REMOVED_FROM_JDK
                .iter()
                .any(|it| name.starts_with(it.0) && level < it.1)
        };
        Some(match cause.split_once(' ').unwrap_or((cause, "")) {
            ("memory", _) => Obstacle::new(
                Outcome::OverBudget,
                format!(
                    "It ran out of memory: the heap holds at most {} MB.",
                    MAX_HEAP_BYTES >> 20
                ),
            ),
            ("capacity", what) => Obstacle::new(
                Outcome::Unsupported,
                format!("It needs more {what} than can be had here."),
            ),
            ("direct-memory", _) => Obstacle::new(
                Outcome::Unsupported,
                format!(
                    "It needs more than {} MB of direct buffers, which cannot be had here.",
                    MAX_DIRECT_BYTES >> 20
                ),
            ),
            ("class", name) if own.would_hold(name) => Obstacle::new(
                Outcome::Failed,
                format!(
                    "The class {name} is missing, and its package is the project's own. Build the project again, and open all of its classes."
                ),
            ),
            ("class", name) if name.starts_with("java.") || name.starts_with("sun.") => {
                Obstacle::new(
                    Outcome::Unsupported,
                    format!(
                        "It needs the JDK's class {name}. The project is for Java {level}, and runs here on Java {JAVA_RELEASE}, which does not have it."
                    ),
                )
            }
            ("display", _) => Obstacle::new(
                Outcome::Unsupported,
                "It needs a display, which cannot be had here.",
            ),
            ("class", name) if was_in_jdk(name) => Obstacle::new(
                Outcome::Unsupported,
                format!(
                    "The class {name} is missing. The project is for Java {level}, and Java {JAVA_RELEASE} no longer has it. Add a library that does."
                ),
            ),
            ("module", name) => Obstacle::new(
                Outcome::Unsupported,
                format!("It needs the JDK's module {name}, which cannot be had here."),
            ),
            ("security-manager", _) if level < WITHOUT_SECURITY_MANAGER => Obstacle::new(
                Outcome::Unsupported,
                format!(
                    "It needs a security manager. The project is for Java {level}, and runs here on Java {JAVA_RELEASE}, which has none."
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
            _ => return None,
        })
    }
}
