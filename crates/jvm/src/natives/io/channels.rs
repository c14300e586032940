//! The dispatchers behind `FileChannel`.

use super::{DESCRIPTOR_NUMBER, checked, number, remaining};
use crate::Vm;
use crate::flow::{Flow, out_of_memory, unsupported};
use crate::memory::Ref;
use crate::natives::Registry;
use crate::natives::values::Address;

/// The constants come from `IOStatus`.
const END_OF_FILE: i32 = -1;
const UNSUPPORTED: i64 = -4;

/// The constants come from `FileChannelImpl`.
const MAP_READ_WRITE: i32 = 1;

/// An `iovec` is an address and a length, of 8 bytes each.
const VECTOR_BYTES: u32 = 16;
const MAX_VECTORS: u32 = 1024;

/// A `FileDescriptor`, an address and a count.
pub(in crate::natives) type Transfer = (Ref, Address, u32);

pub(super) fn register(natives: &mut Registry) {
    natives.class("sun/nio/ch/UnixFileDispatcherImpl");
    natives.add("read0", |vm, transfer: Transfer| read(vm, transfer, None));
    natives.add("pread0", |vm, (transfer, at): (Transfer, u64)| {
        read(vm, transfer, Some(at))
    });
    natives.add("write0", |vm, transfer: Transfer| write(vm, transfer, None));
    natives.add("pwrite0", |vm, (transfer, at): (Transfer, u64)| {
        write(vm, transfer, Some(at))
    });
    natives.add("readv0", |vm, vectors: Transfer| {
        each_vector(vm, vectors, read)
    });
    natives.add("writev0", |vm, vectors: Transfer| {
        each_vector(vm, vectors, write)
    });
    natives.add("seek0", |vm, (descriptor, position): (Ref, i64)| {
        let descriptor = number(vm, descriptor)?;
        if position >= 0 {
            checked(vm.seek_file(descriptor, position))?;
        }
        checked(vm.file_position(descriptor))
    });
    natives.add("truncate0", |vm, (descriptor, size): (Ref, u64)| {
        checked(vm.truncate_file(number(vm, descriptor)?, size))
    });
    natives.add("size0", |vm, descriptor: Ref| {
        checked(vm.file_size(number(vm, descriptor)?))
    });
    natives.add("available0", |vm, descriptor: Ref| {
        remaining(vm, number(vm, descriptor)?)
    });
    natives.add("closeIntFD", |vm, descriptor: i32| {
        vm.close_file(descriptor);
        vm.on_network(|network| network.close(descriptor));
        Ok(())
    });
    // With one process, the library's own table of locks is all there is to locking.
    natives.ignore(&["force0", "isOther0", "lock0", "release0"]);
    natives.constant("allocationGranularity0", 4096);
    natives.add("map0", map);
    natives.add("unmap0", |vm, block: Address| {
        Ok(if vm.state.off_heap.free(block.0).is_some() {
            0
        } else {
            -1
        })
    });

    natives.class("sun/nio/ch/FileDispatcherImpl");
    natives.constant("transferTo0", UNSUPPORTED);
    natives.constant("transferFrom0", UNSUPPORTED);
    natives.class("sun/nio/ch/FileKey");
    natives.add("init(", |vm, (descriptor, key): (Ref, Ref)| {
        let inode = checked(vm.inode_of(number(vm, descriptor)?))?;
        vm.set_element(key, 1, vm.status(inode).serial);
        Ok(())
    });
    natives.class("sun/nio/ch/NativeThread");
    natives.add("current0", |vm, ()| Ok(vm.state.threads.running.id));
    // Closing a socket is enough to wake those that wait for it.
    natives.ignore(&["signal0", "supportPendingSignals0"]);
    natives.class("sun/nio/ch/IOUtil");
    natives.constant("iovMax", MAX_VECTORS);
    natives.constant("writevMax", i32::MAX);
    natives.constant("fdLimit", 16_384);
    natives.add("fdVal", |vm, descriptor: Ref| {
        Ok(vm.get(descriptor, DESCRIPTOR_NUMBER))
    });
    natives.add("setfdVal", |vm, (descriptor, number): (Ref, i32)| {
        vm.set(descriptor, DESCRIPTOR_NUMBER, number);
        Ok(())
    });
}

fn read(vm: &mut Vm, (descriptor, Address(start), count): Transfer, at: Option<u64>) -> Flow<i32> {
    Ok(
        match checked(vm.read_file(
            number(vm, descriptor)?,
            start..start.saturating_add(count),
            at,
        ))? {
            0 => END_OF_FILE,
            count => count as i32,
        },
    )
}

fn write(vm: &mut Vm, (descriptor, start, count): Transfer, at: Option<u64>) -> Flow<i32> {
    let bytes = vm.arena.span(start.0, count).to_vec();
    checked(vm.write_file(number(vm, descriptor)?, &bytes, at)).map(|()| bytes.len() as i32)
}

/// The address and length in each of an array of `iovec`.
pub(in crate::natives) fn vectors(vm: &Vm, first: Address, count: u32) -> Vec<(u32, u32)> {
    (0..count.min(MAX_VECTORS))
        .map(|index| first.0.wrapping_add(index * VECTOR_BYTES))
        .map(|vector| (vm.arena.read(vector), vm.arena.read(vector.wrapping_add(8))))
        .collect()
}

fn each_vector(
    vm: &mut Vm,
    (descriptor, first, count): Transfer,
    transfer: fn(&mut Vm, Transfer, Option<u64>) -> Flow<i32>,
) -> Flow<i64> {
    let mut total = 0;
    for (start, length) in vectors(vm, first, count) {
        total += i64::from(transfer(vm, (descriptor, Address(start), length), None)?.max(0));
    }
    Ok(if total == 0 {
        END_OF_FILE.into()
    } else {
        total
    })
}

/// A copy stands for the mapping, so it cannot write back.
fn map(vm: &mut Vm, (descriptor, mode, position, length): (Ref, i32, u64, u64)) -> Flow<u32> {
    if mode == MAP_READ_WRITE {
        return Err(unsupported("a file mapped for writing"));
    }
    let block = Some(vm.allocate_off_heap(length))
        .filter(|&it| it != 0)
        .ok_or_else(|| out_of_memory("Map failed"))?;
    read(
        vm,
        (descriptor, Address(block), length as u32),
        Some(position),
    )
    .map(|_| block)
}
