//! A detour runs in place of a hooked instruction, in its method's frame, and then jumps back.
//!
//! A detour is a routine of its own. A rollback frees its ops for the next one, so code does not grow with their
//! number.

use std::rc::Rc;

use jarlab_program::bytecode::{ClassDefinition, Instruction};

use super::translate::{self, Substitute};
use super::{Code, Op, Routine};
use crate::Vm;
use crate::classes::Class;
use crate::flow::{Flow, Stop, Trap};

/// Room enough for nearly all, so that any free place serves.
const LEAST_OPS: usize = 32;

pub(crate) struct Detour {
    pub substitute: Substitute,
    /// The op from which the detour starts.
    pub hook: u32,
    /// The op at `hook`, as it was.
    pub replaced: Op,
}

/// The places that detours have had: each one's routine, and its number of ops.
#[derive(Default)]
pub(super) struct DetourSlots {
    all: Vec<(usize, usize)>,
    /// The number of slots in use, which come first.
    pub in_use: usize,
}

impl Code {
    /// The detours that have been taken since the last rollback, or before its checkpoint.
    pub fn detours(&self) -> impl Iterator<Item = &Detour> {
        let in_use = self.detours.all[..self.detours.in_use].iter();
        in_use.filter_map(|&(routine, _)| self.routines[routine].detour.as_deref())
    }

    /// The index that the detour's routine will have, and its first op.
    fn place_detour(&mut self, ops: usize) -> (usize, u32) {
        let DetourSlots { all, in_use } = &mut self.detours;
        let free = (*in_use..all.len()).find(|&index| all[index].1 >= ops);
        let start = free.map_or(self.ops.len() as u32, |it| self.routines[all[it].0].start);
        let free = free.unwrap_or_else(|| {
            all.push((self.routines.len(), ops.max(LEAST_OPS)));
            self.ops
                .resize(self.ops.len() + ops.max(LEAST_OPS), Op::Nop);
            self.owners
                .resize(self.ops.len(), self.routines.len() as u32);
            all.len() - 1
        });
        all.swap(*in_use, free);
        *in_use += 1;
        (all[*in_use - 1].0, start)
    }
}

impl Vm {
    /// Turns the hook at which the running thread stands into a jump to the substitute.
    pub(crate) fn take_detour(
        &mut self,
        definition: Rc<ClassDefinition>,
        with: Rc<[Instruction]>,
    ) -> Flow<()> {
        let hook = self.state.threads.running.pc;
        let host = self.code.routine(hook).expect("a hook is in a routine");
        let hooked = self.classes.method(host.method);
        let detour = Detour {
            substitute: Substitute {
                at: host.origin(hook),
                with,
                class: Rc::new(Class::with_definition(&hooked.class, definition)),
            },
            hook,
            replaced: self.code.ops[hook as usize],
        };
        let (method, host_start, hidden) = (host.method, host.start, host.hidden);
        let (known, extras) = (&self.classes.known, host.shape.extras);
        let mut translation =
            translate::translate(&hooked, known, extras, Some(&detour.substitute))
                .map_err(|why| Trap::Stop(Stop::Unsupported(format!("{} in a detour", why.0))))?;

        let (routine_index, start) = self.code.place_detour(translation.ops.len());
        // The translation counts from its own first op, as if the method's ops lay right before it.
        let shift = (host_start + translation.ops_before).wrapping_sub(start);
        for (mut op, at) in translation.ops.into_iter().zip(0..) {
            if let Some(by) = op.jump_mut().filter(|by| at + **by < 0) {
                *by = by.wrapping_add_unsigned(shift);
            }
            self.code.ops[start as usize + at as usize] = op;
            self.code.assumptions.forget_link(start + at as u32);
            if let Some(compiler) = &mut self.compiler {
                compiler.forget_receivers(start + at as u32);
            }
        }
        for catch in &mut translation.shape.catches {
            catch.target = (host_start + catch.target).wrapping_sub(start);
        }
        let routine = Routine {
            method,
            start,
            shape: translation.shape,
            hidden,
            is_redefinable: false,
            maps: Default::default(),
            detour: Some(detour.into()),
        };
        match self.code.routines.get_mut(routine_index) {
            Some(place) => *place = routine,
            None => self.code.routines.push(routine),
        }
        let by = start.wrapping_sub(hook) as i32;
        self.code.patch(hook, Op::Goto { by });
        Ok(())
    }
}
