//! Damaged and oversized files get a message, never a panic.

use jarlab_order::formats::{self, DataFile};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::fixtures::*;

fn damaged(mut bytes: Vec<u8>, random: &mut Pcg64) -> Vec<u8> {
    const INSERTS: [&str; 12] = [
        "\"",
        "{",
        "}",
        "<",
        ">",
        "&",
        ",",
        "\n",
        "-",
        "é",
        "\0",
        "99999999999",
    ];
    let at = random.random_range(0..bytes.len());
    match random.random_range(0..4) {
        0 => bytes.truncate(at),
        1 => bytes[at] = random.random(),
        2 => drop(bytes.drain(at..bytes.len().min(at + random.random_range(1..20)))),
        _ => drop(bytes.splice(
            at..at,
            INSERTS[random.random_range(0..INSERTS.len())].bytes(),
        )),
    }
    bytes
}

/// Whether the files were refused. A refusal has to name one of them.
fn is_refused(files: &[DataFile]) -> bool {
    let Err(error) = formats::read(files) else {
        return false;
    };
    assert!(
        files
            .iter()
            .any(|file| error.to_string().starts_with(&file.path)),
        "{error}"
    );
    true
}

fn with_edited_part(part: &str, edit: impl Fn(String) -> String) -> [DataFile; 2] {
    let bytes = edited(&workbook(SHEET), |name, bytes| match name.ends_with(part) {
        true => edit(String::from_utf8(bytes).unwrap()).into_bytes(),
        false => bytes,
    });
    [file("shop.txt", XML), file("shop.xlsx", bytes)]
}

#[test]
fn damaged_files_never_panic() {
    let mut random = Pcg64::seed_from_u64(1);
    for clean in [
        vec![file("g.json", JSON)],
        pair(XML, SHEET),
        export(NAMES, KINDS, COUNTS),
    ] {
        let refused = (0..1500).filter(|round| {
            let mut files = clean.clone();
            let bytes = &mut files[round % clean.len()].bytes;
            *bytes = damaged(std::mem::take(bytes), &mut random);
            is_refused(&files)
        });
        assert!(refused.count() > 500);
    }
}

#[test]
fn damage_inside_a_workbook_never_panics() {
    let mut random = Pcg64::seed_from_u64(2);
    let clean = workbook(SHEET);
    let parts = ["sheet1.xml", "sharedStrings.xml", "workbook.xml", ".rels"];
    let refused = parts.iter().cycle().take(400).filter(|part| {
        let bytes = edited(&clean, |name, bytes| {
            if name.ends_with(**part) {
                damaged(bytes, &mut random)
            } else {
                bytes
            }
        });
        is_refused(&[file("shop.txt", XML), file("shop.xlsx", bytes)])
    });
    assert!(refused.count() > 100);
}

#[test]
fn a_sheet_that_spans_the_whole_grid_costs_only_its_cells() {
    let far = r#"<row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t> </t></is></c></row></sheetData>"#;
    assert_is_shop(&with_edited_part("sheet1.xml", |xml| {
        xml.replace("A1:C5", "A1:XFD1048576")
            .replace("</sheetData>", far)
    }));
}

#[test]
fn a_workbook_that_inflates_hugely_is_refused() {
    let limit = "shop.xlsx: Unpacked, the workbook is over the limit of 64 MB";
    assert_refused(
        &with_edited_part("sheet1.xml", |xml| xml + &" ".repeat(65 << 20)),
        limit,
    );

    let one_long_string = format!(
        "{SHEET}{}",
        format!("\n{}", "x".repeat(32_000)).repeat(2200)
    );
    assert_refused(&pair(XML, &one_long_string), limit);
}

#[test]
fn deep_nesting_overflows_no_stack() {
    let json = JSON.replace(
        "\"dynamic\"",
        &format!("{}{}", "[".repeat(200_000), "]".repeat(200_000)),
    );
    assert_refused(&[file("g.json", json)], "g.json, line 6: “[[[");
    let xml = XML.replace("dynamic", &"<a>".repeat(200_000));
    assert_refused(
        &pair(&xml, SHEET),
        "shop.txt, line 12: Elements nest beyond the limit of 64 levels",
    );
}

#[test]
fn oversized_text_is_refused() {
    let mut json = JSON.as_bytes().to_vec();
    json.resize(129 << 20, b' ');
    assert_refused(
        &[DataFile {
            path: "g.json".into(),
            bytes: json,
        }],
        "g.json: The file is over the limit of 128 MB",
    );
    let kinds = format!("{KINDS}{}", ",".repeat(4_000_000));
    assert_refused(
        &export(NAMES, &kinds, COUNTS),
        "kinds.csv, line 10: This is over the limit of 4000000 cells",
    );
}
