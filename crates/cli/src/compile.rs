//! Compiles the sources among the inputs that have no classes, or outdated ones.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use jarlab_engine::compiling::{BuildEvent, Built, Report, open_build};
use jarlab_engine::{InputFile, Role};

use crate::status_line::StatusLine;
use crate::test_run::lacking;
use crate::{runtime, tell};

/// `files`, with the classes of those sources.
pub fn with_classes(
    mut files: Vec<InputFile>,
    roles: &BTreeMap<String, Role>,
    with_tests: bool,
) -> Result<Vec<InputFile>> {
    let Some(mut build) = open_build(&files, roles, with_tests, runtime::packs())? else {
        return Ok(files);
    };
    let status = StatusLine::new();
    let built = loop {
        match build.advance() {
            Some(BuildEvent::Progress(done, total)) => {
                status.show(|| format!("Compiling: {done} of {total} sources"))
            }
            Some(BuildEvent::Done(built)) => break built,
            Some(BuildEvent::NeedsPacks(packs)) => bail!(lacking(&packs)),
            None => return Ok(files),
        }
    };
    drop(status);
    match built {
        Built::Refused(report) => bail!(report),
        Built::Overlay(path, bytes, report) => {
            show_errors(&report);
            files.push(InputFile {
                path,
                bytes: bytes.into(),
                role: None,
                modified: None,
            });
        }
    }
    Ok(files)
}

/// The rest of the report comes among the analysis's warnings.
fn show_errors(report: &Report) {
    for error in &report.errors {
        tell(error);
    }
}
