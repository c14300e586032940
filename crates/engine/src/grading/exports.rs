//! The grades as a table for the teacher, and as a page for each student.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};

use jarlab_order::formats::{Cell, CsvWriter, table_workbook};
use serde::{Deserialize, Serialize};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Grade, Gradebook, TestCounts};
use crate::html_report::{HEAD, Markup};
use crate::wording::{change, count, percent, place, stem};
use crate::{Download, EngineError, Signature};

const HEADINGS: [&str; 9] = [
    "Name",
    "Passed",
    "Failed",
    "Line coverage",
    "Adequacy",
    "Reference tests passed",
    "Reference tests failed",
    "Classes not handed in",
    "Problem",
];
const SHEET: &str = "Grades";
/// A file system takes 255 bytes.
const LONGEST_FILE_NAME: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GradeExport {
    Csv,
    Workbook,
    /// A ZIP with one page for each student.
    Feedback,
}

impl From<GradeExport> for Signature {
    fn from(export: GradeExport) -> Signature {
        match export {
            GradeExport::Csv => Signature::Start("Name,Passed,Failed,Line coverage,"),
            GradeExport::Workbook => Signature::Sheets(&[SHEET]),
            GradeExport::Feedback => Signature::Contents(&["PK", "jarlab-feedback/"]),
        }
    }
}

impl GradeExport {
    pub fn write(self, book: &Gradebook) -> Result<Download, EngineError> {
        let rows = book.grades.iter().map(|it| row(it));
        let (ending, bytes) = match self {
            GradeExport::Csv => {
                let mut writer = CsvWriter::new(&HEADINGS);
                rows.for_each(|it| writer.row(it));
                ("grades.csv", Ok(writer.finish()))
            }
            GradeExport::Workbook => (
                "grades.xlsx",
                table_workbook(SHEET, &HEADINGS, rows).map_err(Into::into),
            ),
            GradeExport::Feedback => ("feedback.zip", feedback_pages(book)),
        };
        Ok(Download {
            name: format!("{}-{ending}", stem(&book.title)),
            bytes: bytes.map_err(|error| EngineError::Export(error.to_string()))?,
        })
    }
}

fn row(grade: &Grade) -> [Cell; HEADINGS.len()] {
    let number = |it: usize| Cell::Count(it as u64);
    let teachers = |read: fn(&TestCounts) -> usize| {
        grade
            .teachers_tests
            .as_ref()
            .map_or(Cell::Text(String::new()), |it| number(read(it)))
    };
    [
        Cell::Text(grade.name.clone()),
        number(grade.own_tests.passed),
        number(grade.own_tests.failed),
        Cell::Decimal(grade.coverage),
        Cell::Decimal(grade.score),
        teachers(|it| it.passed),
        teachers(|it| it.failed),
        Cell::List(grade.borrowed.clone()),
        Cell::Text(grade.problem.clone().unwrap_or_default()),
    ]
}

fn feedback_pages(book: &Gradebook) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let (mut zip, mut taken) = (ZipWriter::new(Cursor::new(Vec::new())), BTreeSet::new());
    for grade in &book.grades {
        let letters = grade.name.chars().take(LONGEST_FILE_NAME);
        let name = String::from_iter(letters.map(|it| {
            if it.is_alphanumeric() || " -".contains(it) {
                it
            } else {
                '_'
            }
        }));
        let mut names = std::iter::once(name.clone()).chain((2..).map(|it| format!("{name} {it}")));
        let name = names
            .find(|it| taken.insert(it.to_lowercase()))
            .unwrap_or_default();
        zip.start_file(
            format!("jarlab-feedback/{name}.html"),
            SimpleFileOptions::default(),
        )?;
        zip.write_all(feedback(book, grade).as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

fn feedback(book: &Gradebook, grade: &Grade) -> String {
    let (mut html, title) = (
        Markup::default(),
        format!("{}: feedback for {}", book.title, grade.name),
    );
    html.tags(HEAD)
        .element("title", &title)
        .tags("</head><body><main>\n")
        .element("h1", &title);
    if let Some(problem) = &grade.problem {
        html.element("pre", problem);
    }
    let tests = |html: &mut Markup, heading: &str, counts: &TestCounts| {
        html.element("h2", heading).element(
            "p",
            &format!(
                "{} passed, and {} failed.",
                count(counts.passed, "test"),
                counts.failed
            ),
        );
        if !counts.failures.is_empty() {
            html.table(
                ["Test", "Failure"],
                counts.failures.iter().cloned().map(Into::into),
            );
        }
    };
    tests(&mut html, "Your tests on the reference", &grade.own_tests);
    if let Some(missed) = &grade.missed {
        let (coverage, score) = (percent(grade.coverage), percent(grade.score));
        html.element("p", &format!("They run {coverage} of its lines, and notice {score} of the small faults that were put into it."));
        if !missed.is_empty() {
            let rows = missed.iter().map(|&(it, verdict)| {
                [
                    place(&book.mutants, it),
                    change(&book.mutants, it),
                    verdict.name().to_owned(),
                ]
            });
            html.element("h2", "The faults that they missed")
                .table(["Place", "Change", "Verdict"], rows);
        }
    }
    if let Some(counts) = &grade.teachers_tests {
        tests(&mut html, "The teacher’s tests on your code", counts);
        grade
            .describe_borrowed()
            .into_iter()
            .for_each(|it| _ = html.element("p", &it));
    }
    html.tags("</main></body></html>\n");
    html.0
}
