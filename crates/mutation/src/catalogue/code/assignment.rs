//! How far the initialisation of a class or an instance has got at an instruction.

use jarlab_program::bytecode::MemberDefinition;

use super::initialisers::chained_call;
use super::{Access, ClassCode, MethodCode};
use crate::catalogue::classes::Class;

impl ClassCode<'_> {
    /// Whether an instruction uses `this` before its constructor has called another.
    pub fn is_on_unfinished_this(&self, method: usize, at: u32) -> bool {
        let code = self.method(method);
        &*self.class.methods[method].name == "<init>"
            && code.is_on_this(at)
            && chained_call(code).is_some_and(|call| at < call)
    }

    pub fn has_initialiser(&self, field: usize) -> bool {
        self.methods()
            .any(|(_, _, code)| code.declarations.iter().any(|it| it.field == field))
    }
}

impl MethodCode {
    /// Whether some path from the method's start gets to `at` without assigning a field of its own.
    pub fn may_be_unassigned(&self, class: &Class, field: &MemberDefinition, at: u32) -> bool {
        let mut known = self.unassigned.borrow_mut();
        known
            .entry(field.name.clone())
            .or_insert_with(|| self.reached_unassigned(class, field))[at as usize]
    }

    fn reached_unassigned(&self, class: &Class, field: &MemberDefinition) -> Vec<bool> {
        let chained = chained_call(self);
        let assigns = |at: u32| {
            self.use_at(at).is_some_and(|it| {
                it.member.owner == class.name
                    && (Some(at) == chained
                        || it.access == Access::Write && it.member.name == field.name)
            })
        };
        let (mut reached, mut waiting) = (vec![false; self.len() as usize], vec![0]);
        while let Some(at) = waiting.pop() {
            if !std::mem::replace(&mut reached[at as usize], true) {
                let handlers = self
                    .body
                    .handlers
                    .iter()
                    .filter(|it| (it.start..it.end).contains(&at));
                waiting.extend(handlers.map(|it| it.target));
                waiting.extend(self.successors(at).filter(|_| !assigns(at)));
            }
        }
        reached
    }

    /// How many of the class's fields are surely declared above an instruction of its initialisers: those before
    /// the one that it initialises, or else, in a block, those up to the last that was initialised.
    pub fn fields_declared_before(&self, at: u32) -> usize {
        let next = self.declarations.partition_point(|it| it.write < at);
        match self.declarations.get(next) {
            Some(declaration) if declaration.start <= at => declaration.field,
            _ => next
                .checked_sub(1)
                .map_or(0, |last| self.declarations[last].field + 1),
        }
    }
}
