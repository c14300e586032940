//! What javac reports while it runs once.

use std::collections::BTreeMap;

use bytes::Bytes;
use encoding_rs::mem::encode_latin1_lossy;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::platform::ApiMismatch;
use crate::{CompiledClass, Diagnostic, Output};

const PROCESSORS_ERROR: &str = "compiler.err.proc.messager";

#[derive(Default)]
pub(crate) struct Attempt {
    /// A folder on the machine. It holds the sources, and the folders that processors write to.
    pub folder: String,
    /// The numbers of the job's sources, by their paths.
    pub sources: FxHashMap<String, usize>,
    /// The numbers of the sources that have a class by now.
    pub translated: FxHashSet<usize>,
    /// The processor that javac is in.
    pub processor: Option<String>,
    /// What that one threw.
    pub thrown: Option<String>,
    /// The first processor that reported an error.
    complainer: Option<String>,
    /// The classes, each with the path of its source.
    classes: Vec<(String, String, Bytes)>,
    /// What processors wrote, by path, and the file that each source was written for.
    files: BTreeMap<String, Bytes>,
    origins: FxHashMap<String, String>,
    errors: Vec<Error>,
}

struct Error {
    path: String,
    position: String,
    code: String,
    message: String,
}

impl Attempt {
    pub fn in_folder(folder: String) -> Attempt {
        Attempt {
            folder,
            ..Attempt::default()
        }
    }

    pub fn note(&mut self, message: &[&str]) {
        let bytes = |content| Bytes::from(encode_latin1_lossy(content).into_owned());
        match *message {
            ["class", source, name, content] => {
                self.translated.extend(self.sources.get(source));
                (self.classes).push((source.to_owned(), name.to_owned(), bytes(content)));
            }
            ["file", path, content] => _ = self.files.insert(path.to_owned(), bytes(content)),
            ["origin", path, origin] => _ = self.origins.insert(path.to_owned(), origin.to_owned()),
            ["error", path, position, code, message] => self.errors.push(Error {
                path: path.to_owned(),
                position: position.to_owned(),
                code: code.to_owned(),
                message: message.to_owned(),
            }),
            ["entering", name] => self.processor = Some(name.to_owned()),
            ["threw", failure] => self.thrown = Some(failure.to_owned()),
            ["complained"] => self.complainer = self.complainer.take().or(self.processor.take()),
            _ => {}
        }
        if let ["left" | "complained"] = message {
            self.processor = None;
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// The processor that threw, or that reported an error about no source, with what it said.
    pub fn broken_processor(&self) -> Option<(String, String)> {
        if let Some(thrown) = &self.thrown {
            return Some((self.processor.clone()?, thrown.clone()));
        }
        let complaints = || self.errors.iter().filter(|it| it.code == PROCESSORS_ERROR);
        let first = complaints()
            .next()
            .filter(|_| complaints().all(|it| it.path.is_empty()))?;
        Some((self.complainer.clone()?, first.message.clone()))
    }

    pub fn misfits(&self) -> Vec<ApiMismatch> {
        let mismatch = |it: &Error| ApiMismatch::of(&it.code, &it.message);
        self.errors.iter().filter_map(mismatch).collect()
    }

    /// `texts` are the sources, each with its place.
    pub fn output(&self, texts: &[(String, String)]) -> Output {
        if self.has_errors() {
            return Output {
                errors: self
                    .errors
                    .iter()
                    .map(|it| self.diagnostic(it, texts))
                    .collect(),
                ..Output::default()
            };
        }
        let class = |(source, name, bytes): &(String, String, Bytes)| CompiledClass {
            name: name.clone(),
            bytes: bytes.clone(),
            generated_for: (!self.sources.contains_key(source))
                .then(|| texts[self.origin_of(source).unwrap_or(0)].0.clone()),
        };
        Output {
            classes: self.classes.iter().map(class).collect(),
            sources: self.files_in("sources"),
            resources: self.files_in("classes"),
            ..Output::default()
        }
    }

    /// A generated source may have been written for another.
    fn origin_of(&self, path: &String) -> Option<usize> {
        let chain = std::iter::successors(Some(path), |it| self.origins.get(*it));
        (chain.take(self.origins.len() + 1)).find_map(|it| self.sources.get(it).copied())
    }

    fn files_in(&self, folder: &str) -> Vec<(String, Bytes)> {
        let folder = format!("{}/{folder}/", self.folder);
        let within = |(path, bytes): (&String, &Bytes)| {
            Some((path.strip_prefix(&folder)?.to_owned(), bytes.clone()))
        };
        self.files.iter().filter_map(within).collect()
    }

    fn diagnostic(&self, error: &Error, texts: &[(String, String)]) -> Diagnostic {
        let at = |place: &str, text: &str| {
            Diagnostic::at(
                place,
                text,
                byte_offset(text, &error.position),
                &error.message,
            )
        };
        match (self.sources.get(&error.path), self.files.get(&error.path)) {
            (Some(&number), _) => at(&texts[number].0, &texts[number].1),
            (_, Some(bytes)) => at(
                &format!("generated-{}", &error.path[self.folder.len() + 1..]),
                &String::from_utf8_lossy(bytes),
            ),
            _ => Diagnostic::general(&error.message),
        }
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
