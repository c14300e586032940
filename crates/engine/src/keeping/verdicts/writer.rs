//! From a campaign to its document.

use std::ops::Range;
use std::sync::Arc;

use super::{Conditions, Fate, Place, Run, Verdicts};
use crate::keeping::{ranges, to_json};
use crate::mutating::{MutantId, MutationResults};

/// A piece of this many takes the page a few milliseconds.
const MUTANTS_PER_PIECE: usize = 200;

/// Writes the document in pieces, so that the page and the campaign can go on between them.
/// Each mutant's entry stands on its own, and the tests, which only grow, come last.
pub struct VerdictsWriter {
    /// Gone once the last piece is written.
    conditions: Option<Conditions>,
    is_finished: bool,
    seconds: f64,
    earlier: Option<Arc<Verdicts>>,
    next: u32,
}

impl VerdictsWriter {
    /// It is of no use after the campaign has [taken up](MutationResults::take_up_recollection) or forgotten anything.
    pub fn new(campaign: &MutationResults, conditions: Conditions, seconds: f64) -> VerdictsWriter {
        VerdictsWriter {
            conditions: Some(conditions),
            is_finished: campaign.has_judged_all(),
            seconds,
            earlier: None,
            next: 0,
        }
    }

    /// `earlier` are those that the campaign went on from. What they say of mutants that it lacks is kept too.
    pub fn after(self, earlier: Option<Arc<Verdicts>>) -> VerdictsWriter {
        VerdictsWriter { earlier, ..self }
    }

    /// `None` after the last.
    pub fn next_piece(&mut self, campaign: &MutationResults) -> Option<String> {
        self.conditions.as_ref()?;
        let (mutants, first) = (&campaign.list.mutants, self.next as usize);
        let mut piece = String::from(if first == 0 { "{\"places\":[" } else { "" });
        for group in mutants[first..].chunk_by(|a, b| a.location == b.location) {
            if self.next as usize - first >= MUTANTS_PER_PIECE {
                return Some(piece);
            }
            let ids = self.next..self.next + group.len() as u32;
            piece += if self.next == 0 { "\n" } else { ",\n" };
            self.next = ids.end;
            piece += &to_json(&place(campaign, ids));
        }
        let conditions = self.conditions.take()?;
        let mut run = Run::of(campaign, conditions, self.seconds);
        run.is_finished = self.is_finished;
        let earlier = self.earlier.take();
        let deselected = earlier.map(|it| it.deselected_from(&campaign.list, &mut run));
        let (deselected, run) = (to_json(&deselected.unwrap_or_default()), to_json(&run));
        Some(format!(
            "{piece}\n],\"deselected\":{deselected},\"run\":{run}}}\n"
        ))
    }
}

impl Verdicts {
    /// What the campaign's document would hold. See [`VerdictsWriter::after`] for `earlier`.
    pub fn of(
        campaign: &MutationResults,
        conditions: Conditions,
        seconds: f64,
        earlier: Option<&Verdicts>,
    ) -> Verdicts {
        let (list, mut next) = (&campaign.list, 0);
        let mut run = Run::of(campaign, conditions, seconds);
        let groups = list.mutants.chunk_by(|a, b| a.location == b.location);
        let places = groups.map(|group| {
            let first = next;
            next += group.len() as u32;
            place(campaign, first..next)
        });
        let deselected = earlier.map(|it| it.deselected_from(list, &mut run));
        Verdicts {
            places: places.collect(),
            deselected: deselected.unwrap_or_default(),
            run,
        }
    }
}

impl Run {
    fn of(campaign: &MutationResults, conditions: Conditions, seconds: f64) -> Run {
        Run {
            conditions,
            full_matrix: campaign.matrix,
            is_finished: campaign.has_judged_all(),
            seconds,
            notes: campaign.notes.clone(),
            test_classes: Vec::new(),
            tests: campaign.all_tests().to_vec(),
        }
    }
}

fn place(campaign: &MutationResults, mutants: Range<u32>) -> Place {
    let (list, first) = (&campaign.list, MutantId(mutants.start));
    let fate = |id| {
        let (mutant, kills, survival) =
            (list.mutant(id), campaign.kills(id), campaign.survival(id));
        Fate {
            id: mutant.id.clone(),
            operator: mutant.operator.name().to_owned(),
            replacement: mutant.replacement.clone(),
            killed_by: kills.iter().map(|it| it.test).collect(),
            timed_out_in: kills
                .iter()
                .filter(|it| it.timed_out)
                .map(|it| it.test)
                .collect(),
            failure: campaign.failure(id).cloned(),
            strayed_in: None,
            example: None,
            survival,
            met: String::new(),
        }
    };
    let location = list.location(first);
    Place {
        class: list.class(first).name.clone(),
        method: location.method.clone(),
        line: location.line,
        offset: location.offset,
        original: location.original.clone(),
        covered_by: ranges::write(campaign.covering_tests(first).into_iter().map(|it| it.0)),
        mutants: mutants.map(MutantId).map(fate).collect(),
    }
}
