//! One small graph, in every format.

use std::io::{Cursor, Read, Write};

use jarlab_order::formats::{self, DataFile, GraphFile};
use jarlab_order::graph::{Class, ClassId, Edge, Graph, Kind};

pub fn graph(names: &[&str], edges: &[(u32, u32, Kind, u32, u32)]) -> Graph {
    let classes = names.iter().map(|name| Class {
        name: name.to_string(),
        members: None,
    });
    let edges = edges
        .iter()
        .map(|&(from, to, kind, attributes, methods)| Edge {
            from: ClassId(from),
            to: ClassId(to),
            kind,
            attributes,
            methods,
        });
    Graph::new(classes.collect(), edges.collect())
}

pub fn shop() -> Graph {
    graph(
        &["shop.Till", "shop.Cart", "shop.Item", "shop.Gift"],
        &[
            (0, 1, Kind::Association, 1, 3),
            (1, 0, Kind::Association, 0, 0),
            (1, 2, Kind::Aggregation, 2, 1),
            (1, 3, Kind::Dynamic, 2, 1),
            (3, 2, Kind::Inheritance, 0, 1),
        ],
    )
}

pub const JSON: &str = r#"{"classes": ["shop.Till", "shop.Cart", "shop.Item", "shop.Gift"],
"edges": [
{"from": 0, "to": 1, "kind": "association", "attributes": 1, "methods": 3},
{"from": 1, "to": 0, "kind": "association"},
{"from": 1, "to": 2, "kind": "aggregation", "attributes": 2, "methods": 1},
{"from": 1, "to": 3, "kind": "dynamic", "attributes": 2, "methods": 1},
{"from": 3, "to": 2, "kind": "inheritance", "methods": 1}
]}"#;

pub const XML: &str = r#"<org>
- <classes>
  <class id="1">shop.Till</class>
  <class id="2">shop.Cart</class>
  <class id="3">shop.Item</class>
  <class id="4">shop.Gift</class>
  </classes>
- <relations>
- <relation><from>1</from> <to>2</to> <type>association</type></relation>
- <relation><from>2</from> <to>1</to> <type>Association</type></relation>
- <relation><from>2</from> <to>3</to> <type>AGGREGATION</type></relation>
- <relation><from>2</from> <to>4</to> <type>dynamic</type></relation>
- <relation><from>4</from> <to>3</to> <type>inherit</type></relation>
  </relations>
</org>"#;

/// A sheet's rows, with `|` between the cells.
pub const SHEET: &str = r#"Name|attrDeps|methodDeps
shop.Till|{"attrDeps":{"shop.Cart":1}}|{"methodDeps":{"shop.Cart":3}}
shop.Cart|{attrDeps:{shop.Item:2,shop.Gift:2}}|{methodDeps:{shop.Item:1,shop.Gift:1}}
shop.Item|null|
shop.Gift||{"methodDeps":{"shop.Item":1}}"#;

pub const NAMES: &str = "Id,Name\n2,shop.Item\n0,shop.Till\n3,shop.Gift\n1,shop.Cart\n";
pub const KINDS: &str = "From,To,Type,Stype\n3,2,3,I\n0,1,1,As\n1,2,1,As\n1,2,2,Ag\n1,2,4,Dy\n1,0,1,As\n1,3,4,Dy\n0,3,0,\n";
pub const COUNTS: &str = r#"Id,Name,Set_of_Attrdeps,Set_of_Methoddeps
1,shop.Cart,"{attrDeps:{shop.Item:2,shop.Gift:2}}","{methodDeps:{shop.Item:1,shop.Gift:1}}"
0,shop.Till,{attrDeps:{shop.Cart:1}},{methodDeps:{shop.Cart:3}}
2,shop.Item,null,null
3,shop.Gift,null,{methodDeps:{shop.Item:1}}
"#;
pub const COUPLING: &str = "From,To,Couple_value\n0,0,0.0\n0,1,0.75\n";
pub const IMPORTANCE: &str = "Id,Importance\n0,0.5\n1,-0.25\n";

pub fn file(path: &str, bytes: impl AsRef<[u8]>) -> DataFile {
    DataFile {
        path: path.to_owned(),
        bytes: bytes.as_ref().to_vec(),
    }
}

/// A form feed starts a new sheet.
pub fn workbook(sheets: &str) -> Vec<u8> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for rows in sheets.split('\x0c') {
        let sheet = workbook.add_worksheet();
        for (row, line) in (0..).zip(rows.lines()) {
            for (column, cell) in (0..).zip(line.split('|')) {
                sheet.write_string(row, column, cell).unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

/// The workbook with the XML of some of its parts changed.
pub fn edited(workbook: &[u8], mut edit: impl FnMut(&str, Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let mut archive = zip::ZipArchive::new(Cursor::new(workbook)).unwrap();
    let mut copy = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).unwrap();
        let name = part.name().unwrap().into_owned();
        let mut bytes = Vec::new();
        part.read_to_end(&mut bytes).unwrap();
        copy.start_file(&name, zip::write::SimpleFileOptions::default())
            .unwrap();
        copy.write_all(&edit(&name, bytes)).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

pub fn pair(xml: &str, sheet: &str) -> Vec<DataFile> {
    vec![file("shop.txt", xml), file("shop.xlsx", workbook(sheet))]
}

pub fn export(names: &str, kinds: &str, counts: &str) -> Vec<DataFile> {
    vec![
        file("names.csv", names),
        file("kinds.csv", kinds),
        file("counts.csv", counts),
    ]
}

#[track_caller]
pub fn load(files: &[DataFile]) -> GraphFile {
    formats::read(files).unwrap().expect("a graph")
}

#[track_caller]
pub fn assert_is_shop(files: &[DataFile]) {
    let loaded = load(files);
    assert_eq!(loaded.graph, shop());
    assert_eq!(loaded.warnings, []);
}

#[track_caller]
pub fn assert_refused(files: &[DataFile], beginning: &str) {
    let message = formats::read(files).unwrap_err().to_string();
    assert!(message.starts_with(beginning), "{message}");
}
