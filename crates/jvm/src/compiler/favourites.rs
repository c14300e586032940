//! Finds the classes that a long run favours at calls which have seen many, so that their methods can be inlined.
//!
//! A suite's tests send all kinds of objects through one call. The one test that runs for long mostly sends one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tiering::MANY_RECEIVERS;
use super::{Compiler, EntryPoint};
use crate::Vm;
use crate::classes::ClassId;
use crate::code::Op;

/// A sample runs op by op, so samples are short and far apart.
const SAMPLE_STEPS: u64 = 2_000;
const STEPS_BETWEEN_SAMPLES: u32 = 20_000_000;
/// For comparing the tiers.
const LEAST_STEPS_BETWEEN_SAMPLES: u32 = 50_000;
/// A favourite has this many of a sample's calls, and two fifths of those at its op.
const LEAST_CALLS: u32 = 20;
const MOST_FAVOURITES: usize = 2;

/// Starts anew at each rollback.
#[derive(Default)]
pub(super) struct Sampler {
    /// The step at which the next sample is due.
    due: Option<u64>,
    sample: Option<Sample>,
    /// One sample may have caught a short loop, so two in a row have to agree.
    candidates: FxHashSet<(u32, ClassId)>,
}

#[derive(Default)]
struct Sample {
    end: u64,
    /// By op and class.
    calls: FxHashMap<u32, FxHashMap<ClassId, u32>>,
    /// The starts of the routines that have run.
    routines: FxHashSet<u32>,
}

impl Sample {
    fn favourites(&self) -> impl Iterator<Item = (u32, ClassId)> {
        self.calls.iter().flat_map(|(&pc, classes)| {
            let least = LEAST_CALLS.max(classes.values().sum::<u32>() * 2 / 5);
            let favoured = classes.iter().filter(move |it| *it.1 >= least);
            favoured.map(move |it| (pc, *it.0))
        })
    }
}

impl Compiler {
    /// The classes for which a virtual call's code has cases of its own, the likeliest first.
    pub(super) fn expected_receivers(&self, pc: u32) -> Vec<ClassId> {
        let mut expected = self.favourites.get(&pc).cloned().unwrap_or_default();
        let seen = (self.receivers.get(&pc)).filter(|it| it.len() < MANY_RECEIVERS);
        for &class in seen.into_iter().flatten() {
            if !expected.contains(&class) {
                expected.push(class);
            }
        }
        expected
    }

    /// False if the call expects the class already.
    fn favour(&mut self, pc: u32, class: ClassId) -> bool {
        let is_new = !self.expected_receivers(pc).contains(&class);
        if is_new {
            let favourites = self.favourites.entry(pc).or_default();
            favourites.insert(0, class);
            favourites.truncate(MOST_FAVOURITES);
        }
        is_new
    }
}

impl Vm {
    /// Between two turns.
    pub(crate) fn plan_receiver_sample(&mut self) {
        let steps = self.steps();
        let Some(compiler) = self.compiler.as_deref_mut() else {
            return;
        };
        let pause = (compiler.host.count(STEPS_BETWEEN_SAMPLES)).max(LEAST_STEPS_BETWEEN_SAMPLES);
        let (sampler, next) = (&mut compiler.sampler, steps + u64::from(pause));
        if steps >= *sampler.due.get_or_insert(next) {
            sampler.due = Some(next);
            sampler.sample = Some(Sample {
                end: steps + SAMPLE_STEPS,
                ..Sample::default()
            });
        }
    }

    /// True if the next op is part of a sample, and so has to run on its own.
    #[inline]
    pub(crate) fn sample_receiver(&mut self) -> bool {
        let is_sampling = (self.compiler.as_deref()).is_some_and(|it| it.sampler.sample.is_some());
        if is_sampling {
            self.add_to_sample();
        }
        is_sampling
    }

    #[cold]
    fn add_to_sample(&mut self) {
        let (steps, thread) = (self.steps(), &self.state.threads.running);
        let Some(sampler) = self.compiler.as_deref_mut().map(|it| &mut it.sampler) else {
            return;
        };
        if let Some(sample) = sampler.sample.take_if(|it| steps >= it.end) {
            return self.follow_favourites(&sample);
        }
        let (Some(sample), Some(routine)) = (&mut sampler.sample, self.code.routine(thread.pc))
        else {
            return;
        };
        sample.routines.insert(routine.start);
        if let Op::CallVirtual { base, .. } = self.code.ops[thread.pc as usize]
            && let Some(&receiver @ 1..) =
                (thread.registers).get(thread.base as usize + usize::from(base))
        {
            let classes = sample.calls.entry(thread.pc).or_default();
            *classes.entry(self.arena.read(receiver)).or_default() += 1;
        }
    }

    /// Compiles those functions again that have run in the sample, and hold a call with a new favourite.
    fn follow_favourites(&mut self, sample: &Sample) {
        let (Some(compiler), code) = (self.compiler.as_deref_mut(), &self.code) else {
            return;
        };
        let start_of = |pc| code.routine(pc).map(|it| it.start);
        let earlier = std::mem::replace(
            &mut compiler.sampler.candidates,
            sample.favourites().collect(),
        );
        let favoured =
            (sample.favourites()).filter(|it| earlier.contains(it) && compiler.favour(it.0, it.1));
        let changed = Vec::from_iter(favoured.filter_map(|it| start_of(it.0)));
        if changed.is_empty() {
            return;
        }
        let is_outdated = |place: &EntryPoint| {
            let (Some(unit), Some(start)) = (place.unit(), start_of(place.pc)) else {
                return false;
            };
            let mut routines = unit.plan.inlined.iter().chain([&start]);
            sample.routines.contains(&start) && routines.any(|it| changed.contains(it))
        };
        let places = compiler.entry_points.iter().zip(0..);
        let (detoured, lasting): (Vec<_>, Vec<_>) = places
            .filter(|it| is_outdated(it.0))
            .partition(|it| it.0.with_detours.is_some());
        let [detoured, lasting] =
            [detoured, lasting].map(|places| Vec::from_iter(places.into_iter().map(|it| it.1)));
        self.compile(&lasting, false);
        self.compile(&detoured, true);
    }
}
