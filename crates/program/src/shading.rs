//! Tells a JAR's own packages from the libraries that were merged into it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::StoredClass;
use crate::classfile::{ClassFile, Constant};
use crate::file::File;
use crate::libraries::{self, Library};
use crate::manifest::Manifest;
use crate::names::ancestors;

/// Package names under which builds move the libraries that they bundle.
const RELOCATIONS: &[&str] = &["shaded/", "repackaged/", "relocated/"];

/// More classes than this in another project's package are a part of that project.
const MAX_GUESTS: usize = 8;

pub(crate) struct Split {
    pub own: Vec<StoredClass>,
    /// The well-known library that the JAR itself is.
    pub known_as: Option<&'static Library>,
    pub bundled: Vec<Bundle>,
}

/// The classes under one package.
pub(crate) struct Bundle {
    pub package: String,
    pub reason: &'static str,
    pub classes: Vec<StoredClass>,
    library: Option<&'static Library>,
}

impl Bundle {
    /// A JAR may put a few classes of its own into a library's package, to reach what is private
    /// to it. They show by using classes of that package that the JAR lacks.
    fn only_extends_its_library(&self) -> bool {
        let is_absent = |name: &[u8]| {
            name.starts_with(self.package.as_bytes())
                && !self.classes.iter().any(|it| it.name.as_bytes() == name)
        };
        let uses_absent_class = |stored: &StoredClass| {
            let bytes = stored.read().unwrap_or_default();
            ClassFile::parse(&bytes).is_ok_and(|class| {
                let mut constants = class.type_constants().flatten();
                constants.any(|it| matches!(it, Constant::Class(name) if is_absent(name)))
            })
        };
        self.classes.len() <= MAX_GUESTS && self.classes.iter().any(uses_absent_class)
    }
}

/// A Maven artifact, as known from `META-INF/maven/<group>/<artifact>/pom.*`.
struct Artifact {
    /// The group as a package, with a closing slash.
    group: String,
    name: String,
}

/// `documents` are the JAR's other files, and `file_name` is its own.
pub(crate) fn split(
    classes: Vec<StoredClass>,
    file_name: &str,
    manifest: Option<&Manifest>,
    documents: &[File],
) -> Split {
    let artifacts: Vec<Artifact> = documents.iter().filter_map(artifact).collect();
    let identity = Identity::new(file_name, manifest, &artifacts);
    let mut clues = ShadingEvidence {
        groups: artifacts.iter().map(|it| it.group.as_str()).collect(),
        shelters: FxHashSet::default(),
        identity: &identity,
    };
    for run in classes.chunk_by(|one, next| one.package() == next.package()) {
        if let Some((_, prefix)) = libraries::of_package(run[0].package()) {
            let moved_to = libraries::inner_domains(prefix).next();
            clues
                .shelters
                .extend(moved_to.map(|start| prefix[..start].to_owned()));
        }
    }

    let mut own = Vec::new();
    let mut bundles: BTreeMap<String, Bundle> = BTreeMap::new();
    let mut homes: FxHashMap<String, Option<String>> = FxHashMap::default();
    for class in classes {
        if !homes.contains_key(class.package()) {
            let home = clues.recognise(class.package()).map(|bundle| {
                let package = bundle.package.clone();
                bundles.entry(package.clone()).or_insert(bundle);
                package
            });
            homes.insert(class.package().to_owned(), home);
        }
        let home = homes[class.package()].as_ref();
        match home.and_then(|home| bundles.get_mut(home)) {
            Some(bundle) => bundle.classes.push(class),
            None => own.push(class),
        }
    }

    let (mut claimed, mut bundled): (Vec<_>, Vec<_>) =
        (bundles.into_values()).partition(|bundle| identity.claims(bundle));
    let is_damaged = |class: &StoredClass| class.file.class_header().is_err();
    if claimed.is_empty() && own.iter().all(is_damaged) {
        claimed.extend(largest(&bundled).map(|index| bundled.remove(index)));
    }
    let library = largest(&claimed).and_then(|index| claimed[index].library);
    let guests = bundled.extract_if(.., |bundle| bundle.only_extends_its_library());
    own.extend(guests.flat_map(|bundle| bundle.classes));
    claimed.extend(bundled.extract_if(.., |it| library.is_some() && it.library == library));
    let known: usize = claimed.iter().map(|bundle| bundle.classes.len()).sum();
    let known_as = library.filter(|_| known > own.len());
    own.extend(claimed.into_iter().flat_map(|bundle| bundle.classes));
    Split {
        own,
        known_as,
        bundled,
    }
}

fn largest(bundles: &[Bundle]) -> Option<usize> {
    (0..bundles.len()).max_by_key(|&index| bundles[index].classes.len())
}

fn artifact(file: &File) -> Option<Artifact> {
    let (_, rest) = file.path.split_once("META-INF/maven/")?;
    let mut names = rest.split('/');
    let (group, name, _pom) = (names.next()?, names.next()?, names.next()?);
    Some(Artifact {
        group: as_package(group),
        name: name.to_lowercase(),
    })
}

fn as_package(dotted: &str) -> String {
    dotted.replace('.', "/") + "/"
}

/// What marks packages as another project's.
struct ShadingEvidence<'a> {
    /// The groups of the Maven artifacts in the JAR.
    groups: FxHashSet<&'a str>,
    /// Packages under which a well-known library was found, and so others will be.
    shelters: FxHashSet<String>,
    identity: &'a Identity,
}

impl ShadingEvidence<'_> {
    /// The empty bundle that a package would go to.
    fn recognise(&self, package: &str) -> Option<Bundle> {
        let bundle = |package: &str, reason, library| Bundle {
            package: package.to_owned(),
            reason,
            classes: Vec::new(),
            library,
        };
        if let Some((library, prefix)) = libraries::of_package(package) {
            return Some(bundle(
                prefix,
                "a well-known library, bundled",
                Some(library),
            ));
        }
        if let Some(prefix) = self.relocated(package) {
            return Some(bundle(prefix, "relocated by shading", None));
        }
        // Where nothing says what the JAR is, any of its artifacts may be its own.
        let group = ancestors(package).find(|prefix| self.groups.contains(prefix))?;
        let own_group = self.identity.group.as_deref();
        let is_foreign = !self.identity.packages.is_empty()
            && !own_group.is_some_and(|own| group.starts_with(own));
        is_foreign.then(|| bundle(group, "another Maven artifact, bundled", None))
    }

    fn relocated<'p>(&self, package: &'p str) -> Option<&'p str> {
        let mut domains = libraries::inner_domains(package);
        // `io` and `net` are everyday names for an application's own packages too.
        let is_sheltered = |&start: &usize| {
            let (shelter, rest) = package.split_at(start);
            self.shelters.contains(shelter) && !rest.starts_with("io/") && !rest.starts_with("net/")
        };
        if let Some(start) = domains.find(is_sheltered) {
            let domain: usize = package[start..]
                .split_inclusive('/')
                .take(2)
                .map(str::len)
                .sum();
            return Some(&package[..start + domain]);
        }
        ancestors(package).find(|folder| {
            let last = folder.split_inclusive('/').next_back();
            last.is_some_and(|last| RELOCATIONS.contains(&last))
        })
    }
}

/// What a JAR says of itself.
struct Identity {
    file_name: String,
    group: Option<String>,
    packages: Vec<String>,
}

impl Identity {
    fn new(file_name: &str, manifest: Option<&Manifest>, artifacts: &[Artifact]) -> Identity {
        let file_name = file_name.to_lowercase();
        let plain_name = file_name.trim_start_matches("original-");
        let named = artifacts
            .iter()
            .filter(|it| plain_name.starts_with(&it.name));
        let group = named
            .max_by_key(|it| it.name.len())
            .map(|it| it.group.clone());
        let header = |name| manifest?.get(name).map(as_package);
        let packages = [
            header("Main-Class"),
            header("Automatic-Module-Name"),
            group.clone(),
        ];
        Identity {
            file_name,
            group,
            packages: packages.into_iter().flatten().collect(),
        }
    }

    fn claims(&self, bundle: &Bundle) -> bool {
        let inside = |own: &String| own.starts_with(&bundle.package);
        // `guava-33.5.jar` is Guava, and `guava-demo.jar` only uses it.
        let named = |library: &Library| {
            let rest = self.file_name.strip_prefix(library.name);
            rest.is_some_and(|rest| {
                let version = rest.trim_start_matches('-');
                rest == ".jar" || version.starts_with(|first: char| first.is_ascii_digit())
            })
        };
        self.packages.iter().any(inside) || bundle.library.is_some_and(named)
    }
}
