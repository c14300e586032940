//! The classes behind each [`Part`], grouped by where they lie.

use std::mem;

use rustc_hash::FxHashMap;

use crate::layout::{self, Convention, Origin};
use crate::libraries::{self, Library};
use crate::names::{ancestors, folder_of, has_extension, last_name};
use crate::roots::{self, Root};
use crate::unpack::{Container, JAVA_ARCHIVES};
use crate::{JAVA_RELEASE, Part, Role, StoredClass, Warning, shading};

const BOOT_LOADER: &str = "org/springframework/boot/loader/";

#[derive(Debug)]
pub(crate) struct Group {
    pub name: String,
    /// The role as inferred or stated at the opening.
    pub role: Role,
    pub reason: String,
    pub stated: bool,
    pub origin: Origin,
    pub may_hold_tests: bool,
    /// Whether the group was merged into a shaded JAR.
    pub bundled: bool,
    pub is_exported_mutant: bool,
    pub known_as: Option<&'static Library>,
    pub classes: Vec<StoredClass>,
    /// The places of the group's sources.
    pub sources: Vec<String>,
    identified: bool,
}

impl Group {
    pub fn new(name: String, role: Role, reason: &str, classes: Vec<StoredClass>) -> Group {
        Group {
            name,
            role,
            reason: reason.to_owned(),
            stated: false,
            origin: Origin::Foreign,
            may_hold_tests: false,
            bundled: false,
            known_as: None,
            classes,
            sources: Vec::new(),
            is_exported_mutant: false,
            identified: false,
        }
    }

    pub fn assign(&mut self, role: Role, reason: impl Into<String>) {
        (self.role, self.reason) = (role, reason.into());
    }

    pub fn part(&self, role: Role) -> Part {
        let reason = if role == self.role {
            &self.reason
        } else {
            "your choice"
        };
        Part {
            name: self.name.clone(),
            role,
            reason: reason.to_owned(),
            classes: self.classes.len() as u32,
            sources: self.sources.len() as u32,
        }
    }

    /// Reads each class once, for its true name, and drops those that are damaged.
    pub fn identify(&mut self, room: &mut u64, warnings: &mut Vec<Warning>) {
        if mem::replace(&mut self.identified, true) {
            return;
        }
        let mut newest = 0;
        self.classes.retain_mut(|class| {
            let release = class.identify(room).map_err(|why| warnings.push(why));
            newest = newest.max(release.unwrap_or(0));
            release.is_ok() && !layout::is_descriptor(last_name(&class.name))
        });
        if newest > JAVA_RELEASE {
            let message = format!(
                "Compiled for Java {newest}, and read by the rules of Java {JAVA_RELEASE}. Dependencies that only newer features express may be missed."
            );
            warnings.push(Warning::new(&self.name, message));
        }
    }

    fn state(&mut self, role: Option<Role>) {
        if let Some(role) = role {
            self.assign(role, "as stated");
            (self.stated, self.may_hold_tests) = (true, false);
        }
    }
}

/// Takes the container's classes, and gives them the roles that their places suggest.
pub(crate) fn groups_of(container: &mut Container) -> Vec<Group> {
    let archive = layout::read_archive(&container.name, container.embedded);
    let is_library = container.stated.unwrap_or(archive.role) == Role::Library;
    let at_top = is_library && has_extension(&container.name, &["jar"]);
    let classes = mem::take(&mut container.classes);
    let mut roots = roots::find(classes, &container.documents, at_top);
    hide_boot_loader(&mut roots);

    let mut groups = Vec::new();
    let mut by_folder: FxHashMap<String, usize> = FxHashMap::default();
    for root in roots {
        by_folder.insert(root.folder.clone(), groups.len());
        groups.extend(groups_of_root(root, container, &archive));
    }
    for source in &container.sources {
        let folder = folder_of(&source.path);
        let beside_classes = || ancestors(folder).find(|it| by_folder.contains_key(*it));
        let top = || match container.is_archive() {
            true => "",
            false => folder.split_inclusive('/').next().unwrap_or_default(),
        };
        let root = layout::source_root(&source.path).or_else(beside_classes);
        let root = root.unwrap_or_else(top);
        let index = *by_folder.entry(root.to_owned()).or_insert_with(|| {
            let name = container.name_of(root);
            groups.push(Group::new(name, Role::Sources, "source files", Vec::new()));
            groups.len() - 1
        });
        groups[index].sources.push(source.place());
    }
    groups
}

fn hide_boot_loader(roots: &mut Vec<Root>) {
    for root in roots.iter_mut() {
        let manifest = root.manifest.as_ref();
        let main = manifest.and_then(|manifest| manifest.get("Main-Class"));
        let launches = main.is_some_and(|main| main.replace('.', "/").starts_with(BOOT_LOADER));
        if launches {
            root.classes.retain(|it| !it.name.starts_with(BOOT_LOADER));
        }
    }
    let is_loader = |root: &Root| {
        root.classes
            .iter()
            .all(|it| it.name.starts_with(BOOT_LOADER))
    };
    let has_application = !roots.iter().all(is_loader);
    roots.retain(|root| !(root.classes.is_empty() || has_application && is_loader(root)));
}

/// The root's own classes come first, then whatever was bundled with them.
fn groups_of_root(root: Root, container: &Container, archive: &Convention) -> Vec<Group> {
    let is_top = container.is_archive() && root.folder.is_empty();
    let folder = layout::read_folder(&root.folder);
    let in_java_archive = has_extension(&container.name, JAVA_ARCHIVES);
    let archive_decides = is_top || (in_java_archive && archive.role != Role::Application);
    let reading = if archive_decides { archive } else { &folder };

    let name = container.name_of(&root.folder);
    let mut own = Group::new(name, reading.role, reading.reason, root.classes);
    own.origin = if is_top || in_java_archive {
        archive.origin
    } else {
        folder.origin
    };
    own.may_hold_tests = !reading.certain;

    let mut bundles = Vec::new();
    let is_jar = is_top || (root.manifest.is_some() && !folder.certain);
    if is_jar && container.stated.unwrap_or(own.role) == Role::Application {
        let (classes, file_name) = (mem::take(&mut own.classes), last_name(&own.name));
        let split = shading::split(
            classes,
            file_name,
            root.manifest.as_ref(),
            &container.documents,
        );
        (own.classes, own.known_as) = (split.own, split.known_as);
        if own.known_as.is_some() {
            own.assign(Role::Library, "a well-known library");
        }
        bundles = split.bundled;
    } else if own.role == Role::Library {
        own.known_as = libraries::of_classes(&own.classes);
    }
    own.may_hold_tests &= !own.known_as.is_some_and(|library| library.for_tests);
    // A stated archive may be a whole project, whose tests stay tests.
    let is_inner_tests = container.is_archive() && !archive_decides && own.role == Role::Tests;
    if !(is_inner_tests && container.stated == Some(Role::Application)) {
        own.state(container.stated);
    }

    let mut groups = vec![own];
    for bundle in bundles {
        let name = container.name_of(&format!("{}{}", root.folder, bundle.package));
        groups.push(Group {
            bundled: true,
            ..Group::new(name, Role::Library, bundle.reason, bundle.classes)
        });
    }
    groups
}
