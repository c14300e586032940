//! The names by which the user tells projects apart.

use std::collections::BTreeSet;

use super::roots::root_of;
use crate::is_added;

/// The files and folders that the user chose, each once and in their order.
pub fn chosen_names<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = BTreeSet::new();
    let roots = paths.filter(|it| !is_added(it)).map(root_of);
    roots.filter(|it| seen.insert(*it)).collect()
}

/// `a.jar, b.jar and 3 more`
pub fn describe_chosen<'a>(paths: impl Iterator<Item = &'a str>) -> String {
    const NAMED: usize = 2;
    let names = chosen_names(paths);
    match names.split_at_checked(NAMED) {
        Some((named, rest)) if rest.len() > 1 => {
            format!("{} and {} more", named.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

/// `12 kB` or `3.4 MB`
pub fn describe_size(bytes: f64) -> String {
    match (bytes / 1e3).ceil() {
        kilobytes if kilobytes < 1000.0 => format!("{kilobytes} kB"),
        _ => format!("{:.1} MB", bytes / 1e6),
    }
}

/// `homework.zip (2)`, if `homework.zip` is taken.
pub fn unused_title(title: &str, taken: &[&str]) -> String {
    let numbered = (2..).map(|number| format!("{title} ({number})"));
    let mut titles = [title.to_owned()].into_iter().chain(numbered);
    let unused = titles.find(|it| !taken.contains(&it.as_str()));
    unused.expect("the numbers do not end")
}

/// `shop-1.0/core/target/classes` for `shop-1.0.zip!/shop-1.0/core/target/classes`: a zipped folder would be named twice.
pub fn shortened(text: &str) -> String {
    let repeated = text.split_once(".zip!/").and_then(|(before, inside)| {
        let (folder, _) = inside.split_once('/')?;
        Some(format!("{}{inside}", before.strip_suffix(folder)?))
    });
    repeated.unwrap_or_else(|| text.to_owned())
}
