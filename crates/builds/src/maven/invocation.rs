//! The run of Maven that is modelled: `mvn test` on the machine's JDK and on Linux, with what `.mvn/maven.config` adds.

use std::collections::BTreeMap;

use jarlab_program::names::ancestors;
use jarlab_program::{JAVA_RELEASE, deployed_path};

use crate::libraries::is_within;
use crate::xml::Element;
use crate::{Documents, places};

const SYSTEM: [(&str, &str); 12] = [
    ("file.encoding", "UTF-8"),
    ("file.separator", "/"),
    ("java.home", "/jdk"),
    ("java.io.tmpdir", "/tmp"),
    ("line.separator", "\n"),
    ("os.arch", "amd64"),
    ("os.name", "Linux"),
    ("path.separator", ":"),
    ("user.home", "/home/user"),
    ("user.name", "user"),
    ("env.HOME", "/home/user"),
    ("maven.version", "3.9"),
];

#[derive(Default)]
pub(super) struct Invocation {
    /// The properties given with `-D`, which go before a POM's.
    pub properties: BTreeMap<String, String>,
    /// The profiles given with `-P`. One that starts with `!` or `-` is turned off.
    profiles: Vec<String>,
    /// The folder in which Maven starts.
    root: String,
}

impl Invocation {
    pub fn at(root: &str, documents: &Documents) -> Invocation {
        let text = documents.text(&format!("{root}.mvn/maven.config"));
        let words = text
            .and_then(|it| shlex::split(&it.ok()?))
            .unwrap_or_default();
        let mut invocation = Invocation {
            root: root.to_owned(),
            ..Invocation::default()
        };
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let (option, value) = match word.split_at_checked(2) {
                Some((option @ ("-D" | "-P"), "")) => (option, words.next().unwrap_or_default()),
                pair => pair.unwrap_or_default(),
            };
            if option == "-D" {
                let (name, value) = value.split_once('=').unwrap_or((value, "true"));
                invocation
                    .properties
                    .insert(name.to_owned(), value.to_owned());
            } else if option == "-P" {
                invocation
                    .profiles
                    .extend(value.split(',').map(str::to_owned));
            }
        }
        invocation
    }

    /// The properties that a POM may overrule.
    pub fn system_properties(&self) -> impl Iterator<Item = (&'static str, String)> {
        let folders = [
            "user.dir",
            "maven.multiModuleProjectDirectory",
            "session.executionRootDirectory",
            "session.rootDirectory",
            "project.rootDirectory",
        ];
        let versions = ["java.version", "java.specification.version"];
        let fixed = SYSTEM
            .into_iter()
            .map(|(name, value)| (name, value.to_owned()));
        fixed
            .chain(folders.map(|it| (it, deployed_path(&self.root))))
            .chain(versions.map(|it| (it, JAVA_RELEASE.to_string())))
    }

    /// `exists` takes a path as a profile writes it.
    pub fn active_profiles<'a>(
        &self,
        project: &'a Element,
        exists: &dyn Fn(&str) -> bool,
    ) -> Vec<&'a Element> {
        let is_named = |profile: &Element, prefix: &str| {
            let id = profile.value("id").unwrap_or_default();
            self.profiles
                .iter()
                .any(|it| it.strip_prefix(prefix) == Some(id))
        };
        let mut profiles = project.all("profiles/profile");
        profiles.retain(|it| !is_named(it, "!") && !is_named(it, "-"));
        let is_active = |profile: &&Element| {
            is_named(profile, "")
                || profile
                    .child("activation")
                    .is_some_and(|it| self.meets(it, exists))
        };
        match profiles.iter().any(is_active) {
            true => profiles.retain(is_active),
            false => profiles.retain(|it| it.value("activation/activeByDefault") == Some("true")),
        }
        profiles
    }

    /// An activation is met if it has a condition, and all of its conditions hold.
    fn meets(&self, activation: &Element, exists: &dyn Fn(&str) -> bool) -> bool {
        let holds = |condition: &Element| match condition.name.as_str() {
            "jdk" => Some(is_jdk(condition.text())),
            "os" => Some(condition.items().all(is_os)),
            "property" => Some(self.has_property(condition)),
            "file" => Some(
                match (condition.value("exists"), condition.value("missing")) {
                    (Some(path), _) => exists(path),
                    (None, path) => path.is_some_and(|it| !exists(it)),
                },
            ),
            _ => None,
        };
        let mut conditions = activation.items().filter_map(holds).peekable();
        conditions.peek().is_some() && conditions.all(|it| it)
    }

    fn has_property(&self, condition: &Element) -> bool {
        let value_of = |name: &str| {
            let system = || {
                self.system_properties()
                    .find(|it| it.0 == name)
                    .map(|it| it.1)
            };
            self.properties.get(name).cloned().or_else(system)
        };
        let name = condition.value("name").unwrap_or_default();
        match condition.value("value").filter(|it| !it.is_empty()) {
            Some(wanted) => unless_negated(wanted, |it| {
                value_of(name.trim_start_matches('!')).as_deref() == Some(it)
            }),
            None => unless_negated(name, |it| value_of(it).is_some()),
        }
    }
}

fn unless_negated(condition: &str, holds: impl Fn(&str) -> bool) -> bool {
    condition
        .strip_prefix('!')
        .map_or_else(|| holds(condition), |it| !holds(it))
}

fn is_jdk(wanted: &str) -> bool {
    // An update, as nearly every JDK in use is. So `(,25]` does not hold.
    let version = format!("{JAVA_RELEASE}.0.1");
    match wanted.starts_with(['[', '(']) {
        true => is_within(&version, wanted),
        false => unless_negated(wanted, |it| version.starts_with(it)),
    }
}

fn is_os(condition: &Element) -> bool {
    let own: &[&str] = match condition.name.as_str() {
        "family" => &["unix", "linux"],
        "name" => &["linux"],
        "arch" => &["amd64"],
        _ => &[],
    };
    unless_negated(condition.text(), |it| {
        own.contains(&it.to_lowercase().as_str())
    })
}

/// The place that a POM in `folder` means by `path`, which may be absolute on the tests' disk. It ends in a slash.
pub(super) fn place_of(folder: &str, path: &str) -> String {
    let within = |around: &str| {
        let rest = path.strip_prefix(&deployed_path(around))?;
        (rest.is_empty() || rest.starts_with(['/', '\\'])).then(|| places::resolve(around, rest))
    };
    ancestors(folder)
        .find_map(within)
        .unwrap_or_else(|| places::resolve(folder, path))
}
