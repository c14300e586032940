//! Drives the virtual machine: it records test classes, plays scenarios through `Player.java`, and runs written tests.

use bytes::Bytes;
use jarlab_mutation::{Catalogue, Harness, MutantId};
use jarlab_program::Role;
use jarlab_runner::{
    Allowance, Event, Outcome as TestOutcome, Packs, Pauses, Suite, TestClass, TestKind, Waypoint,
    outermost, test_allowance,
};

use crate::api::Api;
use crate::bridges::bridged;
use crate::carving::Recording;
use crate::outcome::Outcome;
use crate::scenario::Call;
use crate::words::{read_outcomes, write_call};

const PLAYER: &str = "jarlab.Player";
/// A heavier test is cut short when it is recorded, and a heavier class too.
const RECORDED_TEST_STEPS: u64 = 60_000_000;
const RECORDED_CLASS_STEPS: u64 = 600_000_000;
/// Enough for a first call that loads the data of locales or time zones.
pub const FIRST_CALL_STEPS: u64 = 60_000_000;
const UNCHECKED_STEPS: u64 = 500_000;

/// The program that calls are played on: the original, or a mutant.
pub type Side = Option<MutantId>;

pub struct Stage {
    pub catalogue: Catalogue,
    pub harness: Harness,
    pauses: Pauses,
    /// The module whose class path the player has.
    pub module: usize,
    /// What the player was started on, while it waits for calls.
    playing: Option<Side>,
    /// The player on the original, after calls that have loaded and initialised the classes.
    warm_player: Option<Waypoint>,
    /// Whether the player goes on from there. A mutant then misses the static initialisers and what has been cached.
    pub starts_warm: bool,
    /// Whether the player calls the getters of an exception. An unsteady one would spoil every witness that throws it.
    pub looks_into_exceptions: bool,
    /// All that the player has run.
    pub steps: u64,
    bridged_tests: Option<Vec<(String, Bytes)>>,
}

enum News {
    Message(Vec<String>),
    Event(Event),
}

impl Stage {
    pub fn new(catalogue: Catalogue, suite: Suite, packs: Packs, pauses: Pauses) -> Stage {
        Stage {
            harness: Harness::new(&catalogue, suite, packs),
            catalogue,
            pauses,
            module: 0,
            playing: None,
            warm_player: None,
            starts_warm: false,
            looks_into_exceptions: true,
            steps: 0,
            bridged_tests: None,
        }
    }

    /// The suite's class of this name, or the one that it is nested in. A class that only runs within a suite is made one.
    pub fn test_class(&self, name: &str) -> TestClass {
        let classes = &self.harness.runner.suite.classes;
        let find = |name: &str| classes.iter().find(|it| it.name == name).cloned();
        let found = find(name).or_else(|| find(outermost(name)));
        found.unwrap_or_else(|| TestClass {
            name: name.to_owned(),
            kind: TestKind::JUnit,
            module: self.module,
        })
    }

    fn start(&mut self, class: TestClass, side: Side) {
        let class = self.harness.runner.admit(class);
        self.playing = None;
        match side {
            Some(mutant) if !self.catalogue.is_switchable(mutant) => {
                self.harness.start_replaced(class, &self.catalogue, mutant);
            }
            _ => {
                self.harness.start(class);
                side.into_iter()
                    .for_each(|it| self.harness.switch_on(&self.catalogue, it));
            }
        }
    }

    /// `None` once the class has ended.
    async fn next_news(&mut self) -> Option<News> {
        loop {
            let runner = &mut self.harness.runner;
            match runner.advance()? {
                Event::NeedsPacks(names) => {
                    for (name, bytes) in self.pauses.fetch(names).await {
                        runner.supply(&name, bytes);
                    }
                }
                Event::Working => self.pauses.pause().await,
                event => return Some(News::Event(event)),
            }
            if let Some(words) = runner.take_message() {
                return Some(News::Message(words));
            }
        }
    }

    pub async fn record(&mut self, class: TestClass, api: &Api) -> Recording {
        self.start(class, None);
        let bridged = self.bridged_tests.get_or_insert_with(|| {
            let tests = api.tests();
            tests
                .filter_map(|it| Some((it.definition.name.to_string(), bridged(it, api)?)))
                .collect()
        });
        self.harness.runner.replace_classes(Role::Tests, bridged);
        self.harness
            .runner
            .set_budget(test_allowance(RECORDED_TEST_STEPS), 0);
        let mut recording = Recording::default();
        while let Some(news) = self.next_news().await
            && self.harness.runner.steps() < RECORDED_CLASS_STEPS
        {
            match news {
                News::Message(words) => self.harness.runner.answer(recording.hear(&words)),
                News::Event(Event::Ended(test)) => recording.end_test(test.id),
                News::Event(_) => {}
            }
        }
        recording
    }

    /// The next calls get a player that knows nothing of the last ones.
    pub fn reset(&mut self) {
        self.playing = None;
    }

    /// Keeps the player as it is now, if it waits on the original.
    pub fn keep_warm_player(&mut self) {
        let is_waiting = self.playing == Some(None);
        self.warm_player = is_waiting.then(|| self.harness.runner.waypoint()).flatten();
    }

    /// Starts the player, unless it waits on that side already. False if it cannot start.
    pub async fn prepare(&mut self, side: Side) -> bool {
        if self.playing != Some(side) {
            let class = TestClass {
                name: PLAYER.to_owned(),
                kind: TestKind::Program,
                module: self.module,
            };
            self.start(class, side);
            let warm = self.warm_player.as_ref().filter(|_| self.starts_warm);
            let is_waiting = warm.is_some_and(|it| self.harness.runner.go_to(it));
            self.playing = (is_waiting || self.hear_player().await.is_some()).then_some(side);
        }
        self.playing.is_some()
    }

    async fn hear_player(&mut self) -> Option<Vec<String>> {
        loop {
            match self.next_news().await? {
                News::Message(words) => return Some(words),
                News::Event(Event::Started(_)) => {}
                News::Event(_) => return None,
            }
        }
    }

    /// `None` if the player has ended over it, as when the steps ran out. It then has to be prepared again.
    pub async fn tell_player(&mut self, words: Vec<String>, steps: u64) -> Option<Vec<String>> {
        self.playing?;
        let runner = &mut self.harness.runner;
        let before = runner.steps();
        runner.set_budget(
            Allowance {
                steps,
                overtime_nanos: 0,
                unchecked_steps: UNCHECKED_STEPS,
            },
            0,
        );
        runner.answer(words);
        let answer = self.hear_player().await;
        self.steps += self.harness.runner.steps().saturating_sub(before);
        self.playing.take_if(|_| answer.is_none());
        answer
    }

    /// Plays the calls from `first` on. Unless that is 0, the earlier ones are those that were played last.
    pub async fn play(&mut self, calls: &[Call], first: usize, steps: u64) -> Option<Vec<Outcome>> {
        let errand = match (first, self.looks_into_exceptions) {
            (1.., _) => "more",
            (0, true) => "new",
            (0, false) => "shallow",
        };
        let mut words = vec![errand.to_owned()];
        calls[first..]
            .iter()
            .for_each(|it| write_call(it, &mut words));
        let answer = self.tell_player(words, steps).await?;
        Some(read_outcomes(&answer))
    }

    /// Runs a class of written tests up to the method `last`, and gives each method's outcome.
    pub async fn run_tests(
        &mut self,
        class: TestClass,
        side: Side,
        last: Option<&str>,
    ) -> Vec<(String, TestOutcome)> {
        self.start(class, side);
        self.harness
            .runner
            .set_budget(test_allowance(2 * FIRST_CALL_STEPS), 0);
        let mut outcomes = Vec::new();
        while let Some(news) = self.next_news().await {
            if let News::Event(Event::Ended(test)) = news {
                let is_last = last == Some(&test.method);
                outcomes.push((test.method, test.outcome));
                if is_last {
                    break;
                }
            }
        }
        outcomes
    }
}
