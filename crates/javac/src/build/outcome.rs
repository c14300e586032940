//! What a build comes to: an overlay or a refusal, and a report.

use jarlab_program::{InputFile, Overlay};
use rustc_hash::FxHashMap;

use super::{Build, Built, COMPILED, Compiled};
use crate::dropped::parts;
use crate::layout::{Kind, is_build_logic};
use crate::staleness::{Freshness, OldClass};
use crate::{Diagnostic, Failure, Report, dependencies, places, resources};

const PROCESSOR_SERVICE: &str = "!/META-INF/services/javax.annotation.processing.Processor";

impl Compiled {
    fn output(&self) -> String {
        format!("{}{}", self.set.project, self.set.kind.output())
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
        let output = self.output();
        for class in &self.classes {
            let ends = class
                .name
                .match_indices('$')
                .map(|it| it.0)
                .chain([class.name.len()]);
            let root = ends
                .filter_map(|end| old_roots.get(&class.name[..end]))
                .next_back();
            let place = format!("{}{}.class", root.copied().unwrap_or(&output), class.name);
            overlay.files.push((place, class.bytes.clone()));
        }
    }
}

impl Build {
    pub(super) fn finish(&mut self) -> Built {
        let (mut errors, mut failure) = (self.errors(false), None);
        if !errors.is_empty() {
            let staleness = &self.plan.staleness;
            let has_outdated_classes = staleness.to_be_compiled().any(|it| !it.is_test());
            failure = Some(
                match self.plan.has_own_classes
                    && !has_outdated_classes
                    && !self.plan.is_ambiguous()
                {
                    true => Failure::Additions,
                    false => Failure::Application,
                },
            );
            self.compiled.clear();
        } else {
            errors = self.errors(true);
            if !errors.is_empty() {
                self.compiled.retain(|it| it.set.kind != Kind::Tests);
                let has_application = self.program.has_classes()
                    || self.compiled.iter().any(|it| !it.classes.is_empty());
                failure = Some(if has_application {
                    Failure::Tests
                } else {
                    Failure::Application
                });
            }
        }
        let report = self.report(failure, errors);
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
        self.renew_input(failure.is_some(), &mut overlay);
        let InputFile { path, bytes, .. } = overlay.pack(COMPILED);
        Built::Overlay(path, bytes.into(), report)
    }

    fn add_compiled(&self, overlay: &mut Overlay) {
        let layout = &self.plan.layout;
        if !self.compiled.is_empty() {
            overlay.libraries = self.plan.libraries.clone();
        }
        let mut copyings = Vec::new();
        for compiled in &self.compiled {
            compiled.add_classes(overlay);
            let set = &compiled.set;
            // Otherwise the project's own build has copied them, with filters that may not be known here.
            if set.files.iter().all(|it| it.old_root.is_none()) {
                copyings.extend(resources::all(
                    layout,
                    &set.resources,
                    set.module,
                    &compiled.output(),
                ));
            }
        }
        // Only a folder with classes gets onto the class path.
        if let Some(host) = self.compiled.first().filter(|_| self.plan.built.is_empty()) {
            for (index, module) in layout.modules.iter().enumerate() {
                let is_its =
                    |it: &Compiled| it.set.module == Some(index) && it.set.kind != Kind::Tests;
                if !self.compiled.iter().any(is_its) {
                    copyings.extend(resources::all(
                        layout,
                        &module.halves[0].resources,
                        Some(index),
                        &host.output(),
                    ));
                }
            }
        }
        copyings
            .iter()
            .chain(&self.plan.resources)
            .for_each(|it| it.add_to(overlay));
    }

    /// Takes out what is outdated, and puts each replacing source at its namesake's place.
    fn renew_input(&self, has_failed: bool, overlay: &mut Overlay) {
        let staleness = &self.plan.staleness;
        let mut removed: Vec<&OldClass> = staleness.obsolete_classes().collect();
        // The other tests may need those that are gone.
        if has_failed && staleness.to_be_compiled().any(|it| it.is_test()) {
            let tests = staleness
                .sources
                .iter()
                .filter(|it| it.is_test() && !it.is_to_be_compiled());
            removed.extend(tests.flat_map(|it| &it.classes));
        }
        if !removed.is_empty() {
            let copies = parts(&self.program)
                .filter(|(id, part)| part.classes > 0 && self.program.is_set_aside(*id));
            overlay.copied_parts = copies.map(|it| it.1.name.clone()).collect();
        }
        overlay.removed = removed.into_iter().map(|it| it.file.place()).collect();
        for replacement in &self.plan.replacements {
            let source = &replacement.source;
            overlay.removed.push(replacement.picked.clone());
            overlay
                .files
                .push((source.place.clone(), source.bytes.clone()));
        }
    }

    fn report(&self, failure: Option<Failure>, errors: Vec<Diagnostic>) -> Report {
        let (layout, sets) = (&self.plan.layout, &self.plan.sets);
        let modules = || {
            sets.iter()
                .filter_map(|it| Some(&layout.modules[it.module?]))
        };
        Report {
            has_unchecked_classes: (self.plan.staleness.with(Freshness::Unchecked).next())
                .is_some(),
            compiled: self
                .compiled
                .iter()
                .map(|it| it.set.files.len() as u32)
                .sum(),
            missing: match failure.is_some()
                || sets
                    .iter()
                    .flat_map(|it| &it.files)
                    .any(|it| it.old_root.is_none())
            {
                true => {
                    dependencies::missing(modules().flat_map(|it| &it.dependencies), &self.program)
                }
                false => Vec::new(),
            },
            remedy: modules()
                .map(|it| it.remedy)
                .next()
                .unwrap_or_default()
                .to_owned(),
            notes: self.notes(failure),
            failure,
            errors,
        }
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
        let lingering = staleness
            .lingering
            .iter()
            .filter(|it| !it.name.contains('$'));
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
            first_of(strays.filter(|_| has_new_sources)).map(|it| format!("Not compiled, as no part of the application or its tests: {it}.")),
            first_of(lingering.map(|it| it.file.place())).map(|it| {
                format!("Left out, as left behind by a source that is gone: {it}. Add the source if it belongs to the project, or else build from clean.")
            }),
            first_of(unchecked.filter(|_| failure != Some(Failure::Application))).map(|it| {
                format!("The files’ times do not tell whether the classes are current, and their sources cannot be compiled here: {it}. If you have edited them since the last build, build the project again.")
            }),
            self.missed_processor(failure.is_some()).map(|it| {
                format!("Annotation processors do not run here, so whatever {it} would write is missing. A project that needs it has to be built with its own tools.")
            }),
        ];
        notes.into_iter().flatten().collect()
    }

    /// One that the sources are likely to need. Many libraries carry a processor that few of their users do.
    fn missed_processor(&self, has_failed: bool) -> Option<&str> {
        let files = || {
            self.plan
                .sets
                .iter()
                .flat_map(|it| &it.files)
                .filter(|it| has_failed || it.old_root.is_none())
        };
        if files().any(|it| it.header.uses_lombok()) {
            return Some("Lombok");
        }
        let is_used = |jar: &&str| {
            let package = match jar.split(['-', '.']).next().unwrap_or_default() {
                "log4j" => "plugins",
                name => name,
            };
            files()
                .flat_map(|it| &it.header.imports)
                .any(|it| it.split('/').any(|name| name == package))
        };
        let documents = self.plan.layout.documents.0.keys();
        let jars = documents.filter_map(|it| it.strip_suffix(PROCESSOR_SERVICE));
        jars.map(|it| places::split(it).1).find(is_used)
    }
}

fn first_of(mut places: impl Iterator<Item = String>) -> Option<String> {
    let first = places.next()?;
    Some(match places.count() {
        0 => first,
        others => format!("{first} and {others} more"),
    })
}
