//! The least time that HotSpot would take over what the guest does, estimated from samples of its ops.
//!
//! The prices are those of fully optimised code on a fast processor. They are meant to be too low, since a price
//! that is too high stops a mutant that HotSpot passes. `scripts/conformance timeouts` compares them with HotSpot.

use crate::Vm;
use crate::classes::Method;
use crate::code::{Op, Reg};
use crate::flow::Flow;
use crate::run::{BYTES_PER_STEP, PICOS_PER_NANO, Stepping};

/// Four to a cycle, at 5 GHz.
const SIMPLE_OP: u64 = 50;
const FLOATING_OP: u64 = 125;
const DIVISION: u64 = 300;
/// HotSpot multiplies instead.
const DIVISION_BY_CONSTANT: u64 = 3 * SIMPLE_OP;
/// A turn waits for the one before it, unless the loop is counted and so unrolled.
const UNCOUNTED_TURN: u64 = 250;
/// In a short loop that takes the same path each time, most loads and checks move out of the loop.
const HOISTING_SPEED_UP: u64 = 5;
const MOST_HOISTED_PICOS: u64 = 40 * SIMPLE_OP;
/// A counted loop without calls or further branches may be vectorised.
const VECTOR_SPEED_UP: u64 = 28;
/// HotSpot has machine code of its own for big numbers, digests, ciphers and much of strings.
const INTRINSIC_SPEED_UP: u64 = 8;
const INTRINSIC_PACKAGES: [&str; 2] = ["sun/security/", "com/sun/crypto/"];
const INTRINSIC_ANNOTATION: &str = "Ljdk/internal/vm/annotation/IntrinsicCandidate;";
/// Each turn of a loop over a big number waits for the carry of the one before.
const CARRYING_SPEED_UP: u64 = 2;
const CARRYING_CLASSES: [&str; 2] = ["java/math/BigInteger", "java/math/MutableBigInteger"];
const COPIED_BYTE: u64 = 2;
const ALLOCATED_BYTE: u64 = 8;
const CLOCK_READING: u64 = 15_000;
const SYSTEM_CALL: u64 = 300_000;
const STACK_TRACE: u64 = 400_000;

/// Sampling runs op by op, and so is kept to a small share of the steps.
const SAMPLE_STEPS: u64 = 10_000;
const STEPS_BETWEEN_SAMPLES: u64 = 10_000_000;
/// In a long run, a sample stands for up to this part of the steps before it.
const SAMPLED_PART: u64 = 16;

/// Adds up the prices of ops as they run.
#[derive(Clone, Default)]
pub(super) struct Meter {
    picos: u64,
    turn: Turn,
    last_turn_picos: u64,
    has_filled_stack_trace: bool,
    /// The register that the last op has set to a constant.
    constant: Option<Reg>,
    routine: PricedRoutine,
}

/// The routine of the last op.
#[derive(Clone, Default)]
struct PricedRoutine {
    start: u32,
    has_intrinsic: bool,
    carries: bool,
}

/// The ops since the last jump backwards.
#[derive(Clone, Default)]
struct Turn {
    picos: u64,
    branches: u32,
    compared: [Option<Reg>; 2],
    is_counted: bool,
    has_call: bool,
    /// That is how a carry is taken.
    has_long_shift: bool,
    /// The turn allocates, divides, locks or leaves Java.
    is_heavy: bool,
}

impl Meter {
    pub fn picos(&self) -> u64 {
        self.picos + self.turn.picos
    }

    /// Runs one op, and adds its price unless it has to run again.
    pub fn step(&mut self, vm: &mut Vm, stepping: Stepping) -> Flow<()> {
        let pc = vm.state.threads.running.pc;
        let (op, steps, top) = (vm.code.ops[pc as usize], vm.steps(), vm.state.heap.top);
        let outcome = vm.step(stepping);
        // How often these two are tried again depends on what the machine has cached.
        let is_done = match op {
            Op::Link(_) | Op::Hook { .. } => false,
            Op::Throw { .. } => true,
            _ => outcome.is_ok() && !vm.state.clock.turn_is_over,
        };
        if is_done {
            let allocated = u64::from(vm.state.heap.top.saturating_sub(top));
            // A small object may never be made, and a call has one step of its own.
            self.picos += match allocated >= BYTES_PER_STEP {
                true => allocated * ALLOCATED_BYTE,
                false => (vm.steps() - steps).saturating_sub(1) * BYTES_PER_STEP * COPIED_BYTE,
            };
            self.add(vm, pc, op);
        }
        outcome
    }

    fn add(&mut self, vm: &Vm, pc: u32, op: Op) {
        use Op::*;
        let Some(routine) = vm.code.routine(pc) else {
            return;
        };
        let method = || vm.classes.method(routine.method);
        if self.routine.start != routine.start {
            let class = method().class.name.clone();
            self.routine = PricedRoutine {
                start: routine.start,
                has_intrinsic: has_intrinsic(&method()),
                carries: CARRYING_CLASSES.contains(&&*class),
            };
            vm.note_pricing(&method());
        }
        let (turn, constant) = (&mut self.turn, self.constant.take());
        let price = match op {
            Const { to, .. } | ConstWide { to, .. } => {
                self.constant = Some(to);
                0
            }
            Nop | Move(_) | MoveWide(_) | MoveTwo(..) => 0,
            Goto { .. } | Case { .. } | Enter(_) | Probe { .. } | TryFast { .. } | Retry => 0,
            ReturnVoid | Return { .. } | ReturnWide { .. } => 0,
            Loop { .. } => return self.end_turn(),
            IfEqual(it) | IfNotEqual(it) | IfLess(it) | IfNotLess(it) | IfLongEqual(it)
            | IfLongNotEqual(it) | IfLongLess(it) | IfLongNotLess(it) => {
                turn.branch([Some(it.left), Some(it.right)])
            }
            IfEqualConst(it)
            | IfNotEqualConst(it)
            | IfLessConst(it)
            | IfNotLessConst(it)
            | IfGreaterConst(it)
            | IfNotGreaterConst(it) => turn.branch([Some(it.left), None]),
            AddConst(it) => turn.add(it.to, it.left),
            AddInt(it) | SubtractInt(it) | AddLong(it) | SubtractLong(it) => {
                turn.add(it.to, it.left)
            }
            AddFloat(_) | SubtractFloat(_) | MultiplyFloat(_) | CompareFloat(..) | AddDouble(_)
            | SubtractDouble(_) | MultiplyDouble(_) | CompareDouble(..) => FLOATING_OP,
            ShiftRightLong(_) | ShiftUnsignedLong(_) => {
                turn.has_long_shift = true;
                SIMPLE_OP
            }
            DivideFloat(_) | DivideDouble(_) => turn.heavy(DIVISION),
            DivideInt(it) | RemainderInt(it) | DivideLong(it) | RemainderLong(it)
                if constant == Some(it.right) =>
            {
                turn.heavy(DIVISION_BY_CONSTANT)
            }
            DivideInt(_) | RemainderInt(_) | DivideLong(_) | RemainderLong(_)
            | RemainderFloat(_) | RemainderDouble(_) => turn.heavy(DIVISION),
            New { .. } | NewArray { .. } | MonitorEnter { .. } => turn.heavy(SIMPLE_OP),
            // HotSpot inlines all calls.
            CallVirtual { .. } => {
                turn.has_call = true;
                0
            }
            CallStatic { .. }
            | CallDirect { .. }
            | CallWithAppendix { .. }
            | CallHandle { .. }
            | CallMember { .. } => 0,
            Native { .. } => {
                let method = method();
                self.has_filled_stack_trace |= &*method.name == "fillInStackTrace";
                let is_of = |package| method.class.name.starts_with(package);
                if is_of("java/io/") || is_of("sun/nio/") {
                    self.picos += SYSTEM_CALL;
                } else if matches!(
                    &*method.name,
                    "nanoTime" | "currentTimeMillis" | "getNanoTimeAdjustment"
                ) {
                    self.picos += CLOCK_READING;
                }
                turn.heavy(SIMPLE_OP)
            }
            // Hot code reuses the exceptions that the machine itself raises, and those are thrown from hidden code.
            Throw { .. } => {
                if std::mem::take(&mut self.has_filled_stack_trace) && !routine.hidden {
                    self.picos += STACK_TRACE;
                }
                turn.heavy(SIMPLE_OP)
            }
            _ => SIMPLE_OP,
        };
        self.turn.picos += price / self.speed_up();
    }

    fn end_turn(&mut self) {
        let turn = std::mem::take(&mut self.turn);
        // Turns of one price are taken to be of one path.
        let repeats = std::mem::replace(&mut self.last_turn_picos, turn.picos) == turn.picos;
        let is_tight = repeats && !turn.is_heavy && turn.picos <= MOST_HOISTED_PICOS;
        let speed_up = match is_tight {
            true if self.routine.carries && turn.has_long_shift => CARRYING_SPEED_UP,
            true if turn.is_counted && !turn.has_call && turn.branches <= 1 => VECTOR_SPEED_UP,
            true => HOISTING_SPEED_UP,
            false => 1,
        };
        // A loop's counter may be an iterator's, which only inlining shows.
        let wait = if turn.is_counted || turn.has_call {
            0
        } else {
            UNCOUNTED_TURN
        };
        self.picos += (turn.picos + SIMPLE_OP) / speed_up + wait / self.speed_up();
    }

    fn speed_up(&self) -> u64 {
        if self.routine.has_intrinsic {
            INTRINSIC_SPEED_UP
        } else {
            1
        }
    }
}

impl Turn {
    fn branch(&mut self, compared: [Option<Reg>; 2]) -> u64 {
        if self.branches == 0 {
            self.compared = compared;
        }
        self.branches += 1;
        SIMPLE_OP
    }

    fn add(&mut self, to: Reg, from: Reg) -> u64 {
        self.is_counted |= to == from && self.compared.contains(&Some(to));
        SIMPLE_OP
    }

    fn heavy(&mut self, price: u64) -> u64 {
        self.is_heavy = true;
        price
    }
}

fn has_intrinsic(method: &Method) -> bool {
    let is_in = |package: &&str| method.class.name.starts_with(package);
    INTRINSIC_PACKAGES.iter().any(is_in) || method.has_library_annotation(INTRINSIC_ANNOTATION)
}

/// HotSpot's time over the steps since the first check. Each sample stands for the steps up to the next.
#[derive(Clone, Default)]
pub(super) struct Overtime {
    picos: u64,
    /// The steps that `picos` is for.
    steps: u64,
    /// The pace of the last whole sample.
    pub picos_per_step: Option<u64>,
    next_sample: u64,
    /// The current sample, with the step at which it began.
    sample: Option<(u64, Meter)>,
}

impl Overtime {
    pub fn nanos(&self) -> u64 {
        self.picos / PICOS_PER_NANO
    }

    pub fn has_begun(&self) -> bool {
        self.next_sample > 0
    }

    pub fn add(&mut self, picos: u64) {
        self.picos += picos;
    }

    pub fn advance(&mut self, steps: u64) {
        self.picos += (steps - self.steps) * self.picos_per_step.unwrap_or(0);
        self.steps = steps;
        if let Some((start, meter)) = self.sample.take_if(|it| steps >= it.0 + SAMPLE_STEPS) {
            self.picos_per_step = Some((meter.picos() / (steps - start)).max(1));
        }
        if steps >= self.next_sample {
            self.next_sample = steps + STEPS_BETWEEN_SAMPLES.max(steps / SAMPLED_PART);
            self.sample = Some((steps, Meter::default()));
        }
    }
}

impl Vm {
    /// Runs one op if a sample is being taken. `None` otherwise.
    #[inline]
    pub(crate) fn step_in_sample(&mut self) -> Option<Flow<()>> {
        let (start, mut meter) = self.state.budget.overtime.sample.take()?;
        let outcome = meter.step(self, Stepping::AsUsual);
        self.state.budget.overtime.sample = Some((start, meter));
        Some(outcome)
    }
}
