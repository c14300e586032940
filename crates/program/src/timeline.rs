//! Which of two files was written later, as far as their times can tell.
//!
//! A copy or a checkout writes its files in one burst, in an order that says nothing of their ages. An edit and a build
//! are apart by at least the start of a compiler. So times are compared by the burst that they fall into.

use std::cmp::Ordering;
use std::iter::successors;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::file::File;
use crate::{Program, StoredFile};

/// The longest pause within a burst, in milliseconds.
const PAUSE: i64 = 250;
/// The longest pause where times are whole seconds. ZIP and FAT count in steps of two.
const COARSE_PAUSE: i64 = 2000;

/// When each burst of some files starts, in order.
#[derive(Debug, Default)]
pub(crate) struct Bursts(Vec<i64>);

impl Bursts {
    pub fn of(times: impl Iterator<Item = Option<i64>>) -> Bursts {
        let mut times: Vec<i64> = times.flatten().collect();
        times.sort_unstable();
        let is_coarse = times.iter().all(|time| time % 1000 == 0);
        let pause = if is_coarse { COARSE_PAUSE } else { PAUSE };
        let bursts = times.chunk_by(|one, next| next.saturating_sub(*one) <= pause);
        Bursts(bursts.map(|burst| burst[0]).collect())
    }

    fn index_of(&self, time: i64) -> usize {
        self.0.partition_point(|&start| start <= time)
    }
}

pub struct Timeline<'a> {
    loose: Bursts,
    /// Each archive as a file, with the bursts of its entries, by the prefix that its files share.
    archives: FxHashMap<&'a str, &'a (File, Bursts)>,
}

impl Program {
    pub fn timeline(&self) -> Timeline<'_> {
        let archives = self
            .containers
            .iter()
            .filter_map(|it| Some((&*it.archive.as_ref()?.1, it.dating.as_ref()?)));
        Timeline {
            loose: Bursts::of(self.inputs.iter().map(|it| it.modified)),
            archives: archives.collect(),
        }
    }
}

impl Timeline<'_> {
    /// `Greater` if `one` is newer, `Equal` if both are of one burst, and `None` if a time is unknown.
    /// To a file outside its archive, an entry is as old as the archive.
    pub fn order(&self, one: &StoredFile, other: &StoredFile) -> Option<Ordering> {
        let others = self.outwards(&other.0);
        let (within, times) = self
            .outwards(&one.0)
            .into_iter()
            .find_map(|(within, time)| {
                let peer = others.iter().find(|it| it.0 == within)?;
                Some((within, time.zip(peer.1)))
            })?;
        let bursts = self.archives.get(&*within).map_or(&self.loose, |it| &it.1);
        times.map(|(one, other)| bursts.index_of(one).cmp(&bursts.index_of(other)))
    }

    /// The file and the archives around it, each with what it lies within and its time.
    fn outwards(&self, file: &File) -> Vec<(Arc<str>, Option<i64>)> {
        let around = |file: &&File| self.archives.get(&*file.within).map(|it| &it.0);
        let files = successors(Some(file), around);
        files.map(|it| (it.within.clone(), it.modified)).collect()
    }
}
