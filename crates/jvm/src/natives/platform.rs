//! What the library asks about the machine that it runs on. This one has no terminal and no signals.

use jarlab_program::bytecode::Type;

use super::Registry;
use super::values::Unused;
use crate::Vm;
use crate::flow::{Flow, unsupported};
use crate::memory::{MAX_DIRECT_BYTES, Ref};

pub(super) const USER_ID: i32 = 1000;
/// With one processor, the library runs parallel streams and `CompletableFuture` differently than on most machines.
pub(crate) const PROCESSORS: i32 = 4;
const JDK_LIBRARIES: &str = "attach awt extnet fontmanager instrument jaas java javajpeg jimage jsound lcms management management_ext mlib_image net nio prefs rmi zip";
pub(super) const PROCESS_ID: i64 = 1000;

pub(super) fn register(natives: &mut Registry) {
    natives.class("jdk/internal/misc/CDS");
    natives.ignore(&[
        "getCDSConfigStatus",
        "initializeFromArchive",
        "getRandomSeedForDumping",
        "needsClassInitBarrier0",
    ]);
    natives.class("jdk/internal/misc/VM");
    natives.ignore(&["initialize"]);
    natives.add("getRuntimeArguments", arguments);
    for name in ["getuid", "geteuid", "getgid", "getegid"] {
        natives.constant(name, USER_ID);
    }
    natives.class("jdk/internal/misc/PreviewFeatures");
    natives.ignore(&["isPreviewEnabled"]);
    natives.class("jdk/internal/misc/Signal");
    natives.constant("findSignal0", -1);
    natives.class("jdk/internal/misc/ScopedMemoryAccess");
    natives.ignore(&["closeScope0"]);
    natives.class("jdk/internal/vm/ForeignLinkerSupport");
    natives.ignore(&["isSupported0"]);
    natives.class("java/io/Console");
    natives.ignore(&["istty"]);

    natives.class("jdk/internal/perf/Perf");
    natives.add("createLong", |vm, ()| {
        vm.initialized_library_class("java/nio/ByteBuffer")?;
        vm.tail_call::<()>("java/nio/ByteBuffer", "allocate", &[8])
    });

    // The JDK's own libraries seem to be built in, and what they lack shows at the first call. No other loads.
    natives.class("jdk/internal/loader/NativeLibraries");
    natives.add("findBuiltinLib", |vm, file: Ref| {
        let name = vm.text(file)?;
        let name = name.trim_start_matches("lib").trim_end_matches(".so");
        Ok(if JDK_LIBRARIES.split(' ').any(|it| it == name) {
            file
        } else {
            Ref::NULL
        })
    });
    natives.add("load", |_, (_, _, is_built_in): (Unused, Unused, bool)| {
        Ok(is_built_in)
    });
    natives.ignore(&["unload"]);

    natives.class("java/lang/ProcessHandleImpl");
    natives.constant("getCurrentPid0", PROCESS_ID);
    natives.add("isAlive0", |vm, id: i64| {
        Ok(if id == PROCESS_ID {
            vm.options.start_millis
        } else {
            -1
        })
    });

    natives.class("com/sun/security/auth/module/UnixSystem");
    natives.add("getUnixInfo", describe_user);

    // This class's answers come from `lib/ct.sym`, which is too large to pack.
    natives.class("com/sun/tools/javac/platform/PlatformUtils");
    natives.add("lookupPlatformDescription", |_, ()| {
        Err::<(), _>(unsupported("the compiler's option --release"))
    });
}

/// The machine's arguments. Libraries size their pools of direct buffers by the second.
pub(super) fn arguments(vm: &mut Vm, (): ()) -> Flow<Ref> {
    vm.new_strings(&[
        "-ea",
        &format!("-XX:MaxDirectMemorySize={MAX_DIRECT_BYTES}"),
    ])
}

/// The class is not the boot loader's, so a `Field` cannot name its fields.
fn describe_user(vm: &mut Vm, this: Ref) -> Flow<()> {
    let (class, id) = (vm.class_of(this)?.id, USER_ID as u64);
    let (name, groups) = (
        vm.new_string("user")?,
        vm.new_primitives(Type::Long, &[id])?,
    );
    for (field, descriptor, bits) in [
        ("username", "Ljava/lang/String;", name.0.into()),
        ("groups", "[J", groups.0.into()),
        ("uid", "J", id),
        ("gid", "J", id),
    ] {
        let offset = vm.classes.resolve_field(class, field, descriptor)?.place();
        vm.write_bits(this.at(offset), Type::of(descriptor), bits);
    }
    Ok(())
}
