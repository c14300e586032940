//! Phrases that both front ends use.

use jarlab_order::planning::Strategy;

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
