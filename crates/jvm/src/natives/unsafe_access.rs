//! `jdk.internal.misc.Unsafe`. Its reads, writes and exchanges are fast paths.

use jarlab_program::bytecode::{Type, flags};

use super::Registry;
use super::values::{Address, Location, Unused};
use crate::Vm;
use crate::classes::FieldSlot;
use crate::flow::{Flow, Trap, raise};
use crate::memory::{ARRAY_DATA, Ref};

const CONSTANTS: &str = "jdk/internal/misc/UnsafeConstants";

pub(super) fn register(natives: &mut Registry) {
    natives.class(CONSTANTS);
    natives.add("<clinit>", |vm, ()| {
        let class = vm.library_class(CONSTANTS)?;
        for (name, value, bits) in [
            ("ADDRESS_SIZE0", Type::Int, 8),
            ("PAGE_SIZE", Type::Int, 4096),
            ("UNALIGNED_ACCESS", Type::Boolean, 1),
        ] {
            vm.write_bits(
                vm.classes
                    .resolve_field(class, name, value.descriptor())?
                    .place(),
                value,
                bits,
            );
        }
        Ok(())
    });

    natives.class("jdk/internal/misc/Unsafe");
    natives.constant("arrayBaseOffset0", ARRAY_DATA);
    natives.add("arrayIndexScale0", |vm, (_, class): (Unused, Ref)| {
        Ok(vm.mirrored(class)?.element_bytes)
    });
    for name in ["objectFieldOffset0", "staticFieldOffset0"] {
        natives.add(name, |vm, (_, field): (Unused, Ref)| {
            Ok(vm.reflected_field(field)?.place())
        });
    }
    natives.add(
        "objectFieldOffset1",
        |vm, (_, class, name): (Unused, Ref, Ref)| {
            let (class, name) = (vm.mirrored(class)?, vm.text(name)?);
            vm.note_lookup(class.id);
            let index = class
                .definition
                .fields
                .iter()
                .position(|it| *it.name == name);
            Ok(FieldSlot {
                index: index.ok_or_else(|| raise("java/lang/InternalError", name))?,
                class,
            }
            .place())
        },
    );
    // A static field's offset is its address.
    natives.ignore(&["staticFieldBase0", "fullFence"]);
    natives.add("shouldBeInitialized0", |vm, (_, class): (Unused, Ref)| {
        Ok(!vm.is_initialized(&*vm.mirrored(class)?))
    });
    natives.add(
        "ensureClassInitialized0",
        |vm, (_, class): (Unused, Ref)| vm.initialize(vm.mirrored(class)?.id).map(drop),
    );
    natives.add("allocateInstance", |vm, (_, class): (Unused, Ref)| {
        let class = vm.mirrored(class)?;
        if class.definition.has(flags::ABSTRACT | flags::INTERFACE)
            || class.id == vm.classes.known.class
        {
            return Err(raise(
                "java/lang/InstantiationException",
                class.dotted_name(),
            ));
        }
        vm.initialize(class.id)?;
        vm.new_object(class.id)
    });
    natives.add("throwException", |_, (_, exception): (Unused, Ref)| {
        Err::<(), _>(Trap::Throw(exception))
    });

    natives.add("allocateMemory0", |vm, (_, bytes): (Unused, u64)| {
        Ok(vm.allocate_off_heap(bytes))
    });
    natives.add("freeMemory0", |vm, (_, block): (Unused, Address)| {
        Ok(vm.state.off_heap.free(block.0).is_some())
    });
    natives.add(
        "reallocateMemory0",
        |vm, (_, Address(old), bytes): (Unused, Address, u64)| {
            let new = vm.allocate_off_heap(bytes);
            if new != 0
                && let Some(size) = vm.state.off_heap.free(old)
            {
                vm.arena.copy(old, new, size.min(bytes as u32));
            }
            Ok(new)
        },
    );
    natives.add(
        "setMemory0",
        |vm, (_, start, count, value): (Unused, Location, Address, u32)| {
            vm.arena.span_mut(start.0, count.0).fill(value as u8);
            vm.state.clock.charge_bytes(count.0.into());
            Ok(())
        },
    );
    natives.add(
        "copyMemory0",
        |vm, (_, from, to, count): (Unused, Location, Location, Address)| {
            copy(vm, from, to, count.0, 1)
        },
    );
    natives.add(
        "copySwapMemory0",
        |vm, (_, from, to, count, size): (Unused, Location, Location, Address, Address)| {
            copy(vm, from, to, count.0, size.0)
        },
    );
}

/// Reverses the bytes of each element.
fn copy(vm: &mut Vm, from: Location, to: Location, count: u32, element_bytes: u32) -> Flow<()> {
    vm.arena.copy(from.0, to.0, count);
    if element_bytes > 1 {
        vm.arena
            .span_mut(to.0, count)
            .chunks_mut(element_bytes as usize)
            .for_each(<[u8]>::reverse);
    }
    vm.state.clock.charge_bytes(count.into());
    Ok(())
}

impl Vm {
    /// Allocates zeroed memory, so that nothing from before a rollback shows. Returns 0 if there is no room.
    pub(super) fn allocate_off_heap(&mut self, bytes: u64) -> u32 {
        let block = self.state.off_heap.allocate(bytes).unwrap_or_default();
        self.arena.bytes_mut(block.clone()).fill(0);
        self.state.clock.charge_bytes(block.len() as u64);
        block.start
    }
}
