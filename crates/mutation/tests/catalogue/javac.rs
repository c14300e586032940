//! javac accepts each mutant's diff and makes of it what we export, and HotSpot verifies that.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use jarlab_fixtures::{Files, jdk_tool};
use jarlab_mutation::{Catalogue, Family, MutantId, Operator};
use jarlab_program::bytecode::MemberDefinition;

use crate::{FOR_8, FOR_25, Project, describe, differences, uses};

pub struct Trial<'a> {
    pub project: &'a Project,
    pub libraries: &'a [PathBuf],
    /// The Java version to compile the diffs for. Without one, the classes are only loaded.
    pub version: Option<&'a str>,
    /// Whether this javac made the project's classes, so that its code can be compared.
    pub is_comparable: bool,
    /// A class whose `main` has to print the same when exported and when recompiled. The project has one file.
    pub program: Option<&'a str>,
}

impl Trial<'_> {
    /// A line for each mutant that fails.
    pub fn failures(&self, catalogue: &Catalogue, ids: &[MutantId]) -> Vec<String> {
        let (mut files, mut rounds) = (Files::new(), Vec::new());
        let mut counts = BTreeMap::new();
        for &id in ids {
            let source = self.version.and_then(|_| mutated_source(catalogue, id));
            let count = counts
                .entry(source.as_ref().map(|it| it.0.clone()))
                .or_insert(0);
            *count += usize::from(source.is_some());
            // Without an overriding method, the other files of a round would call another.
            let is_alone = source.is_some() && catalogue.list.mutant(id).operator == Operator::Iod;
            let round = if is_alone {
                ids.len() + 1 + id.0 as usize
            } else {
                *count
            };
            let folder = format!("{round}/{}", id.0);
            rounds.extend(source.is_some().then_some((id, round)));
            files.0.extend(
                source.map(|(path, text)| (format!("{folder}/source/{path}"), text.into_bytes())),
            );
            let exported = catalogue.class_files(id);
            assert!(!exported.is_empty(), "{}", describe(catalogue, id));
            files.0.extend(
                exported.into_iter().map(|(name, bytes)| {
                    (format!("{folder}/exported/{name}.class"), bytes.to_vec())
                }),
            );
        }
        let folder = files.write();
        let mut problems = self.recompile(folder.path());
        if self.is_comparable {
            let originals = uses::parse(
                self.project
                    .classes
                    .0
                    .iter()
                    .filter(|it| it.0.ends_with(".class"))
                    .map(|it| &*it.1),
            );
            for (id, round) in rounds {
                let recompiled = folder.path().join(format!("{round}/recompiled"));
                // A classic diff says in a comment what is still evaluated.
                if !problems.contains_key(&id) && catalogue.list.family(id) != Family::Classic {
                    problems.extend(
                        code_difference(catalogue, id, &originals, &recompiled).map(|it| (id, it)),
                    );
                }
            }
        }
        problems
            .into_iter()
            .map(|(id, problem)| format!("{}: {problem}", describe(catalogue, id)))
            .collect()
    }

    fn recompile(&self, folder: &Path) -> BTreeMap<MutantId, String> {
        let classes = self.project.classes.write();
        let class_path = std::env::join_paths(
            [classes.path()]
                .into_iter()
                .chain(self.libraries.iter().map(|it| &**it)),
        )
        .unwrap();
        let program = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../tests/conformance/javac/Recompile.java");
        let mut java = Command::new(jdk_tool("java"));
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"])
            .arg(program)
            .arg(folder)
            .arg(class_path);
        let output = java
            .arg(self.version.unwrap_or("25"))
            .args(self.program)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        let lines = String::from_utf8_lossy(&output.stdout).into_owned();
        let problems = lines.lines().map(|it| it.split_once(' ').unwrap());
        problems
            .map(|(id, problem)| (MutantId(id.parse().unwrap()), problem.to_owned()))
            .collect()
    }
}

fn mutated_source(catalogue: &Catalogue, id: MutantId) -> Option<(String, String)> {
    let diff = catalogue.diff(id);
    let (path, text) = catalogue
        .source(catalogue.list.location(id).class)
        .filter(|_| diff.source.is_some())?;
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let first = diff.line? as usize - 1;
    let changed = first..first + diff.before.split('\n').count();
    assert_eq!(
        lines
            .splice(changed, [diff.after()])
            .collect::<Vec<_>>()
            .join("\n"),
        diff.before
    );
    Some((path, lines.join("\n")))
}

fn code_difference(
    catalogue: &Catalogue,
    id: MutantId,
    originals: &uses::Classes,
    recompiled: &Path,
) -> Option<String> {
    let name = catalogue.list.class(id).name.replace('.', "/");
    let nest = name.split('$').next().unwrap_or_default();
    let of_nest = originals
        .keys()
        .filter(|it| it.split('$').next() == Some(nest));
    let recompiled: Vec<_> = of_nest
        .filter_map(|it| std::fs::read(recompiled.join(format!("{it}.class"))).ok())
        .collect();
    let theirs = uses::parse(recompiled.iter().map(|it| &**it));
    let ours = uses::parse(catalogue.class_files(id).iter().map(|it| &*it.1));
    let is_constant = |field: &MemberDefinition| {
        *field.name == catalogue.list.mutant(id).replacement
            && field.attributes.get("ConstantValue").is_some()
    };
    let folds = theirs.values().flat_map(|it| &it.fields).any(is_constant);
    // javac leaves out the code that a constant condition makes dead.
    let agree = |ours: &[String], theirs: &[String]| {
        let mut rest = ours.iter();
        (folds || ours.len() == theirs.len()) && theirs.iter().all(|used| rest.any(|it| it == used))
    };
    theirs.keys().find_map(|name| {
        let [ours, theirs] = [&ours, &theirs].map(|changed| {
            let find = |name: &str| changed.get(name).or(originals.get(name));
            uses::of(find(name).unwrap(), &find)
        });
        let (ours, theirs) = ours
            .into_iter()
            .zip(theirs)
            .find(|(ours, theirs)| !agree(ours, theirs))?;
        let same = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
        Some(format!(
            "exported with {:?}, recompiled with {:?}",
            ours.get(same),
            theirs.get(same)
        ))
    })
}

pub fn assert_loads(project: &Project) {
    let catalogue = project.catalogue(true);
    let trial = Trial {
        project,
        libraries: &[],
        version: None,
        is_comparable: false,
        program: None,
    };
    assert_eq!(
        trial
            .failures(&catalogue, &catalogue.list.ids().collect::<Vec<_>>())
            .join("\n"),
        ""
    );
}

/// The mutants of private members are among those of all members, with the same diffs, so one trial covers both.
fn assert_all_compile(project: &Project, version: &str) {
    let (private, all) = (project.catalogue(false), project.catalogue(true));
    assert!(
        differences(&private, &all)
            .iter()
            .all(|it| it.starts_with('+'))
    );
    let ids: Vec<_> = all.list.ids().collect();
    assert_eq!(
        all.list
            .mutants
            .iter()
            .map(|it| &it.id)
            .collect::<HashSet<_>>()
            .len(),
        ids.len()
    );
    let unfound: Vec<_> = ids
        .iter()
        .filter(|&&id| all.diff(id).source.is_none())
        .map(|&id| describe(&all, id))
        .collect();
    assert_eq!(unfound.join("\n"), "");
    let trial = Trial {
        project,
        libraries: &[],
        version: Some(version),
        is_comparable: true,
        program: None,
    };
    assert_eq!(trial.failures(&all, &ids).join("\n"), "");
}

#[test]
fn every_mutant_of_the_fixtures_compiles_for_java_8() {
    assert_all_compile(&FOR_8, "8");
}

#[test]
fn every_mutant_of_the_fixtures_compiles_for_java_25() {
    assert_all_compile(&FOR_25, "25");
}

#[test]
fn a_diff_keeps_what_a_catch_needs_and_drops_the_fields_that_it_no_longer_passes() {
    let source = "import java.io.*;
        class Page {
            private int width;
            String text(Reader in) throws IOException { return \"\" + in.read(); }
            int size() { return 0; }
            int whole() { return size(width); }
            int size(int width) { return width; }
            String read(Reader in) {
                try {
                    return text(in);
                } catch (IOException e) { throw new UncheckedIOException(e); }
            }
            void close(Reader in, boolean all) {
                try {
                    if (all) in.close(); else width = 0;
                } catch (IOException e) { width = 1; }
                try {
                    System.out.println(text(in));
                } catch (IOException e) { width = 2; }
            }
        }";
    let project = Project::compile(Files::new().with("Page.java", source), &[]);
    let catalogue = project.catalogue_of("oan,void_call,return_empty");
    let ids = Vec::from_iter(catalogue.list.ids());
    assert_eq!(ids.len(), 5);
    assert!(ids.iter().all(|&id| catalogue.diff(id).source.is_some()));
    let trial = Trial {
        project: &project,
        libraries: &[],
        version: Some("25"),
        is_comparable: true,
        program: None,
    };
    assert_eq!(trial.failures(&catalogue, &ids).join("\n"), "");
}

#[test]
fn every_mutant_of_the_sample_compiles() {
    assert_all_compile(
        &Project::compile(
            Files::fixture("../samples/lending-library/src/main/java"),
            &[],
        ),
        "25",
    );
}
