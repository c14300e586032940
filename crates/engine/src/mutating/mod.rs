//! Mutation testing. Each worker opens the same files as a [`Judge`], and takes the tasks of one [`Campaign`].

mod exports;
mod report;
mod survival;

use std::collections::BTreeMap;

pub use jarlab_mutation::{
    Campaign, Catalogue, Diff, Example, Exemption, Failure, Family, Judge, JudgingTest, Kill,
    Location, Mutant, MutantId, MutantList, MutantResult, MutantSettings, MutatedClass,
    MutationPlan, MutationResults, Operator, Partition, PartitionMember, Partitions, Priority,
    Progress, Report, ResultParts, RunSettings, Survival, Tally, Task, TestKey, Verdict,
};
use jarlab_program::{InputFile, Role};

pub use exports::{Excerpts, MutationExport};
pub use report::{MEMBERS_TITLE, MutationReport, describe_kills, describe_tally};
pub use survival::{
    advice_for, describe_difference, describe_exemption, describe_sameness, describe_survival,
    has_surely_differed,
};

use crate::EngineError;
use crate::testing::{Packs, TestSettings, open_program, suite_of};

/// Needs no tests. `roles` are those that the user changed, by the names of their parts.
pub fn open_catalogue(
    files: &[InputFile],
    roles: &BTreeMap<String, Role>,
    settings: &MutantSettings,
) -> Result<Catalogue, EngineError> {
    Ok(Catalogue::new(&open_program(files, roles)?, settings)?)
}

pub fn open_judge(
    files: &[InputFile],
    roles: &BTreeMap<String, Role>,
    mutants: &MutantSettings,
    tests: TestSettings,
    packs: Packs,
) -> Result<Judge, EngineError> {
    let program = open_program(files, roles)?;
    let catalogue = Catalogue::new(&program, mutants)?;
    Ok(Judge::new(catalogue, suite_of(&program, tests)?, packs))
}
