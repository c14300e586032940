//! The grades as a table for the teacher, and as a page for each student.

use std::array::from_fn;
use std::collections::BTreeSet;

use jarlab_order::formats::{Cell, CsvWriter, table_workbook};
use serde::{Deserialize, Serialize};

use super::{Grade, Gradebook, TestCounts};
use crate::archive::zipped;
use crate::html_report::{HEAD, Markup};
use crate::wording::{change, count, percent, place, stem};
use crate::{Download, EngineError, Signature, file_name_of};

const HEADINGS: [&str; 12] = [
    "Name",
    "Passed",
    "Failed",
    "Line coverage",
    "Adequacy",
    "Reference tests passed",
    "Reference tests failed",
    "Classes not handed in",
    "Problem",
    "Faults caught",
    "Goals met",
    "Solved",
];
/// The others are for an exercise.
const USUAL_COLUMNS: usize = 9;
const SHEET: &str = "Grades";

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
        let name = |ending: &str| format!("{}-{ending}", stem(&book.title));
        let (ending, bytes) = match (self, book.is_of_exercise) {
            (GradeExport::Feedback, _) => {
                return zipped(name("feedback.zip"), feedback_pages(book));
            }
            (_, true) => self.table::<{ HEADINGS.len() }>(book)?,
            (_, false) => self.table::<USUAL_COLUMNS>(book)?,
        };
        let name = name(ending);
        Ok(Download { name, bytes })
    }

    /// The first `N` columns, with the ending of the file's name.
    fn table<const N: usize>(
        self,
        book: &Gradebook,
    ) -> Result<(&'static str, Vec<u8>), EngineError> {
        let headings: [_; N] = from_fn(|column| HEADINGS[column]);
        let rows = book.grades.iter().map(|it| row(it).into_iter());
        let rows =
            rows.map(|mut cells| from_fn(|_| cells.next().expect("a cell for each heading")));
        if self == GradeExport::Workbook {
            let bytes = table_workbook(SHEET, &headings, rows, &book.provenance);
            return Ok((
                "grades.xlsx",
                bytes.map_err(|it| EngineError::Export(it.to_string()))?,
            ));
        }
        let mut writer = CsvWriter::new(&headings);
        rows.for_each(|it| writer.row(it));
        Ok(("grades.csv", writer.finish()))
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
        number(grade.caught_faults()),
        number(grade.met_goals()),
        Cell::Text(if grade.is_solved() { "yes" } else { "no" }.to_owned()),
    ]
}

fn feedback_pages(book: &Gradebook) -> impl Iterator<Item = (String, String)> {
    let mut taken = BTreeSet::new();
    book.grades.iter().map(move |grade| {
        let name = file_name_of(&grade.name);
        let mut names = std::iter::once(name.clone()).chain((2..).map(|it| format!("{name} {it}")));
        let name = names.find(|it| taken.insert(it.to_lowercase()));
        let path = format!("jarlab-feedback/{}.html", name.unwrap_or_default());
        (path, feedback(book, grade))
    })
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
    if !grade.goal.is_empty() {
        let rows = grade.goal.iter().map(|it| {
            let met = if it.is_met { "yes" } else { "no" };
            [it.demand.clone(), it.standing.clone(), met.to_owned()]
        });
        html.element("h2", "The goals")
            .table(["Goal", "Your result", "Met"], rows);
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
    html.element("p", &book.provenance)
        .tags("</main></body></html>\n");
    html.0
}
