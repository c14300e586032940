//! Runs a build's scripts in Gradle's order: the settings, and then each project's.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use jarlab_program::StoredFile;
use jarlab_program::names::{last_name, split_path};

use super::{Access, Evaluator, Event, MAX_STEPS, Scope};
use crate::documents::read_text;
use crate::gradle::is_build_logic;
use crate::gradle::model::{Build, Subproject};
use crate::gradle::syntax::{self, Expression};
use crate::gradle::value::{Frame, Object, Value};
use crate::layout::Project;
use crate::places;

pub(in crate::gradle) const BUILD_SCRIPTS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
pub(in crate::gradle) const SETTINGS_SCRIPTS: [&str; 2] =
    ["settings.gradle", "settings.gradle.kts"];
const MAX_PROJECTS: usize = 2_000;
/// The deepest nesting of projects within each other.
const MAX_LEVELS: usize = 16;

/// The build in the folder `root`.
pub(in crate::gradle) fn evaluate(files: &Project, root: &str) -> Build {
    let mut evaluator = Evaluator {
        files,
        build: Build::default(),
        catalogs: BTreeMap::new(),
        scopes: vec![Scope::default()],
        parsed: BTreeMap::new(),
        plugins: Default::default(),
        callbacks: BTreeMap::new(),
        named_tasks: None,
        for_each_task: Vec::new(),
        evaluated: BTreeSet::new(),
        is_in_settings: true,
        has_unknown_includes: false,
        steps: 0,
        depth: 0,
        line: 0,
        is_doubtful: false,
        returned: None,
        may_have_returned: false,
    };
    evaluator.evaluate_settings(root);
    evaluator.read_build_logic();
    evaluator.evaluate_projects();
    let mut build = evaluator.build;
    if evaluator.steps >= MAX_STEPS {
        build.unread.insert("The build’s scripts take too many steps or nest too deeply, so only their start is followed.".to_owned());
    }
    let wrapper = files.documents.property(
        &format!("{root}gradle/wrapper/gradle-wrapper.properties"),
        "distributionUrl",
    );
    build.major_release = wrapper.and_then(|it| {
        it.rsplit_once("/gradle-")?
            .1
            .split('.')
            .next()?
            .parse()
            .ok()
    });
    build
}

impl Evaluator<'_> {
    fn evaluate_settings(&mut self, root: &str) {
        let name = split_path(root.trim_end_matches(['/', '!'])).1.to_owned();
        self.build.projects.push(Subproject {
            name,
            folder: root.to_owned(),
            ..Subproject::default()
        });
        self.read_properties(0);
        self.plugins.folders.insert(format!("{root}buildSrc/"));
        self.build.has_settings = SETTINGS_SCRIPTS
            .iter()
            .any(|it| self.run_script(&format!("{root}{it}"), Object::at(0, &["settings"])));
        if self.has_unknown_includes
            || !self.build.projects[0].unread.is_empty()
            || !self.build.unread.is_empty()
        {
            self.include_all_folders(root);
        }
        self.is_in_settings = false;
        self.read_catalogs(root);
    }

    fn read_properties(&mut self, project: usize) {
        let project = &mut self.build.projects[project];
        let pairs = self
            .files
            .documents
            .properties(&format!("{}gradle.properties", project.folder));
        self.steps += pairs.len();
        project.properties.extend(
            pairs
                .into_iter()
                .map(|(name, value)| (name, value.trim().into())),
        );
    }

    fn read_catalogs(&mut self, root: &str) {
        let mut files = BTreeMap::from([(
            "libs".to_owned(),
            format!("{root}gradle/libs.versions.toml"),
        )]);
        let mut declarations = Vec::new();
        for setting in &self.build.projects[0].settings {
            match setting.names()[..] {
                ["settings", _, "versionCatalogs", name, "from"] => {
                    let place = setting
                        .values()
                        .first()
                        .filter(|it| it.is_file())
                        .and_then(|it| it.folder(root));
                    files.insert(
                        name.to_owned(),
                        place.unwrap_or_default().trim_end_matches('/').to_owned(),
                    );
                }
                ["settings", _, "versionCatalogs", name, _, ..] => {
                    declarations.push((name, setting))
                }
                _ => {}
            }
        }
        for (name, place) in files {
            let text = self
                .files
                .documents
                .text(&place)
                .and_then(Result::ok)
                .unwrap_or_default();
            self.steps += text.len() / 16;
            if self.steps < MAX_STEPS
                && self.catalogs.entry(name).or_default().read(&text).is_none()
            {
                self.build.unread.insert(format!(
                    "The catalog {} cannot be read.",
                    place.strip_prefix(root).unwrap_or(&place)
                ));
            }
        }
        // An entry that is not known is named where a script uses it.
        for (name, setting) in declarations {
            self.catalogs
                .entry(name.to_owned())
                .or_default()
                .declare(setting);
        }
    }

    pub(super) fn settings_member(&mut self, frame: &Frame, access: Access) -> Option<Value> {
        let root = self.build.projects[0].folder.clone();
        match access.name {
            "include" | "includeFlat" => {
                for path in access.arguments.iter().flat_map(Value::items) {
                    match path.text().and_then(|it| self.include(it)) {
                        Some(project) if access.name == "includeFlat" => {
                            self.build.projects[project].folder =
                                places::resolve(&root, &format!("../{}", path.spelling()))
                        }
                        Some(_) => {}
                        None => self.has_unknown_includes = true,
                    }
                }
            }
            "includeBuild" => {
                let folder = access.argument(0).folder(&root)?;
                self.plugins.folders.insert(folder.clone());
                self.build.included.push(folder);
            }
            "settings" => return Some(Value::Object(Object::at(0, &["settings"]))),
            "settingsDir" => return Some(Value::file(&root)),
            "pluginManagement" => {
                // This block's `includeBuild` and `plugins` are as the settings' own, but those builds have only
                // plugins.
                let included = self.build.included.len();
                self.configure(&Object::at(0, &["settings"]), access.closure());
                self.build.included.truncate(included);
            }
            "plugins" => {
                return Some(self.plugins_block(&Object::at(0, &["plugins"]), access.closure()));
            }
            "rootProject" | "project" | "findProperty" => {
                return self.project_member(frame, 0, access);
            }
            _ => return None,
        }
        Some(Value::Unknown)
    }

    /// Adds the project with this path, and those above it.
    fn include(&mut self, path: &str) -> Option<usize> {
        let mut parent = 0;
        for (level, name) in path.split(':').filter(|it| !it.is_empty()).enumerate() {
            self.steps += self.build.projects.len() / 16;
            parent = match self.build.find(parent, name) {
                Some(known) => known,
                None if self.build.projects.len() >= MAX_PROJECTS || level >= MAX_LEVELS => {
                    self.build.unread.insert(format!("Only {MAX_PROJECTS} projects of a build are read, and only {MAX_LEVELS} levels of them."));
                    return None;
                }
                None => {
                    let folder = places::resolve(&self.build.projects[parent].folder, name);
                    self.build.projects.push(Subproject {
                        name: name.to_owned(),
                        parent: Some(parent),
                        folder,
                        ..Subproject::default()
                    });
                    self.build.projects.len() - 1
                }
            };
        }
        Some(parent)
    }

    /// A script that looks for its projects takes, as a rule, every folder with a build script.
    fn include_all_folders(&mut self, root: &str) {
        let files = self.files;
        for (place, _) in files.documents.under(root) {
            let (folder, name) = split_path(place);
            let path = &folder[root.len()..];
            let is_script = BUILD_SCRIPTS.contains(&name)
                || name.split(".gradle").next() == path.split_terminator('/').next_back()
                    && name.contains(".gradle");
            if is_script
                && !is_build_logic(path)
                && !path.contains("src/")
                && self.build.projects.iter().all(|it| it.folder != folder)
            {
                self.include(&path.replace('/', ":"));
            }
        }
        self.build.projects[0].unread.insert("The settings script does not name all projects plainly, so every folder with a build script counts as one.".to_owned());
    }

    pub(super) fn rename_or_move(
        &mut self,
        frame: &Frame,
        project: usize,
        property: &str,
        value: &Value,
    ) {
        match (
            property,
            value.text(),
            value.folder(&self.build.projects[0].folder),
        ) {
            ("name", Some(name), _) => self.build.projects[project].name = name.to_owned(),
            ("name", ..) if project == 0 => {}
            (_, _, Some(folder)) if project > 0 => self.build.projects[project].folder = folder,
            _ => self.give_up(frame, 0),
        }
    }

    fn evaluate_projects(&mut self) {
        let before_each = self
            .callbacks
            .remove(&(0, Event::BeforeEachProject))
            .unwrap_or_default();
        for project in 0..self.build.projects.len() {
            if project > 0 {
                self.read_properties(project);
            }
            self.build.projects[project]
                .source_sets
                .extend(["main", "test"].map(str::to_owned));
            let callbacks = if self.steps < MAX_STEPS {
                &before_each[..]
            } else {
                &[]
            };
            for (closure, is_doubtful) in callbacks {
                self.doubtfully(*is_doubtful, |it| {
                    it.configure(&Object::at(project, &[]), Some(closure))
                });
            }
        }
        for project in 0..self.build.projects.len() {
            self.evaluate_project(project);
        }
        self.announce(0, Event::AllEvaluated);
        for (tasks, closure, is_doubtful) in std::mem::take(&mut self.for_each_task) {
            if self.steps >= MAX_STEPS {
                break;
            }
            let all = self.build.projects[tasks.project].all_tasks();
            self.steps += all.len();
            for (name, _) in all
                .iter()
                .filter(|it| tasks.path[1] == "*" || tasks.path[1][1..] == *it.1)
            {
                let task = Object::at(tasks.project, &["tasks", name]);
                self.doubtfully(is_doubtful, |it| it.configure(&task, Some(&closure)));
            }
        }
    }

    pub(super) fn evaluate_project(&mut self, project: usize) {
        if self.is_in_settings || !self.evaluated.insert(project) {
            return;
        }
        let own = &self.build.projects[project];
        let stated = own
            .properties
            .get("buildFileName")
            .and_then(Value::text)
            .map(str::to_owned);
        let named = [".gradle", ".gradle.kts"].map(|it| format!("{}{it}", own.name));
        let names = stated
            .into_iter()
            .chain(BUILD_SCRIPTS.map(str::to_owned))
            .chain(named);
        let places: Vec<_> = names.map(|it| places::resolve(&own.folder, &it)).collect();
        _ = places
            .iter()
            .any(|it| self.run_script(it.trim_end_matches('/'), Object::at(project, &[])));
        self.announce(project, Event::Evaluated);
    }

    /// Returns whether the script is among the files.
    pub(super) fn run_script(&mut self, place: &str, delegate: Object) -> bool {
        let Some(file) = self.files.documents.0.get(place) else {
            return false;
        };
        let parse = || syntax::parse(&read_text(file).ok()?, place.ends_with(".kts")).map(Rc::new);
        let parsed = self
            .parsed
            .entry(place.to_owned())
            .or_insert_with(parse)
            .clone();
        let (project, script) = (
            delegate.project,
            place
                .strip_prefix(&self.build.projects[0].folder)
                .unwrap_or(place),
        );
        let Some(block) = parsed else {
            let note = format!(
                "The script {script} cannot be read: it is too large or too deep, or its brackets or quotes do not match."
            );
            let notes = if project == 0 {
                &mut self.build.unread
            } else {
                &mut self.build.projects[project].unread
            };
            notes.insert(note);
            return true;
        };
        let delegate = if self.is_in_settings {
            Object::at(0, &["settings"])
        } else {
            delegate
        };
        let frame = Frame {
            scope: self.new_scope(0),
            project,
            delegate,
            script: script.into(),
        };
        // The projects below inherit a script's functions.
        for statement in block.iter().filter(|_| self.steps < MAX_STEPS) {
            if let Expression::Function(name, closure) = &statement.expression {
                self.build.projects[project]
                    .properties
                    .insert(name.clone(), Value::Closure(closure.clone(), frame.clone()));
            }
        }
        self.within_limits(|it| it.body(&frame, &block));
        true
    }

    /// Reads the constants of a source in the build's own logic.
    pub(super) fn read_constants(&mut self, file: &StoredFile) {
        let text = read_text(file).unwrap_or_default();
        self.steps += text.len() / 16;
        if let Some(block) = syntax::parse(&text, file.path().ends_with(".kt")) {
            let frame = Frame {
                script: last_name(file.path()).into(),
                ..Frame::default()
            };
            self.declarations(&frame, &block);
        }
    }
}
