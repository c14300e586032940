//! What has been checked on every path to a point, and so needs no check again.

use crate::classes::ClassId;
use crate::code::Reg;

#[derive(Clone, Copy, Default, PartialEq)]
struct Reference {
    /// Registers with the same number hold the same value. 0 is like no other.
    copy: u32,
    is_not_null: bool,
    class: Option<ClassId>,
}

#[derive(Clone, Default)]
pub(super) struct Facts {
    /// What is known of the reference in each of the unit's registers.
    references: Vec<Reference>,
    /// The addresses of assumptions that hold, and of flags that are set. Neither changes back while compiled code runs.
    established: Vec<u32>,
    /// There is fuel for at least this many.
    pub steps: i32,
}

impl Facts {
    pub fn with_steps(steps: i32) -> Facts {
        Facts {
            steps,
            ..Facts::default()
        }
    }

    fn of(&mut self, register: Reg) -> &mut Reference {
        let length = self.references.len().max(usize::from(register) + 1);
        self.references.resize(length, Reference::default());
        &mut self.references[usize::from(register)]
    }

    pub fn forget(&mut self, register: Reg) {
        if let Some(reference) = self.references.get_mut(usize::from(register)) {
            *reference = Reference::default();
        }
    }

    /// Forgets all registers from `first` on, but for those whose bits are set in `kept`.
    pub fn forget_from(&mut self, first: Reg, kept: u32) {
        let later = self.references.iter_mut().skip(first.into());
        for (reference, bit) in later.zip(0..) {
            if kept.checked_shr(bit).unwrap_or(0) & 1 == 0 {
                *reference = Reference::default();
            }
        }
    }

    /// `fresh` is a number that no other copy has.
    pub fn copy(&mut self, from: Reg, to: Reg, fresh: u32) {
        let source = self.of(from);
        if source.copy == 0 {
            source.copy = fresh;
        }
        let source = *source;
        *self.of(to) = source;
    }

    pub fn is_not_null(&mut self, register: Reg) -> bool {
        self.of(register).is_not_null
    }

    pub fn class_of(&mut self, register: Reg) -> Option<ClassId> {
        self.of(register).class
    }

    pub fn learn_not_null(&mut self, register: Reg) {
        self.learn(register, |it| it.is_not_null = true);
    }

    pub fn learn_class(&mut self, register: Reg, class: ClassId) {
        self.learn(register, |it| {
            (it.is_not_null, it.class) = (true, Some(class))
        });
    }

    fn learn(&mut self, register: Reg, change: impl Fn(&mut Reference)) {
        change(self.of(register));
        let copy = self.of(register).copy;
        let copies = self.references.iter_mut();
        copies
            .filter(|it| copy != 0 && it.copy == copy)
            .for_each(change);
    }

    /// Returns false if the fact was established already.
    pub fn establish(&mut self, address: u32) -> bool {
        let is_new = !self.established.contains(&address);
        self.established.extend(is_new.then_some(address));
        is_new
    }

    /// Keeps what holds on both paths.
    pub fn meet(&mut self, other: &Facts) {
        self.references.truncate(other.references.len());
        for (own, other) in self.references.iter_mut().zip(&other.references) {
            *own = Reference {
                copy: if own.copy == other.copy { own.copy } else { 0 },
                is_not_null: own.is_not_null && other.is_not_null,
                class: own.class.filter(|_| own.class == other.class),
            };
        }
        self.established.retain(|it| other.established.contains(it));
        self.steps = self.steps.min(other.steps);
    }
}
