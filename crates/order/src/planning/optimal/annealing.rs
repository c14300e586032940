//! Local search: simulated annealing whose move takes one node to any place that its firm links
//! allow. A sweep over all nodes takes `O(m log m)`.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::planning::network::{Network, positions};

/// Work per node and link.
const SWEEP_WORK: u64 = 60;
/// A place that is worse by this many temperatures is not worth a random number.
const HOPELESS: f64 = 12.0;
/// The last sweeps run this much colder than the first, so they only descend or drift.
const QUENCH: f64 = 1e-4;

pub struct Annealing {
    pub order: Vec<usize>,
    heat: f64,
    sweeps: u32,
    done: u32,
    random: Pcg32,
}

impl Annealing {
    /// `heat` is the rise in weight that the first sweep accepts readily.
    pub fn new(order: Vec<usize>, heat: f64, sweeps: u32, seed: u64) -> Annealing {
        Annealing {
            order,
            heat,
            sweeps,
            done: 0,
            random: Pcg32::seed_from_u64(seed),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.done >= self.sweeps
    }

    /// Returns the work done.
    pub fn sweep(&mut self, network: &Network) -> u64 {
        self.done += 1;
        let warmth = (1.0 - 1.15 * f64::from(self.done) / f64::from(self.sweeps)).max(0.0);
        let temperature = self.heat * (warmth * warmth).max(QUENCH);
        // Places are real numbers, so that a move shifts no other node.
        let mut places: Vec<f64> = positions(&self.order).iter().map(|&p| p as f64).collect();
        let mut stops = Vec::new();
        for node in 0..places.len() {
            let start = list_stops(network, &places, node, &mut stops);
            if let Some(place) = self.choose(start, &stops, temperature) {
                places[node] = place;
            }
        }
        self.order
            .sort_by(|&one, &other| places[one].total_cmp(&places[other]));
        SWEEP_WORK * network.size()
    }

    /// A random place in the gap that is lightest after noise.
    fn choose(&mut self, mut start: f64, stops: &[Stop], temperature: f64) -> Option<f64> {
        let (mut weight, mut least, mut gap) = (0.0, f64::INFINITY, None);
        for stop in stops {
            if start < stop.place && weight < least + HOPELESS * temperature {
                let noise = libm::logf(1.0 - self.random.random::<f32>());
                let felt = weight + temperature * f64::from(noise);
                if felt < least {
                    (least, gap) = (felt, Some((start, stop.place)));
                }
            }
            weight += stop.change;
            start = stop.place;
        }
        let (start, end) = gap?;
        let place = start + (end - start) * self.random.random::<f64>();
        (start < place && place < end).then_some(place)
    }
}

/// A neighbour's place, and how the cut weight changes when the node moves past it.
struct Stop {
    place: f64,
    change: f64,
}

/// Returns where the node's range starts. The last stop is where it ends.
fn list_stops(network: &Network, places: &[f64], node: usize, stops: &mut Vec<Stop>) -> f64 {
    let (mut start, mut end) = (-1.0_f64, places.len() as f64);
    stops.clear();
    for link in network.links_from(node) {
        let (place, change) = (places[link.to], -link.weight);
        if link.is_firm() {
            start = start.max(place);
        } else {
            stops.push(Stop { place, change });
        }
    }
    for link in network.links_to(node) {
        let (place, change) = (places[link.from], link.weight);
        if link.is_firm() {
            end = end.min(place);
        } else {
            stops.push(Stop { place, change });
        }
    }
    stops.retain(|stop| start < stop.place && stop.place < end);
    // Stable, so that sums round alike on every platform.
    stops.sort_by(|one, other| one.place.total_cmp(&other.place));
    stops.push(Stop {
        place: end,
        change: 0.0,
    });
    start
}
