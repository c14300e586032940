//! The class of a lambda or a method reference, as `LambdaMetafactory` specifies it.

use jarlab_program::bytecode::descriptor::{MethodDescriptor, class_name, of_class};
use jarlab_program::bytecode::{
    CanonicalDigest, ClassDefinition, Comparands, Condition, Constant, Dispatch, Instruction,
    MemberReference, Name, ReferenceKind, Shuffle, Type, flags,
};
use jarlab_program::classfile::Damage;

use super::assembler::{Assembler, CallSite, DUPLICATE, loads};

/// The flags of `altMetafactory`.
const SERIALIZABLE: i32 = 1;
const MARKERS: i32 = 2;
const BRIDGES: i32 = 4;

const SERIALIZED: &str = "java/lang/invoke/SerializedLambda";
const SERIALIZED_CONSTRUCTOR: &str = "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I\
    Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V";

/// The static arguments of the bootstrap method.
struct LambdaArguments<'a> {
    /// The erased descriptor of the interface's method, and then those of its bridges.
    descriptors: Vec<&'a Name>,
    kind: ReferenceKind,
    implementation: &'a MemberReference,
    /// The descriptor with the type arguments of this use.
    instantiated: &'a Name,
    serializable: bool,
    markers: Vec<Name>,
}

impl<'a> LambdaArguments<'a> {
    fn of(site: &CallSite<'a>) -> Result<LambdaArguments<'a>, Damage> {
        use Constant::{MethodHandle, MethodType};
        let [
            MethodType(erased),
            MethodHandle(kind, implementation),
            MethodType(instantiated),
            ref rest @ ..,
        ] = site.arguments[..]
        else {
            return Err(Damage::Malformed);
        };
        let options = if let Some(&&Constant::Int(options)) = rest.first() {
            options
        } else {
            0
        };
        // The markers are the only classes among the rest, and the bridges the only method types.
        let markers = rest.iter().filter_map(|it| {
            if let Constant::Class(name) = it {
                Some(name.clone())
            } else {
                None
            }
        });
        let bridges = rest.iter().filter_map(|it| {
            if let MethodType(descriptor) = it {
                Some(descriptor)
            } else {
                None
            }
        });
        Ok(LambdaArguments {
            descriptors: [erased]
                .into_iter()
                .chain(bridges.filter(|it| options & BRIDGES != 0 && *it != erased))
                .collect(),
            kind: *kind,
            implementation,
            instantiated,
            serializable: options & SERIALIZABLE != 0,
            markers: markers.filter(|_| options & MARKERS != 0).collect(),
        })
    }
}

pub(super) fn interfaces(site: &CallSite) -> Result<Vec<Name>, Damage> {
    let recipe = LambdaArguments::of(site)?;
    let mut interfaces = vec![class_name(MethodDescriptor::parse(site.descriptor)?.result).into()];
    for name in recipe
        .markers
        .into_iter()
        .chain(recipe.serializable.then(|| "java/io/Serializable".into()))
    {
        if !interfaces.contains(&name) {
            interfaces.push(name);
        }
    }
    Ok(interfaces)
}

pub(super) fn class(site: &CallSite) -> Result<ClassDefinition, Damage> {
    let (recipe, captures) = (
        LambdaArguments::of(site)?,
        MethodDescriptor::parse(site.descriptor)?,
    );
    // The site's place in the pool depends on other methods, which the run may never read.
    let mut number = CanonicalDigest::of(site.host);
    number.add_instructions(&[Instruction::InvokeDynamic(site.index)]);
    let mut code = Assembler::new(format!(
        "{}$$Lambda${}",
        site.host.name,
        number.finish() as u32
    ));
    let fields = captures.parameters.iter().zip(1..);
    let fields: Vec<u16> = fields
        .map(|(it, number)| code.field(flags::PRIVATE | flags::FINAL, &format!("arg${number}"), it))
        .collect();

    factory(&mut code, &captures, &fields);
    code.finish_method(
        flags::PRIVATE | flags::STATIC | flags::SYNTHETIC,
        "get$Lambda",
        site.descriptor,
        4,
    )?;
    for descriptor in &recipe.descriptors {
        forward(
            &mut code,
            &recipe,
            &fields,
            &MethodDescriptor::parse(descriptor)?,
        )?;
        let bridge = if *descriptor == recipe.descriptors[0] {
            0
        } else {
            flags::BRIDGE
        };
        code.finish_method(
            flags::PUBLIC | bridge,
            site.name,
            descriptor,
            captures.slots() + 4,
        )?;
    }
    if recipe.serializable {
        serialized_form(&mut code, site, &recipe, &captures, &fields);
        code.finish_method(
            flags::PRIVATE | flags::FINAL,
            "writeReplace",
            "()Ljava/lang/Object;",
            18,
        )?;
    }
    Ok(code.class)
}

/// A lambda that captures nothing is the same object every time, as on HotSpot.
fn factory(code: &mut Assembler, captures: &MethodDescriptor, fields: &[u16]) {
    let own = code.class_constant(&code.class.name.clone());
    if fields.is_empty() {
        let instance = code.field(
            flags::PRIVATE | flags::STATIC | flags::SYNTHETIC,
            "LAMBDA_INSTANCE$",
            "Ljava/lang/Object;",
        );
        const RETURN: u32 = 7;
        code.emit([
            Instruction::GetStatic(instance),
            DUPLICATE,
            Instruction::If(Condition::NotEqual, Comparands::ReferenceAndNull, RETURN),
            Instruction::Shuffle(Shuffle::Pop(1)),
            Instruction::New(own),
            DUPLICATE,
            Instruction::PutStatic(instance),
        ]);
        return;
    }
    code.emit([Instruction::New(own)]);
    for (load, &field) in loads(captures, 0).into_iter().zip(fields) {
        code.emit([DUPLICATE, load, Instruction::PutField(field)]);
    }
}

fn forward(
    code: &mut Assembler,
    recipe: &LambdaArguments,
    fields: &[u16],
    own: &MethodDescriptor,
) -> Result<(), Damage> {
    let MemberReference {
        owner,
        name,
        descriptor,
    } = recipe.implementation;
    let (target, instantiated) = (
        MethodDescriptor::parse(descriptor)?,
        MethodDescriptor::parse(recipe.instantiated)?,
    );
    let owner_type = of_class(owner);
    let (dispatch, receiver, result) = match recipe.kind {
        ReferenceKind::InvokeStatic => (Dispatch::Static, None, target.result),
        ReferenceKind::InvokeVirtual => (Dispatch::Virtual, Some(&*owner_type), target.result),
        ReferenceKind::InvokeInterface => (Dispatch::Interface, Some(&*owner_type), target.result),
        ReferenceKind::InvokeSpecial => (Dispatch::Special, Some(&*owner_type), target.result),
        ReferenceKind::NewInvokeSpecial => {
            code.instantiate(owner);
            (Dispatch::Special, None, &*owner_type)
        }
        _ => return Err(Damage::Malformed),
    };
    for &field in fields {
        code.emit([
            Instruction::Load(Type::Reference, 0),
            Instruction::GetField(field),
        ]);
    }
    let wanted = receiver
        .into_iter()
        .chain(target.parameters)
        .skip(fields.len());
    let given = own
        .parameters
        .iter()
        .zip(&instantiated.parameters)
        .zip(loads(own, 1));
    for (((erased, known), load), wanted) in given.zip(wanted) {
        code.emit([load]);
        code.convert(erased, known);
        if Type::of(known) != Type::of(wanted) {
            code.convert(known, wanted);
        }
    }
    code.invoke(dispatch, owner, name, descriptor);
    code.convert(result, own.result);
    Ok(())
}

fn serialized_form(
    code: &mut Assembler,
    site: &CallSite,
    recipe: &LambdaArguments,
    captures: &MethodDescriptor,
    fields: &[u16],
) {
    let MemberReference {
        owner,
        name,
        descriptor,
    } = recipe.implementation;
    let (host, object) = (
        code.class_constant(&site.host.name),
        code.class_constant("java/lang/Object"),
    );
    code.instantiate(SERIALIZED);
    code.emit([Instruction::Constant(host)]);
    for text in [
        class_name(captures.result),
        site.name,
        recipe.descriptors[0],
    ] {
        code.push_text(Constant::Text(text.into()));
    }
    code.emit([Instruction::Int(recipe.kind as i32)]);
    for text in [owner, name, descriptor, recipe.instantiated] {
        code.push_text(Constant::Text(text.clone()));
    }
    code.emit([
        Instruction::Int(fields.len() as i32),
        Instruction::NewArray(object),
    ]);
    for ((&field, captured), index) in fields.iter().zip(&captures.parameters).zip(0..) {
        code.emit([
            DUPLICATE,
            Instruction::Int(index),
            Instruction::Load(Type::Reference, 0),
            Instruction::GetField(field),
        ]);
        code.convert(captured, Type::Reference.descriptor());
        code.emit([Instruction::StoreElement(Type::Reference)]);
    }
    code.invoke(
        Dispatch::Special,
        SERIALIZED,
        "<init>",
        SERIALIZED_CONSTRUCTOR,
    );
}
