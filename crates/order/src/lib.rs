//! Class dependency graphs and integration test orders.

pub mod extraction;
pub mod formats;
pub mod graph;
pub mod planning;
