//! A worker that runs Java on a virtual machine of its own: test classes, the tests on mutants, or the compiler.
//! Opened without tests, it answers questions about the mutants.

#[cfg(target_arch = "wasm32")]
mod allocator;
mod editing;
mod function_table;

use jarlab_engine::compiling::{Build, BuildEvent, open_build};
use jarlab_engine::editing::Compiler;
use jarlab_engine::keeping::export_verdicts;
use jarlab_engine::mutating::{
    Catalogue, Judge, MutationExport, Report, open_catalogue, open_judge,
};
use jarlab_engine::testing::{Event, Packs, Runner, TestPlan, open_suite};
use jarlab_web::serving::{Service, offer, read_all, read_documents, seconds, serve};
use jarlab_web::{Answer, EditReply, Question, TestMessage, TestReply, decode_reply};
use wasm_bindgen::UnwrapThrowExt;

use editing::read_edited;

/// The events of one turn go to the page together.
const TURN_SECONDS: f64 = 0.05;

#[derive(Default)]
enum Opened {
    #[default]
    Nothing,
    Suite(Box<Runner>),
    Catalogue(Box<Catalogue>),
    Judge(Box<Judge>),
    Build(Box<Build>),
    Compiler(Box<Compiler>),
}

#[derive(Default)]
struct Tester {
    opened: Opened,
    is_running: bool,
}

fn main() {
    function_table::install_compiler().unwrap_throw();
    serve(Tester::default());
}

impl Tester {
    fn try_receive(
        &mut self,
        message: TestMessage,
    ) -> Result<Option<TestReply>, Box<dyn std::error::Error>> {
        match (message, &mut self.opened) {
            (TestMessage::Open(files, roles, settings), opened) => {
                let suite = open_suite(&read_edited(files)?, &roles, settings)?;
                *opened = Opened::Suite(Runner::new(suite, Packs::default()).into());
            }
            (TestMessage::OpenCatalogue(files, roles, settings), opened) => {
                let catalogue = open_catalogue(&read_edited(files)?, &roles, &settings)?;
                *opened = Opened::Catalogue(catalogue.into());
            }
            (TestMessage::OpenJudge(files, roles, mutants, tests), opened) => {
                let files = read_edited(files)?;
                let judge = open_judge(&files, &roles, &mutants, tests, Packs::default())?;
                *opened = Opened::Judge(judge.into());
            }
            (TestMessage::OpenBuild(files, roles), opened) => {
                let build = open_build(&read_all(files)?, &roles, true, Packs::default())?;
                *opened = Opened::Build(build.ok_or("There is nothing to compile.")?.into());
                self.is_running = true;
            }
            (TestMessage::OpenCompiler(files, roles), opened) => {
                let compiler = Compiler::open(read_all(files)?, roles, Packs::default())?;
                *opened = Opened::Compiler(compiler.into());
            }
            (TestMessage::Edit(request), Opened::Compiler(compiler)) => {
                let reply = editing::handle(compiler, decode_reply(&request)?);
                self.is_running |= reply.is_none();
                return Ok(reply.map(TestReply::Editing));
            }
            (TestMessage::Rehearse(class), Opened::Judge(judge)) => {
                self.is_running = editing::rehearse(judge, &class);
                return Ok((!self.is_running).then(|| TestReply::Reports(vec![Report::Done])));
            }
            (TestMessage::Renew(files, roles, settings), Opened::Judge(judge)) => {
                let suite = open_suite(&read_edited(files)?, &roles, settings)?;
                let reply = TestReply::Renewed(suite.classes.clone(), suite.notes.clone());
                judge.renew(suite);
                return Ok(Some(reply));
            }
            (TestMessage::Plan, opened) => return Ok(opened.plan()),
            (TestMessage::List(class), Opened::Suite(runner)) => {
                return Ok(Some(TestReply::Listed(class, runner.suite.listing(class))));
            }
            (TestMessage::Ask(question), Opened::Catalogue(catalogue)) => {
                let answer = answer(catalogue, question);
                return Ok(Some(TestReply::Answered(answer.into())));
            }
            (TestMessage::Run(class), Opened::Suite(runner)) => {
                runner.start(class);
                self.is_running = true;
            }
            (TestMessage::Judge(task), Opened::Judge(judge)) => {
                judge.start(decode_reply(&task)?);
                self.is_running = true;
            }
            (TestMessage::Packs(packs), opened) => {
                for pack in read_all(packs)? {
                    match opened {
                        Opened::Suite(runner) => runner.supply(&pack.path, pack.bytes),
                        Opened::Judge(judge) => judge.supply(&pack.path, pack.bytes),
                        Opened::Build(build) => build.supply(&pack.path, pack.bytes),
                        Opened::Compiler(compiler) => compiler.supply(pack),
                        Opened::Nothing | Opened::Catalogue(_) => {}
                    }
                }
                self.is_running = true;
            }
            // The opening was refused, and the page has been told.
            _ => {}
        }
        Ok(None)
    }
}

impl Opened {
    fn plan(&self) -> Option<TestReply> {
        Some(match self {
            Opened::Nothing | Opened::Build(_) => return None,
            Opened::Suite(runner) => TestReply::Planned(TestPlan::of(&runner.suite).into()),
            Opened::Catalogue(catalogue) => TestReply::Catalogued(catalogue.list.clone()),
            Opened::Compiler(it) => TestReply::Editing(EditReply::Listed(
                it.inventory.files(),
                it.inventory.digests(),
            )),
            Opened::Judge(judge) => TestReply::PlannedJudging(judge.plan().into()),
        })
    }
}

fn answer(catalogue: &Catalogue, question: Question) -> Answer {
    match question {
        Question::Diff(mutant) => Answer::Diff(catalogue.diff(mutant)),
        Question::Partitions(class) => Answer::Partitions(catalogue.partitions(class)),
        Question::Jar(mutant) => Answer::Jar(catalogue.jar(mutant)),
        Question::Export(format, documents) => {
            Answer::Offered(read_documents(documents).and_then(|documents| {
                let file = export_verdicts(MutationExport::ALL[format], catalogue, &documents);
                offer(file.map_err(|error| error.to_string())?)
            }))
        }
    }
}

/// What one turn has to tell, and whether there is more to do after it.
fn gather<T>(
    mut advance: impl FnMut() -> Option<T>,
    is_news: impl Fn(&T) -> bool,
    is_last: impl Fn(&T) -> bool,
) -> (Option<Vec<T>>, bool) {
    let (until, mut news, mut goes_on) = (seconds() + TURN_SECONDS, Vec::new(), true);
    while goes_on && seconds() < until {
        let step = advance();
        goes_on = step.as_ref().is_some_and(|step| !is_last(step));
        news.extend(step.filter(&is_news));
    }
    ((!news.is_empty()).then_some(news), goes_on)
}

impl Service for Tester {
    type Message = TestMessage;
    type Reply = TestReply;

    fn receive(&mut self, message: TestMessage) -> Option<TestReply> {
        self.try_receive(message)
            .unwrap_or_else(|refusal| Some(TestReply::Refused(refusal.to_string())))
    }

    fn has_work(&self) -> bool {
        self.is_running
    }

    fn take_turn(&mut self) -> Option<TestReply> {
        let (reply, goes_on) = match &mut self.opened {
            Opened::Suite(runner) => {
                let (events, goes_on) = gather(
                    || runner.advance(),
                    |event| *event != Event::Working,
                    |event| matches!(event, Event::NeedsPacks(_) | Event::ClassEnded(_)),
                );
                (events.map(TestReply::Events), goes_on)
            }
            Opened::Judge(judge) => {
                let (reports, goes_on) = gather(
                    || judge.advance(),
                    |report| !matches!(report, Report::Working),
                    |it| {
                        matches!(
                            it,
                            Report::NeedsPacks(_) | Report::Refused(_) | Report::Done
                        )
                    },
                );
                (reports.map(TestReply::Reports), goes_on)
            }
            Opened::Build(build) => {
                let is_last = |it: &BuildEvent| !matches!(it, BuildEvent::Progress(..));
                let (events, goes_on) = gather(|| build.advance(), |_| true, is_last);
                let latest = events.and_then(|mut it| it.pop());
                (latest.map(TestReply::Building), goes_on)
            }
            Opened::Compiler(compiler) => {
                let (events, goes_on) =
                    gather(|| compiler.advance(), editing::is_news, editing::is_news);
                let event = events.and_then(|mut it| it.pop());
                (
                    event.map(EditReply::Compiling).map(TestReply::Editing),
                    goes_on,
                )
            }
            Opened::Nothing | Opened::Catalogue(_) => (None, false),
        };
        self.is_running = goes_on;
        reply
    }
}
