//! What a build leaves out: each project whose sources do not compile, and those that need it.

use std::collections::BTreeMap;

use jarlab_builds::{Kind, Layout};
use jarlab_program::names::{folder_of, last_name};

use super::Build;
use crate::Diagnostic;

/// What is left out, by the folder of a module or of a project without a build file. `Kind::Tests` means only its
/// tests.
#[derive(Default)]
pub(super) struct LeftOut {
    pub projects: BTreeMap<String, Kind>,
    /// What a problem that belongs to no one module rules out of all modules.
    everywhere: Option<Kind>,
}

impl LeftOut {
    pub fn has(&self, project: &str, kind: Kind) -> bool {
        let mut lost = self.everywhere.iter().chain(self.projects.get(project));
        lost.any(|it| *it != Kind::Tests || kind == Kind::Tests)
    }

    /// Says whether that is news.
    fn add(&mut self, project: &str, kind: Kind) -> bool {
        !self.has(project, kind) && {
            self.projects.insert(project.to_owned(), kind);
            true
        }
    }

    fn add_problem(&mut self, layout: &Layout, kind: Kind, place: &str) {
        match layout.module_at(place).filter(|_| !place.is_empty()) {
            Some(module) => _ = self.add(&module.folder, kind),
            None => self.everywhere = Some(self.everywhere.map_or(kind, |it| it.min(kind))),
        }
    }

    fn add_dependents(&mut self, layout: &Layout) {
        let halves = || {
            layout
                .modules
                .iter()
                .flat_map(|it| it.halves.iter().map(move |half| (it, half)))
        };
        while halves().any(|(module, half)| {
            let is_lost = |(folder, with_tests): &(String, bool)| {
                *folder != module.folder
                    && self.has(
                        folder,
                        if *with_tests {
                            Kind::Tests
                        } else {
                            Kind::Application
                        },
                    )
            };
            let needs = half.processor_path.iter().chain([&half.needs]);
            needs.flat_map(|it| &it.modules).any(is_lost) && self.add(&module.folder, half.kind)
        }) {}
    }
}

impl Build {
    pub(super) fn left_out(&self) -> LeftOut {
        let (layout, mut left_out) = (&self.plan.layout, LeftOut::default());
        for (kind, problem) in &self.plan.problems {
            left_out.add_problem(layout, *kind, &problem.place);
        }
        for problem in self.unreadable_build_files() {
            let folder = folder_of(&problem.place);
            let projects = self.plan.sets.iter().map(|it| it.project.as_str());
            for project in projects.filter(|it| it.starts_with(folder)).chain([folder]) {
                left_out.add(project, Kind::Application);
            }
        }
        for (set, _) in &self.failed {
            left_out.add(&set.project, set.kind);
        }
        left_out.add_dependents(layout);
        left_out
    }

    /// A project that is built, and has nothing to compile, does without them.
    fn unreadable_build_files(&self) -> &[Diagnostic] {
        match !self.plan.sets.is_empty() || !self.program.has_classes() {
            true => &self.plan.layout.problems,
            false => &[],
        }
    }

    /// The causes alone: a set that only needs a failed one was never compiled.
    pub(super) fn errors(&self, of_tests: bool) -> Vec<Diagnostic> {
        let unreadable = self.unreadable_build_files().iter().filter(|_| !of_tests);
        let is_asked = |kind: Kind| (kind == Kind::Tests) == of_tests;
        let foreseen = self.plan.problems.iter().filter(|it| is_asked(it.0));
        let failed = self.failed.iter().filter(|it| is_asked(it.0.kind));
        let errors = unreadable.chain(foreseen.map(|it| &it.1));
        errors.chain(failed.flat_map(|it| &it.1)).cloned().collect()
    }

    /// Whether any of the application's classes, or of the tests', stay.
    pub(super) fn has_survivors(&self, left_out: &LeftOut, of_tests: bool) -> bool {
        let kind = if of_tests {
            Kind::Tests
        } else {
            Kind::Application
        };
        let compiled = self
            .compiled
            .iter()
            .filter(|it| !it.output.classes.is_empty() && (it.set.kind == Kind::Tests) == of_tests);
        let built = self
            .plan
            .staleness
            .sources
            .iter()
            .filter(|it| it.is_test() == of_tests && !it.is_to_be_compiled());
        let built =
            built.filter_map(|it| Some(&self.plan.layout.module_at(&it.source.place)?.folder));
        compiled
            .map(|it| &it.set.project)
            .chain(built)
            .any(|it| !left_out.has(it, kind))
    }

    /// The modules that are left out, as a user calls them.
    pub(super) fn names_of(&self, left_out: &LeftOut) -> Vec<String> {
        let layout = &self.plan.layout;
        let has_sets = |project: &str| self.plan.sets.iter().any(|it| it.project == project);
        let name = |(project, kind): (&String, &Kind)| {
            let module = layout.modules.iter().find(|it| it.folder == *project);
            let name = match module {
                Some(module) if has_sets(project) || module.has_code => layout.name_of(module),
                Some(_) => return None,
                None => last_name(project.trim_end_matches(['/', '!'])),
            };
            Some(if *kind == Kind::Tests {
                format!("the tests of {name}")
            } else {
                name.to_owned()
            })
        };
        left_out.projects.iter().filter_map(name).collect()
    }
}
