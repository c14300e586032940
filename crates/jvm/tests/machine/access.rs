//! The JDK's encapsulation, and access that a rollback takes away.

use jarlab_jvm::{Encapsulation, Options, Vm};

use crate::as_on_hotspot::compare_with;
use crate::{BUDGET, Prepared, options, run, start, start_from};

fn encapsulated(main_class: &str, arguments: &[&str]) -> Vm {
    start_from(Options {
        encapsulation: Some(Encapsulation {
            opens: vec!["java.base/java.util".to_owned()],
            exports: vec!["java.base/jdk.internal.util".to_owned()],
        }),
        ..options(main_class, arguments, 0)
    })
}

#[test]
fn an_encapsulated_library_opens_only_what_it_is_told_to() {
    let flags = [
        "--add-opens=java.base/java.util=ALL-UNNAMED",
        "--add-exports=java.base/jdk.internal.util=ALL-UNNAMED",
    ];
    compare_with(
        "bytecode.Internals",
        &flags,
        encapsulated("bytecode.Internals", &[]),
    );
}

#[test]
fn otherwise_the_whole_library_is_open() {
    let output = run(&mut start("bytecode.Internals", 0)).output;
    assert!(
        output.contains("reached") && !output.contains("java.lang."),
        "{output}"
    );
}

#[test]
fn a_rollback_takes_back_an_export_and_the_links_that_relied_on_it() {
    let mut program = Prepared::of(encapsulated("bytecode.Layers", &["ask"]));
    for (answer, expected) in [
        ("export", "reached"),
        ("keep", "does not export"),
        ("export", "reached"),
    ] {
        let output = program.answer(&[answer], BUDGET).output;
        assert!(
            output.lines().all(|it| it.contains(expected)) && !output.is_empty(),
            "{answer}: {output}"
        );
    }
}

#[test]
fn modules_of_a_layer_read_and_export() {
    compare_with("bytecode.Layers", &[], start("bytecode.Layers", 0));
}
