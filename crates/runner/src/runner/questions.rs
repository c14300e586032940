//! What the driver asks about the suite, while a class runs.

use rustc_hash::FxHashSet;

use super::Job;
use crate::Suite;
use crate::footprint::Question;

/// `None` if the message is no question. To one of yes or no, an empty answer means no.
pub(super) fn answer(
    suite: &Suite,
    names: &FxHashSet<String>,
    job: &Job,
    reads: &mut FxHashSet<u64>,
    message: &[String],
) -> Option<Vec<String>> {
    let class = &suite.classes[job.class];
    let module = &suite.modules[class.module];
    let yes_if = |holds: bool| Vec::from_iter(holds.then(String::new));
    Some(match (message.first()?.as_str(), &message[1..]) {
        ("runs-alone", [class]) => {
            reads.insert(Question::RunsAlone(class).key());
            yes_if(names.contains(class))
        }
        ("was-stuck", [id]) => yes_if(job.restarts.contains(&format!("{id}{}", job.qualifier))),
        ("companions", []) => module.testng_classes.get(&class.name)?.companions.clone(),
        ("is-in-suite-file", []) => {
            yes_if(module.testng_classes.get(&class.name)?.is_in_suite_file)
        }
        ("testng-setting", [name]) => module
            .testng
            .settings
            .get(name.as_str())
            .cloned()
            .unwrap_or_default(),
        _ => return None,
    })
}
