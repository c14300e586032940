//! Finishes the op at which the interpreter stopped, or says what it throws.

use jarlab_program::bytecode::Dispatch;

use super::threads::MAX_REGISTERS;
use crate::Vm;
use crate::classes::ClassId;
use crate::code::{Element, FRAME_SLACK, Op, Reg};
use crate::flow::{Detail, Flow, Trap, null_pointer, out_of_bounds, raise};
use crate::memory::{Ref, array_bytes};

impl Vm {
    fn register(&self, register: Reg) -> u32 {
        self.state.threads.running.register(register)
    }

    fn object(&self, register: Reg) -> Flow<Ref> {
        Some(Ref(self.register(register)))
            .filter(|it| !it.is_null())
            .ok_or_else(null_pointer)
    }

    fn finish_op(&mut self, result: Option<(Reg, Ref)>) {
        let thread = &mut self.state.threads.running;
        if let Some((register, object)) = result {
            thread.set_register(register, object.0);
        }
        thread.pc += 1;
    }

    pub(super) fn run_slowly(&mut self) -> Flow<()> {
        use Op::*;
        let op = self.code.ops[self.state.threads.running.pc as usize];
        match op {
            Link(site) => self.link(site),
            Hook { hook, top, under } => self.run_hook(hook, top, under),
            Native { native } => self.call_native(native),
            NoBody => Err(self.missing_body()),
            Throw { exception } => Err(Trap::Throw(self.object(exception)?)),
            Loop { by, heat } => {
                if self.state.clock.end_turn_if_spent() {
                    return Ok(());
                }
                self.state.clock.charge(1);
                let pc = &mut self.state.threads.running.pc;
                let counter = std::mem::replace(pc, pc.wrapping_add_signed(by));
                self.arrive_hot(counter, heat)
            }
            Enter(heat) => self.arrive_hot(self.state.threads.running.pc, heat),
            CallStatic { .. }
            | CallDirect { .. }
            | CallVirtual { .. }
            | CallFast { .. }
            | CallWithAppendix { .. }
            | CallHandle { .. }
            | CallMember { .. } => self.call_slowly(op),

            New { to, class, bytes } => {
                self.allocate_slowly(to, bytes.into(), |vm| vm.new_object(class))
            }
            NewArray {
                to,
                length,
                class,
                element_bytes,
            } => {
                let length = self.register(length) as i32;
                self.allocate_slowly(to, array_bytes(element_bytes, length.max(0) as u32), |vm| {
                    vm.new_array(class, length)
                })
            }
            NewMultiArray {
                base,
                dimensions,
                class,
            } => {
                let lengths: Vec<i32> = (base..base + Reg::from(dimensions))
                    .map(|it| self.register(it) as i32)
                    .collect();
                self.allocate_slowly(base, 0, |vm| vm.new_nested_arrays(class, &lengths))
            }
            MonitorEnter { object } => self
                .enter_monitor(Ref(self.register(object)))
                .map(|()| self.finish_op(None)),
            MonitorExit { object } => self
                .exit_monitor(Ref(self.register(object)))
                .map(|()| self.finish_op(None)),

            DivideInt(_) | RemainderInt(_) | DivideLong(_) | RemainderLong(_) => {
                Err(raise("java/lang/ArithmeticException", "/ by zero"))
            }
            LoadByte(op) | LoadChar(op) | LoadShort(op) | Load(op) | LoadWide(op)
            | StoreByte(op) | StoreShort(op) | Store(op) | StoreWide(op) | StoreReference(op) => {
                self.fail_element(op)
            }
            Cast { object, class, .. } => Err(self.failed_cast(self.object(object)?, class)),
            EndThread | ReturnVoid | Return { .. } | ReturnWide { .. } | Retry | TryFast { .. } => {
                self.end_thread()
            }
            // The rest stop only at a null.
            _ => Err(null_pointer()),
        }
    }

    fn allocate_slowly(
        &mut self,
        to: Reg,
        bytes: u64,
        make: impl FnOnce(&mut Vm) -> Flow<Ref>,
    ) -> Flow<()> {
        if self.state.heap.is_due(bytes) {
            return Err(Trap::NoRoom(bytes));
        }
        let object = make(self)?;
        self.finish_op(Some((to, object)));
        Ok(())
    }

    fn call_slowly(&mut self, op: Op) -> Flow<()> {
        if self.state.clock.end_turn_if_spent() {
            return Ok(());
        }
        let (base, entry) = match op {
            Op::CallDirect { base, entry }
            | Op::CallFast {
                has_receiver: true,
                base,
                entry,
                ..
            } => self.object(base).map(|_| (base, entry))?,
            Op::CallStatic { base, entry }
            | Op::CallFast { base, entry, .. }
            | Op::CallWithAppendix { base, entry, .. } => (base, entry),
            Op::CallVirtual { base, method, .. } => {
                let class = self.arena.read(self.object(base)?.0);
                let entry = self.dispatch(class, method)?;
                self.note_receiver(class, entry);
                (base, entry)
            }
            Op::CallHandle { base } => (
                base,
                self.entry(self.target_of_handle(self.object(base)?)?)?,
            ),
            Op::CallMember {
                dispatch,
                base,
                member,
            } => {
                let method = self.target_of_member(self.object(member)?)?;
                let entry = match dispatch {
                    Dispatch::Static => self.entry(method)?,
                    Dispatch::Special => self.object(base).and_then(|_| self.entry(method))?,
                    Dispatch::Virtual | Dispatch::Interface => {
                        self.dispatch(self.arena.read(self.object(base)?.0), method)?
                    }
                };
                (base, entry)
            }
            _ => return Ok(()),
        };
        let thread = &mut self.state.threads.running;
        if thread.frames.len() >= thread.depth_limit()
            || thread.base + u32::from(base) > MAX_REGISTERS && !thread.overflowing
        {
            return Err(match std::mem::replace(&mut thread.overflowing, true) {
                false => Trap::Raise("java/lang/StackOverflowError", Detail::None),
                true => Trap::Stop(crate::Stop::Crashed(
                    "The stack overflowed while reporting an overflow.".to_owned(),
                )),
            });
        }
        thread.push(base.into());
        thread.pc = entry;
        thread.reserve(thread.base as usize + self.code.largest_frame + FRAME_SLACK);
        self.state.clock.charge(1);
        Ok(())
    }

    fn fail_element(&self, op: Element) -> Flow<()> {
        let (array, index) = (self.object(op.array)?, self.register(op.index));
        if index >= self.length(array) {
            return Err(out_of_bounds(index as i32, self.length(array)));
        }
        let class = self.class_of(self.object(op.value)?)?;
        Err(raise(
            "java/lang/ArrayStoreException",
            self.external_name(&class),
        ))
    }

    fn failed_cast(&self, object: Ref, wanted: ClassId) -> Trap {
        let [found, wanted] = [self.classes.of(&self.arena, object), &self.classes[wanted]];
        let [from, to] = [found, wanted].map(|it| self.external_name(it));
        let places = self.describe_places(found, wanted);
        raise(
            "java/lang/ClassCastException",
            format!("class {from} cannot be cast to class {to} ({places})"),
        )
    }
}
