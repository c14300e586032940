//! `Class`, apart from its lists of members.

use std::rc::Rc;

use jarlab_program::bytecode::{Constant, Name, Type};

use crate::Vm;
use crate::classes::{Class, ClassId, Missing};
use crate::flow::{Flow, illegal_argument, raise};
use crate::memory::{Field, Ref};
use crate::natives::Registry;

const NAME: Field<Ref> = Field::new("java/lang/Class", "name");

pub(super) fn register(natives: &mut Registry) {
    natives.class("java/lang/Class");
    natives.add("forName0", for_name);
    natives.add("getPrimitiveClass", |vm, name: Ref| {
        let name = vm.text(name)?;
        let primitive = Type::PRIMITIVES.into_iter().find(|it| it.keyword() == name);
        vm.mirror(
            vm.classes.known.primitives[primitive.ok_or_else(|| illegal_argument(&name))? as usize],
        )
    });
    natives.add("isInstance", |vm, (this, object): (Ref, Ref)| {
        Ok(vm.is_instance(object, vm.mirrored(this)?.id))
    });
    natives.add("isAssignableFrom", |vm, (this, other): (Ref, Ref)| {
        Ok(vm
            .classes
            .is_subtype(vm.mirrored(other)?.id, vm.mirrored(this)?.id))
    });
    natives.add("initClassName", |vm, this: Ref| {
        let name = vm.intern(&vm.external_name(&*vm.mirrored(this)?))?;
        vm.set(this, NAME, name);
        Ok(name)
    });
    natives.add("getSuperclass", |vm, this: Ref| {
        let class = vm.mirrored(this)?;
        class
            .superclass
            .filter(|_| !class.is_interface())
            .map_or(Ok(Ref::NULL), |it| vm.mirror(it))
    });
    natives.add("getInterfaces0", |vm, this: Ref| {
        vm.mirrors(&vm.mirrored(this)?.interfaces)
    });
    natives.add("isHidden", |vm, this: Ref| Ok(vm.mirrored(this)?.hidden));
    natives.add("isRecord0", |vm, this: Ref| {
        Ok(vm
            .mirrored(this)?
            .definition
            .attributes
            .get("Record")
            .is_some())
    });
    natives.add("desiredAssertionStatus0", |vm, this: Ref| {
        Ok(!vm.mirrored(this)?.loader.is_boot())
    });
    natives.add("getClassAccessFlagsRaw0", |vm, this: Ref| {
        Ok(u32::from(vm.mirrored(this)?.definition.flags))
    });
    natives.add("getClassFileVersion0", |vm, this: Ref| {
        let definition = &vm.mirrored(this)?.definition;
        Ok(match definition.major_version {
            // A primitive type has no class file, and counts as of the newest Java.
            0 => jarlab_program::classfile::NEWEST_MAJOR_VERSION.into(),
            major => u32::from(definition.minor_version) << 16 | u32::from(major),
        })
    });

    natives.add("getEnclosingMethod0", enclosing_method);
    natives.add("getDeclaringClass0", |vm, this: Ref| {
        let class = vm.mirrored(this)?;
        let outer = class
            .definition
            .nesting()
            .filter(|_| !class.hidden)
            .and_then(|it| it.outer);
        outer.map_or(Ok(Ref::NULL), |name| {
            vm.resolve_class(&class, &name).and_then(|it| vm.mirror(it))
        })
    });
    natives.add("getSimpleBinaryName0", |vm, this: Ref| {
        let name = vm
            .mirrored(this)?
            .definition
            .nesting()
            .and_then(|it| it.simple_name);
        name.map_or(Ok(Ref::NULL), |name| vm.intern(&name))
    });
    natives.add("getDeclaredClasses0", |vm, this: Ref| {
        let class = vm.mirrored(this)?;
        let members = class
            .definition
            .inner_classes()
            .into_iter()
            .filter(|it| it.outer.as_ref() == Some(&class.name));
        named_mirrors(vm, &class, &members.map(|it| it.inner).collect::<Vec<_>>())
    });
    natives.add("getPermittedSubclasses0", |vm, this: Ref| {
        let class = vm.mirrored(this)?;
        match &class
            .definition
            .classes_in(&class.definition.attributes, "PermittedSubclasses")[..]
        {
            [] => Ok(Ref::NULL),
            names => named_mirrors(vm, &class, names),
        }
    });
    natives.add("getNestHost0", |vm, this: Ref| {
        nest_host(vm, vm.mirrored(this)?).and_then(|host| vm.mirror(host))
    });
    natives.add("getNestMembers0", |vm, this: Ref| {
        let host = nest_host(vm, vm.mirrored(this)?).map(|it| vm.classes[it].clone())?;
        let members = host
            .definition
            .classes_in(&host.definition.attributes, "NestMembers");
        named_mirrors(vm, &host, &[vec![host.name.clone()], members].concat())
    });

    natives.class("jdk/internal/reflect/Reflection");
    natives.add("getClassAccessFlags", |vm, class: Ref| {
        Ok(u32::from(vm.mirrored(class)?.definition.flags))
    });
    natives.add("areNestMates", |vm, (one, other): (Ref, Ref)| {
        Ok(nest_host(vm, vm.mirrored(one)?)? == nest_host(vm, vm.mirrored(other)?)?)
    });
    natives.class("java/io/ObjectStreamClass");
    natives.add("hasStaticInitializer", |vm, class: Ref| {
        Ok(vm.mirrored(class)?.initializer().is_some())
    });
}

fn for_name(vm: &mut Vm, (name, initialize, loader): (Ref, bool, Ref)) -> Flow<Ref> {
    let (name, loader) = (vm.text(name)?, vm.loader_id(loader)?);
    if name.contains('/') || name.is_empty() {
        return Err(raise("java/lang/ClassNotFoundException", name));
    }
    let class = vm.load(loader, &name.replace('.', "/"), Missing::ClassNotFound)?;
    if initialize {
        vm.initialize(class)?;
    }
    vm.mirror(class)
}

pub(super) fn named_mirrors(vm: &mut Vm, from: &Class, names: &[Name]) -> Flow<Ref> {
    let classes = names
        .iter()
        .map(|name| vm.resolve_class(from, name))
        .collect::<Flow<Vec<_>>>()?;
    vm.mirrors(&classes)
}

fn nest_host(vm: &mut Vm, mut class: Rc<Class>) -> Flow<ClassId> {
    while let Some(host) = class.host {
        class = vm.classes[host].clone();
    }
    match class.definition.attributes.words("NestHost").first() {
        Some(&host) if !class.hidden => {
            vm.resolve_class(&class, class.definition.pool.class(host)?)
        }
        _ => Ok(class.id),
    }
}

/// The class, and the method's name and descriptor.
fn enclosing_method(vm: &mut Vm, this: Ref) -> Flow<Ref> {
    let class = vm.mirrored(this)?;
    let pool = &class.definition.pool;
    let [outer, method] = class.definition.attributes.words("EnclosingMethod")[..] else {
        return Ok(Ref::NULL);
    };
    let outer = vm.resolve_class(&class, pool.class(outer)?)?;
    let mut parts = [vm.mirror(outer)?, Ref::NULL, Ref::NULL];
    if let Constant::NameAndType(name, descriptor) = pool.get(method) {
        (parts[1], parts[2]) = (vm.intern(name)?, vm.new_string(descriptor)?);
    }
    vm.new_references("java/lang/Object", &parts)
}
