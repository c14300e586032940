//! The families `object` and `classic`, judged by the programs in `tests/fixtures/operators`.

use jarlab_fixtures::Files;
use jarlab_mutation::{
    Campaign, Catalogue, Example, Judge, MutantSettings, Operator, RunSettings, Survival, Verdict,
};
use jarlab_program::{InputFile, Program, Role};
use jarlab_runner::{Packs, Suite, TestSettings};

use crate::{FIRST_KILL, finish, mutant, verdict};

#[test]
fn switching_them_in_gives_the_verdicts_of_their_class_files() {
    let classes = Files::fixture("operators").compile(&["--release", "8", "-Xlint:-options"]);
    let program = Program::open(&[InputFile {
        path: "app.jar".to_owned(),
        bytes: classes.zip().into(),
        role: Some(Role::Application),
    }])
    .unwrap();
    let mutants = MutantSettings {
        operators: Operator::parse_list("object,classic").unwrap(),
        ..MutantSettings::default()
    };
    let tests = TestSettings {
        programs: vec!["fleet.Fleet".to_owned(), "sums.Sums".to_owned()],
        ..TestSettings::default()
    };
    let mut judges = [Judge::new(
        Catalogue::new(&program, &mutants).unwrap(),
        Suite::new(&program, tests).unwrap(),
        Packs::default(),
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
    for id in quick.mutants() {
        assert_eq!(
            quick.verdict(id),
            plain.verdict(id),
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
    let why = |name| quick.survival(mutant(&quick, name)).unwrap();
    assert_eq!(why("Van.isCalled super.isCalled"), Survival::NeverReached);
    assert_eq!(why("Sums.owner return"), Survival::SameValues);
    assert_eq!(why("Sums.spin comparison"), Survival::SameValues);
    let Survival::Unnoticed { example, .. } = why("Sums.compare % *") else {
        panic!("it was noticed");
    };
    assert_eq!(example, Some(Example::Operands(["1".into(), "2".into()])));
}
