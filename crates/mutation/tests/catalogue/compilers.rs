//! The same source gives the same mutants, whatever compiled it.

use std::path::Path;
use std::process::Command;

use jarlab_fixtures::{Files, fetched_jar, jdk_tool};
use jarlab_mutation::Catalogue;
use jarlab_program::bytecode::ClassDefinition;

use crate::{FOR_8, FOR_25, Project, describe, differences, mutants_in, sources};

const NONE: [&str; 0] = [];

fn ecj(version: &str, packages: &[&str]) -> Project {
    let sources = sources(packages);
    Project {
        classes: sources.compile_with_ecj(&[version]),
        sources,
    }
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

/// The lines of the negations, which have to be those that end in `!`.
fn assert_conditions_as_marked(project: &Project) {
    let catalogue = project.catalogue_of("negation");
    let lines = catalogue
        .list
        .ids()
        .map(|id| catalogue.list.location(id).line.unwrap() as usize);
    let text = str::from_utf8(&project.sources.0[0].1).unwrap();
    let marked = text.lines().zip(1..).filter(|it| it.0.ends_with('!'));
    let all = Vec::from_iter(catalogue.list.ids().map(|id| describe(&catalogue, id)));
    assert_eq!(
        Vec::from_iter(lines),
        Vec::from_iter(marked.map(|it| it.1)),
        "{all:?}"
    );
}

#[test]
fn only_the_conditions_of_the_source_are_negated() {
    for name in ["Classic.java", "Modern.java"] {
        let sources = Files::fixture("authorship").only(|path| path == name);
        assert_conditions_as_marked(&Project::compile(sources, &[]));
    }
}

#[test]
fn the_check_that_lombok_puts_into_a_written_method_is_not_mutated() {
    let lombok = fetched_jar("org.projectlombok:lombok:1.18.42");
    let door = |check: &str, annotation: &str| {
        let source = format!(
            "class Door {{
            boolean opens({annotation} String key, String code) {{ {check}
                return code == null; // !
            }} }}"
        );
        let options = ["-proc:full", "-cp", lombok.to_str().unwrap()];
        Project::compile(Files::new().with("Door.java", source), &options)
    };
    let annotated = door("", "@lombok.NonNull");
    assert_conditions_as_marked(&annotated);

    // Format 1 stores marks by ids that count the check.
    let last_id = |project: Project| {
        project
            .catalogue_of("negation")
            .list
            .mutants
            .pop()
            .unwrap()
            .id
    };
    let written = door("if (key == null) throw new NullPointerException();", "");
    assert_eq!(last_id(annotated), last_id(written));
}

#[test]
fn what_kotlin_inlines_is_not_mutated() {
    let source = "class Door {
        boolean opens(int key) { return key > 3; } // !
        boolean inlined(int key) { return key > 4; } }";
    let mut project = Project::compile(Files::new().with("Door.java", source), &[]);
    let original = project.classes.get("Door.class").to_vec().into();
    let mut class = ClassDefinition::parse(&original).unwrap();
    // The file has two lines, and line 3 is line 1563 of another.
    let map = "SMAP\nDoor.kt\nKotlin\n*S Kotlin\n*F\n+ 1 Door.kt\nDoor\n+ 2 Lists.kt\nListsKt\n*L\n1#1,2:1\n1563#2:3\n*E\n";
    class.attributes.set("SourceDebugExtension", map.into());
    project.classes = Files::new().with("Door.class", class.write(&original, &|_| false).unwrap());
    assert_conditions_as_marked(&project);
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
