//! Names as Windows and macOS write them, and folders with nothing in them.

use std::io::{Cursor, Write};

use jarlab_fixtures::{Files, patched};
use jarlab_program::{GATHERED, NAMES_AS_WRITTEN};
use zip::ZipWriter;
use zip::write::{FullFileOptions, SimpleFileOptions};

use crate::{assert_is_the_shop, classes, file, open, parts, shop};

/// An ASCII name is written without the flag for UTF-8, so its bytes are put in afterwards.
fn unflagged(name: &[u8], options: FullFileOptions) -> Vec<u8> {
    let stand_in = "x".repeat(name.len());
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(&stand_in, options).unwrap();
    zip.write_all(b"text").unwrap();
    let mut bytes = zip.finish().unwrap().into_inner();
    while let Some(at) = bytes
        .windows(name.len())
        .position(|it| it == stand_in.as_bytes())
    {
        bytes[at..at + name.len()].copy_from_slice(name);
    }
    bytes
}

fn on_disk(files: &Files) -> Vec<String> {
    let paths = open(files).deploy().files.into_iter().map(|it| it.0);
    let within = paths.filter_map(|it| Some(it.strip_prefix("/project/p.zip.d/")?.to_owned()));
    within.collect()
}

#[test]
fn a_name_is_the_same_however_its_archive_spells_it() {
    let archives = [
        unflagged(b"Pr\x81fung.txt", Default::default()),
        unflagged("Prüfung.txt".as_bytes(), Default::default()),
        unflagged("Pru\u{308}fung.txt".as_bytes(), Default::default()),
        file("Pru\u{308}fung.txt", "").zip(),
    ];
    for archive in archives {
        assert_eq!(on_disk(&file("p.zip", archive)), ["Prüfung.txt"]);
    }
}

#[test]
fn the_unicode_path_field_goes_before_a_name_in_an_unknown_code_page() {
    let name = b"\xe2\xa5\xe1\xe2.txt";
    let mut checksum = flate2::Crc::new();
    checksum.update(name);
    let field = [
        &[1][..],
        &checksum.sum().to_le_bytes(),
        "тест.txt".as_bytes(),
    ]
    .concat();
    let mut options = FullFileOptions::default();
    // The writer takes no field of an id that it knows.
    options.add_extra_field(0xcafd, &field, true).unwrap();
    let archive = patched(&unflagged(name, options), &[0xfd, 0xca], &[0x75, 0x70]);
    assert_eq!(on_disk(&file("p.zip", archive)), ["тест.txt"]);
}

#[test]
fn two_files_that_differ_only_in_their_spelling_both_stay() {
    let names = ["u\u{308}.txt", "ü.txt"];
    let archive = file(names[0], "one").with(names[1], "two").zip();
    assert_eq!(on_disk(&file("p.zip", archive)), names);
}

#[test]
fn a_project_that_was_kept_with_names_as_written_keeps_them() {
    let kept = |archive| on_disk(&file("p.zip", archive).with(NAMES_AS_WRITTEN, ""));
    assert_eq!(kept(file("u\u{308}.txt", "").zip()), ["u\u{308}.txt"]);
    assert_eq!(
        kept(unflagged(b"Pr\x81fung.txt", Default::default())),
        ["Pr\u{fffd}fung.txt"]
    );
}

#[test]
fn empty_folders_are_on_the_tests_disk_and_are_no_files() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for folder in ["out", ".git/refs"] {
        zip.add_directory(folder, SimpleFileOptions::default())
            .unwrap();
    }
    zip.start_file("shop.jar", SimpleFileOptions::default())
        .unwrap();
    zip.write_all(&shop().zip()).unwrap();
    let program = open(&file("p.zip", zip.finish().unwrap().into_inner()).with("p/logs/", ""));
    assert_is_the_shop(&program);
    assert_eq!(program.documents().count(), 0);
    assert_eq!(
        program.deploy().folders,
        ["/project/p/logs", "/project/p.zip.d/out"]
    );
}

#[test]
fn gathered_jars_are_libraries_without_a_stated_role_and_bring_no_sources() {
    let jar = classes(&["billing/"])
        .with("billing/Invoice.java", "")
        .zip();
    let program =
        open(&file("shop.jar", shop().zip()).with(GATHERED, file("a/b/1/b-1.jar", jar).zip()));
    assert_eq!(
        parts(&program),
        [
            "application shop.jar".to_owned(),
            format!("library {GATHERED}!/a/b/1/b-1.jar")
        ]
    );
    assert!(
        program
            .deploy()
            .files
            .iter()
            .all(|it| !it.0.contains(GATHERED))
    );
}

#[test]
fn a_sources_package_is_found_past_comments_and_annotations() {
    for (source, folder) in [
        ("// package x;\n@A({B.class}) package a. /* c */ b;", "a/b/"),
        ("package a.b\nimport c.D;", "a/b/"),
        ("class A { String s = \"package x;\"; }", ""),
        ("package", ""),
    ] {
        assert_eq!(jarlab_program::java_text::declared_package(source), folder);
    }
}
