//! The project in `tests/fixtures/caching`, with any choice of changes.

use std::sync::LazyLock;

use jarlab_engine::InputFile;
use jarlab_engine::mutating::{Judge, MutantSettings, RunSettings, open_judge};
use jarlab_engine::testing::{Packs, Suite, TestSettings, open_suite};
use jarlab_fixtures::{Files, bundled_jars};

use crate::file;

/// In the file of this name, without its extension, one text takes the place of another. A new file has no old text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change(&'static str, &'static str, &'static str);

pub const METHOD: Change = Change("shop/Cart", "count > 2", "count > 0 && total > 0");
pub const INITIALISER: Change = Change("shop/Tax", "= 20", "= 21");
pub const MUTANTS_ONLY: Change = Change("shop/Fallback", "return 5", "return 6");
pub const LOOKED_UP: Change = Change("shop/Plugin", "", "package shop; class Plugin {}");
/// It comes before the others, so it renumbers all probes and mutants.
pub const UNUSED: Change = Change(
    "shop/Aisle",
    "",
    "package shop; class Aisle { int next(int it) { return it + 1; } }",
);
pub const TEST: Change = Change(
    "checks/CartTest",
    "cart.isLarge();",
    "assertEquals(1, cart.count());",
);
pub const HELPER: Change = Change("checks/hidden/Helper", "20", "21");
pub const RESOURCE: Change = Change("checks/items", "1", "3");
pub const LISTED: Change = Change(
    "checks/cases/Second",
    "",
    "package checks.cases; class Second {}",
);
pub const CHANGES: [Change; 9] = [
    METHOD,
    INITIALISER,
    MUTANTS_ONLY,
    LOOKED_UP,
    UNUSED,
    TEST,
    HELPER,
    RESOURCE,
    LISTED,
];

impl Change {
    fn is_of(&self, path: &str) -> bool {
        path.split('.').next() == Some(self.0)
    }
}

fn built(sources: Files) -> Files {
    let resources = sources.only(|it| it.ends_with(".txt"));
    let sources = sources.with_tree("", &bundled_jars(&["junit4", "runner"]));
    sources.compile(&["-g"]).with_tree("", &resources)
}

static BEFORE: LazyLock<Files> = LazyLock::new(|| built(Files::fixture("caching")));
static AFTER: LazyLock<Files> = LazyLock::new(|| {
    let mut sources = Files::fixture("caching");
    for change @ Change(name, old, new) in CHANGES {
        match sources.0.iter_mut().find(|it| change.is_of(&it.0)) {
            Some((_, text)) => *text = str::from_utf8(text).unwrap().replace(old, new).into(),
            None => sources = sources.with(&format!("{name}.java"), new),
        }
    }
    built(sources)
});

#[derive(Clone, Debug, Default)]
pub struct Build {
    pub changes: Vec<Change>,
    /// It ends the names of the two JARs.
    pub version: u32,
    pub tests: TestSettings,
    pub mutants: MutantSettings,
    pub run: RunSettings,
}

impl Build {
    pub fn with(change: Change) -> Build {
        Build {
            changes: vec![change],
            ..Build::default()
        }
    }

    fn files(&self) -> [InputFile; 2] {
        let is_changed = |path: &str| self.changes.iter().any(|it| it.is_of(path));
        let all = (BEFORE.only(|it| !is_changed(it))).with_tree("", &AFTER.only(is_changed));
        [("shop/", ""), ("checks/", "-tests")].map(|(folder, ending)| {
            let name = format!("shop-1.{}{ending}.jar", self.version);
            file(&name, all.only(|it| it.starts_with(folder)).zip())
        })
    }

    pub fn suite(&self) -> Suite {
        open_suite(&self.files(), &Default::default(), self.tests.clone()).unwrap()
    }

    pub fn judge(&self) -> Judge {
        let (roles, tests) = (Default::default(), self.tests.clone());
        open_judge(
            &self.files(),
            &roles,
            &self.mutants,
            tests,
            Packs::default(),
        )
        .unwrap()
    }
}
