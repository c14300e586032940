//! Verdicts of mutants that the settings no longer choose. They wait in the document until they are chosen again.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fate, Place, Run, Verdicts, indexes};
use crate::keeping::ranges;
use crate::mutating::{MutantList, Survival, TestKey};

impl Verdicts {
    /// Those that `list` lacks, as far as they hold for `run`. They name its tests, to which fixtures may be added.
    pub(super) fn deselected_from(&self, list: &MutantList, run: &mut Run) -> Vec<Place> {
        let listed: FxHashSet<_> = list.mutants.iter().map(|it| &it.id).collect();
        let edited = self.run.conditions.edits.differences(&run.conditions.edits);
        let is_edited = |key: &TestKey| edited.contains(&self.run.tests[key.0 as usize].class);
        // After an edit a survivor has new tests to meet, and a kill holds if its test is as it was.
        let holds = |fate: &Fate| match edited.is_empty() {
            true => fate.has_verdict(),
            false => fate.killed_by.first().is_some_and(|it| !is_edited(it)),
        };
        let stays = |fate: &&Fate| holds(fate) && !listed.contains(&fate.id);
        let mut places = Vec::from_iter(self.places.iter().chain(&self.deselected));
        places.retain(|place| place.mutants.iter().any(|it| stays(&it)));
        if places.is_empty() || !self.run.conditions.has_settings_of(&run.conditions) {
            return Vec::new();
        }
        let keys = merge(&mut run.tests, &self.run.tests, |it| &it.id.0);
        let classes = merge(&mut run.test_classes, &self.run.test_classes, |it| it);
        let rekey = |key: &mut TestKey| key.0 = keys[key.0 as usize];
        let renumber = |text: &str, numbers: &[u32]| {
            ranges::write(indexes(text).map(|it| numbers[it as usize]))
        };
        let has_all_kills = self.run.full_matrix && self.run.is_finished;
        let lacks_kills = run.full_matrix && !has_all_kills || !edited.is_empty();
        let fate = |fate: &Fate| {
            let mut fate = fate.clone();
            fate.killed_by.retain(|it| !is_edited(it));
            fate.met = match lacks_kills && !fate.killed_by.is_empty() {
                true => String::new(),
                false => renumber(&fate.met, &classes),
            };
            // Only the killers are checked when the document is read.
            fate.timed_out_in.retain(|it| fate.killed_by.contains(it));
            let tests = fate.killed_by.iter_mut().chain(&mut fate.timed_out_in);
            tests.chain(&mut fate.strayed_in).for_each(rekey);
            if let Some(Survival::Unnoticed { test, .. }) = &mut fate.survival {
                rekey(test);
            }
            fate
        };
        let place = |place: &Place| Place {
            covered_by: renumber(&place.covered_by, &keys),
            mutants: place.mutants.iter().filter(stays).map(fate).collect(),
            ..place.clone()
        };
        places.into_iter().map(place).collect()
    }
}

/// Adds what `all` lacks of `others`, and gives the index in `all` of each.
fn merge<T: Clone>(all: &mut Vec<T>, others: &[T], name: fn(&T) -> &String) -> Vec<u32> {
    let known: FxHashMap<_, _> = all.iter().map(|it| name(it).clone()).zip(0..).collect();
    let index = |other: &T| {
        known.get(name(other)).copied().unwrap_or_else(|| {
            all.push(other.clone());
            all.len() as u32 - 1
        })
    };
    others.iter().map(index).collect()
}
