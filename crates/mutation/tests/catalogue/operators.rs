//! The families `object` and `classic`. In their fixtures, `//: math sign` lists the operators of a line's mutants.

use std::sync::LazyLock;

use jarlab_fixtures::Files;
use jarlab_mutation::{Catalogue, Family, Operator};

use crate::javac::Trial;
use crate::{Project, assert_annotations_hold, differences};

const NONE: [&str; 0] = [];
const FIXTURES: [(Family, &str, &str); 2] = [
    (Family::Object, "fleet/", "fleet.Fleet"),
    (Family::Classic, "sums/", "sums.Sums"),
];

pub static OLD: LazyLock<Project> =
    LazyLock::new(|| Project::compile(Files::fixture("operators"), &["-g", "--release", "8"]));
static NEW: LazyLock<Project> =
    LazyLock::new(|| Project::compile(Files::fixture("operators"), &[]));

fn catalogue(project: &Project, family: Family, folder: &str) -> Catalogue {
    let own = |files: &Files| files.only(|path| path.starts_with(folder));
    let project = Project {
        sources: own(&project.sources),
        classes: own(&project.classes),
    };
    project.catalogue_of(family.name())
}

#[test]
fn each_line_has_the_mutants_that_it_lists_for_java_8_and_25() {
    for (family, folder, _) in FIXTURES {
        let [old, new] = [&OLD, &NEW].map(|it| catalogue(it, family, folder));
        assert_annotations_hold(&NEW.sources, folder, &new, |id| {
            new.list.mutant(id).operator.name().to_owned()
        });
        // An inner class may have a static field since Java 16, but these have none.
        assert_eq!(differences(&old, &new), NONE);
        let is_used =
            |operator: &Operator| new.list.mutants.iter().any(|it| it.operator == *operator);
        assert!(family.operators().all(|it| is_used(&it)));
    }
}

#[test]
fn each_mutant_compiles_and_its_export_prints_what_the_recompiled_program_does() {
    let builds = [(&*OLD, "8"), (&*NEW, "25")];
    // Accessors matter to the object family, and try-with-resources is alike in both.
    for ((project, version), (family, folder, program)) in
        [(builds[0], FIXTURES[0]), (builds[1], FIXTURES[1])]
    {
        let catalogue = catalogue(project, family, folder);
        let trial = Trial {
            project,
            libraries: &[],
            version: Some(version),
            is_comparable: true,
            program: Some(program),
        };
        let ids: Vec<_> = catalogue.list.ids().collect();
        assert_eq!(trial.failures(&catalogue, &ids).join("\n"), "");
    }
}
