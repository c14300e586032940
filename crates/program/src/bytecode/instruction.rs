//! The instruction set, with its short forms, wide forms and per-type forms merged.

/// A primitive type, or any class or array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Float,
    Long,
    Double,
    Void,
    Reference,
}

impl Type {
    pub const PRIMITIVES: [Type; 9] = [
        Type::Boolean,
        Type::Byte,
        Type::Char,
        Type::Short,
        Type::Int,
        Type::Float,
        Type::Long,
        Type::Double,
        Type::Void,
    ];

    /// The type of a field descriptor, or of `V`.
    pub fn of(descriptor: &str) -> Type {
        let mut primitives = Type::PRIMITIVES.into_iter();
        let found = primitives.find(|it| it.descriptor() == descriptor);
        found.unwrap_or(Type::Reference)
    }

    pub fn descriptor(self) -> &'static str {
        [
            "Z",
            "B",
            "C",
            "S",
            "I",
            "F",
            "J",
            "D",
            "V",
            "Ljava/lang/Object;",
        ][self as usize]
    }

    pub fn keyword(self) -> &'static str {
        [
            "boolean", "byte", "char", "short", "int", "float", "long", "double", "void", "object",
        ][self as usize]
    }

    /// The class that boxes the type.
    pub fn wrapper(self) -> &'static str {
        match self {
            Type::Boolean => "java/lang/Boolean",
            Type::Byte => "java/lang/Byte",
            Type::Char => "java/lang/Character",
            Type::Short => "java/lang/Short",
            Type::Int => "java/lang/Integer",
            Type::Float => "java/lang/Float",
            Type::Long => "java/lang/Long",
            Type::Double => "java/lang/Double",
            Type::Void => "java/lang/Void",
            Type::Reference => "java/lang/Object",
        }
    }

    /// How many local variables a value takes.
    pub fn slots(self) -> u16 {
        match self {
            Type::Void => 0,
            Type::Long | Type::Double => 2,
            _ => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
}

impl Operator {
    pub fn sign(self) -> &'static str {
        ["+", "-", "*", "/", "%", "<<", ">>", ">>>", "&", "|", "^"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
}

impl Condition {
    pub const ALL: [Condition; 6] = [
        Condition::Equal,
        Condition::NotEqual,
        Condition::Less,
        Condition::GreaterOrEqual,
        Condition::Greater,
        Condition::LessOrEqual,
    ];

    pub fn sign(self) -> &'static str {
        ["==", "!=", "<", ">=", ">", "<="][self as usize]
    }

    /// The ordering that differs only for equal values. An equality stays as it is.
    pub fn shifted(self) -> Condition {
        Condition::ALL[[0, 1, 5, 4, 3, 2][self as usize]]
    }

    pub fn negated(self) -> Condition {
        Condition::ALL[self as usize ^ 1]
    }
}

/// What a conditional jump compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparands {
    IntAndZero,
    Ints,
    ReferenceAndNull,
    References,
}

/// Sizes are in slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shuffle {
    Pop(u16),
    /// Copies the `top` slots to below the `under` slots beneath them.
    Duplicate {
        top: u16,
        under: u16,
    },
    Swap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dispatch {
    Virtual,
    Special,
    Static,
    Interface,
}

/// A jump's target is the index of an instruction. A bare `u16` is a pool index or a local variable.
#[derive(Clone, Debug, PartialEq)]
pub enum Instruction {
    Nop,
    Null,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Constant(u16),
    Load(Type, u16),
    Store(Type, u16),
    Increment(u16, i16),
    /// Arrays of `boolean` are read and written as `Byte`.
    LoadElement(Type),
    StoreElement(Type),
    Shuffle(Shuffle),
    Arithmetic(Operator, Type),
    Negate(Type),
    Convert(Type, Type),
    /// A comparison, with the result for NaN.
    Compare(Type, i8),
    If(Condition, Comparands, u32),
    Goto(u32),
    Jsr(u32),
    Ret(u16),
    Switch {
        cases: Box<[(i32, u32)]>,
        default: u32,
    },
    Return(Type),
    GetStatic(u16),
    PutStatic(u16),
    GetField(u16),
    PutField(u16),
    Invoke(Dispatch, u16),
    InvokeDynamic(u16),
    New(u16),
    NewPrimitiveArray(Type),
    NewArray(u16),
    /// A new array, with the number of lengths given.
    NewMultiArray(u16, u8),
    Length,
    Throw,
    Cast(u16),
    InstanceOf(u16),
    MonitorEnter,
    MonitorExit,
}

impl Instruction {
    /// Whether the next instruction may run after this one. A `Jsr` comes back to it.
    pub fn falls_through(&self) -> bool {
        use Instruction::{Goto, Ret, Return, Switch, Throw};
        !matches!(self, Goto(_) | Ret(_) | Switch { .. } | Return(_) | Throw)
    }

    /// Where the instruction may jump. A switch's default comes first, and a target may repeat.
    pub fn targets(&self) -> impl Iterator<Item = u32> {
        let (first, cases) = match self {
            Instruction::If(_, _, target)
            | Instruction::Goto(target)
            | Instruction::Jsr(target) => (Some(*target), &[][..]),
            Instruction::Switch { cases, default } => (Some(*default), &cases[..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(cases.iter().map(|case| case.1))
    }

    pub fn targets_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        let (first, cases) = match self {
            Instruction::If(_, _, target)
            | Instruction::Goto(target)
            | Instruction::Jsr(target) => (Some(target), &mut [][..]),
            Instruction::Switch { cases, default } => (Some(default), &mut cases[..]),
            _ => (None, &mut [][..]),
        };
        first
            .into_iter()
            .chain(cases.iter_mut().map(|case| &mut case.1))
    }
}
