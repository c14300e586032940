//! Hands the work out to judges, and keeps what they find. What it holds in the end depends neither on their
//! number nor on the order of their reports.
//!
//! First every test class has a clean run, its survey. Then each mutant meets the classes in which it strays.

mod findings;
mod meter;
mod queue;
mod recollection;
mod revision;
mod roster;
mod routes;
mod tasks;
mod vanguard;

use rustc_hash::{FxHashMap, FxHashSet};

pub use findings::Findings;
pub use recollection::{Recollected, Recollection, Straying};

use crate::judge::{Finding, Killer, MutationPlan, Report, RunSettings, Survey};
use crate::{Kill, MutantId};
use meter::{Meter, STEPS_PER_LEG};
use queue::{Queue, Stop};
use revision::Revision;
use roster::Roster;
use routes::{Leg, Routes};
use tasks::Assignment;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    pub surveyed: usize,
    pub test_classes: usize,
    /// An estimate of the share of the judging that is done.
    pub share: f64,
}

#[derive(Debug, Default)]
pub struct Campaign {
    pub plan: MutationPlan,
    pub settings: RunSettings,
    findings: Findings,
    /// The mutants to judge, if not all. Sorted.
    chosen: Option<Vec<MutantId>>,
    surveyed: usize,
    roster: Roster,
    routes: Routes,
    /// By location: whether a passing test reaches it.
    covered: Vec<bool>,
    queue: Queue,
    meter: Meter,
    /// How many of the chosen have legs left.
    unfinished: usize,
    /// What comes before the queue: the surveys, and whatever a worker left behind. The next is last.
    backlog: Vec<Assignment>,
    seats: FxHashMap<usize, Assignment>,
    /// From an edit of the tests until the survivors that it kills are known.
    revision: Option<Revision>,
}

impl Campaign {
    pub fn new(plan: MutationPlan, settings: RunSettings) -> Campaign {
        Campaign::of_some(plan, settings, None)
    }

    /// With `chosen`, the other mutants are not judged.
    pub fn of_some(
        plan: MutationPlan,
        settings: RunSettings,
        chosen: Option<Vec<MutantId>>,
    ) -> Campaign {
        let findings = Findings::blank(&plan);
        let chosen = chosen.map(|mut mutants| {
            mutants.sort_unstable();
            mutants.dedup();
            mutants
        });
        Campaign::start(plan, settings, findings, chosen)
    }

    /// Goes on from the [findings](Campaign::findings) of a campaign with the same plan and settings. `None` if they do not fit it.
    pub fn resume(
        plan: MutationPlan,
        settings: RunSettings,
        findings: Findings,
    ) -> Option<Campaign> {
        let sizes = (findings.surveys.len(), findings.records.len());
        (sizes == (plan.classes.len(), plan.list.mutants.len()))
            .then(|| Campaign::start(plan, settings, findings, None))
    }

    fn start(
        plan: MutationPlan,
        settings: RunSettings,
        findings: Findings,
        chosen: Option<Vec<MutantId>>,
    ) -> Campaign {
        let classes = (0..plan.classes.len()).rev();
        let unsurveyed = classes.filter(|&class| findings.surveys[class].is_none());
        let backlog: Vec<_> = unsurveyed.map(Assignment::survey).collect();
        let mut campaign = Campaign {
            surveyed: plan.classes.len() - backlog.len(),
            plan,
            settings,
            findings,
            chosen,
            backlog,
            ..Campaign::default()
        };
        campaign.begin_judging_if_surveyed();
        campaign
    }

    pub fn findings(&self) -> &Findings {
        &self.findings
    }

    /// The mutants that it judges, in order.
    pub fn mutants(&self) -> Vec<MutantId> {
        let chosen = self.chosen.clone();
        chosen.unwrap_or_else(|| self.plan.list.ids().collect())
    }

    pub fn is_finished(&self) -> bool {
        let has_nothing_left = self.unfinished == 0 && self.seats.is_empty();
        self.is_surveyed() && !self.is_recollecting() && has_nothing_left
    }

    pub fn progress(&self) -> Progress {
        Progress {
            surveyed: self.surveyed,
            test_classes: self.plan.classes.len(),
            share: if self.is_finished() {
                1.0
            } else {
                self.meter.share()
            },
        }
    }

    pub fn add(&mut self, seat: usize, report: Report) {
        if let Some(vanguard) = self.vanguard() {
            return vanguard.add(seat, report);
        }
        let Some(assignment) = self.seats.get_mut(&seat) else {
            return;
        };
        let class = assignment.class;
        match report {
            Report::Started(test) => assignment.running = Some(test),
            Report::Surveyed(survey) => self.add_survey(class, *survey),
            Report::Judged(finding) => {
                assignment.mutants.retain(|&it| it != finding.mutant);
                self.add_finding(class, *finding);
            }
            Report::Done => self.recall(seat),
            Report::Working | Report::NeedsPacks(_) | Report::Refused(_) => {}
        }
    }

    fn is_surveyed(&self) -> bool {
        self.surveyed > 0 && self.surveyed == self.plan.classes.len()
    }

    fn survey(&self, class: usize) -> &Survey {
        let survey = self.findings.surveys[class].as_ref();
        survey.expect("judging begins after the surveys")
    }

    fn add_survey(&mut self, class: usize, survey: Survey) {
        self.findings.surveys[class] = Some(survey);
        self.surveyed += 1;
        self.begin_judging_if_surveyed();
    }

    fn begin_judging_if_surveyed(&mut self) {
        if !self.is_surveyed() {
            return;
        }
        self.roster = Roster::of(&mut self.findings.surveys, &self.findings.fixtures);
        let surveys: Vec<_> = self.findings.surveys.iter().flatten().collect();
        self.routes = Routes::new(&self.plan, &surveys, self.settings);
        let mut covered = vec![false; self.plan.list.locations.len()];
        for (class, survey) in surveys.iter().enumerate() {
            for &(location, set) in &survey.reached {
                let mut tests = self.tests_for(class, &survey.sets[set as usize]);
                covered[location as usize] |= tests.next().is_some();
            }
        }
        self.covered = covered;

        let mut mutants = self.mutants();
        for &mutant in &mutants {
            self.meter.add_route(self.steps_from(mutant, 0));
            let met = self.findings.records[mutant.0 as usize].legs;
            (0..met).for_each(|leg| self.measure(mutant, leg));
        }
        mutants.retain(|&mutant| self.next_leg(mutant).is_some());
        self.unfinished = mutants.len();
        self.queue = Queue::new(&self.plan.list, mutants);
    }

    fn next_leg(&self, mutant: MutantId) -> Option<Leg> {
        let record = &self.findings.records[mutant.0 as usize];
        let leg = self.routes.of(mutant).get(record.legs as usize).copied();
        leg.filter(|_| self.settings.matrix || record.kills.is_empty())
    }

    fn steps_from(&self, mutant: MutantId, leg: u32) -> u64 {
        let legs = self.routes.of(mutant).iter().skip(leg as usize);
        legs.map(|&leg| STEPS_PER_LEG + self.routes.steps(leg))
            .sum()
    }

    /// Tells the meter of a leg that has ended.
    fn measure(&mut self, mutant: MutantId, leg: u32) {
        let record = &self.findings.records[mutant.0 as usize];
        let is_fatal = leg + 1 == record.legs && !self.settings.matrix && !record.kills.is_empty();
        let (whole, rest) = (
            self.steps_from(mutant, leg),
            self.steps_from(mutant, leg + 1),
        );
        self.meter.end_leg(leg == 0, whole - rest, rest, is_fatal);
    }

    fn add_finding(&mut self, class: usize, finding: Finding) {
        let kills = finding.kills.into_iter().map(|(killer, timed_out)| {
            let test = match killer {
                Killer::Test(index) => self.roster.by_class[class][index as usize],
                Killer::Fixture(fixture) => self.roster.key(&fixture.id).unwrap_or_else(|| {
                    self.findings.fixtures.push((*fixture).clone());
                    self.roster.enrol(&fixture)
                }),
            };
            Kill { test, timed_out }
        });
        let kills: Vec<_> = kills.collect();
        let record = &mut self.findings.records[finding.mutant.0 as usize];
        // A member of two suites counts once.
        let earlier: FxHashSet<_> = record.kills.iter().map(|kill| kill.test).collect();
        record
            .kills
            .extend(kills.iter().filter(|it| !earlier.contains(&it.test)));
        record.has_gap |= finding.has_gap;
        record.failure = record.failure.take().or(finding.failure.map(Box::new));
        record.example = record.example.take().or(finding.example.map(Box::new));
        let tests = &self.roster.by_class[class];
        record.strayed_in = (record.strayed_in).or(finding.strayed_in.map(|it| tests[it as usize]));
        record.example.take_if(|_| !record.kills.is_empty());
        self.end_leg(finding.mutant);
    }

    fn end_leg(&mut self, mutant: MutantId) {
        let record = &mut self.findings.records[mutant.0 as usize];
        record.legs += 1;
        let leg = record.legs - 1;
        self.measure(mutant, leg);
        match self.replay_leg(mutant) {
            true => self.end_leg(mutant),
            false => self.enqueue(mutant),
        }
    }

    fn enqueue(&mut self, mutant: MutantId) {
        let Some(leg) = self.next_leg(mutant) else {
            self.unfinished -= 1;
            return;
        };
        let stop = Stop {
            is_later_leg: self.findings.records[mutant.0 as usize].legs > 0 || self.is_heavy(leg),
            rank: self.routes.ranks[leg.class as usize],
        };
        self.queue.waiting.entry(stop).or_default().push(mutant);
    }
}
