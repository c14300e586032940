//! The recent input, with a chain of the earlier places of each three bytes.

pub(super) const WINDOW_BYTES: usize = 1 << 15;
pub(super) const MIN_MATCH: usize = 3;
pub(super) const MAX_MATCH: usize = 258;
/// With this much input at hand, more of it would change no choice.
pub(super) const MIN_LOOKAHEAD: usize = MAX_MATCH + MIN_MATCH + 1;
pub(super) const MAX_DISTANCE: usize = WINDOW_BYTES - MIN_LOOKAHEAD;

const HASHES: usize = 1 << 15;
const HASH_SHIFT: usize = 5;

#[derive(Clone)]
pub(super) struct Window {
    /// Twice the window. Its upper half slides down when it is full.
    pub bytes: Vec<u8>,
    /// The last place of each hash, and the one before each place. 0 is none.
    heads: Vec<u16>,
    earlier: Vec<u16>,
    pub position: usize,
    pub lookahead: usize,
    /// Negative once the start of the block has slid away.
    pub block_start: isize,
    /// How many places before the position are in no chain yet, for want of the bytes after them.
    pub unchained: usize,
}

impl Window {
    pub fn new() -> Window {
        Window {
            bytes: vec![0; 2 * WINDOW_BYTES],
            heads: vec![0; HASHES],
            earlier: vec![0; WINDOW_BYTES],
            position: 0,
            lookahead: 0,
            block_start: 0,
            unchained: 0,
        }
    }

    pub fn block_bytes(&self) -> usize {
        (self.position as isize - self.block_start) as usize
    }

    /// No later match reaches back to what has been compressed. There must be no lookahead.
    pub fn forget(&mut self) {
        self.heads.fill(0);
        (self.position, self.block_start, self.unchained) = (0, 0, 0);
    }

    /// Takes bytes for later matches alone.
    pub fn preset(&mut self, mut dictionary: &[u8]) {
        loop {
            self.fill(&mut dictionary);
            if self.lookahead < MIN_MATCH {
                break;
            }
            while self.lookahead >= MIN_MATCH {
                self.chain(self.position);
                self.advance(1);
            }
        }
        self.unchained = self.lookahead;
        self.advance(self.lookahead);
        self.block_start = self.position as isize;
    }

    pub fn advance(&mut self, count: usize) {
        self.position += count;
        self.lookahead -= count;
    }

    /// Gives the last place that had the same hash.
    pub fn chain(&mut self, place: usize) -> usize {
        let three = &self.bytes[place..place + MIN_MATCH];
        let hash = three
            .iter()
            .fold(0, |hash, &byte| hash << HASH_SHIFT ^ usize::from(byte));
        let head = std::mem::replace(&mut self.heads[hash % HASHES], place as u16);
        self.earlier[place % WINDOW_BYTES] = head;
        head.into()
    }

    pub fn before(&self, place: usize) -> usize {
        self.earlier[place % WINDOW_BYTES].into()
    }

    pub fn slide(&mut self) {
        self.bytes
            .copy_within(WINDOW_BYTES..self.position + self.lookahead, 0);
        self.position -= WINDOW_BYTES;
        self.block_start -= WINDOW_BYTES as isize;
        self.unchained = self.unchained.min(self.position);
        for place in self.heads.iter_mut().chain(&mut self.earlier) {
            *place = place.saturating_sub(WINDOW_BYTES as u16);
        }
    }

    /// Adds as much as fits to the lookahead.
    pub fn read(&mut self, input: &mut &[u8]) -> usize {
        let room = &mut self.bytes[self.position + self.lookahead..];
        let (taken, rest) = input.split_at(input.len().min(room.len()));
        room[..taken.len()].copy_from_slice(taken);
        self.lookahead += taken.len();
        *input = rest;
        taken.len()
    }

    pub fn fill(&mut self, input: &mut &[u8]) {
        loop {
            if self.position >= WINDOW_BYTES + MAX_DISTANCE {
                self.slide();
            }
            if self.read(input) == 0 {
                return;
            }
            while self.unchained > 0 && self.lookahead + self.unchained >= MIN_MATCH {
                self.chain(self.position - self.unchained);
                self.unchained -= 1;
            }
            if self.lookahead >= MIN_LOOKAHEAD || input.is_empty() {
                return;
            }
        }
    }
}
