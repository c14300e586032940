//! zlib-rs's inflater, through its C interface: only that one can copy a stream, as a checkpoint must.

#![allow(unsafe_code)]

use std::ffi::CStr;
use std::ptr::NonNull;

use libz_rs_sys::{self as zlib, z_stream};
use zlib_rs::adler32::adler32;

const WINDOW_BITS: i32 = 15;
/// The output grows by this much at a time, so that a large buffer of the guest's costs nothing until it is filled.
const CHUNK_BYTES: usize = 64 << 10;

pub(crate) struct Inflater {
    /// Initialised from `new` until the drop. It points into no buffer between calls.
    stream: Box<z_stream>,
    /// The Adler-32 of all output, which zlib keeps only for a stream with a header.
    output_checksum: u32,
    is_raw: bool,
}

#[derive(PartialEq)]
pub(crate) enum InflateStatus {
    /// The input is used up, or the output is full.
    Paused,
    Ended,
    NeedsDictionary,
    Damaged(String),
}

pub(crate) struct Inflated {
    pub read: usize,
    /// A copy, because zlib-rs may scribble behind its output, by amounts that depend on the processor.
    pub output: Vec<u8>,
    pub status: InflateStatus,
}

impl Inflater {
    pub fn new(is_raw: bool) -> Inflater {
        let mut stream = Box::<z_stream>::default();
        let bits = if is_raw { -WINDOW_BITS } else { WINDOW_BITS };
        let (version, size) = (zlib::zlibVersion(), size_of::<z_stream>() as i32);
        // SAFETY: the default stream names the allocator, and the version is the library's own.
        let code = unsafe { zlib::inflateInit2_(&mut *stream, bits, version, size) };
        assert_eq!(code, zlib::Z_OK, "there is memory for an inflater");
        let mut inflater = Inflater {
            stream,
            output_checksum: 1,
            is_raw,
        };
        inflater.release_buffers();
        inflater
    }

    /// zlib refuses to copy a stream whose output pointer is null.
    fn release_buffers(&mut self) {
        let nowhere = NonNull::<u8>::dangling().as_ptr();
        (self.stream.next_in, self.stream.avail_in) = (nowhere, 0);
        (self.stream.next_out, self.stream.avail_out) = (nowhere, 0);
    }

    pub fn reset(&mut self) {
        // SAFETY: the stream is initialised.
        unsafe { zlib::inflateReset(&mut *self.stream) };
        self.output_checksum = 1;
    }

    /// The checksum as zlib reports it: that of the output, or that of the dictionary which the stream needs.
    pub fn adler(&self) -> u32 {
        // For a stream without a header zlib leaves it 0, where zlib-rs has 1.
        if self.is_raw {
            0
        } else {
            self.stream.adler as _
        }
    }

    pub fn output_checksum(&self) -> u32 {
        self.output_checksum
    }

    /// Returns whether the stream takes this dictionary now.
    pub fn set_dictionary(&mut self, dictionary: &[u8]) -> bool {
        let (start, length) = (dictionary.as_ptr(), dictionary.len() as u32);
        // SAFETY: the stream is initialised, and the slice has at least that length.
        unsafe { zlib::inflateSetDictionary(&mut *self.stream, start, length) == zlib::Z_OK }
    }

    /// Writes at most `room` bytes.
    pub fn inflate(&mut self, input: &[u8], room: usize) -> Inflated {
        let (mut output, offered) = (Vec::new(), input.len() as u32);
        (self.stream.next_in, self.stream.avail_in) = (input.as_ptr(), offered);
        let code = loop {
            let start = output.len();
            output.resize(room.min(start + CHUNK_BYTES), 0);
            let chunk = &mut output[start..];
            (self.stream.next_out, self.stream.avail_out) =
                (chunk.as_mut_ptr(), chunk.len() as u32);
            // SAFETY: the stream is initialised, and points into `input` and `chunk` with no more than their lengths.
            let code = unsafe { zlib::inflate(&mut *self.stream, zlib::Z_SYNC_FLUSH) };
            output.truncate(output.len() - self.stream.avail_out as usize);
            if code != zlib::Z_OK || self.stream.avail_out > 0 || output.len() == room {
                break code;
            }
        };
        let read = (offered - self.stream.avail_in) as usize;
        self.release_buffers();
        self.output_checksum = adler32(self.output_checksum, &output);
        let status = match code {
            zlib::Z_OK | zlib::Z_BUF_ERROR => InflateStatus::Paused,
            zlib::Z_STREAM_END => InflateStatus::Ended,
            zlib::Z_NEED_DICT => InflateStatus::NeedsDictionary,
            _ => InflateStatus::Damaged(self.message()),
        };
        Inflated {
            read,
            output,
            status,
        }
    }

    fn message(&self) -> String {
        if self.stream.msg.is_null() {
            return "invalid compressed data".to_owned();
        }
        // SAFETY: zlib's messages are static strings that end in a zero.
        let message = unsafe { CStr::from_ptr(self.stream.msg) };
        message.to_string_lossy().into_owned()
    }
}

impl Clone for Inflater {
    fn clone(&self) -> Inflater {
        let mut stream = Box::<z_stream>::default();
        // SAFETY: the source is initialised, and the copy gets a state of its own.
        let code = unsafe { zlib::inflateCopy(&mut *stream, &*self.stream) };
        assert_eq!(code, zlib::Z_OK, "there is memory for an inflater");
        Inflater { stream, ..*self }
    }
}

impl Drop for Inflater {
    fn drop(&mut self) {
        // SAFETY: the stream is initialised, and is not used again.
        unsafe { zlib::inflateEnd(&mut *self.stream) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::deflate::{Deflater, Flush, Strategy, Transfer};

    #[test]
    fn a_copy_goes_on_from_where_it_was_made_and_outlives_its_original() {
        let text = String::from_iter((0..40_000).map(|it| format!("{} ", it % 977)));
        let mut packing = Transfer {
            input: text.as_bytes(),
            output: Vec::new(),
            room: text.len(),
        };
        assert!(Deflater::new(6, Strategy::Default, false).deflate(&mut packing, Flush::Finish));

        let mut original = Inflater::new(false).clone();
        let start = original.inflate(&packing.output, 5000);
        let (mut copy, rest) = (original.clone(), &packing.output[start.read..]);
        let finish = |inflater: &mut Inflater| {
            let end = inflater.inflate(rest, 1 << 30);
            assert!(end.status == InflateStatus::Ended);
            assert!([&start.output[..], &end.output].concat() == text.as_bytes());
        };
        finish(&mut original);
        drop(original);
        finish(&mut copy);
    }
}
