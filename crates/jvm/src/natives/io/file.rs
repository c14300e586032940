//! `java.io.UnixFileSystem`, which stands behind `File`.

use super::checked;
use crate::Vm;
use crate::files::open_flags::{CREATE, EXCLUSIVE, READ_WRITE};
use crate::files::{Errno, FileError, FileResult, MAX_WRITTEN_BYTES, Status, for_guest};
use crate::flow::Flow;
use crate::memory::{Field, Ref};
use crate::natives::Registry;
use crate::natives::values::Unused;

const PATH: Field<Ref> = Field::new("java/io/File", "path");

/// The bits of `getBooleanAttributes0`.
const EXISTS: i32 = 1;
const REGULAR: i32 = 2;
const FOLDER: i32 = 4;

/// The receiver, and a `File`.
type OfFile = (Unused, Ref);

pub(super) fn register(natives: &mut Registry) {
    natives.class("java/io/UnixFileSystem");
    natives.add("canonicalize0", |vm, (_, path): (Unused, Ref)| {
        canonical(vm, &vm.text(path)?).and_then(|it| vm.new_string(&it))
    });
    natives.add("getBooleanAttributes0", |vm, file: OfFile| {
        ask(vm, file, |it| {
            EXISTS
                | if it.is_file() { REGULAR } else { 0 }
                | if it.is_folder() { FOLDER } else { 0 }
        })
    });
    natives.add("checkAccess0", |vm, (file, wanted): (OfFile, i32)| {
        ask(vm, file, |it| it.allows(wanted))
    });
    natives.add("getLastModifiedTime0", |vm, file: OfFile| {
        ask(vm, file, |it| it.modified.div_euclid(1_000_000))
    });
    natives.add("getLength0", |vm, file: OfFile| {
        ask(vm, file, |it| vm.size_of(it))
    });
    natives.add("getSpace0", |vm, file: OfFile| {
        ask(vm, file, |_| MAX_WRITTEN_BYTES)
    });
    natives.constant("getNameMax0", 255);
    natives.add("list0", |vm, file: OfFile| {
        let names = vm
            .find_file(&path(vm, file)?, true)
            .and_then(|folder| vm.list_folder(folder));
        for_guest(names)?.map_or(Ok(Ref::NULL), |names| vm.new_strings(&names))
    });

    natives.add(
        "createFileExclusively0",
        |vm, (_, path): (Unused, Ref)| match vm.open_file(
            &vm.text(path)?,
            READ_WRITE | CREATE | EXCLUSIVE,
            0o666,
        ) {
            Err(FileError::Errno(Errno::Exists)) => Ok(false),
            opened => checked(opened).map(|it| vm.close_file(it)).map(|()| true),
        },
    );
    natives.add("delete0", |vm, file: OfFile| {
        succeeded(vm.remove_file(&path(vm, file)?, None))
    });
    natives.add("createDirectory0", |vm, file: OfFile| {
        succeeded(vm.make_folder(&path(vm, file)?, 0o777))
    });
    natives.add("rename0", |vm, (from, to): (OfFile, Ref)| {
        succeeded(vm.rename_file(&path(vm, from)?, &path(vm, (Unused, to))?))
    });
    natives.add(
        "setLastModifiedTime0",
        |vm, (file, millis): (OfFile, i64)| {
            succeeded(
                vm.find_file(&path(vm, file)?, true)
                    .and_then(|it| vm.set_modified(it, millis.saturating_mul(1_000_000))),
            )
        },
    );
    natives.add("setReadOnly0", |vm, file: OfFile| {
        change_mode(vm, file, 0o222, false)
    });
    natives.add(
        "setPermission0",
        |vm, (file, access, enable, owner_only): (OfFile, u32, bool, bool)| {
            change_mode(
                vm,
                file,
                (access & 7) * if owner_only { 0o100 } else { 0o111 },
                enable,
            )
        },
    );
}

fn path(vm: &Vm, (_, file): OfFile) -> Flow<String> {
    vm.text(vm.get(file, PATH))
}

/// 0 or false if there is no such file.
fn ask<T: Default>(vm: &Vm, file: OfFile, question: impl Fn(&Status) -> T) -> Flow<T> {
    Ok(for_guest(vm.status_at(&path(vm, file)?, true))?
        .as_ref()
        .map(question)
        .unwrap_or_default())
}

fn succeeded(result: FileResult<()>) -> Flow<bool> {
    Ok(for_guest(result)?.is_ok())
}

fn change_mode(vm: &mut Vm, file: OfFile, bits: u32, enable: bool) -> Flow<bool> {
    succeeded(vm.find_file(&path(vm, file)?, true).and_then(|inode| {
        let mode = vm.status(inode).mode;
        vm.set_permissions(inode, if enable { mode | bits } else { mode & !bits })
    }))
}

/// The real path of the longest part that exists, and then the rest without its dots.
fn canonical(vm: &Vm, path: &str) -> Flow<String> {
    let ends = [path.len()]
        .into_iter()
        .chain(path.rmatch_indices('/').map(|(slash, _)| slash));
    let (mut real, mut rest) = (String::new(), path);
    for end in ends {
        if let Ok(found) = for_guest(vm.real_path(&path[..end]))? {
            (real, rest) = (found, &path[end..]);
            break;
        }
    }
    let mut names = Vec::new();
    for name in real.split('/').chain(rest.split('/')) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()),
            _ => names.push(name),
        }
    }
    Ok(format!("/{}", names.join("/")))
}
