//! Turns input into literals and matches: greedily at the low levels, and otherwise with a look at the next place first.

use super::window::{MAX_DISTANCE, MAX_MATCH, MIN_LOOKAHEAD, MIN_MATCH};
use super::{Deflater, Flush, Pause, Strategy, Transfer};

pub(super) const LAST_GREEDY_LEVEL: u8 = 3;
/// Beyond this distance, the shortest match costs more than its literals.
const TOO_FAR: usize = 4096;
/// The filtered strategy takes no match up to this length.
const FILTERED_LENGTH: usize = 5;

/// A level's limits, as lengths of matches.
struct Effort {
    /// After a match this long, a quarter of the chain is searched.
    good: usize,
    /// After a match this long, the next place is not tried. A greedy level chains the places within a match up to it.
    lazy: usize,
    /// One so long ends the search.
    nice: usize,
    /// How many places of a chain are tried.
    chain: usize,
}

const EFFORTS: [[usize; 4]; 9] = [
    [4, 4, 8, 4],
    [4, 5, 16, 8],
    [4, 6, 32, 32],
    [4, 4, 16, 16],
    [8, 16, 32, 32],
    [8, 16, 128, 128],
    [8, 32, 128, 256],
    [32, 128, 258, 1024],
    [32, 258, 258, 4096],
];

#[derive(Clone, Copy, Default)]
struct Match {
    length: usize,
    distance: usize,
}

/// What was found at the place before the position, and is not written yet.
#[derive(Clone, Copy, Default)]
pub(super) struct Held {
    has_literal: bool,
    found: Option<Match>,
}

impl Deflater {
    pub(super) fn find_matches(&mut self, transfer: &mut Transfer, flush: Flush) -> Pause {
        let [good, lazy, nice, chain] = EFFORTS[usize::from(self.level) - 1];
        let effort = Effort {
            good,
            lazy,
            nice,
            chain,
        };
        let is_literal = self.strategy == Strategy::HuffmanOnly;
        let needed = if is_literal { 1 } else { MIN_LOOKAHEAD };
        loop {
            if self.window.lookahead < needed {
                self.window.fill(&mut transfer.input);
                if self.window.lookahead < needed && flush == Flush::None {
                    return Pause::Waiting;
                }
                if self.window.lookahead == 0 {
                    break;
                }
            }
            let has_ended_block = match self.level {
                _ if is_literal => self.take(None),
                ..=LAST_GREEDY_LEVEL => self.step_greedily(&effort),
                _ => self.step_lazily(&effort),
            };
            if has_ended_block && !self.drain(transfer) {
                return Pause::Waiting;
            }
        }
        if std::mem::take(&mut self.held).has_literal {
            self.blocks
                .add_literal(self.window.bytes[self.window.position - 1]);
        }
        self.window.unchained = if is_literal {
            0
        } else {
            self.window.position.min(MIN_MATCH - 1)
        };
        if flush == Flush::Finish {
            self.end_block(true);
            return Pause::LastBlockDone;
        }
        if !self.blocks.is_empty() {
            self.end_block(false);
            if !self.drain(transfer) {
                return Pause::Waiting;
            }
        }
        Pause::BlockDone
    }

    /// Each step says whether it has ended a block.
    fn step_greedily(&mut self, effort: &Effort) -> bool {
        let found = self
            .candidate()
            .and_then(|it| self.longest_match(it, MIN_MATCH - 1, effort));
        let window = &mut self.window;
        if let Some(Match { length, .. }) = found
            && length <= effort.lazy
            && window.lookahead - length >= MIN_MATCH
        {
            (1..length).for_each(|offset| _ = window.chain(window.position + offset));
        }
        self.take(found)
    }

    fn step_lazily(&mut self, effort: &Effort) -> bool {
        let held = std::mem::take(&mut self.held);
        let held_length = held.found.map_or(MIN_MATCH - 1, |it| it.length);
        let candidate = self.candidate().filter(|_| held_length < effort.lazy);
        let is_worthwhile = |it: &Match| {
            !(self.strategy == Strategy::Filtered && it.length <= FILTERED_LENGTH
                || it.length == MIN_MATCH && it.distance > TOO_FAR)
        };
        let better = candidate
            .and_then(|it| self.longest_match(it, held_length, effort))
            .filter(is_worthwhile);
        self.has_stale_length = held.found.is_some() && better.is_none();
        let window = &mut self.window;
        if let (Some(found), None) = (held.found, better) {
            let chainable = (window.position + window.lookahead + 1).saturating_sub(MIN_MATCH);
            let end = window.position + found.length - 1;
            (window.position + 1..end.min(chainable)).for_each(|place| _ = window.chain(place));
            window.advance(found.length - 1);
            self.blocks.add_match(found.length, found.distance);
            return self.end_block_if_full();
        }
        if held.has_literal {
            self.blocks.add_literal(window.bytes[window.position - 1]);
        }
        let has_ended_block = self.end_block_if_full();
        self.window.advance(1);
        self.held = Held {
            has_literal: true,
            found: better,
        };
        has_ended_block
    }

    fn take(&mut self, found: Option<Match>) -> bool {
        match found {
            Some(found) => self.blocks.add_match(found.length, found.distance),
            None => self
                .blocks
                .add_literal(self.window.bytes[self.window.position]),
        }
        self.window.advance(found.map_or(1, |it| it.length));
        self.end_block_if_full()
    }

    /// Chains the position, and gives the first place to compare it with.
    fn candidate(&mut self) -> Option<usize> {
        let window = &mut self.window;
        let head = (window.lookahead >= MIN_MATCH).then(|| window.chain(window.position));
        head.filter(|&it| {
            it != 0
                && window
                    .position
                    .checked_sub(it)
                    .is_some_and(|it| it <= MAX_DISTANCE)
        })
    }

    /// The nearest of the longest matches, if it is longer than `to_beat`.
    fn longest_match(&self, mut place: usize, to_beat: usize, effort: &Effort) -> Option<Match> {
        let window = &self.window;
        let ahead = &window.bytes[window.position..][..MAX_MATCH];
        let tries = if to_beat >= effort.good {
            effort.chain / 4
        } else {
            effort.chain
        };
        let mut best = Match {
            length: to_beat,
            distance: 0,
        };
        let is_choosy = self.has_stale_length && self.level <= LAST_GREEDY_LEVEL;
        for _ in 0..tries {
            let there = &window.bytes[place..][..MAX_MATCH];
            let is_passed_over = is_choosy
                && best.distance == 0
                && window.bytes[place - 1] != window.bytes[window.position - 1];
            if there.get(best.length) == ahead.get(best.length) && !is_passed_over {
                let length = there.iter().zip(ahead).take_while(|(a, b)| a == b).count();
                if length > best.length {
                    best = Match {
                        length,
                        distance: window.position - place,
                    };
                    if length >= effort.nice.min(window.lookahead) {
                        break;
                    }
                }
            }
            place = window.before(place);
            if place <= window.position.saturating_sub(MAX_DISTANCE) || place >= window.position {
                break;
            }
        }
        best.length = best.length.min(window.lookahead);
        (best.length > to_beat).then_some(best)
    }

    fn end_block_if_full(&mut self) -> bool {
        let is_full = self.blocks.is_full();
        if is_full {
            self.end_block(false);
        }
        is_full
    }

    fn end_block(&mut self, is_last: bool) {
        let window = &mut self.window;
        let start = usize::try_from(window.block_start).ok();
        self.blocks
            .write(start.map(|it| &window.bytes[it..window.position]), is_last);
        window.block_start = window.position as isize;
    }
}
