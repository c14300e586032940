//! Removes `ret`, which compilers before Java 6 used for `finally`.
//!
//! The method is copied once for each chain of subroutine calls that can be under way. In a copy, `ret`
//! has one place to go. Only what is reachable of each copy is translated.

use jarlab_program::bytecode::{Body, Handler, Instruction};

use super::{Checked, Invalid};

const MAX_INSTRUCTIONS: usize = 1 << 20;
/// As many handlers as a class file can give one method.
const MAX_HANDLERS: usize = u16::MAX as usize;

/// The indexes of the `jsr` instructions that have not returned, outermost first.
type Chain = Vec<u32>;

pub(super) fn inline(body: &mut Body) -> Checked {
    if !body
        .instructions
        .iter()
        .any(|it| matches!(it, Instruction::Jsr(_)))
    {
        return Ok(());
    }
    let original = body.clone();
    let length = original.instructions.len() as u32;
    let mut chains: Vec<Chain> = vec![Vec::new()];
    let mut reached = rustc_hash::FxHashSet::default();
    let mut pending = vec![0];
    while let Some(at) = pending.pop() {
        if !reached.insert(at) {
            continue;
        }
        let (own, start) = (at % length, at - at % length);
        let mut chain = chains[(at / length) as usize].clone();
        let mut instruction = original.instructions[own as usize].clone();
        match &mut instruction {
            Instruction::Jsr(target) => {
                // A subroutine that was left by a jump or an exception is no longer under way.
                let same =
                    |&call: &u32| original.instructions[call as usize] == Instruction::Jsr(*target);
                chain.truncate(chain.iter().position(same).unwrap_or(chain.len()));
                chain.push(own);
                *target += copy_for(chain, &mut chains, body, &original)?;
            }
            Instruction::Ret(_) => {
                let call = chain
                    .pop()
                    .filter(|call| call + 1 < length)
                    .ok_or(Invalid("A return from no subroutine"))?;
                instruction =
                    Instruction::Goto(copy_for(chain, &mut chains, body, &original)? + call + 1);
            }
            other => {
                other.targets_mut().for_each(|target| *target += start);
                pending.extend((other.falls_through() && own + 1 < length).then_some(at + 1));
            }
        }
        pending.extend(instruction.targets());
        let handlers = original
            .handlers
            .iter()
            .filter(|it| (it.start..it.end).contains(&own));
        pending.extend(handlers.map(|handler| start + handler.target));
        body.instructions[at as usize] = instruction;
    }
    Ok(())
}

/// Where the chain's copy starts.
fn copy_for(
    chain: Chain,
    chains: &mut Vec<Chain>,
    body: &mut Body,
    original: &Body,
) -> Checked<u32> {
    if let Some(index) = chains.iter().position(|it| *it == chain) {
        return Ok((index * original.instructions.len()) as u32);
    }
    if body.instructions.len() > MAX_INSTRUCTIONS || body.handlers.len() > MAX_HANDLERS {
        return Err(Invalid("Too many subroutines"));
    }
    let start = body.instructions.len() as u32;
    chains.push(chain);
    body.instructions.extend_from_slice(&original.instructions);
    body.offsets.extend(&original.offsets);
    body.lines.extend(&original.lines);
    body.handlers
        .extend(original.handlers.iter().map(|it| Handler {
            start: it.start + start,
            end: it.end + start,
            target: it.target + start,
            catches: it.catches.clone(),
        }));
    Ok(start)
}
