//! Groups the living mutants into gaps: those that one more test would most likely kill together. It is a rule of thumb,
//! which `docs/mutation-results.md` states, and takes one pass over the mutants.

use std::collections::BTreeMap;

use serde::Serialize;

use super::pseudo_tested::is_pseudo_tested;
use super::{MutantId, MutantList, MutatedClass, MutationResults, Operator, Verdict};
use crate::wording::{change, count, method_name, some_of};

const LEAST_WEAK_LINES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    First,
    /// All its mutants are at [minor locations](super::Location::is_minor).
    Minor,
}

impl Rank {
    pub fn number(self) -> u8 {
        self as u8 + 1
    }
}

/// What the mutants of a gap have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GapKind {
    /// One line, or one instruction in a class without lines.
    Line,
    /// A stretch of a method that no test reaches.
    Unreached,
    PseudoTested,
    /// Several lines of a method in which tests miss most of the mutants that they reach.
    WeaklyTested,
    /// Fields of one class that all its instances could share.
    SharedState,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub kind: GapKind,
    pub rank: Rank,
    /// The verdict of the lead.
    pub verdict: Verdict,
    /// Never empty, and the lead comes first.
    pub mutants: Vec<MutantId>,
}

/// The gaps among the mutants that a run judges.
pub fn gaps_of(results: &MutationResults) -> Vec<Gap> {
    let mut verdicts = vec![None; results.list.mutants.len()];
    for id in results.mutants() {
        verdicts[id.0 as usize] = results.verdict(id);
    }
    find_gaps(&results.list, &verdicts)
}

/// By rank, then with those that tests reach first, then in the list's order. `verdicts` go by mutant.
pub fn find_gaps(list: &MutantList, verdicts: &[Option<Verdict>]) -> Vec<Gap> {
    let verdict = |id: MutantId| *verdicts.get(id.0 as usize)?;
    let classes = list.classes.iter();
    let groups = classes.flat_map(|class| groups_in(list, class, &verdict));
    let gaps = groups.filter_map(|(kind, mut mutants)| {
        // A changed sign or a removed call is easier to picture than a swap.
        mutants.sort_by_key(|&it| {
            let is_swap = list.mutant(it).operator.swaps_members();
            (list.location(it).is_minor, verdict(it), is_swap, it)
        });
        let lead = *mutants.first()?;
        let rank = match list.location(lead).is_minor {
            true => Rank::Minor,
            false => Rank::First,
        };
        Some(Gap {
            kind,
            rank,
            verdict: verdict(lead)?,
            mutants,
        })
    });
    let mut gaps = Vec::from_iter(gaps);
    gaps.sort_by_key(|it| (it.rank, it.verdict, it.lead()));
    gaps
}

type Group = (GapKind, Vec<MutantId>);

fn groups_in(
    list: &MutantList,
    class: &MutatedClass,
    verdict: &impl Fn(MutantId) -> Option<Verdict>,
) -> Vec<Group> {
    let is_alive = |&id: &MutantId| verdict(id).is_some_and(Verdict::is_alive);
    let all = || class.mutants.clone().map(MutantId);
    if !all().any(|it| is_alive(&it)) {
        return Vec::new();
    }
    // Such a mutant is only listed at its field's first use, and says nothing of that method.
    let (shared, in_methods): (Vec<_>, Vec<_>) =
        all().partition(|&it| list.mutant(it).operator == Operator::Jsi);
    let mut methods = BTreeMap::<_, Vec<_>>::new();
    for neighbours in
        in_methods.chunk_by(|&a, &b| list.mutant(a).location == list.mutant(b).location)
    {
        let place = list.location(neighbours[0]);
        methods
            .entry((&place.method, &place.descriptor))
            .or_default()
            .extend(neighbours);
    }
    let mut groups = vec![(GapKind::SharedState, shared)];
    for mutants in methods.into_values() {
        match is_pseudo_tested(list, &mutants, verdict) {
            true => groups.push((GapKind::PseudoTested, mutants)),
            false => groups.extend(join_weak_lines(
                groups_by_line(list, mutants, verdict),
                verdict,
            )),
        }
    }
    groups.iter_mut().for_each(|it| it.1.retain(is_alive));
    join_duplicates(list, &mut groups);
    groups
}

/// `mutants` are all those of one method, dead or alive.
fn groups_by_line(
    list: &MutantList,
    mut mutants: Vec<MutantId>,
    verdict: &impl Fn(MutantId) -> Option<Verdict>,
) -> Vec<Group> {
    let line = |id: MutantId| list.location(id).line.ok_or(list.location(id).offset);
    mutants.sort_by_key(|&it| (line(it), it));
    let mut groups = Vec::<Group>::new();
    for on_line in mutants.chunk_by(|&a, &b| line(a) == line(b)) {
        let verdicts = || on_line.iter().map(|&it| verdict(it));
        let is_exempt = |it| matches!(it, Some(Verdict::Equivalent | Verdict::Ignored));
        if verdicts().all(is_exempt) {
            continue;
        }
        let is_unreached = verdicts().all(|it| it == Some(Verdict::NotCovered) || is_exempt(it));
        match groups.last_mut() {
            Some((GapKind::Unreached, stretch)) if is_unreached => stretch.extend(on_line),
            _ if is_unreached => groups.push((GapKind::Unreached, on_line.to_vec())),
            _ => groups.push((GapKind::Line, on_line.to_vec())),
        }
    }
    groups
}

/// Where tests miss most of a method, one assertion on its result is what is missing, and not one test for each line.
fn join_weak_lines(
    groups: Vec<Group>,
    verdict: &impl Fn(MutantId) -> Option<Verdict>,
) -> Vec<Group> {
    let count = |group: &Group, verdicts: &[Verdict]| {
        let has_verdict = |it: &&MutantId| verdict(**it).is_some_and(|it| verdicts.contains(&it));
        group.1.iter().filter(has_verdict).count()
    };
    let total = |verdicts| groups.iter().map(|it| count(it, verdicts)).sum::<usize>();
    let has_survivor = |group: &Group| count(group, &[Verdict::Survived]) > 0;
    if groups.iter().filter(|it| has_survivor(it)).count() < LEAST_WEAK_LINES
        || total(&[Verdict::Survived]) < total(&[Verdict::Killed, Verdict::Timeout])
    {
        return groups;
    }
    let (weak, mut others): (Vec<_>, Vec<_>) = groups.into_iter().partition(has_survivor);
    others.push((
        GapKind::WeaklyTested,
        weak.into_iter().flat_map(|it| it.1).collect(),
    ));
    others
}

/// Two groups that have the same change become one. That leaves the later of them empty.
fn join_duplicates(list: &MutantList, groups: &mut [Group]) {
    let all = groups.iter().flat_map(|it| &it.1);
    let pairs = Vec::from_iter(all.filter_map(|&it| Some([it, list.mutant(it).duplicate_of?])));
    for pair in pairs {
        let homes = pair.map(|id| groups.iter().position(|it| it.1.contains(&id)));
        if let [Some(one), Some(other)] = homes
            && one != other
        {
            let moved = std::mem::take(&mut groups[one.max(other)].1);
            groups[one.min(other)].1.extend(moved);
        }
    }
}

impl Gap {
    /// The mutant that stands for it.
    pub fn lead(&self) -> MutantId {
        self.mutants[0]
    }

    pub fn key<'a>(&self, list: &'a MutantList) -> &'a str {
        &list.mutant(self.lead()).id
    }

    /// What its mutants have in common, unless the lead's own reason says it all.
    pub fn summary(&self, list: &MutantList) -> Option<String> {
        let lines = || self.mutants.iter().filter_map(|&it| list.location(it).line);
        match self.kind {
            GapKind::Line => None,
            GapKind::Unreached => {
                let (first, last) = (lines().min()?, lines().max()?);
                (first < last)
                    .then(|| format!("No test reaches its mutants on lines {first} to {last}."))
            }
            GapKind::PseudoTested => Some(format!(
                "{} is pseudo-tested: tests run it, and notice none of its mutants.",
                method_name(list, self.lead())
            )),
            GapKind::WeaklyTested => Some(format!(
                "Tests run {}, and miss at least half of the mutants that they reach there.",
                method_name(list, self.lead())
            )),
            GapKind::SharedState => (self.mutants.len() > 1).then(|| {
                let fields = count(self.mutants.len(), "field");
                format!("No test notices when all instances share one of these {fields}.")
            }),
        }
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
