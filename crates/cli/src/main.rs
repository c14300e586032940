//! Jarlab without a browser.

mod inputs;
mod order;

use std::fmt::Display;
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
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Order(arguments) => order::run(arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

fn warn(warning: &dyn Display) {
    eprintln!("warning: {}", printable(&warning.to_string()));
}

/// Names come from the user's files, and must not drive the terminal.
fn printable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() && letter != '\n',
        "\u{fffd}",
    )
}
