use jarlab_fixtures::patched;

use super::*;

/// A ZIP of the files and of `notes.txt`, whose entry is damaged.
fn beside_damage(files: Files) -> InputFile {
    let archive = files.with("notes.txt", "intact").zip_stored();
    file("data.zip", patched(&archive, b"intact", b"broken"))
}

#[test]
fn files_that_cannot_be_read_beside_a_graph_are_warnings() {
    let files = [
        graph_file(RING),
        beside_damage(Files::new()),
        file("talk.mp4", vec![0; 129 << 20]),
        file("old.zip", "cut short"),
    ];
    let project = Project::open(&files, Settings::default()).unwrap();
    assert_eq!(
        project.problem().graph,
        open(graph_file(RING)).problem().graph
    );
    let places: Vec<_> = project
        .inputs()
        .warnings
        .iter()
        .map(|warning| &warning.place)
        .collect();
    assert_eq!(places, ["old.zip", "talk.mp4", "data.zip!/notes.txt"]);
}

#[test]
fn a_file_that_cannot_be_read_is_named_after_the_cause_of_a_refusal() {
    for (path, text, cause) in [
        ("A.kt", "class A", "These are source files"),
        (
            "g.json",
            r#"{"classes": ["A"], "edges": [}"#,
            "data.zip!/g.json, line 1",
        ),
    ] {
        let files = [beside_damage(Files::new().with(path, text))];
        let message = Project::open(&files, Settings::default())
            .err()
            .unwrap()
            .to_string();
        assert!(message.starts_with(cause), "{message}");
        assert!(message.contains("Also, data.zip!/notes.txt"), "{message}");
    }
}

#[test]
fn a_csv_export_is_not_named_after_one_of_its_files() {
    let title = |folder: &str| {
        let files = [
            file(&format!("{folder}deps_type.csv"), "From,To,Type,Stype\n"),
            file(
                &format!("{folder}Attr_Method_deps.csv"),
                "Id,Name,Set_of_Attrdeps,Set_of_Methoddeps\n0,A,,\n",
            ),
        ];
        Project::open(&files, Settings::default())
            .unwrap()
            .title()
            .to_owned()
    };
    assert_eq!([title(""), title("bank/")], ["Class graph", "bank"]);
}
