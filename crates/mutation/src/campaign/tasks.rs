//! Hands tasks to the seats of a pool of workers, and takes back what a worker leaves undone.

use jarlab_runner::{Outcome, TestId};

use super::Campaign;
use super::revision::Revision;
use super::routes::Leg;
use crate::MutantId;
use crate::judge::{Batch, Course, CourseTest, JudgingTest, Phase, Survey, Task};

/// A batch is worth about this many times the clean run that it needs, or this many steps if that is more.
const CLEAN_RUNS_PER_BATCH: u64 = 4;
const LEAST_BATCH_STEPS: u64 = 20_000_000;
/// About a second.
const HEAVY_STEPS: u64 = 100_000_000;
/// What a fork and a failure cost, whatever the test.
const STEPS_PER_TRIAL: u64 = 100_000;
/// Most fresh mutants die in one of their first tests.
const FRESH_DIVISOR: u64 = 4;

#[derive(Debug)]
pub(super) struct Assignment {
    pub class: usize,
    /// Those that are yet to be reported. None for a survey.
    pub mutants: Vec<MutantId>,
    /// A worker has died on it before.
    is_suspect: bool,
    /// The latest test that a survey has begun.
    pub running: Option<TestId>,
}

impl Assignment {
    pub fn survey(class: usize) -> Assignment {
        Assignment {
            class,
            mutants: Vec::new(),
            is_suspect: false,
            running: None,
        }
    }
}

impl Campaign {
    /// `None` if there is nothing to hand out just now. There may be after the next [`Report::Done`](crate::Report::Done).
    pub fn next_task(&mut self, seat: usize) -> Option<Task> {
        if let Some(vanguard) = self.vanguard() {
            return vanguard.next_task(seat);
        }
        self.recall(seat);
        let mut assignment = self.backlog.pop().or_else(|| self.next_batch())?;
        let task = self.task_of(&assignment);
        assignment.running = None;
        self.seats.insert(seat, assignment);
        Some(task)
    }

    /// Those that are running on the original just now, sorted.
    pub fn running_tests(&self) -> Vec<TestId> {
        if let Some(vanguard) = self.revision.as_ref().and_then(Revision::vanguard) {
            return vanguard.running_tests();
        }
        let mut tests = Vec::from_iter(self.seats.values().filter_map(|it| it.running.clone()));
        tests.sort_by(|a, b| a.0.cmp(&b.0));
        tests
    }

    /// The seat's worker was ended on purpose. What it had left is handed out again.
    pub fn recall(&mut self, seat: usize) {
        if let Some(vanguard) = self.vanguard() {
            return vanguard.recall(seat);
        }
        let undone = self.take_undone(seat);
        self.backlog.extend(undone);
    }

    /// The seat's worker died. Each part of what it had left gets one more try, on its own, and never counts as a kill.
    pub fn abandon(&mut self, seat: usize) {
        if let Some(vanguard) = self.vanguard() {
            return vanguard.abandon(seat);
        }
        let Some(Assignment {
            class,
            mutants,
            is_suspect,
            ..
        }) = self.take_undone(seat)
        else {
            return;
        };
        let again = |mutants| Assignment {
            class,
            mutants,
            is_suspect: true,
            running: None,
        };
        match (is_suspect, mutants.first()) {
            (false, None) => self.backlog.push(again(Vec::new())),
            (false, Some(_)) => self
                .backlog
                .extend(mutants.into_iter().map(|it| again(vec![it]))),
            (true, None) => self.add_survey(class, broken_survey(&self.plan.classes[class].name)),
            (true, Some(&mutant)) => {
                self.findings.records[mutant.0 as usize].has_gap = true;
                self.end_leg(mutant);
            }
        }
    }

    fn take_undone(&mut self, seat: usize) -> Option<Assignment> {
        let assignment = self.seats.remove(&seat);
        assignment.filter(|it| !it.mutants.is_empty() || self.findings.surveys[it.class].is_none())
    }

    fn task_of(&self, assignment: &Assignment) -> Task {
        let class = assignment.class;
        let Some(survey) = &self.findings.surveys[class] else {
            return Task::Survey(class);
        };
        let entry =
            |&mutant: &MutantId| Some((mutant, self.next_leg(mutant)?.phases(survey).to_vec()));
        Task::Judge(Box::new(Batch {
            class,
            settings: self.settings,
            course: survey.course.clone(),
            mutants: assignment.mutants.iter().filter_map(entry).collect(),
        }))
    }

    /// A heavy class waits for all the waves, so that its clean run is not repeated for each.
    fn is_time_for_wave(&self) -> bool {
        let next = self.queue.waiting.values().flatten().next();
        let leg = next.and_then(|&mutant| self.next_leg(mutant));
        leg.is_none_or(|leg| self.is_heavy(leg))
    }

    pub(super) fn is_heavy(&self, leg: Leg) -> bool {
        self.survey(leg.class as usize).course.total_steps() > HEAVY_STEPS
    }

    /// What a mutant leaves to the clean run: all before its last stray, but for the strays.
    fn shared_steps(&self, leg: Leg) -> u64 {
        let survey = self.survey(leg.class as usize);
        let end = leg.phases(survey).last().map(|it| Phase(it.0 + 1));
        end.map_or(0, |end| {
            survey.course.steps_before(end) - self.routes.steps(leg)
        })
    }

    fn next_batch(&mut self) -> Option<Assignment> {
        while self.queue.has_outsiders() && self.is_time_for_wave() {
            self.queue
                .next_wave()
                .into_iter()
                .for_each(|it| self.enqueue(it));
        }
        let (stop, mut waiting) = self.queue.waiting.pop_first()?;
        let class = self.next_leg(*waiting.first()?)?.class as usize;
        let survey = self.survey(class);
        // Neighbours share forks, and the clean run ends with the last of them.
        let first_stray = |mutant| self.next_leg(mutant)?.phases(survey).first().copied();
        waiting.sort_by_key(|&mutant| (first_stray(mutant), mutant));

        let clean_steps = survey.course.total_steps();
        let steps_of = |mutant: MutantId| match self
            .next_leg(mutant)
            .map_or(0, |leg| self.routes.steps(leg))
        {
            _ if !self.settings.shortcuts => clean_steps,
            _ if self.plan.list.mutant(mutant).operator.needs_class_files() => clean_steps,
            steps if stop.is_later_leg || self.settings.matrix => steps,
            steps => steps / FRESH_DIVISOR,
        };
        let (mut filled, mut room) = (0, LEAST_BATCH_STEPS);
        let fits = |&&mutant: &&MutantId| {
            let has_room = filled < room;
            let shared = self
                .next_leg(mutant)
                .map_or(0, |leg| self.shared_steps(leg));
            room = room.max(CLEAN_RUNS_PER_BATCH * shared);
            filled += steps_of(mutant) + STEPS_PER_TRIAL;
            has_room
        };
        let rest = waiting.split_off(waiting.iter().take_while(fits).count());
        if !rest.is_empty() {
            self.queue.waiting.insert(stop, rest);
        }
        Some(Assignment {
            class,
            mutants: waiting,
            is_suspect: false,
            running: None,
        })
    }
}

fn broken_survey(class: &str) -> Survey {
    let whole = JudgingTest {
        id: TestId(format!("{class}#*")),
        class: class.to_owned(),
        method: "*".to_owned(),
        outcome: Outcome::OverBudget,
        message: "Two workers stopped in this class, most likely for lack of memory.".to_owned(),
        trace: String::new(),
        steps: 0,
        is_fixture: false,
    };
    let tests = vec![CourseTest {
        id: whole.id.clone(),
        passes: false,
        is_curbed: false,
        collects: false,
        output: None,
    }];
    Survey {
        course: Course {
            tests,
            ..Course::default()
        },
        tests: vec![whole],
        ..Survey::default()
    }
}
