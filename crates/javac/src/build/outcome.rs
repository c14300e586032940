//! What a build comes to: an overlay or a refusal, and a report.

use std::collections::BTreeSet;

use jarlab_builds::{Kind, is_build_logic};
use jarlab_program::{InputFile, Overlay};
use rustc_hash::{FxHashMap, FxHashSet};

use super::leaving::LeftOut;
use super::{Build, Built, COMPILED, Compiled};
use crate::dropped::parts;
use crate::processors::lacks_processor;
use crate::report::first_of;
use crate::staleness::{BuiltSource, Freshness, OldClass};
use crate::{Diagnostic, Failure, Report, dependencies, resources};

impl Compiled {
    /// Where a first build puts its classes.
    pub(super) fn folder(&self) -> String {
        format!("{}{}", self.set.project, self.set.kind.output())
    }

    /// Where generated classes and resources go: beside those of an earlier build, if there was one.
    pub(super) fn home(&self) -> String {
        let old_root = self.set.files.iter().find_map(|it| it.old_root.clone());
        old_root.unwrap_or_else(|| self.folder())
    }

    /// A class goes where that of its source was, if there was one.
    fn add_classes(&self, overlay: &mut Overlay) {
        let mut old_roots = FxHashMap::default();
        for file in &self.set.files {
            old_roots.extend(
                file.header
                    .types
                    .iter()
                    .filter_map(|it| Some((it.as_str(), file.old_root.as_ref()?))),
            );
        }
        let (folder, home) = (self.folder(), self.home());
        for class in &self.output.classes {
            let ends = class
                .name
                .match_indices('$')
                .map(|it| it.0)
                .chain([class.name.len()]);
            let root = ends
                .filter_map(|end| old_roots.get(&class.name[..end]))
                .next_back();
            let is_generated = class.generated_for.is_some() || self.has_earlier_generated;
            let usual = if is_generated { &home } else { &folder };
            let place = format!("{}{}.class", root.copied().unwrap_or(usual), class.name);
            overlay.files.push((place, class.bytes.clone()));
        }
    }
}

impl Build {
    pub(super) fn finish(&mut self) -> Built {
        let left_out = self.left_out();
        let (mut errors, test_errors) = (self.errors(false), self.errors(true));
        let failure = self.failure(&left_out, !errors.is_empty(), !test_errors.is_empty());
        match failure {
            Some(Failure::Application | Failure::Additions) => self.compiled.clear(),
            _ => errors.extend(test_errors),
        }
        self.compiled
            .retain(|it| !left_out.has(&it.set.project, it.set.kind));
        let report = self.report(failure, errors, &left_out);
        if failure == Some(Failure::Application) {
            return Built::Refused(report);
        }
        let mut overlay = Overlay {
            record: serde_json::to_vec(&report)
                .expect("a report is plain data")
                .into(),
            ..Overlay::default()
        };
        self.add_compiled(&mut overlay);
        self.renew_input(failure, &left_out, &mut overlay);
        let InputFile { path, bytes, .. } = overlay.pack(COMPILED);
        Built::Overlay(path, bytes.into(), report)
    }

    fn failure(
        &self,
        left_out: &LeftOut,
        has_errors: bool,
        has_test_errors: bool,
    ) -> Option<Failure> {
        let has_application = self.has_survivors(left_out, false);
        if has_errors && !has_application {
            let has_outdated_classes = self.plan.staleness.to_be_compiled().any(|it| !it.is_test());
            return Some(
                match self.plan.has_own_classes
                    && !has_outdated_classes
                    && !self.plan.is_ambiguous()
                {
                    true => Failure::Additions,
                    false => Failure::Application,
                },
            );
        }
        if !has_test_errors || self.has_survivors(left_out, true) {
            return (has_errors || has_test_errors).then_some(Failure::Modules);
        }
        Some(match has_application || self.program.has_classes() {
            true => Failure::Tests,
            false => Failure::Application,
        })
    }

    fn add_compiled(&self, overlay: &mut Overlay) {
        let layout = &self.plan.layout;
        if !self.compiled.is_empty() {
            overlay.libraries = self.plan.libraries.clone();
        }
        let mut copies = Vec::new();
        for compiled in &self.compiled {
            compiled.add_classes(overlay);
            self.add_generated(compiled, overlay);
            let set = &compiled.set;
            // Otherwise the project's own build has copied them, with filters that may not be known here.
            if set.files.iter().all(|it| it.old_root.is_none()) {
                copies.extend(resources::all(layout, &set.resources, &compiled.folder()));
            }
        }
        // A half without sources may still have resources, which the tests find in its output.
        for module in layout.modules.iter().filter(|_| self.plan.built.is_empty()) {
            let half = &module.halves[0];
            if !self
                .plan
                .sets
                .iter()
                .any(|it| it.project == module.folder && it.kind != Kind::Tests)
            {
                let output = format!("{}{}", module.folder, half.kind.output());
                copies.extend(resources::all(layout, &half.resources, &output));
            }
        }
        copies
            .iter()
            .chain(&self.plan.resources)
            .for_each(|it| it.add_to(overlay));
    }

    /// Takes out what is outdated, and puts each replacing source at its namesake's place.
    fn renew_input(&self, failure: Option<Failure>, left_out: &LeftOut, overlay: &mut Overlay) {
        let staleness = &self.plan.staleness;
        let mut removed: Vec<&OldClass> = staleness.obsolete_classes().collect();
        // What is left out takes along the classes that were built with it, since they may need those that are gone.
        let project_of = |built: &BuiltSource| {
            self.plan
                .layout
                .module_at(&built.source.place)
                .map(|it| &it.folder)
        };
        let has_lost_tests = staleness.to_be_compiled().any(|it| it.is_test());
        let is_lost = |built: &&BuiltSource| match (failure, project_of(built)) {
            (Some(Failure::Modules | Failure::Tests), Some(project))
                if left_out.has(project, Kind::Application) =>
            {
                true
            }
            (Some(Failure::Modules), Some(project)) => {
                built.is_test() && has_lost_tests && left_out.has(project, Kind::Tests)
            }
            _ => failure.is_some() && built.is_test() && has_lost_tests,
        };
        let lost = staleness
            .sources
            .iter()
            .filter(|it| !it.is_to_be_compiled())
            .filter(is_lost);
        removed.extend(lost.flat_map(|it| &it.classes));
        if !removed.is_empty() {
            let copies = parts(&self.program)
                .filter(|(id, part)| part.classes > 0 && self.program.is_set_aside(*id));
            overlay.copied_parts = copies.map(|it| it.1.name.clone()).collect();
        }
        overlay
            .removed
            .extend(removed.into_iter().map(|it| it.file.place()));
        for replacement in &self.plan.replacements {
            let source = &replacement.source;
            overlay.removed.push(replacement.picked.clone());
            overlay
                .files
                .push((source.place.clone(), source.bytes.clone()));
        }
    }

    fn report(
        &self,
        failure: Option<Failure>,
        errors: Vec<Diagnostic>,
        left_out: &LeftOut,
    ) -> Report {
        let (layout, sets) = (&self.plan.layout, &self.plan.sets);
        let modules = || {
            sets.iter()
                .filter_map(|it| Some(&layout.modules[it.module?]))
        };
        Report {
            has_unchecked_classes: (self.plan.staleness.with(Freshness::Unchecked).next())
                .is_some()
                || !self.outdated_generated.is_empty(),
            compiled: self
                .compiled
                .iter()
                .map(|it| it.set.files.len() as u32)
                .sum(),
            missing: match failure.is_some()
                || modules().flat_map(|it| &it.halves).any(lacks_processor)
                || sets
                    .iter()
                    .flat_map(|it| &it.files)
                    .any(|it| it.old_root.is_none())
            {
                true => dependencies::missing(modules(), failure.is_some()),
                false => Vec::new(),
            },
            fetch_command: modules()
                .next()
                .map_or("", |it| dependencies::fetch_command(it.tool))
                .to_owned(),
            left_out: match failure == Some(Failure::Modules)
                || left_out.projects.values().any(|it| *it != Kind::Tests)
                    && failure == Some(Failure::Tests)
            {
                true => self.names_of(left_out),
                false => Vec::new(),
            },
            notes: self.notes(failure),
            failure,
            errors,
        }
    }

    /// The unfollowed settings of the modules that failed. A generator that does not run, for example, may be why one
    /// does not compile.
    fn unhonoured_of_failed(&self) -> BTreeSet<String> {
        let failed = self.failed.iter().filter(|it| !it.1.is_empty());
        let modules = failed.filter_map(|it| Some(&self.plan.layout.modules[it.0.module?]));
        modules.flat_map(|it| it.unhonoured.clone()).collect()
    }

    /// Only what the user may have to act on.
    fn notes(&self, failure: Option<Failure>) -> Vec<String> {
        let staleness = &self.plan.staleness;
        let strays = self
            .plan
            .strays
            .iter()
            .filter(|it| !is_build_logic(it))
            .cloned();
        let classes = self.compiled.iter().flat_map(|it| &it.output.classes);
        let generated = FxHashSet::from_iter(
            classes
                .filter(|it| it.generated_for.is_some())
                .map(|it| &it.name),
        );
        let lingering = staleness
            .lingering
            .iter()
            .filter(|it| !it.name.contains('$') && !generated.contains(&it.name));
        let unchecked = staleness
            .with(Freshness::Unchecked)
            .map(|it| it.source.place.clone());
        let has_new_sources = self
            .plan
            .sets
            .iter()
            .flat_map(|it| &it.files)
            .any(|it| it.old_root.is_none());
        let notes = [
            first_of(1, strays.filter(|_| has_new_sources)).map(|it| format!("Not compiled, as no part of the application or its tests: {it}.")),
            first_of(1, lingering.map(|it| it.file.place())).map(|it| {
                format!("Left out, as left behind by a source that is gone: {it}. Add the source if it belongs to the project, or else build from clean.")
            }),
            first_of(1, unchecked.filter(|_| failure != Some(Failure::Application))).map(|it| {
                format!("The files’ times do not tell whether the classes are current, and their sources cannot be compiled here: {it}. If you have edited them since the last build, build the project again.")
            }),
            first_of(1, self.outdated_generated.iter().cloned()).map(|it| {
                format!("Generated from sources that have changed since, by an annotation processor that is not among these files: {it}. Add the processor’s JAR, or build the project again.")
            }),
        ];
        notes
            .into_iter()
            .flatten()
            .chain(self.notes.clone())
            .chain(self.unhonoured_of_failed())
            .collect()
    }
}
