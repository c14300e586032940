//! A project's settings and the user's equivalence marks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::gates::Gates;
use crate::mutating::{MutantId, MutantList, MutantSettings, MutationResults};
use crate::selecting::SelectionSettings;
use crate::testing::TestSettings;
use crate::{OwnOrder, Settings};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub order: Settings,
    pub own_order: Option<OwnOrder>,
    pub tests: TestSettings,
    pub mutants: MutantSettings,
    pub full_matrix: bool,
    pub selection: SelectionSettings,
    pub marks: Marks,
    pub gates: Gates,
}

/// Marks by the ids of their mutants.
pub type Marks = BTreeMap<String, Mark>;

/// The user's word that a mutant is equivalent. It holds for as long as the code of its method does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub note: String,
    pub class: String,
    pub method: String,
    pub descriptor: String,
    /// The mutation, for people to read: `due → lent`.
    pub change: String,
}

impl Mark {
    pub fn of(list: &MutantList, mutant: MutantId, note: String) -> Mark {
        let location = list.location(mutant);
        Mark {
            note,
            class: list.class(mutant).name.clone(),
            method: location.method.clone(),
            descriptor: location.descriptor.clone(),
            change: crate::wording::change(list, mutant),
        }
    }

    pub fn apply_all(marks: &Marks, results: &mut MutationResults) {
        for id in results.list.ids() {
            if let Some(mark) = marks.get(&results.list.mutant(id).id) {
                results.mark(id, Some(mark.note.clone()));
            }
        }
    }
}
