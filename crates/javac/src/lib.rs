//! Builds a project's Java sources with OpenJDK's javac, on the virtual machine.
//!
//! [`Layout`] reads the build files, [`Plan`] chooses the sources that have no classes yet, and [`Build`] gives them to
//! [`Javac`] set by set. The result is an overlay, with which the input opens as if its own build had run.

mod build;
mod class_path;
mod dependencies;
mod dropped;
mod flat;
mod header;
mod javac;
mod layout;
mod options;
mod places;
mod plan;
mod report;

pub use build::{Build, BuildEvent, Built, COMPILED};
pub use class_path::ClassPath;
pub use javac::{CompiledClass, Event, Javac, Job, Output, Source};
pub use layout::{Layout, Surefire};
pub use options::Options;
pub use plan::Plan;
pub use report::{Diagnostic, Failure, Report};
