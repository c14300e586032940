//! The inner loop. It runs ops until one needs more than registers and memory, and stops before that op.
//!
//! The interpreter reads ops and registers without bounds checks, on these grounds:
//! - The translator emits only jumps within a method's routine and its detours, and no routine's last op falls through.
//! - An op's entry, and a frame's `pc`, come from [`Code`], which never drops an op. No guest can write to either.
//! - An op's registers lie within its routine's frame, and every frame starts at least `largest_frame` and
//!   [`FRAME_SLACK`] before the end of the thread's registers: [`Vm::interpret`] and each call see to that.

#![allow(unsafe_code)]

use std::cmp::Ordering;

use super::registers::Registers;
use super::threads::{Frame, MAX_REGISTERS};
use crate::Vm;
use crate::classes::ClassId;
use crate::code::{Code, FRAME_SLACK, Op};
use crate::memory::{ARRAY_DATA, ARRAY_LENGTH, Arena, Ref, array_bytes};
use crate::natives::{FAST_PATHS, FastCall};

#[inline(always)]
fn compare<T: PartialOrd>(left: T, right: T, unordered: i8) -> i32 {
    left.partial_cmp(&right)
        .map_or(unordered, |it: Ordering| it as i8)
        .into()
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stepping {
    AsUsual,
    /// The fast paths' Java methods run instead. The guest can tell, by the steps.
    WithoutFastPaths,
}

impl Vm {
    /// With `ONE_OP` the interpreter stops after one op, returns true if it finished that, and leaves the compiler's
    /// counters alone. The function stands on its own, so that a browser optimises it early, and without the rest of
    /// the machine.
    #[inline(never)]
    pub(super) fn interpret<const ONE_OP: bool>(&mut self, stepping: Stepping) -> bool {
        let Code {
            ops,
            dispatch,
            largest_frame,
            ..
        } = &mut self.code;
        let (arena, classes): (&mut Arena, _) = (&mut self.arena, &self.classes);
        let (heap, thread) = (&mut self.state.heap, &mut self.state.threads.running);
        let headroom = *largest_frame + FRAME_SLACK;
        thread.reserve(thread.base as usize + headroom);
        let last_base = (thread.registers.len() - headroom).min(MAX_REGISTERS as usize);
        let depth_limit = thread.frames.capacity().min(thread.depth_limit());

        let (first_op, first_register) = (ops.as_mut_ptr(), thread.registers.as_mut_ptr());
        // SAFETY, here and in all that follows: see the module.
        let mut pc = unsafe { first_op.add(thread.pc as usize) };
        let mut r = Registers(unsafe { first_register.add(thread.base as usize) });
        let mut fuel = self.state.clock.fuel;
        let fast_paths = &FAST_PATHS[..];

        macro_rules! get {
            ($register:expr $(, $held:ty)?) => {
                unsafe { r.get::<$($held)?>($register) }
            };
        }
        macro_rules! set {
            ($register:expr, $value:expr) => {{
                let value = $value;
                unsafe { r.set($register, value) }
            }};
        }
        macro_rules! frame {
            () => {
                unsafe {
                    Frame {
                        pc: pc.offset_from(first_op) as u32,
                        base: r.0.offset_from(first_register) as u32,
                    }
                }
            };
        }
        let mut ops_begun = 0;
        'ops: loop {
            if ONE_OP {
                ops_begun += 1;
                if ops_begun > 1 {
                    break;
                }
            }
            // Leaves the op to `Vm::run_slowly`.
            macro_rules! require {
                ($condition:expr) => {
                    if !$condition {
                        std::hint::cold_path();
                        break 'ops;
                    }
                };
            }
            macro_rules! jump {
                ($by:expr) => {{
                    let by = $by as isize;
                    pc = unsafe { pc.offset(by) };
                    continue 'ops;
                }};
            }
            macro_rules! unary {
                ($op:ident, |$value:ident: $from:ty| $result:expr) => {{
                    let $value: $from = get!($op.from);
                    set!($op.to, $result)
                }};
            }
            macro_rules! binary {
                ($op:ident, |$left:ident: $of_left:ty, $right:ident: $of_right:ty| $result:expr) => {{
                    let ($left, $right): ($of_left, $of_right) = (get!($op.left), get!($op.right));
                    set!($op.to, $result)
                }};
            }
            macro_rules! with_constant {
                ($op:ident, |$left:ident: $of_left:ty, $right:ident| $result:expr) => {{
                    let ($left, $right): ($of_left, i32) = (get!($op.left), $op.right);
                    set!($op.to, $result)
                }};
            }
            macro_rules! branch {
                ($op:ident, $relation:tt) => {
                    if get!($op.left, i32) $relation $op.right { jump!($op.by) }
                };
                ($op:ident, $value:ty, $relation:tt) => {
                    if get!($op.left, $value) $relation get!($op.right, $value) { jump!($op.by) }
                };
            }
            macro_rules! object {
                ($register:expr) => {{
                    let object: Ref = get!($register);
                    require!(!object.is_null());
                    object
                }};
            }
            // The length of null reads as 0, so one comparison serves for both checks.
            macro_rules! element {
                ($op:ident, $stored:ty) => {{
                    let (array, index): (Ref, u32) = (get!($op.array), get!($op.index));
                    require!(index < arena.read::<u32>(array.at(ARRAY_LENGTH)));
                    array
                        .at(ARRAY_DATA)
                        .wrapping_add(index.wrapping_mul(size_of::<$stored>() as u32))
                }};
            }
            macro_rules! load {
                ($op:ident, $address:expr, $stored:ty as $held:ty) => {{
                    let address = $address;
                    set!($op.value, <$held>::from(arena.read::<$stored>(address)))
                }};
            }
            macro_rules! store {
                ($op:ident, $address:expr, $held:ty as $stored:ty) => {{
                    let address = $address;
                    arena.write(address, get!($op.value, $held) as $stored)
                }};
            }
            macro_rules! allocate {
                ($class:expr, $bytes:expr) => {{
                    let (object, bytes): (Ref, u64) = (Ref(heap.top), $bytes);
                    require!(bytes <= u64::from(heap.limit - heap.top));
                    heap.top += bytes as u32;
                    fuel -= super::clock::steps_for_bytes(bytes);
                    arena.write(object.0, $class);
                    object
                }};
            }
            macro_rules! call {
                ($base:expr, $entry:expr) => {{
                    let caller = frame!();
                    let depth = thread.frames.len();
                    require!(
                        fuel > 0
                            && depth < depth_limit
                            && (caller.base + u32::from($base)) as usize <= last_base
                    );
                    fuel -= 1;
                    // SAFETY: the depth limit is within the capacity.
                    unsafe {
                        thread.frames.as_mut_ptr().add(depth).write(caller);
                        thread.frames.set_len(depth + 1);
                        (pc, r) = (
                            first_op.add($entry as usize),
                            Registers(r.0.add($base.into())),
                        );
                    }
                    continue 'ops;
                }};
            }
            macro_rules! leave {
                () => {{
                    let Some(caller) = thread.frames.pop() else {
                        break 'ops;
                    };
                    unsafe {
                        (pc, r) = (
                            first_op.add(caller.pc as usize),
                            Registers(first_register.add(caller.base as usize)),
                        )
                    }
                }};
            }
            macro_rules! fast_path {
                ($path:expr, $base:expr) => {{
                    let slots = unsafe { &mut *r.0.add($base.into()).cast::<[u32; FRAME_SLACK]>() };
                    let mut call = FastCall {
                        arena: &mut *arena,
                        classes,
                        slots,
                        thread: thread.object,
                        bytes: 0,
                    };
                    let done = (!ONE_OP || stepping == Stepping::AsUsual)
                        && (fast_paths[$path as usize].attempt)(&mut call).is_some();
                    fuel -= i32::from(done) * super::clock::steps_for_bytes(call.bytes.into());
                    done
                }};
            }

            match *unsafe { &mut *pc } {
                Op::Nop => {}
                Op::Move(op) => unary!(op, |it: u32| it),
                Op::MoveWide(op) => unary!(op, |it: u64| it),
                Op::MoveTwo(first, second) => {
                    unary!(first, |it: u32| it);
                    unary!(second, |it: u32| it);
                }
                Op::Const { to, bits } => set!(to, bits),
                Op::ConstWide { to, bits } => set!(to, bits),

                Op::AddInt(op) => binary!(op, |a: i32, b: i32| a.wrapping_add(b)),
                Op::SubtractInt(op) => binary!(op, |a: i32, b: i32| a.wrapping_sub(b)),
                Op::MultiplyInt(op) => binary!(op, |a: i32, b: i32| a.wrapping_mul(b)),
                Op::DivideInt(op) => binary!(op, |a: i32, b: i32| {
                    require!(b != 0);
                    a.wrapping_div(b)
                }),
                Op::RemainderInt(op) => binary!(op, |a: i32, b: i32| {
                    require!(b != 0);
                    a.wrapping_rem(b)
                }),
                Op::ShiftLeftInt(op) => binary!(op, |a: i32, b: u32| a.wrapping_shl(b)),
                Op::ShiftRightInt(op) => binary!(op, |a: i32, b: u32| a.wrapping_shr(b)),
                Op::ShiftUnsignedInt(op) => binary!(op, |a: u32, b: u32| a.wrapping_shr(b)),
                Op::AndInt(op) => binary!(op, |a: i32, b: i32| a & b),
                Op::OrInt(op) => binary!(op, |a: i32, b: i32| a | b),
                Op::XorInt(op) => binary!(op, |a: i32, b: i32| a ^ b),
                Op::AddConst(op) => with_constant!(op, |a: i32, b| a.wrapping_add(b)),
                Op::MultiplyConst(op) => with_constant!(op, |a: i32, b| a.wrapping_mul(b)),
                Op::ShiftLeftConst(op) => with_constant!(op, |a: i32, b| a.wrapping_shl(b as u32)),
                Op::ShiftRightConst(op) => with_constant!(op, |a: i32, b| a.wrapping_shr(b as u32)),
                Op::ShiftUnsignedConst(op) => {
                    with_constant!(op, |a: u32, b| a.wrapping_shr(b as u32))
                }
                Op::AndConst(op) => with_constant!(op, |a: i32, b| a & b),
                Op::OrConst(op) => with_constant!(op, |a: i32, b| a | b),
                Op::XorConst(op) => with_constant!(op, |a: i32, b| a ^ b),
                Op::AddLong(op) => binary!(op, |a: i64, b: i64| a.wrapping_add(b)),
                Op::SubtractLong(op) => binary!(op, |a: i64, b: i64| a.wrapping_sub(b)),
                Op::MultiplyLong(op) => binary!(op, |a: i64, b: i64| a.wrapping_mul(b)),
                Op::DivideLong(op) => binary!(op, |a: i64, b: i64| {
                    require!(b != 0);
                    a.wrapping_div(b)
                }),
                Op::RemainderLong(op) => binary!(op, |a: i64, b: i64| {
                    require!(b != 0);
                    a.wrapping_rem(b)
                }),
                Op::ShiftLeftLong(op) => binary!(op, |a: i64, b: u32| a.wrapping_shl(b)),
                Op::ShiftRightLong(op) => binary!(op, |a: i64, b: u32| a.wrapping_shr(b)),
                Op::ShiftUnsignedLong(op) => binary!(op, |a: u64, b: u32| a.wrapping_shr(b)),
                Op::AndLong(op) => binary!(op, |a: i64, b: i64| a & b),
                Op::OrLong(op) => binary!(op, |a: i64, b: i64| a | b),
                Op::XorLong(op) => binary!(op, |a: i64, b: i64| a ^ b),
                Op::AddFloat(op) => binary!(op, |a: f32, b: f32| a + b),
                Op::SubtractFloat(op) => binary!(op, |a: f32, b: f32| a - b),
                Op::MultiplyFloat(op) => binary!(op, |a: f32, b: f32| a * b),
                Op::DivideFloat(op) => binary!(op, |a: f32, b: f32| a / b),
                Op::RemainderFloat(op) => binary!(op, |a: f32, b: f32| a % b),
                Op::AddDouble(op) => binary!(op, |a: f64, b: f64| a + b),
                Op::SubtractDouble(op) => binary!(op, |a: f64, b: f64| a - b),
                Op::MultiplyDouble(op) => binary!(op, |a: f64, b: f64| a * b),
                Op::DivideDouble(op) => binary!(op, |a: f64, b: f64| a / b),
                Op::RemainderDouble(op) => binary!(op, |a: f64, b: f64| a % b),
                Op::NegateInt(op) => unary!(op, |it: i32| it.wrapping_neg()),
                Op::NegateLong(op) => unary!(op, |it: i64| it.wrapping_neg()),
                Op::NegateFloat(op) => unary!(op, |it: f32| -it),
                Op::NegateDouble(op) => unary!(op, |it: f64| -it),

                // Rust's casts saturate, and take NaN to 0, as Java's do.
                Op::IntToLong(op) => unary!(op, |it: i32| i64::from(it)),
                Op::IntToFloat(op) => unary!(op, |it: i32| it as f32),
                Op::IntToDouble(op) => unary!(op, |it: i32| f64::from(it)),
                Op::IntToByte(op) => unary!(op, |it: i32| i32::from(it as i8)),
                Op::IntToChar(op) => unary!(op, |it: i32| i32::from(it as u16)),
                Op::IntToShort(op) => unary!(op, |it: i32| i32::from(it as i16)),
                Op::LongToInt(op) => unary!(op, |it: i64| it as i32),
                Op::LongToFloat(op) => unary!(op, |it: i64| it as f32),
                Op::LongToDouble(op) => unary!(op, |it: i64| it as f64),
                Op::FloatToInt(op) => unary!(op, |it: f32| it as i32),
                Op::FloatToLong(op) => unary!(op, |it: f32| it as i64),
                Op::FloatToDouble(op) => unary!(op, |it: f32| f64::from(it)),
                Op::DoubleToInt(op) => unary!(op, |it: f64| it as i32),
                Op::DoubleToLong(op) => unary!(op, |it: f64| it as i64),
                Op::DoubleToFloat(op) => unary!(op, |it: f64| it as f32),
                Op::CompareLong(op) => binary!(op, |a: i64, b: i64| compare(a, b, 0)),
                Op::CompareFloat(op, nan) => binary!(op, |a: f32, b: f32| compare(a, b, nan)),
                Op::CompareDouble(op, nan) => binary!(op, |a: f64, b: f64| compare(a, b, nan)),

                Op::Goto { by } | Op::Case { by, .. } => jump!(by),
                Op::Loop { by, .. } if ONE_OP => {
                    require!(fuel > 0);
                    fuel -= 1;
                    jump!(by)
                }
                Op::Enter(_) if ONE_OP => {}
                Op::Loop { by, ref mut heat } => {
                    require!(fuel > 0 && heat.passes_left > 0);
                    (fuel, heat.passes_left) = (fuel - 1, heat.passes_left - 1);
                    jump!(by)
                }
                Op::Enter(ref mut heat) => {
                    require!(heat.passes_left > 0);
                    heat.passes_left -= 1;
                }
                Op::IfEqual(op) => branch!(op, i32, ==),
                Op::IfNotEqual(op) => branch!(op, i32, !=),
                Op::IfLess(op) => branch!(op, i32, <),
                Op::IfNotLess(op) => branch!(op, i32, >=),
                Op::IfLongEqual(op) => branch!(op, i64, ==),
                Op::IfLongNotEqual(op) => branch!(op, i64, !=),
                Op::IfLongLess(op) => branch!(op, i64, <),
                Op::IfLongNotLess(op) => branch!(op, i64, >=),
                Op::IfEqualConst(op) => branch!(op, ==),
                Op::IfNotEqualConst(op) => branch!(op, !=),
                Op::IfLessConst(op) => branch!(op, <),
                Op::IfNotLessConst(op) => branch!(op, >=),
                Op::IfGreaterConst(op) => branch!(op, >),
                Op::IfNotGreaterConst(op) => branch!(op, <=),
                Op::TableSwitch { key, low, count } => {
                    jump!(1 + (get!(key, i32).wrapping_sub(low) as u32).min(count))
                }
                Op::LookupSwitch { key, count } => {
                    let cases = unsafe { std::slice::from_raw_parts(pc.add(1), count as usize) };
                    jump!(1 + find_case(cases, get!(key)))
                }

                Op::GetByte(op) => load!(op, object!(op.object).at(op.offset), i8 as i32),
                Op::GetChar(op) => load!(op, object!(op.object).at(op.offset), u16 as i32),
                Op::GetShort(op) => load!(op, object!(op.object).at(op.offset), i16 as i32),
                Op::Get(op) => load!(op, object!(op.object).at(op.offset), u32 as u32),
                Op::GetWide(op) => load!(op, object!(op.object).at(op.offset), u64 as u64),
                Op::PutByte(op) => store!(op, object!(op.object).at(op.offset), u32 as u8),
                Op::PutShort(op) => store!(op, object!(op.object).at(op.offset), u32 as u16),
                Op::Put(op) => store!(op, object!(op.object).at(op.offset), i32 as u32),
                Op::PutWide(op) => store!(op, object!(op.object).at(op.offset), i64 as u64),
                Op::GetStaticByte(op) => load!(op, op.address, i8 as i32),
                Op::GetStaticChar(op) => load!(op, op.address, u16 as i32),
                Op::GetStaticShort(op) => load!(op, op.address, i16 as i32),
                Op::GetStatic(op) => load!(op, op.address, u32 as u32),
                Op::GetStaticWide(op) => load!(op, op.address, u64 as u64),
                Op::PutStaticByte(op) => store!(op, op.address, u32 as u8),
                Op::PutStaticShort(op) => store!(op, op.address, u32 as u16),
                Op::PutStatic(op) => store!(op, op.address, i32 as u32),
                Op::PutStaticWide(op) => store!(op, op.address, i64 as u64),
                Op::LoadByte(op) => load!(op, element!(op, i8), i8 as i32),
                Op::LoadChar(op) => load!(op, element!(op, u16), u16 as i32),
                Op::LoadShort(op) => load!(op, element!(op, i16), i16 as i32),
                Op::Load(op) => load!(op, element!(op, u32), u32 as u32),
                Op::LoadWide(op) => load!(op, element!(op, u64), u64 as u64),
                Op::StoreByte(op) => store!(op, element!(op, u8), u32 as u8),
                Op::StoreShort(op) => store!(op, element!(op, u16), u32 as u16),
                Op::Store(op) => store!(op, element!(op, u32), i32 as u32),
                Op::StoreWide(op) => store!(op, element!(op, u64), i64 as u64),
                Op::StoreReference(op) => {
                    let (address, value): (_, Ref) = (element!(op, Ref), get!(op.value));
                    require!(value.is_null() || classes.can_hold(arena, get!(op.array), value));
                    arena.write(address, value);
                }
                Op::Length(op) => {
                    let array = object!(op.from);
                    set!(op.to, arena.read::<u32>(array.at(ARRAY_LENGTH)));
                }

                Op::New { to, class, bytes } => set!(to, allocate!(class, bytes.into())),
                Op::NewArray {
                    to,
                    length,
                    class,
                    element_bytes,
                } => {
                    let length: u32 = get!(length);
                    let array = allocate!(class, array_bytes(element_bytes, length));
                    arena.write(array.at(ARRAY_LENGTH), length);
                    set!(to, array);
                }
                Op::Cast {
                    object,
                    class,
                    ref mut passed,
                } => {
                    let object: Ref = get!(object);
                    let found: ClassId = arena.read(object.0);
                    if found != *passed && !object.is_null() {
                        require!(classes.is_subtype(found, class));
                        *passed = found;
                    }
                }
                Op::InstanceOf {
                    ref mut answer,
                    to,
                    object,
                    class,
                    ref mut asked,
                } => {
                    let object: Ref = get!(object);
                    let found: ClassId = arena.read(object.0);
                    if found != *asked && !object.is_null() {
                        (*asked, *answer) = (found, classes.is_subtype(found, class));
                    }
                    set!(to, u32::from(*answer && !object.is_null()));
                }
                Op::MonitorEnter { object } => {
                    let object = object!(object);
                    require!(thread.held.try_enter(arena, object));
                }
                Op::MonitorExit { object } => require!(thread.held.try_exit(arena, get!(object))),

                Op::CallStatic { base, entry } => call!(base, entry),
                Op::CallDirect { base, entry } => {
                    object!(base);
                    call!(base, entry)
                }
                Op::CallVirtual {
                    curiosity,
                    base,
                    method,
                    ref mut seen,
                    ref mut entry,
                } => {
                    let receiver = object!(base);
                    let class: ClassId = arena.read(receiver.0);
                    if class != *seen {
                        require!(curiosity == 0);
                        let Some(found) = dispatch.get(class, method) else {
                            break;
                        };
                        (*seen, *entry) = (class, found);
                    }
                    call!(base, *entry)
                }
                Op::CallFast {
                    has_receiver,
                    base,
                    path,
                    entry,
                } => {
                    require!(fuel > 0 && (!has_receiver || get!(base, u32) != 0));
                    if !fast_path!(path, base) {
                        call!(base, entry)
                    }
                    fuel -= 1;
                }
                Op::CallWithAppendix {
                    base,
                    appendix,
                    address,
                    entry,
                } => {
                    set!(appendix, arena.read::<Ref>(address));
                    call!(base, entry)
                }
                Op::TryFast { path } => {
                    if fast_path!(path, 0u16) {
                        leave!()
                    }
                }
                Op::ReturnVoid => leave!(),
                Op::Return { from } => {
                    set!(0, get!(from, u32));
                    leave!()
                }
                Op::ReturnWide { from } => {
                    set!(0, get!(from, u64));
                    leave!()
                }
                Op::Retry => {
                    leave!();
                    continue;
                }
                Op::Probe { counter } => self.counters.count(counter),
                Op::Hook { hook, .. } => require!(self.hooks.is_idle(hook)),

                Op::NewMultiArray { .. }
                | Op::Throw { .. }
                | Op::CallHandle { .. }
                | Op::CallMember { .. }
                | Op::Native { .. }
                | Op::NoBody
                | Op::Link(_)
                | Op::EndThread => break,
            }
            pc = unsafe { pc.add(1) };
        }
        Frame {
            pc: thread.pc,
            base: thread.base,
        } = frame!();
        self.state.clock.fuel = fuel;
        ops_begun > 1
    }
}

/// The index of the case with this key, or else of the default, which comes after them.
fn find_case(cases: &[Op], wanted: i32) -> usize {
    let key_of = |op: &Op| {
        if let Op::Case { key, .. } = op {
            *key
        } else {
            0
        }
    };
    cases
        .binary_search_by_key(&wanted, key_of)
        .unwrap_or(cases.len())
}
