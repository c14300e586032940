//! The worker that runs Java on a virtual machine of its own: test classes, the tests on mutants, or the compiler.

mod hand_ins;
mod messages;
mod turn;

use jarlab_engine::compiling::{Build, open_build, refusal_among};
use jarlab_engine::editing::{Compiler, download, maven_project};
use jarlab_engine::grading::{Grade, Grader};
use jarlab_engine::mutating::{Catalogue, Judge, Report, Task, open_catalogue, open_judge};
use jarlab_engine::stubbing::{StepRun, Stepper};
use jarlab_engine::suggesting::{Suggester, Suggestion};
use jarlab_engine::testing::{Packs, Runner, TestPlan, open_suite};
use jarlab_engine::{Download, EngineError, InputFile, Sliced};

pub use messages::{
    EditReply, EditRequest, Job, MutantAnswer, MutantQuestion, Plan, TesterReply, TesterRequest,
};

use crate::file::{read_all, read_documents};
use crate::{Clock, Fallible, File, Inputs, Service};
use turn::Turn;

pub struct Tester {
    clock: Clock,
    packs: Packs,
    /// `None` if the opening was refused.
    tool: Option<Tool>,
    is_running: bool,
}

enum Tool {
    Runner(Box<Runner>),
    Catalogue(Box<Catalogue>),
    Judge(Box<Judge>),
    Build(Box<Build>),
    Compiler(Box<Compiler>),
    Suggester(Sliced<Suggester, Vec<Suggestion>>),
    Stepper(Sliced<Stepper, Result<StepRun, String>>),
    Grader(Sliced<Grader, Grade>),
}

impl Tester {
    /// The tester asks for any pack of the Java runtime that `packs` lacks.
    pub fn new(clock: Clock, packs: Packs) -> Tester {
        Tester {
            clock,
            packs,
            tool: None,
            is_running: false,
        }
    }

    fn answer(&mut self, request: TesterRequest) -> Fallible<Option<TesterReply>> {
        match (request, &mut self.tool) {
            (TesterRequest::Open(inputs, job), tool) => {
                let opened = tool.insert(Tool::open(*inputs, *job, self.packs.clone())?);
                self.is_running = matches!(opened, Tool::Build(_));
                return Ok(Some(TesterReply::Ready));
            }
            (TesterRequest::Renew(inputs, settings), Some(Tool::Judge(judge))) => {
                judge.renew(open_suite(&inputs.read()?, &inputs.roles, *settings)?);
                return Ok(Some(TesterReply::Ready));
            }
            (TesterRequest::Plan, Some(tool)) => return Ok(tool.plan().map(TesterReply::Planned)),
            (TesterRequest::List(class), Some(Tool::Runner(runner))) => {
                return Ok(Some(TesterReply::Listed(
                    class,
                    runner.suite.listing(class),
                )));
            }
            (TesterRequest::Ask(question), Some(Tool::Catalogue(catalogue))) => {
                let answer = about_mutants(catalogue, question);
                return Ok(Some(TesterReply::Answered(answer.into())));
            }
            (TesterRequest::Edit(request), Some(Tool::Compiler(compiler))) => {
                if let Some(reply) = about_edits(compiler, request) {
                    return Ok(Some(TesterReply::Editing(reply)));
                }
            }
            (TesterRequest::WarmUp(class), Some(Tool::Judge(judge))) => {
                match judge.suite().classes.iter().position(|it| it.name == class) {
                    Some(class) => judge.start(Task::Survey(class)),
                    None => return Ok(Some(TesterReply::Reports(vec![Report::Done]))),
                }
            }
            (TesterRequest::RunClass(class), Some(Tool::Runner(runner))) => runner.start(class),
            (TesterRequest::Judge(task), Some(Tool::Judge(judge))) => judge.start(task),
            (TesterRequest::Suggest(wishes), Some(Tool::Suggester(suggester))) => {
                suggester.start(async move |it: &mut Suggester| it.suggest(&wishes).await);
            }
            (TesterRequest::RunStep(request), Some(Tool::Stepper(stepper))) => {
                stepper.start(async move |it: &mut Stepper| it.run(&request).await);
            }
            (TesterRequest::Grade(hand_in), Some(Tool::Grader(grader))) => {
                grader.start(
                    async move |it: &mut Grader| match hand_ins::read(&hand_in) {
                        Ok((hand_in, edited)) => it.grade(&hand_in, &edited).await,
                        Err(problem) => Grade::of_problem(hand_in.name, problem.to_string()),
                    },
                );
            }
            (TesterRequest::ProjectOf(hand_in), Some(Tool::Grader(grader))) => {
                let grader = grader.tools().ok_or("A hand-in is being graded.")?;
                let read = hand_ins::read(&hand_in).map_err(|it| it.to_string());
                let files = read.and_then(|(hand_in, edited)| grader.project_of(&hand_in, &edited));
                let files = files.map(|it| it.into_iter().map(File::from).collect());
                return Ok(Some(TesterReply::StudentsProject(files)));
            }
            (TesterRequest::Packs(packs), Some(tool)) => {
                read_all(&packs)?.into_iter().for_each(|it| tool.supply(it));
            }
            // The opening was refused, and the refusal has been sent.
            _ => return Ok(None),
        }
        self.is_running = true;
        Ok(None)
    }
}

impl Tool {
    fn open(inputs: Inputs, job: Job, packs: Packs) -> Fallible<Tool> {
        let (files, roles) = (inputs.read()?, inputs.roles);
        if job != Job::Editing && refusal_among(&files).is_some() {
            return Err("The application does not compile. Mend it under Code.".into());
        }
        Ok(match job {
            Job::Tests(settings) => {
                Tool::Runner(Runner::new(open_suite(&files, &roles, settings)?, packs).into())
            }
            Job::Catalogue(settings) => {
                Tool::Catalogue(open_catalogue(&files, &roles, &settings)?.into())
            }
            Job::Judging(mutants, tests) => {
                Tool::Judge(open_judge(&files, &roles, &mutants, tests, packs)?.into())
            }
            Job::Build { with_tests } => {
                let build = open_build(&files, &roles, with_tests, packs)?;
                Tool::Build(build.ok_or("There is nothing to compile.")?.into())
            }
            Job::Editing => Tool::Compiler(Compiler::open(files, roles, packs)?.into()),
            Job::Grading(choices, exercise) => Tool::Grader(Grader::open(
                &files,
                *choices,
                exercise.map(|it| *it),
                packs,
                Box::new(jarlab_store::ResultCache::default()),
            )?),
            Job::Stepping(tests) => Tool::Stepper(Stepper::open(&files, &roles, tests, packs)?),
            Job::Suggesting(mutants, tests) => {
                Tool::Suggester(Suggester::open(&files, &roles, (&mutants, tests), packs)?)
            }
        })
    }

    fn plan(&self) -> Option<Plan> {
        Some(match self {
            Tool::Runner(runner) => Plan::Tests(TestPlan::of(&runner.suite).into()),
            Tool::Catalogue(catalogue) => Plan::Catalogue(catalogue.list.clone().into()),
            Tool::Judge(judge) => Plan::Judging(judge.plan().into()),
            Tool::Compiler(it) => Plan::Editing(it.sources.list()),
            Tool::Grader(grader) => Plan::Catalogue(grader.tools()?.mutants.clone()),
            Tool::Build(_) | Tool::Suggester(_) | Tool::Stepper(_) => return None,
        })
    }

    fn supply(&mut self, pack: InputFile) {
        match self {
            Tool::Runner(runner) => runner.supply(&pack.path, pack.bytes),
            Tool::Judge(judge) => judge.supply(&pack.path, pack.bytes),
            Tool::Build(build) => build.supply(&pack.path, pack.bytes),
            Tool::Compiler(compiler) => compiler.supply(pack),
            Tool::Suggester(suggester) => suggester.supply(pack),
            Tool::Stepper(stepper) => stepper.supply(pack),
            Tool::Grader(grader) => grader.supply(pack),
            Tool::Catalogue(_) => {}
        }
    }
}

fn about_mutants(catalogue: &Catalogue, question: MutantQuestion) -> MutantAnswer {
    match question {
        MutantQuestion::Diff(mutant) => MutantAnswer::Diff(mutant, catalogue.diff(mutant)),
        MutantQuestion::Partitions(class) => {
            MutantAnswer::Partitions(class, catalogue.partitions(class))
        }
        MutantQuestion::Jar(mutant) => MutantAnswer::Exported(Ok(File::from(Download {
            name: format!("mutant-{}.jar", catalogue.list.mutant(mutant).id),
            bytes: catalogue.jar(mutant),
        }))),
        MutantQuestion::Export(format, documents) => {
            MutantAnswer::Exported(read_documents(&documents).and_then(|documents| {
                let file = jarlab_store::export_verdicts(format, catalogue, &documents);
                file.map(File::from).map_err(|error| error.to_string())
            }))
        }
    }
}

/// `None` if the answer takes work.
fn about_edits(compiler: &mut Compiler, request: EditRequest) -> Option<EditReply> {
    let sources = &compiler.sources;
    let exported = |file: Result<Download, EngineError>| {
        EditReply::Exported(file.map(File::from).map_err(|it| it.to_string()))
    };
    Some(match request {
        EditRequest::Open(choice, edited) => EditReply::Opened(sources.choose(choice, &edited)),
        EditRequest::Locate(test, applied) => {
            let lines = sources.failing_lines(&test, &applied);
            EditReply::Located(test, lines)
        }
        EditRequest::Download(drafts) => exported(download(&drafts, sources)),
        EditRequest::DownloadForMaven(title, drafts) => {
            exported(maven_project(&title, sources, &drafts))
        }
        EditRequest::Compile(drafts, earlier) => {
            compiler.start(drafts, earlier);
            return None;
        }
    })
}

impl Service for Tester {
    type Request = TesterRequest;
    type Reply = TesterReply;

    async fn receive(&mut self, request: TesterRequest) -> Option<TesterReply> {
        let answer = self.answer(request);
        answer.unwrap_or_else(|error| Some(TesterReply::Refused(error.to_string())))
    }

    fn has_work(&self) -> bool {
        self.is_running
    }

    fn take_turn(&mut self) -> Vec<TesterReply> {
        let mut turn = Turn::new(self.clock);
        match &mut self.tool {
            Some(Tool::Runner(runner)) => turn.run_tests(runner),
            Some(Tool::Judge(judge)) => turn.judge(judge),
            Some(Tool::Build(build)) => turn.build(build),
            Some(Tool::Compiler(compiler)) => turn.compile_edits(compiler),
            Some(Tool::Suggester(suggester)) => turn.work(suggester, TesterReply::Suggested),
            Some(Tool::Stepper(stepper)) => {
                turn.work(stepper, |it| TesterReply::Stepped(it.into()))
            }
            Some(Tool::Grader(grader)) => turn.work(grader, |it| TesterReply::Graded(it.into())),
            Some(Tool::Catalogue(_)) | None => turn.stop(None),
        }
        self.is_running = turn.goes_on();
        turn.into_replies()
    }
}
