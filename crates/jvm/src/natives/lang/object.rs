//! `Object`, `String` and references.

use crate::Vm;
use crate::flow::{Flow, illegal_argument, raise};
use crate::memory::{HEADER_BYTES, Ref, array_bytes};
use crate::natives::Registry;
use crate::run::Wait;

pub(super) fn register(natives: &mut Registry) {
    natives.class("java/lang/Object");
    natives.add("getClass", |vm, this: Ref| vm.mirror(vm.class_of(this)?.id));
    natives.add("hashCode", |vm, this: Ref| Ok(vm.identity_hash(this)));
    natives.add("clone", clone);
    natives.add("notify", |vm, this: Ref| {
        vm.check_owner(this).map(|()| vm.notify_waiters(this, 1))
    });
    natives.add("notifyAll", |vm, this: Ref| {
        vm.check_owner(this)
            .map(|()| vm.notify_waiters(this, usize::MAX))
    });
    natives.add("wait0", |vm, (this, millis): (Ref, i64)| match millis {
        ..0 => Err(illegal_argument("timeout value is negative")),
        _ => vm.wait_for_notification(
            this,
            (millis > 0).then(|| (millis as u64).saturating_mul(1_000_000)),
        ),
    });

    natives.class("java/lang/String");
    natives.add("intern", |vm, this: Ref| {
        vm.intern_units(vm.units(this)?, Some(this))
            .map(|root| vm.rooted(root))
    });

    for class in ["java/lang/ref/PhantomReference", "java/lang/ref/Reference"] {
        natives.class(class);
        natives.add("refersTo0", |vm, (this, object): (Ref, Ref)| {
            Ok(object == vm.arena.read(this.at(vm.classes.known.referent)))
        });
        natives.add("clear0", |vm, this: Ref| {
            vm.arena
                .write(this.at(vm.classes.known.referent), Ref::NULL);
            Ok(())
        });
    }
    natives.add("getAndClearReferencePendingList", |vm, ()| {
        Ok(std::mem::take(&mut vm.state.pending_references))
    });
    natives.add("hasReferencePendingList", |vm, ()| {
        Ok(!vm.state.pending_references.is_null())
    });
    natives.add("waitForReferencePendingList", |vm, ()| {
        match vm.state.pending_references {
            Ref::NULL => Err(vm.block(Wait::References, None)),
            _ => Ok(()),
        }
    });
    natives.class("java/lang/ref/Finalizer");
    natives.constant("isFinalizationEnabled", false);
}

fn clone(vm: &mut Vm, this: Ref) -> Flow<Ref> {
    let (class, cloneable) = (vm.class_of(this)?, vm.library_class("java/lang/Cloneable")?);
    if !vm.is_instance(this, cloneable) {
        return Err(raise(
            "java/lang/CloneNotSupportedException",
            vm.external_name(&class),
        ));
    }
    let bytes = match class.element_bytes {
        0 => class.instance_bytes.into(),
        element_bytes => array_bytes(element_bytes, vm.length(this)),
    };
    let copy = vm.allocate(bytes)?;
    vm.arena.write(copy.0, class.id);
    vm.arena.copy(
        this.at(HEADER_BYTES),
        copy.at(HEADER_BYTES),
        bytes as u32 - HEADER_BYTES,
    );
    Ok(copy)
}
