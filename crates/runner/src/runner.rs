//! Runs one test class at a time, in slices, and turns what the guest reports into results.

use std::collections::VecDeque;

use bytes::Bytes;
use jarlab_jvm::{Checkpoint, MAX_HEAP_BYTES, Stop, ThreadMark, Vm};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::obstacles::Obstacle;
use crate::{
    DEFAULT_STEP_BUDGET, Outcome, Packs, ProbeId, Profile, Suite, TestId, TestKind, TestResult,
    machine,
};

/// A few hundredths of a second.
const SLICE_STEPS: u64 = 1_000_000;
/// What an aborted test gets for its `finally` blocks and its tear-down, and how often.
const GRACE_STEPS: u64 = 5_000_000;
const MAX_ABORTS: u32 = 20;
const MAX_TEXT_BYTES: usize = 32 * 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// Nothing new.
    Working,
    /// Answer with [`Runner::supply`] for each.
    NeedsPacks(Vec<String>),
    /// A setting that only Java can check is not valid. The class ends, and so would every other.
    Refused(String),
    Started(TestId),
    Ended(Box<TestResult>),
    /// With the profile of what ran outside its tests, such as `@BeforeAll`.
    ClassEnded(Profile),
}

struct Machine {
    module: usize,
    vm: Vm,
    /// Where JUnit is warm, and asks for a class.
    ready: Option<Checkpoint>,
}

#[derive(Clone)]
struct Name {
    class: String,
    method: String,
    variant: String,
    title: String,
    /// What its framework knows it by. Empty for what stands for no one test.
    place: String,
}

impl Name {
    fn id(&self) -> String {
        format!("{}#{}{}", self.class, self.method, self.variant)
    }
}

/// The progress of one class.
#[derive(Default)]
struct Job {
    class: usize,
    /// Ends each id, if another module has a class of this name.
    qualifier: String,
    is_under_way: bool,
    running: Option<(Name, u64)>,
    /// At the start of the class, and of the current test.
    first_threads: ThreadMark,
    threads: ThreadMark,
    /// Holds for whatever ends next, and for all the tests that a failed set-up takes with it.
    obstacle: Option<Obstacle>,
    /// The reason for the last abort. JUnit may report that after it starts a test, as for a constructor.
    aborted_for: Option<Obstacle>,
    aborts: u32,
    uses_of_id: FxHashMap<String, u32>,
    /// Of the tests that have ended.
    places: Vec<String>,
    /// The tests at which the class was started again.
    restarts: FxHashSet<String>,
    shared: FxHashMap<ProbeId, u64>,
}

pub struct Runner {
    pub suite: Suite,
    packs: Packs,
    names: FxHashSet<String>,
    machine: Option<Machine>,
    job: Option<Job>,
    events: VecDeque<Event>,
}

impl Runner {
    pub fn new(suite: Suite, packs: Packs) -> Runner {
        Runner {
            names: suite.names(),
            suite,
            packs,
            machine: None,
            job: None,
            events: VecDeque::new(),
        }
    }

    pub fn supply(&mut self, pack: &str, bytes: Bytes) {
        self.packs.insert(pack, bytes);
    }

    /// Abandons the class before it, if that has not ended.
    ///
    /// # Panics
    /// If the suite has no such class.
    pub fn start(&mut self, class: usize) {
        assert!(class < self.suite.classes.len());
        self.events.clear();
        self.job = Some(Job {
            class,
            qualifier: self.suite.qualifier(class),
            ..Job::default()
        });
    }

    /// `None` once the class has ended.
    pub fn advance(&mut self) -> Option<Event> {
        if self.events.is_empty() {
            let mut job = self.job.take()?;
            match self.work(&mut job) {
                true => self.job = Some(job),
                false => {
                    let mut shared: Vec<_> = job.shared.into_iter().collect();
                    shared.sort_unstable();
                    self.events.push_back(Event::ClassEnded(Profile(shared)));
                }
            }
        }
        Some(self.events.pop_front().unwrap_or(Event::Working))
    }

    /// False when the class has ended.
    fn work(&mut self, job: &mut Job) -> bool {
        let class = &self.suite.classes[job.class];
        if let TestKind::Foreign(framework) = &class.kind {
            return self.give_up(
                job,
                Obstacle::new(
                    Outcome::Unsupported,
                    format!("It is written for {framework}. Only JUnit's tests run here."),
                ),
            );
        }
        let module = &self.suite.modules[class.module];
        let Some(Machine { vm, ready, .. }) =
            self.machine.as_mut().filter(|it| it.module == class.module)
        else {
            let missing: Vec<_> = module
                .packs()
                .into_iter()
                .filter(|it| self.packs.get(it).is_none())
                .map(str::to_owned)
                .collect();
            if !missing.is_empty() {
                self.events.push_back(Event::NeedsPacks(missing));
                return true;
            }
            // The old one goes first, so that the new one can have its memory.
            self.machine = None;
            return match machine::start(&self.suite, module, &self.packs) {
                Ok(mut vm) => {
                    vm.set_budget(DEFAULT_STEP_BUDGET);
                    self.machine = Some(Machine {
                        module: class.module,
                        vm,
                        ready: None,
                    });
                    true
                }
                Err(why) => self.give_up(job, Obstacle::new(Outcome::Unsupported, why)),
            };
        };
        if let Some(ready) = ready.as_ref().filter(|_| !job.is_under_way) {
            let settings = &self.suite.settings;
            let kind = if class.kind == TestKind::Program {
                "program"
            } else {
                "junit"
            };
            let lists = [
                &settings.included_tags,
                &settings.excluded_tags,
                &job.places,
            ]
            .map(|it| it.join("\n"));
            vm.roll_back(ready);
            vm.reply(
                [kind.to_owned(), class.name.clone()]
                    .into_iter()
                    .chain(lists)
                    .collect(),
            );
            vm.set_budget(settings.step_budget);
            job.first_threads = vm.thread_mark();
            (job.is_under_way, job.threads, job.obstacle, job.aborts) =
                (true, vm.thread_mark(), None, 0);
        }
        match vm.run(SLICE_STEPS) {
            Stop::Paused => true,
            Stop::NeedsPack(name) => match self
                .packs
                .get(&name)
                .map(|pack| vm.supply_pack(&name, pack))
            {
                Some(Err(error)) => {
                    self.give_up(job, Obstacle::new(Outcome::Unsupported, error.to_string()))
                }
                supplied => {
                    self.events
                        .extend(supplied.is_none().then(|| Event::NeedsPacks(vec![name])));
                    true
                }
            },
            Stop::HostCall(message) if message.first().is_some_and(|word| word == "refuse") => {
                self.events.push_back(Event::Refused(message[1..].concat()));
                false
            }
            Stop::HostCall(message) if job.is_under_way => self.hear(job, &message),
            Stop::HostCall(message) => {
                if message.first().is_some_and(|word| word == "next") {
                    vm.collect_garbage();
                    *ready = Some(vm.checkpoint());
                }
                vm.reply(Vec::new());
                true
            }
            stop if job.is_under_way => self.interrupt(job, &stop),
            _ => {
                let obstacle = Obstacle {
                    trace: Some(vm.take_output()),
                    ..Obstacle::new(
                        Outcome::Unsupported,
                        "JUnit did not start with this class path.",
                    )
                };
                self.machine = None;
                self.give_up(job, obstacle)
            }
        }
    }

    fn hear(&mut self, job: &mut Job, message: &[String]) -> bool {
        let Some(Machine { vm, .. }) = &mut self.machine else {
            return false;
        };
        vm.reply(Vec::new());
        let (event, name, details) = match message {
            [word] if word == "done" => {
                job.share(vm);
                return false;
            }
            [word, class] if word == "runs-alone" => {
                vm.reply(self.names.get(class).cloned().into_iter().collect());
                return true;
            }
            [
                event,
                class,
                method,
                variant,
                title,
                message,
                trace,
                cause,
                place,
            ] => {
                let [class, method, variant, title, place] =
                    [class, method, variant, title, place].map(String::clone);
                (
                    event.as_str(),
                    Name {
                        class,
                        method,
                        variant: variant + &job.qualifier,
                        title,
                        place,
                    },
                    [message, trace, cause],
                )
            }
            _ => return true,
        };
        vm.set_budget(self.suite.settings.step_budget);
        job.aborts = 0;
        let outcome = match event {
            "started" => {
                job.share(vm);
                vm.take_output();
                self.events.push_back(Event::Started(TestId(name.id())));
                (job.running, job.threads, job.obstacle) =
                    (Some((name, vm.steps())), vm.thread_mark(), None);
                return true;
            }
            "passed" => Outcome::Passed,
            "skipped" => Outcome::Skipped,
            _ => Outcome::Failed,
        };
        let [message, trace, cause] = details;
        // With the heap full, JUnit can fail around a test before it reports that test's end.
        let name = match &job.running {
            Some((running, _)) if cause == "memory" => running.clone(),
            _ => name,
        };
        let applies = job.running.is_some() || outcome == Outcome::Failed;
        let obstacle = job
            .obstacle
            .clone()
            .filter(|_| applies)
            .or_else(|| job.aborted_for.clone().filter(|_| cause == "abort"))
            .or_else(|| Obstacle::of_failure(cause));
        let mut ending = obstacle.unwrap_or_else(|| Obstacle::new(outcome, message));
        ending.trace.get_or_insert_with(|| trace.clone());
        // A timeout fails a test and lets its thread run on, at the cost of those after it.
        if outcome == Outcome::Failed && job.running.is_some() {
            vm.abort_busy_threads(job.threads, vm.thread_mark());
        }
        // A test can also leave the heap full, in a static field.
        let leaves_heap_full = ending.outcome == Outcome::OverBudget && {
            vm.collect_garbage();
            vm.heap_bytes() > MAX_HEAP_BYTES / 2
        };
        let id = name.id();
        self.end_test(job, name, ending);
        job.is_under_way = !(leaves_heap_full && job.restarts.insert(id));
        true
    }

    /// Aborts what is running. If that does not end it, the class starts again without the tests that have run.
    fn interrupt(&mut self, job: &mut Job, stop: &Stop) -> bool {
        let Some(Machine { vm, .. }) = &mut self.machine else {
            return false;
        };
        let (kind, budget) = (
            &self.suite.classes[job.class].kind,
            self.suite.settings.step_budget,
        );
        // Threads that earlier tests left spinning have used steps that were this one's.
        if *stop == Stop::OverBudget && vm.abort_busy_threads(job.first_threads, job.threads) {
            job.first_threads = job.threads;
            vm.set_budget(budget);
            return true;
        }
        let obstacle = job
            .obstacle
            .get_or_insert_with(|| Obstacle {
                trace: Some(vm.stack_trace()),
                ..Obstacle::of_stop(stop, kind, budget)
            })
            .clone();
        job.aborted_for = Some(obstacle.clone());
        job.aborts += 1;
        if job.aborts <= MAX_ABORTS
            && *kind == TestKind::JUnit
            && !matches!(stop, Stop::Crashed(_) | Stop::Finished)
        {
            vm.abort(job.threads);
            vm.set_budget(GRACE_STEPS);
            return true;
        }
        match job.running.clone() {
            Some((name, _)) => {
                let goes_on = *kind == TestKind::JUnit && job.restarts.insert(name.id());
                self.end_test(job, name, obstacle);
                job.is_under_way = false;
                goes_on
            }
            None => self.give_up(job, obstacle),
        }
    }

    /// Ends the class with one result that stands for the tests that will not run. Always false.
    fn give_up(&mut self, job: &mut Job, obstacle: Obstacle) -> bool {
        let class = self.suite.classes[job.class].name.clone();
        let whole = Name {
            class,
            method: "*".to_owned(),
            variant: job.qualifier.clone(),
            title: "The whole class".to_owned(),
            place: String::new(),
        };
        let name = job.running.as_ref().map_or(whole, |(name, _)| name.clone());
        self.end_test(job, name, obstacle);
        false
    }

    fn end_test(&mut self, job: &mut Job, name: Name, ending: Obstacle) {
        let mut vm = self
            .machine
            .as_mut()
            .map(|it| &mut it.vm)
            .filter(|_| job.is_under_way);
        let output = vm.as_mut().map(|vm| vm.take_output()).unwrap_or_default();
        let (mut steps, mut profile) = (0, Profile::default());
        if let (Some((_, start)), Some(vm)) = (job.running.take(), vm) {
            (steps, profile, job.obstacle) = (vm.steps() - start, counts(vm), None);
        }
        if !name.place.is_empty() {
            job.places.push(name.place.clone());
        }
        // JUnit 3 and 4 let two tests have one name.
        let id = match job
            .uses_of_id
            .entry(name.id())
            .and_modify(|uses| *uses += 1)
            .or_insert(1)
        {
            1 => name.id(),
            uses => format!("{} ({uses})", name.id()),
        };
        let is_pass = ending.outcome == Outcome::Passed;
        self.events.push_back(Event::Ended(Box::new(TestResult {
            id: TestId(id),
            class: name.class,
            method: name.method,
            title: shortened(name.title),
            outcome: ending.outcome,
            message: shortened(ending.message),
            trace: shortened(ending.trace.filter(|_| !is_pass).unwrap_or_default()),
            output,
            steps,
            profile,
        })));
    }
}

impl Job {
    /// Counts what has run since the last test as the class's own.
    fn share(&mut self, vm: &mut Vm) {
        for (probe, count) in counts(vm).0 {
            *self.shared.entry(probe).or_default() += count;
        }
    }
}

fn counts(vm: &mut Vm) -> Profile {
    Profile(
        vm.take_counts()
            .into_iter()
            .map(|(probe, count)| (ProbeId(probe), count))
            .collect(),
    )
}

fn shortened(mut text: String) -> String {
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        text.push('…');
    }
    text
}
