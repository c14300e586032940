//! What the user ignores lasts through a run, a reload and a new build.

use std::collections::BTreeSet;
use std::rc::Rc;

use jarlab_engine::ignoring::Scope;
use jarlab_engine::mutating::Verdict;
use jarlab_workflow::ProjectCommand;

use crate::builds::Build;
use crate::tab::Tab;

fn ignore(tab: &mut Tab, method: &str, scope: Scope) {
    let list = tab.project().mutants.current().unwrap().clone();
    let mutants = list.ids().filter(|&it| list.location(it).method == method);
    tab.tell(ProjectCommand::Ignore(
        mutants.collect(),
        scope,
        "Trivial.".to_owned(),
    ));
}

fn ignored_methods(tab: &Tab) -> Vec<String> {
    let judging = &tab.project().judging;
    let (list, verdicts) = (&judging.results().list, judging.verdicts());
    let ignored = list
        .ids()
        .filter(|it| verdicts[it.0 as usize] == Some(Verdict::Ignored));
    Vec::from_iter(BTreeSet::from_iter(
        ignored.map(|it| list.location(it).method.clone()),
    ))
}

#[test]
fn only_the_mutants_of_a_changed_method_count_again_in_a_new_build() {
    let mut tab = Tab::new(&Rc::default(), 0);
    tab.drop_files(Build::First);
    tab.finish(ProjectCommand::ListMutants);
    ignore(&mut tab, "add", Scope::Method);
    tab.tell(ProjectCommand::Judge);
    tab.step_until(|it| it.judging.has_results());
    ignore(&mut tab, "room", Scope::Line);
    ignore(&mut tab, "total", Scope::Mutant);
    assert_eq!(ignored_methods(&tab), ["add", "room", "total"]);
    tab.finish(ProjectCommand::RunEverything);
    assert_eq!(tab.results(), tab.fresh_results());

    tab.reload();
    tab.settle();
    assert_eq!(ignored_methods(&tab), ["add", "room", "total"]);

    tab.drop_files(Build::OtherMethod);
    tab.finish(ProjectCommand::RunEverything);
    assert_eq!(ignored_methods(&tab), ["add", "total"]);

    let keys = tab.project().choices().marks.keys().cloned().collect();
    tab.finish(ProjectCommand::StopIgnoring(keys));
    let results = tab.project().judging.results();
    let tally = results.tally(results.list.ids());
    assert_eq!((tally.count(Verdict::Ignored), tally.pending), (0, 0));
}
