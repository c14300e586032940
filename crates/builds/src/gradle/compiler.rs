//! The options of the tasks that compile a half's source sets.

use jarlab_program::JAVA_RELEASE;

use super::Reader;
use super::model::{Setting, task_name};
use super::value::Value;
use crate::Options;
use crate::options::parse_level;

/// What states a level. A later one goes before an earlier one, wherever it stands in the script.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Toolchain,
    Project,
    Task,
    Release,
}

impl Reader<'_> {
    /// All of a half is compiled at once, so at the highest level that a part of it needs.
    pub(super) fn compiler_options(&mut self, sets: &[String], unstated_level: u32) -> Options {
        let each: Vec<_> = sets
            .iter()
            .map(|it| self.options_of_set(it, unstated_level))
            .collect();
        let merged = each.into_iter().reduce(|mut all, next| {
            all.level = all.level.max(next.level);
            all.is_release &= next.is_release;
            all.has_preview |= next.has_preview;
            all.parameters |= next.parameters;
            let more: Vec<_> = next
                .arguments
                .into_iter()
                .filter(|it| !all.arguments.contains(it))
                .collect();
            all.arguments.extend(more);
            all
        });
        merged.unwrap_or_default()
    }

    fn options_of_set(&mut self, set: &str, unstated_level: u32) -> Options {
        let mut options = Options {
            level: unstated_level,
            parameters: self.has_plugin("org.springframework.boot"),
            ..Options::default()
        };
        let (task, mut level, mut arguments) =
            (task_name("compile", set, "Java"), None, Vec::new());
        for setting in &self.project.settings {
            let source = match (
                &setting.names()[..],
                setting.of_task(&task, "JavaCompile").as_deref(),
            ) {
                (["java", "toolchain", "languageVersion"] | ["kotlin", "jvmToolchain"], _) => {
                    Source::Toolchain
                }
                (["sourceCompatibility"] | ["java", "sourceCompatibility"], _) => Source::Project,
                (_, Some(["sourceCompatibility"])) => Source::Task,
                (_, Some([.., "release"])) => Source::Release,
                (_, Some([.., "encoding"])) => {
                    self.follow(setting, |_| {
                        setting
                            .first()
                            .text()
                            .map(|it| it.clone_into(&mut options.encoding))
                    });
                    continue;
                }
                (_, Some([.., "compilerArgs"])) => {
                    self.take_compiler_arguments(setting, &mut arguments);
                    continue;
                }
                _ => continue,
            };
            // A level that is not known is taken as the newest, which compiles what any other does.
            if level.is_none_or(|(earlier, _)| source >= earlier) && !setting.is_doubtful {
                level = Some((source, setting.first().text().and_then(parse_level)));
            }
        }
        if let Some((source, stated)) = level {
            self.stated_level = self.stated_level.max(stated);
            options.level = stated.unwrap_or(JAVA_RELEASE);
            options.is_release = stated.is_some() && source == Source::Release;
        }
        options.take_arguments(&arguments);
        options
    }

    /// Most arguments only concern warnings or the module path, so one that is not plain is named only where it may matter.
    fn take_compiler_arguments(&mut self, setting: &Setting, arguments: &mut Vec<String>) {
        let words: Vec<_> = setting
            .values()
            .iter()
            .map(|it| it.deployed().unwrap_or_else(|| it.spelling()))
            .collect();
        let mut effect = Options::default();
        effect.take_arguments(&words);
        let is_plain = |it: &&Value| it.text().is_some();
        let has_unknown_option = !setting.values().first().is_none_or(|it| {
            is_plain(it) || it.spelling().starts_with('-') || it.object().is_some()
        });
        let has_unknown_value = effect
            .arguments
            .iter()
            .any(|it| Value::from(it.as_str()).text().is_none());
        if has_unknown_option
            || has_unknown_value
            || setting.is_doubtful && effect != Options::default()
        {
            return self.follow(setting, |_| None);
        }
        if setting.replaces
            && !setting.is_doubtful
            && !setting
                .values()
                .iter()
                .any(|it| it.spelling().ends_with("compilerArgs"))
        {
            arguments.clear();
        }
        arguments.extend(words);
    }
}
