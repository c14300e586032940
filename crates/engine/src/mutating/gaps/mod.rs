//! Groups the living mutants into gaps, each of which calls for one test or a few alike, and ranks those. Both are rules
//! of thumb, which `docs/mutation-results.md` states.

mod demotion;
mod grouping;

use std::collections::BTreeSet;

use serde::Serialize;

use super::{MutantId, MutantList, MutationResults, Verdict};
use crate::wording::{change, count, method_name, some_of};
pub use demotion::Demotion;
use grouping::{groups_in, join_local_classes};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    First,
    /// Each of its mutants has a [`Demotion`], and may well be equivalent.
    Doubtful,
    /// All its mutants are at [minor locations](super::Location::is_minor).
    Minor,
}

impl Rank {
    pub fn number(self) -> u8 {
        self as u8 + 1
    }

    /// The adjective for a gap that is not of the first rank.
    pub fn label(self) -> Option<&'static str> {
        match self {
            Rank::First => None,
            Rank::Doubtful => Some("doubtful"),
            Rank::Minor => Some("minor"),
        }
    }
}

/// What the mutants of a gap have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GapKind {
    Line,
    /// Neighbouring lines of a method, or the whole method in a class without lines.
    NearbyLines,
    /// A stretch of a method, or a whole class, that no test reaches.
    Unreached,
    PseudoTested,
    /// Several lines of a method in which tests miss most of the mutants.
    WeaklyTested,
    /// Overloads, methods of which one calls the other, or a constructor with its getters.
    RelatedMethods,
    /// Swaps or removals of the same member, in several places of a class.
    SameMember,
    /// Methods of one class that only return a field or a constant.
    Getters,
    /// Accessors of one class that leave the same mutants alive.
    AlikeAccessors,
    /// Each `return this` of one class.
    Chaining,
    /// Fields of one class that all its instances could share.
    SharedState,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub kind: GapKind,
    pub rank: Rank,
    /// That of the lead.
    pub demotion: Option<Demotion>,
    /// The verdict of the lead.
    pub verdict: Verdict,
    /// Never empty, and the lead comes first.
    pub mutants: Vec<MutantId>,
    /// A mutant in each of its methods that is pseudo-tested.
    pub pseudo_tested: Vec<MutantId>,
}

/// By mutant.
#[derive(Clone, Copy)]
struct Verdicts<'a>(&'a [Option<Verdict>]);

impl Verdicts<'_> {
    fn of(self, id: MutantId) -> Option<Verdict> {
        *self.0.get(id.0 as usize)?
    }

    fn is_alive(self, id: MutantId) -> bool {
        self.of(id).is_some_and(Verdict::is_alive)
    }

    fn are_unreached(self, mutants: &[MutantId]) -> bool {
        use Verdict::{Equivalent, Ignored, NotCovered};

        (mutants.iter()).all(|&it| matches!(self.of(it), Some(NotCovered | Equivalent | Ignored)))
    }
}

/// The gaps among the mutants that a run judges.
pub fn gaps_of(results: &MutationResults) -> Vec<Gap> {
    let mut verdicts = vec![None; results.list.mutants.len()];
    for id in results.mutants() {
        verdicts[id.0 as usize] = results.verdict(id);
    }
    find_gaps(&results.list, &verdicts, Some(results))
}

/// By rank, then with those that tests reach first, then in the list's order. `verdicts` go by mutant, and `results`
/// tell why mutants have survived.
pub fn find_gaps(
    list: &MutantList,
    verdicts: &[Option<Verdict>],
    results: Option<&MutationResults>,
) -> Vec<Gap> {
    let (verdicts, results) = (
        Verdicts(verdicts),
        results.filter(|it| it.list.mutants.len() == list.mutants.len()),
    );
    let classes = list.classes.iter();
    let mut groups = Vec::from_iter(classes.flat_map(|class| groups_in(list, class, verdicts)));
    join_local_classes(list, &mut groups, verdicts);
    let gaps = groups.into_iter().filter_map(|group| {
        let members = group.mutants.iter().map(|&(id, counts)| {
            // A changed sign or a removed call is easier to picture than a swap.
            let is_swap = list.mutant(id).operator.swaps_members();
            (
                Demotion::of(list, id, counts, results),
                verdicts.of(id),
                is_swap,
                id,
            )
        });
        let mut members = Vec::from_iter(members);
        members.sort_unstable();
        let &(demotion, verdict, ..) = members.first()?;
        Some(Gap {
            kind: group.kind,
            rank: demotion.map_or(Rank::First, Demotion::rank),
            demotion,
            verdict: verdict?,
            mutants: members.iter().map(|it| it.3).collect(),
            pseudo_tested: group.pseudo_tested,
        })
    });
    let mut gaps = Vec::from_iter(gaps);
    gaps.sort_by_key(|it| (it.demotion, it.verdict, it.lead()));
    gaps
}

impl Gap {
    /// The mutant that stands for it.
    pub fn lead(&self) -> MutantId {
        self.mutants[0]
    }

    pub fn key<'a>(&self, list: &'a MutantList) -> &'a str {
        &list.mutant(self.lead()).id
    }

    /// What its mutants have in common and why it is doubtful, unless the lead's own reason says it all.
    pub fn summary(&self, list: &MutantList) -> Option<String> {
        let reason = self.demotion.and_then(Demotion::reason).map(str::to_owned);
        let sentences = Vec::from_iter(self.bond(list).into_iter().chain(reason));
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    fn bond(&self, list: &MutantList) -> Option<String> {
        let lines = || self.mutants.iter().filter_map(|&it| list.location(it).line);
        let span = || {
            let (first, last) = (lines().min()?, lines().max()?);
            (first < last).then(|| format!("lines {first} to {last}"))
        };
        let names = || {
            let names = BTreeSet::from_iter(self.mutants.iter().map(|&it| method_name(list, it)));
            some_of(names.into_iter())
        };
        Some(match self.kind {
            GapKind::Line => return None,
            GapKind::NearbyLines => format!("Its mutants are on {}.", span()?),
            GapKind::Unreached => format!("No test reaches its mutants on {}.", span()?),
            GapKind::PseudoTested => format!(
                "{} is pseudo-tested: tests run it, and notice none of its mutants.",
                names()
            ),
            GapKind::WeaklyTested => format!(
                "Tests run {}, and miss at least half of its mutants.",
                names()
            ),
            GapKind::RelatedMethods => {
                format!("Its mutants are in related methods: {}.", names())
            }
            GapKind::SameMember => format!(
                "Its mutants swap or remove the same members, in {}.",
                names()
            ),
            GapKind::Getters => format!("These getters are not fully checked: {}.", names()),
            GapKind::AlikeAccessors => format!(
                "The same mutants live in each of these methods: {}.",
                names()
            ),
            GapKind::Chaining => format!(
                "No test goes on with what these methods return: {}.",
                names()
            ),
            GapKind::SharedState if self.mutants.len() == 1 => return None,
            GapKind::SharedState => {
                let fields = count(self.mutants.len(), "field");
                format!("No test notices when all instances share one of these {fields}.")
            }
        })
    }

    /// The sentences that follow the lead's reason in a report.
    pub fn remarks(&self, list: &MutantList) -> Vec<String> {
        let lead = self.lead();
        let origin = |id| list.mutant(id).duplicate_of.unwrap_or(id);
        let (same, others): (Vec<MutantId>, Vec<MutantId>) = self.mutants[1..]
            .iter()
            .partition(|&&it| origin(it) == origin(lead));
        let name = |id| match list.location(id).line {
            Some(line) if Some(line) != list.location(lead).line => {
                format!("{} (line {line})", change(list, id))
            }
            _ => change(list, id),
        };
        let lists = [
            ("Gives the same code as", same),
            ("In the same gap", others),
        ];
        let lists = lists.into_iter().filter(|it| !it.1.is_empty());
        let lists =
            lists.map(|(title, ids)| format!("{title}: {}.", some_of(ids.into_iter().map(name))));
        self.summary(list).into_iter().chain(lists).collect()
    }
}
