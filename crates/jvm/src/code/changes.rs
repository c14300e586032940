//! The links and handovers that a rollback takes back, kept so that a snapshot can make them again.

use super::{AssumptionId, Code, CodeMark, Op, RevocableLink};

pub(crate) struct CodeChanges {
    /// Each op comes with the link whose assumption guards it in compiled code.
    ops: Vec<(u32, Op, Option<RevocableLink>)>,
    assumptions: Vec<(AssumptionId, u32)>,
}

impl CodeChanges {
    pub fn count(&self) -> usize {
        self.ops.len()
    }
}

impl Code {
    pub fn changes_since(&self, mark: CodeMark) -> CodeChanges {
        let mut places = Vec::from_iter(self.patches[mark.patches..].iter().map(|it| it.0));
        places.sort_unstable();
        places.dedup();
        let change = |pc| (pc, self.ops[pc as usize], self.assumptions.link(pc));
        CodeChanges {
            ops: places.into_iter().map(change).collect(),
            assumptions: self.assumptions.changes_since(mark.assumptions),
        }
    }

    pub fn repeat(&mut self, changes: &CodeChanges) {
        for &(pc, op, link) in &changes.ops {
            self.patch(pc, self.calling_counter(op));
            if let Some(link) = link {
                let op = self.calling_counter(link.op);
                (self.assumptions).record_link(pc, RevocableLink { op, ..link });
            }
        }
        for &(assumption, value) in &changes.assumptions {
            self.assumptions.set(assumption, value);
        }
    }
}
