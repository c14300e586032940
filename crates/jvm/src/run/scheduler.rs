//! Round-robin scheduling. When every thread waits, the clock skips to the first that has a time limit.

use super::threads::{DEFAULT_DEPTH, Thread, Wait};
use crate::Vm;
use crate::flow::{Flow, RUNTIME, Stop, Trap, out_of_memory};
use crate::memory::{Field, NEXT_THREAD_ID, Ref};

const THREAD: &str = "java/lang/Thread";
const HOLDER: Field<Ref> = Field::new(THREAD, "holder");
/// HotSpot keeps a pointer here, and the library takes any value but 0 for "alive".
const ALIVE: Field<i64> = Field::new(THREAD, "eetop");
const DAEMON: Field<bool> = Field::new("java/lang/Thread$FieldHolder", "daemon");
const STACK_BYTES: Field<i64> = Field::new("java/lang/Thread$FieldHolder", "stackSize");
const STATUS: Field<i32> = Field::new("java/lang/Thread$FieldHolder", "threadStatus");

pub(super) const MAIN_THREAD: u32 = 1;
/// About what a switch of threads costs, so that a loop that only sleeps meets its budget as soon as any other.
const STEPS_PER_WAIT: u32 = 50;
const MAX_THREADS: usize = 4_000;
/// What a thread that asks for a stack of some size is taken to need for a frame.
const BYTES_PER_FRAME: i64 = 48;
const MAX_DEPTH: i64 = 1_000_000;
/// The library's cleaner wakes every minute, so a deadlock has to be told by how long it lasts.
const LONGEST_WAIT_NANOS: u64 = 24 * 3600 * 1_000_000_000;

/// The value of `threadStatus`, in the bits of the JVM Tool Interface.
fn status(thread: &Thread) -> i32 {
    let limit = if thread.wake_at.is_some() { 0x20 } else { 0x10 };
    match thread.wait {
        Some(Wait::Monitor(_)) => 0x401,
        Some(Wait::Notification(_)) => 0x181 | limit,
        Some(Wait::Permit) => 0x281 | limit,
        Some(Wait::Sleep) => 0xE1,
        Some(Wait::Ended) => 0x2,
        _ => 0x5,
    }
}

impl Vm {
    pub(crate) fn start_main_thread(&mut self) -> Flow<()> {
        let class = self.library_class(THREAD)?;
        let object = self.new_object(class)?;
        let main_class = self.new_string(&self.options.main_class.clone())?;
        let arguments = self.new_strings(&self.options.arguments.clone())?;
        let boot = self.library_method(RUNTIME, "boot")?;
        let mut thread = Thread::new(MAIN_THREAD, object, DEFAULT_DEPTH);
        thread.enter(self.entry(boot)?, &[main_class.0, arguments.0]);
        self.set(object, ALIVE, 1);
        // The library gives the main thread the id 3.
        self.arena.write(NEXT_THREAD_ID, 4i64);
        self.state.threads.running = thread;
        self.state.threads.last_id = MAIN_THREAD;
        Ok(())
    }

    pub(crate) fn start_thread(&mut self, object: Ref) -> Flow<()> {
        if self.state.threads.others.len() >= MAX_THREADS {
            return Err(out_of_memory("unable to create native thread"));
        }
        let run = self.library_method(RUNTIME, "runThread")?;
        let entry = self.entry(run)?;
        let asked =
            (self.get(self.get(object, HOLDER), STACK_BYTES) / BYTES_PER_FRAME).clamp(0, MAX_DEPTH);
        self.state.threads.last_id += 1;
        let mut thread = Thread::new(
            self.state.threads.last_id,
            object,
            DEFAULT_DEPTH.max(asked as usize),
        );
        // An abort that meets it before its first turn has to find the method's handlers.
        thread.enter(self.code.past_counter(entry), &[object.0]);
        self.set(object, ALIVE, 1);
        self.publish_status(object, status(&thread));
        self.state.threads.others.push_back(thread);
        Ok(())
    }

    pub(super) fn end_thread(&mut self) -> Flow<()> {
        let object = self.state.threads.running.object;
        self.release_all_monitors();
        self.set(object, ALIVE, 0);
        self.notify_waiters(object, usize::MAX);
        Err(self.block(Wait::Ended, None))
    }

    pub(crate) fn publish_running_status(&mut self) {
        let thread = &self.state.threads.running;
        self.publish_status(thread.object, status(thread));
    }

    fn publish_status(&mut self, thread: Ref, status: i32) {
        let holder = self.get(thread, HOLDER);
        if !holder.is_null() {
            self.set(holder, STATUS, status);
        }
    }

    /// Makes the running thread wait, for at most `nanos`.
    pub(crate) fn block(&mut self, wait: Wait, nanos: Option<u64>) -> Trap {
        self.state.clock.charge(STEPS_PER_WAIT);
        let now = self.state.clock.nanos();
        let thread = &mut self.state.threads.running;
        (thread.wait, thread.waiting_since) = (Some(wait), now);
        thread.wake_at = nanos.map(|nanos| now.saturating_add(nanos));
        self.publish_running_status();
        Trap::Blocked
    }

    pub(crate) fn wake_all(&mut self, wait: Wait) {
        self.wake_where(|thread| thread.wait == Some(wait));
    }

    pub(crate) fn wake_where(&mut self, mut chosen: impl FnMut(&mut Thread) -> bool) {
        let mut woken = Vec::new();
        for thread in self.state.threads.all_mut() {
            if thread.wait != Some(Wait::Ended) && chosen(thread) && thread.wait.take().is_some() {
                thread.wake_at = None;
                woken.push((thread.object, status(thread)));
            }
        }
        for (thread, status) in woken {
            self.publish_status(thread, status);
        }
    }

    pub(crate) fn schedule(&mut self) -> Result<(), Stop> {
        if self.state.threads.running.wait == Some(Wait::Ended) && !self.has_work_left() {
            return Err(Stop::Finished);
        }
        loop {
            let now = self.state.clock.nanos();
            self.wake_where(|it| {
                it.wait == Some(Wait::Turn) || it.wake_at.is_some_and(|time| time <= now)
            });
            let threads = &mut self.state.threads;
            if let Some(next) = threads.others.iter().position(|it| it.wait.is_none()) {
                self.switch_to(next);
                break;
            }
            if threads.running.wait.is_none() {
                break;
            }
            let first = threads
                .all()
                .filter_map(|it| it.wake_at)
                .min()
                .ok_or(Stop::Deadlock)?;
            self.check_patience(first)?;
            self.state.clock.sleep(first - now);
        }
        self.state.clock.start_quantum();
        Ok(())
    }

    /// A deadlock, if the oldest thread that is no daemon will have waited for a day by then.
    fn check_patience(&self, then: u64) -> Result<(), Stop> {
        let is_stuck = |it: &Thread| then - it.waiting_since > LONGEST_WAIT_NANOS;
        match self
            .state
            .threads
            .all()
            .filter(|it| self.keeps_machine_alive(it))
            .min_by_key(|it| it.id)
        {
            Some(first) if is_stuck(first) => Err(Stop::Deadlock),
            _ => Ok(()),
        }
    }

    fn keeps_machine_alive(&self, thread: &Thread) -> bool {
        thread.wait != Some(Wait::Ended) && !self.get(self.get(thread.object, HOLDER), DAEMON)
    }

    fn has_work_left(&self) -> bool {
        self.state
            .threads
            .all()
            .any(|it| self.keeps_machine_alive(it))
    }

    fn switch_to(&mut self, index: usize) {
        self.withdraw_provisional_links();
        let threads = &mut self.state.threads;
        let Some(next) = threads.others.remove(index) else {
            return;
        };
        let previous = std::mem::replace(&mut threads.running, next);
        if previous.wait != Some(Wait::Ended) {
            threads.others.push_back(previous);
        }
    }
}
