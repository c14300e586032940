//! Class unloading. A loader's statics, mirrors and constants are roots only while something needs the loader:
//! its own object, an instance of one of its classes, a frame, or another loader that has used one of them.

use super::heap::{ROOT_BYTES, ROOT_OWNER};
use super::marks::Marks;
use super::{Arena, Ref};
use crate::Vm;
use crate::classes::LoaderId;

#[derive(Clone, Default)]
struct Loader {
    /// The addresses of the loader's references that are not null.
    slots: Vec<u32>,
    /// The loaders that defined classes for it.
    suppliers: Vec<LoaderId>,
    is_needed: bool,
    is_rooted: bool,
}

/// The class loaders, by id, for one collection.
pub(super) struct Loaders(Vec<Loader>);

impl Vm {
    /// The addresses of the statics' references and of the roots, each with its loader.
    pub(super) fn slots_of_loaders(&self) -> impl Iterator<Item = (u32, LoaderId)> {
        let [roots, _] = self.state.heap.used();
        let roots = roots.step_by(ROOT_BYTES as usize);
        let roots = roots.map(|slot| (slot, LoaderId(self.arena.read(slot + ROOT_OWNER))));
        roots.chain(self.classes.static_references().iter().copied())
    }
}

impl Loaders {
    pub fn of(vm: &Vm) -> Loaders {
        let mut loaders = Loaders(vec![Loader::default(); vm.journal.loaders.len() + 1]);
        for (slot, owner) in vm.slots_of_loaders() {
            if !vm.arena.read::<Ref>(slot).is_null() {
                loaders.get(owner).slots.push(slot);
            }
        }
        for (&(user, _), &class) in &vm.journal.dictionary {
            let (supplier, known) = (vm.classes[class].loader, &mut loaders.get(user).suppliers);
            if !known.contains(&supplier) {
                known.push(supplier);
            }
        }
        loaders.keep(LoaderId::BOOT);
        let frames = vm.state.threads.all().flat_map(|thread| thread.stack());
        for routine in frames.filter_map(|frame| vm.code.routine(frame.pc)) {
            loaders.keep(vm.classes.method(routine.method).class.loader);
        }
        loaders
    }

    /// An id that unverified code has forged counts as the boot loader's.
    #[inline]
    fn get(&mut self, id: LoaderId) -> &mut Loader {
        let index = Some(id.0 as usize).filter(|&index| index < self.0.len());
        &mut self.0[index.unwrap_or(0)]
    }

    #[inline]
    pub fn keep(&mut self, id: LoaderId) {
        self.get(id).is_needed = true;
    }

    /// The references of the loaders that have turned out to be needed since the last call.
    pub fn newly_rooted(&mut self, vm: &Vm, marks: &Marks) -> Vec<Ref> {
        let is_reached = |id| {
            Some(vm.loader_object(id)).is_some_and(|it| !it.is_null() && !marks.is_unmarked(it))
        };
        let ids = (0..self.0.len() as u32).map(LoaderId);
        let mut pending: Vec<_> = ids
            .filter(|&id| self.0[id.0 as usize].is_needed || is_reached(id))
            .collect();
        let mut roots = Vec::new();
        while let Some(id) = pending.pop() {
            let loader = self.get(id);
            if !std::mem::replace(&mut loader.is_rooted, true) {
                roots.extend(loader.slots.iter().map(|&slot| vm.arena.read::<Ref>(slot)));
                pending.extend(&loader.suppliers);
            }
        }
        roots
    }

    /// Forwards the references of the loaders that live, and clears the rest.
    pub fn update_slots(self, arena: &mut Arena, marks: &Marks) {
        for loader in self.0 {
            for slot in loader.slots {
                let moved = marks.forward(arena.read(slot));
                arena.write(slot, if loader.is_rooted { moved } else { Ref::NULL });
            }
        }
    }
}
