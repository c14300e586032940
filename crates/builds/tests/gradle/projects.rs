//! Which projects a build has, and which scripts speak of each.

use jarlab_builds::Tool;

use crate::*;

fn folders(layout: &Layout) -> Vec<&str> {
    layout
        .modules
        .iter()
        .filter(|it| it.has_code)
        .map(|it| it.folder.as_str())
        .collect()
}

#[test]
fn the_settings_name_move_and_rename_projects() {
    let settings = "include 'a', ':b:c'
        ['d'].each { include it }
        project(':d').projectDir = new File(rootDir, 'lib')
        rootProject.children.each { it.buildFileName = \"my-${it.name}.gradle\" }";
    let layout = layout(&[
        ("settings.gradle", settings),
        ("a/src/main/java/A.java", ""),
        (
            "a/my-a.gradle",
            "dependencies { api project(':b:c'), project(path: ':d') }",
        ),
        ("b/c/src/main/java/C.java", ""),
        ("lib/src/main/java/D.java", ""),
        ("example/build.gradle", ""),
        ("example/src/main/java/E.java", ""),
    ]);
    assert_eq!(folders(&layout), ["p/a/", "p/b/c/", "p/lib/"]);
    let needs = &at(&layout, "a").runtime;
    assert_eq!(
        needs.modules,
        [("p/b/c/".to_owned(), false), ("p/lib/".to_owned(), false)]
    );
    assert!(needs.is_exact);
}

#[test]
fn settings_that_look_for_projects_take_every_folder_with_a_script() {
    let layout = layout(&[
        ("settings.gradle", "rootDir.eachDir { include it.name }"),
        ("a/build.gradle", ""),
        ("a/src/main/java/A.java", ""),
    ]);
    assert_eq!(folders(&layout), ["p/a/"]);
    assert!(at(&layout, "a").unhonoured[0].contains("does not name all projects"));
}

#[test]
fn folders_without_a_script_keep_their_conventions() {
    let layout = layout(&[
        ("a/src/main/java/A.java", ""),
        ("b/build.gradle", "dependencies { api project(':a') }"),
        ("b/src/main/java/B.java", ""),
    ]);
    assert!(at(&layout, "a").tool == Tool::None && at(&layout, "b").tool == Tool::Gradle);
    assert!(!at(&layout, "b").runtime.is_exact);
}

#[test]
fn a_parent_configures_its_projects_before_their_own_scripts() {
    let root = "apply from: \"$rootDir/gradle/versions.gradle\"
        allprojects { sourceCompatibility = 11 }
        subprojects {
            plugins.withId('java') { dependencies { api \"o:all:$versions.all\" } }
            afterEvaluate { if (it.hasProperty('late')) it.dependencies.add('api', 'o:late:1') }
            if (name.startsWith('b')) return
            dependencies { api \"o:not-b:${fromFile}\" }
        }
        project(':b') { ext.late = true }
        configure(subprojects.findAll { it.name != 'b' }) { sourceCompatibility = 17 }";
    let layout = layout(&[
        ("settings.gradle", "include 'a', 'b'"),
        ("gradle.properties", "fromFile = 3"),
        (
            "gradle/versions.gradle",
            "ext { versions = [:] }\nversions.all = '2'",
        ),
        ("build.gradle", root),
        ("a/build.gradle", "apply plugin: 'java-library'"),
        ("a/src/main/java/A.java", ""),
        ("b/src/main/java/B.java", ""),
    ]);
    let [a, b] = ["a", "b"].map(|it| followed(at(&layout, it).clone()));
    assert_eq!(libraries(&a.runtime), ["all:2", "not-b:3"]);
    assert_eq!(libraries(&b.runtime), ["late:1"]);
    assert_eq!([a, b].map(|it| it.halves[0].options.level), [17, 11]);
}

#[test]
fn convention_plugins_and_their_constants_are_followed() {
    let common = "plugins { `java-library` }
        val libs = extensions.getByType<VersionCatalogsExtension>().named(\"libs\")
        dependencies {
            \"api\"(libs.findLibrary(\"one-two\").get())
            testImplementation(Libraries.three)
        }";
    let module = followed(module(&[
        (
            "settings.gradle.kts",
            "pluginManagement { includeBuild(\"logic\") }",
        ),
        ("logic/src/main/kotlin/shop.common.gradle.kts", common),
        (
            "buildSrc/src/main/groovy/shop.outer.gradle",
            "plugins { id 'shop.common' }",
        ),
        (
            "buildSrc/src/main/kotlin/Libraries.kt",
            "private const val v = \"3\"\nobject Libraries { const val three = \"o:three:$v\" }",
        ),
        (
            "gradle/libs.versions.toml",
            "[libraries]\none-two = 'o:one:2'",
        ),
        (
            "build.gradle.kts",
            "plugins {\n id(\"shop.outer\")\n id(\"com.diffplug.spotless\") version \"6\" apply false\n}",
        ),
    ]));
    assert_eq!(libraries(&module.runtime), ["one:2", "three:3"]);
    assert!(module.runtime.is_exact);
}

#[test]
fn what_cannot_be_read_is_named_and_other_plugins_make_no_noise() {
    let own = (
        "buildSrc/build.gradle",
        "gradlePlugin { plugins { a {\n id = 'own'\n } } }",
    );
    for (script, note) in [
        ("plugins { id 'own' }", "own plugin own is a program"),
        (
            "\napply from: 'https://example.org/a.gradle'",
            "Line 2 of build.gradle",
        ),
        ("plugins { id 'antlr' }", "gradle testClasses"),
        ("test { (", "cannot be read"),
    ] {
        let notes = module(&[own, ("build.gradle", script)]).unhonoured;
        assert!(
            matches!(&notes[..], [only] if only.contains(note)),
            "{notes:?}"
        );
    }
    followed(groovy(
        "plugins { id 'checkstyle'; id 'maven-publish' }
        def pattern = ~/a'b/
        class Own extends DefaultTask { @TaskAction void run() { println 'a' } }
        if (signing.required) { publishing { publications { a(MavenPublication) { from components.java } } } }
        tasks.withType(Javadoc) { options.encoding = unknown() }
        test { testLogging { events 'passed' }; maxParallelForks = Runtime.runtime.availableProcessors().intdiv(2) ?: 1; afterSuite { a, b -> c() } }",
    ));
}
