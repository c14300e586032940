//! Each program has to print here what it prints on HotSpot. A line of output starts with its line in the source.

use std::process::Command;

use jarlab_fixtures::jdk_tool;
use jarlab_jvm::{MAX_HEAP_BYTES, Stop, Vm};

use crate::{CLASSES, PROPERTIES, run, start};

const DIFFERENCES_SHOWN: usize = 20;

fn on_hotspot(main_class: &str, flags: &[&str]) -> String {
    let (classes, working_directory) = (CLASSES.write(), tempfile::tempdir().unwrap());
    let output = Command::new(jdk_tool("java"))
        .args(["-ea", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"])
        .arg("-Djdk.attach.allowAttachSelf=true")
        .args(flags)
        .arg(format!("-Xmx{MAX_HEAP_BYTES}"))
        .args(PROPERTIES.map(|(key, value)| format!("-D{key}={value}")))
        .args(["-Dstdout.encoding=UTF-8", "-cp"])
        .arg(classes.path())
        .arg(main_class)
        .current_dir(&working_directory)
        // The encoding of file names.
        .env("LC_ALL", "C.UTF-8")
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "It fails on HotSpot:\n{errors}");
    String::from_utf8(output.stdout).unwrap()
}

fn compare(main_class: &str) {
    compare_with(main_class, &[], start(main_class, 0));
}

/// `flags` are HotSpot's.
pub fn compare_with(main_class: &str, flags: &[&str], mut vm: Vm) {
    let (theirs, ours) = (on_hotspot(main_class, flags), run(&mut vm));
    assert_ne!(theirs, "");
    let differences: Vec<_> = (theirs.lines().chain(["the end"]))
        .zip(ours.output.lines().chain(["the end"]))
        .filter(|(theirs, ours)| theirs != ours)
        .map(|(theirs, ours)| format!("HotSpot {theirs}\nJarlab  {ours}"))
        .take(DIFFERENCES_SHOWN)
        .collect();
    assert!(
        differences.is_empty() && ours.stop == Stop::Finished,
        "{main_class} stopped with {:?}\n{}",
        ours.stop,
        differences.join("\n")
    );
}

#[test]
#[cfg(target_arch = "x86_64")]
fn math_functions() {
    compare("library.Mathematics");
}

macro_rules! programs {
    ($($test:ident: $main_class:literal,)*) => {$(
        #[test]
        fn $test() {
            compare($main_class);
        }
    )*};
}

programs! {
    arithmetic_and_conversions: "language.Arithmetic",
    assignments_arrays_and_casts: "language.Expressions",
    switches_and_patterns: "language.Switches",
    exceptions_and_traces: "language.Exceptions",
    messages_of_null_pointers: "language.NullPointers",
    class_initialization: "language.Initialization",
    overriding_and_default_methods: "language.Dispatch",
    lambdas_and_method_references: "language.Lambdas",
    strings_and_concatenation: "language.Texts",
    records: "language.Records",
    serialization: "language.Serialization",
    stack_shuffles: "bytecode.Shuffles",
    subroutines: "bytecode.Subroutines",
    linkage_errors_and_bootstrap_methods: "bytecode.Linkage",
    access_checks: "bytecode.Access",
    reflection: "library.Reflection",
    annotations: "library.Annotations",
    big_numbers: "library.BigNumbers",
    proxies: "library.Proxies",
    method_and_var_handles: "library.Handles",
    agents: "library.Agents",
    class_loaders: "library.Loaders",
    threads_and_monitors: "library.Threads",
    constant_pools: "library.ConstantPools",
    compression: "library.Compression",
    executors_and_virtual_threads: "library.Concurrency",
    garbage_collection: "library.Garbage",
    weak_and_soft_references: "library.References",
    files: "library.FileSystem",
    management_beans: "library.Management",
    sockets: "network.Sockets",
    channels_and_selectors: "network.Channels",
    http_and_tls: "network.Web",
    locales_time_zones_and_charsets: "library.Regional",
}
