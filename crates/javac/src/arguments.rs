//! A build's options, as javac takes them.

use crate::Options;
use crate::platform::{OLDEST_LEVEL, Platform};

pub(crate) const ADD_EXPORTS: &str = "--add-exports=";

pub(crate) fn of(options: &Options, platform: Platform) -> Vec<String> {
    let level = platform.level.to_string();
    let fixed = [
        "-g",
        "-nowarn",
        "-Xlint:none",
        "-source",
        &level,
        "-target",
        &level,
    ];
    let all = fixed
        .into_iter()
        .chain(options.parameters.then_some("-parameters"))
        .chain(options.has_preview.then_some("--enable-preview"));
    let has_modules = platform.level > OLDEST_LEVEL;
    let further = (options.arguments.iter()).filter(|it| has_modules || it.starts_with("-A"));
    all.map(str::to_owned)
        .chain(further.map(|it| for_class_path(it)))
        .collect()
}

/// `module-info.java` is skipped, so what a build exports to its own module goes to the unnamed one.
fn for_class_path(argument: &str) -> String {
    let export = argument.strip_prefix(ADD_EXPORTS);
    match export.and_then(|it| it.split_once('=')) {
        Some((package, _)) => format!("{ADD_EXPORTS}{package}=ALL-UNNAMED"),
        None => argument.to_owned(),
    }
}
