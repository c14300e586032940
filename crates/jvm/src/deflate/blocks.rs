//! Gathers literals and matches, and writes them as the shortest of the three kinds of block.

use std::collections::VecDeque;
use std::sync::LazyLock;

use super::huffman::Code;
use super::window::{MAX_MATCH, MIN_MATCH};

const SYMBOLS_PER_BLOCK: usize = (1 << 14) - 1;
const END_OF_BLOCK: usize = 256;
const LITERALS_AND_LENGTHS: usize = 286;
const DISTANCES: usize = 30;
const LONGEST_CODE: u8 = 15;

/// The alphabet in which a block describes its codes, in the order in which it describes that alphabet's own.
const DESCRIPTION_ORDER: [usize; 19] = [
    16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15,
];
const LONGEST_DESCRIPTION_CODE: u8 = 7;

static FIXED_CODES: LazyLock<[Code; 2]> = LazyLock::new(|| {
    let literals = [(8, 144), (9, 112), (7, 24), (8, 8)].into_iter();
    let literals = literals.flat_map(|(length, count)| std::iter::repeat_n(length, count));
    [literals.collect(), vec![5; DISTANCES]].map(Code::of_lengths)
});

/// A symbol of some alphabet, and the plain bits that follow its code.
#[derive(Clone, Copy)]
struct Symbol {
    index: u16,
    extra: u16,
    extra_bits: u8,
}

impl Symbol {
    fn new(index: usize, extra: usize, extra_bits: usize) -> Symbol {
        Symbol {
            index: index as u16,
            extra: extra as u16,
            extra_bits: extra_bits as u8,
        }
    }

    /// Lengths and distances have `2^precision` symbols for each power of two.
    fn of_range(first: usize, value: usize, precision: usize) -> Symbol {
        let bits = ((value | 1).ilog2() as usize).saturating_sub(precision);
        Symbol::new(
            first + (bits << precision) + (value >> bits),
            value % (1 << bits),
            bits,
        )
    }
}

#[derive(Clone, Default)]
pub(super) struct Blocks {
    /// Each literal or length, with the length's distance.
    symbols: Vec<(Symbol, Option<Symbol>)>,
    pub pending: VecDeque<u8>,
    /// Fewer than make a byte.
    bits: u32,
    bit_count: u8,
}

impl Blocks {
    pub fn add_literal(&mut self, byte: u8) {
        self.symbols.push((Symbol::new(byte.into(), 0, 0), None));
    }

    pub fn add_match(&mut self, length: usize, distance: usize) {
        let length = match length {
            MAX_MATCH => Symbol::new(LITERALS_AND_LENGTHS - 1, 0, 0),
            _ => Symbol::of_range(END_OF_BLOCK + 1, length - MIN_MATCH, 2),
        };
        self.symbols
            .push((length, Some(Symbol::of_range(0, distance - 1, 1))));
    }

    pub fn is_empty(&self) -> bool {
        self.symbols.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.symbols.len() == SYMBOLS_PER_BLOCK
    }

    pub fn stored_header_bytes(&self) -> usize {
        (usize::from(self.bit_count) + 3).div_ceil(8) + 4
    }

    pub fn write_stored(&mut self, bytes: &[u8], is_last: bool) {
        self.write_bits(is_last.into(), 3);
        self.align();
        let length = bytes.len() as u16;
        self.pending
            .extend(length.to_le_bytes().iter().chain(&(!length).to_le_bytes()));
        self.pending.extend(bytes);
    }

    /// `source` is what the symbols stand for, if that is still at hand.
    pub fn write(&mut self, source: Option<&[u8]>, is_last: bool) {
        let mut symbols = std::mem::take(&mut self.symbols);
        symbols.push((Symbol::new(END_OF_BLOCK, 0, 0), None));
        let (literals, length_bits) = tally(symbols.iter().map(|it| it.0), LITERALS_AND_LENGTHS);
        let (distances, distance_bits) = tally(symbols.iter().filter_map(|it| it.1), DISTANCES);
        let own = [&literals, &distances].map(|it| Code::of_counts(it, LONGEST_CODE));
        let description = Description::of(&own);
        let bytes_with = |codes: &[Code; 2], header_bits: usize| {
            (header_bits
                + codes[0].cost(&literals)
                + codes[1].cost(&distances)
                + length_bits
                + distance_bits)
                .div_ceil(8)
        };
        let (own_bytes, fixed_bytes) = (
            bytes_with(&own, 3 + description.bits),
            bytes_with(&FIXED_CODES, 3),
        );
        if let Some(source) = source.filter(|it| it.len() + 4 <= own_bytes.min(fixed_bytes)) {
            return self.write_stored(source, is_last);
        }

        let is_fixed = fixed_bytes <= own_bytes;
        self.write_bits(is_last.into(), 1);
        self.write_bits(if is_fixed { 1 } else { 2 }, 2);
        if !is_fixed {
            self.describe(&own, &description);
        }
        let [literals, distances] = if is_fixed { &FIXED_CODES } else { &own };
        for (symbol, distance) in symbols {
            self.write_symbol(symbol, literals);
            distance
                .into_iter()
                .for_each(|it| self.write_symbol(it, distances));
        }
        if is_last {
            self.align();
        }
    }

    fn describe(&mut self, [literals, distances]: &[Code; 2], description: &Description) {
        self.write_bits((literals.lengths.len() - END_OF_BLOCK - 1) as u16, 5);
        self.write_bits((distances.lengths.len() - 1) as u16, 5);
        self.write_bits((description.own_lengths.len() - 4) as u16, 4);
        description
            .own_lengths
            .iter()
            .for_each(|&it| self.write_bits(it.into(), 3));
        description
            .symbols
            .iter()
            .for_each(|&it| self.write_symbol(it, &description.code));
    }

    fn write_symbol(&mut self, symbol: Symbol, code: &Code) {
        let index = usize::from(symbol.index);
        self.write_bits(code.bits[index], code.lengths[index]);
        self.write_bits(symbol.extra, symbol.extra_bits);
    }

    fn write_bits(&mut self, value: u16, count: u8) {
        self.bits |= u32::from(value) << self.bit_count;
        self.bit_count += count;
        while self.bit_count >= 8 {
            self.pending.push_back(self.bits as u8);
            (self.bits, self.bit_count) = (self.bits >> 8, self.bit_count - 8);
        }
    }

    fn align(&mut self) {
        self.write_bits(0, (8 - self.bit_count) % 8);
    }
}

/// The count of each symbol, and that of their plain bits.
fn tally(symbols: impl Iterator<Item = Symbol>, alphabet: usize) -> (Vec<u32>, usize) {
    let (mut counts, mut bits) = (vec![0; alphabet], 0);
    for symbol in symbols {
        counts[usize::from(symbol.index)] += 1;
        bits += usize::from(symbol.extra_bits);
    }
    (counts, bits)
}

/// The lengths of a block's two codes, in runs.
struct Description {
    symbols: Vec<Symbol>,
    code: Code,
    own_lengths: Vec<u8>,
    bits: usize,
}

impl Description {
    fn of(codes: &[Code; 2]) -> Description {
        let mut symbols = Vec::new();
        for run in codes
            .iter()
            .flat_map(|it| it.lengths.chunk_by(|a, b| a == b))
        {
            add_run(&mut symbols, run[0].into(), run.len());
        }
        let (counts, extra_bits) = tally(symbols.iter().copied(), DESCRIPTION_ORDER.len());
        let code = Code::of_counts(&counts, LONGEST_DESCRIPTION_CODE);
        let mut own_lengths = DESCRIPTION_ORDER
            .map(|it| code.lengths.get(it).copied().unwrap_or(0))
            .to_vec();
        while own_lengths.len() > 4 && own_lengths.last() == Some(&0) {
            own_lengths.pop();
        }
        let bits = 5 + 5 + 4 + 3 * own_lengths.len() + code.cost(&counts) + extra_bits;
        Description {
            symbols,
            code,
            own_lengths,
            bits,
        }
    }
}

fn add_run(symbols: &mut Vec<Symbol>, length: usize, mut left: usize) {
    let plain = Symbol::new(length, 0, 0);
    if length != 0 {
        symbols.push(plain);
        left -= 1;
    }
    while left >= 3 {
        let count = left.min(if length == 0 { 138 } else { 6 });
        symbols.push(match (length, count) {
            (0, 11..) => Symbol::new(18, count - 11, 7),
            (0, _) => Symbol::new(17, count - 3, 3),
            _ => Symbol::new(16, count - 3, 2),
        });
        left -= count;
    }
    symbols.extend(std::iter::repeat_n(plain, left));
}
