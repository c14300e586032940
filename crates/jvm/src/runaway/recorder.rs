//! Runs the guest op by op, and writes what each does into a [`Trace`].

use super::pace::Meter;
use super::trace::{Bits, Cost, NodeId, Role, Trace, TracePoint, Word};
use crate::Vm;
use crate::classes::Strength;
use crate::code::{Binary, Element, Op, Reg, Unary};
use crate::flow::Trap;
use crate::memory::{ARRAY_DATA, Ref};
use crate::run::Stepping;

/// How many ops may run for each value that is wanted, since the trace starts again at whatever it cannot follow.
const OPS_PER_VALUE: usize = 2;

const NARROW: bool = false;
const WIDE: bool = true;

/// Why the trace so far is of no use.
pub(super) enum Break {
    /// The op did something that the trace does not hold.
    Unmodelled,
    /// The guest cannot go on without its host.
    Stopped,
}

pub(super) type Traced<T = ()> = Result<T, Break>;

pub(super) struct Recorder<'a> {
    pub vm: &'a mut Vm,
    pub trace: Trace,
    /// The first register of the frame whose op is being traced.
    pub base: u32,
    meter: Meter,
    ops_left: usize,
    has_collected: bool,
}

impl Recorder<'_> {
    /// The trace of what the guest did last, with up to about so many values.
    pub fn record(vm: &mut Vm, values: usize) -> Option<Trace> {
        let mut recorder = Recorder {
            vm,
            trace: Trace::default(),
            base: 0,
            meter: Meter::default(),
            ops_left: values * OPS_PER_VALUE,
            has_collected: false,
        };
        while recorder.ops_left > 0 && recorder.trace.nodes.len() < values {
            match recorder.start_turn().and_then(|()| recorder.follow_op()) {
                Ok(()) => {}
                Err(Break::Unmodelled) => recorder.trace.restart(),
                Err(Break::Stopped) => return None,
            }
        }
        Some(recorder.trace)
    }

    /// Starts a turn, so that the next op does not stop at the end of a turn. No trace spans a switch of threads or a
    /// wait.
    pub fn start_turn(&mut self) -> Traced {
        let thread = &self.vm.state.threads.running;
        let (id, waits) = (thread.id, thread.wait.is_some());
        if waits || self.vm.state.clock.fuel <= 0 || self.vm.state.clock.turn_is_over {
            self.vm.schedule().map_err(|_| Break::Stopped)?;
        }
        let thread = &self.vm.state.threads.running;
        match thread.abort_pending {
            true => Err(Break::Stopped),
            false if waits || thread.id != id => Err(Break::Unmodelled),
            false => Ok(()),
        }
    }

    pub fn run_op(&mut self, stepping: Stepping) -> Traced {
        self.ops_left = self.ops_left.saturating_sub(1);
        let Err(trap) = self.meter.step(self.vm, stepping) else {
            return Ok(());
        };
        let is_throw = matches!(trap, Trap::Throw(_));
        match self.vm.take_trap(trap) {
            Some(_) => Err(Break::Stopped),
            None if is_throw => Ok(()),
            None => Err(Break::Unmodelled),
        }
    }

    fn run(&mut self) -> Traced {
        self.run_op(Stepping::AsUsual)
    }

    fn follow_op(&mut self) -> Traced {
        use Op::*;
        let thread = &self.vm.state.threads.running;
        self.base = thread.base;
        self.trace.place = TracePoint {
            pc: thread.pc,
            depth: thread.frames.len() as u32,
        };
        self.trace.cost = Cost {
            steps: self.vm.steps(),
            picos: self.meter.picos(),
        };
        let op = self.vm.code.ops[thread.pc as usize];
        match op {
            Nop | Goto { .. } | Case { .. } | Enter(_) | Probe { .. } | Hook { .. } => self.run(),
            ReturnVoid => self.run(),
            // Even an empty loop leaves a node.
            Loop { .. } => {
                self.trace.constant(Bits::narrow(0));
                self.run()
            }
            Move(it) => self.copy(it, NARROW),
            MoveWide(it) => self.copy(it, WIDE),
            MoveTwo(first, second) => {
                let moved = self.read(first.from, NARROW);
                self.write(first.to, moved);
                let moved = match second.from == first.to {
                    true => moved,
                    false => self.read(second.from, NARROW),
                };
                self.write(second.to, moved);
                self.run()
            }
            Return { from } => self.copy(Unary { to: 0, from }, NARROW),
            ReturnWide { from } => self.copy(Unary { to: 0, from }, WIDE),
            Const { to, .. } => self.compute(Role::Function, &[], (to, NARROW)),
            ConstWide { to, .. } => self.compute(Role::Function, &[], (to, WIDE)),

            AddInt(it) | SubtractInt(it) => self.binary(Role::Linear, it, [NARROW; 3]),
            AddLong(it) | SubtractLong(it) => self.binary(Role::Linear, it, [WIDE; 3]),
            AddConst(it) | MultiplyConst(it) | ShiftLeftConst(it) => {
                self.compute(Role::Linear, &[(it.left, NARROW)], (it.to, NARROW))
            }
            NegateInt(it) => self.unary(Role::Linear, it, [NARROW; 2]),
            NegateLong(it) => self.unary(Role::Linear, it, [WIDE; 2]),
            LongToInt(it) => self.unary(Role::Linear, it, [WIDE, NARROW]),
            // The value is linear only until the `int` wraps, which is what comparing it with itself asks.
            IntToLong(it) => {
                let value = self.read(it.from, NARROW);
                self.trace.decide(Role::Less, [value; 2]);
                self.unary(Role::Linear, it, [NARROW, WIDE])
            }
            DivideInt(it) | RemainderInt(it) => self.divide(it, NARROW),
            DivideLong(it) | RemainderLong(it) => self.divide(it, WIDE),
            MultiplyInt(it)
            | ShiftLeftInt(it)
            | ShiftRightInt(it)
            | ShiftUnsignedInt(it)
            | AndInt(it)
            | OrInt(it)
            | XorInt(it)
            | AddFloat(it)
            | SubtractFloat(it)
            | MultiplyFloat(it)
            | DivideFloat(it)
            | RemainderFloat(it)
            | CompareFloat(it, _) => self.binary(Role::Function, it, [NARROW; 3]),
            MultiplyLong(it) | AndLong(it) | OrLong(it) | XorLong(it) | AddDouble(it)
            | SubtractDouble(it) | MultiplyDouble(it) | DivideDouble(it) | RemainderDouble(it) => {
                self.binary(Role::Function, it, [WIDE; 3])
            }
            ShiftLeftLong(it) | ShiftRightLong(it) | ShiftUnsignedLong(it) => {
                self.binary(Role::Function, it, [WIDE, NARROW, WIDE])
            }
            CompareDouble(it, _) => self.binary(Role::Function, it, [WIDE, WIDE, NARROW]),
            CompareLong(it) => {
                let (left, right) = (self.read(it.left, WIDE), self.read(it.right, WIDE));
                self.trace.decide(Role::Less, [left, right]);
                self.trace.decide(Role::Less, [right, left]);
                self.compute(Role::Function, &[], (it.to, NARROW))
            }
            ShiftRightConst(it)
            | ShiftUnsignedConst(it)
            | AndConst(it)
            | OrConst(it)
            | XorConst(it) => self.compute(Role::Function, &[(it.left, NARROW)], (it.to, NARROW)),
            NegateFloat(it) | IntToFloat(it) | IntToByte(it) | IntToChar(it) | IntToShort(it)
            | FloatToInt(it) => self.unary(Role::Function, it, [NARROW; 2]),
            NegateDouble(it) | LongToDouble(it) | DoubleToLong(it) => {
                self.unary(Role::Function, it, [WIDE; 2])
            }
            IntToDouble(it) | FloatToLong(it) | FloatToDouble(it) => {
                self.unary(Role::Function, it, [NARROW, WIDE])
            }
            LongToFloat(it) | DoubleToInt(it) | DoubleToFloat(it) => {
                self.unary(Role::Function, it, [WIDE, NARROW])
            }

            IfEqual(it) | IfNotEqual(it) => self.branch(Role::Equal, [it.left, it.right], NARROW),
            IfLess(it) | IfNotLess(it) => self.branch(Role::Less, [it.left, it.right], NARROW),
            IfLongEqual(it) | IfLongNotEqual(it) => {
                self.branch(Role::Equal, [it.left, it.right], WIDE)
            }
            IfLongLess(it) | IfLongNotLess(it) => {
                self.branch(Role::Less, [it.left, it.right], WIDE)
            }
            IfEqualConst(it)
            | IfNotEqualConst(it)
            | IfLessConst(it)
            | IfNotLessConst(it)
            | IfGreaterConst(it)
            | IfNotGreaterConst(it) => {
                let left = self.read(it.left, NARROW);
                let right = self.trace.constant(Bits::narrow(it.right as u32));
                let (role, operands) = match op {
                    IfEqualConst(_) | IfNotEqualConst(_) => (Role::Equal, [left, right]),
                    IfLessConst(_) | IfNotLessConst(_) => (Role::Less, [left, right]),
                    _ => (Role::Less, [right, left]),
                };
                self.trace.decide(role, operands);
                self.run()
            }
            TableSwitch { key, count, .. } | LookupSwitch { key, count } => self.switch(key, count),
            Cast {
                object: register, ..
            }
            | MonitorEnter { object: register }
            | MonitorExit { object: register } => {
                self.rely_on(register);
                self.run()
            }
            InstanceOf { to, object, .. } => {
                self.compute(Role::Function, &[(object, NARROW)], (to, NARROW))
            }
            Length(it) => {
                self.rely_on(it.from);
                self.compute(Role::Function, &[], (it.to, NARROW))
            }

            GetByte(it) | GetChar(it) | GetShort(it) | Get(it) | GetWide(it) => {
                let object = Ref(self.rely_on(it.object));
                if it.offset == self.vm.classes.known.referent {
                    self.settle_weak_reference(object)?;
                }
                self.load(object.at(it.offset), bytes_of(op), it.value)
            }
            PutByte(it) | PutShort(it) | Put(it) | PutWide(it) => {
                let object = Ref(self.rely_on(it.object));
                self.store(object.at(it.offset), bytes_of(op), it.value)
            }
            GetStaticByte(it) | GetStaticChar(it) | GetStaticShort(it) | GetStatic(it)
            | GetStaticWide(it) => self.load(it.address, bytes_of(op), it.value),
            PutStaticByte(it) | PutStaticShort(it) | PutStatic(it) | PutStaticWide(it) => {
                self.store(it.address, bytes_of(op), it.value)
            }
            LoadByte(it) | LoadChar(it) | LoadShort(it) | Load(it) | LoadWide(it) => {
                let address = self.element(it, bytes_of(op));
                self.load(address, bytes_of(op), it.value)
            }
            StoreByte(it) | StoreShort(it) | Store(it) | StoreWide(it) | StoreReference(it) => {
                if matches!(op, StoreReference(_)) {
                    self.rely_on(it.value);
                }
                let address = self.element(it, bytes_of(op));
                self.store(address, bytes_of(op), it.value)
            }
            New { to, .. } => self.allocate(to),
            NewArray { to, length, .. } => {
                self.rely_on(length);
                self.allocate(to)
            }
            Throw { exception } => self.throw(exception),

            CallStatic { .. } => self.run(),
            CallWithAppendix { appendix, .. } => {
                self.compute(Role::Function, &[], (appendix, NARROW))
            }
            CallDirect { base, .. } | CallVirtual { base, .. } | CallHandle { base } => {
                self.rely_on(base);
                self.run()?;
                self.skip_growing(base)
            }
            CallMember { base, member, .. } => {
                self.rely_on(base);
                self.rely_on(member);
                self.run()
            }
            CallFast { .. } | TryFast { .. } | Native { .. } => self.follow_builtin(op),
            NewMultiArray { .. } | NoBody | Link(_) | Retry | EndThread => {
                self.run().and(Err(Break::Unmodelled))
            }
        }
    }

    pub fn bits(&self, register: Reg, is_wide: bool) -> Bits {
        let registers = &self.vm.state.threads.running.registers;
        let word = |offset| {
            let index = self.base as usize + usize::from(register) + offset;
            registers.get(index).copied().unwrap_or(0)
        };
        match is_wide {
            NARROW => Bits::narrow(word(0)),
            WIDE => Bits::wide(u64::from(word(0)) | u64::from(word(1)) << 32),
        }
    }

    pub fn read(&mut self, register: Reg, is_wide: bool) -> NodeId {
        let word = Word::Register(self.base + u32::from(register));
        self.trace.read(word, self.bits(register, is_wide))
    }

    pub fn write(&mut self, register: Reg, value: NodeId) {
        let word = Word::Register(self.base + u32::from(register));
        self.trace.write(word, value);
    }

    /// Gives the register's value.
    pub fn rely_on(&mut self, register: Reg) -> u32 {
        let value = self.read(register, NARROW);
        self.trace.rely_on(value);
        self.bits(register, NARROW).bits as u32
    }

    fn copy(&mut self, Unary { to, from }: Unary, is_wide: bool) -> Traced {
        let value = self.read(from, is_wide);
        self.write(to, value);
        self.run()
    }

    /// Each register comes with whether it is wide.
    fn compute(&mut self, role: Role, operands: &[(Reg, bool)], to: (Reg, bool)) -> Traced {
        let inputs = [0, 1].map(|index| operands.get(index).map(|it| self.read(it.0, it.1)));
        self.run()?;
        let result = self.trace.add(role, inputs, self.bits(to.0, to.1));
        self.write(to.0, result);
        Ok(())
    }

    fn unary(&mut self, role: Role, op: Unary, [from, to]: [bool; 2]) -> Traced {
        self.compute(role, &[(op.from, from)], (op.to, to))
    }

    fn binary(&mut self, role: Role, op: Binary, [left, right, to]: [bool; 3]) -> Traced {
        self.compute(role, &[(op.left, left), (op.right, right)], (op.to, to))
    }

    fn divide(&mut self, op: Binary, is_wide: bool) -> Traced {
        let divisor = self.read(op.right, is_wide);
        let zero = self.trace.constant(Bits { bits: 0, is_wide });
        self.trace.decide(Role::Equal, [divisor, zero]);
        self.binary(Role::Function, op, [is_wide; 3])
    }

    fn branch(&mut self, role: Role, operands: [Reg; 2], is_wide: bool) -> Traced {
        let operands = operands.map(|it| self.read(it, is_wide));
        self.trace.decide(role, operands);
        self.run()
    }

    /// A key that no case has may drift for as long as it stays between the same two.
    fn switch(&mut self, key: Reg, count: u32) -> Traced {
        let cases = self.vm.code.cases(self.trace.place.pc, count);
        let (cases, bits) = (&cases[..count as usize], self.bits(key, NARROW).bits);
        let Err(above) = cases.binary_search_by_key(&(bits as i32), |it| it.0) else {
            self.rely_on(key);
            return self.run();
        };
        let key = self.read(key, NARROW);
        for &(neighbour, _) in cases[..above].last().into_iter().chain(cases.get(above)) {
            let neighbour = self.trace.constant(Bits::narrow(neighbour as u32));
            self.trace.decide(Role::Less, [key, neighbour]);
            self.trace.decide(Role::Less, [neighbour, key]);
        }
        self.run()
    }

    fn element(&mut self, op: Element, bytes: u32) -> u32 {
        let (array, index) = (Ref(self.rely_on(op.array)), self.rely_on(op.index));
        array.at(ARRAY_DATA).wrapping_add(index.wrapping_mul(bytes))
    }

    /// The word that holds so many bytes at an address, or the two.
    pub fn read_memory(&mut self, address: u32, bytes: u32) -> NodeId {
        let bits = self.memory_bits(address, bytes);
        self.trace.read(Word::at(address), bits)
    }

    pub fn memory_bits(&self, address: u32, bytes: u32) -> Bits {
        match bytes {
            8 => Bits::wide(self.vm.arena.read(address & !3)),
            _ => Bits::narrow(self.vm.arena.read(address & !3)),
        }
    }

    pub fn load(&mut self, address: u32, bytes: u32, to: Reg) -> Traced {
        let mut value = self.read_memory(address, bytes);
        self.run()?;
        if bytes < 4 {
            value = (self.trace).add(Role::Function, [Some(value), None], self.bits(to, NARROW));
        }
        self.write(to, value);
        Ok(())
    }

    pub fn store(&mut self, address: u32, bytes: u32, from: Reg) -> Traced {
        let mut value = self.read(from, bytes == 8);
        let rest_of_word = (bytes < 4).then(|| self.read_memory(address, bytes));
        self.run()?;
        if rest_of_word.is_some() {
            let word = self.memory_bits(address, bytes);
            value = (self.trace).add(Role::Function, [Some(value), rest_of_word], word);
        }
        self.trace.write(Word::at(address), value);
        Ok(())
    }

    pub fn allocate(&mut self, to: Reg) -> Traced {
        self.run()?;
        let object = self.trace.new_object(self.bits(to, NARROW).bits as u32);
        self.write(to, object);
        Ok(())
    }

    fn throw(&mut self, exception: Reg) -> Traced {
        let thrown = self.read(exception, NARROW);
        self.trace.rely_on(thrown);
        self.run()?;
        let thread = &self.vm.state.threads.running;
        let handler = self.vm.code.routine(thread.pc).ok_or(Break::Unmodelled)?;
        let register = thread.base + u32::from(handler.shape.stack_base);
        self.trace.write(Word::Register(register), thrown);
        Ok(())
    }

    /// A loop may be waiting for the collector to clear a reference, so that is done first.
    pub fn settle_weak_reference(&mut self, object: Ref) -> Traced {
        if self.has_collected
            || self.vm.classes.of(&self.vm.arena, object).strength == Strength::Strong
        {
            return Ok(());
        }
        self.has_collected = true;
        self.vm.collect_garbage();
        Err(Break::Unmodelled)
    }
}

/// How many an op loads or stores.
fn bytes_of(op: Op) -> u32 {
    use Op::*;
    match op {
        GetByte(_) | PutByte(_) | GetStaticByte(_) | PutStaticByte(_) | LoadByte(_)
        | StoreByte(_) => 1,
        GetChar(_) | GetShort(_) | PutShort(_) | GetStaticChar(_) | GetStaticShort(_)
        | PutStaticShort(_) | LoadChar(_) | LoadShort(_) | StoreShort(_) => 2,
        GetWide(_) | PutWide(_) | GetStaticWide(_) | PutStaticWide(_) | LoadWide(_)
        | StoreWide(_) => 8,
        _ => 4,
    }
}
