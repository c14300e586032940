//! Random histories of drops, edits, new builds, pauses, reloads, dead workers and full storage.
//!
//! `JARLAB_HISTORIES=N` tries N seeds in place of the usual few.

use std::collections::BTreeMap;
use std::rc::Rc;

use jarlab_engine::editing::FileChoice;
use jarlab_engine::mutating::{Family, MutantId, MutantSettings};
use jarlab_workflow::{Arrival, Attention, Command, EditCommand, Project, ProjectCommand, Source};
use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::builds::{BROKEN_TEST, BUILDS, KILLING_TEST, meter_test, meter_test_with};
use crate::tab::Tab;

const ACTIONS: usize = 120;

/// What the user has made in one project.
#[derive(Clone, Debug, Default, PartialEq)]
struct Work {
    /// The notes, by the ids of their mutants.
    marks: BTreeMap<String, String>,
    draft: Option<String>,
}

impl Work {
    fn of(project: &Project) -> Work {
        let marks = project
            .choices()
            .marks
            .iter()
            .map(|(id, mark)| (id.clone(), mark.note.clone()));
        Work {
            marks: marks.collect(),
            draft: project
                .editing
                .edits
                .draft(&meter_test())
                .map(str::to_owned),
        }
    }
}

struct User {
    tab: Tab,
    /// By the ids of the projects that the user has changed.
    work: BTreeMap<String, Work>,
    /// A second death could fall on the same task, which would then be to blame.
    may_kill: bool,
    notes: u32,
}

impl User {
    fn act(&mut self) {
        let tab = &mut self.tab;
        if let Some(question) = tab.workflow.opening().question.clone() {
            return match tab.random.random_ratio(3, 4) {
                true => self.open_next_build(question.projects[0].id.clone(), question.chosen),
                false => tab.send(Command::Open(Source::Separate(question.chosen))),
            };
        }
        match tab.random.random_range(0..28) {
            0 | 1 => {
                let build = BUILDS[tab.random.random_range(0..BUILDS.len())];
                tab.send(Command::Open(Source::Files(
                    Arrival::NewProject,
                    build.files(),
                )));
            }
            2 => {
                let other = tab
                    .workflow
                    .shelf()
                    .projects
                    .into_iter()
                    .choose(&mut tab.random);
                other
                    .into_iter()
                    .for_each(|it| tab.send(Command::Open(Source::Stored(it.entry.id))));
            }
            3..=5 => tab.tell(ProjectCommand::RunEverything),
            6 => tab.tell(ProjectCommand::Judge),
            7 => tab.tell(ProjectCommand::Pause),
            8 => tab.tell(ProjectCommand::Resume),
            9 => tab.tell(ProjectCommand::CancelEverything),
            10 if tab.random.random_ratio(1, 3) => tab.tell(ProjectCommand::NeedKillMatrix),
            10 => tab.tell(ProjectCommand::RunTests),
            11 => self.choose_operators(),
            12 | 13 => self.mark(),
            14..=18 => self.edit(),
            19 => tab.send(Command::Attend(Attention::Elsewhere)),
            // The browser asks before it closes a tab with unsaved work, and the user then stays.
            20 | 21 if !tab.workflow.would_lose_work() => tab.reload(),
            22 | 23 if self.may_kill => {
                let victim = tab.workers.keys().copied().choose(&mut tab.random);
                victim.into_iter().for_each(|it| tab.kill(it));
                self.may_kill = false;
            }
            24 => tab.store.borrow_mut().room = Some([0, 3000][tab.random.random_range(0..2)]),
            25 | 26 => self.free_storage(),
            _ => {
                tab.settle();
                self.may_kill = true;
            }
        }
    }

    fn free_storage(&mut self) {
        self.tab.store.borrow_mut().room = None;
        self.tab.send(Command::Refresh);
    }

    /// The new build has the earlier one's draft, and each of its marks either holds or is listed as lapsed.
    fn open_next_build(&mut self, id: String, chosen: jarlab_workflow::Chosen) {
        self.tab.open(Source::BuildOf(id.clone(), chosen));
        let Some(earlier) = self.work.get(&id) else {
            return;
        };
        let (project, inherited) = (self.tab.project(), Work::of(self.tab.project()));
        assert_eq!(inherited.draft, earlier.draft);
        let has_lapsed = |id: &String| {
            project
                .changes
                .iter()
                .any(|it| it.lapsed_marks.contains_key(id))
        };
        assert!(
            earlier
                .marks
                .iter()
                .all(|(id, note)| inherited.marks.get(id) == Some(note) || has_lapsed(id))
        );
    }

    /// What the user has made in the open project, unless the page is not ready for more.
    fn open_work(&mut self) -> Option<&mut Work> {
        let project = self
            .tab
            .workflow
            .project()
            .filter(|it| !it.is_restoring())?;
        Some(
            self.work
                .entry(self.tab.open_id()?)
                .or_insert_with(|| Work::of(project)),
        )
    }

    fn choose_operators(&mut self) {
        let Some(mut choices) = self.tab.workflow.project().map(|it| it.choices().clone()) else {
            return;
        };
        choices.mutants = match choices.mutants == MutantSettings::default() {
            true => MutantSettings {
                operators: Family::Members.operators().collect(),
                ..choices.mutants
            },
            false => MutantSettings::default(),
        };
        self.tab.tell(ProjectCommand::Choose(choices.into()));
    }

    fn mark(&mut self) {
        self.tab.tell(ProjectCommand::ListMutants);
        let Some(list) = self
            .tab
            .workflow
            .project()
            .and_then(|it| it.mutants.current())
            .cloned()
        else {
            return;
        };
        let mutant = MutantId(self.tab.random.random_range(0..list.mutants.len() as u32));
        self.notes += 1;
        let note = format!("Note {}", self.notes);
        if let Some(work) = self.open_work() {
            work.marks
                .insert(list.mutant(mutant).id.clone(), note.clone());
            self.tab.tell(ProjectCommand::Mark(mutant, Some(note)));
        }
    }

    fn edit(&mut self) {
        let (choice, tab) = (self.tab.random.random_range(0..6), &mut self.tab);
        tab.send(Command::Attend(Attention::Editor));
        if tab
            .workflow
            .project()
            .is_some_and(|it| it.editing.open.is_none())
        {
            return tab.tell(ProjectCommand::Edit(EditCommand::Open(FileChoice::File(
                meter_test(),
            ))));
        }
        let is_leaving = tab.workflow.opening().is_under_way();
        let Some(work) = self.open_work() else { return };
        if choice == 0 && !is_leaving {
            // The draft goes once the revert has been compiled, so the user stays in the project until then.
            work.draft = None;
            return self
                .tab
                .finish(ProjectCommand::Edit(EditCommand::Revert(meter_test())));
        }
        let text = meter_test_with(if choice == 1 {
            BROKEN_TEST
        } else {
            KILLING_TEST
        });
        work.draft = Some(text.clone());
        self.tab.tell(ProjectCommand::Edit(EditCommand::Type(text)));
        if choice != 2 {
            self.tab.tell(ProjectCommand::Edit(EditCommand::Run(None)));
        }
    }
}

/// Gives the number of projects in which the user has made something.
fn check_history(seed: u64) -> usize {
    let mut user = User {
        tab: Tab::new(&Rc::default(), seed),
        work: BTreeMap::new(),
        may_kill: true,
        notes: 0,
    };
    user.tab.drop_files(BUILDS[0]);
    for _ in 0..ACTIONS {
        user.act();
        let steps = [0, 3, 20, 100][user.tab.random.random_range(0..4)];
        (0..steps).for_each(|_| _ = user.tab.step());
    }
    user.free_storage();
    user.tab.settle();
    assert!(!user.tab.workflow.would_lose_work() && user.tab.workflow.shelf().problem.is_none());

    let (mut tab, open) = (user.tab, user.work);
    let mut ids = Vec::from_iter(tab.open_id());
    ids.extend(tab.store.borrow().projects.keys().cloned());
    assert!(
        open.keys()
            .all(|it| ids[usize::from(tab.open_id().is_some())..].contains(it)),
        "a project is lost"
    );
    for (index, id) in ids.into_iter().enumerate() {
        if index > 0 {
            tab.reload();
        }
        tab.open(Source::Stored(id.clone()));
        if let Some(work) = open.get(&id) {
            assert_eq!(Work::of(tab.project()), *work);
        }
        tab.finish(ProjectCommand::RunEverything);
        assert_eq!(tab.results(), tab.fresh_results());
    }
    open.values().filter(|it| **it != Work::default()).count()
}

#[test]
fn nothing_that_the_user_made_is_lost_and_the_results_are_those_of_a_fresh_run() {
    let seeds = std::env::var("JARLAB_HISTORIES").map_or(20, |it| it.parse().unwrap());
    let worked_in = (0..seeds).map(|seed| {
        println!("seed {seed}");
        check_history(seed)
    });
    assert!(worked_in.sum::<usize>() >= seeds as usize);
}
