//! Returns a fixed value of the method's type. The value that was to be returned is still computed.

use jarlab_program::bytecode::descriptor::{MethodDescriptor, class_name};
use jarlab_program::bytecode::{Constant, Dispatch, Instruction as I, Shuffle, Type};
use jarlab_program::names::last_name;

use super::{switched, tested};
use crate::Operator;
use crate::catalogue::classes::{Class, STREAM};
use crate::catalogue::code::{ClassCode, MethodCode, Operation, on_stack};
use crate::catalogue::edit::{Edit, NewConstants};
use crate::catalogue::filters::throwables::is_under_checked_catch;
use crate::catalogue::source::Spelling;

const COLLECTIONS: &str = "java/util/Collections";

/// A method's result, and the class and the method that make an empty one, with its own result.
const EMPTY: [(&str, [&str; 3]); 7] = [
    (
        "java/util/List",
        [COLLECTIONS, "emptyList", "java/util/List"],
    ),
    (
        "java/util/Collection",
        [COLLECTIONS, "emptyList", "java/util/List"],
    ),
    (
        "java/lang/Iterable",
        [COLLECTIONS, "emptyList", "java/util/List"],
    ),
    ("java/util/Set", [COLLECTIONS, "emptySet", "java/util/Set"]),
    ("java/util/Map", [COLLECTIONS, "emptyMap", "java/util/Map"]),
    (
        "java/util/Optional",
        ["java/util/Optional", "empty", "java/util/Optional"],
    ),
    (STREAM, [STREAM, "empty", STREAM]),
];

#[derive(Clone, Copy, PartialEq)]
enum Fixed {
    /// 0 or 1.
    Primitive(Type, u8),
    Boxed(Type, u8),
    EmptyString,
    Empty([&'static str; 3]),
    Null,
}

pub fn edits(code: &ClassCode, operation: &Operation) -> Vec<Edit> {
    let (I::Return(_), (method, at)) = (&operation.instruction, operation.sites[0]) else {
        return Vec::new();
    };
    let (class, definition) = (code.class, &code.class.methods[method]);
    let Ok(descriptor) = MethodDescriptor::parse(&definition.descriptor) else {
        return Vec::new();
    };
    let tables = ["RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"];
    let annotations = || {
        tables
            .iter()
            .flat_map(|it| class.annotations_in(&definition.attributes, it))
    };
    let mut choices = choices(descriptor.result);
    choices.retain(|&(_, fixed)| {
        let is_ruled_out = fixed == Fixed::Null && annotations().any(|it| it.ends_with("NotNull;"));
        !is_ruled_out && !is_returned_anyway(class, code.method(method), at, fixed)
    });
    // The `return` itself lies behind its `try`.
    let body = code.method(method);
    let made = body
        .producer(at, 0)
        .and_then(|it| before_variable(body, it));
    let is_under_catch =
        is_under_checked_catch(code.classes, body, made.unwrap_or(at.saturating_sub(1)));
    let edit = |(operator, fixed): (Operator, Fixed)| {
        let (of, mut constants) = (Type::of(descriptor.result), NewConstants::of(class));
        let mut with = vec![I::Shuffle(Shuffle::Pop(of.slots()))];
        with.extend(fixed.instructions(&mut constants));
        with.push(operation.instruction.clone());
        let words = ["return value", &fixed.text()];
        let mut edit =
            switched(code, operation, operator, words, |_| with.clone()).using(constants);
        if is_under_catch {
            edit.spelling = Spelling::ReturnUnderCatch(operation.clone());
        }
        match fixed {
            Fixed::Primitive(_, fixed) => {
                tested(edit, [Type::Void, of], move |_, it| it != u64::from(fixed))
            }
            Fixed::Null => tested(edit, [Type::Void, of], |_, it| it != 0),
            _ => tested(edit, [Type::Void, of], |_, _| true),
        }
    };
    choices.into_iter().map(edit).collect()
}

fn choices(result: &str) -> Vec<(Operator, Fixed)> {
    use Operator::{ReturnEmpty, ReturnFalse, ReturnNull, ReturnTrue, ReturnZero};

    let both = |fixed: fn(Type, u8) -> Fixed| {
        vec![
            (ReturnTrue, fixed(Type::Boolean, 1)),
            (ReturnFalse, fixed(Type::Boolean, 0)),
        ]
    };
    let name = class_name(result);
    let unboxed = Type::PRIMITIVES.into_iter().find(|it| it.wrapper() == name);
    vec![match (Type::of(result), unboxed) {
        (Type::Boolean, _) => return both(Fixed::Primitive),
        (Type::Reference, Some(Type::Boolean)) => return both(Fixed::Boxed),
        (Type::Reference, None | Some(Type::Void | Type::Byte)) => {
            match EMPTY.iter().find(|it| it.0 == name) {
                Some(&(_, maker)) => (ReturnEmpty, Fixed::Empty(maker)),
                None if name == "java/lang/String" => (ReturnEmpty, Fixed::EmptyString),
                None => (ReturnNull, Fixed::Null),
            }
        }
        (Type::Reference, Some(of)) => (ReturnEmpty, Fixed::Boxed(of, 0)),
        (of, _) => (ReturnZero, Fixed::Primitive(of, 0)),
    }]
}

fn number(of: Type, value: u8) -> I {
    match on_stack(of.descriptor()) {
        Type::Long => I::Long(value.into()),
        Type::Float => I::Float(value.into()),
        Type::Double => I::Double(value.into()),
        _ => I::Int(value.into()),
    }
}

impl Fixed {
    fn instructions(self, constants: &mut NewConstants) -> Vec<I> {
        let call = |index| I::Invoke(Dispatch::Static, index);
        match self {
            Fixed::Primitive(of, value) => vec![number(of, value)],
            Fixed::Boxed(of, value) => {
                let descriptor = format!("({})L{};", of.descriptor(), of.wrapper());
                vec![
                    number(of, value),
                    call(constants.member(of.wrapper(), "valueOf", &descriptor)),
                ]
            }
            Fixed::EmptyString => {
                let text = constants.add(Constant::Text("".into()));
                vec![I::Constant(constants.add(Constant::String(text)))]
            }
            Fixed::Empty([owner, name, result]) => {
                vec![call(constants.member(
                    owner,
                    name,
                    &format!("()L{result};"),
                ))]
            }
            Fixed::Null => vec![I::Null],
        }
    }

    fn text(self) -> String {
        match self {
            Fixed::Primitive(Type::Boolean, value) | Fixed::Boxed(Type::Boolean, value) => {
                (value == 1).to_string()
            }
            Fixed::Boxed(Type::Long, _) => "0L".to_owned(),
            Fixed::Boxed(Type::Float, _) => "0f".to_owned(),
            Fixed::Boxed(Type::Double, _) => "0d".to_owned(),
            Fixed::Primitive(..) | Fixed::Boxed(..) => "0".to_owned(),
            Fixed::EmptyString => "\"\"".to_owned(),
            Fixed::Empty([owner, name, _]) => {
                format!("{}.{name}()", last_name(owner))
            }
            Fixed::Null => "null".to_owned(),
        }
    }
}

fn is_returned_anyway(class: &Class, code: &MethodCode, at: u32, fixed: Fixed) -> bool {
    let Some(made) = code
        .producer(at, 0)
        .and_then(|it| before_variable(code, it))
    else {
        return false;
    };
    let (instruction, member) = (
        code.instruction(made),
        code.use_at(made).map(|it| &it.member),
    );
    let is_named =
        |owner: &str, name: &str| member.is_some_and(|it| &*it.owner == owner && &*it.name == name);
    match fixed {
        Fixed::Primitive(of, value) => *instruction == number(of, value),
        Fixed::Boxed(of, value) => {
            let argument = code.producer(made, 0).map(|it| code.instruction(it));
            is_named(of.wrapper(), "valueOf") && argument == Some(&number(of, value))
                || is_named(of.wrapper(), ["FALSE", "TRUE"][usize::from(value)])
        }
        Fixed::EmptyString => matches!(*instruction, I::Constant(index)
            if matches!(*class.pool.get(index), Constant::String(text) if class.pool.text(text).is_ok_and(|it| it.is_empty()))),
        Fixed::Empty([owner, name, result]) => {
            let takes_nothing = member.is_some_and(|it| it.descriptor.starts_with("()"));
            takes_nothing && (is_named(owner, name) || is_named(result, "of"))
        }
        Fixed::Null => *instruction == I::Null,
    }
}

/// A value that is returned from a `try` waits in a variable, for the `finally` block.
fn before_variable(code: &MethodCode, made: u32) -> Option<u32> {
    let I::Load(of, local) = *code.instruction(made) else {
        return Some(made);
    };
    let assigns = |&at: &u32| matches!(*code.instruction(at), I::Store(_, it) | I::Increment(it, _) if it == local);
    let store = (0..made).rev().find(assigns)?;
    let comes_from_outside = |at: u32| {
        !(store..made).contains(&at)
            && code
                .instruction(at)
                .targets()
                .any(|it| store < it && it <= made)
    };
    let is_the_only_way = !(0..code.len()).any(comes_from_outside)
        && (code.body.handlers.iter())
            .all(|it| it.start > store || !(store..=made).contains(&it.target));
    (*code.instruction(store) == I::Store(of, local) && is_the_only_way)
        .then(|| code.producer(store, 0))?
}
