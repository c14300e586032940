//! `jarlab mutate --suggest`: the tests that it writes, and what they do on HotSpot.

mod support;

use std::process::Command;

use jarlab_fixtures::{Files, bundled_jars, jdk_tool};
use serde_json::Value;
use tempfile::TempDir;

const TEST: &str = "src/test/java/shop/BasketTest.java";
const SUGGESTED: &str = "shop/BasketSuggestedTest.java";
const JUPITER_ASSERTION: &str = "org.junit.jupiter.api.Assertions.assertNotNull";
const JUPITER_TEST: &str = "org.junit.jupiter.api.Test";

/// Runs one test method, and exits with 1 if it throws.
const LAUNCHER: &str = "public class Launcher { public static void main(String[] tests) throws Exception { for (String test : tests) {
    var make = Class.forName(test.split(\"#\")[0]).getDeclaredConstructor(); make.setAccessible(true);
    var method = make.getDeclaringClass().getDeclaredMethod(test.split(\"#\")[1]); method.setAccessible(true);
    method.invoke(make.newInstance()); } } }";

struct Run {
    folder: TempDir,
    libraries: Files,
    mutants: Vec<Value>,
}

impl Run {
    /// `changes` are made to the project's one test.
    fn of(changes: &[(&str, &str)], packs: &[&str], options: &str) -> Run {
        let sources = Files::fixture("suggestions");
        let test = String::from_utf8_lossy(sources.get(TEST)).into_owned();
        let test = changes
            .iter()
            .fold(test, |text, it| text.replace(it.0, it.1));
        let (sources, libraries) = (
            sources.only(|it| it != TEST).with(TEST, test),
            bundled_jars(packs),
        );
        let classes = sources.clone().with_tree("", &libraries).compile(&["-g"]);
        let is_test = |path: &str| path.contains("Test");
        let project = sources
            .with_tree("target/classes/", &classes.only(|it| !is_test(it)))
            .with_tree("target/test-classes/", &classes.only(is_test));
        let mut run = Run {
            folder: Files::new().with_tree("shop/", &project).write(),
            libraries,
            mutants: Vec::new(),
        };
        run.suggest(options);
        run
    }

    fn suggest(&mut self, options: &str) {
        let arguments = format!(
            "mutate shop --json --operators classic --suggest new --export-classes mutants {options}"
        );
        let mut command = support::command();
        let output = command
            .current_dir(&self.folder)
            .args(arguments.split_whitespace())
            .output()
            .unwrap();
        let report: Value =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        self.mutants = report["mutants"].as_array().unwrap().clone();
    }

    fn written(&self) -> Files {
        Files::read(&self.folder.path().join("new"))
    }

    fn source(&self) -> String {
        String::from_utf8(self.written().get(SUGGESTED).to_vec()).unwrap()
    }

    fn helped(&self) -> impl Iterator<Item = (&Value, &str)> {
        self.mutants
            .iter()
            .filter_map(|it| Some((it, it["suggested_test"].as_str()?)))
    }

    fn check_on_hotspot(&self) {
        let application = Files::read(&self.folder.path().join("shop/src/main/java"));
        let sources = self
            .written()
            .with("Launcher.java", LAUNCHER)
            .with_tree("", &application);
        let classes = sources
            .with_tree("", &self.libraries)
            .compile(&[])
            .with_tree("", &self.libraries)
            .write();
        let passes = |mutant: &str, tests: &[&str]| {
            let folders = [
                self.folder.path().join("mutants").join(mutant),
                classes.path().to_owned(),
            ];
            let jars = self.libraries.0.iter().map(|it| classes.path().join(&it.0));
            let class_path = std::env::join_paths(folders.into_iter().chain(jars)).unwrap();
            let mut java = Command::new(jdk_tool("java"));
            java.arg("-cp")
                .arg(class_path)
                .arg("Launcher")
                .args(tests)
                .output()
                .unwrap()
                .status
                .success()
        };
        assert!(
            passes("none", &Vec::from_iter(self.helped().map(|it| it.1))),
            "{}",
            self.source()
        );
        for (mutant, test) in self.helped() {
            assert!(
                !passes(mutant["id"].as_str().unwrap(), &[test]),
                "{test} passes on {mutant}"
            );
        }
    }
}

#[test]
fn each_mutant_gets_the_smallest_addition_that_kills_it_unless_that_would_depend_on_the_computer() {
    let mut run = Run::of(&[], &["junit5", "runner"], "");
    for mutant in run
        .mutants
        .iter()
        .filter(|it| it["verdict"] == "survived" || it["verdict"] == "not_covered")
    {
        assert_eq!(
            mutant["suggested_test"].is_string(),
            mutant["class"].as_str().unwrap().starts_with("shop.Basket"),
            "{mutant}"
        );
    }
    let explanation = |method: &str, operator: &str| {
        let (mutant, _) = run
            .helped()
            .find(|it| it.0["method"] == method && it.0["operator"] == operator)
            .unwrap();
        mutant["suggestion"].as_str().unwrap()
    };
    assert_eq!(
        explanation("add", "math"),
        "An assertion is missing: BasketTest#testAdding already makes such calls. On the original, basket.cents() gives 250. On the mutant it gives -250."
    );
    assert!(
        explanation("add", "boundary").starts_with("An input is missing: BasketTest#testAdding")
    );
    assert!(
        explanation("firstByte", "return_zero")
            .contains("(\"milk\".getBytes(\"UTF-8\"))) gives 109")
    );
    assert!(explanation("euros", "negation").starts_with("A call is missing."));
    assert!(
        explanation("pay", "math").contains("throws Basket$Shortfall, whose getCents() gives ")
    );
    let source = run.source();
    assert!(source.contains(", thrown.getCents());"), "{source}");
    let test = "\n  @Test\n  void addThenCentsGives250() throws Exception {\n    Basket basket = new Basket();\n    basket.add(\"tea\", 250);\n    assertEquals(250, basket.cents());\n  }\n";
    assert!(
        source.contains(test) && source.contains(", 73000);") && source.is_ascii(),
        "{source}"
    );
    run.check_on_hotspot();

    let (path, edited) = (
        run.folder.path().join("new").join(SUGGESTED),
        source.clone() + "// Checked.\n",
    );
    std::fs::write(path, &edited).unwrap();
    run.suggest("--targets Basket --jobs 1");
    assert_eq!(run.source(), edited);
    let second = run.written().get("shop/BasketSuggested2Test.java").to_vec();
    assert_eq!(
        String::from_utf8(second).unwrap(),
        source.replace("Suggested", "Suggested2")
    );
}

#[test]
fn tests_are_written_for_junit_3() {
    let changes = [
        ("import static org", "// import static org"),
        (JUPITER_TEST, "junit.framework.TestCase"),
        ("class BasketTest", "class BasketTest extends TestCase"),
        ("@Test", "// None."),
    ];
    let run = Run::of(&changes, &["junit4", "runner"], "--targets Basket");
    assert!(
        run.source()
            .contains("  public void testAddThenCentsGives250() throws Exception {"),
        "{}",
        run.source()
    );
    run.check_on_hotspot();
}

#[test]
fn tests_are_written_for_junit_4_with_assertj() {
    let changes = [
        (
            JUPITER_ASSERTION,
            "org.assertj.core.api.Assertions.assertThat",
        ),
        (JUPITER_TEST, "org.junit.Test"),
        ("assertNotNull(basket)", "assertThat(basket).isNotNull()"),
    ];
    let run = Run::of(
        &changes,
        &["junit4", "runner", "assertj-core", "byte-buddy"],
        "--targets Basket",
    );
    assert!(
        run.source()
            .contains("assertThat(basket.cents()).isEqualTo(250);"),
        "{}",
        run.source()
    );
    run.check_on_hotspot();
}
