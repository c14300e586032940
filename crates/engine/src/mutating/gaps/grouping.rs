//! Puts together the living mutants of a class that call for the same test.

use std::collections::{BTreeMap, BTreeSet};

use super::{GapKind, Verdicts};
use crate::mutating::pseudo_tested::is_pseudo_tested;
use crate::mutating::{Idiom, MutantId, MutantList, MutatedClass, Operator, Verdict};

/// Living mutants of a method are neighbours if their lines are at most this far apart.
const NEAR_LINES: u16 = 25;
/// The first words of the names of accessors, and how many of them make a pattern.
const ACCESSORS: [&str; 5] = ["get", "has", "is", "set", "with"];
const LEAST_ALIKE: usize = 3;

pub struct Group {
    pub kind: GapKind,
    /// Each with the counts of its method.
    pub mutants: Vec<(MutantId, Counts)>,
    /// A mutant in each of its methods that is pseudo-tested.
    pub pseudo_tested: Vec<MutantId>,
    /// Whether tests miss most of the method that it was made for.
    is_weak: bool,
}

/// Of the mutants of a method.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub living: usize,
    pub killed: usize,
}

impl Counts {
    fn of(mutants: &[MutantId], verdicts: Verdicts) -> Counts {
        let is_killed =
            |it: &&MutantId| matches!(verdicts.of(**it), Some(Verdict::Killed | Verdict::Timeout));
        Counts {
            living: mutants.iter().filter(|&&it| verdicts.is_alive(it)).count(),
            killed: mutants.iter().filter(is_killed).count(),
        }
    }

    fn is_weak(self) -> bool {
        self.living >= self.killed
    }
}

/// A method's name and descriptor.
type Method<'a> = (&'a str, &'a str);

struct Grouping<'a> {
    list: &'a MutantList,
    verdicts: Verdicts<'a>,
    groups: Vec<Group>,
    /// By group: the one that has taken its mutants, or else itself.
    homes: Vec<usize>,
    /// The first group of each method.
    firsts: BTreeMap<Method<'a>, usize>,
    /// The first group of each idiom.
    idioms: BTreeMap<Idiom, usize>,
}

/// Some of the groups are empty.
pub fn groups_in(list: &MutantList, class: &MutatedClass, verdicts: Verdicts) -> Vec<Group> {
    let all = Vec::from_iter(class.mutants.clone().map(MutantId));
    if !all.iter().any(|&it| verdicts.is_alive(it)) {
        return Vec::new();
    }
    let mut grouping = Grouping {
        list,
        verdicts,
        groups: Vec::new(),
        homes: Vec::new(),
        firsts: BTreeMap::new(),
        idioms: BTreeMap::new(),
    };
    if verdicts.are_unreached(&all) {
        grouping.add(GapKind::Unreached, &all, Counts::default());
        return grouping.groups;
    }
    // Such a mutant is only listed at its field's first use, and says nothing of that method.
    let (shared, in_methods): (Vec<_>, Vec<_>) = all
        .iter()
        .partition(|&&it| list.mutant(it).operator == Operator::Jsi);
    grouping.add(GapKind::SharedState, &shared, Counts::default());
    let mut methods = BTreeMap::<_, Vec<_>>::new();
    for neighbours in
        in_methods.chunk_by(|&a, &b| list.mutant(a).location == list.mutant(b).location)
    {
        let method = grouping.method_at(list.mutant(neighbours[0]).location);
        methods.entry(method).or_default().extend(neighbours);
    }
    for (method, mutants) in methods {
        grouping.add_method(method, mutants);
    }
    grouping.join_idioms();
    grouping.join_overloads();
    grouping.join_getters_to_constructor();
    grouping.join_callees(&class.calls);
    grouping.join_alike_accessors();
    grouping.join_namesakes();
    grouping.join_duplicates();
    grouping.groups
}

/// An unreached local or anonymous class joins the unreached code of the method that declares it, since one test runs both.
pub fn join_local_classes(list: &MutantList, groups: &mut [Group], verdicts: Verdicts) {
    let mut unreached = BTreeMap::new();
    for index in 0..groups.len() {
        let mutants = Vec::from_iter(groups[index].mutants.iter().map(|it| it.0));
        let is_unreached = groups[index].kind == GapKind::Unreached;
        let method = mutants
            .first()
            .and_then(|&it| list.class(it).declared_in.as_ref());
        let home = method
            .filter(|_| is_unreached)
            .and_then(|it| unreached.get(&it.each_ref().map(String::as_str)));
        let home = home.copied().unwrap_or(index);
        let moved = std::mem::take(&mut groups[index].mutants);
        groups[home].mutants.extend(moved);
        // The list has a class before those within it.
        for id in mutants
            .into_iter()
            .filter(|&it| verdicts.of(it) == Some(Verdict::NotCovered))
        {
            let place = list.location(id);
            let method = [&list.class(id).name, &place.method, &place.descriptor];
            unreached.entry(method.map(String::as_str)).or_insert(home);
        }
    }
}

impl<'a> Grouping<'a> {
    fn method_at(&self, location: u32) -> Method<'a> {
        let place = &self.list.locations[location as usize];
        (&place.method, &place.descriptor)
    }

    fn add(&mut self, kind: GapKind, mutants: &[MutantId], counts: Counts) {
        let mutants = mutants.iter().filter(|&&it| self.verdicts.is_alive(it));
        let mutants = Vec::from_iter(mutants.map(|&it| (it, counts)));
        let pseudo_tested = Vec::from_iter(
            mutants
                .first()
                .map(|it| it.0)
                .filter(|_| kind == GapKind::PseudoTested),
        );
        self.homes.push(self.groups.len());
        self.groups.push(Group {
            kind,
            mutants,
            pseudo_tested,
            is_weak: counts.is_weak(),
        });
    }

    /// `mutants` are all those of the method, dead or alive.
    fn add_method(&mut self, method: Method<'a>, mut mutants: Vec<MutantId>) {
        let (list, verdicts) = (self.list, self.verdicts);
        let counts = Counts::of(&mutants, verdicts);
        if counts.living == 0 {
            return;
        }
        self.firsts.insert(method, self.groups.len());
        if is_pseudo_tested(list, &mutants, &|it| verdicts.of(it)) {
            return self.add(GapKind::PseudoTested, &mutants, counts);
        }
        let line = |id: MutantId| list.location(id).line;
        mutants.retain(|&it| verdicts.is_alive(it));
        mutants.sort_by_key(|&it| (line(it), it));
        // Where tests miss most of a method, an assertion on its result is what is missing.
        let are_joined = |&one: &MutantId, &next: &MutantId| {
            counts.is_weak()
                || line(one)
                    .zip(line(next))
                    .is_none_or(|it| it.1 - it.0 <= NEAR_LINES)
        };
        for stretch in mutants.chunk_by(are_joined) {
            let kind = match () {
                () if verdicts.are_unreached(stretch) => GapKind::Unreached,
                () if line(stretch[0]).is_some()
                    && line(stretch[0]) == line(stretch[stretch.len() - 1]) =>
                {
                    GapKind::Line
                }
                () if counts.is_weak() => GapKind::WeaklyTested,
                () => GapKind::NearbyLines,
            };
            self.add(kind, stretch, counts);
        }
    }

    fn home(&self, mut group: usize) -> usize {
        while self.homes[group] != group {
            group = self.homes[group];
        }
        group
    }

    /// Says whether they were apart.
    fn join(&mut self, group: usize, into: usize) -> bool {
        let (group, into) = (self.home(group), self.home(into));
        if group != into {
            self.homes[group] = into;
            let mutants = std::mem::take(&mut self.groups[group].mutants);
            let pseudo_tested = std::mem::take(&mut self.groups[group].pseudo_tested);
            self.groups[into].mutants.extend(mutants);
            self.groups[into].pseudo_tested.extend(pseudo_tested);
        }
        group != into
    }

    fn join_as(&mut self, kind: GapKind, group: usize, into: usize) {
        if self.join(group, into) {
            let home = self.home(into);
            self.groups[home].kind = kind;
        }
    }

    fn join_idioms(&mut self) {
        for group in 0..self.groups.len() {
            let mut idioms = self.groups[group]
                .mutants
                .iter()
                .map(|it| self.list.location(it.0).idiom);
            let common = idioms
                .next()
                .flatten()
                .filter(|&first| idioms.all(|it| it == Some(first)));
            if let Some(idiom) = common.filter(|_| self.groups[group].kind != GapKind::SharedState)
            {
                let kind = match idiom {
                    Idiom::Getter => GapKind::Getters,
                    Idiom::Chaining => GapKind::Chaining,
                };
                let first = *self.idioms.entry(idiom).or_insert(group);
                self.join_as(kind, group, first);
            }
        }
        let is_joined = |it: usize| {
            self.homes[it] != it
                || matches!(self.groups[it].kind, GapKind::Getters | GapKind::Chaining)
        };
        self.firsts.retain(|_, it| !is_joined(*it));
    }

    fn join_overloads(&mut self) {
        let firsts = Vec::from_iter(self.firsts.iter().map(|(method, &group)| (method.0, group)));
        for overloads in firsts.chunk_by(|a, b| a.0 == b.0) {
            for other in &overloads[1..] {
                self.join_as(GapKind::RelatedMethods, other.1, overloads[0].1);
            }
        }
    }

    /// A test that checks what the getters of a new object give checks its constructor too.
    fn join_getters_to_constructor(&mut self) {
        let constructor = self.firsts.iter().find(|it| it.0.0 == "<init>");
        if let Some((&getters, (_, &constructor))) =
            self.idioms.get(&Idiom::Getter).zip(constructor)
        {
            self.join_as(GapKind::RelatedMethods, getters, constructor);
        }
    }

    /// A weakly tested method joins one caller, since the test that is missing for that caller runs it too.
    fn join_callees(&mut self, calls: &[[u32; 2]]) {
        let first =
            |grouping: &Self, location| grouping.firsts.get(&grouping.method_at(location)).copied();
        for callers in calls.chunk_by(|a, b| a[0] == b[0]) {
            let is_helper =
                callers.len() == 1 && self.list.locations[callers[0][0] as usize].is_in_helper;
            let callee = first(self, callers[0][0]).filter(|&it| self.groups[it].is_weak);
            let mut callers = callers.iter().filter_map(|it| first(self, it[1]));
            let caller = callers.find(|&it| is_helper || self.groups[it].is_weak);
            if let Some((callee, caller)) = callee.zip(caller) {
                self.join_as(GapKind::RelatedMethods, callee, caller);
            }
        }
    }

    /// Getters or setters that are written from one pattern miss the same test, such as one with an empty value.
    fn join_alike_accessors(&mut self) {
        let (list, mut alike) = (self.list, BTreeMap::<_, Vec<_>>::new());
        for (index, group) in self.groups.iter().enumerate() {
            let verb = |id| {
                list.location(id)
                    .method
                    .split(|it: char| !it.is_lowercase())
                    .next()
            };
            let pattern = group.mutants.iter().map(|&(id, _)| {
                let verb = verb(id).filter(|it| ACCESSORS.contains(it))?;
                Some((verb, list.mutant(id).operator, &list.location(id).original))
            });
            if let Some(pattern) =
                Option::<BTreeSet<_>>::from_iter(pattern).filter(|it| !it.is_empty())
            {
                alike.entry(pattern).or_default().push(index);
            }
        }
        for groups in alike.values().filter(|it| it.len() >= LEAST_ALIKE) {
            for &group in groups {
                self.join_as(GapKind::AlikeAccessors, group, groups[0]);
            }
        }
    }

    /// Tests that cannot tell a member from others in one place mostly cannot in the next, for the same reason.
    fn join_namesakes(&mut self) {
        use Operator::{Attribute, Eam, Emm, Method, VoidCall};

        let (list, mut firsts) = (self.list, BTreeMap::new());
        let name = |&(id, _): &(MutantId, Counts)| {
            let operator = list.mutant(id).operator;
            let is_of_member = matches!(operator, Attribute | Method | Eam | Emm | VoidCall);
            is_of_member.then_some((operator == VoidCall, &list.location(id).original))
        };
        let groups = self.groups.iter();
        let names = Vec::from_iter(
            groups.map(|it| Option::<Vec<_>>::from_iter(it.mutants.iter().map(name))),
        );
        for (group, names) in names.into_iter().enumerate() {
            for name in names.into_iter().flatten() {
                self.join_as(
                    GapKind::SameMember,
                    group,
                    *firsts.entry(name).or_insert(group),
                );
            }
        }
    }

    fn join_duplicates(&mut self) {
        let members = self
            .groups
            .iter()
            .enumerate()
            .flat_map(|(group, it)| it.mutants.iter().map(move |it| (it.0, group)));
        let groups = BTreeMap::from_iter(members);
        for (&id, &group) in &groups {
            if let Some(&first) = self
                .list
                .mutant(id)
                .duplicate_of
                .and_then(|it| groups.get(&it))
            {
                self.join(group, first);
            }
        }
    }
}
