//! The four ways to choose. Tests are indexes of the candidates here.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg32;

use crate::kmeans::{ClusterPriority, Clustering, natural_count};
use crate::picking::{Phase, PickLimit, Picker, Reason};
use crate::{Method, Reach, Selector, Status};

/// What the gain of a further test is multiplied by, in a favoured cluster.
const FAULT_FAVOUR: f32 = 2.0;
const SIZE_FAVOUR: f32 = 1.5;
/// A second test of the same code is worth little, but settles which of two similar tests is better.
const FADING: f32 = 0.05;

pub struct Clusters {
    pub clustering: Clustering,
    /// The cluster of each candidate.
    pub of_test: Vec<u32>,
    pub favours: Vec<ClusterPriority>,
}

impl Clusters {
    /// What each candidate's gain is multiplied by.
    fn factors(&self) -> Vec<f32> {
        let factor = |&cluster: &u32| {
            let ClusterPriority {
                reveals_faults,
                has_unusual_size,
            } = self.favours[cluster as usize];
            (if reveals_faults { FAULT_FAVOUR } else { 1.0 })
                * if has_unusual_size { SIZE_FAVOUR } else { 1.0 }
        };
        self.of_test.iter().map(factor).collect()
    }
}

pub struct Chooser<'a> {
    selector: &'a Selector,
    room: PickLimit,
    seed: u64,
    /// All the candidates. This order settles ties.
    shuffled: Vec<u32>,
}

impl<'a> Chooser<'a> {
    pub fn new(selector: &'a Selector, room: PickLimit, seed: u64) -> Chooser<'a> {
        let mut shuffled: Vec<u32> = (0..selector.candidates().len() as u32).collect();
        shuffled.shuffle(&mut Pcg32::seed_from_u64(!seed));
        Chooser {
            selector,
            room,
            seed,
            shuffled,
        }
    }

    /// The tests, most valuable first.
    pub fn choose(&self, method: Method, k: Option<u32>) -> (Vec<(u32, Reason)>, Option<Clusters>) {
        match method {
            Method::Random => (self.random(), None),
            Method::Greedy => (self.greedy(), None),
            Method::Profile if !matches!(self.room, PickLimit::Unlimited) => {
                let anchors = self.draft();
                let clusters = self.cluster(method, k, &anchors);
                let taken = self.around_anchors(&clusters, &anchors);
                (self.by_value(taken, method), Some(clusters))
            }
            Method::Profile | Method::ThreeFeatures => {
                let clusters = self.cluster(method, k, &[]);
                (
                    self.by_value(self.through(&clusters, method), method),
                    Some(clusters),
                )
            }
        }
    }

    fn index(&self, test: u32) -> usize {
        self.selector.candidates()[test as usize].index()
    }

    fn picker(&self, room: PickLimit) -> Picker<'a> {
        Picker::new(self.selector.profiles(), self.selector.candidates(), room)
    }

    fn after_pins(&self) -> Picker<'a> {
        let mut picker = self.picker(self.room);
        let pinned = (0..self.shuffled.len() as u32)
            .filter(|&test| self.selector.is_required[self.index(test)]);
        pinned.for_each(|test| picker.take(test, Reason::Pinned));
        picker
    }

    /// The tests that a change can affect, the surest first, and then the others. Each says whether to stop at full coverage.
    fn tiers(&self, tests: &[u32]) -> [(Vec<u32>, bool); 4] {
        let reach = &self.selector.resolved.impact.reach;
        Reach::ALL.map(|tier| {
            let members = tests
                .iter()
                .copied()
                .filter(|&test| reach[self.index(test)] == tier);
            (
                members.collect(),
                tier == Reach::None && matches!(self.room, PickLimit::Unlimited),
            )
        })
    }

    fn random(&self) -> Vec<(u32, Reason)> {
        let (mut picker, requirements) = (self.after_pins(), self.selector.coverage());
        let (mut is_met, mut unmet) = (
            vec![false; requirements.weights.len()],
            requirements.weights.len(),
        );
        let mut meet = |test: u32| {
            let met = requirements.met_by.row(test as usize).iter();
            met.filter(|&&met| !std::mem::replace(&mut is_met[met as usize], true))
                .count()
        };
        picker
            .taken
            .iter()
            .for_each(|&(test, _)| unmet -= meet(test));
        for (pool, stops) in self.tiers(&self.shuffled) {
            for test in pool {
                if picker.can_take(test) && !(stops && unmet == 0) {
                    picker.take(test, Reason::Drawn);
                    unmet -= meet(test);
                }
            }
        }
        picker.taken
    }

    fn greedy(&self) -> Vec<(u32, Reason)> {
        let mut picker = self.after_pins();
        for (pool, takes_only_gains) in self.tiers(&self.shuffled) {
            picker.run(
                Phase {
                    takes_only_gains,
                    ..Phase::new(self.selector.coverage(), pool)
                },
                Reason::MeetsRequirements,
            );
        }
        picker.taken
    }

    fn is_known_to_reveal(&self, test: u32) -> bool {
        let index = self.index(test);
        self.selector.resolved.marked[index]
            || self.selector.profiles().tests[index].status == Status::Failed
    }

    fn cluster(&self, method: Method, stated: Option<u32>, anchors: &[u32]) -> Clusters {
        let (selector, space) = (self.selector, self.selector.space(method));
        // Half of a budget is left for topping up, where there are requirements to meet.
        let tests_per_cluster = if selector.profiles().is_detailed() {
            2
        } else {
            1
        };
        let (k, seed) = match (stated, self.room) {
            (Some(k), _) => (k as usize, self.seed),
            (None, PickLimit::Unlimited) => natural_count(space, self.seed),
            (None, PickLimit::Tests(count)) => (count.div_ceil(tests_per_cluster), self.seed),
            (None, PickLimit::Cost(_)) => {
                (self.greedy().len().div_ceil(tests_per_cluster), self.seed)
            }
        };
        let anchors = Vec::from_iter(anchors.iter().map(|&test| space.point_of[test as usize]));
        let clustering = Clustering::new(space, k.max(1), &anchors, seed);
        let of_test: Vec<u32> = space
            .point_of
            .iter()
            .map(|&point| clustering.cluster_of(point))
            .collect();
        let (mut sizes, mut favours) = (
            vec![0usize; clustering.count()],
            vec![ClusterPriority::default(); clustering.count()],
        );
        for (&cluster, test) in of_test.iter().zip(0..) {
            let kills = selector
                .matrix
                .as_ref()
                .is_some_and(|it| !it.seen.row(self.index(test)).is_empty());
            sizes[cluster as usize] += 1;
            favours[cluster as usize].reveals_faults |= kills || self.is_known_to_reveal(test);
        }
        let mut sorted = sizes.clone();
        sorted.sort_unstable();
        let twice_median = sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2];
        // An anchored cluster has the size that its anchor gives it, which says little of its tests.
        for (favour, size) in favours.iter_mut().zip(sizes) {
            favour.has_unusual_size =
                anchors.is_empty() && (4 * size < twice_median || size > twice_median);
        }
        Clusters {
            clustering,
            of_test,
            favours,
        }
    }

    fn revealing(&self, pool: &[u32]) -> Vec<u32> {
        Vec::from_iter((pool.iter().copied()).filter(|&test| self.is_known_to_reveal(test)))
    }

    fn one_each<'b>(&'b self, clusters: &'b Clusters, pool: Vec<u32>) -> Phase<'b> {
        Phase {
            once_per: Some(&clusters.of_test),
            ..Phase::new(self.selector.essentials(), pool)
        }
    }

    /// Takes the tests that are likeliest to reveal what those before them do not.
    fn by_worth(&self, pool: Vec<u32>) -> Phase<'a> {
        Phase {
            fading: FADING,
            ..Phase::new(self.selector.guide(Method::Profile), pool)
        }
    }

    /// What `profile` would take without clusters. The clusters grow around the first of these tests.
    fn draft(&self) -> Vec<u32> {
        let mut picker = self.after_pins();
        for (pool, _) in self.tiers(&self.shuffled) {
            picker.run(self.by_worth(pool), Reason::Room);
        }
        picker.taken.into_iter().map(|it| it.0).collect()
    }

    fn around_anchors(&self, clusters: &Clusters, draft: &[u32]) -> Vec<(u32, Reason)> {
        let (mut picker, favour) = (self.after_pins(), clusters.factors());
        let mut has_one = vec![false; clusters.favours.len()];
        let mut anchors = draft.to_vec();
        anchors.retain(|&it| {
            !std::mem::replace(&mut has_one[clusters.of_test[it as usize] as usize], true)
        });
        let pools = self
            .tiers(&self.shuffled)
            .into_iter()
            .zip(self.tiers(&anchors));
        for ((mut pool, _), (anchors, _)) in pools {
            picker.run(
                self.one_each(clusters, self.revealing(&pool)),
                Reason::RevealsFault,
            );
            for pool in [anchors, pool.clone()] {
                picker.run(self.one_each(clusters, pool), Reason::Representative);
            }
            spread(&mut pool, &clusters.of_test, &favour);
            let further = Phase {
                favour: Some(&favour),
                ..self.by_worth(pool)
            };
            picker.run(further, Reason::MeetsRequirements);
        }
        picker.taken
    }

    fn through(&self, clusters: &Clusters, method: Method) -> Vec<(u32, Reason)> {
        let (mut picker, guide) = (self.after_pins(), self.selector.guide(method));
        let remoteness = |test: &u32| {
            clusters.clustering.remoteness
                [self.selector.space(method).point_of[*test as usize] as usize]
        };
        let favour = clusters.factors();
        let one_each = |pool| self.one_each(clusters, pool);
        for (mut pool, takes_only_gains) in self.tiers(&self.shuffled) {
            picker.run(one_each(self.revealing(&pool)), Reason::RevealsFault);
            let mut central = pool.clone();
            central.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
            if method == Method::ThreeFeatures {
                let mut has_one = vec![false; clusters.favours.len()];
                central.retain(|&test| {
                    picker.can_take(test)
                        && !std::mem::replace(
                            &mut has_one[clusters.of_test[test as usize] as usize],
                            true,
                        )
                });
            }
            picker.run(one_each(central), Reason::Representative);
            let requirements = if takes_only_gains {
                self.selector.essentials()
            } else {
                guide
            };
            spread(&mut pool, &clusters.of_test, &favour);
            picker.run(
                Phase {
                    favour: Some(&favour),
                    takes_only_gains,
                    ..Phase::new(requirements, pool)
                },
                Reason::MeetsRequirements,
            );
        }
        picker.taken
    }

    /// A further test can be worth more than the representative of some cluster.
    pub fn by_value(&self, taken: Vec<(u32, Reason)>, method: Method) -> Vec<(u32, Reason)> {
        let mut reasons = vec![Reason::Room; self.shuffled.len()];
        taken
            .iter()
            .for_each(|&(test, reason)| reasons[test as usize] = reason);
        let tests: Vec<u32> = taken.iter().map(|&(test, _)| test).collect();
        let mut picker = self.picker(match self.room {
            PickLimit::Cost(_) => PickLimit::Cost(f64::INFINITY),
            _ => PickLimit::Unlimited,
        });
        let pinned = taken.iter().filter(|(_, reason)| *reason == Reason::Pinned);
        pinned.for_each(|&(test, reason)| picker.take(test, reason));
        for (pool, _) in self.tiers(&tests) {
            for pool in [self.revealing(&pool), pool] {
                picker.run(Phase::new(self.selector.guide(method), pool), Reason::Room);
            }
        }
        picker
            .taken
            .iter()
            .map(|&(test, _)| (test, reasons[test as usize]))
            .collect()
    }
}

/// Orders tests so that the clusters take turns, and favoured ones get more turns. It matters where gains tie.
fn spread(tests: &mut Vec<u32>, clusters: &[u32], favour: &[f32]) {
    let mut turns = vec![0.0; clusters.len()];
    let turn = |&test: &u32| {
        let turn = &mut turns[clusters[test as usize] as usize];
        *turn += favour[test as usize].recip();
        (*turn, test)
    };
    let mut ordered: Vec<(f32, u32)> = tests.iter().map(turn).collect();
    ordered.sort_by(|a, b| a.0.total_cmp(&b.0));
    *tests = ordered.into_iter().map(|(_, test)| test).collect();
}
