//! `java.io` and `java.nio`, on the file system in memory.

mod channels;
mod file;
mod streams;
mod unix;

pub(super) use channels::{Transfer, vectors};

use super::Registry;
use crate::Vm;
use crate::files::{Errno, FileResult, for_guest};
use crate::flow::{Flow, raise};
use crate::memory::{Field, Ref};

pub(super) const DESCRIPTOR_NUMBER: Field<i32> = Field::new("java/io/FileDescriptor", "fd");

pub(super) fn register(natives: &mut Registry) {
    channels::register(natives);
    file::register(natives);
    streams::register(natives);
    unix::register(natives);
}

/// An error becomes an `IOException`.
fn checked<T>(result: FileResult<T>) -> Flow<T> {
    for_guest(result)?.map_err(|errno| raise("java/io/IOException", Errno::text(errno as i32)))
}

/// The number of a `FileDescriptor`.
fn number(vm: &Vm, descriptor: Ref) -> Flow<i32> {
    match vm.get(descriptor, DESCRIPTOR_NUMBER) {
        ..0 => Err(raise("java/io/IOException", "Stream Closed")),
        number => Ok(number),
    }
}

fn remaining(vm: &mut Vm, descriptor: i32) -> Flow<i32> {
    let (size, position) = (
        checked(vm.file_size(descriptor))?,
        checked(vm.file_position(descriptor))?,
    );
    Ok(size.saturating_sub(position).min(i32::MAX as u64) as i32)
}
