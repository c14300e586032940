//! Finds the field initialisers and initialiser blocks, which are copied into each constructor after `super()`.
//!
//! Initialisers use no parameter, are the same in every constructor, and have lines outside the constructor's own.

use std::ops::{Range, RangeInclusive};

use jarlab_program::bytecode::authorship::is_alike;
use jarlab_program::bytecode::descriptor::MethodDescriptor;
use jarlab_program::bytecode::{Instruction, MemberDefinition};

use rustc_hash::FxHashMap;

use super::{Access, MethodCode};
use crate::catalogue::classes::Class;

pub fn mark(class: &Class, methods: &mut [Option<MethodCode>]) {
    let mut constructors = Vec::new();
    for (method, code) in class.methods.iter().zip(methods) {
        match (&*method.name, code) {
            ("<clinit>", Some(code)) => code.initialisers = 0..code.len(),
            ("<init>", Some(code)) => {
                if let Some(range) = candidates(class, method, code) {
                    code.initialisers = range;
                    constructors.push(code);
                }
            }
            _ => {}
        }
    }
    let Some(first) = constructors.first() else {
        return;
    };
    let shared_with = |other: &MethodCode| {
        let pairs = first.initialisers.clone().zip(other.initialisers.clone());
        pairs
            .take_while(|&(at, other_at)| {
                is_alike(first, at, other, other_at)
                    && first.body.lines[at as usize] == other.body.lines[other_at as usize]
            })
            .count() as u32
    };
    let mut length = constructors
        .iter()
        .map(|it| shared_with(it))
        .min()
        .unwrap_or(0);
    // Back to the end of a whole statement.
    while length > 0
        && first
            .flow
            .operand(first.initialisers.start + length, 0)
            .is_some()
    {
        length -= 1;
    }
    for code in constructors {
        code.initialisers.end = code.initialisers.start + length;
    }
}

/// The call of `super(…)` or `this(…)`.
pub fn chained_call(code: &MethodCode) -> Option<u32> {
    (0..code.len()).find(|&at| code.calls(at, "<init>") && code.is_on_this(at))
}

/// `None` for a constructor that leaves the initialisers to another.
fn candidates(class: &Class, method: &MemberDefinition, code: &MethodCode) -> Option<Range<u32>> {
    let call = chained_call(code).filter(|&at| {
        code.use_at(at)
            .is_some_and(|it| it.member.owner != class.name)
    })?;
    let parameters = 1..=MethodDescriptor::parse(&method.descriptor).ok()?.slots() as u16;
    let own_lines = own_lines(code, call);
    // An anonymous class has no constructor of its author's, and its parameters are captured variables.
    let is_anonymous = class.is_anonymous();
    let is_own = |&at: &u32| match (code.instruction(at), &own_lines) {
        (Instruction::Return(_), _) => true,
        _ if is_anonymous => false,
        (_, Some(lines)) => lines.contains(&code.body.lines[at as usize]),
        (Instruction::Load(_, local), None) => {
            parameters.contains(local) && !is_captured(code, call, *local)
        }
        _ => false,
    };
    Some(call + 1..(call + 1..code.len()).find(is_own).unwrap_or(code.len()))
}

/// Whether a parameter is an outer instance or a captured variable, which are stored before `super()`.
fn is_captured(code: &MethodCode, call: u32, parameter: u16) -> bool {
    (1..call).any(|at| code.use_at(at).is_some_and(|it| it.access == Access::Write) && matches!(code.instruction(at - 1), Instruction::Load(_, local) if *local == parameter))
}

/// `None` where lines don't tell: there are none, or all are one, or the constructor is implicit and so has no
/// closing brace with a line of its own.
fn own_lines(code: &MethodCode, call: u32) -> Option<RangeInclusive<u16>> {
    let lines = &code.body.lines;
    let first = *lines[..=call as usize].iter().min()?;
    let &[before_last, last] = lines.last_chunk()?;
    let ends_without_brace = matches!(code.body.instructions.last()?, Instruction::Return(_))
        && last == before_last
        && last != first;
    (!ends_without_brace && lines.iter().any(|&it| it != first)).then_some(first..=last)
}

pub struct Declaration {
    /// The statement's first instruction.
    pub start: u32,
    pub write: u32,
    /// Among the class's fields.
    pub field: usize,
}

/// The writes that are, or may be, the `= value` of a field's declaration: statements outside any branch or
/// `try` that assign a field for the first time. Such a statement in an initialiser block compiles to the same.
pub fn declarations(class: &Class, code: &MethodCode) -> Vec<Declaration> {
    let mut unwritten: FxHashMap<_, _> = match code.initialisers.is_empty() {
        true => FxHashMap::default(),
        false => class
            .fields
            .iter()
            .enumerate()
            .map(|(index, field)| (&field.name, index))
            .collect(),
    };
    let (mut found, mut furthest_jump) = (Vec::new(), 0);
    for at in code.initialisers.clone() {
        furthest_jump = code.instruction(at).targets().fold(furthest_jump, u32::max);
        let Some(write) = code
            .use_at(at)
            .filter(|it| it.access == Access::Write && it.member.owner == class.name)
        else {
            continue;
        };
        let is_own = if code.is_static {
            !write.has_receiver
        } else {
            code.is_on_this(at)
        };
        let is_guarded = code
            .body
            .handlers
            .iter()
            .any(|it| (it.start..it.end).contains(&at));
        let ends_statement = code.flow.operand(at + 1, 0).is_none();
        if is_own
            && ends_statement
            && furthest_jump <= at
            && !is_guarded
            && let Some(field) = unwritten.remove(&write.member.name)
        {
            let start = code
                .flow
                .start_of_operands(&code.body, at, write.operand_slots);
            found.push(Declaration {
                start,
                write: at,
                field,
            });
        }
    }
    found
}
