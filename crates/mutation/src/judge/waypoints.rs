//! What a worker keeps of its clean runs at the starts of tests: states from which later runs go on, and fingerprints.

use std::collections::BTreeMap;
use std::ops::Bound;

use jarlab_runner::{Fingerprint, Footprint, Runner, Waypoint};

use super::Phase;

/// The room for waypoints is that of a few like the largest, within these bounds.
const LARGEST_THAT_FIT: usize = 8;
const LEAST_BYTES: usize = 64 << 20;
const MOST_BYTES: usize = 256 << 20;
/// A waypoint has to save this many steps, and one for every few bytes of the heap.
const LEAST_STEPS_SAVED: u64 = 500_000;
const BYTES_PER_STEP_SAVED: u32 = 4;

struct Kept {
    waypoint: Waypoint,
    /// The steps from the start of the class.
    steps: u64,
    /// What the clean run had read by then.
    footprint: Footprint,
}

/// By test class and phase. No verdict depends on which there are.
#[derive(Default)]
pub(super) struct Waypoints {
    /// The [runner's machine](Runner::machine_number) that all of these are of.
    machine: u32,
    states: BTreeMap<(usize, Phase), Kept>,
    fingerprints: BTreeMap<(usize, Phase), Fingerprint>,
}

impl Waypoints {
    pub fn forget_class(&mut self, class: usize) {
        self.states.retain(|key, _| key.0 != class);
        self.fingerprints.retain(|key, _| key.0 != class);
    }

    fn follow_machine(&mut self, runner: &Runner) {
        let machine = runner.machine_number();
        if machine != self.machine {
            *self = Waypoints {
                machine,
                ..Waypoints::default()
            };
        }
    }

    pub fn fingerprint(&mut self, place: (usize, Phase), runner: &Runner) -> Option<Fingerprint> {
        self.follow_machine(runner);
        self.fingerprints.get(&place).copied()
    }

    /// The clean run stands at that place.
    pub fn take_fingerprint(
        &mut self,
        place: (usize, Phase),
        runner: &mut Runner,
    ) -> Option<Fingerprint> {
        let fingerprint = (self.fingerprint(place, runner)).or_else(|| runner.fingerprint())?;
        self.fingerprints.insert(place, fingerprint);
        Some(fingerprint)
    }

    fn steps_saved(&self, class: usize, phase: Phase, steps: u64) -> u64 {
        let before = self
            .states
            .range((class, Phase(0))..(class, phase))
            .next_back();
        steps.saturating_sub(before.map_or(0, |it| it.1.steps))
    }

    /// The clean run has taken `steps` to the start of the test in `phase`. Keeps that state if it is worth its memory.
    pub fn offer(
        &mut self,
        (class, phase): (usize, Phase),
        steps: u64,
        runner: &mut Runner,
        footprint: impl FnOnce(&Runner) -> Footprint,
    ) {
        self.follow_machine(runner);
        let least = LEAST_STEPS_SAVED.max((runner.heap_bytes() / BYTES_PER_STEP_SAVED).into());
        if self.states.contains_key(&(class, phase))
            || self.steps_saved(class, phase, steps) < least
            || runner.heap_bytes() as usize > MOST_BYTES / 2
        {
            return;
        }
        let Some(waypoint) = runner.waypoint() else {
            return;
        };
        let kept = Kept {
            waypoint,
            steps,
            footprint: footprint(runner),
        };
        self.states.insert((class, phase), kept);
        // A mutant of the set-up offers its own fingerprint here, and would wait for a whole set-up to learn the answer.
        if phase == Phase(1) {
            self.take_fingerprint((class, phase), runner);
        }
        while self.is_over_its_room() {
            self.drop_least_useful();
        }
    }

    fn is_over_its_room(&self) -> bool {
        let sizes = || self.states.values().map(|it| it.waypoint.bytes());
        let room = sizes().max().unwrap_or(0).saturating_mul(LARGEST_THAT_FIT);
        sizes().sum::<usize>() > room.clamp(LEAST_BYTES, MOST_BYTES)
    }

    fn drop_least_useful(&mut self) {
        let worth = |&(&(class, phase), kept): &(&(usize, Phase), &Kept)| {
            self.steps_saved(class, phase, kept.steps) / (kept.waypoint.bytes() as u64 >> 10).max(1)
        };
        if let Some((&key, _)) = self.states.iter().min_by_key(worth) {
            self.states.remove(&key);
        }
    }

    /// Takes the runner to the class's last waypoint after phase `now` and not after `wanted`. Gives that one's phase,
    /// and what the run had read by then.
    pub fn skip(
        &mut self,
        class: usize,
        (now, wanted): (Phase, Phase),
        runner: &mut Runner,
    ) -> Option<(Phase, Footprint)> {
        let range = (
            Bound::Excluded((class, now)),
            Bound::Included((class, wanted)),
        );
        let (&(_, phase), kept) =
            (now < wanted).then(|| self.states.range(range).next_back())??;
        (runner.go_to(&kept.waypoint)).then(|| (phase, kept.footprint.clone()))
    }
}
