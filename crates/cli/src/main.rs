//! Jarlab without a browser.

mod compile;
mod edits;
mod inputs;
mod mutate;
mod mutation_run;
mod order;
mod runtime;
mod select;
mod status_line;
mod test;
mod test_options;
mod test_run;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(name = "jarlab", version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Finds the integration test order with the cheapest stubs
    Order(order::Arguments),
    /// Runs the JUnit tests, and measures what they cover
    Test(test::Arguments),
    /// Runs the tests on mutants of the application, and scores their adequacy
    Mutate(mutate::Arguments),
    /// Chooses a part of the tests, by clustering their profiles
    Select(select::Arguments),
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Order(arguments) => order::run(arguments).map(|()| ExitCode::SUCCESS),
        Command::Test(arguments) => test::run(arguments),
        Command::Mutate(arguments) => mutate::run(arguments),
        Command::Select(arguments) => select::run(arguments).map(|()| ExitCode::SUCCESS),
    };
    match result {
        Ok(status) => status,
        Err(error) => {
            eprintln!("error: {}", printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

/// A reader that has seen enough is no error.
fn print(text: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
        _ => Ok(()),
    }
}

fn warn(warning: &dyn Display) {
    eprintln!("warning: {}", printable(&warning.to_string()));
}

/// Names come from the user's files, and must not drive the terminal.
fn printable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'),
        "\u{fffd}",
    )
}
