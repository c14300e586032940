//! The test tasks that `gradle check` runs.

use std::collections::{BTreeMap, BTreeSet};

use super::Reader;
use super::source_sets::{MAX_ELEMENTS, set_of};

pub(super) struct CheckedTask {
    pub name: String,
    /// The source sets in which it looks for tests.
    pub sets: Vec<String>,
}

impl Reader<'_> {
    /// `test` comes first.
    pub(super) fn checked_tasks(&mut self) -> Vec<CheckedTask> {
        let others = self
            .project
            .tasks
            .iter()
            .filter(|it| it.1 == "Test" && it.0 != "test")
            .map(|it| it.0.as_str());
        let names: Vec<_> = ["test"].into_iter().chain(others).collect();
        if names.len() > MAX_ELEMENTS {
            self.unhonoured.insert(format!(
                "Only {MAX_ELEMENTS} test tasks of a project are read."
            ));
        }
        let reached = self.tasks_of_check();
        let mut checked = Vec::new();
        for name in names.into_iter().take(MAX_ELEMENTS) {
            let stated = self.project.settings.iter().rfind(|it| {
                it.of_task(name, "Test").is_some_and(|it| {
                    it.first() == Some(&"testClassesDirs") || it == ["testClassesDir"]
                })
            });
            let values = stated.iter().flat_map(|it| it.values());
            let mut sets: Vec<_> = values
                .filter_map(set_of)
                .map(|it| it.1.to_owned())
                .collect();
            if sets.is_empty() || stated.is_some_and(|it| !it.replaces) {
                sets.push(
                    if self.project.source_sets.contains(name) {
                        name
                    } else {
                        "test"
                    }
                    .to_owned(),
                );
            }
            if reached.contains(name) || reached.contains("*Test") {
                checked.push(CheckedTask {
                    name: name.to_owned(),
                    sets,
                });
            } else if sets != ["test"] {
                self.unhonoured.insert(format!(
                    "The task {name} is no part of `gradle check`, so its tests are left out."
                ));
            }
        }
        checked
    }

    /// The names of the tasks that `check` and `test` lead to.
    fn tasks_of_check(&mut self) -> BTreeSet<String> {
        let mut needs = BTreeMap::<_, Vec<_>>::new();
        for setting in &self.project.settings {
            // A plugin's task may be named without `tasks`.
            if let ["tasks", task, "dependsOn" | "finalizedBy"] | [task, "dependsOn"] =
                setting.names()[..]
            {
                needs.entry(task).or_default().push(setting);
            }
        }
        let (mut waiting, mut reached) =
            (vec!["check".to_owned(), "test".to_owned()], BTreeSet::new());
        while let Some(task) = waiting.pop() {
            for setting in needs.remove(task.as_str()).unwrap_or_default() {
                let named = setting.values().into_iter().filter_map(|value| {
                    match value.object().map(|it| it.names()).as_deref() {
                        Some(["tasks", name] | ["testing", "suites", name]) => {
                            Some((*name).to_owned())
                        }
                        Some(["testing", "suites"]) => Some("*Test".to_owned()),
                        Some([.., name]) => Some((*name).to_owned()),
                        _ => value.text().map(|it| it.trim_start_matches(':').to_owned()),
                    }
                });
                let named: Vec<_> = named.collect();
                let has_tests = named
                    .iter()
                    .any(|name| self.project.tasks.get(name).is_some_and(|it| it == "Test"));
                match setting.is_doubtful {
                    true if has_tests => self.follow(setting, |_| None),
                    true => {}
                    false => waiting.extend(named),
                }
            }
            reached.insert(task);
        }
        reached
    }
}
