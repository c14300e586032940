//! The clean run of a test class, with its surveys and with what the class made of each mutant.
//!
//! A finding lives in the entry of the clean run that it was judged against, and so has only to name what its own run
//! read beyond that.

use jarlab_mutation::{
    Baseline, Campaign, Example, Failure, Finding, JudgingTest, Killer, KnownClass, KnownFinding,
    MutantId, MutationPlan, Survey,
};
use jarlab_runner::{Footprint, digest};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::encoded::Encoded;
use super::sightings::{Groups, Sightings};
use super::table::{Content, Table};

/// For one run. Each was made for another choice of operators or targets.
const MAX_SURVEYS: usize = 4;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct SurveyedRun {
    /// The part of a survey that is the same for every list of mutants.
    tests: Encoded<(Vec<JudgingTest>, Baseline)>,
    /// The latest first.
    surveys: Vec<Encoded<Sightings>>,
    findings: Encoded<StoredFinding>,
    /// Most findings share these. A footprint goes by the digest that it had when it was made.
    footprints: Shared<Footprint>,
    traces: Shared<String>,
}

impl Content for SurveyedRun {
    fn size(&self) -> usize {
        let surveys: usize = self.surveys.iter().map(|it| it.bytes().len()).sum();
        let shared = self.footprints.size() + self.traces.size();
        self.tests.bytes().len() + surveys + self.findings.bytes().len() + shared
    }

    fn merge(&mut self, other: SurveyedRun) {
        if self.tests.bytes() == other.tests.bytes() {
            for survey in other.surveys {
                if self.surveys.iter().all(|it| it.bytes() != survey.bytes()) {
                    self.surveys.push(survey);
                }
            }
            self.surveys.truncate(MAX_SURVEYS);
        }
        let mut known = FxHashSet::from_iter(self.findings.values().map(|it| it.key()));
        for finding in other.findings.values().filter(|it| known.insert(it.key())) {
            self.findings.push(&finding);
        }
        self.footprints.merge(&other.footprints);
        self.traces.merge(&other.traces);
    }
}

/// Values by their digests, each once.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(bound = "")]
struct Shared<T> {
    entries: Encoded<(u64, T)>,
    /// Filled at the first addition.
    #[serde(skip)]
    digests: Option<FxHashSet<u64>>,
}

impl<T: Serialize + DeserializeOwned> Shared<T> {
    fn add(&mut self, digest: u64, value: T) {
        let known = || self.entries.values().map(|it| it.0).collect();
        if self.digests.get_or_insert_with(known).insert(digest) {
            self.entries.push(&(digest, value));
        }
    }

    fn merge(&mut self, other: &Shared<T>) {
        (other.entries.values()).for_each(|(digest, value)| self.add(digest, value));
    }

    fn size(&self) -> usize {
        self.entries.bytes().len()
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredFinding {
    /// Digests: of the mutant, of what its worker was told, and of what it read beyond the clean run.
    mutant: u64,
    premise: u64,
    footprint: u64,
    matrix: bool,
    kills: Vec<(Killer, bool)>,
    /// The message, and the digest of the trace.
    failure: Option<(String, u64)>,
    example: Option<Example>,
    infected_in: Option<u32>,
    has_gap: bool,
}

impl StoredFinding {
    /// Findings that agree in this are the same.
    fn key(&self) -> ([u64; 3], [bool; 2]) {
        let digests = [self.mutant, self.premise, self.footprint];
        (digests, [self.matrix, self.failure.is_some()])
    }
}

pub fn add_survey(
    table: &mut Table<SurveyedRun>,
    campaign: &Campaign,
    seat: usize,
    survey: &Survey,
) -> Option<()> {
    let (plan, class) = (&campaign.plan, campaign.class_in_survey(seat)?);
    let baseline = Baseline {
        rewritten: Vec::new(),
        ..survey.baseline.clone()
    };
    let tests = Encoded::of(&(survey.tests.clone(), baseline));
    table.write(&plan.digests, class, &survey.footprint, |run| {
        // Sightings count phases, so they go only with the baseline that they were made on.
        let is_same = run.tests.bytes() == tests.bytes();
        run.surveys
            .truncate(if is_same { MAX_SURVEYS - 1 } else { 0 });
        run.surveys
            .insert(0, Encoded::of(&Sightings::of(survey, plan)));
        run.tests = tests;
    })
}

pub fn add_finding(
    table: &mut Table<SurveyedRun>,
    campaign: &Campaign,
    seat: usize,
    finding: &Finding,
) -> Option<()> {
    let (plan, context) = (&campaign.plan, campaign.context_of(seat, finding.mutant)?);
    let footprint = finding.footprint.without(context.clean_footprint);
    // A full matrix would otherwise keep a failure for every class that kills the mutant.
    let failure = finding.failure.as_ref().filter(|_| !context.follows_kill);
    let stored = StoredFinding {
        mutant: *plan.mutant_digests.get(finding.mutant.0 as usize)?,
        premise: context.premise,
        footprint: plan.digests.of_run(context.class, &footprint)?,
        matrix: campaign.settings.matrix,
        kills: finding.kills.clone(),
        failure: failure.map(|it| (it.message.clone(), digest(&it.trace))),
        example: finding.example.clone().filter(|_| finding.kills.is_empty()),
        infected_in: finding.infected_in,
        has_gap: finding.has_gap,
    };
    let identity = plan.digests.identity(context.class)?;
    table.change(identity, context.clean_run, |run| {
        if let Some(Failure { trace, .. }) = failure {
            run.traces.add(digest(trace), trace.clone());
        }
        run.footprints.add(stored.footprint, footprint);
        run.findings.push(&stored);
    })
}

/// The mutants of a plan as entries name them.
pub struct MutantIndex {
    by_digest: FxHashMap<u64, MutantId>,
    groups: Groups,
}

impl MutantIndex {
    pub fn of(plan: &MutationPlan) -> MutantIndex {
        MutantIndex {
            by_digest: (plan.mutant_digests.iter().copied().zip(plan.list.ids())).collect(),
            groups: Groups::of(plan),
        }
    }
}

pub fn restore(
    table: &Table<SurveyedRun>,
    plan: &MutationPlan,
    index: &MutantIndex,
    class: usize,
) -> Option<KnownClass> {
    let entry = table.find(&plan.digests, class)?;
    let (run, footprint) = (&entry.content, &entry.footprint);
    let (tests, baseline) = run.tests.first()?;
    let mut survey = Survey {
        tests,
        baseline,
        footprint: footprint.clone(),
        ..Survey::default()
    };
    let mut unwatched = index.groups.exposed_in(footprint, plan);
    for sightings in &run.surveys {
        if !unwatched.is_empty() {
            unwatched = sightings.first()?.add_to(&mut survey, unwatched, plan)?;
        }
    }

    let holds = |it: &(u64, Footprint)| plan.digests.of_run(class, &it.1) == Some(it.0);
    let footprints =
        FxHashSet::from_iter(run.footprints.entries.values().filter(holds).map(|it| it.0));
    let traces = FxHashMap::from_iter(run.traces.entries.values());
    let known = |it: StoredFinding| {
        let mutant = *index.by_digest.get(&it.mutant)?;
        let failure = |(message, trace)| {
            let trace = traces.get(&trace)?.clone();
            Some(Failure { message, trace })
        };
        footprints.contains(&it.footprint).then(|| KnownFinding {
            finding: Finding {
                kills: it.kills,
                failure: it.failure.and_then(failure),
                example: it.example,
                infected_in: it.infected_in,
                has_gap: it.has_gap,
                ..Finding::new(mutant)
            },
            premise: it.premise,
            matrix: it.matrix,
        })
    };
    Some(KnownClass {
        survey,
        is_complete: unwatched.is_empty(),
        findings: run.findings.values().filter_map(known).collect(),
    })
}
