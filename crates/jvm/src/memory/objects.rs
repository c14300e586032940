//! The layout of objects and arrays, and Rust's access to them.
//!
//! An object starts with its class's id and a mark word, which has the lock bits and the identity hash.

use std::marker::PhantomData;
use std::ops::Range;
use std::rc::Rc;

use jarlab_program::bytecode::Type;
use rand::Rng;

use super::{Plain, Ref};
use crate::Vm;
use crate::classes::{Class, ClassId};
use crate::flow::{Flow, null_pointer, out_of_bounds, raise};

pub(crate) const MARK: u32 = 4;
pub(crate) const HEADER_BYTES: u32 = 8;
pub(crate) const ARRAY_LENGTH: u32 = 8;
pub(crate) const ARRAY_DATA: u32 = 16;

pub(crate) const LOCKED: u32 = 1;
/// Another thread waits for the lock.
pub(crate) const CONTENDED: u32 = 2;

#[inline]
pub(crate) fn array_bytes(element_bytes: u32, length: u32) -> u64 {
    (u64::from(ARRAY_DATA) + u64::from(element_bytes) * u64::from(length) + 7) & !7
}

/// An instance field of a class of the library.
#[derive(Clone, Copy)]
pub(crate) struct Field<T> {
    class: &'static str,
    name: &'static str,
    value: PhantomData<T>,
}

impl<T> Field<T> {
    pub const fn new(class: &'static str, name: &'static str) -> Field<T> {
        Field {
            class,
            name,
            value: PhantomData,
        }
    }
}

impl Vm {
    pub(crate) fn get<T: Plain>(&self, object: Ref, field: Field<T>) -> T {
        self.arena
            .read(object.at(self.classes.offset_of(field.class, field.name)))
    }

    pub(crate) fn set<T: Plain>(&mut self, object: Ref, field: Field<T>, value: T) {
        let offset = self.classes.offset_of(field.class, field.name);
        self.arena.write(object.at(offset), value);
    }

    pub(crate) fn class_of(&self, object: Ref) -> Flow<Rc<Class>> {
        match object.is_null() {
            true => Err(null_pointer()),
            false => Ok(self.classes.of(&self.arena, object).clone()),
        }
    }

    /// Returns false for null.
    pub(crate) fn is_instance(&self, object: Ref, class: ClassId) -> bool {
        !object.is_null() && self.classes.is_subtype(self.arena.read(object.0), class)
    }

    /// Runs neither the class's initialiser nor a constructor.
    pub(crate) fn new_object(&mut self, class: ClassId) -> Flow<Ref> {
        let object = self.allocate(self.classes[class].instance_bytes.into())?;
        self.arena.write(object.0, class);
        Ok(object)
    }

    /// Makes an object of a class of the library, which is initialised first.
    pub(crate) fn new_named(&mut self, name: &str) -> Flow<Ref> {
        let class = self.initialized_library_class(name)?;
        self.new_object(class)
    }

    pub(crate) fn new_array(&mut self, array_class: ClassId, length: i32) -> Flow<Ref> {
        if length < 0 {
            return Err(raise(
                "java/lang/NegativeArraySizeException",
                length.to_string(),
            ));
        }
        let array = self.allocate(array_bytes(
            self.classes[array_class].element_bytes,
            length as u32,
        ))?;
        self.arena.write(array.0, array_class);
        self.arena.write(array.at(ARRAY_LENGTH), length);
        Ok(array)
    }

    /// An array whose elements are arrays, to the depth of `lengths`.
    pub(crate) fn new_nested_arrays(&mut self, class: ClassId, lengths: &[i32]) -> Flow<Ref> {
        if let Some(&negative) = lengths.iter().find(|&&length| length < 0) {
            return self.new_array(class, negative);
        }
        let mut levels = Vec::new();
        let (mut level, mut count, mut bytes) = (Some(class), 1u64, 0u64);
        for &length in lengths {
            let class = level.filter(|&it| self.classes[it].element.is_some());
            let class = &self.classes
                [class.ok_or_else(|| crate::flow::illegal_argument("Too many dimensions"))?];
            bytes = bytes.saturating_add(
                count.saturating_mul(array_bytes(class.element_bytes, length as u32)),
            );
            count = count.saturating_mul(length as u64);
            levels.push((class.id, length));
            level = class.element;
        }
        if bytes > u64::from(super::MAX_HEAP_BYTES) || self.state.heap.is_due(bytes) {
            return Err(crate::flow::Trap::NoRoom(bytes));
        }
        self.fill_levels(&levels)
    }

    fn fill_levels(&mut self, levels: &[(ClassId, i32)]) -> Flow<Ref> {
        let Some((&(class, length), inner)) = levels.split_first() else {
            return Ok(Ref::NULL);
        };
        let array = self.new_array(class, length)?;
        for index in (0..length as u32).take_while(|_| !inner.is_empty()) {
            let element = self.fill_levels(inner)?;
            self.set_element(array, index, element);
        }
        Ok(array)
    }

    pub(crate) fn new_primitives<T: Plain>(&mut self, element: Type, values: &[T]) -> Flow<Ref> {
        let array = self.new_array(
            self.classes.known.arrays[element as usize],
            values.len() as i32,
        )?;
        for (index, &value) in values.iter().enumerate() {
            self.set_element(array, index as u32, value);
        }
        Ok(array)
    }

    pub(crate) fn new_bytes(&mut self, bytes: &[u8]) -> Flow<Ref> {
        let array = self.new_array(
            self.classes.known.arrays[Type::Byte as usize],
            bytes.len() as i32,
        )?;
        self.arena.write_bytes(array.at(ARRAY_DATA), bytes);
        Ok(array)
    }

    /// `element` names a class of the library.
    pub(crate) fn new_references(&mut self, element: &str, values: &[Ref]) -> Flow<Ref> {
        let element = self.library_class(element)?;
        let class = self.array_class(element)?;
        let array = self.new_array(class, values.len() as i32)?;
        for (index, &value) in values.iter().enumerate() {
            self.set_element(array, index as u32, value);
        }
        Ok(array)
    }

    /// 0 for null.
    pub(crate) fn length(&self, array: Ref) -> u32 {
        self.arena.read(array.at(ARRAY_LENGTH))
    }

    pub(crate) fn element<T: Plain>(&self, array: Ref, index: u32) -> T {
        self.arena
            .read(array.at(ARRAY_DATA.wrapping_add(index.wrapping_mul(T::BYTES as u32))))
    }

    pub(crate) fn set_element<T: Plain>(&mut self, array: Ref, index: u32, value: T) {
        let offset = ARRAY_DATA.wrapping_add(index.wrapping_mul(T::BYTES as u32));
        self.arena.write(array.at(offset), value);
    }

    /// None for null.
    pub(crate) fn elements<T: Plain>(&self, array: Ref) -> Vec<T> {
        let bytes = self.arena.span(
            array.at(ARRAY_DATA),
            self.length(array).saturating_mul(T::BYTES as u32),
        );
        bytes.chunks_exact(T::BYTES).map(T::from_bytes).collect()
    }

    /// The addresses of a part of a `byte[]`.
    pub(crate) fn byte_range(&self, array: Ref, start: i32, count: i32) -> Flow<Range<u32>> {
        if array.is_null() {
            return Err(null_pointer());
        }
        let length = self.length(array);
        if start < 0 || count < 0 || start as u32 + count as u32 > length {
            return Err(out_of_bounds(start.saturating_add(count), length));
        }
        let first = array.at(ARRAY_DATA).wrapping_add(start as u32);
        Ok(first..first.saturating_add(count as u32))
    }

    pub(crate) fn identity_hash(&mut self, object: Ref) -> i32 {
        let mut mark: u32 = self.arena.read(object.at(MARK));
        while !object.is_null() && mark >> 2 == 0 {
            mark |= self.state.random.next_u32() << 2;
            self.arena.write(object.at(MARK), mark);
        }
        (mark >> 2) as i32
    }

    /// A new box around the low bytes of `bits`. A reference stays as it is.
    pub(crate) fn new_box(&mut self, value: Type, bits: u64) -> Flow<Ref> {
        if value == Type::Reference {
            return Ok(Ref(bits as u32));
        }
        let object = self.new_named(value.wrapper())?;
        let offset = self.classes.offset_of(value.wrapper(), "value");
        self.arena.write_bytes(
            object.at(offset),
            &bits.to_le_bytes()[..crate::classes::bytes_of(value) as usize],
        );
        Ok(object)
    }

    /// The bits of a value in memory, as a register would hold them.
    pub(crate) fn read_bits(&self, address: u32, value: Type) -> u64 {
        match value {
            Type::Boolean | Type::Byte => i32::from(self.arena.read::<i8>(address)) as u32 as u64,
            Type::Short => i32::from(self.arena.read::<i16>(address)) as u32 as u64,
            Type::Char => self.arena.read::<u16>(address).into(),
            Type::Long | Type::Double => self.arena.read(address),
            _ => self.arena.read::<u32>(address).into(),
        }
    }

    pub(crate) fn write_bits(&mut self, address: u32, value: Type, bits: u64) {
        self.arena.write_bytes(
            address,
            &bits.to_le_bytes()[..crate::classes::bytes_of(value) as usize],
        );
    }

    /// The type and bits of the value in a box.
    pub(crate) fn unbox(&self, object: Ref) -> Option<(Type, u64)> {
        let class = self
            .class_of(object)
            .ok()
            .filter(|it| it.loader.is_boot())?;
        let value = Type::PRIMITIVES
            .into_iter()
            .find(|it| it.wrapper() == &*class.name)?;
        let address = object.at(self.classes.offset_of(value.wrapper(), "value"));
        Some((value, self.read_bits(address, value)))
    }
}
