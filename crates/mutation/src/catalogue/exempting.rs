//! Finds the mutants of a class that are noise or equivalent, and those that matter less.

use std::ops::Range;

use jarlab_program::bytecode::{Constant, Instruction, MemberDefinition, flags};
use rustc_hash::FxHashMap;

use super::calls::Calls;
use super::classes::constant_value;
use super::code::{Access, AccessPath, ClassCode};
use super::edit::Change;
use super::equivalence::{Arrival, Callees, Predecessors, Replacements, Twins};
use super::listing::ListBuilder;
use super::noise::Surroundings;
use super::{Address, Origin, doubts};
use crate::{Argument, Doubt, Exemption, MutantSettings, Operator};

/// `first` is the index of the class's first mutant. The second `callees` take the application as all there is.
pub fn exempt(
    listing: &mut ListBuilder,
    first: usize,
    (code, calls): (&ClassCode, &Calls),
    [callees, hopeful_callees]: &[Callees; 2],
    settings: &MutantSettings,
) {
    let (surroundings, twins) = (Surroundings::of(code, calls), Twins::of(code));
    let mut predecessors = FxHashMap::default();
    let mut members = listing.replacements[first..].iter();
    for mutants in listing.list.mutants[first..].chunk_by_mut(|a, b| a.location == b.location) {
        let index = mutants[0].location as usize;
        let (location, origin) = (&mut listing.list.locations[index], &listing.origins[index]);
        let (method, sites) = (origin.outermost_method(), origin.sites().1);
        location.is_minor = surroundings.is_minor(method, mutants[0].operator, &sites);
        let mut arrivals = None;
        for (mutant, &member) in mutants.iter_mut().zip(&mut members) {
            let (operator, member) = (mutant.operator, usize::from(member));
            let is_write = matches!(origin, Origin::Reference(it) if it.reference.access.writes());
            let noise = (settings.ignores_noise)
                .then(|| surroundings.noise(method, operator, if is_write { &[] } else { &sites }));
            let mut prove = |callees, arrivals: &mut Option<_>| {
                let replacement = Replacement::of(origin, member, code)?;
                let arrivals = arrivals.get_or_insert_with(|| {
                    arrivals_at(&replacement, code, callees, &mut predecessors)
                });
                replacement.prove(arrivals.as_mut()?, operator)
            };
            mutant.exemption = noise.flatten().map(Exemption::Noise).or_else(|| {
                let is_twin =
                    matches!(origin, Origin::Reference(it) if twins.stands_for(it, member));
                let argument = is_twin.then_some(Argument::SameField);
                (argument.or_else(|| prove(callees, &mut arrivals))).map(Exemption::Equivalent)
            });
            if mutant.exemption.is_none() {
                // Swaps are too many to be tried twice.
                let may_gain = matches!(
                    operator,
                    Operator::Oan
                        | Operator::Eam
                        | Operator::Boundary
                        | Operator::VoidCall
                        | Operator::ReturnNull
                );
                mutant.doubt = match may_gain && prove(hopeful_callees, &mut None).is_some() {
                    true => Some(Doubt::UnlessOverridden),
                    false => doubts::of(origin, member, code, calls),
                };
            }
        }
    }
}

/// A mutant that only replaces instructions.
struct Replacement {
    /// Each with its method.
    parts: Vec<(usize, Range<u32>, Vec<Instruction>)>,
    constants: Vec<Constant>,
    /// Whether an empty part takes out an argument of the call in a later part.
    drops_arguments: bool,
}

impl Replacement {
    /// `member` is the index of the other member, for a swap.
    fn of(origin: &Origin, member: usize, code: &ClassCode) -> Option<Replacement> {
        let edit = match origin {
            Origin::Edit(_, edit) => edit,
            Origin::Reference(address) => {
                let members = address.owner.members_like(&address.reference.member);
                return Replacement::of_swap(address, &members[member], code);
            }
        };
        let parts = match &edit.change {
            Change::Switch(all) => Vec::from_iter(
                all.iter()
                    .map(|it| (it.method, it.at..it.at + 1, it.with.clone())),
            ),
            // These take out whole arguments, into which nothing jumps.
            Change::Rebuild {
                splices,
                surgery: None,
                ..
            } if edit.operator == Operator::Oan => Vec::from_iter(
                splices
                    .iter()
                    .map(|(method, it)| (*method, it.range.clone(), it.with.clone())),
            ),
            Change::Rebuild { .. } => return None,
        };
        let constants = edit.constants.clone();
        Some(Replacement {
            parts,
            constants,
            drops_arguments: edit.operator == Operator::Oan,
        })
    }

    /// A write to another field is never the same, and neither is a constant in place of a field.
    fn of_swap(
        address: &Address,
        other: &MemberDefinition,
        code: &ClassCode,
    ) -> Option<Replacement> {
        use Instruction::{GetField, GetStatic, Invoke};

        let (reference, index) = (
            &address.reference,
            u16::try_from(code.class.pool.count()).ok()?,
        );
        let mut members = address.owner.members_like(&reference.member).iter();
        let original =
            members.find(|it| it.is(&reference.member.name, &reference.member.descriptor))?;
        let is_alike = (original.flags ^ other.flags) & (flags::PRIVATE | flags::STATIC) == 0;
        if !is_alike
            || !matches!(reference.access, Access::Read | Access::Call)
            || constant_value(other).is_some()
        {
            return None;
        }
        let parts = reference.sites.iter().map(|site| {
            let with = match (&site.route, code.method(site.method).instruction(site.at)) {
                (AccessPath::Direct, GetField(_)) => GetField(index),
                (AccessPath::Direct, GetStatic(_)) => GetStatic(index),
                (AccessPath::Direct, &Invoke(dispatch, _)) => Invoke(dispatch, index),
                _ => return None,
            };
            Some((site.method, site.at..site.at + 1, vec![with]))
        });
        Some(Replacement {
            parts: parts.collect::<Option<_>>()?,
            constants: vec![Constant::Member(reference.renamed(other))],
            drops_arguments: false,
        })
    }

    /// The methods and instructions at which the mutant starts to differ.
    fn entries(&self) -> impl Iterator<Item = (usize, u32)> {
        let are_pending = self
            .parts
            .iter()
            .map(|it| self.drops_arguments && it.2.is_empty());
        let parts = self
            .parts
            .iter()
            .zip([false].into_iter().chain(are_pending));
        parts
            .filter(|it| !it.1)
            .map(|((method, range, _), _)| (*method, range.start))
    }

    /// `arrivals` go by the entries.
    fn prove(&self, arrivals: &mut [Arrival], operator: Operator) -> Option<Argument> {
        let mut argument = None;
        for (arrival, (method, _)) in arrivals.iter_mut().zip(self.entries()) {
            let own = self.parts.iter().filter(|it| it.0 == method);
            let replacements = Replacements {
                all: own
                    .map(|(_, range, with)| (range.clone(), &with[..]))
                    .collect(),
                constants: &self.constants,
            };
            argument = Some(arrival.prove(&replacements)?.argument(operator));
        }
        argument
    }
}

fn arrivals_at<'a>(
    replacement: &Replacement,
    code: &'a ClassCode,
    callees: &'a Callees<'a>,
    predecessors: &mut FxHashMap<usize, Option<Predecessors>>,
) -> Option<Vec<Arrival<'a>>> {
    let arrivals = replacement.entries().map(|(method, at)| {
        let body = &code.method(method).body;
        let way = predecessors
            .entry(method)
            .or_insert_with(|| Predecessors::of(body))
            .as_ref()?
            .way_to(at);
        let changed = Vec::from_iter(
            [method]
                .into_iter()
                .chain(replacement.parts.iter().map(|it| it.0)),
        );
        let by = |way| Arrival::by(way, (code.class, body), &changed, callees);
        by(&way).or_else(|| by(&way[way.len() - 1..]))
    });
    arrivals.collect()
}
