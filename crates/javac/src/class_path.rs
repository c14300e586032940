//! The classes that sources are compiled against.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use jarlab_program::{PartId, Program, Role, StoredFile};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{CompiledClass, places};

/// Class files by package and name, both with slashes.
type Layer = FxHashMap<String, BTreeMap<String, StoredFile>>;

/// Of two classes with one name, the first counts.
#[derive(Clone, Debug, Default)]
pub struct ClassPath(Vec<Rc<Layer>>);

impl ClassPath {
    /// The application, the tests and the libraries. In each, what lies nearest to `place` comes first.
    pub fn of(program: &Program, place: &str) -> ClassPath {
        ClassPath::without(&FxHashSet::default(), program, place)
    }

    /// The same, but for the classes at some places.
    pub(crate) fn without(
        obsolete: &FxHashSet<String>,
        program: &Program,
        place: &str,
    ) -> ClassPath {
        let mut parts: Vec<_> = (0..).map(PartId).zip(program.parts()).collect();
        parts.retain(|it| matches!(it.1.role, Role::Application | Role::Tests | Role::Library));
        parts.sort_by_key(|(_, part)| {
            (
                part.role as u8,
                Reverse(places::shared_folder(&part.name, place).len()),
            )
        });
        let classes = parts.into_iter().flat_map(|(id, _)| program.classes_of(id));
        let classes = classes.filter(|it| obsolete.is_empty() || !obsolete.contains(&it.place()));
        ClassPath::of_files(classes.map(|class| (class.name().to_owned(), class.file())))
    }

    pub fn of_compiled(classes: &[CompiledClass]) -> ClassPath {
        let file = |class: &CompiledClass| {
            (
                class.name.clone(),
                StoredFile::new(&class.name, class.bytes.clone()),
            )
        };
        ClassPath::of_files(classes.iter().map(file))
    }

    pub(crate) fn of_files(classes: impl Iterator<Item = (String, StoredFile)>) -> ClassPath {
        let mut layer = Layer::default();
        for (name, file) in classes {
            let package = layer.entry(places::split(&name).0.to_owned()).or_default();
            package.entry(name).or_insert(file);
        }
        ClassPath(vec![layer.into()])
    }

    pub fn then(mut self, later: &ClassPath) -> ClassPath {
        self.0.extend_from_slice(&later.0);
        self
    }

    pub(crate) fn list(&self, package: &str) -> Vec<String> {
        let found = self.0.iter().filter_map(|layer| layer.get(package));
        let names: BTreeSet<_> = found.flat_map(BTreeMap::keys).collect();
        names.into_iter().cloned().collect()
    }

    pub(crate) fn find(&self, name: &str) -> Option<&StoredFile> {
        let package = places::split(name).0;
        self.0
            .iter()
            .find_map(|layer| layer.get(package)?.get(name))
    }
}
