//! What the library asks about the machine that it runs on. This one has no terminal and no signals.

use super::Registry;
use super::values::Unused;
use crate::flow::unsupported;
use crate::memory::Ref;

pub(super) const USER_ID: i32 = 1000;
/// With one, the library runs parallel streams and `CompletableFuture` differently than on most machines.
pub(crate) const PROCESSORS: i32 = 4;
const JDK_LIBRARIES: &str = "attach awt extnet fontmanager instrument java javajpeg jimage jsound lcms management management_ext mlib_image net nio prefs rmi zip";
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
    natives.add("getRuntimeArguments", |vm, ()| vm.new_strings(&["-ea"]));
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

    // Enough for `RuntimeMXBean`, which test frameworks ask whether a debugger is attached.
    natives.class("sun/management/VMManagementImpl");
    natives.ignore(&["initOptionalSupportFields"]);
    natives.add("getVersion0", |vm, ()| vm.new_string("4.0"));
    natives.add("getVmArguments0", |vm, ()| vm.new_strings(&["-ea"]));
    natives.add("getStartupTime", |vm, ()| Ok(vm.options.start_millis));
    natives.add(
        "getUptime0",
        |vm, ()| Ok(vm.state.clock.nanos() / 1_000_000),
    );
    natives.constant("getProcessId", PROCESS_ID);
    natives.constant("getAvailableProcessors", PROCESSORS);

    natives.class("javax/tools/ToolProvider");
    natives.add("getSystemJavaCompiler", |_, ()| {
        Err::<(), _>(unsupported("the Java compiler"))
    });
}
