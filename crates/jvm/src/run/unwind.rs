//! Finds the handler of an exception.

use crate::Vm;
use crate::classes::Class;
use crate::code::{BEFORE_END, Routine};
use crate::flow::{ABORT, Flow};
use crate::memory::Ref;

impl Vm {
    pub(super) fn unwind(&mut self, exception: Ref) -> Flow<()> {
        let thrown = self.class_of(exception)?;
        self.state.clock.charge(1);
        self.state.clock.end_turn_if_spent();
        loop {
            let thread = &self.state.threads.running;
            if let Some(routine) = self.code.routine(thread.pc) {
                if let Some(target) = self.find_handler(routine, thread.pc, &thrown) {
                    let thread = &mut self.state.threads.running;
                    thread.pc = routine.start.wrapping_add(target);
                    thread.reserve(thread.base as usize + routine.shape.frame_size as usize);
                    thread.set_register(routine.shape.stack_base, exception.0);
                    thread.overflowing &= thread.frames.len() > thread.max_depth;
                    return Ok(());
                }
                if let Some((lock, held_from)) = routine.shape.lock
                    && thread.pc - routine.start >= held_from
                {
                    // The exception in flight matters more than an unbalanced monitor.
                    let _ = self.exit_monitor(Ref(thread.register(lock)));
                }
            }
            let thread = &mut self.state.threads.running;
            if !thread.pop() || thread.pc == BEFORE_END {
                thread.pc = BEFORE_END + 1;
                return Ok(());
            }
        }
    }

    /// Goes by the names of the exception's classes, so that no class has to be loaded on the way.
    fn find_handler(&self, routine: &Routine, pc: u32, thrown: &Class) -> Option<u32> {
        let origin = routine.origin(pc);
        let mut guarding = routine
            .shape
            .catches
            .iter()
            .filter(|it| it.guarded.contains(&origin));
        let catch = guarding.find(|catch| {
            let Some(name) = &catch.catches else {
                return true;
            };
            let owner = self.classes.method(routine.method).class;
            let Some(named) = self.classes.lineage(thrown.id).find(|it| it.name == *name) else {
                return false;
            };
            let is_namesake = self
                .find_loaded(owner.loader, name)
                .is_some_and(|it| it != named.id);
            !is_namesake && (&*thrown.name != ABORT || self.catches_aborts(&owner))
        });
        catch.map(|it| it.target)
    }

    fn catches_aborts(&self, class: &Class) -> bool {
        class.loader.is_boot()
            || self
                .options
                .abort_catchers
                .iter()
                .any(|it| class.name.starts_with(it))
    }
}
