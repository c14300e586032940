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
