//! A worker that runs the test classes that the page hands it, on a virtual machine of its own.

use jarlab_engine::testing::{Event, Packs, Runner, TestPlan, open_suite};
use jarlab_web::serving::{Service, read_all, seconds, serve};
use jarlab_web::{TestMessage, TestReply};

/// The events of one turn go to the page together.
const TURN_SECONDS: f64 = 0.05;

#[derive(Default)]
struct Tester {
    runner: Option<Runner>,
    is_running: bool,
}

fn main() {
    serve(Tester::default());
}

impl Tester {
    fn try_receive(&mut self, message: TestMessage) -> Result<Option<TestReply>, String> {
        match (message, &mut self.runner) {
            (TestMessage::Open(files, roles, settings), runner) => {
                let suite = open_suite(&read_all(files)?, &roles, settings)
                    .map_err(|refusal| refusal.to_string())?;
                *runner = Some(Runner::new(suite, Packs::default()));
            }
            (_, None) => {}
            (TestMessage::Plan, Some(runner)) => {
                return Ok(Some(TestReply::Planned(TestPlan::of(&runner.suite).into())));
            }
            (TestMessage::List(class), Some(runner)) => {
                return Ok(Some(TestReply::Listed(class, runner.suite.listing(class))));
            }
            (TestMessage::Run(class), Some(runner)) => {
                runner.start(class);
                self.is_running = true;
            }
            (TestMessage::Packs(packs), Some(runner)) => {
                read_all(packs)?
                    .into_iter()
                    .for_each(|pack| runner.supply(&pack.path, pack.bytes));
                self.is_running = true;
            }
        }
        Ok(None)
    }
}

impl Service for Tester {
    type Message = TestMessage;
    type Reply = TestReply;

    fn receive(&mut self, message: TestMessage) -> Option<TestReply> {
        self.try_receive(message)
            .unwrap_or_else(|refusal| Some(TestReply::Refused(refusal)))
    }

    fn has_work(&self) -> bool {
        self.is_running
    }

    fn take_turn(&mut self) -> Option<TestReply> {
        let (runner, until) = (self.runner.as_mut()?, seconds() + TURN_SECONDS);
        let mut events = Vec::new();
        while self.is_running && seconds() < until {
            let event = runner.advance();
            self.is_running = !matches!(
                event,
                None | Some(Event::NeedsPacks(_) | Event::ClassEnded(_))
            );
            events.extend(event.filter(|event| *event != Event::Working));
        }
        (!events.is_empty()).then_some(TestReply::Events(events))
    }
}
