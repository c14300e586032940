use jarlab_fixtures::Files;
use jarlab_program::Role;

use crate::*;

fn jar(prefixes: &[&str]) -> Vec<u8> {
    classes(prefixes).zip()
}

#[test]
fn a_built_maven_project_is_told_apart_zipped_or_not() {
    let stale = classes(&["shop/Cart$", "shop/Item"]).with("shop/Cart.class", cart("stale"));
    let shaded = shop().with_tree("", &classes(&["com/google/common"]));
    let project = file("p/.mvn/wrapper/maven-wrapper.jar", jar(&["net/rare"]))
        .with("p/core/src/main/java/shop/Cart.java", "")
        .with("p/core/src/test/java/shop/CartTest.java", "")
        .with("p/core/src/test/resources/broken.jar", "junk")
        .with_tree("p/core/bin/", &stale)
        .with("p/core/target/core-1.jar", shaded.zip())
        .with("p/core/target/original-core-1.jar", stale.zip())
        .with(
            "p/core/target/core-1-sources.jar",
            file("shop/Cart.java", "").zip(),
        )
        .with(
            "p/core/target/core-1-javadoc.jar",
            file("index.html", "").zip(),
        )
        .with("p/core/target/core-1-tests.jar", shop_tests().zip())
        .with("p/core/target/dependency/rare.jar", jar(&["net/rare"]))
        .with_tree("p/core/target/classes/", &shop())
        .with_tree("p/core/target/test-classes/", &shop_tests())
        .with("p/core/target/test-classes/broken.jar", "junk")
        .with_tree("p/pay/target/classes/", &classes(&["billing"]));
    let expected = [
        "application p/core/target/classes",
        "application p/pay/target/classes",
        "ignored p/.mvn/wrapper/maven-wrapper.jar",
        "ignored p/core/bin",
        "ignored p/core/target/core-1-tests.jar",
        "ignored p/core/target/core-1.jar",
        "ignored p/core/target/original-core-1.jar",
        "library p/core/target/core-1.jar!/com/google/common",
        "library p/core/target/dependency/rare.jar",
        "sources p/core/src/main/java",
        "sources p/core/src/test/java",
        "sources p/core/target/core-1-sources.jar",
        "tests p/core/target/test-classes",
    ];
    for program in [open(&project), open(&file("p.zip", project.zip()))] {
        let parts: Vec<_> = parts(&program)
            .iter()
            .map(|it| it.replace("p.zip!/", ""))
            .collect();
        assert_eq!(parts, expected);
        assert_eq!(
            application(&program),
            [&["billing/Invoice"][..], &SHOP].concat()
        );
        assert_eq!(program.warnings(), []);
    }
}

#[test]
fn each_tools_output_folders_are_known() {
    for (main, tests) in [
        ("lib/build/classes/java/main", "lib/build/classes/java/test"),
        (
            "p/build/classes/kotlin/main",
            "p/build/classes/kotlin/integrationTest",
        ),
        ("p/out/production/test", "p/out/test/test"),
        ("p/bin/main", "p/bin/test"),
        ("p/build/classes", "p/build/test/classes"),
        ("src", "test"),
    ] {
        let project = file("p/gradle/wrapper/gradle-wrapper.jar", jar(&["net/rare"]))
            .with_tree(&format!("{main}/"), &shop())
            .with_tree(&format!("{tests}/"), &shop_tests());
        let program = open(&project);
        assert_is_the_shop(&program);
        assert!(
            parts(&program).contains(&format!("tests {tests}")),
            "{tests}"
        );
    }
}

#[test]
fn tools_within_a_built_project_are_not_its_application() {
    let agent = "p/build/tmp/expandedArchives/agent";
    let project = file("p/tools/checker.jar", jar(&["Blood"]))
        .with(&format!("{agent}/agent.jar"), jar(&["net/rare"]))
        .with_tree(&format!("{agent}/"), &classes(&["billing"]))
        .with_tree("p/build/classes/java/main/", &shop());
    assert_is_the_shop(&open(&project));
    assert_is_the_shop(&open(&file("p.zip", project.zip())));

    let beside = open(&project.with("billing.jar", jar(&["billing"])));
    assert!(application(&beside).contains(&"billing/Invoice"));
}

#[test]
fn a_fat_jar_beside_its_class_folder_adds_nothing_to_the_application() {
    let fat = shop().with_tree("", &classes(&["net/rare", "billing", "Foo", "Blood"]));
    let project =
        file("p/build/libs/p-all.jar", fat.zip()).with_tree("p/build/classes/java/main/", &shop());
    assert_is_the_shop(&open(&project));
}

#[test]
fn an_application_is_told_from_its_tests_and_their_libraries() {
    for tests in ["shop-tests.jar", "checks.jar"] {
        let dropped = file("junit.jar", jar(&["org/junit"]))
            .with("matchers.jar", jar(&["org/hamcrest"]))
            .with(tests, shop_tests().zip())
            .with("shop.jar", shop().zip());
        let expected = [
            "application shop.jar",
            "library junit.jar",
            "library matchers.jar",
            &format!("tests {tests}"),
        ];
        assert_eq!(parts(&open(&dropped)), expected);
    }
}

#[test]
fn a_library_or_tests_alone_are_the_application() {
    for (name, prefix) in [
        ("junit.jar", "org/junit"),
        ("x.jar", "com/google"),
        ("lib/rare.jar", "net/rare"),
        ("shop-tests.jar", "shop/CartTest"),
    ] {
        assert_eq!(
            parts(&open(&file(name, jar(&[prefix])))),
            [format!("application {name}")]
        );
    }
    let program =
        open(&file("guava.jar", jar(&["com/google"])).with("junit.jar", jar(&["org/junit"])));
    assert_eq!(
        parts(&program),
        ["application guava.jar", "library junit.jar"]
    );
}

#[test]
fn a_distribution_has_its_application_among_the_libraries() {
    let lib =
        file("lib/guava.jar", jar(&["com/google"])).with("lib/shop-core-1.0.jar", shop().zip());
    assert_is_the_shop(&open(&lib));
    let distribution = lib
        .with("lib/rare.jar", jar(&["net/rare"]))
        .with("examples/Demo.java", "");
    assert_is_the_shop(&open(&file("shop-1.0.zip", distribution.zip())));
}

#[test]
fn a_classroom_folder_has_its_tests_beside_its_classes() {
    let folder = Files::new()
        .with_tree("lab/", &classes(&["Foo", "Blood", "shop/Cart"]))
        .with("lab/Foo.java", "");
    let program = open(&folder);
    assert_eq!(
        application(&program),
        ["Blood", "BloodTest", "Foo", "shop/Cart", "shop/Cart$Line"]
    );
    assert_eq!(parts(&program), ["application lab", "tests lab (tests)"]);
    assert_eq!(
        (program.parts()[0].sources, program.parts()[1].classes),
        (1, 3)
    );
}

#[test]
fn a_stated_role_beats_inference() {
    let dropped = [
        inputs(
            &file("lib/junit.jar", jar(&["org/junit"])),
            Some(Role::Application),
        ),
        inputs(
            &file("home/.gradle/caches/shop.jar", shop().zip()),
            Some(Role::Library),
        ),
        inputs(
            &Files::new().with_tree("classes/", &classes(&["billing"])),
            Some(Role::Tests),
        ),
        inputs(
            &file(
                "web.war",
                file("WEB-INF/lib/rare.jar", jar(&["net/rare"])).zip(),
            ),
            Some(Role::Application),
        ),
    ];
    assert_eq!(
        parts(&Program::open(&dropped.concat()).unwrap()),
        [
            "application lib/junit.jar",
            "library home/.gradle/caches/shop.jar",
            "library web.war!/WEB-INF/lib/rare.jar",
            "tests classes"
        ]
    );
}

#[test]
fn exported_mutants_are_ignored_beside_their_original_and_open_alone() {
    let mutant = file("shop/Cart.class", cart("other"));
    let exports = Files::new()
        .with_tree("p/mutants/a0123456789ab/", &mutant)
        .with("p/jars/m9876543210zy.jar", mutant.zip());
    let program = open(&exports.clone().with_tree("p/target/classes/", &shop()));
    assert_is_the_shop(&program);
    assert_eq!(
        parts(&program),
        [
            "application p/target/classes",
            "ignored p/jars/m9876543210zy.jar",
            "ignored p/mutants/a0123456789ab"
        ]
    );
    assert!(!open(&exports.with("p/src/shop/Cart.java", "")).has_classes());
    assert_eq!(
        application(&open(&file("m9876543210zy.jar", mutant.zip()))),
        ["shop/Cart"]
    );
}

#[test]
fn a_missing_class_is_the_projects_own_by_its_package() {
    let own = jarlab_program::OwnPackages::of(&open(&file(
        "app.jar",
        classes(&["shop/Item", "net/rare"]).zip(),
    )));
    for (class, is_own) in [
        ("shop.Gone", true),
        ("shop.till.Gone", true),
        ("net.rare.parts.Gone", true),
        ("net.other.Gone", false),
        ("org.mockito.Mockito", false),
        ("Gone", true),
        ("model.Gone", true),
        ("lombok.Gone", false),
        ("reactor.core.Gone", false),
        ("javax.persistence.Gone", false),
    ] {
        assert_eq!(own.would_hold(class), is_own, "{class}");
    }
}
