//! Two tabs on one store, and a store that is full.

use jarlab_engine::mutating::MutantId;
use jarlab_store::{CHOICES, read_choices};
use jarlab_workflow::{Command, ProjectCommand, Source};

use crate::builds::Build;
use crate::tab::Tab;

fn mark(tab: &mut Tab, note: &str) {
    tab.finish(ProjectCommand::Mark(MutantId(0), Some(note.to_owned())));
}

/// Each stored project's title and notes.
fn stored(tab: &Tab) -> Vec<String> {
    let store = tab.store.borrow();
    Vec::from_iter(store.projects.values().map(|it| {
        let marks = read_choices(it.documents[CHOICES].bytes().unwrap())
            .unwrap()
            .marks;
        format!(
            "{}: {}",
            it.entry.title,
            String::from_iter(marks.into_values().map(|it| it.note))
        )
    }))
}

#[test]
fn a_second_tab_goes_on_in_a_copy_and_cannot_delete_the_original() {
    let mut first = Tab::after_a_run();
    let (id, mut second) = (first.open_id().unwrap(), Tab::new(&first.store, 1));
    second.open(Source::Stored(id.clone()));
    assert!(second.workflow.remark().unwrap().contains("another tab"));
    assert_eq!(stored(&second), ["meter: "]);

    mark(&mut second, "theirs");
    mark(&mut first, "ours");
    second.send(Command::Delete(id));
    second.settle();
    assert!(
        second
            .workflow
            .notice()
            .unwrap()
            .contains("open in another tab")
    );
    assert_eq!(stored(&first), ["meter: ours", "meter (copy): theirs"]);
}

#[test]
fn results_that_do_not_fit_keep_no_mark_out_and_are_saved_once_there_is_room() {
    let mut tab = Tab::after_a_run();
    tab.store.borrow_mut().room = Some(3000);
    tab.finish(ProjectCommand::NeedKillMatrix);
    mark(&mut tab, "kept");
    assert_eq!(stored(&tab), ["meter: kept"]);
    assert!(tab.workflow.shelf().problem.is_some() && tab.workflow.would_lose_work());

    tab.store.borrow_mut().room = None;
    tab.send(Command::Refresh);
    tab.settle();
    tab.reload();
    tab.settle();
    assert!(tab.project().has_kill_matrix());
}

#[test]
fn the_caches_of_other_projects_make_room_for_a_mark() {
    let mut tab = Tab::after_a_run();
    tab.drop_files(Build::OtherMethod);
    tab.finish(ProjectCommand::ListMutants);
    tab.store.borrow_mut().room = Some(0);
    mark(&mut tab, "kept");
    assert_eq!(stored(&tab), ["meter: ", "meter: kept"]);
    assert_eq!(tab.workflow.shelf().problem, None);
}
