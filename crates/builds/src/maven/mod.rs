//! The modules of Maven builds, as `mvn test` would build them.

mod compiler;
mod dependencies;
mod executions;
mod invocation;
mod known_parents;
mod merging;
mod pom;
mod resources;
mod surefire;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub(crate) use dependencies::Published;
use executions::COMPILER;
use invocation::Invocation;
use jarlab_program::names::{ancestors, stem};
use pom::{Checkout, Pom};

use crate::layout::Project;
use crate::libraries::{Conflicts, Declarations};
use crate::xml::Element;
use crate::{Diagnostic, Half, Kind, Module, Tool};

const POM: &str = "pom.xml";
const BUILD_HELPER: &str = "build-helper-maven-plugin";

/// Parts of the names of plugins that write sources or change classes.
pub(crate) const GENERATORS: [&str; 17] = [
    "antlr",
    "aspectj",
    "avro",
    "byte-buddy",
    "codegen",
    "cup",
    "enhance",
    "javacc",
    "jaxb",
    "jaxws",
    "jflex",
    "jooq",
    "jsonschema2pojo",
    "modello",
    "openapi-generator",
    "protobuf",
    "replacer",
];

/// Goals that put files where tests may look for them.
const FILE_GOALS: [(&str, &str); 5] = [
    ("maven-antrun-plugin", "run"),
    ("maven-dependency-plugin", "copy"),
    ("maven-dependency-plugin", "copy-dependencies"),
    ("maven-dependency-plugin", "unpack"),
    ("maven-dependency-plugin", "unpack-dependencies"),
];

/// What Maven calls things in one half of a module.
struct Names {
    kind: Kind,
    folder: &'static str,
    generated: &'static str,
    sources: &'static str,
    resources: &'static str,
    goal: &'static str,
    resources_goal: &'static str,
    sources_added_by: &'static str,
    resources_added_by: &'static str,
    /// The templating plugin's goal, and its parameter for the folder.
    templates: (&'static str, &'static str),
    /// The parameters for the Java level, of which the first that is set counts.
    levels: &'static [&'static str],
    patterns: [&'static str; 2],
    argument: &'static str,
}

const HALVES: [Names; 2] = [
    Names {
        kind: Kind::Application,
        folder: "src/main",
        generated: "target/generated-sources/",
        sources: "build/sourceDirectory",
        resources: "build/resources/resource",
        goal: "compile",
        resources_goal: "resources",
        sources_added_by: "add-source",
        resources_added_by: "add-resource",
        templates: ("filter-sources", "sourceDirectory"),
        levels: &["release", "source"],
        patterns: ["includes", "excludes"],
        argument: "compilerArgument",
    },
    Names {
        kind: Kind::Tests,
        folder: "src/test",
        generated: "target/generated-test-sources/",
        sources: "build/testSourceDirectory",
        resources: "build/testResources/testResource",
        goal: "testCompile",
        resources_goal: "testResources",
        sources_added_by: "add-test-source",
        resources_added_by: "add-test-resource",
        templates: ("filter-test-sources", "testSourceDirectory"),
        levels: &["testRelease", "release", "testSource", "source"],
        patterns: ["testIncludes", "testExcludes"],
        argument: "testCompilerArgument",
    },
];

/// The folder of each outermost `pom.xml`, with the modules that it builds.
pub(crate) fn reactors(
    project: &Project,
    problems: &mut Vec<Diagnostic>,
) -> Vec<(String, Vec<Module>)> {
    let documents = project.documents;
    let folders: BTreeSet<_> = documents.folders_with(POM).into_iter().collect();
    let (mut poms, mut unreadable) = (BTreeMap::new(), BTreeMap::new());
    for &folder in &folders {
        let place = format!("{folder}{POM}");
        match documents
            .text(&place)
            .map(|text| Element::parse(&place, &text?))
        {
            Some(Ok(written)) => _ = poms.insert(folder, Rc::new(written)),
            Some(Err(problem)) => _ = unreadable.insert(folder, problem),
            None => {}
        }
    }
    let is_outermost = |folder: &&&str| ancestors(folder).skip(1).all(|it| !folders.contains(it));
    let (mut reactors, mut seen) = (Vec::new(), BTreeSet::new());
    for &root in folders.iter().filter(is_outermost) {
        let checkout = Checkout {
            project,
            poms: &poms,
            invocation: Invocation::at(root, documents),
        };
        let (mut modules, mut waiting) = (Vec::new(), vec![root.to_owned()]);
        while let Some(folder) = waiting.pop() {
            problems.extend(unreadable.remove(folder.as_str()));
            if let Some(written) = poms
                .get(folder.as_str())
                .filter(|_| seen.insert(folder.clone()))
            {
                let pom = Pom::effective(written, project.repository, Some((&checkout, &folder)));
                let listed = pom.values(&pom.project, "modules/module").into_iter().rev();
                waiting.extend(listed.map(|it| pom.place(it.trim_end_matches(POM))));
                modules.push(module(pom, &checkout));
            }
        }
        reactors.push((root.to_owned(), modules));
    }
    reactors
}

fn module(mut pom: Pom, checkout: &Checkout) -> Module {
    let (project, mut unhonoured) = (checkout.project, Vec::new());
    let read = pom.executions("properties-maven-plugin", "read-project-properties");
    for file in Vec::from_iter(read.iter().flat_map(|it| it.list("files"))) {
        let pairs = project.documents.properties(&pom.file(&file));
        pom.properties.0.extend(pairs);
    }
    let published = Published::by(&pom, project.repository, Some(checkout), 0);
    let mut test_tasks = surefire::tasks(
        &pom,
        &published.dependencies,
        project.documents,
        &mut unhonoured,
    );
    let stated_level = |names: &Names| {
        let executions = pom.executions(COMPILER, names.goal);
        Some(compiler::stated_level(executions.first()?, names)?.0)
    };
    let level = HALVES.iter().filter_map(stated_level).max();
    for task in &mut test_tasks {
        task.encapsulation.settle(level, &task.environment);
    }

    let (mut copied, mut processors) = (resources::copied(&pom, project.documents), Vec::new());
    let mut unbuilt = Vec::new();
    let halves = HALVES.each_ref().map(|names| {
        let executions = pom.executions(COMPILER, names.goal);
        let mut options = executions
            .first()
            .map(|it| compiler::options(it, names))
            .unwrap_or_default();
        processors.push(
            executions
                .first()
                .and_then(|it| compiler::processors(it, &published)),
        );

        let mut transfers = resources::of_half(&pom, names, project.documents);
        let is_for_tests =
            |target: &str| target.contains("/test-classes/") || target.contains("/generated-test-");
        transfers.extend(copied.extract_if(.., |it| {
            names.kind == Kind::Tests || !is_for_tests(&it.target)
        }));
        let mut sources = compiler::sources(&pom, names, project, &mut transfers);
        // All of a half is compiled at once, so at the highest level that a part of it needs.
        let has_code = |folder: &str| {
            project
                .sources
                .under(folder)
                .any(|it| stem(it) != "module-info")
        };
        for later in executions
            .iter()
            .skip(1)
            .filter(|it| !compiler::is_versioned(it))
        {
            if later
                .list("compileSourceRoots")
                .iter()
                .any(|it| has_code(&pom.place(it)))
            {
                options.level = options.level.max(compiler::options(later, names).level);
            }
        }
        for (tree, release) in compiler::versioned(&pom, names, &test_tasks) {
            options.level = options.level.max(release.unwrap_or(0));
            if release.is_some() {
                &mut sources
            } else {
                &mut unbuilt
            }
            .push(tree);
        }
        let output = format!("{}{}", pom.folder, names.kind.output());
        let resources = transfers
            .into_iter()
            .map(|it| it.into_resources(&output))
            .collect();
        Half::new(names.kind, sources, resources, options)
    });
    unhonoured.extend(unfollowed_plugins(&pom, project));
    if let Some(parent) = pom.missing_parent.as_ref().filter(|_| !pom.has_stand_in) {
        unhonoured.push(format!(
            "The parent {parent} is not among the files, so its settings do not apply."
        ));
    }
    let mut processors = processors.into_iter();
    Module {
        test_tasks,
        unhonoured,
        unbuilt,
        declarations: Declarations {
            artifact: Some(pom.artifact()),
            dependencies: published.dependencies,
            processors: [(); 2].map(|()| processors.next().flatten()),
            managed: published.managed,
            constraints: BTreeMap::new(),
            conflicts: Conflicts::Nearest,
            is_exact: true,
            may_have_more: pom.missing_parent.is_some(),
        },
        ..Module::new(&pom.folder, Tool::Maven, halves)
    }
}

/// The plugins whose output a project that was never built lacks.
fn unfollowed_plugins(pom: &Pom, project: &Project) -> Vec<String> {
    let is_generated = project
        .sources
        .has_any(&format!("{}target/generated-", pom.folder));
    if is_generated || project.built_by_their_tools.contains(&pom.folder) {
        return Vec::new();
    }
    let runs = |name: &String| {
        let goals = pom
            .plugin(name)
            .map(|it| pom.values(&it, "executions/execution/goals/goal"));
        goals
            .iter()
            .flatten()
            .any(|goal| !pom.executions(name, goal).is_empty())
    };
    let plugins = pom
        .values(&pom.project, "build/plugins/plugin/artifactId")
        .into_iter();
    let writes_files = |name: &String| {
        GENERATORS.iter().any(|it| name.contains(it)) && runs(name)
            || FILE_GOALS
                .iter()
                .any(|(plugin, goal)| name == plugin && !pom.executions(name, goal).is_empty())
    };
    plugins.filter(writes_files).map(|it| format!("The plugin {it} does not run here. Run `mvn test-compile` once, and open the folder with what it wrote.")).collect()
}
