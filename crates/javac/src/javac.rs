//! Runs javac on a machine, in slices.

use bytes::Bytes;
use jarlab_jvm::{CORE_PACK, MAX_HEAP_BYTES, Packs, Stop, Vm};
use jarlab_program::bundled::LOMBOK;

use crate::bundled::{self, Bundled, JUNIT_PACKS};
use crate::run::CompilerRun;
use crate::{ClassPath, Diagnostic, Options, Processors};

/// The JDK's module, and the classes that drive it.
const COMPILER_PACK: &str = "jdk.compiler";
const JAVAC_PACK: &str = "javac";
/// Where the second has its classes.
const JAVAC_FOLDER: &str = "/jdk/tools/javac";
/// The API of each release.
const RELEASES_PACK: &str = "releases";

const SLICE_STEPS: u64 = 1_000_000;
/// A job may take many minutes. Nested generic calls can take javac for ever.
const JOB_STEPS: u64 = 50_000_000_000;
/// A machine never gives back all that a loaded class or a mounted file takes.
const MAX_JOBS_WITH_PROCESSORS: u32 = 16;

pub(crate) const BUILD_ELSEWHERE: &str =
    "Build the project with its own tools, and open its folder.";

#[derive(Clone, Debug)]
pub struct Source {
    pub place: String,
    pub bytes: Bytes,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub sources: Vec<Source>,
    pub options: Options,
    /// The class path, which the bundled libraries follow.
    pub class_path: ClassPath,
    pub processors: Processors,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CompiledClass {
    /// The class's name, with slashes.
    pub name: String,
    pub bytes: Bytes,
    /// For a class that an annotation processor wrote, the place of the source that led to it.
    pub generated_for: Option<String>,
}

/// Has files or errors, never both.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    pub classes: Vec<CompiledClass>,
    /// What annotation processors have written, by path.
    pub sources: Vec<(String, Bytes)>,
    pub resources: Vec<(String, Bytes)>,
    pub errors: Vec<Diagnostic>,
    /// Notes on the processors that had to be left out.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Working,
    /// Answer with [`Javac::supply`] for each.
    NeedsPacks(Vec<String>),
    Done(Output),
}

/// The compiler, whose machine stays from one job to the next, which makes later ones quicker.
pub struct Javac {
    packs: Packs,
    machine: Option<Machine>,
    /// Or the output of a job that needs no javac.
    run: Option<Result<CompilerRun, Output>>,
}

struct Machine {
    vm: Vm,
    bundled: Bundled,
    /// What javac has asked, while the answer waits for a pack.
    question: Option<Vec<String>>,
    has_releases: bool,
    jobs: u32,
    jobs_with_processors: u32,
}

enum Step {
    Working,
    NeedsPacks(Vec<String>),
    /// javac has come to an end, with or without errors.
    Ended,
}

impl Javac {
    pub fn new(packs: Packs) -> Javac {
        Javac {
            packs,
            machine: None,
            run: None,
        }
    }

    pub fn supply(&mut self, pack: &str, bytes: Bytes) {
        self.packs.insert(pack, bytes);
    }

    /// Abandons the job before it, and with that the machine, if it has not ended.
    pub fn start(&mut self, job: Job) {
        let is_abandoned = self.run.is_some();
        (self.machine)
            .take_if(|it| is_abandoned || it.jobs_with_processors >= MAX_JOBS_WITH_PROCESSORS);
        self.run = Some(CompilerRun::new(job));
    }

    /// How many sources of the job have a class by now.
    pub(crate) fn translated(&self) -> usize {
        let run = self.run.iter().flatten().next();
        run.map_or(0, |run| run.attempt.translated.len())
    }

    /// Returns `None` once the job is done.
    pub fn advance(&mut self) -> Option<Event> {
        let mut run = match self.run.take()? {
            Ok(run) => run,
            Err(output) => return Some(Event::Done(output)),
        };
        let (event, output) = match self.work(&mut run) {
            Ok(Step::Working) => (Event::Working, None),
            Ok(Step::NeedsPacks(names)) => (Event::NeedsPacks(names), None),
            Ok(Step::Ended) => (Event::Working, run.conclude(None)),
            Err(cause) => {
                self.machine = None;
                (Event::Working, run.conclude(Some(cause)))
            }
        };
        if output.is_none() {
            self.run = Some(Ok(run));
        }
        Some(output.map_or(event, Event::Done))
    }

    fn work(&mut self, run: &mut CompilerRun) -> Result<Step, String> {
        let Some(machine) = &mut self.machine else {
            let needed = [CORE_PACK, COMPILER_PACK, JAVAC_PACK]
                .into_iter()
                .chain(JUNIT_PACKS);
            if let Some(step) = lacking(&self.packs, needed) {
                return Ok(step);
            }
            self.machine = Some(Machine::boot(&self.packs)?);
            return Ok(Step::Working);
        };
        let stop = match machine.question.take() {
            Some(question) => Stop::HostCall(question),
            None => machine.vm.run(SLICE_STEPS),
        };
        match stop {
            Stop::Paused => Ok(Step::Working),
            Stop::NeedsPack(name) => match self.packs.get(&name) {
                Some(pack) => (machine.vm.supply_pack(&name, pack))
                    .map(|()| Step::Working)
                    .map_err(|it| it.to_string()),
                None => Ok(Step::NeedsPacks(vec![name])),
            },
            Stop::HostCall(question) => {
                let words: Vec<_> = question.iter().map(String::as_str).collect();
                let step = machine.answer(&words, run, &self.packs)?;
                if let Step::NeedsPacks(_) = step {
                    machine.question = Some(question);
                }
                Ok(step)
            }
            Stop::OverBudget | Stop::Deadlock => {
                Err("The compiler did not come to an end.".to_owned())
            }
            Stop::Exit(status) => Err(format!("The compiler was ended by System.exit({status}).")),
            Stop::Unsupported(what) => {
                Err(format!("Compiling needs {what}, which cannot be had here."))
            }
            stop => Err(breakdown(&format!(
                "{stop:?}\n{}",
                machine.vm.take_output()
            ))),
        }
    }
}

impl Machine {
    fn boot(packs: &Packs) -> Result<Machine, String> {
        let pack = |name: &str| packs.get(name).cloned().unwrap_or_default();
        let options = jarlab_jvm::Options {
            main_class: "jarlab.Compile".to_owned(),
            class_path: vec![JAVAC_FOLDER.to_owned()],
            ..Default::default()
        };
        let mut vm = Vm::new(&pack(CORE_PACK), options).map_err(|it| it.to_string())?;
        vm.supply_pack(JAVAC_PACK, &pack(JAVAC_PACK))
            .map_err(|it| it.to_string())?;
        Ok(Machine {
            vm,
            bundled: Bundled::new(packs).map_err(|it| it.to_string())?,
            question: None,
            has_releases: false,
            jobs: 0,
            jobs_with_processors: 0,
        })
    }

    fn answer(
        &mut self,
        question: &[&str],
        run: &mut CompilerRun,
        packs: &Packs,
    ) -> Result<Step, String> {
        let mut class_path = run.class_path.clone().then(&self.bundled.junit);
        match *question {
            ["job"] => {
                let needed = [
                    run.platform.api.map(|_| RELEASES_PACK),
                    run.needs_bundled_lombok().then_some(LOMBOK.pack),
                ];
                match lacking(packs, needed.into_iter().flatten()) {
                    Some(step) => return Ok(step),
                    None => self.start_attempt(run, packs)?,
                }
            }
            ["list" | "read", name] if let Some(library) = run.library_of(name) => {
                if let Some(step) = lacking(packs, [library.pack]) {
                    return Ok(step);
                }
                let classes = self.bundled.library(library, packs);
                class_path = classes
                    .map_err(|it| it.to_string())?
                    .clone()
                    .then(&class_path);
            }
            _ => {}
        }
        self.vm.reply(run.answer(question, &class_path));
        match *question {
            ["failed", log] if !run.attempt.has_errors() && run.attempt.thrown.is_none() => {
                Err(breakdown(log))
            }
            ["succeeded" | "failed", _] => Ok(Step::Ended),
            _ => Ok(Step::Working),
        }
    }

    fn start_attempt(&mut self, run: &mut CompilerRun, packs: &Packs) -> Result<(), String> {
        if let Some(pack) = packs.get(RELEASES_PACK)
            && run.platform.api.is_some()
            && !std::mem::replace(&mut self.has_releases, true)
        {
            (self.vm.supply_pack(RELEASES_PACK, pack)).map_err(|it| it.to_string())?;
        }
        let lombok = match run.needs_bundled_lombok() {
            true => (bundled::jars(packs, LOMBOK.pack).map_err(|it| it.to_string())?).pop(),
            false => None,
        };
        self.jobs += 1;
        self.jobs_with_processors += u32::from(run.has_own_processors());
        run.start_attempt(format!("/jobs/{}", self.jobs), &mut self.vm, lombok);
        self.vm.set_budget(JOB_STEPS);
        Ok(())
    }
}

fn lacking<'a>(packs: &Packs, needed: impl IntoIterator<Item = &'a str>) -> Option<Step> {
    let missing = needed.into_iter().filter(|it| packs.get(it).is_none());
    let missing = Vec::from_iter(missing.map(str::to_owned));
    (!missing.is_empty()).then_some(Step::NeedsPacks(missing))
}

fn breakdown(log: &str) -> String {
    if log.contains("OutOfMemoryError") {
        return format!(
            "The compiler needs more than the {} MB that it has here.",
            MAX_HEAP_BYTES >> 20
        );
    }
    if log.contains("StackOverflowError") {
        return "The code is nested too deeply for the compiler.".to_owned();
    }
    let head: Vec<_> = log.trim().lines().take(12).collect();
    format!("The compiler broke down.\n{}\n", head.join("\n"))
}
