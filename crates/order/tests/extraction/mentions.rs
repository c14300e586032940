use jarlab_order::graph::Kind::*;

use crate::*;

#[test]
fn each_way_of_using_a_class_gives_an_edge_with_its_member_and_line() {
    #[rustfmt::skip]
    let cases = [
        ("ByReference", "B", (0, 1), "method reference | f() | 26 | B.m()"),
        ("ByCast", "B", (0, 0), "cast | f(Object) | 27 | B"),
        ("ByCatch", "B", (0, 0), "catch | f(Runnable) | 28 | B"),
        ("ByLiteral", "B", (0, 0), "class literal | f() | 29 | B"),
        ("ByTypeArgument", "B", (1, 0), "parameter type | f(List) | 30 | List<B>"),
        ("ByLocal", "B", (0, 0), "local variable | f() | 31 | List<B> all"),
        ("ByAnnotation", "Mark", (0, 0), "annotation | f() | 32 | Mark"),
        ("ByAnnotationValue", "B", (0, 0), "annotation | f() | 33 | B"),
        ("ByParameterAnnotation", "Mark", (0, 0), "annotation | f(int) | 34 | Mark"),
        ("ByTypeAnnotation", "Typed", (0, 0), "annotation | f() | 35 | Typed"),
        ("ByThrows", "B", (0, 0), "throws | f() | 36 | B"),
        ("ByInstanceOf", "B", (0, 0), "instanceof | f(Object) | 37 | B"),
        ("ByArray", "B", (0, 0), "new array | f() | 38 | B[][]"),
        ("ByUsedSignature", "B", (0, 0), "signature of a used member | f() | 39 | Source.next()"),
        ("ByLambda", "B", (0, 1), "call | a lambda in f | 40 | B.m()"),
        ("ByBound", "B", (0, 0), "type argument or bound |  |  | B"),
        ("ByConstant", "B", (0, 0), "constant pool |  |  | B"),
        ("ByOldLiteral", "B", (0, 0), "class literal | f() | 46 | B"),
    ];
    for uses in Analysed::both("uses/", &Options::default()) {
        for (from, to, (attributes, methods), mention) in cases {
            assert_eq!(
                uses.edge(from, to),
                Some((Association, attributes, methods)),
                "{from}"
            );
            assert_eq!(uses.mentions(from, to), [mention]);
        }
        assert_eq!(uses.edge("ByCast", "Source"), None);
        assert_eq!(uses.evidence("ByCast", "Source"), Evidence::default());
    }
}

#[test]
fn records_sealed_types_and_pattern_switches_are_read() {
    let modern = Analysed::new(
        &NEW.only(|path| path.starts_with("modern/")),
        &Options::default(),
    );
    assert_eq!(
        modern.mentions("Shape", "Circle"),
        ["permits |  |  | Circle"]
    );
    assert_eq!(
        modern.mentions("Circle", "Unit"),
        ["annotation |  |  | Unit"]
    );
    assert_eq!(modern.edge("Circle", "Shape"), Some((Inheritance, 0, 0)));
    assert_eq!(modern.evidence("Area", "Circle").methods, ["int radius()"]);
    assert!(
        modern
            .mentions("Area", "Square")
            .contains(&"instanceof | of(Shape) | 17 | Square".into())
    );
}

#[test]
fn classes_without_debug_tables_have_members_but_no_lines() {
    let source = "class B { void 𝒳() {} } class A { void f(B it) { it.𝒳(); } }";
    let bare = Analysed::new(
        &Files::new().with("A.java", source).compile(&["-g:none"]),
        &Options::default(),
    );
    assert_eq!(
        bare.mentions("A", "B"),
        ["parameter type | f(B) |  | B", "call | f(B) |  | B.𝒳()"]
    );
}
