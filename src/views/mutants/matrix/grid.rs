//! Where each test and each mutant stands in the kill matrix.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use jarlab_engine::mutating::{MutantList, MutationResults, TestKey};
use jarlab_engine::testing::Outcome;

use crate::views::tests::simple_name;

/// The neighbouring rows or columns of one class.
#[derive(Clone, PartialEq)]
pub struct Band {
    pub title: String,
    pub places: Range<u32>,
}

/// A row for each test that can kill. The columns are the mutants, in the order of their list.
#[derive(Clone, Default, PartialEq)]
pub struct Rows {
    pub tests: Vec<TestKey>,
    pub places: HashMap<TestKey, u32>,
    pub bands: Vec<Band>,
}

impl Rows {
    pub fn of(results: &MutationResults) -> Rows {
        let passed = results
            .tests()
            .filter(|(_, test)| test.outcome == Outcome::Passed);
        let kills = results.list.ids().flat_map(|id| results.kills(id));
        let fixtures: BTreeSet<_> = kills
            .map(|kill| kill.test)
            .filter(|&key| results.test(key).is_fixture)
            .collect();
        let mut tests: Vec<_> = passed.map(|(key, _)| key).chain(fixtures).collect();
        // Nested test classes share the band of their outer class.
        let class = |key: TestKey| results.test(key).class.split('$').next();
        tests.sort_by_key(|&key| class(key));
        let mut bands = Vec::<Band>::new();
        for band in tests.chunk_by(|&a, &b| class(a) == class(b)) {
            let start = bands.last().map_or(0, |last| last.places.end);
            bands.push(Band {
                title: simple_name(class(band[0]).unwrap_or_default()),
                places: start..start + band.len() as u32,
            });
        }
        Rows {
            places: tests.iter().copied().zip(0..).collect(),
            tests,
            bands,
        }
    }
}

pub fn column_bands(list: &MutantList) -> Vec<Band> {
    let classes = list.classes.iter().filter(|it| !it.mutants.is_empty());
    classes
        .map(|class| Band {
            title: simple_name(&class.name),
            places: class.mutants.clone(),
        })
        .collect()
}

/// One side of the matrix on the screen, in pixels.
#[derive(Clone, Copy)]
pub struct Axis {
    pub origin: f64,
    pub cell: f64,
    pub length: f64,
    pub count: u32,
}

impl Axis {
    pub fn at(self, place: u32) -> f64 {
        self.origin + f64::from(place) * self.cell
    }

    pub fn place_at(self, pixel: f64) -> Option<u32> {
        let place = ((pixel - self.origin) / self.cell).floor();
        (0.0..f64::from(self.count))
            .contains(&place)
            .then_some(place as u32)
    }

    pub fn visible(self) -> Range<u32> {
        let at = |pixel: f64| ((pixel - self.origin) / self.cell).clamp(0.0, self.count.into());
        at(0.0) as u32..at(self.length).ceil() as u32
    }

    /// The start and the size of as much of these places as shows.
    pub fn extent(self, places: &Range<u32>) -> (f64, f64) {
        let [start, end] = [places.start, places.end].map(|it| self.at(it).clamp(0.0, self.length));
        (start, end - start)
    }
}
