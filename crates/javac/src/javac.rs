//! Runs javac in slices, and answers its questions. `java/jarlab/Compile.java` is the other side.

use bytes::Bytes;
use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
use jarlab_jvm::{CORE_PACK, MAX_HEAP_BYTES, Packs, Stop, Vm};
use jarlab_program::java_text::{is_token, pieces};
use jarlab_program::{StoredFile, limits};
use rustc_hash::FxHashSet;

use crate::{ClassPath, Diagnostic, Options, arguments};

const JAVAC_PACK: &str = "javac";
/// Where that pack has its classes.
const JAVAC_FOLDER: &str = "/jdk/tools/javac";
/// The same that tests run on when the project brings no JUnit.
const JUNIT_PACKS: [&str; 3] = ["junit5", "junit4", "runner"];

const SLICE_STEPS: u64 = 1_000_000;
/// Many minutes. Nested generic calls can take javac for ever.
const JOB_STEPS: u64 = 50_000_000_000;

#[derive(Clone, Debug)]
pub struct Source {
    pub place: String,
    pub bytes: Bytes,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub sources: Vec<Source>,
    pub options: Options,
    /// The bundled JUnit and Hamcrest follow it.
    pub class_path: ClassPath,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CompiledClass {
    /// With slashes.
    pub name: String,
    pub bytes: Bytes,
}

/// Has classes or errors, never both.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    pub classes: Vec<CompiledClass>,
    pub errors: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Working,
    /// Answer with [`Javac::supply`] for each.
    NeedsPacks(Vec<String>),
    Done(Output),
}

/// Its machine stays from one job to the next, which makes later ones quicker.
pub struct Javac {
    packs: Packs,
    machine: Option<(Vm, ClassPath)>,
    run: Option<Run>,
}

struct Run {
    /// Each with its place.
    texts: Vec<(String, String)>,
    options: Options,
    class_path: ClassPath,
    output: Output,
    translated: FxHashSet<String>,
    /// There is nothing to compile, or it could not be read.
    is_futile: bool,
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
        if self.run.is_some() {
            self.machine = None;
        }
        let (mut texts, mut errors) = (Vec::new(), Vec::new());
        for Source { place, bytes } in job.sources {
            let (text, is_whole) = job.options.try_decode(&bytes);
            if !is_whole {
                errors.extend(undecodable(&place, &text, &job.options));
            }
            texts.push((place, text));
        }
        self.run = Some(Run {
            is_futile: texts.is_empty() || !errors.is_empty(),
            texts,
            options: job.options,
            class_path: job.class_path,
            output: Output {
                classes: Vec::new(),
                errors,
            },
            translated: FxHashSet::default(),
        });
    }

    /// How many sources of the job have a class by now.
    pub fn translated(&self) -> usize {
        self.run.as_ref().map_or(0, |run| run.translated.len())
    }

    /// `None` once the job is done.
    pub fn advance(&mut self) -> Option<Event> {
        let mut run = self.run.take()?;
        let outcome = self.work(&mut run).unwrap_or_else(|cause| {
            self.machine = None;
            run.output.errors.push(Diagnostic::general(cause));
            None
        });
        if outcome.is_some() {
            self.run = Some(run);
            return outcome;
        }
        if !run.output.errors.is_empty() {
            run.output.classes.clear();
        }
        Some(Event::Done(run.output))
    }

    /// `None` when the job is done.
    fn work(&mut self, run: &mut Run) -> Result<Option<Event>, String> {
        if run.is_futile {
            return Ok(None);
        }
        let Some((vm, junit)) = &mut self.machine else {
            let needed = [CORE_PACK, JAVAC_PACK].into_iter().chain(JUNIT_PACKS);
            let missing: Vec<_> = needed
                .filter(|it| self.packs.get(it).is_none())
                .map(str::to_owned)
                .collect();
            if !missing.is_empty() {
                return Ok(Some(Event::NeedsPacks(missing)));
            }
            self.machine = Some(boot(&self.packs)?);
            return Ok(Some(Event::Working));
        };
        match vm.run(SLICE_STEPS) {
            Stop::Paused => {}
            Stop::NeedsPack(name) => match self.packs.get(&name) {
                Some(pack) => vm.supply_pack(&name, pack).map_err(|it| it.to_string())?,
                None => return Ok(Some(Event::NeedsPacks(vec![name]))),
            },
            Stop::HostCall(message) => {
                let words: Vec<_> = message.iter().map(String::as_str).collect();
                vm.reply(run.answer(&words, junit));
                match words[..] {
                    ["options"] => vm.set_budget(JOB_STEPS),
                    ["failed", log] if run.output.errors.is_empty() => return Err(breakdown(log)),
                    ["succeeded" | "failed", _] => return Ok(None),
                    _ => {}
                }
            }
            Stop::OverBudget => {
                return Err(format!(
                    "The compiler did not come to an end. {BUILD_ELSEWHERE}"
                ));
            }
            stop => return Err(breakdown(&format!("{stop:?}\n{}", vm.take_output()))),
        }
        Ok(Some(Event::Working))
    }
}

impl Run {
    fn answer(&mut self, message: &[&str], junit: &ClassPath) -> Vec<String> {
        let class_path = || self.class_path.clone().then(junit);
        let source = |number: &str| self.texts.get(number.parse::<usize>().ok()?);
        match *message {
            ["options"] => return arguments::of(&self.options),
            ["sources"] => return self.texts.iter().map(|it| it.0.clone()).collect(),
            ["text", number] => return Vec::from_iter(source(number).map(|it| it.1.clone())),
            ["list", package] => return class_path().list(package),
            ["read", name] => {
                let file = class_path().find(name).cloned();
                let bytes = file
                    .filter(|it| it.size() <= limits::MAX_CLASS_BYTES)
                    .and_then(|it| it.read().ok());
                return Vec::from_iter(bytes.map(|it| decode_latin1(&it).into_owned()));
            }
            ["class", number, name, content] => {
                self.translated.insert(number.to_owned());
                self.output.classes.push(CompiledClass {
                    name: name.to_owned(),
                    bytes: encode_latin1_lossy(content).into_owned().into(),
                });
            }
            ["error", number, position, message] => {
                let error = match source(number) {
                    Some((place, text)) => {
                        Diagnostic::at(place, text, byte_offset(text, position), message)
                    }
                    None => Diagnostic::general(message),
                };
                self.output.errors.push(error);
            }
            _ => {}
        }
        Vec::new()
    }
}

/// javac counts in UTF-16, and gives -1 for the file as a whole.
fn byte_offset(text: &str, position: &str) -> usize {
    let (position, mut units) = (position.parse().unwrap_or(0), 0);
    let is_there = |letter: char| {
        units += letter.len_utf16();
        units > position
    };
    text.find(is_there).unwrap_or(text.trim_end().len())
}

/// In a comment it does no harm. Anywhere else the program would not be the one that was written.
fn undecodable(place: &str, text: &str, options: &Options) -> Option<Diagnostic> {
    let mut tokens = pieces(text).filter(|it| is_token(it.1));
    let offset =
        tokens.find_map(|(start, token)| Some(start + token.find(char::REPLACEMENT_CHARACTER)?))?;
    let message = format!(
        "This text cannot be read as {}. Save the file as UTF-8, or state its encoding in the build or the editor’s project. In pom.xml that is project.build.sourceEncoding.",
        options.encoding
    );
    Some(Diagnostic::at(place, text, offset, &message))
}

pub(crate) const BUILD_ELSEWHERE: &str =
    "Build the project with its own tools, and open its folder.";

fn breakdown(log: &str) -> String {
    if log.contains("OutOfMemoryError") {
        return format!(
            "The compiler needs more than the {} MB that it has here. {BUILD_ELSEWHERE}",
            MAX_HEAP_BYTES >> 20
        );
    }
    if log.contains("StackOverflowError") {
        return format!("The code is nested too deeply for the compiler. {BUILD_ELSEWHERE}");
    }
    let head: Vec<_> = log.trim().lines().take(12).collect();
    format!(
        "The compiler broke down. {BUILD_ELSEWHERE}\n{}",
        head.join("\n")
    )
}

fn boot(packs: &Packs) -> Result<(Vm, ClassPath), String> {
    let pack = |name: &str| packs.get(name).cloned().unwrap_or_default();
    let options = jarlab_jvm::Options {
        main_class: "jarlab.Compile".to_owned(),
        class_path: vec![JAVAC_FOLDER.to_owned()],
        ..Default::default()
    };
    let mut vm = Vm::new(&pack(CORE_PACK), options).map_err(|it| it.to_string())?;
    vm.supply_pack(JAVAC_PACK, &pack(JAVAC_PACK))
        .map_err(|it| it.to_string())?;
    let mut junit = Vec::new();
    for name in JUNIT_PACKS {
        for jar in StoredFile::list(name, &pack(name)).map_err(|it| it.to_string())? {
            let entries = jar
                .read()
                .and_then(|bytes| StoredFile::list(jar.path(), &bytes));
            junit.extend(entries.map_err(|it| it.to_string())?);
        }
    }
    let named = |file: StoredFile| Some((file.path().strip_suffix(".class")?.to_owned(), file));
    Ok((vm, ClassPath::of_files(junit.into_iter().filter_map(named))))
}
