//! Gathers the events of all workers. What it holds in the end does not depend on their order.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Coverage, Event, Footprint, Outcome, Profile, TestId, TestPlan, TestResult, Totals};

#[derive(Clone, Debug, Default)]
pub struct Results {
    pub plan: TestPlan,
    /// As they arrived.
    all: Vec<TestResult>,
    /// By the plan's classes: indexes of `all`.
    by_class: Vec<Vec<usize>>,
    /// By class: what ran outside its tests. `None` until the class has ended.
    shared: Vec<Option<Profile>>,
    /// By class: what each of its phases has read. A stored report does not have this.
    reads: Vec<Arc<[Footprint]>>,
    /// Two suite classes can have one member. The worse outcome counts, and on a tie the first class.
    owners: FxHashMap<TestId, (usize, Outcome)>,
    counts: [usize; Outcome::ALL.len()],
    totals: Totals,
}

impl Results {
    pub fn new(plan: TestPlan) -> Results {
        let classes = plan.classes.len();
        Results {
            plan,
            by_class: vec![Vec::new(); classes],
            shared: vec![None; classes],
            reads: vec![Arc::default(); classes],
            ..Results::default()
        }
    }

    pub fn add(&mut self, class: usize, event: Event) {
        match event {
            Event::Ended(test) => {
                self.totals.add(&test.profile);
                if self
                    .owners
                    .get(&test.id)
                    .is_none_or(|&(owner, outcome)| (outcome, owner) > (test.outcome, class))
                {
                    self.counts[test.outcome as usize] += 1;
                    if let Some((_, replaced)) =
                        self.owners.insert(test.id.clone(), (class, test.outcome))
                    {
                        self.counts[replaced as usize] -= 1;
                    }
                }
                self.by_class[class].push(self.all.len());
                self.all.push(*test);
            }
            Event::ClassEnded(profile) => {
                self.totals.add(&profile);
                self.shared[class] = Some(profile);
            }
            Event::Working | Event::NeedsPacks(_) | Event::Started(_) | Event::Refused(_) => {}
        }
    }

    /// Ends a class whose worker broke down. `running` is the test that it had started last, if that had not ended.
    pub fn abandon(&mut self, class: usize, running: Option<TestId>) {
        let name = &self.plan.classes[class].name;
        let id = running.unwrap_or_else(|| TestId(format!("{name}#*")));
        let (owner, title) = id.0.split_once('#').unwrap_or_default();
        let test = TestResult {
            class: owner.to_owned(),
            method: title.split(['(', '[', ' ']).next().unwrap_or_default().to_owned(),
            title: title.to_owned(),
            unique_id: String::new(),
 depends_on: Vec::new(),
            outcome: Outcome::OverBudget,
            message: "Its worker stopped, most likely for lack of memory. The rest of its class did not run.".to_owned(),
            trace: String::new(),
            output: String::new(),
            steps: 0,
            profile: Profile::default(),
            id,
        };
        self.add(class, Event::Ended(test.into()));
        self.add(class, Event::ClassEnded(Profile::default()));
    }

    /// With each one's index for [`Results::test`].
    pub fn tests_of(&self, class: usize) -> impl Iterator<Item = (usize, &TestResult)> {
        let tests = self.by_class[class]
            .iter()
            .map(|&index| (index, &self.all[index]));
        tests.filter(move |(_, test)| !self.has_repeats() || self.owners[&test.id].0 == class)
    }

    /// The indexes, for [`Results::test`], of all the tests of a class: also those that count under another suite class.
    pub fn indexes_of(&self, class: usize) -> &[usize] {
        &self.by_class[class]
    }

    fn has_repeats(&self) -> bool {
        self.owners.len() < self.all.len()
    }

    pub fn test(&self, index: usize) -> Option<&TestResult> {
        self.all.get(index)
    }

    /// Each once, in the order of the plan.
    pub fn tests(&self) -> impl Iterator<Item = &TestResult> {
        (0..self.by_class.len()).flat_map(|class| self.tests_of(class).map(|(_, test)| test))
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.counts[outcome as usize]
    }

    pub fn total(&self) -> usize {
        self.owners.len()
    }

    pub fn has_ended(&self, class: usize) -> bool {
        self.shared[class].is_some()
    }

    /// What ran in a class outside its tests.
    pub fn set_up(&self, class: usize) -> Option<&Profile> {
        self.shared[class].as_ref()
    }

    pub fn set_phase_reads(&mut self, class: usize, phases: Vec<Footprint>) {
        self.reads[class] = phases.into();
    }

    /// See [`ClassReads::phases`](super::ClassReads::phases). Empty if they are not known.
    pub fn phase_reads(&self, class: usize) -> &[Footprint] {
        &self.reads[class]
    }

    pub fn ended_classes(&self) -> usize {
        self.shared.iter().flatten().count()
    }

    pub fn totals(&self) -> &Totals {
        &self.totals
    }

    /// Of the whole application.
    pub fn coverage(&self) -> Coverage {
        let mut sum = Coverage::default();
        self.plan
            .probes
            .classes
            .iter()
            .for_each(|class| sum += self.totals.coverage(class));
        sum
    }

    /// `120 tests: 2 failed, 118 passed`
    pub fn summary(&self) -> String {
        let counted = Outcome::ALL
            .into_iter()
            .filter(|&outcome| self.count(outcome) > 0);
        let parts: Vec<_> = counted
            .map(|it| format!("{} {}", crate::wording::number(self.count(it)), it.name()))
            .collect();
        let tests = crate::wording::count(self.total(), "test");
        if parts.is_empty() {
            tests
        } else {
            format!("{tests}: {}", parts.join(", "))
        }
    }
}
