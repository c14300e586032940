//! The two kinds of worker, and their messages. The page runs them in Web Workers, and the command line on threads.
//!
//! An [`Analyst`] reads a project's files and finds its graph, orders and selections. A [`Tester`] runs Java.

mod analyst;
mod file;
mod tester;
pub mod wire;

pub use analyst::{
    Analyst, AnalystReply, AnalystRequest, Gathered, Gathering, Inspection, ProjectContents,
    Repository,
};
pub use file::{Blob, File, Folder, HostBlob, HostFolder, Inputs, Roles, paths};
pub use tester::{
    EditReply, EditRequest, Job, MutantAnswer, MutantQuestion, Plan, Tester, TesterReply,
    TesterRequest,
};

/// Seconds from any fixed moment. A clock decides when a worker reports, and never what it finds.
pub type Clock = fn() -> f64;

/// A worker as its host drives it. Long work goes on in short turns, between the requests.
#[allow(async_fn_in_trait, reason = "a worker never leaves its thread")]
pub trait Service {
    type Request;
    type Reply;

    async fn receive(&mut self, request: Self::Request) -> Option<Self::Reply>;
    fn has_work(&self) -> bool;
    fn take_turn(&mut self) -> Vec<Self::Reply>;
}

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;
