//! Dependencies, and gathering them from a repository.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use bytes::Bytes;
use futures::FutureExt;
use jarlab_builds::libraries::{Artifact, Source, gather};
use jarlab_builds::{Needs, Rank};
use jarlab_program::Role;

use crate::*;

#[derive(Default)]
struct Shelf {
    files: BTreeMap<String, Bytes>,
    read: RefCell<Vec<String>>,
}

impl Shelf {
    /// Each artifact of `org.shop` with the content of its POM.
    fn of(artifacts: &[(&str, &str)]) -> Shelf {
        let mut shelf = Shelf::default();
        for (artifact, content) in artifacts {
            let (name, version) = artifact.split_once(':').unwrap();
            let path = Artifact::jar("org.shop", name, version).path();
            shelf
                .files
                .insert(path.replace(".jar", ".pom"), pom(artifact, content).into());
            shelf
                .files
                .insert(path, files(&[("note.txt", name)]).zip().into());
        }
        shelf
    }

    /// The project as it opens with what was gathered.
    fn layout(&self, files: &Files) -> Arc<Layout> {
        let mut all = inputs(files);
        all.extend(
            gather(&Program::open(&all).unwrap(), self)
                .now_or_never()
                .unwrap(),
        );
        Layout::of(&Program::open(&all).unwrap())
    }

    fn runtime(&self, content: &str) -> Vec<String> {
        names(&self.layout(&project(content)).modules[0].runtime)
    }
}

impl Source for Shelf {
    async fn versions(&self, artifact: &Artifact) -> Vec<String> {
        let version = |path: &String| {
            Some(
                path.strip_prefix(&artifact.folder())?
                    .split_once('/')?
                    .0
                    .to_owned(),
            )
        };
        self.files.keys().filter_map(version).collect()
    }

    async fn read(&self, artifact: &Artifact) -> Option<Bytes> {
        self.read.borrow_mut().push(artifact.file_name());
        self.files.get(&artifact.path()).cloned()
    }
}

fn names(needs: &Needs) -> Vec<String> {
    let name = |place: &String| place.rsplit('/').next().unwrap().replace(".jar", "");
    needs.jars.iter().map(name).collect()
}

fn managing(list: &[&str]) -> String {
    format!(
        "<dependencyManagement>{}</dependencyManagement>",
        dependencies(list)
    )
}

#[test]
fn the_nearest_version_wins_and_only_its_jar_is_read() {
    let shelf = Shelf::of(&[
        (
            "web:1",
            &dependencies(&[
                "http:1",
                "mock:1 <scope>test</scope>",
                "extra:1 <optional>true</optional>",
            ]),
        ),
        ("http:1", &dependencies(&["log:2", "web:1"])),
        ("db:1", &dependencies(&["log:1"])),
        ("log:1", ""),
        ("log:2", ""),
        ("mock:1", ""),
        ("extra:1", ""),
    ]);
    let layout = shelf.layout(&project(&dependencies(&[
        "web:1",
        "db:1 <scope>test</scope>",
        "absent:3",
    ])));
    let module = &layout.modules[0];
    assert_eq!(names(&module.runtime), ["web-1", "http-1", "log-1", "db-1"]);
    assert_eq!(names(&module.halves[0].needs), ["web-1", "http-1", "log-1"]);
    assert_eq!(
        module.runtime.missing,
        [Artifact::jar("org.shop", "absent", "3")]
    );
    let read = shelf.read.borrow().concat();
    assert!(
        ["log-2", "mock", "extra"]
            .iter()
            .all(|it| !read.contains(it)),
        "{read}"
    );
}

#[test]
fn parents_and_imports_from_the_repository_manage_versions() {
    let shelf = Shelf::of(&[
        (
            "firm:7",
            &format!(
                "<properties><log>1</log></properties>{}",
                managing(&["log:${log}", "bill:1 <type>pom</type><scope>import</scope>"])
            ),
        ),
        (
            "bill:1",
            &managing(&[
                "web:${project.version}",
                "log:1",
                "bill:1 <type>pom</type><scope>import</scope>",
            ]),
        ),
        ("web:1", &dependencies(&["log:1"])),
        ("log:1", ""),
        ("log:2", ""),
    ]);
    let content = format!(
        "{}<properties><log>2</log></properties>{}",
        parent("firm:7"),
        dependencies(&["web"])
    );
    assert_eq!(shelf.runtime(&content), ["web-1", "log-2"]);
}

#[test]
fn exclusions_ranges_and_relocations_are_followed() {
    let moved = "<distributionManagement><relocation><artifactId>log</artifactId></relocation></distributionManagement>";
    let shelf = Shelf::of(&[
        ("web:1", &dependencies(&["http:1"])),
        ("http:1", &dependencies(&["log:1.2"])),
        ("old:1.9", moved),
        ("log:1.2", ""),
        ("log:1.9", ""),
        ("log:1.10-rc1", ""),
        ("log:1.10", ""),
        ("log:2.0", ""),
    ]);
    let without = "web:1 <exclusions><exclusion><groupId>*</groupId><artifactId>log</artifactId></exclusion></exclusions>";
    assert_eq!(
        shelf.runtime(&dependencies(&[without])),
        ["web-1", "http-1"]
    );
    assert_eq!(shelf.runtime(&dependencies(&["log:[1.2,2)"])), ["log-1.10"]);
    assert_eq!(shelf.runtime(&dependencies(&["old:1.9"])), ["log-1.9"]);
}

#[test]
fn a_dropped_jar_goes_before_the_repositorys() {
    let shelf = Shelf::of(&[("web:1", &dependencies(&["log:1"])), ("log:1", "")]);
    let jar = files(&[("note.txt", "")]).zip();
    let layout = shelf.layout(
        &project(&dependencies(&["web:1"]))
            .with("lib/web-1.1.jar", &jar)
            .with("lib/log-1-sources.jar", &jar),
    );
    assert_eq!(names(&layout.modules[0].runtime), ["web-1.1", "log-1"]);
}

#[test]
fn coordinates_never_lead_out_of_the_repository() {
    let shelf = Shelf::default();
    shelf.layout(&project(&dependencies(&[
        "..:keys:1",
        "../keys:1",
        "keys:../1",
        "keys:1 <classifier>/x</classifier>",
        "a..b:keys:1",
    ])));
    assert_eq!(*shelf.read.borrow(), ["keys-1.pom"]);
}

#[test]
fn a_module_sees_the_modules_that_it_needs_and_no_others() {
    let member = |name: &str, list: &[&str]| {
        files(&[
            ("pom.xml", &pom(&format!("{name}:1"), &dependencies(list))),
            ("src/main/java/A.java", ""),
        ])
    };
    let modules = ["web", "service", "core", "aside"]
        .map(|it| format!("<module>{it}</module>"))
        .concat();
    let project = files(&[(
        "p/pom.xml",
        &pom("all:1", &format!("<modules>{modules}</modules>")),
    )])
    .with_tree(
        "p/web/",
        &member(
            "web",
            &[
                "service:1",
                "service:1 <type>test-jar</type><scope>test</scope>",
            ],
        ),
    )
    .with_tree(
        "p/service/",
        &member(
            "service",
            &["core:${project.version}", "aside:1 <scope>test</scope>"],
        ),
    )
    .with_tree("p/core/", &member("core", &["log:1"]))
    .with_tree("p/aside/", &member("aside", &["log:2"]));
    let layout = Shelf::of(&[("log:1", ""), ("log:2", "")]).layout(&project);
    let web = layout.module_at("p/web/").unwrap();
    let rank = |place: &str, role| layout.rank(&web.folder, Some(&web.runtime), place, role);
    assert_eq!(
        rank("p/web/target/classes", Role::Application),
        Some(Rank::OwnClasses)
    );
    assert_eq!(
        rank("p/core/target/classes", Role::Application),
        Some(Rank::NeededModule(1))
    );
    assert_eq!(
        rank("p/service/target/test-classes", Role::Tests),
        Some(Rank::NeededModule(0))
    );
    assert_eq!(rank("p/core/target/test-classes", Role::Tests), None);
    assert_eq!(rank("p/aside/target/classes", Role::Application), None);
    assert_eq!(
        rank("p/lib/tool.jar", Role::Library),
        Some(Rank::OtherLibrary)
    );
    assert_eq!(rank("p/web/src/test/data/a.jar", Role::Library), None);
    let others = &layout.module_at("p/aside/").unwrap().runtime.jars[0];
    assert_eq!(
        (rank(others, Role::Library), names(&web.runtime)),
        (None, vec!["log-1".to_owned()])
    );
}

#[test]
fn a_jar_that_an_earlier_build_left_gives_way_to_the_declared_version() {
    let jar = files(&[("note.txt", "")]).zip();
    let project = project(&dependencies(&["log:2"])).with("p/target/dependency/log-1.jar", jar);
    assert_eq!(
        names(&Shelf::of(&[("log:2", "")]).layout(&project).modules[0].runtime),
        ["log-2"]
    );
    assert_eq!(names(&module(&project).runtime), ["log-1"]);
}
