//! What a survey saw of the mutants, in terms that do not depend on the rest of the list.
//!
//! The unit is a group: the mutants of one operator in one method. Other operators or targets, or a change to another
//! method, only add or remove groups. So a plan can be served from several surveys of the same run.

use std::collections::BTreeMap;

use jarlab_mutation::{MutantId, MutatedClass, MutationPlan, Phase, Survey};
use jarlab_runner::{Aspect, Footprint, digest};
use serde::{Deserialize, Serialize};

pub struct Group {
    /// Of the digests of its mutants.
    digest: u64,
    mutants: Vec<MutantId>,
    /// The keys of the code that holds them.
    methods: Vec<u64>,
    changes_declarations: bool,
}

/// The groups of a plan, by the list's classes.
pub struct Groups(Vec<Vec<Group>>);

impl Groups {
    pub fn of(plan: &MutationPlan) -> Groups {
        let classes = plan.list.classes.iter();
        Groups(classes.map(|it| Group::all_of(it, plan)).collect())
    }

    /// The groups that can show in a run with this footprint.
    pub fn exposed_in(&self, footprint: &Footprint, plan: &MutationPlan) -> Vec<&Group> {
        let classes = plan.list.classes.iter().zip(&self.0);
        let loaded = classes.filter(|it| !it.1.is_empty() && footprint.has_class(&it.0.name));
        Vec::from_iter(loaded.flat_map(|(class, groups)| {
            // Whoever has read the class file may have rewritten it.
            let is_read = footprint.has(Aspect::File(&class.name.replace('.', "/")).key());
            groups.iter().filter(move |it| {
                is_read
                    || it.changes_declarations
                    || it.methods.iter().any(|&key| footprint.has(key))
            })
        }))
    }
}

impl Group {
    fn all_of(class: &MutatedClass, plan: &MutationPlan) -> Vec<Group> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for id in class.mutants.clone().map(MutantId) {
            let mutant = plan.list.mutant(id);
            let methods = &plan.location_methods[mutant.location as usize];
            groups
                .entry((methods, mutant.operator as u8))
                .or_default()
                .push(id);
        }
        let group = |((methods, _), mutants): ((&Vec<u64>, _), Vec<MutantId>)| {
            let digests = mutants.iter().map(|it| plan.mutant_digests[it.0 as usize]);
            Group {
                digest: digest(Vec::from_iter(digests)),
                methods: methods.clone(),
                changes_declarations: plan.list.mutant(mutants[0]).operator.changes_declarations(),
                mutants,
            }
        };
        groups.into_iter().map(group).collect()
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
    /// By digest, every group that the survey watched and that could show in it.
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
        let all = Groups::of(plan);
        let exposed = all.exposed_in(&survey.footprint, plan);
        let groups = exposed.into_iter().map(|group| {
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
