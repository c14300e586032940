//! Runs a compiled function in place of the running frame, and makes frames of the images that an exit leaves.

use super::context::{
    BYTES_PER_FRAME, EXITED, IMAGE_STACK_BYTES, PASSED_REGISTERS, STEPS_PER_CHECK, TRAILER_BYTES,
};
use super::{Compiler, Exit, MAX_FRAME, Plan, Reason, services};
use crate::Vm;
use crate::code::{Code, FRAME_SLACK};
use crate::flow::Flow;
use crate::run::{MAX_REGISTERS, Thread};

impl Vm {
    /// The thread stands at the place's op, and has paid the step that led there.
    #[inline]
    pub(super) fn run_compiled(&mut self, place: u32) -> Flow<()> {
        let (thread, heap) = (&mut self.state.threads.running, &self.state.heap);
        let fuel = self.state.clock.fuel;
        let Some(compiler) = (self.compiler.as_deref_mut())
            .filter(|compiler| compiler.is_usable && fuel >= STEPS_PER_CHECK)
        else {
            thread.pc = self.code.past_counter(thread.pc);
            return Ok(());
        };
        let size = self.code.routine(thread.pc).map(|it| it.shape.frame_size);
        let frame = &thread.registers[thread.base as usize..];
        let passed = frame.first_chunk().copied().unwrap_or_default();
        let context = &mut *compiler.context;
        let rest = usize::from(PASSED_REGISTERS) - 1..size.unwrap_or(0).into();
        for register in rest {
            context.slots[register] = frame[register];
        }
        self.hooks.publish(&compiler.hook_flags);
        (context.top, context.limit) = (heap.top, heap.limit);
        (context.thread, context.declined_at) = (thread.object.0, 0);

        // Compiled code exits before any limit of the guest's stack.
        let frames_left = thread.depth_limit().saturating_sub(thread.frames.len()) as u32;
        let room = IMAGE_STACK_BYTES
            .min(frames_left * BYTES_PER_FRAME)
            .min(MAX_REGISTERS.saturating_sub(thread.base) * 4);
        let image = self.space.address_of(&context.images) + room;
        let function = compiler.functions.at(place).get();
        // SAFETY: a place's word is `declining`, or the slot of a unit that the compiler still holds (`Compiler::publish`).
        // `room` is at most the size of the images, and the context has just been filled in.
        #[allow(unsafe_code)]
        let result = unsafe { services::call(self, function, fuel + 1, image, passed) };

        let context = self.context();
        let (top, high) = (context.top, context.slots[1]);
        self.state.heap.top = top;
        let fuel = (result >> 32) as i32;
        if fuel == EXITED {
            return self.take_over(room);
        }
        self.state.clock.fuel = fuel;
        let thread = &mut self.state.threads.running;
        thread.set_register(0, result as u32);
        thread.set_register(1, high);
        thread.pop();
        thread.pc += 1;
        Ok(())
    }

    /// `room` is where the outermost image ends.
    fn take_over(&mut self, room: u32) -> Flow<()> {
        let thread = &mut self.state.threads.running;
        let innermost = (self.compiler.as_deref())
            .and_then(|compiler| compiler.rebuild_frames(room, thread, &self.code));
        let Some((place, exit)) = innermost else {
            thread.pc = self.code.past_counter(thread.pc);
            return Ok(());
        };
        self.state.clock.fuel = self.context().fuel;
        if let Some(trap) = self.context().trap.take() {
            return Err(trap);
        }
        self.learn_from(place, exit);
        Ok(())
    }
}

impl Compiler {
    /// Gives the place of the innermost function, and its exit. `None` if not even the outermost has started.
    fn rebuild_frames(
        &self,
        mut room: u32,
        thread: &mut Thread,
        code: &Code,
    ) -> Option<(u32, Exit)> {
        let context = &self.context;
        let has_declined = |room| context.declined_at == self.address_of(&context.images) + room;
        if has_declined(room) {
            return None;
        }
        loop {
            let trailer = (room - TRAILER_BYTES) as usize / 4;
            let (place, exit) = (context.images[trailer], context.images[trailer + 1]);
            let plan = &self.entry_points[place as usize].unit()?.plan;
            let exit = plan.exits[exit as usize];
            room -= plan.image_bytes;
            let (image, base) = (&context.images[room as usize / 4..trailer], thread.base);
            let headroom = code.largest_frame.max(MAX_FRAME.into()) + FRAME_SLACK;
            thread.reserve(base as usize + image.len() + headroom);
            thread.registers[base as usize..][..image.len()].copy_from_slice(image);
            plan.enter_scope(exit.scope, base, thread);
            thread.pc = exit.pc;
            match exit.reason {
                Reason::Call(callee) if has_declined(room) => {
                    let size = code.routine(exit.pc).map_or(0, |it| it.shape.frame_size);
                    for (register, &value) in (callee..size).zip(&context.slots) {
                        thread.set_register(register, value);
                    }
                    return Some((place, exit));
                }
                Reason::Call(callee) => thread.push(callee.into()),
                _ => return Some((place, exit)),
            }
        }
    }
}

impl Plan {
    /// Pushes a frame for each call that was inlined on the way to a scope.
    fn enter_scope(&self, scope: u16, unit_base: u32, thread: &mut Thread) {
        let scope = self.scopes[scope as usize];
        if let Some((caller, call)) = scope.caller {
            self.enter_scope(caller, unit_base, thread);
            thread.pc = call;
            thread.push(unit_base + u32::from(scope.base) - thread.base);
        }
    }
}
