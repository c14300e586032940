//! What a diff has changed in a build, told from the sources and the line tables. In doubt, more counts as changed.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::bytecode::{ClassDefinition, Constant};
use jarlab_program::java_text::is_word;
use jarlab_program::names::{last_name, parent_of};
use jarlab_program::{Deployment, Program, Role, Sources};
use rustc_hash::{FxHashMap, FxHashSet};

use super::source_members::{Kind, Member, members};
use super::unified_diff::{FileChange, FileDiff};
use super::{ChangeSet, UnifiedDiff, own_classes, source_path};
use crate::EngineError;
use crate::settings_file::SETTINGS_FILE;

/// A change to a file whose name ends like this can change the libraries, the options or the choice of tests.
const BUILD_FILES: [&str; 10] = [
    "pom.xml",
    ".gradle",
    ".gradle.kts",
    "gradle.properties",
    ".versions.toml",
    "maven.config",
    "lombok.config",
    "build.xml",
    ".jar",
    SETTINGS_FILE,
];
const SOURCE_EXTENSIONS: [&str; 4] = [".java", ".kt", ".groovy", ".scala"];
/// The folders under `src/main` and `src/test` whose files are no input of a code generator.
const PLAIN_FOLDERS: [&str; 7] = [
    "java",
    "kotlin",
    "groovy",
    "scala",
    "resources",
    "javadoc",
    "webapp",
];

/// The classes that were compiled from one source.
#[derive(Default)]
struct Unit {
    classes: Vec<ClassDefinition>,
    is_test: bool,
}

struct Comparison<'a> {
    change: ChangeSet,
    deployment: Deployment,
    sources: Sources,
    /// By the paths of their sources, from the package down.
    units: &'a BTreeMap<String, Unit>,
    /// The names that mean something else now, such as constants with other values, and the classes that declare them.
    constants: BTreeSet<String>,
    constant_owners: FxHashSet<String>,
}

pub(super) fn change_set(diff: &UnifiedDiff, program: &Program) -> Result<ChangeSet, EngineError> {
    let mut units = BTreeMap::<_, Unit>::new();
    for (class, role) in own_classes(program) {
        let path = source_path(&class.name, class.source_file().as_deref());
        let unit = units.entry(path).or_default();
        unit.is_test |= role == Role::Tests;
        unit.classes.push(class);
    }
    let mut comparison = Comparison {
        change: ChangeSet::default(),
        deployment: program.deploy(),
        sources: Sources::of(program),
        units: &units,
        constants: BTreeSet::new(),
        constant_owners: FxHashSet::default(),
    };
    for (path, unit) in &units {
        let mut source = None;
        let read = || {
            source = comparison.read(path, unit);
            source.clone()
        };
        let Some(file) = diff.of_source(path, read)? else {
            continue;
        };
        match source.filter(|_| {
            file.change == FileChange::Edited && !file.lacks_lines && path.ends_with(".java")
        }) {
            Some((_, text)) => comparison.compare(unit, &file.undone(&text), &text),
            None => comparison.add_unit(unit),
        }
    }
    diff.files.iter().for_each(|it| comparison.add_file(it));
    comparison.follow_constants();
    Ok(comparison.change)
}

impl Comparison<'_> {
    fn read(&self, path: &str, unit: &Unit) -> Option<(String, String)> {
        self.sources.read(&unit.classes[0].name, last_name(path))
    }

    fn compare(&mut self, unit: &Unit, old: &str, new: &str) {
        let (old, new) = (members(old), members(new));
        let known = FxHashSet::from_iter(old.iter().map(|it| (it.owner, &it.head, &it.body)));
        for member in new.iter().filter(|it| it.kind != Kind::Import) {
            if !known.contains(&(member.owner, &member.head, &member.body)) {
                self.add_member(unit, member);
            }
        }
        let [old_methods, new_methods] = [&old, &new].map(|it| heads_of(it, &[Kind::Method]));
        let declared = [Kind::Declaration, Kind::State];
        // Without one of its methods, a class may inherit another.
        let lacks_method =
            !FxHashSet::from_iter(&old_methods).is_subset(&FxHashSet::from_iter(&new_methods));
        if lacks_method
            || heads_of(&old, &declared) != heads_of(&new, &declared)
            || are_blocks_reordered(&old, &new)
        {
            self.add_outlines(unit);
        }
        // A test's framework lists its class's methods, but a new test only shows by running.
        let mut kept_methods = new_methods.clone();
        kept_methods
            .retain(|it| old_methods.contains(it) || !(unit.is_test && is_test_or_private(it.1)));
        if old_methods != kept_methods {
            self.add_members(unit);
        }
        self.add_lost_constants(unit, [&old, &new]);

        let [old_imports, new_imports] =
            [&old, &new].map(|it| BTreeSet::from_iter(heads_of(it, &[Kind::Import])));
        let names = (old_imports.symmetric_difference(&new_imports))
            .filter_map(|it| it.1.iter().rev().nth(1));
        let names = BTreeSet::from_iter(names.map(|it| it.to_string()));
        match names.iter().all(|it| is_word(it)) {
            true => self.add_mentions(unit, &new, &names),
            false => self.add_unit(unit),
        }
    }

    /// A name may now mean an inherited constant in place of a removed one, or that of another supertype.
    fn add_lost_constants(&mut self, unit: &Unit, [old, new]: [&[Member]; 2]) {
        let known = FxHashSet::from_iter(new.iter().map(|it| (it.owner, &it.head)));
        for member in old
            .iter()
            .filter(|it| !known.contains(&(it.owner, &it.head)))
        {
            let names = match member.kind {
                Kind::State if member.head.contains(&"final") || member.head.len() == 2 => {
                    Vec::from_iter(member.head.last().copied())
                }
                Kind::Declaration
                    if member
                        .head
                        .iter()
                        .any(|it| matches!(*it, "extends" | "implements")) =>
                {
                    let names = unit
                        .classes
                        .iter()
                        .filter_map(|it| it.name.rsplit(['/', '$']).next());
                    names.filter(|it| member.head.contains(it)).collect()
                }
                _ => continue,
            };
            self.constants.extend(
                names
                    .into_iter()
                    .filter(|it| is_word(it))
                    .map(str::to_owned),
            );
            (self.constant_owners).extend(unit.classes.iter().map(|it| it.name.to_string()));
        }
    }

    /// The code on the member's lines has changed, or the values of its constants have.
    fn add_member(&mut self, unit: &Unit, member: &Member) {
        let mut is_found = false;
        for class in &unit.classes {
            for method in &class.methods {
                let lines = class.body(method).ok().flatten().map(|it| it.lines);
                let may_be_there = |lines: Vec<u16>| {
                    lines.iter().all(|&it| it == 0)
                        || lines.iter().any(|&it| member.lines.contains(&it.into()))
                };
                if lines.is_some_and(may_be_there) {
                    let names = [&class.name, &method.name, &method.descriptor];
                    self.change.methods.insert(names.map(|it| it.to_string()));
                    is_found = true;
                }
            }
        }
        let tokens = Vec::from_iter(member.head.iter().chain(&member.body).copied());
        let is_declared = |name: &str| {
            member.kind == Kind::State && tokens.windows(2).any(|it| it == [name, "="])
        };
        if self.add_constants(unit, is_declared) {
            self.add_members(unit);
        } else if !is_found {
            self.add_outlines(unit);
        }
        self.add_class_files(unit);
    }

    /// These names mean something else than before.
    fn add_mentions(&mut self, unit: &Unit, members: &[Member], names: &BTreeSet<String>) {
        let mentions = |tokens: &[&str]| tokens.iter().any(|&it| names.contains(it));
        for member in members.iter().filter(|it| it.kind != Kind::Import) {
            // A field's head ends in its own name.
            let head = &member.head[..member
                .head
                .len()
                .saturating_sub(usize::from(member.kind == Kind::State))];
            if mentions(head) || mentions(&member.body) {
                self.add_member(unit, member);
            }
            if mentions(head) {
                match member.kind {
                    Kind::Method => self.add_members(unit),
                    _ => self.add_outlines(unit),
                }
            }
        }
    }

    /// Says whether there are any.
    fn add_constants(&mut self, unit: &Unit, has_changed: impl Fn(&str) -> bool) -> bool {
        let mut has_any = false;
        for class in &unit.classes {
            let constants = class
                .fields
                .iter()
                .filter(|it| it.attributes.get("ConstantValue").is_some());
            for field in constants.filter(|it| has_changed(&it.name)) {
                self.constants.insert(field.name.to_string());
                self.constant_owners.insert(class.name.to_string());
                has_any = true;
            }
        }
        has_any
    }

    /// A compiler copies a constant into its users, which may be constants themselves.
    fn follow_constants(&mut self) {
        let mut followed = (0, 0);
        while followed != (self.constants.len(), self.constant_owners.len()) {
            followed = (self.constants.len(), self.constant_owners.len());
            let (names, units) = (self.constants.clone(), self.units);
            for (path, unit) in units {
                let mut pools = unit.classes.iter().flat_map(|it| it.pool.iter());
                let is_owner = |it: &Constant| matches!(it, Constant::Class(name) if self.constant_owners.contains(&**name));
                match self.read(path, unit) {
                    Some((_, text)) if names.iter().all(|it| !text.contains(it)) => {}
                    Some((_, text)) if path.ends_with(".java") => {
                        self.add_mentions(unit, &members(&text), &names)
                    }
                    None if !pools.any(is_owner) => {}
                    _ => self.add_unit(unit),
                }
            }
        }
    }

    fn add_unit(&mut self, unit: &Unit) {
        self.add_outlines(unit);
        self.add_constants(unit, |_| true);
    }

    fn add_outlines(&mut self, unit: &Unit) {
        (self.change.outlines).extend(unit.classes.iter().map(|it| it.name.to_string()));
        self.add_class_files(unit);
    }

    fn add_members(&mut self, unit: &Unit) {
        (self.change.members).extend(unit.classes.iter().map(|it| it.name.to_string()));
    }

    /// For the tests that read class files themselves.
    fn add_class_files(&mut self, unit: &Unit) {
        for (class, folder) in (unit.classes.iter())
            .flat_map(|class| self.deployment.entries.iter().map(move |it| (class, it)))
        {
            if folder.role != Role::Library {
                self.change
                    .files
                    .insert(format!("{}/{}.class", folder.path, class.name));
            }
        }
    }

    /// A file counts where it lies, and where a build copies it to.
    fn add_file(&mut self, file: &FileDiff) {
        let path = format!("/{}", file.path);
        let under = |folder: &str| Some(path.split_once(folder)?.1);
        let in_source_set = under("/src/main/")
            .or(under("/src/test/"))
            .and_then(|it| it.split_once('/'));
        let is_generator_input = in_source_set
            .is_some_and(|it| !PLAIN_FOLDERS.iter().any(|plain| it.0.starts_with(plain)));
        self.change.affects_all |= is_generator_input
            || BUILD_FILES.iter().any(|it| path.ends_with(it))
            || path.ends_with("-info.java") && file.changes_more_than_comments()
            || path.contains("/buildSrc/");

        let stem = SOURCE_EXTENSIONS
            .iter()
            .find_map(|it| path.strip_suffix(it));
        // A deleted class may have hidden another of its name.
        let deleted = stem.filter(|_| file.change == FileChange::Removed);
        self.constants
            .extend(deleted.map(|it| last_name(it).to_owned()));
        let built = stem.map_or(path.clone(), |it| format!("{it}.class"));
        let (mut paths, deployment) = (BTreeSet::new(), &self.deployment);
        let class_path = (deployment.entries.iter().map(|it| &it.path))
            .chain(deployment.resource_paths.iter().map(|it| &it.1));
        // Any folder on the way may be a root of sources or resources.
        let tails = Vec::from_iter(built.match_indices('/').map(|(slash, _)| &built[slash..]));
        let in_root = in_source_set.map(|it| it.1.matches('/').count() + 1);
        for folder in class_path.filter(|_| stem.is_none() || file.may_have_come_or_gone()) {
            let tails = tails
                .iter()
                .filter(|it| in_root.is_none_or(|names| it.matches('/').count() == names));
            paths.extend(tails.map(|tail| format!("{folder}{tail}")));
        }
        let homes = deployment
            .entries
            .iter()
            .filter_map(|it| it.project.as_ref());
        for home in homes.chain([&deployment.home]) {
            let tails = path
                .match_indices('/')
                .map(|(slash, _)| format!("{home}{}", &path[slash..]));
            paths.extend(tails.filter(|it| file.is_of(it.trim_start_matches("/project"), 1)));
        }
        let deployed = deployment.files.iter().map(|it| &it.0);
        let namesakes = deployed.filter(|it| last_name(it) == last_name(&path));
        paths.extend(
            namesakes
                .filter(|it| file.is_of(it.trim_start_matches("/project"), 1))
                .cloned(),
        );
        match file.may_have_come_or_gone() {
            false => self.change.files.extend(paths),
            true => paths.into_iter().for_each(|it| self.add_path(it)),
        }
    }

    /// With the folders around it that hold nothing else, since they may have come or gone with it.
    fn add_path(&mut self, mut path: String) {
        loop {
            let folder = format!("{}/", parent_of(&path));
            self.change.paths.insert(path);
            let mut within = self
                .deployment
                .files
                .iter()
                .filter(|it| it.0.starts_with(&folder));
            if folder == "/" || within.any(|it| !self.change.paths.contains(&it.0)) {
                return;
            }
            path = folder.trim_end_matches('/').to_owned();
        }
    }
}

fn heads_of<'a>(members: &'a [Member], kinds: &[Kind]) -> Vec<(usize, &'a [&'a str])> {
    let chosen = members.iter().filter(|it| kinds.contains(&it.kind));
    Vec::from_iter(chosen.map(|it| (it.owner, &it.head[..])))
}

/// Initialisers run in their order, and have the same heads.
fn are_blocks_reordered(old: &[Member], new: &[Member]) -> bool {
    let [old, new] =
        [old, new].map(|all| Vec::from_iter(all.iter().filter(|it| it.kind == Kind::State)));
    let bodies = FxHashMap::from_iter(
        old.iter()
            .zip(0..)
            .map(|(it, index)| ((it.owner, &it.head, &it.body), index)),
    );
    let has_moved = |(it, index): (&&Member, usize)| {
        old.get(index).is_none_or(|old| old.body != it.body)
            && bodies.contains_key(&(it.owner, &it.head, &it.body))
    };
    new.iter().zip(0..).any(has_moved)
}

/// By the head of a method. A private one counts for nothing until other code calls it.
fn is_test_or_private(head: &[&str]) -> bool {
    let is_test = |pair: &[&str]| match pair {
        ["@" | ".", annotation] => annotation.ends_with("Test"),
        ["void", name] => name.starts_with("test"),
        _ => false,
    };
    head.windows(2).any(is_test) || head.contains(&"private") && !head.contains(&"@")
}
