//! The natives of our own Java classes: `JarlabRuntime`, `JarlabLinker` and `jarlab.Host`.

use jarlab_program::bytecode::Name;

use super::{HOST, Registry};
use crate::Vm;
use crate::flow::{Flow, LINKER, RUNTIME, Stop, Trap};
use crate::memory::Ref;

pub(super) fn register(natives: &mut Registry) {
    natives.class(RUNTIME);
    natives.add("initPhase1", |vm, ()| {
        vm.tail_call::<()>("java/lang/System", "initPhase1", &[])
    });
    natives.add("initPhase2", |vm, ()| {
        vm.tail_call::<()>("java/lang/System", "initPhase2", &[1, 1])
    });
    natives.add("initPhase3", |vm, ()| {
        vm.tail_call::<()>("java/lang/System", "initPhase3", &[])
    });
    natives.add("constructSystemGroup", |vm, group: Ref| {
        vm.tail_call::<()>("java/lang/ThreadGroup", "<init>()", &[group.0])
    });
    natives.add(
        "constructThread",
        |vm, (thread, group, name): (Ref, Ref, Ref)| {
            vm.tail_call::<()>(
                "java/lang/Thread",
                "<init>(Ljava/lang/ThreadGroup;Ljava/lang/String;)",
                &[thread.0, group.0, name.0],
            )
        },
    );
    natives.add("markRunning", |vm, ()| {
        vm.publish_running_status();
        Ok(())
    });
    natives.add("exitThread", |vm, thread: Ref| {
        vm.tail_call::<()>("java/lang/Thread", "exit", &[thread.0])
    });
    natives.add("recordClass", record_class);

    natives.add("ensureInitialized", |vm, class: Ref| {
        vm.initialize(vm.mirrored(class)?.id).map(drop)
    });
    natives.add("beginInitialization", |vm, class: Ref| {
        vm.begin_initialization(&*vm.mirrored(class)?)
    });
    natives.add("initializedFirst", |vm, class: Ref| {
        vm.mirrors(&vm.initialized_first(&*vm.mirrored(class)?))
    });
    natives.add("runInitializer", |vm, class: Ref| {
        match vm.mirrored(class)?.initializer() {
            Some(initializer) => Err(Trap::TailCall(initializer, Vec::new())),
            None => Ok(()),
        }
    });
    natives.add_with_frames("endInitialization", |vm, (class, failure): (Ref, Ref)| {
        vm.end_initialization(&*vm.mirrored(class)?, failure);
        Ok(())
    });

    natives.add("allocate", |vm, class: Ref| {
        vm.new_object(vm.mirrored(class)?.id)
    });
    natives.add(
        "constructException",
        |vm, (exception, message, number): (Ref, Ref, i32)| {
            let class = vm.class_of(exception)?;
            match (message, number) {
                (Ref::NULL, 0) => vm.tail_call::<()>(&class.name, "<init>()", &[exception.0]),
                (Ref::NULL, _) => {
                    vm.tail_call(&class.name, "<init>(I)", &[exception.0, number as u32])
                }
                _ => vm.tail_call(
                    &class.name,
                    "<init>(Ljava/lang/String;)",
                    &[exception.0, message.0],
                ),
            }
        },
    );

    natives.class(LINKER);
    natives.add("record", |vm, (key, value): (u64, Ref)| {
        vm.record_linked(key, value)
    });

    natives.class(HOST);
    natives.add("call", call_host);
}

/// Returns false if the loader answered with a class of another name.
fn record_class(vm: &mut Vm, (loader, name, class): (Ref, Ref, Ref)) -> Flow<bool> {
    let (loader, name): (_, Name) = (
        vm.loader_id(loader)?,
        vm.text(name)?.replace('.', "/").into(),
    );
    let Some(class) = vm
        .mirrored(class)
        .ok()
        .filter(|it| it.name == name && !it.hidden)
    else {
        return Ok(false);
    };
    vm.record_loaded(loader, name, class.id);
    Ok(true)
}

fn call_host(vm: &mut Vm, request: Ref) -> Flow<Ref> {
    match vm.host_reply.take() {
        Some(reply) => vm.new_strings(&reply),
        None => {
            let texts = vm
                .elements(request)
                .into_iter()
                .map(|it| vm.text(it).unwrap_or_default());
            Err(Trap::Stop(Stop::HostCall(texts.collect())))
        }
    }
}
