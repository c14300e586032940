//! The test classes whose earlier results no longer hold.

use std::collections::BTreeSet;

use jarlab_program::names::outermost;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Affected {
    pub is_everything: bool,
    /// Outermost classes, with dots.
    pub classes: BTreeSet<String>,
    /// The names of the methods that changed, as far as they are known. Their verdicts come first.
    pub methods: BTreeSet<String>,
}

impl Affected {
    /// A nested class goes with the one around it.
    pub fn contains(&self, class: &str) -> bool {
        self.is_everything || self.classes.contains(outermost(class))
    }

    pub fn is_empty(&self) -> bool {
        !self.is_everything && self.classes.is_empty()
    }

    pub fn add(&mut self, other: &Affected) {
        self.is_everything |= other.is_everything;
        self.classes.extend(other.classes.iter().cloned());
        self.methods.extend(other.methods.iter().cloned());
    }
}

/// Whether such a file can make JUnit load a class that no test names.
pub fn configures_junit(path: &str) -> bool {
    path.contains("META-INF/services/") || path.ends_with("junit-platform.properties")
}
