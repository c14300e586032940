//! Level 0. The blocks are as long as the call's input and room allow.

use super::window::WINDOW_BYTES;
use super::{Deflater, Flush, Pause, Transfer};

const MAX_STORED: usize = u16::MAX as usize;
/// What zlib can hold back of its output.
const PENDING_BYTES: usize = 1 << 16;

impl Deflater {
    pub(super) fn store(&mut self, transfer: &mut Transfer, flush: Flush) -> Pause {
        if self.store_directly(transfer, flush) {
            return Pause::LastBlockDone;
        }
        let window = &mut self.window;
        if !matches!(flush, Flush::None | Flush::Finish)
            && transfer.input.is_empty()
            && window.block_bytes() == 0
        {
            return Pause::BlockDone;
        }
        if transfer.input.len() > window.bytes.len() - window.position
            && window.block_start >= WINDOW_BYTES as isize
        {
            window.slide();
        }
        self.keep(&mut transfer.input);

        let (window, most) = (
            &mut self.window,
            PENDING_BYTES - self.blocks.stored_header_bytes(),
        );
        let waiting = window.block_bytes();
        let is_all = transfer.input.is_empty() && waiting <= most;
        let is_due = is_all && (flush == Flush::Finish || flush != Flush::None && waiting > 0);
        if waiting < WINDOW_BYTES && !is_due {
            return Pause::Waiting;
        }
        let (length, is_last) = (waiting.min(most), is_all && flush == Flush::Finish);
        self.blocks.write_stored(
            &window.bytes[window.position - waiting..][..length],
            is_last,
        );
        window.block_start += length as isize;
        if is_last {
            Pause::LastBlockDone
        } else {
            Pause::Waiting
        }
    }

    /// Writes the blocks for which there is room at once. Says whether the last was among them.
    fn store_directly(&mut self, transfer: &mut Transfer, flush: Flush) -> bool {
        let (input, mut is_last) = (transfer.input, false);
        while let Some(room) = transfer
            .room
            .checked_sub(self.blocks.stored_header_bytes())
            .filter(|_| !is_last)
        {
            let window = &mut self.window;
            let waiting = window.block_bytes();
            let all = waiting + transfer.input.len();
            let length = all.min(MAX_STORED).min(room);
            let is_due =
                length == all && (flush == Flush::Finish || flush != Flush::None && length > 0);
            if length < WINDOW_BYTES && !is_due {
                break;
            }
            is_last = flush == Flush::Finish && length == all;
            let old = &window.bytes[window.position - waiting..][..waiting.min(length)];
            let (new, rest) = transfer.input.split_at(length - old.len());
            self.blocks.write_stored(&[old, new].concat(), is_last);
            window.block_start += old.len() as isize;
            transfer.input = rest;
            self.drain(transfer);
        }
        // A later level may find matches in what has passed.
        let passed = &input[..input.len() - transfer.input.len()];
        if !passed.is_empty() {
            if passed.len() >= WINDOW_BYTES {
                self.window.forget();
            } else if self.window.bytes.len() - self.window.position <= passed.len() {
                self.window.slide();
            }
            self.keep(&mut &passed[passed.len().saturating_sub(WINDOW_BYTES)..]);
            self.window.block_start = self.window.position as isize;
        }
        is_last
    }

    fn keep(&mut self, input: &mut &[u8]) {
        let count = self.window.read(input);
        self.window.advance(count);
        self.window.unchained = WINDOW_BYTES.min(self.window.unchained + count);
    }
}
