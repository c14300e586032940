//! Which sources are to be compiled, in which sets and in what order. One whose class was dropped is not, while that is current.

use std::collections::BTreeMap;
use std::sync::Arc;

use jarlab_builds::{Half, Kind, Needs, Resources, Tree, is_build_logic};
use jarlab_program::names::{ancestors, folder_of, has_extension, stem};
use jarlab_program::{Program, Role, StoredFile};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::dropped::{Cover, Dropped};
use crate::javac::BUILD_ELSEWHERE;
use crate::replacing::{self, Replacement};
use crate::resources::{self, Copying};
use crate::source_file::{SourceFile, read};
use crate::staleness::{Freshness, Staleness, generated};
use crate::{Diagnostic, Layout, Options, flat, ordering, places};

/// Far more than the compiler has memory for in one module.
const MAX_SOURCE_BYTES: u64 = 128 << 20;

/// What one run of the compiler takes.
#[derive(Clone, Debug)]
pub(crate) struct SourceSet {
    /// The folder under which its classes go.
    pub project: String,
    pub kind: Kind,
    pub files: Vec<SourceFile>,
    pub resources: Vec<Resources>,
    pub options: Options,
    /// Its place among the layout's modules.
    pub module: Option<usize>,
}

pub struct Plan {
    pub(crate) layout: Arc<Layout>,
    /// Each after those that it needs, and the tests last.
    pub(crate) sets: Vec<SourceSet>,
    /// What rules a set out before it is compiled.
    pub(crate) problems: Vec<(Kind, Diagnostic)>,
    /// The places of sources that belong to no set.
    pub(crate) strays: Vec<String>,
    /// What annotation processors wrote in an earlier build, as far as it has no current classes.
    pub(crate) generated: Vec<SourceFile>,
    /// The places of sources whose classes were dropped.
    pub(crate) built: Vec<String>,
    /// The JARs that pass for the application, though the sources only use them.
    pub(crate) libraries: Vec<String>,
    /// Whether classes of the application itself were dropped, to which the sources only add.
    pub(crate) has_own_classes: bool,
    pub(crate) replacements: Vec<Replacement>,
    pub(crate) staleness: Staleness,
    /// Resources whose copies beside the dropped classes are outdated.
    pub(crate) resources: Vec<Copying>,
    /// The problems of files that could replace several sources.
    ambiguities: Vec<Diagnostic>,
    with_tests: bool,
}

impl Plan {
    /// `None` if there is nothing to compile, and nothing outdated among the files.
    pub fn of(program: &Program) -> Option<Plan> {
        let layout = Layout::of(program);
        let (replacements, ambiguities) = replacing::find(program);
        let staleness = Staleness::of(program, &layout, &replacements);
        let mut plan = Plan {
            resources: resources::outdated(program, &layout, &staleness),
            layout,
            replacements,
            ambiguities,
            staleness,
            with_tests: true,
            sets: Vec::new(),
            problems: Vec::new(),
            strays: Vec::new(),
            generated: Vec::new(),
            built: Vec::new(),
            libraries: Vec::new(),
            has_own_classes: false,
        };
        plan.choose(program);
        let is_refusal = !program.has_classes() && !plan.problems.is_empty();
        (!plan.sets.is_empty() || is_refusal || plan.changes_input()).then_some(plan)
    }

    /// Whether some of what was dropped does not count as it is, or is in doubt.
    fn changes_input(&self) -> bool {
        let mut sources = self.staleness.sources.iter();
        sources.any(|it| it.freshness != Freshness::Fresh && (self.with_tests || !it.is_test()))
            || !self.staleness.lingering.is_empty()
            || !self.resources.is_empty()
            || !self.replacements.is_empty()
            || !self.ambiguities.is_empty()
    }

    /// Whether a problem rules the application out, even if its classes were dropped.
    pub(crate) fn is_ambiguous(&self) -> bool {
        !self.ambiguities.is_empty()
    }

    /// Forms the sets anew, by what is known of the sources' staleness.
    pub(crate) fn choose(&mut self, program: &Program) {
        (self.sets, self.problems, self.strays) = Default::default();
        (self.built, self.libraries) = Default::default();
        self.form_sets(program);
        if !self.with_tests {
            self.leave_tests_out();
        }
    }

    fn form_sets(&mut self, program: &Program) {
        let dropped = Dropped::of(program);
        let (mut files, foreign) = self.sift(program, &dropped);
        // A JAR's sources are all of one build, whose makers left the others out.
        let built_jars: FxHashSet<_> = self
            .built
            .iter()
            .filter_map(|it| places::java_archive(it))
            .collect();
        let is_settled = |jar: &str| built_jars.contains(jar) || dropped.archives.contains(jar);
        files.retain(|it| !places::java_archive(&it.place).is_some_and(is_settled));
        let [own, libraries] = dropped.own_and_foreign(&files, &self.built);
        self.has_own_classes = !own.is_empty();

        let stale = self.stale_files();
        let places: FxHashSet<_> = stale.iter().map(|it| it.place.clone()).collect();
        files.retain(|it| !places.contains(&it.place));
        files.extend(stale);
        let is_generated =
            |it: &mut SourceFile| generated::home_of(&it.place, &self.layout).is_some();
        self.generated = files.extract_if(.., is_generated).collect();
        let mut unclaimed = self.claim(files);
        let modules = self.layout.modules.iter().map(|it| &it.folder);
        // A JAR that no source mentions is no library of theirs, and may be what the user came for.
        let unused = if dropped.is_any_mentioned(&libraries, &unclaimed) {
            &[]
        } else {
            &libraries[..]
        };
        let company: Vec<_> = own
            .iter()
            .chain(unused)
            .chain(modules)
            .map(String::as_str)
            .collect();
        self.strays.extend(flat::strays(
            &mut unclaimed,
            &company,
            program.has_classes(),
        ));
        self.sets.extend(flat::sets(unclaimed, &self.layout));
        let is_wanting = |file: &SourceFile| !file.is_in_library && !file.header.types.is_empty();
        self.sets.retain(|set| set.files.iter().any(is_wanting));
        let mut application = self
            .sets
            .iter()
            .filter(|it| it.kind != Kind::Tests)
            .flat_map(|it| &it.files);
        if application.any(|it| !it.header.is_test() && it.old_root.is_none()) {
            self.libraries = libraries;
        }
        self.rule_out(&foreign);
        self.sets = ordering::sorted(std::mem::take(&mut self.sets), &self.layout);
    }

    /// The built sources that are to be compiled again. One that cannot be is a problem.
    fn stale_files(&mut self) -> Vec<SourceFile> {
        let ambiguities = self
            .ambiguities
            .iter()
            .map(|it| (Kind::Application, it.clone()));
        self.problems.extend(ambiguities);
        let mut files = Vec::new();
        for built in self.staleness.to_be_compiled() {
            if let Some(obstacle) = built.obstacle() {
                let kind = if built.is_test() {
                    Kind::Tests
                } else {
                    Kind::Application
                };
                let message = format!(
                    "This file, or one that it depends on, has changed since it was built, and {obstacle}. {BUILD_ELSEWHERE}"
                );
                self.problems
                    .push((kind, Diagnostic::about(&built.source.place, message)));
            } else {
                files.push(SourceFile {
                    stated: built.is_test().then_some(Role::Tests),
                    old_root: Some(built.root().to_owned()),
                    ..built.source.clone()
                });
            }
        }
        files
    }

    /// Notes the sources that are built. Gives those in Java that are not, and the places of those in other languages.
    fn sift(&mut self, program: &Program, dropped: &Dropped) -> (Vec<SourceFile>, Vec<String>) {
        let (mut files, mut foreign, mut room) = (Vec::new(), Vec::new(), MAX_SOURCE_BYTES);
        let mut open = |file: &StoredFile, stated| {
            let place = file.place();
            let source = match self.replacements.iter().find(|it| it.source.place == place) {
                Some(replacement) => Ok(replacement.source.clone()),
                None => take_room(&mut room, file).and_then(|()| read(file, stated)),
            };
            source
                .map_err(|it| self.problems.push((Kind::Application, it)))
                .ok()
        };
        let (mut namesakes, mut their_files) = (Vec::new(), Vec::new());
        for (file, stated) in program.stated_sources() {
            let (place, mut source) = (file.place(), None);
            let is_java = has_extension(&place, &["java"]);
            let has_moved = self.replacements.iter().any(|it| it.picked == place);
            if has_moved || stated == Some(Role::Library) || stem(&place) == "module-info" {
                continue;
            }
            let class = dropped.class_named_as(&place).or_else(|| {
                source = is_java.then(|| open(&file, stated)).flatten();
                source
                    .as_ref()?
                    .header
                    .types
                    .iter()
                    .find_map(|it| dropped.class(it))
            });
            match class {
                Some(class) => {
                    namesakes.push((place, class));
                    their_files.push((file, stated, source));
                }
                None if is_java => files.extend(source),
                None => foreign.push(place),
            }
        }
        for (cover, (file, stated, source)) in
            dropped.covers(&namesakes).into_iter().zip(their_files)
        {
            if cover == Cover::Built || !has_extension(file.path(), &["java"]) {
                self.built.push(file.place());
            } else if let Some(mut source) = source.or_else(|| open(&file, stated)) {
                source.is_in_library = cover == Cover::InLibrary;
                files.push(source);
            }
        }
        self.problems.truncate(1);
        (files, foreign)
    }

    /// The places of the sources that are compiled at first. Those that depend on them may follow.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.sets
            .iter()
            .flat_map(|it| &it.files)
            .map(|it| it.place.as_str())
    }

    /// Whether no build file or convention says that these sources are a project.
    pub fn is_flat(&self) -> bool {
        self.layout.modules.is_empty()
    }

    /// For the graph and the order alone.
    pub fn without_tests(mut self) -> Option<Plan> {
        let has_only_tests = self.sets.iter().all(|it| it.kind == Kind::Tests);
        if has_only_tests && self.built.is_empty() {
            return Some(self);
        }
        self.with_tests = false;
        self.resources.clear();
        self.leave_tests_out();
        (!self.sets.is_empty() || self.changes_input()).then_some(self)
    }

    /// `None` for sources of no module.
    pub(crate) fn needs_of(&self, set: &SourceSet) -> Option<&Needs> {
        Some(&self.layout.modules[set.module?].half(set.kind).needs)
    }

    pub(crate) fn has_tests(&self) -> bool {
        self.with_tests
    }

    fn leave_tests_out(&mut self) {
        self.sets.retain(|it| it.kind != Kind::Tests);
        self.problems.retain(|it| it.0 != Kind::Tests);
    }

    /// Gives the modules their sources, and returns those that lie in none.
    fn claim(&mut self, files: Vec<SourceFile>) -> Vec<SourceFile> {
        let modules = &self.layout.modules;
        let mut trees: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        for (index, module) in modules.iter().enumerate() {
            for (half, tree) in (0..2)
                .rev()
                .flat_map(|half| module.halves[half].sources.iter().map(move |it| (half, it)))
            {
                trees
                    .entry(&tree.folder)
                    .or_default()
                    .push((index, half, tree));
            }
        }
        let owner = |place: &str| {
            let around = ancestors(place).filter_map(|it| trees.get(it));
            around
                .flatten()
                .copied()
                .find(|it| it.2.takes(place).is_some())
        };
        let known: FxHashSet<_> = files
            .iter()
            .map(|it| &it.place)
            .chain(&self.built)
            .cloned()
            .collect();
        let gives_way = |place: &str, half: &Half, tree: &Tree| {
            let path = &place[tree.folder.len()..];
            let mut earlier = half
                .sources
                .iter()
                .take_while(|it| !std::ptr::eq(*it, tree));
            let has_namesake = |it: &Tree| {
                let namesake = format!("{}{path}", it.folder);
                namesake != place && known.contains(&namesake) && it.takes(&namesake).is_some()
            };
            tree.yields && earlier.any(has_namesake)
        };
        let (mut claimed, mut unclaimed) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for file in files {
            // Files that were picked one by one lie in no module's folder, even if that is the top.
            let is_within = |folder: &str| {
                file.place.starts_with(folder)
                    && (!folder.is_empty() || file.place.starts_with("src/"))
            };
            match owner(&file.place).filter(|_| places::java_archive(&file.place).is_none()) {
                Some(owner)
                    if self.has_own_classes
                        && file.old_root.is_none()
                        && flat::is_example(&modules[owner.0].folder) =>
                {
                    self.strays.push(file.place)
                }
                Some((module, half, tree))
                    if gives_way(&file.place, &modules[module].halves[half], tree) => {}
                Some((module, half, tree)) => claimed
                    .entry((module, half))
                    .or_default()
                    .push(file.filled_in_by(tree)),
                None if file.old_root.is_some() => unclaimed.push(file),
                // The build excludes it on purpose.
                None if ancestors(&file.place).any(|it| trees.contains_key(it)) => {}
                None if modules
                    .iter()
                    .flat_map(|it| &it.unbuilt)
                    .any(|it| it.takes(&file.place).is_some()) => {}
                None if modules.iter().any(|it| is_within(&it.folder))
                    || is_build_logic(&file.place) =>
                {
                    self.strays.push(file.place)
                }
                None => unclaimed.push(file),
            }
        }
        for ((index, half), files) in claimed {
            let half = &modules[index].halves[half];
            self.sets.push(SourceSet {
                project: modules[index].folder.clone(),
                kind: half.kind,
                files,
                resources: half.resources.clone(),
                options: half.options.clone(),
                module: Some(index),
            });
        }
        unclaimed
    }

    /// Java alone would be a part of the program.
    fn rule_out(&mut self, foreign: &[String]) {
        for (name, is_tests) in [("main", false), ("test", true)] {
            let in_module = |place: &&String| {
                let is_built = |folder: &str| self.built.iter().any(|it| it.starts_with(folder));
                let folders = self
                    .layout
                    .modules
                    .iter()
                    .map(|it| format!("{}src/{name}/", it.folder));
                folders
                    .filter(|it| place.starts_with(it))
                    .any(|it| !is_built(&it))
            };
            let in_flat_set = |place: &&String| {
                let is_beside = |file: &SourceFile| folder_of(&file.place) == folder_of(place);
                let mut flat = self
                    .sets
                    .iter()
                    .filter(|it| it.module.is_none() && (it.kind == Kind::Tests) == is_tests);
                flat.any(|set| set.files.iter().any(is_beside))
            };
            let mut places: Vec<_> = foreign
                .iter()
                .filter(|it| in_module(it) || in_flat_set(it))
                .collect();
            places.sort();
            places.dedup_by_key(|it| self.layout.module_at(it).map(|it| &it.folder));
            for place in places {
                let problem = Diagnostic::about(
                    place,
                    format!("Only Java is compiled here. {BUILD_ELSEWHERE}"),
                );
                self.problems.push((
                    if is_tests {
                        Kind::Tests
                    } else {
                        Kind::Application
                    },
                    problem,
                ));
            }
        }
    }
}

fn take_room(room: &mut u64, file: &StoredFile) -> Result<(), Diagnostic> {
    *room = room.checked_sub(file.size()).ok_or_else(|| {
        Diagnostic::general(format!(
            "The sources are over the limit of {} MB. {BUILD_ELSEWHERE}",
            MAX_SOURCE_BYTES >> 20
        ))
    })?;
    Ok(())
}
