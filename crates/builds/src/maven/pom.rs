//! The effective POM: a project's own, with its active profiles and all that it inherits.

use std::collections::BTreeMap;
use std::rc::Rc;

use jarlab_program::deployed_path;

use super::invocation::{Invocation, place_of};
use super::known_parents;
use super::merging::{Merge, merge, merge_duplicates};
use crate::layout::Project;
use crate::libraries::{Artifact, Repository};
use crate::properties::Properties;
use crate::xml::Element;
use crate::{Kind, places};

const MAX_PARENTS: usize = 32;

/// Lists, to whose items no `${project.…}` can refer.
const UNNAMED: [&str; 7] = [
    "dependencies",
    "dependencyManagement",
    "plugins",
    "pluginManagement",
    "profiles",
    "properties",
    "reporting",
];

/// The POMs among a project's files.
pub(super) struct Checkout<'a> {
    pub project: &'a Project<'a>,
    /// The POMs that could be read, by folder.
    pub poms: &'a BTreeMap<&'a str, Rc<Element>>,
    pub invocation: Invocation,
}

impl Checkout<'_> {
    /// The nearest to `folder` with this group and name, and with this version unless `in_any_version`.
    pub fn find(
        &self,
        wanted: &Artifact,
        folder: &str,
        in_any_version: bool,
    ) -> Option<(&str, &Rc<Element>)> {
        let fits = |project: &Element| {
            let inherited = |name: &str| {
                project
                    .value(name)
                    .or(project.value(&format!("parent/{name}")))
            };
            let is = |name, wanted: &str| {
                inherited(name).is_none_or(|it| {
                    it == wanted || it.contains("${") || wanted.contains("${") || wanted.is_empty()
                })
            };
            project.value("artifactId") == Some(&wanted.name)
                && is("groupId", &wanted.group)
                && (in_any_version || is("version", &wanted.version))
        };
        let namesakes = self.poms.iter().filter(|it| fits(it.1));
        let nearest = namesakes
            .rev()
            .max_by_key(|it| places::shared_folder(it.0, folder).len());
        nearest.map(|it| (*it.0, it.1))
    }

    fn exists(&self, folder: &str, path: &str) -> bool {
        let path = path
            .replace("${basedir}", ".")
            .replace("${project.basedir}", ".");
        let (as_folder, project) = (places::resolve(folder, &path), self.project);
        let as_file = as_folder.trim_end_matches('/');
        !path.starts_with('/')
            && (project.documents.0.contains_key(as_file)
                || project.documents.under(&as_folder).next().is_some()
                || project
                    .sources
                    .under(as_file)
                    .any(|it| it == as_file || it.starts_with(&as_folder)))
    }
}

pub(super) struct Pom {
    /// The `project` element, not yet interpolated.
    pub project: Element,
    pub properties: Properties,
    /// The properties given to Maven with `-D`.
    pub user_properties: BTreeMap<String, String>,
    /// The POM's folder, which is empty for a POM from a repository.
    pub folder: String,
    /// A parent that is neither among the files nor in the repository.
    pub missing_parent: Option<Artifact>,
    /// Whether what that parent means is known all the same.
    pub has_stand_in: bool,
}

impl Pom {
    /// `local` is the checkout and the POM's folder in it, unless it comes from the repository.
    pub fn effective(
        written: &Rc<Element>,
        repository: &Repository,
        local: Option<(&Checkout, &str)>,
    ) -> Pom {
        let plain = Invocation::default();
        let invocation = local.map_or(&plain, |it| &it.0.invocation);
        let exists =
            |path: &str| local.is_some_and(|(checkout, folder)| checkout.exists(folder, path));
        let with_profiles = |written: &Element| {
            let mut project = written.clone();
            merge_duplicates(&mut project);
            for profile in invocation.active_profiles(written, &exists) {
                let mut injected = profile.clone();
                merge(&mut injected, &project, Merge::Injection);
                project.children = injected.children;
            }
            project
        };
        let mut pom = Pom {
            project: with_profiles(written),
            properties: Properties::default(),
            user_properties: invocation.properties.clone(),
            folder: local.map_or("", |it| it.1).to_owned(),
            missing_parent: None,
            has_stand_in: false,
        };
        let mut lineage = vec![written.clone()];
        while let Some(wanted) =
            parent_of(&lineage[lineage.len() - 1]).filter(|_| lineage.len() < MAX_PARENTS)
        {
            let nearby = |in_any_version| {
                let found = local?.0.find(&wanted, &pom.folder, in_any_version)?.1;
                lineage
                    .iter()
                    .all(|it| !Rc::ptr_eq(it, found))
                    .then(|| found.clone())
            };
            match nearby(false)
                .or_else(|| repository.pom(&wanted))
                .or_else(|| nearby(true))
            {
                Some(parent) => lineage.push(parent),
                None => {
                    let stand_in = known_parents::stand_in(&wanted);
                    (pom.missing_parent, pom.has_stand_in) = (Some(wanted), stand_in.is_some());
                    lineage.extend(stand_in.map(Rc::new));
                    break;
                }
            }
        }
        let inherited = lineage[1..]
            .iter()
            .rev()
            .map(|it| with_profiles(it))
            .reduce(|parent, mut child| {
                merge(&mut child, &parent, Merge::Inheritance);
                child
            });
        if let Some(parent) = inherited {
            merge(&mut pom.project, &parent, Merge::Inheritance);
        }
        pom.gather_properties(invocation, local.is_some());
        pom
    }

    /// The first value of each counts.
    fn gather_properties(&mut self, invocation: &Invocation, is_local: bool) {
        let (properties, base) = (&mut self.properties, deployed_path(&self.folder));
        if is_local {
            // Classes that are compiled here go to these, whatever the POM says.
            let output = |kind: Kind| deployed_path(&format!("{}{}", self.folder, kind.output()));
            properties.add_defaults([
                ("basedir", base.clone()),
                ("project.basedir", base.clone()),
                ("project.baseUri", format!("file://{base}/")),
                ("project.build.directory", format!("{base}/target")),
                ("project.build.outputDirectory", output(Kind::Application)),
                ("project.build.testOutputDirectory", output(Kind::Tests)),
            ]);
        }
        let mut model = Vec::new();
        flatten(&self.project, "", &mut model);
        for name in ["groupId", "version"] {
            let inherited = self.project.value(&format!("parent/{name}"));
            model.extend(inherited.map(|it| (name.to_owned(), it.to_owned())));
        }
        let usual = [
            ("name", "${project.artifactId}"),
            ("packaging", "jar"),
            (
                "build.finalName",
                "${project.artifactId}-${project.version}",
            ),
            ("build.sourceDirectory", "${basedir}/src/main/java"),
            ("build.testSourceDirectory", "${basedir}/src/test/java"),
        ];
        model.extend(usual.map(|(name, value)| (name.to_owned(), value.to_owned())));
        for prefix in ["project.", "pom."] {
            properties.add_defaults(model.iter().map(|it| (format!("{prefix}{}", it.0), &it.1)));
        }
        properties.add_defaults(&invocation.properties);
        let declared = self
            .project
            .all("properties")
            .into_iter()
            .flat_map(Element::items);
        properties.add_defaults(declared.map(|it| (&it.name, it.text())));
        properties.add_defaults(invocation.system_properties());
        let format = properties.get("maven.build.timestamp.format");
        properties.add_defaults([("maven.build.timestamp", timestamp(format.as_deref()))]);
        properties.add_defaults(model);
    }

    /// The interpolated value, or `None` if it is empty or needs a property that nothing here defines.
    pub fn value(&self, element: &Element, path: &str) -> Option<String> {
        self.values(element, path).into_iter().next()
    }

    pub fn values(&self, element: &Element, path: &str) -> Vec<String> {
        let elements = element.all(path).into_iter();
        elements.filter_map(|it| self.text(it)).collect()
    }

    pub fn text(&self, element: &Element) -> Option<String> {
        Some(self.properties.expand(element.text()))
            .filter(|it| !it.is_empty() && !it.contains("${"))
    }

    /// Whether the POM only lists modules, and builds nothing itself.
    pub fn is_aggregator(&self) -> bool {
        self.project.value("packaging") == Some("pom") && self.project.child("modules").is_some()
    }

    pub fn artifact(&self) -> Artifact {
        let [group, name, version] = ["groupId", "artifactId", "version"].map(|it| {
            self.properties
                .get(&format!("project.{it}"))
                .unwrap_or_default()
        });
        Artifact::jar(&group, &name, &version)
    }

    /// The folder that a path of this POM means.
    pub fn place(&self, path: &str) -> String {
        place_of(&self.folder, path)
    }

    /// The place of the file that a path in this POM means.
    pub fn file(&self, path: &str) -> String {
        self.place(path).trim_end_matches('/').to_owned()
    }
}

fn parent_of(project: &Element) -> Option<Artifact> {
    let parent = project.child("parent")?;
    let [group, version] = ["groupId", "version"].map(|it| parent.value(it).unwrap_or_default());
    Some(Artifact::jar(group, parent.value("artifactId")?, version).pom())
}

/// Names each value by its path, as `build.finalName`.
fn flatten(element: &Element, prefix: &str, into: &mut Vec<(String, String)>) {
    for child in element
        .items()
        .filter(|it| !UNNAMED.contains(&it.name.as_str()))
    {
        let name = format!("{prefix}{}", child.name);
        match child.items().next() {
            Some(_) => flatten(child, &format!("{name}."), into),
            None => into.push((name, child.text().to_owned())),
        }
    }
}

/// Every build starts when the tests' clock does by default, so that its output is always the same.
fn timestamp(format: Option<&str>) -> String {
    const FIELDS: [(&str, &str); 10] = [
        ("yyyy", "2026"),
        ("yy", "26"),
        ("MM", "01"),
        ("dd", "14"),
        ("HH", "10"),
        ("mm", "00"),
        ("ss", "00"),
        ("SSS", "000"),
        ("Z", "+0000"),
        ("XXX", "Z"),
    ];
    let filled = |fields: &str| {
        FIELDS
            .iter()
            .fold(fields.to_owned(), |text, it| text.replace(it.0, it.1))
    };
    let pieces = format
        .unwrap_or("yyyy-MM-dd'T'HH:mm:ss'Z'")
        .split('\'')
        .enumerate();
    pieces
        .map(|(index, it)| {
            if index % 2 == 0 {
                filled(it)
            } else {
                it.to_owned()
            }
        })
        .collect()
}
