//! What the project's own classes use: bundled libraries, and parts of the class library that are slow to start.
//!
//! Tests that use no bundled library do not wait for them, and do not find them on their class path. A slow part starts
//! once before the checkpoint, and not again for every test class and every mutant that comes to it first.

use jarlab_program::bundled::{LIBRARIES, LOMBOK, Library};
use jarlab_program::{Deployment, PartId, Program, Role};
use memchr::memmem;

/// What `LibraryWarmUp` calls each slow part, and the classes that give it away.
const TOPICS: [(&str, &[&str]); 3] = [
    ("decimals", &["java/math/BigDecimal"]),
    (
        "number-formats",
        &["java/text/NumberFormat", "java/text/DecimalFormat"],
    ),
    ("zone-names", &["java/text/SimpleDateFormat"]),
];

/// The library reads these properties once, so a class that sets one has to come first.
const PROPERTIES: [&str; 2] = ["java.locale.providers", "java.util.currency.data"];

#[derive(Default)]
pub(crate) struct LibraryUses {
    libraries: Vec<(PartId, &'static Library)>,
    /// Only the application gives topics, so that a test which starts to use one keeps the other tests' results.
    topics: Vec<(PartId, &'static str)>,
    names_a_property: bool,
}

impl LibraryUses {
    pub fn of(program: &Program, deployment: &Deployment) -> LibraryUses {
        let mut uses = LibraryUses::default();
        let entries = deployment.entries.iter();
        for entry in entries.filter(|it| it.role != Role::Library) {
            // Lombok leaves only annotations behind, which no machine loads.
            let mut libraries = Vec::from_iter(LIBRARIES.into_iter().filter(|it| **it != LOMBOK));
            let is_application = entry.role == Role::Application;
            let mut topics = Vec::from_iter(TOPICS.iter().filter(|_| is_application));
            let classes = program.classes_of(entry.part).iter();
            for bytes in classes.filter_map(|it| it.read().ok()) {
                let names = |name: &&str| memmem::find(&bytes, name.as_bytes()).is_some();
                for library in libraries.extract_if(.., |it| names(&it.package)) {
                    let needed = library.needs.iter().copied().chain([library]);
                    uses.libraries.extend(needed.map(|it| (entry.part, it)));
                }
                let used = topics.extract_if(.., |it| it.1.iter().any(names));
                uses.topics.extend(used.map(|it| (entry.part, it.0)));
                uses.names_a_property = uses.names_a_property || PROPERTIES.iter().any(names);
            }
        }
        uses
    }

    pub fn has(&self, part: PartId, library: &Library) -> bool {
        (self.libraries.iter()).any(|it| it.0 == part && it.1 == library)
    }

    pub fn topics_within(&self, has_part: impl Fn(PartId) -> bool) -> Vec<&'static str> {
        let is_used = |topic: &&str| {
            !self.names_a_property
                && self
                    .topics
                    .iter()
                    .any(|it| it.1 == *topic && has_part(it.0))
        };
        TOPICS.iter().map(|it| it.0).filter(is_used).collect()
    }
}
