//! Keeps the calls that a test class has made, and cuts scenarios out of them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use jarlab_runner::TestId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::scenario::{Call, Member, Scenario};
use crate::words::{member_of, read_value};

const MOST_CALLS_OF_A_TEST: usize = 600;
const MOST_CALLS: usize = 100_000;
const LONGEST_SCENARIO: usize = 40;

struct Recorded {
    /// `None` if an operand came from somewhere that was not recorded.
    call: Option<Call>,
    has_returned: bool,
    /// The first call of the test, or of its set-up, that this one belongs to.
    test_start: usize,
}

#[derive(Default)]
pub struct Recording {
    calls: Vec<Recorded>,
    /// For each call that gave an object, the later calls that may have changed that object.
    changes: FxHashMap<usize, Vec<usize>>,
    /// The calls that gave an object for the first time.
    makers: Vec<usize>,
    tests: FxHashMap<TestId, Range<usize>>,
    test_start: usize,
    members: FxHashMap<String, Option<Rc<Member>>>,
}

impl Recording {
    /// Takes a message of `Recorder.java`, and gives the answer.
    pub fn hear(&mut self, words: &[String]) -> Vec<String> {
        match words {
            [word, key, operands @ ..] if word == "enter" => {
                let has_room =
                    self.calls.len() < MOST_CALLS.min(self.test_start + MOST_CALLS_OF_A_TEST);
                let number = has_room.then(|| self.enter(key, operands));
                return vec![number.map_or("-1".to_owned(), |it| it.to_string())];
            }
            [word, number] => {
                if let Some(index) = number.parse().ok().filter(|&it| it < self.calls.len()) {
                    self.leave(index, word == "made");
                }
            }
            _ => {}
        }
        Vec::new()
    }

    fn enter(&mut self, key: &str, operands: &[String]) -> usize {
        let member = self
            .members
            .entry(key.to_owned())
            .or_insert_with(|| member_of(key));
        let mut words = operands.iter().map(String::as_str);
        let call = member.clone().and_then(|member| {
            let operands = member.operands.iter().map(|_| read_value(&mut words));
            let operands = operands.collect::<Option<_>>()?;
            Some(Call { member, operands })
        });
        self.calls.push(Recorded {
            call,
            has_returned: false,
            test_start: self.test_start,
        });
        self.calls.len() - 1
    }

    fn leave(&mut self, index: usize, has_made_object: bool) {
        self.calls[index].has_returned = true;
        self.makers.extend(has_made_object.then_some(index));
        let Some(call) = self.calls[index]
            .call
            .as_ref()
            .filter(|it| !it.member.is_query())
        else {
            return;
        };
        let changed = call
            .inputs()
            .filter(|&it| call.member.is_void() || Some(it) == call.receiver());
        changed.for_each(|it| self.changes.entry(it).or_default().push(index));
    }

    pub fn end_test(&mut self, id: TestId) {
        let start = std::mem::replace(&mut self.test_start, self.calls.len());
        self.tests.insert(id, start..self.calls.len());
    }

    pub fn members(&self) -> impl Iterator<Item = Rc<Member>> {
        self.members.values().flatten().cloned()
    }

    /// One for each call of the test that no later one builds on, which ends with that call.
    pub fn scenarios_of(&self, test: &TestId) -> Vec<Scenario> {
        let (mut scenarios, mut included) = (Vec::new(), FxHashSet::default());
        for index in self.tests.get(test).cloned().unwrap_or_default().rev() {
            if let Some(needed) = (!included.contains(&index))
                .then(|| self.needed_for(index))
                .flatten()
            {
                scenarios.push(self.scenario_of(&needed));
                included.extend(needed);
            }
        }
        scenarios
    }

    /// Scenarios whose last call gives an object.
    pub fn makings(&self) -> impl Iterator<Item = Scenario> {
        let needs = self.makers.iter().filter_map(|&it| self.needed_for(it));
        needs.map(|it| self.scenario_of(&it))
    }

    /// The call, those that made its operands, and those that changed them: in this test, or where they were made.
    fn needed_for(&self, last: usize) -> Option<Vec<usize>> {
        let (mut needed, mut waiting) = (BTreeSet::from([last]), vec![last]);
        while let Some(index) = waiting.pop() {
            for input in self.calls[index].call.as_ref()?.inputs() {
                let tests = [last, input].map(|it| self.calls[it].test_start);
                let changes = self.changes.get(&input).into_iter().flatten().copied();
                let changes =
                    changes.filter(|&it| it < last && tests.contains(&self.calls[it].test_start));
                for other in changes
                    .filter(|&it| self.calls[it].has_returned)
                    .chain([input])
                {
                    waiting.extend(needed.insert(other).then_some(other));
                }
            }
            if needed.len() > LONGEST_SCENARIO {
                return None;
            }
        }
        Some(Vec::from_iter(needed))
    }

    fn scenario_of(&self, needed: &[usize]) -> Scenario {
        let new_index = |old: usize| needed.partition_point(|&it| it < old);
        let calls = needed.iter().filter_map(|&it| self.calls[it].call.as_ref());
        Scenario(calls.map(|it| it.renumbered(new_index)).collect())
    }
}
