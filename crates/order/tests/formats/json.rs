use crate::fixtures::*;

#[test]
fn a_missing_count_is_zero_and_nothing_else_is_assumed() {
    assert_is_shop(&[file("g.json", JSON)]);
    assert_eq!(load(&[file("g.json", JSON)]).weighting, None);
}

#[test]
fn json_as_people_save_it_gives_the_same_graph() {
    for text in [
        format!("\u{feff}\n{}", JSON.replace('\n', "\r\n")),
        JSON.replace("\"from\"", "\"From\"")
            .replace("classes", "Classes"),
        JSON.replace("\"dynamic\"", "\" DYNAMIC \"")
            .replace("shop.Till", " shop.Till "),
        JSON.replace("\"dynamic\"", "4")
            .replace(": 3}", ": 3.000}")
            .replace(": 2,", ": \"2\","),
        JSON.replace("\"association\"}", "\"association\", \"methods\": null}"),
        JSON.replace("\"edges\"", "\"title\": \"A shop\", \"edges\""),
    ] {
        assert_is_shop(&[file("g.json", text)]);
    }
}

#[test]
fn a_misspelt_count_is_pointed_out() {
    let loaded = load(&[file("g.json", JSON.replace("\"methods\"", "\"calls\""))]);
    assert_eq!(loaded.warnings.len(), 1);
    assert!(
        loaded.warnings[0]
            .to_string()
            .starts_with("g.json, line 3: The key “calls” was ignored")
    );
}

#[test]
fn each_mistake_is_named_with_its_line() {
    for (right, wrong, message) in [
        (
            "\"to\": 3",
            "\"to\": 4",
            "g.json, line 6: There is no class 4: the 4 classes are numbered from 0",
        ),
        (
            "\"to\": 3",
            "\"to\": 9999999999",
            "g.json, line 6: The class index “9999999999” is too large",
        ),
        ("\"to\": 3,", "", "g.json, line 6: This edge has no “to”"),
        (
            "\"to\": 3",
            "\"to\": 3, \"to\": 2",
            "g.json, line 6: The JSON cannot be read (the key “to” is there twice)",
        ),
        (
            "\"methods\": 3",
            "\"methods\": -3",
            "g.json, line 3: The count “-3” is negative",
        ),
        (
            "\"methods\": 3",
            "\"methods\": 1.5",
            "g.json, line 3: The count “1.5” is not a whole number",
        ),
        (
            "dynamic",
            "friend",
            "g.json, line 6: “friend” is not a kind of dependency",
        ),
        (
            "shop.Gift",
            "shop.Till",
            "g.json, line 1: The class “shop.Till” is listed twice",
        ),
        (
            "\"shop.Gift\"",
            "7",
            "g.json, line 1: “7” is not a class name",
        ),
        (
            "{\"classes",
            "// A shop\n{\"classes",
            "g.json, line 1: The JSON cannot be read",
        ),
        ("\n]}", "", "g.json, line 7: The JSON cannot be read (EOF"),
        (
            "\"edges\"",
            "\"members\": [1], \"edges\"",
            "g.json, line 2: “members” and “classes” differ in length",
        ),
        (
            "\"edges\"",
            "\"weighting\": 1.5, \"edges\"",
            "g.json, line 2: “1.5” is not a weighting",
        ),
        (
            "\"edges\"",
            "\"jarlab_format\": 2, \"edges\"",
            "g.json, line 2: This graph is in a newer format",
        ),
    ] {
        assert_refused(&[file("g.json", JSON.replace(right, wrong))], message);
    }
    assert_refused(
        &[file("g.json", r#"{"classes": ["A"]}"#)],
        "g.json: The graph has no “edges”",
    );
    assert_refused(
        &[file("g.json", r#"{"classes": [], "edges": []}"#)],
        "g.json: The graph has no classes",
    );
}
