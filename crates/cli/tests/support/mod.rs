//! Starts the command line.

use std::process::Command;

/// It sees no repository of this machine, since what those hold would change its results.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jarlab"));
    for name in ["GRADLE_USER_HOME", "MAVEN_ARGS", "MAVEN_HOME", "MAVEN_OPTS"] {
        command.env_remove(name);
    }
    command.env("HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/no-home"));
    command
}
