//! What the agent acts in: one component, whose classes it places one at a time.

use rand::RngExt;
use rand_pcg::Pcg32;

use crate::planning::greedy::{Ties, greedy_order};
use crate::planning::network::Network;

/// In a large component only this many unplaced classes are looked at, so an episode takes linear time.
pub const MOST_ACTIONS: usize = 100;

pub struct Environment {
    pub network: Network,
    /// The order in which classes come into view. It cuts no firm link, so some action is always open.
    pub lineup: Vec<usize>,
    /// A state is named by the exclusive or of its classes' keys (Zobrist hashing).
    keys: Vec<u64>,
    initial_ties: Vec<Ties>,
}

impl Environment {
    pub fn new(network: Network, random: &mut Pcg32) -> Environment {
        Environment {
            lineup: greedy_order(&network),
            keys: (0..network.node_count()).map(|_| random.random()).collect(),
            initial_ties: Ties::of_all(&network),
            network,
        }
    }

    pub fn start(&self) -> Episode<'_> {
        let mut episode = Episode {
            environment: self,
            state: 0,
            open_weight: self.initial_ties.iter().map(|ties| ties.freed).sum(),
            order: Vec::with_capacity(self.keys.len()),
            ties: self.initial_ties.clone(),
            placed: vec![false; self.keys.len()],
            in_view: Vec::new(),
            shown: 0,
        };
        episode.look();
        episode
    }
}

pub struct Episode<'a> {
    environment: &'a Environment,
    pub state: u64,
    /// The weight of the links among unplaced classes.
    pub open_weight: f64,
    pub order: Vec<usize>,
    pub ties: Vec<Ties>,
    placed: Vec<bool>,
    in_view: Vec<usize>,
    shown: usize,
}

impl Episode<'_> {
    /// The classes that may go next; none at the end. One that no unplaced class needs can wait.
    pub fn actions(&self) -> impl Iterator<Item = usize> {
        let open =
            |&class: &usize| self.ties[class].firm_needs == 0 && self.ties[class].clients > 0;
        self.in_view.iter().copied().filter(open)
    }

    /// Places a class, then all that need no stub, since waiting gains them nothing.
    /// Returns the reward: minus the weight of the stubs added.
    pub fn place(&mut self, class: usize) -> f64 {
        let network = &self.environment.network;
        let stubs = network
            .links_from(class)
            .filter(|link| !self.placed[link.to]);
        let reward = -stubs.map(|link| link.weight).sum::<f64>();
        let mut next = self.order.len();
        self.append(class);
        while let Some(&class) = self.order.get(next) {
            next += 1;
            self.open_weight -= self.ties[class].owed + self.ties[class].freed;
            for link in network.links_from(class) {
                self.ties[link.to].count_client(link, -1);
            }
            for link in network.links_to(class) {
                self.ties[link.from].count_need(link, -1);
                if self.ties[link.from].needs == 0 && !self.placed[link.from] {
                    self.append(link.from);
                }
            }
        }
        self.look();
        reward
    }

    fn append(&mut self, class: usize) {
        self.placed[class] = true;
        self.order.push(class);
        self.state ^= self.environment.keys[class];
    }

    fn look(&mut self) {
        let matters = |class: usize| !self.placed[class] && self.ties[class].clients > 0;
        self.in_view.retain(|&class| matters(class));
        while self.in_view.len() < MOST_ACTIONS
            && let Some(&class) = self.environment.lineup.get(self.shown)
        {
            self.shown += 1;
            if matters(class) {
                self.in_view.push(class);
            }
        }
    }
}
