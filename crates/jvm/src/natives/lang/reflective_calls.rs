//! `Method.invoke` and `Constructor.newInstance`. `JarlabRuntime` boxes results and wraps exceptions.

use jarlab_program::bytecode::descriptor::MethodDescriptor;
use jarlab_program::bytecode::{Type, flags};

use crate::Vm;
use crate::classes::{Class, Method};
use crate::flow::{Detail, Flow, RUNTIME, Trap, illegal_argument};
use crate::memory::Ref;
use crate::natives::Registry;

const METHOD_ACCESSOR: &str = "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor";

pub(super) fn register(natives: &mut Registry) {
    // The other accessors spin a method handle for each method, and a test method is called only once.
    natives.class("jdk/internal/reflect/ReflectionFactory");
    natives.constant("useNativeAccessorOnly", true);

    natives.class(METHOD_ACCESSOR);
    // The library would hand a caller-sensitive method its caller in the wrong place. The stack tells it anyway.
    natives.add(
        "invoke(Ljava/lang/Object;[Ljava/lang/Object;Ljava/lang/Class;)",
        |vm, (this, receiver, arguments): (Ref, Ref, Ref)| {
            let arguments = [this.0, receiver.0, arguments.0];
            vm.tail_call::<()>(METHOD_ACCESSOR, "invokeViaReflectiveInvoker", &arguments)
        },
    );
    natives.add(
        "invoke0",
        |vm, (executable, receiver, arguments): (Ref, Ref, Ref)| {
            let method = vm.reflected_method(executable)?;
            vm.initialize(method.class.id)?;
            if !method.is_static()
                && !vm
                    .classes
                    .is_subtype(vm.class_of(receiver)?.id, method.class.id)
            {
                let (found, wanted) = (
                    vm.class_of(receiver)?.dotted_name(),
                    method.class.dotted_name(),
                );
                return Err(illegal_argument(&format!(
                    "object of type {found} is not an instance of {wanted}"
                )));
            }
            unpack(vm, &method, arguments)?;
            let result = MethodDescriptor::parse(&method.descriptor)?
                .result
                .as_bytes()[0];
            vm.tail_call::<()>(
                RUNTIME,
                "invoke",
                &[executable.0, receiver.0, arguments.0, result.into()],
            )
        },
    );
    natives.class("jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor");
    natives.add("newInstance0", |vm, (executable, arguments): (Ref, Ref)| {
        let constructor = vm.reflected_method(executable)?;
        vm.initialize(constructor.class.id)?;
        if constructor.class.definition.has(flags::ABSTRACT) {
            return Err(Trap::Raise(
                "java/lang/InstantiationException",
                Detail::None,
            ));
        }
        unpack(vm, &constructor, arguments)?;
        let object = vm.new_object(constructor.class.id)?;
        vm.tail_call::<()>(RUNTIME, "construct", &[executable.0, object.0, arguments.0])
    });

    natives.class(RUNTIME);
    for name in [
        "callForObject",
        "callForInt",
        "callForLong",
        "callForNothing",
    ] {
        natives.add(name, call);
    }
}

fn call(vm: &mut Vm, (executable, receiver, arguments): (Ref, Ref, Ref)) -> Flow<()> {
    let mut method = vm.reflected_method(executable)?;
    let mut slots = unpack(vm, &method, arguments)?;
    if !method.is_static() {
        slots.insert(0, receiver.0);
    }
    if !method.is_never_overridden() && &*method.name != "<init>" {
        method = vm.classes.select(vm.class_of(receiver)?.id, &method)?;
    }
    Err(Trap::TailCall(method.id(), slots))
}

/// The arguments as registers.
fn unpack(vm: &mut Vm, method: &Method, arguments: Ref) -> Flow<Vec<u32>> {
    let (parameters, arguments) = (
        MethodDescriptor::parse(&method.descriptor)?.parameters,
        vm.elements::<Ref>(arguments),
    );
    if parameters.len() != arguments.len() {
        return Err(illegal_argument(&format!(
            "wrong number of arguments: {} expected: {}",
            arguments.len(),
            parameters.len()
        )));
    }
    let mut slots = Vec::new();
    for (parameter, argument) in parameters.into_iter().zip(arguments) {
        let wanted = vm
            .resolve_type(&method.class, parameter)
            .map(|it| vm.classes[it].clone())?;
        let bits = vm
            .bits_for(&wanted, argument)
            .ok_or_else(|| illegal_argument("argument type mismatch"))?;
        slots.extend(
            [bits as u32, (bits >> 32) as u32]
                .into_iter()
                .take(wanted.value_type.slots().into()),
        );
    }
    Ok(slots)
}

impl Vm {
    /// The object as a value of a type, unboxed and widened as reflection does.
    pub(super) fn bits_for(&self, wanted: &Class, object: Ref) -> Option<u64> {
        match wanted.value_type {
            Type::Reference => {
                (object.is_null() || self.is_instance(object, wanted.id)).then_some(object.0.into())
            }
            primitive => self
                .unbox(object)
                .and_then(|(value, bits)| widen(value, bits, primitive)),
        }
    }
}

/// A widening primitive conversion (Java Language Specification, section 5.1.2), if there is one.
pub(super) fn widen(from: Type, bits: u64, to: Type) -> Option<u64> {
    use Type::*;
    let whole = if from == Long {
        bits as i64
    } else {
        (bits as i32).into()
    };
    match (from, to) {
        _ if from == to => Some(bits),
        (Byte, Short) | (Byte | Short | Char, Int) => Some(bits),
        (Byte | Short | Char | Int, Long) => Some(whole as u64),
        (Byte | Short | Char | Int | Long, Float) => Some((whole as f32).to_bits().into()),
        (Byte | Short | Char | Int | Long, Double) => Some((whole as f64).to_bits()),
        (Float, Double) => Some(f64::from(f32::from_bits(bits as u32)).to_bits()),
        _ => None,
    }
}
