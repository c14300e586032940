//! One job: it answers javac's questions, and tries again where a processor or the API is to blame.
//! `java/jarlab/Compile.java` is the other side.

use std::cell::OnceCell;

use encoding_rs::mem::decode_latin1;
use jarlab_builds::Processing;
use jarlab_jvm::Vm;
use jarlab_program::bundled::{self, LOMBOK, Library};
use jarlab_program::java_text::{is_token, is_word, pieces};
use jarlab_program::{StoredFile, deployed_path, limits};
use rustc_hash::FxHashSet;

use crate::attempt::Attempt;
use crate::javac::BUILD_ELSEWHERE;
use crate::lombok::{self, Lombok};
use crate::platform::{Platform, newest_readable_level};
use crate::{ClassPath, Diagnostic, Job, Options, Output, Processors, Source, arguments};

pub(crate) struct CompilerRun {
    /// The sources' texts, each with its place.
    texts: Vec<(String, String)>,
    words: OnceCell<FxHashSet<String>>,
    options: Options,
    pub class_path: ClassPath,
    processors: Processors,
    pub platform: Platform,
    /// The level for sources that state no level, until they turn out to need a later one.
    newest_level: Option<u32>,
    pub attempt: Attempt,
    /// The errors of the first attempt, less what another API has mended. That API may also cause errors of its own.
    errors: Vec<Diagnostic>,
    notes: Vec<String>,
}

impl CompilerRun {
    /// Gives the output at once if there is nothing to compile, or it cannot be read.
    pub fn new(job: Job) -> Result<CompilerRun, Output> {
        let (mut texts, mut errors) = (Vec::new(), Vec::new());
        for Source { place, bytes } in job.sources {
            let (text, is_whole) = job.options.try_decode(&bytes);
            if !is_whole {
                errors.extend(undecodable(&place, &text, &job.options));
            }
            texts.push((place, text));
        }
        if texts.is_empty() || !errors.is_empty() {
            return Err(Output {
                errors,
                ..Output::default()
            });
        }
        Ok(CompilerRun {
            texts,
            words: OnceCell::new(),
            platform: Platform::first(&job.options),
            newest_level: newest_readable_level(&job.options, &job.class_path),
            options: job.options,
            class_path: job.class_path,
            processors: job.processors,
            attempt: Attempt::default(),
            errors,
            notes: Vec::new(),
        })
    }

    fn has_word(&self, word: &str) -> bool {
        let words = self.words.get_or_init(|| {
            let pieces = self.texts.iter().flat_map(|it| pieces(&it.1));
            let words: FxHashSet<_> = pieces.map(|it| it.1).filter(|it| is_word(it)).collect();
            words.into_iter().map(str::to_owned).collect()
        });
        words.contains(word)
    }

    fn uses_lombok(&self, lombok: &Lombok) -> bool {
        lombok.is_offered && lombok.applies_everywhere
            || self.texts.iter().any(|it| it.1.contains("lombok")) && self.has_word("lombok")
    }

    /// Other processors may wait for it, even where it has nothing to do.
    fn lombok(&self) -> Option<&Lombok> {
        let has_company = !self.processors.names.is_empty();
        let lombok = self.processors.lombok.as_ref();
        lombok.filter(|it| it.is_offered && has_company || self.uses_lombok(it))
    }

    pub fn needs_bundled_lombok(&self) -> bool {
        self.lombok().is_some_and(|it| it.own.is_none())
    }

    /// Whether this run loads classes that are not loaded for other jobs too.
    pub fn has_own_processors(&self) -> bool {
        !self.processors.names.is_empty()
    }

    /// The bundled library that answers for a class or a package.
    pub fn library_of(&self, name: &str) -> Option<&'static Library> {
        let is_replaced = |it: &Library| *it == LOMBOK && self.needs_bundled_lombok();
        bundled::holding(name)
            .filter(|it| self.class_path.find(it.mark).is_none() || is_replaced(it))
    }

    /// Puts into `folder` what processors read from the disk. `bundled_lombok` is its JAR, if it is needed.
    pub fn start_attempt(
        &mut self,
        folder: String,
        vm: &mut Vm,
        bundled_lombok: Option<StoredFile>,
    ) {
        let path_of = |place: &str| format!("{folder}{}", deployed_path(place));
        let mut attempt = Attempt::in_folder(folder.clone());
        let lombok = self.lombok();
        for (number, (place, text)) in self.texts.iter().enumerate() {
            if lombok.is_some() || self.has_own_processors() {
                vm.mount(&path_of(place), StoredFile::new(place, text.clone().into()));
            }
            attempt.sources.insert(path_of(place), number);
        }
        if let Some(lombok) = lombok {
            let own = (lombok.own.clone()).map(|(version, jar)| StoredFile::new(&version, jar));
            if let Some(jar) = own.or(bundled_lombok) {
                vm.mount(&lombok_path(lombok), jar);
            }
            for (place, file) in &lombok.settings {
                vm.mount(&path_of(place), file.clone());
            }
        }
        for (root, path) in self
            .processors
            .roots
            .iter()
            .zip(self.processor_path(&folder))
        {
            match &root.jar {
                Some(jar) => vm.mount(&path, StoredFile::new(&path, jar.clone())),
                None => (root.files.iter())
                    .for_each(|it| vm.mount(&format!("{path}/{}", it.0), it.1.clone())),
            }
        }
        for (path, file) in &self.processors.resources {
            vm.mount(&format!("{folder}/classes/{path}"), file.clone());
        }
        self.attempt = attempt;
    }

    fn processor_path(&self, folder: &str) -> Vec<String> {
        let roots = self.processors.roots.iter().enumerate();
        let extension = |is_jar| if is_jar { ".jar" } else { "" };
        roots
            .map(|(index, root)| format!("{folder}/path/{index}{}", extension(root.jar.is_some())))
            .collect()
    }

    /// `class_path` is the job's, with what is bundled.
    pub fn answer(&mut self, message: &[&str], class_path: &ClassPath) -> Vec<String> {
        let folder = &self.attempt.folder;
        match *message {
            ["job"] => vec![folder.clone(), self.platform.digit()],
            ["options"] => {
                let level = self
                    .platform
                    .level
                    .min(self.newest_level.unwrap_or(u32::MAX));
                arguments::of(
                    &self.options,
                    Platform {
                        level,
                        ..self.platform
                    },
                )
            }
            ["sources"] => (self
                .texts
                .iter()
                .map(|it| format!("{folder}{}", deployed_path(&it.0))))
            .collect(),
            ["text", number] => {
                let source = number.parse().ok().and_then(|it: usize| self.texts.get(it));
                Vec::from_iter(source.map(|it| it.1.clone()))
            }
            ["list", package] => class_path.list(package),
            ["read", name] => {
                let bytes = class_path
                    .find(name)
                    .and_then(|it| it.read_up_to(limits::MAX_CLASS_BYTES));
                Vec::from_iter(bytes.map(|it| decode_latin1(&it).into_owned()))
            }
            ["lombok"] => Vec::from_iter(self.lombok().map(lombok_path)),
            ["processor path"] => self.processor_path(folder),
            // The others look at what Lombok has added.
            ["processors"] => {
                let first = self.lombok().into_iter().flat_map(|_| lombok::PROCESSORS);
                (first
                    .map(str::to_owned)
                    .chain(self.processors.names.clone()))
                .collect()
            }
            ["needs", processor, ref annotations @ ..] => {
                Vec::from_iter(self.needs(processor, annotations).then(String::new))
            }
            _ => {
                self.attempt.note(message);
                Vec::new()
            }
        }
    }

    /// Each of the annotations is `a.b.C`, `a.b.*` or `*`.
    fn needs(&self, processor: &str, annotations: &[&str]) -> bool {
        if lombok::is_processor(processor) {
            return self.lombok().is_some_and(|it| self.uses_lombok(it));
        }
        let is_named = |pattern: &&str| {
            let mut names = pattern.rsplit(['.', '/', '$']);
            names
                .find(|it| *it != "*")
                .is_none_or(|it| self.has_word(it))
        };
        matches!(self.options.processing, Processing::Named(_)) || annotations.iter().any(is_named)
    }

    /// Ends an attempt after javac has ended, or has broken down for `cause`. Returns `None` if there is another
    /// attempt to make.
    pub fn conclude(&mut self, cause: Option<String>) -> Option<Output> {
        let stopped = self.attempt.processor.clone().zip(cause.clone());
        let mut output = match (self.attempt.broken_processor().or(stopped), cause) {
            (Some((processor, why)), _) => failure(self.do_without(&processor, &why)?),
            (None, Some(cause)) => failure(format!("{cause} {BUILD_ELSEWHERE}")),
            (None, None) => self.attempt.output(&self.texts),
        };
        if !output.errors.is_empty() {
            if self.newest_level.take().is_some() {
                return None;
            }
            let is_known = |error: &Diagnostic| {
                (self.errors.iter()).any(|it| (&it.place, it.line) == (&error.place, error.line))
            };
            if self.errors.is_empty() || output.errors.iter().all(is_known) {
                self.errors = output.errors;
            }
            if let Some(next) = self.platform.next(&self.options, &self.attempt.misfits()) {
                self.platform = next;
                return None;
            }
            output.errors = std::mem::take(&mut self.errors);
        }
        output.notes = std::mem::take(&mut self.notes);
        Some(output)
    }

    /// Gives an error if that cannot be done: without Lombok, sources may compile to another program.
    fn do_without(&mut self, processor: &str, why: &str) -> Option<String> {
        let why = why.lines().next().unwrap_or_default().trim_end_matches('.');
        if lombok::is_processor(processor) {
            let own = self.processors.lombok.as_mut().and_then(|it| it.own.take());
            return own
                .is_none()
                .then(|| format!("Lombok broke down: {why}. {BUILD_ELSEWHERE}"));
        }
        self.processors.names.retain(|it| it != processor);
        self.notes.push(format!(
            "The annotation processor {processor} does not work here, so whatever it would write is missing: {why}."
        ));
        None
    }
}

fn failure(message: String) -> Output {
    Output {
        errors: vec![Diagnostic::general(message)],
        ..Output::default()
    }
}

/// The path of Lombok's JAR on the machine, where it stays for later jobs.
fn lombok_path(lombok: &Lombok) -> String {
    let version = lombok.own.as_ref().map_or("bundled", |it| &it.0);
    format!("/jobs/lombok-{version}.jar")
}

/// An undecodable character does no harm in a comment. Anywhere else the program would not be the one that was written.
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
