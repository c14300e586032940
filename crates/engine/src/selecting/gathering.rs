//! Profiles and kills, from the results of the other analyses.

use std::collections::BTreeMap;

use jarlab_program::bytecode::descriptor::short_signature;
use jarlab_runner::{Outcome, ProbeMap, Profile, TestKind, TestResult};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::{
    Feature, FeatureKind, Function, FunctionId, KilledMutant, Kills, Profiles, Sparse, Status, Test,
};
use crate::mutating::{MutantId, MutationResults, Verdict};
use crate::testing::Results;

/// The options with which `jarlab mutate` judges only some mutants, as its JSON records them.
const PARTIAL_RUNS: [&str; 4] = ["diff", "only", "sample", "shard"];

pub fn profiles_of(results: &Results) -> Profiles {
    let mut profiles = numbered(&results.plan.probes);
    profiles.counts = Sparse::with_capacity(results.tests().map(|test| test.profile.0.len()).sum());
    let blocks = profiles
        .features
        .iter()
        .filter(|it| it.kind == FeatureKind::Block)
        .count();
    let mut add = |test: Test, profile: &Profile| {
        let summary = summary(&profiles.features, blocks, profile);
        profiles.tests.push(Test { summary, ..test });
        profiles.counts.push(
            profile
                .0
                .iter()
                .map(|&(probe, count)| (probe.0, count.try_into().unwrap_or(u32::MAX))),
        );
    };
    for (index, class) in results.plan.classes.iter().enumerate() {
        for (_, result) in results.tests_of(index) {
            let test = test(result, &class.kind);
            let profile = if matches!(test.status, Status::Unprofiled | Status::Skipped) {
                &Profile::default()
            } else {
                &result.profile
            };
            add(test, profile);
        }
        if let Some(profile) = results.set_up(index).filter(|it| !it.0.is_empty()) {
            add(
                Test {
                    id: class.name.clone(),
                    class: class.name.clone(),
                    status: Status::SetUp,
                    ..Test::default()
                },
                profile,
            );
        }
    }
    profiles
}

/// A feature has the number of its probe.
fn numbered(probes: &ProbeMap) -> Profiles {
    let (mut functions, mut features) = (Vec::new(), BTreeMap::new());
    for class in &probes.classes {
        for method in &class.methods {
            let function = FunctionId(functions.len() as u32);
            functions.push(Function {
                class: class.name.clone(),
                signature: short_signature(&method.name, &method.descriptor),
            });
            let blocks = method
                .blocks
                .iter()
                .zip(0..)
                .map(|(it, ordinal)| (it.probe, FeatureKind::Block, ordinal));
            let branches = method
                .branches
                .iter()
                .zip(0..)
                .map(|(it, ordinal)| (it.probe, FeatureKind::Branch, ordinal));
            for (probe, kind, ordinal) in
                blocks
                    .chain(branches)
                    .chain([(method.calls, FeatureKind::Calls, 0)])
            {
                features.insert(
                    probe,
                    Feature {
                        function,
                        kind,
                        ordinal,
                    },
                );
            }
        }
    }
    Profiles {
        functions,
        features: features.into_values().collect(),
        ..Profiles::default()
    }
}

fn test(result: &TestResult, kind: &TestKind) -> Test {
    let status = match result.outcome {
        Outcome::Passed => Status::Passed,
        // One without steps failed with its class's set-up, and never started.
        Outcome::Failed if result.steps > 0 => Status::Failed,
        Outcome::Skipped => Status::Skipped,
        _ => Status::Unprofiled,
    };
    let is_method = kind.has_framework() && result.method != "*";
    Test {
        id: result.id.0.clone(),
        class: result.class.clone(),
        method: if is_method {
            result.method.clone()
        } else {
            String::new()
        },
        title: result.title.clone(),
        unique_id: result.unique_id.clone(),
        is_testng: *kind == TestKind::TestNg,
        depends_on: result.depends_on.clone(),
        status,
        cost: if matches!(status, Status::Unprofiled | Status::Skipped) {
            0.0
        } else {
            result.steps as f64
        },
        summary: [0.0; 3],
    }
}

fn summary(features: &[Feature], all_blocks: usize, profile: &Profile) -> [f64; 3] {
    let [mut calls, mut branches, mut blocks] = [0.0; 3];
    for &(probe, count) in &profile.0 {
        match features[probe.0 as usize].kind {
            FeatureKind::Calls => calls += count as f64,
            FeatureKind::Branch => branches += 1.0,
            FeatureKind::Block => blocks += 1.0,
        }
    }
    [
        calls,
        branches,
        (blocks * 1e6 / all_blocks.max(1) as f64).round() / 1e4,
    ]
}

/// Gathers killed mutants, whatever told of them.
#[derive(Default)]
pub(super) struct KillList {
    pub kills: Kills,
    sites: FxHashMap<String, u32>,
    numbers: FxHashMap<String, u32>,
}

impl KillList {
    pub fn add_result(&mut self, results: &MutationResults, mutant: MutantId) {
        let (list, location) = (&results.list, results.list.location(mutant));
        let tests = (results.kills(mutant).iter()).map(|kill| results.test(kill.test));
        let killers = tests
            .map(|it| self.number(&it.id.0, it.is_fixture))
            .collect();
        self.add(
            [
                &list.class(mutant).name,
                &location.method,
                &location.original,
                &list.mutant(mutant).replacement,
            ],
            location.line,
            killers,
        );
    }

    fn add(
        &mut self,
        [class, method, original, replacement]: [&str; 4],
        line: Option<u16>,
        killers: Vec<u32>,
    ) {
        let place = format!(
            "{class}.{method}{}",
            line.map(|line| format!(":{line}")).unwrap_or_default()
        );
        let (title, next) = (
            format!("{place}: {original} → {replacement}"),
            self.sites.len() as u32,
        );
        self.kills.mutants.push(KilledMutant {
            title,
            site: *self.sites.entry(place).or_insert(next),
            killers,
        });
    }

    fn number(&mut self, test: &str, is_fixture: bool) -> u32 {
        self.numbers.get(test).copied().unwrap_or_else(|| {
            self.kills
                .fixtures
                .extend(is_fixture.then_some(self.kills.tests.len() as u32));
            self.numbers
                .insert(test.to_owned(), self.kills.tests.len() as u32);
            self.kills.tests.push(test.to_owned());
            self.kills.tests.len() as u32 - 1
        })
    }
}

pub(super) fn is_dead(verdict: Option<Verdict>) -> bool {
    matches!(verdict, Some(Verdict::Killed | Verdict::Timeout))
}

/// `None` unless the campaign has finished a full matrix.
pub fn kills_of(campaign: &MutationResults) -> Option<Kills> {
    if !(campaign.matrix && campaign.has_judged_all()) {
        return None;
    }
    let mut kills = KillList::default();
    for mutant in campaign.mutants() {
        if is_dead(campaign.verdict(mutant)) {
            kills.add_result(campaign, mutant);
        }
    }
    Some(kills.kills)
}

#[derive(Deserialize)]
struct MutationJson {
    matrix: bool,
    mutants: Vec<MutantJson>,
    tests: Vec<TestJson>,
    #[serde(default)]
    jarlab: serde_json::Value,
}

#[derive(Deserialize)]
struct TestJson {
    id: String,
}

#[derive(Deserialize)]
struct MutantJson {
    class: String,
    method: String,
    line: Option<u16>,
    original: String,
    replacement: String,
    verdict: Option<Verdict>,
    killed_by: Vec<String>,
}

/// Reads the kills from the output of `jarlab mutate --matrix --json`.
pub fn kills_from_json(bytes: &[u8]) -> Result<Kills, serde_json::Error> {
    let report: MutationJson = serde_json::from_slice(bytes)?;
    if !report.matrix {
        return Err(serde::de::Error::custom(
            "it has only the first test that killed each mutant",
        ));
    }
    let mut kills = KillList::default();
    let settings = &report.jarlab["settings"];
    kills.kills.is_partial = PARTIAL_RUNS.iter().any(|it| settings.get(it).is_some());
    let tests: FxHashSet<_> = report.tests.iter().map(|test| &test.id).collect();
    for mutant in report.mutants.iter().filter(|it| is_dead(it.verdict)) {
        let killers = mutant
            .killed_by
            .iter()
            .map(|test| kills.number(test, !tests.contains(test)))
            .collect();
        kills.add(
            [
                &mutant.class,
                &mutant.method,
                &mutant.original,
                &mutant.replacement,
            ],
            mutant.line,
            killers,
        );
    }
    Ok(kills.kills)
}
