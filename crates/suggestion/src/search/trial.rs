//! Plays scenarios on the original and on one mutant, and compares what their calls give.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use jarlab_mutation::{MutantId, Operator};
use jarlab_runner::{Condition, OperandTest};

use crate::observers::{DEPTHS, Observers};
use crate::outcome::{Assertion, Outcome};
use crate::permission::Permission;
use crate::scenario::{Scenario, Value};
use crate::stage::{FIRST_CALL_STEPS, Side, Stage};

/// The key of the mutant's own watch. Any other key is a location.
const INFECTION: u32 = u32::MAX - 1;
/// So many locations on each side of the mutant's tell which way a scenario went.
const NEIGHBOURS: u32 = 20;
/// Observers cost far more than the scenario, so in one batch only this many get them.
const MOST_OBSERVED: usize = 24;

/// How near a scenario came to the mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Nearness {
    Missed,
    Reached,
    Infected,
}

/// A scenario's run on the original.
pub struct Run {
    /// The scenario up to its first call that did not return, or else with its observers.
    pub script: Scenario,
    /// How many of those calls are the scenario's own.
    pub own_calls: usize,
    pub outcomes: Vec<Outcome>,
    pub nearness: Nearness,
    /// The locations near the mutant that it passed, sorted.
    pub way: Vec<u32>,
    /// What the mutated comparison lacked of being between equal values, at the least.
    pub gap: Option<i64>,
}

/// A call that gave something else on the mutant.
#[derive(Clone)]
pub struct Difference {
    /// It ends with that call.
    pub scenario: Scenario,
    pub assertion: Assertion,
    /// On the original, and on the mutant.
    pub outcomes: [Outcome; 2],
}

pub struct Trial<'a> {
    pub stage: &'a mut Stage,
    pub permission: &'a Permission,
    mutant: MutantId,
    observers: Observers,
    /// What one scenario may take.
    pub steps: u64,
    gap: Rc<Cell<Option<i64>>>,
}

impl<'a> Trial<'a> {
    pub fn new(stage: &'a mut Stage, permission: &'a Permission, mutant: MutantId) -> Trial<'a> {
        stage.reset();
        stage.keep_warm_player();
        (stage.starts_warm, stage.looks_into_exceptions) = (false, true);
        Trial {
            stage,
            permission,
            mutant,
            observers: Observers::default(),
            steps: FIRST_CALL_STEPS,
            gap: Rc::default(),
        }
    }

    /// Whether watches can tell the scenarios that the mutant matters to.
    fn is_watchable(&self) -> bool {
        let catalogue = &self.stage.catalogue;
        catalogue.is_switchable(self.mutant)
            && catalogue.list.location(self.mutant).method != "<clinit>"
    }

    /// A warm start saves loading the classes for each batch, and is blind to what the mutant does as they are loaded.
    pub fn start_warm(&mut self, is_wanted: bool) {
        self.stage.starts_warm = is_wanted && self.is_watchable();
    }

    fn neighbours(&self) -> Range<u32> {
        let list = &self.stage.catalogue.list;
        let (own, all) = (
            list.mutant(self.mutant).location,
            &list.class(self.mutant).mutants,
        );
        let [first, last] = [all.start, all.end - 1].map(|it| list.mutant(MutantId(it)).location);
        own.saturating_sub(NEIGHBOURS).max(first)..(own + NEIGHBOURS).min(last) + 1
    }

    fn watch(&mut self) {
        let neighbours = self.neighbours();
        let Stage {
            harness, catalogue, ..
        } = &mut *self.stage;
        // Several locations can share an instruction.
        (neighbours.clone()).for_each(|location| harness.unwatch(location, 0..u32::MAX));
        neighbours.for_each(|location| harness.watch_location(location, location));
        harness.runner.hooks.take_trips();
        let (mutant, gap) = (catalogue.list.mutant(self.mutant), self.gap.clone());
        gap.set(None);
        if let Some(test) = catalogue
            .operand_test(self.mutant)
            .filter(|_| mutant.operator == Operator::Boundary)
        {
            let types = test.types;
            let holds = Box::new(move |left: u64, right: u64| {
                let now = i64::from(right as i32) - i64::from(left as i32);
                gap.update(|least| least.filter(|it| it.abs() < now.abs()).or(Some(now)));
                (test.holds)(left, right)
            });
            harness.watch_for(
                mutant.location,
                INFECTION,
                Condition::Operands(OperandTest { types, holds }.into()),
            );
        } else if !harness.watch_effect(catalogue, self.mutant, INFECTION) {
            harness.watch_mutant(catalogue, self.mutant, INFECTION);
        }
    }

    /// Plays the scenarios one after another in one machine, so a static field can carry over.
    pub async fn run_on_original(&mut self, scenarios: &[&Scenario]) -> Vec<Option<Run>> {
        self.stage.reset();
        let (mut runs, mut observed) = (Vec::new(), 0);
        for scenario in scenarios {
            let mut run = self.run(scenario).await;
            if let Some(run) = run
                .as_mut()
                .filter(|it| it.nearness == Nearness::Infected && observed < MOST_OBSERVED)
            {
                observed += 1;
                self.observe(run).await;
            }
            runs.push(run);
        }
        runs
    }

    async fn run(&mut self, scenario: &Scenario) -> Option<Run> {
        self.stage.prepare(None).await.then_some(())?;
        self.watch();
        let mut outcomes = self.stage.play(&scenario.0, 0, self.steps).await?;
        let failed = outcomes.iter().position(|it| !it.has_returned());
        outcomes.truncate(failed.map_or(outcomes.len(), |it| it + 1));
        let trips = self.stage.harness.runner.hooks.take_trips();
        let mut way = Vec::from_iter(trips.iter().map(|it| it.key));
        way.sort_unstable();
        way.dedup();
        let nearness = match way.contains(&self.stage.catalogue.list.mutant(self.mutant).location) {
            _ if way.contains(&INFECTION) || !self.is_watchable() => Nearness::Infected,
            true => Nearness::Reached,
            false => Nearness::Missed,
        };
        Some(Run {
            script: Scenario(scenario.0[..outcomes.len()].to_vec()),
            own_calls: outcomes.len(),
            outcomes,
            nearness,
            way,
            gap: self.gap.get(),
        })
    }

    async fn observe(&mut self, run: &mut Run) {
        let (mut first, has_returned) = (0, run.outcomes.iter().all(Outcome::has_returned));
        for depth in (0..DEPTHS.len()).filter(|_| has_returned) {
            let calls = self
                .observers
                .calls(self.permission, &run.outcomes, first, depth);
            first = run.outcomes.len();
            run.script.0.extend(calls);
            match self.stage.play(&run.script.0, first, self.steps).await {
                Some(outcomes) => run.outcomes.extend(outcomes),
                None => return run.script.0.truncate(first),
            }
        }
    }

    async fn play_all(&mut self, side: Side, scenarios: &[&Scenario]) -> Vec<Vec<Outcome>> {
        self.stage.reset();
        let mut all = Vec::new();
        for scenario in scenarios {
            self.stage.prepare(side).await;
            all.push(
                self.stage
                    .play(&scenario.0, 0, self.steps)
                    .await
                    .unwrap_or_default(),
            );
        }
        all
    }

    /// For each run, the calls that give something else on the mutant.
    pub async fn compare(&mut self, runs: &[&Run]) -> Vec<Vec<Difference>> {
        let scripts = Vec::from_iter(runs.iter().map(|it| &it.script));
        let mutated = self.play_all(Some(self.mutant), &scripts).await;
        let differences = |(run, mutated): (&&Run, Vec<Outcome>)| {
            let calls = 0..mutated.len();
            let outcomes = [&run.outcomes[..], &mutated];
            calls
                .filter_map(|it| self.difference_at(it, &run.script, run.own_calls, outcomes))
                .collect()
        };
        runs.iter().zip(mutated).map(differences).collect()
    }

    /// For each scenario, whether all its calls but the last return on the original, and the last one differs on the mutant.
    pub async fn check(&mut self, scenarios: &[&Scenario]) -> Vec<Option<Difference>> {
        let original = self.play_all(None, scenarios).await;
        let mutated = self.play_all(Some(self.mutant), scenarios).await;
        let difference =
            |(scenario, (original, mutated)): (&&Scenario, (&Vec<Outcome>, &Vec<Outcome>))| {
                let (last, earlier) = (scenario.0.len().checked_sub(1)?, original.split_last()?.1);
                earlier.iter().all(Outcome::has_returned).then_some(())?;
                self.difference_at(last, scenario, last + 1, [original, mutated])
            };
        scenarios
            .iter()
            .zip(original.iter().zip(&mutated))
            .map(difference)
            .collect()
    }

    fn difference_at(
        &self,
        index: usize,
        script: &Scenario,
        own_calls: usize,
        [original, mutated]: [&[Outcome]; 2],
    ) -> Option<Difference> {
        let own = original.get(index)?;
        let failure =
            failure_before(index, (script, own_calls), mutated).filter(|_| own.has_returned());
        let outcomes = [own, failure.as_ref().or(mutated.get(index))?];
        let api = &self.permission.api;
        let assertion = outcomes[0].against(outcomes[1], script.0[index].member.is_void())?;
        let is_own = api.class(&script.0[index].member.owner).is_some();
        let is_statable = match (&assertion, outcomes[1]) {
            _ if assertion.exception().is_some() && !is_own => false,
            (Assertion::ThrowsWithDetail(class, _, check), _) => {
                self.permission.can_name(class)
                    && !matches!(&**check, Assertion::Equals(it) if !self.permission.allows_literal(it))
            }
            (Assertion::Equals(value), _) => self.permission.allows_literal(value),
            (Assertion::Throws(own), Outcome::Threw(other)) if api.fits(&other.class, own) => false,
            (Assertion::IsInstance(own), Outcome::Object(other, _)) if api.fits(other, own) => {
                false
            }
            (Assertion::IsInstance(own), _) if own.starts_with("Ljava/util/") => false,
            (
                Assertion::Throws(class)
                | Assertion::ThrowsWithMessage(class, _)
                | Assertion::IsInstance(class),
                _,
            ) => self.permission.can_name(class),
            (Assertion::NotNull | Assertion::Returns, _) => true,
        };
        is_statable.then(|| Difference {
            scenario: script.slice(|it| it == index || it < index.min(own_calls)),
            assertion,
            outcomes: outcomes.map(Outcome::clone),
        })
    }
}

/// What a test would throw before the call at `index` gave anything: in one of the scenario's own calls, in a call that
/// this one needs, or for a receiver that is `null`.
fn failure_before(
    index: usize,
    (script, own_calls): (&Scenario, usize),
    outcomes: &[Outcome],
) -> Option<Outcome> {
    let thrown = |it: usize| {
        outcomes
            .get(it)
            .filter(|it| matches!(it, Outcome::Threw(_)))
            .cloned()
    };
    let call = &script.0[index];
    (0..index.min(own_calls)).find_map(thrown).or_else(|| {
        call.inputs().find_map(|input| match outcomes.get(input)? {
            Outcome::Gave(Value::Null) if call.receiver() == Some(input) => {
                Some(Outcome::null_receiver())
            }
            Outcome::Unfit => failure_before(input, (script, 0), outcomes),
            _ => thrown(input),
        })
    })
}
