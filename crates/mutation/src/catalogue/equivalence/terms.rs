//! Symbolic values and steps. Two that are built alike are one term.

use jarlab_program::bytecode::{Dispatch, MemberReference, Name, Operator, Type};
use rustc_hash::FxHashMap;

/// A term's parts have lower numbers than it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    /// An `int` or a `long`.
    Integer(Type, i64),
    /// By its bits, as a `double`.
    Real(Type, u64),
    Null,
    Text(Vec<u16>),
    ClassObject(Name),
    /// Anything at all, such as a variable where the proof starts.
    Unknown(usize),
    Arithmetic(Operator, Type),
    Negate(Type),
    Convert(Type, Type),
    Compare(Type, i8),
    InstanceOf(Name),
    /// Of an array or a string.
    Length,
    /// These two have the latest step that could write as their first part.
    Field(MemberReference),
    Element,

    // The checks, which throw or do nothing.
    NotNull,
    NotZero,
    InBounds,
    Cast(Name),
    /// The class may be missing.
    Resolve(Name),

    // The steps that anything can follow from.
    Initialise(Name),
    New(Name),
    NewArray(Name),
    Read(MemberReference),
    Write(MemberReference),
    WriteElement,
    Call(Dispatch, MemberReference),
    /// A call site of a class's pool. Each instruction links its own, which shows unless it only joins strings.
    Dynamic(Name, u16, Option<u32>),
    Lock,
    Unlock,
    Return,
    Throw,

    /// The steps so far, one more, and the guard around it.
    Then,
    /// Of the last of some steps. Two results can be equal where the steps are not.
    Result,
    /// The method's handlers that are in force, with the variables that they would see.
    Guard(Vec<usize>),
}

#[derive(Default)]
pub struct Terms {
    all: Vec<(Head, Vec<Term>)>,
    known: FxHashMap<(Head, Vec<Term>), Term>,
}

impl Terms {
    pub fn of(&mut self, head: Head, parts: &[Term]) -> Term {
        let entry = self.known.entry((head, parts.to_vec()));
        *entry.or_insert_with_key(|key| {
            self.all.push(key.clone());
            Term(self.all.len() as u32 - 1)
        })
    }

    pub fn get(&self, term: Term) -> (&Head, &[Term]) {
        let (head, parts) = &self.all[term.0 as usize];
        (head, parts)
    }

    /// An `int` wraps around.
    pub fn integer(&mut self, of: Type, value: i64) -> Term {
        let value = if of == Type::Int {
            (value as i32).into()
        } else {
            value
        };
        self.of(Head::Integer(of, value), &[])
    }

    pub fn value(&self, term: Term) -> Option<i64> {
        match self.get(term).0 {
            Head::Integer(_, value) => Some(*value),
            _ => None,
        }
    }

    pub fn negated(&mut self, of: Type, term: Term) -> Term {
        match self.value(term) {
            Some(value) => self.integer(of, value.wrapping_neg()),
            None => self.of(Head::Negate(of), &[term]),
        }
    }

    /// Applies only the laws that hold for every value, with overflow, NaN and the two zeros.
    pub fn arithmetic(&mut self, operator: Operator, of: Type, left: Term, right: Term) -> Term {
        use Operator::*;

        let is_integer = matches!(of, Type::Int | Type::Long);
        let is_real_one = *self.get(right).0 == Head::Real(of, 1f64.to_bits());
        match (operator, self.value(left), self.value(right)) {
            (Multiply | Divide, ..) if is_real_one => left,
            (
                Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightUnsigned,
                _,
                Some(0),
            )
            | (Multiply | Divide, _, Some(1)) => left,
            (Multiply | Divide, _, Some(-1)) => self.negated(of, left),
            (Add, Some(left), Some(right)) => self.integer(of, left.wrapping_add(right)),
            (Subtract, Some(left), Some(right)) => self.integer(of, left.wrapping_sub(right)),
            (Multiply, Some(left), Some(right)) => self.integer(of, left.wrapping_mul(right)),
            (Subtract | Xor, ..) if is_integer && left == right => self.integer(of, 0),
            _ => self.of(Head::Arithmetic(operator, of), &[left, right]),
        }
    }
}
