//! A selection as plain data, and the words for it.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{
    Explanation, Function, Measure, Pick, Proof, Reach, Reason, Retention, SelectionSettings,
    Share, Status, Test, TestIndex, TestPlacement,
};
use crate::wording::{count, number, percent};

const CAUTION_OF_CHANGE: &str = "State that passes between test classes, or through a library’s static fields, is not followed. Run the whole suite too, if less often.";
const CAUTION: &str = "A subset can miss faults that the whole suite finds, even if it keeps all coverage. Run the whole suite too, if less often.";

/// What a front end needs to know of the profiles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProfileOverview {
    pub tests: Vec<Test>,
    pub functions: Vec<Function>,
    pub is_detailed: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MissedMutant {
    pub title: String,
    /// The first of the dropped tests that kill it.
    pub killer: TestIndex,
    pub killers: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelectionOutcome {
    /// The settings, with the method that was really used.
    pub settings: SelectionSettings,
    pub picks: Vec<Pick>,
    /// By test: its index among the picks.
    pub ranks: Vec<Option<u32>>,
    pub explanation: Explanation,
    pub worth: Retention,
    /// For a budget that asks for the least.
    pub proof: Option<Proof>,
    pub missed: Vec<MissedMutant>,
    /// How many pictures the step-through of K-means has. 0 for a method that does not cluster.
    pub steps: u32,
    pub notes: Vec<String>,
    /// By test, whether the change cannot affect it. Empty unless the selection follows a change.
    pub unaffected: Vec<bool>,
}

impl SelectionOutcome {
    pub fn place(&self, test: TestIndex) -> Option<TestPlacement> {
        *self.explanation.places.get(test.index())?
    }

    /// The clusters' indexes, the largest first.
    pub fn by_size(&self) -> Vec<u32> {
        let clusters = &self.explanation.clusters;
        let mut order: Vec<u32> = (0..clusters.len() as u32).collect();
        order.sort_by_key(|&index| Reverse(clusters[index as usize].members.len()));
        order
    }

    pub fn pick(&self, test: TestIndex) -> Option<Pick> {
        Some(self.picks[(*self.ranks.get(test.index())?)? as usize])
    }

    /// What to keep in mind.
    pub fn caution(&self) -> &'static str {
        match !self.unaffected.is_empty() && self.worth.tests.kept == self.worth.tests.of {
            true => CAUTION_OF_CHANGE,
            false => CAUTION,
        }
    }

    /// Whether the selection is to keep every kill, and has yet to run on all the mutants.
    pub fn is_provisional(&self) -> bool {
        self.settings.budget.keeps_kills() && self.worth.mutants.is_none()
    }

    /// `30 of 100 tests (30%), at 12% of the cost. They keep 98% of the covered branches and blocks.`
    pub fn summary(&self) -> String {
        match self.proof.filter(|_| self.unaffected.is_empty()) {
            Some(proof) => format!("{} {}", self.describe_worth(), self.describe_proof(proof)),
            None => self.describe_worth(),
        }
    }

    fn describe_proof(&self, proof: Proof) -> String {
        let gap = proof.value - proof.lower_bound;
        let best = match proof.measure {
            Measure::Tests => "smallest",
            Measure::Cost => "cheapest",
        };
        match proof.measure {
            _ if self.is_provisional() => "It is not yet known to keep every kill.".to_owned(),
            _ if proof.is_complete() => format!("This is proved to be the {best} such suite."),
            Measure::Tests => format!(
                "The {best} such suite may have up to {} fewer.",
                count(gap as usize, "test")
            ),
            Measure::Cost => format!(
                "The {best} such suite may cost up to {} less.",
                percent((1000.0 * gap / proof.value).ceil() / 1000.0)
            ),
        }
    }

    fn describe_worth(&self) -> String {
        let Retention {
            tests,
            cost,
            coverage,
            mutants,
        } = self.worth;
        if !self.unaffected.is_empty() {
            let left_out = self.unaffected.iter().filter(|&&it| it).count();
            return format!(
                "{} of the {} that the change can affect. It cannot affect the other {}.",
                number(tests.kept as usize),
                count(tests.of as usize, "test"),
                number(left_out)
            );
        }
        let share = |share: Share| percent(share.ratio().unwrap_or(1.0));
        let mut text = format!(
            "{} of {} ({})",
            number(tests.kept as usize),
            count(tests.of as usize, "test"),
            share(tests)
        );
        if cost != tests {
            text += &format!(", at {} of the cost", share(cost));
        }
        let (subject, ending) = if tests.kept == 1.0 {
            ("It", "s")
        } else {
            ("They", "")
        };
        let kept = coverage.ratio().map(|_| {
            format!(
                "keep{ending} {} of the covered branches and blocks",
                share(coverage)
            )
        });
        let killed = mutants.filter(|it| it.of > 0.0).map(|it| {
            let mutants =
                match self.settings.constraints.use_kills && !self.settings.budget.keeps_kills() {
                    true => count(it.of as usize, "held-back mutant"),
                    false => count(it.of as usize, "mutant") + " that the suite kills",
                };
            format!(
                "kill{ending} {} of the {mutants} ({})",
                number(it.kept as usize),
                share(it)
            )
        });
        let claims: Vec<_> = kept.into_iter().chain(killed).collect();
        if claims.is_empty() {
            text + "."
        } else {
            format!("{text}. {subject} {}.", claims.join(", and "))
        }
    }

    /// Why a test was taken, or else how well its stand-in replaces it.
    pub fn why(&self, tests: &[Test], functions: &[Function], test: TestIndex) -> String {
        match (self.pick(test), self.place(test)) {
            (Some(pick), Some(place)) => self.why_taken(pick, place, functions),
            (_, Some(place)) => {
                let likeness = match (
                    place.is_twin,
                    self.place(place.stand_in).map(|it| it.cluster) == Some(place.cluster),
                ) {
                    (true, _) => "Its stand-in has the same features",
                    (false, true) => "Its stand-in is the nearest selected test of its cluster",
                    (false, false) => {
                        "Its cluster has no selected test, so its stand-in is from another"
                    }
                };
                match place.lost {
                    0 => format!("{likeness}."),
                    lost => format!(
                        "{likeness}. No selected test covers {} of its branches and blocks.",
                        number(lost as usize)
                    ),
                }
            }
            _ if self.unaffected.get(test.index()) == Some(&true) => {
                "The change cannot affect it.".to_owned()
            }
            _ if tests[test.index()].status == Status::Skipped => "It was skipped.".to_owned(),
            _ if tests[test.index()].status == Status::Unprofiled => {
                "It has no profile, since it did not run to its end.".to_owned()
            }
            _ => "It is excluded.".to_owned(),
        }
    }

    fn why_taken(&self, pick: Pick, place: TestPlacement, functions: &[Function]) -> String {
        let cluster = &self.explanation.clusters[place.cluster as usize];
        let (name, size) = (place.cluster + 1, count(cluster.members.len(), "test"));
        let mut text = match pick.reason {
            Reason::Pinned => "It is pinned.".to_owned(),
            Reason::Unprofiled => {
                "It did not run to its end here, so it may cover what no other test does."
                    .to_owned()
            }
            Reason::RevealsFault => format!(
                "It fails or is marked as fault-revealing, so it stands for cluster {name}, of {size}."
            ),
            Reason::Representative => format!("It stands for cluster {name}, of {size}."),
            Reason::MeetsRequirements => "Requirements were still unmet.".to_owned(),
            Reason::Room => "The budget has room for it.".to_owned(),
            Reason::ReachesChange => String::new(),
            Reason::Drawn => "It was drawn at random.".to_owned(),
            Reason::KeepsCoverage => "It covers something that no other selected test covers.".to_owned(),
            Reason::KeepsKill => "It kills a mutant that no other selected test kills.".to_owned(),
            Reason::Companion => "A mutant is killed, or a selected test passes, only when several tests of its class run together, so it is kept with them.".to_owned(),
        };
        if matches!(pick.reason, Reason::MeetsRequirements | Reason::Room) {
            text += match (
                cluster.favour.reveals_faults,
                cluster.favour.has_unusual_size,
            ) {
                (true, _) => " Its cluster is favoured for a fault-revealing test.",
                (false, true) => " Its cluster is favoured for its unusual size.",
                (false, false) => "",
            };
        }
        let follows_change = !self.unaffected.is_empty();
        text += match pick.reach {
            Reach::Call if follows_change => " It, or its set-up, uses something that has changed.",
            Reach::SharedCode if follows_change => {
                " It uses a static field that an affected test may have changed."
            }
            Reach::SharedTestClass if follows_change => {
                " What ran before it in its class, or what it could not run here, may depend on the change."
            }
            Reach::Call => " It reaches a changed class.",
            Reach::SharedCode => {
                " It can use a constant of a changed class, or what one computed for another test."
            }
            Reach::SharedTestClass => {
                " Its test class reaches a changed class, whose results can outlast a test."
            }
            Reach::None => "",
        };
        match pick.adds {
            0 => {}
            1 => text += " It adds 1 branch or block.",
            adds => text += &format!(" It adds {} branches and blocks.", number(adds as usize)),
        }
        if let Some(function) = pick.named_after {
            text += &format!(
                " It is the first to be named after {}.",
                functions[function.0 as usize].signature
            );
        }
        text.trim_start().to_owned()
    }
}
