//! Builds a project's Java sources with OpenJDK's javac, on the virtual machine.
//!
//! [`Layout`] reads the build files, [`Plan`] chooses the sources that have no classes or outdated ones, and [`Build`] gives them to
//! [`Javac`] set by set. The result is an overlay, with which the input opens as if its own build had run.

mod arguments;
mod attempt;
mod build;
mod bundled;
mod class_path;
mod declarations;
mod dependencies;
mod dropped;
mod flat;
mod header;
mod javac;
mod lombok;
mod ordering;
mod plan;
mod platform;
mod processors;
mod replacing;
mod report;
mod resources;
mod run;
mod source_file;
mod staleness;

pub use build::{Build, BuildEvent, Built, COMPILED};
pub use class_path::ClassPath;
pub use declarations::Declarations;
pub use header::Header;
use jarlab_builds::places;
pub use jarlab_builds::{Diagnostic, Layout, Options};
pub use javac::{CompiledClass, Event, Javac, Job, Output, Source};
pub use plan::Plan;
pub use processors::Processors;
pub use report::{Failure, Report, some_of};
