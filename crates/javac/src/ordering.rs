//! The order in which sets are compiled: the tests last, and each after those that it needs.

use std::collections::BTreeSet;

use jarlab_builds::Kind;
use jarlab_program::names::ancestors;
use rustc_hash::FxHashMap;

use crate::Layout;
use crate::plan::SourceSet;

pub(crate) fn sorted(sets: Vec<SourceSet>, layout: &Layout) -> Vec<SourceSet> {
    let needed = needed(&sets, layout);
    let mut waiting: Vec<_> = sets.into_iter().enumerate().collect();
    waiting.sort_by_key(|it| it.1.kind == Kind::Tests);
    let mut sorted = Vec::new();
    while let Some((_, first)) = waiting.first() {
        let is_peer =
            |it: &&(usize, SourceSet)| (it.1.kind == Kind::Tests) == (first.kind == Kind::Tests);
        let peers = waiting.iter().take_while(is_peer).map(|it| it.0);
        let is_ready = |index: usize| {
            peers
                .clone()
                .all(|it| it == index || !needed[index].contains(&it))
        };
        let next = peers.clone().position(is_ready).unwrap_or(0);
        sorted.push(waiting.remove(next).1);
    }
    sorted
}

/// For each set, the sets that its build file names. Where that may not be all, also those that it imports from.
fn needed(sets: &[SourceSet], layout: &Layout) -> Vec<BTreeSet<usize>> {
    let mut homes = FxHashMap::default();
    for (index, set) in sets.iter().enumerate() {
        let headers = set.files.iter().map(|it| &it.header);
        let names = headers.flat_map(|it| it.types.iter().chain([&it.package]));
        homes.extend(names.map(|it| (it.as_str(), index)));
    }
    let home = |import: &String| {
        let outer_types = ancestors(import)
            .map(|it| it.trim_end_matches('/'))
            .filter(|it| !it.is_empty());
        [import.as_str()]
            .into_iter()
            .chain(outer_types)
            .find_map(|it| homes.get(it).copied())
    };
    let of_set = |set: &SourceSet| {
        let half = set.module.map(|it| layout.modules[it].half(set.kind));
        let needs = half.map(|it| &it.needs);
        let is_named = |other: &SourceSet| {
            let processors = half.and_then(|it| it.processor_path.as_ref());
            let mut modules = needs
                .into_iter()
                .chain(processors)
                .flat_map(|it| &it.modules);
            modules.any(|(folder, with_tests)| {
                *folder == other.project && (*with_tests || other.kind != Kind::Tests)
            })
        };
        let named = (0..sets.len()).filter(|it| is_named(&sets[*it]));
        let files = set
            .files
            .iter()
            .filter(|_| !needs.is_some_and(|it| it.is_exact));
        named
            .chain(files.flat_map(|it| &it.header.imports).filter_map(home))
            .collect()
    };
    sets.iter().map(of_set).collect()
}
