//! How a Maven build runs its tests.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::pom::Pom;

/// Its includes are left out. They often name one suite of all the tests, which could then run on only one worker.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Surefire {
    pub excludes: Vec<String>,
    pub properties: BTreeMap<String, String>,
    pub environment: BTreeMap<String, String>,
}

impl Surefire {
    pub(super) fn of(pom: &Pom) -> Surefire {
        let plugins = pom.plugins("maven-surefire-plugin");
        let settings: Vec<_> = plugins
            .iter()
            .flat_map(|it| it.all("configuration"))
            .collect();
        let pairs = |name: &str| {
            let entries = settings
                .iter()
                .rev()
                .flat_map(|it| it.all(name))
                .flat_map(|it| &it.children);
            let pairs = entries.map(|it| (it.name.clone(), pom.properties.expand(it.text())));
            pairs
                .filter(|(key, value)| !key.starts_with('@') && !value.contains("${"))
                .collect()
        };
        // A child's list replaces its parent's.
        let lists = settings.iter().find(|it| !it.all("excludes").is_empty());
        let listed = lists
            .map(|it| pom.values(it, "excludes/exclude"))
            .unwrap_or_default();
        let patterns = listed.iter().flat_map(|it| it.split(',')).map(str::trim);
        let is_of_classes =
            |pattern: &&str| !pattern.is_empty() && !pattern.contains(['%', '#', '!', '[', '{']);
        Surefire {
            excludes: patterns.filter(is_of_classes).map(str::to_owned).collect(),
            properties: pairs("systemPropertyVariables"),
            environment: pairs("environmentVariables"),
        }
    }

    /// One run has one set of settings, so only what both have stays.
    pub(super) fn shared_with(mut self, other: Surefire) -> Surefire {
        self.excludes.retain(|it| other.excludes.contains(it));
        self.properties
            .retain(|key, value| other.properties.get(key) == Some(value));
        self.environment
            .retain(|key, value| other.environment.get(key) == Some(value));
        self
    }
}
