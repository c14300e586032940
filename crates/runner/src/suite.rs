//! What there is to run, and everything that running it needs.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use bytes::Bytes;
use jarlab_builds::{Layout, Module as BuildModule, TestTask, Tool};
use jarlab_jvm::Vm;
use jarlab_program::names::parent_of;
use jarlab_program::{
    ClassPathEntry, Deployment, OwnPackages, Program, Role, Sources, StoredFile, deployed_path,
};
use rustc_hash::FxHashSet;

use crate::choosing::{Chooser, Omission};
use crate::class_path::{ClassPath, Paths, deploy_services};
use crate::library_uses::LibraryUses;
use crate::module::Module;
use crate::{InputDigests, ProbeMap, TestClass, TestKind, TestSettings, testng};

/// How many names a note lists.
const NAMED: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum SuiteError {
    #[error("A pattern of test classes is not valid: {0}.")]
    Pattern(#[from] globset::Error),
    #[error("There is no class {0} among the application and the tests, to run as a test program.")]
    NoSuchProgram(String),
}

/// The same files and settings give the same suite, in every worker.
pub struct Suite {
    /// Sorted by name within each module.
    pub classes: Vec<TestClass>,
    pub probes: Rc<ProbeMap>,
    /// What the user should know of the suite as a whole.
    pub notes: Vec<String>,
    pub settings: TestSettings,
    pub(crate) deployment: Deployment,
    library_uses: LibraryUses,
    pub(crate) modules: Vec<Module>,
    pub(crate) probed_files: Rc<[Bytes]>,
    pub(crate) sources: Sources,
    pub(crate) own_packages: OwnPackages,
    /// The application's classes and their packages, by their names with slashes.
    pub(crate) application: FxHashSet<String>,
    pub(crate) application_packages: FxHashSet<String>,
    /// The same for the application's and the tests' classes together.
    pub(crate) own_classes: FxHashSet<String>,
    digests: OnceCell<Arc<InputDigests>>,
}

fn own_entries(deployment: &Deployment) -> impl Iterator<Item = &ClassPathEntry> {
    let entries = deployment.entries.iter();
    entries.filter(|it| matches!(it.role, Role::Application | Role::Tests))
}

impl Suite {
    pub fn new(program: &Program, settings: TestSettings) -> Result<Suite, SuiteError> {
        let (probes, probed_files) = ProbeMap::of(program);
        let deployment = program.deploy();
        let mut suite = Suite {
            classes: Vec::new(),
            probes: probes.into(),
            notes: Vec::new(),
            settings,
            library_uses: LibraryUses::of(program, &deployment),
            own_classes: (own_entries(&deployment).flat_map(|it| program.classes_of(it.part)))
                .map(|it| it.name().to_owned())
                .collect(),
            deployment,
            modules: Vec::new(),
            probed_files: probed_files.into(),
            sources: Sources::of(program),
            own_packages: OwnPackages::of(program),
            application: (program.application_classes())
                .map(|it| it.name().to_owned())
                .collect(),
            application_packages: (program.application_classes())
                .map(|it| parent_of(it.name()).to_owned())
                .collect(),
            digests: OnceCell::new(),
        };
        let layout = Layout::of(program);
        deploy_services(&layout, &mut suite.deployment);
        let paths = Paths::of(&suite.deployment);
        suite.find_tests(program, &layout, &paths)?;
        suite.find_programs(program, &layout, &paths)?;
        suite
            .classes
            .sort_by(|a, b| (a.module, &a.name).cmp(&(b.module, &b.name)));
        suite.classes.dedup();
        Ok(suite)
    }

    /// What the footprints of runs are checked against. The first call hashes every file.
    pub fn digests(&self) -> &Arc<InputDigests> {
        self.digests.get_or_init(|| InputDigests::of(self).into())
    }

    pub(crate) fn own_folders(&self) -> impl Iterator<Item = &str> {
        own_entries(&self.deployment).map(|it| it.path.as_str())
    }

    /// The class files in those folders, with their paths.
    pub(crate) fn own_class_files(&self) -> Vec<(&str, &StoredFile)> {
        let (folders, mut seen) = (
            FxHashSet::from_iter(self.own_folders()),
            FxHashSet::default(),
        );
        let is_own = |path: &str| {
            let mut around = path.match_indices('/').map(|(slash, _)| &path[..slash]);
            path.ends_with(".class") && around.any(|it| folders.contains(it))
        };
        let files = self
            .deployment
            .files
            .iter()
            .map(|it| (it.0.as_str(), &it.1));
        Vec::from_iter(files.filter(|it| is_own(it.0) && seen.insert(it.0)))
    }

    pub(crate) fn mount_on(&self, vm: &mut Vm) {
        for (path, file) in &self.deployment.files {
            vm.mount(path, file.clone());
        }
        for path in &self.deployment.folders {
            vm.mount_folder(path);
        }
    }

    /// The module of the build that a project's tests belong to. Tests from a JAR belong to the only one, if there is one.
    fn build_of<'a>(
        &self,
        layout: &'a Layout,
        project: &Option<String>,
    ) -> Option<&'a BuildModule> {
        let modules = Vec::from_iter(
            layout
                .modules
                .iter()
                .filter(|it| self.settings.follows_build && it.has_code),
        );
        match (project, &modules[..]) {
            (None, [only]) => Some(only),
            _ => modules
                .into_iter()
                .find(|it| Some(deployed_path(&it.folder)) == *project),
        }
    }

    /// One for each task.
    fn add_modules(
        &mut self,
        program: &Program,
        layout: &Layout,
        paths: &Paths,
        project: &Option<String>,
        tasks: &[TestTask],
    ) {
        let build = self.build_of(layout, project);
        let class_path = ClassPath::new(program, &self.deployment, layout, paths, project, build);
        let folder = project.as_ref().unwrap_or(&self.deployment.home);
        for task in tasks {
            let (uses, settings) = (&self.library_uses, &self.settings);
            let module = Module::new(program, &class_path, uses, folder, task, settings);
            let descriptor = format!(
                "{}/src/test/java/module-info.java",
                module.working_directory
            );
            self.modules.push(Module {
                project: project.clone(),
                has_module_info: paths.has_file(&descriptor),
                ..module
            });
        }
    }

    fn find_tests(
        &mut self,
        program: &Program,
        layout: &Layout,
        paths: &Paths,
    ) -> Result<(), SuiteError> {
        let chooser = Chooser::new(&self.settings)?;
        let mut projects: Vec<(Option<String>, Vec<_>)> = Vec::new();
        for entry in self
            .deployment
            .entries
            .iter()
            .filter(|it| it.role == Role::Tests)
        {
            let classes = program.classes_of(entry.part);
            match projects.iter_mut().find(|it| it.0 == entry.project) {
                Some(known) => known.1.extend(classes),
                None => projects.push((entry.project.clone(), classes.iter().collect())),
            }
        }
        // Whoever opens a project whose build skips all its tests has come to run them.
        let is_skipped = |project| {
            self.build_of(layout, project)
                .is_some_and(|it| it.test_tasks.is_empty())
        };
        let overrules_skipping =
            chooser.has_includes() || projects.iter().all(|it| is_skipped(&it.0));
        let (mut omitted, usual) = (BTreeMap::<Omission, Vec<_>>::new(), [TestTask::default()]);
        for (project, classes) in projects {
            let build = self.build_of(layout, &project);
            let tasks = build
                .map(|it| &it.test_tasks[..])
                .filter(|it| !it.is_empty() || !overrules_skipping)
                .unwrap_or(&usual);
            if let Some(build) = build {
                self.note_settings(layout, build, tasks);
            }
            let (chosen, first) = (
                chooser.choose(
                    program,
                    &self.deployment,
                    &classes,
                    tasks,
                    build.is_some_and(|it| it.tool != Tool::None),
                ),
                self.modules.len(),
            );
            self.add_modules(program, layout, paths, &project, tasks);
            for (module, frameworks) in self.modules[first..].iter_mut().zip(chosen.frameworks) {
                module.has_junit4 |= chosen.uses_junit4;
                module.has_platform |= chosen.uses_platform;
                let for_jupiter = module.platform_for_jupiter.filter(|_| chosen.uses_platform);
                module.bundled_platform = module.bundled_platform.or(for_jupiter);
                module.frameworks = frameworks;
            }
            for (name, (task, kind)) in &chosen.classes {
                let module = &mut self.modules[first + task];
                if *kind == TestKind::TestNg {
                    let companions =
                        testng::companions(name, &chosen.testng[*task], &module.testng);
                    let is_in_suite_file =
                        module.testng.has_suite_files() && tasks[*task].includes.matches(name);
                    module.testng_classes.insert(
                        name.replace('/', "."),
                        testng::Surroundings {
                            companions,
                            is_in_suite_file,
                        },
                    );
                }
            }
            self.classes.extend(
                chosen
                    .classes
                    .into_iter()
                    .map(|(name, (task, kind))| TestClass {
                        name: name.replace('/', "."),
                        kind,
                        module: first + task,
                    }),
            );
            for (omission, name) in chosen.omitted.into_iter().filter(|_| !tasks.is_empty()) {
                omitted
                    .entry(omission)
                    .or_default()
                    .push(name.replace('/', "."));
            }
        }
        for (omission, names) in omitted {
            let more = names.len().checked_sub(NAMED).filter(|it| *it > 0);
            let more = more.map_or(String::new(), |it| format!(" and {it} more"));
            let named = names[..names.len().min(NAMED)].join(", ");
            self.notes.push(omission.explain(&(named + &more)));
        }
        Ok(())
    }

    /// What the build leaves out, and what of it is not followed. `tasks` are those that run.
    fn note_settings(&mut self, layout: &Layout, build: &BuildModule, tasks: &[TestTask]) {
        let name = layout.name_of(build);
        let mut notes = build.unhonoured.clone();
        match (build.test_tasks.is_empty(), tasks.is_empty()) {
            (true, true) => notes.push(format!(
                "The build skips the tests of {name}, and so does this run."
            )),
            (true, false) => notes.push(format!(
                "The build skips the tests of {name}. They run here all the same."
            )),
            _ => {}
        }
        for task in tasks
            .iter()
            .filter(|_| self.settings.included_tags.is_empty())
        {
            let lists = [
                ("takes only", &task.included_tags),
                ("leaves out", &task.excluded_tags),
            ];
            let stated = lists.into_iter().filter(|it| !it.1.is_empty());
            notes.extend(stated.map(|(verb, tags)| {
                format!(
                    "The build {verb} the tests that are tagged {}.",
                    tags.join(", ")
                )
            }));
        }
        notes.retain(|it| !self.notes.contains(it));
        self.notes.extend(notes);
    }

    fn find_programs(
        &mut self,
        program: &Program,
        layout: &Layout,
        paths: &Paths,
    ) -> Result<(), SuiteError> {
        for name in self.settings.programs.clone() {
            let name = name
                .trim()
                .trim_end_matches(".java")
                .trim_end_matches(".class")
                .replace('/', ".");
            let mut entries = self
                .deployment
                .entries
                .iter()
                .filter(|entry| entry.role != Role::Library);
            let entry = entries.find(|entry| {
                program
                    .classes_of(entry.part)
                    .iter()
                    .any(|it| it.name().replace('/', ".") == name)
            });
            let project = entry
                .ok_or_else(|| SuiteError::NoSuchProgram(name.clone()))?
                .project
                .clone();
            let module = self
                .modules
                .iter()
                .position(|it| it.project == project)
                .unwrap_or_else(|| {
                    self.add_modules(program, layout, paths, &project, &[TestTask::default()]);
                    self.modules.len() - 1
                });
            // A class that is named as a program is not looked through for JUnit's tests as well.
            self.classes.retain(|class| class.name != name);
            self.classes.push(TestClass {
                name,
                kind: TestKind::Program,
                module,
            });
        }
        Ok(())
    }

    /// What tells a class's tests from those of a namesake in another module. Mostly empty.
    pub(crate) fn qualifier(&self, class: usize) -> String {
        let TestClass { name, module, .. } = &self.classes[class];
        let is_namesake = |other: &TestClass| other.name == *name && other.module != *module;
        let folder = self.modules[*module]
            .project
            .as_ref()
            .unwrap_or(&self.deployment.home);
        match self.classes.iter().any(is_namesake) {
            true => format!(" in {}", folder.strip_prefix("/project/").unwrap_or(folder)),
            false => String::new(),
        }
    }

    pub(crate) fn names(&self) -> FxHashSet<String> {
        self.classes
            .iter()
            .map(|class| class.name.clone())
            .collect()
    }
}
