//! Fast paths: the common case of a hot method of the library, done without a frame.
//!
//! A fast path neither allocates nor throws. Where it declines, the method's own code or native runs.

mod annotations;
mod big_numbers;
mod numbers;
mod objects;
mod raw_memory;
mod strings;

use std::sync::LazyLock;

pub(crate) use numbers::CANONICAL_NANS;

use super::values::{Argument, Outcome};
use crate::Vm;
use crate::classes::{Classes, Method};
use crate::code::FRAME_SLACK;
use crate::memory::{ARRAY_DATA, ARRAY_LENGTH, Arena, Ref};

pub(crate) struct FastCall<'a> {
    pub arena: &'a mut Arena,
    pub classes: &'a Classes,
    /// The arguments, and then the result.
    pub slots: &'a mut [u32; FRAME_SLACK],
    pub thread: Ref,
    /// How many bytes the fast path went through, for the count of steps.
    pub bytes: u32,
}

impl FastCall<'_> {
    #[inline(always)]
    fn arguments<A: Argument>(&self) -> A {
        A::take(&mut &self.slots[..])
    }

    #[inline(always)]
    fn give(&mut self, result: impl Outcome) -> Option<()> {
        let bits = result.bits();
        (self.slots[0], self.slots[1]) = (bits as u32, (bits >> 32) as u32);
        Some(())
    }

    #[inline(always)]
    fn length(&self, array: Ref) -> u32 {
        self.arena.read(array.at(ARRAY_LENGTH))
    }

    /// The address of `count` elements from `start`, if the array has them.
    #[inline(always)]
    fn part(&self, array: Ref, start: i32, count: i32, element_bytes: u32) -> Option<u32> {
        let fits = start >= 0 && count >= 0 && start as u32 + count as u32 <= self.length(array);
        (fits && !array.is_null()).then(|| {
            array
                .at(ARRAY_DATA)
                .wrapping_add((start as u32).wrapping_mul(element_bytes))
        })
    }
}

/// None declines, and then nothing has changed.
type Attempt = fn(&mut FastCall) -> Option<()>;

pub(crate) struct FastPath {
    pub class: &'static str,
    pub signature: &'static str,
    pub attempt: Attempt,
}

#[derive(Default)]
struct Paths {
    all: Vec<FastPath>,
    class: &'static str,
}

impl Paths {
    fn class(&mut self, name: &'static str) {
        self.class = name;
    }

    /// The signature is written as for [`super::Registry::add`].
    fn add(&mut self, signature: &'static str, attempt: Attempt) {
        self.all.push(FastPath {
            class: self.class,
            signature,
            attempt,
        });
    }
}

pub(crate) static FAST_PATHS: LazyLock<Vec<FastPath>> = LazyLock::new(|| {
    let mut paths = Paths::default();
    annotations::register(&mut paths);
    big_numbers::register(&mut paths);
    numbers::register(&mut paths);
    objects::register(&mut paths);
    raw_memory::register(&mut paths);
    strings::register(&mut paths);
    paths.all
});

impl Vm {
    pub(crate) fn fast_path_of(&self, method: &Method) -> Option<u16> {
        let class = match &method.class {
            it if annotations::is_annotation_proxy(&self.classes, it) => annotations::PROXY,
            it if it.loader.is_boot() => &it.name,
            _ => return None,
        };
        let is_its = |path: &FastPath| path.class == class && method.matches(path.signature);
        FAST_PATHS.iter().position(is_its).map(|index| index as u16)
    }
}
