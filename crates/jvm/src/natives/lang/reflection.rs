//! Makes `Field`, `Method` and their kin, and gives the library what it needs to parse annotations.

use jarlab_program::bytecode::descriptor::MethodDescriptor;
use jarlab_program::bytecode::{AttributeTable, Constant, MemberDefinition, flags};

use super::class::named_mirrors;
use crate::classes::{Class, FieldSlot, Method};
use crate::flow::{Flow, illegal_argument};
use crate::memory::{Field, Ref};
use crate::natives::Registry;
use crate::natives::values::Unused;
use crate::{Aspect, Vm};

pub(super) const FIELD: &str = "java/lang/reflect/Field";
pub(super) const METHOD: &str = "java/lang/reflect/Method";
const CONSTRUCTOR: &str = "java/lang/reflect/Constructor";
const COMPONENT: &str = "java/lang/reflect/RecordComponent";
const PARAMETER: &str = "java/lang/reflect/Parameter";
const POOL: &str = "jdk/internal/reflect/ConstantPool";

const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

pub(super) fn register(natives: &mut Registry) {
    natives.class("java/lang/Class");
    natives.add(
        "getDeclaredFields0",
        |vm, (this, public_only): (Ref, bool)| {
            let class = vm.mirrored(this)?;
            vm.note(&class, Aspect::Members);
            let chosen = indexes(&class.definition.fields, |it| {
                !public_only || it.has(flags::PUBLIC)
            });
            load_types(
                vm,
                &class,
                chosen.iter().map(|&index| &class.definition.fields[index]),
            )?;
            let fields = chosen.into_iter().map(|index| {
                new_field(
                    vm,
                    &FieldSlot {
                        class: class.clone(),
                        index,
                    },
                )
            });
            fields
                .collect::<Flow<Vec<_>>>()
                .and_then(|fields| vm.new_references(FIELD, &fields))
        },
    );
    natives.add(
        "getDeclaredMethods0",
        |vm, (this, public_only): (Ref, bool)| executables(vm, this, METHOD, public_only),
    );
    natives.add(
        "getDeclaredConstructors0",
        |vm, (this, public_only): (Ref, bool)| executables(vm, this, CONSTRUCTOR, public_only),
    );
    natives.add("getRecordComponents0", record_components);
    natives.add("getGenericSignature0", |vm, this: Ref| {
        let class = vm.mirrored(this)?;
        signature(vm, &class, &class.definition.attributes)
    });
    natives.add("getRawAnnotations", |vm, this: Ref| {
        raw(vm, &vm.mirrored(this)?.definition.attributes, ANNOTATIONS)
    });
    natives.add("getRawTypeAnnotations", |vm, this: Ref| {
        raw(
            vm,
            &vm.mirrored(this)?.definition.attributes,
            TYPE_ANNOTATIONS,
        )
    });
    natives.add("getConstantPool", |vm, this: Ref| {
        let pool = vm.new_named(POOL)?;
        vm.set(pool, Field::new(POOL, "constantPoolOop"), this);
        Ok(pool)
    });

    natives.class("java/lang/reflect/Executable");
    natives.add("getParameters0", parameters);
    natives.add("getTypeAnnotationBytes0", |vm, this: Ref| {
        raw(vm, &vm.reflected_method(this)?.attributes, TYPE_ANNOTATIONS)
    });
    natives.class(FIELD);
    natives.add("getTypeAnnotationBytes0", |vm, this: Ref| {
        raw(
            vm,
            &vm.reflected_field(this)?.definition().attributes,
            TYPE_ANNOTATIONS,
        )
    });

    natives.class(POOL);
    natives.add("getSize0", |vm, (_, class): (Unused, Ref)| {
        let class = vm.mirrored(class)?;
        vm.note(&class, Aspect::File);
        Ok(class.definition.pool.iter().count() as u32)
    });
    natives.add("getMethodAt0", method_in_pool);
    natives.add("getUTF8At0", |vm, (_, class, index): (Unused, Ref, i32)| {
        let units = vm.mirrored(class)?.definition.pool.units(index as u16);
        let root = vm.intern_units(
            units.map_err(|_| illegal_argument("Wrong type at constant pool index"))?,
            None,
        )?;
        Ok(vm.rooted(root))
    });
    for name in ["getIntAt0", "getLongAt0", "getFloatAt0", "getDoubleAt0"] {
        natives.add(name, |vm, (_, class, index): (Unused, Ref, i32)| match *vm
            .mirrored(class)?
            .definition
            .pool
            .get(index as u16)
        {
            Constant::Int(value) => Ok(value as u64),
            Constant::Long(value) => Ok(value as u64),
            Constant::Float(value) => Ok(value.to_bits().into()),
            Constant::Double(value) => Ok(value.to_bits()),
            _ => Err(illegal_argument("Wrong type at constant pool index")),
        });
    }
}

impl Vm {
    /// The method of a `Method` or a `Constructor`. Its `slot` is its index in the class file.
    pub(super) fn reflected_method(&self, executable: Ref) -> Flow<Method> {
        let kind = if &*self.class_of(executable)?.name == METHOD {
            METHOD
        } else {
            CONSTRUCTOR
        };
        let class = self.mirrored(self.get(executable, Field::new(kind, "clazz")))?;
        let index = self.get::<u32>(executable, Field::new(kind, "slot")) as usize;
        (index < class.definition.methods.len())
            .then_some(Method { class, index })
            .ok_or_else(|| illegal_argument("No such method"))
    }

    pub(crate) fn reflected_field(&self, field: Ref) -> Flow<FieldSlot> {
        let class = self.mirrored(self.get(field, Field::new(FIELD, "clazz")))?;
        let index = self.get::<u32>(field, Field::new(FIELD, "slot")) as usize;
        (index < class.definition.fields.len())
            .then_some(FieldSlot { class, index })
            .ok_or_else(|| illegal_argument("No such field"))
    }

    /// An object of the library, with these reference fields set.
    pub(super) fn new_with(
        &mut self,
        class: &'static str,
        fields: &[(&'static str, Ref)],
    ) -> Flow<Ref> {
        let object = self.new_named(class)?;
        for &(name, value) in fields {
            self.set(object, Field::new(class, name), value);
        }
        Ok(object)
    }
}

fn indexes(
    members: &[MemberDefinition],
    is_chosen: impl Fn(&MemberDefinition) -> bool,
) -> Vec<usize> {
    (0..members.len())
        .filter(|&index| is_chosen(&members[index]))
        .collect()
}

/// Loading a class can start a native again, and whether it does depends on the packs at hand. So nothing
/// may be allocated before this.
fn load_types<'a>(
    vm: &mut Vm,
    class: &Class,
    members: impl Iterator<Item = &'a MemberDefinition>,
) -> Flow<()> {
    for member in members {
        let parts = MethodDescriptor::parse(&member.descriptor)
            .map(|it| [it.parameters, vec![it.result]].concat());
        for part in parts.unwrap_or_else(|_| vec![&member.descriptor]) {
            vm.resolve_type(class, part)?;
        }
        for thrown in class
            .definition
            .classes_in(&member.attributes, "Exceptions")
        {
            vm.resolve_class(class, &thrown)?;
        }
    }
    Ok(())
}

fn raw(vm: &mut Vm, attributes: &AttributeTable, name: &str) -> Flow<Ref> {
    attributes
        .get(name)
        .map_or(Ok(Ref::NULL), |content| vm.new_bytes(content))
}

fn signature(vm: &mut Vm, class: &Class, attributes: &AttributeTable) -> Flow<Ref> {
    vm.new_optional_string(
        attributes
            .text("Signature", &class.definition.pool)
            .as_deref(),
    )
}

/// Makes a reflected member with the fields that all kinds of member have, and `own`.
fn new_member(
    vm: &mut Vm,
    kind: &'static str,
    class: &Class,
    member: &MemberDefinition,
    own: &[(&'static str, Ref)],
) -> Flow<Ref> {
    let shared = [
        ("clazz", vm.mirror(class.id)?),
        ("signature", signature(vm, class, &member.attributes)?),
        ("annotations", raw(vm, &member.attributes, ANNOTATIONS)?),
    ];
    vm.new_with(kind, &[&shared, own].concat())
}

fn set_numbers(
    vm: &mut Vm,
    object: Ref,
    kind: &'static str,
    index: usize,
    member: &MemberDefinition,
) {
    // Compilers before Java 5 marked synthetic members with an attribute.
    let synthetic = member
        .attributes
        .get("Synthetic")
        .map_or(0, |_| flags::SYNTHETIC);
    vm.set(object, Field::new(kind, "slot"), index as u32);
    vm.set(
        object,
        Field::new(kind, "modifiers"),
        u32::from(member.flags | synthetic),
    );
}

fn new_field(vm: &mut Vm, field: &FieldSlot) -> Flow<Ref> {
    let member = field.definition();
    let own = [
        ("type", vm.type_mirror(&field.class, &member.descriptor)?),
        ("name", vm.intern(&member.name)?),
    ];
    let object = new_member(vm, FIELD, &field.class, member, &own)?;
    set_numbers(vm, object, FIELD, field.index, member);
    vm.set(
        object,
        Field::new(FIELD, "trustedFinal"),
        field.is_trusted_final(),
    );
    Ok(object)
}

fn executables(vm: &mut Vm, mirror: Ref, kind: &'static str, public_only: bool) -> Flow<Ref> {
    let class = vm.mirrored(mirror)?;
    vm.note(&class, Aspect::Members);
    let is_of_kind = |name: &str| {
        if kind == METHOD {
            !name.starts_with('<')
        } else {
            name == "<init>"
        }
    };
    let chosen = indexes(&class.definition.methods, |it| {
        is_of_kind(&it.name) && (!public_only || it.has(flags::PUBLIC))
    });
    let methods: Vec<_> = chosen
        .into_iter()
        .map(|index| Method {
            class: class.clone(),
            index,
        })
        .collect();
    load_types(vm, &class, methods.iter().map(|method| &**method))?;
    let objects = methods
        .iter()
        .map(|method| new_executable(vm, kind, method))
        .collect::<Flow<Vec<_>>>()?;
    vm.new_references(kind, &objects)
}

fn method_in_pool(vm: &mut Vm, (_, class, index): (Unused, Ref, i32)) -> Flow<Ref> {
    let class = vm.mirrored(class)?;
    vm.note(&class, Aspect::File);
    let named = u16::try_from(index)
        .ok()
        .and_then(|it| class.definition.pool.member(it).ok());
    let named = named.filter(|it| it.descriptor.starts_with('('));
    let named = named.ok_or_else(|| illegal_argument("Wrong type at constant pool index"))?;
    let owner = vm.resolve_class(&class, &named.owner)?;
    let method = vm
        .classes
        .resolve_method(owner, &named.name, &named.descriptor)?;
    load_types(vm, &method.class, [&*method].into_iter())?;
    let kind = if &*method.name == "<init>" {
        CONSTRUCTOR
    } else {
        METHOD
    };
    new_executable(vm, kind, &method)
}

fn new_executable(vm: &mut Vm, kind: &'static str, method: &Method) -> Flow<Ref> {
    let (result, parameters) = vm.signature_mirrors(&method.class, &method.descriptor)?;
    let thrown = method
        .class
        .definition
        .classes_in(&method.attributes, "Exceptions");
    let mut own = vec![
        ("parameterTypes", parameters),
        ("exceptionTypes", named_mirrors(vm, &method.class, &thrown)?),
        (
            "parameterAnnotations",
            raw(vm, &method.attributes, "RuntimeVisibleParameterAnnotations")?,
        ),
    ];
    if kind == METHOD {
        let default = raw(vm, &method.attributes, "AnnotationDefault")?;
        own.extend([
            ("name", vm.intern(&method.name)?),
            ("returnType", result),
            ("annotationDefault", default),
        ]);
    }
    let object = new_member(vm, kind, &method.class, method, &own)?;
    set_numbers(vm, object, kind, method.index, method);
    Ok(object)
}

fn record_components(vm: &mut Vm, this: Ref) -> Flow<Ref> {
    let class = vm.mirrored(this)?;
    let Some(components) = class.definition.record_components()? else {
        return Ok(Ref::NULL);
    };
    vm.note(&class, Aspect::Members);
    load_types(vm, &class, components.iter())?;
    let mut objects = Vec::new();
    for component in components {
        let accessor = vm.classes.resolve_method(
            class.id,
            &component.name,
            &format!("(){}", component.descriptor),
        )?;
        let own = [
            ("type", vm.type_mirror(&class, &component.descriptor)?),
            ("name", vm.intern(&component.name)?),
            ("accessor", new_executable(vm, METHOD, &accessor)?),
            (
                "typeAnnotations",
                raw(vm, &component.attributes, TYPE_ANNOTATIONS)?,
            ),
        ];
        objects.push(new_member(vm, COMPONENT, &class, &component, &own)?);
    }
    vm.new_references(COMPONENT, &objects)
}

fn parameters(vm: &mut Vm, executable: Ref) -> Flow<Ref> {
    let method = vm.reflected_method(executable)?;
    let Some(rows) = method
        .attributes
        .get("MethodParameters")
        .and_then(|it| it.get(1..))
    else {
        return Ok(Ref::NULL);
    };
    let mut objects = Vec::new();
    for (&[a, b, c, d], index) in rows.as_chunks().0.iter().zip(0u32..) {
        let name = method
            .class
            .definition
            .pool
            .text(u16::from_be_bytes([a, b]))
            .ok();
        let name = vm.new_optional_string(name.as_deref())?;
        let object = vm.new_with(PARAMETER, &[("name", name), ("executable", executable)])?;
        vm.set(
            object,
            Field::new(PARAMETER, "modifiers"),
            u32::from(u16::from_be_bytes([c, d])),
        );
        vm.set(object, Field::new(PARAMETER, "index"), index);
        objects.push(object);
    }
    vm.new_references(PARAMETER, &objects)
}
