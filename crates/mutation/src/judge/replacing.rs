//! Judges mutants without a shortcut: the whole test class runs on each one's own class files.

use super::bench::Bench;
use super::course::Phase;
use super::trial::Rules;
use super::{Batch, Finding, Report, Work};
use crate::{Catalogue, MutantId};

pub(super) struct Replacing {
    class: usize,
    rules: Rules,
    /// The next one is last.
    waiting: Vec<MutantId>,
    trial: Option<(Finding, Phase)>,
}

impl Replacing {
    pub fn new(batch: Batch) -> Replacing {
        Replacing {
            class: batch.class,
            rules: Rules::new(batch.course, !batch.settings.matrix),
            waiting: batch.mutants.iter().rev().map(|it| it.0).collect(),
            trial: None,
        }
    }
}

impl Work for Replacing {
    fn advance(&mut self, bench: &mut Bench, catalogue: &Catalogue) -> Option<Report> {
        let Some((finding, phase)) = &mut self.trial else {
            let (mutant, first) = (self.waiting.pop()?, Phase::default());
            bench.start_replaced(self.class, catalogue, mutant);
            let finding = Finding::new(mutant);
            bench
                .runner
                .set_budget(self.rules.limit(first, &finding), 0);
            self.trial = Some((finding, first));
            return Some(Report::Working);
        };
        let event = bench.runner.advance()?;
        Some(
            match self.rules.hear(&event, phase, finding, &mut bench.runner) {
                true => Report::passing_on(event),
                false => Report::Judged(self.trial.take()?.0.into()),
            },
        )
    }
}
