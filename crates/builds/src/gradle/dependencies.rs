//! A project's dependencies, in Maven's terms.

use std::collections::BTreeSet;

use jarlab_program::deployed_path;

use super::Reader;
use super::configurations::{Configurations, Entry};
use super::model::Setting;
use super::source_sets::{SourceSets, set_of};
use super::value::Value;
use crate::Kind;
use crate::libraries::{Artifact, Conflicts, Declarations, Dependency, Scope};

/// Reading stops at as many dependencies as can be resolved.
const MAX_DEPENDENCIES: usize = 5_000;
/// The ids of the plugins that add Lombok to every source set.
const LOMBOK_PLUGINS: [&str; 2] = ["io.freefair.lombok", "io.franzbecker.gradle-lombok"];
/// Earlier releases look for annotation processors on the class path.
const FIRST_WITH_PROCESSOR_PATH: u32 = 5;

/// Parses `group:name:version:classifier@extension`, or a map with those keys. A version that is not known is left
/// empty.
pub(super) fn artifact(notation: &Value) -> Option<Artifact> {
    let text = match notation {
        Value::Text(text) => text.clone(),
        _ => {
            let part = |key| notation.get(key).map(Value::spelling).unwrap_or_default();
            format!(
                "{}:{}:{}:{}@{}",
                part("group"),
                part("name"),
                part("version"),
                part("classifier"),
                part("ext")
            )
        }
    };
    let (coordinates, extension) = text.split_once('@').unwrap_or((&text, ""));
    let mut parts = coordinates.split(':').map(str::trim);
    let mut artifact = Artifact::jar(parts.next()?, parts.next()?, "");
    let version = Value::from(parts.next().unwrap_or_default());
    artifact.classifier = parts.next().unwrap_or_default().to_owned();
    artifact.is_plain().then_some(())?;
    artifact.version = version.text().unwrap_or_default().to_owned();
    if !extension.is_empty() {
        artifact.extension = extension.to_owned();
    }
    Some(artifact)
}

/// The group and the name that a call of `exclude` gives.
fn exclusion(setting: &Setting) -> Option<(String, String)> {
    let part = |key, position: usize| match setting.first() {
        Value::Map(entries) => entries.get(key).map_or(Some("*"), Value::text),
        _ => setting
            .arguments
            .get(position)
            .map_or(Some("*"), Value::text),
    };
    Some((part("group", 0)?.to_owned(), part("module", 1)?.to_owned()))
}

/// What the entries of some configurations come to.
#[derive(Default)]
struct Gathered {
    dependencies: Vec<Dependency>,
    /// The places of files and folders.
    files: Vec<String>,
    /// The other projects' source sets whose dependencies are among them.
    followed: BTreeSet<(usize, String)>,
}

impl Reader<'_> {
    /// Returns the declared dependencies, and the folders that the scripts put on the tests' class path.
    pub(super) fn declarations(&mut self, sets: &SourceSets) -> (Declarations, Vec<String>) {
        let all = Configurations::of(self.project, self.index);
        let [application, tests] = [Kind::Application, Kind::Tests].map(|it| sets.of_half(it));
        let scopes = [
            (Scope::Compile, all.behind(application, "runtimeClasspath")),
            (Scope::Provided, all.provided()),
            (Scope::Test, all.behind(tests, "runtimeClasspath")),
            (
                Scope::CompileOnly,
                all.behind(&[application, tests].concat(), "compileClasspath"),
            ),
        ];
        let (mut gathered, mut taken) = (Gathered::default(), BTreeSet::new());
        for (scope, names) in scopes {
            self.gather(&all, &(&names - &taken), scope, &mut gathered);
            taken.extend(names);
        }
        gathered
            .dependencies
            .extend(self.frameworks_of_suites(tests));
        let lombok = self.lombok();
        gathered.dependencies.extend(lombok.clone());
        self.exclude_everywhere(
            &mut gathered.dependencies,
            &all.behind(&[application, tests].concat(), "runtimeClasspath"),
        );

        let processors = [application, tests].map(|sets| {
            let (names, mut path) = (all.behind(sets, "annotationProcessor"), Gathered::default());
            self.gather(&all, &names, Scope::Compile, &mut path);
            taken.extend(names);
            path.dependencies.extend(lombok.clone());
            let is_old = self
                .build
                .major_release
                .is_some_and(|it| it < FIRST_WITH_PROCESSOR_PATH);
            let may_be_elsewhere =
                !path.files.is_empty() || path.dependencies.is_empty() && (is_old || self.is_open);
            (!may_be_elsewhere).then_some(path.dependencies)
        });
        // The JARs of another project's folder are on this one's class path only if it sees all projects.
        let is_strangers = |place: &String| {
            self.build.projects.iter().any(|it| {
                place.starts_with(&it.folder) && !self.project.folder.starts_with(&it.folder)
            })
        };
        let is_exact = !self.is_open
            && self.build.included.is_empty()
            && !gathered.files.iter().any(is_strangers);
        let mut declarations = Declarations {
            dependencies: gathered.dependencies,
            processors,
            conflicts: Conflicts::Newest,
            is_exact,
            may_have_more: self.is_open,
            ..Declarations::default()
        };
        self.manage_versions(&all, &taken, &mut declarations);

        let has_resources = |folder: &&String| {
            self.files
                .documents
                .under(folder)
                .any(|it| !it.0.contains("!/"))
        };
        (
            declarations,
            gathered
                .files
                .iter()
                .filter(has_resources)
                .map(|it| deployed_path(it))
                .collect(),
        )
    }

    /// A doubtful dependency is taken, since tests lose more by a missing library than by a needless one.
    fn gather(
        &mut self,
        all: &Configurations,
        names: &BTreeSet<String>,
        scope: Scope,
        gathered: &mut Gathered,
    ) {
        for entry in all
            .entries
            .iter()
            .filter(|it| names.contains(&it.configuration) && !it.is_constraint)
        {
            let is_taken = gathered.dependencies.len() < MAX_DEPENDENCIES
                && self.take(entry, scope, gathered).is_some();
            self.is_open |= !is_taken;
            self.follow(entry.setting, |_| is_taken.then_some(()));
        }
    }

    fn take(&mut self, entry: &Entry, scope: Scope, gathered: &mut Gathered) -> Option<()> {
        let value = entry.value;
        if value.is_file() {
            gathered.files.extend(
                value
                    .folder("")
                    .filter(|it| !it.starts_with(&self.project.build_folder())),
            );
            return Some(());
        }
        let fixtures = value.get("testFixtures");
        let mut dependency = match fixtures.unwrap_or(value) {
            Value::Object(object)
                if object.project == self.index
                    && matches!(object.names()[..], [] | ["sourceSets", ..] | ["tasks", ..]) =>
            {
                return Some(());
            }
            Value::Object(object) => {
                let set = match object.names()[..] {
                    [] if fixtures.is_some() => "testFixtures",
                    ["configurations", name] if name.to_lowercase().contains("test") => "test",
                    [] | ["configurations", _] => "main",
                    _ => set_of(value)?.1,
                };
                self.on_project(object.project, set, scope, gathered)
            }
            _ if value
                .get("platform")
                .or(value.get("enforcedPlatform"))
                .is_some() =>
            {
                return Some(());
            }
            // A JAR in a `flatDir` repository, which is among the files.
            _ if value.get("name").is_some()
                && value.get("group").is_none_or(|it| it.text() == Some("")) =>
            {
                return Some(());
            }
            notation => {
                let mut artifact = artifact(notation)?;
                if fixtures.is_some() {
                    gathered
                        .dependencies
                        .push(Dependency::on(artifact.clone(), scope));
                    artifact.classifier = "test-fixtures".to_owned();
                }
                let version = notation.get("version").unwrap_or(notation);
                if !matches!(version, Value::Map(_)) && version.text().is_none() {
                    self.unhonoured.insert(format!("The version of {artifact} in {} is not plain, so the newest at hand is taken.", entry.setting.script));
                }
                Dependency::on(artifact, scope)
            }
        };
        let is_bare = value.text().is_some_and(|it| it.contains('@'))
            || value.get("transitive").and_then(Value::truth) == Some(false);
        let everything = || ("*".to_owned(), "*".to_owned());
        dependency.exclusions.extend(is_bare.then(everything));
        for detail in &entry.details {
            let text = detail.first().text().map(str::to_owned);
            match detail.path.last()?.as_str() {
                "exclude" => dependency.exclusions.push(exclusion(detail)?),
                "transitive" | "isTransitive" if !detail.first().truth()? => {
                    dependency.exclusions.push(everything())
                }
                "classifier" => dependency.artifact.classifier = text?,
                "require" | "prefer" => dependency.artifact.version = text?,
                "strictly" => dependency.artifact.version = text? + "!!",
                "force" | "isForce" => dependency.artifact.version += "!!",
                "requireCapability" | "requireFeature" => self.follow(detail, |_| None),
                _ => {}
            }
        }
        gathered.dependencies.push(dependency);
        Some(())
    }

    /// Maven's scopes pass on nothing of a module's tests, so what those need is added here.
    fn on_project(
        &mut self,
        index: usize,
        set: &str,
        scope: Scope,
        gathered: &mut Gathered,
    ) -> Dependency {
        let on = |index: usize, set: &str| {
            let classifier = if set == "main" { "" } else { "tests" }.to_owned();
            Dependency {
                module: Some(self.build.projects[index].folder.clone()),
                ..Dependency::on(
                    Artifact {
                        classifier,
                        ..Artifact::jar("", "", "")
                    },
                    scope,
                )
            }
        };
        let mut waiting = vec![(index, set.to_owned())];
        while let Some((index, set)) = waiting.pop() {
            if set == "main"
                || index == self.index
                || !gathered.followed.insert((index, set.clone()))
            {
                continue;
            }
            let theirs = Configurations::of(&self.build.projects[index], index);
            let names = theirs.behind(&[set], "runtimeClasspath");
            for entry in theirs
                .entries
                .iter()
                .filter(|it| names.contains(&it.configuration) && !it.is_constraint)
            {
                let fixtures = entry.value.get("testFixtures");
                match fixtures.unwrap_or(entry.value).object() {
                    Some(object) if object.project != self.index && object.project != index => {
                        let set = if fixtures.is_some() {
                            "testFixtures"
                        } else {
                            set_of(entry.value).map_or("main", |it| it.1)
                        };
                        gathered.dependencies.push(on(object.project, set));
                        waiting.push((object.project, set.to_owned()));
                    }
                    Some(_) => {}
                    None => gathered
                        .dependencies
                        .extend(artifact(entry.value).map(|it| Dependency::on(it, scope))),
                }
            }
        }
        on(index, set)
    }

    /// A suite's `useJUnitJupiter()`, `useJUnit()` or `useTestNG()` brings the library, and suites other than `test` have the first by default.
    fn frameworks_of_suites(&self, sets: &[String]) -> Vec<Dependency> {
        let of_suite = |suite: &String| {
            let (framework, version) = self.framework_of_suite(suite)?;
            let artifact = match framework {
                "useJUnitJupiter" => Artifact::jar("org.junit.jupiter", "junit-jupiter", version),
                "useTestNG" if version.is_empty() => Artifact::jar("org.testng", "testng", "7.5"),
                "useTestNG" => Artifact::jar("org.testng", "testng", version),
                "useJUnit" => Artifact::jar(
                    "junit",
                    "junit",
                    if version.is_empty() {
                        "4.13.2"
                    } else {
                        version
                    },
                ),
                _ => return None,
            };
            Some(Dependency::on(artifact, Scope::Test))
        };
        sets.iter().filter_map(of_suite).collect()
    }

    fn lombok(&self) -> Option<Dependency> {
        LOMBOK_PLUGINS.iter().find(|it| self.has_plugin(it))?;
        let stated = self
            .project
            .settings
            .iter()
            .rfind(|it| it.names() == ["lombok", "version"]);
        let version = stated.and_then(|it| it.first().text()).unwrap_or_default();
        Some(Dependency::on(
            Artifact::jar("org.projectlombok", "lombok", version),
            Scope::CompileOnly,
        ))
    }

    /// A configuration's exclusions hold for all of its dependencies, also the direct ones.
    fn exclude_everywhere(
        &mut self,
        dependencies: &mut Vec<Dependency>,
        configurations: &BTreeSet<String>,
    ) {
        let mut exclusions = BTreeSet::new();
        for setting in &self.project.settings {
            if let ["configurations", name, .., "exclude"] = setting.names()[..]
                && (name == "*" || configurations.contains(name))
                && exclusions.len() < MAX_DEPENDENCIES / 10
            {
                let is_for_tests = name.starts_with("test");
                self.follow(setting, |_| {
                    exclusion(setting).map(|it| _ = exclusions.insert((it, is_for_tests)))
                });
            }
        }
        for ((group, name), is_for_tests) in exclusions {
            let fits = |pattern: &String, name: &String| pattern == "*" || pattern == name;
            dependencies.retain_mut(|dependency| {
                let is_excluded = dependency.module.is_none()
                    && fits(&group, &dependency.artifact.group)
                    && fits(&name, &dependency.artifact.name);
                dependency.exclusions.push((group.clone(), name.clone()));
                // The application is still compiled against what only its tests exclude.
                if is_excluded && is_for_tests && dependency.scope != Some(Scope::Test) {
                    dependency.scope = Some(Scope::CompileOnly);
                }
                !is_excluded || dependency.scope == Some(Scope::CompileOnly)
            });
        }
    }
}
