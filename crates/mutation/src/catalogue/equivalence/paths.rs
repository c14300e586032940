//! The ways through a method's code: the one way that leads to an instruction, and whether a variable is read after one.

use jarlab_program::bytecode::{Body, Instruction};
use rustc_hash::FxHashSet;

/// The conditions further back seldom tell anything.
const MOST_LEADING_INSTRUCTIONS: usize = 40;
/// Every step of a proof looks through them.
const MOST_HANDLERS: usize = 64;

/// By instruction: the one that always runs just before it, if there is one.
pub struct Predecessors(Vec<Option<u32>>);

fn successors(body: &Body, at: u32) -> impl Iterator<Item = u32> {
    let instruction = &body.instructions[at as usize];
    (instruction.targets()).chain(instruction.falls_through().then_some(at + 1))
}

impl Predecessors {
    /// `None` for code with subroutines, whose returns this does not follow, or with very many handlers.
    pub fn of(body: &Body) -> Option<Predecessors> {
        if body.handlers.len() > MOST_HANDLERS {
            return None;
        }
        let mut ways = vec![(0u32, None); body.instructions.len()];
        let entries = body.handlers.iter().map(|it| it.target).chain([0]);
        entries
            .into_iter()
            .try_for_each(|it| ways.get_mut(it as usize).map(|it| it.0 += 1))?;
        for (at, instruction) in (0..).zip(&body.instructions) {
            if matches!(instruction, Instruction::Jsr(_)) {
                return None;
            }
            let from = Some(at).filter(|_| !matches!(instruction, Instruction::Switch { .. }));
            for next in successors(body, at) {
                let way = ways.get_mut(next as usize)?;
                *way = (way.0 + 1, from);
            }
        }
        Some(Predecessors(Vec::from_iter(
            ways.into_iter().map(|it| it.1.filter(|_| it.0 == 1)),
        )))
    }

    /// The instructions that always run before this one, in their order, and then itself.
    pub fn way_to(&self, at: u32) -> Vec<u32> {
        let back = std::iter::successors(Some(at), |&it| self.0[it as usize]);
        let mut way = Vec::from_iter(back.take(MOST_LEADING_INSTRUCTIONS));
        way.reverse();
        way
    }
}

/// The indexes of the handlers that are in force at an instruction.
pub fn handlers_at(body: &Body, at: u32) -> impl Iterator<Item = usize> {
    let all = body.handlers.iter().enumerate();
    all.filter(move |(_, it)| (it.start..it.end).contains(&at))
        .map(|it| it.0)
}

/// Whether the value that a slot has before an instruction can still be read. Counting on from it does not read it.
/// It also counts as live once `budget` instructions have been looked at.
pub fn is_live(body: &Body, slot: u16, from: u32, budget: &mut u32) -> bool {
    let (mut waiting, mut seen) = (vec![from], FxHashSet::default());
    while let Some(at) = waiting.pop() {
        if !seen.insert(at) {
            continue;
        }
        match budget.checked_sub(1) {
            Some(rest) => *budget = rest,
            None => return true,
        }
        waiting.extend(handlers_at(body, at).map(|it| body.handlers[it].target));
        match body.instructions[at as usize] {
            Instruction::Load(_, local) if local == slot => return true,
            Instruction::Store(_, local) if local == slot => {}
            _ => waiting.extend(successors(body, at)),
        }
    }
    false
}
