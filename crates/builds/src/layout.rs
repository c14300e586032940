//! The modules that build files and conventions declare.

use std::collections::BTreeSet;
use std::sync::Arc;

use jarlab_program::names::last_name;
use jarlab_program::{PartId, Program, Role};

use crate::documents::{SourcePlaces, read_text};
use crate::libraries::{self, Repository};
use crate::{
    Diagnostic, Documents, Half, Module, Options, Tool, eclipse, gradle, maven, places, services,
};

pub struct Layout {
    pub modules: Vec<Module>,
    /// The problems of build files that cannot be read.
    pub problems: Vec<Diagnostic>,
    pub documents: Documents,
}

/// What a reader of build files has to go by.
pub(crate) struct Project<'a> {
    pub program: &'a Program,
    pub documents: &'a Documents,
    pub sources: &'a SourcePlaces,
    /// The folders of the projects that have classes.
    built: &'a BTreeSet<String>,
    /// The folders of the projects that have classes from their own build, and not only from an overlay.
    pub built_by_their_tools: &'a BTreeSet<String>,
    pub repository: &'a Repository,
}

impl Project<'_> {
    pub fn has_code(&self, module: &Module) -> bool {
        let is_filled = |half: &Half| {
            half.sources
                .iter()
                .any(|it| self.sources.has_any(&it.folder))
        };
        let has_other_language = |set: &&str| {
            self.sources
                .has_any(&format!("{}src/{set}/", module.folder))
        };
        module.halves.iter().any(is_filled)
            || module.tool == Tool::Maven && ["main", "test"].iter().any(has_other_language)
            || self.built.contains(&module.folder)
    }
}

impl Layout {
    /// The build files are read once for a set of files and roles.
    pub fn of(program: &Program) -> Arc<Layout> {
        program.derived(Layout::read)
    }

    fn read(program: &Program) -> Layout {
        let documents = Documents::of(program);
        let repository = Repository::among(&documents, program);
        Layout::with(program, documents, &repository)
    }

    pub(crate) fn with(program: &Program, documents: Documents, repository: &Repository) -> Layout {
        let [built, built_by_their_tools] = &built_projects(program);
        let project = Project {
            built,
            built_by_their_tools,
            program,
            documents: &documents,
            sources: &SourcePlaces::of(program),
            repository,
        };
        let mut problems = Vec::new();
        let (mut modules, mut settled) = (Vec::new(), Vec::new());
        for (root, reactor) in maven::reactors(&project, &mut problems) {
            if reactor.iter().any(|it| project.has_code(it)) {
                settled.push(root);
                modules.extend(reactor);
            }
        }
        // What lies in a Maven build, or among another module's sources, is an example or a test's data.
        let mut editors = eclipse::modules(&documents, &mut problems);
        editors.retain(|it| project.has_code(it));
        for module in gradle::modules(&project).into_iter().chain(editors) {
            if !settled.iter().any(|it| module.folder.starts_with(it))
                && modules.iter().all(|it| it.folder != module.folder)
            {
                settled.push(format!("{}src/", module.folder));
                modules.push(module);
            }
        }
        for module in &mut modules {
            module.has_code = project.has_code(module);
        }
        libraries::resolve(&mut modules, repository, program);
        let mut layout = Layout {
            modules,
            problems,
            documents,
        };
        layout.read_services(program);
        layout
    }

    fn read_services(&mut self, program: &Program) {
        for file in program.sources() {
            let place = file.place();
            if last_name(&place) == "module-info.java"
                && let Some(index) = self.index_at(&place)
                && let Ok(text) = read_text(&file)
            {
                self.modules[index]
                    .services
                    .extend(services::provided(&text));
            }
        }
    }

    /// The innermost module whose folder holds this place.
    pub fn module_at(&self, place: &str) -> Option<&Module> {
        Some(&self.modules[self.index_at(place)?])
    }

    fn index_at(&self, place: &str) -> Option<usize> {
        let folder = |index: &usize| &self.modules[*index].folder;
        let around = (0..self.modules.len()).filter(|it| place.starts_with(folder(it)));
        around.max_by_key(|it| folder(it).len())
    }

    /// The half of a module that compiles a source at this place, which need not exist.
    pub fn half_at(&self, place: &str) -> Option<(&Module, &Half)> {
        let module = self.module_at(place)?;
        let [application, tests] = &module.halves;
        let is_applications = application.takes(place) && !tests.takes(place);
        Some((module, if is_applications { application } else { tests }))
    }

    pub fn options_for(&self, place: &str) -> Options {
        match self.half_at(place) {
            Some((_, half)) => half.options.clone(),
            None => self.documents.editors_options(place),
        }
    }

    /// What a user calls the module: its folder, from the one that all modules share.
    pub fn name_of<'a>(&self, module: &'a Module) -> &'a str {
        let folders = self.modules.iter().map(|it| it.folder.as_str());
        let shared = folders.reduce(places::shared_folder).unwrap_or_default();
        match module.folder[shared.len()..].trim_end_matches('/') {
            "" => last_name(module.folder.trim_end_matches(['/', '!'])),
            name => name,
        }
    }
}

/// The folders of the projects that have classes, and of those among them whose classes are not all from an overlay.
fn built_projects(program: &Program) -> [BTreeSet<String>; 2] {
    let overlaid = BTreeSet::from_iter(program.overlaid_files().iter().map(|it| &it.0));
    let [mut built, mut by_their_tools] = [BTreeSet::new(), BTreeSet::new()];
    for (part, id) in program.parts().iter().zip((0..).map(PartId)) {
        if matches!(part.role, Role::Application | Role::Tests)
            && let Some(project) = jarlab_program::project_of(&format!("{}/", part.name))
        {
            built.insert(project.to_owned());
            if program
                .classes_of(id)
                .iter()
                .any(|it| !overlaid.contains(&it.place()))
            {
                by_their_tools.insert(project.to_owned());
            }
        }
    }
    [built, by_their_tools]
}
