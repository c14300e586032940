//! Compiles a plan's sets in turn. The application is compiled whole or not at all, and so are the tests.

use std::collections::VecDeque;

use bytes::Bytes;
use jarlab_jvm::Packs;
use jarlab_program::{InputFile, Overlay, Program, limits};
use serde::{Deserialize, Serialize};

use crate::layout::{Kind, Resources};
use crate::plan::{SourceFile, SourceSet};
use crate::{
    ClassPath, CompiledClass, Diagnostic, Event, Failure, Javac, Job, Output, Plan, Report, Source,
    dependencies, places,
};

/// The name of the overlay that a build makes.
pub const COMPILED: &str = "compiled";

const PROCESSOR_SERVICE: &str = "!/META-INF/services/javax.annotation.processing.Processor";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BuildEvent {
    /// How many sources are compiled, and how many there are.
    Progress(usize, usize),
    /// Answer with [`Build::supply`] for each.
    NeedsPacks(Vec<String>),
    Done(Built),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Built {
    /// The path and the bytes of the overlay, which also keeps the report.
    Overlay(String, Vec<u8>, Report),
    Refused(Report),
}

struct Compiled {
    set: SourceSet,
    classes: Vec<CompiledClass>,
    class_path: ClassPath,
}

impl Compiled {
    fn output(&self) -> String {
        format!("{}{}", self.set.project, self.set.kind.output())
    }
}

pub struct Build {
    program: Program,
    plan: Plan,
    javac: Javac,
    total: usize,
    /// The first is being compiled.
    waiting: VecDeque<SourceSet>,
    failed: Vec<(SourceSet, Vec<Diagnostic>)>,
    /// A set has compiled since one failed, which may need it without importing from it.
    may_retry: bool,
    compiled: Vec<Compiled>,
    is_done: bool,
}

impl Build {
    pub fn new(program: Program, plan: Plan, packs: Packs) -> Build {
        let mut build = Build {
            total: plan.sets.iter().map(|it| it.files.len()).sum(),
            waiting: plan.sets.clone().into(),
            javac: Javac::new(packs),
            failed: Vec::new(),
            may_retry: false,
            compiled: Vec::new(),
            is_done: false,
            program,
            plan,
        };
        build.start_next();
        build
    }

    pub fn supply(&mut self, pack: &str, bytes: Bytes) {
        self.javac.supply(pack, bytes);
    }

    /// `None` once it is done.
    pub fn advance(&mut self) -> Option<BuildEvent> {
        match self.javac.advance() {
            None if self.is_done => return None,
            None => {
                self.is_done = true;
                return Some(BuildEvent::Done(self.finish()));
            }
            Some(Event::NeedsPacks(packs)) => return Some(BuildEvent::NeedsPacks(packs)),
            Some(Event::Done(output)) => self.take(output),
            Some(Event::Working) => {}
        }
        let done: usize = self.compiled.iter().map(|it| it.set.files.len()).sum();
        Some(BuildEvent::Progress(
            done + self.javac.translated(),
            self.total,
        ))
    }

    fn problems(&self, of_tests: bool) -> Vec<Diagnostic> {
        let unreadable = self.plan.layout.problems.iter().filter(|_| !of_tests);
        let foreseen = self
            .plan
            .problems
            .iter()
            .filter(|it| (it.0 == Kind::Tests) == of_tests);
        unreadable
            .chain(foreseen.map(|it| &it.1))
            .cloned()
            .collect()
    }

    fn errors(&self, of_tests: bool) -> Vec<Diagnostic> {
        // Those after the first may only lack its classes.
        let first = self
            .failed
            .iter()
            .find(|it| (it.0.kind == Kind::Tests) == of_tests);
        [
            self.problems(of_tests),
            first.map(|it| it.1.clone()).unwrap_or_default(),
        ]
        .concat()
    }

    fn start_next(&mut self) {
        let Some(set) = self.waiting.front() else {
            return;
        };
        let is_tests = set.kind == Kind::Tests;
        if !self.problems(is_tests).is_empty() || is_tests && !self.errors(false).is_empty() {
            return;
        }
        let (own, others): (Vec<_>, Vec<_>) = self
            .compiled
            .iter()
            .partition(|it| it.set.project == set.project);
        let earlier = own.into_iter().chain(others).map(|it| &it.class_path);
        let dropped = ClassPath::of(&self.program, &set.project);
        let source = |file: &SourceFile| Source {
            place: file.place.clone(),
            bytes: file.bytes.clone(),
        };
        self.javac.start(Job {
            sources: set.files.iter().map(source).collect(),
            options: set.options.clone(),
            class_path: earlier
                .chain([&dropped])
                .fold(ClassPath::default(), ClassPath::then),
        });
    }

    fn take(&mut self, Output { classes, errors }: Output) {
        let Some(mut set) = self.waiting.pop_front() else {
            return;
        };
        let is_test = |file: &mut SourceFile| file.header.is_test();
        let is_tests = set.kind == Kind::Tests;
        if errors.is_empty() {
            self.may_retry = !self.failed.is_empty();
            let class_path = ClassPath::of_compiled(&classes);
            self.compiled.push(Compiled {
                set,
                classes,
                class_path,
            });
        } else if set.kind == Kind::Mixed && set.files.iter_mut().any(is_test) {
            // Perhaps only its tests fail.
            self.waiting.push_back(SourceSet {
                kind: Kind::Tests,
                files: set.files.extract_if(.., is_test).collect(),
                ..set.clone()
            });
            self.waiting.push_front(set);
        } else {
            self.failed.push((set, errors));
        }
        let has_peers = self
            .waiting
            .front()
            .is_some_and(|it| (it.kind == Kind::Tests) == is_tests);
        if !has_peers && std::mem::take(&mut self.may_retry) {
            for (set, _) in self.failed.drain(..).rev() {
                self.waiting.push_front(set);
            }
        }
        self.start_next();
    }

    fn finish(&mut self) -> Built {
        let (mut errors, mut failure) = (self.errors(false), None);
        if !errors.is_empty() {
            failure = Some(if self.plan.has_own_classes {
                Failure::Additions
            } else {
                Failure::Application
            });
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
        if !self.compiled.is_empty() {
            overlay.libraries = self.plan.libraries.clone();
        }
        for compiled in &self.compiled {
            let (set, output) = (&compiled.set, compiled.output());
            let placed = |class: &CompiledClass| {
                (format!("{output}{}.class", class.name), class.bytes.clone())
            };
            overlay.files.extend(compiled.classes.iter().map(placed));
            self.copy(&set.resources, set.module, &output, &mut overlay);
        }
        // Only a folder with classes gets onto the class path.
        if let Some(host) = self.compiled.first().filter(|_| self.plan.built.is_empty()) {
            for (index, module) in self.plan.layout.modules.iter().enumerate() {
                let is_its =
                    |it: &Compiled| it.set.module == Some(index) && it.set.kind != Kind::Tests;
                if !self.compiled.iter().any(is_its) {
                    self.copy(
                        &module.halves[0].resources,
                        Some(index),
                        &host.output(),
                        &mut overlay,
                    );
                }
            }
        }
        let InputFile { path, bytes, .. } = overlay.pack(COMPILED);
        Built::Overlay(path, bytes.into(), report)
    }

    fn copy(&self, all: &[Resources], module: Option<usize>, output: &str, overlay: &mut Overlay) {
        let layout = &self.plan.layout;
        for resources in all {
            let target = places::resolve(output, &resources.target);
            for (place, file) in layout.documents.under(&resources.tree.folder) {
                let Some(path) = resources.tree.takes(place).filter(|it| !it.contains("!/")) else {
                    continue;
                };
                let module = module.filter(|_| {
                    resources.is_filtered && file.size() <= limits::MAX_CLASS_BYTES / 2
                });
                let filtered = module.and_then(|module| {
                    let bytes = file.read().ok()?;
                    Some(
                        layout.modules[module]
                            .properties
                            .expand(str::from_utf8(&bytes).ok()?),
                    )
                });
                match filtered {
                    Some(text) => overlay.files.push((format!("{target}{path}"), text.into())),
                    None => overlay
                        .copies
                        .push((place.clone(), format!("{target}{path}"))),
                }
            }
        }
    }

    fn report(&self, failure: Option<Failure>, errors: Vec<Diagnostic>) -> Report {
        let Plan {
            layout,
            sets,
            strays,
            ..
        } = &self.plan;
        let modules = || {
            sets.iter()
                .filter_map(|it| Some(&layout.modules[it.module?]))
        };
        let mut notes = Vec::new();
        let added = self
            .compiled
            .iter()
            .filter(|it| it.set.kind != Kind::Tests)
            .flat_map(|it| &it.set.files);
        let added: Vec<_> = added
            .filter(|it| self.plan.has_own_classes && !it.header.is_test())
            .map(|it| it.place.clone())
            .collect();
        notes.extend(
            first_of(&added).map(|it| {
                format!("Compiled here, and added to the classes among these files: {it}.")
            }),
        );
        notes.extend(
            first_of(strays).map(|it| {
                format!("Not compiled, as no part of the application or its tests: {it}.")
            }),
        );
        let processor = layout
            .documents
            .0
            .keys()
            .find_map(|it| it.strip_suffix(PROCESSOR_SERVICE));
        let imports = || {
            sets.iter()
                .flat_map(|it| &it.files)
                .flat_map(|it| &it.header.imports)
        };
        let lombok = imports()
            .any(|it| it.starts_with("lombok/"))
            .then_some("Lombok");
        if let Some(processor) = lombok.or(processor.map(|it| places::split(it).1)) {
            notes.push(format!("Annotation processors do not run here, so whatever {processor} would write is missing. A project that needs it has to be built with its own tools."));
        }
        Report {
            compiled: self
                .compiled
                .iter()
                .map(|it| it.set.files.len() as u32)
                .sum(),
            failure,
            errors,
            missing: dependencies::missing(
                modules().flat_map(|it| &it.dependencies),
                &self.program,
            ),
            remedy: modules()
                .map(|it| it.remedy)
                .next()
                .unwrap_or_default()
                .to_owned(),
            notes,
        }
    }
}

fn first_of(places: &[String]) -> Option<String> {
    Some(match places.split_first()? {
        (first, []) => first.clone(),
        (first, others) => format!("{first} and {} more", others.len()),
    })
}
