//! Source sets, resources and the compiler's options.

use jarlab_builds::Half;

use crate::*;

#[test]
fn the_most_specific_level_counts() {
    let levels = |module: Module| {
        followed(module)
            .halves
            .map(|it| (it.options.level, it.options.is_release))
    };
    assert_eq!(
        levels(groovy(
            "compileJava { options.release = 8 }\nsourceCompatibility = targetCompatibility = 1.11\njava { toolchain { languageVersion = JavaLanguageVersion.of(21) } }"
        )),
        [(8, true), (11, false)]
    );
    assert_eq!(
        levels(kotlin(
            "configure<JavaPluginExtension> { sourceCompatibility = JavaVersion.VERSION_1_8 }\ntasks { compileTestJava { options.release.set(17) } }"
        )),
        [(8, false), (17, true)]
    );
    assert_eq!(
        levels(groovy(
            "if (JavaVersion.current().isJava9Compatible()) compileJava.options.compilerArgs.addAll(['--release', '9'])"
        ))[0],
        (9, true)
    );
    for (stated, of_tests) in [(8, 17), (21, 21)] {
        let script = format!("compileJava {{ sourceCompatibility = {stated} }}");
        assert_eq!(
            levels(groovy(&script)),
            [(stated, false), (of_tests, false)]
        );
    }
}

#[test]
fn the_compilers_arguments_are_added_and_replaced() {
    let module = followed(groovy(
        "[compileJava, compileTestJava]*.options*.encoding = 'ISO-8859-1'
        tasks.withType(JavaCompile).configureEach { options.compilerArgs << '-parameters' << '--enable-preview' }
        compileTestJava.options.compilerArgs = ['-Aa=b', '--module-path', classpath.asPath]",
    ));
    let [application, tests] = module.halves.map(|it| it.options);
    assert!(application.parameters && application.has_preview && !tests.parameters);
    assert_eq!(
        (&*tests.encoding, &tests.arguments[..]),
        ("ISO-8859-1", &["-Aa=b".to_owned()][..])
    );
}

#[test]
fn a_block_for_all_tasks_can_tell_them_by_name() {
    let module = followed(kotlin(
        r#"tasks.withType<JavaCompile>().configureEach { if (name.contains("Test")) options.release = 17 else options.release = 11 }
tasks.withType<Test> { if (this.name != "test") enabled = false }"#,
    ));
    assert_eq!(module.test_tasks.len(), 1);
    assert_eq!(module.halves.map(|it| it.options.level), [11, 17]);
}

#[test]
fn source_folders_are_added_replaced_and_generated() {
    let script = "sourceSets {
            main.java.srcDirs = ['code', \"$projectDir/more\"]
            main { java { exclude '**/old' } }
            test { java.srcDir 'checks' }
            jmh
        }";
    let generated = [
        "build/generated-src/antlr/main/G.java",
        "build/generated/sources/annotationProcessor/java/main/P.java",
    ];
    let module = followed(module(&[
        ("build.gradle", script),
        (generated[0], ""),
        (generated[1], ""),
    ]));
    let takes = |half: &Half, path: &str| half.takes(&format!("p/{path}"));
    let [application, tests] = &module.halves;
    assert!(
        ["code/A.java", "more/A.java", generated[0]]
            .iter()
            .all(|it| takes(application, it))
    );
    assert!(
        !["src/main/java/A.java", "code/a/old/A.java", generated[1]]
            .iter()
            .any(|it| takes(application, it))
    );
    assert!(takes(tests, "checks/T.java") && takes(tests, "src/test/java/T.java"));
    assert!(module.unbuilt[0].takes("p/src/jmh/java/B.java").is_some());
}

#[test]
fn plain_values_are_filled_into_resources() {
    let filled = |script: &str, text: &str| {
        let module = module(&[
            ("build.gradle", &format!("version = '1.2'\n{script}")),
            ("src/main/resources/a.txt", text),
        ]);
        let trees = module.halves[0]
            .resources
            .iter()
            .map(|it| &it.tree)
            .filter(|it| it.takes("p/src/main/resources/a.txt").is_some());
        let filtered = trees
            .filter_map(|it| it.filter.as_ref()?.apply("a.txt", text.as_bytes()))
            .next();
        (
            filtered.map(|it| String::from_utf8(it).unwrap()),
            module.unhonoured.len(),
        )
    };
    assert_eq!(
        filled(
            "processResources { expand(project.properties) }",
            "${version} \\${a}"
        ),
        (Some("1.2 ${a}".to_owned()), 0)
    );
    assert_eq!(
        filled(
            "processResources { filter(ReplaceTokens, tokens: [v: version]) }",
            "@v@"
        ),
        (Some("1.2".to_owned()), 0)
    );
    assert_eq!(
        filled(
            "processResources { filesMatching('b.txt') { expand v: 1 } }",
            "${v}"
        ),
        (None, 0)
    );
    assert_eq!(
        filled("processResources { expand v: 1 }", "${v + 1}"),
        (None, 1)
    );
    assert_eq!(
        filled("processResources { filter { it.trim() } }", "a").0,
        None
    );

    let module = followed(kotlin(
        "tasks.processTestResources { from(\"data\") { into(\"in\") } }",
    ));
    let last = module.halves[1].resources.last().unwrap();
    assert_eq!((&*last.tree.folder, &*last.target), ("p/data/", "in/"));
}
