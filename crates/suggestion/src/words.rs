//! Calls, values and outcomes as the words of messages. `Words.java` and `Player.java` are the other side.

use std::rc::Rc;

use jarlab_program::bytecode::Type;

use crate::outcome::{Getter, Outcome, Thrown};
use crate::scenario::{Call, Member, Value};

pub fn key_of(member: &Member) -> String {
    let kind = if member.has_receiver { "i" } else { "s" };
    [kind, &member.owner, &member.name, &member.descriptor].join("\t")
}

pub fn member_of(key: &str) -> Option<Rc<Member>> {
    let [kind, owner, name, descriptor] = Vec::from_iter(key.split('\t')).try_into().ok()?;
    Member::new(owner, name, descriptor, kind == "s")
}

pub fn write_call(call: &Call, words: &mut Vec<String>) {
    let parts = Vec::from_iter(call.operands.iter().flat_map(Value::parts));
    words.extend([key_of(&call.member), parts.len().to_string()]);
    words.extend(parts.into_iter().map(|part| match part {
        Value::Null => "N".to_owned(),
        Value::Whole(kind, number) => format!("{}{number}", kind.descriptor()),
        Value::Decimal(kind, bits) => format!("{}{}", kind.descriptor(), *bits as i64),
        Value::Text(text) => format!("T{text}"),
        Value::Class(name) => format!("K{name}"),
        Value::Constant(owner, name) => format!("E{owner}\t{name}"),
        Value::Array(element, elements) => format!("[{element}\t{}", elements.len()),
        Value::Result(index) => format!("R{index}"),
    }));
}

/// `None` for an object that no recorded call has given.
pub fn read_value<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Value> {
    let (letter, rest) = words.next()?.split_at_checked(1)?;
    Some(match letter {
        "N" => Value::Null,
        "T" => Value::text(rest),
        "Z" | "B" | "C" | "S" | "I" | "J" => Value::Whole(Type::of(letter), rest.parse().ok()?),
        "F" | "D" => Value::Decimal(Type::of(letter), rest.parse::<i64>().ok()? as u64),
        "K" => Value::Class(rest.into()),
        "R" => Value::Result(rest.parse().ok()?),
        "E" => (rest.split_once('\t')).map(|it| Value::Constant(it.0.into(), it.1.into()))?,
        "[" => {
            let (element, length) = rest.split_once('\t')?;
            let elements = (0..length.parse().ok()?).map(|_: usize| read_value(words));
            Value::Array(element.into(), elements.collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

/// One outcome for each call. The details of an exception follow it, each in a word of its own.
pub fn read_outcomes(words: &[String]) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    for word in words {
        match (word.strip_prefix('+'), outcomes.last_mut()) {
            (Some(detail), Some(Outcome::Threw(thrown))) => {
                thrown.details.extend(read_detail(detail));
            }
            _ => outcomes.push(read_outcome(word)),
        }
    }
    outcomes
}

fn read_detail(word: &str) -> Option<(Getter, Outcome)> {
    let [name, result, outcome] = Vec::from_iter(word.splitn(3, '\t')).try_into().ok()?;
    let getter = Getter {
        name: name.into(),
        result: result.into(),
    };
    Some((getter, read_outcome(outcome)))
}

fn read_outcome(word: &str) -> Outcome {
    let parts = word.get(1..).and_then(|it| it.split_once('\t'));
    match (word.chars().next(), parts) {
        (Some('o'), Some((class, face))) => Outcome::Object(class.into(), face.into()),
        (Some(kind @ ('e' | 'x')), Some((class, message))) => Outcome::Threw(Thrown {
            class: class.into(),
            message: message.strip_prefix('T').map(Rc::from),
            is_crash: kind == 'e',
            details: Vec::new(),
        }),
        _ => read_value(&mut std::iter::once(word)).map_or(Outcome::Unfit, Outcome::Gave),
    }
}
