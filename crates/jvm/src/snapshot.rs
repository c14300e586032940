//! A state that outlives a rollback to before it.
//!
//! A checkpoint only says how far the journal and the changes to the code had got. A snapshot also has what they gained
//! since an earlier checkpoint, its base, and so can be restored from whatever has happened since that.

use std::hash::Hash;

use crate::Vm;
use crate::checkpoint::{Checkpoint, Journal, Table};
use crate::code::CodeChanges;

pub struct Snapshot {
    state: Checkpoint,
    journal: Journal,
    code: CodeChanges,
}

impl Snapshot {
    /// About what the snapshot takes.
    pub fn bytes(&self) -> usize {
        const ENTRY_BYTES: usize = 100;
        let entries = self.journal.lengths().iter().sum::<usize>() + self.code.count();
        self.state.bytes() + entries * ENTRY_BYTES
    }
}

fn entries_from<K: Clone + Eq + Hash, V: Clone>(table: &Table<K, V>, first: usize) -> Table<K, V> {
    let entries = table[first..].iter();
    entries
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}

impl Journal {
    fn since(&self, lengths: [usize; 6]) -> Journal {
        let [interned, dictionary, packages, grants, linked, loaders] = lengths;
        Journal {
            interned: entries_from(&self.interned, interned),
            dictionary: entries_from(&self.dictionary, dictionary),
            packages: entries_from(&self.packages, packages),
            grants: entries_from(&self.grants, grants),
            linked: entries_from(&self.linked, linked),
            loaders: self.loaders[loaders..].to_vec(),
        }
    }

    fn append(&mut self, later: Journal) {
        self.interned.extend(later.interned);
        self.dictionary.extend(later.dictionary);
        self.packages.extend(later.packages);
        self.grants.extend(later.grants);
        self.linked.extend(later.linked);
        self.loaders.extend(later.loaders);
    }
}

impl Vm {
    /// `None` unless the machine [can roll back](Vm::can_roll_back_to) to `base`, and has taken no detour.
    pub fn snapshot(&mut self, base: &Checkpoint) -> Option<Snapshot> {
        (self.can_roll_back_to(base) && self.code.detours().next().is_none()).then(|| Snapshot {
            journal: self.journal.since(base.journal_lengths),
            code: self.code.changes_since(base.code),
            state: self.checkpoint_of(base.identity.clone()),
        })
    }

    /// Rolls back to the snapshot's base, and goes on to the snapshot. Returns false, and changes nothing, if `base` is
    /// not that base or no longer lies in the machine's past.
    pub fn restore(&mut self, base: &Checkpoint, snapshot: &Snapshot) -> bool {
        let is_its_base = std::rc::Rc::ptr_eq(&base.identity, &snapshot.state.identity);
        if !is_its_base || !self.can_roll_back_to(base) {
            return false;
        }
        self.take_back_to(base);
        self.journal.append(snapshot.journal.clone());
        self.code.repeat(&snapshot.code);
        self.copy_state_from(&snapshot.state);
        true
    }
}
