//! The test that comes nearest to killing a mutant, and where it stands in its source.

use super::{MutantId, MutationResults, Survival, TestKey};
use crate::impact::source_members::{Kind, members};
use crate::testing::outermost;
use crate::wording::simple_name;

/// The test in which the mutant made a difference, or else one that reaches it, or else one that reaches the closest
/// code of its method. Among several, one of a class that is named after the mutant's wins, and then the shortest.
pub fn nearest_test(results: &MutationResults, mutant: MutantId) -> Option<TestKey> {
    if let Some(Survival::Unnoticed { test, .. }) = results.survival(mutant) {
        return Some(test);
    }
    let list = &results.list;
    let (class, place) = (list.class(mutant), list.location(mutant));
    let mut neighbours = Vec::from_iter(class.mutants.clone().map(MutantId).filter(|&it| {
        let other = list.location(it);
        other.method == place.method && other.descriptor == place.descriptor
    }));
    neighbours.sort_by_key(|&it| {
        (
            list.location(it).offset.abs_diff(place.offset),
            it != mutant,
        )
    });
    let mut reaching = neighbours.into_iter().map(|it| results.covering_tests(it));
    let subject = simple_name(outermost(&class.name));
    let tests = reaching.find(|it| !it.is_empty())?.into_iter();
    tests.min_by_key(|&key| {
        let test = results.test(key);
        (!simple_name(&test.class).contains(subject), test.steps)
    })
}

/// The line at which a test method starts, with its annotations. `None` if the text lacks it, as it lacks an inherited one.
pub fn line_of_test(text: &str, class: &str, method: &str) -> Option<u32> {
    let own_name = class.rsplit(['.', '$']).next()?;
    let members = members(text);
    let has = |head: &[&str], pair: [&str; 2]| head.windows(2).any(|it| it == pair);
    let mut owner = None;
    members.windows(2).find_map(|pair| {
        let (before, member) = (&pair[0], &pair[1]);
        if before.kind == Kind::Declaration && has(&before.head, ["class", own_name]) {
            owner = Some(member.owner);
        }
        let is_it = member.kind == Kind::Method && has(&member.head, [method, "("]);
        (is_it && owner == Some(member.owner)).then(|| *member.lines.start())
    })
}
