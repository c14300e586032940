//! Whether the JDK keeps its internals from a task's tests, and which of them the build opens.

use std::collections::{BTreeMap, BTreeSet};

/// Earlier JDKs let the class path reflect on their internals, unless they were told not to.
const FIRST_STRICT_JDK: u32 = 16;
/// A JVM takes further arguments from these.
const ARGUMENT_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Encapsulation {
    /// Encapsulation is enforced only if every JDK that the build can run on would refuse. Otherwise all is open, so
    /// that no test fails here alone.
    pub is_enforced: bool,
    /// Packages of the JDK, each as `java.base/java.lang`.
    pub opens: BTreeSet<String>,
    pub exports: BTreeSet<String>,
    /// Whether the build may give the JVM arguments that are not known.
    pub(crate) is_incomplete: bool,
    is_denied: bool,
}

impl Encapsulation {
    pub(crate) fn take_arguments(&mut self, arguments: &[String]) {
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            let (name, attached) = word
                .split_once('=')
                .map_or((&**word, None), |(name, value)| (name, Some(value)));
            let packages = match name {
                "--add-opens" => &mut self.opens,
                "--add-exports" => &mut self.exports,
                "--illegal-access" => {
                    self.is_denied = attached == Some("deny");
                    continue;
                }
                _ => {
                    self.is_incomplete |= word.starts_with('@');
                    continue;
                }
            };
            // The project's own modules are on the class path here, so each target stands for that.
            match attached
                .or_else(|| words.next().map(|it| &**it))
                .and_then(package_in)
            {
                Some(it) if it.starts_with("java.") || it.starts_with("jdk.") => {
                    _ = packages.insert(it.to_owned())
                }
                Some(_) => {}
                None => self.is_incomplete = true,
            }
        }
    }

    /// Opens more packages, for a task that also runs the tests of another.
    pub(crate) fn widen(&mut self, other: &Encapsulation) {
        self.opens.extend(other.opens.iter().cloned());
        self.exports.extend(other.exports.iter().cloned());
        self.is_incomplete |= other.is_incomplete;
        self.is_denied &= other.is_denied;
    }

    /// Decides whether encapsulation is enforced, once all arguments have been taken. `level` is the highest Java level
    /// that the module states.
    pub(crate) fn settle(&mut self, level: Option<u32>, environment: &BTreeMap<String, String>) {
        self.is_incomplete |= ARGUMENT_VARIABLES
            .iter()
            .any(|&it| environment.contains_key(it));
        self.is_enforced =
            !self.is_incomplete && (self.is_denied || level >= Some(FIRST_STRICT_JDK));
    }
}

/// `java.base/java.lang`, from `java.base/java.lang=ALL-UNNAMED`.
fn package_in(value: &str) -> Option<&str> {
    let is_name = |it: &str| {
        !it.is_empty()
            && it
                .chars()
                .all(|it| it.is_alphanumeric() || "._".contains(it))
    };
    let (place, _) = value.split_once('=')?;
    let (module, package) = place.split_once('/')?;
    (is_name(module) && is_name(package)).then_some(place)
}
