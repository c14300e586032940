//! What a project's own build would do, read from its files. No build is run.
//!
//! A [`Layout`] has the project's modules. Each says which sources it compiles and how, what it needs on its class path,
//! and which tests it runs. [`libraries`] finds those needs in a repository.

mod class_path;
mod diagnostic;
mod documents;
mod eclipse;
mod encapsulation;
mod filtering;
mod gradle;
mod layout;
pub mod libraries;
mod maven;
mod module;
mod options;
pub mod places;
mod properties;
mod services;
mod test_task;
mod testng;
mod tree;
mod xml;

pub use class_path::{Needs, Rank};
pub use diagnostic::Diagnostic;
pub use documents::{Documents, read_text};
pub use encapsulation::Encapsulation;
pub use filtering::Filter;
pub use gradle::is_build_logic;
pub use layout::Layout;
pub use module::{Half, Kind, Module, Resources, Tool};
pub use options::{Options, Processing};
pub use test_task::{ClassPatterns, Discovery, Frameworks, TestTask};
pub use testng::{TestNg, TestNgShare};
pub use tree::Tree;
