//! Cuts a method into basic blocks.

use std::ops::Range;

use super::{Body, Instruction};

/// Indexes of instructions that run one after another.
pub type Block = Range<u32>;

/// A block starts at a jump's target, after a jump, and at a handler. It also starts at the first new line
/// after a call, since calls are where exceptions come from: entering a block then means reaching its lines.
pub fn basic_blocks(body: &Body) -> Vec<Block> {
    let count = body.instructions.len();
    let mut starts = vec![false; count + 1];
    for handler in &body.handlers {
        starts[handler.target as usize] = true;
    }
    for (index, instruction) in body.instructions.iter().enumerate() {
        for target in instruction.targets() {
            starts[target as usize] = true;
            starts[index + 1] = true;
        }
        starts[index + 1] |= !instruction.falls_through();
    }

    let mut blocks: Vec<Block> = Vec::new();
    let mut has_call = false;
    for (index, instruction) in body.instructions.iter().enumerate() {
        let new_line = index > 0 && body.lines.get(index) != body.lines.get(index - 1);
        match blocks.last_mut() {
            Some(block) if !(starts[index] || has_call && new_line) => block.end += 1,
            _ => {
                blocks.push(index as u32..index as u32 + 1);
                has_call = false;
            }
        }
        has_call |= matches!(
            instruction,
            Instruction::Invoke(..) | Instruction::InvokeDynamic(_)
        );
    }
    blocks
}
