//! The register code that the interpreter runs.
//!
//! A frame's registers are 32 bits wide: the local variables, and then the operand stack. A long or a double
//! takes two. A call's arguments lie in a row from `base`, where the callee's frame starts and its result lands.

use jarlab_program::bytecode::Dispatch;

use crate::classes::{ClassId, MethodId};

pub(crate) type Reg = u16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Unary {
    pub to: Reg,
    pub from: Reg,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Binary {
    pub to: Reg,
    pub left: Reg,
    pub right: Reg,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct WithInt {
    pub to: Reg,
    pub left: Reg,
    pub right: i32,
}

/// `by` counts ops from this one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    pub left: Reg,
    pub right: Reg,
    pub by: i32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct JumpOnInt {
    pub left: Reg,
    pub right: i32,
    pub by: i32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Access {
    pub value: Reg,
    pub object: Reg,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Global {
    pub value: Reg,
    pub address: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    pub value: Reg,
    pub array: Reg,
    pub index: Reg,
}

/// An instruction whose constant has yet to be resolved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub kind: SiteKind,
    pub constant: u16,
    /// The result, the value to store, or the base of the arguments.
    pub value: Reg,
    pub operand: Reg,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SiteKind {
    Constant,
    /// The mirror that a static synchronized method locks.
    OwnClass,
    GetStatic,
    PutStatic,
    GetField,
    PutField,
    Invoke(Dispatch),
    InvokeDynamic,
    New,
    NewArray,
    NewMultiArray(u8),
    Cast,
    InstanceOf,
}

/// Counts the passes through an op, at which compiled code can take over.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Heat {
    /// The interpreter stops here when this reaches 0.
    pub passes_left: u32,
    /// The compiler's number for the place, or 0 while it has none.
    pub place: u32,
}

/// No class has this id, so it is an empty cache.
pub(crate) const NO_CLASS: ClassId = ClassId(u32::MAX);

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Op {
    Nop,
    Move(Unary),
    MoveWide(Unary),
    /// The first move, and then the second.
    MoveTwo(Unary, Unary),
    Const {
        to: Reg,
        bits: u32,
    },
    ConstWide {
        to: Reg,
        bits: u64,
    },

    AddInt(Binary),
    SubtractInt(Binary),
    MultiplyInt(Binary),
    DivideInt(Binary),
    RemainderInt(Binary),
    ShiftLeftInt(Binary),
    ShiftRightInt(Binary),
    ShiftUnsignedInt(Binary),
    AndInt(Binary),
    OrInt(Binary),
    XorInt(Binary),
    AddConst(WithInt),
    MultiplyConst(WithInt),
    ShiftLeftConst(WithInt),
    ShiftRightConst(WithInt),
    ShiftUnsignedConst(WithInt),
    AndConst(WithInt),
    OrConst(WithInt),
    XorConst(WithInt),
    AddLong(Binary),
    SubtractLong(Binary),
    MultiplyLong(Binary),
    DivideLong(Binary),
    RemainderLong(Binary),
    ShiftLeftLong(Binary),
    ShiftRightLong(Binary),
    ShiftUnsignedLong(Binary),
    AndLong(Binary),
    OrLong(Binary),
    XorLong(Binary),
    AddFloat(Binary),
    SubtractFloat(Binary),
    MultiplyFloat(Binary),
    DivideFloat(Binary),
    RemainderFloat(Binary),
    AddDouble(Binary),
    SubtractDouble(Binary),
    MultiplyDouble(Binary),
    DivideDouble(Binary),
    RemainderDouble(Binary),
    NegateInt(Unary),
    NegateLong(Unary),
    NegateFloat(Unary),
    NegateDouble(Unary),

    IntToLong(Unary),
    IntToFloat(Unary),
    IntToDouble(Unary),
    IntToByte(Unary),
    IntToChar(Unary),
    IntToShort(Unary),
    LongToInt(Unary),
    LongToFloat(Unary),
    LongToDouble(Unary),
    FloatToInt(Unary),
    FloatToLong(Unary),
    FloatToDouble(Unary),
    DoubleToInt(Unary),
    DoubleToLong(Unary),
    DoubleToFloat(Unary),
    CompareLong(Binary),
    /// A comparison, with the result for NaN.
    CompareFloat(Binary, i8),
    CompareDouble(Binary, i8),

    Goto {
        by: i32,
    },
    /// Every jump backwards is one of these, and costs a step.
    Loop {
        by: i32,
        heat: Heat,
    },
    IfEqual(Jump),
    IfNotEqual(Jump),
    IfLess(Jump),
    IfNotLess(Jump),
    IfLongEqual(Jump),
    IfLongNotEqual(Jump),
    IfLongLess(Jump),
    IfLongNotLess(Jump),
    IfEqualConst(JumpOnInt),
    IfNotEqualConst(JumpOnInt),
    IfLessConst(JumpOnInt),
    IfNotLessConst(JumpOnInt),
    IfGreaterConst(JumpOnInt),
    IfNotGreaterConst(JumpOnInt),
    /// `count` cases follow, with consecutive keys, and then the default.
    TableSwitch {
        key: Reg,
        low: i32,
        count: u32,
    },
    /// `count` cases follow, sorted by key, and then the default.
    LookupSwitch {
        key: Reg,
        count: u32,
    },
    Case {
        key: i32,
        by: i32,
    },

    GetByte(Access),
    GetChar(Access),
    GetShort(Access),
    Get(Access),
    GetWide(Access),
    PutByte(Access),
    PutShort(Access),
    Put(Access),
    PutWide(Access),
    GetStaticByte(Global),
    GetStaticChar(Global),
    GetStaticShort(Global),
    GetStatic(Global),
    GetStaticWide(Global),
    PutStaticByte(Global),
    PutStaticShort(Global),
    PutStatic(Global),
    PutStaticWide(Global),
    LoadByte(Element),
    LoadChar(Element),
    LoadShort(Element),
    Load(Element),
    LoadWide(Element),
    StoreByte(Element),
    StoreShort(Element),
    Store(Element),
    StoreWide(Element),
    StoreReference(Element),
    Length(Unary),

    New {
        to: Reg,
        class: ClassId,
        bytes: u32,
    },
    NewArray {
        to: Reg,
        length: Reg,
        class: ClassId,
        element_bytes: u32,
    },
    NewMultiArray {
        base: Reg,
        dimensions: u8,
        class: ClassId,
    },
    /// `passed` is the last class that passed.
    Cast {
        object: Reg,
        class: ClassId,
        passed: ClassId,
    },
    InstanceOf {
        answer: bool,
        to: Reg,
        object: Reg,
        class: ClassId,
        asked: ClassId,
    },
    MonitorEnter {
        object: Reg,
    },
    MonitorExit {
        object: Reg,
    },
    Throw {
        exception: Reg,
    },

    CallStatic {
        base: Reg,
        entry: u32,
    },
    /// Checks the receiver for null.
    CallDirect {
        base: Reg,
        entry: u32,
    },
    CallVirtual {
        /// How many more changes of the receiver's class the compiler wants to hear of.
        curiosity: u8,
        base: Reg,
        method: MethodId,
        seen: ClassId,
        entry: u32,
    },
    /// Tries a fast path without a frame, and else calls.
    CallFast {
        has_receiver: bool,
        base: Reg,
        path: u16,
        entry: u32,
    },
    /// Passes the object at `address` as one more argument.
    CallWithAppendix {
        base: Reg,
        appendix: Reg,
        address: u32,
        entry: u32,
    },
    /// `MethodHandle.invokeBasic`.
    CallHandle {
        base: Reg,
    },
    /// `MethodHandle.linkToStatic` and its kin.
    CallMember {
        dispatch: Dispatch,
        base: Reg,
        member: Reg,
    },
    ReturnVoid,
    Return {
        from: Reg,
    },
    ReturnWide {
        from: Reg,
    },

    /// Starts a routine, and what follows its fast path.
    Enter(Heat),
    /// Starts a method that has a fast path, and returns if that succeeds.
    TryFast {
        path: u16,
    },
    Native {
        native: u32,
    },
    /// The body of an abstract method, or of a native one that this machine lacks.
    NoBody,
    Probe {
        counter: u32,
    },
    /// A hook, with the registers of the two values on top of the stack.
    Hook {
        hook: u32,
        top: Reg,
        under: Reg,
    },
    Link(Site),
    /// Where an upcall returns: goes back to the op that asked for it.
    Retry,
    EndThread,
}

const _: () = assert!(size_of::<Op>() == 16);

impl Op {
    pub fn heat_mut(&mut self) -> Option<&mut Heat> {
        match self {
            Op::Enter(heat) | Op::Loop { heat, .. } => Some(heat),
            _ => None,
        }
    }

    pub fn jump_mut(&mut self) -> Option<&mut i32> {
        use Op::*;
        match self {
            Goto { by } | Loop { by, .. } | Case { by, .. } => Some(by),
            IfEqual(it) | IfNotEqual(it) | IfLess(it) | IfNotLess(it) | IfLongEqual(it)
            | IfLongNotEqual(it) | IfLongLess(it) | IfLongNotLess(it) => Some(&mut it.by),
            IfEqualConst(it)
            | IfNotEqualConst(it)
            | IfLessConst(it)
            | IfNotLessConst(it)
            | IfGreaterConst(it)
            | IfNotGreaterConst(it) => Some(&mut it.by),
            _ => None,
        }
    }
}
