//! Goes on from what an earlier campaign found. Each mutant takes the route that the new surveys give it, and skips
//! the legs whose findings are known. So it ends as in a campaign that knew nothing.

use std::sync::Arc;

use jarlab_runner::{Outcome, outermost};
use rustc_hash::FxHashMap;

use super::{Campaign, Findings};
use crate::judge::{Failure, JudgingTest};
use crate::{Example, Kill, MutantId, Survival, TestKey};

/// What an earlier campaign found on the same files. It holds no survey, so it outlives a change to how mutants are judged.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recollection {
    pub test_classes: Vec<String>,
    /// Its keys are indexes of these.
    pub tests: Vec<JudgingTest>,
    /// One for each mutant of the plan.
    pub mutants: Vec<Recollected>,
    /// Whether nothing was left to judge.
    pub is_whole: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recollected {
    pub kills: Vec<Kill>,
    pub failure: Option<Failure>,
    pub example: Option<Example>,
    pub straying: Straying,
    pub survival: Option<Survival>,
    pub covering: Arc<[TestKey]>,
    /// The test classes that have judged it.
    pub met: Vec<u32>,
}

/// Whether a mutant that is alive did something else than the original, in the test classes that it has met.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Straying {
    #[default]
    Unknown,
    Never,
    /// This is the first such test of its class.
    In(TestKey),
}

impl Straying {
    /// `strayed_in` answers for a mutant that has tests left to meet.
    pub fn of(survival: Option<&Survival>, strayed_in: Option<TestKey>) -> Straying {
        match survival {
            Some(&Survival::Unnoticed { test, .. }) => Straying::In(test),
            Some(Survival::SameValues | Survival::NeverReached) => Straying::Never,
            Some(Survival::NotJudged) | None => strayed_in.map_or(Straying::Unknown, Straying::In),
        }
    }
}

/// A recollected mutant in the terms of this campaign. The numbers are test classes of its plan.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Known {
    /// Sorted.
    met: Vec<u32>,
    kills: Vec<(u32, Kill)>,
    failure: Option<Failure>,
    strayed_in: Option<(u32, TestKey)>,
    never_strayed: bool,
    example: Option<Example>,
}

impl Known {
    /// It stands until the mutant has met that test's class here.
    pub fn first_kill(&self) -> Option<&Kill> {
        self.kills.first().map(|it| &it.1)
    }

    pub fn failure(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }
}

/// A recollected test that can still kill: its key here, and the test classes that run it.
type Namesake = Option<(TestKey, Vec<u32>)>;

impl Campaign {
    /// For a campaign that has not begun.
    pub fn recollect(&mut self, recollection: Recollection) {
        self.findings.recollection = Some(recollection);
    }

    /// Goes on to the full kill matrix. Every verdict stands, and only the killed mutants meet their tests again,
    /// since they stopped at their first kill. No seat may be at work.
    pub fn go_on_to_matrix(&mut self) {
        if self.settings.matrix {
            return;
        }
        let recollection = self.findings.recollection.take();
        let mut recollection = recollection.unwrap_or_else(|| self.recollection());
        let mutants = recollection.mutants.iter_mut();
        for killed in mutants.filter(|it| !it.kills.is_empty()) {
            killed.met.clear();
            recollection.is_whole = false;
        }
        let mut whole = std::mem::take(self);
        whole.settings.matrix = true;
        let findings = Findings {
            surveys: whole.findings.surveys,
            marks: whole.findings.marks,
            recollection: Some(recollection),
            ..Findings::blank(&whole.plan)
        };
        *self = Campaign::start(whole.plan, whole.settings, findings, whole.chosen);
    }

    pub fn is_recollecting(&self) -> bool {
        self.findings.recollection.is_some()
    }

    /// Call it before each [task](Campaign::next_task). Once the surveys are in, each mutant goes on from where it was.
    /// True if the tests have other keys now.
    pub fn take_up_recollection(&mut self) -> bool {
        let has_absorbed = self.absorb_vanguard();
        let is_ready = self.is_surveyed() && !self.awaits_edited_tests();
        let Some(earlier) = self.findings.recollection.take_if(|_| is_ready) else {
            return has_absorbed;
        };
        let mut by_name = FxHashMap::<String, Vec<u32>>::default();
        for (class, index) in self.plan.classes.iter().zip(0..) {
            by_name.entry(class.name.clone()).or_default().push(index);
        }
        let namesakes = self.namesakes_of(&earlier.tests, &by_name);
        for (mutant, it) in self.plan.list.ids().zip(earlier.mutants) {
            let names = it.met.iter().map(|&it| &earlier.test_classes[it as usize]);
            let mut met: Vec<u32> = (names.filter_map(|name| by_name.get(name)))
                .flatten()
                .copied()
                .collect();
            met.sort_unstable();
            let known = self.know(mutant, it, met, &namesakes);
            self.findings.records[mutant.0 as usize].known = known.map(Box::new);
            while self.replay_leg(mutant) {
                self.findings.records[mutant.0 as usize].legs += 1;
            }
        }
        let whole = std::mem::take(self);
        *self = Campaign::start(whole.plan, whole.settings, whole.findings, whole.chosen);
        true
    }

    fn namesakes_of(
        &mut self,
        tests: &[JudgingTest],
        classes: &FxHashMap<String, Vec<u32>>,
    ) -> Vec<Namesake> {
        let mut homes = FxHashMap::<TestKey, Vec<u32>>::default();
        for (keys, class) in self.roster.by_class.iter().zip(0..) {
            for &key in keys {
                homes.entry(key).or_default().push(class);
            }
        }
        let namesake = |test: &JudgingTest| match self.roster.key(&test.id) {
            None if test.is_fixture => {
                let home = classes.get(outermost(&test.class))?.clone();
                self.findings.fixtures.push(test.clone());
                Some((self.roster.enrol(test), home))
            }
            key => {
                let passes =
                    |key: &TestKey| self.roster.tests[key.0 as usize].outcome == Outcome::Passed;
                let key = key.filter(passes)?;
                Some((key, homes.get(&key)?.clone()))
            }
        };
        tests.iter().map(namesake).collect()
    }

    /// `None` if a killer no longer passes on the original, or is off its route. The mutant then starts afresh.
    fn know(
        &self,
        mutant: MutantId,
        it: Recollected,
        met: Vec<u32>,
        namesakes: &[Namesake],
    ) -> Option<Known> {
        let place = |test: TestKey| {
            let (key, homes) = namesakes[test.0 as usize].as_ref()?;
            let route = self.routes.of(mutant).iter().map(|leg| leg.class);
            let class = (route.filter(|it| homes.contains(it)))
                .min_by_key(|it| met.binary_search(it).is_err())?;
            Some((class, *key))
        };
        let rekey = |&kill: &Kill| place(kill.test).map(|(at, test)| (at, Kill { test, ..kill }));
        Some(Known {
            kills: it.kills.iter().map(rekey).collect::<Option<_>>()?,
            failure: it.failure,
            strayed_in: match it.straying {
                Straying::In(test) => place(test),
                Straying::Unknown | Straying::Never => None,
            },
            never_strayed: it.straying == Straying::Never,
            example: it.example,
            met,
        })
    }

    /// Records the finding of the mutant's next leg, if all that matters of it is known.
    pub(super) fn replay_leg(&mut self, mutant: MutantId) -> bool {
        let next = self.next_leg(mutant).map(|leg| leg.class);
        let record = &mut self.findings.records[mutant.0 as usize];
        record.known.take_if(|_| next.is_none());
        let (Some(class), Some(known)) = (next, &record.known) else {
            return false;
        };
        let kills = known.kills.iter().filter(|it| it.0 == class);
        let mut kills: Vec<Kill> = kills.map(|it| it.1).collect();
        let strayed_in = known.strayed_in.filter(|it| it.0 == class);
        let is_enough = match known.kills.first() {
            _ if !record.kills.is_empty() => true,
            Some(first) => kills.is_empty() || first.0 == class && known.failure.is_some(),
            None => record.strayed_in.is_some() || strayed_in.is_some() || known.never_strayed,
        };
        if !is_enough || known.met.binary_search(&class).is_err() {
            return false;
        }
        if let Some((_, test)) = strayed_in {
            record.strayed_in.get_or_insert(test);
            record.example = (record.example.take()).or(known.example.clone().map(Box::new));
        }
        if record.kills.is_empty() && !kills.is_empty() {
            record.failure = known.failure.clone().map(Box::new);
        }
        kills.retain(|kill| record.kills.iter().all(|it| it.test != kill.test));
        record.kills.extend(kills);
        record.example.take_if(|_| !record.kills.is_empty());
        true
    }

    /// All that it has found so far.
    pub(super) fn recollection(&self) -> Recollection {
        let list = &self.plan.list;
        let mut coverings = FxHashMap::<u32, Arc<[TestKey]>>::default();
        let recollected = |mutant| {
            let survival = self.survival(mutant);
            let covering = coverings.entry(list.mutant(mutant).location);
            Recollected {
                kills: self.kills(mutant).to_vec(),
                failure: self.failure(mutant).cloned(),
                example: self.example(mutant).cloned(),
                straying: Straying::of(survival.as_ref(), self.strayed_in(mutant)),
                survival,
                covering: (covering.or_insert_with(|| self.covering_tests(mutant).into())).clone(),
                met: self.classes_met(mutant).collect(),
            }
        };
        Recollection {
            mutants: list.ids().map(recollected).collect(),
            test_classes: self.test_classes(),
            tests: self.all_tests().to_vec(),
            is_whole: self.has_judged_all(),
        }
    }
}
