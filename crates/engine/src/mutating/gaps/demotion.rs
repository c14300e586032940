//! Why a living mutant is less likely than others to show that a test is missing.

use super::Rank;
use super::grouping::Counts;
use crate::mutating::{Doubt, MutantId, MutantList, MutationResults, Operator, Survival};

/// A method is well tested if tests kill this many of its mutants for each one that lives.
const KILLS_PER_SURVIVOR: usize = 4;

/// From the most to the least worth reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Demotion {
    Helper,
    Masked,
    NullTest,
    SameObjects,
    SharedState,
    BoundaryMet,
    RepeatedCheck,
    LinkedMethod,
    UnlessOverridden,
    /// It is at a [minor location](crate::mutating::Location::is_minor).
    Place,
}

impl Demotion {
    /// `counts` are those of the mutant's method.
    pub(super) fn of(
        list: &MutantList,
        id: MutantId,
        counts: Counts,
        results: Option<&MutationResults>,
    ) -> Option<Demotion> {
        use Operator::{Boundary, Eoc, Increment, Jsi, Math, Negation};

        let (mutant, location) = (list.mutant(id), list.location(id));
        let has_differed = matches!(
            results.and_then(|it| it.survival(id)),
            Some(Survival::Unnoticed { .. })
        );
        let is_well_tested = counts.killed >= KILLS_PER_SURVIVOR * counts.living.max(1);
        Some(match (mutant.doubt, mutant.operator) {
            _ if location.is_minor => Demotion::Place,
            (Some(Doubt::UnlessOverridden), _) => Demotion::UnlessOverridden,
            (Some(Doubt::LinkedMethod), _) => Demotion::LinkedMethod,
            (Some(Doubt::RepeatedCheck), _) if has_differed => Demotion::RepeatedCheck,
            (Some(Doubt::NullTest), _) => Demotion::NullTest,
            (_, Eoc) if location.method != "equals" => Demotion::SameObjects,
            (_, Jsi) => Demotion::SharedState,
            (_, Boundary) if has_differed => Demotion::BoundaryMet,
            (_, Negation | Math | Increment) if has_differed && is_well_tested => Demotion::Masked,
            _ if location.is_in_helper => Demotion::Helper,
            _ => return None,
        })
    }

    pub(super) fn rank(self) -> Rank {
        match self {
            Demotion::Place => Rank::Minor,
            _ => Rank::Doubtful,
        }
    }

    /// In a sentence, unless the place says it.
    pub(super) fn reason(self) -> Option<&'static str> {
        Some(match self {
            Demotion::Helper => {
                "The callers of this helper may never pass the values that it needs."
            }
            Demotion::Masked => {
                "Tests notice nearly every other change to this method, so this one may not reach its result."
            }
            Demotion::SameObjects => "Equal values may always be one object here.",
            Demotion::NullTest => "The two values may always be null together.",
            Demotion::SharedState => "It shows only when instances hold different values at once.",
            Demotion::BoundaryMet => "Tests meet this boundary, and pass either way.",
            Demotion::RepeatedCheck => "Later code may throw where this check does.",
            Demotion::LinkedMethod => "One of the two methods calls the other.",
            Demotion::UnlessOverridden => {
                "It is equivalent unless a test or a client overrides a method."
            }
            Demotion::Place => return None,
        })
    }
}
