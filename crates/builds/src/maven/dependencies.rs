//! A POM's dependencies, with what its dependency management and its imports give them.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::pom::{Checkout, Pom};
use crate::libraries::{Artifact, Dependency, Repository, Scope};
use crate::xml::Element;

/// Bills of materials import each other a few levels deep.
const MAX_IMPORT_DEPTH: usize = 8;

/// What a POM says to those who depend on it or import it.
#[derive(Default)]
pub(crate) struct Published {
    pub dependencies: Vec<Dependency>,
    /// Managed dependencies, by [`Artifact::key`].
    pub managed: BTreeMap<String, Dependency>,
    /// A relocated artifact has no JAR, and its one dependency says where it has moved.
    pub is_relocated: bool,
}

impl Published {
    /// Returns `None` if the repository lacks the artifact's POM.
    pub fn of(artifact: &Artifact, repository: &Repository) -> Option<Rc<Published>> {
        Published::at_depth(artifact, repository, 0)
    }

    fn at_depth(
        artifact: &Artifact,
        repository: &Repository,
        depth: usize,
    ) -> Option<Rc<Published>> {
        let artifact = artifact.pom();
        if let Some(known) = repository.published.borrow().get(&artifact) {
            return known.clone();
        }
        let pom = repository
            .pom(&artifact)
            .map(|it| Pom::effective(&it, repository, None));
        let published = pom.map(|it| Rc::new(Published::by(&it, repository, None, depth)));
        repository
            .published
            .borrow_mut()
            .insert(artifact, published.clone());
        published
    }

    pub(super) fn by(
        pom: &Pom,
        repository: &Repository,
        checkout: Option<&Checkout>,
        depth: usize,
    ) -> Published {
        if let Some(relocation) = pom.project.all("distributionManagement/relocation").first() {
            let own = pom.artifact();
            let [group, name, version] = [
                ("groupId", own.group),
                ("artifactId", own.name),
                ("version", own.version),
            ]
            .map(|(name, own)| pom.value(relocation, name).unwrap_or(own));
            let moved = Artifact::jar(&group, &name, &version);
            if moved.key() != pom.artifact().key() {
                return Published {
                    dependencies: vec![Dependency::on(moved, Scope::Compile)],
                    is_relocated: true,
                    ..Published::default()
                };
            }
        }
        let mut published = Published::default();
        let rules = pom
            .project
            .all("dependencyManagement/dependencies/dependency");
        let (imports, own): (Vec<_>, Vec<_>) = rules
            .into_iter()
            .partition(|it| it.value("scope") == Some("import"));
        for rule in own.into_iter().filter_map(|it| dependency(pom, it)) {
            published.managed.entry(rule.artifact.key()).or_insert(rule);
        }
        let imports = imports.into_iter().filter(|_| depth < MAX_IMPORT_DEPTH);
        for import in imports.filter_map(|it| dependency(pom, it)) {
            let local = checkout.and_then(|checkout| {
                let (folder, written) = checkout.find(&import.artifact, &pom.folder, false)?;
                // A parent's import of one of its modules is inherited by that module too.
                let pom = (folder != pom.folder)
                    .then(|| Pom::effective(written, repository, Some((checkout, folder))));
                Some(
                    pom.map(|it| Published::by(&it, repository, None, depth + 1))
                        .unwrap_or_default()
                        .into(),
                )
            });
            let bill =
                local.or_else(|| Published::at_depth(&import.artifact, repository, depth + 1));
            for (key, rule) in bill.iter().flat_map(|it| &it.managed) {
                if !published.managed.contains_key(key) {
                    published.managed.insert(key.clone(), rule.clone());
                }
            }
        }
        let declared = pom.project.all("dependencies/dependency").into_iter();
        published.dependencies = declared
            .filter_map(|it| Some(published.complete(dependency(pom, it)?)))
            .collect();
        published
    }

    pub(super) fn complete(&self, mut dependency: Dependency) -> Dependency {
        if let Some(rule) = self.managed.get(&dependency.artifact.key()) {
            if dependency.artifact.version.is_empty() {
                dependency
                    .artifact
                    .version
                    .clone_from(&rule.artifact.version);
            }
            if dependency.exclusions.is_empty() {
                dependency.exclusions.clone_from(&rule.exclusions);
            }
            dependency.scope = dependency.scope.or(rule.scope);
        }
        dependency
    }
}

pub(super) fn dependency(pom: &Pom, element: &Element) -> Option<Dependency> {
    let value = |element, name| pom.value(element, name).unwrap_or_default();
    let mut artifact = Artifact::jar(
        &value(element, "groupId"),
        &pom.value(element, "artifactId")?,
        &value(element, "version"),
    );
    artifact.classifier = value(element, "classifier");
    match value(element, "type").as_str() {
        "" | "jar" | "bundle" | "ejb" | "maven-plugin" => {}
        "test-jar" => artifact.classifier = "tests".to_owned(),
        other => artifact.extension = other.to_owned(),
    }
    let exclusions = element.all("exclusions/exclusion").into_iter();
    Some(Dependency {
        artifact,
        module: None,
        scope: pom
            .value(element, "scope")
            .map(|scope| match scope.as_str() {
                "test" => Scope::Test,
                "provided" | "system" => Scope::Provided,
                _ => Scope::Compile,
            }),
        is_optional: value(element, "optional") == "true",
        exclusions: exclusions
            .map(|it| (value(it, "groupId"), value(it, "artifactId")))
            .collect(),
    })
}
