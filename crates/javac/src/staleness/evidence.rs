//! What times and contents say of whether a source has changed since its classes were made.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use jarlab_program::Timeline;
use jarlab_program::bytecode::{ClassDefinition, flags};
use jarlab_program::java_text::{is_token, pieces};
use jarlab_program::names::has_extension;
use rustc_hash::FxHashSet;

use super::{BuiltSource, Freshness};
use crate::replacing::is_picked_singly;
use crate::{Options, places};

pub(super) fn judge(sources: &mut [BuiltSource], timeline: &Timeline) {
    for built in sources
        .iter_mut()
        .filter(|it| !is_generated(&it.source.place))
    {
        let freshness = freshness(built, timeline);
        built.suspect(freshness);
    }
    for index in holders_of_old_constants(sources, timeline) {
        sources[index].suspect(Freshness::Doubtful);
    }
}

/// A build writes such a source and its class at once.
fn is_generated(place: &str) -> bool {
    ["target/generated-", "build/generated"]
        .iter()
        .any(|it| place.contains(it))
}

/// A source is dated against the newest of the classes, since a compiler may leave those alone that it would not
/// change.
fn age(source: &BuiltSource, built: &BuiltSource, timeline: &Timeline) -> Option<Ordering> {
    built
        .classes
        .iter()
        .filter_map(|it| timeline.order(&source.file, &it.file))
        .min()
}

fn freshness(built: &BuiltSource, timeline: &Timeline) -> Freshness {
    let (place, class) = (&built.source.place, built.classes[0].file.place());
    let is_packed = places::java_archive(&class).is_some();
    // The time of a JAR from elsewhere is that of its download.
    let is_from_elsewhere = is_packed && places::shared_folder(place, &class).is_empty();
    let is_added = is_picked_singly(place) && !is_picked_singly(&class);
    match age(built, built, timeline) {
        Some(Greater) if is_from_elsewhere => Freshness::Doubtful,
        Some(Greater) => Freshness::Outdated,
        Some(Equal) if !is_from_elsewhere && is_contradicted(built) => Freshness::Outdated,
        Some(Equal) if !is_packed => Freshness::Doubtful,
        Some(Equal | Less) | None if is_added || is_contradicted(built) => Freshness::Doubtful,
        _ => Freshness::Fresh,
    }
}

/// Whether the classes cannot have been made of this text.
fn is_contradicted(built: &BuiltSource) -> bool {
    // Other languages give lines past the end to inlined code.
    if !has_extension(&built.source.place, &["java"]) {
        return false;
    }
    let classes: Vec<_> = built
        .classes
        .iter()
        .filter_map(|it| it.definition())
        .collect();
    let lines = lines_with_code(&Options::default().decode(&built.source.bytes));
    let is_missing = |name: &String| built.classes.iter().all(|it| it.name != *name);
    built.source.header.types.iter().any(is_missing)
        || classes.iter().any(|it| has_code_outside(it, &lines))
        || has_abandoned_nested_class(&classes)
}

fn lines_with_code(text: &str) -> FxHashSet<usize> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut lines, mut line) = (FxHashSet::default(), 1);
    for (_, piece) in pieces(&text) {
        let last = line + piece.matches('\n').count();
        if is_token(piece) {
            lines.extend(line..=last);
        }
        line = last;
    }
    lines
}

/// Compilers put what they write themselves on line 1, or on none.
fn has_code_outside(class: &ClassDefinition, lines: &FxHashSet<usize>) -> bool {
    let methods = class.methods.iter().filter(|it| !it.has(flags::BRIDGE));
    let bodies = methods.filter_map(|it| class.body(it).ok()?);
    bodies
        .flat_map(|it| it.lines)
        .any(|line| line > 1 && !lines.contains(&line.into()))
}

/// javac leaves the file of a nested class behind when the class is deleted. No other class lists it then.
fn has_abandoned_nested_class(classes: &[ClassDefinition]) -> bool {
    let listed_by = |class: &ClassDefinition| {
        let nested = class.inner_classes().into_iter().map(|it| it.inner);
        nested
            .filter(|it| it.len() > class.name.len())
            .collect::<Vec<_>>()
    };
    let listed: FxHashSet<_> = classes.iter().flat_map(listed_by).collect();
    classes
        .iter()
        .any(|it| it.nesting().is_some() && !it.has(flags::SYNTHETIC) && !listed.contains(&it.name))
}

/// A build of only some sources, such as `mvn compile`, leaves the others with their copies of its earlier constants.
fn holders_of_old_constants(sources: &[BuiltSource], timeline: &Timeline) -> Vec<usize> {
    let mut constants = Vec::new();
    for built in sources.iter().filter(|it| !it.is_to_be_compiled()) {
        for class in &built.classes {
            let fields = class.definition().map(|it| it.fields).unwrap_or_default();
            let shared = fields.iter().filter(|it| {
                !it.has(flags::PRIVATE) && it.attributes.get("ConstantValue").is_some()
            });
            let names: Vec<_> = shared.map(|it| it.name.clone()).collect();
            if !names.is_empty() {
                constants.push((built, class.simple_name(), names));
            }
        }
    }
    let holds_one = |user: &BuiltSource| {
        let mut newer = constants
            .iter()
            .filter(|it| timeline.order(&it.0.file, &user.classes[0].file) == Some(Greater))
            .peekable();
        let words = newer
            .peek()
            .map(|_| user.source.words())
            .unwrap_or_default();
        newer.any(|(owner, class, names)| {
            words.contains(*class)
                && names.iter().any(|it| words.contains(&**it))
                && age(owner, user, timeline) == Some(Greater)
        })
    };
    (0..sources.len())
        .filter(|&index| !sources[index].is_to_be_compiled() && holds_one(&sources[index]))
        .collect()
}
