//! How a Maven module runs its tests.

use std::collections::BTreeMap;

use jarlab_program::deployed_path;

use super::executions::{Execution, SUREFIRE};
use super::pom::Pom;
use crate::libraries::{Dependency, Version};
use crate::properties::read_pairs;
use crate::testng::{FAILURE_POLICY, GROUP_BY_INSTANCES, LISTENERS, PRESERVE_ORDER};
use crate::xml::Element;
use crate::{ClassPatterns, Documents, Frameworks, TestNgShare, TestTask};

/// A JVM has read these before Surefire sets them, so only `argLine` gives them an effect.
const SET_TOO_LATE: [&str; 8] = [
    "file.encoding",
    "java.library.path",
    "java.security.manager",
    "java.system.class.loader",
    "line.separator",
    "user.country",
    "user.language",
    "user.region",
];
/// Settings that change which tests run or what they see.
const UNFOLLOWED: [&str; 7] = [
    "additionalClasspathDependencies",
    "classpathDependencyExcludes",
    "classpathDependencyScopeExclude",
    "dependenciesToScan",
    "excludeJUnit5Engines",
    "includeJUnit5Engines",
    "classesDirectory",
];

const UNFOLLOWED_OF_TESTNG: [&str; 4] = [
    "methodselectors",
    "objectfactory",
    "testnames",
    "testrunfactory",
];

/// Adds to `unhonoured` what it cannot follow.
pub(super) fn tasks(
    pom: &Pom,
    dependencies: &[Dependency],
    documents: &Documents,
    unhonoured: &mut Vec<String>,
) -> Vec<TestTask> {
    let is_skipped =
        |it: &Execution| it.is_on("skipTests", "skipTests") || it.is_on("skip", "maven.test.skip");
    let mut tasks: Vec<([Vec<String>; 2], TestTask)> = Vec::new();
    for execution in pom
        .executions(SUREFIRE, "test")
        .iter()
        .filter(|it| !is_skipped(it))
    {
        let mut reader = Reader {
            execution,
            documents,
            task: TestTask::default(),
            unfollowed: Vec::new(),
        };
        let mut patterns = reader.read_patterns();
        reader.read_surroundings();
        reader.task.frameworks = frameworks(pom, dependencies);
        if let Some(suite_files) = reader.read_testng(dependencies) {
            patterns = [suite_files, Vec::new()];
        }
        unhonoured.extend(
            reader
                .unfollowed
                .iter()
                .map(|it| format!("Surefire’s {it} is not followed.")),
        );
        let task = reader.task;
        let has_its_classes = |earlier: &[Vec<String>; 2]| {
            (0..2).all(|at| earlier[at].is_empty() || earlier[at] == patterns[at])
        };
        if let Some((own, earlier)) = tasks.iter_mut().find(|it| has_its_classes(&it.0)) {
            earlier.add_tags_of(&task);
            earlier.encapsulation.widen(&task.encapsulation);
            if (&earlier.properties, &earlier.environment) != (&task.properties, &task.environment)
            {
                unhonoured.push("Two of Surefire’s executions take the same classes, which run once, with the first one’s settings.".to_owned());
            }
            if *own == patterns {
                continue;
            }
        }
        tasks.push((patterns, task));
    }
    tasks.into_iter().map(|it| it.1).collect()
}

struct Reader<'a> {
    execution: &'a Execution<'a>,
    documents: &'a Documents,
    task: TestTask,
    unfollowed: Vec<String>,
}

impl Reader<'_> {
    /// Gives the includes and the excludes as they are written.
    fn read_patterns(&mut self) -> [Vec<String>; 2] {
        let execution = self.execution;
        let (includes, excludes) = match execution.setting("test", "test") {
            Some(test) => (vec![test], Vec::new()),
            None => (self.patterns("includes"), self.patterns("excludes")),
        };
        // Even an empty `<exclude/>` takes the place of the default.
        let listed = execution
            .configuration
            .child("excludes")
            .and_then(|it| it.items().next());
        self.task.takes_nested = !excludes.is_empty() || listed.is_some();
        for (lists, is_exclusion) in [(&includes, false), (&excludes, true)] {
            for pattern in lists
                .iter()
                .flat_map(|it| it.split(','))
                .map(str::trim)
                .filter(|it| !it.is_empty())
            {
                let (patterns, plain) = match pattern.strip_prefix('!') {
                    None if !is_exclusion => (&mut self.task.includes, pattern),
                    plain => (&mut self.task.excludes, plain.unwrap_or(pattern)),
                };
                if !add_pattern(patterns, plain) {
                    self.unfollowed.push(format!("pattern {pattern}"));
                }
            }
        }
        let tags = |name: &str| {
            let text = execution.setting(name, name).unwrap_or_default();
            let tags = text
                .split(',')
                .map(|it| it.trim().trim_end_matches(".class").to_owned());
            tags.filter(|it| !it.is_empty()).collect()
        };
        (self.task.included_tags, self.task.excluded_tags) =
            (tags("groups"), tags("excludedGroups"));
        [includes, excludes]
    }

    /// Gives the suite files, if they choose the classes.
    fn read_testng(&mut self, dependencies: &[Dependency]) -> Option<Vec<String>> {
        let execution = self.execution;
        let properties = self.pairs("properties");
        for name in [
            LISTENERS,
            FAILURE_POLICY,
            GROUP_BY_INSTANCES,
            PRESERVE_ORDER,
        ] {
            if let Some(value) = properties.get(name) {
                self.task
                    .testng
                    .settings
                    .insert(name, items(value).collect());
            }
        }
        let stated = UNFOLLOWED_OF_TESTNG
            .iter()
            .filter(|it| properties.contains_key(**it));
        self.unfollowed
            .extend(stated.map(|it| format!("property {it}")));
        if prefers_platform(execution.pom, dependencies) {
            self.task.testng.share = TestNgShare::None;
            return None;
        }

        let mut files = execution.list("suiteXmlFiles");
        if files.is_empty() {
            files.extend(execution.setting("suiteXmlFiles", "surefire.suiteXmlFiles"));
        }
        let files = files.iter().flat_map(|it| items(it));
        let files = Vec::from_iter(files.map(|it| execution.pom.file(&it)));
        if files.is_empty() || execution.setting("test", "test").is_some() {
            return None;
        }
        let taken = self.task.take_suite_files(&files, self.documents);
        taken
            .map_err(|file| self.unfollowed.push(format!("suite file {file}")))
            .ok()
            .map(|()| files)
    }

    fn patterns(&mut self, name: &str) -> Vec<String> {
        let mut patterns = self.execution.list(name);
        if patterns.is_empty() {
            patterns.extend(self.execution.setting(name, &format!("surefire.{name}")));
        }
        let text = self.file(&format!("{name}File")).unwrap_or_default();
        patterns.extend(
            text.lines()
                .filter(|it| !it.trim_start().starts_with('#'))
                .map(str::to_owned),
        );
        patterns
    }

    /// The text of the file that a parameter names.
    fn file(&mut self, parameter: &str) -> Option<String> {
        let path = self
            .execution
            .setting(parameter, &format!("surefire.{parameter}"))?;
        let text = self
            .documents
            .text(&self.execution.pom.file(&path))
            .and_then(Result::ok);
        if text.is_none() {
            self.unfollowed
                .push(format!("{parameter}, which is not among the files,"));
        }
        text
    }

    fn read_surroundings(&mut self) {
        let (execution, pom) = (self.execution, self.execution.pom);
        let mut properties = self.pairs("systemProperties");
        properties.extend(read_pairs(
            &self.file("systemPropertiesFile").unwrap_or_default(),
        ));
        properties.extend(self.pairs("systemPropertyVariables"));
        properties.extend(pom.user_properties.clone());
        properties.retain(|key, _| !SET_TOO_LATE.contains(&key.as_str()));
        // JUnit reads its configuration parameters from the system properties too.
        properties.extend(
            self.pairs("properties")
                .get("configurationParameters")
                .map(|it| read_pairs(it))
                .unwrap_or_default(),
        );

        // What is still undefined is another plugin's to set, as JaCoCo's agent is.
        let written = execution
            .configuration
            .value("argLine")
            .unwrap_or("${argLine}");
        let line = pom
            .properties
            .expand(&pom.properties.expand(written).replace("@{", "${"));
        let mut arguments =
            shlex::split(&line.replace('\\', "\\\\").replace('#', "\\#")).unwrap_or_default();
        arguments.retain(|it| !it.starts_with("${"));
        let unfollowed = self.task.take_jvm_arguments(&arguments);
        self.unfollowed
            .extend(unfollowed.iter().map(|it| format!("argument {it}")));
        self.task.properties.extend(properties);
        self.task.environment = self.pairs("environmentVariables");
        // Without a fork, the tests run in Maven's own JVM, with whatever that was given.
        let has_no_fork = execution
            .setting("forkCount", "forkCount")
            .is_some_and(|it| it == "0");
        self.task.encapsulation.is_incomplete |=
            has_no_fork || pom.missing_parent.is_some() && !pom.has_stand_in;

        let absolute = |path: &String| deployed_path(&pom.place(path));
        self.task.working_directory = execution.value("workingDirectory").as_ref().map(absolute);
        self.task.class_path = execution
            .list("additionalClasspathElements")
            .iter()
            .map(absolute)
            .collect();
        let stated = UNFOLLOWED
            .iter()
            .filter(|it| execution.configuration.child(it).is_some());
        self.unfollowed
            .extend(stated.map(|it| format!("setting {it}")));
        if execution
            .setting("enableAssertions", "enableAssertions")
            .is_some_and(|it| it == "false")
        {
            self.unfollowed.push("setting enableAssertions".to_owned());
        }
    }

    /// Reads `<key>value</key>`, and `<property>` with a name and a value. A pair that needs an undefined property is
    /// not set, and is named unless that is a variable of the environment, which the build lacks too.
    fn pairs(&mut self, parameter: &str) -> BTreeMap<String, String> {
        let execution = self.execution;
        let pair = |item: &Element| {
            let (key, value) = match item.value("name").or(item.value("@name")) {
                Some(name) => (
                    name,
                    item.value("value")
                        .or(item.value("@value"))
                        .unwrap_or_default(),
                ),
                None => (item.name.as_str(), item.text()),
            };
            let value = execution.pom.properties.expand(value);
            if value.replace("${env.", "").contains("${") {
                self.unfollowed.push(format!("value {value} for {key}"));
            }
            (!value.contains("${")).then(|| (key.to_owned(), value))
        };
        let list = execution.configuration.child(parameter);
        list.into_iter()
            .flat_map(Element::items)
            .filter_map(pair)
            .collect()
    }
}

fn items(list: &str) -> impl Iterator<Item = String> {
    list.split(',')
        .map(|it| it.trim().to_owned())
        .filter(|it| !it.is_empty())
}

/// Returns whether the pattern could be added. A pattern for methods cannot.
fn add_pattern(patterns: &mut ClassPatterns, pattern: &str) -> bool {
    if pattern.contains('#') {
        return false;
    }
    if let Some(regex) = pattern
        .strip_prefix("%regex[")
        .and_then(|it| it.strip_suffix(']'))
    {
        return patterns.add_regex(regex);
    }
    let with_extension = [(".java", ".class"), (".class", ".class"), (".*", ".*")];
    let split = with_extension
        .iter()
        .find_map(|(written, meant)| Some((pattern.strip_suffix(written)?, *meant)));
    let (stem, extension) = split.unwrap_or((pattern, ""));
    let path = format!(
        "**/{}",
        stem.replace('.', "/")
            .trim_start_matches("**/")
            .trim_start_matches('/')
    );
    match extension {
        "" if !path.ends_with('/') => {
            patterns.add_ant_pattern(&path) && patterns.add_ant_pattern(&format!("{path}.class"))
        }
        _ => patterns.add_ant_pattern(&format!("{path}{extension}")),
    }
}

/// Whether Surefire would take the JUnit Platform's provider, and not TestNG's. From 3.6 on it adds TestNG's engine.
fn prefers_platform(pom: &Pom, dependencies: &[Dependency]) -> bool {
    let plugin = pom.plugin(SUREFIRE).unwrap_or_default();
    let own = pom.values(&plugin, "dependencies/dependency/artifactId");
    let releases = Version::of("2.22")..Version::of("3.6-alpha");
    let is_of_platform =
        |name: &str| name.starts_with("junit-jupiter") || name.starts_with("junit-platform");
    dependencies
        .iter()
        .any(|it| is_of_platform(&it.artifact.name))
        && !own.iter().any(|it| it == "surefire-testng")
        && pom
            .value(&plugin, "version")
            .is_none_or(|it| releases.contains(&Version::of(&it)))
}

/// The frameworks that run, by the provider that Surefire would choose.
fn frameworks(pom: &Pom, dependencies: &[Dependency]) -> Frameworks {
    let plugin = pom.plugin(SUREFIRE).unwrap_or_default();
    let own = pom.values(&plugin, "dependencies/dependency/artifactId");
    let is_before = |release| {
        pom.value(&plugin, "version")
            .map(|it| Version::of(&it) < Version::of(release))
    };
    let has = |name: &str| dependencies.iter().any(|it| it.artifact.name == name);
    let names_platform = own
        .iter()
        .any(|it| it.starts_with("junit-") || it == "surefire-junit-platform");
    // With the API alone, Surefire 3 adds an engine for each JUnit that it finds.
    let adds_engines =
        has("junit-jupiter-api") && !has("junit-jupiter") && !has("junit-jupiter-engine");
    if !names_platform
        && (is_before("2.22") == Some(true)
            || own.iter().any(|it| it.starts_with("surefire-junit")))
    {
        Frameworks::OnlyJUnit4
    } else if adds_engines || names_platform || is_before("3.6-alpha") == Some(false) {
        Frameworks::All
    } else {
        Frameworks::PlatformsEngines
    }
}
