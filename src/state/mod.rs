//! What the views show: signals over the workflow's state, the address, and the user's way through one analysis.

mod kept_folder;
mod lab;
mod route;
mod signals;
mod study;

pub use jarlab_workflow::{
    Arrival, Chosen, EditOutcome, ListState, Listed, Phase, PipelineStep, Question,
};
pub use lab::Lab;
pub use route::{
    Colouring, GraphScope, MutantPane, OrderSource, Route, SelectionPane, Tab, TestPane,
};
pub use signals::{TestingSignals, watch, watch_project, watch_shared};
pub use study::{Selection, Shown, Study};
