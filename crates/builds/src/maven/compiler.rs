//! What a Maven module gives javac: its options, its processors and its folders of sources.

use std::collections::BTreeSet;

use super::dependencies::{Published, dependency};
use super::executions::{COMPILER, Execution};
use super::pom::Pom;
use super::resources::{self, Transfer};
use super::{BUILD_HELPER, Names};
use crate::layout::Project;
use crate::libraries::Dependency;
use crate::options::parse_level;
use crate::{Options, Processing, TestTask, Tree};

/// Libraries that are on the processor path to check the code, and write none.
const CHECKERS: [&str; 4] = [
    "com.google.errorprone",
    "com.uber.nullaway",
    "org.checkerframework",
    "tech.picnic.error-prone-support",
];

/// The Java level that the execution states, and whether it is stated as a release.
pub(super) fn stated_level(execution: &Execution, names: &Names) -> Option<(u32, bool)> {
    let pom = execution.pom;
    let setting = |name: &str| execution.setting(name, &format!("maven.compiler.{name}"));
    let level = |name: &&str| {
        Some((
            parse_level(&setting(name)?)?,
            name.to_lowercase().ends_with("release"),
        ))
    };
    // Parents of many makers take the level from one of these.
    let guess = || {
        pom.missing_parent.as_ref()?;
        let declared = ["java.version", "javaVersion", "jdk.version"]
            .map(|it| pom.value(&pom.project, &format!("properties/{it}")));
        Some((
            declared.iter().flatten().find_map(|it| parse_level(it))?,
            false,
        ))
    };
    names.levels.iter().find_map(level).or_else(guess)
}

pub(super) fn options(execution: &Execution, names: &Names) -> Options {
    let (pom, mut options) = (execution.pom, Options::default());
    let setting = |name: &str| execution.setting(name, &format!("maven.compiler.{name}"));
    if let Some(stated) = stated_level(execution, names) {
        (options.level, options.is_release) = stated;
    }
    let encoding = execution
        .setting("encoding", "encoding")
        .or_else(|| execution.setting("encoding", "project.build.sourceEncoding"));
    options.encoding = encoding.unwrap_or(options.encoding);
    options.parameters = setting("parameters").is_some_and(|it| it == "true");
    options.has_preview = setting("enablePreview").is_some_and(|it| it == "true");
    let named = execution.list("annotationProcessors");
    if setting("proc").is_some_and(|it| it == "none") {
        options.processing = Processing::Off;
    } else if !named.is_empty() {
        options.processing = Processing::Named(named);
    }
    let single = execution
        .value(names.argument)
        .or_else(|| execution.value("compilerArgument"));
    let words = single
        .iter()
        .flat_map(|it| it.split_whitespace())
        .map(str::to_owned);
    let mapped = execution
        .configuration
        .child("compilerArguments")
        .into_iter()
        .flat_map(|it| it.items());
    let mapped = mapped.map(|it| match pom.text(it) {
        Some(value) => format!("-{}={value}", it.name),
        None => format!("-{}", it.name),
    });
    options.take_arguments(&Vec::from_iter(
        execution
            .list("compilerArgs")
            .into_iter()
            .chain(words)
            .chain(mapped),
    ));
    options
}

pub(super) fn processors(execution: &Execution, published: &Published) -> Option<Vec<Dependency>> {
    let paths = execution.configuration.child("annotationProcessorPaths")?;
    paths.items().next()?;
    let dependencies = paths
        .items()
        .filter_map(|it| Some(published.complete(dependency(execution.pom, it)?)));
    Some(
        dependencies
            .filter(|it| !CHECKERS.contains(&it.artifact.group.as_str()))
            .collect(),
    )
}

/// `transfers` loses the transfers that fill a folder of sources, whose originals are compiled instead.
pub(super) fn sources(
    pom: &Pom,
    names: &Names,
    project: &Project,
    transfers: &mut Vec<Transfer>,
) -> Vec<Tree> {
    let executions = pom.executions(COMPILER, names.goal);
    let mut roots = vec![
        pom.value(&pom.project, names.sources)
            .unwrap_or(format!("{}/java", names.folder)),
    ];
    for execution in pom.executions(BUILD_HELPER, names.sources_added_by) {
        roots.extend(execution.list("sources"));
    }
    let mut roots: Vec<_> = roots.iter().map(|it| pom.place(it)).collect();
    let mut templates = templates(pom, names, project);
    roots.extend(templates.iter().map(|it| it.target.clone()));
    let generated = generated(pom, names, project);
    roots.extend(generated.iter().cloned());
    templates.extend(transfers.extract_if(.., |it| roots.contains(&it.target)));

    let mut trees = Vec::new();
    for execution in executions.iter().filter(|it| !is_versioned(it)) {
        let [includes, excludes] = names.patterns.map(|it| execution.list(it));
        let own: Vec<_> = execution
            .list("compileSourceRoots")
            .iter()
            .map(|it| pom.place(it))
            .collect();
        let tree = |root: &String| {
            let mut tree = Tree::new(root.clone(), &includes, &excludes);
            // A plugin may write copies of the sources, as delombok does.
            tree.yields = !execution.is_default || generated.contains(root);
            tree
        };
        trees.extend(if own.is_empty() { &roots } else { &own }.iter().map(tree));
    }
    // Another language's plugin may compile the Java sources too.
    if trees.is_empty() && !pom.is_aggregator() {
        trees.extend(roots.into_iter().map(Tree::whole));
    }
    // Once a build has filled the templates in, their classes belong to its copies.
    trees.extend(templates.into_iter().map(|it| {
        let mut tree = it.tree;
        tree.yields = true;
        tree
    }));
    trees
}

pub(super) fn is_versioned(execution: &Execution) -> bool {
    execution.is_on("multiReleaseOutput", "")
        || execution
            .value("outputDirectory")
            .is_some_and(|it| it.contains("META-INF/versions"))
}

/// The sources for later releases of a multi-release JAR. Each comes with its release if the tests run with it:
/// Surefire runs them on a folder, where a JVM looks for no versions.
pub(super) fn versioned(pom: &Pom, names: &Names, tasks: &[TestTask]) -> Vec<(Tree, Option<u32>)> {
    let mut trees = Vec::new();
    for execution in pom
        .executions(COMPILER, names.goal)
        .iter()
        .filter(|it| is_versioned(it))
    {
        let release = options(execution, names).level;
        let folder = format!("META-INF/versions/{release}");
        let is_used = tasks
            .iter()
            .flat_map(|it| &it.class_path)
            .any(|it| it.ends_with(&folder));
        for root in execution.list("compileSourceRoots") {
            let mut tree = Tree::whole(pom.place(&root));
            tree.yields = true;
            trees.push((tree, is_used.then_some(release)));
        }
    }
    trees
}

fn templates(pom: &Pom, names: &Names, project: &Project) -> Vec<Transfer> {
    let (goal, parameter) = names.templates;
    let template = |execution: &Execution| {
        let folder = execution
            .value(parameter)
            .unwrap_or(format!("{}/java-templates", names.folder));
        let mut tree = Tree::whole(pom.place(&folder));
        tree.filter = Some(resources::filter(execution, project.documents));
        let target = format!("{}{}java-templates/", pom.folder, names.generated);
        Transfer { tree, target }
    };
    pom.executions("templating-maven-plugin", goal)
        .iter()
        .map(template)
        .collect()
}

/// The folders that plugins have filled in an earlier build. Annotation processors write theirs again.
fn generated(pom: &Pom, names: &Names, project: &Project) -> BTreeSet<String> {
    let folder = format!("{}{}", pom.folder, names.generated);
    let root = |place: &String| {
        let name = place[folder.len()..].split_once('/')?.0;
        let whole = format!("{folder}{name}/");
        // Some write a whole project, with tests of its own.
        let within = format!("{whole}{}/java/", names.folder);
        (!name.ends_with("annotations")).then(|| {
            if project.sources.has_any(&within) {
                within
            } else {
                whole
            }
        })
    };
    project.sources.under(&folder).filter_map(root).collect()
}
