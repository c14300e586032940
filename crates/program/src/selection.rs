//! Chooses one class file for each name in the application: the first wins.

use std::collections::BTreeMap;

use crate::group::Group;
use crate::{Part, Role, Warning};

/// A group's index, and a class's within it.
pub(crate) type Position = (usize, usize);

/// The positions come sorted by name. Each pair of parts that disagree gets one warning.
pub(crate) fn select(groups: &[Group], parts: &[Part]) -> (Vec<Position>, Vec<Warning>) {
    let class = |(group, class): Position| &groups[group].classes[class];
    let mut positions: Vec<Position> = (0..groups.len())
        .filter(|&group| parts[group].role == Role::Application)
        .flat_map(|group| (0..groups[group].classes.len()).map(move |class| (group, class)))
        .collect();
    positions.sort_by_key(|&position| class(position).name());

    let mut clashes: BTreeMap<(usize, usize), (Position, Position, usize)> = BTreeMap::new();
    positions.dedup_by(|&mut later, &mut first| {
        let same_name = class(later).name == class(first).name;
        if same_name && !class(later).file.is_same_as(&class(first).file) {
            let clash = clashes.entry((first.0, later.0));
            clash.or_insert((first, later, 0)).2 += 1;
        }
        same_name
    });
    let warnings = clashes.into_values().map(|(first, later, count)| {
        let (name, used) = (class(first).name.replace('/', "."), class(first).place());
        let mut message = format!("A different {name} came first and is used: {used}.");
        if count > 1 {
            message += &format!(" In all, {count} classes differ between these two.");
        }
        Warning::new(class(later).place(), message)
    });
    (positions, warnings.collect())
}
