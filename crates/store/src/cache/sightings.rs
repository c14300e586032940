//! What a survey saw of the mutants, in terms that do not depend on the rest of the list.
//!
//! The unit is a group: the mutants of one operator in one class. Choosing other operators or targets only adds or
//! removes groups, so a plan can be served from several surveys of the same run.

use std::collections::BTreeMap;

use jarlab_mutation::{MutantId, MutatedClass, MutationPlan, Phase, Survey};
use jarlab_runner::digest;
use serde::{Deserialize, Serialize};

pub struct Group {
    /// Of the digests of its mutants.
    digest: u64,
    mutants: Vec<MutantId>,
}

impl Group {
    pub fn all_of(class: &MutatedClass, plan: &MutationPlan) -> Vec<Group> {
        let mut by_operator = BTreeMap::<_, Vec<_>>::new();
        for mutant in class.mutants.clone().map(MutantId) {
            let operator = plan.list.mutant(mutant).operator;
            by_operator.entry(operator as u8).or_default().push(mutant);
        }
        let group = |mutants: Vec<MutantId>| {
            let digests = mutants.iter().map(|it| plan.mutant_digests[it.0 as usize]);
            let digest = digest(Vec::from_iter(digests));
            Group { digest, mutants }
        };
        by_operator.into_values().map(group).collect()
    }
}

/// What there is to say of a mutant. Most have nothing.
#[derive(Debug, Serialize, Deserialize)]
struct Sighting {
    /// An index of its group's mutants.
    mutant: u32,
    /// Indexes of the sets: where its location is reached, and where it may infect the state.
    reached: Option<u32>,
    infects: Option<u32>,
    is_rewritten: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Sightings {
    sets: Vec<Vec<Phase>>,
    /// By digest, every group that the survey watched in the classes that it loaded.
    groups: BTreeMap<u64, Vec<Sighting>>,
}

fn set_of<K: Ord + Copy>(table: &[(K, u32)], key: K) -> Option<u32> {
    let found = table.binary_search_by_key(&key, |it| it.0).ok();
    found.map(|index| table[index].1)
}

impl Sightings {
    pub fn of(survey: &Survey, plan: &MutationPlan) -> Sightings {
        let sighting = |(&mutant, index): (&MutantId, u32)| {
            let location = plan.list.mutant(mutant).location;
            let it = Sighting {
                mutant: index,
                reached: set_of(&survey.reached, location),
                infects: set_of(&survey.infections, mutant),
                is_rewritten: survey.baseline.rewritten.binary_search(&location).is_ok(),
            };
            (it.reached.is_some() || it.infects.is_some() || it.is_rewritten).then_some(it)
        };
        let classes = plan.list.classes.iter();
        let loaded = classes.filter(|it| survey.footprint.has_class(&it.name));
        let groups = loaded.flat_map(|it| Group::all_of(it, plan)).map(|group| {
            let sightings = group.mutants.iter().zip(0..).filter_map(sighting);
            (group.digest, sightings.collect())
        });
        Sightings {
            sets: survey.sets.clone(),
            groups: groups.collect(),
        }
    }

    /// Adds to the survey what was seen of these groups, and gives those that were not watched. `None` for damage.
    pub fn add_to<'a>(
        self,
        survey: &mut Survey,
        groups: Vec<&'a Group>,
        plan: &MutationPlan,
    ) -> Option<Vec<&'a Group>> {
        let first_set = survey.sets.len() as u32;
        let renumbered = |set: u32| set.saturating_add(first_set);
        let mut unwatched = Vec::new();
        for group in groups {
            let sightings = self.groups.get(&group.digest);
            unwatched.extend(sightings.is_none().then_some(group));
            for it in sightings.into_iter().flatten() {
                let mutant = *group.mutants.get(it.mutant as usize)?;
                let location = plan.list.mutant(mutant).location;
                (survey.reached).extend(it.reached.map(|set| (location, renumbered(set))));
                (survey.infections).extend(it.infects.map(|set| (mutant, renumbered(set))));
                (survey.baseline.rewritten).extend(it.is_rewritten.then_some(location));
            }
        }
        survey.sets.extend(self.sets);
        survey.infections.sort_unstable();
        survey.reached.sort_unstable();
        survey.reached.dedup_by_key(|it| it.0);
        survey.baseline.rewritten.sort_unstable();
        survey.baseline.rewritten.dedup();
        Some(unwatched)
    }
}
