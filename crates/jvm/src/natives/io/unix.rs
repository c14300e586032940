//! `sun.nio.fs.UnixNativeDispatcher`: the system calls behind `java.nio.file`.

use crate::Vm;
use crate::files::{Errno, FileResult, Inode, MAX_WRITTEN_BYTES, Status, for_guest};
use crate::flow::{Detail, Flow, Trap};
use crate::memory::{Field, Ref};
use crate::natives::Registry;
use crate::natives::platform::USER_ID;
use crate::natives::values::{Address, Unused};

const ATTRIBUTES: &str = "sun/nio/fs/UnixFileAttributes";
const STORE: &str = "sun/nio/fs/UnixFileStoreAttributes";
const MOUNT: &str = "sun/nio/fs/UnixMountEntry";
const MAX_PATH_BYTES: u32 = 4096;
const NO_FOLLOW: i32 = 0x100;
const BLOCK_BYTES: u64 = 4096;
/// What tells the library to copy a file through a buffer instead.
const NO_DIRECT_COPY: i32 = -6;

pub(super) fn register(natives: &mut Registry) {
    natives.class("sun/nio/fs/UnixNativeDispatcher");
    // With no capabilities, the library asks neither for `openat` nor for extended attributes.
    natives.ignore(&[
        "init",
        "fchmodatNoFollowSupported0",
        "chown0",
        "lchown0",
        "fchown0",
    ]);
    // The view of DOS attributes asks all the same.
    natives.add("fgetxattr0", |_, ()| {
        system_call::<()>(Err(Errno::NoData.into()))
    });
    natives.add("fsetxattr0", |_, ()| {
        system_call::<()>(Err(Errno::NotSupported.into()))
    });
    natives.ignore(&["flistxattr"]);
    natives.add("getcwd", |vm, ()| {
        vm.new_bytes(vm.options.working_directory.clone().as_bytes())
    });
    natives.add("strerror", |vm, errno: i32| {
        vm.new_bytes(Errno::text(errno).as_bytes())
    });
    for name in ["getpwuid", "getgrgid"] {
        natives.add(name, |vm, ()| vm.new_bytes(b"user"));
    }
    for name in ["getpwnam0", "getgrnam0"] {
        natives.add(name, |vm, name: Address| {
            Ok(if text(vm, name) == "user" {
                USER_ID
            } else {
                -1
            })
        });
    }

    natives.add("open0", |vm, (path, flags, mode): (Address, i32, u32)| {
        system_call(vm.open_file(&text(vm, path), flags, mode))
    });
    natives.add("opendir0", |vm, path: Address| {
        system_call(vm.open_folder(&text(vm, path)))
    });
    natives.add("readdir0", |vm, folder: i32| {
        system_call(vm.next_name(folder))?.map_or(Ok(Ref::NULL), |it| vm.new_bytes(it.as_bytes()))
    });
    for name in ["close0", "closedir"] {
        natives.add(name, |vm, descriptor: i32| {
            vm.close_file(descriptor);
            Ok(())
        });
    }
    natives.add(
        "read0",
        |vm, (descriptor, Address(start), count): (i32, Address, u32)| {
            system_call(vm.read_file(descriptor, start..start.saturating_add(count), None))
        },
    );
    natives.add(
        "write0",
        |vm, (descriptor, start, count): (i32, Address, u32)| {
            let bytes = vm.arena.span(start.0, count).to_vec();
            system_call(vm.write_file(descriptor, &bytes, None)).map(|()| count)
        },
    );

    natives.add("mkdir0", |vm, (path, mode): (Address, u32)| {
        system_call(vm.make_folder(&text(vm, path), mode))
    });
    natives.add("unlink0", |vm, path: Address| {
        system_call(vm.remove_file(&text(vm, path), Some(false)))
    });
    natives.add("rmdir0", |vm, path: Address| {
        system_call(vm.remove_file(&text(vm, path), Some(true)))
    });
    natives.add("rename0", |vm, (from, to): (Address, Address)| {
        system_call(vm.rename_file(&text(vm, from), &text(vm, to)))
    });
    natives.add("link0", |vm, (existing, path): (Address, Address)| {
        system_call(vm.make_hard_link(&text(vm, path), &text(vm, existing)))
    });
    natives.add("symlink0", |vm, (target, path): (Address, Address)| {
        system_call(vm.make_symbolic_link(&text(vm, path), &text(vm, target)))
    });
    natives.add("readlink0", |vm, path: Address| {
        vm.new_bytes(system_call(vm.read_link(&text(vm, path)))?.as_bytes())
    });
    natives.add("realpath0", |vm, path: Address| {
        vm.new_bytes(system_call(vm.real_path(&text(vm, path)))?.as_bytes())
    });

    natives.add("access0", |vm, (path, wanted): (Address, i32)| {
        Ok(match for_guest(vm.status_at(&text(vm, path), true))? {
            Ok(status) if status.allows(wanted) => 0,
            Ok(_) => Errno::Denied as i32,
            Err(errno) => errno as i32,
        })
    });
    natives.add("stat0", |vm, (path, into): (Address, Ref)| {
        let status = for_guest(vm.status_at(&text(vm, path), true))?;
        Ok(status
            .map(|it| describe(vm, into, it))
            .map_or_else(|errno| errno as i32, |()| 0))
    });
    natives.add("lstat0", |vm, (path, into): (Address, Ref)| {
        system_call(vm.status_at(&text(vm, path), false)).map(|it| describe(vm, into, it))
    });
    natives.add("fstat0", |vm, (descriptor, into): (i32, Ref)| {
        system_call(vm.inode_of(descriptor)).map(|it| describe(vm, into, vm.status(it)))
    });
    natives.add("statvfs0", |vm, (_, into): (Address, Ref)| {
        vm.set(into, Field::new(STORE, "f_frsize"), BLOCK_BYTES);
        for name in ["f_blocks", "f_bfree", "f_bavail"] {
            vm.set(
                into,
                Field::new(STORE, name),
                MAX_WRITTEN_BYTES / BLOCK_BYTES,
            );
        }
        Ok(())
    });
    natives.add("chmod0", |vm, (path, mode): (Address, u32)| {
        system_call(vm.set_permissions(existing(vm, path, 0)?, mode))
    });
    natives.add("fchmod0", |vm, (descriptor, mode): (i32, u32)| {
        system_call(
            vm.inode_of(descriptor)
                .and_then(|it| vm.set_permissions(it, mode)),
        )
    });
    natives.add(
        "futimens0",
        |vm, (descriptor, _, modified): (i32, i64, i64)| {
            system_call(
                vm.inode_of(descriptor)
                    .and_then(|it| vm.set_modified(it, modified)),
            )
        },
    );
    natives.add(
        "utimensat0",
        |vm, (_, path, _, modified, flags): (Unused, Address, i64, i64, i32)| {
            system_call(vm.set_modified(existing(vm, path, flags)?, modified))
        },
    );

    natives.class("sun/nio/fs/LinuxNativeDispatcher");
    natives.constant("directCopy0", NO_DIRECT_COPY);
    natives.ignore(&["posix_fadvise"]);
    // There is no table of mounts, and one store holds every file.
    natives.add("setmntent0", |_, ()| {
        system_call::<()>(Err(Errno::NoEntry.into()))
    });
    natives.class("sun/nio/fs/LinuxFileStore");
    natives.add("findMountEntry", |vm, ()| {
        let entry = vm.new_named(MOUNT)?;
        for (name, text) in [
            ("name", "tmpfs"),
            ("dir", "/"),
            ("fstype", "tmpfs"),
            ("opts", "rw"),
        ] {
            let bytes = vm.new_bytes(text.as_bytes())?;
            vm.set(entry, Field::new(MOUNT, name), bytes);
        }
        Ok(entry)
    });
    natives.class("sun/nio/fs/UnixFileSystem");
    natives.add(
        "bufferedCopy0",
        |vm, (target, source, Address(buffer), size): (i32, i32, Address, u32)| {
            while let count @ 1.. =
                system_call(vm.read_file(source, buffer..buffer.saturating_add(size), None))?
            {
                let bytes = vm.arena.span(buffer, count).to_vec();
                system_call(vm.write_file(target, &bytes, None))?;
                if !vm.inode_of(source).is_ok_and(|it| vm.status(it).is_file()) {
                    break;
                }
            }
            Ok(())
        },
    );
}

fn system_call<T>(result: FileResult<T>) -> Flow<T> {
    for_guest(result)?
        .map_err(|errno| Trap::Raise("sun/nio/fs/UnixException", Detail::Number(errno as i32)))
}

/// A C string.
fn text(vm: &Vm, address: Address) -> String {
    let mut parts = vm
        .arena
        .span(address.0, MAX_PATH_BYTES)
        .split(|&byte| byte == 0);
    String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned()
}

fn existing(vm: &Vm, path: Address, flags: i32) -> Flow<Inode> {
    system_call(vm.find_file(&text(vm, path), flags & NO_FOLLOW == 0))
}

fn describe(vm: &mut Vm, attributes: Ref, status: Status) {
    for (name, value) in [
        ("st_mode", status.mode as i32),
        ("st_nlink", 1),
        ("st_uid", USER_ID),
        ("st_gid", USER_ID),
    ] {
        vm.set(attributes, Field::new(ATTRIBUTES, name), value);
    }
    vm.set(attributes, Field::new(ATTRIBUTES, "st_ino"), status.serial);
    vm.set(
        attributes,
        Field::new(ATTRIBUTES, "st_size"),
        vm.size_of(&status),
    );
    for (seconds, nanos) in [
        ("st_atime_sec", "st_atime_nsec"),
        ("st_mtime_sec", "st_mtime_nsec"),
        ("st_ctime_sec", "st_ctime_nsec"),
    ] {
        vm.set(
            attributes,
            Field::new(ATTRIBUTES, seconds),
            status.modified.div_euclid(1_000_000_000),
        );
        vm.set(
            attributes,
            Field::new(ATTRIBUTES, nanos),
            status.modified.rem_euclid(1_000_000_000),
        );
    }
}
