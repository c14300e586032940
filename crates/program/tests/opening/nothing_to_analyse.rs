use jarlab_fixtures::Files;
use jarlab_program::{PartId, Role};

use crate::*;

#[track_caller]
fn assert_explains(dropped: &Files, words: &str) {
    let program = open(dropped);
    assert!(!program.has_classes());
    let explanation = program.explain_no_classes();
    assert!(explanation.contains(words), "{explanation}");
}

#[test]
fn sources_get_the_command_that_compiles_them() {
    let sources = file("p/src/main/kotlin/shop/Cart.kt", "")
        .with("p/lib/rare.jar", classes(&["net/rare"]).zip())
        .with(
            "p/gradle/wrapper/gradle-wrapper.jar",
            classes(&["billing"]).zip(),
        );
    assert_explains(&sources, "Build the project,");
    assert_explains(&sources.clone().with("p/pom.xml", ""), "`mvn test-compile`");
    assert_explains(
        &file("p.zip", sources.with("p/gradlew", "").zip()),
        "`./gradlew testClasses`",
    );
}

#[test]
fn other_formats_are_named() {
    assert_explains(
        &file("app.apk", file("classes.dex", "dex\n035").zip()),
        "Android",
    );
    assert_explains(&file("shop.tar.gz", b"\x1f\x8b"), "Unpack it");
    assert_explains(&file("doc.jar", file("element-list", "").zip()), "Javadoc");
    assert_explains(&file("notes.txt", "hello"), "No class file or class graph");
    assert_explains(
        &file("shop-1.0-sources.jar", file("shop/Cart.kt", "").zip()),
        "no `-sources` in its name",
    );
    assert_explains(
        &file("shop.jar", "<html>404</html>"),
        "shop.jar: This archive is damaged",
    );
    assert_explains(
        &file("Cart.class", "junk"),
        "does not start as a class file does",
    );
}

#[test]
fn emptiness_is_named() {
    assert_explains(&Files::new(), "empty");
    assert_explains(&file("graph.json", ""), "graph.json is empty");
    assert_explains(&file("shop.jar", Files::new().zip()), "shop.jar is empty");
    assert_explains(&file("shop.jar", ""), "shop.jar: This file is empty");
}

#[test]
fn encryption_is_named() {
    let mut jar = classes(&["billing"]).zip();
    let directory = jar.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    // Bit 0 of the flags, in the entry's two headers.
    jar[6] |= 1;
    jar[directory + 8] |= 1;
    assert_explains(&file("shop.zip", jar), "encrypted");
}

#[test]
fn classes_without_an_application_say_how_to_choose_one() {
    let mut program = open(&file("shop.jar", shop().zip()));
    program.set_role(PartId(0), Role::Library);
    assert!(!program.has_classes());
    assert!(
        program
            .explain_no_classes()
            .contains("Mark a JAR or folder")
    );
}
