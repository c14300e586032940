//! ecj puts a loop's test after its body and its update. In the source it comes first.

use jarlab_program::bytecode::Instruction;
use rustc_hash::FxHashMap;

use super::MethodCode;

/// For each instruction, its index if every loop tested at its top.
pub fn source_positions(code: &MethodCode) -> Vec<u32> {
    let jumps = (0..code.len()).filter_map(|at| match code.instruction(at) {
        Instruction::If(_, _, target) => Some((*target, at)),
        _ => None,
    });
    let last_jump_to: FxHashMap<u32, u32> = jumps.collect();
    let mut in_order: Vec<u32> = (0..code.len()).collect();
    // Inner loops first, so that each stays within the body around it.
    for body in (1..code.len()).rev() {
        if let (&Instruction::Goto(test), Some(&end)) =
            (code.instruction(body - 1), last_jump_to.get(&body))
            && (body..=end).contains(&test)
        {
            in_order[body as usize..=end as usize].rotate_left((test - body) as usize);
        }
    }
    let mut positions = vec![0; in_order.len()];
    for (at, position) in in_order.into_iter().zip(0..) {
        positions[at as usize] = position;
    }
    positions
}
