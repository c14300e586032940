//! A run of the project's tests. The pool's workers take in turn the test classes that the cache lacks.

use std::collections::VecDeque;
use std::sync::Arc;

use jarlab_engine::testing::{ClassReads, Event, Results, TestId, TestPlan, TestSettings};
use jarlab_store::{ResultCache, TestRun};
use jarlab_worker::{Inputs, Job, Plan, TesterReply, TesterRequest};

use super::{Listings, Phase};
use crate::host::Host;
use crate::pool::{Pool, PoolNews};

#[derive(Default)]
pub struct Testing {
    pub phase: Phase,
    pub results: Arc<Results>,
    /// Differs for every run. An index into the results holds for one run only.
    pub serial: u32,
    /// Counts the changes to this run's results.
    pub changes: u64,
    pub listings: Listings,
    /// The version of the edits that the results are about.
    pub(super) edits: String,
    /// Whether an edit has started a run that has not finished.
    pub(super) follows_edits: bool,
    /// Whether a run has finished that the stored project lacks.
    pub(super) is_unsaved: bool,
    /// The settings of a run that waits for [`Testing::go_on`].
    postponed: Option<TestSettings>,
    run: Option<ActiveRun>,
}

struct ActiveRun {
    pool: Pool,
    /// By seat.
    under_way: Vec<Option<ClassRun>>,
    waiting: VecDeque<ClassRun>,
    started_at: f64,
}

#[derive(Default)]
struct ClassRun {
    class: usize,
    running: Option<TestId>,
    /// How many of the class's tests have ended in this try, and in the best try so far.
    ended: usize,
    recorded: usize,
    /// Whether a worker has died on the class before.
    is_retry: bool,
}

impl Testing {
    /// The test classes that are running, each with its current test.
    pub fn under_way(&self) -> Vec<(usize, Option<TestId>)> {
        let classes = self.run.iter().flat_map(|it| &it.under_way).flatten();
        classes.map(|it| (it.class, it.running.clone())).collect()
    }

    /// Whether the results are whole, and those that these settings would give.
    pub fn is_up_to_date(&self, settings: &TestSettings) -> bool {
        self.phase.is_finished() && self.results.plan.settings == *settings
    }

    pub(super) fn blank(host: &Host) -> Testing {
        Testing {
            serial: host.number(),
            ..Testing::default()
        }
    }

    /// A run that starts with [`Testing::go_on`].
    pub(super) fn postponed(host: &Host, settings: TestSettings, edits: String) -> Testing {
        Testing {
            phase: Phase::Starting,
            edits,
            postponed: Some(settings),
            ..Testing::blank(host)
        }
    }

    pub(super) fn restored(host: &Host, run: TestRun) -> Testing {
        Testing {
            phase: Phase::Finished(run.seconds),
            results: run.results,
            edits: run.edits,
            ..Testing::blank(host)
        }
    }

    pub(super) fn is_postponed(&self) -> bool {
        self.postponed.is_some()
    }

    pub(super) fn go_on(&mut self, host: &Host, inputs: Inputs) {
        if let Some(settings) = self.postponed.take() {
            let mut pool = Pool::open(host, inputs, Job::Tests(settings));
            pool.ask_for_plan();
            self.run = Some(ActiveRun {
                pool,
                under_way: Vec::new(),
                waiting: VecDeque::new(),
                started_at: host.now(),
            });
        }
    }

    /// Results that are whole, or on their way, are to become those of these edits. Others are dropped.
    pub(super) fn take_edits(&mut self, host: &Host, edits: String, chosen: &TestSettings) {
        if self.edits == edits || self.phase == Phase::NotRun {
            return;
        }
        if !self.follows_edits && !self.phase.is_busy() && !self.phase.is_finished() {
            *self = Testing::blank(host);
            return;
        }
        let settings = match (&self.postponed, self.run.as_ref().map(|it| it.pool.job())) {
            (Some(settings), _) | (_, Some(Job::Tests(settings))) => settings,
            _ if self.results.plan.classes.is_empty() => chosen,
            _ => &self.results.plan.settings,
        };
        *self = Testing::postponed(host, settings.clone(), edits);
        self.follows_edits = true;
    }

    /// Ends the workers too, which gives their memory back.
    pub(super) fn end(&mut self, phase: Phase) {
        (self.phase, self.run, self.postponed) = (phase, None, None);
        self.changes += 1;
    }

    pub(super) fn advance(&mut self, host: &Host, cache: &mut ResultCache) {
        while let Some(news) = self.run.as_mut().and_then(|it| it.pool.take_news()) {
            match news {
                PoolNews::Reply(_, TesterReply::Planned(Plan::Tests(plan))) => {
                    self.begin(*plan, cache);
                }
                PoolNews::Reply(seat, TesterReply::Events(events, reads)) => {
                    self.record(seat, events, reads, host.caches().then_some(cache));
                }
                PoolNews::Reply(..) => {}
                PoolNews::Replaced { seat, was_ready } => self.take_back(seat, was_ready),
                PoolNews::Stopped(reason) => self.end(Phase::Stopped(reason)),
            }
            self.changes += 1;
            self.hand_out(host);
        }
    }

    fn begin(&mut self, plan: TestPlan, cache: &ResultCache) {
        let Some(run) = &mut self.run else { return };
        let results = cache.test_run(plan);
        let lacking = (0..results.plan.classes.len()).filter(|&it| !results.has_ended(it));
        run.waiting.extend(lacking.map(|class| ClassRun {
            class,
            ..ClassRun::default()
        }));
        run.pool.fill(run.waiting.len());
        run.under_way.resize_with(run.pool.size(), || None);
        (self.results, self.phase) = (results.into(), Phase::Running);
    }

    fn record(
        &mut self,
        seat: usize,
        events: Vec<Event>,
        reads: Option<ClassReads>,
        cache: Option<&mut ResultCache>,
    ) {
        let Some(run) = &mut self.run else { return };
        let Some(own) = run.under_way.get_mut(seat).and_then(Option::as_mut) else {
            return;
        };
        let results = Arc::make_mut(&mut self.results);
        for event in events {
            match event {
                Event::Started(test) => own.running = Some(test),
                Event::Ended(_) => {
                    (own.running, own.ended) = (None, own.ended + 1);
                    // The machine is deterministic, so a second try repeats the tests that the first one ended.
                    if own.ended > own.recorded {
                        own.recorded = own.ended;
                        results.add(own.class, event);
                    }
                }
                event => results.add(own.class, event),
            }
        }
        if results.has_ended(own.class) {
            if let Some(reads) = reads {
                if let Some(cache) = cache {
                    cache.add_test_class(results, own.class, &reads);
                }
                results.set_phase_reads(own.class, reads.phases);
            }
            run.under_way[seat] = None;
            run.pool.note_ended_task();
        }
    }

    /// A class whose worker has died gets one more try. After that, the test that was running is to blame.
    fn take_back(&mut self, seat: usize, is_to_blame: bool) {
        let Some(run) = &mut self.run else { return };
        match run.under_way.get_mut(seat).and_then(Option::take) {
            Some(own) if own.is_retry && is_to_blame => {
                let running = own.running.filter(|_| own.ended == own.recorded);
                Arc::make_mut(&mut self.results).abandon(own.class, running);
                run.pool.note_ended_task();
            }
            Some(own) => run.waiting.push_front(ClassRun {
                running: None,
                ended: 0,
                is_retry: own.is_retry || is_to_blame,
                ..own
            }),
            None => {}
        }
    }

    fn hand_out(&mut self, host: &Host) {
        let Some(run) = self.run.as_mut().filter(|_| self.phase == Phase::Running) else {
            return;
        };
        for (seat, own) in run.under_way.iter_mut().enumerate() {
            if own.is_none()
                && let Some(next) = run.waiting.pop_front()
            {
                run.pool.send(seat, TesterRequest::RunClass(next.class));
                *own = Some(next);
            }
        }
        if run.under_way.iter().all(Option::is_none) {
            let seconds = host.now() - run.started_at;
            (self.is_unsaved, self.follows_edits) = (true, false);
            self.end(Phase::Finished(seconds));
        }
    }
}
