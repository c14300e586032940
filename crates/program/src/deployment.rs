//! Lays the input out as files on a disk, so that tests find what they would find after a build.
//!
//! Folders and ZIP archives keep their tree. The application's and the tests' JARs are unpacked where Maven
//! would have their content, since tests treat their resources as files. Libraries stay JARs.

use std::sync::Arc;

use crate::file::File;
use crate::names::{has_extension, last_name};
use crate::unpack::{Container, JAVA_ARCHIVES};
use crate::{
    PartId, Program, Role, StoredClass, StoredFile, archive, is_added, is_gathered, layout,
};

const ROOT: &str = "/project";

#[derive(Clone, Debug)]
pub struct ClassPathEntry {
    pub part: PartId,
    pub role: Role,
    pub path: String,
    /// The folder of the build that made it, if its place tells. Without a closing slash.
    pub project: Option<String>,
}

#[derive(Debug, Default)]
pub struct Deployment {
    /// The files, by absolute path. Of two with one path, the first counts.
    pub files: Vec<(String, StoredFile)>,
    /// The folders that the input names, which may be empty.
    pub folders: Vec<String>,
    pub entries: Vec<ClassPathEntry>,
    /// JARs and folders without classes, which belong on the class path all the same. Each has its place, and then its path.
    pub resource_paths: Vec<(String, String)>,
    /// The working directory of tests that belong to no project's folder.
    pub home: String,
}

impl Program {
    pub fn deploy(&self) -> Deployment {
        let (mut tree, mut folders) = (Vec::new(), Vec::new());
        for input in self.inputs.iter().filter(|it| !is_added(&it.path)) {
            let path = archive::normal_path(&input.path);
            if input.is_folder() {
                folders.push(in_tree("", &path));
                continue;
            }
            tree.push((
                format!("{ROOT}/{path}"),
                StoredFile::new(&path, input.bytes.clone()),
            ));
        }
        for bundle in self
            .containers
            .iter()
            .filter(|it| it.is_archive() && !is_java_archive(it) && !is_gathered(&it.name))
        {
            let named = bundle.directory.iter().flat_map(|it| &it.folders);
            let named = named.filter(|it| !layout::is_litter(&format!("{it}/")));
            folders.extend(named.map(|it| in_tree(&bundle.name, it)));
            tree.extend(listed(bundle).map(|file| (in_tree(&bundle.name, file.path()), file)));
        }
        if !self.overlaid.removed.is_empty() {
            tree.retain(|(_, file)| !self.overlaid.removed.contains(&file.place()));
        }
        let mut deployment = Deployment {
            home: home(&tree),
            folders,
            ..Deployment::default()
        };
        for ((group, part), id) in self.groups.iter().zip(&self.parts).zip((0..).map(PartId)) {
            let container = group
                .classes
                .first()
                .and_then(|class| self.container_of(&class.file));
            if matches!(part.role, Role::Application | Role::Tests | Role::Library)
                && let Some(container) = container
            {
                deployment.add(id, part.role, &group.classes, container);
            }
        }
        for (index, container) in self.containers.iter().enumerate() {
            let is_within = |class: &StoredClass| {
                container
                    .archive
                    .as_ref()
                    .is_some_and(|it| Arc::ptr_eq(&it.1, &class.file.within))
            };
            let has_classes = self
                .groups
                .iter()
                .any(|group| group.classes.first().is_some_and(is_within));
            deployment.add_resources(index, container, has_classes);
        }
        let overlaid = self.overlaid.files.iter().rev();
        deployment
            .files
            .extend(overlaid.map(|(place, file)| (deployed_path(place), file.clone())));
        deployment.files.extend(tree);
        for source in self
            .containers
            .iter()
            .filter(|it| is_java_archive(it))
            .flat_map(|it| &it.sources)
        {
            let set = if source.within.contains("test") {
                "test"
            } else {
                "main"
            };
            deployment.files.push((
                format!("{}/src/{set}/java/{}", deployment.home, source.path),
                StoredFile(source.clone()),
            ));
        }
        deployment
    }

    fn container_of(&self, file: &File) -> Option<&Container> {
        self.containers
            .iter()
            .find(|container| match &container.archive {
                Some((_, within)) => Arc::ptr_eq(within, &file.within),
                None => file.within.is_empty(),
            })
    }
}

impl Deployment {
    fn add(&mut self, part: PartId, role: Role, classes: &[StoredClass], container: &Container) {
        let folder = classes.iter().find_map(root_of).unwrap_or_default();
        let project = layout::project_of(&in_tree(&container.name, folder))
            .map(|it| it.trim_end_matches('/').to_owned());
        let project = project.filter(|it| it.starts_with(ROOT));
        let path = match &container.archive {
            Some((bytes, _))
                if role == Role::Library && is_java_archive(container) && folder.is_empty() =>
            {
                let path = format!(
                    "/libraries/{}/{}",
                    part.0,
                    last_name(&container.name).replace(':', "_")
                );
                self.files
                    .push((path.clone(), StoredFile::new(&path, bytes.clone())));
                path
            }
            _ => {
                let place = in_tree(&container.name, folder)
                    .trim_end_matches('/')
                    .to_owned();
                let stays =
                    !is_java_archive(container) && !folder.is_empty() && !place.contains(':');
                let path = if stays {
                    place
                } else {
                    self.unpacking_folder(part, role)
                };
                let by_name = |class: &StoredClass| {
                    (
                        format!("{path}/{}.class", class.name),
                        StoredFile(class.file.clone()),
                    )
                };
                self.files.extend(classes.iter().map(by_name));
                if !stays {
                    self.unpack_resources(container, folder, &path, role);
                }
                path
            }
        };
        self.entries.push(ClassPathEntry {
            part,
            role,
            path,
            project,
        });
    }

    fn add_resources(&mut self, index: usize, container: &Container, has_classes: bool) {
        match &container.archive {
            Some((bytes, _))
                if has_extension(&container.name, &["jar"])
                    && !has_classes
                    && container.sources.is_empty() =>
            {
                let path = format!("/libraries/resources-{index}.jar");
                self.files
                    .push((path.clone(), StoredFile::new(&path, bytes.clone())));
                self.resource_paths.push((container.name.clone(), path));
            }
            None if container.stated.is_some() => {
                for folder in container
                    .documents
                    .iter()
                    .filter_map(|file| resource_root(&file.path))
                {
                    let path = in_tree("", folder);
                    let holds_classes = self
                        .entries
                        .iter()
                        .any(|entry| entry.path.starts_with(&path));
                    if !holds_classes && self.resource_paths.iter().all(|it| it.1 != path) {
                        self.resource_paths.push((folder.to_owned(), path));
                    }
                }
            }
            _ => {}
        }
    }

    fn unpacking_folder(&self, part: PartId, role: Role) -> String {
        let usual = format!(
            "{}/target/{}",
            self.home,
            if role == Role::Tests {
                "test-classes"
            } else {
                "classes"
            }
        );
        match role == Role::Library || self.entries.iter().any(|entry| entry.path == usual) {
            true => format!("{usual}-{}", part.0),
            false => usual,
        }
    }

    fn unpack_resources(&mut self, container: &Container, folder: &str, into: &str, role: Role) {
        let loose = container
            .documents
            .iter()
            .filter(|_| !container.is_archive())
            .cloned()
            .map(StoredFile);
        for file in listed(container).chain(loose) {
            let Some(name) = file
                .path()
                .strip_prefix(folder)
                .filter(|it| !has_extension(it, &["class"]))
            else {
                continue;
            };
            self.files.push((format!("{into}/{name}"), file.clone()));
            let set = match role {
                Role::Tests => "test",
                Role::Application => "main",
                _ => continue,
            };
            if !name.starts_with("META-INF/") {
                self.files.push((
                    format!("{}/src/{set}/resources/{name}", self.home),
                    file.clone(),
                ));
            }
        }
    }
}

fn is_java_archive(container: &Container) -> bool {
    has_extension(&container.name, JAVA_ARCHIVES)
}

fn listed(container: &Container) -> impl Iterator<Item = StoredFile> {
    let files = container
        .directory
        .iter()
        .flat_map(|it| it.files.iter().cloned());
    files
        .filter(|it| !layout::is_litter(&it.path))
        .map(StoredFile)
}

/// Where the file or folder at a place lies on the tests' disk.
pub fn deployed_path(place: &str) -> String {
    let path = in_tree("", &place.replace("!/", ".d/"));
    path.trim_end_matches('/').to_owned()
}

/// An archive's files lie in a folder of its name. `!` would end the path of a `jar:` URL.
fn in_tree(archive: &str, path: &str) -> String {
    match archive {
        "" => format!("{ROOT}/{path}"),
        _ => format!("{ROOT}/{}.d/{path}", archive.replace("!/", ".d/")),
    }
}

/// The folder in which the class's package starts.
fn root_of(class: &StoredClass) -> Option<&str> {
    let root = class
        .file
        .path
        .rsplit_once('.')?
        .0
        .strip_suffix(&class.name)?;
    let root = root
        .split_once("META-INF/versions/")
        .map_or(root, |(root, _)| root);
    (root.is_empty() || root.ends_with('/')).then_some(root)
}

/// Where a build keeps resources, or else the folder that was named.
fn resource_root(path: &str) -> Option<&str> {
    let usual = [
        "resources/main/",
        "resources/test/",
        "main/resources/",
        "test/resources/",
    ];
    let end = usual
        .iter()
        .find_map(|folder| Some(path.find(folder)? + folder.len() - 1));
    Some(&path[..end.or_else(|| path.find('/'))?])
}

/// The outermost folder that has a `src/test`.
fn home(tree: &[(String, StoredFile)]) -> String {
    let projects = tree
        .iter()
        .filter_map(|(path, _)| path.split_once("/src/test/"));
    projects
        .map(|(project, _)| project)
        .min_by_key(|it| it.len())
        .unwrap_or(ROOT)
        .to_owned()
}
