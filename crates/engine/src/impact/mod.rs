//! What a change touches: the mutants on its lines, and the tests that it can affect. `docs/changes.md` has the method.
//!
//! A [`ChangeSet`] comes from two builds, or from one build and a [`UnifiedDiff`]. It is held against what each test
//! has read in the later build.

mod affected;
mod from_diff;
pub(crate) mod source_members;
mod static_state;
mod unified_diff;

pub use jarlab_runner::ChangeSet;

pub use affected::SuiteReads;
pub use unified_diff::UnifiedDiff;

use std::collections::BTreeMap;

use jarlab_program::bytecode::ClassDefinition;
use jarlab_program::{InputFile, PartId, Program, Role};

use crate::EngineError;
use crate::mutating::{Catalogue, MutantId};
use crate::selecting::AffectedTests;
use crate::testing::{Results, open_program};

impl UnifiedDiff {
    /// The mutants on the added and changed lines. In a changed class that was compiled without lines, all count.
    pub fn mutants(&self, catalogue: &Catalogue) -> Result<Vec<MutantId>, EngineError> {
        let (list, mut mutants) = (&catalogue.list, Vec::new());
        for (index, class) in (0..)
            .zip(&list.classes)
            .filter(|it| !it.1.mutants.is_empty())
        {
            let path = source_path(&class.name.replace('.', "/"), class.source_file.as_deref());
            let Some(file) = self.of_source(&path, || catalogue.source(index))? else {
                continue;
            };
            let is_changed =
                |&id: &MutantId| match list.location(id).line.filter(|_| !file.lacks_lines) {
                    Some(line) => file.has_added(line.into(), || catalogue.diff(id).line),
                    None => file.has_other_text(),
                };
            mutants.extend(class.mutants.clone().map(MutantId).filter(is_changed));
        }
        Ok(mutants)
    }

    /// `files` are the build after the change, and `results` its test run.
    pub fn affected_tests(
        &self,
        files: &[InputFile],
        roles: &BTreeMap<String, Role>,
        results: &Results,
    ) -> Result<AffectedTests, EngineError> {
        let program = open_program(files, roles)?;
        let change = from_diff::change_set(self, &program)?;
        Ok(SuiteReads::of(results).affected_by(&change, &program))
    }
}

impl SuiteReads {
    /// `files` are the build after the change, on which these tests ran.
    pub fn affected_tests(
        &self,
        change: &ChangeSet,
        files: &[InputFile],
        roles: &BTreeMap<String, Role>,
    ) -> Result<AffectedTests, EngineError> {
        Ok(self.affected_by(change, &open_program(files, roles)?))
    }
}

/// From the package down. The class is named with slashes.
pub(crate) fn source_path(class: &str, source_file: Option<&str>) -> String {
    let (package, name) = class.split_at(class.rfind('/').map_or(0, |it| it + 1));
    match source_file {
        Some(file) => format!("{package}{file}"),
        None => format!("{package}{}.java", name.split('$').next().unwrap_or(name)),
    }
}

/// The classes of the application and of the tests, each with its role.
fn own_classes(program: &Program) -> impl Iterator<Item = (ClassDefinition, Role)> {
    let parts = (0..).map(PartId).zip(program.parts());
    let own = parts.filter(|it| matches!(it.1.role, Role::Application | Role::Tests));
    own.flat_map(|(id, part)| {
        let classes = program.classes_of(id).iter();
        classes.filter_map(|it| Some((it.definition()?, part.role)))
    })
}
