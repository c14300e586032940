//! The release, the preview features and the modules that sources are compiled for.

use crate::*;

/// Each module is one source, with its compiler's configuration. Gives the names of those that do not compile.
fn refused(modules: &[(&str, &str, &str)]) -> Vec<String> {
    let mut project = Files::new();
    for (name, configuration, source) in modules {
        let pom = format!(
            "<project><artifactId>{name}</artifactId><build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId>
            <configuration>{configuration}</configuration></plugin></plugins></build></project>"
        );
        project = project.with(&format!("p/{name}/pom.xml"), pom).with(
            &format!("p/{name}/src/main/java/{name}/A.java"),
            format!("package {name}; {source}"),
        );
    }
    let (_, report) = build(&project);
    assert!(report.compiled > 0, "{report}");
    let error = |it: &jarlab_javac::Diagnostic| {
        format!("{}: {}", it.place, it.message.lines().next().unwrap())
    };
    report.errors.iter().map(error).collect()
}

const OWN_RECORD: &str =
    "import own.A.*; class A { static class Record {} } class B { Record record; }";
const OWN_REMOVE_LAST: &str =
    "class A extends java.util.ArrayList<String> { public void removeLast() {} }";

#[test]
fn a_release_has_its_own_api() {
    let errors = refused(&[
        ("own", "<release>11</release>", OWN_RECORD),
        ("last", "<release>17</release>", OWN_REMOVE_LAST),
        (
            "bound",
            "<release>8</release>",
            "class A { javax.xml.bind.JAXB binding; }",
        ),
        (
            "early",
            "<release>8</release>",
            "class A { Object list = java.util.List.of(); }",
        ),
    ]);
    assert_eq!(
        errors,
        ["p/early/src/main/java/early/A.java: cannot find symbol"]
    );
}

#[test]
fn without_a_release_the_sources_get_an_api_that_they_fit() {
    let errors = refused(&[
        (
            "own",
            "<source>8</source>",
            &format!("{OWN_RECORD} class C {{ Object list = java.util.List.of(); }}"),
        ),
        ("last", "", OWN_REMOVE_LAST),
        (
            "lost",
            "<source>11</source>",
            "class A { void halt(Thread thread) { thread.suspend(); } }",
        ),
        (
            "halting",
            "",
            "class A { void halt(Thread thread) { thread.suspend(); } }",
        ),
        ("trees", "", "class A { com.sun.source.tree.Tree tree; }"),
        (
            "typo",
            "<source>17</source>",
            &format!("{OWN_REMOVE_LAST} class B {{ int size = missing; }}"),
        ),
    ]);
    assert_eq!(
        errors,
        ["p/typo/src/main/java/typo/A.java: cannot find symbol"]
    );
}

#[test]
fn preview_features_and_exports_follow_the_build() {
    let arguments = |words: &str| {
        let words = String::from_iter(words.split(' ').map(|it| format!("<arg>{it}</arg>")));
        format!("<compilerArgs>{words}</compilerArgs>")
    };
    let patterns = "class A { int of(Object it) { return switch (it) { case String text -> 1; default -> 0; }; } }";
    let stable = "class A { StableValue<String> name = StableValue.of(); }";
    let internal = "class A { jdk.internal.misc.VM machine; }";
    let exports = "--add-exports java.base/jdk.internal.misc=shop --add-modules java.sql,org.other";
    let errors = refused(&[
        (
            "earlier",
            &format!("<release>17</release>{}", arguments("--enable-preview")),
            patterns,
        ),
        ("stable", &arguments("--enable-preview"), stable),
        (
            "exported",
            &format!("<source>17</source>{}", arguments(exports)),
            internal,
        ),
        ("plain", "<release>17</release>", patterns),
    ]);
    assert_eq!(
        errors,
        [
            "p/plain/src/main/java/plain/A.java: patterns in switch statements are not supported in -source 17"
        ]
    );
}

#[test]
fn an_older_api_adds_no_errors_of_its_own() {
    let source =
        "import java.awt.*; import java.util.*; record A() {}\nclass B { List one; List other; }";
    let (_, report) = build(&files(&[("A.java", source)]));
    let messages = Vec::from_iter(
        report
            .errors
            .iter()
            .map(|it| it.message.lines().next().unwrap()),
    );
    assert!(
        !messages.is_empty()
            && messages
                .iter()
                .all(|it| *it == "reference to List is ambiguous"),
        "{report}"
    );
}

#[test]
fn sources_without_a_level_are_compiled_for_what_their_libraries_can_read() {
    let asm =
        "package lib.asm; public interface Opcodes { int V1_8 = 52, V11 = 55, V_PREVIEW = 0; }";
    let library = Files::new().with("Opcodes.java", asm).compile(&[]).zip();
    for (source, level) in [("class A {}", 11), ("record A() {}", 25)] {
        let project = Files::new()
            .with("p/lib/reader-1.0.jar", &library)
            .with("p/src/main/java/A.java", source);
        let program = build(&project).0.unwrap();
        let mut all =
            (0..program.parts().len() as u32).flat_map(|it| program.classes_of(PartId(it)));
        let class = all.find(|it| it.name() == "A").unwrap().read().unwrap();
        assert_eq!(class[7], 44 + level, "{source}");
    }
}
