//! A precise, sliding mark-compact collector, after Kermany and Petrank's Compressor.
//!
//! A collection costs time for what is alive, and needs no second half of the heap. Objects keep their order, so those
//! that have survived a collection, the old ones, lie first. Most collections leave them where they are, dead or alive.

use std::rc::Rc;

use super::loaders::Loaders;
use super::marks::Marks;
use super::old_slots::OldSlots;
use super::{Arena, Field, HEADER_BYTES, Ref};
use crate::Vm;
use crate::classes::{Classes, LoaderId, Strength};
use crate::run::Wait;

const NEXT_PENDING: Field<Ref> = Field::new("java/lang/ref/Reference", "discovered");
/// A large array of numbers that stays in its place costs only its marks.
const LARGE_BYTES: u32 = 64 * 1024;
const BYTES_PER_MARK_BYTE: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Young,
    Whole,
    WholeAndSoft,
}

impl Vm {
    pub fn collect_garbage(&mut self) {
        self.collect(Extent::Whole);
    }

    /// Frees most of the garbage, in a fraction of the time that all of it takes.
    pub fn collect_young_garbage(&mut self) {
        self.collect(self.state.heap.next_extent());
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
            let shape = self.classes.shape_of(&self.arena, object);
            within(object.0 + (shape.size_of(&self.arena, object, heap.end)).max(HEADER_BYTES))
        })
    }

    pub(super) fn collect(&mut self, extent: Extent) {
        let before = self.read_heap();
        let mut marks = Marks::new(self.state.heap.objects_in(extent));
        let mut roots = Vec::new();
        self.visit_threads(&mut |root| {
            roots.push(root);
            root
        });
        let top = match extent {
            Extent::Young => self.trace_young(&mut marks, roots),
            _ => self.trace_whole(&mut marks, roots, extent == Extent::WholeAndSoft),
        };
        self.visit_threads(&mut |root| marks.forward(root));
        self.state.threads.requeue_waiters();
        let old_slots = Rc::make_mut(&mut self.state.heap.old_slots);
        old_slots.extend_to(top);
        let work = compact(&mut self.arena, &self.classes, &marks, old_slots);
        self.state.heap.restart_at(top, extent);
        // Otherwise a loop around `System.gc()` would take hours to meet its budget.
        self.state.clock.charge_bytes(work.into());
        self.count_collection(before);
    }

    /// Marks the young objects that live, and forwards the references to them from outside. Gives the heap's next top.
    fn trace_young(&mut self, marks: &mut Marks, mut roots: Vec<Ref>) -> u32 {
        let mut slots = (self.state.heap.old_slots).leading_into(&self.arena, &marks.heap);
        let of_loaders = self.slots_of_loaders().map(|it| it.0);
        slots.extend(of_loaders.filter(|&it| marks.heap.contains(&self.arena.read(it))));
        roots.extend(slots.iter().map(|&it| self.arena.read::<Ref>(it)));
        let references = self.mark(marks, &mut roots, |_| {}, false);
        self.clear_references(marks, references);
        let top = marks.finish();
        for slot in slots {
            let moved = marks.forward(self.arena.read(slot));
            self.arena.write(slot, moved);
        }
        top
    }

    /// Likewise for all objects, and so it also unloads classes.
    fn trace_whole(&mut self, marks: &mut Marks, mut roots: Vec<Ref>, clear_soft: bool) -> u32 {
        self.state.heap.old_slots = Rc::default();
        let (mut loaders, mut references) = (Loaders::of(self), Vec::new());
        loop {
            roots.extend(loaders.newly_rooted(self, marks));
            if roots.is_empty() {
                break;
            }
            references.extend(self.mark(marks, &mut roots, |it| loaders.keep(it), clear_soft));
        }
        self.clear_references(marks, references);
        let top = marks.finish();
        loaders.update_slots(&mut self.arena, marks);
        top
    }

    /// Gives the reachable references whose referents were not followed.
    fn mark(
        &self,
        marks: &mut Marks,
        pending: &mut Vec<Ref>,
        mut keep: impl FnMut(LoaderId),
        clear_soft: bool,
    ) -> Vec<Ref> {
        let (arena, referent) = (&*self.arena, self.classes.known.referent);
        let mut references = Vec::new();
        while let Some(object) = pending.pop() {
            if !marks.is_unmarked(object) {
                continue;
            }
            let shape = self.classes.shape_of(arena, object);
            let bytes = shape.size_of(arena, object, marks.heap.end);
            marks.mark(object, bytes);
            keep(shape.loader);
            shape.for_each_slot(&self.classes, bytes, |offset| {
                let held = arena.read(object.at(offset));
                if marks.is_unmarked(held) {
                    pending.push(held);
                }
            });
            match shape.strength {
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

/// Moves the marked objects, and notes their slots. Returns the work done, in bytes.
fn compact(arena: &mut Arena, classes: &Classes, marks: &Marks, slots: &mut OldSlots) -> u32 {
    let mut work = 0;
    // Neighbours move together.
    for run in marks.runs() {
        let place = marks.forward(Ref(run.start)).0;
        let (distance, mut object) = (run.start - place, Ref(run.start));
        while object.0 < run.end {
            let shape = classes.shape_of(arena, object);
            let bytes = shape.size_of(arena, object, run.end).max(HEADER_BYTES);
            let mut forward = |offset| {
                let slot = object.at(offset);
                arena.write(slot, marks.forward(arena.read(slot)));
                slots.add(slot - distance);
            };
            shape.for_each_slot(classes, bytes, &mut forward);
            if shape.strength != Strength::Strong {
                forward(classes.known.referent);
            }
            work += match distance == 0 && bytes >= LARGE_BYTES && !shape.holds_references {
                true => bytes / BYTES_PER_MARK_BYTE,
                false => bytes,
            };
            object.0 += bytes;
        }
        if distance != 0 {
            arena.copy(run.start, place, run.end - run.start);
        }
    }
    work
}
