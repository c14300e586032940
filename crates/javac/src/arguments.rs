//! A build's options, as javac takes them.

use jarlab_program::JAVA_RELEASE;

use crate::Options;

/// javac no longer takes anything older.
const OLDEST_LEVEL: u32 = 8;

pub(crate) fn of(options: &Options) -> Vec<String> {
    let level = options.level.clamp(OLDEST_LEVEL, JAVA_RELEASE).to_string();
    let fixed = [
        "-g",
        "-proc:none",
        "-nowarn",
        "-Xlint:none",
        "-source",
        &level,
        "-target",
        &level,
    ];
    let all = fixed
        .into_iter()
        .chain(options.parameters.then_some("-parameters"));
    all.map(str::to_owned).collect()
}
