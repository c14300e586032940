//! Operators on plain values.

use std::cmp::Ordering;

use super::MAX_WEIGHT;
use crate::gradle::value::Value;
use crate::options::parse_level;

pub(super) fn verdict(truth: Option<bool>) -> Value {
    truth.map_or(Value::Unknown, Value::Bool)
}

/// Compares numbers, and releases of Java.
fn order(left: &Value, right: &Value) -> Option<Ordering> {
    let number = |value: &Value| parse_level(value.text()?).or_else(|| value.text()?.parse().ok());
    Some(number(left)?.cmp(&number(right)?))
}

pub(super) fn contains(whole: &Value, part: &Value) -> Option<bool> {
    match whole {
        Value::List(items) => items
            .iter()
            .try_fold(false, |found, it| Some(found || it.equals(part)?)),
        Value::Map(entries) => Some(entries.contains_key(part.text()?)),
        _ => Some(whole.text()?.contains(part.text()?)),
    }
}

pub(super) fn operate(left: Value, operator: &str, right: Value) -> Value {
    match (left, operator, right) {
        (left, "||" | "&&" | "?:", right) => match left.truth() {
            Some(_) => right,
            None if operator != "?:" && right.truth() == Some(operator == "||") => right,
            None => Value::Unknown,
        },
        (left, "==" | "===", right) => verdict(left.equals(&right)),
        (left, "!=" | "!==", right) => verdict(left.equals(&right).map(|it| !it)),
        (left, "<", right) => verdict(order(&left, &right).map(Ordering::is_lt)),
        (left, "<=", right) => verdict(order(&left, &right).map(Ordering::is_le)),
        (left, ">", right) => verdict(order(&left, &right).map(Ordering::is_gt)),
        (left, ">=", right) => verdict(order(&left, &right).map(Ordering::is_ge)),
        (left, "in", right) => verdict(contains(&right, &left)),
        (left, "to", right) => Value::entry(&left.spelling(), right),
        (Value::Map(entries), "+", Value::Map(more)) => {
            Value::Map(entries.into_iter().chain(more).collect())
        }
        (left @ Value::Text(_), "+", right @ Value::Object(_)) if left.is_file() => {
            Value::List(vec![left, right])
        }
        (left @ Value::Text(_), "+", right) if order(&left, &right).is_none() => {
            Value::Text(left.spelling() + &right.spelling())
        }
        (left @ (Value::List(_) | Value::Object(_)), "+", right) => Value::List(
            left.items()
                .into_iter()
                .chain(right.items())
                .cloned()
                .collect(),
        ),
        (Value::List(items), "-", right) if items.len() * right.items().len() < MAX_WEIGHT => {
            let gone = Value::List(right.items().into_iter().cloned().collect());
            let kept = items.into_iter().filter_map(|it| {
                contains(&gone, &it).map_or(Some(None), |is_gone| (!is_gone).then_some(Some(it)))
            });
            kept.collect::<Option<_>>()
                .map_or(Value::Unknown, Value::List)
        }
        _ => Value::Unknown,
    }
}
