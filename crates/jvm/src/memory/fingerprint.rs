//! A hash of all that the guest can still observe, whatever the addresses of its objects.
//!
//! Objects are numbered in the order of a breadth-first walk from the statics and the threads. It costs about
//! as much as a collection. Left out is what any two runs on a real JVM differ in, which is the time that steps
//! take and the identity hashes, and caches that refill unseen: a string's hash, reflection data, and the built-in loaders' tables.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh64::Xxh64;

use super::collector::{for_each_slot, size_of_object};
use super::{CONTENDED, Field, LOCKED, MARK, Plain, Ref, STATICS};
use crate::Vm;
use crate::classes::{ClassId, block};
use crate::code::Holding;

const CLASS_VALUES: Field<Ref> = Field::new("java/lang/Class", "classValueMap");
const CLASS_LOADER: Field<Ref> = Field::new("java/lang/Class", "classLoader");
const HASH_IS_ZERO: (&str, &str) = ("java/lang/String", "hashIsZero");
const BUILT_IN_LOADER: &str = "jdk/internal/loader/BuiltinClassLoader";

/// Comparable only with others of the same machine, since the ids of its classes and ops are part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u64);

#[derive(Default)]
struct Walk {
    numbers: FxHashMap<Ref, u32>,
    objects: Vec<Ref>,
    hasher: Xxh64,
}

impl Walk {
    /// 0 for null.
    fn number(&mut self, object: Ref) -> u32 {
        if object.is_null() {
            return 0;
        }
        *self.numbers.entry(object).or_insert_with(|| {
            self.objects.push(object);
            self.objects.len() as u32
        })
    }

    fn add(&mut self, object: Ref) {
        let number = self.number(object);
        self.hasher.write_u32(number);
    }

    /// Replaces the reference at an offset by its number.
    fn renumber(&mut self, bytes: &mut [u8], offset: u32) {
        if let Some(slot) = bytes.get_mut(offset as usize..) {
            self.number(Ref::from_bytes(slot)).to_bytes(slot);
        }
    }
}

impl Vm {
    pub fn fingerprint(&mut self) -> Fingerprint {
        let mut walk = Walk::default();
        self.add_threads(&mut walk);
        self.add_statics(&mut walk);
        for &root in self.journal.linked.values() {
            walk.add(self.rooted(root));
        }
        self.add_objects(&mut walk);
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
                walk.add(root);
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

    fn add_statics(&self, walk: &mut Walk) {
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
            walk.renumber(&mut bytes, slot - STATICS.start);
        }
        // Classes that the machine has met since, in other runs, only add zeroes.
        let end = bytes.iter().rposition(|&byte| byte != 0);
        bytes[..end.map_or(0, |it| it + 1)].hash(&mut walk.hasher);
    }

    fn add_objects(&self, walk: &mut Walk) {
        let known = self.classes.known;
        let [_, heap] = self.state.heap.used();
        let hash_is_zero = self.classes.offset_of(HASH_IS_ZERO.0, HASH_IS_ZERO.1);
        let built_in_loader = self.classes.in_library(BUILT_IN_LOADER);
        // An interned string that nothing reaches cannot be told from a new one.
        let interned = self.journal.interned.values();
        let interned: FxHashSet<Ref> = interned.map(|&root| self.rooted(root)).collect();
        let (mut next, mut bytes) = (0, Vec::new());
        while let Some(&object) = walk.objects.get(next) {
            next += 1;
            let class = self.classes.of(&self.arena, object);
            if class.id == known.class {
                let mirrored: ClassId = self.arena.read(object.at(known.mirrored_class));
                walk.hasher.write_u32(mirrored.0);
                walk.add(self.get(object, CLASS_LOADER));
                continue;
            }
            let is_loader = |it| class.private_word != 0 && self.classes.is_subtype(class.id, it);
            if built_in_loader.is_some_and(is_loader) || !heap.contains(&object.0) {
                walk.hasher.write_u32(class.id.0);
                continue;
            }
            let size = size_of_object(&self.arena, class, object, heap.end);
            bytes.clear();
            bytes.extend_from_slice(self.arena.span(object.0, size));
            let mark: u32 = self.arena.read(object.at(MARK));
            (mark & (LOCKED | CONTENDED))
                .to_bytes(bytes.get_mut(MARK as usize..).unwrap_or_default());
            if class.id == known.string && size == class.instance_bytes {
                0u32.to_bytes(&mut bytes[known.string_hash as usize..]);
                // The other half of the cached hash makes room for whether it is interned.
                (interned.contains(&object)).to_bytes(&mut bytes[hash_is_zero as usize..]);
            }
            for_each_slot(class, Ref::NULL, size, |slot| {
                walk.renumber(&mut bytes, slot)
            });
            if class.strength != crate::classes::Strength::Strong {
                walk.renumber(&mut bytes, known.referent);
            }
            walk.hasher.update(&bytes);
        }
    }
}
