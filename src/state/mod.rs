//! What the page knows, and how it learns it from the worker.

mod browsing;
mod connection;
mod edition;
mod lab;
mod mutating;
mod pool;
mod route;
mod selecting;
mod study;
mod testing;

pub use browsing::ListState;
pub use connection::fetch_sample;
pub use edition::{Edition, one_file_address};
pub use lab::{Arrival, Lab, Opened};
pub use mutating::Mutating;
pub use pool::Phase;
pub use route::{MutantPane, OrderSource, Place, Route, Tab};
pub use selecting::Selecting;
pub use study::{Selection, Shown, Study};
pub use testing::Testing;
