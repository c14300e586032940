use std::fmt::Write;

use jarlab_order::formats::CsvWriter;

use super::columns::FEATURES;
use super::{LETTERS, STATUSES};
use crate::selecting::{FeatureKind, Profiles};

/// Excel keeps 32,767 characters of a cell.
const CELL_LENGTH: usize = 32_000;

pub fn write(profiles: &Profiles) -> Vec<u8> {
    let cells: Vec<_> = profiles
        .counts
        .rows()
        .map(|row| profile_cells(profiles, row))
        .collect();
    let width = cells.iter().map(Vec::len).max().unwrap_or(1);
    let further: Vec<_> = (2..=width)
        .map(|number| format!("Profile {number}"))
        .collect();
    let mut headings = [
        &["Test"][..],
        &FEATURES,
        &[
            "Outcome",
            "Cost",
            "Class",
            "Method",
            "Unique id",
            "Display name",
            "Profile",
        ],
    ]
    .concat();
    // Before the profile, which may go on in further columns.
    let has_dependencies = profiles.tests.iter().any(|it| !it.depends_on.is_empty());
    if has_dependencies {
        headings.insert(headings.len() - 1, "Depends on");
    }
    headings.extend(further.iter().map(String::as_str));
    let mut writer = CsvWriter::new(&headings);
    for (test, profile) in profiles.tests.iter().zip(cells) {
        let [calls, branches, blocks] = test.summary.map(number);
        let status = STATUSES[test.status as usize].1;
        let fixed: [&str; 10] = [
            &test.id,
            &calls,
            &branches,
            &blocks,
            status,
            &number(test.cost),
            &test.class,
            &test.method,
            &test.unique_id,
            &test.title,
        ];
        let depends_on = has_dependencies.then(|| test.depends_on.join(" "));
        writer.row(
            fixed
                .into_iter()
                .chain(depends_on.as_deref())
                .chain(profile.iter().map(String::as_str)),
        );
    }
    for (index, function) in profiles.functions.iter().enumerate() {
        let fixed = [
            "",
            "",
            "",
            "",
            "",
            "",
            &function.class,
            &function.signature,
            "",
            "",
        ];
        let number = format!("m{index}");
        writer.row(
            fixed
                .into_iter()
                .chain(has_dependencies.then_some(""))
                .chain([number.as_str()]),
        );
    }
    writer.finish()
}

/// Never with three decimals, which could be read as thousands.
fn number(value: f64) -> String {
    let text = value.to_string();
    if text
        .split_once('.')
        .is_some_and(|(_, decimals)| decimals.len() == 3)
    {
        text + "0"
    } else {
        text
    }
}

fn profile_cells(profiles: &Profiles, row: &[(u32, u32)]) -> Vec<String> {
    let (mut cells, mut cell, mut current) = (Vec::new(), String::new(), None);
    let mut add = |kind: FeatureKind, number: u32, count: u32| {
        match cell.len() {
            0 => {}
            CELL_LENGTH.. => cells.push(std::mem::take(&mut cell)),
            _ => cell.push(' '),
        }
        _ = write!(cell, "{}{number}", LETTERS[kind as usize].1);
        if count != 1 {
            _ = write!(cell, "x{count}");
        }
    };
    for &(feature, count) in row {
        let feature = profiles.features[feature as usize];
        let is_call = feature.kind == FeatureKind::Calls;
        // A thread can be in a method from before the test began.
        if current.replace(feature.function) != Some(feature.function) {
            add(
                FeatureKind::Calls,
                feature.function.0,
                if is_call { count } else { 0 },
            );
        }
        if !is_call {
            add(feature.kind, feature.ordinal, count);
        }
    }
    cells.push(cell);
    cells
}
