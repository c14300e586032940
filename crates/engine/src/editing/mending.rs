//! Edits to a project whose tests did not compile when it was opened. It has no classes of tests to lay an edit over,
//! so each run builds the whole project again, with the edited texts in place of its sources.

use std::collections::BTreeMap;

use jarlab_program::java_text::declared_package;
use jarlab_program::names::last_name;
use jarlab_program::{InputFile, Overlay, Program, Role, is_overlay};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh64::xxh64;

use super::test_sources::Listed;
use super::{Applied, CompiledFile, Draft, Rejection, TestFile, TestSources, encoded};
use crate::compiling::{Build, Built, Diagnostic, Failure, Plan, Report, report_of};
use crate::testing::{Packs, open_program};

/// `None` unless the tests' sources were left out because of these.
pub(super) fn errors_of_tests(program: &Program) -> Option<Vec<Diagnostic>> {
    let report = report_of(program).filter(|it| it.failure == Some(Failure::Tests));
    report.map(|it| it.errors)
}

/// The sources that are neither listed nor the application's.
pub(super) fn list_uncompiled(program: &Program, listed: &[Listed]) -> Vec<Listed> {
    let classes: FxHashSet<_> = (program.application_classes().map(|it| it.name())).collect();
    let uncompiled = super::test_sources::java_sources(program).filter_map(|source| {
        let text = String::from_utf8_lossy(&source.read().ok()?).into_owned();
        let file = TestFile {
            place: source.place(),
            path: declared_package(&text) + last_name(source.path()),
        };
        let class = file.path.trim_end_matches(".java");
        let is_known = classes.contains(class) || listed.iter().any(|it| it.file == file);
        (!is_known && !class.ends_with("-info")).then(|| Listed {
            file: file.clone(),
            source,
            classes: Vec::new(),
        })
    });
    uncompiled.collect()
}

pub(super) fn start_build(
    sources: &TestSources,
    files: &[InputFile],
    roles: &BTreeMap<String, Role>,
    drafts: &[Draft],
    packs: Packs,
) -> Result<Build, Rejection> {
    let source = |draft: &Draft| {
        let options = sources.layout.options_for(&draft.file.place);
        (
            draft.file.place.clone(),
            encoded(&draft.text, &options).into(),
        )
    };
    let sources = Overlay {
        files: drafts.iter().map(source).collect(),
        ..Overlay::default()
    };
    let own = files.iter().filter(|it| !is_overlay(&it.path)).cloned();
    let files = Vec::from_iter(own.chain([sources.pack("edits")]));
    let program = open_program(&files, roles).map_err(Rejection::because)?;
    let plan =
        Plan::of(&program).ok_or_else(|| Rejection::because("There is nothing to compile."))?;
    Ok(Build::new(program, plan, packs))
}

/// `blank` has what no edit changes.
pub(super) fn applied(
    built: Built,
    drafts: Vec<Draft>,
    blank: Applied,
) -> Result<Applied, Rejection> {
    // Another module's errors may be beyond mending here.
    let is_mended = |report: &Report| match report.failure {
        Some(Failure::Modules) => drafts
            .iter()
            .all(|draft| report.errors.iter().all(|it| it.place != draft.file.place)),
        failure => failure.is_none(),
    };
    match built {
        Built::Overlay(_, build, report) if is_mended(&report) => {
            let version = format!("{:016x}", xxh64(&build, 0));
            let unit = |draft: Draft| CompiledFile::uncompiled(draft.file, Some(draft.text));
            Ok(Applied {
                units: drafts.into_iter().map(unit).collect(),
                version,
                build,
                ..blank
            })
        }
        Built::Overlay(.., report) | Built::Refused(report) => Err(Rejection(report.errors)),
    }
}
