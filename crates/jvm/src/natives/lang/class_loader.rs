//! `ClassLoader` and `BootLoader`.

use bytes::Bytes;
use jarlab_program::bytecode::Name;

use crate::Vm;
use crate::classes::{Definition, LoaderId};
use crate::flow::{Flow, Trap, raise};
use crate::memory::{Field, Ref};
use crate::natives::Registry;
use crate::natives::values::Unused;

/// The flags of `defineClass0`.
const NESTMATE: i32 = 1;
const HIDDEN: i32 = 2;

const BUFFER_ADDRESS: Field<i64> = Field::new("java/nio/Buffer", "address");
const BYTE_BUFFER: &str = "java/nio/ByteBuffer";
/// What a loader finds in a folder.
const FILE_RESOURCE: &str = "jdk/internal/loader/URLClassPath$FileLoader$1";
const DIRECTIVES: &str = "java/lang/AssertionStatusDirectives";

/// An array, an offset and a length.
type Slice = (Ref, i32, i32);

pub(super) fn register(natives: &mut Registry) {
    natives.class("java/lang/ClassLoader");
    natives.add("defineClass0", define_for_lookup);
    natives.add_with_frames(
        "defineClass1",
        |vm, (loader, name, bytes, domain): (Ref, Ref, Slice, Ref)| {
            define_for_loader(vm, loader, name, vm.copy_of(bytes)?, domain)
        },
    );
    natives.add_with_frames(
        "defineClass2",
        |vm, (loader, name, (buffer, start, count), domain): (Ref, Ref, Slice, Ref)| {
            let start = (vm.get(buffer, BUFFER_ADDRESS) as u32).wrapping_add_signed(start);
            define_for_loader(
                vm,
                loader,
                name,
                Bytes::copy_from_slice(vm.arena.span(start, count as u32)),
                domain,
            )
        },
    );
    natives.add("findBootstrapClass", |vm, name: Ref| {
        let class = vm.find_boot_class(&vm.text(name)?.replace('.', "/"))?;
        class.map_or(Ok(Ref::NULL), |class| vm.mirror(class))
    });
    natives.add("findLoadedClass0", |vm, (this, name): (Ref, Ref)| {
        let (loader, name) = (vm.loader_id(this)?, vm.text(name).unwrap_or_default());
        vm.find_loaded(loader, &name.replace('.', "/"))
            .map_or(Ok(Ref::NULL), |class| vm.mirror(class))
    });
    natives.add("retrieveDirectives", |vm, ()| {
        let (directives, none) = (
            vm.new_named(DIRECTIVES)?,
            vm.new_references("java/lang/String", &[])?,
        );
        vm.set(directives, Field::new(DIRECTIVES, "classes"), none);
        vm.set(directives, Field::new(DIRECTIVES, "packages"), none);
        vm.set(directives, Field::new(DIRECTIVES, "deflt"), true);
        Ok(directives)
    });
    natives.class("jdk/internal/misc/Unsafe");
    natives.add(
        "defineClass0",
        |vm, (_, name, bytes, loader, domain): (Unused, Ref, Slice, Ref, Ref)| {
            transform_and_define(vm, loader, name, vm.copy_of(bytes)?, domain)
        },
    );

    natives.class("jdk/internal/loader/Resource");
    natives.add("getByteBuffer", ticket_as_buffer);

    natives.class("jdk/internal/loader/BootLoader");
    natives.add("setBootLoaderUnnamedModule0", |vm, module: Ref| {
        vm.state.boot_unnamed_module = Some(vm.new_root(module, LoaderId::BOOT)?);
        Ok(())
    });
    natives.add("getSystemPackageLocation", |vm, package: Ref| {
        let module = system_module(vm, &vm.text(package)?);
        vm.new_optional_string(module.map(|name| format!("jrt:/{name}")).as_deref())
    });
    natives.add("getSystemPackageNames", |vm, ()| {
        let packages = vm.journal.packages.keys();
        let packages =
            packages.filter(|(loader, name)| loader.is_boot() && system_module(vm, name).is_some());
        vm.new_strings(&packages.map(|(_, name)| name.clone()).collect::<Vec<_>>())
    });
}

/// Null makes the loader read the resource as a stream.
fn ticket_as_buffer(vm: &mut Vm, resource: Ref) -> Flow<Ref> {
    if &*vm.class_of(resource)?.name != FILE_RESOURCE {
        return Ok(Ref::NULL);
    }
    let file = vm.get(resource, Field::new(FILE_RESOURCE, "val$file"));
    let path = vm.text(vm.get(file, Field::new("java/io/File", "path")))?;
    let Some(ticket) = vm.ticket_for(&path) else {
        return Ok(Ref::NULL);
    };
    vm.initialized_library_class(BYTE_BUFFER)?;
    let bytes = vm.new_bytes(&ticket)?;
    vm.tail_call(BYTE_BUFFER, "wrap([B)", &[bytes.0])
}

/// The boot loader also has modules for proxies, which lie nowhere.
fn system_module(vm: &Vm, package: &str) -> Option<Name> {
    let module = vm.module_of_package(LoaderId::BOOT, package);
    vm.is_in_library(&module).then_some(module.name)?
}

impl Vm {
    pub(crate) fn copy_of(&self, (array, start, count): Slice) -> Flow<Bytes> {
        let range = self.byte_range(array, start, count)?;
        Ok(Bytes::copy_from_slice(self.arena.bytes(range)))
    }

    /// Defines a class that no agent has still to see, and returns its mirror.
    pub(crate) fn define_in(
        &mut self,
        loader: Ref,
        name: Ref,
        bytes: Bytes,
        domain: Ref,
        is_transformed: bool,
    ) -> Flow<Ref> {
        let request = Definition {
            is_transformed,
            ..self.request_for(loader, name, bytes)?
        };
        let class = self.define(request)?;
        self.mirror_with(class, domain, Ref::NULL)
    }

    fn request_for(&mut self, loader: Ref, name: Ref, bytes: Bytes) -> Flow<Definition> {
        let name = self.text(name).ok().map(|it| it.replace('.', "/"));
        Ok(Definition {
            loader: self.loader_id(loader)?,
            name,
            bytes,
            hidden: false,
            host: None,
            is_transformed: false,
            is_own: false,
        })
    }
}

fn transform_and_define(
    vm: &mut Vm,
    loader: Ref,
    name: Ref,
    bytes: Bytes,
    domain: Ref,
) -> Flow<Ref> {
    let will_be_seen = vm.do_agents_see_new_classes();
    let (bytes, is_own) = vm.redeem(bytes, will_be_seen);
    if will_be_seen {
        let file = vm.new_bytes(&bytes)?;
        return vm.call_agents("define", &[loader, name, file, domain]);
    }
    let request = Definition {
        is_own,
        ..vm.request_for(loader, name, bytes)?
    };
    let class = vm.define(request)?;
    vm.mirror_with(class, domain, Ref::NULL)
}

/// Defines a class for the natives whose first arguments are the loader and the name. They wait on the stack while a
/// supertype is loaded.
fn define_for_loader(vm: &mut Vm, loader: Ref, name: Ref, bytes: Bytes, domain: Ref) -> Flow<Ref> {
    let outcome = transform_and_define(vm, loader, name, bytes, domain);
    let (Err(Trap::Upcall(..)), Ok(name)) = (&outcome, vm.text(name)) else {
        return outcome;
    };
    let thread = &vm.state.threads.running;
    let mut waiting = thread.stack().skip(1).filter(|frame| frame.pc == thread.pc);
    let is_circular = waiting.any(|frame| {
        let argument = |nth: usize| Ref(thread.registers[frame.base as usize + nth]);
        argument(0) == loader && vm.text(argument(1)).is_ok_and(|it| it == name)
    });
    match is_circular {
        true => Err(raise(
            "java/lang/ClassCircularityError",
            name.replace('.', "/"),
        )),
        false => outcome,
    }
}

fn define_for_lookup(
    vm: &mut Vm,
    (loader, lookup, name, bytes, domain, initialize, flags, data): (
        Ref,
        Ref,
        Ref,
        Slice,
        Ref,
        bool,
        i32,
        Ref,
    ),
) -> Flow<Ref> {
    if flags & HIDDEN == 0 && !initialize && data.is_null() {
        return transform_and_define(vm, loader, name, vm.copy_of(bytes)?, domain);
    }
    let host = (flags & NESTMATE != 0)
        .then(|| vm.mirrored(lookup).map(|it| it.id))
        .transpose()?;
    let request = Definition {
        hidden: flags & HIDDEN != 0,
        host,
        ..vm.request_for(loader, name, vm.copy_of(bytes)?)?
    };
    let class = vm.define(request)?;
    let mirror = vm.mirror_with(class, domain, data)?;
    match initialize {
        true => vm.tail_call(crate::flow::RUNTIME, "initialized", &[mirror.0]),
        false => Ok(mirror),
    }
}
