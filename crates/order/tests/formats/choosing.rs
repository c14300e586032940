use jarlab_order::formats::{self, DataFile, may_be_graph_file};

use crate::fixtures::*;

fn unrelated() -> Vec<DataFile> {
    vec![
        file("README.md", "# Shop\nClasses, edges, from, to."),
        file("pom.xml", "<project><org><classes/></org></project>"),
        file("report.json", r#"{"classes": [{"name": "A"}], "cost": 0}"#),
        file("staff.csv", "id,name\n1,Sales\n2,Stores\n"),
        file("budget.xlsx", workbook("Year|Sum\n2020|7")),
        file("__MACOSX/._g.json", JSON.replace("Till", "Desk")),
        file("empty.csv", ""),
    ]
}

fn each_format() -> [Vec<DataFile>; 3] {
    [
        vec![file("g.json", JSON)],
        pair(XML, SHEET),
        export(NAMES, KINDS, COUNTS),
    ]
}

#[test]
fn unrelated_files_are_no_graph_and_disturb_none() {
    assert!(formats::read(&unrelated()).unwrap().is_none());
    for files in each_format() {
        assert_is_shop(&[unrelated(), files].concat());
    }
}

#[test]
fn names_and_order_of_files_do_not_matter() {
    for files in each_format() {
        let renamed: Vec<_> = files
            .iter()
            .rev()
            .map(|data| file("data.bin", &data.bytes))
            .collect();
        assert!(
            renamed.iter().all(|data| may_be_graph_file(
                &data.path,
                &data.bytes[..data.bytes.len().min(4096)]
            ))
        );
        assert_is_shop(&renamed);
    }
}

#[test]
fn ordinary_resources_are_turned_down_at_a_glance() {
    let jar = [&b"PK\x03\x04"[..], &[0; 26], b"META-INF/MANIFEST.MF"].concat();
    for head in [
        &jar[..],
        b"{\"name\": 1}",
        b"<project/>",
        b"a,b\n1,2",
        b"\xca\xfe\xba\xbe",
        b"",
    ] {
        assert!(!may_be_graph_file("graph.json", head));
    }
}

#[test]
fn one_graph_given_twice_is_one_graph() {
    assert_is_shop(
        &[
            pair(XML, SHEET),
            vec![file("copy.txt", XML), file("g.json", JSON)],
        ]
        .concat(),
    );
}

#[test]
fn different_graphs_at_once_are_refused() {
    let other = file("h.json", JSON.replace("Till", "Desk"));
    assert_refused(
        &[file("g.json", JSON), other],
        "h.json: This file and g.json hold different graphs",
    );
    let other = file("other.txt", XML.replace("inherit", "association"));
    assert_refused(
        &[pair(XML, SHEET), vec![other]].concat(),
        "other.txt: This file and shop.txt hold different graphs",
    );
}

#[test]
fn an_unreadable_file_beside_a_whole_graph_is_a_warning() {
    let loaded = load(&[
        file("old.xlsx", &workbook(SHEET)[..200]),
        file("g.json", JSON),
    ]);
    assert_eq!(loaded.graph, shop());
    assert!(
        loaded.warnings[0]
            .to_string()
            .starts_with("old.xlsx: This file was left out. The workbook cannot be read")
    );
}

#[test]
fn an_unrelated_file_that_is_not_utf_8_is_a_warning() {
    for stray in [
        file("staff.csv", b"id,name\n1,M\xfcller"),
        file("style.json", b"{\"classes\": [\"gr\xfcn\"]}"),
    ] {
        for files in each_format() {
            let loaded = load(&[vec![stray.clone()], files].concat());
            assert_eq!(loaded.graph, shop());
            assert!(loaded.warnings[0].place.starts_with(&stray.path));
        }
    }
}
