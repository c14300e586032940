//! DEFLATE (RFC 1951) in a zlib stream (RFC 1950), making each choice as zlib 1.3 makes it.
//!
//! The format leaves a compressor free, but tests compare sizes and checksums of compressed data, and HotSpot's come from
//! zlib. The maintained Rust compressors follow miniz or zlib-ng, which choose other matches and blocks.

mod blocks;
mod huffman;
mod matching;
mod storing;
mod window;

use zlib_rs::adler32::adler32;

use blocks::Blocks;
use window::{WINDOW_BYTES, Window};

const DEFAULT_LEVEL: u8 = 6;

/// The flush modes, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Flush {
    None,
    /// Ends the block, at any bit.
    Block,
    Sync,
    Full,
    Finish,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    Default,
    Filtered,
    HuffmanOnly,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum StreamStage {
    Header,
    Body,
    /// The last block is written.
    Trailer,
    Ended,
}

/// Why compressing has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pause {
    /// The deflater waits for more input, or more room.
    Waiting,
    BlockDone,
    LastBlockDone,
}

/// One call's input and output.
pub(crate) struct Transfer<'a> {
    /// What is left of the input.
    pub input: &'a [u8],
    pub output: Vec<u8>,
    /// The room for further output.
    pub room: usize,
}

#[derive(Clone)]
pub(crate) struct Deflater {
    level: u8,
    strategy: Strategy,
    is_raw: bool,
    stage: StreamStage,
    is_used: bool,
    /// The last flush, or `None` if the last call ran out of room, so that it may be repeated.
    last_flush: Option<Flush>,
    window: Window,
    blocks: Blocks,
    held: matching::Held,
    /// Whether the last lazy step wrote a match. After a change to a greedy level, zlib then passes over each first
    /// candidate that does not also agree in the byte before it.
    has_stale_length: bool,
    /// The checksum of the input so far, or of the dictionary until the header is written.
    checksum: u32,
}

impl Deflater {
    /// A level below 0 is the default one.
    pub fn new(level: i32, strategy: Strategy, is_raw: bool) -> Deflater {
        Deflater {
            level: level_of(level),
            strategy,
            is_raw,
            stage: StreamStage::Header,
            is_used: false,
            last_flush: None,
            window: Window::new(),
            blocks: Blocks::default(),
            held: matching::Held::default(),
            has_stale_length: false,
            checksum: 1,
        }
    }

    pub fn reset(&mut self) {
        *self = Deflater::new(self.level.into(), self.strategy, self.is_raw);
    }

    /// The checksum stands for the data that has passed through, whether or not the stream carries it.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    pub fn is_raw(&self) -> bool {
        self.is_raw
    }

    /// Returns false if it is too late for a dictionary.
    pub fn set_dictionary(&mut self, dictionary: &[u8]) -> bool {
        if !self.is_raw && self.stage != StreamStage::Header || self.window.lookahead > 0 {
            return false;
        }
        self.checksum = adler32(self.checksum, dictionary);
        if dictionary.len() >= WINDOW_BYTES {
            self.window.forget();
        }
        self.window
            .preset(&dictionary[dictionary.len().saturating_sub(WINDOW_BYTES)..]);
        (self.held, self.has_stale_length) = Default::default();
        true
    }

    /// Returns false if the block under way needs more room first.
    pub fn set_parameters(
        &mut self,
        level: i32,
        strategy: Strategy,
        transfer: &mut Transfer,
    ) -> bool {
        let method = |level: u8| (level == 0, level <= matching::LAST_GREEDY_LEVEL);
        let level = level_of(level);
        if self.is_used && (strategy != self.strategy || method(level) != method(self.level)) {
            self.deflate(transfer, Flush::Block);
            if !transfer.input.is_empty() || self.window.block_bytes() + self.window.lookahead > 0 {
                return false;
            }
        }
        (self.level, self.strategy) = (level, strategy);
        true
    }

    /// Says whether the stream has ended.
    pub fn deflate(&mut self, transfer: &mut Transfer, flush: Flush) -> bool {
        if transfer.room == 0 {
            return false;
        }
        self.is_used = true;
        let is_repeated = self.last_flush.replace(flush) >= Some(flush) && flush != Flush::Finish;
        if self.blocks.pending.is_empty() && transfer.input.is_empty() && is_repeated {
            return false;
        }
        if !self.blocks.pending.is_empty() && !self.drain(transfer) {
            return false;
        }
        if self.stage == StreamStage::Header {
            self.write_header();
            self.drain(transfer);
            if !self.blocks.pending.is_empty() {
                return false;
            }
            self.last_flush = Some(flush);
        }
        let has_work =
            !transfer.input.is_empty() || self.window.lookahead > 0 || flush != Flush::None;
        if self.stage == StreamStage::Body && has_work && !self.compress(transfer, flush) {
            return false;
        }
        if self.stage == StreamStage::Trailer && flush == Flush::Finish {
            self.stage = StreamStage::Ended;
            if !self.is_raw {
                self.blocks.pending.extend(self.checksum().to_be_bytes());
                self.drain(transfer);
            }
        }
        self.stage == StreamStage::Ended && self.blocks.pending.is_empty()
    }

    /// Says whether there is room to go on.
    fn compress(&mut self, transfer: &mut Transfer, flush: Flush) -> bool {
        let input = transfer.input;
        let pause = match self.level {
            0 => self.store(transfer, flush),
            _ => self.find_matches(transfer, flush),
        };
        self.checksum = adler32(self.checksum, &input[..input.len() - transfer.input.len()]);
        match pause {
            Pause::LastBlockDone => self.stage = StreamStage::Trailer,
            Pause::BlockDone if flush != Flush::Block => {
                self.blocks.write_stored(&[], false);
                if flush == Flush::Full {
                    self.window.forget();
                }
            }
            _ => {}
        }
        self.drain(transfer)
    }

    fn write_header(&mut self) {
        let effort = match self.level {
            _ if self.strategy == Strategy::HuffmanOnly => 0,
            0..2 => 0,
            2..DEFAULT_LEVEL => 1,
            DEFAULT_LEVEL => 2,
            _ => 3,
        };
        let has_dictionary = self.window.position > 0;
        let header: u16 = 0x7800 | effort << 6 | u16::from(has_dictionary) << 5;
        if !self.is_raw {
            self.blocks
                .pending
                .extend((header + 31 - header % 31).to_be_bytes());
            if has_dictionary {
                self.blocks.pending.extend(self.checksum().to_be_bytes());
            }
            self.checksum = 1;
        }
        self.stage = StreamStage::Body;
    }

    /// Hands over what is written. Says whether there is room for more.
    fn drain(&mut self, transfer: &mut Transfer) -> bool {
        let pending = &mut self.blocks.pending;
        let count = pending.len().min(transfer.room);
        transfer.output.extend(pending.drain(..count));
        transfer.room -= count;
        self.last_flush.take_if(|_| transfer.room == 0);
        transfer.room > 0
    }
}

fn level_of(level: i32) -> u8 {
    u8::try_from(level).map_or(DEFAULT_LEVEL, |it| it.min(9))
}
