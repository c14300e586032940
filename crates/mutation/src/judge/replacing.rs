//! Judges mutants that cannot be switched in, and all when shortcuts are off: the test class runs from its start
//! on each one's own class files.

use super::baseline::Phase;
use super::harness::Harness;
use super::trial::KillRules;
use super::{Batch, Finding, Report, Work};
use crate::{Catalogue, MutantId};

pub(super) struct Replacing {
    class: usize,
    rules: KillRules,
    /// The next one is last.
    waiting: Vec<Finding>,
    trial: Option<(Finding, Phase)>,
}

impl Replacing {
    pub fn new(batch: Batch) -> Replacing {
        let finding = |(mutant, infections): &(MutantId, Vec<Phase>)| Finding {
            infected_in: batch.baseline.first_test(infections.iter().copied()),
            ..Finding::new(*mutant)
        };
        Replacing {
            class: batch.class,
            waiting: batch.mutants.iter().rev().map(finding).collect(),
            rules: KillRules::new(batch.baseline, !batch.settings.matrix),
            trial: None,
        }
    }
}

impl Work for Replacing {
    fn advance(&mut self, harness: &mut Harness, catalogue: &Catalogue) -> Option<Report> {
        let Some((finding, phase)) = &mut self.trial else {
            let (finding, first) = (self.waiting.pop()?, Phase::default());
            harness.start_replaced(self.class, catalogue, finding.mutant);
            harness
                .runner
                .set_budget(self.rules.limit(first, &finding), 0);
            self.trial = Some((finding, first));
            return Some(Report::Working);
        };
        let event = harness.runner.advance()?;
        Some(
            match self.rules.hear(&event, phase, finding, &mut harness.runner) {
                true => Report::passing_on(event),
                false => {
                    finding.footprint = harness.runner.take_reads();
                    Report::Judged(self.trial.take()?.0.into())
                }
            },
        )
    }
}
