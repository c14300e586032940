//! The keys of `jarlab.toml`. `docs/settings.md` describes each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::choices::{Choices, Extent, Mark};
use crate::gates::{Gates, parse_threshold};
use crate::mutating::{Family, MutantSettings, Operator};
use crate::testing::{TestSettings, format_start, parse_start};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Document {
    tests: Tests,
    mutants: Mutants,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub equivalent: Vec<MarkEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<MarkEntry>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Tests {
    ignore_build: Option<bool>,
    include: Option<Vec<String>>,
    exclude: Option<Vec<String>>,
    programs: Option<Vec<String>>,
    tags: Option<Vec<String>>,
    exclude_tags: Option<Vec<String>>,
    locale: Option<String>,
    time_zone: Option<String>,
    start: Option<String>,
    step_budget: Option<u64>,
    seed: Option<u64>,
    max_failures: Option<usize>,
    properties: Option<BTreeMap<String, String>>,
    environment: Option<BTreeMap<String, String>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Mutants {
    targets: Option<Vec<String>>,
    exclude_targets: Option<Vec<String>>,
    operators: Option<Vec<String>>,
    all_members: Option<bool>,
    count_noise: Option<bool>,
    threshold: Option<Share>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a share such as \"80%\" or 0.8")]
enum Share {
    Text(String),
    Number(f64),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MarkEntry {
    /// `None` for a whole method or class.
    id: Option<String>,
    reason: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    class: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    method: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    descriptor: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    change: String,
    /// A hash of the method's code when the mutant was marked.
    pub code: Option<String>,
}

/// A mark with its key, and with the hash of its method's code if that is stated.
type StatedMark<'a> = (String, Mark, Option<&'a str>);

/// `None` for the default, which the file need not state.
fn stated<T: Clone + PartialEq>(value: &T, default: &T) -> Option<T> {
    (value != default).then(|| value.clone())
}

impl Document {
    /// Without the marks.
    pub fn of(choices: &Choices) -> Document {
        let (tests, usual) = (&choices.tests, TestSettings::default());
        let (mutants, plain) = (&choices.mutants, MutantSettings::default());
        Document {
            tests: Tests {
                ignore_build: (!tests.follows_build).then_some(true),
                include: stated(&tests.includes, &usual.includes),
                exclude: stated(&tests.excludes, &usual.excludes),
                programs: stated(&tests.programs, &usual.programs),
                tags: stated(&tests.included_tags, &usual.included_tags),
                exclude_tags: stated(&tests.excluded_tags, &usual.excluded_tags),
                locale: stated(&tests.locale, &usual.locale),
                time_zone: stated(&tests.time_zone, &usual.time_zone),
                start: stated(&tests.start_millis, &usual.start_millis).map(format_start),
                step_budget: stated(&tests.step_budget, &usual.step_budget),
                seed: stated(&tests.seed, &usual.seed),
                max_failures: choices.gates.max_failures,
                properties: stated(&tests.properties, &usual.properties),
                environment: stated(&tests.environment, &usual.environment),
            },
            mutants: Mutants {
                targets: stated(&mutants.targets, &plain.targets),
                exclude_targets: stated(&mutants.excluded_targets, &plain.excluded_targets),
                operators: Some(operator_names(&mutants.operators)),
                all_members: mutants.all_members.then_some(true),
                count_noise: (!mutants.ignores_noise).then_some(true),
                threshold: choices.gates.threshold.map(Share::Number),
            },
            equivalent: Vec::new(),
            ignored: Vec::new(),
        }
    }

    pub fn test_settings(&self) -> Result<TestSettings, String> {
        let (tests, usual) = (&self.tests, TestSettings::default());
        let start = tests.start.as_deref().map(parse_start).transpose();
        let mut numbers = [tests.step_budget, tests.seed].into_iter().flatten();
        if numbers.any(|it| it >= 1 << 53) {
            return Err(
                "`step-budget` and `seed` have to be below 2 to the power of 53.".to_owned(),
            );
        }
        Ok(TestSettings {
            follows_build: tests.ignore_build != Some(true),
            includes: tests.include.clone().unwrap_or_default(),
            excludes: tests.exclude.clone().unwrap_or_default(),
            programs: tests.programs.clone().unwrap_or_default(),
            included_tags: tests.tags.clone().unwrap_or_default(),
            excluded_tags: tests.exclude_tags.clone().unwrap_or_default(),
            properties: tests.properties.clone().unwrap_or_default(),
            environment: tests.environment.clone().unwrap_or_default(),
            locale: tests.locale.clone().unwrap_or(usual.locale),
            time_zone: tests.time_zone.clone().unwrap_or(usual.time_zone),
            start_millis: (start.map_err(|it| format!("`start`: {it}"))?)
                .unwrap_or(usual.start_millis),
            step_budget: tests.step_budget.unwrap_or(usual.step_budget),
            seed: tests.seed.unwrap_or(usual.seed),
        })
    }

    pub fn mutant_settings(&self) -> Result<MutantSettings, String> {
        let mutants = &self.mutants;
        let operators = mutants
            .operators
            .as_ref()
            .map(|it| Operator::parse_list(&it.join(",")));
        let operators = operators
            .transpose()
            .map_err(|it| format!("`operators`: {it}"))?;
        Ok(MutantSettings {
            operators: operators.unwrap_or(Operator::ALL.into()),
            all_members: mutants.all_members == Some(true),
            ignores_noise: mutants.count_noise != Some(true),
            targets: mutants.targets.clone().unwrap_or_default(),
            excluded_targets: mutants.exclude_targets.clone().unwrap_or_default(),
        })
    }

    pub fn marks(&self) -> Result<Vec<StatedMark<'_>>, String> {
        let equivalent = self.equivalent.iter().map(|it| (it, false));
        let all = equivalent.chain(self.ignored.iter().map(|it| (it, true)));
        let marks = all.map(|(entry, is_ignored)| {
            let (key, mark) = entry.mark(is_ignored)?;
            Ok((key, mark, entry.code.as_deref()))
        });
        marks.collect()
    }

    pub fn gates(&self) -> Result<Gates, String> {
        let threshold = self.mutants.threshold.as_ref().map(|share| match share {
            Share::Text(text) => parse_threshold(text),
            Share::Number(number) => parse_threshold(&number.to_string()),
        });
        Ok(Gates {
            threshold: threshold
                .transpose()
                .map_err(|it| format!("`threshold`: {it}."))?,
            max_failures: self.tests.max_failures,
        })
    }
}

/// A whole family goes by its name.
fn operator_names(operators: &[Operator]) -> Vec<String> {
    let names = Family::ALL.into_iter().flat_map(|family| {
        let chosen = Vec::from_iter(family.operators().filter(|it| operators.contains(it)));
        match chosen.len() == family.operators().count() {
            true => vec![family.name()],
            false => chosen.into_iter().map(Operator::name).collect(),
        }
    });
    names.map(str::to_owned).collect()
}

impl MarkEntry {
    pub fn of(key: &str, mark: Mark, code: Option<String>) -> MarkEntry {
        MarkEntry {
            id: (!mark.goes_by_name()).then(|| key.to_owned()),
            reason: mark.note,
            class: mark.class,
            method: mark.method,
            descriptor: mark.descriptor,
            change: mark.change,
            code,
        }
    }

    fn mark(&self, is_ignored: bool) -> Result<(String, Mark), String> {
        let Some(id) = &self.id else {
            let is_bare =
                self.descriptor.is_empty() && self.change.is_empty() && self.code.is_none();
            let fault = match (is_ignored, self.class.trim()) {
                (false, _) => "each `[[equivalent]]` needs an `id`.",
                (true, "") => "each `[[ignored]]` needs an `id` or a `class`.",
                _ if !is_bare => {
                    "an `[[ignored]]` without an `id` takes only `class`, `method` and `reason`."
                }
                (true, class) => {
                    let method = Some(self.method.trim()).filter(|it| !it.is_empty());
                    return Ok(Mark::ignoring(class, method, self.reason.clone()));
                }
            };
            return Err(fault.to_owned());
        };
        let mark = Mark {
            note: self.reason.clone(),
            class: self.class.clone(),
            method: self.method.clone(),
            descriptor: self.descriptor.clone(),
            change: self.change.clone(),
            ignores: is_ignored.then_some(Extent::Mutant),
        };
        Ok((id.trim().to_lowercase(), mark))
    }
}
