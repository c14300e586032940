use bytes::Bytes;
use jarlab_fixtures::Files;
use jarlab_program::limits::*;

use crate::*;

fn nested(depth: usize) -> Files {
    (0..depth).fold(shop(), |inner, _| file("a.zip", inner.zip()))
}

/// An archive whose one entry states that it unpacks to `size`, and is long enough to do so.
fn stating(path: &str, size: u64) -> Vec<u8> {
    let mut zip = file(path, vec![0; size as usize / 1000]).zip_stored();
    let directory = zip.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    let deflate = 8;
    zip[directory + 10] = deflate;
    zip[directory + 24..][..4].copy_from_slice(&(size as u32).to_le_bytes());
    zip
}

#[track_caller]
fn assert_refused(dropped: &Files, limit: &str) {
    let message = try_open(dropped).unwrap_err().to_string();
    assert!(message.contains(limit), "{message}");
}

#[test]
fn nesting_is_refused_past_the_limit() {
    assert_is_the_shop(&open(&nested(MAX_NESTING)));
    assert_refused(&nested(MAX_NESTING + 1), "limit of 8 archives");
}

#[test]
fn a_bomb_is_refused_before_it_is_inflated() {
    assert_refused(
        &file("bomb.zip", stating("zeros", 1 << 30)),
        "limit of 256 MB",
    );
    assert_refused(
        &file("bomb.jar", stating("A.class", MAX_CLASS_BYTES + 1)),
        "limit of 32 MB",
    );
}

#[test]
fn a_bomb_of_many_small_archives_is_refused() {
    let inner = stating("zeros", 10 << 20);
    let copies = (0..100).fold(Files::new(), |files, index| {
        files.with(&format!("{index}.zip"), &inner)
    });
    assert_refused(&file("bomb.zip", copies.zip()), "zip bomb");
}

#[test]
fn an_entry_that_understates_its_size_is_damaged() {
    let mut jar = file("A.class", vec![0; 1 << 20]).zip();
    let directory = jar.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    jar[directory + 24..][..4].copy_from_slice(&100_u32.to_le_bytes());
    assert!(
        open(&file("a.jar", jar)).warnings()[0]
            .message
            .contains("damaged")
    );
}

#[test]
fn a_large_document_is_listed_but_not_read() {
    let program = open(&file(
        "data.zip",
        stating("graph.json", MAX_DOCUMENT_BYTES + 1),
    ));
    let warning = program.documents().next().unwrap().read().unwrap_err();
    assert!(warning.message.contains("limit of 128 MB"));
}

#[test]
fn too_many_bytes_or_files_are_refused() {
    let copies = |bytes: Bytes, count| vec![InputFile::new("a/.DS_Store", bytes); count];
    let large = Program::open(&copies(vec![0; 1 << 20].into(), 1025));
    assert!(large.unwrap_err().to_string().contains("limit of 1024 MB"));

    let mut many = copies(Bytes::new(), MAX_ENTRIES - 2);
    many.extend(inputs(&file("shop.jar", shop().zip()), None));
    let place = "shop.jar".to_owned();
    assert_eq!(
        Program::open(&many).unwrap_err(),
        OpenError::TooManyEntries { place }
    );
}
