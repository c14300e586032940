//! The order in which each mutant meets the test classes. The order is fixed, so a mutant's killer
//! is the same on any number of workers.
//!
//! First comes the class that is likeliest to kill it cheaply. The rest follow from light to heavy, in one order for
//! all mutants, so that the survivors can share each clean run.

use jarlab_program::names::{outermost, simple_name};

use crate::judge::{MutationPlan, Phase, Survey};
use crate::{MutantId, RunSettings};

/// How many mutants are taken to share a clean run, and how many tests it takes to kill one.
const SHARERS: u64 = 8;
const TESTS_TO_KILL: u64 = 4;
/// How much likelier a test class is to kill a mutant of the class that it is named after.
const NAMESAKE_BONUS: u64 = 4;

/// One test class on a mutant's route.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub class: u32,
    /// The set of the class's survey in which the mutant may infect the state. `None` if it never does.
    set: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Routes {
    by_mutant: Vec<Vec<Visit>>,
    /// By class: its place from light to heavy, and the steps in each of its sets.
    pub ranks: Vec<u32>,
    set_steps: Vec<Vec<u64>>,
}

impl Routes {
    pub fn new(
        plan: &MutationPlan,
        surveys: &[Survey],
        is_surveyed: impl Fn(usize) -> bool,
        settings: RunSettings,
    ) -> Routes {
        let steps_of_sets = |survey: &Survey| {
            let steps = |set: &Vec<Phase>| set.iter().map(|&it| survey.baseline.steps_in(it)).sum();
            survey.sets.iter().map(steps).collect()
        };
        let mut routes = Routes {
            by_mutant: vec![Vec::new(); plan.list.mutants.len()],
            ranks: vec![0; surveys.len()],
            set_steps: surveys.iter().map(steps_of_sets).collect(),
        };
        let mut classes: Vec<u32> = (0..surveys.len() as u32).collect();
        classes.retain(|&class| {
            is_surveyed(class as usize) && surveys[class as usize].baseline.can_kill()
        });
        classes.sort_by_key(|&class| surveys[class as usize].baseline.total_steps());
        for (&class, rank) in classes.iter().zip(0..) {
            routes.ranks[class as usize] = rank;
            for &(mutant, set) in &surveys[class as usize].infections {
                let set = Some(set);
                routes.by_mutant[mutant.0 as usize].push(Visit { class, set });
            }
        }
        for mutant in plan.list.ids() {
            let mut visits = std::mem::take(&mut routes.by_mutant[mutant.0 as usize]);
            let name = outer_simple_name(&plan.list.class(mutant).name);
            let price = |&index: &usize| {
                let visit: Visit = visits[index];
                let is_namesake =
                    outer_simple_name(&plan.classes[visit.class as usize].name).contains(name);
                routes.price(visit, &surveys[visit.class as usize], is_namesake)
            };
            if let Some(best) = (0..visits.len()).min_by_key(price) {
                visits[..=best].rotate_right(1);
            }
            if !settings.shortcuts {
                let is_new = |class: &&u32| visits.iter().all(|visit| visit.class != **class);
                let rest = classes.iter().filter(is_new);
                visits.extend(
                    rest.map(|&class| Visit { class, set: None })
                        .collect::<Vec<_>>(),
                );
            }
            visits.shrink_to_fit();
            routes.by_mutant[mutant.0 as usize] = visits;
        }
        routes
    }

    /// The steps that a try is expected to take, over its odds.
    fn price(&self, visit: Visit, survey: &Survey, is_namesake: bool) -> u64 {
        let phases = visit.phases(survey);
        // Only reflection could tell the mutant there.
        let (count, Some(&first)) = (phases.len() as u64, phases.first()) else {
            return u64::MAX;
        };
        let steps = survey.baseline.steps_before(first) / SHARERS
            + self.steps(visit) / count * count.min(TESTS_TO_KILL);
        steps / u64::from(count.ilog2() + 1) / if is_namesake { NAMESAKE_BONUS } else { 1 }
    }

    /// Empty until the judging begins.
    pub fn of(&self, mutant: MutantId) -> &[Visit] {
        self.by_mutant.get(mutant.0 as usize).map_or(&[], |it| it)
    }

    /// The clean steps of the phases in which the mutant may infect the state.
    pub fn steps(&self, visit: Visit) -> u64 {
        let steps = &self.set_steps[visit.class as usize];
        visit.set.map_or(0, |set| steps[set as usize])
    }
}

impl Visit {
    fn phases(self, survey: &Survey) -> &[Phase] {
        self.set.map_or(&[], |set| &survey.sets[set as usize])
    }
}

/// `C` for `a.b.C$D`.
fn outer_simple_name(class: &str) -> &str {
    outermost(simple_name(class))
}
