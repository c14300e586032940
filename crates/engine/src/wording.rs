//! Phrases that both front ends use.

pub use jarlab_program::names::{package_of, simple_name};

use jarlab_order::planning::Strategy;
use jarlab_program::bytecode::descriptor::short_signature;

use crate::mutating::{MutantId, MutantList};

/// `1,234`
pub fn number(value: usize) -> String {
    let digits = value.to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join(",")
}

/// `1 class`, `2 classes`, `3 dependencies`
pub fn count(value: usize, noun: &str) -> String {
    match (value, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", number(value)),
        _ => format!(
            "{} {noun}{}",
            number(value),
            if noun.ends_with('s') { "es" } else { "s" }
        ),
    }
}

/// `shop` for the title `shop.jar and 2 more`.
pub fn stem(title: &str) -> &str {
    let is_extension = |it: &(&str, &str)| it.1.starts_with(|letter: char| letter.is_alphabetic());
    let split = title.rsplit_once('.').filter(is_extension);
    split.map_or(title, |(stem, _)| stem)
}

/// `A, B, C and 4 more`, of classes by their full names.
pub fn some_classes<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    some_of(names.map(|name| simple_name(name).to_owned()))
}

/// `a, b, c, d, e and 4 more`
pub fn some_of(names: impl ExactSizeIterator<Item = String>) -> String {
    const NAMED: usize = 5;
    let more = names.len().saturating_sub(NAMED);
    let named: Vec<_> = names.take(NAMED).collect();
    match more {
        0 => named.join(", "),
        _ => format!("{} and {} more", named.join(", "), number(more)),
    }
}

/// A test's id without the package.
pub fn short_test_name(id: &str) -> String {
    match id.split_once('#') {
        Some((class, rest)) => format!("{}.{rest}", simple_name(class).replace('$', ".")),
        None => simple_name(id).to_owned(),
    }
}

/// `Loan.renew(int)`, of the method in which a mutant is written.
pub fn method_name(list: &MutantList, mutant: MutantId) -> String {
    let (class, location) = (simple_name(&list.class(mutant).name), list.location(mutant));
    format!(
        "{class}.{}",
        short_signature(&location.method, &location.descriptor)
    )
}

/// `Loan.renew:42`, or the offset where the class has no lines.
pub fn place(list: &MutantList, mutant: MutantId) -> String {
    let (class, location) = (simple_name(&list.class(mutant).name), list.location(mutant));
    match location.line {
        Some(line) => format!("{class}.{}:{line}", location.method),
        None => format!("{class}.{} +{}", location.method, location.offset),
    }
}

/// `due → lent`
pub fn change(list: &MutantList, mutant: MutantId) -> String {
    let (location, mutant) = (list.location(mutant), list.mutant(mutant));
    format!("{} → {}", location.original, mutant.replacement)
}

pub fn strategy_title(strategy: Strategy) -> &'static str {
    match strategy {
        Strategy::Optimal => "Optimal",
        Strategy::Importance => "Importance",
        Strategy::QLearning => "Q-learning",
    }
}

/// `87.5%`. It rounds down, so that only the whole is 100%.
pub fn percent(share: f64) -> String {
    format!("{}%", (share * 1000.0 + 1e-9).floor() / 10.0)
}
