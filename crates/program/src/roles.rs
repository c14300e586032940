//! Corrects the roles that places suggest, by looking at all groups together.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::group::Group;
use crate::layout::{self, Origin};
use crate::names::{ancestors, has_extension, last_name, outermost, split_path};
use crate::test_classes::{self, subject};
use crate::unpack::Container;
use crate::{Role, StoredClass};

/// Numbers the later of two groups that have the same name.
pub(crate) fn make_names_unique(groups: &mut [Group]) {
    let mut uses: FxHashMap<String, u32> = FxHashMap::default();
    for group in groups {
        while let Some(count) = uses.get_mut(&group.name) {
            *count += 1;
            group.name = format!("{} ({count})", group.name);
        }
        uses.insert(group.name.clone(), 1);
    }
}

/// Sets aside a JAR that was made from a class folder, an editor's second output, and any exact copy.
pub(crate) fn set_copies_aside(groups: &mut [Group]) {
    let competes = |group: &Group| {
        matches!(group.role, Role::Application | Role::Tests)
            || (group.role == Role::Library && group.origin != Origin::Foreign)
    };
    let mut order: Vec<usize> = (0..groups.len())
        .filter(|&it| competes(&groups[it]))
        .collect();
    if order.len() < 2 {
        return;
    }
    order.sort_by_key(|&index| (!groups[index].stated, groups[index].origin));

    let mut originals: Originals = FxHashMap::default();
    let mut verdicts = Vec::new();
    for index in order {
        let group = &groups[index];
        match judge_copy(group, groups, &originals) {
            Some(verdict) => verdicts.push((index, verdict)),
            None => {
                for class in &group.classes {
                    originals.entry(&class.name).or_insert((index, class));
                }
            }
        }
    }
    for (index, (role, reason)) in verdicts {
        groups[index].assign(role, reason);
    }
}

/// A copy of classes that were compiled again no longer looks like one.
pub(crate) fn keep_copies_aside(groups: &mut [Group], names: &[String]) {
    for group in groups {
        if group.role != Role::Ignored && !group.stated && names.contains(&group.name) {
            group.assign(Role::Ignored, "an earlier build");
        }
    }
}

/// For each class name, the first group to hold it, and the class there.
type Originals<'a> = FxHashMap<&'a str, (usize, &'a StoredClass)>;

fn judge_copy(group: &Group, groups: &[Group], originals: &Originals) -> Option<(Role, String)> {
    if group.stated {
        return None;
    }
    let twins = group.classes.iter().filter_map(|class| {
        let &(index, twin) = originals.get(class.name.as_str())?;
        Some((&groups[index], class, twin))
    });
    let (first, ..) = twins.clone().next()?;
    let identical = twins
        .clone()
        .filter(|(_, class, twin)| class.file.is_same_as(&twin.file));
    if identical.count() == group.classes.len() {
        return Some((Role::Ignored, format!("the same classes as {}", first.name)));
    }

    let project = layout::project_of(&group.name);
    let is_made_from = |original: &Group| match group.origin {
        Origin::PackedPlain | Origin::Packed => original.origin < group.origin,
        Origin::Folder => {
            original.origin == Origin::CompiledByBuild
                && project.is_some_and(|project| original.name.starts_with(project))
        }
        Origin::CompiledByBuild | Origin::Foreign => false,
    };
    let mut copied = twins.filter(|(original, ..)| is_made_from(original));
    let original = &copied.next()?.0.name;
    if 2 * (1 + copied.count()) >= group.classes.len() {
        Some((Role::Ignored, format!("another build of {original}")))
    } else {
        let reason = format!("{original}, packed with its dependencies");
        (group.origin != Origin::Folder).then_some((Role::Library, reason))
    }
}

/// Within a project that has been compiled, a JAR that the build did not make is a tool or a library.
pub(crate) fn set_foreign_jars_aside(groups: &mut [Group]) {
    let projects: FxHashSet<String> = (groups.iter())
        .filter(|group| group.role == Role::Application && group.origin == Origin::CompiledByBuild)
        .filter_map(|group| layout::project_of(&group.name))
        .filter(|project| !project.is_empty())
        .map(str::to_owned)
        .collect();
    for group in groups {
        if (group.role, group.origin, group.stated) == (Role::Application, Origin::Foreign, false)
            && ancestors(&group.name).any(|folder| projects.contains(folder))
        {
            group.assign(Role::Library, "not made by the project's build");
        }
    }
}

/// A JAR beside sources that were compiled here is what they were compiled against.
pub(crate) fn set_libraries_aside(groups: &mut [Group], names: &[String]) {
    for group in groups {
        if group.role == Role::Application && !group.stated && names.contains(&group.name) {
            group.assign(Role::Library, "dropped beside the sources");
        }
    }
}

/// Where nothing is the application yet, takes the likeliest libraries, or else the tests.
pub(crate) fn ensure_application(groups: &mut [Group], containers: &[Container]) {
    if groups.iter().any(|group| group.role == Role::Application) {
        return;
    }
    let tested: FxHashSet<String> = (groups.iter().filter(|group| group.role == Role::Tests))
        .flat_map(|group| group.classes.iter().map(|class| class.package().to_owned()))
        .collect();
    // The libraries of a project that was never built are not what the user came to analyse, even with their sources.
    let unbuilt = containers.iter().any(is_source_project);
    let holders = containers
        .iter()
        .filter(|it| !unbuilt || is_source_project(it));
    let sources: FxHashSet<&str> = (holders.flat_map(|it| &it.sources))
        .filter_map(|source| source.name().split('.').next())
        .collect();
    let has_sources = |group: &Group| {
        let names = group.classes.iter().map(|class| last_name(&class.name));
        let names: Vec<&str> = names.filter(|name| !name.contains('$')).collect();
        2 * names.iter().filter(|name| sources.contains(*name)).count() >= names.len()
    };

    let claim = |group: &Group| {
        let eligible = matches!(group.role, Role::Library | Role::Tests)
            && !(group.stated || group.bundled || group.classes.is_empty());
        let for_tests = group.known_as.is_some_and(|library| library.for_tests);
        let (rank, reason) = match group.role {
            _ if !eligible => return None,
            Role::Tests => (5, "nothing but tests was given"),
            _ if group.classes.iter().any(|it| tested.contains(it.package())) => {
                (0, "the tests are in its packages")
            }
            _ if has_sources(group) => (1, "its sources were given"),
            _ if unbuilt => return None,
            _ if is_named_after_its_folder(&group.name) => (2, "named after the distribution"),
            _ if for_tests => (6, "no other application was given"),
            _ if group.known_as.is_some() => (4, "no other application was given"),
            _ => (3, "no other application was given"),
        };
        Some((Reverse(rank), reason))
    };
    let claims: Vec<_> = groups.iter().map(claim).collect();
    let best = claims.iter().flatten().map(|(rank, _)| *rank).max();
    for (group, claim) in groups.iter_mut().zip(claims) {
        if let Some((rank, reason)) = claim
            && Some(rank) == best
        {
            group.may_hold_tests &= group.role != Role::Tests;
            group.assign(Role::Application, reason);
        }
    }
}

/// Sources outside a JAR, other than a distribution's examples.
fn is_source_project(container: &Container) -> bool {
    let is_example = |name: &str| matches!(name, "demo" | "docs" | "examples" | "samples");
    !has_extension(&container.name, &["jar"])
        && (container.sources.iter()).any(|source| !source.path.split('/').any(is_example))
}

/// Whether `ant-launcher.jar` lies somewhere under `apache-ant-1.10/`.
pub fn is_named_after_its_folder(place: &str) -> bool {
    let place = place.to_lowercase();
    let (folder, name) = split_path(&place);
    let is_separator = |letter: char| !letter.is_alphanumeric();
    let word = name.split(is_separator).next().unwrap_or_default();
    folder.split(is_separator).any(|other| other == word)
}

/// Moves the tests that lie among the application's classes into groups of their own.
pub(crate) fn separate_tests(groups: Vec<Group>) -> Vec<Group> {
    let homes: FxHashMap<&str, usize> = (groups.iter().enumerate().rev())
        .filter(|(_, group)| group.role == Role::Application)
        .flat_map(|(index, group)| group.classes.iter().map(move |it| (it.name(), index)))
        .collect();
    let find = |(index, group): (usize, &Group)| {
        if group.role != Role::Application || !group.may_hold_tests {
            return (FxHashSet::default(), false);
        }
        let tests = test_classes::find(&group.classes, |name| homes.contains_key(name));
        let subjects = tests
            .iter()
            .filter_map(|test| homes.get(subject(test)?.as_str()));
        let outermost_classes = group.classes.iter().filter(|it| !it.name.contains('$'));
        // Many tests, all of another group's classes, have only their helpers beside them.
        let tests_others = subjects.clone().next().is_some()
            && subjects.clone().all(|&home| home != index)
            && 3 * tests.len() >= outermost_classes.count();
        let whole = tests_others
            || group
                .classes
                .iter()
                .all(|it| tests.contains(outermost(&it.name)));
        (tests, whole)
    };
    let found: Vec<_> = groups.iter().enumerate().map(find).collect();

    let mut separated = Vec::with_capacity(groups.len());
    for (mut group, (tests, whole)) in groups.into_iter().zip(found) {
        let mut apart = None;
        if !tests.is_empty() && whole {
            group.assign(Role::Tests, "its classes are tests");
        } else if !tests.is_empty() {
            let is_test = |class: &mut StoredClass| tests.contains(outermost(&class.name));
            let classes = group.classes.extract_if(.., is_test).collect();
            let name = format!("{} (tests)", group.name);
            apart = Some(Group::new(
                name,
                Role::Tests,
                "tests among the classes",
                classes,
            ));
        }
        separated.push(group);
        separated.extend(apart);
    }
    separated
}
