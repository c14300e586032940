use jarlab_fixtures::patched;
use jarlab_order::graph::Kind::*;

use crate::*;

const TOP_LEVEL: [&str; 4] = ["Base", "Outer", "Outer$Stranger", "Visitor"];

#[test]
fn nested_classes_fold_by_their_attributes_and_not_by_their_names() {
    for nesting in Analysed::both("nesting/", &Options::default()) {
        assert_eq!(nesting.names(), TOP_LEVEL);
        assert_eq!(nesting.edge("Outer", "Base"), Some((Association, 0, 1)));
        assert_eq!(
            nesting.evidence("Visitor", "Outer").methods,
            ["Outer.Member.Deeper(int)"]
        );
    }
}

#[test]
fn a_switch_keeps_them_apart() {
    for nesting in Analysed::both("nesting/", &unfolded()) {
        assert_eq!(nesting.names().len(), 8);
        assert_eq!(
            nesting.edge("Outer$Member", "Base"),
            Some((Inheritance, 0, 1))
        );
        assert_eq!(
            nesting.edge("Outer$Member$Deeper", "Outer$Member"),
            Some((Association, 0, 0))
        );
    }
}

#[test]
fn local_classes_from_before_java_5_fold_without_an_enclosing_method() {
    let mut classes = OLD.only(|path| path.starts_with("nesting/"));
    for (_, bytes) in classes.0.iter_mut().filter(|(path, _)| path.contains("$1")) {
        *bytes = patched(bytes, b"EnclosingMethod", b"UnknownToAnyJvm");
    }
    assert_eq!(
        Analysed::new(&classes, &Options::default()).names(),
        TOP_LEVEL
    );
}

#[test]
fn a_nested_class_without_its_outer_class_stands_alone() {
    let classes = NEW.only(|path| path.starts_with("nesting/Outer$Member"));
    assert_eq!(
        Analysed::new(&classes, &Options::default()).names(),
        ["Outer$Member"]
    );
}

#[test]
fn an_excluded_package_is_still_listed() {
    let classes = NEW.only(|path| path.starts_with("nesting/") || path.starts_with("heirs/"));
    let options = Options {
        excluded_packages: ["heirs".to_owned()].into(),
        ..Options::default()
    };
    let analysed = Analysed::new(&classes, &options);
    assert_eq!(analysed.names(), TOP_LEVEL);
    assert_eq!(
        analysed.extraction.packages,
        [("heirs".to_owned(), 5), ("nesting".to_owned(), 4)]
    );
}
