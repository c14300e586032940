//! What further files mean to a project, and when a kept build can stand for files that are opened again.

use std::collections::BTreeMap;

use jarlab_engine::compiling::{COMPILED, Diagnostic, Report};
use jarlab_engine::file_sets::{
    Relation, describe_chosen, dispensable_sources, is_built_alike, parts_around, unused_title,
};
use jarlab_engine::{InputFile, Role};
use jarlab_fixtures::Files;
use jarlab_program::Overlay;

use crate::{RING, SHOP, file, graph_file};

const HALF_A_PAIR: &str = r#"<org><classes><class id="1">A</class><class id="2">B</class></classes>
<relations><relation><from>1</from><to>2</to><type>association</type></relation></relations></org>"#;
const PROFILES: &str = "Test,Calls,Branches,Blocks\nA,1,2,3\nB,4,5,6\n";
const TILL: &str = "package pay; class Till { String prices = \"prices.txt\"; }";

fn shop_jar() -> InputFile {
    file("shop.jar", SHOP.clone())
}

fn relation(kept: &[InputFile], new: &[InputFile]) -> Relation {
    Relation::of(kept, None, new).unwrap()
}

fn objection(kept: &InputFile, new: InputFile) -> Option<String> {
    let unusable = relation(std::slice::from_ref(kept), &[new]).unusable;
    unusable.into_values().next()
}

#[test]
fn a_file_that_a_project_has_no_use_for_is_named_with_the_cause() {
    let (jar, graph, table) = (shop_jar(), graph_file(RING), file("tests.csv", PROFILES));
    let (pdf, half) = (file("notes.pdf", "%PDF"), file("half.xml", HALF_A_PAIR));
    for (kept, new, cause) in [
        (&jar, pdf.clone(), "No class file"),
        (&graph, pdf.clone(), "No class file"),
        (&table, pdf, "No class file"),
        (&jar, file("empty.zip", Files::new().zip()), "empty"),
        (&jar, file("shop.jar", &SHOP[..20]), "damaged"),
        (&jar, half.clone(), "comes from its classes"),
        (&table, half, "workbook"),
        (&jar, graph.clone(), "comes from its classes"),
        (&graph, shop_jar(), "comes from graph.json"),
    ] {
        let start = format!("{} was not added. ", new.path);
        let message = objection(kept, new).expect(&start);
        assert!(message.starts_with(&start), "{message}");
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn code_tables_and_what_the_build_or_the_code_reads_are_added() {
    let (sources, table) = (file("Till.java", TILL), file("tests.csv", PROFILES));
    let data = Files::new().with("words.txt", "one").zip();
    for (kept, new) in [
        (&sources, shop_jar()),
        (&sources, table.clone()),
        (&sources, file("pom.xml", "<project/>")),
        (&sources, file("prices.txt", "3")),
        (&sources, file("words.jar", data)),
        (&table, shop_jar()),
        (&table, graph_file(RING)),
        (&graph_file(RING), table.clone()),
        (&graph_file(RING), graph_file(&[("X", "Y", 1)])),
    ] {
        assert_eq!(objection(kept, new), None);
    }
}

#[test]
fn a_source_is_a_namesake_by_its_file_and_its_package() {
    let zipped = Files::new().with("src/pay/Till.java", TILL).zip();
    let (archive, single) = ([file("shop.zip", zipped)], [file("Till.java", TILL)]);
    assert!(relation(&archive, &single).are_mended_sources);
    let stranger = [file("Till.java", "class Till {}")];
    assert!(!relation(&archive, &stranger).are_mended_sources);
    let mended = [archive.clone(), single.clone()].concat();
    assert!(relation(&mended, &archive).superseded.contains("Till.java"));
    for renewal in [&archive, &[shop_jar()]] {
        assert!(relation(&single, renewal).superseded.contains("Till.java"));
        assert!(relation(&stranger, renewal).superseded.is_empty());
    }
}

#[test]
fn a_library_is_known_by_the_package_that_the_compiler_missed() {
    let supplies = |package: &str| {
        let error = Diagnostic {
            message: format!("package {package} does not exist"),
            ..Diagnostic::default()
        };
        let report = Report {
            errors: vec![error],
            ..Report::default()
        };
        let relation = Relation::of(
            &[file("A.java", "class A {}")],
            Some(&report),
            &[shop_jar()],
        );
        relation.unwrap().supply_library
    };
    assert_eq!(
        ["pay", "pay.Till", "bank"].map(supplies),
        [true, true, false]
    );
}

#[test]
fn the_same_bytes_need_another_build_once_a_source_is_known_to_be_edited_or_is_left_out() {
    let built = Files::new()
        .with("A.java", "class A { int a = 1; }")
        .compile(&["-g"]);
    let folder = |edited: Option<i64>| {
        let source = file("app/src/main/java/A.java", "class A { int a = 2; }");
        let class = file("app/target/classes/A.class", built.get("A.class"));
        let other = file("app/src/test/java/B.java", "class B {}");
        let hour = |it: i64| 1_700_000_000_000 + it * 3_600_000;
        let at = |(file, time): (InputFile, Option<i64>)| InputFile {
            modified: time.filter(|_| edited.is_some()).map(hour),
            ..file
        };
        Vec::from([(source, edited), (class, Some(5)), (other, Some(0))].map(at))
    };
    let compiled = |mut files: Vec<InputFile>, class: &'static str| {
        let overlay = Overlay {
            files: vec![("app/target/classes/A.class".to_owned(), class.into())],
            ..Overlay::default()
        };
        files.push(overlay.pack(COMPILED));
        files
    };
    let none = BTreeMap::new();
    let alike = |kept: &[_], files: &[_]| is_built_alike((kept, &none), (files, &none)).unwrap();
    let (fresh, edited) = (folder(Some(0)), folder(Some(9)));
    assert!(alike(&compiled(fresh.clone(), "1"), &fresh));
    assert!(!alike(&compiled(fresh.clone(), "1"), &edited));
    assert!(alike(&compiled(edited.clone(), "2"), &fresh), "a copy");

    let timeless = compiled(folder(None), "1");
    assert!(!alike(&timeless, &fresh));
    assert!(alike(&timeless, &compiled(fresh.clone(), "1")));
    assert!(!alike(&timeless, &compiled(edited, "2")));

    let without = BTreeMap::from([("app/src/test/java".to_owned(), Role::Ignored)]);
    let kept = compiled(fresh.clone(), "1");
    assert!(!is_built_alike((&kept, &none), (&fresh, &without)).unwrap());
    let parts = dispensable_sources(&fresh, &none).unwrap();
    let blocking = parts_around(&parts, ["app/src/test/java/B.java", ""].into_iter());
    assert_eq!(blocking, ["app/src/test/java"]);
}

#[test]
fn projects_are_told_apart_by_a_number_and_by_their_files() {
    assert_eq!(unused_title("a.zip", &["b.zip"]), "a.zip");
    assert_eq!(unused_title("a.zip", &["a.zip", "a.zip (2)"]), "a.zip (3)");
    let paths = [
        "z.jar",
        "lib/a.jar",
        "lib/b.jar",
        "c.jar",
        "d.jar",
        ".jarlab/compiled.zip",
    ];
    assert_eq!(describe_chosen(paths.into_iter()), "z.jar, lib and 2 more");
}
