//! Test selection. The command line drives a [`Workbench`], and the page sends [`Request`]s to one in a worker.

mod choice;
mod curves;
mod filters;
mod gathering;
mod picture;
mod report;
mod serving;
mod static_users;
mod table;
mod workbench;

pub use jarlab_selection::*;

pub use choice::{CAUTION, Choice, MissedMutant, Roster};
pub use curves::{Comparison, Curve};
pub use filters::{Filter, Tool};
pub use gathering::{kills_from_json, kills_of, profiles_of};
pub use picture::{Axes, Framing, HUES, Picture, Spot};
pub use report::SelectionReport;
pub use serving::{Reply, Request, Service};
pub use static_users::open_static_users;
pub(crate) use static_users::static_users;
pub(crate) use table::find_profile_table;
pub use table::{ProfileTable, open_profile_table};
pub use workbench::{Export, Workbench};
