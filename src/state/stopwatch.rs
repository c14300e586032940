//! The time that a run on the mutants has taken without its pauses, and a guess at what is left.

use super::pool::now;

/// Before this, a guess at the time left is a wild one.
const LEAST_SHARE: f64 = 0.05;
const LEAST_SECONDS: f64 = 3.0;
/// A long run cannot wait for that share.
const MOST_SECONDS: f64 = 30.0;

#[derive(Default)]
pub(super) struct Stopwatch {
    /// Those before it was last started.
    seconds: f64,
    started_at: Option<f64>,
    /// The seconds and the share of the judging at which the survey ended.
    surveyed_at: Option<(f64, f64)>,
}

impl Stopwatch {
    pub fn stopped_at(seconds: f64) -> Stopwatch {
        Stopwatch {
            seconds,
            ..Stopwatch::default()
        }
    }

    pub fn start(&mut self) {
        *self = Stopwatch::stopped_at(self.seconds());
        self.started_at = Some(now());
    }

    pub fn stop(&mut self) {
        *self = Stopwatch::stopped_at(self.seconds());
    }

    pub fn seconds(&self) -> f64 {
        self.seconds + self.started_at.map_or(0.0, |start| now() - start)
    }

    pub fn note_judging(&mut self, share: f64) {
        let moment = (self.seconds(), share);
        self.surveyed_at.get_or_insert(moment);
    }

    /// `None` while it is too early to tell.
    pub fn seconds_left(&self, share: f64) -> Option<f64> {
        let (seconds_before, share_before) = self.surveyed_at?;
        let (spent, done) = (self.seconds() - seconds_before, share - share_before);
        let can_tell =
            done >= LEAST_SHARE && spent >= LEAST_SECONDS || done > 0.0 && spent >= MOST_SECONDS;
        can_tell.then(|| spent * (1.0 - share) / done)
    }
}
