//! Annotation processors, on a first build and after an edit.

use std::sync::LazyLock;

use jarlab_fixtures::fetched_jar;
use jarlab_javac::Failure;

use crate::stale_classes::{BUILT, EDITED, Project, WRITTEN, holds};
use crate::*;

const MARK: &str = "Llombok/Generated;";
const CART: &str = "p/src/main/java/shop/Cart.java";
const SIGN: &str = "p/src/main/java/shop/Sign.java";
const GENERATED: &str = "p/target/generated-sources/annotations/";

static DESCRIBER: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let sources = Files::fixture("processor");
    let resources = sources.within("src/main/resources/");
    sources.compile(&[]).with_tree("", &resources).zip()
});

fn jar(coordinates: &str) -> Vec<u8> {
    std::fs::read(fetched_jar(coordinates)).unwrap()
}

fn dependency(coordinates: &str) -> String {
    let [group, name, version] = Vec::from_iter(coordinates.split(':'))[..] else {
        panic!("{coordinates}");
    };
    format!(
        "<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version></dependency>"
    )
}

fn pom(name: &str, dependencies: &[&str], compiler: &str) -> String {
    let dependencies = String::from_iter(dependencies.iter().map(|it| dependency(it)));
    format!(
        "<project><groupId>x</groupId><artifactId>{name}</artifactId><version>1</version><dependencies>{dependencies}</dependencies>
        <build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><configuration>{compiler}</configuration></plugin></plugins></build></project>"
    )
}

fn processor_path(paths: &[&str]) -> String {
    let paths = String::from_iter(paths.iter().map(|it| dependency(it)));
    format!("<annotationProcessorPaths>{paths}</annotationProcessorPaths>")
}

fn described(name: &str, members: &str) -> String {
    format!("package shop; @tool.Described class {name} {{ {members} }}")
}

#[test]
fn the_bundled_lombok_follows_its_settings_and_always_marks_its_members() {
    let (program, report) = build(&files(&[
        (
            "p/lombok.config",
            "lombok.accessors.fluent = true\nlombok.addLombokGeneratedAnnotation = false",
        ),
        (
            "p/Item.java",
            "import lombok.*; @Data @Builder class Item { int price; @SneakyThrows void fail() { val failure = new Exception(); throw failure; } }",
        ),
        (
            "p/Till.java",
            "class Till { int total = Item.builder().price(3).build().price(); }",
        ),
    ]));
    assert_eq!((report.compiled, report.caveats()), (2, vec![]), "{report}");
    let program = program.unwrap();
    assert_eq!(holds(&program, "/Item.class", MARK), Some(true));
    assert_eq!(holds(&program, "/Item.class", "sneakyThrow"), Some(false));
}

#[test]
fn mapstruct_sees_the_members_of_a_lombok_that_is_too_old_to_run() {
    let path = [
        "org.mapstruct:mapstruct-processor:1.6.3",
        "org.projectlombok:lombok:1.18.30",
        "org.projectlombok:lombok-mapstruct-binding:0.2.0",
    ];
    let needs = ["org.mapstruct:mapstruct:1.6.3", path[1]];
    let mut project = files(&[
        (
            "p/pom.xml",
            &pom(
                "shop",
                &needs,
                &format!("<release>17</release>{}", processor_path(&path)),
            ),
        ),
        (
            CART,
            "package shop; @lombok.Data public class Cart { int total; }",
        ),
        (
            SIGN,
            "package shop; @lombok.Data public class Sign { int total; }",
        ),
        (
            "p/src/main/java/shop/Signs.java",
            "package shop; @org.mapstruct.Mapper public interface Signs { Sign of(Cart cart); }",
        ),
    ]);
    for coordinates in path.into_iter().chain([needs[0]]) {
        let name = coordinates.split_once(':').unwrap().1.replace(':', "-");
        project = project.with(&format!("p/lib/{name}.jar"), jar(coordinates));
    }
    let (program, report) = build(&project);
    assert_eq!(report.caveats(), [""; 0], "{report}");
    let program = program.unwrap();
    assert_eq!(
        holds(
            &program,
            "p/target/classes/shop/SignsImpl.class",
            "setTotal"
        ),
        Some(true)
    );
    assert_eq!(
        holds(
            &program,
            &format!("{GENERATED}shop/SignsImpl.java"),
            "getTotal"
        ),
        Some(true)
    );
}

#[test]
fn a_module_is_the_processor_of_another_and_of_its_tests() {
    let compiler = format!(
        "<compilerArgs><arg>-Atitle=all</arg></compilerArgs>{}",
        processor_path(&["x:tool:1"])
    );
    let project = files(&[
        (
            "p/pom.xml",
            "<project><modules><module>shop</module><module>tool</module></modules></project>",
        ),
        ("p/tool/pom.xml", &pom("tool", &[], "")),
        ("p/shop/pom.xml", &pom("shop", &["x:tool:1"], &compiler)),
        (
            "p/shop/src/main/java/shop/Cart.java",
            &described("Cart", "String names = CartFields.names();"),
        ),
        (
            "p/shop/src/test/java/shop/CartTest.java",
            &described("CartTest", "int probe;"),
        ),
    ]);
    let (program, report) = build(&project.with_tree("p/tool/", &Files::fixture("processor")));
    assert_eq!(report.caveats(), [""; 0], "{report}");
    let program = program.unwrap();
    assert_eq!(
        classes(&program, Role::Tests),
        ["shop/CartTest", "shop/CartTestFields"]
    );
    assert_eq!(
        holds(
            &program,
            "shop/target/classes/described.txt",
            "all[shop.Cart]"
        ),
        Some(true)
    );
}

#[test]
fn a_processor_that_breaks_is_left_out_and_one_that_refuses_a_source_is_heard() {
    let with = |name: &str| {
        let project = Files::new().with(&format!("p/{name}.java"), described(name, ""));
        build(&project.with("p/lib/tool.jar", &*DESCRIBER))
    };
    for (name, cause) in [("Throwing", "out of ink"), ("Exiting", "System.exit(3)")] {
        let (program, report) = with(name);
        assert_eq!(
            classes(&program.unwrap(), Role::Application),
            [format!("shop/{name}")]
        );
        assert!(
            report.notes[0].contains("tool.Describer") && report.notes[0].contains(cause),
            "{report}"
        );
    }
    let (_, report) = with("Refused");
    let error = &report.errors[0];
    assert_eq!(
        (report.failure, error.place.as_str(), error.message.as_str()),
        (
            Some(Failure::Application),
            "p/Refused.java",
            "beyond description"
        )
    );
}

#[test]
fn a_wrapper_and_a_processor_that_nothing_uses_need_no_note() {
    let project = files(&[
        ("p/pom.xml", "<project/>"),
        (
            "p/.mvn/wrapper/MavenWrapperDownloader.java",
            "class MavenWrapperDownloader {}",
        ),
        (CART, "package shop; class Cart {}"),
    ]);
    let (program, report) = build(&project.with("p/lib/tool.jar", &*DESCRIBER));
    assert_eq!((report.compiled, report.caveats()), (1, vec![]));
    assert_eq!(holds(&program.unwrap(), "described.txt", ""), None);
}

/// As Maven leaves it, but without the processor's JAR.
fn built_with_describer() -> Project {
    let sources = files(&[
        (
            "p/pom.xml",
            &pom("shop", &[], &processor_path(&["x:tool:1"])),
        ),
        (
            "p/src/main/java/tool/Described.java",
            "package tool; public @interface Described {}",
        ),
        (CART, &described("Cart", "int total;")),
        (SIGN, &described("Sign", "int size;")),
        ("p/src/main/java/shop/Till.java", &described("Till", "")),
    ]);
    let generated = ["Cart", "Sign", "Till"]
        .iter()
        .fold(Files::new(), |all, name| {
            let text = format!("package shop; class {name}Fields {{ {name} earlier; }}");
            all.with(&format!("{GENERATED}shop/{name}Fields.java"), text)
        });
    let classes = sources.clone().with_tree("", &generated).compile(&["-g"]);
    let outputs = generated.with_tree(
        "p/target/classes/",
        &classes.with("described.txt", "earlier"),
    );
    Project(Vec::new())
        .with_all(&sources, WRITTEN)
        .with_all(&outputs, BUILT)
}

#[test]
fn an_edit_has_all_that_was_generated_written_anew() {
    let built = built_with_describer().with("p/lib/tool-1.jar", &*DESCRIBER, WRITTEN);
    assert_eq!(built.plan(), None);
    let edited = built
        .without(SIGN)
        .with(CART, described("Cart", "int total, tip;"), EDITED);
    let (program, report) = edited.build();
    assert!(
        report.failure.is_none() && !report.has_unchecked_classes,
        "{report}"
    );
    let program = program.unwrap();
    assert_eq!(
        classes(&program, Role::Application),
        [
            "shop/Cart",
            "shop/CartFields",
            "shop/Till",
            "shop/TillFields",
            "tool/Described"
        ]
    );
    assert_eq!(
        holds(&program, "/CartFields.class", "total, tip"),
        Some(true)
    );
    assert_eq!(
        holds(&program, "/CartFields.java", "total, tip"),
        Some(true)
    );
    assert_eq!(holds(&program, "/SignFields.java", ""), None);
    assert_eq!(
        holds(&program, "/described.txt", "[shop.Cart, shop.Till]"),
        Some(true)
    );
}

#[test]
fn what_a_missing_processor_generated_stays_and_is_named_if_it_may_be_outdated() {
    let edited = built_with_describer().with(CART, described("Cart", "long total;"), EDITED);
    let (program, report) = edited.build();
    assert!(
        report.has_unchecked_classes && report.notes[0].contains("CartFields.java"),
        "{report}"
    );
    assert_eq!(report.missing, ["x:tool:1"]);
    assert_eq!(
        holds(&program.unwrap(), "/CartFields.class", "earlier"),
        Some(true)
    );
}

#[test]
fn classes_in_which_lombok_left_no_mark_are_compiled_again() {
    let sources = files(&[(CART, "package shop; @lombok.Data class Cart { int total; }")]);
    let built = |settings: &str| {
        let lombok = jar("org.projectlombok:lombok:1.18.42");
        let inputs = sources
            .clone()
            .with("p/lombok.config", settings)
            .with("lombok.jar", lombok);
        let classes =
            Files::new().with_tree("p/target/classes/", &inputs.compile(&["-g", "-proc:full"]));
        Project(Vec::new())
            .with_all(&sources, WRITTEN)
            .with_all(&classes, BUILT)
    };
    assert_eq!(built("").plan(), None);
    let (program, report) = built("lombok.addLombokGeneratedAnnotation = false").build();
    assert_eq!(report.caveats(), [""; 0], "{report}");
    assert_eq!(holds(&program.unwrap(), "/Cart.class", MARK), Some(true));
}
