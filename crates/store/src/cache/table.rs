//! Keeps the latest few runs of each test class, and finds the one that holds under a plan.

use std::collections::BTreeMap;

use jarlab_runner::{Footprint, InputDigests};
use serde::{Deserialize, Serialize};

/// Enough to take an edit back, or to go to and fro between builds or settings.
const MAX_VERSIONS: usize = 4;
/// For each table. Past it, older versions go first, and then the classes that have not run for the longest.
const MAX_BYTES: usize = 128 << 20;
/// The table is measured whenever about so much has been added.
const BYTES_PER_MEASURING: usize = 1 << 20;

/// What an entry holds beside its footprint.
pub trait Content: Default {
    fn size(&self) -> usize;

    /// Adds what another cache has found in the same run.
    fn merge(&mut self, other: Self);
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Entry<T> {
    /// Of the run, under the plan that it was made with.
    digest: u64,
    pub footprint: Footprint,
    /// The table's clock when the entry was last written.
    written: u64,
    pub content: T,
}

impl<T: Content> Entry<T> {
    fn size(&self) -> usize {
        self.content.size() + self.footprint.size()
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Table<T> {
    /// By the identity of a test class, the latest first. None is empty.
    classes: BTreeMap<u64, Vec<Entry<T>>>,
    clock: u64,
    unmeasured_bytes: u32,
}

impl<T: Content> Table<T> {
    pub fn is_empty(&self) -> bool {
        self.classes.is_empty()
    }

    /// About what the table takes in bytes.
    pub fn size(&self) -> usize {
        self.classes.values().flatten().map(Entry::size).sum()
    }

    /// The run of the class that would read the same again.
    pub fn find(&self, digests: &InputDigests, class: usize) -> Option<&Entry<T>> {
        let mut versions = self.classes.get(&digests.identity(class)?)?.iter();
        versions.find(|it| digests.of_run(class, &it.footprint) == Some(it.digest))
    }

    /// Changes the entry of a run, which starts empty if there is none. `None` for a run that must not be reused.
    pub fn write(
        &mut self,
        digests: &InputDigests,
        class: usize,
        footprint: &Footprint,
        change: impl FnOnce(&mut T),
    ) -> Option<()> {
        let (identity, digest) = (digests.identity(class)?, digests.of_run(class, footprint)?);
        let versions = self.classes.entry(identity).or_default();
        if versions.iter().all(|it| it.digest != digest) {
            versions.truncate(MAX_VERSIONS - 1);
            versions.push(Entry {
                digest,
                footprint: footprint.clone(),
                written: 0,
                content: T::default(),
            });
        }
        self.change(identity, digest, change)
    }

    /// `None` if the class has no entry for the run with this digest.
    pub fn change(
        &mut self,
        identity: u64,
        digest: u64,
        change: impl FnOnce(&mut T),
    ) -> Option<()> {
        let versions = self.classes.get_mut(&identity)?;
        let index = versions.iter().position(|it| it.digest == digest)?;
        versions[..=index].rotate_right(1);
        let entry = &mut versions[0];
        let before = if entry.written == 0 { 0 } else { entry.size() };
        change(&mut entry.content);
        self.clock = self.clock.saturating_add(1);
        entry.written = self.clock;
        let added = entry.size().saturating_sub(before);
        let unmeasured = added.saturating_add(self.unmeasured_bytes as usize);
        self.unmeasured_bytes = unmeasured as u32;
        if unmeasured >= BYTES_PER_MEASURING {
            self.unmeasured_bytes = 0;
            self.shrink_to(MAX_BYTES);
        }
        Some(())
    }

    /// Caches that began as copies of one have comparable clocks.
    pub fn merge(&mut self, other: Table<T>) {
        for (identity, entries) in other.classes {
            let versions = self.classes.entry(identity).or_default();
            for mut entry in entries.into_iter().rev() {
                if let Some(index) = versions.iter().position(|it| it.digest == entry.digest) {
                    entry.content.merge(versions.remove(index).content);
                }
                versions.insert(0, entry);
            }
            versions.sort_by_key(|it| std::cmp::Reverse(it.written));
            versions.truncate(MAX_VERSIONS);
        }
        self.clock = self.clock.max(other.clock);
        self.shrink_to(MAX_BYTES);
    }

    fn shrink_to(&mut self, most_bytes: usize) {
        let mut size = self.size();
        if size <= most_bytes {
            return;
        }
        let entries = self.classes.iter().flat_map(|(&identity, versions)| {
            let versions = versions.iter().enumerate();
            versions.map(move |(index, it)| (index == 0, it.written, identity))
        });
        let mut entries = Vec::from_iter(entries);
        entries.sort_unstable();
        for (_, _, identity) in entries {
            let versions = self.classes.get_mut(&identity);
            let dropped = versions.filter(|_| size > most_bytes).and_then(Vec::pop);
            size -= dropped.map_or(0, |it| it.size());
        }
        self.classes.retain(|_, versions| !versions.is_empty());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Content for usize {
        fn size(&self) -> usize {
            *self
        }

        fn merge(&mut self, _: usize) {}
    }

    #[test]
    fn a_full_table_drops_older_versions_before_the_only_run_of_a_class() {
        let entry = |written| Entry {
            digest: written,
            footprint: Footprint::default(),
            written,
            content: MAX_BYTES / 4,
        };
        let classes = [(1, vec![1]), (2, vec![4, 3]), (3, vec![2])];
        let classes = classes.map(|(class, it)| (class, it.into_iter().map(entry).collect()));
        let mut table = Table {
            classes: classes.into(),
            clock: 4,
            unmeasured_bytes: 0,
        };
        let mut grow = || {
            table.change(2, 4, |size| *size += MAX_BYTES / 4).unwrap();
            Vec::from_iter(table.classes.values().flatten().map(|it| it.digest))
        };
        assert_eq!(grow(), [1, 4, 2]);
        assert_eq!(grow(), [4, 2]);
    }
}
