//! Compares the edges with those of `jdeps`, on each JAR of the class path in `JARLAB_JARS`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use jarlab_fixtures::jdk_tool;
use jarlab_order::extraction::{Options, extract};
use jarlab_program::{InputFile, JAVA_RELEASE, Program};

type Pair = (String, String);

/// Folds by name, independently of the extraction: to the longest prefix before a `$` that is a node.
fn fold<'a>(name: &'a str, nodes: &BTreeSet<&str>) -> Option<&'a str> {
    let cuts = name.rmatch_indices('$').map(|(at, _)| &name[..at]);
    [name].into_iter().chain(cuts).find(|it| nodes.contains(it))
}

fn jdeps_edges(jar: &Path, nodes: &BTreeSet<&str>) -> BTreeSet<Pair> {
    // `jdeps` resolves a modular JAR's dependencies unless the JAR is only on the class path.
    let output = Command::new(jdk_tool("jdeps"))
        .args([
            "-v",
            "-filter:none",
            "--multi-release",
            &JAVA_RELEASE.to_string(),
        ])
        .args(["-include", ".*", "-cp"])
        .arg(jar)
        .output()
        .expect("jdeps, in JAVA_HOME or on PATH");
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success(),
        "{text}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let edge = |line: &str| {
        let [from, "->", to, ..] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        // A versioned class is printed as `11/a.B`.
        let node = |name: &str| fold(name.rsplit('/').next()?, nodes).map(str::to_owned);
        Some((node(from)?, node(to)?)).filter(|(from, to)| from != to)
    };
    text.lines().filter_map(edge).collect()
}

/// Prints the differences, and returns the share of `jdeps`' edges that were found.
fn compare(jar: &Path) -> f64 {
    let path = jar.file_name().unwrap().to_string_lossy().into_owned();
    let input = InputFile::new(path.clone(), fs::read(jar).unwrap());
    let program = Program::open(&[input]).unwrap();
    let extraction = extract(&program, &Options::default());
    let graph = &extraction.graph;
    let nodes = graph
        .classes()
        .iter()
        .map(|class| class.name.as_str())
        .collect();
    let mut missed = jdeps_edges(jar, &nodes);
    let expected = missed.len();
    assert!(expected > 0, "jdeps found no edge in {path}");

    let mut extra: BTreeMap<&str, Vec<Pair>> = BTreeMap::new();
    for edge in graph.edges() {
        let pair = (
            graph.class(edge.from).name.clone(),
            graph.class(edge.to).name.clone(),
        );
        let evidence = extraction.evidence(&program, edge.from, edge.to);
        let declared = evidence
            .mentions
            .iter()
            .filter(|it| it.how.declares_attribute());
        let counts = (
            declared.count() + evidence.fields.len(),
            evidence.methods.len(),
        );
        assert_eq!(
            counts,
            (edge.attributes as usize, edge.methods as usize),
            "{pair:?}"
        );
        let strongest = evidence.mentions.first().expect("evidence for every edge");
        if !missed.remove(&pair) {
            extra.entry(strongest.how.name()).or_default().push(pair);
        }
    }
    println!(
        "{path}: {} classes, {} edges; jdeps has {expected}, of which {} are missed",
        graph.classes().len(),
        graph.edges().len(),
        missed.len()
    );
    for (from, to) in &missed {
        println!("  missed: {from} -> {to}");
    }
    for (how, pairs) in &extra {
        let (from, to) = &pairs[0];
        println!("  {} more by {how}, such as {from} -> {to}", pairs.len());
        let targets: BTreeSet<_> = pairs
            .iter()
            .filter_map(|(_, to)| to.rsplit('.').next())
            .collect();
        println!("    targets: {}", Vec::from_iter(targets).join(", "));
    }
    1.0 - missed.len() as f64 / expected as f64
}

#[test]
#[ignore = "needs real JARs: run `scripts/conformance jdeps`"]
fn the_edges_include_those_of_jdeps() {
    let class_path = env::var_os("JARLAB_JARS").expect("JARLAB_JARS is set");
    let jars: Vec<_> = env::split_paths(&class_path).collect();
    let short: Vec<_> = jars.iter().filter(|jar| compare(jar) < 0.99).collect();
    assert!(short.is_empty(), "under 99% of jdeps' edges: {short:?}");
}
