//! What a run may skip. Each entry has the footprint of the run that made it, and holds for as long as everything in
//! that footprint is as it was. So a reload, an edit, other operators and a new build are all the same lookup.
//!
//! The cache is valid only for the revision of the machine that wrote it, so its format can change freely. What the
//! user sees of a run is a document of its own.

mod encoded;
mod findings;
mod sightings;
mod table;
mod test_runs;

use jarlab_engine::grading::SharedResults;
use jarlab_engine::testing::{Results, TestPlan};
use jarlab_mutation::{Campaign, MutantId, MutationPlan, Report, RunSettings};
use jarlab_runner::{ClassReads, digest};
use serde::{Deserialize, Serialize};

use encoded::Encoded;
use findings::{MutantIndex, SurveyedRun};
use table::Table;
use test_runs::ClassRun;

/// See `build.rs`.
const REVISION: &[u8] = env!("JARLAB_REVISION").as_bytes();

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ResultCache {
    test_runs: Table<Encoded<ClassRun>>,
    surveys: Table<SurveyedRun>,
    /// Only for a front end that keeps no projects, since a project holds its own compiled classes.
    build: Option<KeptBuild>,
    #[serde(skip)]
    changes: u64,
}

/// What the compiler made last.
#[derive(Debug, Serialize, Deserialize)]
struct KeptBuild {
    key: u64,
    #[serde(with = "serde_bytes")]
    overlay: Vec<u8>,
}

impl ResultCache {
    /// Empty if the bytes are damaged, or come from another revision.
    pub fn read(bytes: &[u8]) -> ResultCache {
        let read = || {
            let (content, checksum) = bytes.split_last_chunk()?;
            let entries = content.strip_prefix(REVISION)?;
            let is_whole = digest(content) == u64::from_le_bytes(*checksum);
            is_whole.then(|| postcard::from_bytes(entries).ok())?
        };
        read().unwrap_or_default()
    }

    /// Little more than a copy, since the entries are kept encoded.
    pub fn to_bytes(&self) -> Vec<u8> {
        let size = self.test_runs.size() + self.surveys.size();
        let mut bytes = Vec::with_capacity(size + size / 8);
        bytes.extend(REVISION);
        postcard::to_io(self, &mut bytes).expect("a vector takes any bytes");
        bytes.extend(digest(&bytes[..]).to_le_bytes());
        bytes
    }

    pub fn is_empty(&self) -> bool {
        self.test_runs.is_empty() && self.surveys.is_empty() && self.build.is_none()
    }

    /// Adds what another run has found, such as a shard of this one.
    pub fn merge(&mut self, other: ResultCache) {
        self.test_runs.merge(other.test_runs);
        self.surveys.merge(other.surveys);
        self.build = other.build.or(self.build.take());
        self.changes += 1;
    }

    /// The compiled classes, as one file, of the build with this key.
    pub fn build(&self, key: u64) -> Option<&[u8]> {
        let build = self.build.as_ref().filter(|it| it.key == key)?;
        Some(&build.overlay)
    }

    pub fn set_build(&mut self, key: u64, overlay: Vec<u8>) {
        self.build = Some(KeptBuild { key, overlay });
        self.changes += 1;
    }

    /// Grows with each change, from 0 for a cache that has just been made or read.
    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// A run of the plan in which the classes whose earlier runs hold have ended already.
    pub fn test_run(&self, plan: TestPlan) -> Results {
        test_runs::restore(&self.test_runs, plan)
    }

    /// For a class that has ended, with the reads that its runner gave then.
    pub fn add_test_class(&mut self, results: &Results, class: usize, reads: &ClassReads) {
        let added = test_runs::add(&mut self.test_runs, results, class, reads);
        self.changes += u64::from(added.is_some());
    }

    /// A campaign that has all the surveys and findings that hold, and hands out only the rest. It may be finished at once.
    pub fn campaign(
        &self,
        plan: MutationPlan,
        settings: RunSettings,
        chosen: Option<Vec<MutantId>>,
    ) -> Campaign {
        let known = Vec::from_iter({
            let index = MutantIndex::of(&plan);
            let (plan, table) = (&plan, &self.surveys);
            (0..plan.classes.len()).map(move |class| findings::restore(table, plan, &index, class))
        });
        Campaign::knowing(plan, settings, chosen, known)
    }

    /// Call it before [`Campaign::add`], with the same seat and report.
    pub fn add_report(&mut self, campaign: &Campaign, seat: usize, report: &Report) {
        let table = &mut self.surveys;
        let added = match report {
            Report::Surveyed(survey) => findings::add_survey(table, campaign, seat, survey),
            Report::Judged(finding) => findings::add_finding(table, campaign, seat, finding),
            _ => None,
        };
        self.changes += u64::from(added.is_some());
    }

    pub fn forget_test_runs(&mut self) {
        self.changes += u64::from(!std::mem::take(&mut self.test_runs).is_empty());
    }

    /// Forgets the surveys too.
    pub fn forget_findings(&mut self) {
        self.changes += u64::from(!std::mem::take(&mut self.surveys).is_empty());
    }
}

/// A grader has one seat.
impl SharedResults for ResultCache {
    fn test_run(&self, plan: TestPlan) -> Results {
        self.test_run(plan)
    }

    fn add_test_class(&mut self, results: &Results, class: usize, reads: &ClassReads) {
        self.add_test_class(results, class, reads);
    }

    fn campaign(&self, plan: MutationPlan, settings: RunSettings) -> Campaign {
        self.campaign(plan, settings, None)
    }

    fn add_report(&mut self, campaign: &Campaign, report: &Report) {
        self.add_report(campaign, 0, report);
    }
}
