use std::path::Path;

use jarlab_fixtures::bundled_jars;
use jarlab_javac::Failure;

use crate::*;

fn deployed(program: &Program, path: &str) -> Option<Vec<u8>> {
    let files = program.deploy().files;
    files
        .into_iter()
        .find(|it| it.0 == path)
        .map(|it| it.1.read().unwrap().into())
}

fn places(report: &Report) -> Vec<(&str, u32, u32)> {
    report
        .errors
        .iter()
        .map(|it| (it.place.as_str(), it.line, it.column))
        .collect()
}

#[test]
fn the_samples_classes_are_those_of_javac_on_hotspot() {
    let sample = Files::read(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/samples/lending-library"),
    );
    let expected = sample
        .clone()
        .with_tree("", &bundled_jars(&["junit5"]))
        .compile(&["-g"]);
    let (program, report) = build(&Files::new().with("sample.zip", sample.zip()));
    let program = program.unwrap();
    assert_eq!(report.caveats(), [""; 0]);
    let (application, tests) = (
        classes(&program, Role::Application),
        classes(&program, Role::Tests),
    );
    assert!(
        tests.iter().any(|it| it.ends_with("Test"))
            && application.iter().all(|it| !it.contains("Test"))
    );
    assert_eq!(application.len() + tests.len(), expected.0.len());
    for class in (0..program.parts().len() as u32).flat_map(|id| program.classes_of(PartId(id))) {
        assert!(
            class.read().unwrap() == expected.get(&format!("{}.class", class.name())),
            "{}",
            class.name()
        );
    }
}

#[test]
fn a_reactor_is_built_in_order_with_its_level_encoding_and_resources() {
    let parent = "<project><artifactId>all</artifactId><version>2.1</version>
        <properties><old>1.7</old><maven.compiler.source>${old}</maven.compiler.source><project.build.sourceEncoding>ISO-8859-1</project.build.sourceEncoding></properties>
        <modules><module>app</module><module>core</module><module>texts</module></modules></project>";
    let app = "<project><parent><artifactId>all</artifactId><version>2.1</version></parent><artifactId>app</artifactId>
        <dependencies><dependency><artifactId>core</artifactId></dependency></dependencies>
        <build><sourceDirectory>${basedir}/code</sourceDirectory>
        <resources><resource><directory>data</directory><filtering>true</filtering><excludes><exclude>*.bak</exclude></excludes></resource></resources>
        <plugins><plugin><artifactId>maven-compiler-plugin</artifactId><configuration><release>17</release><excludes><exclude>**/Draft.java</exclude></excludes></configuration></plugin></plugins></build></project>";
    let project = files(&[
        ("p/pom.xml", parent),
        ("p/app/pom.xml", app),
        // It names the other module's class in full, so no import tells the order.
        (
            "p/app/code/app/Main.java",
            "package app; public record Main(core.Sign sign, rare.Tool tool) {}",
        ),
        ("p/app/code/app/Draft.java", "not Java"),
        (
            "p/app/code/module-info.java",
            "module app { requires absent; }",
        ),
        ("p/app/data/version.txt", "${project.version} ${unknown}"),
        ("p/app/data/old.bak", ""),
        ("p/app/src/site/Snippet.java", "class Snippet {}"),
        ("p/texts/pom.xml", "<project/>"),
        ("p/texts/src/main/resources/hello.txt", "hello"),
        (
            "p/core/pom.xml",
            "<project><parent><artifactId>all</artifactId></parent><artifactId>core</artifactId></project>",
        ),
        (
            "p/core/src/test/java/core/SignTest.java",
            "package core; public class SignTest { @org.junit.Test public void is() {} }",
        ),
        ("p/core/src/test/resources/core/Case.java", "not Java"),
    ]);
    let library = files(&[("Tool.java", "package rare; public class Tool {}")]).compile(&[]);
    let project = project.with(
        "p/core/src/main/java/core/Sign.java",
        b"package core; public class Sign { String is = \"\xa7\"; }",
    );
    let (program, report) = build(
        &Files::new()
            .with("p.zip", project.zip())
            .with("rare-1.0.jar", library.zip()),
    );
    assert_eq!(
        (report.failure, &report.errors, &report.missing),
        (None, &vec![], &vec![])
    );
    assert!(
        report.notes[0].ends_with("p.zip!/p/app/src/site/Snippet.java."),
        "{:?}",
        report.notes
    );

    let program = program.unwrap();
    assert_eq!(
        classes(&program, Role::Application),
        ["app/Main", "core/Sign"]
    );
    assert_eq!(classes(&program, Role::Tests), ["core/SignTest"]);
    assert_eq!(classes(&program, Role::Library), ["rare/Tool"]);
    let file = |path: &str| deployed(&program, &format!("/project/p.zip.d/p/{path}"));
    let (main, sign) = (
        file("app/target/classes/app/Main.class").unwrap(),
        file("core/target/classes/core/Sign.class").unwrap(),
    );
    assert_eq!((main[7], sign[7]), (61, 52));
    assert!(sign.windows(2).any(|it| it == "§".as_bytes()));
    assert_eq!(
        file("app/target/classes/version.txt").unwrap(),
        b"2.1 ${unknown}"
    );
    assert_eq!(file("app/target/classes/old.bak"), None);
    assert_eq!(file("texts/target/classes/hello.txt").unwrap(), b"hello");
    assert_eq!(
        file("core/target/test-classes/core/Case.java").unwrap(),
        b"not Java"
    );
}

#[test]
fn a_hand_in_whose_test_is_broken_keeps_its_application() {
    let utf16: Vec<u8> = "\u{feff}class Wide {}"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let hand_in = files(&[
        (
            "work/model/Till.java",
            "\u{feff}class Till { Screen screen; }",
        ),
        ("work/Empty.java", "// nothing yet"),
        (
            "work/TillTest.java",
            "import org.junit.Test;\r\nclass TillTest {\r\n  /* 😀 */ Gone gone;\r\n}",
        ),
    ]);
    let hand_in = hand_in
        .with(
            "work/view/Screen.JAVA",
            b"class Screen { Till till; } // gr\xfc\xdf",
        )
        .with("work/Wide.java", utf16);
    let (program, report) = build(&hand_in);
    assert_eq!(report.failure, Some(Failure::Tests));
    assert_eq!(places(&report), [("work/TillTest.java", 3, 12)]);
    assert_eq!(
        report.errors[0].halves(),
        Some(("  /* 😀 */ ", "Gone gone;"))
    );
    let program = program.unwrap();
    assert_eq!(
        classes(&program, Role::Application),
        ["Screen", "Till", "Wide"]
    );
    assert_eq!(classes(&program, Role::Tests), [""; 0]);
}

#[test]
fn classes_that_nothing_shows_to_be_outdated_are_kept_and_only_the_rest_is_compiled() {
    let built = files(&[(
        "Till.java",
        "package shop; public class Till { int dropped; }",
    )])
    .compile(&[]);
    let project = files(&[
        ("p/src/main/java/shop/Till.java", "package shop; broken"),
        (
            "p/src/test/java/shop/TillTest.java",
            "package shop; class TillTest { int it = new Till().dropped; }",
        ),
    ]);
    let (program, report) = build(&project.with_tree("p/build/classes/java/main/", &built));
    assert_eq!((report.failure, report.compiled), (None, 1));
    assert_eq!(classes(&program.unwrap(), Role::Tests), ["shop/TillTest"]);
}

#[test]
fn what_cannot_be_compiled_is_refused_with_its_cause() {
    let java = ("p/src/main/java/A.java", "class A {}");
    let deep = "<a>".repeat(100_000);
    for (project, place, line, cause) in [
        (
            files(&[java, ("p/src/main/kotlin/B.kt", "class B")]),
            "p/src/main/kotlin/B.kt",
            0,
            "Only Java",
        ),
        (
            files(&[java, ("p/pom.xml", "<project>\n<build></project>")]),
            "p/pom.xml",
            2,
            "cannot be read as XML",
        ),
        (
            files(&[java, ("p/pom.xml", &deep)]),
            "p/pom.xml",
            1,
            "deeper than the limit",
        ),
        (
            Files::new().with("A.java", b"class A {\n char c = '\xfc'; }"),
            "A.java",
            2,
            "cannot be read as UTF-8",
        ),
    ] {
        let (program, report) = build(&project);
        assert!(program.is_none(), "{report}");
        let error = &report.errors[0];
        assert!(
            (error.place.as_str(), error.line) == (place, line) && error.message.contains(cause),
            "{report}"
        );
    }
}

#[test]
fn exercises_with_one_name_are_compiled_apart_and_an_earlier_release_is_a_library() {
    let earlier = files(&[("Cart.java", "package shop; public class Cart {}")]).compile(&[]);
    let project = files(&[
        (
            "Test/src/shop/Cart.java",
            "package shop; public class Cart {}",
        ),
        ("Test/src/shop/Item.java", "package shop; class Item {}"),
        (
            "Test/src/one/Main.java",
            "class Main { One it; } class One {}",
        ),
        (
            "Test/src/two/Main.java",
            "class Main { Two it; } class Two {}",
        ),
        (
            "Test/test/shop/Fixtures.java",
            "package shop; class Fixtures { Item item; }",
        ),
    ]);
    let (program, report) = build(&Files::new().with(
        "h.zip",
        project.with("Test/lib/shop-0.9.jar", earlier.zip()).zip(),
    ));
    let program = program.unwrap_or_else(|| panic!("{report}"));
    assert_eq!(
        classes(&program, Role::Application),
        ["Main", "Main", "One", "Two", "shop/Cart", "shop/Item"]
    );
    assert_eq!(classes(&program, Role::Tests), ["shop/Fixtures"]);
}

#[test]
fn a_broken_source_refuses_an_application_unless_that_has_its_classes() {
    let broken = files(&[(
        "p/src/shop/Shop.java",
        "package shop; import static org.junit.Assert.assertTrue; class Shop { Gone it; }",
    )]);
    let whole = ("p/src/shop/Cart.java", "package shop; class Cart {}");
    assert_eq!(
        build(&broken.clone().with(whole.0, whole.1)).1.failure,
        Some(Failure::Application)
    );
    let (program, report) = build(&broken.with("shop.jar", files(&[whole]).compile(&[]).zip()));
    assert_eq!(report.failure, Some(Failure::Additions));
    assert_eq!(classes(&program.unwrap(), Role::Application), ["shop/Cart"]);
}

#[test]
fn a_library_that_carries_its_sources_is_not_the_application() {
    for (name, package) in [
        ("mockito-all-1.10.19.jar", "org.mockito"),
        ("rare-1.0.jar", "net.rare"),
    ] {
        let path = format!("{}/Mocks.java", package.replace('.', "/"));
        let source =
            Files::new().with(&path, format!("package {package}; public class Mocks {{}}"));
        let shop = format!("package shop; class Shop {{ {package}.Mocks mocks; }}");
        let project = files(&[("p/src/shop/Shop.java", &shop)]);
        let (program, _) =
            build(&project.with(name, source.compile(&[]).with_tree("", &source).zip()));
        assert_eq!(
            classes(&program.unwrap(), Role::Application),
            ["shop/Shop"],
            "{name}"
        );
    }
}
