//! Lets work that is written as an `async` function run in slices, and wait for packs of the Java runtime.

use std::cell::RefCell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use bytes::Bytes;

/// The work and its host each hold a clone.
#[derive(Clone, Default)]
pub struct Pauses(Rc<RefCell<Exchange>>);

#[derive(Default)]
struct Exchange {
    wanted: Vec<String>,
    supplied: Vec<(String, Bytes)>,
}

impl Pauses {
    /// Ends the slice.
    pub async fn pause(&self) {
        let mut has_paused = false;
        poll_fn(|_| match std::mem::replace(&mut has_paused, true) {
            true => Poll::Ready(()),
            false => Poll::Pending,
        })
        .await;
    }

    /// The host supplies the packs before it goes on with the work.
    pub async fn fetch(&self, names: Vec<String>) -> Vec<(String, Bytes)> {
        self.0.borrow_mut().wanted = names;
        self.pause().await;
        std::mem::take(&mut self.0.borrow_mut().supplied)
    }

    pub fn take_wanted(&self) -> Vec<String> {
        std::mem::take(&mut self.0.borrow_mut().wanted)
    }

    pub fn supply(&self, pack: &str, bytes: Bytes) {
        self.0.borrow_mut().supplied.push((pack.to_owned(), bytes));
    }
}
