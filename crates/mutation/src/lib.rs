//! Mutation testing. `catalogue` makes the mutants, `judge` runs tests on them in a worker, and `campaign`
//! hands the work out and keeps the verdicts.

mod campaign;
mod catalogue;
mod judge;
mod list;
mod operator;
mod verdicts;

pub use campaign::{Campaign, Findings, Progress, Recollected, Recollection, Straying};
pub use catalogue::*;
pub use judge::*;
pub use list::*;
pub use operator::*;
pub use verdicts::*;
