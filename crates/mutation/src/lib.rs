//! Mutation testing. `catalogue` makes the mutants, `judge` runs tests on them in a worker, and `campaign`
//! hands the work out and keeps the verdicts.

mod campaign;
mod catalogue;
mod judge;
mod list;
mod operator;
mod results;
mod verdicts;

pub use campaign::{Campaign, Progress};
pub use catalogue::{
    Catalogue, CatalogueError, Diff, FieldSwap, FieldUse, MAX_MUTANTS, Partition, PartitionMember,
    Partitions, Removal, Sites,
};
pub use judge::{
    Batch, Failure, Finding, Judge, JudgingTest, MutationPlan, Report, RunSettings, Survey, Task,
};
pub use list::{Location, Mutant, MutantId, MutantList, MutantSettings, MutatedClass};
pub use operator::{Description, Family, Operator, UnknownOperator};
pub use results::{MutantResult, MutationResults, ResultParts};
pub use verdicts::{Example, Kill, Survival, Tally, TestKey, Verdict};
