//! Chooses a part of a test suite by clustering its execution profiles. `docs/selection.md` has the method.
//!
//! The crate is plain maths: [`Profiles`] and [`Kills`] are data, wherever they came from. The same data and settings
//! give the same selection on every platform.

mod columns;
mod constraints;
mod explanation;
mod kills;
mod kmeans;
mod methods;
mod minimum;
mod partitions;
mod picking;
mod profiles;
mod projection;
mod reach;
mod requirements;
mod selector;
mod set_ups;
mod settings;
mod space;
mod sparse;

pub use explanation::{Cluster, Explanation, TestPlacement};
pub use kills::{KilledMutant, Kills, enclosing_classes};
pub use kmeans::{ClusterPriority, Trace};
pub use minimum::{KillNeeds, Proof};
pub use picking::{Pick, Reason};
pub use profiles::{
    AffectedTests, Feature, FeatureKind, Function, FunctionId, Profiles, StaticUsers, Status, Test,
    TestIndex,
};
pub use reach::Reach;
pub use selector::{Retention, Selection, SelectionError, Selector, Share};
pub use settings::{Budget, Measure, Method, SelectionConstraints, SelectionSettings};
pub use sparse::Sparse;
