//! `jarlab.toml`: the settings, gates and marks that a team keeps in its repository.

mod document;

use std::collections::BTreeMap;

use bytes::Bytes;
use jarlab_program::names::{has_extension, last_name, parent_of};
use jarlab_program::{InputFile, Program, Role};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use crate::choices::{Choices, Mark, Marks};
use crate::gates::Gates;
use crate::method_code::unnumbered;
use crate::mutating::MutantSettings;
use crate::succession::marked_code;
use crate::testing::{TestSettings, open_program};
use crate::wording::count;
use crate::{Download, EngineError};
use document::{Document, MarkEntry};

pub const SETTINGS_FILE: &str = "jarlab.toml";

const HEADING: &str = "# Jarlab's settings. The page and the command line read this file at the top of the project.\n\n";

/// The file, as it lies among a project's files.
#[derive(Debug)]
pub struct SettingsFile {
    path: String,
    pub bytes: Bytes,
}

/// What the file says. A setting that it does not state has its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedSettings {
    tests: TestSettings,
    mutants: MutantSettings,
    gates: Gates,
    marks: Marks,
    /// Says which marks are left out, or name nothing.
    pub warning: Option<String>,
}

impl SettingsFile {
    /// The file that was chosen by itself, or else lies at the top of a chosen folder or ZIP, or of the one folder in that ZIP.
    pub fn among(files: &[InputFile]) -> Result<Option<SettingsFile>, EngineError> {
        let is_named = |path: &str| last_name(path).eq_ignore_ascii_case(SETTINGS_FILE);
        let is_it = |path: &str| is_named(path) && path.matches('/').count() <= 1;
        let loose = files
            .iter()
            .filter(|it| is_named(&it.path) && is_at_top(&it.path, files));
        let mut found = Vec::from_iter(loose.map(|it| (it.path.clone(), it.bytes.clone())));
        for zip in files.iter().filter(|it| {
            has_extension(&it.path, &["zip"])
                && !crate::is_added(&it.path)
                && is_at_top(&it.path, files)
        }) {
            for entry in zip
                .entries()
                .unwrap_or_default()
                .iter()
                .filter(|it| is_it(it.path()))
            {
                let bytes = entry.read_up_to(jarlab_program::limits::MAX_DOCUMENT_BYTES);
                let path = format!("{}!/{}", zip.path, entry.path());
                let bytes =
                    bytes.ok_or_else(|| fault(&path, "it is damaged, or too large.".to_owned()))?;
                found.push((path, bytes));
            }
        }
        let depth = found.iter().map(|it| it.0.matches('/').count()).min();
        found.retain(|it| Some(it.0.matches('/').count()) == depth);
        let Some((path, bytes)) = found.first().cloned() else {
            return Ok(None);
        };
        match found.iter().find(|it| it.1 != bytes) {
            Some(other) => Err(fault(
                &path,
                format!(
                    "{} has other settings. Add the one that is to count by itself.",
                    other.0
                ),
            )),
            None => Ok(Some(SettingsFile { path, bytes })),
        }
    }

    /// `files` have to be compiled, since a mark holds only for as long as its method's code does.
    pub fn read(
        &self,
        files: &[InputFile],
        roles: &BTreeMap<String, Role>,
    ) -> Result<SharedSettings, EngineError> {
        let fault = |cause: String| fault(&self.path, cause);
        let text = encoding_rs::UTF_8.decode(&self.bytes).0;
        let document: Document =
            toml::from_str(&text).map_err(|it| fault(it.to_string().trim_end().to_owned()))?;
        let marks = document.marks().map_err(fault)?;
        let needs_program = marks.iter().any(|it| it.2.is_some() || it.1.goes_by_name());
        let program = needs_program
            .then(|| open_program(files, roles))
            .transpose()?;
        let (holding, lapsed): (Vec<_>, Vec<_>) = marks.into_iter().partition(|(_, mark, code)| {
            let mut hashes = program.iter().flat_map(|it| code_hashes(mark, it));
            code.is_none_or(|code| hashes.any(|it| it.1 == code))
        });
        let mut warnings = Vec::new();
        if !lapsed.is_empty() {
            let ids = Vec::from_iter(lapsed.iter().map(|it| it.0.as_str())).join(", ");
            let (path, marks) = (&self.path, count(lapsed.len(), "mark"));
            warnings.push(format!(
                "Left out of {path}, in methods that have changed: {marks}. {ids}"
            ));
        }
        for (key, mark, _) in holding.iter().filter(|it| it.1.goes_by_name()) {
            if !program.iter().any(|it| has_namesake(it, mark)) {
                let path = &self.path;
                warnings.push(format!(
                    "{path} ignores the {key}, which the application lacks."
                ));
            }
        }
        Ok(SharedSettings {
            tests: document.test_settings().map_err(fault)?,
            mutants: document.mutant_settings().map_err(fault)?,
            gates: document.gates().map_err(fault)?,
            marks: holding.into_iter().map(|it| (it.0, it.1)).collect(),
            warning: (!warnings.is_empty()).then(|| warnings.join(" ")),
        })
    }
}

/// Whether the application has the class or the method that a mark names.
fn has_namesake(program: &Program, mark: &Mark) -> bool {
    let name = mark.class.replace('.', "/");
    let classes = program.application_classes().filter(|it| it.name() == name);
    classes.filter_map(|it| it.definition()).any(|class| {
        mark.method.is_empty() || class.methods.iter().any(|it| *it.name == *mark.method)
    })
}

/// Inputs from several places have the folders up to their common one in their paths, and those hold no files themselves.
fn is_at_top(path: &str, files: &[InputFile]) -> bool {
    let is_above = |file: &InputFile| {
        let folder = parent_of(&file.path);
        let below = parent_of(path).strip_prefix(folder);
        !folder.is_empty() && below.is_some_and(|it| it.starts_with('/'))
    };
    let mut inner_folders = parent_of(path).split('/').skip(1);
    !inner_folders.any(|it| it == "resources" || it.ends_with("classes"))
        && !files.iter().any(is_above)
}

fn fault(path: &str, cause: String) -> EngineError {
    let path = path.to_owned();
    EngineError::SettingsFile { path, cause }
}

impl SharedSettings {
    /// The marks join those that are there.
    pub fn apply_to(&self, choices: &mut Choices) {
        choices.tests = self.tests.clone();
        (choices.mutants, choices.gates) = (self.mutants.clone(), self.gates);
        choices.marks.extend(self.marks.clone());
    }
}

pub(crate) fn export(choices: &Choices, program: Option<&Program>) -> Download {
    let mut marks = Vec::from_iter(&choices.marks);
    marks.sort_by_key(|(id, it)| (&it.class, &it.method, *id));
    let mut document = Document::of(choices);
    for (key, mark) in marks {
        let program = program.filter(|_| !mark.goes_by_name());
        let mut hashes = program.into_iter().flat_map(|it| code_hashes(mark, it));
        let code = hashes.find(|it| it.0 == mark.class).map(|it| it.1);
        let entries = match mark.ignores {
            Some(_) => &mut document.ignored,
            None => &mut document.equivalent,
        };
        entries.push(MarkEntry::of(key, mark.clone(), code));
    }
    let text = toml::to_string_pretty(&document).expect("settings are plain data");
    Download {
        name: SETTINGS_FILE.to_owned(),
        bytes: format!("{HEADING}{text}").into_bytes(),
    }
}

/// The hash of the marked method in its class, and in each anonymous class that may be the same under another number.
fn code_hashes(mark: &Mark, program: &Program) -> Vec<(String, String)> {
    let family = unnumbered(&mark.class.replace('.', "/"));
    let namesakes = program
        .application_classes()
        .filter(|it| unnumbered(it.name()) == family);
    let hashes = namesakes.filter_map(|class| {
        let hash = xxh64(marked_code(&class.definition()?, mark)?.as_bytes(), 0);
        Some((class.name().replace('/', "."), format!("{hash:016x}")))
    });
    hashes.collect()
}
