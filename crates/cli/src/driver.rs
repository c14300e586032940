//! Drives the [`Workflow`] with threads for workers, and no store.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;
use std::time::Instant;

use futures::executor::block_on;
use jarlab_worker::{Analyst, Service, Tester, TesterReply, TesterRequest};
use jarlab_workflow::{
    Command, Config, Effect, Event, Reply, Request, WorkerId, WorkerKind, WorkerNews, Workflow,
};

use crate::{code_runtime, runtime};

/// As much as a main thread usually has.
pub const STACK_BYTES: usize = 8 << 20;

pub struct Driver<T = Tester> {
    pub workflow: Workflow,
    new_tester: fn() -> T,
    /// A thread ends once its sender is gone.
    workers: BTreeMap<WorkerId, Sender<Request>>,
    outbox: Sender<Event>,
    events: Receiver<Event>,
}

fn seconds() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

pub fn new_tester() -> Tester {
    code_runtime::install_compiler();
    Tester::new(seconds, runtime::packs())
}

impl<T: Service<Request = TesterRequest, Reply = TesterReply> + 'static> Driver<T> {
    pub fn new(config: Config, new_tester: fn() -> T) -> Driver<T> {
        let (outbox, events) = mpsc::channel();
        Driver {
            workflow: Workflow::new(config),
            new_tester,
            workers: BTreeMap::new(),
            outbox,
            events,
        }
    }

    /// Sends the command, and then passes the workers' news on for as long as `is_busy`.
    pub fn run(&mut self, command: Command, mut is_busy: impl FnMut(&Workflow) -> bool) {
        self.handle(Event::Command(command));
        while is_busy(&self.workflow) {
            self.handle(
                self.events
                    .recv()
                    .expect("the driver has a sender of its own"),
            );
        }
    }

    fn handle(&mut self, event: Event) {
        for effect in self.workflow.handle(seconds(), event) {
            match effect {
                Effect::Start(worker, kind) => self.start(worker, kind),
                // A worker that has died takes no more requests, and its death is on its way here.
                Effect::Send(worker, request) => _ = self.workers[&worker].send(request),
                Effect::Supply(worker, packs) => self.fail(
                    worker,
                    format!(
                        "this program was built without {}; build it again with scripts/build",
                        packs.join(", ")
                    ),
                ),
                Effect::Stop(worker) => _ = self.workers.remove(&worker),
                // The rest concern a store or a page.
                _ => {}
            }
        }
    }

    fn fail(&self, worker: WorkerId, reason: String) {
        _ = self
            .outbox
            .send(Event::Worker(worker, WorkerNews::Failed(reason)));
    }

    fn start(&mut self, worker: WorkerId, kind: WorkerKind) {
        let ((requests, inbox), outbox) = (mpsc::channel(), self.outbox.clone());
        self.workers.insert(worker, requests);
        let new_tester = self.new_tester;
        let started = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || {
                let tell = |news| _ = outbox.send(Event::Worker(worker, news));
                let work = || match kind {
                    WorkerKind::Analyst => {
                        serve(Analyst::new(seconds), &inbox, Request::for_analyst, |it| {
                            tell(WorkerNews::Reply(Reply::Analyst(it.into())));
                        })
                    }
                    WorkerKind::Tester => serve(new_tester(), &inbox, Request::for_tester, |it| {
                        tell(WorkerNews::Reply(Reply::Tester(it.into())));
                    }),
                };
                if catch_unwind(AssertUnwindSafe(work)).is_err() {
                    tell(WorkerNews::Died);
                }
            });
        if let Err(error) = started {
            self.fail(worker, format!("cannot start a worker: {error}"));
        }
    }
}

fn serve<S: Service>(
    mut service: S,
    inbox: &Receiver<Request>,
    own: fn(Request) -> Option<S::Request>,
    reply: impl Fn(S::Reply),
) {
    loop {
        let request = match service.has_work() {
            true => inbox.try_recv(),
            false => inbox.recv().map_err(TryRecvError::from),
        };
        match request.map(own) {
            Ok(Some(request)) => block_on(service.receive(request))
                .into_iter()
                .for_each(&reply),
            Err(TryRecvError::Empty) => service.take_turn().into_iter().for_each(&reply),
            Ok(None) | Err(TryRecvError::Disconnected) => return,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use jarlab_fixtures::{Files, bundled_jars};
    use jarlab_worker::{Blob, File};
    use jarlab_workflow::{Project, ProjectCommand, Source};

    use super::*;

    static TASKS: AtomicU32 = AtomicU32::new(0);

    /// Crashes on the first test class, and on the first batch of mutants.
    struct Mortal(Tester);

    impl Service for Mortal {
        type Request = TesterRequest;
        type Reply = TesterReply;

        async fn receive(&mut self, request: TesterRequest) -> Option<TesterReply> {
            let bit = match request {
                TesterRequest::RunClass(_) => 1,
                TesterRequest::Judge(jarlab_engine::mutating::Task::Judge(_)) => 2,
                _ => 0,
            };
            if TASKS.fetch_or(bit, Ordering::SeqCst) & bit != bit {
                std::panic::resume_unwind(Box::new(()));
            }
            self.0.receive(request).await
        }

        fn has_work(&self) -> bool {
            self.0.has_work()
        }

        fn take_turn(&mut self) -> Vec<TesterReply> {
            self.0.take_turn()
        }
    }

    #[test]
    fn a_thread_that_crashes_is_replaced_and_changes_no_result() {
        let sources = Files::fixture("editing").with_tree("", &bundled_jars(&["junit4", "runner"]));
        let files = [File::new("meter.jar", Blob::of(sources.compile(&[]).zip()))];
        let results = || {
            let config = Config {
                workers: 1,
                analyses: false,
                with_tests: true,
                tab: None,
                repositories: Vec::new(),
                cache: None,
            };
            let mut driver = Driver::new(config, || Mortal(new_tester()));
            let source = Source::Separate(files.to_vec().into());
            driver.run(Command::Open(source), |it| it.opening().is_under_way());
            let is_running = |it: &Project| it.pipeline_step().is_some();
            driver.run(Command::Project(ProjectCommand::RunEverything), |it| {
                it.project().is_some_and(is_running)
            });
            let project = driver.workflow.project().unwrap();
            assert!(project.testing.phase.is_finished() && project.judging.phase.is_finished());
            (
                Vec::from_iter(project.testing.results.tests().cloned()),
                project.judging.verdicts(),
            )
        };
        let with_crashes = results();
        assert_eq!(TASKS.load(Ordering::SeqCst), 3);
        assert_eq!(with_crashes, results());
    }
}
