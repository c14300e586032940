//! From a survivor to its suggested test, and on to a higher score.

use jarlab_engine::editing::FileChoice;
use jarlab_engine::mutating::{MutantId, Verdict};
use jarlab_engine::suggesting::wants_test;
use jarlab_worker::TesterRequest;
use jarlab_workflow::{Attention, Command, EditCommand, ProjectCommand};

use crate::tab::Tab;

fn living(tab: &Tab) -> Vec<MutantId> {
    let results = tab.project().judging.results();
    Vec::from_iter(
        results
            .list
            .ids()
            .filter(|&it| wants_test(results.verdict(it))),
    )
}

#[test]
fn suggested_tests_join_one_class_in_the_editor_and_kill_their_mutants() {
    let mut tab = Tab::after_a_run();
    tab.send(Command::Attend(Attention::Editor));
    tab.finish(ProjectCommand::Suggest(living(&tab)));
    let found = tab.project().suggesting.found.clone().into_iter();
    let tests = Vec::from_iter(found.filter_map(|(mutant, test)| Some((mutant, test?))));
    assert!(tests.len() >= 2, "{tests:?}");
    let adopt_all = |tab: &mut Tab| {
        for (_, test) in &tests {
            let choice = FileChoice::Suggested(Box::new((**test).clone()));
            tab.finish(ProjectCommand::Edit(EditCommand::Open(choice)));
        }
        tab.project().editing.text().unwrap().to_owned()
    };
    let typed = adopt_all(&mut tab) + "// Checked.\n";
    tab.finish(ProjectCommand::Edit(EditCommand::Type(typed.clone())));
    assert_eq!(adopt_all(&mut tab), typed);

    tab.finish(ProjectCommand::Edit(EditCommand::Run(None)));
    let results = tab.project().judging.results();
    for (mutant, _) in tests {
        assert_eq!(results.verdict(mutant), Some(Verdict::Killed));
        assert_eq!(
            results.test(results.kills(mutant)[0].test).class,
            "gauge.MeterSuggestedTest"
        );
    }
}

#[test]
fn a_search_that_kills_its_worker_ends_with_no_test() {
    let mut tab = Tab::after_a_run();
    let mutants = living(&tab);
    tab.is_fatal = |request| matches!(request, TesterRequest::Suggest(_));
    tab.finish(ProjectCommand::Suggest(mutants.clone()));
    let found = tab.project().suggesting.found.clone();
    assert_eq!(found, mutants.into_iter().map(|it| (it, None)).collect());
}
