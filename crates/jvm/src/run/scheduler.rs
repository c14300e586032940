//! Round-robin scheduling. When every thread waits, the clock skips to the first that has a time limit.

use super::threads::{DEFAULT_DEPTH, Thread, Wait};
use crate::Vm;
use crate::flow::{Flow, RUNTIME, Stop, Trap, out_of_memory};
use crate::memory::{Field, NEXT_THREAD_ID, Ref};

const THREAD: &str = "java/lang/Thread";
const HOLDER: Field<Ref> = Field::new(THREAD, "holder");
/// HotSpot keeps a pointer here and this machine the thread's id. The library takes any value but 0 for "alive".
const ALIVE: Field<i64> = Field::new(THREAD, "eetop");
const DAEMON: Field<bool> = Field::new("java/lang/Thread$FieldHolder", "daemon");
const STACK_BYTES: Field<i64> = Field::new("java/lang/Thread$FieldHolder", "stackSize");
const STATUS: Field<i32> = Field::new("java/lang/Thread$FieldHolder", "threadStatus");

pub(super) const MAIN_THREAD: u32 = 1;
/// About what a switch of threads costs, so that a loop that only sleeps meets its budget as soon as any other.
const STEPS_PER_WAIT: u32 = 50;
const MAX_PLATFORM_THREADS: usize = 30_000;
const MAX_VIRTUAL_THREADS: usize = 1_000_000;
const VIRTUAL_THREAD: &str = "java/lang/BaseVirtualThread";
/// Among more threads than this, a thread keeps only the registers that it uses while others run.
const FEW_THREADS: usize = 100;
const SHALLOW_FRAMES: usize = 500;
/// The class of the library's own threads, which wake now and then to find that nothing is to do.
const HOUSEKEEPER: &str = "jdk/internal/misc/InnocuousThread";
/// What a thread that asks for a stack of some size is taken to need for a frame.
const BYTES_PER_FRAME: i64 = 48;
const MAX_DEPTH: i64 = 1_000_000;
/// The library's cleaner wakes every minute, so a deadlock has to be told by how long it lasts.
const LONGEST_WAIT_NANOS: u64 = 24 * 3600 * 1_000_000_000;

/// The value of `threadStatus`, in the bits of the JVM Tool Interface.
pub(crate) fn status(thread: &Thread) -> i32 {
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
        self.set(object, ALIVE, MAIN_THREAD.into());
        // The library gives the main thread the id 3.
        self.arena.write(NEXT_THREAD_ID, 4i64);
        self.state.threads.running = thread;
        self.state.threads.last_id = MAIN_THREAD;
        self.state.threads.non_daemons.insert(MAIN_THREAD);
        Ok(())
    }

    pub(crate) fn start_thread(&mut self, object: Ref) -> Flow<()> {
        let virtual_class = self.classes.in_library(VIRTUAL_THREAD);
        let is_virtual = virtual_class.is_some_and(|it| self.is_instance(object, it));
        let threads = &self.state.threads;
        let is_full = match is_virtual {
            true => threads.virtual_count >= MAX_VIRTUAL_THREADS,
            false => self.platform_thread_count() >= MAX_PLATFORM_THREADS,
        };
        if is_full {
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
        thread.is_virtual = is_virtual;
        self.set(object, ALIVE, thread.id.into());
        self.publish_status(object, status(&thread));
        if !self.get(self.get(object, HOLDER), DAEMON) {
            self.state.threads.non_daemons.insert(thread.id);
        }
        self.state.threads.virtual_count += usize::from(is_virtual);
        self.state.threads.add(thread);
        if !is_virtual {
            self.count_platform_thread();
        }
        Ok(())
    }

    /// Returns `None` unless the thread is alive.
    pub(crate) fn thread_of(&self, object: Ref) -> Option<&Thread> {
        let thread = self.state.threads.get(self.get(object, ALIVE) as u32);
        thread.filter(|it| it.object == object)
    }

    pub(super) fn end_thread(&mut self) -> Flow<()> {
        let object = self.state.threads.running.object;
        self.release_all_monitors();
        self.set(object, ALIVE, 0);
        self.notify_waiters(object, usize::MAX);
        let threads = &mut self.state.threads;
        threads.non_daemons.remove(&threads.running.id);
        threads.virtual_count -= usize::from(std::mem::take(&mut threads.running.is_virtual));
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
        let wake_at = nanos.map(|nanos| now.saturating_add(nanos));
        self.count_wait(wait);
        self.state.threads.block_running(wait, now, wake_at);
        self.publish_running_status();
        Trap::Blocked
    }

    pub(crate) fn wake(&mut self, id: u32) {
        self.count_time_waited(id);
        if let Some(thread) = self.state.threads.wake(id) {
            let (object, status) = (thread.object, status(thread));
            self.publish_status(object, status);
        }
    }

    pub(crate) fn wake_all(&mut self, wait: Wait) {
        while let Some(id) = self.state.threads.first_waiter(wait) {
            self.wake(id);
        }
    }

    pub(crate) fn schedule(&mut self) -> Result<(), Stop> {
        let threads = &self.state.threads;
        if threads.running.wait == Some(Wait::Ended) && threads.non_daemons.is_empty() {
            return Err(Stop::Finished);
        }
        self.wake_all(Wait::Turn);
        loop {
            let now = self.state.clock.nanos();
            let timer = self.state.threads.timers().next();
            if let Some((_, id)) = timer.filter(|it| it.0 <= now) {
                self.wake(id);
            } else if self.state.threads.ready_count() > 0 {
                self.switch_threads();
                break;
            } else if self.state.threads.running.wait.is_none() {
                break;
            } else {
                let (time, _) = timer.ok_or(Stop::Deadlock)?;
                self.check_patience(time)?;
                self.state.clock.sleep(time - now);
            }
        }
        self.start_turn();
        Ok(())
    }

    /// A deadlock, if the oldest thread that is no daemon will have waited for a day by then.
    fn check_patience(&self, then: u64) -> Result<(), Stop> {
        let threads = &self.state.threads;
        match threads.non_daemons.first().and_then(|&id| threads.get(id)) {
            Some(first) if then - first.waiting_since > LONGEST_WAIT_NANOS => Err(Stop::Deadlock),
            _ => Ok(()),
        }
    }

    fn switch_threads(&mut self) {
        self.withdraw_provisional_links();
        self.count_turn();
        let threads = &mut self.state.threads;
        // A deep stack is larger than what trimming it would save.
        if threads.count() > FEW_THREADS && threads.running.frames.len() < SHALLOW_FRAMES {
            threads.running.trim(&self.code);
        }
        threads.rotate();
    }

    /// When the first thread with a time limit wakes, but for the library's own.
    pub(crate) fn next_timer(&self) -> Option<u64> {
        let threads = &self.state.threads;
        let matters = |it: &Thread| &*self.classes.of(&self.arena, it.object).name != HOUSEKEEPER;
        let mut timers = threads.timers();
        let first = timers.find(|it| threads.get(it.1).is_some_and(matters));
        first.map(|(time, _)| time)
    }
}
