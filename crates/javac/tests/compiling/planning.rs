use std::collections::BTreeMap;
use std::sync::LazyLock;

use jarlab_javac::{Layout, Options};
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
fn each_build_tells_its_level_and_encoding() {
    let options = |level, encoding: &str, parameters| Options {
        level,
        encoding: encoding.to_owned(),
        parameters,
    };
    let endless = "<project><properties><a>${a}${a}</a><maven.compiler.release>${a}</maven.compiler.release><maven.compiler.source>11</maven.compiler.source></properties></project>";
    let boot = "\u{feff}<project xmlns='x'><name>&oslash;</name><parent><artifactId>spring-boot-starter-parent</artifactId></parent><properties><java.version> 21 </java.version></properties></project>";
    let toolchain = "java { toolchain { languageVersion.set(JavaLanguageVersion.of(17)) } }\ntasks.compileJava { options.encoding = \"GBK\" }";
    let class_path = r#"<classpath><classpathentry kind="src" path="/other"/><classpathentry kind="src" path="code"/></classpath>"#;
    let (usual, own) = ("p/src/main/java/A.java", "p/code/A.java");
    for (source, build, expected) in [
        (usual, files(&[]), Options::default()),
        (
            own,
            files(&[(
                "p/nbproject/project.properties",
                "javac.source=1.8\nsource.encoding = windows-1252",
            )]),
            options(8, "windows-1252", false),
        ),
        (
            usual,
            files(&[("p/pom.xml", endless)]),
            options(11, "UTF-8", false),
        ),
        (
            usual,
            files(&[("p/pom.xml", boot)]),
            options(21, "UTF-8", true),
        ),
        (
            usual,
            files(&[(
                "p/build.gradle",
                "sourceCompatibility = JavaVersion.VERSION_1_8",
            )]),
            options(8, "UTF-8", false),
        ),
        (
            usual,
            files(&[("p/build.gradle.kts", toolchain)]),
            options(17, "GBK", false),
        ),
        (
            own,
            files(&[
                ("p/.classpath", class_path),
                (
                    "p/.settings/org.eclipse.jdt.core.prefs",
                    "org.eclipse.jdt.core.compiler.source=1.8\r\n",
                ),
                (
                    "p/.settings/org.eclipse.core.resources.prefs",
                    "encoding/<project>=Cp1252\r\n",
                ),
            ]),
            options(8, "Cp1252", false),
        ),
    ] {
        assert_eq!(
            Layout::of(&open(&build.with(source, ""))).options_for(source),
            expected
        );
    }
    assert_eq!(options(8, "Cp1252", false).decode(b"\x80"), "€");
    assert_eq!(options(8, "ISO8859_1", false).decode(b"\x80"), "\u{80}");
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

#[test]
fn surefires_settings_count_as_far_as_all_tested_modules_share_them() {
    let surefire = |settings: &str| {
        format!(
            "<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>{settings}</configuration></plugin></plugins></build>"
        )
    };
    let shared = surefire(
        "<excludes><exclude>**/perf/*.java, %regex[.*]</exclude></excludes><systemPropertyVariables><mode>${project.artifactId}</mode><tries>2</tries><key>${secret}</key></systemPropertyVariables>",
    );
    let child = |name: &str, own: &str| {
        format!(
            "<project><parent><artifactId>all</artifactId></parent><artifactId>{name}</artifactId>{}</project>",
            surefire(own)
        )
    };
    let project = files(&[
        (
            "p/pom.xml",
            &format!(
                "<project><artifactId>all</artifactId><modules><module>a</module><module>b</module></modules>{shared}</project>"
            ),
        ),
        (
            "p/a/pom.xml",
            &child(
                "a",
                "<environmentVariables><STAGE>test</STAGE></environmentVariables>",
            ),
        ),
        ("p/a/src/test/java/ATest.java", ""),
        ("p/b/pom.xml", &child("b", "")),
    ]);
    let pairs = |map: &BTreeMap<String, String>| {
        Vec::from_iter(map.iter().map(|(key, value)| format!("{key}={value}")))
    };
    let alone = Layout::of(&open(&project)).surefire;
    assert_eq!(pairs(&alone.properties), ["mode=a", "tries=2"]);
    assert_eq!(pairs(&alone.environment), ["STAGE=test"]);
    let both = Layout::of(&open(&project.with("p/b/src/test/java/BTest.java", ""))).surefire;
    assert_eq!(both.excludes, ["**/perf/*.java"]);
    assert_eq!(pairs(&both.properties), ["tries=2"]);
    assert!(both.environment.is_empty());
}
