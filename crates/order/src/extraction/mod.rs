//! Leads from class files to a dependency graph, with evidence for each edge.
//!
//! One walk over a class file finds its mentions of other classes. `extract` counts them and `evidence`
//! lists them, so the two always agree.

mod declaration;
mod dynamic;
mod evidence;
mod index;
mod java_syntax;
mod mention;
mod walk;

use std::collections::BTreeSet;

use jarlab_program::classfile::{ClassFile, MemberKind};
use jarlab_program::{Program, Warning};
use serde::{Deserialize, Serialize};

use crate::graph::{ClassId, Edge, Graph, Kind};
use index::Index;
use mention::{Found, MemberId};

pub use dynamic::{TooManyEdges, dynamic_origin, with_dynamic_edges};
pub use evidence::{Evidence, Mention};
pub use mention::How;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// Whether nested, local and anonymous classes count as their outermost class.
    pub fold_nested: bool,
    /// Exact names, with dots: excluding `a.b` keeps `a.b.c`.
    pub excluded_packages: BTreeSet<String>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            fold_nested: true,
            excluded_packages: BTreeSet::new(),
        }
    }
}

#[derive(Debug)]
pub struct Extraction {
    /// The graph's classes are sorted by name.
    pub graph: Graph,
    /// Besides the program's own.
    pub warnings: Vec<Warning>,
    /// Every package of the application, excluded ones too, with its number of classes. Sorted by name.
    pub packages: Vec<(String, u32)>,
    index: Index,
}

/// Takes time and memory linear in the size of the application's class files.
pub fn extract(program: &Program, options: &Options) -> Extraction {
    let (index, classes, packages) = Index::build(program, options);
    let mut warnings = Vec::new();
    let mut edges = Vec::new();
    let mut tally = Tally::new(classes.len());
    for from in (0..classes.len() as u32).map(ClassId) {
        for &file in index.files_of(from) {
            let stored = program.application_class(file.index());
            let walked = stored.read().and_then(|bytes| {
                let walk = |class| walk::walk(&index, file, &class, |found| tally.add(found));
                ClassFile::parse(&bytes).and_then(walk).map_err(|damage| {
                    let message = format!(
                        "This class file {damage}. Some of its dependencies may be missing."
                    );
                    Warning::new(stored.place(), message)
                })
            });
            warnings.extend(walked.err());
        }
        tally.finish(from, &mut edges);
    }
    Extraction {
        graph: Graph::new(classes, edges),
        warnings,
        packages,
        index,
    }
}

/// The dependencies of one class, while they are counted.
struct Tally {
    by_target: Vec<Option<Counts>>,
    targets: Vec<ClassId>,
    used: Vec<(ClassId, MemberId)>,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    inherits: bool,
    fields: u32,
    attributes: u32,
    methods: u32,
}

impl Tally {
    fn new(classes: usize) -> Tally {
        Tally {
            by_target: vec![None; classes],
            targets: Vec::new(),
            used: Vec::new(),
        }
    }

    fn add(&mut self, found: &Found) {
        let counts = self.by_target[found.to.index()].get_or_insert_with(|| {
            self.targets.push(found.to);
            Counts::default()
        });
        counts.inherits |= found.how.is_inheritance();
        counts.fields += u32::from(found.how == How::FieldType);
        counts.attributes += u32::from(found.how.declares_attribute());
        self.used.extend(found.used.map(|used| (found.to, used.id)));
    }

    fn finish(&mut self, from: ClassId, edges: &mut Vec<Edge>) {
        self.used.sort_unstable();
        self.used.dedup();
        for (to, member) in self.used.drain(..) {
            let counts = self.by_target[to.index()].get_or_insert_default();
            match member.kind {
                MemberKind::Field => counts.attributes += 1,
                MemberKind::Method => counts.methods += 1,
            }
        }
        self.targets.sort_unstable();
        edges.extend(self.targets.drain(..).map(|to| {
            let counts = self.by_target[to.index()].take().unwrap_or_default();
            let kind = match counts {
                Counts { inherits: true, .. } => Kind::Inheritance,
                Counts { fields: 2.., .. } => Kind::Aggregation,
                _ => Kind::Association,
            };
            Edge {
                from,
                to,
                kind,
                attributes: counts.attributes,
                methods: counts.methods,
            }
        }));
    }
}
