//! Checks that a scenario depends on nothing outside its own objects, and leaves nothing behind. It will run on the user's
//! own computer, among the user's other tests.

use super::trial::Difference;
use crate::api::Api;
use crate::outcome::Outcome;
use crate::stage::{FIRST_CALL_STEPS, Stage};

/// The date, a year and some months on, and the seed under which a witness has to hold too.
const LATER_MILLIS: i64 = 41_234_567_890;
const OTHER_SEED: u64 = 0x5eed;
/// A suggested test is a quick one.
const MOST_STEPS_OF_A_TEST: u64 = 10_000_000;

/// `None` if the player ended over the scenario.
pub async fn is_isolated(stage: &mut Stage, api: &Api, difference: &Difference) -> Option<bool> {
    Some(
        holds_elsewhere(stage, api, difference).await?
            && keeps_static_state(stage, api, difference).await?,
    )
}

async fn restart(stage: &mut Stage) {
    stage.starts_warm = false;
    stage.reset();
    stage.prepare(None).await;
}

async fn ask(stage: &mut Stage, word: &str) -> Option<Vec<String>> {
    stage
        .tell_player(vec![word.to_owned()], FIRST_CALL_STEPS)
        .await
}

/// Plays it twice, as on another computer and another day.
async fn holds_elsewhere(stage: &mut Stage, api: &Api, difference: &Difference) -> Option<bool> {
    let calls = &difference.scenario.0;
    let holds = |outcomes: Vec<Outcome>| outcomes.last() == Some(&difference.outcomes[0]);
    restart(stage).await;
    stage
        .harness
        .runner
        .vary_surroundings(OTHER_SEED, LATER_MILLIS);
    ask(stage, "travel").await?;
    let settings = ask(stage, "settings").await?;
    let at_first = stage.harness.runner.contacts()?;
    let holds_at_first = holds(stage.play(calls, 0, FIRST_CALL_STEPS).await?);
    // The first time has loaded the classes, which are files too.
    let loaded = stage.harness.runner.contacts()?;
    let holds_again = holds(stage.play(calls, 0, MOST_STEPS_OF_A_TEST).await?);
    let has_contacts =
        loaded.has_effects_since(at_first) || stage.harness.runner.contacts()? != loaded;
    let has_asked_computer = api
        .worldly_methods
        .has_run_in(&stage.harness.runner.take_reads());
    let keeps_settings = ask(stage, "settings").await? == settings;
    Some(holds_at_first && holds_again && keeps_settings && !has_contacts && !has_asked_computer)
}

/// Initialises the classes that the last play has loaded, and looks at their static fields after each call.
async fn keeps_static_state(stage: &mut Stage, api: &Api, difference: &Difference) -> Option<bool> {
    let loaded = stage
        .harness
        .runner
        .loaded_classes()
        .into_iter()
        .map(|it| it.0);
    let mut own = Vec::from_iter(
        loaded
            .filter(|it| api.class(it).is_some())
            .map(|it| it.replace('/', ".")),
    );
    own.sort();
    restart(stage).await;
    stage
        .tell_player([vec!["watch".to_owned()], own].concat(), FIRST_CALL_STEPS)
        .await?;
    for call in 0..difference.scenario.0.len() {
        stage
            .play(&difference.scenario.0[..=call], call, FIRST_CALL_STEPS)
            .await?;
        if ask(stage, "compare").await? != ["false"] {
            return Some(false);
        }
    }
    Some(true)
}
