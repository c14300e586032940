//! The classes that sources are compiled against.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use jarlab_builds::Needs;
use jarlab_program::names::folder_of;
use jarlab_program::{Part, PartId, Program, StoredFile};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::dropped::parts;
use crate::{CompiledClass, Layout, places};

/// Class files by package and name, both with slashes.
type Layer = FxHashMap<String, BTreeMap<String, StoredFile>>;

/// A class path. Of two classes with one name, the first counts.
#[derive(Clone, Debug, Default)]
pub struct ClassPath(Vec<Rc<Layer>>);

impl ClassPath {
    /// The class path for a source at `place`, which need not exist.
    pub fn of(program: &Program, layout: &Layout, place: &str) -> ClassPath {
        let (folder, needs) = match layout.half_at(place) {
            Some((module, half)) => (module.folder.as_str(), Some(&half.needs)),
            None => (place, None),
        };
        ClassPath::without(&FxHashSet::default(), program, layout, folder, needs)
    }

    /// What the project in `folder` sees, but for the classes at some places. Within a rank, the nearest comes first.
    pub(crate) fn without(
        obsolete: &FxHashSet<String>,
        program: &Program,
        layout: &Layout,
        folder: &str,
        needs: Option<&Needs>,
    ) -> ClassPath {
        let ranked = |(id, part): (PartId, &Part)| {
            let rank = layout.rank(folder, needs, &part.name, part.role)?;
            Some((
                rank,
                Reverse(places::shared_folder(&part.name, folder).len()),
                id,
            ))
        };
        let mut parts: Vec<_> = parts(program).filter_map(ranked).collect();
        parts.sort();
        let classes = parts.into_iter().flat_map(|it| program.classes_of(it.2));
        let classes = classes.filter(|it| obsolete.is_empty() || !obsolete.contains(&it.place()));
        ClassPath::of_files(classes.map(|class| (class.name().to_owned(), class.file())))
    }

    pub(crate) fn of_compiled(classes: &[CompiledClass]) -> ClassPath {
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
            let package = layer.entry(folder_of(&name).to_owned()).or_default();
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

    /// The classes of this simple name in the packages that end so.
    pub(crate) fn namesakes<'a>(
        &'a self,
        ending: &'a str,
        name: &'a str,
    ) -> impl Iterator<Item = &'a StoredFile> {
        let packages = self
            .0
            .iter()
            .flat_map(|it| it.iter())
            .filter(move |it| it.0.ends_with(ending));
        packages.filter_map(move |(package, classes)| classes.get(&format!("{package}{name}")))
    }

    pub(crate) fn find(&self, name: &str) -> Option<&StoredFile> {
        let package = folder_of(name);
        self.0
            .iter()
            .find_map(|layer| layer.get(package)?.get(name))
    }
}
