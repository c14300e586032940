//! A row for each mutant.

use jarlab_order::formats::CsvWriter;

use super::{killers, test_ids};
use crate::mutating::{MutationResults, Verdict, describe_verdict};

const HEADINGS: [&str; 15] = [
    "Id",
    "Operator",
    "Class",
    "Method",
    "Line",
    "Offset",
    "Original",
    "Replacement",
    "Verdict",
    "Covering tests",
    "Killed by",
    "Failure",
    "Why it lives",
    "Note",
    "Family",
];

/// A spreadsheet's cell holds 32,767 characters.
const MOST_KILLERS: usize = 100;

pub fn write(results: &MutationResults) -> Vec<u8> {
    let list = &results.list;
    let row = |id| {
        let (mutant, location) = (list.mutant(id), list.location(id));
        let mut killed_by = test_ids(results, killers(results, id).take(MOST_KILLERS)).join("\n");
        if let Some(more @ 1..) = results.kills(id).len().checked_sub(MOST_KILLERS) {
            killed_by += &format!("\nand {more} more");
        }
        let failure = results.failure(id).map(|it| it.message.clone());
        [
            mutant.id.clone(),
            mutant.operator.name().to_owned(),
            list.class(id).name.clone(),
            location.method.clone(),
            location.line.map(|it| it.to_string()).unwrap_or_default(),
            location.offset.to_string(),
            location.original.clone(),
            mutant.replacement.clone(),
            (results.verdict(id).map_or("not judged", Verdict::name)).to_owned(),
            results.covering_tests(id).len().to_string(),
            killed_by,
            failure.unwrap_or_default(),
            describe_verdict(results, id).unwrap_or_default(),
            results.note(id).unwrap_or_default().to_owned(),
            mutant.operator.family().name().to_owned(),
        ]
    };
    let mut writer = CsvWriter::new(&HEADINGS);
    for mutant in results.mutants() {
        writer.row(row(mutant));
    }
    writer.finish()
}
