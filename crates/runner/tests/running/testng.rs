//! TestNG, from the project's own JAR, on the suites in `tests/fixtures/testng`.

use jarlab_fixtures::fetched_jar;

use crate::*;

const LATEST: [&str; 3] = [
    "org.testng:testng:7.11.0",
    "com.beust:jcommander:1.48",
    "org.slf4j:slf4j-api:2.0.16",
];
const EARLY: [&str; 2] = ["org.testng:testng:6.9.10", "com.beust:jcommander:1.48"];

static CLASSES: LazyLock<Files> = LazyLock::new(|| {
    Files::fixture("testng")
        .with_tree("", &jars(&LATEST))
        .compile(&["-g", "--release", "11"])
});

static SINGLE: LazyLock<[SuiteRun; 2]> = LazyLock::new(|| {
    let settings = TestSettings {
        step_budget: 6_000_000,
        ..Default::default()
    };
    [&LATEST[..], &EARLY].map(|it| run(&project("single/", it), settings.clone()))
});

fn jars(coordinates: &[&str]) -> Files {
    coordinates
        .iter()
        .map(|it| fetched_jar(it))
        .fold(Files::new(), |jars, path| {
            jars.with(
                path.file_name().unwrap().to_str().unwrap(),
                std::fs::read(&path).unwrap(),
            )
        })
}

fn project(tests: &str, libraries: &[&str]) -> Files {
    Files::new()
        .with_tree(
            "shop/target/classes/",
            &CLASSES.only(|it| it.starts_with("app/")),
        )
        .with_tree(
            "shop/target/test-classes/",
            &CLASSES.only(|it| it.starts_with(tests)),
        )
        .with_tree("shop/lib/", &jars(libraries))
}

fn pom(surefire: &str) -> String {
    format!(
        "<project><groupId>a</groupId><artifactId>shop</artifactId><version>1</version><build><plugins><plugin>
        <artifactId>maven-surefire-plugin</artifactId><configuration>{surefire}</configuration></plugin></plugins></build></project>"
    )
}

#[test]
fn each_invocation_has_its_outcome() {
    for run in &*SINGLE {
        assert_eq!(
            run.outcomes("single.OutcomesTest#"),
            [
                "doubles(int, int)[1]: passed",
                "doubles(int, int)[2]: failed",
                "expects: passed",
                "expectsInVain: failed",
                "inAPool[1]: passed",
                "inAPool[2]: passed",
                "inParallel(java.lang.String)[1]: passed",
                "inParallel(java.lang.String)[2]: passed",
                "lacksRows(int): failed",
                "needsAFailure: skipped",
                "needsAPass: passed",
                "oversleeps: failed",
                "repeats[1]: passed",
                "repeats[2]: passed",
                "retried: passed",
                "skips: skipped",
            ]
        );
        assert_eq!(
            run.test("single.OutcomesTest#doubles(int, int)[2]").title,
            "doubles(2, 5)"
        );
        assert_eq!(run.test("single.OutcomesTest#skips").message, "not today");
    }
}

#[test]
fn a_profile_has_the_tests_own_set_up_and_tear_down() {
    for run in &*SINGLE {
        let profile = &run.test("single.OutcomesTest#doubles(int, int)[1]").profile;
        let methods = run.probes.classes.iter().flat_map(|it| &it.methods);
        let called = methods.filter(|it| profile.0.contains(&(it.calls, 1)));
        assert_eq!(
            Vec::from_iter(called.map(|it| &*it.name)),
            ["<init>", "open", "twice", "close"]
        );
    }
}

#[test]
fn a_failure_outside_the_tests_is_reported() {
    for run in &*SINGLE {
        assert_eq!(run.outcomes("single.SetUpTest#"), ["needsIt: failed"]);
        assert_mentions(&run.test("single.SetUpTest#needsIt").message, "no shop");
        assert_eq!(
            run.outcomes("single.TearDownTest#"),
            ["clear: failed", "passes: passed"]
        );
    }
}

#[test]
fn what_a_factory_makes_runs_once() {
    for run in &*SINGLE {
        assert_eq!(
            run.outcomes("single.Ma"),
            [
                "deTest#isSmall[1]: passed",
                "deTest#isSmall[2]: failed",
                "kerTest$Product#works: passed"
            ]
        );
    }
}

#[test]
fn a_runaway_ends_one_test_and_a_new_start_keeps_what_others_depend_on() {
    for run in &*SINGLE {
        assert_eq!(
            run.outcomes("single.RunawayTest#"),
            [
                "insists(int)[1]: passed",
                "insists(int)[2]: over budget",
                "insists(int)[3]: passed",
                "isStillPrepared: passed",
                "loops: over budget",
                "needsTheProcess: unsupported",
                "prepares: passed",
                "startsAProcess: unsupported",
            ]
        );
    }
}

#[test]
fn a_class_gets_the_set_up_and_the_tests_that_it_needs_of_others() {
    for libraries in [&LATEST[..], &EARLY] {
        let settings = TestSettings {
            includes: texts(&["SaleTest"]),
            ..Default::default()
        };
        let run = run(&project("linked/", libraries), settings);
        assert_eq!(run.outcomes("linked."), ["SaleTest#sells: passed"]);
        let needs = [
            "StockTest#fills",
            "SuiteSetUpTest#group",
            "SuiteSetUpTest#part",
            "SuiteSetUpTest#suite",
        ];
        assert_eq!(
            run.test("linked.SaleTest#sells").depends_on,
            needs.map(|it| format!("linked.{it}"))
        );
    }
}

#[test]
fn the_builds_groups_choose_the_tests() {
    for groups in [
        "<groups>slow</groups><excludedGroups>web</excludedGroups>",
        "<groups>slow &amp;&amp; !(web || x)</groups>",
    ] {
        let files = project("linked/", &LATEST).with("shop/pom.xml", pom(groups));
        assert_eq!(
            run(&files, Default::default()).outcomes("linked."),
            ["StockTest#counts: passed"]
        );
    }
}

#[test]
fn a_suite_file_chooses_the_tests_and_gives_their_parameters() {
    let part = |name, price| {
        format!(
            r#"<test name="{name}"><parameter name="price" value="{price}"/><classes><class name="filed.Prices">
            <methods><exclude name="leftOut"/></methods></class></classes></test>"#
        )
    };
    let suite = |body: String| {
        format!(
            r#"<!DOCTYPE suite SYSTEM "http://testng.org/testng-1.0.dtd"><suite name="{}" parallel="methods">{body}</suite>"#,
            body.len()
        )
    };
    let outer =
        r#"<suite-files><suite-file path="inner.xml"/></suite-files>"#.to_owned() + &part("low", 5);
    let builds = [
        (
            &LATEST[..],
            "shop/pom.xml",
            pom("<suiteXmlFiles><file>all.xml</file></suiteXmlFiles>"),
        ),
        (
            &EARLY,
            "shop/build.gradle",
            "plugins { id 'java' }\ntest { useTestNG { suites 'all.xml' } }".to_owned(),
        ),
    ];
    for (libraries, name, build) in builds {
        let files = project("filed/", libraries)
            .with(name, build)
            .with("shop/all.xml", suite(outer.clone()))
            .with("shop/inner.xml", suite(part("high", 50)));
        assert_eq!(
            run(&files, Default::default()).outcomes("filed."),
            [
                "Prices#isCheap(int) in high: failed",
                "Prices#isCheap(int) in low: passed"
            ]
        );
    }
}
