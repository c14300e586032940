//! Where a class's mutants come from, or why it has none.

use jarlab_program::bytecode::MemberDefinition;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::code::ClassCode;
use super::proposals::Proposer;
use super::{Catalogue, classes, operators, signature};
use crate::Operator;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PartitionMember {
    pub name: String,
    /// A compile-time constant can replace another member, but references to it cannot be seen.
    pub is_constant: bool,
    pub references: u32,
    /// The mutants that replace this member by another.
    pub mutants: u32,
}

/// The swaps that one filter removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Removal {
    pub filter: String,
    /// A sentence.
    pub reason: String,
    pub swaps: u32,
}

/// `references × (members − 1) = mutants + removed swaps`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Partition {
    pub operator: Operator,
    /// Such as `static List<String>` or `(int, int) → boolean`.
    pub type_name: String,
    pub members: Vec<PartitionMember>,
    pub references: u32,
    pub mutants: u32,
    pub removed: Vec<Removal>,
}

/// Of the members that one class declares. A reference from a class around it or within it counts here,
/// though its mutants are listed under the class in which it is written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Partitions {
    /// The partitions of two or more members: attributes first, and then in the order of the source.
    pub partitions: Vec<Partition>,
    /// The partitions of one member, which nothing can replace.
    pub alone: Vec<Partition>,
}

impl Catalogue {
    pub fn partitions(&self, class: u32) -> Partitions {
        let class = &self.targets[class as usize];
        let proposer = Proposer::new(&self.classes, &self.settings);
        let (mut all, mut places) = (Vec::new(), FxHashMap::default());
        for group in &proposer.grouping(class).groups {
            let declared = (operators::of(group.operator).members)(class);
            let first = &declared[group.members[0]];
            let prefix = if first.is_static() { "static " } else { "" };
            places.extend(
                group
                    .members
                    .iter()
                    .enumerate()
                    .map(|(nth, &index)| ((group.operator, index), (all.len(), nth))),
            );
            all.push(Partition {
                operator: group.operator,
                type_name: prefix.to_owned() + &signature::readable(&class.signature(first)),
                members: group
                    .members
                    .iter()
                    .map(|&index| unused(&declared[index]))
                    .collect(),
                references: 0,
                mutants: 0,
                removed: Vec::new(),
            });
        }
        let is_target = |name: &str| {
            self.list
                .classes
                .binary_search_by(|it| it.name.as_str().cmp(name))
                .is_ok()
        };
        for user in self
            .classes
            .nest(class)
            .filter(|it| is_target(&it.dotted_name()))
        {
            let code = ClassCode::read(user, &self.classes);
            for proposal in proposer
                .proposals(&code, code.references())
                .filter(|it| it.owner.name == class.name)
            {
                let Some(&(partition, nth)) = places.get(&(proposal.operator, proposal.original))
                else {
                    continue;
                };
                let (partition, mutants) = (&mut all[partition], proposal.legal.len() as u32);
                partition.references += 1;
                partition.mutants += mutants;
                partition.members[nth].references += 1;
                partition.members[nth].mutants += mutants;
                for filter in proposal.rejections {
                    match partition
                        .removed
                        .iter_mut()
                        .find(|it| it.filter == filter.name)
                    {
                        Some(removal) => removal.swaps += 1,
                        None => partition.removed.push(Removal {
                            filter: filter.name.to_owned(),
                            reason: filter.reason.to_owned(),
                            swaps: 1,
                        }),
                    }
                }
            }
        }
        let (partitions, alone) = all.into_iter().partition(|it| it.members.len() > 1);
        Partitions { partitions, alone }
    }
}

fn unused(member: &MemberDefinition) -> PartitionMember {
    PartitionMember {
        name: member.name.to_string(),
        is_constant: classes::constant_value(member).is_some(),
        ..PartitionMember::default()
    }
}
