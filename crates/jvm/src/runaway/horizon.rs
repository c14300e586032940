//! How long a traced loop is sure to go on.
//!
//! The trace has to end in rounds of one path. Each value of a round is first guessed, from the last rounds, to be
//! steady or to drift by a constant. Guesses that their inputs do not bear out are dropped until all that are left
//! follow from each other, which proves them by induction for as long as the path repeats. The path repeats until a
//! decision changes, and for steady and drifting values that round can be computed. A value that no decision hangs
//! on, such as a count of the turns, may be anything.

use super::trace::{Cost, Node, NodeId, Role, Trace, Word};

/// How many rounds a value may be older than its use. An older one was written before the loop settled.
const REACH: usize = 3;
/// An object may be used this many rounds after it was made, as the tail of a growing list is.
const OBJECT_REACH: usize = 2;
/// The guesses are checked on these, which are the base of the induction.
const ROUNDS: usize = REACH + 2;
const MOST_PASSES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Evolution {
    /// The value is the same in every round, or is each round's own new object.
    Steady,
    /// The value changes by so much a round, wrapping around.
    Drifting(i64),
    Erratic,
}

impl Evolution {
    fn drift(self) -> Option<i64> {
        match self {
            Evolution::Steady => Some(0),
            Evolution::Drifting(drift) => Some(drift),
            Evolution::Erratic => None,
        }
    }
}

/// The rounds that are sure to come.
pub(super) struct Horizon {
    pub cost: Cost,
    /// What the words hold after them, if that is known and nothing else changes.
    pub outcome: Option<Vec<(Word, u32)>>,
}

/// Returns `None` if not even one round is sure.
pub(super) fn of(trace: &Trace) -> Option<Horizon> {
    let nodes = &trace.nodes[..];
    // Values can go round in a cycle that takes many turns of the loop, as in a ring of objects.
    let same_value = |a: &Node, b: &Node| {
        let decided = |it: &Node| {
            let inputs = it.inputs.map(|input| input.map(|id| &nodes[id as usize]));
            inputs.map(|input| input.filter(|it| it.origin.is_none()).map(|it| it.value))
        };
        a.repeats(b) && (!a.is_decision() || decided(a) == decided(b))
    };
    let path = period(nodes, Node::repeats)?;
    let lengths = [Some(path), Some(2 * path), period(nodes, same_value)];
    let rounds = (lengths.into_iter().flatten()).filter_map(|length| Round::last(nodes, length));
    (rounds.filter_map(|it| it.horizon(trace))).max_by_key(|it| it.cost.steps)
}

/// The period of the longest end of the trace that has enough rounds, by Knuth, Morris and Pratt's failure function.
fn period(nodes: &[Node], alike: impl Fn(&Node, &Node) -> bool) -> Option<usize> {
    let from_end = |index: usize| &nodes[nodes.len() - 1 - index];
    let (mut borders, mut found) = (vec![0; nodes.len()], None);
    for index in 1..nodes.len() {
        let mut border = borders[index - 1];
        while border > 0 && !alike(from_end(index), from_end(border)) {
            border = borders[border - 1];
        }
        borders[index] = border + usize::from(alike(from_end(index), from_end(border)));
        let length = index + 1 - borders[index];
        if index + 1 > ROUNDS * length {
            found = Some(length);
        }
    }
    found
}

/// The last round of a trace.
struct Round<'a> {
    nodes: &'a [Node],
    start: usize,
    motions: Vec<Evolution>,
}

impl<'a> Round<'a> {
    /// Returns `None` unless enough rounds of this length take one path.
    fn last(nodes: &'a [Node], length: usize) -> Option<Round<'a>> {
        let first = nodes.len().checked_sub(ROUNDS * length + 1)?;
        let mut pairs = nodes[first..].iter().zip(&nodes[first + length..]);
        let start = nodes.len() - length;
        let guesses = (start..nodes.len()).map(|index| guess(nodes, index, length));
        pairs
            .all(|(a, b)| a.repeats(b) && a.role == b.role)
            .then(|| Round {
                nodes,
                start,
                motions: guesses.collect(),
            })
    }

    fn horizon(mut self, trace: &Trace) -> Option<Horizon> {
        (0..MOST_PASSES).find(|_| !self.drop_unfounded_guesses())?;
        let mut rounds = u64::MAX;
        for index in self.start..self.nodes.len() {
            rounds = rounds.min(self.rounds_unchanged(index)?);
        }
        let (before, after) = (self.nodes[self.start - 1].cost, self.nodes.last()?.cost);
        Some(Horizon {
            cost: Cost {
                steps: (after.steps - before.steps).saturating_mul(rounds),
                picos: (after.picos.saturating_sub(before.picos)).saturating_mul(rounds),
            },
            outcome: self.outcome(trace, rounds),
        })
    }

    fn outcome(&self, trace: &Trace, rounds: u64) -> Option<Vec<(Word, u32)>> {
        if trace.last_effect + self.motions.len() >= self.start {
            return None;
        }
        let written = trace
            .writers
            .iter()
            .filter(|it| it.1.0 as usize >= self.start);
        let words = written.map(|(&word, &(node, is_upper))| {
            let drift = self.motions[node as usize - self.start].drift()?;
            let value =
                (self.nodes[node as usize].value).wrapping_add(rounds.wrapping_mul(drift as u64));
            Some((word, (value >> if is_upper { 32 } else { 0 }) as u32))
        });
        words.collect()
    }

    fn motion_of(&self, input: Option<NodeId>, user: usize) -> Evolution {
        let length = self.motions.len();
        match input.map(|it| it as usize) {
            Some(input) if user - input <= REACH * length => {
                self.motions[(input + REACH * length - self.start) % length]
            }
            _ => Evolution::Steady,
        }
    }

    /// Returns false if there was no such guess.
    fn drop_unfounded_guesses(&mut self) -> bool {
        let mut has_dropped = false;
        for index in self.start..self.nodes.len() {
            let (node, guess) = (&self.nodes[index], self.motions[index - self.start]);
            let inputs = node.inputs.map(|it| self.motion_of(it, index));
            let holds = match node.role {
                Role::Linear => !inputs.contains(&Evolution::Erratic),
                Role::Function => guess == Evolution::Steady && inputs == [Evolution::Steady; 2],
                Role::Unknown => false,
                Role::Same | Role::Less | Role::Equal => true,
            };
            if !holds && guess != Evolution::Erratic {
                self.motions[index - self.start] = Evolution::Erratic;
                has_dropped = true;
            }
        }
        has_dropped
    }

    /// For how many more rounds a node is sure to decide as it did.
    fn rounds_unchanged(&self, index: usize) -> Option<u64> {
        let node = &self.nodes[index];
        if !node.is_decision() {
            return Some(u64::MAX);
        }
        let [left, right] = node.inputs.map(|input| {
            let operand = &self.nodes[input? as usize];
            let drift = self.motion_of(input, index).drift()?;
            Some(Progression {
                now: operand.signed().into(),
                drift: drift.into(),
                bits: if operand.is_wide { 64 } else { 32 },
            })
        });
        let (left, right) = (left?, right?);
        let rounds = match node.role {
            _ if left.drift == 0 && right.drift == 0 => i128::MAX,
            Role::Less => left.rounds_ordered_with(right),
            Role::Equal => left.rounds_apart_from(right),
            _ => 0,
        };
        Some(u64::try_from(rounds).unwrap_or(u64::MAX))
    }
}

fn guess(nodes: &[Node], index: usize, length: usize) -> Evolution {
    let node = &nodes[index];
    let rounds = || (0..ROUNDS).map(|back| index - back * length);
    let age = |at: usize| nodes[at].origin.map(|origin| at - origin as usize);
    if rounds().all(|at| nodes[at].value == node.value) {
        return Evolution::Steady;
    }
    if let Some(own_age) = age(index) {
        let is_new = own_age <= OBJECT_REACH * length && rounds().all(|at| age(at) == age(index));
        return if is_new {
            Evolution::Steady
        } else {
            Evolution::Erratic
        };
    }
    let drift = |at: usize| {
        let change = nodes[at].value.wrapping_sub(nodes[at - length].value);
        node.signed_like(change)
    };
    match rounds()
        .take(ROUNDS - 1)
        .all(|at| drift(at) == drift(index))
    {
        true => Evolution::Drifting(drift(index)),
        false => Evolution::Erratic,
    }
}

/// An `int` or a `long` that changes by the same amount in each round.
#[derive(Clone, Copy, Debug)]
struct Progression {
    now: i128,
    drift: i128,
    bits: u32,
}

impl Progression {
    fn rounds_without_wrapping(self) -> i128 {
        let largest = (1 << (self.bits - 1)) - 1;
        match self.drift {
            0 => i128::MAX,
            1.. => (largest - self.now) / self.drift,
            _ => (self.now + largest + 1) / -self.drift,
        }
    }

    /// For how many rounds `self < other` stays as true or false as it is, at least.
    fn rounds_ordered_with(self, other: Progression) -> i128 {
        let (gap, growth) = (other.now - self.now, other.drift - self.drift);
        let uncrossed = match (gap, growth) {
            (1.., ..0) => (gap - 1) / -growth,
            (..=0, 1..) => -gap / growth,
            _ => i128::MAX,
        };
        let unwrapped = [self, other].map(Progression::rounds_without_wrapping);
        uncrossed.min(unwrapped[0]).min(unwrapped[1])
    }

    /// For how many rounds `self == other` stays as it is: one less than the least `k` with `k * growth = gap`,
    /// modulo the size of their type.
    fn rounds_apart_from(self, other: Progression) -> i128 {
        let mask = u64::MAX >> (64 - self.bits);
        let gap = (other.now - self.now) as u64 & mask;
        let growth = (self.drift - other.drift) as u64 & mask;
        let twos = growth.trailing_zeros();
        match (gap, growth) {
            (_, 0) => i128::MAX,
            (0, _) => 0,
            _ if gap.trailing_zeros() < twos => i128::MAX,
            _ => i128::from((gap >> twos).wrapping_mul(inverse(growth >> twos)) & mask >> twos) - 1,
        }
    }
}

/// The inverse of an odd number modulo 2^64, by Newton's method: each step doubles the bits that are right, from three.
fn inverse(odd: u64) -> u64 {
    let improve = |it: u64, _| it.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(it)));
    (0..5).fold(odd, improve)
}

#[cfg(test)]
mod tests {
    use super::Progression;

    /// Every pair of progressions of a four-bit type, against running them.
    #[test]
    fn no_decision_changes_before_its_computed_round() {
        let all = || {
            let with_drifts = |now| {
                (-8..8).map(move |drift| Progression {
                    now,
                    drift,
                    bits: 4,
                })
            };
            (-8..8).flat_map(with_drifts)
        };
        let after =
            |it: Progression, rounds: i128| (it.now + it.drift * rounds + 8).rem_euclid(16) - 8;
        for (a, b) in all().flat_map(|a| all().map(move |b| (a, b))) {
            let unchanged = |decide: fn(i128, i128) -> bool| {
                let changes =
                    |&it: &i128| decide(after(a, it), after(b, it)) != decide(a.now, b.now);
                (1..=16).find(changes).map_or(i128::MAX, |it| it - 1)
            };
            assert!(
                a.rounds_ordered_with(b) <= unchanged(|a, b| a < b),
                "{a:?} {b:?}"
            );
            assert_eq!(
                a.rounds_apart_from(b),
                unchanged(|a, b| a == b),
                "{a:?} {b:?}"
            );
        }
    }
}
