//! Which tests run, and in what surroundings.

use jarlab_runner::{Outcome, SuiteError, TestSettings};

use crate::{SuiteRun, assert_mentions, open, project, run, texts};

fn found(includes: &[&str], excludes: &[&str]) -> Vec<String> {
    let settings = TestSettings {
        includes: texts(includes),
        excludes: texts(excludes),
        ..TestSettings::default()
    };
    let suite = open(&project("choice/"), settings).unwrap();
    let names = suite.classes.iter().map(|it| &it.name["choice.".len()..]);
    names.map(str::to_owned).collect()
}

#[test]
fn surefires_names_are_the_default_and_what_they_miss_is_noted() {
    assert_eq!(found(&[], &[]), ["CategoriesTest", "TagsTest"]);
    let suite = open(&project("choice/"), TestSettings::default()).unwrap();
    assert_mentions(&suite.notes[0], "choice.ShopIT");
}

#[test]
fn patterns_are_written_as_paths_or_as_names() {
    for pattern in [
        "*IT",
        "**/*IT.java",
        " choice.Shop* ",
        "choice/ShopIT.class",
        "choice\\ShopIT",
    ] {
        assert_eq!(found(&[pattern], &[]), ["ShopIT"], "{pattern}");
    }
    assert_eq!(
        found(&["choice.*"], &["Tags*"]),
        ["CategoriesTest", "ShopIT"]
    );
    let settings = TestSettings {
        includes: texts(&["[Test"]),
        ..TestSettings::default()
    };
    let refusal = open(&project("choice/"), settings).err();
    assert!(matches!(refusal, Some(SuiteError::Pattern(_))));
}

#[test]
fn tags_and_categories_choose_tests() {
    let settings = TestSettings {
        included_tags: texts(&["Slow"]),
        excluded_tags: texts(&["Flaky"]),
        ..TestSettings::default()
    };
    assert_eq!(
        run(&project("choice/"), settings).outcomes("choice."),
        ["CategoriesTest#slow: passed", "TagsTest#slow: passed"]
    );
}

#[test]
fn a_category_does_not_hide_a_class_whose_tests_cannot_be_listed() {
    let settings = TestSettings {
        included_tags: texts(&["Slow"]),
        ..TestSettings::default()
    };
    assert_eq!(
        run(&project("tagged/"), settings).outcomes("tagged."),
        ["BrokenRowsTest#initializationError: failed"]
    );
}

fn run_programs(names: &[&str], settings: TestSettings) -> SuiteRun {
    let programs = names.iter().map(|it| format!("programs.{it}")).collect();
    let settings = TestSettings {
        programs,
        step_budget: 5_000_000,
        ..settings
    };
    run(&project("programs/"), settings)
}

#[test]
fn a_program_passes_if_it_would_exit_with_0() {
    let expected = [
        "Compact#main: passed",
        "ExitsBadly#main: failed",
        "ExitsWell#main: passed",
        "HasNoMain#main: failed",
        "Inherits#main: passed",
        "Loops#main: over budget",
        "Passes#main: passed",
        "Throws#main: failed",
    ];
    let names = expected.map(|line| line.split_once('#').unwrap().0);
    let run = run_programs(&names, TestSettings::default());
    assert_eq!(run.outcomes("programs."), expected);
    let passes = run.test("programs.Passes#main");
    assert_eq!(passes.output, "12\n");
    assert_ne!(passes.profile.0, []);
    assert_mentions(&run.test("programs.Throws#main").message, "from main");
}

#[test]
fn a_program_that_does_not_exist_is_refused() {
    let settings = TestSettings {
        programs: texts(&["programs.Absent"]),
        ..TestSettings::default()
    };
    let refusal = open(&project("programs/"), settings).err().unwrap();
    assert_mentions(&refusal.to_string(), "programs.Absent");
}

#[test]
fn tests_see_the_surroundings_that_are_set() {
    let seen = |settings| {
        let run = run_programs(&["Surroundings"], settings);
        let test = run.test("programs.Surroundings#main");
        assert_eq!(test.outcome, Outcome::Passed, "{}", test.message);
        test.output.clone()
    };
    assert_eq!(
        seen(TestSettings::default()),
        "null null en_US 0.5\n2026-01-14T10:00Z[UTC]\n"
    );
    let settings = TestSettings {
        properties: [("colour".to_owned(), "grün".to_owned())].into(),
        environment: [("SHOP".to_owned(), "a=€".to_owned())].into(),
        locale: "de_DE.UTF-8".to_owned(),
        time_zone: "Asia/Tokyo".to_owned(),
        start_millis: 0,
        ..TestSettings::default()
    };
    assert_eq!(
        seen(settings),
        "grün a=€ de_DE 0,5\n1970-01-01T09:00+09:00[Asia/Tokyo]\n"
    );
}

#[test]
#[should_panic(expected = "no time zone \"Europe/Atlantis\"")]
fn an_unknown_time_zone_is_refused_and_not_taken_for_gmt() {
    let settings = TestSettings {
        time_zone: "Europe/Atlantis".to_owned(),
        ..TestSettings::default()
    };
    run_programs(&["Passes"], settings);
}

#[test]
#[should_panic(expected = "tag expression")]
fn a_malformed_tag_expression_is_refused() {
    let settings = TestSettings {
        included_tags: texts(&["quick &"]),
        ..TestSettings::default()
    };
    run(&project("choice/"), settings);
}
