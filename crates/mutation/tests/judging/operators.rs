//! The families `object` and `classic`, judged by the programs in `tests/fixtures/operators`.

use jarlab_fixtures::Files;
use jarlab_mutation::{
    Campaign, Catalogue, Example, Judge, MutantSettings, Operator, RunSettings, Survival, Verdict,
};
use jarlab_program::{InputFile, Program, Role};
use jarlab_runner::{Packs, Suite, TestSettings};

use crate::{FIRST_KILL, finish, mutant, verdict};

fn judge(sources: &Files, operators: &str, programs: &[&str]) -> Judge {
    let classes = sources.compile(&["--release", "8", "-Xlint:-options"]);
    let program = Program::open(&[InputFile {
        role: Some(Role::Application),
        ..InputFile::new("app.jar", classes.zip())
    }])
    .unwrap();
    let mutants = MutantSettings {
        operators: Operator::parse_list(operators).unwrap(),
        ..MutantSettings::default()
    };
    let tests = TestSettings {
        programs: programs.iter().map(|&it| it.to_owned()).collect(),
        ..TestSettings::default()
    };
    Judge::new(
        Catalogue::new(&program, &mutants).unwrap(),
        Suite::new(&program, tests).unwrap(),
        Packs::default(),
    )
}

#[test]
fn a_field_made_static_shows_where_it_is_written_and_where_its_class_is_initialised() {
    let source = r#"
        class Cell { private int value; int get() { return value; } static void clear(Cell cell) { cell.value = 0; } }
        class Stamp { private String text = Probe.noisy(); String get() { return text; } static void touch() {} }
        public class Probe {
            static String noisy() { System.out.println("initialised"); return ""; }
            public static void main(String[] arguments) {
                Stamp.touch();
                try { Cell.clear(null); } catch (NullPointerException expected) { System.out.println("no cell"); }
            }
        }"#;
    let mut judges = [judge(
        &Files::new().with("Probe.java", source),
        "jsi",
        &["Probe"],
    )];
    let mut campaign = Campaign::new(judges[0].plan(), FIRST_KILL);
    finish(&mut campaign, &mut judges);
    let verdicts: Vec<_> = campaign
        .plan
        .list
        .ids()
        .map(|it| campaign.results().verdict(it))
        .collect();
    assert_eq!(verdicts, [Some(Verdict::Killed); 2]);
}

#[test]
fn a_removed_call_infects_the_state_only_if_the_call_does_something() {
    let source = r#"
        class Lazy { static { System.out.println("initialised"); } static void touch() {} }
        public class Probe {
            static int count;
            static final int[] CELLS = {0}, ONES = {1};
            static void check(Object value) { if (value == null) throw new IllegalStateException(); }
            static void checkTwice(String value) { check(value); check(value.isEmpty() ? null : value); }
            static void add(int more) { if (more != 0) count += more; }
            static void copy() { System.arraycopy(ONES, 0, CELLS, 0, 1); }
            static void divide(int by) { int unused = 1 / by; }
            static void passes() { checkTwice("a"); }
            static void addsNothing() { add(0); }
            static void addsLater(int more) { add(more); }
            static void copies() { copy(); }
            static void initialises() { Lazy.touch(); }
            static void fails() { check(null); }
            static void divides() { divide(0); }
            static boolean throwsIn(Runnable code) { try { code.run(); return false; } catch (RuntimeException e) { return true; } }
            public static void main(String[] arguments) {
                passes(); addsNothing(); addsLater(0); addsLater(2); copies(); initialises();
                System.out.println(count + " " + CELLS[0] + throwsIn(Probe::fails) + throwsIn(Probe::divides));
            }
        }"#;
    let sources = Files::new().with("Probe.java", source);
    let mut judges = [judge(&sources, "void_call", &["Probe"])];
    let mut campaign = Campaign::new(judges[0].plan(), FIRST_KILL);
    finish(&mut campaign, &mut judges);
    for idle in ["Probe.passes ", "Probe.addsNothing "] {
        let why = campaign.results().survival(mutant(&campaign, idle));
        assert_eq!(why, Some(Survival::SameValues), "{idle}");
    }
    for method in [
        "addsLater",
        "copy",
        "copies",
        "initialises",
        "fails",
        "divides",
    ] {
        let verdict = verdict(&campaign, &format!("Probe.{method} "));
        assert_eq!(verdict, Verdict::Killed, "{method}");
    }
}

#[test]
fn switching_them_in_gives_the_verdicts_of_their_class_files() {
    let mut judges = [judge(
        &Files::fixture("operators"),
        "object,classic",
        &["fleet.Fleet", "sums.Sums"],
    )];
    let [quick, plain] = [true, false].map(|shortcuts| {
        let settings = RunSettings {
            shortcuts,
            ..FIRST_KILL
        };
        let mut campaign = Campaign::new(judges[0].plan(), settings);
        finish(&mut campaign, &mut judges);
        campaign
    });
    for id in quick.results().mutants() {
        assert_eq!(
            quick.results().verdict(id),
            plain.results().verdict(id),
            "{:?}",
            quick.plan.list.location(id)
        );
    }

    for killed in [
        "Van.fee fee() deleted",
        "Van.<init> wheels deleted",
        "Sums.mix /",
    ] {
        assert_eq!(verdict(&quick, killed), Verdict::Killed, "{killed}");
    }
    let why = |name| quick.results().survival(mutant(&quick, name)).unwrap();
    assert_eq!(why("Van.isCalled super.isCalled"), Survival::NeverReached);
    assert_eq!(why("Sums.owner return"), Survival::SameValues);
    assert_eq!(why("Sums.spin comparison"), Survival::SameValues);
    let Survival::Unnoticed { example, .. } = why("Sums.compare % *") else {
        panic!("it was noticed");
    };
    assert_eq!(example, Some(Example::Operands(["1".into(), "2".into()])));
}
