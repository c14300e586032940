//! The long trials, which `scripts/conformance javac` runs.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use jarlab_fixtures::Files;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use crate::compilers::assert_same_mutants;
use crate::javac::{Trial, assert_loads};
use crate::{FOR_8, Project, describe, differences, sources};

const EXAMPLES: usize = 12;

fn paths_in(variable: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(variable).expect("a run by scripts/conformance")).collect()
}

fn print_some(title: &str, lines: &[String]) {
    println!("  {} {title}", lines.len());
    lines
        .iter()
        .take(EXAMPLES)
        .for_each(|line| println!("      {line}"));
}

/// Gives the number of failures.
fn try_suite(folder: &Path, most: usize) -> usize {
    let mut libraries: Vec<_> = fs::read_dir(folder.join("target/dependency"))
        .unwrap()
        .map(|it| it.unwrap().path())
        .collect();
    libraries.extend(paths_in("COMPILE_ONLY"));
    let published = Project {
        sources: Files::read(&folder.join("src/main/java")).only(|it| it.ends_with(".java")),
        classes: Files::read(&folder.join("target/classes")),
    };
    let class_path = env::join_paths(&libraries).unwrap();
    let build = |release| {
        Project::compile(
            published.sources.clone(),
            &[
                "-proc:none",
                "--release",
                release,
                "-cp",
                class_path.to_str().unwrap(),
            ],
        )
    };
    let (for_8, for_25) = (build("8"), build("25"));
    let mut failures = 0;
    for kind in ["private members", "all members", "object", "classic"] {
        let [catalogue, of_8, of_25] = [&published, &for_8, &for_25].map(|it| match kind {
            "object" | "classic" => it.catalogue_of(kind),
            _ => it.catalogue(kind == "all members"),
        });
        let mut ids: Vec<_> = of_8.list.ids().collect();
        ids.shuffle(&mut Pcg64::seed_from_u64(0));
        ids.truncate(most);
        println!(
            "{}, {kind}: {} mutants, {} tried",
            folder.file_name().unwrap().display(),
            of_8.list.mutants.len(),
            ids.len()
        );

        let unfound: Vec<_> = of_8
            .list
            .ids()
            .filter(|&id| of_8.diff(id).source.is_none())
            .map(|id| describe(&of_8, id))
            .collect();
        print_some("shown in the disassembly", &unfound);
        print_some(
            "differ in the published classes",
            &differences(&of_8, &catalogue),
        );
        let between_versions = differences(&of_8, &of_25);
        print_some("differ between Java 8 and 25", &between_versions);

        let trial = Trial {
            project: &for_8,
            libraries: &libraries,
            version: Some("8"),
            is_comparable: true,
            program: None,
        };
        let refused = trial.failures(&of_8, &ids);
        print_some(
            "do not compile, load, or equal the recompiled code",
            &refused,
        );
        ids.retain(|id| (id.0 as usize) < catalogue.list.mutants.len());
        let trial = Trial {
            project: &published,
            version: None,
            is_comparable: false,
            ..trial
        };
        let unverified = trial.failures(&catalogue, &ids);
        print_some("of the published classes do not load", &unverified);
        failures += between_versions.len() + refused.len() + unverified.len();
    }
    failures
}

#[test]
#[ignore = "takes minutes"]
fn the_mutants_of_real_projects_compile() {
    let most = env::var("MOST_MUTANTS").map_or(usize::MAX, |it| it.parse().unwrap());
    assert_eq!(
        paths_in("JARLAB_SUITES")
            .iter()
            .map(|it| try_suite(it, most))
            .sum::<usize>(),
        0
    );
}

#[test]
#[ignore = "needs older JDKs"]
fn older_compilers_give_the_same_mutants() {
    for javac in paths_in("JARLAB_OLD_COMPILERS") {
        let sources = sources(&["classic"]);
        let classes = sources.compile_with(&mut Command::new(&javac), &[]);
        let project = Project { sources, classes };
        assert_same_mutants(&FOR_8, &project);
        project.assert_as_annotated("classic/");
        assert_loads(&project);
    }
}
