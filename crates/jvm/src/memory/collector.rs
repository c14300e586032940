//! A precise, sliding mark-compact collector, after Kermany and Petrank's Compressor.
//!
//! A collection costs time for what is alive, and needs no second half of the heap. Objects keep their order.

use super::loaders::Loaders;
use super::marks::Marks;
use super::{ARRAY_DATA, ARRAY_LENGTH, Arena, Field, HEADER_BYTES, Ref, array_bytes};
use crate::Vm;
use crate::classes::{Class, Classes, Strength};
use crate::run::Wait;

const NEXT_PENDING: Field<Ref> = Field::new("java/lang/ref/Reference", "discovered");
/// A large array of numbers that stays in its place costs only its marks.
const LARGE_BYTES: u32 = 64 * 1024;
const BYTES_PER_MARK_BYTE: u32 = 64;

impl Vm {
    pub fn collect_garbage(&mut self) {
        self.collect(false);
    }

    /// The heap's size, garbage included.
    pub fn heap_bytes(&self) -> u32 {
        self.state.heap.used_bytes()
    }

    /// Every object in the heap, garbage included.
    pub(crate) fn all_objects(&self) -> impl Iterator<Item = Ref> {
        let [_, heap] = self.state.heap.used();
        let within = move |address| (address < heap.end).then_some(Ref(address));
        std::iter::successors(within(heap.start), move |&object| {
            let class = self.classes.of(&self.arena, object);
            within(
                object.0 + size_of_object(&self.arena, class, object, heap.end).max(HEADER_BYTES),
            )
        })
    }

    pub(crate) fn collect(&mut self, clear_soft_references: bool) {
        let before = self.read_heap();
        let [_, objects] = self.state.heap.used();
        let mut marks = Marks::new(objects);
        let mut roots = Vec::new();
        self.visit_threads(&mut |root| {
            roots.push(root);
            root
        });
        let (mut loaders, mut references) = (Loaders::of(self), Vec::new());
        loop {
            roots.extend(loaders.newly_rooted(self, &marks));
            if roots.is_empty() {
                break;
            }
            references.extend(self.mark(
                &mut marks,
                &mut roots,
                &mut loaders,
                clear_soft_references,
            ));
        }
        self.clear_references(&marks, references);

        let top = marks.finish();
        self.visit_threads(&mut |root| marks.forward(root));
        self.state.threads.requeue_waiters();
        loaders.update_slots(&mut self.arena, &marks);
        let work = compact(&mut self.arena, &self.classes, &marks);
        self.state.heap.restart_at(top);
        // Otherwise a loop around `System.gc()` would take hours to meet its budget.
        self.state.clock.charge_bytes(work.into());
        self.count_collection(before);
    }

    /// Gives the reachable references whose referents were not followed.
    fn mark(
        &self,
        marks: &mut Marks,
        pending: &mut Vec<Ref>,
        loaders: &mut Loaders,
        clear_soft: bool,
    ) -> Vec<Ref> {
        let (arena, referent) = (&*self.arena, self.classes.known.referent);
        let mut references = Vec::new();
        while let Some(object) = pending.pop() {
            if !marks.is_unmarked(object) {
                continue;
            }
            let class = self.classes.of(arena, object);
            let bytes = size_of_object(arena, class, object, marks.heap.end);
            marks.mark(object, bytes);
            loaders.keep(class.loader);
            for_each_slot(class, object, bytes, |slot| {
                let held = arena.read(slot);
                if marks.is_unmarked(held) {
                    pending.push(held);
                }
            });
            match class.strength {
                Strength::Strong => {}
                Strength::Soft if !clear_soft => pending.push(arena.read(object.at(referent))),
                Strength::Soft | Strength::Weak => references.push(object),
            }
        }
        references
    }

    fn clear_references(&mut self, marks: &Marks, mut references: Vec<Ref>) {
        // The order of marking depends on which classes were ever parsed, and the guest must not.
        references.sort_unstable_by_key(|reference| reference.0);
        for reference in references {
            let referent = reference.at(self.classes.known.referent);
            if marks.is_unmarked(self.arena.read(referent)) {
                self.arena.write(referent, Ref::NULL);
                self.set(reference, NEXT_PENDING, self.state.pending_references);
                self.state.pending_references = reference;
            }
        }
        if !self.state.pending_references.is_null() {
            self.wake_all(Wait::References);
        }
    }

    /// Replaces each root that belongs to no loader by what `visit` makes of it.
    fn visit_threads(&mut self, visit: &mut dyn FnMut(Ref) -> Ref) {
        self.state.pending_references = visit(self.state.pending_references);
        for thread in self.state.threads.all_mut() {
            thread.visit_roots(&self.code, &self.classes, visit);
        }
    }
}

/// Returns the work done, in bytes.
fn compact(arena: &mut Arena, classes: &Classes, marks: &Marks) -> u32 {
    let (mut next, mut work) = (marks.heap.start, 0);
    while let Some(object) = marks.next_marked(next) {
        let class = classes.of(arena, object);
        let bytes = size_of_object(arena, class, object, marks.heap.end);
        let mut forward = |slot| arena.write(slot, marks.forward(arena.read(slot)));
        for_each_slot(class, object, bytes, &mut forward);
        if class.strength != Strength::Strong {
            forward(object.at(classes.known.referent));
        }
        let place = marks.forward(object);
        if place != object {
            arena.copy(object.0, place.0, bytes);
        }
        let is_only_marked = place == object && bytes >= LARGE_BYTES && !class.holds_references;
        work += if is_only_marked {
            bytes / BYTES_PER_MARK_BYTE
        } else {
            bytes
        };
        next = object.0 + bytes;
    }
    work
}

/// The size never reaches past the heap's end, whatever unverified code has done to the header.
#[inline]
pub(super) fn size_of_object(arena: &Arena, class: &Class, object: Ref, heap_end: u32) -> u32 {
    let bytes = match class.element_bytes {
        0 => class.instance_bytes.into(),
        element => array_bytes(element, arena.read(object.at(ARRAY_LENGTH))),
    };
    bytes.min((heap_end - (object.0 & !7)).into()) as u32
}

/// The addresses of an object's strong references.
#[inline]
pub(super) fn for_each_slot(class: &Class, object: Ref, bytes: u32, visit: impl FnMut(u32)) {
    if class.holds_references {
        (object.at(ARRAY_DATA)..object.at(bytes))
            .step_by(4)
            .for_each(visit);
    } else {
        class
            .references
            .iter()
            .map(|&offset| object.at(offset))
            .for_each(visit);
    }
}
