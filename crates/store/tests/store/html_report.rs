//! The report of a kept project.

use jarlab_engine::choices::Mark;
use jarlab_engine::mutating::open_catalogue;
use jarlab_engine::protocol::Reply;
use jarlab_engine::succession::Changes;
use jarlab_engine::{ReportRequest, Session, Settings};
use jarlab_store::{CHANGES, CHOICES, ProjectFile, html_report, write_changes, write_choices};

use crate::reports::first;

fn report(mut project: ProjectFile) -> String {
    let (files, choices) = (project.inputs(), project.choices.clone());
    project
        .documents
        .insert(CHOICES.to_owned(), write_choices(&choices));
    let Ok((session, Reply::Analysed(revision, ..))) =
        Session::open(&files, Settings::default(), || 0.0)
    else {
        panic!("the project did not open");
    };
    let request = ReportRequest {
        revision,
        order: Vec::new(),
        method: "Your own order".to_owned(),
        mutants: open_catalogue(&files, &choices.order.roles, &choices.mutants)
            .unwrap()
            .list,
        has_selection: false,
    };
    let download = html_report(&session, request, &project.documents).unwrap();
    String::from_utf8(download.unwrap().bytes).unwrap()
}

#[test]
fn each_adequacy_comes_with_the_numbers_that_give_it() {
    // Of its nine mutants, all swaps of attributes, one is marked as equivalent.
    let html = report(first());
    for figure in [
        "<span>All mutants</span>\n<strong>50%</strong>\n<small>4 of 8 mutants killed</small>",
        "<span>Attribute and method mutants</span>\n<strong>50%</strong>\n<small>4 of 8 mutants killed</small>",
        "The adequacy is 50%: 4 of 8 mutants killed.",
        "<td>50% (4 of 8)</td>",
    ] {
        assert!(html.contains(figure), "no {figure} in {html}");
    }
    assert!(!html.contains("of 9 mutants"), "{html}");
}

#[test]
fn it_lists_the_marks_to_look_at_again() {
    let mut project = first();
    let mark = |note: &str| Mark {
        note: note.to_owned(),
        class: "depot.Tank".to_owned(),
        method: "drain".to_owned(),
        change: "level → limit".to_owned(),
        ..Mark::default()
    };
    let renewed = project.choices.marks.keys().next().unwrap().clone();
    let changes = Changes {
        lapsed_marks: [
            ("gone".to_owned(), mark("<both 0>")),
            (renewed, mark("marked again")),
        ]
        .into(),
        ..Changes::default()
    };
    project
        .documents
        .insert(CHANGES.to_owned(), write_changes(&changes));
    let html = report(project);
    assert!(html.contains("<h3>1 mark to look at again</h3>"), "{html}");
    assert!(html.contains("<td>Tank.drain</td><td>level → limit</td><td>&lt;both 0&gt;</td>"));
}
