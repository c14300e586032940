//! Chooses a part of a test suite by clustering its execution profiles. `docs/selection.md` has the method.
//!
//! It is plain maths: [`Profiles`] and [`Kills`] are data, wherever they came from. The same data and
//! settings give the same selection on every platform.

mod columns;
mod districts;
mod explanation;
mod kills;
mod kmeans;
mod methods;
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
mod wishes;

pub use explanation::{Cluster, Explanation, Place};
pub use kills::{KilledMutant, Kills};
pub use kmeans::{Favour, Trace};
pub use picking::{Pick, Reason};
pub use profiles::{
    Feature, FeatureKind, Function, FunctionId, Profiles, StaticUsers, Status, Test, TestIndex,
};
pub use reach::Reach;
pub use selector::{Selection, SelectionError, Selector, Share, Worth};
pub use settings::{Budget, Method, SelectionSettings, Wishes};
pub use sparse::Sparse;
