//! The result cache: a run with it equals a run without it, and only what a change can affect runs again.

mod builds;
mod changes;
mod damage;
mod histories;
mod running;
mod scheduling;

use std::sync::LazyLock;

use jarlab_engine::mutating::MutationResults;
use jarlab_store::ResultCache;

use builds::Build;

/// The cache and the results of a first run of the unchanged project.
static FIRST: LazyLock<(Vec<u8>, MutationResults)> = LazyLock::new(|| {
    let mut cache = ResultCache::default();
    let (_, results) = running::check(&mut cache, &Build::default());
    (cache.to_bytes(), results)
});

fn first_cache() -> ResultCache {
    ResultCache::read(&FIRST.0)
}
