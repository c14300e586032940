//! Fields, arrays, allocation, type tests and monitors. Every address that a guest made is masked to the arena.

use jarlab_program::bytecode::flags;
use wasm_encoder::{BlockType, MemArg, ValType};

use super::{Emitter, Kind, MORE_SCRATCH, SCRATCH};
use crate::classes::ClassId;
use crate::code::{Access, Element, Global, Op, Reg};
use crate::compiler::Reason;
use crate::compiler::context::Question;
use crate::compiler::module::{ASK, Signature, at};
use crate::compiler::services::Service;
use crate::memory::{ARRAY_DATA, ARRAY_LENGTH, MAX_UNMASKED_OFFSET};
use crate::run::steps_for_bytes;

/// The size of a longer array could overflow. None so long fits in what is zeroed ahead.
const MAX_LENGTH: i32 = 1 << 24;

/// How memory holds a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stored {
    Byte,
    UnsignedByte,
    Char,
    Short,
    Word,
    Wide,
}

impl Stored {
    pub fn kind(self) -> Kind {
        match self {
            Stored::Wide => Kind::Long,
            _ => Kind::Int,
        }
    }

    fn log_bytes(self) -> i32 {
        match self {
            Stored::Byte | Stored::UnsignedByte => 0,
            Stored::Char | Stored::Short => 1,
            Stored::Word => 2,
            Stored::Wide => 3,
        }
    }
}

impl Emitter<'_> {
    /// Emits an op on objects. Returns false for any other op. `address` is the local that has a constant's address.
    pub(super) fn object_op(&mut self, op: Op, address: Option<u32>) -> bool {
        use Stored::*;
        match op {
            Op::GetByte(op) => self.get_field(op, Byte),
            Op::GetChar(op) => self.get_field(op, Char),
            Op::GetShort(op) => self.get_field(op, Short),
            Op::Get(op) => self.get_field(op, Word),
            Op::GetWide(op) => self.get_field(op, Wide),
            Op::PutByte(op) => self.put_field(op, Byte),
            Op::PutShort(op) => self.put_field(op, Short),
            Op::Put(op) => self.put_field(op, Word),
            Op::PutWide(op) => self.put_field(op, Wide),
            Op::GetStaticByte(op) => self.get_static(op, Byte, None),
            Op::GetStaticChar(op) => self.get_static(op, Char, None),
            Op::GetStaticShort(op) => self.get_static(op, Short, None),
            Op::GetStatic(op) => self.get_static(op, Word, address),
            Op::GetStaticWide(op) => self.get_static(op, Wide, None),
            Op::PutStaticByte(op) => self.put_static(op, Byte),
            Op::PutStaticShort(op) => self.put_static(op, Short),
            Op::PutStatic(op) => self.put_static(op, Word),
            Op::PutStaticWide(op) => self.put_static(op, Wide),
            Op::LoadByte(op) => self.load_element(op, Byte),
            Op::LoadChar(op) => self.load_element(op, Char),
            Op::LoadShort(op) => self.load_element(op, Short),
            Op::Load(op) => self.load_element(op, Word),
            Op::LoadWide(op) => self.load_element(op, Wide),
            Op::StoreByte(op) => self.store_element(op, Byte),
            Op::StoreShort(op) => self.store_element(op, Short),
            Op::Store(op) => self.store_element(op, Word),
            Op::StoreWide(op) => self.store_element(op, Wide),
            Op::StoreReference(op) => {
                self.check_array_store(op);
                self.store_element(op, Word);
            }
            Op::Length(op) => {
                let access = Access {
                    value: op.to,
                    object: op.from,
                    offset: ARRAY_LENGTH,
                };
                self.get_field(access, Word);
            }
            Op::New { to, class, bytes } => {
                self.code().i32_const(bytes as i32).local_set(MORE_SCRATCH);
                self.allocate(class);
                self.charge(steps_for_bytes(bytes.into()));
                self.set_new(to, class);
            }
            Op::NewArray {
                to,
                length,
                class,
                element_bytes,
            } => self.new_array(to, length, class, element_bytes),
            Op::Cast {
                object,
                class,
                passed,
            } => self.cast(object, class, passed),
            Op::InstanceOf {
                to, object, class, ..
            } => {
                self.test_instance(object, class);
                self.set(to, Kind::Int);
            }
            Op::MonitorEnter { object } => {
                self.check_not_null(object);
                self.use_monitor(object, Service::EnterMonitor);
            }
            Op::MonitorExit { object } => self.use_monitor(object, Service::ExitMonitor),
            _ => return false,
        }
        true
    }

    /// The memory operand for an address in the arena that needs no mask.
    pub(super) fn in_arena(&self, offset: u32) -> MemArg {
        at(self.compiler.address_of(&*self.vm.arena) + offset)
    }

    /// Masks the address on the stack, and gives what to add to it for an offset from there.
    pub(super) fn masked(&mut self, mut offset: u32) -> MemArg {
        let mask = self.vm.arena.mask();
        let mut code = self.code();
        if offset >= MAX_UNMASKED_OFFSET {
            code.i32_const(std::mem::take(&mut offset) as i32).i32_add();
        }
        code.i32_const(mask as i32).i32_and();
        self.in_arena(offset)
    }

    pub(super) fn load(&mut self, place: MemArg, stored: Stored) {
        let mut code = self.code();
        match stored {
            Stored::Byte => code.i32_load8_s(place),
            Stored::UnsignedByte => code.i32_load8_u(place),
            Stored::Char => code.i32_load16_u(place),
            Stored::Short => code.i32_load16_s(place),
            Stored::Word => code.i32_load(place),
            Stored::Wide => code.i64_load(place),
        };
    }

    /// Replaces the reference on the stack by what lies at an offset from it.
    pub(super) fn load_from(&mut self, offset: u32, stored: Stored) {
        let place = self.masked(offset);
        self.load(place, stored);
    }

    /// The address is on the stack.
    pub(super) fn store(&mut self, place: MemArg, value: Reg, stored: Stored) {
        self.get(value, stored.kind());
        let mut code = self.code();
        match stored {
            Stored::Byte | Stored::UnsignedByte => code.i32_store8(place),
            Stored::Char | Stored::Short => code.i32_store16(place),
            Stored::Word => code.i32_store(place),
            Stored::Wide => code.i64_store(place),
        };
    }

    pub(super) fn check_not_null(&mut self, object: Reg) {
        let in_unit = self.current.base + object;
        if !self.facts().is_not_null(in_unit) {
            self.get_int(object);
            self.code().i32_eqz();
            self.exit_if(Reason::Ordinary);
            self.facts().learn_not_null(in_unit);
        }
    }

    pub(super) fn known_class(&mut self, object: Reg) -> Option<ClassId> {
        let in_unit = self.current.base + object;
        self.facts().class_of(in_unit)
    }

    pub(super) fn get_class(&mut self, object: Reg) {
        self.get_int(object);
        self.load_from(0, Stored::Word);
    }

    pub(super) fn serve(&mut self, service: Service) {
        let slot = self.compiler.host.callbacks.service(service);
        let mut code = self.code();
        code.i32_const(slot as i32);
        code.call_indirect(0, Signature::Service as u32);
    }

    /// About the class on the stack.
    pub(super) fn ask(&mut self, question: Question, id: u32) {
        let question = question as u32 | id;
        self.code().i32_const(question as i32).call(ASK);
    }

    fn get_field(&mut self, op: Access, stored: Stored) {
        self.check_not_null(op.object);
        self.get_int(op.object);
        self.load_from(op.offset, stored);
        self.set(op.value, stored.kind());
    }

    fn put_field(&mut self, op: Access, stored: Stored) {
        self.check_not_null(op.object);
        self.get_int(op.object);
        let place = self.masked(op.offset);
        self.store(place, op.value, stored);
    }

    pub(super) fn get_static(&mut self, op: Global, stored: Stored, address: Option<u32>) {
        let place = self.in_arena(address.map_or(op.address & self.vm.arena.mask(), |_| 0));
        match address {
            Some(local) => self.code().local_get(local),
            None => self.code().i32_const(0),
        };
        self.load(place, stored);
        self.set(op.value, stored.kind());
    }

    fn put_static(&mut self, op: Global, stored: Stored) {
        self.code().i32_const(0);
        self.store(
            self.in_arena(op.address & self.vm.arena.mask()),
            op.value,
            stored,
        );
    }

    /// The length of null reads as 0, so one comparison serves for both checks.
    fn element(&mut self, op: Element, stored: Stored) -> MemArg {
        self.get_int(op.index);
        self.get_int(op.array);
        self.load_from(ARRAY_LENGTH, Stored::Word);
        self.code().i32_ge_u();
        self.exit_if(Reason::Ordinary);
        let in_unit = self.current.base + op.array;
        self.facts().learn_not_null(in_unit);
        self.get_int(op.array);
        self.get_int(op.index);
        if stored.log_bytes() != 0 {
            self.code().i32_const(stored.log_bytes()).i32_shl();
        }
        self.code().i32_add();
        self.masked(ARRAY_DATA)
    }

    fn load_element(&mut self, op: Element, stored: Stored) {
        let place = self.element(op, stored);
        self.load(place, stored);
        self.set(op.value, stored.kind());
    }

    fn store_element(&mut self, op: Element, stored: Stored) {
        let place = self.element(op, stored);
        self.store(place, op.value, stored);
    }

    fn check_array_store(&mut self, op: Element) {
        let of_objects = self.vm.array_class(self.vm.classes.known.object).ok();
        let known = (self.known_class(op.value), self.known_class(op.array));
        match known {
            (_, array @ Some(_)) if array == of_objects => return,
            (Some(value), Some(array)) if self.vm.classes.fits(value, array) => return,
            _ => {}
        }
        let mut fits = self.open(BlockType::Empty);
        self.get_class(op.array);
        let mut code = self.code();
        code.local_tee(SCRATCH);
        code.i32_const(of_objects.map_or(-1, |it| it.0 as i32));
        code.i32_eq();
        self.jump_if(&mut fits);
        self.get_int(op.value);
        self.code().i32_eqz();
        self.jump_if(&mut fits);
        self.get_class(op.value);
        let mut code = self.code();
        code.local_get(SCRATCH);
        code.i32_const(Question::FitsArrayOf as i32).i32_or();
        code.call(ASK).i32_eqz();
        self.exit_if(Reason::Ordinary);
        self.land(fits);
    }

    /// Takes the size from `MORE_SCRATCH`, and leaves the object in `SCRATCH`.
    fn allocate(&mut self, class: ClassId) {
        let context = &self.compiler.context;
        let (top, limit) = (
            self.compiler.address_of(&context.top),
            self.compiler.address_of(&context.limit),
        );
        self.load_word(top);
        let mut code = self.code();
        code.local_tee(SCRATCH).local_get(MORE_SCRATCH).i32_add();
        self.load_word(limit);
        self.code().i32_gt_u();
        self.exit_if(Reason::Ordinary);
        let header = self.in_arena(0);
        let mut code = self.code();
        code.i32_const(0).local_get(SCRATCH).local_get(MORE_SCRATCH);
        code.i32_add().i32_store(at(top));
        code.local_get(SCRATCH).i32_const(class.0 as i32);
        code.i32_store(header);
    }

    fn set_new(&mut self, to: Reg, class: ClassId) {
        self.code().local_get(SCRATCH);
        self.set(to, Kind::Int);
        let in_unit = self.current.base + to;
        self.facts().learn_class(in_unit, class);
    }

    fn new_array(&mut self, to: Reg, length: Reg, class: ClassId, element_bytes: u32) {
        self.get_int(length);
        self.code().i32_const(MAX_LENGTH).i32_gt_u();
        self.exit_if(Reason::Ordinary);
        self.get_int(length);
        let mut code = self.code();
        code.i32_const(element_bytes as i32).i32_mul();
        code.i32_const(ARRAY_DATA as i32 + 7).i32_add();
        code.i32_const(!7).i32_and().local_set(MORE_SCRATCH);
        self.allocate(class);
        self.code().local_get(SCRATCH);
        self.store(self.in_arena(ARRAY_LENGTH), length, Stored::Word);
        let mut code = self.code();
        code.local_get(MORE_SCRATCH);
        code.i32_const(crate::run::BYTES_PER_STEP as i32)
            .i32_div_u();
        code.local_set(MORE_SCRATCH);
        self.charge_local(MORE_SCRATCH);
        self.set_new(to, class);
    }

    fn has_no_subtypes(&self, class: ClassId) -> bool {
        let class = &self.vm.classes[class];
        class.definition.has(flags::FINAL) && !class.holds_references
    }

    /// `passed` is a class that is likely to come.
    fn cast(&mut self, object: Reg, class: ClassId, passed: ClassId) {
        let known = self.known_class(object);
        if known.is_some_and(|it| self.vm.classes.is_subtype(it, class)) {
            return;
        }
        let mut passes = self.open(BlockType::Empty);
        self.get_class(object);
        let mut code = self.code();
        code.local_tee(SCRATCH).i32_const(passed.0 as i32).i32_eq();
        self.jump_if(&mut passes);
        if self.has_no_subtypes(class) {
            self.get_int(object);
        } else {
            self.get_int(object);
            self.code().i32_eqz();
            self.jump_if(&mut passes);
            self.code().local_get(SCRATCH);
            self.ask(Question::IsSubtypeOf, class.0);
            self.code().i32_eqz();
        }
        self.exit_if(Reason::Ordinary);
        self.land(passes);
    }

    /// Leaves the answer on the stack.
    fn test_instance(&mut self, object: Reg, class: ClassId) {
        if let Some(known) = self.known_class(object) {
            let answer = self.vm.classes.is_subtype(known, class);
            self.code().i32_const(answer.into());
            return;
        }
        self.get_int(object);
        self.open_if(BlockType::Result(ValType::I32));
        self.get_class(object);
        if self.has_no_subtypes(class) {
            self.code().i32_const(class.0 as i32).i32_eq();
        } else {
            self.ask(Question::IsSubtypeOf, class.0);
        }
        self.code().else_().i32_const(0);
        self.close();
    }

    fn use_monitor(&mut self, object: Reg, service: Service) {
        self.get_int(object);
        self.code().i32_const(0);
        self.serve(service);
        self.code().i32_eqz();
        self.exit_if(Reason::Ordinary);
    }
}
