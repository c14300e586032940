//! `java.lang.reflect.Array`.

use std::rc::Rc;

use jarlab_program::bytecode::Type;

use super::reflective_calls::widen;
use crate::Vm;
use crate::classes::{Class, bytes_of};
use crate::flow::{Detail, Flow, Trap, illegal_argument};
use crate::memory::{ARRAY_DATA, Ref};
use crate::natives::Registry;
use crate::natives::values::Argument;

const TYPED: [(&str, &str, Type); 8] = [
    ("getBoolean", "setBoolean", Type::Boolean),
    ("getByte", "setByte", Type::Byte),
    ("getChar", "setChar", Type::Char),
    ("getShort", "setShort", Type::Short),
    ("getInt", "setInt", Type::Int),
    ("getLong", "setLong", Type::Long),
    ("getFloat", "setFloat", Type::Float),
    ("getDouble", "setDouble", Type::Double),
];

fn mismatch() -> Trap {
    illegal_argument("argument type mismatch")
}

pub(super) fn register(natives: &mut Registry) {
    natives.class("java/lang/reflect/Array");
    natives.add("getLength", |vm, array: Ref| {
        component(vm, array).map(|_| vm.length(array))
    });
    natives.add("get", |vm, (array, index): (Ref, u32)| {
        let (element, address) = locate(vm, array, index)?;
        vm.new_box(
            element.value_type,
            vm.read_bits(address, element.value_type),
        )
    });
    natives.add("set", |vm, (array, index, value): (Ref, u32, Ref)| {
        let (element, address) = locate(vm, array, index)?;
        let bits = vm
            .bits_for(&element, value)
            .ok_or_else(|| match element.value_type {
                Type::Reference => illegal_argument("array element type mismatch"),
                _ => mismatch(),
            })?;
        vm.write_bits(address, element.value_type, bits);
        Ok(())
    });
    for (getter, setter, value) in TYPED {
        natives.add_boxed(
            getter,
            Rc::new(move |vm, mut slots| {
                let (array, index) = Argument::take(&mut slots);
                let (element, address) = locate(vm, array, index)?;
                widen(
                    element.value_type,
                    vm.read_bits(address, element.value_type),
                    value,
                )
                .ok_or_else(mismatch)
            }),
        );
        natives.add_boxed(
            setter,
            Rc::new(move |vm, mut slots| {
                let (array, index, bits) = Argument::take(&mut slots);
                let (element, address) = locate(vm, array, index)?;
                vm.write_bits(
                    address,
                    element.value_type,
                    widen(value, bits, element.value_type).ok_or_else(mismatch)?,
                );
                Ok(0)
            }),
        );
    }
    natives.add("newArray", |vm, (component, length): (Ref, i32)| {
        let class = vm.array_class(vm.mirrored(component)?.id)?;
        vm.new_array(class, length)
    });
    natives.add("multiNewArray", |vm, (component, lengths): (Ref, Ref)| {
        vm.class_of(lengths)?;
        let lengths: Vec<i32> = vm.elements(lengths);
        if lengths.is_empty() {
            return Err(illegal_argument("Wrong number of dimensions"));
        }
        let class = lengths
            .iter()
            .try_fold(vm.mirrored(component)?.id, |class, _| vm.array_class(class))?;
        vm.new_nested_arrays(class, &lengths)
    });
}

fn component(vm: &Vm, array: Ref) -> Flow<Rc<Class>> {
    let element = vm
        .class_of(array)?
        .element
        .ok_or_else(|| illegal_argument("Argument is not an array"))?;
    Ok(vm.classes[element].clone())
}

fn locate(vm: &Vm, array: Ref, index: u32) -> Flow<(Rc<Class>, u32)> {
    let element = component(vm, array)?;
    if index >= vm.length(array) {
        return Err(Trap::Raise(
            "java/lang/ArrayIndexOutOfBoundsException",
            Detail::None,
        ));
    }
    let address = array
        .at(ARRAY_DATA)
        .wrapping_add(index.wrapping_mul(bytes_of(element.value_type)));
    Ok((element, address))
}
