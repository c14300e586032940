//! Visits the instructions that a class's author wrote, each lambda's body where the lambda is made.

use std::cmp::Reverse;

use jarlab_program::bytecode::authorship::{Copies, join_finally_blocks};
use rustc_hash::FxHashMap;

use super::{AccessPath, ClassCode, MethodCode, generated, loops, updates};
use crate::catalogue::classes;

/// Lambdas within lambdas. It bounds the recursion.
const MAX_DEPTH: usize = 64;

/// Where something is written. A lambda's body belongs to what is around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    /// The initialisers of instances. The static ones are the method `<clinit>`.
    Initialisers,
    Method(usize),
}

/// Sorts as names and signs stand in the source. A name comes before its arguments or its value, though its
/// instruction comes after theirs: so this is where those start, and then the outer use first. One pair for each lambda.
pub type SourceOrder = Vec<(u32, Reverse<u32>)>;

#[derive(Clone)]
pub struct Visit {
    pub method: usize,
    pub at: u32,
    /// The instruction that it is sorted by.
    pub start: u32,
    pub scope: Scope,
    /// The first copy of the instruction, and of each that makes a lambda around it.
    pub origin: Vec<u32>,
    pub order: SourceOrder,
    /// The methods and instructions that make the lambdas around it, the outermost first.
    pub lambdas: Vec<(usize, u32)>,
}

/// For an instruction that is wanted, the one that it is sorted by.
pub type StartOf = fn(&MethodCode, u32) -> Option<u32>;

struct Walk<'a, V> {
    code: &'a ClassCode<'a>,
    /// By name and descriptor. Each is read once, though copies of the code around it make it again.
    unread_lambdas: FxHashMap<(&'a str, &'a str), usize>,
    start_of: StartOf,
    visitor: V,
}

impl ClassCode<'_> {
    pub(super) fn walk(&self, start_of: StartOf, visitor: impl FnMut(Visit)) {
        let lambdas = self.methods().filter(|(_, method, _)| {
            classes::is_synthetic(method) && method.name.contains("lambda$")
        });
        let mut walk = Walk {
            code: self,
            unread_lambdas: lambdas
                .map(|(index, method, _)| ((&*method.name, &*method.descriptor), index))
                .collect(),
            start_of,
            visitor,
        };
        for method in generated::written_methods(self) {
            walk.read(&Visit {
                method,
                at: 0,
                start: 0,
                scope: Scope::Method(method),
                origin: Vec::new(),
                order: Vec::new(),
                lambdas: Vec::new(),
            });
        }
    }
}

impl<'a, V: FnMut(Visit)> Walk<'a, V> {
    /// `around` has the method to read.
    fn read(&mut self, around: &Visit) {
        let (class, code) = (self.code.class, self.code.method(around.method));
        let mut copies = Copies::new(code.len());
        join_finally_blocks(code, &mut copies);
        updates::join_updates(class, code, &mut copies);
        let positions = loops::source_positions(code);

        for at in (0..code.len())
            .filter(|at| code.flow.is_reached(*at) && !code.authorship.is_scaffolding(*at))
        {
            let lambda = (self.take_lambda(code, at)).filter(|_| around.lambdas.len() < MAX_DEPTH);
            let Some(start) = lambda.map(|_| at).or_else(|| (self.start_of)(code, at)) else {
                continue;
            };
            let mut visit = Visit {
                at,
                start,
                ..around.clone()
            };
            let mut base = 0;
            if !code.is_static && code.initialisers.contains(&at) {
                (visit.scope, base) = (Scope::Initialisers, code.initialisers.start);
            }
            visit.origin.push(copies.first(at).saturating_sub(base));
            let position = |at: u32| positions[at as usize].saturating_sub(base);
            visit.order.push((position(start), Reverse(position(at))));
            match lambda {
                Some(method) => {
                    visit.lambdas.push((visit.method, at));
                    self.read(&Visit { method, ..visit });
                }
                None => (self.visitor)(visit),
            }
        }
    }

    fn take_lambda(&mut self, code: &'a MethodCode, at: u32) -> Option<usize> {
        let used = code.use_at(at).filter(|it| {
            matches!(it.route, AccessPath::Handle(_)) && it.member.owner == self.code.class.name
        })?;
        (self.unread_lambdas).remove(&(&*used.member.name, &*used.member.descriptor))
    }
}
