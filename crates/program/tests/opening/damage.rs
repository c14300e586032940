use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::*;

#[test]
fn one_damaged_class_or_inner_archive_leaves_the_rest() {
    let invoice = CLASSES.get("billing/Invoice.class");
    let inner = shop().with("billing/Invoice.class", &invoice[..invoice.len() / 2]);
    let rare = classes(&["net/rare"]).zip();
    let outer = file("shop.jar", inner.zip()).with("lib/rare.jar", &rare[..rare.len() - 30]);
    let program = open(&file("all.zip", outer.zip()));
    assert_eq!(application(&program), SHOP);
    let places: Vec<_> = program
        .warnings()
        .iter()
        .map(|it| it.place.as_str())
        .collect();
    assert_eq!(
        places,
        [
            "all.zip!/lib/rare.jar",
            "all.zip!/shop.jar!/billing/Invoice.class"
        ]
    );
}

#[test]
fn a_changed_byte_is_caught_by_the_checksum() {
    let program = open(&file(
        "shop.jar",
        patched(&shop().zip_stored(), b"first", b"f1rst"),
    ));
    assert_eq!(application(&program), SHOP[1..]);
    assert_eq!(program.warnings()[0].place, "shop.jar!/shop/Cart.class");
}

fn boot_jar() -> Vec<u8> {
    file("META-INF/MANIFEST.MF", "Multi-Release: true\n")
        .with_tree("BOOT-INF/classes/", &shop())
        .with("BOOT-INF/lib/rare.jar", classes(&["net/rare"]).zip())
        .zip_stored()
}

#[test]
fn a_truncated_archive_is_reported_and_never_taken_for_a_jar_within_it() {
    let jar = boot_jar();
    for length in 0..jar.len() {
        let program = open(&file("shop.jar", &jar[..length]));
        assert!(!program.has_classes(), "at {length} bytes");
        assert_eq!(program.warnings()[0].place, "shop.jar");
    }
}

#[test]
fn corrupted_archives_load_or_say_why_not() {
    let mut random = Pcg64::seed_from_u64(1);
    let zip64 = shop().zip_with(zip::write::SimpleFileOptions::default().large_file(true));
    for jar in [boot_jar(), shop().zip(), zip64] {
        for _ in 0..3000 {
            let mut damaged = jar.clone();
            for _ in 0..random.random_range(1..6) {
                let byte = [0, 0xFF, random.random()][random.random_range(0..3)];
                damaged[random.random_range(0..jar.len())] = byte;
            }
            if let Ok(program) = try_open(&file("shop.jar", damaged)) {
                assert!(program.application_classes().all(|it| it.read().is_ok()));
                assert!(program.has_classes() || !program.explain_no_classes().is_empty());
            }
        }
    }
}

#[test]
fn a_well_known_library_opens_beside_a_damaged_class_of_another_package() {
    let jar = classes(&["com/google/"]).with("net/rare/Widget.class", "cut short");
    let program = open(&file("collections.jar", jar.zip()));
    assert_eq!(application(&program).len(), 3);
    assert_eq!(
        program.warnings()[0].place,
        "collections.jar!/net/rare/Widget.class"
    );
}
