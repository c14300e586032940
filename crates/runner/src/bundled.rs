//! Which of the bundled libraries the project's own classes name.

use jarlab_program::bundled::{self, Library};
use jarlab_program::{Deployment, PartId, Program, Role};

/// Tests that use none do not wait for them, and do not find them on their class path.
pub(crate) struct BundledUses(Vec<(PartId, Vec<&'static Library>)>);

impl BundledUses {
    pub fn of(program: &Program, deployment: &Deployment) -> BundledUses {
        let own = deployment
            .entries
            .iter()
            .filter(|it| it.role != Role::Library);
        BundledUses(Vec::from_iter(
            own.map(|it| (it.part, bundled::used_by(program.classes_of(it.part)))),
        ))
    }

    pub fn has(&self, part: PartId, library: &Library) -> bool {
        self.0
            .iter()
            .any(|it| it.0 == part && it.1.contains(&library))
    }
}
