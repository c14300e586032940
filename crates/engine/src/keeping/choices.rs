//! All that the user has chosen or said of a project.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CHOICES, EDITS, FORMAT, KeptError, damaged, parse};
use crate::mutating::{Family, MutantId, MutantList, MutantSettings, MutationResults};
use crate::selecting::{Budget, SelectionSettings};
use crate::testing::{TestSettings, format_start, parse_start};
use crate::{OwnOrder, Settings};

const FORMAT_KEY: &str = "jarlab_project";
/// The page hands settings to its workers as JavaScript's numbers.
const LARGEST_NUMBER: f64 = 9_007_199_254_740_991.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub order: Settings,
    pub own_order: Option<OwnOrder>,
    pub tests: TestSettings,
    pub mutants: MutantSettings,
    pub full_matrix: bool,
    pub selection: SelectionSettings,
    pub marks: Marks,
}

/// By the ids of their mutants.
pub type Marks = BTreeMap<String, Mark>;

/// The user's word that a mutant is equivalent. It holds for as long as the code of its method does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mark {
    pub note: String,
    pub class: String,
    pub method: String,
    pub descriptor: String,
    /// For people: `due → lent`.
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

    pub fn apply_all(marks: &Marks, campaign: &mut MutationResults) {
        for id in campaign.list.ids() {
            if let Some(mark) = marks.get(&campaign.list.mutant(id).id) {
                campaign.mark(id, Some(mark.note.clone()));
            }
        }
    }
}

impl Choices {
    /// A setting that is missing has its default, so one that a later release adds needs no new format.
    pub fn read(bytes: &[u8]) -> Result<Choices, KeptError> {
        let mut stored: Value = parse(CHOICES, bytes)?;
        let format = stored.as_object_mut().and_then(|it| it.remove(FORMAT_KEY));
        match format.and_then(|it| it.as_u64()) {
            Some(format) if format > u64::from(FORMAT) => return Err(KeptError::Newer(format)),
            Some(1..) => {}
            _ => {
                return Err(damaged(
                    CHOICES,
                    format!(
                        "\"{FORMAT_KEY}\" has to be its format, a whole number such as {FORMAT}"
                    ),
                ));
            }
        }
        let unstated = Choices {
            tests: TestSettings::unstated(),
            mutants: MutantSettings::unstated(),
            ..Choices::default()
        };
        complete(&mut stored, &unstated.to_value(), "")?;
        let choices: Choices =
            serde_path_to_error::deserialize(stored).map_err(|error| damaged(CHOICES, error))?;
        choices.check().map_err(|cause| damaged(CHOICES, cause))?;
        Ok(choices)
    }

    /// Whether the user has marked, edited or set anything. `documents` are the names of the project's documents.
    pub fn hold_own_work<'a>(&self, mut documents: impl Iterator<Item = &'a str>) -> bool {
        *self != Choices::default() || documents.any(|name| name == EDITS)
    }

    pub fn to_json(&self) -> String {
        let mut value = self.to_value();
        value[FORMAT_KEY] = FORMAT.into();
        format!("{value:#}\n")
    }

    fn to_value(&self) -> Value {
        serde_json::to_value(self).expect("choices are plain data")
    }

    /// What the page's controls and the command line's options would have refused.
    fn check(&self) -> Result<(), String> {
        let in_field = |name: &str, cause: &str| format!("{name}: {}", cause.trim_end_matches('.'));
        let start = self.tests.start_millis;
        if parse_start(&format_start(start)) != Ok(start) {
            return Err(in_field(
                "tests.start_millis",
                "it is not from 1970 to 2200",
            ));
        }
        let budget = self.selection.budget.to_string().parse::<Budget>();
        budget.map_err(|_| in_field("selection.budget", "it is out of range"))?;
        match self.selection.clusters {
            Some(0) => Err(in_field(
                "selection.clusters",
                "there has to be at least one",
            )),
            _ => Ok(()),
        }
    }
}

/// Fills in what `stored` lacks. An unknown key is refused, since the next save would drop it.
fn complete(stored: &mut Value, default: &Value, path: &str) -> Result<(), KeptError> {
    if stored.as_f64().is_some_and(|it| it.abs() > LARGEST_NUMBER) {
        return Err(damaged(CHOICES, format!("{path} is too large")));
    }
    // An empty default is a map with keys of the user's own.
    let defaults = default.as_object().filter(|it| !it.is_empty());
    let Some((stored, defaults)) = stored.as_object_mut().zip(defaults) else {
        return Ok(());
    };
    let path_to = |key: &str| format!("{path}.{key}").trim_start_matches('.').to_owned();
    if let Some(key) = stored.keys().find(|&key| !defaults.contains_key(key)) {
        return Err(KeptError::UnknownKey(path_to(key)));
    }
    defaults.iter().try_for_each(|(key, default)| {
        let value = stored.entry(key).or_insert_with(|| default.clone());
        complete(value, default, &path_to(key))
    })
}

/// Settings that a document may state in part.
pub(super) trait Stored: Default + Serialize + serde::de::DeserializeOwned {
    /// What the document means by leaving one out.
    fn unstated() -> Self;
}

impl Stored for TestSettings {
    /// The format fixes this, so that a project keeps the tests that its results are of.
    fn unstated() -> TestSettings {
        TestSettings {
            follows_build: false,
            ..TestSettings::default()
        }
    }
}

impl Stored for MutantSettings {
    /// The format fixes these, so that a project keeps its mutants whatever a new one starts with.
    fn unstated() -> MutantSettings {
        let families = [Family::Members, Family::Object].into_iter();
        MutantSettings {
            operators: families.flat_map(Family::operators).collect(),
            ..MutantSettings::default()
        }
    }
}

/// Settings inside another document, with the same leniency.
pub(super) fn lenient<'de, D, T>(source: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: Stored,
{
    use serde::de::Error;
    let mut stored = Value::deserialize(source)?;
    let default = serde_json::to_value(T::unstated()).map_err(D::Error::custom)?;
    match complete(&mut stored, &default, "settings") {
        Ok(()) => serde_json::from_value(stored).map_err(D::Error::custom),
        Err(KeptError::UnknownKey(key)) => Err(D::Error::custom(format!("{key} is unknown"))),
        Err(_) => Err(D::Error::custom("a setting is too large")),
    }
}
