//! A hash of all that the guest can still observe, whatever the addresses of its objects.
//!
//! Objects are numbered in the order of a breadth-first walk from the statics and the threads. It costs about
//! as much as a collection. Left out is what any two runs on a real JVM differ in, which is the time that steps
//! take and the identity hashes, and caches that refill unseen: a string's hash, reflection data, and the built-in loaders' tables.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::{Arena, CONTENDED, Field, HEADER_BYTES, LOCKED, MARK, Plain, Ref, STATICS};
use crate::Vm;
use crate::classes::{ClassId, Strength, block};
use crate::code::Holding;

const CLASS_VALUES: Field<Ref> = Field::new("java/lang/Class", "classValueMap");
const CLASS_LOADER: (&str, &str) = ("java/lang/Class", "classLoader");
const HASH_IS_ZERO: (&str, &str) = ("java/lang/String", "hashIsZero");
const BUILT_IN_LOADER: &str = "jdk/internal/loader/BuiltinClassLoader";

/// Comparable only with others of the same machine, since the ids of its classes and ops are part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u64);

/// While a walk lasts, an object that it has met has its number in place of its class, with this bit.
const NUMBERED: u32 = 1 << 31;
const BUFFER_BYTES: usize = 32 * 1024;

struct Walk {
    heap: Range<u32>,
    /// By number, from 1: the objects, each with what its first word held.
    objects: Vec<(Ref, ClassId)>,
    hasher: Xxh3Default,
}

impl Walk {
    /// Null, and whatever else lies outside the heap, stands for itself.
    #[inline(always)]
    fn number(&mut self, arena: &mut Arena, object: Ref) -> u32 {
        if !self.heap.contains(&object.0) {
            return object.0;
        }
        let first: u32 = arena.read(object.0);
        if first & NUMBERED != 0 {
            return first;
        }
        self.objects.push((object, ClassId(first)));
        let number = NUMBERED | self.objects.len() as u32;
        arena.write(object.0, number);
        number
    }

    fn add(&mut self, arena: &mut Arena, object: Ref) {
        let number = self.number(arena, object);
        self.hasher.write_u32(number);
    }

    /// Replaces the reference at an offset by its number.
    #[inline(always)]
    fn renumber(&mut self, arena: &mut Arena, bytes: &mut [u8], offset: u32) {
        if let Some(slot) = bytes.get_mut(offset as usize..) {
            self.number(arena, Ref::from_bytes(slot)).to_bytes(slot);
        }
    }
}

impl Vm {
    pub fn fingerprint(&mut self) -> Fingerprint {
        let [_, heap] = self.state.heap.used();
        let mut walk = Walk {
            heap,
            objects: Vec::new(),
            hasher: Xxh3Default::new(),
        };
        self.add_threads(&mut walk);
        self.add_statics(&mut walk);
        for &root in self.journal.linked.values() {
            let object = self.rooted(root);
            walk.add(&mut self.arena, object);
        }
        self.add_objects(&mut walk);
        self.add_interned(&mut walk);
        for &(object, class) in walk.objects.iter().rev() {
            self.arena.write(object.0, class);
        }
        self.state.clock.skipped_nanos.hash(&mut walk.hasher);
        self.state.files.hash(&mut walk.hasher);
        self.state.network.hash(&mut walk.hasher);
        self.state.agents.hash(&mut walk.hasher);
        self.state.zip_streams.hash(&mut walk.hasher);
        for block in self.state.off_heap.blocks() {
            self.arena.bytes(block).hash(&mut walk.hasher);
        }
        Fingerprint(walk.hasher.digest())
    }

    fn add_threads(&mut self, walk: &mut Walk) {
        let mut threads: Vec<_> = self.state.threads.all_mut().collect();
        threads.sort_by_key(|thread| thread.id);
        for thread in threads {
            thread.visit_roots(&self.code, &self.classes, &mut |root| {
                walk.add(&mut self.arena, root);
                root
            });
            for place in thread.live_registers(&self.code, &self.classes, Holding::Numbers) {
                walk.hasher.write_u32(thread.registers[place]);
            }
            thread.stack().for_each(|it| walk.hasher.write_u32(it.pc));
            let wait = thread.wait.as_ref().map(std::mem::discriminant);
            (thread.id, wait, thread.wake_at, thread.permit).hash(&mut walk.hasher);
        }
    }

    fn add_statics(&mut self, walk: &mut Walk) {
        let statics = STATICS.start..self.classes.statics_end();
        let mut bytes = self.arena.bytes(statics).to_vec();
        for class in self.classes.iter() {
            let header = &mut bytes[(class.block - STATICS.start) as usize..];
            let field = |offset: u32| offset as usize..;
            let mirror = Ref::from_bytes(&header[field(block::MIRROR)]);
            let values = (!mirror.is_null()).then(|| self.get(mirror, CLASS_VALUES));
            let values = values.unwrap_or_default();
            values.to_bytes(&mut header[field(block::MIRROR)]);
            0u32.to_bytes(&mut header[field(block::SERIAL)]);
            if !class.has_initializer {
                0u64.to_bytes(&mut header[field(block::PROGRESS)]);
            }
        }
        for &(slot, _) in self.classes.static_references() {
            walk.renumber(&mut self.arena, &mut bytes, slot - STATICS.start);
        }
        // Classes that the machine has met since, in other runs, only add zeroes.
        let end = bytes.iter().rposition(|&byte| byte != 0);
        bytes[..end.map_or(0, |it| it + 1)].hash(&mut walk.hasher);
    }

    fn add_objects(&mut self, walk: &mut Walk) {
        let (classes, arena, known) = (&self.classes, &mut *self.arena, self.classes.known);
        let hash_is_zero = classes.offset_of(HASH_IS_ZERO.0, HASH_IS_ZERO.1);
        let class_loader = classes.offset_of(CLASS_LOADER.0, CLASS_LOADER.1);
        let built_in_loader = classes.in_library(BUILT_IN_LOADER);
        let (mut next, mut buffer) = (0, Vec::with_capacity(2 * BUFFER_BYTES));
        while let Some(&(object, class)) = walk.objects.get(next) {
            next += 1;
            if buffer.len() > BUFFER_BYTES {
                walk.hasher.update(&buffer);
                buffer.clear();
            }
            let (shape, start) = (classes.shape(class), buffer.len());
            buffer.extend(class.0.to_le_bytes());
            if class == known.class {
                buffer.extend(arena.span(object.at(known.mirrored_class), 4));
                let loader = arena.read(object.at(class_loader));
                buffer.extend(walk.number(arena, loader).to_le_bytes());
                continue;
            }
            if shape.has_private_word
                && built_in_loader.is_some_and(|it| classes.is_subtype(class, it))
            {
                continue;
            }
            let size = shape.size_of(arena, object, walk.heap.end);
            let mark: u32 = arena.read(object.at(MARK));
            buffer.extend((mark & (LOCKED | CONTENDED)).to_le_bytes());
            buffer.extend_from_slice(arena.bytes(object.at(HEADER_BYTES)..object.at(size)));
            let bytes = &mut buffer[start..];
            if class == known.string && bytes.len() > hash_is_zero.max(known.string_hash) as usize {
                0u32.to_bytes(&mut bytes[known.string_hash as usize..]);
                bytes[hash_is_zero as usize] = 0;
            }
            shape.for_each_slot(classes, size, |slot| walk.renumber(arena, bytes, slot));
            if shape.strength != Strength::Strong {
                walk.renumber(arena, bytes, known.referent);
            }
        }
        walk.hasher.update(&buffer);
    }

    /// An interned string that nothing reaches cannot be told from a new one, and neither can the order of interning.
    fn add_interned(&self, walk: &mut Walk) {
        let interned = self.journal.interned.values();
        let numbers = interned.map(|&root| self.arena.read::<u32>(self.rooted(root).0));
        let hashes = (numbers.filter(|it| it & NUMBERED != 0)).map(|it| xxh3_64(&it.to_le_bytes()));
        walk.hasher.write_u64(hashes.fold(0, u64::wrapping_add));
    }
}
