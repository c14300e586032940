//! How a test task runs its tests.

use std::collections::BTreeSet;

use jarlab_program::deployed_path;

use super::Reader;
use super::checked_tasks::CheckedTask;
use super::model::Setting;
use super::source_sets::{Directories, SourceSets};
use super::test_filters::NamePattern;
use super::value::Value;
use crate::testng::{FAILURE_POLICY, GROUP_BY_INSTANCES, LISTENERS, PRESERVE_ORDER};
use crate::{Discovery, Frameworks, Kind, TestNgShare, TestTask};

/// These set the order of tasks, reports, forks and memory, or are read elsewhere. None changes which tests run or what they see.
const IDLE: [&str; 40] = [
    "addTestListener",
    "addTestOutputListener",
    "binaryResultsDirectory",
    "classpath",
    "debug",
    "debugOptions",
    "dependsOn",
    "description",
    "develocity",
    "distribution",
    "doNotTrackState",
    "executable",
    "extensions",
    "ext",
    "failFast",
    "failOnNoDiscoveredTests",
    "failOnNoMatchingTests",
    "filter",
    "finalizedBy",
    "forkEvery",
    "group",
    "ignoreFailures",
    "inputs",
    "isFailOnNoMatchingTests",
    "jacoco",
    "javaLauncher",
    "maxHeapSize",
    "maxParallelForks",
    "minHeapSize",
    "modularity",
    "mustRunAfter",
    "notCompatibleWithConfigurationCache",
    "options",
    "outputs",
    "reports",
    "retry",
    "shouldRunAfter",
    "testClassesDirs",
    "testlogger",
    "timeout",
];
/// Names whose blocks have settings of the task.
const GROUPS: [&str; 5] = [
    "filter",
    "options",
    "useJUnit",
    "useJUnitPlatform",
    "useTestNG",
];
/// TestNG's options for reports and threads.
const IDLE_OF_TESTNG: [&str; 8] = [
    "isUseDefaultListeners",
    "outputDirectory",
    "parallel",
    "suiteName",
    "suiteThreadPoolSize",
    "testName",
    "threadCount",
    "useDefaultListeners",
];

/// A task's settings, while later ones can still replace them.
#[derive(Default)]
struct Draft {
    task: TestTask,
    is_disabled: bool,
    is_skipped: bool,
    files: Directories,
    included_names: Vec<String>,
    excluded_names: Vec<String>,
    included_engines: Vec<String>,
    excluded_engines: Vec<String>,
    /// The places of TestNG's suite files.
    suite_files: Vec<String>,
}

impl Reader<'_> {
    /// The name of the call that chooses it, and its version if that is stated.
    pub(super) fn framework_of_suite(&self, suite: &str) -> Option<(&str, &str)> {
        let stated =
            self.project
                .settings
                .iter()
                .rev()
                .find_map(|setting| match setting.names()[..] {
                    ["testing", "suites", name, call]
                        if (name == suite || name == "*") && call.starts_with("use") =>
                    {
                        Some((call, setting.first().text().unwrap_or_default()))
                    }
                    _ => None,
                });
        match (suite == "test", self.project.suites.contains(suite)) {
            (true, _) => stated,
            (false, true) => stated.or(Some(("useJUnitJupiter", ""))),
            (false, false) => None,
        }
    }

    pub(super) fn test_tasks(
        &mut self,
        checked: &[CheckedTask],
        sets: &SourceSets,
    ) -> Vec<TestTask> {
        let mut drafts: Vec<(&CheckedTask, Draft)> = Vec::new();
        for task in checked {
            let draft = self.draft(&task.name);
            if draft.is_disabled || draft.is_skipped {
                continue;
            }
            match drafts
                .iter_mut()
                .find(|it| it.0.sets == task.sets && it.1.has_classes_of(&draft))
            {
                Some((first, earlier)) => {
                    if !earlier.absorb(&draft) {
                        self.unhonoured.insert(format!(
                            "The classes of the task {} run only once, with the settings of {}.",
                            task.name, first.name
                        ));
                    }
                }
                None => drafts.push((task, draft)),
            }
        }
        drafts
            .into_iter()
            .map(|(checked, draft)| self.finish(checked, draft, sets))
            .collect()
    }

    fn draft(&mut self, name: &str) -> Draft {
        let mut draft = Draft::default();
        match self.framework_of_suite(name).map(|it| it.0) {
            // A plugin that is not followed may choose.
            None if self.is_open => {}
            call => draft.use_framework(call.unwrap_or("useJUnit")),
        }
        for setting in &self.project.settings {
            // Of all tasks, a script may pick this one by a condition.
            let is_of_any = setting.path.get(1).is_some_and(|it| it == "*");
            let Some(path) = setting.of_task(if is_of_any { "*" } else { name }, "Test") else {
                continue;
            };
            let key = path
                .iter()
                .find(|it| !GROUPS.contains(it))
                .or(path.last())
                .copied()
                .unwrap_or("options");
            let is_plain = !setting.is_doubtful && matches!(key, "jvmArgs" | "allJvmArgs");
            draft.task.encapsulation.is_incomplete |=
                !is_plain && key.to_lowercase().contains("jvmarg");
            if is_of_any
                && !key.starts_with("use")
                && !key.ends_with("Tags")
                && !key.starts_with("systemPropert")
                && key != "jvmArgs"
            {
                continue;
            }
            let framework = path
                .iter()
                .find(|it| it.starts_with("use") && GROUPS.contains(it));
            match framework {
                Some(_) if setting.is_doubtful && key.starts_with("use") => {
                    (draft.task.frameworks, draft.task.testng.share) = Default::default()
                }
                Some(call @ &"useTestNG") if !setting.is_doubtful => draft.use_framework(call),
                _ => {}
            }
            if !IDLE.contains(&key) && !IDLE_OF_TESTNG.contains(&key) {
                self.follow(setting, |reader| {
                    draft
                        .take(key, setting, &reader.project.folder)
                        .filter(|()| path.last() != Some(&"remove"))
                });
            }
        }
        draft
    }

    fn finish(&mut self, checked: &CheckedTask, draft: Draft, sets: &SourceSets) -> TestTask {
        let mut task = TestTask {
            discovery: Discovery::ByContent,
            takes_nested: true,
            ..draft.task
        };
        task.encapsulation.is_incomplete |= self.is_open;
        // Gradle did this for all tests up to 7.4.
        if self.build.major_release.is_some_and(|it| it < 8)
            || self.has_plugin("java-gradle-plugin")
        {
            let opened = ["java.base/java.lang", "java.base/java.util"];
            task.encapsulation.opens.extend(opened.map(str::to_owned));
        }
        task.encapsulation
            .settle(self.stated_level, &task.environment);
        let allows = |engine: &str| {
            (draft.included_engines.is_empty()
                || draft.included_engines.iter().any(|it| it == engine))
                && !draft.excluded_engines.iter().any(|it| it == engine)
        };
        match (allows("junit-vintage"), allows("junit-jupiter")) {
            (false, _) => task.frameworks = Frameworks::OnlyPlatform,
            (true, false) => task.frameworks = Frameworks::OnlyJUnit4,
            (true, true) => {}
        }

        if !draft.suite_files.is_empty() {
            match task.take_suite_files(&draft.suite_files, self.files.documents) {
                Ok(()) => return task,
                Err(file) => self
                    .unhonoured
                    .insert(format!("The suite file {file} is not followed.")),
            };
        }

        let mut unfollowed = Vec::new();
        for pattern in &draft.files.includes {
            unfollowed.extend((!task.includes.add_ant_pattern(pattern)).then_some(pattern));
        }
        for pattern in &draft.files.excludes {
            // Gradle does not enter a folder that is excluded.
            let is_added = task.excludes.add_ant_pattern(pattern)
                && task
                    .excludes
                    .add_ant_pattern(&format!("{}/**", pattern.trim_end_matches('/')));
            unfollowed.extend((!is_added).then_some(pattern));
        }
        for text in &draft.excluded_names {
            let pattern = NamePattern::of(text);
            unfollowed.extend(
                (pattern.has_methods || !task.excludes.add_regex(&pattern.regex)).then_some(text),
            );
        }
        // A class has to pass the filter as well as the includes, so what fails it is excluded.
        let included = Vec::from_iter(draft.included_names.iter().map(|it| NamePattern::of(it)));
        let any = Vec::from_iter(included.iter().map(|it| it.regex.as_str())).join("|");
        let is_added = included.is_empty() || task.excludes.add_regex(&format!("(?!(?:{any})$).*"));
        unfollowed.extend(
            draft
                .included_names
                .iter()
                .zip(&included)
                .filter(|it| it.1.has_methods || !is_added)
                .map(|it| it.0),
        );
        for pattern in unfollowed {
            self.unhonoured.insert(format!("The pattern {pattern} of the task {} is not followed here: only whole classes are chosen.", checked.name));
        }

        // The sets of all tasks are compiled into one folder.
        let (own, others): (Vec<_>, Vec<_>) = sets
            .of_half(Kind::Tests)
            .iter()
            .partition(|it| checked.sets.contains(it));
        if !others.is_empty() {
            task.excludes
                .add_outermost(&self.classes_of(&others, sets) - &self.classes_of(&own, sets));
        }
        task
    }

    /// The classes of these source sets, by the paths of their sources.
    fn classes_of(&self, names: &[&String], sets: &SourceSets) -> BTreeSet<String> {
        let trees = names.iter().flat_map(|it| sets.java(it));
        let paths = trees.flat_map(|tree| {
            self.files
                .sources
                .under(&tree.folder)
                .filter_map(|it| tree.takes(it))
        });
        paths
            .filter_map(|it| Some(it.rsplit_once('.')?.0.to_owned()))
            .collect()
    }
}

impl Draft {
    fn use_framework(&mut self, call: &str) {
        (self.task.frameworks, self.task.testng.share) = match call {
            "useTestNG" => (Frameworks::All, TestNgShare::All),
            "useJUnit" => (Frameworks::OnlyJUnit4, TestNgShare::None),
            _ => (Frameworks::PlatformsEngines, TestNgShare::None),
        };
    }

    /// Returns `None` if the setting cannot be followed.
    fn take(&mut self, key: &str, setting: &Setting, folder: &str) -> Option<()> {
        let (task, first) = (&mut self.task, setting.first());
        match key {
            "useJUnitPlatform" | "useJUnit" | "useTestNG" => self.use_framework(key),
            "suites" | "suiteXmlFiles" => {
                let files = setting
                    .values()
                    .into_iter()
                    .map(|it| Some(it.folder(folder)?.trim_end_matches('/').to_owned()));
                let files: Vec<_> = files.collect::<Option<_>>()?;
                if setting.replaces {
                    self.suite_files.clear();
                }
                self.suite_files.extend(files);
            }
            "listeners" => setting.apply_to(task.testng.settings.entry(LISTENERS).or_default())?,
            "configFailurePolicy" => {
                _ = task
                    .testng
                    .settings
                    .insert(FAILURE_POLICY, setting.texts()?)
            }
            "groupByInstances" | "isGroupByInstances" => {
                _ = task
                    .testng
                    .settings
                    .insert(GROUP_BY_INSTANCES, vec![first.truth()?.to_string()])
            }
            "preserveOrder" | "isPreserveOrder" => {
                _ = task
                    .testng
                    .settings
                    .insert(PRESERVE_ORDER, vec![first.truth()?.to_string()])
            }
            "enabled" | "isEnabled" => self.is_disabled = !first.truth()?,
            "onlyIf" => self.is_skipped |= !first.truth()?,
            "includeTags" | "includeCategories" | "includeGroups" => {
                setting.apply_to(&mut task.included_tags)?
            }
            "excludeTags" | "excludeCategories" | "excludeGroups" => {
                setting.apply_to(&mut task.excluded_tags)?
            }
            "includeEngines" => setting.apply_to(&mut self.included_engines)?,
            "excludeEngines" => setting.apply_to(&mut self.excluded_engines)?,
            "includeTestsMatching" | "includePatterns" | "testNameIncludePatterns" => {
                setting.apply_to(&mut self.included_names)?
            }
            "excludeTestsMatching" | "excludePatterns" => {
                setting.apply_to(&mut self.excluded_names)?
            }
            "systemProperty" | "systemProperties" => {
                let arguments = Vec::from_iter(
                    pairs(setting)?
                        .into_iter()
                        .map(|(name, value)| format!("-D{name}={value}")),
                );
                if setting.replaces {
                    task.properties.clear();
                }
                task.take_jvm_arguments(&arguments)
                    .is_empty()
                    .then_some(())?;
            }
            "environment" => {
                let pairs = pairs(setting)?;
                if setting.replaces {
                    task.environment.clear();
                }
                task.environment.extend(pairs);
            }
            "jvmArgs" | "allJvmArgs" => {
                // An agent's path may stay unknown, since its name tells whether it matters.
                let (known, partial): (Vec<_>, Vec<_>) = setting
                    .values()
                    .into_iter()
                    .partition(|it| it.text().is_some());
                let is_idle = |it: &&Value| {
                    it.spelling().starts_with('-')
                        && !it.spelling().starts_with("-D")
                        && TestTask::default()
                            .take_jvm_arguments(&[it.spelling()])
                            .is_empty()
                };
                let is_agent = |it: &&Value| it.spelling().starts_with("-javaagent:");
                task.encapsulation.is_incomplete |= !partial.iter().all(is_agent);
                let unfollowed = task.take_jvm_arguments(&Vec::from_iter(
                    known.iter().filter_map(|it| it.deployed()),
                ));
                (unfollowed.is_empty() && partial.iter().all(is_idle)).then_some(())?;
            }
            "defaultCharacterEncoding" => {
                _ = task
                    .properties
                    .insert("file.encoding".to_owned(), first.deployed()?)
            }
            "workingDir" => task.working_directory = Some(deployed_path(&first.folder(folder)?)),
            "enableAssertions" => first.truth()?.then_some(())?,
            // Without scanning, Gradle takes the classes that the patterns name, and by default those of these names.
            "scanForTestClasses" | "isScanForTestClasses" => (first.truth()?
                || !self.files.includes.is_empty()
                || task.frameworks != Frameworks::OnlyJUnit4)
                .then_some(())?,
            _ => self.files.take_pattern(key, setting)?,
        }
        Some(())
    }

    /// Whether this task takes every class that the other does. A class runs only in the first task that takes it.
    fn has_classes_of(&self, other: &Draft) -> bool {
        let patterns = |it: &Draft| {
            [
                it.files.includes.clone(),
                it.files.excludes.clone(),
                it.included_names.clone(),
                it.excluded_names.clone(),
            ]
        };
        let is_testngs = |it: &Draft| it.task.testng.share == TestNgShare::All;
        is_testngs(self) == is_testngs(other)
            && self.suite_files == other.suite_files
            && patterns(self)
                .iter()
                .zip(patterns(other))
                .all(|(own, others)| own.is_empty() || *own == others)
    }

    /// Takes on the tests of a task that has the same classes, and says whether they then run as they would in that.
    fn absorb(&mut self, other: &Draft) -> bool {
        let (task, later) = (&mut self.task, &other.task);
        let is_alike = (&task.properties, &task.environment, &task.working_directory)
            == (
                &later.properties,
                &later.environment,
                &later.working_directory,
            );
        if task.frameworks != later.frameworks {
            task.frameworks = if later.frameworks == Frameworks::OnlyJUnit4
                || task.frameworks == Frameworks::OnlyJUnit4
            {
                Frameworks::All
            } else {
                task.frameworks
            };
        }
        task.add_tags_of(later);
        task.encapsulation.widen(&later.encapsulation);
        is_alike
    }
}

/// Reads a name and a value, or maps of them. Gradle passes a null on as an empty text.
fn pairs(setting: &Setting) -> Option<Vec<(String, String)>> {
    let text = |value: &Value| {
        if let Value::Null = value {
            Some(String::new())
        } else {
            value.deployed()
        }
    };
    if let [name @ Value::Text(_), value] = &setting.arguments[..] {
        return Some(vec![(name.deployed()?, text(value)?)]);
    }
    let mut pairs = Vec::new();
    for value in setting.values() {
        let Value::Map(entries) = value else {
            return None;
        };
        for (name, value) in entries {
            pairs.push((Value::from(name.as_str()).deployed()?, text(value)?));
        }
    }
    Some(pairs)
}
