//! What the page knows, and how it learns it from the worker.

mod arrival;
mod browsing;
mod compiling;
mod connection;
mod editing;
mod edition;
mod exporting;
mod keeping;
mod lab;
mod mutating;
mod opening;
mod pipeline;
mod pool;
mod rejudging;
mod route;
mod selecting;
mod shelf;
mod stopwatch;
mod study;
mod testing;

pub use arrival::Arrival;
pub use browsing::ListState;
pub use connection::fetch_sample;
pub use editing::{Editing, Trial};
pub use edition::{Edition, one_file_address};
pub use keeping::Keeper;
pub use lab::{Lab, Opened};
pub use mutating::Mutating;
pub use pipeline::{Pipeline, Stage};
pub use pool::Phase;
pub use route::{Colouring, MutantPane, OrderSource, Place, Route, SelectionPane, Tab, TestPane};
pub use selecting::Selecting;
pub use shelf::Listed;
pub use study::{Selection, Shown, Study};
pub use testing::Testing;
