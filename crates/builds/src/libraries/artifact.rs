//! A file of a Maven repository, by its coordinates.

use std::fmt;

use jarlab_program::names::last_name;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Artifact {
    pub group: String,
    pub name: String,
    /// The version is empty if it is unknown. Until it is resolved, it may be a range.
    pub version: String,
    /// The classifier is mostly empty.
    pub classifier: String,
    /// `jar` or `pom`.
    pub extension: String,
}

impl Artifact {
    pub fn jar(group: &str, name: &str, version: &str) -> Artifact {
        Artifact {
            group: group.to_owned(),
            name: name.to_owned(),
            version: version.to_owned(),
            classifier: String::new(),
            extension: "jar".to_owned(),
        }
    }

    pub(crate) fn pom(&self) -> Artifact {
        Artifact {
            extension: "pom".to_owned(),
            ..Artifact::jar(&self.group, &self.name, &self.version)
        }
    }

    /// A class path has one version of each.
    pub(crate) fn key(&self) -> String {
        format!(
            "{}:{}:{}:{}",
            self.group, self.name, self.extension, self.classifier
        )
    }

    /// Whether no part of the artifact's path can lead out of a repository.
    pub(crate) fn is_plain(&self) -> bool {
        let is_name = |text: &str| {
            text.starts_with(|it: char| it.is_ascii_alphanumeric())
                && text
                    .chars()
                    .all(|it| it.is_ascii_alphanumeric() || "._-+".contains(it))
        };
        self.group.split('.').all(is_name)
            && is_name(&self.name)
            && [&self.version, &self.classifier]
                .iter()
                .all(|it| it.is_empty() || is_name(it))
    }

    pub fn file_name(&self) -> String {
        let dash = if self.classifier.is_empty() { "" } else { "-" };
        format!(
            "{}-{}{dash}{}.{}",
            self.name, self.version, self.classifier, self.extension
        )
    }

    /// The folder of all the artifact's versions in a Maven repository, with a closing slash.
    pub fn folder(&self) -> String {
        format!("{}/{}/", self.group.replace('.', "/"), self.name)
    }

    /// The artifact's path in a Maven repository.
    pub fn path(&self) -> String {
        format!("{}{}/{}", self.folder(), self.version, self.file_name())
    }

    /// Whether the file has this artifact's name, with any version or none.
    pub fn is_name_of(&self, path: &str) -> bool {
        let name = last_name(path).to_lowercase();
        let ending = match self.classifier.as_str() {
            "" => ".jar".to_owned(),
            classifier => format!("-{}.jar", classifier.to_lowercase()),
        };
        let rest = name
            .strip_suffix(&ending)
            .and_then(|it| it.strip_prefix(&self.name.to_lowercase()));
        let is_version = |text: &str| {
            text.trim_start_matches(['v', 'r'])
                .starts_with(|it: char| it.is_ascii_digit())
                && !["-sources", "-javadoc", "-tests"]
                    .iter()
                    .any(|it| text.ends_with(it))
        };
        rest.is_some_and(|rest| {
            rest.is_empty() || rest.strip_prefix(['-', '_']).is_some_and(is_version)
        })
    }
}

/// `group:name`, with `:version` if it is known.
impl fmt::Display for Artifact {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.group, self.name)?;
        match self.version.as_str() {
            "" => Ok(()),
            version => write!(formatter, ":{version}"),
        }
    }
}
