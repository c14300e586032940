//! Mutation testing. `catalogue` makes the mutants, `judge` runs tests on them in a worker, and `campaign`
//! hands the work out and keeps the verdicts.

mod catalogue;
mod list;
mod verdicts;

pub use catalogue::*;
pub use list::*;
pub use verdicts::*;
