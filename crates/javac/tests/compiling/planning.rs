use std::sync::LazyLock;

use jarlab_program::Overlay;

use crate::*;

static SOURCES: LazyLock<Files> = LazyLock::new(|| {
    files(&[
        (
            "shop/Till.java",
            "package shop; public class Till { class Drawer {} }",
        ),
        (
            "shop/Helpers.java",
            "package shop; @interface Mark { Class<?> of() default Till.class; }",
        ),
        ("shop/package-info.java", "@Deprecated package shop;"),
        ("shop/Old.java", "package shop; // class Old {}"),
        ("Main.java", "class Main {}"),
    ])
});
static CLASSES: LazyLock<Files> = LazyLock::new(|| SOURCES.compile(&[]));

#[test]
fn inputs_that_have_their_classes_are_not_compiled() {
    let jar = Files::new().with("shop.jar", CLASSES.zip());
    let extra = SOURCES
        .clone()
        .with("shop/ForAndroid.java", "package shop; class ForAndroid {}");
    let built = Files::new()
        .with_tree("p/src/main/java/", &SOURCES)
        .with_tree("p/target/classes/", &CLASSES);
    for (case, input) in [
        ("built", built.clone()),
        (
            "with snippets",
            built.with("p/src/site/Snippet.java", "class Snippet {}"),
        ),
        (
            "flat",
            Files::new()
                .with_tree("p/", &SOURCES)
                .with_tree("p/", &CLASSES),
        ),
        (
            "sources JAR",
            jar.clone().with("shop-sources.jar", extra.zip()),
        ),
        (
            "template",
            Files::new().with(
                "shop.jar",
                CLASSES.clone().with("Template.java", "class T {}").zip(),
            ),
        ),
        (
            "examples",
            Files::new()
                .with_tree("dist/", &jar)
                .with("dist/examples/src/Demo.java", "class Demo {}"),
        ),
        (
            "tool",
            Files::new()
                .with_tree("dist/", &jar)
                .with("dist/tools/Gen.java", "class Gen {}"),
        ),
    ] {
        assert!(Plan::of(&open(&input)).is_none(), "{case}");
    }
}

#[test]
fn a_hand_in_is_compiled_beside_its_library_however_deep_it_lies() {
    let hand_in = files(&[("class/ada/task1/Task.java", "class Task {}")]);
    for library in [
        "tools.jar",
        "class/ada/task1/tools.jar",
        "class/ada/lib/tools.jar",
    ] {
        assert!(
            Plan::of(&open(&hand_in.clone().with(library, CLASSES.zip()))).is_some(),
            "{library}"
        );
    }
}

#[test]
fn neither_a_library_nor_a_namesake_stands_in_for_sources() {
    let jar = |place: &str| Files::new().with(place, CLASSES.zip());
    let built = Files::new()
        .with_tree("p/one/src/", &SOURCES)
        .with_tree("p/one/bin/", &CLASSES);
    let demo = jar("demo/lib/tools.jar").with("demo/src/Task.java", "class Task {}");
    for (case, input) in [
        (
            "in a ZIP of any name",
            Files::new().with("h.zip", demo.zip()),
        ),
        (
            "aside",
            jar("p/tools.jar").with(
                "p/code/own/Task.java",
                "package own; class Task { shop.Till till; }",
            ),
        ),
        (
            "namesake",
            built.with("p/two/src/Main.java", "class Main {}"),
        ),
    ] {
        assert!(Plan::of(&open(&input)).is_some(), "{case}");
    }
}

#[test]
fn an_overlay_replaces_a_class_with_its_nested_ones() {
    let overlay = Overlay {
        files: vec![(
            "shop.jar!/shop/Till.class".to_owned(),
            CLASSES.get("shop/Till.class").to_vec().into(),
        )],
        ..Overlay::default()
    };
    let (jar, packed) = (
        Files::new().with("shop.jar", CLASSES.zip()),
        overlay.pack("edits"),
    );
    let program = open(&jar.clone().with(&packed.path, &packed.bytes));
    assert_eq!(
        classes(&program, Role::Application),
        ["Main", "shop/Mark", "shop/Till"]
    );
    let damaged = Program::open(&inputs(&jar.with(&packed.path, &packed.bytes[..40])));
    assert!(damaged.unwrap_err().to_string().contains("damaged"));
}
