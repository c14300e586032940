//! `FileInputStream`, `FileOutputStream`, `RandomAccessFile` and `FileDescriptor`.

use super::{DESCRIPTOR_NUMBER, checked, number, remaining};
use crate::Vm;
use crate::files::open_flags::{APPEND, CREATE, READ_ONLY, READ_WRITE, TRUNCATE, WRITE_ONLY};
use crate::files::{Errno, for_guest};
use crate::flow::{Flow, raise};
use crate::memory::{Field, Ref, SCRATCH};
use crate::natives::Registry;

const INPUT: &str = "java/io/FileInputStream";
const OUTPUT: &str = "java/io/FileOutputStream";
const RANDOM: &str = "java/io/RandomAccessFile";
const APPENDS: Field<bool> = Field::new("java/io/FileDescriptor", "append");

/// A flag among the modes of `RandomAccessFile.open0`.
const MODE_READ_ONLY: i32 = 1;

type Slice = (Ref, i32, i32);

pub(super) fn register(natives: &mut Registry) {
    for (class, read_bytes, position) in [
        (INPUT, "readBytes", "position0"),
        (RANDOM, "readBytes0", "getFilePointer"),
    ] {
        natives.class(class);
        natives.add("read0", |vm, this: Ref| {
            match checked(vm.read_file(open(vm, this)?, SCRATCH..SCRATCH + 1, None))? {
                0 => Ok(-1),
                _ => Ok(vm.arena.read::<u8>(SCRATCH).into()),
            }
        });
        natives.add(read_bytes, read);
        natives.add("length0", |vm, this: Ref| {
            checked(vm.file_size(open(vm, this)?))
        });
        natives.add(position, |vm, this: Ref| {
            checked(vm.file_position(open(vm, this)?))
        });
    }
    for (class, write_byte, write_bytes) in [
        (OUTPUT, "write(IZ", "writeBytes"),
        (RANDOM, "write0", "writeBytes0"),
    ] {
        natives.class(class);
        natives.add(write_byte, |vm, (this, byte): (Ref, u32)| {
            checked(vm.write_file(open(vm, this)?, &[byte as u8], None))
        });
        natives.add(write_bytes, |vm, (this, slice): (Ref, Slice)| {
            let bytes = vm.arena.bytes(range(vm, slice)?).to_vec();
            checked(vm.write_file(open(vm, this)?, &bytes, None))
        });
    }

    natives.class(INPUT);
    natives.add("open0", |vm, (this, path): (Ref, Ref)| {
        open_stream(vm, this, path, READ_ONLY)
    });
    natives.add("available0", |vm, this: Ref| remaining(vm, open(vm, this)?));
    natives.add("skip0", |vm, (this, count): (Ref, i64)| {
        let descriptor = open(vm, this)?;
        let position = checked(vm.file_position(descriptor))? as i64;
        checked(vm.seek_file(descriptor, position.saturating_add(count))).map(|()| count)
    });
    natives.add("isRegularFile0", |vm, this: Ref| {
        checked(vm.inode_of(open(vm, this)?)).map(|it| vm.status(it).is_file())
    });
    natives.class(OUTPUT);
    natives.add("open0", |vm, (this, path, append): (Ref, Ref, bool)| {
        open_stream(
            vm,
            this,
            path,
            WRITE_ONLY | CREATE | if append { APPEND } else { TRUNCATE },
        )
    });
    natives.class(RANDOM);
    natives.add("open0", |vm, (this, path, mode): (Ref, Ref, i32)| {
        open_stream(
            vm,
            this,
            path,
            if mode & MODE_READ_ONLY != 0 {
                READ_ONLY
            } else {
                READ_WRITE | CREATE
            },
        )
    });
    natives.add("seek0", |vm, (this, position): (Ref, i64)| {
        checked(vm.seek_file(open(vm, this)?, position))
    });
    natives.add("setLength0", |vm, (this, size): (Ref, i64)| {
        let descriptor = open(vm, this)?;
        checked(vm.truncate_file(descriptor, size as u64))?;
        let position = checked(vm.file_position(descriptor))? as i64;
        checked(vm.seek_file(descriptor, position.min(size)))
    });

    natives.class("java/io/FileDescriptor");
    natives.constant("getHandle", -1i64);
    natives.ignore(&["getAppend", "sync0"]);
    natives.add("close0", |vm, this: Ref| {
        vm.close_file(vm.get(this, DESCRIPTOR_NUMBER));
        vm.set(this, DESCRIPTOR_NUMBER, -1);
        Ok(())
    });
    natives.class("java/io/FileCleanable");
    natives.add("cleanupClose0", |vm, descriptor: i32| {
        vm.close_file(descriptor);
        Ok(())
    });
}

/// A stream's `FileDescriptor`.
fn descriptor_of(vm: &Vm, stream: Ref) -> Flow<Ref> {
    let mut lineage = vm.classes.lineage(vm.class_of(stream)?.id);
    let class = lineage.find_map(|class| {
        [INPUT, OUTPUT, RANDOM]
            .into_iter()
            .find(|it| *it == &*class.name)
    });
    Ok(vm.get(stream, Field::new(class.unwrap_or(INPUT), "fd")))
}

fn open(vm: &Vm, stream: Ref) -> Flow<i32> {
    number(vm, descriptor_of(vm, stream)?)
}

fn range(vm: &Vm, (array, start, count): Slice) -> Flow<std::ops::Range<u32>> {
    vm.class_of(array)?;
    let out_of_bounds = crate::flow::Trap::Raise(
        "java/lang/IndexOutOfBoundsException",
        crate::flow::Detail::None,
    );
    vm.byte_range(array, start, count)
        .map_err(|_| out_of_bounds)
}

fn open_stream(vm: &mut Vm, stream: Ref, path: Ref, flags: i32) -> Flow<()> {
    let (path, descriptor) = (vm.text(path)?, descriptor_of(vm, stream)?);
    let opened = match for_guest(vm.status_at(&path, true))? {
        Ok(status) if status.is_folder() => Err(Errno::IsFolder),
        _ => for_guest(vm.open_file(&path, flags, 0o666))?,
    };
    let not_found = |errno| {
        raise(
            "java/io/FileNotFoundException",
            format!("{path} ({})", Errno::text(errno as i32)),
        )
    };
    vm.set(descriptor, DESCRIPTOR_NUMBER, opened.map_err(not_found)?);
    vm.set(descriptor, APPENDS, flags & APPEND != 0);
    Ok(())
}

fn read(vm: &mut Vm, (this, slice): (Ref, Slice)) -> Flow<i32> {
    let into = range(vm, slice)?;
    if into.is_empty() {
        return Ok(0);
    }
    Ok(match checked(vm.read_file(open(vm, this)?, into, None))? {
        0 => -1,
        count => count as i32,
    })
}
