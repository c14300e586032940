//! Tests, returns and calls into the JDK that a compiler adds to its user's statements.

use jarlab_program::bytecode::{Comparands, Constant, Instruction as I, MemberDefinition, Type};
use rustc_hash::FxHashSet;

use super::{ClassCode, MethodCode, generated, scaffolding};
use crate::catalogue::classes::Class;

impl ClassCode<'_> {
    pub fn is_compilers_own(&self, method: usize, at: u32) -> bool {
        let code = self.method(method);
        let found = || find(self.class, &self.class.methods[method], code);
        code.control.get_or_init(found).contains(&at)
    }
}

fn find(class: &Class, method: &MemberDefinition, code: &MethodCode) -> FxHashSet<u32> {
    if generated::is_of_every_enum(class, method) || generated::is_of_every_record(method, code) {
        return (0..code.len()).collect();
    }
    let mut found = FxHashSet::default();
    resource_checks(code, &mut found);
    for at in 0..code.len() {
        let uses = |name: &str| code.use_at(at).is_some_and(|it| &*it.member.name == name);
        let starts_assertions =
            code.calls(at, "desiredAssertionStatus") && code.initialisers.contains(&at);
        // A record pattern tests `true` for each component that cannot fail to match.
        let is_constant_test = matches!(code.instruction(at), I::Int(_))
            && matches!(
                code.instruction(at + 1),
                I::If(_, Comparands::IntAndZero, _)
            )
            && code.producer(at + 1, 0) == Some(at);
        if uses("$assertionsDisabled") || starts_assertions || is_constant_test {
            found.insert(at + 1);
        }
        let is_kotlins =
            (code.use_at(at)).is_some_and(|it| it.member.owner.starts_with("kotlin/jvm/internal/"));
        if is_kotlins || uses("$closeResource") {
            found.insert(at);
        }
        found.extend(iterator_test(code, at).or_else(|| array_test(code, at)));
        string_switch(class, code, at, &mut found);
    }
    found
}

/// That of `for (x : iterable)`. A loop that is written out takes its next element on another line.
fn iterator_test(code: &MethodCode, at: u32) -> Option<u32> {
    let [iterator, has_next, next] = scaffolding::for_each_calls(code, at)?;
    let line = |at: u32| code.body.lines[at as usize];
    let is_header = line(next) <= line(iterator) || line(next) == line(has_next);
    is_header.then_some(has_next + 1)
}

/// That of `for (x : array)`, which keeps the length and then counts from 0.
fn array_test(code: &MethodCode, at: u32) -> Option<u32> {
    let [
        I::Length,
        &I::Store(_, length),
        I::Int(0),
        &I::Store(_, index),
        next,
    ] = [0, 1, 2, 3, 4].map(|nth| code.instruction(at + nth))
    else {
        return None;
    };
    // ecj tests at the bottom.
    let test = if let &I::Goto(test) = next {
        test
    } else {
        at + 4
    };
    let loads = |at: u32, local: u16| *code.instruction(at) == I::Load(Type::Int, local);
    let keeps_array = |back: u32| {
        at >= back && matches!(code.instruction(at - back), I::Store(Type::Reference, _))
    };
    let is_one_line = code.body.lines.get(at as usize) == code.body.lines.get(at as usize + 3);
    (loads(test, index)
        && loads(test + 1, length)
        && (keeps_array(1) || keeps_array(2))
        && is_one_line)
        .then_some(test + 2)
}

/// A switch on the hash code, whose cases try the strings that have it.
fn string_switch(class: &Class, code: &MethodCode, at: u32, found: &mut FxHashSet<u32>) {
    let (true, I::Switch { cases, .. }) = (code.calls(at, "hashCode"), code.instruction(at + 1))
    else {
        return;
    };
    let mut waiting: Vec<u32> = cases.iter().map(|it| it.1).collect();
    while let Some(case) = waiting.pop() {
        if let [I::Load(..), &I::Constant(text), _, &I::If(_, _, target)] =
            [0, 1, 2, 3].map(|nth| code.instruction(case + nth))
            && matches!(class.pool.get(text), Constant::String(_))
            && code.calls(case + 2, "equals")
            && found.insert(case + 2)
        {
            found.insert(case + 3);
            waiting.extend([target, case + 4]);
        }
    }
}

/// Try-with-resources tests its resource, and before Java 11 the exception, for null.
fn resource_checks(code: &MethodCode, found: &mut FxHashSet<u32>) {
    let mut closings = FxHashSet::default();
    scaffolding::resource_closings(code, &mut closings);
    let earlier = |at: u32, back: u32| at.checked_sub(back).map(|it| (it, code.instruction(it)));
    let test = |at: u32, back: u32, of: Comparands| match earlier(at, back) {
        Some((test, &I::If(_, comparands, _))) if comparands == of => Some(test),
        _ => None,
    };
    for &close in &closings {
        let mut tests = Vec::new();
        for back in [2, 4] {
            let Some(test) = test(close, back, Comparands::ReferenceAndNull) else {
                break;
            };
            tests.push(test);
            if earlier(test, 1).map(|it| it.1) == earlier(close, 1).map(|it| it.1) {
                found.extend(&tests);
            }
        }
    }
    for at in (0..code.len()).filter(|&at| !closings.is_empty() && code.calls(at, "addSuppressed"))
    {
        // ecj first makes sure that there are two exceptions.
        let differ = test(at, 3, Comparands::References);
        let starts_handler = |it: (u32, _)| {
            code.body
                .handlers
                .iter()
                .any(|handler| handler.target == it.0)
        };
        if differ.is_some() || earlier(at, 3).is_some_and(starts_handler) {
            let is_first = differ.and(test(at, 9, Comparands::ReferenceAndNull));
            found.extend([Some(at), differ, is_first].into_iter().flatten());
        }
    }
}
