//! `java.util.zip`. Inflaters and deflaters are guest state, which a checkpoint copies.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use zlib_rs::adler32::adler32;

use super::Registry;
use super::values::{Address, Argument, Unused};
use crate::Vm;
use crate::deflate::{Deflater, Flush, Strategy, Transfer};
use crate::flow::{Detail, Flow, Trap, null_pointer, out_of_memory, raise};
use crate::inflater::{InflateStatus, Inflater};
use crate::memory::{Field, Ref};
use crate::run::{Resumption, Wait};

/// A deflater takes about 300 kB.
const MAX_DEFLATERS: usize = 256;
const NANOS_FOR_CLEANER: u64 = 1_000_000;
const MAX_INFLATERS: usize = 2_048;
const INFLATER: &str = "java/util/zip/Inflater";

#[derive(Clone, Default)]
pub(crate) struct ZipStreams {
    inflaters: BTreeMap<u64, Rc<Inflater>>,
    deflaters: BTreeMap<u64, Rc<Deflater>>,
    last: u64,
}

/// A stream's checksum stands for the data that has passed through it.
impl std::hash::Hash for ZipStreams {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        let inflaters = self
            .inflaters
            .iter()
            .map(|(id, it)| (id, it.output_checksum()));
        let deflaters = self.deflaters.iter().map(|(id, it)| (id, it.checksum()));
        for (id, checksum) in inflaters.chain(deflaters) {
            (id, checksum).hash(hasher);
        }
    }
}

/// Where a call's input or output lies.
trait Span: Argument {
    fn range(self, vm: &Vm) -> Flow<Range<u32>>;
}

type InArray = (Ref, i32, i32);
type InBuffer = (Address, u32);

impl Span for InArray {
    fn range(self, vm: &Vm) -> Flow<Range<u32>> {
        vm.byte_range(self.0, self.1, self.2)
    }
}

impl Span for InBuffer {
    fn range(self, _: &Vm) -> Flow<Range<u32>> {
        Ok(self.0.0..self.0.0.saturating_add(self.1))
    }
}

pub(super) fn register(natives: &mut Registry) {
    natives.class(INFLATER);
    natives.add_with_frames("init(", |vm, is_raw: bool| {
        await_cleaner(vm, vm.state.zip_streams.inflaters.len() >= MAX_INFLATERS)?;
        let streams = &mut vm.state.zip_streams;
        let inflater = Inflater::new(is_raw);
        add(
            &mut streams.inflaters,
            &mut streams.last,
            inflater,
            MAX_INFLATERS,
        )
    });
    natives.add("setDictionary(J", prime_inflater::<InArray>);
    natives.add("setDictionaryBuffer", prime_inflater::<InBuffer>);
    natives.add("inflateBytesBytes", inflate::<InArray, InArray>);
    natives.add("inflateBytesBuffer", inflate::<InArray, InBuffer>);
    natives.add("inflateBufferBytes", inflate::<InBuffer, InArray>);
    natives.add("inflateBufferBuffer", inflate::<InBuffer, InBuffer>);
    natives.add("getAdler(J", |vm, id: u64| {
        Ok(find(&mut vm.state.zip_streams.inflaters, id)?.adler())
    });
    natives.add("reset(J", |vm, id: u64| {
        find(&mut vm.state.zip_streams.inflaters, id).map(Inflater::reset)
    });
    natives.add("end(J", |vm, id: u64| {
        Ok(vm.state.zip_streams.inflaters.remove(&id).is_some())
    });

    natives.class("java/util/zip/Deflater");
    natives.add_with_frames(
        "init(",
        |vm, (level, strategy, is_raw): (i32, i32, bool)| {
            await_cleaner(vm, vm.state.zip_streams.deflaters.len() >= MAX_DEFLATERS)?;
            let (streams, deflater) = (
                &mut vm.state.zip_streams,
                Deflater::new(level, strategy_of(strategy), is_raw),
            );
            add(
                &mut streams.deflaters,
                &mut streams.last,
                deflater,
                MAX_DEFLATERS,
            )
        },
    );
    natives.add("setDictionary(J", prime_deflater::<InArray>);
    natives.add("setDictionaryBuffer", prime_deflater::<InBuffer>);
    natives.add("deflateBytesBytes", deflate::<InArray, InArray>);
    natives.add("deflateBytesBuffer", deflate::<InArray, InBuffer>);
    natives.add("deflateBufferBytes", deflate::<InBuffer, InArray>);
    natives.add("deflateBufferBuffer", deflate::<InBuffer, InBuffer>);
    natives.add("getAdler(J", |vm, id: u64| {
        let deflater = find(&mut vm.state.zip_streams.deflaters, id)?;
        Ok(if deflater.is_raw() {
            1
        } else {
            deflater.checksum()
        })
    });
    natives.add("reset(J", |vm, id: u64| {
        find(&mut vm.state.zip_streams.deflaters, id).map(Deflater::reset)
    });
    natives.add("end(J", |vm, id: u64| {
        Ok(vm.state.zip_streams.deflaters.remove(&id).is_some())
    });

    natives.class("java/util/zip/CRC32");
    natives.add("update(II", |_, (sum, byte): (u32, u32)| {
        Ok(crc(sum, &[byte as u8]))
    });
    natives.add("updateBytes0", |vm, (sum, bytes): (u32, InArray)| {
        Ok(crc(sum, charged(vm, bytes.range(vm)?)))
    });
    natives.add(
        "updateByteBuffer0",
        |vm, (sum, buffer): (u32, BufferPart)| Ok(crc(sum, charged(vm, part(buffer)))),
    );
    natives.class("java/util/zip/Adler32");
    natives.add("update(II", |_, (sum, byte): (u32, u32)| {
        Ok(adler32(sum, &[byte as u8]))
    });
    natives.add("updateBytes", |vm, (sum, bytes): (u32, InArray)| {
        Ok(adler32(sum, charged(vm, bytes.range(vm)?)))
    });
    natives.add(
        "updateByteBuffer",
        |vm, (sum, buffer): (u32, BufferPart)| Ok(adler32(sum, charged(vm, part(buffer)))),
    );
}

type BufferPart = (Address, u32, u32);

fn part((Address(buffer), offset, count): BufferPart) -> Range<u32> {
    buffer.saturating_add(offset)..buffer.saturating_add(offset).saturating_add(count)
}

fn charged(vm: &mut Vm, range: Range<u32>) -> &[u8] {
    vm.state.clock.charge_bytes(range.len() as u64);
    vm.arena.bytes(range)
}

fn crc(sum: u32, bytes: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(sum);
    hasher.update(bytes);
    hasher.finalize()
}

/// The library ends a stream that nobody has closed once the collector finds it dead.
fn await_cleaner(vm: &mut Vm, is_full: bool) -> Flow<()> {
    let has_waited = vm.state.threads.running.resumption != Resumption::Fresh;
    if !has_waited && is_full {
        vm.collect_garbage();
    }
    match has_waited || is_full {
        true => vm.wait_once(Wait::Sleep, Some(NANOS_FOR_CLEANER)),
        false => Ok(()),
    }
}

fn add<T>(
    streams: &mut BTreeMap<u64, Rc<T>>,
    last: &mut u64,
    stream: T,
    limit: usize,
) -> Flow<u64> {
    if streams.len() >= limit {
        return Err(out_of_memory("Too many open compression streams"));
    }
    *last += 1;
    streams.insert(*last, stream.into());
    Ok(*last)
}

fn find<T: Clone>(streams: &mut BTreeMap<u64, Rc<T>>, id: u64) -> Flow<&mut T> {
    streams
        .get_mut(&id)
        .map(Rc::make_mut)
        .ok_or_else(null_pointer)
}

/// Packs what the library unpacks: the bytes read, the bytes written, and whether the stream has ended.
fn packed(vm: &mut Vm, read: usize, written: usize, has_ended: bool) -> u64 {
    vm.state.clock.charge(((read + written) / 4) as u32);
    read as u64 | (written as u64) << 31 | u64::from(has_ended) << 62
}

/// The result's highest bit says that the stream needs a dictionary.
fn inflate<I: Span, O: Span>(
    vm: &mut Vm,
    (this, id, input, output): (Ref, u64, I, O),
) -> Flow<u64> {
    let (input, output) = (input.range(vm)?, output.range(vm)?);
    let inflater = find(&mut vm.state.zip_streams.inflaters, id)?;
    let room = vm.arena.bytes(output.clone()).len();
    let inflated = inflater.inflate(vm.arena.bytes(input), room);
    let (read, written) = (inflated.read, inflated.output.len());
    vm.arena.bytes_mut(output)[..written].copy_from_slice(&inflated.output);
    let counts = packed(vm, read, written, inflated.status == InflateStatus::Ended);
    match inflated.status {
        InflateStatus::Paused | InflateStatus::Ended => Ok(counts),
        InflateStatus::NeedsDictionary => Ok(counts | 1 << 63),
        InflateStatus::Damaged(message) => {
            vm.set(this, Field::new(INFLATER, "inputConsumed"), read as i32);
            vm.set(this, Field::new(INFLATER, "outputConsumed"), written as i32);
            Err(raise("java/util/zip/DataFormatException", message))
        }
    }
}

fn prime_inflater<D: Span>(vm: &mut Vm, (id, dictionary): (u64, D)) -> Flow<()> {
    let dictionary = charged(vm, dictionary.range(vm)?).to_vec();
    match find(&mut vm.state.zip_streams.inflaters, id)?.set_dictionary(&dictionary) {
        true => Ok(()),
        false => Err(Trap::Raise(
            "java/lang/IllegalArgumentException",
            Detail::None,
        )),
    }
}

fn prime_deflater<D: Span>(vm: &mut Vm, (id, dictionary): (u64, D)) -> Flow<()> {
    let dictionary = charged(vm, dictionary.range(vm)?).to_vec();
    match find(&mut vm.state.zip_streams.deflaters, id)?.set_dictionary(&dictionary) {
        true => Ok(()),
        false => Err(raise(
            "java/lang/IllegalArgumentException",
            "unknown error in checkSetDictionaryResult",
        )),
    }
}

fn strategy_of(number: i32) -> Strategy {
    match number {
        1 => Strategy::Filtered,
        2 => Strategy::HuffmanOnly,
        _ => Strategy::Default,
    }
}

/// The lowest bit of `changes` says whether the others are a new strategy and level. The result's highest says that they still wait.
fn deflate<I: Span, O: Span>(
    vm: &mut Vm,
    (_, id, input, output, flush, changes): (Unused, u64, I, O, i32, i32),
) -> Flow<u64> {
    let (input, output) = (input.range(vm)?, output.range(vm)?);
    let deflater = find(&mut vm.state.zip_streams.deflaters, id)?;
    let (room, input) = (vm.arena.bytes(output.clone()).len(), vm.arena.bytes(input));
    let mut transfer = Transfer {
        input,
        output: Vec::new(),
        room,
    };
    let flush = match flush {
        2 => Flush::Sync,
        3 => Flush::Full,
        4 => Flush::Finish,
        _ => Flush::None,
    };
    let (has_ended, changes_wait) = match changes & 1 {
        0 => (deflater.deflate(&mut transfer, flush), false),
        _ => (
            false,
            !deflater.set_parameters(changes >> 3, strategy_of(changes >> 1 & 3), &mut transfer),
        ),
    };
    let (read, written) = (input.len() - transfer.input.len(), transfer.output);
    vm.arena.bytes_mut(output)[..written.len()].copy_from_slice(&written);
    Ok(packed(vm, read, written.len(), has_ended) | u64::from(changes_wait) << 63)
}
