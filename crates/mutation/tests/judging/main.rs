//! Judges and campaigns, on the classes in `tests/fixtures/judging`.

mod operators;
mod pool;
mod shortcuts;
mod testng;
mod unseen;
mod verdicts;

use std::sync::LazyLock;

use jarlab_fixtures::{Files, bundled_jars, runtime_pack};
use jarlab_mutation::{
    Campaign, Catalogue, Family, Judge, MutantId, MutantSettings, Operator, Report, RunSettings,
    Verdict,
};
use jarlab_program::{InputFile, Program, Role};
use jarlab_runner::{Packs, Suite, TestSettings};

const FIRST_KILL: RunSettings = RunSettings {
    matrix: false,
    shortcuts: true,
};
const MATRIX: RunSettings = RunSettings {
    matrix: true,
    ..FIRST_KILL
};

/// The application is for Java 8, so that nested classes go through accessors.
static CLASSES: LazyLock<Files> = LazyLock::new(|| {
    let sources = Files::fixture("judging");
    let app = sources.only(|path| path.starts_with("app/"));
    let app = app.compile(&["-g", "--release", "8", "-Xlint:-options"]);
    let tests = sources.only(|path| !path.starts_with("app/"));
    let jars = bundled_jars(&["junit4", "junit5", "runner"]).with("app.jar", app.zip());
    app.with_tree("", &tests.with_tree("", &jars).compile(&["-g"]))
});

static PLAIN: LazyLock<Campaign> = LazyLock::new(|| run("checks/", MATRIX));
static WILD: LazyLock<Campaign> = LazyLock::new(|| run("trouble/", MATRIX));

/// With the tests of one package.
fn judge(tests: &str) -> Judge {
    let jar = |name: &str, folder: &str, role| InputFile {
        role: Some(role),
        ..InputFile::new(name, CLASSES.only(|path| path.starts_with(folder)).zip())
    };
    let files = [
        jar("app.jar", "app/", Role::Application),
        jar("tests.jar", tests, Role::Tests),
    ];
    let program = Program::open(&files).unwrap();
    let settings = TestSettings {
        programs: match tests {
            "checks/" => vec!["checks.Demo".to_owned(), "checks.Relay".to_owned()],
            _ => Vec::new(),
        },
        step_budget: if tests == "trouble/" {
            20_000_000
        } else {
            200_000_000
        },
        ..TestSettings::default()
    };
    judge_for(&program, Family::Members.operators(), settings)
}

fn judge_for(
    program: &Program,
    operators: impl IntoIterator<Item = Operator>,
    settings: TestSettings,
) -> Judge {
    let mutants = MutantSettings {
        operators: operators.into_iter().collect(),
        ..MutantSettings::default()
    };
    Judge::new(
        Catalogue::new(program, &mutants).unwrap(),
        Suite::new(program, settings).unwrap(),
        Packs::default(),
    )
}

/// Has the judge work for one slice. False if there is nothing for it to do.
fn step(campaign: &mut Campaign, seat: usize, judge: &mut Judge) -> bool {
    match judge.advance() {
        Some(Report::NeedsPacks(names)) => names
            .iter()
            .for_each(|name| judge.supply(name, runtime_pack(name).into())),
        Some(Report::Refused(reason)) => panic!("{reason}"),
        Some(report) => campaign.add(seat, report),
        None => match campaign.next_task(seat) {
            Some(task) => judge.start(task),
            None => return false,
        },
    }
    true
}

/// The judges take turns, the later ones longer. Gives the number of slices.
fn finish(campaign: &mut Campaign, judges: &mut [Judge]) -> usize {
    let mut slices = 0;
    while !campaign.is_finished() {
        let before = slices;
        for (seat, judge) in judges.iter_mut().enumerate() {
            slices += (0..=seat * 7)
                .filter(|_| step(campaign, seat, judge))
                .count();
        }
        assert!(slices > before, "the campaign is stuck");
    }
    slices
}

fn run(tests: &str, settings: RunSettings) -> Campaign {
    let mut judges = [judge(tests)];
    let mut campaign = Campaign::new(judges[0].plan(), settings);
    finish(&mut campaign, &mut judges);
    campaign
}

/// `swap` is `Class.method original replacement`, with the class's simple name. The rest can be left out where one mutant remains.
#[track_caller]
fn mutant(campaign: &Campaign, swap: &str) -> MutantId {
    let list = &campaign.plan.list;
    let matches = |&id: &MutantId| {
        let (class, location) = (&list.class(id).name, list.location(id));
        let class = class.rsplit(['.', '$']).next().unwrap();
        let (original, replacement) = (&location.original, &list.mutant(id).replacement);
        format!("{class}.{} {original} {replacement}", location.method).starts_with(swap)
    };
    let found: Vec<_> = list.ids().filter(matches).collect();
    assert_eq!(found.len(), 1, "mutants for {swap}");
    found[0]
}

#[track_caller]
fn verdict(campaign: &Campaign, swap: &str) -> Verdict {
    campaign.results().verdict(mutant(campaign, swap)).unwrap()
}

/// The ids of the tests that kill it, without their package, and with `timeout` where it did.
fn cells(campaign: &Campaign, mutant: MutantId) -> Vec<String> {
    let cell = |kill: &jarlab_mutation::Kill| {
        let (_, name) = campaign
            .results()
            .test(kill.test)
            .id
            .0
            .split_once('.')
            .unwrap();
        format!("{name}{}", if kill.timed_out { " timeout" } else { "" })
    };
    campaign.results().kills(mutant).iter().map(cell).collect()
}

#[track_caller]
fn killers(campaign: &Campaign, swap: &str) -> Vec<String> {
    cells(campaign, mutant(campaign, swap))
}

/// All that a user sees of each mutant.
fn table(campaign: &Campaign) -> Vec<String> {
    let row = |id| {
        let (verdict, survival) = (
            campaign.results().verdict(id),
            campaign.results().survival(id),
        );
        let (name, cells) = (&campaign.plan.list.mutant(id).id, cells(campaign, id));
        format!(
            "{name} {verdict:?} {cells:?} {survival:?} {:?}",
            campaign.results().failure(id)
        )
    };
    campaign.plan.list.ids().map(row).collect()
}
