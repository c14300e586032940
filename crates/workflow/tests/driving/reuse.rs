//! A reload, an edit, other operators and a new build run only what the cache lacks.

use std::rc::Rc;

use jarlab_engine::mutating::{Family, MutantSettings};
use jarlab_store::CACHE;
use jarlab_workflow::{Phase, Project, ProjectCommand};

use crate::builds::{Build, KILLING_TEST, meter_test_with};
use crate::tab::Tab;

fn judged(project: &Project) -> usize {
    let results = project.judging.results();
    results.tally(results.list.ids()).judged()
}

fn choose(tab: &mut Tab, mutants: MutantSettings) {
    let mut choices = tab.project().choices().clone();
    choices.mutants = mutants;
    tab.finish(ProjectCommand::Choose(choices.into()));
}

fn member_swaps() -> MutantSettings {
    MutantSettings {
        operators: Family::Members.operators().collect(),
        ..MutantSettings::default()
    }
}

fn paused_halfway() -> Tab {
    let mut tab = Tab::new(&Rc::default(), 0);
    tab.drop_files(Build::First);
    tab.tell(ProjectCommand::RunEverything);
    tab.step_until(|it| judged(it) > 12);
    tab.finish(ProjectCommand::CancelEverything);
    tab
}

fn reload_without_cache(tab: &mut Tab) {
    tab.store
        .borrow_mut()
        .projects
        .values_mut()
        .for_each(|it| _ = it.documents.remove(CACHE));
    tab.reload();
    tab.settle();
}

#[test]
fn a_paused_run_goes_on_after_a_reload_with_no_clean_run() {
    let mut tab = paused_halfway();
    let before = judged(tab.project());
    tab.reload();
    tab.settle();
    assert_eq!(
        (judged(tab.project()), &tab.project().judging.phase),
        (before, &Phase::Paused)
    );
    tab.finish(ProjectCommand::RunEverything);
    assert!(
        matches!(tab.tasks, [0, 0, batches] if batches > 0),
        "{:?}",
        tab.tasks
    );
    assert_eq!(tab.results(), Tab::after_a_run().results());
}

#[test]
fn a_run_of_another_release_starts_over_and_its_verdicts_stay_until_the_new_run_has_as_many() {
    let mut tab = paused_halfway();
    let before = judged(tab.project());
    reload_without_cache(&mut tab);
    tab.tell(ProjectCommand::Resume);
    tab.step_until(|it| it.judging.progress().surveyed > 0);
    tab.finish(ProjectCommand::Pause);
    assert_eq!(judged(tab.project()), before);
    tab.reload();
    tab.settle();
    assert_eq!(judged(tab.project()), before);
    tab.finish(ProjectCommand::RunEverything);
    assert_eq!(tab.results(), Tab::after_a_run().results());
}

#[test]
fn an_edit_runs_only_its_own_test_class_again() {
    let mut tab = Tab::after_a_run();
    let before = tab.results();
    tab.run_edit(meter_test_with(KILLING_TEST));
    assert!(matches!(tab.tasks, [1, 1, _]), "{:?}", tab.tasks);
    assert_ne!(tab.results(), before);
    assert_eq!(tab.results(), tab.fresh_results());
}

#[test]
fn a_family_that_is_chosen_again_has_its_verdicts_with_nothing_run() {
    let mut tab = Tab::after_a_run();
    let all = tab.results();
    choose(&mut tab, member_swaps());
    tab.finish(ProjectCommand::NeedKillMatrix);
    tab.tasks = [0; 3];
    choose(&mut tab, MutantSettings::default());
    assert_eq!(
        judged(tab.project()),
        tab.project().judging.verdicts().len()
    );
    assert_eq!(tab.tasks, [0; 3]);
    tab.finish(ProjectCommand::RunEverything);
    assert_eq!(tab.results()[0], all[0]);
    assert_eq!(tab.results(), tab.fresh_results());
}

#[test]
fn a_new_build_runs_only_the_test_class_that_changed() {
    let mut tab = Tab::after_a_run();
    tab.drop_files(Build::OtherTest);
    tab.tasks = [0; 3];
    tab.finish(ProjectCommand::RunEverything);
    assert!(matches!(tab.tasks, [1, 1, _]), "{:?}", tab.tasks);
    assert_eq!(tab.results(), tab.fresh_results());
}

#[test]
fn judging_again_believes_nothing() {
    let mut tab = Tab::after_a_run();
    let (before, [_, surveys, _]) = (tab.results(), std::mem::take(&mut tab.tasks));
    tab.finish(ProjectCommand::JudgeAgain);
    assert!(
        tab.tasks[1] == surveys && tab.tasks[2] > 0,
        "{:?}",
        tab.tasks
    );
    assert_eq!(tab.results(), before);
}

#[test]
fn the_verdicts_of_fewer_families_are_stored_and_compared_with_the_next_build() {
    let mut tab = Tab::after_a_run();
    choose(&mut tab, member_swaps());
    assert!(
        tab.workflow.shelf().projects[0]
            .entry
            .summary
            .contains("adequacy")
    );
    tab.drop_files(Build::OtherTest);
    let earlier = tab.project().changes.as_ref().unwrap().verdicts.as_ref();
    assert_eq!(earlier.unwrap().settings, member_swaps());
}

#[test]
fn a_run_for_the_matrix_goes_on_after_a_reload_even_if_the_cache_had_nothing() {
    let mut tab = Tab::after_a_run();
    reload_without_cache(&mut tab);
    tab.tell(ProjectCommand::NeedKillMatrix);
    tab.step_until(|it| it.judging.progress().surveyed > 1);
    assert!(!tab.workflow.would_lose_work());
    tab.reload();
    tab.settle();
    assert!(tab.project().has_kill_matrix());
}
