//! Where each test stands in a selection, and what each cluster is about.

use serde::{Deserialize, Serialize};

use crate::partitions::{Partition, divide, nearest};
use crate::space::Space;
use crate::{ClusterPriority, FunctionId, Selection, Selector, Sparse, TestIndex};

const TYPICAL_FUNCTIONS: usize = 3;
/// Tukey's far fence, in ranges between the quartiles.
const OUTLIER_FENCE: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestPlacement {
    /// An index of [`Explanation::clusters`].
    pub cluster: u32,
    /// The nearest selected test: in its cluster, if that has one. A selected test stands in for itself.
    pub stand_in: TestIndex,
    /// Whether the method sees no difference between the two.
    pub is_twin: bool,
    /// The number of the test's branches and blocks that no selected test covers.
    pub lost: u32,
    /// Whether the test is far from the suite's mean.
    pub is_outlier: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cluster {
    pub members: Vec<TestIndex>,
    pub favour: ClusterPriority,
    /// The functions whose share of callers is highest in this cluster, compared with the other tests.
    pub typical: Vec<FunctionId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// The placement of each test, or `None` for a test that is no candidate.
    pub places: Vec<Option<TestPlacement>>,
    /// For a method that does not cluster: each selected test, with those that it stands in for.
    pub clusters: Vec<Cluster>,
}

impl Selector {
    pub fn explain(&self, selection: &Selection) -> Explanation {
        let (profiles, candidates, space) = (
            self.profiles(),
            self.candidates(),
            self.space(selection.method),
        );
        let stand_ins = stand_ins(space, selection);
        let (of_test, favours) = match &selection.clusters {
            Some(clusters) => (clusters.of_test.clone(), clusters.favours.clone()),
            None => (
                stand_ins.clone(),
                vec![ClusterPriority::default(); selection.picks.len()],
            ),
        };
        let mut is_covered = vec![false; profiles.features.len()];
        let covered = selection
            .picks
            .iter()
            .flat_map(|pick| self.set_ups.covered(profiles, pick.test));
        covered.for_each(|feature| is_covered[feature as usize] = true);
        let (outliers, mut places) = (outliers(space), vec![None; profiles.tests.len()]);
        for (candidate, &test) in candidates.iter().enumerate() {
            let (point, stand_in) = (
                space.point_of[candidate],
                selection.taken[stand_ins[candidate] as usize] as usize,
            );
            places[test.index()] = Some(TestPlacement {
                cluster: of_test[candidate],
                stand_in: candidates[stand_in],
                is_twin: space.point_of[stand_in] == point,
                lost: self
                    .set_ups
                    .covered(profiles, test)
                    .filter(|&feature| !is_covered[feature as usize])
                    .count() as u32,
                is_outlier: outliers[point as usize],
            });
        }
        let members = Sparse::grouped(
            favours.len(),
            of_test.iter().copied().zip(candidates.iter().copied()),
        );
        let typical = self.typical_functions(&members);
        let clusters = members.rows().zip(favours).zip(typical);
        let clusters = clusters.map(|((members, favour), typical)| Cluster {
            members: members.to_vec(),
            favour,
            typical,
        });
        Explanation {
            places,
            clusters: clusters.collect(),
        }
    }

    fn typical_functions(&self, clusters: &Sparse<TestIndex>) -> Vec<Vec<FunctionId>> {
        let (profiles, tests) = (self.profiles(), self.candidates().len());
        let mut callers = vec![0; profiles.functions.len()];
        let called = self
            .candidates()
            .iter()
            .flat_map(|&test| profiles.called(test));
        called.for_each(|function| callers[function.0 as usize] += 1);
        let typical = |members: &[TestIndex]| {
            let mut calls: Vec<_> = members
                .iter()
                .flat_map(|&test| profiles.called(test))
                .collect();
            calls.sort_unstable();
            let contrast = |run: &[FunctionId]| {
                let outside = (callers[run[0].0 as usize] - run.len()) as f64
                    / (tests - members.len()).max(1) as f64;
                (run.len() as f64 / members.len() as f64 - outside, run[0])
            };
            let mut ranked: Vec<_> = calls
                .chunk_by(PartialEq::eq)
                .map(contrast)
                .filter(|it| it.0 > 0.0)
                .collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            ranked
                .into_iter()
                .take(TYPICAL_FUNCTIONS)
                .map(|(_, function)| function)
                .collect()
        };
        clusters.rows().map(typical).collect()
    }
}

/// The stand-in of each candidate, as an index of the picks. It is sought in the test's cluster, then in its partition,
/// then anywhere.
fn stand_ins(space: &Space, selection: &Selection) -> Vec<u32> {
    let point_of = |pick: u32| space.point_of[selection.taken[pick as usize] as usize];
    let mut of_point: Vec<Option<u32>> = vec![None; space.size()];
    for pick in 0..selection.taken.len() as u32 {
        of_point[point_of(pick) as usize].get_or_insert(pick);
    }
    let own = of_point.clone();
    let mut search = |points: &[u32]| {
        let picks: Vec<u32> = points
            .iter()
            .filter_map(|&point| own[point as usize])
            .collect();
        let open: Vec<u32> = points
            .iter()
            .copied()
            .filter(|&point| of_point[point as usize].is_none())
            .collect();
        if !picks.is_empty() {
            let centres: Vec<u32> = picks.iter().map(|&pick| point_of(pick)).collect();
            for (point, index) in open.iter().zip(nearest(space, open.clone(), &centres)) {
                of_point[*point as usize] = Some(picks[index]);
            }
        }
    };
    let all = 0..space.size() as u32;
    if let Some(clustering) = selection.clusters.as_ref().map(|it| &it.clustering) {
        let members = all
            .clone()
            .map(|point| (clustering.cluster_of(point), point));
        Sparse::grouped(clustering.count(), members)
            .rows()
            .for_each(&mut search);
    }
    divide(space, selection.taken.len())
        .iter()
        .for_each(|points| search(points));
    search(&all.collect::<Vec<_>>());
    let mut stand_ins: Vec<u32> = space
        .point_of
        .iter()
        .map(|&point| of_point[point as usize].unwrap_or(0))
        .collect();
    for (&candidate, pick) in selection.taken.iter().zip(0..) {
        stand_ins[candidate as usize] = pick;
    }
    stand_ins
}

/// Whether each point is an outlier.
fn outliers(space: &Space) -> Vec<bool> {
    let all = 0..space.size() as u32;
    let mean = space.mean(all.clone(), &mut vec![0.0; space.dimensions()]);
    let mut partition = Partition::new(space, all.collect());
    let distances: Vec<f64> = partition
        .distances(&mean)
        .iter()
        .map(|it| it.max(0.0).sqrt())
        .collect();
    let mut sorted = distances.clone();
    sorted.sort_by(f64::total_cmp);
    let [lower, upper] = [1, 3].map(|quartile| sorted[(sorted.len() - 1) * quartile / 4]);
    let fence = (upper + OUTLIER_FENCE * (upper - lower)) * 1.001;
    distances
        .into_iter()
        .map(|distance| sorted.len() > 4 && distance > fence)
        .collect()
}
