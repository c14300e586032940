use std::fmt;

use serde::{Deserialize, Serialize};

use crate::ProbeId;

/// `class#method`, and then what tells overloads and invocations apart: `a.BTest#adds(int)[3]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TestId(pub String);

impl fmt::Display for TestId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// From the most in need of attention to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Failed,
    /// The test ran out of steps or of memory, or waited for ever.
    OverBudget,
    /// The test needs something that is not here.
    Unsupported,
    Skipped,
    Passed,
}

impl Outcome {
    pub const ALL: [Outcome; 5] = [
        Outcome::Failed,
        Outcome::OverBudget,
        Outcome::Unsupported,
        Outcome::Skipped,
        Outcome::Passed,
    ];

    pub fn name(self) -> &'static str {
        ["failed", "over budget", "unsupported", "skipped", "passed"][self as usize]
    }
}

/// How often each probe of the application was passed, for those that were. Sorted by probe.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile(pub Vec<(ProbeId, u64)>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub id: TestId,
    /// With dots.
    pub class: String,
    pub method: String,
    /// The name that JUnit would show.
    pub title: String,
    /// What the JUnit Platform knows it by, outside any suite. Empty for other frameworks.
    pub unique_id: String,
    /// The methods, as `class#name`, that a build has to run with it: TestNG's tests that it depends on, and other classes' set-up.
    #[serde(default)]
    pub depends_on: Vec<String>,
    pub outcome: Outcome,
    /// The failure, or the reason for any other outcome but a pass.
    pub message: String,
    pub trace: String,
    pub output: String,
    pub steps: u64,
    pub profile: Profile,
}

/// With an ellipsis in the place of all that is beyond so many bytes.
pub fn shortened(mut text: String, most_bytes: usize) -> String {
    if text.len() > most_bytes {
        text.truncate(text.floor_char_boundary(most_bytes));
        text.push('…');
        text.shrink_to_fit();
    }
    text
}
