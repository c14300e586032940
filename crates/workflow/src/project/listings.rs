//! The lines of the application's classes, for showing a test run's coverage on them. A worker of its own reads them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jarlab_engine::testing::{Listing, TestPlan};
use jarlab_worker::{Inputs, Job, Plan, TesterReply, TesterRequest};

use crate::host::Host;
use crate::pool::{Pool, PoolNews};

const OTHER_PROBES: &str = "These results come from a version of Jarlab that divided the code otherwise. Run the tests again to see them line by line.";

#[derive(Default)]
pub struct Listings {
    /// Why no listing can be had in this run.
    pub problem: Option<String>,
    /// By the index of a probed class.
    known: BTreeMap<usize, Option<Arc<Listing>>>,
    asked: BTreeSet<usize>,
    reader: Option<Pool>,
}

impl Listings {
    /// `None` until the worker has answered.
    pub fn get(&self, class: usize) -> Option<Arc<Listing>> {
        self.known.get(&class)?.clone()
    }

    pub(super) fn ask(&mut self, host: &Host, inputs: Inputs, plan: &TestPlan, class: usize) {
        let is_new = self.problem.is_none() && !self.known.contains_key(&class);
        if !is_new || class >= plan.probes.classes.len() || !self.asked.insert(class) {
            return;
        }
        let reader = self.reader.get_or_insert_with(|| {
            let mut pool = Pool::open(host, inputs, Job::Tests(plan.settings.clone()));
            pool.ask_for_plan();
            pool
        });
        reader.send(0, TesterRequest::List(class));
    }

    pub(super) fn advance(&mut self, plan: &TestPlan) {
        while let Some(reader) = &mut self.reader
            && let Some(news) = reader.take_news()
        {
            match news {
                // Stored results have their own numbers for the probes, and a listing has this version's.
                PoolNews::Reply(_, TesterReply::Planned(Plan::Tests(own))) => {
                    self.problem = (own.probes != plan.probes).then(|| OTHER_PROBES.to_owned());
                }
                PoolNews::Reply(_, TesterReply::Listed(class, listing)) => {
                    self.asked.remove(&class);
                    self.known.insert(class, listing.map(Arc::new));
                }
                PoolNews::Reply(..) => {}
                PoolNews::Replaced { .. } => {
                    (self.asked.iter()).for_each(|&it| reader.send(0, TesterRequest::List(it)));
                }
                PoolNews::Stopped(reason) => self.problem = Some(reason),
            }
            self.reader.take_if(|_| self.problem.is_some());
        }
    }
}
