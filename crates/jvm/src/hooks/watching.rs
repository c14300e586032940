//! Checks the conditions of a hook's watches.

use jarlab_program::bytecode::Type;

use super::{Condition, FieldPair, Trip, Value, WATCHED, Watch};
use crate::Vm;
use crate::classes::FieldSlot;
use crate::code::Reg;
use crate::flow::{Flow, Stop, Trap};
use crate::memory::Ref;

impl Vm {
    pub(super) fn check_watches(&mut self, hook: u32, top: Reg, under: Reg) -> Flow<()> {
        let mut watches = std::mem::take(&mut self.hooks.watches[hook as usize]);
        let resolution = watches.iter_mut().try_for_each(|it| self.resolve_watch(it));
        let trips = self.hooks.trips.len();
        if resolution.is_ok() {
            watches.retain_mut(|watch| {
                watch.patience = watch.patience.saturating_sub(1);
                let trip = self.trip_of(watch, top, under);
                self.hooks.trips.extend(trip);
                trip.is_none()
            });
        }
        if watches.is_empty() {
            *self.hooks.flags_of(hook) &= !WATCHED;
        }
        self.hooks.watches[hook as usize] = watches;
        resolution?;
        if self.hooks.trips.len() > trips {
            return Err(Trap::Stop(Stop::Tripped));
        }
        for index in 0..self.hooks.watches[hook as usize].len() {
            let watch = &self.hooks.watches[hook as usize][index];
            if matches!(watch.condition, Condition::HasEffect) {
                self.follow_call(hook, watch.key);
            }
        }
        self.state.threads.running.pc += 1;
        Ok(())
    }

    /// Loads and initialises only what the instruction itself is about to.
    fn resolve_watch(&mut self, watch: &mut Watch) -> Flow<()> {
        let (Condition::ReadDiffers(pair) | Condition::WriteDiffers(pair)) = &watch.condition
        else {
            return Ok(());
        };
        let pc = self.state.threads.running.pc;
        if watch.resolved.as_ref().is_none_or(|it| it.0 != pc) {
            watch.resolved = self.resolve_pair(pc, pair)?.map(|fields| (pc, fields));
        }
        if let Some((_, [used, _])) = watch.resolved.as_ref().filter(|_| pair.is_static) {
            self.initialize(used.class.id)?;
        }
        Ok(())
    }

    /// Returns `None` if a field is missing.
    fn resolve_pair(&mut self, pc: u32, pair: &FieldPair) -> Flow<Option<[FieldSlot; 2]>> {
        let Some(from) = self.code.routine(pc).map(|it| it.class(&self.classes)) else {
            return Ok(None);
        };
        let owner = self.resolve_class(&from, &pair.used.owner)?;
        let find = |owner, field: &jarlab_program::bytecode::MemberReference| {
            self.classes
                .resolve_field(owner, &field.name, &field.descriptor)
                .ok()
        };
        Ok(find(owner, &pair.used)
            .and_then(|used| Some([find(used.class.id, &pair.other)?, used]))
            .map(|[other, used]| [used, other]))
    }

    fn trip_of(&self, watch: &Watch, top: Reg, under: Reg) -> Option<Trip> {
        let bare = Trip::bare(watch.key);
        let (pair, receiver, is_write) = match &watch.condition {
            _ if watch.patience == 0 => return Some(bare),
            Condition::Reached => return Some(bare),
            Condition::HasEffect => return None,
            Condition::Operands(test) => {
                let held = [
                    self.operand(under, test.types[0]),
                    self.operand(top, test.types[1]),
                ];
                let trip = Trip {
                    held: Some(held),
                    ..bare
                };
                return (test.holds)(held[0].bits, held[1].bits).then_some(trip);
            }
            Condition::ReadDiffers(pair) => (pair, top, false),
            Condition::WriteDiffers(pair) => (pair, under, true),
        };
        let thread = &self.state.threads.running;
        let object = (!pair.is_static).then(|| Ref(thread.register(receiver)));
        // The exception for a null receiver names the field.
        let Some((_, fields)) = watch
            .resolved
            .as_ref()
            .filter(|_| object != Some(Ref::NULL))
        else {
            return Some(bare);
        };
        let kind = fields[0].value_type();
        let held = fields.each_ref().map(|field| Value {
            kind,
            bits: self.read_bits(object.unwrap_or_default().at(field.place()), kind),
        });
        // So does the one for a null that is read from it.
        let reads_null = !is_write && kind == Type::Reference && held.iter().all(|it| it.bits == 0);
        if reads_null
            && *(watch.is_dereferenced).get_or_init(|| self.is_result_dereferenced(thread.pc))
        {
            return Some(bare);
        }
        let written = is_write.then(|| self.operand(top, kind));
        (held[0] != held[1] || written.is_some_and(|it| it != held[0])).then_some(Trip {
            held: Some(held),
            written,
            ..bare
        })
    }

    fn operand(&self, register: Reg, kind: Type) -> Value {
        let half = |nth: Reg| u64::from(self.state.threads.running.register(register + nth));
        let bits = (0..kind.slots()).fold(0, |bits, nth| bits | half(nth) << (32 * nth));
        Value { kind, bits }
    }
}
