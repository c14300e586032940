//! The time that a run on the mutants has taken without its pauses, and a guess at what is left.

/// Before so much of the judging and so many seconds, a guess at the time left is a wild one.
const LEAST_SHARE: f64 = 0.05;
const LEAST_SECONDS: f64 = 3.0;
/// A long run cannot wait for that share.
const MOST_SECONDS: f64 = 30.0;

#[derive(Default)]
pub(super) struct Stopwatch {
    pub seconds: f64,
    /// When `seconds` was last brought up to date. `None` while the watch is stopped.
    read_at: Option<f64>,
    /// The seconds and the share of the judging at which the surveys ended.
    surveyed_at: Option<(f64, f64)>,
}

impl Stopwatch {
    pub fn stopped_at(seconds: f64) -> Stopwatch {
        Stopwatch {
            seconds,
            ..Stopwatch::default()
        }
    }

    /// Starts the watch, if it is stopped.
    pub fn run_until(&mut self, now: f64) {
        self.seconds += (now - self.read_at.replace(now).unwrap_or(now)).max(0.0);
    }

    pub fn stop(&mut self) {
        *self = Stopwatch::stopped_at(self.seconds);
    }

    pub fn note_judging(&mut self, share: f64) {
        self.surveyed_at.get_or_insert((self.seconds, share));
    }

    /// `None` while it is too early to tell.
    pub fn seconds_left(&self, share: f64) -> Option<f64> {
        let (seconds_before, share_before) = self.surveyed_at?;
        let (spent, done) = (self.seconds - seconds_before, share - share_before);
        let can_tell =
            done >= LEAST_SHARE && spent >= LEAST_SECONDS || done > 0.0 && spent >= MOST_SECONDS;
        can_tell.then(|| spent * (1.0 - share) / done)
    }
}
