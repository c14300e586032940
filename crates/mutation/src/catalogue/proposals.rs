//! Partitions a class's members, and tries each other member of a partition at each reference to one.

use std::cell::RefCell;
use std::rc::Rc;

use jarlab_program::bytecode::{Name, authorship, flags};
use rustc_hash::FxHashMap;

use super::classes::{self, Class, Classes};
use super::code::{ClassCode, Reference};
use super::filters::{Filter, Swap};
use super::{operators, signature};
use crate::{Family, MutantSettings, Operator};

/// Members that may stand in for each other, as indexes of their class's fields or methods.
pub struct Group {
    pub operator: Operator,
    pub members: Vec<usize>,
}

#[derive(Default)]
pub struct Grouping {
    pub groups: Vec<Group>,
    /// By name and descriptor.
    group_of: FxHashMap<(Name, Name), usize>,
}

/// All swaps at one reference.
pub struct Proposal {
    pub operator: Operator,
    pub reference: Reference,
    pub owner: Rc<Class>,
    /// An index of the owner's fields or methods, as those in `legal` are.
    pub original: usize,
    pub legal: Vec<usize>,
    /// One for each swap that was rejected.
    pub rejections: Vec<&'static Filter>,
}

pub struct Proposer<'a> {
    classes: &'a Classes,
    settings: &'a MutantSettings,
    /// By class, and by whether the references are in its own nest.
    groupings: RefCell<FxHashMap<(Name, bool), Rc<Grouping>>>,
    /// By top-level class.
    nests_with_partitions: RefCell<FxHashMap<Name, bool>>,
}

impl<'a> Proposer<'a> {
    pub fn new(classes: &'a Classes, settings: &'a MutantSettings) -> Proposer<'a> {
        Proposer {
            classes,
            settings,
            groupings: RefCell::default(),
            nests_with_partitions: RefCell::default(),
        }
    }

    /// For references within its top-level class.
    pub fn grouping(&self, class: &Class) -> Rc<Grouping> {
        self.grouping_from(class, true)
    }

    fn grouping_from(&self, class: &Class, is_own_nest: bool) -> Rc<Grouping> {
        let mut groupings = self.groupings.borrow_mut();
        groupings
            .entry((class.name.clone(), is_own_nest))
            .or_insert_with(|| self.group(class, is_own_nest).into())
            .clone()
    }

    /// Whether its code is worth reading.
    pub fn may_have_mutants(&self, class: &Rc<Class>) -> bool {
        let mut operators = self.settings.operators.iter();
        if operators.any(|it| it.family() != Family::Members) {
            return true;
        }
        let has_pair = |class: &Rc<Class>| {
            self.grouping(class)
                .groups
                .iter()
                .any(|it| it.members.len() > 1)
        };
        let host = self.classes.outermost(class).name.clone();
        let mut known = self.nests_with_partitions.borrow_mut();
        has_pair(class)
            || *known
                .entry(host)
                .or_insert_with(|| self.classes.nest(class).any(has_pair))
    }

    /// In the order of the source.
    pub fn proposals(
        &self,
        code: &ClassCode,
        references: Vec<Reference>,
    ) -> impl Iterator<Item = Proposal> {
        let references = references.into_iter().filter(|it| !it.is_declaration);
        references.filter_map(|reference| self.propose(code, reference))
    }

    fn propose(&self, code: &ClassCode, reference: Reference) -> Option<Proposal> {
        let member = &reference.member;
        let (owner, original) = self.classes.resolve(member)?;
        let [own_host, host] = [code.class, owner].map(|it| &self.classes.outermost(it).name);
        let grouping = self.grouping_from(owner, own_host == host);
        let group = &grouping.groups[*grouping
            .group_of
            .get(&(member.name.clone(), member.descriptor.clone()))?];
        let members = owner.members_like(member);
        let (mut legal, mut rejections) = (Vec::new(), Vec::new());
        for &index in group.members.iter().filter(|&&it| it != original) {
            let swap = Swap {
                code,
                reference: &reference,
                owner,
                original: &members[original],
                replacement: &members[index],
                original_index: original,
                replacement_index: index,
            };
            match operators::of(group.operator)
                .filters
                .iter()
                .find(|it| (it.rejects)(&swap))
            {
                Some(&filter) => rejections.push(filter),
                None => legal.push(index),
            }
        }
        Some(Proposal {
            operator: group.operator,
            owner: owner.clone(),
            reference,
            original,
            legal,
            rejections,
        })
    }

    fn group(&self, class: &Class, is_own_nest: bool) -> Grouping {
        let mut grouping = Grouping::default();
        let is_kotlin = authorship::is_kotlin(class);
        let operators = match is_own_nest {
            true => [Operator::Attribute, Operator::Method],
            false => [Operator::Eam, Operator::Emm],
        };
        for operator in operators
            .into_iter()
            .filter(|it| self.settings.operators.contains(it))
        {
            let (rules, mut by_type) = (operators::of(operator), FxHashMap::default());
            for (index, member) in (rules.members)(class).iter().enumerate() {
                let is_taken =
                    (!is_own_nest || self.settings.all_members || member.has(flags::PRIVATE))
                        && !classes::is_synthetic(member)
                        && !(is_kotlin && member.name.contains('$'))
                        && member.descriptor.starts_with('(') == (operator != Operator::Attribute)
                        && (rules.is_declared)(class, member);
                let name = (member.name.clone(), member.descriptor.clone());
                if !is_taken || grouping.group_of.contains_key(&name) {
                    continue;
                }
                let key = (
                    member.is_static(),
                    &member.descriptor,
                    signature::canonical(&class.signature(member)),
                );
                let group = *by_type.entry(key).or_insert_with(|| {
                    grouping.groups.push(Group {
                        operator,
                        members: Vec::new(),
                    });
                    grouping.groups.len() - 1
                });
                grouping.groups[group].members.push(index);
                grouping.group_of.insert(name, group);
            }
        }
        grouping
    }
}
