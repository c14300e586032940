//! Digests of the parts of a class, which depend neither on the order of its constant pool nor on its lines. So they
//! stay the same when another part of the class changes.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh64::Xxh64;

use super::{
    AttributeTable, Body, ClassDefinition, Constant, Instruction, MemberDefinition, MemberReference,
};
use crate::classfile::annotations::{Layout, index_offsets};

pub struct CanonicalDigest<'a> {
    class: &'a ClassDefinition,
    /// Constants that follow the class's pool.
    appended: &'a [Constant],
    hasher: Xxh64,
    /// The fields and methods that the constants so far have named.
    pub members: Vec<&'a MemberReference>,
}

impl<'a> CanonicalDigest<'a> {
    pub fn of(class: &'a ClassDefinition) -> CanonicalDigest<'a> {
        CanonicalDigest::with_constants(class, &[])
    }

    pub fn with_constants(class: &'a ClassDefinition, appended: &'a [Constant]) -> Self {
        CanonicalDigest {
            class,
            appended,
            hasher: Xxh64::new(0),
            members: Vec::new(),
        }
    }

    pub fn finish(&self) -> u64 {
        self.hasher.finish()
    }

    pub fn add(&mut self, value: impl Hash) {
        value.hash(&mut self.hasher);
    }

    /// A field, a method without its code, or a record component.
    pub fn add_declaration(&mut self, member: &MemberDefinition) {
        self.add((member.flags, &member.name, &member.descriptor));
        self.add_attributes(&member.attributes);
    }

    /// With the names of the variables, which the message of a `NullPointerException` has.
    pub fn add_code(&mut self, method: &MemberDefinition, body: &Body) {
        self.add((body.max_stack, body.max_locals, body.handlers.len()));
        self.add_instructions(&body.instructions);
        for it in &body.handlers {
            self.add((it.start, it.end, it.target, &it.catches));
        }
        let index_at = |offset| body.offsets.partition_point(|&it| u32::from(it) < offset);
        for it in self.class.local_variables(method).unwrap_or_default() {
            let scope = [it.scope.start, it.scope.end].map(index_at);
            self.add((scope, &it.name, it.slot));
        }
    }

    pub fn add_instructions(&mut self, instructions: &[Instruction]) {
        use Instruction::*;

        self.add(instructions.len());
        for instruction in instructions {
            self.add(discriminant(instruction));
            match instruction {
                Nop | Null | Length | Throw | MonitorEnter | MonitorExit => {}
                Int(value) => self.add(value),
                Long(value) => self.add(value),
                Float(value) => self.add(value.to_bits()),
                Double(value) => self.add(value.to_bits()),
                Load(of, local) | Store(of, local) => self.add((of, local)),
                Increment(local, by) => self.add((local, by)),
                LoadElement(of) | StoreElement(of) | Negate(of) | Return(of) => self.add(of),
                NewPrimitiveArray(of) => self.add(of),
                Shuffle(shuffle) => self.add(shuffle),
                Arithmetic(operator, of) => self.add((operator, of)),
                Convert(from, to) => self.add((from, to)),
                Compare(of, for_nan) => self.add((of, for_nan)),
                If(condition, comparands, target) => self.add((condition, comparands, target)),
                Goto(target) | Jsr(target) => self.add(target),
                Ret(local) => self.add(local),
                Switch { cases, default } => self.add((cases, default)),
                Constant(index) | GetStatic(index) | PutStatic(index) | GetField(index)
                | PutField(index) | InvokeDynamic(index) | New(index) | NewArray(index)
                | Cast(index) | InstanceOf(index) => self.add_constant(*index),
                Invoke(dispatch, index) => {
                    self.add(dispatch);
                    self.add_constant(*index);
                }
                NewMultiArray(index, dimensions) => {
                    self.add(dimensions);
                    self.add_constant(*index);
                }
            }
        }
    }

    /// Those that reflection shows, except for `InnerClasses` and `Record`.
    pub fn add_attributes(&mut self, attributes: &AttributeTable) {
        for (name, content) in &attributes.0 {
            let words = |first, step| Some(Vec::from_iter((first..content.len()).step_by(step)));
            let offsets = match &**name {
                "ConstantValue" | "EnclosingMethod" | "NestHost" | "Signature" | "SourceFile" => {
                    words(0, 2)
                }
                "Exceptions" | "NestMembers" | "PermittedSubclasses" => words(2, 2),
                "MethodParameters" => words(1, 4),
                "AnnotationDefault" => index_offsets(content, Layout::Value),
                "RuntimeVisibleAnnotations" => index_offsets(content, Layout::Plain),
                "RuntimeVisibleParameterAnnotations" => index_offsets(content, Layout::Parameters),
                "RuntimeVisibleTypeAnnotations" => index_offsets(content, Layout::Types),
                _ => continue,
            };
            let mut rest = content.to_vec();
            for at in offsets.unwrap_or_default() {
                if let Some(index) = rest[at..].first_chunk_mut() {
                    self.add_constant(u16::from_be_bytes(std::mem::take(index)));
                }
            }
            self.add((name, rest));
        }
    }

    /// The arguments of bootstrap methods can form a cycle, so one that comes again counts by its number.
    fn add_constant(&mut self, index: u16) {
        let mut waiting = self.add_own_part(index);
        let mut numbers = FxHashMap::default();
        while let Some(index) = waiting.pop() {
            let next = numbers.len();
            let number = *numbers.entry(index).or_insert(next);
            self.add(number);
            if number == next {
                waiting.extend(self.add_own_part(index));
            }
        }
    }

    /// Gives the constants that this one refers to.
    fn add_own_part(&mut self, index: u16) -> Vec<u16> {
        let (class, appended) = (self.class, self.appended);
        let beyond = usize::from(index).checked_sub(class.pool.count());
        let constant = (beyond.and_then(|it| appended.get(it))).unwrap_or(class.pool.get(index));
        self.add(discriminant(constant));
        match constant {
            Constant::Unusable => {}
            Constant::Text(text) | Constant::Class(text) | Constant::MethodType(text) => {
                self.add(text)
            }
            Constant::Units(units) => self.add(units),
            Constant::Int(value) => self.add(value),
            Constant::Long(value) => self.add(value),
            Constant::Float(value) => self.add(value.to_bits()),
            Constant::Double(value) => self.add(value.to_bits()),
            Constant::NameAndType(name, descriptor) => self.add((name, descriptor)),
            Constant::String(text) => return vec![*text],
            Constant::Member(member) => {
                self.add(member);
                self.members.push(member);
            }
            Constant::MethodHandle(kind, member) => {
                self.add((*kind as u8, member));
                self.members.push(member);
            }
            Constant::Dynamic {
                bootstrap,
                name,
                descriptor,
            } => {
                let found = class.bootstrap(*bootstrap);
                let parts = found.map_or(Vec::new(), |it| [vec![it.handle], it.arguments].concat());
                self.add((name, descriptor, parts.len()));
                return parts;
            }
        }
        Vec::new()
    }
}
