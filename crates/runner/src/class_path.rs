//! A module's class path.

use std::collections::BTreeSet;

use jarlab_builds::{Kind, Layout, Module as BuildModule, Rank};
use jarlab_program::{ClassPathEntry, Deployment, Program, Role, StoredFile, deployed_path};

/// Where a build keeps resources that it has not copied beside the classes.
const TEST_RESOURCES: [&str; 2] = ["build/resources/test", "src/test/resources"];
const MAIN_RESOURCES: [&str; 2] = ["build/resources/main", "src/main/resources"];
/// Within a module's folder. It declares for the class path what `module-info.java` provides.
const SERVICES: &str = "target/services-of-module-info";

pub(crate) struct ClassPath<'a> {
    pub entries: Vec<&'a ClassPathEntry>,
    /// The paths of the entries, with the folders of resources that go with them.
    pub paths: Vec<String>,
}

pub(crate) fn deploy_services(layout: &Layout, deployment: &mut Deployment) {
    for module in &layout.modules {
        for (service, providers) in &module.services {
            let path = deployed_path(&format!(
                "{}{SERVICES}/META-INF/services/{service}",
                module.folder
            ));
            deployment.files.push((
                path.clone(),
                StoredFile::new(&path, providers.join("\n").into()),
            ));
        }
    }
}

impl<'a> ClassPath<'a> {
    /// Of the tests in a project's folder. Without `build`, they see all that was opened.
    pub fn new(
        program: &Program,
        deployment: &'a Deployment,
        layout: &Layout,
        files: &Paths,
        project: &Option<String>,
        build: Option<&BuildModule>,
    ) -> ClassPath<'a> {
        let rank = |entry: &ClassPathEntry| match (build, entry.role) {
            (_, Role::Tests) if entry.project == *project => Some(Rank::OwnTests),
            (Some(module), role) => layout.rank(
                &module.folder,
                Some(&module.runtime),
                &program.parts()[entry.part.0 as usize].name,
                role,
            ),
            (None, role) => Rank::without_build(role, entry.project == *project),
        };
        let mut ranked = Vec::from_iter(
            deployment
                .entries
                .iter()
                .filter_map(|it| Some((rank(it)?, it))),
        );
        ranked.sort_by_key(|it| it.0);

        let mut paths = Vec::new();
        for &(rank, entry) in &ranked {
            paths.push((rank, entry.path.clone()));
            let folders = if entry.role == Role::Tests {
                TEST_RESOURCES
            } else {
                MAIN_RESOURCES
            };
            if let Some(project) = entry
                .project
                .as_ref()
                .filter(|_| entry.role != Role::Library)
            {
                let folders = folders.map(|it| format!("{project}/{it}"));
                paths.extend(files.resources_beside(entry, folders).map(|it| (rank, it)));
            }
        }
        // A module without classes has no entry, and may have resources all the same.
        for module in &layout.modules {
            let output = format!("{}{}", module.folder, Kind::Application.output());
            let rank = build.map_or(Some(Rank::OtherClasses), |it| {
                layout.rank(&it.folder, Some(&it.runtime), &output, Role::Application)
            });
            let Some(rank) = rank else { continue };
            let folder = deployed_path(&module.folder);
            let has_entry = ranked
                .iter()
                .any(|it| it.1.role == Role::Application && it.1.project.as_ref() == Some(&folder));
            let candidates = [deployed_path(&output)]
                .into_iter()
                .chain(MAIN_RESOURCES.map(|it| format!("{folder}/{it}")));
            let resources = candidates
                .filter(|_| !has_entry)
                .find(|it| files.has_folder(it));
            let services = (!module.services.is_empty()).then(|| format!("{folder}/{SERVICES}"));
            paths.extend(resources.into_iter().chain(services).map(|it| (rank, it)));
        }
        for (place, path) in &deployment.resource_paths {
            let rank = build.map_or(Some(Rank::OtherTests), |it| {
                layout.rank(&it.folder, Some(&it.runtime), place, Role::Library)
            });
            paths.extend(rank.map(|it| (it, path.clone())));
        }
        paths.sort_by_key(|it| it.0);
        ClassPath {
            paths: paths.into_iter().map(|it| it.1).collect(),
            entries: ranked.into_iter().map(|it| it.1).collect(),
        }
    }
}

/// The paths of the deployed files, in order.
pub(crate) struct Paths(BTreeSet<String>);

impl Paths {
    pub fn of(deployment: &Deployment) -> Paths {
        Paths(deployment.files.iter().map(|it| it.0.clone()).collect())
    }

    /// From the folder, each with a slash before it.
    fn within<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        let later = self.0.range(format!("{folder}/")..);
        later.map_while(move |path| path.strip_prefix(folder).filter(|it| it.starts_with('/')))
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.0.contains(path)
    }

    fn has_folder(&self, folder: &str) -> bool {
        self.within(folder).next().is_some()
    }

    /// The first of the folders that exists, unless the build has copied what it wants of it to the entry, as Maven does.
    fn resources_beside(&self, entry: &ClassPathEntry, folders: [String; 2]) -> Option<String> {
        let folder = folders.into_iter().find(|it| self.has_folder(it))?;
        let is_copied = self
            .within(&folder)
            .any(|it| self.0.contains(&format!("{}{it}", entry.path)));
        (!is_copied).then_some(folder)
    }
}
