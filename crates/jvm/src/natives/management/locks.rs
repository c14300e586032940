//! Who holds which lock and who waits for it, at one moment.

use rustc_hash::FxHashMap;

use crate::Vm;
use crate::memory::{Field, Ref};
use crate::run::{Resumption, Thread, Wait};

const SYNCHRONIZER: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";
const OWNER: Field<Ref> = Field::new(SYNCHRONIZER, "exclusiveOwnerThread");
const BLOCKER: Field<Ref> = Field::new("java/lang/Thread", "parkBlocker");

/// The latest first, without one that `Object.wait` has given up.
pub(super) fn monitors_of(thread: &Thread) -> impl Iterator<Item = Ref> {
    let given_up = match thread.resumption {
        Resumption::Released(object) | Resumption::Notified(object) => object,
        _ => Ref::NULL,
    };
    thread
        .held
        .objects()
        .rev()
        .filter(move |&it| it != given_up)
}

/// The ownable synchronizers, by their owners. As on HotSpot, finding them takes a walk through the heap.
pub(super) fn synchronizers(vm: &Vm) -> FxHashMap<Ref, Vec<Ref>> {
    let mut owned: FxHashMap<_, Vec<_>> = FxHashMap::default();
    if let Some(class) = vm.classes.in_library(SYNCHRONIZER) {
        for object in vm.all_objects().filter(|&it| vm.is_instance(it, class)) {
            owned.entry(vm.get(object, OWNER)).or_default().push(object);
        }
    }
    owned
}

pub(super) struct Locks {
    monitor_owners: FxHashMap<Ref, Ref>,
}

impl Locks {
    pub fn of(vm: &Vm) -> Locks {
        let threads = vm.state.threads.all();
        let owners = threads.flat_map(|it| monitors_of(it).map(|monitor| (monitor, it.object)));
        Locks {
            monitor_owners: owners.collect(),
        }
    }

    /// The lock that a thread waits for, and its owner. Either may be null.
    pub fn awaited_by(&self, vm: &Vm, thread: &Thread) -> (Ref, Ref) {
        match thread.wait {
            Some(Wait::Monitor(lock) | Wait::Notification(lock)) => {
                let owner = self.monitor_owners.get(&lock);
                (lock, owner.copied().unwrap_or_default())
            }
            Some(Wait::Permit) => {
                let lock = vm.get(thread.object, BLOCKER);
                let class = vm.classes.in_library(SYNCHRONIZER);
                match class.is_some_and(|it| vm.is_instance(lock, it)) {
                    true => (lock, vm.get(lock, OWNER)),
                    false => (lock, Ref::NULL),
                }
            }
            _ => (Ref::NULL, Ref::NULL),
        }
    }

    /// The threads that wait for each other in a circle. Each waits for at most one, so every path is walked
    /// once.
    pub fn deadlocked(&self, vm: &Vm, threads: &[&Thread], with_synchronizers: bool) -> Vec<Ref> {
        let counts = |thread: &&&Thread| match thread.wait {
            Some(Wait::Monitor(_)) => true,
            wait => with_synchronizers && wait == Some(Wait::Permit),
        };
        let waiting = threads.iter().filter(counts);
        let mut successors: FxHashMap<Ref, Ref> = waiting
            .map(|it| (it.object, self.awaited_by(vm, it).1))
            .collect();
        let mut deadlocked = Vec::new();
        for thread in threads {
            let (mut path, mut next) = (Vec::new(), thread.object);
            while let Some(owner) = successors.remove(&next) {
                path.push(std::mem::replace(&mut next, owner));
            }
            deadlocked.extend(path.into_iter().skip_while(|&it| it != next));
        }
        deadlocked
    }
}
