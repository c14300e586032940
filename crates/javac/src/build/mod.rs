//! Compiles a plan's sets in turn. A module's application is compiled whole or not at all, and so are its tests.
//!
//! A round can show that more sources depend on a change than were in the plan. Another round then follows.

mod generating;
mod leaving;
mod outcome;

use std::collections::{BTreeSet, VecDeque};

use bytes::Bytes;
use jarlab_builds::{Kind, Layout, Needs, Rank};
use jarlab_jvm::Packs;
use jarlab_program::{Program, Role};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::plan::SourceSet;
use crate::source_file::SourceFile;
use crate::staleness::Freshness;
use crate::{ClassPath, Diagnostic, Event, Javac, Job, Output, Plan, Report, Source};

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
    output: Output,
    class_path: ClassPath,
    /// Whether the sources that processors wrote in an earlier build were compiled with it.
    has_earlier_generated: bool,
}

impl Compiled {
    fn role(&self) -> Role {
        match self.set.kind {
            Kind::Tests => Role::Tests,
            Kind::Application | Kind::Mixed => Role::Application,
        }
    }

    /// The rank of this output on the class path of a later set.
    fn rank(&self, layout: &Layout, later: &SourceSet, needs: Option<&Needs>) -> Option<Rank> {
        layout.rank(&later.project, needs, &self.folder(), self.role())
    }
}

pub struct Build {
    program: Program,
    plan: Plan,
    javac: Javac,
    total: usize,
    /// The sets that are left, of which the first is being compiled.
    waiting: VecDeque<SourceSet>,
    failed: Vec<(SourceSet, Vec<Diagnostic>)>,
    /// A set has compiled since one failed, which may need it without importing from it.
    may_retry: bool,
    compiled: Vec<Compiled>,
    /// The places of generated sources that are used as they are, though what they were made of has changed.
    outdated_generated: Vec<String>,
    /// What javac has noted in any round.
    notes: BTreeSet<String>,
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
            outdated_generated: Vec::new(),
            notes: BTreeSet::new(),
            is_done: false,
            program,
            plan,
        };
        if build.suspect_processed() {
            build.plan.choose(&build.program);
        }
        build.start_round();
        build
    }

    pub fn supply(&mut self, pack: &str, bytes: Bytes) {
        self.javac.supply(pack, bytes);
    }

    /// Returns `None` once the build is done.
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
            self.total.min(done + self.javac.translated()),
            self.total,
        ))
    }

    fn start_next(&mut self) {
        let left_out = self.left_out();
        while let Some(set) = self
            .waiting
            .pop_front_if(|it| left_out.has(&it.project, it.kind))
        {
            self.failed.push((set, Vec::new()));
        }
        let Some(set) = self.waiting.front() else {
            return;
        };
        let (layout, needs) = (&self.plan.layout, self.plan.needs_of(set));
        let mut earlier: Vec<_> = self
            .compiled
            .iter()
            .filter_map(|it| Some((it.rank(layout, set, needs)?, &it.class_path)))
            .collect();
        earlier.sort_by_key(|it| it.0);
        let obsolete = self
            .plan
            .staleness
            .obsolete_classes()
            .map(|it| it.file.place());
        let dropped = ClassPath::without(
            &obsolete.collect(),
            &self.program,
            layout,
            &set.project,
            needs,
        );
        let source = |file: &SourceFile| Source {
            place: file.place.clone(),
            bytes: file.bytes.clone(),
        };
        let (processors, generated) = self.processors_of(set);
        self.javac.start(Job {
            sources: set.files.iter().chain(generated).map(source).collect(),
            processors,
            options: set.options.clone(),
            class_path: earlier
                .into_iter()
                .map(|it| it.1)
                .chain([&dropped])
                .fold(ClassPath::default(), ClassPath::then),
        });
    }

    fn take(&mut self, mut output: Output) {
        let Some(mut set) = self.waiting.pop_front() else {
            return;
        };
        let is_test = |file: &mut SourceFile| file.header.is_test();
        let is_tests = set.kind == Kind::Tests;
        self.notes.extend(output.notes.drain(..));
        if output.errors.is_empty() {
            self.may_retry = !self.failed.is_empty();
            self.compiled.push(Compiled {
                class_path: ClassPath::of_compiled(&output.classes),
                has_earlier_generated: !self.processors_of(&set).1.is_empty(),
                set,
                output,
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
            self.failed.push((set, output.errors));
        }
        let has_peers = self
            .waiting
            .front()
            .is_some_and(|it| (it.kind == Kind::Tests) == is_tests);
        if !has_peers && std::mem::take(&mut self.may_retry) {
            let may_need_more = |(set, _): &mut (SourceSet, _)| {
                (set.kind == Kind::Tests) == is_tests
                    && !self.plan.needs_of(set).is_some_and(|it| it.is_exact)
            };
            for (set, _) in Vec::from_iter(self.failed.extract_if(.., may_need_more))
                .into_iter()
                .rev()
            {
                self.waiting.push_front(set);
            }
        }
        self.start_next();
    }

    /// Whether this round has shown that other sources are to be compiled: more, which depend on a change, or fewer.
    fn revise(&mut self) -> bool {
        let (errors, test_errors) = (self.errors(false), self.errors(true));
        if !(errors.is_empty() && test_errors.is_empty()) && self.plan.staleness.leave_unmarked() {
            return true;
        }
        if !errors.is_empty() && self.give_up_doubts(&errors, false) {
            return true;
        }
        if !errors.is_empty() && !self.has_survivors(&self.left_out(), false) {
            return false;
        }
        let with_tests = self.plan.has_tests() && test_errors.is_empty();
        let classes = self.compiled.iter().flat_map(|it| &it.output.classes);
        let has_spread = self.plan.staleness.spread(classes, with_tests);
        self.suspect_processed()
            || has_spread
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
        let failed = self
            .failed
            .iter()
            .filter(|it| !it.1.is_empty())
            .flat_map(|it| &it.0.files);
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
