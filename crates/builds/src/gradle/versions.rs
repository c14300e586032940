//! What sets the versions of libraries: platforms, constraints, forced versions, and Spring's dependency management.

use std::collections::BTreeSet;

use super::Reader;
use super::configurations::Configurations;
use super::dependencies::artifact;
use super::value::Value;
use crate::libraries::{Artifact, Declarations, Dependency, Scope, Version};
use crate::maven::Published;

const BOOT_PLUGIN: &str = "org.springframework.boot";
/// The most platforms that import each other.
const MAX_PLATFORMS: usize = 200;

fn constrain(declarations: &mut Declarations, artifact: &Artifact) {
    if artifact.version.ends_with("!!") {
        return force(declarations, artifact);
    }
    let version = declarations.constraints.entry(artifact.key()).or_default();
    if version.is_empty() || Version::of(&artifact.version) > Version::of(version) {
        version.clone_from(&artifact.version);
    }
}

/// A forced version wins over every other version, also a direct dependency's.
fn force(declarations: &mut Declarations, artifact: &Artifact) {
    // In `[1,2)!!1.5`, the preferred version follows the strict range.
    let version = artifact
        .version
        .rsplit("!!")
        .find(|it| !it.is_empty())
        .unwrap_or_default()
        .to_owned();
    let forced = Artifact {
        version,
        ..artifact.clone()
    };
    for dependency in declarations
        .dependencies
        .iter_mut()
        .filter(|it| it.artifact.name == forced.name && it.artifact.key() == forced.key())
    {
        dependency.artifact.version.clone_from(&forced.version);
    }
    declarations.constraints.remove(&forced.key());
    declarations
        .managed
        .insert(forced.key(), Dependency::on(forced, Scope::Compile));
}

impl Reader<'_> {
    /// `used` are the configurations that count.
    pub(super) fn manage_versions(
        &mut self,
        all: &Configurations,
        used: &BTreeSet<String>,
        declarations: &mut Declarations,
    ) {
        self.read_spring_management(declarations);
        self.read_platforms(all, used, declarations);
        self.align_junit(declarations);
        let strict: Vec<_> = declarations
            .dependencies
            .iter()
            .map(|it| it.artifact.clone())
            .filter(|it| it.version.contains("!!"))
            .collect();
        strict.iter().for_each(|it| force(declarations, it));
        for dependency in declarations.processors.iter_mut().flatten().flatten() {
            dependency.artifact.version = dependency.artifact.version.replace("!!", "");
        }
        for setting in &self.project.settings {
            if let ["configurations", name, .., "resolutionStrategy", key] = setting.names()[..]
                && (name == "*" || used.contains(name))
            {
                let forced = || {
                    setting
                        .values()
                        .into_iter()
                        .map(artifact)
                        .collect::<Option<Vec<_>>>()
                };
                match key {
                    "force" | "forcedModules" => self.follow(setting, |_| {
                        forced().map(|all| all.iter().for_each(|it| force(declarations, it)))
                    }),
                    "eachDependency" | "dependencySubstitution" | "capabilitiesResolution" => {
                        self.follow(setting, |_| None)
                    }
                    _ => {}
                }
            }
        }
    }

    /// What a bill of materials manages. Nothing if its POM is not at hand.
    fn bill(&self, mut bill: Artifact) -> Vec<Dependency> {
        if bill.version.is_empty() && bill.group == BOOT_PLUGIN {
            bill.version = self.boot_version().unwrap_or_default();
        }
        let published = Published::of(&bill, self.files.repository);
        published
            .iter()
            .flat_map(|it| it.managed.values().cloned())
            .collect()
    }

    fn boot_version(&self) -> Option<String> {
        let settings = self.build.lineage(self.index).flat_map(|it| &it.settings);
        let on_class_path = settings
            .filter(|it| it.names() == ["buildscript", "dependencies", "classpath"])
            .filter_map(|it| artifact(it.first()));
        let mut plugins = on_class_path
            .filter(|it| it.name == "spring-boot-gradle-plugin")
            .map(|it| it.version);
        self.build
            .plugin_versions
            .get(BOOT_PLUGIN)
            .cloned()
            .or_else(|| plugins.next())
    }

    /// The versions of Spring's dependency management replace those of transitive dependencies, but not those that the
    /// script states.
    fn read_spring_management(&mut self, declarations: &mut Declarations) {
        let mut bills = Vec::new();
        if self.has_plugin("io.spring.dependency-management") && self.has_plugin(BOOT_PLUGIN)
            || self.has_plugin("spring-boot")
        {
            bills.push(Artifact::jar(
                BOOT_PLUGIN,
                "spring-boot-dependencies",
                &self.boot_version().unwrap_or_default(),
            ));
        }
        let (mut own, mut set) = (Vec::new(), &Value::Unknown);
        for setting in &self.project.settings {
            match setting.names()[..] {
                ["dependencyManagement", .., "mavenBom"] => self.follow(setting, |_| {
                    artifact(setting.first()).map(|it| bills.push(it))
                }),
                ["dependencyManagement", .., "dependency"] => self.follow(setting, |_| {
                    artifact(setting.first()).map(|it| own.push(it))
                }),
                ["dependencyManagement", .., "dependencySet"] => set = setting.first(),
                ["dependencyManagement", .., "dependencySet", "entry"] => {
                    self.follow(setting, |_| {
                        let (group, version) = match set.text() {
                            Some(text) => text.split_once(':')?,
                            None => (set.get("group")?.text()?, set.get("version")?.text()?),
                        };
                        own.push(Artifact::jar(group, setting.first().text()?, version));
                        Some(())
                    })
                }
                ["dependencyManagement", .., "bomProperty" | "bomProperties"] => {
                    self.follow(setting, |_| None)
                }
                _ => {}
            }
        }
        if bills.is_empty() && own.is_empty() {
            return;
        }
        for bill in bills.into_iter().take(MAX_PLATFORMS) {
            let overridden = self.overridden_by_properties(&bill);
            for mut rule in self.bill(bill) {
                let replacement = overridden.iter().find(|it| {
                    it.0 == rule.artifact.version && rule.artifact.key().contains(&it.1)
                });
                rule.artifact.version =
                    replacement.map_or(rule.artifact.version.clone(), |it| it.2.clone());
                declarations.managed.insert(rule.artifact.key(), rule);
            }
        }
        let stated = declarations
            .dependencies
            .iter()
            .map(|it| it.artifact.clone())
            .filter(|it| !it.version.is_empty());
        for artifact in own.into_iter().chain(stated) {
            declarations
                .managed
                .insert(artifact.key(), Dependency::on(artifact, Scope::Compile));
        }
    }

    /// A project's property such as `mockito.version` takes the place of the bill's. For each: the bill's version, the first word of the name, and the project's version.
    fn overridden_by_properties(&self, bill: &Artifact) -> Vec<(String, String, String)> {
        let pom = self.files.repository.pom(bill);
        let properties = pom
            .iter()
            .filter_map(|it| it.child("properties"))
            .flat_map(|it| it.items());
        let overridden = properties.filter_map(|property| {
            let version = self.build.property(self.index, &property.name)?.text()?;
            Some((
                property.text().to_owned(),
                property.name.split(['.', '-']).next()?.to_owned(),
                version.to_owned(),
            ))
        });
        overridden.collect()
    }

    fn read_platforms(
        &mut self,
        all: &Configurations,
        used: &BTreeSet<String>,
        declarations: &mut Declarations,
    ) {
        let mut projects = self.take_platforms(all, used, declarations);
        // A project passes its platforms and constraints on, and one with `java-platform` has nothing else.
        let folders: BTreeSet<_> = declarations
            .dependencies
            .iter()
            .filter_map(|it| it.module.clone())
            .collect();
        projects.extend(
            (0..self.build.projects.len())
                .filter(|it| folders.contains(&self.build.projects[*it].folder)),
        );
        let mut seen = BTreeSet::from([self.index]);
        while let Some(index) = projects.pop().filter(|_| seen.len() < MAX_PLATFORMS) {
            if seen.insert(index) {
                let theirs = Configurations::of(&self.build.projects[index], index);
                let passed_on = theirs.behind(&["main"], "runtimeClasspath");
                projects.extend(self.take_platforms(&theirs, &passed_on, declarations));
                let entries = theirs
                    .entries
                    .iter()
                    .filter(|it| passed_on.contains(&it.configuration));
                projects.extend(entries.filter_map(|it| Some(it.value.object()?.project)));
            }
        }
    }

    /// Gives the platforms that are projects.
    fn take_platforms(
        &mut self,
        all: &Configurations,
        used: &BTreeSet<String>,
        declarations: &mut Declarations,
    ) -> Vec<usize> {
        let (mut projects, mut bills) = (Vec::new(), 0);
        for entry in all
            .entries
            .iter()
            .filter(|it| used.contains(&it.configuration))
        {
            let enforced = entry.value.get("enforcedPlatform");
            match enforced.or(entry.value.get("platform")) {
                Some(Value::Object(object)) if object.path.is_empty() => {
                    projects.push(object.project)
                }
                Some(notation) => self.follow(entry.setting, |reader| {
                    bills += 1;
                    let apply = if enforced.is_some() { force } else { constrain };
                    let bill = artifact(notation).filter(|_| bills < MAX_PLATFORMS)?;
                    reader
                        .bill(bill)
                        .iter()
                        .for_each(|it| apply(declarations, &it.artifact));
                    Some(())
                }),
                None if entry.is_constraint && entry.value.object().is_none() => {
                    self.follow(entry.setting, |_| {
                        let mut artifact = artifact(entry.value)?;
                        for detail in &entry.details {
                            match detail.path.last()?.as_str() {
                                "require" | "prefer" => {
                                    artifact.version = detail.first().text()?.to_owned()
                                }
                                "strictly" => {
                                    artifact.version = format!("{}!!", detail.first().text()?)
                                }
                                _ => {}
                            }
                        }
                        constrain(declarations, &artifact);
                        Some(())
                    })
                }
                None => {}
            }
        }
        projects
    }

    /// In Gradle's own metadata, which is not read, each part of JUnit 5 brings JUnit's platform. That gives a version to parts without one.
    fn align_junit(&self, declarations: &mut Declarations) {
        let is_part = |it: &&Dependency| {
            matches!(
                it.artifact.group.as_str(),
                "org.junit.jupiter" | "org.junit.vintage"
            ) && !it.artifact.version.is_empty()
        };
        let newest = declarations
            .dependencies
            .iter()
            .filter(is_part)
            .map(|it| it.artifact.version.clone())
            .max_by_key(|it| Version::of(it));
        if let Some(version) = newest.filter(|_| {
            !declarations
                .managed
                .keys()
                .any(|it| it.starts_with("org.junit."))
        }) {
            self.bill(Artifact::jar("org.junit", "junit-bom", &version))
                .iter()
                .for_each(|it| constrain(declarations, &it.artifact));
        }
        // The launcher is added later, in the version of the other parts.
        declarations.dependencies.retain(|it| {
            it.artifact.name != "junit-platform-launcher" || !it.artifact.version.is_empty()
        });
    }
}
