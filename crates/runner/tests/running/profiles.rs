//! Profiles, the coverage that they add up to, and their independence of who runs what when.

use jarlab_fixtures::Files;
use jarlab_runner::{Coverage, Listing, ProbedClass, Profile, Ratio, TestSettings, Totals};

use crate::{JUPITER, open, project, run_class, runner};

const SOURCE: &str = "shop/src/main/java/app/Prices.java";

fn prices() -> &'static ProbedClass {
    let class = &JUPITER.probes.classes[0];
    assert_eq!(class.name, "app.Prices");
    class
}

fn totals<'a>(profiles: impl IntoIterator<Item = &'a Profile>) -> Totals {
    let mut totals = Totals::default();
    profiles.into_iter().for_each(|it| totals.add(it));
    totals
}

fn profile(id: &str) -> &'static Profile {
    &JUPITER.test(&format!("jupiter.{id}")).profile
}

/// A method's calls, and the counts of its blocks and of its branches, each sorted.
fn counts(profile: &Profile, method: &str) -> (u64, Vec<u64>, Vec<u64>) {
    let method = prices()
        .methods
        .iter()
        .find(|it| it.name == method)
        .unwrap();
    let totals = totals([profile]);
    let blocks = method.blocks.iter().map(|it| totals.count(it.probe));
    let branches = method.branches.iter().map(|it| totals.count(it.probe));
    let (mut blocks, mut branches): (Vec<_>, Vec<_>) = (blocks.collect(), branches.collect());
    blocks.sort();
    branches.sort();
    (totals.count(method.calls), blocks, branches)
}

#[test]
fn a_profile_counts_calls_blocks_and_branches() {
    let once = profile("ProfilesTest#once");
    assert_eq!(counts(once, "withTax"), (1, vec![0, 1, 1], vec![0, 1]));
    assert_eq!(
        counts(profile("ProfilesTest#often"), "withTax"),
        (1000, vec![0, 1000, 1000], vec![0, 1000])
    );
    assert_eq!(profile("ProfilesTest#inAnotherThread"), once);
    assert_ne!(profile("OutcomesTest#throwsFromTheApplication"), once);
}

#[test]
fn each_row_has_its_own_profile() {
    let row = |row| profile(&format!("ShapesTest#rows(int, int)[{row}]"));
    assert_eq!(counts(row(1), "postage").2, [0, 0, 1]);
    assert_eq!((row(1), row(4)), (row(2), row(5)));
    assert!(row(1) != row(3) && row(3) != row(4) && row(4) != row(1));
}

#[test]
fn a_set_up_counts_for_the_class_and_for_no_test() {
    let is_it = |id: &str| id.starts_with("jupiter.ProfilesTest#");
    let class = JUPITER.classes.iter().find(|it| is_it(&it.tests[0].id.0));
    let class = class.unwrap();
    assert_eq!(counts(&class.shared, "postage").0, 1);
    for test in &class.tests {
        assert_eq!(counts(&test.profile, "postage").0, 0);
    }
    assert_eq!(profile("ProfilesTest#never").0, []);
}

#[test]
fn each_class_starts_clean_and_runs_static_initializers_anew() {
    for heir in ["FirstHeirTest", "SecondHeirTest"] {
        let prefix = format!("jupiter.{heir}#");
        assert_eq!(JUPITER.outcomes(&prefix), ["startsClean: passed"]);
        let profile = profile(&format!("{heir}#startsClean"));
        assert_eq!(counts(profile, "postage").0, 1);
    }
}

#[test]
fn results_do_not_depend_on_the_order_or_on_the_runner() {
    let mut runners = [(); 2].map(|()| runner(&project("jupiter/"), TestSettings::default()));
    for (class, expected) in JUPITER.classes.iter().enumerate().rev() {
        assert_eq!(&run_class(&mut runners[class % 2], class), expected);
    }
    // Nor on a class that was cancelled half way.
    let runner = &mut runners[0];
    runner.start(2);
    assert_eq!(std::iter::from_fn(|| runner.advance()).take(3).count(), 3);
    assert_eq!(run_class(runner, 1), JUPITER.classes[1]);
}

#[test]
fn coverage_sums_profiles() {
    let totals = totals([
        profile("ProfilesTest#once"),
        profile("ShapesTest#rows(int, int)[1]"),
    ]);
    let ratio = |covered, total| Ratio { covered, total };
    let expected = Coverage {
        methods: ratio(2, 3),
        lines: ratio(4, 8),
        blocks: ratio(5, 9),
        branches: ratio(2, 5),
    };
    assert_eq!(totals.coverage(prices()), expected);
}

fn listing(files: &Files) -> Listing {
    let suite = open(files, TestSettings::default()).unwrap();
    suite.listing(0).unwrap()
}

/// The lines that one call of `withTax` reaches, with the branches that it takes of theirs.
fn reached(listing: &Listing) -> Vec<String> {
    let totals = totals([profile("ProfilesTest#once")]);
    let lines = listing.lines.iter();
    lines
        .filter(|line| totals.reached(&line.blocks).covered > 0)
        .map(|line| {
            let Ratio { covered, total } = totals.reached(&line.branches);
            let words: Vec<_> = line.text.split_whitespace().collect();
            format!("{covered}/{total} {}", words.join(" "))
        })
        .collect()
}

#[test]
fn coverage_is_drawn_on_the_source() {
    let source = Files::fixture("junit/app").get("Prices.java").to_vec();
    let listing = listing(&project("jupiter/").with(SOURCE, source));
    assert_eq!(listing.source.as_deref(), Some(SOURCE));
    assert_eq!(
        reached(&listing),
        ["1/2 if (cents < 0) {", "0/0 return cents + cents / 5;"]
    );
}

#[test]
fn coverage_is_drawn_on_a_disassembly_without_a_source_that_fits() {
    let without = listing(&project("jupiter/"));
    assert_eq!(without.source, None);
    assert_eq!(
        reached(&without),
        [
            "0/0 line 7 load local 0",
            "1/2 if int >= 0 go to 14",
            "0/0 line 10 load local 0",
            "0/0 load local 0",
            "0/0 push 5",
            "0/0 int / int",
            "0/0 int + int",
            "0/0 return int"
        ]
    );
    let stale = project("jupiter/").with(SOURCE, "package app; class Prices {}");
    assert_eq!(listing(&stale), without);
}
