//! One turn of a tester's work. All that it finds in a turn is sent together.

use jarlab_engine::compiling::{Build, BuildEvent, Built};
use jarlab_engine::editing::{Compiler, CompilerEvent};
use jarlab_engine::mutating::{Judge, Report};
use jarlab_engine::testing::{Event, Runner};
use jarlab_engine::{Slice, Sliced};

use super::{EditReply, TesterReply};
use crate::{Blob, Clock, File};

const TURN_SECONDS: f64 = 0.05;

pub(super) struct Turn {
    clock: Clock,
    deadline: f64,
    news: Option<TesterReply>,
    /// Set once the work has ended or has to wait, with the reply that says so.
    ending: Option<Option<TesterReply>>,
}

impl Turn {
    pub fn new(clock: Clock) -> Turn {
        Turn {
            clock,
            deadline: clock() + TURN_SECONDS,
            news: None,
            ending: None,
        }
    }

    pub fn goes_on(&self) -> bool {
        self.ending.is_none()
    }

    pub fn stop(&mut self, reply: Option<TesterReply>) {
        self.ending = Some(reply);
    }

    pub fn into_replies(self) -> Vec<TesterReply> {
        self.news.into_iter().chain(self.ending.flatten()).collect()
    }

    fn has_time(&self) -> bool {
        self.goes_on() && (self.clock)() < self.deadline
    }

    pub fn run_tests(&mut self, runner: &mut Runner) {
        let (mut events, mut reads) = (Vec::new(), None);
        while self.has_time() {
            match runner.advance() {
                None => self.stop(None),
                Some(Event::Working) => {}
                Some(Event::NeedsPacks(names)) => self.stop(Some(TesterReply::NeedsPacks(names))),
                Some(Event::Refused(reason)) => self.stop(Some(TesterReply::Refused(reason))),
                Some(event @ Event::ClassEnded(_)) => {
                    events.push(event);
                    reads = Some(runner.take_class_reads());
                    self.stop(None);
                }
                Some(event) => events.push(event),
            }
        }
        self.news = (!events.is_empty()).then_some(TesterReply::Events(events, reads));
    }

    pub fn judge(&mut self, judge: &mut Judge) {
        let mut reports = Vec::new();
        while self.has_time() {
            match judge.advance() {
                None => self.stop(None),
                Some(Report::Working) => {}
                Some(Report::NeedsPacks(names)) => self.stop(Some(TesterReply::NeedsPacks(names))),
                Some(Report::Refused(reason)) => self.stop(Some(TesterReply::Refused(reason))),
                Some(Report::Done) => {
                    reports.push(Report::Done);
                    self.stop(None);
                }
                Some(report) => reports.push(report),
            }
        }
        self.news = (!reports.is_empty()).then_some(TesterReply::Reports(reports));
    }

    pub fn build(&mut self, build: &mut Build) {
        while self.has_time() {
            match build.advance() {
                None => self.stop(None),
                Some(BuildEvent::Progress(done, total)) => {
                    self.news = Some(TesterReply::Compiling(done, total));
                }
                Some(BuildEvent::NeedsPacks(names)) => {
                    self.stop(Some(TesterReply::NeedsPacks(names)));
                }
                Some(BuildEvent::Done(built)) => self.stop(Some(TesterReply::Built(match built {
                    Built::Overlay(path, bytes, _) => Ok(File::new(path, Blob::of(bytes))),
                    Built::Refused(report) => Err(report.into()),
                }))),
            }
        }
    }

    pub fn work<Tools: 'static, Outcome>(
        &mut self,
        work: &mut Sliced<Tools, Outcome>,
        reply: fn(Outcome) -> TesterReply,
    ) {
        while self.has_time() {
            match work.advance() {
                None => self.stop(None),
                Some(Slice::Working) => {}
                Some(Slice::NeedsPacks(names)) => self.stop(Some(TesterReply::NeedsPacks(names))),
                Some(Slice::Done(outcome)) => self.stop(Some(reply(outcome))),
            }
        }
    }

    pub fn compile_edits(&mut self, compiler: &mut Compiler) {
        while self.has_time() {
            match compiler.advance() {
                None => self.stop(None),
                Some(CompilerEvent::Working) => {}
                Some(CompilerEvent::NeedsPacks(names)) => {
                    self.stop(Some(TesterReply::NeedsPacks(names)));
                }
                Some(CompilerEvent::Done(outcome)) => {
                    self.stop(Some(TesterReply::Editing(EditReply::Compiled(outcome))));
                }
            }
        }
    }
}
