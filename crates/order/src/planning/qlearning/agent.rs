//! Tabular Q-learning (Watkins) on one component, without discount, since every episode ends.

use rand::RngExt;
use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;

use super::environment::{Environment, Episode, MOST_ACTIONS};
use crate::planning::network::Network;

const LEARNING_RATE: f64 = 0.9;
/// The weight that an untried action is taken to win or lose, in typical links.
const STAKE: f64 = 3.0;

struct Step {
    state: u64,
    action: usize,
    reward: f64,
    /// The value that the action has until it is first tried.
    guess: f64,
    /// The best value among the state's other actions.
    others: f64,
}

pub struct Agent {
    environment: Environment,
    /// The actions that were tried in each state, with their values.
    table: FxHashMap<u64, Vec<(usize, f64)>>,
    /// How many more values the table may hold.
    room: usize,
    pub best: Vec<usize>,
    best_weight: f64,
    /// Actions in the last episode.
    length: usize,
    /// Scratch, by class.
    learned: Vec<Option<f64>>,
}

impl Agent {
    pub fn new(network: Network, room: usize, random: &mut Pcg32) -> Agent {
        let environment = Environment::new(network, random);
        Agent {
            table: FxHashMap::default(),
            room,
            best: environment.lineup.clone(),
            best_weight: f64::INFINITY,
            length: environment.lineup.len(),
            learned: vec![None; environment.lineup.len()],
            environment,
        }
    }

    /// The most work that an episode takes.
    pub fn episode_work(&self) -> u64 {
        let classes = self.best.len() as u64;
        20 * self.environment.network.size()
            + classes * (100 + 3 * classes.min(MOST_ACTIONS as u64))
    }

    /// Plays and learns from one episode with about `detours` random actions, and returns its order.
    pub fn play(&mut self, detours: f64, random: &mut Pcg32) -> Vec<usize> {
        let epsilon = detours / self.length as f64;
        let mut episode = self.environment.start();
        let mut steps = Vec::new();
        let mut values = Vec::new();
        let share = (self.best_weight / episode.open_weight).min(0.5);
        let mut learned = std::mem::take(&mut self.learned);
        loop {
            self.list_values(&episode, share, &mut learned, &mut values);
            let Some(greedy) = best_of(&values) else {
                break;
            };
            let choice = if random.random::<f64>() < epsilon {
                random.random_range(0..values.len() as u32) as usize
            } else {
                greedy
            };
            let (action, guess) = values.swap_remove(choice);
            let state = episode.state;
            let reward = episode.place(action);
            steps.push(Step {
                state,
                action,
                guess,
                others: best_of(&values).map_or(f64::NEG_INFINITY, |index| values[index].1),
                reward,
            });
        }
        self.learned = learned;
        let order = episode.order;
        let weight = -steps.iter().map(|step| step.reward).sum::<f64>();
        let record = weight <= self.best_weight;
        if record {
            self.best_weight = weight;
            self.best.clone_from(&order);
        }
        self.length = steps.len();
        self.learn(&steps, if record { 0.1 * weight } else { 0.0 });
        order
    }

    /// An untried action is expected to stub the same `share` of the open weight as the best order
    /// does: more if it stubs more than that of its class's links, less if less.
    fn list_values(
        &self,
        episode: &Episode,
        share: f64,
        learned: &mut [Option<f64>],
        values: &mut Vec<(usize, f64)>,
    ) {
        let tried = self
            .table
            .get(&episode.state)
            .map_or(&[][..], Vec::as_slice);
        for &(action, value) in tried {
            learned[action] = Some(value);
        }
        values.clear();
        values.extend(episode.actions().map(|action| {
            let ties = &episode.ties[action];
            let stubbed = ties.owed / (ties.owed + ties.freed).max(f64::MIN_POSITIVE);
            let guess = -share * episode.open_weight - STAKE * (stubbed - share);
            (action, learned[action].unwrap_or(guess))
        }));
        for &(action, _) in tried {
            learned[action] = None;
        }
    }

    /// Updates from the last step to the first, so that one episode carries a reward all the way.
    fn learn(&mut self, steps: &[Step], bonus: f64) {
        let mut future = bonus;
        for step in steps.iter().rev() {
            let value = step.guess + LEARNING_RATE * (step.reward + future - step.guess);
            self.store(step.state, step.action, value);
            future = value.max(step.others);
        }
    }

    fn store(&mut self, state: u64, action: usize, value: f64) {
        let mut tried = self.table.get_mut(&state).into_iter().flatten();
        if let Some(entry) = tried.find(|entry| entry.0 == action) {
            entry.1 = value;
        } else if self.room > 0 {
            self.room -= 1;
            self.table.entry(state).or_default().push((action, value));
        }
    }
}

fn best_of(values: &[(usize, f64)]) -> Option<usize> {
    (0..values.len()).max_by(|&one, &other| values[one].1.total_cmp(&values[other].1))
}
