//! Dependencies in their notations, and their versions.

use bytes::Bytes;
use futures::FutureExt;
use jarlab_builds::libraries::{Artifact, Source, gather};

use crate::*;

#[test]
fn every_notation_gives_its_library() {
    let module = followed(groovy(
        "def one = '1'
        String two = \"2\"
        ext.three = findProperty('absent') ?: '3'
        dependencies {
            implementation \"o:a:$one\", 'o:b:' + two
            api group: 'o', name: 'c',
                version: three
            runtimeOnly(['o:d:4', 'o:e:5@jar'])
            testImplementation('o:f') { version { strictly '6' } }
            add('testRuntimeOnly', 'o:g:7')
            implementation fileTree(dir: 'libs', include: ['*.jar'])
            checkstyle 'o:linter:1'
        }",
    ));
    assert_eq!(
        libraries(&module.runtime),
        ["a:1", "b:2", "c:3", "d:4", "e:5", "f:6", "g:7"]
    );
    let script = "val one: String by project
        val two by extra(\"2\")
        extra[\"three\"] = \"3\"
        fun DependencyHandler.own(name: String) = implementation(\"o:$name:4\")
        dependencies {
            implementation(group = \"o\", name = \"a\", version = one)
            listOf(\"b\").forEach { api(\"o:$it:$two\") }
            testImplementation(\"o:c:${property(\"three\")}\")
            own(\"d\")
        }";
    let module = followed(crate::module(&[
        ("build.gradle.kts", script),
        ("gradle.properties", "one=1"),
    ]));
    assert_eq!(libraries(&module.runtime), ["a:1", "b:2", "c:3", "d:4"]);
}

#[test]
fn configurations_decide_the_class_paths() {
    let module = followed(groovy(
        "plugins { id 'io.freefair.lombok' version '8' }
        lombok { version = '9' }
        configurations {
            shaded
            implementation.extendsFrom shaded
            compileOnly { extendsFrom annotationProcessor }
            all*.exclude module: 'gone'
        }
        dependencies {
            shaded 'o:shaded:1'
            implementation 'o:gone:1'
            annotationProcessor 'o:processor:1'
            testImplementation 'o:tests:1'
        }",
    ));
    let [application, tests] = &module.halves;
    assert_eq!(
        libraries(&application.needs),
        ["lombok:9", "processor:1", "shaded:1"]
    );
    assert_eq!(libraries(&module.runtime), ["shaded:1", "tests:1"]);
    assert_eq!(
        libraries(application.processor_path.as_ref().unwrap()),
        ["lombok:9", "processor:1"]
    );
    assert_eq!(
        libraries(tests.processor_path.as_ref().unwrap()),
        ["lombok:9"]
    );
}

#[test]
fn kotlins_delegates_and_features_name_configurations() {
    let module = followed(kotlin(
        r#"val implementation by configurations
        val own by configurations.creating
        implementation.extendsFrom(own)
        java { registerFeature("more") { usingSourceSet(sourceSets["main"]) } }
        dependencies { own("o:a:1") { isTransitive = false }; "moreApi"("o:b:2") }"#,
    ));
    assert_eq!(libraries(&module.halves[0].needs), ["a:1", "b:2"]);
}

#[test]
fn catalogs_give_libraries_bundles_and_versions() {
    let catalog = "[versions]\nmy-v = '1'\njava = '17'
        [libraries]\na-b = { module = 'o:a', version.ref = 'my-v' }\na = { group = 'o', name = 'b', version = { strictly = '2' } }\nc_d = 'o:c:3'
        [bundles]\nboth = ['a', 'c_d']
        [plugins]\nboot = { id = 'org.springframework.boot', version = '3' }";
    let settings = "dependencyResolutionManagement { versionCatalogs { own { version('v', '4'); library('d', 'o', 'd').versionRef('v') } } }";
    let script = "plugins { alias(libs.plugins.boot) }
        java.toolchain.languageVersion.set(JavaLanguageVersion.of(libs.versions.java.get().toInt()))
        dependencies { api(libs.a.b); api(libs.bundles.both); api(own.d) }";
    let module = followed(module(&[
        ("gradle/libs.versions.toml", catalog),
        ("settings.gradle", settings),
        ("build.gradle.kts", script),
    ]));
    assert_eq!(libraries(&module.runtime), ["a:1", "b:2", "c:3", "d:4"]);
    assert!(module.halves[0].options.level == 17 && module.halves[0].options.parameters);
}

#[test]
fn fixtures_and_platforms_of_other_projects_bring_what_they_have() {
    let layout = layout(&[
        (
            "settings.gradle.kts",
            "include(\"app\", \"my-core\", \"bom\")",
        ),
        (
            "bom/build.gradle.kts",
            "dependencies { constraints { api(\"o:a:1\") } }",
        ),
        (
            "my-core/build.gradle.kts",
            "dependencies { testFixturesApi(\"o:fixture:2\"); testImplementation(\"o:private:1\") }",
        ),
        ("my-core/src/testFixtures/java/F.java", ""),
        (
            "app/build.gradle.kts",
            "dependencies { api(platform(project(\":bom\"))); api(\"o:a\"); testImplementation(testFixtures(projects.myCore)) }",
        ),
        ("app/src/main/java/A.java", ""),
    ]);
    let app = followed(at(&layout, "app").clone());
    assert_eq!(libraries(&app.runtime), ["a:1", "fixture:2"]);
    assert_eq!(app.runtime.modules, [("p/my-core/".to_owned(), true)]);
}

#[test]
fn a_dependency_that_is_not_plain_is_named_and_makes_the_needs_inexact() {
    let module = groovy("dependencies {\n api lookUp()\n if (decide()) api 'o:a:1'\n}");
    assert_eq!(libraries(&module.runtime), ["a:1"]);
    assert!(!module.runtime.is_exact);
    assert_eq!(
        module.unhonoured,
        [
            "The setting dependencies.api in build.gradle, line 2, is not followed here.",
            "The setting dependencies.api in build.gradle, line 3, depends on a condition that only Gradle can decide."
        ]
    );
}

/// Every bill manages `a` and `b` in its own version, and `a` needs `b` in version 5.
struct Poms;

impl Source for Poms {
    async fn versions(&self, _: &Artifact) -> Vec<String> {
        Vec::new()
    }

    async fn read(&self, artifact: &Artifact) -> Option<Bytes> {
        let on = |name, version| {
            format!(
                "<dependency><groupId>o</groupId><artifactId>{name}</artifactId><version>{version}</version></dependency>"
            )
        };
        let content = match (artifact.name.as_str(), artifact.extension.as_str()) {
            ("a", "pom") => format!("<dependencies>{}</dependencies>", on("b", "5")),
            ("bom" | "spring-boot-dependencies", "pom") => format!(
                "<properties><b.version>{}</b.version></properties><dependencyManagement><dependencies>{}{}</dependencies></dependencyManagement>",
                artifact.version,
                on("a", &artifact.version),
                on("b", "${b.version}")
            ),
            _ => return None,
        };
        Some(format!("<project>{content}</project>").into())
    }
}

#[test]
fn platforms_and_spring_set_versions_by_their_own_rules() {
    let spring = "plugins { id 'org.springframework.boot' version '3'; id 'io.spring.dependency-management' }";
    for (script, expected) in [
        (
            "dependencies { api platform('o:bom:3'); api 'o:a' }".to_owned(),
            &["a:3", "b:5"][..],
        ),
        (
            "dependencies { api platform('o:bom:3'); api 'o:a:1' }".to_owned(),
            &["a:3", "b:5"],
        ),
        (
            "dependencies { api enforcedPlatform('o:bom:3'); api 'o:a:4' }".to_owned(),
            &["a:3", "b:3"],
        ),
        (
            "dependencies { api('o:a:1') { exclude group: 'o', module: 'b' } }".to_owned(),
            &["a:1"],
        ),
        (
            "configurations.all { resolutionStrategy.force 'o:b:2' }\ndependencies { api 'o:a:1' }"
                .to_owned(),
            &["a:1", "b:2"],
        ),
        (
            format!("{spring}\ndependencies {{ api 'o:a' }}"),
            &["a:3", "b:3"],
        ),
        (
            format!("{spring}\ndependencies {{ api 'o:a:1'; api 'o:b:2' }}"),
            &["a:1", "b:2"],
        ),
        (
            format!(
                "{spring}\ndependencyManagement.dependencies {{ dependencySet('o:7') {{ entry 'a' }} }}\ndependencies.api 'o:a'"
            ),
            &["a:7", "b:3"],
        ),
        (
            format!("{spring}\next['b.version'] = '9'\ndependencies {{ api 'o:a' }}"),
            &["a:3", "b:9"],
        ),
    ] {
        let mut all = inputs(&[("build.gradle", &script), ("src/main/java/A.java", "")]);
        all.extend(
            gather(&Program::open(&all).unwrap(), &Poms)
                .now_or_never()
                .unwrap(),
        );
        let module = followed(Layout::of(&Program::open(&all).unwrap()).modules[0].clone());
        assert_eq!(libraries(&module.runtime), expected, "{script}");
    }
}
