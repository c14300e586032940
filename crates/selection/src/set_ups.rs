//! What only the set-up of a test class covers. Any test of that class brings it along.

use jarlab_program::names::outermost;
use rustc_hash::FxHashMap;

use crate::{Profiles, Status, TestIndex};

pub struct SetUps {
    /// The branches and blocks of each set-up that no test covers itself. The first is empty.
    features: Vec<Vec<u32>>,
    /// The set-up of each test, as an index of `features`.
    of_test: Vec<usize>,
}

impl SetUps {
    pub fn new(profiles: &Profiles) -> SetUps {
        let mut is_in_test = vec![false; profiles.features.len()];
        let (set_ups, tests): (Vec<_>, Vec<_>) = profiles
            .indexed()
            .partition(|(_, test)| test.status == Status::SetUp);
        for (test, _) in tests {
            let covered = profiles.covered(test);
            covered.for_each(|feature| is_in_test[feature as usize] = true);
        }
        let (mut features, mut by_class) = (vec![Vec::new()], FxHashMap::default());
        for (row, set_up) in set_ups {
            let index = *by_class.entry(outermost(&set_up.class)).or_insert_with(|| {
                features.push(Vec::new());
                features.len() - 1
            });
            features[index].extend(profiles.covered(row).filter(|&it| !is_in_test[it as usize]));
            features[index].sort_unstable();
            features[index].dedup();
        }
        let index_of = |class| by_class.get(outermost(class)).copied().unwrap_or(0);
        SetUps {
            of_test: profiles
                .tests
                .iter()
                .map(|it| index_of(&it.class))
                .collect(),
            features,
        }
    }

    /// The branches and blocks that running a test covers, each once.
    pub fn covered<'a>(
        &'a self,
        profiles: &'a Profiles,
        test: TestIndex,
    ) -> impl Iterator<Item = u32> + Clone + use<'a> {
        let brought = &self.features[self.of_test[test.index()]];
        profiles.covered(test).chain(brought.iter().copied())
    }
}
