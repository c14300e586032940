//! Judges mutants that cannot be switched in, and all when shortcuts are off: the test class runs from its start
//! on each one's own class files.

use super::bench::Bench;
use super::course::Phase;
use super::trial::Rules;
use super::{Batch, Finding, Report, Work};
use crate::{Catalogue, MutantId};

pub(super) struct Replacing {
    class: usize,
    rules: Rules,
    /// The next one is last.
    waiting: Vec<Finding>,
    trial: Option<(Finding, Phase)>,
}

impl Replacing {
    pub fn new(batch: Batch) -> Replacing {
        let finding = |(mutant, strays): &(MutantId, Vec<Phase>)| Finding {
            strayed_in: batch.course.first_test(strays.iter().copied()),
            ..Finding::new(*mutant)
        };
        Replacing {
            class: batch.class,
            waiting: batch.mutants.iter().rev().map(finding).collect(),
            rules: Rules::new(batch.course, !batch.settings.matrix),
            trial: None,
        }
    }
}

impl Work for Replacing {
    fn advance(&mut self, bench: &mut Bench, catalogue: &Catalogue) -> Option<Report> {
        let Some((finding, phase)) = &mut self.trial else {
            let (finding, first) = (self.waiting.pop()?, Phase::default());
            bench.start_replaced(self.class, catalogue, finding.mutant);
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
