use std::collections::BTreeMap;

use jarlab_order::formats::{FormatError, Row, Sheet, keyword, quoted, unguarded};
use jarlab_program::names::simple_name;
use rustc_hash::FxHashMap;

use super::columns::{Columns, FEATURES, NEEDED};
use super::{LETTERS, STATUSES, numbers};
use crate::selecting::{
    Feature, FeatureKind, Function, FunctionId, Profiles, Sparse, Status, Test,
};

const FOOTERS: [&str; 8] = [
    "total",
    "totals",
    "grandtotal",
    "sum",
    "average",
    "avg",
    "mean",
    "median",
];

/// The features, as a sentence names one of their values.
const QUANTITIES: [&str; 3] = [
    "function frequency",
    "number of branches taken",
    "block percentage",
];

struct Reader<'a> {
    sheet: &'a Sheet<'a>,
    columns: Columns,
    name: usize,
    features: [usize; 3],
    decimal_mark: Option<char>,
}

pub fn read(sheet: &Sheet) -> Result<Profiles, FormatError> {
    let reader = Reader::new(sheet)?;
    let is_function =
        |row: &&Row| row.get(reader.name).is_empty() && reader.words(row).next().is_some();
    let (functions, mut tests): (Vec<&Row>, Vec<&Row>) = sheet.rows().iter().partition(is_function);
    // A row with neither is one of units, or a rule.
    let has_figures = |row: &Row| {
        reader
            .features
            .iter()
            .any(|&column| row.get(column).contains(|it: char| it.is_ascii_digit()))
    };
    tests.retain(|row| row.get(reader.name).contains(char::is_alphanumeric) || has_figures(row));
    // Further up, such a word is a test's name.
    let is_footer =
        |row: &mut &Row| FOOTERS.contains(&keyword(row.get(reader.name)).trim_end_matches(':'));
    while tests.pop_if(is_footer).is_some() {}
    if tests.is_empty() {
        return Err(sheet.file_error("The table has no test under its headings.".to_owned()));
    }
    let (functions, ids) = reader.functions(&functions)?;
    let words = tests.iter().map(|row| reader.words(row).count()).sum();
    let mut profiles = Profiles {
        functions,
        counts: Sparse::with_capacity(words),
        ..Profiles::default()
    };
    let (mut numbers, mut named) = (FxHashMap::default(), FxHashMap::default());
    for row in tests {
        let test = reader.test(row)?;
        if test.status != Status::SetUp
            && let Some(earlier) = named.insert(test.id.clone(), row.number)
        {
            let message = format!(
                "The test {} is in row {earlier} too. Give each test one row, and a name of its own.",
                quoted(&test.id)
            );
            return Err(sheet.error(row, reader.name, message));
        }
        profiles.tests.push(test);
        let mut number = |feature| {
            *numbers.entry(feature).or_insert_with(|| {
                profiles.features.push(feature);
                profiles.features.len() as u32 - 1
            })
        };
        profiles.counts.push(
            reader
                .profile(row, &ids)?
                .into_iter()
                .map(|(feature, count)| (number(feature), count)),
        );
    }
    Ok(profiles)
}

impl<'a> Reader<'a> {
    fn new(sheet: &'a Sheet<'a>) -> Result<Reader<'a>, FormatError> {
        let mut columns = Columns::of(&sheet.header);
        if columns.name.or(columns.method).is_none() {
            columns.name = columns.left_for_names(&sheet.header, sheet.rows().first());
        }
        let lacking = |title| {
            sheet.file_error(format!(
                "The table of tests has no column {title}. {NEEDED}"
            ))
        };
        let feature =
            |index: usize| columns.features[index].ok_or_else(|| lacking(FEATURES[index]));
        let features = [feature(0)?, feature(1)?, feature(2)?];
        let numeric = || features.into_iter().chain(columns.cost);
        let cells = sheet
            .rows()
            .iter()
            .flat_map(|row| numeric().map(|column| row.get(column)));
        Ok(Reader {
            sheet,
            name: columns
                .name
                .or(columns.method)
                .ok_or_else(|| lacking("Test"))?,
            decimal_mark: numbers::decimal_mark(cells).or(sheet.is_workbook().then_some('.')),
            features,
            columns,
        })
    }

    fn text(&self, row: &Row, column: Option<usize>) -> String {
        column
            .map(|column| unguarded(row.get(column)))
            .unwrap_or_default()
    }

    fn words(&self, row: &'a Row) -> impl Iterator<Item = &'a str> {
        self.columns
            .profile
            .iter()
            .flat_map(|&column| row.get(column).split_ascii_whitespace())
    }

    fn profile_error(&self, row: &Row, word: &str, problem: &str) -> FormatError {
        self.sheet.error(
            row,
            self.columns.profile[0],
            format!("{} {problem} Export the profiles again.", quoted(word)),
        )
    }

    /// The functions in the order of their numbers, whatever that of the rows. Also gives each number's function.
    fn functions(
        &self,
        rows: &[&'a Row],
    ) -> Result<(Vec<Function>, FxHashMap<u32, FunctionId>), FormatError> {
        let mut functions = BTreeMap::new();
        for row in rows {
            let words: Vec<_> = self.words(row).collect();
            let (1, Some((FeatureKind::Calls, number, _))) = (words.len(), parse(words[0])) else {
                return Err(self.sheet.error(
                    row,
                    self.name,
                    "The test's name is missing. Fill it in.".to_owned(),
                ));
            };
            functions.insert(
                number,
                Function {
                    class: self.text(row, self.columns.class),
                    signature: self.text(row, self.columns.method),
                },
            );
        }
        let ids = functions
            .keys()
            .copied()
            .zip((0..).map(FunctionId))
            .collect();
        Ok((functions.into_values().collect(), ids))
    }

    fn test(&self, row: &Row) -> Result<Test, FormatError> {
        let id = self.text(row, Some(self.name));
        if id.is_empty() {
            return Err(self.sheet.error(
                row,
                self.name,
                "The test's name is missing. Fill it in.".to_owned(),
            ));
        }
        // A decimal comma without quotes, for one, moves the cells that follow it.
        let width = self
            .sheet
            .header
            .cells()
            .last()
            .map_or(0, |(column, _)| column);
        if let Some((column, _)) = row
            .cells()
            .find(|(column, _)| *column > width && !self.sheet.is_workbook())
        {
            let message = "This row has more cells than there are headings. Put quotes around any cell that holds the separator.";
            return Err(self.sheet.error(row, column, message.to_owned()));
        }
        let number = |what: &str, column: usize| {
            let number = numbers::number(
                what,
                row.get(column),
                self.decimal_mark,
                column == self.features[2],
            );
            number.map_err(|message| self.sheet.error(row, column, message))
        };
        let feature = |index: usize| number(QUANTITIES[index], self.features[index]);
        let (class, method) = match (self.text(row, self.columns.class), self.columns.method) {
            (class, _) if class.is_empty() => split_name(&id),
            (class, None) => (
                class,
                split_name(&format!("#{}", id.rsplit('#').next().unwrap_or(&id))).1,
            ),
            (class, method) => (class, self.text(row, method)),
        };
        let has_own_column =
            self.columns.name.is_some() || self.text(row, self.columns.class).is_empty();
        let id = if has_own_column {
            id
        } else {
            format!("{class}#{id}")
        };
        Ok(Test {
            summary: [feature(0)?, feature(1)?, feature(2)?],
            cost: self
                .columns
                .cost
                .map_or(Ok(1.0), |column| number("cost", column))?,
            status: self
                .columns
                .outcome
                .map_or(Ok(Status::Passed), |column| self.status(row, column))?,
            title: self.text(row, self.columns.title),
            unique_id: self.text(row, self.columns.unique_id),
            is_testng: false,
            depends_on: Vec::from_iter(
                self.text(row, self.columns.depends_on)
                    .split_whitespace()
                    .map(str::to_owned),
            ),
            id,
            class,
            method,
        })
    }

    fn status(&self, row: &Row, column: usize) -> Result<Status, FormatError> {
        let word = keyword(row.get(column));
        let own = STATUSES
            .iter()
            .find(|(_, name)| keyword(name) == word)
            .map(|it| it.0);
        let other = match word.as_str() {
            "" | "pass" | "ok" | "success" | "successful" => Some(Status::Passed),
            "fail" | "failure" | "error" => Some(Status::Failed),
            "skip" | "ignored" | "disabled" => Some(Status::Skipped),
            "unsupported" | "overbudget" => Some(Status::Unprofiled),
            _ => None,
        };
        let message = || {
            format!(
                "{} is not an outcome. Write passed, failed or skipped.",
                quoted(row.get(column))
            )
        };
        own.or(other)
            .ok_or_else(|| self.sheet.error(row, column, message()))
    }

    fn profile(
        &self,
        row: &'a Row,
        ids: &FxHashMap<u32, FunctionId>,
    ) -> Result<Vec<(Feature, u32)>, FormatError> {
        let (mut counts, mut current) = (Vec::new(), None);
        for word in self.words(row) {
            let (kind, mut ordinal, count) = parse(word)
                .ok_or_else(|| self.profile_error(row, word, "is no part of a profile."))?;
            if kind == FeatureKind::Calls {
                current = ids.get(&std::mem::take(&mut ordinal)).copied();
            }
            let function = current.ok_or_else(|| {
                self.profile_error(row, word, "belongs to no method that the table lists.")
            })?;
            counts.extend((count > 0).then_some((
                Feature {
                    function,
                    kind,
                    ordinal,
                },
                count,
            )));
        }
        counts.sort_by_key(|&(feature, _)| feature);
        counts.dedup_by_key(|&mut (feature, _)| feature);
        Ok(counts)
    }
}

/// `b3x20` is block 3, 20 times.
fn parse(word: &str) -> Option<(FeatureKind, u32, u32)> {
    let letter = word.chars().next()?.to_ascii_lowercase();
    let &(kind, _) = LETTERS.iter().find(|it| it.1 == letter)?;
    let (number, count) = word[1..]
        .split_once(['x', 'X'])
        .unwrap_or((&word[1..], "1"));
    Some((kind, number.parse().ok()?, count.parse().ok()?))
}

/// The class and the method of `a.B#m(int)[2]`, `a.B::m`, `a.B.m` or JUnit 4's `m(a.B)`.
fn split_name(id: &str) -> (String, String) {
    let (head, tail) = id.split_at(id.find(['(', '[']).unwrap_or(id.len()));
    let with_dot = || {
        head.rsplit_once('.').filter(|(class, method)| {
            let simple = simple_name(class);
            !method.starts_with(char::is_uppercase) || simple.starts_with(char::is_uppercase)
        })
    };
    let as_junit4 = || {
        let class = tail.strip_suffix(')')?.rsplit_once('(')?.1;
        Some((class, head)).filter(|_| class.contains("Test") && !class.contains(','))
    };
    let parts = head
        .split_once('#')
        .or_else(|| head.split_once("::"))
        .or_else(with_dot)
        .or_else(as_junit4);
    parts
        .map(|(class, method)| (class.to_owned(), method.to_owned()))
        .unwrap_or_default()
}
