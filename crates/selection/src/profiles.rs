//! What each test did when it ran.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Reach, Sparse};

/// An index of [`Profiles::tests`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct TestIndex(pub u32);

impl TestIndex {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An index of [`Profiles::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FunctionId(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Status {
    #[default]
    Passed,
    Failed,
    /// The test did not run to its end here, so nothing says what it would do elsewhere.
    Unprofiled,
    /// No test, but what ran in a test class outside its tests.
    SetUp,
    Skipped,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub id: String,
    /// The class's name, with dots. This and `method` are empty if the id does not tell them.
    pub class: String,
    pub method: String,
    /// The name that JUnit would show, or else empty.
    pub title: String,
    /// What the JUnit Platform knows it by, or else empty.
    pub unique_id: String,
    pub is_testng: bool,
    /// The methods, as `class#name`, that a build has to run with it.
    pub depends_on: Vec<String>,
    pub status: Status,
    /// The cost may be in any unit that is the same for all tests.
    pub cost: f64,
    /// Function frequency, branches taken and block percentage.
    pub summary: [f64; 3],
}

/// A method of the application.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Function {
    /// The class's name, with dots.
    pub class: String,
    pub signature: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum FeatureKind {
    Calls,
    Block,
    Branch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Feature {
    pub function: FunctionId,
    pub kind: FeatureKind,
    /// The feature's number among those of its function and kind.
    pub ordinal: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profiles {
    pub tests: Vec<Test>,
    pub functions: Vec<Function>,
    /// There are no features if only the tests' summaries are known.
    pub features: Vec<Feature>,
    /// A row for each test: indexes of `features`, in the order of those features, with counts above 0.
    pub counts: Sparse<(u32, u32)>,
    /// Profiles that were read from a table have no static users.
    pub static_users: StaticUsers,
    /// Set if it is known what has changed.
    pub affected: Option<AffectedTests>,
}

/// The tests that a change can affect, by their ids.
pub type AffectedTests = BTreeMap<String, Reach>;

/// For a class that can be used without a call that a profile shows, such as for a constant: the classes that name it.
pub type StaticUsers = BTreeMap<String, Vec<String>>;

impl Profiles {
    /// Whether more is known of the tests than their summaries.
    pub fn is_detailed(&self) -> bool {
        !self.features.is_empty()
    }

    pub fn test(&self, test: TestIndex) -> &Test {
        &self.tests[test.index()]
    }

    pub fn indexed(&self) -> impl Iterator<Item = (TestIndex, &Test)> + Clone {
        (0..).map(TestIndex).zip(&self.tests)
    }

    pub(crate) fn row(&self, test: TestIndex) -> &[(u32, u32)] {
        self.counts.row(test.index())
    }

    pub(crate) fn kind(&self, feature: u32) -> FeatureKind {
        self.features[feature as usize].kind
    }

    /// The branches and blocks that a test covers.
    pub(crate) fn covered(&self, test: TestIndex) -> impl Iterator<Item = u32> + Clone {
        let features = self.row(test).iter().map(|&(feature, _)| feature);
        features.filter(|&feature| self.kind(feature) != FeatureKind::Calls)
    }

    pub(crate) fn called(&self, test: TestIndex) -> impl Iterator<Item = FunctionId> + Clone {
        let features = self
            .row(test)
            .iter()
            .map(|&(feature, _)| self.features[feature as usize]);
        features
            .filter(|it| it.kind == FeatureKind::Calls)
            .map(|it| it.function)
    }
}
