//! Ends what the guest is doing, with an error that its own `catch` clauses do not see.

use super::scheduler::MAIN_THREAD;
use super::threads::{Resumption, Thread, Wait};
use crate::Vm;
use crate::flow::{ABORT, Detail, Flow, Trap};

const MAX_TRACE_LINES: usize = 100;

/// Tells the threads that existed at some moment from those that came later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThreadMark(u32);

impl Vm {
    pub fn thread_mark(&self) -> ThreadMark {
        ThreadMark(self.state.threads.last_id)
    }

    /// Throws `java.lang.JarlabAbort` in the main thread, in those started since the mark, and in the
    /// running thread unless it waits. `finally` blocks run, and so do the `catch` clauses of
    /// [`Options::abort_catchers`](crate::Options::abort_catchers).
    pub fn abort(&mut self, since: ThreadMark) {
        let running = self.state.threads.running.id;
        self.abort_where(|it| {
            it.id == MAIN_THREAD || it.id > since.0 || it.id == running && it.wait.is_none()
        });
    }

    /// Aborts only the threads that started between the marks, and that wait for nothing. False if there are none.
    pub fn abort_busy_threads(&mut self, since: ThreadMark, until: ThreadMark) -> bool {
        self.abort_where(|it| {
            since.0 < it.id && it.id <= until.0 && matches!(it.wait, None | Some(Wait::Turn))
        })
    }

    /// Aborts the chosen threads. Returns false if none is chosen.
    fn abort_where(&mut self, is_chosen: impl Fn(&Thread) -> bool) -> bool {
        let (mut woken, mut has_chosen) = (Vec::new(), false);
        for thread in self.state.threads.all_mut() {
            has_chosen |= is_chosen(thread);
            thread.abort_pending |= is_chosen(thread);
            // An aborted thread may be the one that was woken to take a monitor, and to wake the next.
            if thread.abort_pending || matches!(thread.wait, Some(Wait::Monitor(_))) {
                woken.push(thread.id);
            }
        }
        if has_chosen {
            woken.into_iter().for_each(|id| self.wake(id));
        }
        has_chosen
    }

    /// Where the running thread is, or the main thread if that one waits, in the form of a Java trace.
    pub fn stack_trace(&self) -> String {
        let threads = &self.state.threads;
        let main = threads
            .get(MAIN_THREAD)
            .filter(|_| threads.running.wait.is_some());
        let frames = main
            .unwrap_or(&threads.running)
            .stack()
            .filter_map(|it| Some((self.code.routine(it.pc)?, it.pc)));
        let lines = frames
            .filter(|(routine, _)| !routine.hidden)
            .take(MAX_TRACE_LINES)
            .map(|(routine, pc)| {
                let method = self.classes.method(routine.method);
                self.note_lines(&method);
                let place = match (method.class.definition.source_file(), routine.line(pc)) {
                    (Some(file), line @ 1..) => format!("{file}:{line}"),
                    _ => "Unknown Source".to_owned(),
                };
                format!(
                    "\tat {}.{}({place})\n",
                    method.class.dotted_name(),
                    method.name
                )
            });
        lines.collect()
    }

    pub(super) fn deliver_abort(&mut self) -> Flow<()> {
        let thread = &mut self.state.threads.running;
        if !std::mem::take(&mut thread.abort_pending) {
            return Ok(());
        }
        thread.was_aborted = true;
        if let Resumption::Released(object) | Resumption::Notified(object) =
            std::mem::take(&mut thread.resumption)
        {
            thread.held.forget(object);
        }
        Err(Trap::Raise(ABORT, Detail::None))
    }
}
