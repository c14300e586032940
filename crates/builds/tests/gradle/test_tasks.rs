//! Which tests run, and what they see.

use jarlab_builds::{Discovery, Frameworks, TestNgShare, TestTask};
use jarlab_program::deployed_path;

use crate::*;

#[track_caller]
fn task(module: Module) -> TestTask {
    followed(module).test_tasks.remove(0)
}

fn takes(task: &TestTask, class: &str) -> bool {
    (task.includes.is_empty() || task.includes.matches(class)) && !task.excludes.matches(class)
}

#[test]
fn every_class_runs_on_junit_4_unless_the_platform_is_chosen() {
    let plain = task(groovy(""));
    assert!(
        plain.discovery == Discovery::ByContent
            && plain.takes_nested
            && plain.frameworks == Frameworks::OnlyJUnit4
    );
    for module in [
        groovy("test.useJUnitPlatform()"),
        groovy("tasks.named('test', Test).configure { it.useJUnitPlatform() }"),
        groovy("tasks.withType(Test).configureEach { t -> t.useJUnitPlatform() }"),
        kotlin("tasks.withType<Test> { useJUnitPlatform() }"),
        kotlin("val test by tasks.getting(Test::class) { useJUnitPlatform() }"),
        kotlin("tasks.getByName<Test>(\"test\") { useJUnitPlatform() }"),
    ] {
        assert_eq!(task(module).frameworks, Frameworks::OnlyPlatform);
    }
    let vintage = "dependencies { testRuntimeOnly 'org.junit.vintage:junit-vintage-engine:5' }";
    assert_eq!(
        task(groovy(&format!("{vintage}\ntest {{ useJUnitPlatform() }}"))).frameworks,
        Frameworks::All
    );
    assert_eq!(
        task(groovy(&format!(
            "{vintage}\ntest {{ useJUnitPlatform {{ excludeEngines 'junit-vintage' }} }}"
        )))
        .frameworks,
        Frameworks::OnlyPlatform
    );
    for script in [
        "test.enabled = false",
        "test { onlyIf { System.getenv('CI') != null } }",
    ] {
        assert!(followed(groovy(script)).test_tasks.is_empty());
    }
}

#[test]
fn tags_patterns_and_filters_choose_the_tests() {
    let task = task(groovy(
        "test {
            useJUnitPlatform { includeTags 'a', 'b'; if (!project.hasProperty('all')) excludeTags 'slow' }
            include '**/*Test*', '**/*Spec.class'
            exclude 'a/old'
            filter { includeTestsMatching 'a.*'; includeTestsMatching 'Own*'; excludeTestsMatching '*SlowTest.*' }
        }",
    ));
    assert_eq!(
        [&task.included_tags[..], &task.excluded_tags].concat(),
        ["a", "b", "slow"]
    );
    assert!(
        ["a/b/CartTest", "a/CartSpec", "z/OwnTest"]
            .iter()
            .all(|it| takes(&task, it))
    );
    assert!(
        !["a/Cart", "a/old/CartTest", "z/CartTest", "a/SlowTest"]
            .iter()
            .any(|it| takes(&task, it))
    );
}

#[test]
fn properties_environment_and_folder_reach_the_tests() {
    let task = task(kotlin(
        "val agent = configurations.create(\"mockitoAgent\")
        tasks.test {
            systemProperty(\"a\", layout.buildDirectory.dir(\"out\").get().asFile)
            systemProperties(mapOf(\"b\" to 1, \"c\" to System.getProperty(\"c\", \"no\")))
            systemProperties[\"d\"] = true
            jvmArgs(\"-Xmx1g\", \"-De=$rootDir/x\", \"-javaagent:${agent.asPath}\")
            environment(\"F\", project.name)
            workingDir = file(\"run\")
        }",
    ));
    let values: Vec<_> = task.properties.values().collect();
    assert_eq!(
        values,
        [
            &deployed_path("p/build/out"),
            "1",
            "no",
            "true",
            &deployed_path("p/x")
        ]
    );
    assert_eq!(
        (&*task.environment["F"], task.working_directory),
        ("p", Some(deployed_path("p/run")))
    );
}

#[test]
fn what_is_not_followed_is_named_and_not_applied() {
    for (script, note) in [
        (
            "test { if (decide()) exclude '**/A*' }",
            "test.exclude in build.gradle, line 1, depends on a condition",
        ),
        (
            "tasks.matching { pick(it) }.all { useJUnitPlatform() }",
            "depends on a condition",
        ),
        (
            "test { systemProperty 'a', lookUp() }",
            "test.systemProperty",
        ),
        ("test { jvmArgs '-javaagent:weaver.jar' }", "test.jvmArgs"),
        (
            "test { useTestNG { suites 'all.xml' } }",
            "all.xml, which is not among the files",
        ),
        (
            "test { filter.excludeTestsMatching '*ATest.slow' }",
            "only whole classes",
        ),
        (
            "task again(type: Test) { systemProperty 'a', 'b' }\ncheck.dependsOn again",
            "run only once",
        ),
    ] {
        let module = groovy(script);
        assert!(
            module.unhonoured.iter().any(|it| it.contains(note)),
            "{script}: {:?}",
            module.unhonoured
        );
        assert!(
            takes(&module.test_tasks[0], "ATest") && module.test_tasks[0].properties.is_empty()
        );
    }
}

#[test]
fn further_sets_run_in_their_own_tasks_if_check_depends_on_them() {
    let by_hand = "sourceSets { common; slow { compileClasspath += sourceSets.main.output + sourceSets.common.output } }
        configurations { slowImplementation.extendsFrom testImplementation }
        dependencies { slowImplementation 'o:a:1' }
        def slowTask = tasks.register('slowTest', Test) {
            testClassesDirs = sourceSets.slow.output.classesDirs
            classpath = sourceSets.slow.runtimeClasspath
            systemProperty 'a', 'b'
        }";
    let suite = "testing { suites { val slow by registering(JvmTestSuite::class) {
            useJUnit(\"4\")
            dependencies { implementation(project()); implementation(\"o:a:1\"); implementation(sourceSets.create(\"common\").output) }
            targets { all { testTask.configure { systemProperty(\"a\", \"b\") } } }
        } } }";
    for (name, script, link) in [
        ("build.gradle", by_hand, "check.dependsOn slowTask"),
        (
            "build.gradle.kts",
            suite,
            "tasks.named(\"check\") { dependsOn(testing.suites.named(\"slow\")) }",
        ),
    ] {
        let with = |link| {
            module(&[
                (name, &format!("{script}\n{link}")),
                ("src/test/java/a/T.java", ""),
                ("src/slow/java/a/S.java", ""),
                ("src/common/java/a/C.java", ""),
            ])
        };
        let linked = followed(with(link));
        let taken = |task: &TestTask| ["a/T", "a/S$Inner", "a/C"].map(|it| takes(task, it));
        assert_eq!(
            Vec::from_iter(linked.test_tasks.iter().map(taken)),
            [[true, false, false], [false, true, false]]
        );
        assert!(
            linked.test_tasks[1].properties["a"] == "b"
                && linked.halves[1].takes("p/src/common/java/a/C.java")
        );
        assert!(libraries(&linked.runtime).contains(&"a:1".to_owned()));

        let apart = with("");
        assert!(apart.test_tasks.len() == 1 && !apart.halves[1].takes("p/src/slow/java/a/S.java"));
        assert!(apart.unhonoured[0].contains("no part of `gradle check`"));
    }
}

#[test]
fn a_tag_that_a_second_task_runs_is_not_left_out() {
    let script = "test { useJUnitPlatform { excludeTags 'slow', 'manual' } }
        task slowTest(type: Test) { useJUnitPlatform { includeTags 'slow' } }
        check.dependsOn 'slowTest'";
    assert_eq!(task(groovy(script)).excluded_tags, ["manual"]);
}

#[test]
fn the_jdk_is_encapsulated_where_the_level_and_all_arguments_are_known() {
    let encapsulation = |script: &str| groovy(script).test_tasks.remove(0).encapsulation;
    assert!(!encapsulation("").is_enforced);
    assert!(!encapsulation("sourceCompatibility = 11").is_enforced);
    for (test, expected) in [
        ("", true),
        ("jvmArgs \"-javaagent:${mockito.asPath}\"", true),
        ("jvmArgs unknown()", false),
        ("jvmArgs \"--add-opens=${unknown()}\"", false),
        ("jvmArgumentProviders.add(new Opens())", false),
        (
            "environment 'JAVA_TOOL_OPTIONS', '--add-opens=java.base/java.io=ALL-UNNAMED'",
            false,
        ),
    ] {
        let script = format!("sourceCompatibility = 21\ntest {{ {test} }}");
        assert_eq!(encapsulation(&script).is_enforced, expected, "{test}");
    }
    let opened = encapsulation("test { jvmArgs '--add-opens', 'java.base/java.io=ALL-UNNAMED' }");
    assert_eq!(Vec::from_iter(opened.opens), ["java.base/java.io"]);
}

#[test]
fn testng_takes_its_groups_and_its_listeners() {
    for module in [
        groovy(
            "test { useTestNG { includeGroups 'a'; excludeGroups 'b'; listeners << 'x.Y'; threadCount = 2 } }",
        ),
        kotlin(
            "tasks.test { useTestNG { includeGroups(\"a\"); excludeGroups(\"b\"); listeners.add(\"x.Y\") } }",
        ),
    ] {
        let task = task(module);
        assert_eq!(task.testng.share, TestNgShare::All);
        assert_eq!([task.included_tags, task.excluded_tags], [["a"], ["b"]]);
        assert_eq!(task.testng.settings["listener"], ["x.Y"]);
    }
    assert_eq!(task(groovy("")).testng.share, TestNgShare::None);
}
