//! Who the students are, in the shapes that exports have.

use jarlab_engine::grading::split_hand_ins;
use jarlab_fixtures::Files;

use crate::file;

/// Each source declares the class `Calc` in no package, and a ZIP holds a folder for `ada` and one for `bob`.
fn students(paths: &str) -> String {
    let content = |path: &str| match path.ends_with("export.zip") {
        true => Files::new()
            .with("ada/Calc.java", "class Calc {}")
            .with("bob/", "")
            .zip(),
        false => b"class Calc {}".into(),
    };
    let files = paths.split(' ').map(|it| file(it, content(it))).collect();
    Vec::from_iter(split_hand_ins(files).unwrap().into_iter().map(|it| it.name)).join(" ")
}

#[test]
fn a_class_is_never_one_student() {
    for paths in [
        "export.zip",
        "class/export.zip",
        "ada.zip bob.java",
        "class/ada.java class/bob.java",
        "class/week/ada.java class/week/bob.java",
        "class/ada/Calc.java class/bob/Calc.java class/pom.xml class/index.html",
        "class/week/ada/Calc.java class/week/bob/.gitkeep class/grades.csv",
        "class/ada_7_assignsubmission_file/Calc.java class/bob_8_assignsubmission_file_/notes.pdf",
        "class/ada_late_17_81234_Calc.java class/ada_17_81235_notes.txt class/bob_18_81236_Calc.java",
        "class/HW_ada_attempt_2026-01-14.txt class/HW_ada_attempt_2026-01-14_Calc.java class/HW_bob_attempt_2026-01-15.txt",
    ] {
        assert_eq!(students(paths), "ada bob", "{paths}");
    }
    assert_eq!(
        students("class/ada/Calc.java class/bob/Calc.java class/test/Calc.java"),
        "ada bob test"
    );
    assert_eq!(
        students("class/hw_1_2026_ada.zip class/hw_1_2026_bob.zip"),
        "hw_1_2026_ada hw_1_2026_bob"
    );
    assert_eq!(
        students("class/ada_1_assignsubmission_file/ class/ada_2_assignsubmission_file/"),
        "ada (1) ada (2)"
    );
}

#[test]
fn one_student_is_never_a_class() {
    for paths in [
        "ada/pom.xml ada/src/main/java/Calc.java ada/docs/notes.pdf",
        "class/ada/Calc.java class/ada/notes.pdf",
        "class/ada/week/src/Calc.java class/ada/week/pom.xml",
        "class/ada/damaged.zip",
        "class/ada_7_assignsubmission_file/Work.java class/ada_7_assignsubmission_file/notes.pdf",
    ] {
        assert_eq!(students(paths), "ada", "{paths}");
    }
}
