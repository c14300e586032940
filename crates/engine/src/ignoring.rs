//! The marks with which the user sets mutants aside, without calling them equivalent.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::choices::{Extent, Mark, Marks};
use crate::method_code::unnumbered;
use crate::mutating::{IgnoredMutants, MutantId, MutantList};
use crate::wording::{count, simple_name};

/// How much the user ignores with each chosen mutant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Mutant,
    Line,
    Method,
    Class,
}

/// Adds the marks for this. Code that has no name which would last, such as a line, one of several overloads or an
/// anonymous class, gets a mark on each of its mutants. A mutant that has a mark keeps it.
pub fn ignore(
    marks: &mut Marks,
    list: &MutantList,
    mutants: &[MutantId],
    scope: Scope,
    reason: &str,
) {
    let known = mutants
        .iter()
        .filter(|it| (it.0 as usize) < list.mutants.len());
    for &chosen in known {
        let (class, place) = (list.class(chosen), list.location(chosen));
        let namesakes = || {
            let all = class.mutants.clone().map(MutantId);
            all.filter(|&it| list.location(it).method == place.method)
        };
        let is_in_method = |&it: &MutantId| list.location(it).descriptor == place.descriptor;
        let has_name = unnumbered(&class.name) == class.name;
        let one_by_one: Vec<_> = match scope {
            Scope::Class if has_name => {
                marks.extend([Mark::ignoring(&class.name, None, reason.to_owned())]);
                continue;
            }
            Scope::Method if has_name && namesakes().all(|it| is_in_method(&it)) => {
                marks.extend([Mark::ignoring(
                    &class.name,
                    Some(&place.method),
                    reason.to_owned(),
                )]);
                continue;
            }
            Scope::Class => class.mutants.clone().map(MutantId).collect(),
            Scope::Method => namesakes().filter(is_in_method).collect(),
            Scope::Line if place.line.is_some() => {
                let all = class.mutants.clone().map(MutantId);
                all.filter(|&it| list.location(it).line == place.line)
                    .collect()
            }
            Scope::Line | Scope::Mutant => vec![chosen],
        };
        for id in one_by_one {
            marks
                .entry(list.mutant(id).id.clone())
                .or_insert_with(|| Mark {
                    ignores: Some(Extent::Mutant),
                    ..Mark::of(list, id, reason.to_owned())
                });
        }
    }
}

/// Finds the mark that ignores a mutant.
pub struct Ignorer<'a> {
    marks: &'a Marks,
    /// The marks on whole methods and classes, with their keys, by their classes.
    by_name: BTreeMap<&'a str, Vec<(&'a String, &'a Mark)>>,
}

impl<'a> Ignorer<'a> {
    pub fn new(marks: &'a Marks) -> Ignorer<'a> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for entry in marks.iter().filter(|it| it.1.goes_by_name()) {
            by_name
                .entry(entry.1.class.as_str())
                .or_default()
                .push(entry);
        }
        Ignorer { marks, by_name }
    }

    /// With its key. The widest comes first, since the others make no difference while it stands.
    pub fn find(&self, class: &str, method: &str, id: &str) -> Option<(&'a String, &'a Mark)> {
        let outer = class.match_indices('$').map(|it| &class[..it.0]);
        let named = outer.chain([class]).filter_map(|it| self.by_name.get(it));
        let covers = |it: &&(&String, &Mark)| {
            it.1.ignores == Some(Extent::Class) || it.1.class == class && it.1.method == method
        };
        let own = || {
            self.marks
                .get_key_value(id)
                .filter(|it| it.1.ignores.is_some())
        };
        named.flatten().find(covers).copied().or_else(own)
    }

    pub fn of(&self, list: &MutantList, mutant: MutantId) -> Option<(&'a String, &'a Mark)> {
        let (class, method) = (&list.class(mutant).name, &list.location(mutant).method);
        self.find(class, method, &list.mutant(mutant).id)
    }

    pub fn among(&self, list: &MutantList) -> IgnoredMutants {
        let (mut ignored, mut reasons) = (BTreeMap::new(), BTreeMap::<_, Arc<str>>::new());
        if self.marks.values().any(|it| it.ignores.is_some()) {
            for (id, (key, mark)) in list.ids().filter_map(|id| Some((id, self.of(list, id)?))) {
                let reason = reasons
                    .entry(key)
                    .or_insert_with(|| mark.note.as_str().into());
                ignored.insert(id, reason.clone());
            }
        }
        ignored.into()
    }
}

/// Marks that are shown and taken away together: one on a method or a class, or those of one method with one reason.
#[derive(Clone, Debug, PartialEq)]
pub struct IgnoredGroup {
    pub title: String,
    pub reason: String,
    pub keys: BTreeSet<String>,
}

impl IgnoredGroup {
    pub fn all(marks: &Marks) -> Vec<IgnoredGroup> {
        let mut groups = BTreeMap::<_, (&Mark, BTreeSet<String>)>::new();
        for (key, mark) in marks.iter().filter(|it| it.1.ignores.is_some()) {
            let place = (
                [&mark.class, &mark.method, &mark.descriptor, &mark.note],
                mark.goes_by_name(),
            );
            let group = groups.entry(place).or_insert((mark, BTreeSet::new()));
            group.1.insert(key.clone());
        }
        let group = |(mark, keys): (&Mark, BTreeSet<String>)| {
            let (class, method) = (simple_name(&mark.class), &mark.method);
            let title = match mark.ignores {
                Some(Extent::Class) => format!("The class {class}"),
                Some(Extent::Method) => format!("The method {class}.{method}"),
                // A mark that was written by hand may have only its id.
                _ if class.is_empty() => count(keys.len(), "mutant"),
                _ if keys.len() == 1 => format!("{} in {class}.{method}", mark.change),
                _ => format!("{} in {class}.{method}", count(keys.len(), "mutant")),
            };
            let reason = mark.note.clone();
            IgnoredGroup {
                title,
                reason,
                keys,
            }
        };
        groups.into_values().map(group).collect()
    }
}
