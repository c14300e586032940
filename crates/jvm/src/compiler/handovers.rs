//! Compiled calls of redefined methods. They go through the word of the method's own place, which names the function of the version in force.

use super::{CompilationStage, Compiler, Unit};
use crate::code::Code;

impl Compiler {
    /// Brings the compiled code up to date after a redefinition or a rollback.
    pub fn follow_handovers(&mut self, code: &Code) {
        for &counter in &code.redefinable {
            let (own, in_force) = (
                self.place_at(counter),
                self.place_at(code.in_force(counter)),
            );
            let before = match own == in_force {
                true => self.successors.remove(&own),
                false => self.successors.insert(own, in_force),
            };
            if before.unwrap_or(own) != in_force {
                self.publish_one(own);
            }
        }
    }

    /// Drops the functions that inline routines which are being redefined for the first time. Their entry points get
    /// hot again as they did before.
    pub fn drop_inliners_of(&mut self, counters: &[u32]) {
        let inlines_one = |unit: &Unit| unit.plan.inlined.iter().any(|it| counters.contains(it));
        for id in 0..self.entry_points.len() {
            let place = &mut self.entry_points[id];
            let units = [&mut place.lasting, &mut place.with_detours];
            if units.iter().any(|it| it.as_ref().is_some_and(inlines_one)) {
                let dropped = units.into_iter().filter_map(Option::take);
                self.code_bytes -= dropped.map(|it| it.plan.code_bytes).sum::<usize>();
                place.stage = CompilationStage::Cold;
                self.publish(id as u32);
            }
        }
    }
}
