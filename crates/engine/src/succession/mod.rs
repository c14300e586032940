//! What a new build of a project has changed, and what it inherits from the earlier one.

mod changes;
mod marks;

use std::collections::BTreeMap;

use jarlab_program::Program;
use serde::{Deserialize, Serialize};

pub use changes::{Changes, EarlierVerdicts};

use crate::choices::{Choices, Marks};
use crate::impact::ChangeSet;
use crate::testing::{Suite, TestSettings, open_program};
use crate::{EngineError, InputFile, Project, Role, Settings};
pub(crate) use marks::marked_code;
use marks::sort_between;

pub struct EarlierBuild<'a> {
    pub files: &'a [InputFile],
    pub choices: Choices,
    /// How the earlier build differed from its own predecessor.
    pub changes: Changes,
    /// `None` unless all its mutants were judged, under the roles in `choices`.
    pub verdicts: Option<EarlierVerdicts>,
}

/// What a project takes over from its earlier build.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Succession {
    /// False if the two have little but their names in common.
    pub is_related: bool,
    pub marks: Marks,
    /// `None` if there is nothing to tell.
    pub changes: Option<Changes>,
}

impl Succession {
    /// Sorts only the marks, which takes no graph. `builds` are the earlier files and the later ones, with their roles.
    pub fn of_marks(
        marks: &Marks,
        builds: [(&[InputFile], &BTreeMap<String, Role>); 2],
    ) -> Result<Succession, EngineError> {
        let open = |(files, roles)| {
            (!marks.is_empty())
                .then(|| open_program(files, roles))
                .transpose()
        };
        let (earlier, later) = (open(builds[0])?, open(builds[1])?);
        let (marks, lapsed_marks) = sort_between(marks, earlier.as_ref(), later.as_ref());
        let changes = Changes {
            kept_marks: on_mutants(&marks),
            lapsed_marks,
            ..Changes::default()
        };
        Ok(Succession {
            is_related: true,
            marks,
            changes: Some(changes),
        })
    }

    pub fn of(project: &Project, earlier: EarlierBuild) -> Result<Succession, EngineError> {
        let EarlierBuild {
            files,
            choices,
            changes: told,
            verdicts,
        } = earlier;
        let (earlier, _) = open_with_rules_that_hold(files, choices.order.clone())?;
        let (marks, mut lapsed_marks) =
            sort_between(&choices.marks, earlier.program(), project.program());
        let unanswered = told.lapsed_marks.into_iter();
        lapsed_marks.extend(unanswered.filter(|(id, _)| !choices.marks.contains_key(id)));

        let [before, now] = [&earlier, project].map(class_files);
        let shared = || now.iter().filter(|(name, _)| before.contains_key(*name));
        let changed = shared().filter(|&(name, file)| before[name] != *file);
        let only_in = |one: &ClassFiles, other: &ClassFiles| {
            let names = one.keys().filter(|name| !other.contains_key(*name));
            names.cloned().collect()
        };
        let changes = Changes {
            changed_classes: changed.map(|it| it.0.clone()).collect(),
            new_classes: only_in(&now, &before),
            removed_classes: only_in(&before, &now),
            new_cycles: cycles_only_in(project, &earlier),
            broken_cycles: cycles_only_in(&earlier, project),
            kept_marks: on_mutants(&marks),
            lapsed_marks,
            verdicts: verdicts.or(told.verdicts),
            change_set: change_set(&earlier, project, &choices.tests),
            affected_tests: None,
        };
        Ok(Succession {
            is_related: 2 * shared().count() >= before.len().min(now.len()),
            marks,
            changes: (changes != Changes::default()).then_some(changes),
        })
    }
}

fn on_mutants(marks: &Marks) -> usize {
    marks.values().filter(|it| !it.goes_by_name()).count()
}

/// `None` if nothing differs, or if the later build has no tests to affect.
fn change_set(earlier: &Project, later: &Project, settings: &TestSettings) -> Option<ChangeSet> {
    let suite = |it: &Project| Suite::new(it.program()?, settings.clone()).ok();
    let later = suite(later).filter(|it| !it.classes.is_empty())?;
    Some(ChangeSet::between(&suite(earlier)?, &later)).filter(|it| *it != ChangeSet::default())
}

/// A hash of each class file, by the class's name. A graph file's classes have no bytes.
type ClassFiles = BTreeMap<String, Option<u64>>;

fn class_files(project: &Project) -> ClassFiles {
    let of_program = |program: &Program| {
        let classes = program.application_classes().map(|class| {
            let hash = class.read().map(|it| xxhash_rust::xxh64::xxh64(&it, 0));
            (class.name().replace('/', "."), hash.ok())
        });
        classes.collect()
    };
    project.program().map(of_program).unwrap_or_else(|| {
        let classes = project.problem().graph.classes().iter();
        classes.map(|class| (class.name.clone(), None)).collect()
    })
}

/// A cycle that has only lost classes in `one` does not count as another cycle.
fn cycles_only_in(one: &Project, other: &Project) -> Vec<Vec<String>> {
    let cycles = |project: &Project| -> Vec<Vec<String>> {
        let problem = project.problem();
        let name = |&class| problem.graph.class(class).name.clone();
        problem
            .cyclic_components
            .iter()
            .map(|it| it.iter().map(name).collect())
            .collect()
    };
    let others = cycles(other).into_iter().enumerate();
    let homes: BTreeMap<String, usize> = others
        .flat_map(|(index, cycle)| cycle.into_iter().map(move |name| (name, index)))
        .collect();
    let mut cycles = cycles(one);
    cycles.retain(|cycle| {
        let home = homes.get(&cycle[0]);
        home.is_none() || cycle.iter().any(|name| homes.get(name) != home)
    });
    cycles
}

/// Rules of an earlier build may now form a cycle. Those are dropped, and a sentence says so.
pub fn open_with_rules_that_hold(
    files: &[InputFile],
    mut settings: Settings,
) -> Result<(Project, Option<String>), EngineError> {
    let mut remark = None;
    loop {
        let outcome = Project::open(files, settings.clone());
        let Err(EngineError::Cycle(cycle)) = &outcome else {
            return Ok((outcome?, remark));
        };
        let rules = &mut settings.rules.never_stub;
        let before = rules.len();
        rules.retain(|(from, to)| {
            !cycle
                .windows(2)
                .any(|pair| pair[0] == *from && pair[1] == *to)
        });
        if rules.len() == before {
            return Ok((outcome?, remark));
        }
        *remark.get_or_insert_default() += &format!(
            "Your rules against stubbing {} now form a cycle, and were dropped. ",
            cycle.join(" → ")
        );
    }
}
