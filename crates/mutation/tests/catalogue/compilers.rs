//! The same source gives the same mutants, whatever compiled it.

use std::path::Path;
use std::process::Command;

use jarlab_fixtures::{Files, fetched_jar, jdk_tool};
use jarlab_mutation::Catalogue;

use crate::{FOR_8, FOR_25, Project, differences, mutants_in, sources};

const NONE: [&str; 0] = [];

/// `command` takes javac's options.
pub fn compile_with(command: &mut Command, sources: Files) -> Project {
    let (inputs, classes) = (sources.write(), Files::new().write());
    command
        .args(["-nowarn", "-encoding", "UTF-8", "-d"])
        .arg(classes.path());
    let output = command
        .args(sources.0.iter().map(|(path, _)| inputs.path().join(path)))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Project {
        sources,
        classes: Files::read(classes.path()),
    }
}

fn ecj(version: &str, packages: &[&str]) -> Project {
    let mut command = Command::new(jdk_tool("java"));
    command
        .args(["-XX:TieredStopAtLevel=1", "-jar"])
        .arg(fetched_jar("org.eclipse.jdt:ecj:3.43.0"))
        .args([version, "-proc:none"]);
    compile_with(&mut command, sources(packages))
}

pub fn assert_same_mutants(one: &Project, other: &Project) {
    for all_members in [false, true] {
        assert_eq!(
            differences(&one.catalogue(all_members), &other.catalogue(all_members)),
            NONE
        );
    }
}

#[test]
fn java_8_and_25_give_the_same_mutants_and_diffs() {
    let classic = Project {
        sources: FOR_8.sources.clone(),
        classes: FOR_25.classes.only(|it| it.starts_with("classic/")),
    };
    assert_same_mutants(&FOR_8, &classic);
    let (old, new) = (FOR_8.catalogue(true), classic.catalogue(true));
    let diffs = |it: &Catalogue| {
        it.list
            .ids()
            .map(|id| (it.list.mutant(id).id.clone(), it.diff(id)))
            .collect::<Vec<_>>()
    };
    assert_eq!(diffs(&old), diffs(&new));
}

#[test]
fn java_9_with_accessors_that_concatenate_dynamically_does_too() {
    let project = Project::compile(sources(&["classic"]), &["--release", "9"]);
    assert_same_mutants(&FOR_8, &project);
    crate::javac::assert_loads(&project);
}

#[test]
fn ecj_gives_the_same_mutants_as_javac() {
    let old = ecj("-8", &["classic"]);
    assert_same_mutants(&FOR_8, &old);
    old.assert_as_annotated("classic/");
    crate::javac::assert_loads(&old);
    let new = ecj("-24", &["modern/Range", "modern/Switches"]);
    let of_javac = Project {
        sources: new.sources.clone(),
        classes: FOR_25
            .classes
            .only(|it| it.contains("Range") || it.contains("Switches")),
    };
    assert_same_mutants(&of_javac, &new);
}

#[test]
fn without_lines_the_method_and_the_offset_are_shown() {
    let project = Project::compile(
        sources(&[
            "classic/Finally",
            "classic/Updates",
            "classic/Partitioning",
            "classic/Scaffolding",
        ]),
        &["-g:none"],
    );
    let (bare, full) = (project.catalogue(false), FOR_25.catalogue(false));
    let is_of_these = |it: &String| {
        ["Finally", "Updates", "Partitioning", "Scaffolding"]
            .iter()
            .any(|name| it.contains(name))
    };
    assert_eq!(
        differences(&full, &bare)
            .into_iter()
            .filter(is_of_these)
            .collect::<Vec<_>>(),
        NONE
    );

    let id = mutants_in(&bare, "classic.Partitioning", "read")[0];
    let (location, diff) = (bare.list.location(id), bare.diff(id));
    assert_eq!(
        (location.line, location.offset, &diff.source),
        (None, 1, &None)
    );
    assert_eq!(
        (&*diff.before, &*diff.after()),
        ("read Partitioning.width", "read Partitioning.height")
    );
}

#[test]
fn without_lines_an_initialiser_is_still_one_place() {
    let text = "class A { private int a = 1, b = 2, c = a; A() {} A(int given) { b = given; } }";
    let catalogue =
        Project::compile(Files::new().with("A.java", text), &["-g:none"]).catalogue(false);
    let list = &catalogue.list;
    let copies = |id| {
        (
            crate::swap(&catalogue, id),
            catalogue.sites(list.mutant(id).location).instructions.len(),
        )
    };
    assert_eq!(
        list.ids().map(copies).collect::<Vec<_>>(),
        [("a→b".into(), 2), ("b→a".into(), 1), ("b→c".into(), 1)]
    );
}

#[test]
fn what_lombok_generates_is_skipped() {
    let lombok = fetched_jar("org.projectlombok:lombok:1.18.42");
    let options = ["-proc:full", "-cp", lombok.to_str().unwrap()];
    let project = Project::compile(
        Files::new().with_tree("lombok_user/", &Files::fixture("mutants/lombok")),
        &options,
    );
    project.assert_as_annotated("lombok_user/");
    assert_eq!(project.catalogue(false).list.mutants.len(), 1);
}

#[test]
fn what_kotlin_generates_is_skipped() {
    Project::compile(Files::fixture("mutants/kotlin"), &[]).assert_as_annotated("Point");
}

#[test]
fn ids_outlast_changes_to_other_methods_and_to_lines() {
    let class = |name: &str, before: &str| {
        let anonymous = "Object o() { return new Object() { int f() { return a; } }; }";
        format!(
            "package {name}; class A {{ private int a, b; {before} int m() {{ Runnable r = () -> a++; return a; }} {anonymous} }}"
        )
    };
    let added = "\n\nObject n() { Runnable r = () -> b++;\n return new Object() { int f() { return a; } }; }\n";
    let catalogue = |before| {
        Project::compile(Files::new().with("p/A.java", class("p", before)), &[]).catalogue(false)
    };
    let (old, new) = (catalogue(""), catalogue(added));
    assert_eq!(differences(&old, &new), ["+p.A$1.f:4 a→b", "+p.A.n:3 b→a"]);
    assert_eq!(old.list.mutants.len(), 3);
    assert!(old.list.mutants.iter().all(|it| {
        it.id.len() == 13
            && it
                .id
                .bytes()
                .all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    }));
}

#[test]
fn the_table_of_throwables_is_the_jdks() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let output = Command::new(jdk_tool("java"))
        .arg("-XX:TieredStopAtLevel=1")
        .arg(root.join("../../tests/conformance/javac/JdkThrowables.java"))
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        include_str!("../../src/catalogue/filters/jdk_throwables.txt")
    );
}
