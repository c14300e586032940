//! Seeded histories of the project in `tests/fixtures/impact`. After each step, a cached run equals a fresh one, and the
//! tests that a change is said to affect include all whose results have changed.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_engine::InputFile;
use jarlab_engine::impact::{ChangeSet, SuiteReads, UnifiedDiff};
use jarlab_engine::mutating::open_judge;
use jarlab_engine::selecting::AffectedTests;
use jarlab_engine::testing::{Results, Runner, Suite, TestSettings, open_suite};
use jarlab_fixtures::{Files, bundled_jars};
use jarlab_store::ResultCache;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::builds::Build;
use super::running::{Work, judge_all, run_tests, table, test_table};
use crate::file;

/// The name of a file, a text in it, what replaces that, and the tests that this alone affects. `#` becomes a random digit.
type Edit = (
    &'static str,
    &'static str,
    &'static str,
    Option<&'static str>,
);

const EDITS: [Edit; 23] = [
    ("Item.java", "? 9 : 4", "? 9 : 1#", Some("light resource")),
    (
        "Item.java",
        "package post;",
        "// A comment.\npackage post;",
        Some(""),
    ),
    ("Zones.java", "zone + 1", "zone * 1#", Some("")),
    ("Zones.java", "{1, 2, 5}", "{1, 2, 1#}", None),
    (
        "Zones.java",
        "lookups += 1",
        "lookups += 1#",
        Some("aCounts bSeesTheCount cRate first second"),
    ),
    ("Zones.java", "price - 1", "price - 1#", None),
    (
        "Zones.java",
        "    public static String",
        "    public static String describe(String zone) { return zone; }\n    public static String",
        None,
    ),
    ("Limits.java", "= 500", "= 30#", None),
    (
        "Parcel.java",
        "    public boolean",
        "    public String label() { return \"#\"; }\n    public boolean",
        None,
    ),
    ("Parcel.java", "extends Item", "extends Express", None),
    (
        "Express.java",
        "    @Override\n    public int days() {\n        return 1;\n    }\n",
        "",
        None,
    ),
    (
        "Express.java",
        "public class",
        "@Deprecated\npublic class",
        None,
    ),
    ("ItemTest.java", "Item(400)", "Item(60#)", Some("light")),
    (
        "ParcelTest.java",
        "    @Test",
        "    @Test public void added() { new Parcel(#).price(); }\n    @Test",
        None,
    ),
    ("grams.txt", "600", "10#", None),
    ("Stamp.java", "return 2", "return 1#", None),
    ("Office.java", "\"office\"", "\"office #\"", None),
    ("Office.java", "        Zones.count();\n", "", None),
    ("texts.properties", "Hello", "Hello #", None),
    (
        "AirLimits.java",
        "    public static final int HEAVY = 200;\n",
        "",
        None,
    ),
    (
        "MirrorTest.java",
        "class Helper {",
        "class Helper { void help() {}",
        None,
    ),
    (
        "Zones.java",
        "RATES[zone]",
        "RATES[zone + \"#\".length() - 1]",
        None,
    ),
    // The settings change with this file.
    (
        "jarlab.toml",
        "[tests]",
        "[tests]\nproperties.zone = \"far\"",
        None,
    ),
];

/// By edit: its digit, if it is made.
type State = [Option<u32>; EDITS.len()];

struct Version {
    sources: Files,
    files: Vec<InputFile>,
    settings: TestSettings,
}

impl Version {
    fn of(state: &State) -> Version {
        let mut sources = Files::fixture("impact").with("jarlab.toml", "[tests]\n");
        for ((name, old, new, _), digit) in EDITS.iter().zip(state) {
            let Some(digit) = digit else { continue };
            let (_, text) = (sources.0.iter_mut())
                .find(|it| it.0.rsplit('/').next() == Some(name))
                .unwrap();
            let before = String::from_utf8(text.clone()).unwrap();
            assert!(before.contains(old), "{old}");
            *text = before
                .replacen(old, &new.replace('#', &digit.to_string()), 1)
                .into();
        }
        let classes = (sources
            .only(|_| true)
            .with_tree("", &bundled_jars(&["junit4", "runner"])))
        .compile(&["-g"]);
        let own =
            |is_test| classes.only(|it| it.starts_with("post/") && it.contains("Test") == is_test);
        let project = (sources.only(|it| it.starts_with("src/")))
            .with_tree("target/classes/", &own(false))
            .with_tree("target/test-classes/", &own(true))
            .with_tree(
                "target/test-classes/",
                &sources.within("src/test/resources/"),
            )
            .with(
                "target/dependency/stamps.jar",
                classes.only(|it| it.starts_with("stamps/")).zip(),
            );
        let mut settings = TestSettings::default();
        (settings.properties)
            .extend(state[EDITS.len() - 1].map(|_| ("zone".to_owned(), "far".to_owned())));
        let files = project
            .0
            .into_iter()
            .map(|(path, bytes)| file(&format!("post/{path}"), bytes));
        Version {
            sources,
            files: files.collect(),
            settings,
        }
    }

    fn suite(&self) -> Suite {
        open_suite(&self.files, &Default::default(), self.settings.clone()).unwrap()
    }

    fn run_tests(&self, cache: &mut ResultCache) -> Results {
        run_tests(
            cache,
            &mut Runner::new(self.suite(), Default::default()),
            &mut Work::default(),
        )
    }

    fn diff_from(&self, earlier: &Version) -> UnifiedDiff {
        let mut text = String::new();
        for ((path, old), (_, new)) in earlier
            .sources
            .0
            .iter()
            .zip(&self.sources.0)
            .filter(|it| it.0 != it.1)
        {
            // A diff shows another library as another version in the build file.
            let path = if path.starts_with("stamps/") {
                "pom.xml"
            } else {
                path
            };
            let mut options = diffy::DiffOptions::new();
            options
                .set_original_filename(format!("a/{path}"))
                .set_modified_filename(format!("b/{path}"));
            text += &options
                .create_patch(str::from_utf8(old).unwrap(), str::from_utf8(new).unwrap())
                .to_string();
        }
        UnifiedDiff::parse(text.as_bytes()).unwrap()
    }

    /// As the command line finds them from a diff, and as the page does from two builds.
    fn affected_since(&self, earlier: &Version, results: &Results) -> [AffectedTests; 2] {
        let (change, roles) = (
            ChangeSet::between(&earlier.suite(), &self.suite()),
            Default::default(),
        );
        [
            self.diff_from(earlier)
                .affected_tests(&self.files, &roles, results),
            SuiteReads::of(results).affected_tests(&change, &self.files, &roles),
        ]
        .map(Result::unwrap)
    }
}

/// By test: its outcome, and its profile in names that hold across builds.
fn behaviours(results: &Results) -> BTreeMap<String, String> {
    let mut names = BTreeMap::new();
    for class in &results.plan.probes.classes {
        names.extend(
            class
                .methods
                .iter()
                .map(|it| (it.calls.0, (&class.name, &it.name, &it.descriptor))),
        );
    }
    let behaviours = results.tests().map(|test| {
        let counts = test.profile.0.iter().map(|(probe, count)| {
            let (start, name) = names.range(..=probe.0).next_back().unwrap();
            (name, probe.0 - start, count)
        });
        (
            test.id.0.clone(),
            format!(
                "{:?} {} {:?}",
                test.outcome,
                test.message,
                BTreeSet::from_iter(counts)
            ),
        )
    });
    behaviours.collect()
}

#[test]
fn every_kind_of_change_keeps_the_verdicts_exact_and_the_selection_safe() {
    let mut random = Pcg32::seed_from_u64(21);
    let mut order = Vec::from_iter(0..EDITS.len());
    order.shuffle(&mut random);
    let singles = order.iter().map(|&it| vec![it]);
    let mut state = State::default();
    let (mut earlier, mut cache) = (Version::of(&state), ResultCache::default());
    let mut before = behaviours(&earlier.run_tests(&mut cache));
    // Each edit is made alone, and then they are taken back several at a time.
    for step in singles.chain(order.chunks(4).map(<[usize]>::to_vec)) {
        for &edit in &step {
            state[edit] = state[edit].xor(Some(random.random_range(0..10)));
        }
        let version = Version::of(&state);
        let results = version.run_tests(&mut cache);
        let fresh = version.run_tests(&mut ResultCache::default());
        assert_eq!(test_table(&results), test_table(&fresh), "{step:?}");

        let now = behaviours(&results);
        for affected in version.affected_since(&earlier, &results) {
            let mut changed = now.iter().filter(|it| before.get(it.0) != Some(it.1));
            assert_eq!(
                changed.find(|it| !affected.contains_key(it.0)),
                None,
                "{step:?}"
            );
        }

        let (roles, mutants, tests) = (
            Default::default(),
            Default::default(),
            version.settings.clone(),
        );
        let mut judge =
            open_judge(&version.files, &roles, &mutants, tests, Default::default()).unwrap();
        let [cached, fresh] = [&mut cache, &mut ResultCache::default()].map(|it| {
            table(&judge_all(
                it,
                &Build::default(),
                &mut judge,
                &mut Work::default(),
            ))
        });
        assert_eq!(cached, fresh, "{step:?}");
        (earlier, before) = (version, now);
    }
}

#[test]
fn a_small_change_affects_no_more_tests_than_it_can_reach() {
    let (first, mut cache) = (Version::of(&State::default()), ResultCache::default());
    for (index, (.., expected)) in EDITS.iter().enumerate() {
        let Some(expected) = expected else { continue };
        let mut state = State::default();
        state[index] = Some(0);
        let version = Version::of(&state);
        let results = version.run_tests(&mut cache);
        for affected in version.affected_since(&first, &results) {
            let tests = results.tests().filter(|it| affected.contains_key(&it.id.0));
            let methods = BTreeSet::from_iter(tests.map(|it| it.method.as_str()));
            assert_eq!(
                Vec::from_iter(methods).join(" "),
                *expected,
                "{:?}",
                EDITS[index]
            );
        }
    }
}
