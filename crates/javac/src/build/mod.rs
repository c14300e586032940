//! Compiles a plan's sets in turn. The application is compiled whole or not at all, and so are the tests.
//!
//! A round can show that more sources depend on a change than were in the plan. Another round then follows.

mod outcome;

use std::collections::VecDeque;

use bytes::Bytes;
use jarlab_jvm::Packs;
use jarlab_program::Program;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::layout::Kind;
use crate::plan::SourceSet;
use crate::source_file::SourceFile;
use crate::staleness::Freshness;
use crate::{
    ClassPath, CompiledClass, Diagnostic, Event, Javac, Job, Output, Plan, Report, Source,
};

/// The name of the overlay that a build makes.
pub const COMPILED: &str = "compiled";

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
            total: 0,
            waiting: VecDeque::new(),
            javac: Javac::new(packs),
            failed: Vec::new(),
            may_retry: false,
            compiled: Vec::new(),
            is_done: false,
            program,
            plan,
        };
        build.start_round();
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
                if self.revise() {
                    self.plan.choose(&self.program);
                    self.start_round();
                    return Some(BuildEvent::Progress(0, self.total));
                }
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
        let needs_build_files =
            !of_tests && (!self.plan.sets.is_empty() || !self.program.has_classes());
        let unreadable = self
            .plan
            .layout
            .problems
            .iter()
            .filter(|_| needs_build_files);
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
        let obsolete = self
            .plan
            .staleness
            .obsolete_classes()
            .map(|it| it.file.place());
        let dropped = ClassPath::without(&obsolete.collect(), &self.program, &set.project);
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

    /// Whether this round has shown that other sources are to be compiled: more, which depend on a change, or fewer.
    fn revise(&mut self) -> bool {
        let (errors, test_errors) = (self.errors(false), self.errors(true));
        if !errors.is_empty() {
            return self.give_up_doubts(&errors, false);
        }
        let with_tests = self.plan.has_tests() && test_errors.is_empty();
        let classes = self.compiled.iter().flat_map(|it| &it.classes);
        self.plan.staleness.spread(classes, with_tests)
            || !test_errors.is_empty() && self.give_up_doubts(&test_errors, true)
    }

    /// Lets the classes of doubtful sources stand, unless the errors show that those sources are broken.
    fn give_up_doubts(&mut self, errors: &[Diagnostic], of_tests: bool) -> bool {
        let staleness = &mut self.plan.staleness;
        let is_in_doubt = |place: &str| {
            staleness
                .with(Freshness::Doubtful)
                .any(|it| it.source.place == place)
        };
        let are_concerned = errors.iter().any(|it| is_in_doubt(&it.place));
        if are_concerned && !errors.iter().any(Diagnostic::may_be_due_to_setup) {
            return false;
        }
        let failed = self.failed.iter().flat_map(|it| &it.0.files);
        let failed: FxHashSet<_> = failed.map(|it| &it.place).collect();
        staleness.leave_unchecked(|it| match are_concerned {
            true => failed.contains(&it.source.place),
            false => it.is_test() || !of_tests,
        })
    }

    fn start_round(&mut self) {
        self.total = self.plan.sets.iter().map(|it| it.files.len()).sum();
        self.waiting = self.plan.sets.clone().into();
        (self.failed, self.compiled, self.may_retry) = Default::default();
        self.start_next();
    }
}
