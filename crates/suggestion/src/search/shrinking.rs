//! Takes out of a scenario all that its difference does not need.

use super::trial::{Difference, Trial};
use crate::scenario::{Scenario, Value};

const MOST_ROUNDS: usize = 24;
/// A shorter text stays as the project's test has it.
const READABLE_LETTERS: usize = 40;
const READABLE_ELEMENTS: usize = 3;

pub async fn shrink(trial: &mut Trial<'_>, mut best: Difference) -> Difference {
    for _ in 0..MOST_ROUNDS {
        let mut smaller = smaller_than(&best.scenario);
        smaller.sort_by_cached_key(size_of);
        smaller.dedup();
        smaller.retain(|it| size_of(it) < size_of(&best.scenario));
        if smaller.is_empty() {
            break;
        }
        let mut holding = trial
            .check(&Vec::from_iter(&smaller))
            .await
            .into_iter()
            .flatten();
        match holding.find(|it| it.assertion.rank() <= best.assertion.rank()) {
            Some(found) => best = found,
            None => break,
        }
    }
    best
}

/// About the length of its source. A `null` counts for more, since a reader has to ask what it means.
pub fn size_of(scenario: &Scenario) -> usize {
    let letters = |value: &Value| match value {
        Value::Text(text) => 2 + text.len(),
        Value::Whole(_, number) => 2 + number.unsigned_abs().checked_ilog10().unwrap_or(0) as usize,
        Value::Null => 15,
        _ => 4,
    };
    30 * scenario.0.len() + scenario.literals().map(letters).sum::<usize>()
}

fn smaller_than(scenario: &Scenario) -> Vec<Scenario> {
    let last = scenario.0.len() - 1;
    let mut smaller = Vec::new();
    for index in 0..last {
        // Only what the last call needs, and one call more; all but this call; and all from this call on.
        smaller.push(scenario.slice(|it| it == last || it == index));
        smaller.push(without(scenario, index));
        smaller.push(scenario.slice(|it| it > index));
    }
    for (index, call) in scenario.0.iter().enumerate() {
        for (operand, value) in call.operands.iter().enumerate() {
            for shorter in shorter_than(value) {
                let mut changed = scenario.clone();
                changed.0[index].operands[operand] = shorter;
                smaller.push(changed);
            }
        }
    }
    smaller
}

/// In a chain of calls on one object, the next call takes the receiver of the one that goes.
fn without(scenario: &Scenario, index: usize) -> Scenario {
    let call = &scenario.0[index];
    let stand_in = call
        .receiver()
        .filter(|&it| scenario.0[it].member.result == call.member.result);
    let calls = scenario
        .0
        .iter()
        .map(|it| it.renumbered(|old| stand_in.filter(|_| old == index).unwrap_or(old)));
    Scenario(calls.collect()).slice(|it| it != index)
}

fn shorter_than(value: &Value) -> Vec<Value> {
    match value {
        Value::Text(text) if text.len() > READABLE_LETTERS => {
            // Whole lines go, so that the rest stays readable.
            let pieces = match text.trim_end().contains('\n') {
                true => Vec::from_iter(text.split_inclusive('\n')),
                false => Vec::from_iter(text.split_inclusive(|_| true)),
            };
            without_parts(&pieces)
                .iter()
                .map(|it| Value::text(&it.concat()))
                .collect()
        }
        Value::Array(element, elements) if elements.len() > READABLE_ELEMENTS => {
            let parts = without_parts(elements).into_iter();
            parts.map(|it| Value::Array(element.clone(), it)).collect()
        }
        _ => Vec::new(),
    }
}

/// Without each half, each quarter, and so on.
fn without_parts<T: Clone>(all: &[T]) -> Vec<Vec<T>> {
    let cuts = [2, 4, 8, 16].into_iter().flat_map(|parts| {
        (0..parts).map(move |it| (it * all.len() / parts, (it + 1) * all.len() / parts))
    });
    cuts.map(|(start, end)| [&all[..start], &all[end..]].concat())
        .collect()
}
