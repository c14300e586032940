use jarlab_fixtures::{Files, patched};
use jarlab_program::{PartId, Role};
use zip::write::SimpleFileOptions;

use crate::*;

const MANIFEST: &str = "META-INF/MANIFEST.MF";
const SCRIPT: &[u8] = b"#!/bin/sh\nexec java -jar \"$0\"\n";

fn renamed(files: &Files, rename: impl Fn(&str) -> String) -> Files {
    Files(
        files
            .0
            .iter()
            .map(|(path, bytes)| (rename(path), bytes.clone()))
            .collect(),
    )
}

#[test]
fn every_packaging_gives_the_same_classes() {
    let under = |prefix| Files::new().with_tree(prefix, &shop());
    let zip64 = shop().zip_with(SimpleFileOptions::default().large_file(true));
    for dropped in [
        file("shop.jar", shop().zip()),
        file("SHOP.JAR", shop().zip_stored()),
        file("download", shop().zip()),
        file("shop.jar", &zip64),
        file("shop.jar", [SCRIPT, &zip64].concat()),
        file("shop", [SCRIPT, &shop().zip()].concat()),
        file(
            "shop.jmod",
            [b"JM\x01\x00", &under("classes/").zip()[..]].concat(),
        ),
        file("shop.war", under("WEB-INF/classes/").zip()),
        file("shop.zip", file("inner/shop.jar", shop().zip()).zip()),
        file("shop.aar", file("classes.jar", shop().zip()).zip()),
        file(
            "shop.zip",
            renamed(&under("./out/"), |path| path.replace('/', "\\")).zip(),
        ),
        file("shop.zip", renamed(&shop(), str::to_uppercase).zip()),
        under("some/folder/"),
        renamed(&shop(), |path| path.replace("shop/", "")),
    ] {
        assert_is_the_shop(&open(&dropped));
    }
}

#[test]
fn more_entries_than_plain_zip_allows_open_behind_a_script() {
    let padded = (0..66_000).fold(shop(), |files, index| {
        files.with(&format!("{index}.txt"), "")
    });
    assert_is_the_shop(&open(&file(
        "shop.jar",
        [SCRIPT, &padded.zip_stored()].concat(),
    )));
}

#[test]
fn a_name_that_is_not_utf8_opens() {
    let jar = shop().with("menu-cafe.txt", "").zip();
    assert_is_the_shop(&open(&file("shop.jar", patched(&jar, b"cafe", b"caf\xE9"))));
}

#[test]
fn a_class_is_named_by_its_content_and_not_its_path() {
    let jar = classes(&["shop/Cart.", "shop/Cart$"])
        .with("wrong/place/Other.class", CLASSES.get("shop/Item.class"));
    let program = open(&file("shop.jar", jar.zip()));
    assert_is_the_shop(&program);
    assert_eq!(parts(&program), ["application shop.jar"]);
}

#[test]
fn descriptors_and_litter_give_no_class_and_no_warning() {
    let module = file("module-info.java", "module shop {}").compile(&[]);
    let zip = shop()
        .with_tree("", &module)
        .with("__MACOSX/shop/._Cart.class", "resource fork")
        .with("shop/._Item.class", "resource fork")
        .with(".git/objects/old.jar", "not a JAR");
    assert_is_the_shop(&open(&file("shop.zip", zip.zip())));
}

#[test]
fn spring_boot_has_an_application_libraries_and_no_loader() {
    for (name, top) in [("shop.jar", "BOOT-INF"), ("shop.war", "WEB-INF")] {
        let archive = classes(&["org/springframework"])
            .with(
                MANIFEST,
                "Main-Class: org.springframework.boot.loader.JarLauncher\r\n",
            )
            .with_tree(&format!("{top}/classes/"), &shop())
            .with(&format!("{top}/lib/rare.jar"), classes(&["net/rare"]).zip());
        let program = open(&file(name, [SCRIPT, &archive.zip_stored()].concat()));
        assert_is_the_shop(&program);
        assert_eq!(
            parts(&program),
            [
                format!("application {name}!/{top}/classes"),
                format!("library {name}!/{top}/lib/rare.jar")
            ]
        );
    }
}

#[test]
fn a_library_is_neither_read_nor_copied_until_it_becomes_the_application() {
    let library = classes(&["net/rare"]).with("net/rare/Broken.class", "junk");
    let jar =
        file("BOOT-INF/lib/rare.jar", library.zip_stored()).with_tree("BOOT-INF/classes/", &shop());
    let dropped = inputs(&file("shop.jar", jar.zip_stored()), None);
    let mut program = Program::open(&dropped).unwrap();
    assert_is_the_shop(&program);

    let inferred = program.parts()[1].clone();
    program.set_role(PartId(1), Role::Application);
    let widget = program.application_class(0);
    assert_eq!(widget.name(), "net/rare/Widget");
    assert!(
        dropped[0]
            .bytes
            .as_ptr_range()
            .contains(&widget.read().unwrap().as_ptr())
    );
    assert_eq!(
        program.warnings()[0].place,
        "shop.jar!/BOOT-INF/lib/rare.jar!/net/rare/Broken.class"
    );

    program.set_role(PartId(1), Role::Library);
    assert_eq!(application(&program), SHOP);
    assert_eq!(program.parts()[1].reason, inferred.reason);
}

#[test]
fn a_multi_release_jar_is_read_as_java_25_reads_it() {
    let versions = shop()
        .with("META-INF/versions/21/shop/Cart.class", cart("v--21"))
        .with("META-INF/versions/9/shop/Cart.class", cart("v---9"))
        .with("META-INF/versions/99/shop/Cart.class", cart("v--99"));
    for (manifest, used) in [
        (
            "Manifest-Version: 1.0\r\nmulti-release: TR\r\n UE\r\n",
            "META-INF/versions/21/shop/Cart.class",
        ),
        (
            "Manifest-Version: 1.0\n\nName: shop/\nMulti-Release: true\n",
            "shop/Cart.class",
        ),
    ] {
        let program = open(&file(
            "shop.jar",
            versions.clone().with(MANIFEST, manifest).zip(),
        ));
        assert_is_the_shop(&program);
        assert_eq!(
            program.application_class(0).place(),
            format!("shop.jar!/{used}")
        );
    }
}

#[test]
fn the_first_of_two_different_classes_wins_and_both_are_named() {
    let other = file("shop/Cart.class", cart("other"));
    let mut program = open(&file("new.jar", shop().zip()).with("old.jar", other.zip()));
    assert_eq!(application(&program), SHOP);
    assert_eq!(
        program.application_class(0).place(),
        "new.jar!/shop/Cart.class"
    );
    let [warning] = program.warnings() else {
        panic!("{:?}", program.warnings())
    };
    assert_eq!(warning.place, "old.jar!/shop/Cart.class");
    assert!(warning.message.contains("new.jar!/shop/Cart.class"));

    program.set_role(PartId(1), Role::Ignored);
    assert_is_the_shop(&program);
}

#[test]
fn the_first_of_two_entries_of_one_name_wins() {
    let jar = shop().with("shop/Kart.class", cart("other")).zip();
    let program = open(&file("shop.jar", patched(&jar, b"Kart", b"Cart")));
    assert_eq!(
        program.application_class(0).read().unwrap(),
        CLASSES.get("shop/Cart.class")
    );
    assert_eq!(program.warnings().len(), 1);
}

#[test]
fn identical_copies_merge_quietly() {
    let program = open(&file("shop.jar", shop().zip()).with("shop.jar", shop().zip_stored()));
    assert_is_the_shop(&program);
    assert_eq!(
        parts(&program),
        ["application shop.jar", "ignored shop.jar (2)"]
    );
}

#[test]
fn a_newer_class_file_is_read_with_a_warning() {
    let mut item = CLASSES.get("shop/Item.class").to_vec();
    item[7] = 99;
    let program = open(&file("Item.class", item));
    assert_eq!(application(&program), ["shop/Item"]);
    assert!(program.warnings()[0].message.contains("Java 55"));
}

#[test]
fn a_newer_class_file_with_an_unknown_constant_is_not_called_damaged() {
    let mut item = CLASSES.get("shop/Item.class").to_vec();
    let (major_version, first_tag) = (7, 10);
    (item[major_version], item[first_tag]) = (99, 42);
    let explanation = open(&file("Item.class", item)).explain_no_classes();
    assert!(explanation.contains("is for Java 55"), "{explanation}");
}

#[test]
fn data_files_are_documents_and_a_workbook_is_one() {
    let workbook = file("[Content_Types].xml", "")
        .with("xl/workbook.xml", "")
        .zip();
    let zipped = file("atm/ATM.xlsx", &workbook).with("atm/ATM.txt", "<graph/>");
    let program = open(
        &file("data.zip", zipped.zip())
            .with("book", &workbook)
            .with("graph.json", "{}"),
    );
    let documents: Vec<_> = program
        .documents()
        .map(|it| (it.path(), it.read().unwrap().to_vec()))
        .collect();
    let expected = file("book", &workbook)
        .with("graph.json", "{}")
        .with_tree("data.zip!/", &zipped);
    assert_eq!(documents, expected.0);
    assert!(!program.has_classes());
}
