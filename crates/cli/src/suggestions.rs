//! `jarlab mutate --suggest`

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use jarlab_engine::editing::TestSources;
use jarlab_engine::mutating::{MutantId, MutationResults};
use jarlab_engine::suggesting::{SuggestedTest, TestSource, WrittenTest};
use jarlab_engine::wording::count;

use crate::note;
use crate::outputs::write_within;
use crate::project::OpenProject;

/// Writes a class of tests for each class with survivors, and gives each mutant's test.
pub fn write(
    project: &mut OpenProject,
    results: &MutationResults,
    folder: &Path,
) -> Result<BTreeMap<MutantId, WrittenTest>> {
    let sources = TestSources::open(&project.files, &project.choices().order.roles)?;
    let found = &project.suggest(results.mutants())?.found;
    let mut by_subject = BTreeMap::<&str, Vec<(MutantId, &SuggestedTest)>>::new();
    for (&mutant, test) in found {
        if let Some(test) = test {
            by_subject
                .entry(&test.subject)
                .or_default()
                .push((mutant, test));
        }
    }
    let mut written = BTreeMap::new();
    for (subject, tests) in by_subject {
        let mut files = sources.new_suggestion_files(subject).map(|file| {
            let mut source = TestSource::new(&file.class(), &tests[0].1.style);
            let methods = Vec::from_iter(tests.iter().map(|it| source.add(it.1)));
            (file, source.text, methods)
        });
        // A file with another text may have the user's changes.
        let (file, text, methods) = files
            .find(|(file, text, _)| {
                fs::read(folder.join(&file.path))
                    .ok()
                    .is_none_or(|it| it == text.as_bytes())
            })
            .context("no name is free for the suggested tests")?;
        write_within(folder, &file.path, text.as_bytes())?;
        for ((mutant, test), method) in tests.into_iter().zip(methods) {
            let (id, explanation) = (
                format!("{}#{method}", file.class()),
                test.explanation.clone(),
            );
            written.insert(mutant, WrittenTest { id, explanation });
        }
    }
    note(&format_args!(
        "{} has tests for {} of {}. Each records what the code does today, so check that this is what it should do.",
        folder.display(),
        written.len(),
        count(found.len(), "living mutant")
    ));
    Ok(written)
}
