//! The fast paths that are too short to be worth a call. Each does and declines just what its original does.

use jarlab_program::names::last_name;
use wasm_encoder::{BlockType, ValType};

use super::Kind::{self, Double, Int, Long};
use super::arithmetic::Operation;
use super::control::Join;
use super::objects::Stored;
use super::{Emitter, MORE_SCRATCH, SCRATCH};
use crate::code::{Binary, Reg, Unary};
use crate::memory::{ARRAY_DATA, ARRAY_LENGTH, MARK};
use crate::natives::{CANONICAL_NANS, FAST_PATHS};

/// A string's or a builder's array, and 1 if it has two bytes for a character.
const ARRAY: u32 = SCRATCH;
const CODER: u32 = MORE_SCRATCH;

/// How much of a fast path has been written.
pub(super) enum Attempt {
    None,
    /// The other cases go to this block, which is still open.
    CommonCase(Join),
    Whole,
}

impl Emitter<'_> {
    /// The arguments start at `base`, where the result goes.
    pub(super) fn intrinsic(
        &mut self,
        base: Reg,
        path: u16,
        declined: &mut Option<Join>,
    ) -> Attempt {
        let path = &FAST_PATHS[usize::from(path)];
        let class = last_name(path.class);
        let name = path.signature.split('(').next().unwrap_or_default();
        let is_written = match (class, name) {
            ("String", "hashCode") => return self.cached_hash(base),
            ("Unsafe", _) => self.raw_memory(base, name),
            ("Integer" | "Long" | "Float" | "Double" | "Math" | "StrictMath", _) => {
                self.numbers(base, class, name)
            }
            (_, "append") if path.signature.starts_with("append(C)") => {
                self.append_character(base, declined);
                true
            }
            _ => {
                self.texts(base, class, name, declined) || self.objects(base, class, name, declined)
            }
        };
        if is_written {
            Attempt::Whole
        } else {
            Attempt::None
        }
    }

    fn numbers(&mut self, base: Reg, class: &str, name: &str) -> bool {
        let (to, from) = (base, base);
        let pair = |right| Binary {
            to,
            left: base,
            right,
        };
        let mut unary = |operand: Kind, result: Kind, operation: Operation| {
            self.unary(Unary { to, from }, operand, result, operation)
        };
        match (class, name) {
            (_, "intBitsToFloat" | "longBitsToDouble") => {}
            (_, "floatToRawIntBits") => {
                let ([made, canonical], _) = CANONICAL_NANS;
                self.code().i32_const(canonical as i32);
                self.get_int(base);
                self.get_int(base);
                self.code().i32_const(made as i32).i32_eq().select();
                self.set(base, Int);
            }
            (_, "doubleToRawLongBits") => {
                let (_, [made, canonical]) = CANONICAL_NANS;
                self.code().i64_const(canonical as i64);
                self.get(base, Long);
                self.get(base, Long);
                self.code().i64_const(made as i64).i64_eq().select();
                self.set(base, Long);
            }
            ("Integer", "numberOfLeadingZeros") => unary(Int, Int, |it| it.i32_clz()),
            ("Integer", "numberOfTrailingZeros") => unary(Int, Int, |it| it.i32_ctz()),
            ("Integer", "bitCount") => unary(Int, Int, |it| it.i32_popcnt()),
            ("Integer", "rotateLeft") => self.binary(pair(base + 1), Int, |it| it.i32_rotl()),
            ("Integer", "rotateRight") => self.binary(pair(base + 1), Int, |it| it.i32_rotr()),
            ("Long", "numberOfLeadingZeros") => unary(Long, Int, |it| it.i64_clz().i32_wrap_i64()),
            ("Long", "numberOfTrailingZeros") => unary(Long, Int, |it| it.i64_ctz().i32_wrap_i64()),
            ("Long", "bitCount") => unary(Long, Int, |it| it.i64_popcnt().i32_wrap_i64()),
            ("Long", "rotateLeft") => self.shift_long(pair(base + 2), |it| it.i64_rotl()),
            ("Long", "rotateRight") => self.shift_long(pair(base + 2), |it| it.i64_rotr()),
            (_, "sqrt") => unary(Double, Double, |it| it.f64_sqrt()),
            (_, "floor") => unary(Double, Double, |it| it.f64_floor()),
            (_, "ceil") => unary(Double, Double, |it| it.f64_ceil()),
            (_, "rint") => unary(Double, Double, |it| it.f64_nearest()),
            (_, "abs") => unary(Double, Double, |it| it.f64_abs()),
            (_, "min" | "max") => {
                [0, 1, 0, 1]
                    .into_iter()
                    .for_each(|it| self.get_int(base + it));
                match name {
                    "min" => self.code().i32_lt_s().select(),
                    _ => self.code().i32_gt_s().select(),
                };
                self.set(base, Int);
            }
            _ => return false,
        }
        true
    }

    fn objects(&mut self, base: Reg, class: &str, name: &str, declined: &mut Option<Join>) -> bool {
        let mut check = |emitter: &mut Self, registers: [Reg; 2], fails: Operation| {
            registers
                .into_iter()
                .for_each(|it| emitter.get_int(base + it));
            fails(&mut emitter.code());
            emitter.decline_if(declined);
        };
        let is_either_negative: Operation = |it| it.i32_or().i32_const(0).i32_lt_s();
        match (class, name) {
            (_, "reachabilityFence") => {}
            (_, "requireNonNull") => {
                check(self, [0, 0], |it| it.i32_or().i32_eqz());
                let in_unit = self.current.base + base;
                self.facts().learn_not_null(in_unit);
            }
            (_, "checkIndex") => {
                check(self, [0, 0], is_either_negative);
                check(self, [0, 1], |it| it.i32_ge_s());
            }
            (_, "checkFromToIndex") => {
                check(self, [0, 0], is_either_negative);
                check(self, [0, 1], |it| it.i32_gt_s());
                check(self, [1, 2], |it| it.i32_gt_s());
            }
            (_, "checkFromIndexSize") => {
                check(self, [0, 1], is_either_negative);
                check(self, [2, 2], is_either_negative);
                [1, 2, 0].into_iter().for_each(|it| self.get_int(base + it));
                self.code().i32_sub().i32_gt_s();
                self.decline_if(declined);
            }
            ("Object", "hashCode") | (_, "identityHashCode") => {
                self.get_int(base);
                self.load_from(MARK, Stored::Word);
                self.code().i32_const(2).i32_shr_u();
                self.give_unless_zero(base, declined);
            }
            (_, "currentThread" | "currentCarrierThread") => {
                self.load_word(self.compiler.address_of(&self.compiler.context.thread));
                self.set(base, Int);
            }
            _ => return false,
        }
        true
    }

    fn give_unless_zero(&mut self, to: Reg, declined: &mut Option<Join>) {
        self.code().local_tee(SCRATCH).i32_eqz();
        self.decline_if(declined);
        self.code().local_get(SCRATCH);
        self.set(to, Int);
    }

    fn cached_hash(&mut self, string: Reg) -> Attempt {
        let mut rest = Some(self.open(BlockType::Empty));
        self.get_int(string);
        self.load_from(self.vm.classes.known.string_hash, Stored::Word);
        self.give_unless_zero(string, &mut rest);
        rest.map_or(Attempt::None, Attempt::CommonCase)
    }

    fn texts(&mut self, base: Reg, class: &str, name: &str, declined: &mut Option<Join>) -> bool {
        let (known, index) = (self.vm.classes.known, base + 1);
        match (class, name) {
            ("String", "length" | "isEmpty") => {
                self.open_text(base, known.string_value, known.string_coder);
                self.capacity();
                if name == "isEmpty" {
                    self.code().i32_eqz();
                }
            }
            ("String", "charAt") => {
                self.open_text(base, known.string_value, known.string_coder);
                self.get_int(index);
                self.capacity();
                self.code().i32_ge_u();
                self.decline_if(declined);
                self.character(index);
            }
            ("AbstractStringBuilder", "charAt") => {
                self.open_text(base, known.builder_value, known.builder_coder);
                self.get_int(index);
                self.characters_in(base);
                self.code().i32_ge_u();
                self.decline_if(declined);
                self.character(index);
            }
            ("StringUTF16", "getChar") => {
                self.get_int(base);
                self.get_int(index);
                self.code().i32_const(1).i32_shl().i32_add();
                self.load_from(ARRAY_DATA, Stored::Char);
            }
            _ => return false,
        }
        self.set(base, Int);
        true
    }

    fn open_text(&mut self, text: Reg, array: u32, coder: u32) {
        self.get_int(text);
        self.load_from(array, Stored::Word);
        self.code().local_set(ARRAY);
        self.get_int(text);
        self.load_from(coder, Stored::UnsignedByte);
        self.code().i32_const(1).i32_and().local_set(CODER);
    }

    fn capacity(&mut self) {
        self.code().local_get(ARRAY);
        self.load_from(ARRAY_LENGTH, Stored::Word);
        self.code().local_get(CODER).i32_shr_u();
    }

    fn characters_in(&mut self, builder: Reg) {
        self.get_int(builder);
        self.load_from(self.vm.classes.known.builder_count, Stored::Word);
    }

    fn character(&mut self, index: Reg) {
        self.code().local_get(CODER);
        self.open_if(BlockType::Result(ValType::I32));
        self.code().local_get(ARRAY);
        self.get_int(index);
        self.code().i32_const(1).i32_shl().i32_add();
        self.load_from(ARRAY_DATA, Stored::Char);
        self.code().else_().local_get(ARRAY);
        self.get_int(index);
        self.code().i32_add();
        self.load_from(ARRAY_DATA, Stored::UnsignedByte);
        self.close();
    }

    fn append_character(&mut self, builder: Reg, declined: &mut Option<Join>) {
        let (known, character) = (self.vm.classes.known, builder + 1);
        self.open_text(builder, known.builder_value, known.builder_coder);
        self.characters_in(builder);
        self.capacity();
        self.code().i32_ge_u();
        self.decline_if(declined);
        self.code().local_get(CODER);
        self.open_if(BlockType::Empty);
        for (stored, log_bytes) in [(Stored::Char, 1), (Stored::UnsignedByte, 0)] {
            if stored == Stored::UnsignedByte {
                self.code().else_();
                self.get_int(character);
                self.code().i32_const(0xFF).i32_gt_u();
                self.decline_if(declined);
            }
            self.code().local_get(ARRAY);
            self.characters_in(builder);
            self.code().i32_const(log_bytes).i32_shl().i32_add();
            let place = self.masked(ARRAY_DATA);
            self.store(place, character, stored);
        }
        self.close();
        self.get_int(builder);
        let count = self.masked(known.builder_count);
        self.characters_in(builder);
        self.code().i32_const(1).i32_add().i32_store(count);
    }

    /// `Unsafe`'s reads and writes, which take a receiver, an object, an offset and then any values.
    fn raw_memory(&mut self, base: Reg, name: &str) -> bool {
        let types = [
            ("Byte", Stored::Byte),
            ("Boolean", Stored::Byte),
            ("Short", Stored::Short),
            ("Char", Stored::Char),
            ("Int", Stored::Word),
            ("Float", Stored::Word),
            ("Reference", Stored::Word),
            ("Long", Stored::Wide),
            ("Double", Stored::Wide),
        ];
        let (verb, rest) = name.split_at(3);
        let stored = types.into_iter().find(|it| rest.starts_with(it.0));
        let Some((_, stored)) = stored.filter(|_| matches!(verb, "get" | "put")) else {
            return name.ends_with("Fence");
        };
        self.get_int(base + 1);
        self.get(base + 2, Long);
        self.code().i32_wrap_i64().i32_add();
        let place = self.masked(0);
        if verb == "get" {
            self.load(place, stored);
            self.set(base, stored.kind());
        } else {
            self.store(place, base + 4, stored);
        }
        true
    }
}
