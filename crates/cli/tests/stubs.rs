//! Stubs as a script gets them: `order --export-stubs`, and `test --step`.

mod support;

use std::path::Path;
use std::process::{Command, Output};
use std::sync::LazyLock;

use jarlab_fixtures::{Files, bundled_jars, jdk_tool, patched};
use serde_json::{Value, json};
use tempfile::TempDir;

static SHAPES: LazyLock<Files> = LazyLock::new(|| Files::fixture("stubs").compile(&["-g"]));

static SHOP: LazyLock<Files> = LazyLock::new(|| {
    let jars = bundled_jars(&["junit4", "runner"]);
    let classes = Files::fixture("steps").with_tree("", &jars).compile(&[]);
    let is_test = |path: &str| path.ends_with("Test.class");
    Files::new()
        .with_tree("shop/target/classes/", &classes.only(|it| !is_test(it)))
        .with_tree("shop/target/test-classes/", &classes.only(is_test))
});

fn jarlab(folder: &TempDir, arguments: &str) -> Output {
    let mut command = support::command();
    command.current_dir(folder).args(arguments.split(' '));
    command.output().unwrap()
}

fn report(folder: &TempDir, arguments: &str) -> Value {
    let run = jarlab(folder, &format!("{arguments} --json"));
    assert!(run.status.success(), "{run:?}");
    serde_json::from_slice(&run.stdout).unwrap()
}

fn refusal(folder: &TempDir, arguments: &str) -> String {
    let run = jarlab(folder, arguments);
    assert_eq!(run.status.code(), Some(2), "{run:?}");
    String::from_utf8(run.stderr).unwrap()
}

fn text(folder: &TempDir, path: &str) -> String {
    std::fs::read_to_string(folder.path().join(path)).unwrap()
}

const CLIENT_FIRST: &str = "order app.jar --tested shapes.Client --export-stubs stubs";

fn shapes() -> TempDir {
    Files::new().with("app.jar", SHAPES.zip()).write()
}

#[test]
fn every_steps_stubs_compile_with_javac_and_link_on_hotspot() {
    let folder = shapes();
    let order = report(&folder, CLIENT_FIRST)["order"].clone();
    let names = Vec::from_iter(order.as_array().unwrap().iter().filter_map(Value::as_str));
    std::fs::write(folder.path().join("order"), names.join("\n")).unwrap();
    let check =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/conformance/stubs/CheckStubs.java");
    let mut java = Command::new(jdk_tool("java"));
    java.current_dir(&folder)
        .arg("-XX:TieredStopAtLevel=1")
        .arg(check);
    let run = java.args(["app.jar", "order", "stubs"]).output().unwrap();
    assert!(
        run.status.success(),
        "{}",
        String::from_utf8_lossy(&run.stdout)
    );
}

#[test]
fn a_stub_has_the_real_declaration_and_only_the_members_in_use() {
    let folder = shapes();
    report(&folder, CLIENT_FIRST);
    for (class, part) in [
        (
            "Rule",
            "public interface Rule<T extends Client> extends Predicate<T> {}",
        ),
        (
            "Shape",
            "public sealed interface Shape permits Shape.Circle, Square {",
        ),
        (
            "Shape",
            "public record Circle(double radius, Client owner) implements Shape {",
        ),
        (
            "Square",
            "public non-sealed class Square implements Shape {",
        ),
        (
            "Marked",
            "String[] notes() default {\"a \\\"quoted\\\" note\"};",
        ),
        ("Marked", "@Retention(RetentionPolicy.RUNTIME)"),
        ("Shelf", "public static final int LIMIT = 40000;"),
        (
            "Shelf",
            "static <E extends Object & Comparable<E>> List<E> sorted(E... elements) {",
        ),
        ("Shelf", "T peek() throws IOException {"),
    ] {
        let stub = text(&folder, &format!("stubs/1/shapes/{class}.java"));
        assert!(
            stub.contains(part) && !stub.to_lowercase().contains("unused"),
            "{stub}"
        );
    }
}

#[test]
fn the_real_source_compiles_and_runs_beside_the_stubs_of_unusual_classes() {
    let client = "package game; import other.Answers; public class Client extends Parent {
        @Tag(1) @Tag(2) Answers answers;
        public static void main(String[] words) {
            new Child(); new Base<Integer>(\"\"); new Hand(1, 2); new Point(1).toString(2); new State.Move().play(null);
            System.out.print(Parent.HALF * 2 + \" \" + new Point(1).equals(new Point(1)) + \" \" + new Parent().मूल्य€()); } }";
    let mut others = Files::new().with(
        "other/Answers.java",
        "package other; public class Answers {}",
    );
    for (name, text) in [
        (
            "Parent",
            "class Parent { static final int HALF = 21; int मूल्य€() { return 1; } }",
        ),
        (
            "Base",
            "class Base<T> { Base(T first) {} Base(String name) {} }",
        ),
        (
            "Child",
            "class Child extends Base<Integer> { Child() { super(3); } }",
        ),
        ("Hand", "record Hand(int... cards) {}"),
        (
            "Point",
            "record Point(int x) { public final String toString(int radix) { return null; } }",
        ),
        (
            "State",
            "class State extends Thread { static class Move { void play(Client game) {} } }",
        ),
        (
            "Tag",
            "@java.lang.annotation.Repeatable(Tags.class) @interface Tag { int value(); }",
        ),
        ("Tags", "@interface Tags { Tag[] value(); }"),
    ] {
        others = others.with(
            &format!("game/{name}.java"),
            format!("package game; {text}"),
        );
    }
    let options = ["-g", "-encoding", "UTF-8"];
    let classes = others.with("game/Client.java", client).compile(&options);
    let folder = Files::new().with("app.jar", classes.zip()).write();
    report(
        &folder,
        "order app.jar --tested game.Client --export-stubs stubs",
    );
    let stubs = Files::read(&folder.path().join("stubs/1"));
    let classes = stubs
        .with("game/Client.java", client)
        .compile(&options)
        .write();
    let mut java = Command::new(jdk_tool("java"));
    let run = java
        .arg("-cp")
        .arg(classes.path())
        .arg("game.Client")
        .output();
    assert_eq!(String::from_utf8_lossy(&run.unwrap().stdout), "42 true 0");
}

#[test]
fn a_test_sets_a_stubs_answers() {
    let folder = SHOP.write();
    report(
        &folder,
        "order shop --tested shop.Cart --export-stubs stubs",
    );
    let test = "package shop; public class Main { public static void main(String[] words) {
        Item.Answers.price = (self, arguments) -> 7;
        Till.Answers.BAG = (self, arguments) -> new Item(\"bag\");
        Till.Answers.ring = (self, arguments) -> { ((Cart) arguments[1]).add(100); return null; };
        System.out.print(new Cart(new Till()).buy(\"tea\")); } }";
    let real = Files::fixture("steps").only(|it| it.ends_with("/Cart.java"));
    let sources = Files::read(&folder.path().join("stubs/1")).with_tree("", &real);
    let classes = sources.with("Main.java", test).compile(&[]).write();
    let run = Command::new(jdk_tool("java"))
        .arg("-cp")
        .arg(classes.path())
        .arg("shop.Main")
        .output();
    assert_eq!(run.unwrap().stdout, b"107");
}

#[test]
fn a_stub_that_was_filled_in_is_not_overwritten() {
    let folder = shapes();
    report(&folder, CLIENT_FIRST);
    std::fs::write(folder.path().join("stubs/1/Old.java"), "").unwrap();
    let warning = String::from_utf8(jarlab(&folder, CLIENT_FIRST).stderr).unwrap();
    assert!(
        warning.contains("1 source of an earlier export"),
        "{warning}"
    );
    std::fs::write(folder.path().join("stubs/1/shapes/Rule.java"), "mine").unwrap();
    assert!(refusal(&folder, CLIENT_FIRST).contains("Rule.java differs from the new stub"));
    assert_eq!(text(&folder, "stubs/1/shapes/Rule.java"), "mine");
}

#[test]
fn a_name_that_is_no_identifier_reaches_no_source_and_no_path() {
    let hostile = |bytes: &Vec<u8>, (old, new): (&str, &str)| match bytes
        .windows(old.len())
        .any(|it| it == old.as_bytes())
    {
        true => patched(bytes, old.as_bytes(), new.as_bytes()),
        false => bytes.clone(),
    };
    let changes = [("shapes/Square", "../../../Evil"), ("sorted", "*/x();")];
    let classes = SHAPES.0.iter().map(|it| {
        (
            it.0.clone(),
            changes
                .into_iter()
                .fold(it.1.clone(), |bytes, it| hostile(&bytes, it)),
        )
    });
    let folder = Files::new()
        .with("app.jar", Files(classes.collect()).zip())
        .write();
    let run = jarlab(
        &folder,
        "order app.jar --tested shapes.Client --export-stubs a/b/c/stubs",
    );
    assert!(
        String::from_utf8_lossy(&run.stderr).contains("The stubs lack"),
        "{run:?}"
    );
    for (path, bytes) in Files::read(&folder.path().join("a")).0 {
        let text = String::from_utf8(bytes).unwrap();
        assert!(
            path.starts_with("b/c/stubs/") && !path.contains("Evil"),
            "{path}"
        );
        assert!(!text.contains("../") && !text.contains("x();"), "{text}");
    }
}

#[test]
fn stubs_need_class_files_and_whole_classes() {
    let folder = shapes();
    report(&folder, "order app.jar --export graph.json");
    assert!(
        refusal(&folder, "order graph.json --export-stubs stubs").contains("a graph file has none")
    );
    assert!(
        refusal(&folder, "order app.jar --keep-nested --export-stubs stubs")
            .contains("whole source file")
    );
    assert!(!folder.path().join("stubs").exists());
}

#[test]
fn a_steps_tests_run_on_recorded_stubs_or_say_why_they_cannot() {
    let folder = SHOP.write();
    let step = report(
        &folder,
        "test shop --tested shop.Cart --step 1 --export-stubs stubs",
    );
    assert_eq!(
        step["stubs"],
        json!(["shop.Item", "shop.Refusal", "shop.Till"])
    );
    assert_eq!(
        step["test_classes"][0],
        json!({"name": "shop.CartTest", "first_step": 1})
    );
    let tests = step["tests"].as_array().unwrap().iter();
    let mut outcomes = Vec::from_iter(
        tests.map(|it| format!("{} {} {}", it["method"], it["outcome"], it["message"])),
    );
    outcomes.sort();
    assert_eq!(
        outcomes,
        [
            r#""failsAnyway" "failed" "java.lang.AssertionError: expected:<0> but was:<65>""#,
            r#""getsALambda" "unsupported" "No recorded answer: shop.Till.discount hands over a lambda in shop.Till.""#,
            r#""getsTheSameObjectsAgain" "passed" null"#,
            r#""isCalledBack" "passed" null"#,
            r#""passesARefusalOn" "passed" null"#,
        ]
    );

    // HotSpot runs the exported stubs beside the one real class, and finds the same.
    let exported = Files::read(&folder.path().join("stubs/1"));
    let jars = bundled_jars(&["junit4", "runner"]);
    let own = Files::fixture("steps").only(|it| it.contains("/Cart"));
    let classes = exported
        .clone()
        .with_tree("", &own)
        .with_tree("", &jars)
        .compile(&[]);
    let class_path = classes
        .with_tree("", &exported)
        .with_tree("", &jars)
        .write();
    let mut java = Command::new(jdk_tool("java"));
    java.current_dir(&class_path).args([
        "-cp",
        ".:*",
        "org.junit.runner.JUnitCore",
        "shop.CartTest",
    ]);
    let output = String::from_utf8(java.output().unwrap().stdout).unwrap();
    for part in [
        "Tests run: 5,  Failures: 2",
        ") failsAnyway",
        ") getsALambda",
    ] {
        assert!(output.contains(part), "{output}");
    }
}

#[test]
fn a_step_beyond_the_order_is_refused() {
    let refusal = refusal(&SHOP.write(), "test shop --step 5");
    assert!(
        refusal.contains("The order has the steps 1 to 4, and no step 5."),
        "{refusal}"
    );
}

#[test]
fn a_stub_is_explained_by_its_places_and_the_order_without_it() {
    let folder = Files::new()
        .with_tree("", &SHOP.within("shop/target/classes/"))
        .write();
    let stubs = report(&folder, "order . --explain-stubs")["stubs"].clone();
    let removal = &stubs[0]["removal"];
    assert_eq!(
        (&removal["stubs"], &removal["cost"], &removal["proved"]),
        (&json!(0), &json!(0.0), &json!(true))
    );
    let mentions = removal["mentions"].as_array().unwrap();
    let call = json!({"how": "call", "detail": "Cart.add(int)", "member": "ring(String, Cart, List)", "line": 20});
    assert!(mentions.contains(&call), "{stubs}");
}

#[test]
fn strategies_are_compared_on_each_input_apart() {
    let shop = SHOP.within("shop/target/classes/").zip();
    let folder = Files::new()
        .with("app.jar", SHAPES.zip())
        .with("shop.jar", shop)
        .write();
    let rows = report(
        &folder,
        "order --compare app.jar shop.jar --seeds 2 --seed 7",
    )["rows"]
        .clone();
    let rows = rows.as_array().unwrap();
    let spell = |it: &Value| {
        format!(
            "{} {} {} {}",
            it["input"], it["classes"], it["strategy"], it["seed"]
        )
    };
    assert_eq!(
        Vec::from_iter(rows[4..].iter().map(spell)),
        [
            r#""shop.jar" 4 "optimal" null"#,
            r#""shop.jar" 4 "importance" null"#,
            r#""shop.jar" 4 "qlearning" 7"#,
            r#""shop.jar" 4 "qlearning" 8"#,
        ]
    );
    assert_eq!(rows[0]["cost"], report(&folder, "order app.jar")["cost"]);
}
