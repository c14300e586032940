//! The modules of Maven builds.

use std::collections::{BTreeMap, BTreeSet};

use super::pom::{Pom, with_profiles};
use super::xml::Element;
use super::{Documents, Half, Kind, Module, Resources, Surefire, Tree};
use crate::options::parse_level;
use crate::{Diagnostic, Options, places};

const POM: &str = "pom.xml";
const REMEDY: &str = "Run `mvn dependency:copy-dependencies` in the project’s folder, and add the JARs of `target/dependency`.";
/// The plugin refuses a module that another needs until it is packed.
const REACTOR_REMEDY: &str = "Run `mvn -DskipTests package dependency:copy-dependencies` in the project’s folder, and open that folder.";

/// What Maven calls things in one half of a module.
struct Names {
    kind: Kind,
    folder: &'static str,
    sources: &'static str,
    resources: &'static str,
    added_by: &'static str,
    execution: &'static str,
    /// The first that is set counts.
    levels: &'static [&'static str],
    patterns: [&'static str; 2],
}

const HALVES: [Names; 2] = [
    Names {
        kind: Kind::Application,
        folder: "src/main",
        sources: "build/sourceDirectory",
        resources: "build/resources/resource",
        added_by: "add-source",
        execution: "default-compile",
        levels: &["release", "source"],
        patterns: ["includes", "excludes"],
    },
    Names {
        kind: Kind::Tests,
        folder: "src/test",
        sources: "build/testSourceDirectory",
        resources: "build/testResources/testResource",
        added_by: "add-test-source",
        execution: "default-testCompile",
        levels: &["testRelease", "release", "testSource", "source"],
        patterns: ["testIncludes", "testExcludes"],
    },
];

/// For each outermost `pom.xml`: its folder, and the modules that it builds.
pub(super) fn reactors(
    documents: &Documents,
    problems: &mut Vec<Diagnostic>,
) -> Vec<(String, Vec<Module>)> {
    let folders: BTreeSet<_> = documents.folders_with(POM).into_iter().collect();
    let (mut projects, mut unreadable) = (BTreeMap::new(), BTreeMap::new());
    for &folder in &folders {
        let place = format!("{folder}{POM}");
        match documents
            .text(&place)
            .map(|text| Element::parse(&place, &text?))
        {
            Some(Ok(project)) => _ = projects.insert(folder, project),
            Some(Err(problem)) => _ = unreadable.insert(folder, problem),
            None => {}
        }
    }
    let is_outermost = |folder: &&&str| {
        places::around(folder)
            .skip(1)
            .all(|it| !folders.contains(it))
    };
    let (mut reactors, mut seen) = (Vec::new(), BTreeSet::new());
    for &root in folders.iter().filter(is_outermost) {
        let (mut members, mut waiting) = (Vec::new(), vec![root.to_owned()]);
        while let Some(folder) = waiting.pop() {
            problems.extend(unreadable.remove(folder.as_str()));
            if let Some(project) = projects
                .get(folder.as_str())
                .filter(|_| seen.insert(folder.clone()))
            {
                let listed = with_profiles(project)
                    .into_iter()
                    .flat_map(|it| it.all("modules/module"));
                waiting.extend(
                    listed
                        .rev()
                        .map(|it| places::resolve(&folder, it.text().trim_end_matches(POM))),
                );
                members.push(folder);
            }
        }
        let remedy = if members.len() > 1 {
            REACTOR_REMEDY
        } else {
            REMEDY
        };
        let own: BTreeSet<_> = projects
            .values()
            .filter_map(|it| it.value("artifactId"))
            .collect();
        let module = |folder: String| {
            let pom = Pom::new(&folder, &projects);
            Module {
                halves: HALVES.each_ref().map(|names| half(&pom, &folder, names)),
                dependencies: dependencies(&pom, &own),
                surefire: Surefire::of(&pom),
                properties: pom.properties,
                remedy,
                folder,
            }
        };
        reactors.push((root.to_owned(), members.into_iter().map(module).collect()));
    }
    reactors
}

fn half(pom: &Pom, folder: &str, names: &Names) -> Half {
    let compilers = pom.plugins("maven-compiler-plugin");
    let executions = compilers
        .iter()
        .flat_map(|it| it.all("executions/execution"));
    let executions = executions.filter(|it| it.value("id") == Some(names.execution));
    let settings: Vec<_> = executions
        .chain(compilers.iter().copied())
        .flat_map(|it| it.all("configuration"))
        .collect();
    let setting = |name: &str| {
        let configured = settings.iter().find_map(|it| pom.value(it, name));
        configured.or_else(|| pom.properties.get(&format!("maven.compiler.{name}")))
    };
    let list = |name: &str| {
        let items = settings
            .iter()
            .flat_map(|it| it.all(name))
            .flat_map(|it| &it.children);
        items
            .map(|it| pom.properties.expand(it.text()))
            .collect::<Vec<_>>()
    };

    // Spring Boot's parent takes the level from this property, and keeps the names of parameters.
    let levels = names
        .levels
        .iter()
        .map(|it| setting(it))
        .chain([pom.properties.get("java.version")]);
    let encoding =
        setting("encoding").or_else(|| pom.properties.get("project.build.sourceEncoding"));
    let defaults = Options::default();
    let options = Options {
        level: levels
            .flatten()
            .find_map(|it| parse_level(&it))
            .unwrap_or(defaults.level),
        encoding: encoding
            .filter(|it| !it.contains("${"))
            .unwrap_or(defaults.encoding),
        parameters: setting("parameters").is_some_and(|it| it == "true")
            || list("compilerArgs")
                .into_iter()
                .chain(setting("compilerArgument"))
                .any(|it| it == "-parameters")
            || pom
                .all("parent/artifactId")
                .iter()
                .any(|it| it.text() == "spring-boot-starter-parent"),
    };

    let mut roots = vec![
        pom.first(names.sources)
            .unwrap_or(format!("{}/java", names.folder)),
    ];
    for execution in pom
        .plugins("build-helper-maven-plugin")
        .iter()
        .flat_map(|it| it.all("executions/execution"))
    {
        if execution
            .all("goals/goal")
            .iter()
            .any(|it| it.text() == names.added_by)
        {
            roots.extend(pom.values(execution, "configuration/sources/source"));
        }
    }
    let [includes, excludes] = names.patterns.map(list);
    let tree = |root: &String| Tree::new(places::resolve(folder, root), &includes, &excludes);

    let declared = |element: &Element| {
        let [includes, excludes] =
            ["includes/include", "excludes/exclude"].map(|it| pom.values(element, it));
        Some(Resources {
            tree: Tree::new(
                places::resolve(folder, &pom.value(element, "directory")?),
                &includes,
                &excludes,
            ),
            target: places::resolve("", &pom.value(element, "targetPath").unwrap_or_default()),
            is_filtered: pom
                .value(element, "filtering")
                .is_some_and(|it| it == "true"),
        })
    };
    let mut resources: Vec<_> = pom
        .all(names.resources)
        .into_iter()
        .filter_map(declared)
        .collect();
    if resources.is_empty() {
        resources.push(Resources {
            tree: Tree::whole(format!("{folder}{}/resources/", names.folder)),
            ..Resources::default()
        });
    }
    Half {
        kind: names.kind,
        sources: roots.iter().map(tree).collect(),
        resources,
        options,
    }
}

fn dependencies(pom: &Pom, own: &BTreeSet<&str>) -> Vec<String> {
    let managed = pom.all("dependencyManagement/dependencies/dependency");
    let coordinates = |dependency: &Element| {
        let artifact = pom.value(dependency, "artifactId")?;
        let is_jar = dependency.value("type") != Some("pom");
        let twins = managed
            .iter()
            .copied()
            .filter(|it| it.value("artifactId") == Some(&artifact));
        let version = [dependency]
            .into_iter()
            .chain(twins)
            .find_map(|it| pom.value(it, "version"));
        let group = pom.value(dependency, "groupId").unwrap_or_default();
        (is_jar && !own.contains(artifact.as_str())).then(|| {
            format!(
                "{group}:{artifact}{}",
                version.map_or(String::new(), |it| format!(":{it}"))
            )
        })
    };
    pom.all("dependencies/dependency")
        .into_iter()
        .filter_map(coordinates)
        .collect()
}
