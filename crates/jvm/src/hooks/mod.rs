//! Instructions at which the host can stop the guest, or have it run others instead.
//!
//! [`MethodProbes::hooks`](crate::MethodProbes::hooks) numbers them. A hook costs no step, and a guest
//! cannot tell that one is watched.

mod effects;
mod inspection;
mod values;
mod watching;

use std::cell::OnceCell;
use std::rc::Rc;

use jarlab_program::StoredFile;
use jarlab_program::bytecode::{ClassDefinition, Instruction, MemberReference, Type};
use rustc_hash::FxHashMap;

pub use values::Value;

use crate::Vm;
use crate::classes::FieldSlot;
use crate::code::Reg;
use crate::flow::Flow;
use crate::words::Words;

const WATCHED: u8 = 1;
const DIVERTED: u8 = 2;

/// Two fields of one class and one type. The hooked instruction uses the first.
#[derive(Debug)]
pub struct FieldPair {
    pub used: MemberReference,
    pub other: MemberReference,
    pub is_static: bool,
}

/// A question about the two values on top of the stack.
pub struct OperandTest {
    /// The types of the lower value and of the upper one. `Void` stands for one that is not read.
    pub types: [Type; 2],
    /// The test, which gets the operands' bits. A reference's bits are zero if it is null.
    pub holds: Box<dyn Fn(u64, u64) -> bool>,
}

#[derive(Clone)]
pub enum Condition {
    Reached,
    /// The instruction is a call, which writes, throws or does more than a little work. Such a watch trips once that
    /// has happened, and does not stop the guest.
    HasEffect,
    Operands(Rc<OperandTest>),
    /// The other field holds another value: references by identity, floats by bits.
    ReadDiffers(Rc<FieldPair>),
    /// The value is new to either field.
    WriteDiffers(Rc<FieldPair>),
}

/// A watch whose condition held. It is no longer set.
#[derive(Clone, Copy, Debug)]
pub struct Trip {
    pub key: u32,
    /// What the used field and the other held, or else the two operands.
    pub held: Option<[Value; 2]>,
    pub written: Option<Value>,
}

impl Trip {
    fn bare(key: u32) -> Trip {
        Trip {
            key,
            held: None,
            written: None,
        }
    }
}

struct Watch {
    key: u32,
    condition: Condition,
    /// How many more times the watch is checked, before it trips anyway.
    patience: u64,
    /// The two fields, for the op that came here last.
    resolved: Option<(u32, [FieldSlot; 2])>,
    /// Whether the instruction's result is dereferenced. Found out at the first null.
    is_dereferenced: OnceCell<bool>,
}

struct MethodSubstitutes {
    definition: Rc<ClassDefinition>,
    substitutes: Vec<(u32, Rc<[Instruction]>)>,
}

/// The host's own state: a rollback leaves it alone.
#[derive(Default)]
pub struct Hooks {
    /// A check is far slower than its instruction. A watch that is set from now on trips after so many, whatever its condition.
    pub patience: Option<u64>,
    flags: Vec<u8>,
    /// The watches on each hook.
    watches: Vec<Vec<Watch>>,
    trips: Vec<Trip>,
    followed: Vec<effects::FollowedCall>,
    diversion: Option<MethodSubstitutes>,
    /// The replacement files, by the serial number of the file that each stands in for.
    replaced: FxHashMap<u64, StoredFile>,
    /// While the machine runs ahead on its own.
    ignores_watches: bool,
    /// Whether compiled code has the flags as they are now.
    is_published: bool,
}

impl Hooks {
    /// The guest stops with [`Stop::Tripped`](crate::Stop::Tripped), before the instruction, once the condition holds there.
    /// [`Condition::HasEffect`] is the exception.
    pub fn watch(&mut self, hook: u32, key: u32, condition: Condition) {
        *self.flags_of(hook) |= WATCHED;
        self.watches.resize_with(self.flags.len(), Vec::new);
        self.watches[hook as usize].push(Watch {
            key,
            condition,
            patience: self.patience.unwrap_or(u64::MAX),
            resolved: None,
            is_dereferenced: OnceCell::new(),
        });
    }

    pub fn unwatch(&mut self, hook: u32, has_key: impl Fn(u32) -> bool) {
        if let Some(watches) = self.watches.get_mut(hook as usize) {
            watches.retain(|watch| !has_key(watch.key));
        }
    }

    pub fn take_trips(&mut self) -> Vec<Trip> {
        std::mem::take(&mut self.trips)
    }

    /// Each hook's instruction gives way to others, in frames that are under way too. They follow the rules of
    /// [`Substitution`](jarlab_program::bytecode::Substitution), and use the pool of `definition`.
    /// Meanwhile no watch trips.
    pub fn divert(
        &mut self,
        definition: ClassDefinition,
        substitutes: Vec<(u32, Rc<[Instruction]>)>,
    ) {
        self.undivert();
        for &(hook, _) in &substitutes {
            *self.flags_of(hook) |= DIVERTED;
        }
        self.diversion = Some(MethodSubstitutes {
            definition: definition.into(),
            substitutes,
        });
    }

    /// The guest reads these in place of the mounted files at their paths, so that whatever rewrites a class starts from them.
    pub fn replace_files(&mut self, files: impl IntoIterator<Item = StoredFile>) {
        let by_serial = |file: StoredFile| (crate::files::serial_of(file.path()), file);
        self.replaced = files.into_iter().map(by_serial).collect();
    }

    pub fn has_mutant(&self) -> bool {
        self.diversion.is_some() || !self.replaced.is_empty()
    }

    /// Only a rollback takes back the diversions that have run.
    pub fn undivert(&mut self) {
        self.is_published = false;
        for (hook, _) in self
            .diversion
            .take()
            .into_iter()
            .flat_map(|it| it.substitutes)
        {
            *self.flags_of(hook) &= !DIVERTED;
        }
    }

    fn flags_of(&mut self, hook: u32) -> &mut u8 {
        let index = hook as usize;
        self.is_published = false;
        self.flags.resize(self.flags.len().max(index + 1), 0);
        &mut self.flags[index]
    }

    #[inline]
    fn heeded(&self) -> u8 {
        if self.diversion.is_some() || self.ignores_watches {
            DIVERTED
        } else {
            WATCHED
        }
    }

    #[inline]
    pub(crate) fn is_idle(&self, hook: u32) -> bool {
        self.flags
            .get(hook as usize)
            .is_none_or(|flags| flags & self.heeded() == 0)
    }

    pub(crate) fn ignore_watches(&mut self, ignores: bool) {
        (self.ignores_watches, self.is_published) = (ignores, false);
    }

    /// For when the table that [`Hooks::publish`] fills may have others' flags, or more room.
    pub(crate) fn unpublish(&mut self) {
        self.is_published = false;
    }

    /// Gives compiled code a byte for each hook, which is 0 if the hook is idle.
    #[inline]
    pub(crate) fn publish(&mut self, table: &Words) {
        if std::mem::replace(&mut self.is_published, true) {
            return;
        }
        self.flags.resize(self.flags.len().max(4 * table.len()), 0);
        let heeded = u32::from_le_bytes([self.heeded(); 4]);
        for (word, &flags) in table.iter().zip(self.flags.as_chunks().0) {
            word.set(u32::from_le_bytes(flags) & heeded);
        }
    }

    pub(crate) fn diverts(&self, hook: u32) -> bool {
        self.diversion.is_some() && !self.is_idle(hook)
    }

    pub(crate) fn replacement_of(&self, serial: u64) -> Option<&StoredFile> {
        self.replaced.get(&serial)
    }
}

impl Vm {
    /// `top` and `under` are the registers of the two values on top of the stack.
    pub(crate) fn run_hook(&mut self, hook: u32, top: Reg, under: Reg) -> Flow<()> {
        let Some(diversion) = &self.hooks.diversion else {
            return self.check_watches(hook, top, under);
        };
        let mut substitutes = diversion.substitutes.iter();
        let (_, with) = substitutes
            .find(|it| it.0 == hook)
            .expect("only a diverted hook stops the interpreter");
        self.take_detour(diversion.definition.clone(), with.clone())
    }
}
