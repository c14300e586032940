//! What there is to run, and everything that running it needs.

use std::rc::Rc;

use bytes::Bytes;
use jarlab_program::{Deployment, OwnPackages, Program, Role, Sources};
use rustc_hash::FxHashSet;

use crate::class_path::Module;
use crate::discovery::{Patterns, Traits};
use crate::{ProbeMap, TestClass, TestKind, TestSettings};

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
    pub(crate) modules: Vec<Module>,
    pub(crate) probed_files: Rc<[Bytes]>,
    pub(crate) sources: Sources,
    pub(crate) own_packages: OwnPackages,
}

impl Suite {
    pub fn new(program: &Program, settings: TestSettings) -> Result<Suite, SuiteError> {
        let (probes, probed_files) = ProbeMap::of(program);
        let mut suite = Suite {
            classes: Vec::new(),
            probes: probes.into(),
            notes: Vec::new(),
            settings,
            deployment: program.deploy(),
            modules: Vec::new(),
            probed_files: probed_files.into(),
            sources: Sources::of(program),
            own_packages: OwnPackages::of(program),
        };
        suite.find_tests(program)?;
        suite.find_programs(program)?;
        suite
            .classes
            .sort_by(|a, b| (a.module, &a.name).cmp(&(b.module, &b.name)));
        suite.classes.dedup();
        Ok(suite)
    }

    fn module_for(&mut self, program: &Program, project: &Option<String>) -> usize {
        self.modules
            .iter()
            .position(|module| module.project == *project)
            .unwrap_or_else(|| {
                self.modules
                    .push(Module::new(program, &self.deployment, project.clone()));
                self.modules.len() - 1
            })
    }

    fn find_tests(&mut self, program: &Program) -> Result<(), SuiteError> {
        let patterns = Patterns::new(&self.settings)?;
        let mut overlooked = Vec::new();
        let entries: Vec<_> = self
            .deployment
            .entries
            .iter()
            .filter(|it| it.role == Role::Tests)
            .cloned()
            .collect();
        for entry in entries {
            let module = self.module_for(program, &entry.project);
            for class in program.classes_of(entry.part) {
                let (traits, name) = (Traits::of(class), class.name().replace('/', "."));
                self.modules[module].has_junit4 |= traits.uses_junit4;
                self.modules[module].has_platform |= traits.uses_platform;
                if !traits.is_concrete || !patterns.may_take(class.name()) {
                    continue;
                }
                let is_included = patterns.includes(class.name());
                match traits.foreign.filter(|_| !traits.declares_tests) {
                    Some(framework) if is_included || self.settings.includes.is_empty() => {
                        self.classes.push(TestClass {
                            name,
                            kind: TestKind::Foreign(framework.to_owned()),
                            module,
                        })
                    }
                    _ if is_included => self.classes.push(TestClass {
                        name,
                        kind: TestKind::JUnit,
                        module,
                    }),
                    _ if traits.declares_tests && self.settings.includes.is_empty() => {
                        overlooked.push(name)
                    }
                    _ => {}
                }
            }
        }
        if !overlooked.is_empty() {
            let more = if overlooked.len() > NAMED {
                format!(" and {} more", overlooked.len() - NAMED)
            } else {
                String::new()
            };
            overlooked.truncate(NAMED);
            self.notes.push(format!(
                "Unless a suite runs them, Surefire's naming rules leave them out: {}{more}. An include pattern such as * takes them.",
                overlooked.join(", ")
            ));
        }
        Ok(())
    }

    fn find_programs(&mut self, program: &Program) -> Result<(), SuiteError> {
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
            let module = self.module_for(program, &project);
            // One that is named as a program is not looked through for JUnit's tests as well.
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
        let folder = &self.modules[*module].working_directory;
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
