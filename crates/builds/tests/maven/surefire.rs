//! Which tests a module runs, and in what surroundings.

use jarlab_builds::{Frameworks, TestTask};

use crate::*;

const SUREFIRE: &str = "maven-surefire-plugin";

fn task(configuration: &str) -> TestTask {
    module(&project(&configured(SUREFIRE, configuration)))
        .test_tasks
        .remove(0)
}

#[test]
fn patterns_are_written_in_all_of_surefires_ways() {
    for (pattern, expected) in [
        ("**/*Spec.java", true),
        ("CartSpec", true),
        ("shop.carts.CartSpec", true),
        ("shop/*/Cart*.*", true),
        ("Other, **/carts/**", true),
        ("**/**Spec.class", true),
        ("%regex[.*/(?!Slow)[^/]*Spec.*]", true),
        ("%regex[CartSpec]", false),
        ("Spec", false),
        ("shop/*Spec.java", false),
    ] {
        let task = task(&format!(
            "<includes><include>{pattern}</include></includes>"
        ));
        assert_eq!(
            task.includes.matches("shop/carts/CartSpec"),
            expected,
            "{pattern}"
        );
    }
    let negated = task("<includes><include>*Spec, !Slow*</include></includes>");
    assert!(negated.excludes.matches("a/SlowSpec") && !negated.takes_nested);
    assert!(task("<excludes><exclude/></excludes>").takes_nested);
}

#[test]
fn every_way_of_setting_a_property_counts_and_the_rest_is_named() {
    let configuration = "<argLine>@{argLine} ${jacoco} -Xmx1g --add-opens java.base/java.lang=ALL-UNNAMED -Dtwo=\"a b\" -javaagent:weaver.jar</argLine>
        <systemProperties><property><name>three</name><value>3</value></property></systemProperties>
        <systemPropertiesFile>more.properties</systemPropertiesFile>
        <systemPropertyVariables><user.language>tr</user.language></systemPropertyVariables>
        <properties><configurationParameters>five = 5\n six: 6</configurationParameters></properties>
        <environmentVariables><STAGE>test</STAGE></environmentVariables>
        <workingDirectory>${project.build.directory}/work</workingDirectory>
        <dependenciesToScan><dependency>a:b</dependency></dependenciesToScan>
        <includes><include>ATest#one</include></includes>";
    let content = format!(
        "<properties><argLine>-Duser.language=de</argLine><excludedGroups>slow, a.Flaky.class</excludedGroups></properties>{}",
        configured(SUREFIRE, configuration)
    );
    let module =
        module(&project(&content).with("p/more.properties", "# note\nfour=\\u0034\\\n  4"));
    let task = &module.test_tasks[0];
    assert_eq!(
        Vec::from_iter(
            task.properties
                .iter()
                .map(|it| format!("{}={}", it.0, it.1))
        ),
        [
            "five=5",
            "four=44",
            "six=6",
            "three=3",
            "two=a b",
            "user.language=de"
        ]
    );
    assert_eq!(task.environment["STAGE"], "test");
    assert_eq!(task.excluded_tags, ["slow", "a.Flaky"]);
    assert_eq!(
        task.working_directory.as_deref(),
        Some("/project/p/target/work")
    );
    assert_eq!(module.unhonoured.len(), 3, "{:?}", module.unhonoured);
    for setting in ["ATest#one", "weaver.jar", "dependenciesToScan"] {
        assert!(module.unhonoured.concat().contains(setting), "{setting}");
    }
}

#[test]
fn each_execution_up_to_the_test_phase_is_a_task() {
    let tasks = |content: &str| module(&project(&build(&[plugin(SUREFIRE, content)]))).test_tasks;
    let second = execution(
        "slow",
        "test",
        "<configuration><groups>slow</groups><skipTests>false</skipTests></configuration>",
    );
    let both = tasks(&format!(
        "<configuration><excludedGroups>slow</excludedGroups></configuration>{}",
        second.replace("<groups>", "<excludedGroups>none</excludedGroups><groups>")
    ));
    assert!(
        matches!(&both[..], [it] if it.included_tags.is_empty() && it.excluded_tags.is_empty())
    );
    let aside = execution(
        "specs",
        "test",
        "<configuration><includes><include>*Spec</include></includes></configuration>",
    );
    assert_eq!(tasks(&aside).len(), 2);
    let only = tasks(&format!(
        "<configuration><skipTests>true</skipTests></configuration>{second}"
    ));
    assert_eq!(
        Vec::from_iter(only.iter().map(|it| it.included_tags.concat())),
        ["slow"]
    );
    assert_eq!(
        tasks(&execution(
            "late",
            "test",
            "<phase>integration-test</phase>"
        ))
        .len(),
        1
    );
    assert!(tasks(&execution("default-test", "test", "<phase>none</phase>")).is_empty());
}

#[test]
fn junit_4_runs_beside_jupiter_only_where_surefire_runs_it() {
    let (junit4, jupiter) = (
        "junit:junit:4.13.2",
        "org.junit.jupiter:junit-jupiter:5.11.0",
    );
    for (version, list, expected) in [
        ("3.2.5", vec![junit4, jupiter], Frameworks::OnlyPlatform),
        (
            "3.2.5",
            vec![
                junit4,
                jupiter,
                "org.junit.vintage:junit-vintage-engine:5.11.0",
            ],
            Frameworks::All,
        ),
        (
            "3.2.5",
            vec![junit4, "org.junit.jupiter:junit-jupiter-api:5.11.0"],
            Frameworks::All,
        ),
        ("3.2.5", vec![junit4, jupiter, "unknown:1"], Frameworks::All),
        ("2.19.1", vec![junit4, jupiter], Frameworks::OnlyJUnit4),
    ] {
        let content = dependencies(&list)
            + &build(&[plugin(SUREFIRE, &format!("<version>{version}</version>"))]);
        assert_eq!(
            module(&project(&content)).test_tasks[0].frameworks,
            expected,
            "{version} {list:?}"
        );
    }
}

#[test]
fn the_jdk_is_encapsulated_where_every_jdk_of_the_build_would_be() {
    let encapsulation = |more: &str, level: &str, line: &str| {
        let properties = format!("<properties>{level}<argLine>{line}</argLine></properties>");
        module(&project(&format!("{more}{properties}")))
            .test_tasks
            .remove(0)
            .encapsulation
    };
    let [java_11, java_17] =
        [11, 17].map(|it| format!("<maven.compiler.release>{it}</maven.compiler.release>"));
    let for_tests = format!("{java_11}<maven.compiler.testRelease>16</maven.compiler.testRelease>");
    for (more, level, line, expected) in [
        ("", "", "", false),
        ("", &java_11, "", false),
        ("", &java_11, "--illegal-access=deny", true),
        ("", &for_tests, "", true),
        ("", &java_17, "@{jacoco} -Xmx1g", true),
        ("", &java_17, "@arguments.txt", false),
        ("", &java_17, "--add-opens=${opened}", false),
        (&*parent("absent"), &java_17, "", false),
    ] {
        assert_eq!(
            encapsulation(more, level, line).is_enforced,
            expected,
            "{more} {level} {line}"
        );
    }
    let line = "--add-opens java.base/java.lang=ALL-UNNAMED --add-opens=java.sql/java.sql=shop \
        --add-opens shop/shop.carts=ALL-UNNAMED --add-exports java.base/sun.nio.ch=ALL-UNNAMED";
    let opened = encapsulation("", &java_17, line);
    assert_eq!(
        Vec::from_iter(opened.opens),
        ["java.base/java.lang", "java.sql/java.sql"]
    );
    assert_eq!(Vec::from_iter(opened.exports), ["java.base/sun.nio.ch"]);
}
