//! The parts of the class library that are slow to start, and that the application uses.
//!
//! Each starts once before the checkpoint, and not again for every test class and every mutant that comes to it first.

use jarlab_program::{Deployment, PartId, Program, Role};
use memchr::memmem::Finder;

/// What `LibraryWarmUp` calls each topic, and the classes that give it away.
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

/// Only the application gives topics, so that a test which starts to use one keeps the other tests' results.
pub(crate) struct Topics(Vec<(PartId, &'static str)>);

impl Topics {
    pub fn of(program: &Program, deployment: &Deployment) -> Topics {
        let mut topics = Vec::new();
        let properties = PROPERTIES.map(Finder::new);
        for entry in deployment
            .entries
            .iter()
            .filter(|it| it.role != Role::Library)
        {
            let mut unused =
                Vec::from_iter(TOPICS.iter().filter(|_| entry.role == Role::Application));
            for bytes in program
                .classes_of(entry.part)
                .iter()
                .filter_map(|it| it.read().ok())
            {
                if properties.iter().any(|it| it.find(&bytes).is_some()) {
                    return Topics(Vec::new());
                }
                let names = |class: &&str| memchr::memmem::find(&bytes, class.as_bytes()).is_some();
                let used = unused.extract_if(.., |it| it.1.iter().any(names));
                topics.extend(used.map(|it| (entry.part, it.0)));
            }
        }
        Topics(topics)
    }

    pub fn within(&self, has_part: impl Fn(PartId) -> bool) -> Vec<&'static str> {
        let is_used = |topic: &&str| self.0.iter().any(|it| it.1 == *topic && has_part(it.0));
        TOPICS.iter().map(|it| it.0).filter(is_used).collect()
    }
}
