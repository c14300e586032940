//! Sources without classes, or with outdated ones. A front end compiles them before it opens the files, and adds the result to those.

use std::collections::{BTreeMap, BTreeSet};

pub use jarlab_builds::libraries;
pub use jarlab_javac::{Build, BuildEvent, Built, COMPILED, Diagnostic, Failure, Report, some_of};
pub(crate) use jarlab_javac::{
    ClassPath, CompiledClass, Declarations, Event, Header, Javac, Job, Layout, Options, Output,
    Plan, Processors, Source,
};
use jarlab_program::java_text::{is_token, pieces};
use jarlab_program::names::last_name;
use jarlab_program::{InputFile, Overlay, Part, Program, Role, Warning, is_overlay, overlay_path};

use crate::EngineError;
use crate::source::find_graph;
use crate::testing::{Packs, digest, open_program};

/// Whether this is the path of what a [`Build`] has made.
pub fn is_compiled(path: &str) -> bool {
    path == compiled_path()
}

pub fn compiled_path() -> String {
    overlay_path(COMPILED)
}

/// `None` if there is nothing to compile. `roles` are those that the user changed, by the names of their parts.
pub fn open_build(
    files: &[InputFile],
    roles: &BTreeMap<String, Role>,
    with_tests: bool,
    packs: Packs,
) -> Result<Option<Build>, EngineError> {
    let planned = wanted_plan(files, roles, with_tests)?;
    Ok(planned.map(|(program, plan)| Build::new(program, plan, packs)))
}

/// A digest of all that the build depends on, beside the files' fingerprint. `None` if there is nothing to compile.
pub fn build_conditions(
    files: &[InputFile],
    roles: &BTreeMap<String, Role>,
    with_tests: bool,
) -> Result<Option<u64>, EngineError> {
    Ok(wanted_plan(files, roles, with_tests)?.map(|(_, plan)| {
        let is_timed = plan.depends_on_times();
        let facts = |it: &InputFile| (it.role.map(Role::name), it.modified.filter(|_| is_timed));
        let roles = roles.iter().map(|(part, role)| (part, role.name()));
        digest((
            Vec::from_iter(files.iter().map(facts)),
            Vec::from_iter(roles),
            with_tests,
        ))
    }))
}

fn wanted_plan(
    files: &[InputFile],
    roles: &BTreeMap<String, Role>,
    with_tests: bool,
) -> Result<Option<(Program, Plan)>, EngineError> {
    Ok(
        plan(files, roles)?.and_then(|(program, plan)| match with_tests {
            true => Some((program, plan)),
            false => Some((program, plan.without_tests()?)),
        }),
    )
}

/// The places of the sources that a build of these files would start with, even if they have been compiled.
pub fn sources_to_compile(
    files: &[InputFile],
    roles: &BTreeMap<String, Role>,
) -> Result<BTreeSet<String>, EngineError> {
    let plan = plan(&own_files(files), roles)?;
    Ok(plan
        .iter()
        .flat_map(|it| it.1.sources())
        .map(str::to_owned)
        .collect())
}

/// Overlays follow from the compiled project, and are no part of what is compiled.
fn own_files(files: &[InputFile]) -> Vec<InputFile> {
    files
        .iter()
        .filter(|it| !is_overlay(&it.path))
        .cloned()
        .collect()
}

/// The report of the build among these files, if there was one.
pub fn build_report(files: &[InputFile]) -> Option<Report> {
    let overlay = files.iter().find(|it| is_compiled(&it.path))?;
    report_of(&Program::open(std::slice::from_ref(overlay)).ok()?)
}

/// Whether the build has left out the tests, or everything, for errors that the editor can show.
pub fn awaits_mending(report: &Report) -> bool {
    matches!(report.failure, Some(Failure::Tests | Failure::Application))
}

/// The outcome of a build that was refused, with which its files open for the editor alone.
pub fn refused_build(report: &Report) -> InputFile {
    let record = serde_json::to_vec(report).expect("a report is plain data");
    let overlay = Overlay {
        record: record.into(),
        ..Overlay::default()
    };
    overlay.pack(COMPILED)
}

/// The report of such a build. Any classes among the files are outdated.
pub fn refusal_among(files: &[InputFile]) -> Option<Report> {
    build_report(files).filter(|it| it.failure == Some(Failure::Application))
}

/// The type that javac wants a source to be named after.
pub(crate) fn public_type<'a>(header: &'a Header, text: &str) -> Option<&'a String> {
    let tokens = Vec::from_iter(pieces(text).map(|it| it.1).filter(|it| is_token(it)));
    header.types.iter().find(|name| {
        let mut declarations = tokens.split(|it| matches!(*it, ";" | "{" | "}"));
        let declares = |pair: &[&str]| {
            matches!(pair[0], "class" | "interface" | "enum" | "record")
                && pair[1] == last_name(name)
        };
        declarations.any(|it| it.contains(&"public") && it.windows(2).any(declares))
    })
}

/// The parts whose sources these roles leave out. What was compiled holds only while they stay the same.
pub fn ignored_sources<'a>(parts: &'a [Part], roles: &BTreeMap<String, Role>) -> BTreeSet<&'a str> {
    let is_ignored =
        |part: &&Part| part.sources > 0 && roles.get(&part.name) == Some(&Role::Ignored);
    parts
        .iter()
        .filter(is_ignored)
        .map(|it| it.name.as_str())
        .collect()
}

fn plan(
    files: &[InputFile],
    roles: &BTreeMap<String, Role>,
) -> Result<Option<(Program, Plan)>, EngineError> {
    let own = own_files(files);
    if files.iter().any(|it| is_compiled(&it.path)) || !Program::has_sources(&own)? {
        return Ok(None);
    }
    let program = open_program(&own, roles)?;
    if !program.has_classes()
        && !program
            .sources()
            .any(|it| it.path().to_lowercase().ends_with(".java"))
    {
        return Ok(None);
    }
    // A published graph may come with some of its program's sources.
    let is_for_graph =
        |plan: &Plan| plan.is_flat() && !program.has_classes() && find_graph(&program).is_ok();
    let plan = Plan::of(&program).filter(|it| !is_for_graph(it));
    Ok(plan.map(|plan| (program, plan)))
}

/// `None` if nothing was compiled here.
pub(crate) fn report_of(program: &Program) -> Option<Report> {
    serde_json::from_slice(program.record(COMPILED)?).ok()
}

/// The build's report, with the libraries that are missing even if nothing was compiled: built tests need them too.
pub(crate) fn report_for_tests(program: &Program) -> Option<Report> {
    let report = report_of(program);
    let has_tests = (program.parts().iter()).any(|it| it.role == Role::Tests && it.classes > 0);
    if !has_tests || report.as_ref().is_some_and(|it| !it.missing.is_empty()) {
        return report;
    }
    let layout = Layout::of(program);
    let mut fuller = report.clone().unwrap_or_default();
    fuller.name_missing(layout.modules.iter().filter(|it| it.has_code));
    Some(fuller).filter(|it| !it.missing.is_empty()).or(report)
}

/// The program's own warnings, and what no result may hide of the `report` on its sources.
pub(crate) fn warnings_of(program: &Program, report: Option<Report>) -> Vec<Warning> {
    let report = report.unwrap_or_default();
    let caveats = report
        .caveats()
        .into_iter()
        .map(|it| Warning::new("Sources", it));
    let layout = Layout::of(program);
    let unread = layout
        .problems
        .iter()
        .filter(|it| !report.errors.contains(it))
        .map(|it| {
            let place = match it.line {
                0 => it.place.clone(),
                line => format!("{}, line {line}", it.place),
            };
            Warning::new(
                place,
                format!(
                    "{} Its settings, such as which tests run, do not apply until it is mended.",
                    it.message
                ),
            )
        });
    caveats
        .chain(unread)
        .chain(program.warnings().iter().cloned())
        .collect()
}

pub(crate) fn source(path: &str, text: &str) -> Source {
    Source {
        place: path.to_owned(),
        bytes: text.to_owned().into(),
    }
}
