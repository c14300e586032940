//! The `qlearning` strategy, a heuristic: one agent for each component learns which class to place next.

mod agent;
mod environment;

use rand::SeedableRng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use self::agent::Agent;
use super::arrangement::after_prerequisites;
use super::cyclic_component::CyclicComponent;
use super::search::StrategyRun;
use super::{Constraints, Detail, Outcome, Problem};

/// Large graphs get fewer episodes, so that learning takes about this much work.
const TRAINING_WORK: u64 = 2_000_000_000;
const EPISODES_PER_CLASS: u64 = 1000;
const FEWEST_EPISODES: u64 = 10;
const MOST_VALUES: u64 = 1_000_000;
const CURVE_POINTS: u32 = 250;
/// Random actions in the first episode. They fall evenly to none in the last.
const FIRST_DETOURS: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    /// Counted from 1.
    pub episode: u32,
    pub cost: f64,
    /// The cost of the best order up to this episode; at the last point, that of the plan.
    pub best: f64,
}

pub struct QLearning {
    agents: Vec<(CyclicComponent, Agent)>,
    random: Pcg32,
    episodes: u32,
    played: u32,
    curve: Vec<CurvePoint>,
}

impl QLearning {
    pub fn new(components: Vec<CyclicComponent>, seed: u64) -> QLearning {
        let mut random = Pcg32::seed_from_u64(seed);
        let sizes = components.iter().map(|t| t.network.node_count() as u64);
        let (classes, largest) = (sizes.clone().sum::<u64>(), sizes.max().unwrap_or(0));
        let agents: Vec<_> = components
            .into_iter()
            .map(|component| {
                let room = MOST_VALUES * component.network.node_count() as u64 / classes;
                let agent = Agent::new(component.counting_stubs(), room as usize, &mut random);
                (component, agent)
            })
            .collect();
        let work: u64 = agents.iter().map(|(_, agent)| agent.episode_work()).sum();
        let affordable = (TRAINING_WORK / work.max(1)).max(FEWEST_EPISODES);
        QLearning {
            agents,
            random,
            episodes: affordable.min(EPISODES_PER_CLASS * largest).max(1) as u32,
            played: 0,
            curve: Vec::new(),
        }
    }

    /// The curve holds the first episodes, where most is learned, then evenly spaced ones.
    fn is_plotted(&self, episode: u32) -> bool {
        let spacing = self.episodes.div_ceil(CURVE_POINTS);
        episode.is_multiple_of(spacing)
            || (episode < spacing && episode.is_power_of_two())
            || episode == self.episodes
    }
}

impl StrategyRun for QLearning {
    fn step(&mut self, problem: &Problem) -> Option<u64> {
        if self.played == self.episodes {
            return None;
        }
        self.played += 1;
        let detours = FIRST_DETOURS * (1.0 - f64::from(self.played) / f64::from(self.episodes));
        let plotted = self.is_plotted(self.played);
        let (mut cost, mut best, mut work) = (0.0, 0.0, 0);
        for (component, agent) in &mut self.agents {
            let order = agent.play(detours, &mut self.random);
            work += agent.episode_work();
            if plotted {
                cost += component.cost(problem, &order);
                best += component.cost(problem, &agent.best);
            }
        }
        if plotted {
            self.curve.push(CurvePoint {
                episode: self.played,
                cost,
                best,
            });
        }
        Some(work)
    }

    fn budget(&self) -> u64 {
        u64::MAX
    }

    fn progress(&self) -> Option<f32> {
        Some(self.played as f32 / self.episodes as f32)
    }

    fn outcome(&self, problem: &Problem, constraints: &Constraints) -> Outcome {
        let agents = self.agents.iter();
        let broken: Vec<_> = agents.flat_map(|(t, agent)| t.stubs(&agent.best)).collect();
        let plan = after_prerequisites(problem, constraints, &broken);
        let mut curve = self.curve.clone();
        // Arranging can spare some of the best episode's stubs.
        if let Some(last) = curve.last_mut() {
            last.best = plan.score.cost;
        }
        Outcome {
            plan,
            detail: Detail::QLearning { curve },
        }
    }
}
