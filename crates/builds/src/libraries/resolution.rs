//! Gives each module its needs: other modules, and JARs from among the files.

use jarlab_program::Program;
use jarlab_program::names::last_name;

use super::mediation::{Mediator, Node};
use super::{Artifact, Conflicts, Dependency, Repository, Scope, Version, is_gathered};
use crate::{Frameworks, Module, Needs, places};

const LAUNCHER: &str = "junit-platform-launcher";
/// A build tool brings these itself, in the version of the part beside each.
const TOOLS_OWN: [(&str, &str, &str); 2] = [
    (
        "org.junit.jupiter",
        "junit-jupiter-engine",
        "junit-jupiter-api",
    ),
    ("org.junit.platform", LAUNCHER, "junit-platform-commons"),
];
const VINTAGE: (&str, &str) = ("org.junit.vintage", "junit-vintage-engine");

pub(crate) fn resolve(modules: &mut [Module], repository: &Repository, program: &Program) {
    let dropped: Vec<_> = program.archives().filter(|it| !is_gathered(it)).collect();
    for index in 0..modules.len() {
        let resolver = Resolver {
            mediator: Mediator {
                modules,
                repository,
                declarations: &modules[index].declarations,
            },
            folder: &modules[index].folder,
            dropped: &dropped,
        };
        let ([application, tests, runtime], has_vintage) = resolver.class_paths();
        let processors = resolver.mediator.declarations.processors.each_ref();
        let processor_paths = processors.map(|it| it.as_ref().map(|roots| resolver.whole(roots)));

        let module = &mut modules[index];
        module.runtime = runtime;
        let resolved = [application, tests].into_iter().zip(processor_paths);
        for (half, resolved) in module.halves.iter_mut().zip(resolved) {
            (half.needs, half.processor_path) = resolved;
        }
        for task in &mut module.test_tasks {
            if task.frameworks == Frameworks::PlatformsEngines {
                task.frameworks = if has_vintage {
                    Frameworks::All
                } else {
                    Frameworks::OnlyPlatform
                };
            }
        }
    }
}

struct Resolver<'a> {
    mediator: Mediator<'a>,
    folder: &'a str,
    /// The places of the archives that the user gave.
    dropped: &'a [&'a str],
}

impl Resolver<'_> {
    /// The class paths for compiling the application, compiling the tests, and running them. Also says whether the last
    /// may have the vintage engine.
    fn class_paths(&self) -> ([Needs; 3], bool) {
        let declarations = self.mediator.declarations;
        let mut roots = declarations.dependencies.clone();
        let mut graph = self.mediator.graph(&roots);
        let added = tools_own(&graph.reached(|_| true));
        if !added.is_empty() {
            roots.extend(added);
            graph = self.mediator.graph(&roots);
        }
        let without = |scope| graph.reached(|position| roots[position].scope != Some(scope));
        let runtime = without(Scope::CompileOnly);

        let vintage = Artifact::jar(VINTAGE.0, VINTAGE.1, "");
        // Dropped JARs are the whole class path, once they are more than JUnit's.
        let may_bring_it = |node: &&Node| {
            !node.is_described
                && !node.artifact.group.contains("junit")
                && self.dropped_jar(&node.artifact).is_none()
        };
        let has_vintage = declarations.may_have_more
            || runtime
                .iter()
                .any(|it| it.artifact.name == vintage.name || may_bring_it(it))
            || self.dropped_jar(&vintage).is_some();
        let paths = [without(Scope::Test), graph.reached(|_| true), runtime];
        (paths.map(|it| self.needs(&it)), has_vintage)
    }

    fn whole(&self, roots: &[Dependency]) -> Needs {
        self.needs(&self.mediator.graph(roots).reached(|_| true))
    }

    fn needs(&self, nodes: &[&Node]) -> Needs {
        let mut needs = Needs {
            is_exact: self.mediator.declarations.is_exact,
            ..Needs::default()
        };
        for node in nodes {
            if let Some(index) = node.module {
                let (folder, with_tests) = (
                    &self.mediator.modules[index].folder,
                    node.artifact.classifier == "tests",
                );
                match needs.modules.iter_mut().find(|it| it.0 == *folder) {
                    Some(known) => known.1 |= with_tests,
                    None => needs.modules.push((folder.clone(), with_tests)),
                }
            } else if node.artifact.extension == "jar" && !node.artifact.name.is_empty() {
                match self.jar(&node.artifact) {
                    Some(place) => needs.jars.push(place),
                    None => needs.missing.push(node.artifact.clone()),
                }
            }
        }
        needs
    }

    /// What the user gave goes before the repository.
    fn jar(&self, artifact: &Artifact) -> Option<String> {
        let repository = self.mediator.repository;
        let dropped = self.dropped_jar(artifact);
        // A build leaves the JARs of earlier versions in its output.
        let is_leftover = |place: &String| {
            last_name(place) != artifact.file_name()
                && jarlab_program::project_of(place) == Some(self.folder)
        };
        (dropped.clone().filter(|it| !is_leftover(it)))
            .or_else(|| repository.jar(artifact))
            .or(dropped)
            .or_else(|| {
                // Gradle's own metadata can raise a version beyond what the POMs say, and only the winner's JAR is in its cache.
                // JUnit's launcher works only with the engine of its own version.
                let may_be_newer = self.mediator.declarations.conflicts == Conflicts::Newest
                    && artifact.name != LAUNCHER;
                may_be_newer.then_some(())?;
                let mut versions = repository.versions(artifact);
                match artifact.version.as_str() {
                    "" => versions.reverse(),
                    stated => versions.retain(|it| Version::of(it) > Version::of(stated)),
                }
                let in_version = |version| Artifact {
                    version,
                    ..artifact.clone()
                };
                versions
                    .into_iter()
                    .find_map(|it| repository.jar(&in_version(it)))
            })
    }

    /// Finds a dropped JAR of the very version, or else the nearest that no other module's build has put there.
    fn dropped_jar(&self, artifact: &Artifact) -> Option<String> {
        let name = artifact.file_name();
        let is_exact = |place: &str| last_name(place) == name;
        let is_anothers = |place: &str| {
            let project = jarlab_program::project_of(place).filter(|it| *it != self.folder);
            self.mediator
                .modules
                .iter()
                .any(|it| Some(it.folder.as_str()) == project)
        };
        let fitting = self
            .dropped
            .iter()
            .filter(|it| is_exact(it) || artifact.is_name_of(it) && !is_anothers(it));
        let best = fitting
            .rev()
            .max_by_key(|it| (is_exact(it), places::shared_folder(it, self.folder).len()));
        best.map(|it| (*it).to_owned())
    }
}

fn tools_own(nodes: &[&Node]) -> Vec<Dependency> {
    let find = |name: &str| nodes.iter().find(|it| it.artifact.name == name);
    let lacking = TOOLS_OWN.iter().filter(|it| find(it.1).is_none());
    let dependency = |(group, name, beside): &(&str, &str, &str)| {
        let artifact = Artifact::jar(group, name, &find(beside)?.artifact.version);
        Some(Dependency::on(artifact, Scope::Test))
    };
    lacking.filter_map(dependency).collect()
}
