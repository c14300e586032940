//! The effective POM: profiles, parents, and how their settings merge.

use crate::*;

const SUREFIRE: &str = "maven-surefire-plugin";

/// Whether a profile with this activation sets the level.
fn is_active(activation: &str, others: &[(&str, &str)]) -> bool {
    let profile = format!(
        "<profiles><profile><id>mine</id><activation>{activation}</activation>
         <properties><maven.compiler.release>11</maven.compiler.release></properties></profile></profiles>"
    );
    module(&project(&profile).with_tree("p/", &files(others))).halves[0]
        .options
        .level
        == 11
}

#[test]
fn profiles_are_activated_as_on_the_machines_jdk_and_system() {
    for (activation, expected) in [
        ("<jdk>[11,)</jdk>", true),
        ("<jdk>[1.8,17)</jdk>", false),
        ("<jdk>(,1.8],[21,)</jdk>", true),
        ("<jdk>1.8</jdk>", false),
        ("<jdk>!1.8</jdk>", true),
        ("<os><family>Windows</family></os>", false),
        ("<os><family>!windows</family><arch>amd64</arch></os>", true),
        ("<property><name>release</name></property>", false),
        ("<property><name>!quick</name></property>", true),
        (
            "<property><name>env.CI</name><value>!true</value></property>",
            true,
        ),
        (
            "<jdk>[11,)</jdk><property><name>release</name></property>",
            false,
        ),
        (
            "<file><exists>${basedir}/src/main/java</exists></file>",
            true,
        ),
        ("<file><missing>pom.xml</missing></file>", false),
        ("<activeByDefault>true</activeByDefault>", true),
        ("", false),
    ] {
        assert_eq!(is_active(activation, &[]), expected, "{activation}");
    }
    let config = |text| [(".mvn/maven.config", text)];
    assert!(is_active("", &config("-P mine")));
    assert!(is_active(
        "<property><name>all</name></property>",
        &config("-B\n-Dall")
    ));
    assert!(!is_active("<jdk>[11,)</jdk>", &config("-P!mine")));
}

#[test]
fn an_active_profile_turns_off_the_default_ones_of_its_own_pom() {
    let profiles = "<profiles>
        <profile><activation><activeByDefault>true</activeByDefault></activation><properties><maven.compiler.release>8</maven.compiler.release></properties></profile>
        <profile><activation><jdk>[9,)</jdk></activation></profile></profiles>";
    assert_eq!(module(&project(profiles)).halves[0].options.level, 25);
}

fn heir(of_parent: &str, own: &str) -> Module {
    module(&files(&[
        (
            "p/pom.xml",
            &pom(
                "all:1",
                &format!("<modules><module>a</module></modules>{of_parent}"),
            ),
        ),
        (
            "p/a/pom.xml",
            &format!(
                "<project>{}<artifactId>a</artifactId>{own}</project>",
                parent("all:1")
            ),
        ),
        ("p/a/src/test/java/ATest.java", ""),
    ]))
}

#[test]
fn a_childs_list_replaces_its_parents_unless_it_says_to_append() {
    let excluding = |attribute: &str, name: &str| {
        configured(
            SUREFIRE,
            &format!("<excludes {attribute}><exclude>{name}</exclude></excludes>"),
        )
    };
    let excluded = |attribute| {
        let task = heir(&excluding("", "Old"), &excluding(attribute, "New"))
            .test_tasks
            .remove(0);
        ["Old", "New"].map(|it| task.excludes.matches(it))
    };
    assert_eq!(excluded(""), [false, true]);
    assert_eq!(excluded("combine.children='append'"), [true, true]);
}

#[test]
fn managed_and_inherited_settings_merge_and_take_the_childs_values() {
    let variables = |content: &str| {
        format!(
            "<configuration><systemPropertyVariables>{content}</systemPropertyVariables></configuration>"
        )
    };
    let managed = plugin(
        SUREFIRE,
        &variables(
            "<who>${project.artifactId}-${project.version}</who><tries>2</tries><key>${secret}</key>",
        ),
    );
    let private = plugin(
        SUREFIRE,
        &format!(
            "<inherited>false</inherited>{}",
            variables("<private>1</private>")
        ),
    );
    let of_parent = format!(
        "<build><pluginManagement><plugins>{managed}</plugins></pluginManagement><plugins>{private}</plugins></build>"
    );
    let own = build(&[plugin(
        SUREFIRE,
        &variables("<tries>3</tries><out>${project.build.testOutputDirectory}</out>"),
    )]);
    let task = heir(&of_parent, &own).test_tasks.remove(0);
    assert_eq!(
        Vec::from_iter(
            task.properties
                .iter()
                .map(|it| format!("{}={}", it.0, it.1))
        ),
        ["out=/project/p/a/target/test-classes", "tries=3", "who=a-1"]
    );
}

#[test]
fn a_missing_parent_is_named_unless_its_meaning_is_known() {
    let of = |artifact| module(&project(&parent(artifact)));
    let boot = of("org.springframework.boot:spring-boot-starter-parent:3.5.6");
    let options = &boot.halves[0].options;
    assert_eq!(
        (options.level, options.is_release, options.parameters),
        (17, true, true)
    );
    assert!(boot.unhonoured.is_empty());
    let filter = boot.halves[0].resources[0].tree.filter.as_ref().unwrap();
    assert_eq!(
        filter
            .apply("application.yml", b"@project.version@ ${project.version}")
            .unwrap(),
        b"1.2 ${project.version}"
    );
    assert_eq!(
        of("org.apache.commons:commons-parent:52").halves[0]
            .options
            .encoding,
        "ISO-8859-1"
    );
    assert!(of("firm:7").unhonoured[0].contains("org.shop:firm:7"));
}

#[test]
fn parents_and_properties_that_refer_to_each_other_come_to_an_end() {
    let endless = "<properties><a>${a}${a}</a><maven.compiler.release>${a}</maven.compiler.release><maven.compiler.source>11</maven.compiler.source></properties>";
    assert_eq!(
        heir(&format!("{}{endless}", parent("a:1")), "").halves[0]
            .options
            .level,
        11
    );
}

#[test]
fn of_two_declarations_the_later_counts() {
    let twice = [
        "<groups>a</groups><excludedGroups>b</excludedGroups>",
        "<groups>c</groups>",
    ]
    .map(|it| plugin(SUREFIRE, &format!("<configuration>{it}</configuration>")));
    let module = module(&project(
        &(dependencies(&["log:1", "web:1", "log:2"]) + &build(&twice)),
    ));
    let task = &module.test_tasks[0];
    assert_eq!(
        [task.included_tags.concat(), task.excluded_tags.concat()],
        ["c", "b"]
    );
    assert_eq!(
        Vec::from_iter(module.runtime.missing.iter().map(|it| it.file_name())),
        ["log-2.jar", "web-1.jar"]
    );
}

#[test]
fn an_aggregator_builds_nothing_itself() {
    let module = module(&project(
        "<packaging>pom</packaging><modules><module>a</module></modules>",
    ));
    assert!(module.test_tasks.is_empty() && !module.halves[0].takes("p/src/main/java/A.java"));
}

#[test]
fn mavens_own_properties_reach_the_tests_and_an_undefined_one_is_named() {
    let variables = "<systemPropertyVariables><mode>own</mode><a>${settings.localRepository}</a><b>${env.KEY}</b></systemPropertyVariables>";
    let module =
        module(&project(&configured(SUREFIRE, variables)).with("p/.mvn/maven.config", "-Dmode=ci"));
    assert_eq!(
        module.test_tasks[0].properties,
        [("mode".to_owned(), "ci".to_owned())].into()
    );
    assert!(matches!(&module.unhonoured[..], [it] if it.contains("settings.localRepository")));
}

#[test]
fn a_build_is_resolved_once_however_often_its_files_are_opened() {
    let files = inputs(&project(""));
    let resolve = |files: &[InputFile]| Layout::of(&Program::open(files).unwrap());
    let first = resolve(&files);
    assert!(Arc::ptr_eq(&first, &resolve(&files.clone())));

    let mut edited = files.clone();
    let pom = edited.iter_mut().find(|it| it.path.ends_with("pom.xml"));
    pom.unwrap().bytes = "<project".into();
    assert_eq!(
        [first, resolve(&edited)].map(|it| it.problems.len()),
        [0, 1]
    );
}
