//! The published data sets, in the folder that `JARLAB_ORDER_BENCHMARKS` names, come in several formats.

use std::collections::BTreeMap;
use std::env;
use std::path::PathBuf;

use jarlab_fixtures::Files;
use jarlab_order::formats::DataFile;

use crate::fixtures::{file, load};

fn folder(name: &str) -> Files {
    let root = env::var_os("JARLAB_ORDER_BENCHMARKS").expect("JARLAB_ORDER_BENCHMARKS is set");
    Files::read(&PathBuf::from(root).join(name))
}

/// A data set is the files whose paths agree up to `separator`. Its JSON has `prefix` before its name.
fn assert_each_equals_its_json(format: &str, separator: char, prefix: &str) {
    let mut sets: BTreeMap<String, Vec<DataFile>> = BTreeMap::new();
    for (path, bytes) in folder(format).0 {
        let name = path.split(separator).next().unwrap().to_owned();
        sets.entry(name).or_default().push(file(&path, bytes));
    }
    assert!(!sets.is_empty(), "{format} holds no data set");

    let graphs = folder("graphs");
    for (name, files) in sets {
        let json = format!("{prefix}{name}.json");
        let (loaded, expected) = (load(&files), load(&[file(&json, graphs.get(&json))]));
        assert_eq!(loaded.graph, expected.graph, "{format}/{name}");
        assert_eq!(loaded.warnings, [], "{format}/{name}");
        let (classes, edges) = (loaded.graph.classes().len(), loaded.graph.edges().len());
        println!("{format}/{name} equals {json}: {classes} classes, {edges} edges");
    }
}

#[test]
#[ignore = "needs the published data: run `scripts/conformance published FOLDER`"]
fn each_xml_and_workbook_pair_gives_the_graph_of_its_json() {
    assert_each_equals_its_json("xml-xlsx", '.', "");
}

#[test]
#[ignore = "needs the published data: run `scripts/conformance published FOLDER`"]
fn each_csv_export_gives_the_graph_of_its_json() {
    assert_each_equals_its_json("csv", '/', "dyn_");
}
