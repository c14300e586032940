//! Real workers behind the real wire. Java is slow to start, so each opening's tester stays for all tests, and no request runs twice.

use std::cell::Cell;
use std::collections::{HashMap, VecDeque};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;

use futures::executor::block_on;
use jarlab_engine::testing::Packs;
use jarlab_fixtures::runtime_pack;
use jarlab_worker::wire::{self, Attachment};
use jarlab_worker::{Analyst, Blob, File, Job, Service, Tester, TesterReply, TesterRequest};
use jarlab_workflow::{Reply, Request, WorkerKind};

type Encoded = (Vec<u8>, Vec<Attachment>);
type RealTester = Sender<(Encoded, Sender<Vec<Encoded>>)>;

static TESTERS: LazyLock<Mutex<HashMap<Vec<u8>, Arc<RealTester>>>> = LazyLock::new(Mutex::default);

/// Ticks with each reading, so that a worker's turns are the same on any machine.
fn clock() -> f64 {
    thread_local!(static TICKS: Cell<f64> = const { Cell::new(0.0) });
    TICKS.replace(TICKS.get() + 0.005)
}

pub struct Worker {
    analyst: Option<Analyst>,
    tester: Option<(Arc<RealTester>, Job)>,
    pub requests: VecDeque<Request>,
    replies: VecDeque<Reply>,
}

impl Worker {
    pub fn new(kind: WorkerKind) -> Worker {
        Worker {
            analyst: (kind == WorkerKind::Analyst).then(|| Analyst::new(clock)),
            tester: None,
            requests: VecDeque::new(),
            replies: VecDeque::new(),
        }
    }

    pub fn is_busy(&self) -> bool {
        !self.requests.is_empty()
            || !self.replies.is_empty()
            || self.analyst.as_ref().is_some_and(Analyst::has_work)
    }

    /// The request that the next step takes up.
    pub fn next_request(&self) -> Option<&Request> {
        self.requests.front().filter(|_| self.replies.is_empty())
    }

    /// Does a little work, and perhaps gives a reply.
    pub fn step(&mut self) -> Option<Reply> {
        if let Some(reply) = self.replies.pop_front() {
            return Some(reply);
        }
        let replies = match (self.requests.pop_front(), &mut self.analyst) {
            (Some(Request::Analyst(request)), Some(analyst)) => {
                Vec::from_iter(block_on(analyst.receive(across(&request))))
            }
            (None, Some(analyst)) => analyst.take_turn(),
            (request, _) => {
                self.ask_tester(request?.for_tester().unwrap());
                return None;
            }
        };
        self.replies
            .extend(replies.iter().map(|it| Reply::Analyst(across(it))));
        None
    }

    fn ask_tester(&mut self, request: TesterRequest) {
        let request = match (request, &self.tester) {
            (TesterRequest::Renew(inputs, _), Some((_, job))) => {
                TesterRequest::Open(inputs, job.clone().into())
            }
            (request, _) => request,
        };
        let encoded = wire::encode(&request);
        if let TesterRequest::Open(_, job) = request {
            let tester = TESTERS
                .lock()
                .unwrap()
                .entry(key_of(&encoded))
                .or_insert_with(start_tester)
                .clone();
            self.tester = Some((tester, *job));
        }
        let (answer, replies) = mpsc::channel();
        self.tester
            .as_ref()
            .unwrap()
            .0
            .send((encoded, answer))
            .unwrap();
        let decode = |(bytes, attachments): Encoded| {
            Reply::Tester(wire::decode(&bytes, attachments).unwrap())
        };
        self.replies
            .extend(replies.recv().unwrap().into_iter().map(decode));
    }
}

fn across<M: serde::de::DeserializeOwned>(message: &impl serde::Serialize) -> M {
    let (bytes, attachments) = wire::encode(message);
    wire::decode(&bytes, attachments).unwrap()
}

fn key_of((bytes, attachments): &Encoded) -> Vec<u8> {
    let mut key = bytes.clone();
    for attachment in attachments {
        if let Attachment::Blob(blob) = attachment {
            key.extend(blob.bytes().unwrap());
        }
    }
    key
}

fn start_tester() -> Arc<RealTester> {
    let (sender, requests): (RealTester, _) = mpsc::channel();
    thread::spawn(move || {
        let (mut tester, mut known) = (Tester::new(clock, Packs::default()), HashMap::new());
        for (request, answer) in requests {
            let replies = known.entry(key_of(&request)).or_insert_with(|| {
                replies_to(&mut tester, wire::decode(&request.0, request.1).unwrap())
            });
            _ = answer.send(Vec::clone(replies));
        }
    });
    sender.into()
}

fn replies_to(tester: &mut Tester, request: TesterRequest) -> Vec<Encoded> {
    let mut replies = Vec::from_iter(block_on(tester.receive(request)));
    while tester.has_work() {
        for reply in tester.take_turn() {
            match reply {
                TesterReply::NeedsPacks(names) => {
                    let packs = names
                        .iter()
                        .map(|name| File::new(name, Blob::of(runtime_pack(name))));
                    block_on(tester.receive(TesterRequest::Packs(packs.collect())));
                }
                TesterReply::Events(events, footprint) => {
                    // One event to a reply, so that a worker can die between any two.
                    let last = events.len() - 1;
                    let single = |(index, event)| {
                        TesterReply::Events(
                            vec![event],
                            footprint.clone().filter(|_| index == last),
                        )
                    };
                    replies.extend(events.into_iter().enumerate().map(single));
                }
                reply => replies.push(reply),
            }
        }
    }
    replies.iter().map(wire::encode).collect()
}
