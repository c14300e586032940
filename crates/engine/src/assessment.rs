//! The results of all the methods, class by class, and what to do about them.

use std::collections::BTreeMap;

use jarlab_order::graph::{ClassId, Graph};
use jarlab_order::planning::{Plan, Problem};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::mutating::{MutationResults, Tally};
use crate::selecting::SelectionOutcome;
use crate::testing::{Coverage, Outcome, Ratio, Results};
use crate::wording::{count, number, percent};

const WEAK_CLASSES_NAMED: usize = 4;
/// The least important class still matters this much, where the most important has 1 more.
const LEAST_WEIGHT: f64 = 0.1;
/// Added to a class's lines or mutants, so that one line that never runs is not the widest gap of all.
const SMALL_CLASS: u32 = 5;
/// A selection that takes more of the suite's time is no quick check.
const WORTHWHILE_COST: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Measure {
    Coverage,
    Adequacy,
}

impl Measure {
    pub fn name(self) -> &'static str {
        ["coverage", "adequacy"][self as usize]
    }
}

/// The bounds are those of Stryker's report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Weak,
    Fair,
    Strong,
}

impl Grade {
    pub const ALL: [Grade; 3] = [Grade::Weak, Grade::Fair, Grade::Strong];

    pub fn of(share: f64) -> Grade {
        Grade::ALL[usize::from(share >= 0.6) + usize::from(share >= 0.8)]
    }

    pub fn name(self) -> &'static str {
        ["weak", "fair", "strong"][self as usize]
    }

    pub fn range(self) -> &'static str {
        ["under 60%", "under 80%", "80% or more"][self as usize]
    }
}

/// One measure of every class of a graph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shading {
    pub measure: Measure,
    ratios: Vec<Ratio>,
}

impl Shading {
    pub fn share_of(&self, classes: &[ClassId]) -> Option<f64> {
        let mut sum = Ratio::default();
        let ratios = classes
            .iter()
            .filter_map(|class| self.ratios.get(class.index()));
        ratios.for_each(|&ratio| sum += ratio);
        sum.share()
    }
}

/// Finds the node that stands for a class: its own, or that of a class around it.
pub struct Owners<'a>(FxHashMap<&'a str, ClassId>);

impl Owners<'_> {
    pub fn of(graph: &Graph) -> Owners<'_> {
        Owners(
            graph
                .class_ids()
                .map(|id| (graph.class(id).name.as_str(), id))
                .collect(),
        )
    }

    pub fn find(&self, class: &str) -> Option<ClassId> {
        let outwards = std::iter::successors(Some(class), |name| Some(name.rsplit_once('$')?.0));
        outwards.filter_map(|name| self.0.get(name)).copied().next()
    }
}

/// The coverage and the verdicts of a class, with the classes that are folded into it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    pub coverage: Coverage,
    pub tally: Tally,
}

impl Figures {
    /// The coverage with its unit: blocks stand in where a class was compiled without lines.
    pub fn covered(&self) -> (Ratio, &'static str) {
        match self.coverage.lines.total {
            0 => (self.coverage.blocks, "block"),
            _ => (self.coverage.lines, "line"),
        }
    }

    pub fn ratio(&self, measure: Measure) -> Ratio {
        match measure {
            Measure::Coverage => self.covered().0,
            Measure::Adequacy => Ratio {
                covered: self.tally.killed() as u32,
                total: self.tally.counted() as u32,
            },
        }
    }

    /// `3 of 12 mutants live, and 2 of 40 lines never run`
    fn describe_gaps(&self) -> String {
        let gap = |ratio: Ratio, noun: &str, verbs: [&str; 2]| {
            let missed = (ratio.total - ratio.covered) as usize;
            let (all, verb) = (
                count(ratio.total as usize, noun),
                verbs[usize::from(missed == 1)],
            );
            (missed > 0).then(|| format!("{} of {all} {verb}", number(missed)))
        };
        let (covered, unit) = self.covered();
        let gaps = [
            gap(self.ratio(Measure::Adequacy), "mutant", ["live", "lives"]),
            gap(covered, unit, ["never run", "never runs"]),
        ];
        Vec::from_iter(gaps.into_iter().flatten()).join(", and ")
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assessment {
    /// The figures of each class of the graph.
    pub classes: Vec<Figures>,
    /// The measures that have results, the most telling last.
    pub measures: Vec<Measure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Tests,
    Mutants,
    Class(ClassId),
    Order,
    Selection,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    pub subject: Subject,
    pub action: String,
    pub reason: String,
}

impl Assessment {
    /// Each run that is given has ended.
    pub fn of(
        graph: &Graph,
        tests: Option<&Results>,
        campaign: Option<&MutationResults>,
    ) -> Assessment {
        let mut classes = vec![Figures::default(); graph.classes().len()];
        let mut measures = Vec::new();
        let owners = Owners::of(graph);
        if let Some(results) = tests {
            measures.push(Measure::Coverage);
            for class in &results.plan.probes.classes {
                if let Some(owner) = owners.find(&class.name) {
                    classes[owner.index()].coverage += results.totals().coverage(class);
                }
            }
        }
        if let Some(campaign) = campaign.filter(|it| !it.list.mutants.is_empty()) {
            measures.push(Measure::Adequacy);
            for class in &campaign.list.classes {
                let verdicts = campaign
                    .mutants_of(class)
                    .into_iter()
                    .map(|id| campaign.verdict(id));
                if let Some(owner) = owners.find(&class.name) {
                    classes[owner.index()].tally.extend(verdicts);
                }
            }
        }
        Assessment { classes, measures }
    }

    /// `None` without results of that kind.
    pub fn shading(&self, measure: Measure) -> Option<Shading> {
        self.measures.contains(&measure).then(|| Shading {
            measure,
            ratios: self.classes.iter().map(|it| it.ratio(measure)).collect(),
        })
    }

    /// The classes with a gap, by importance times the larger of what their coverage and their adequacy lack.
    pub fn weakest(&self, problem: &Problem) -> Vec<ClassId> {
        let need = |class: ClassId| {
            let ratios = self
                .measures
                .iter()
                .map(|&it| self.classes[class.index()].ratio(it));
            let lacks = ratios
                .map(|it| f64::from(it.total - it.covered) / f64::from(it.total + SMALL_CLASS));
            let lack = lacks.fold(0.0, f64::max);
            (
                lack * (LEAST_WEIGHT + problem.importance[class.index()].value),
                class,
            )
        };
        let mut needs: Vec<_> = problem
            .graph
            .class_ids()
            .map(need)
            .filter(|it| it.0 > 0.0)
            .collect();
        needs.sort_by(|a, b| b.0.total_cmp(&a.0));
        needs.into_iter().map(|it| it.1).collect()
    }

    /// The most pressing first.
    pub fn advise(
        &self,
        problem: &Problem,
        plan: &Plan,
        tests: Option<&Results>,
        choice: Option<&SelectionOutcome>,
    ) -> Vec<Advice> {
        let graph = &problem.graph;
        let mut advice = Vec::new();
        let mut advise = |subject, action: String, reason: String| {
            advice.push(Advice {
                subject,
                action,
                reason,
            })
        };
        let ended = |outcome| tests.map_or(0, |results| results.count(outcome));
        if let failed @ 1.. = ended(Outcome::Failed) {
            let reason = "A test that fails on the original can kill no mutant.";
            advise(
                Subject::Tests,
                format!("Mend {}", count(failed, "failing test")),
                reason.to_owned(),
            );
        }
        if let stuck @ 1.. = ended(Outcome::Unsupported) + ended(Outcome::OverBudget) {
            let cause = tests.and_then(commonest_obstacle).unwrap_or_default();
            let reason = format!("Until they run, the figures here are too low. {cause}");
            advise(
                Subject::Tests,
                format!("See why {} cannot run here", count(stuck, "test")),
                reason,
            );
        }
        for class in self.weakest(problem).into_iter().take(WEAK_CLASSES_NAMED) {
            let reason = format!(
                "Number {} in importance: {}.",
                number(importance_rank(problem, class)),
                self.classes[class.index()].describe_gaps()
            );
            advise(
                Subject::Class(class),
                format!("Test {} better", graph.class(class).simple_name()),
                reason,
            );
        }
        let has_score = self.classes.iter().any(|it| it.tally.counted() > 0);
        if !has_score && !self.measures.is_empty() {
            let reason = "No mutant counts yet, so nothing shows that the tests would notice a fault. Coverage only shows that a line runs.";
            advise(
                Subject::Mutants,
                "Find mutants to judge".to_owned(),
                reason.to_owned(),
            );
        }
        if let Some(first) = plan.stubs.first().map(|&stub| graph.edge(stub)) {
            let [from, to] = [first.from, first.to].map(|it| graph.class(it).simple_name());
            let action = format!(
                "Write {} to integrate in order",
                count(plan.stubs.len(), "stub")
            );
            advise(
                Subject::Order,
                action,
                format!("The first is of {to}, to test {from}."),
            );
        }
        if let Some(worth) = choice
            .map(|it| it.worth)
            .filter(|it| it.cost.ratio().is_some_and(|cost| cost <= WORTHWHILE_COST))
        {
            let (kept, all) = (
                number(worth.tests.kept as usize),
                count(worth.tests.of as usize, "test"),
            );
            let cost = percent(worth.cost.ratio().unwrap_or(1.0));
            let reason =
                format!("They take {cost} of the time. Run the whole suite too, if less often.");
            advise(
                Subject::Selection,
                format!("Run {kept} of {all} for a quick check"),
                reason,
            );
        }
        advice
    }
}

/// The first sentence of what most of the tests that cannot run say, such as the class of a missing library.
fn commonest_obstacle(results: &Results) -> Option<String> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for test in results.tests() {
        if matches!(test.outcome, Outcome::Unsupported | Outcome::OverBudget) {
            *counts
                .entry(test.message.split(". ").next()?.trim_end_matches('.'))
                .or_default() += 1;
        }
    }
    let (sentence, _) = counts.into_iter().max_by_key(|it| it.1)?;
    Some(format!("{sentence}."))
}

/// The most important class has rank 1.
pub fn importance_rank(problem: &Problem, class: ClassId) -> usize {
    let own = problem.importance[class.index()].value;
    1 + problem
        .importance
        .iter()
        .filter(|it| it.value > own)
        .count()
}
