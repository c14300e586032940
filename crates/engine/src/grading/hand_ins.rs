//! Divides a folder or a ZIP, as a learning platform exports it, among the students.

use std::collections::BTreeMap;

use jarlab_program::java_text::declared_package;
use jarlab_program::names::{folder_of, has_extension, stem};
use jarlab_program::{InputFile, Warning};
use serde::{Deserialize, Serialize};

/// A folder with one of these in it is one student's project.
const PROJECT_SIGNS: [&str; 7] = [
    "src",
    "test",
    "tests",
    "target",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandIn<File> {
    pub name: String,
    pub files: Vec<File>,
}

/// The hand-ins, sorted by name. `files` are one folder or ZIP that holds them, or else the hand-ins themselves.
pub fn split_hand_ins(files: Vec<InputFile>) -> Result<Vec<HandIn<InputFile>>, Warning> {
    let (mut files, mut may_unpack, mut is_chosen) = (files, true, true);
    loop {
        files.retain(|it| {
            !it.path
                .split('/')
                .any(|it| it.starts_with('.') || it == "__MACOSX")
        });
        let tops = by_top(&files);
        let Some((top, _)) = tops.first_key_value().filter(|_| tops.len() == 1) else {
            break;
        };
        let inner = match &files[..] {
            [archive] if may_unpack && archive.path == *top && has_extension(top, &["zip"]) => {
                archive.unpacked()?
            }
            _ if files.iter().any(|it| it.path == *top) => break,
            _ => files.iter().filter_map(within_top).collect(),
        };
        if is_one_project(&inner)
            || !is_chosen
                && inner
                    .iter()
                    .all(|it| has_extension(&it.path, &["java"]) && !it.path.contains('/'))
        {
            break;
        }
        (files, may_unpack, is_chosen) = (inner, false, false);
    }
    let mut by_student = BTreeMap::<_, Vec<InputFile>>::new();
    for (top, own) in by_top(&files) {
        let is_folder = own.iter().any(|it| it.path != top);
        by_student
            .entry(student_of(top, is_folder))
            .or_default()
            .extend(own.into_iter().cloned());
    }
    let names = Vec::from_iter(by_student.keys().map(|it| it.0.clone()));
    let hand_in = |((name, mark), files): ((String, String), _)| {
        let has_namesake = names.iter().filter(|it| **it == name).count() > 1;
        let name = if has_namesake {
            format!("{name} ({mark})")
        } else {
            name
        };
        HandIn { name, files }
    };
    Ok(by_student.into_iter().map(hand_in).collect())
}

fn by_top(files: &[InputFile]) -> BTreeMap<&str, Vec<&InputFile>> {
    let mut tops = BTreeMap::<_, Vec<_>>::new();
    for file in files {
        tops.entry(file.path.split('/').next().unwrap_or_default())
            .or_default()
            .push(file);
    }
    tops
}

fn within_top(file: &InputFile) -> Option<InputFile> {
    let path = Some(file.path.split_once('/')?.1).filter(|it| !it.is_empty())?;
    Some(InputFile {
        path: path.to_owned(),
        ..file.clone()
    })
}

/// It has a build's layout, or its top is the root of the packages.
fn is_one_project(files: &[InputFile]) -> bool {
    let is_in_package = |file: &InputFile| {
        let package = declared_package(&String::from_utf8_lossy(&file.bytes));
        !package.is_empty() && folder_of(&file.path) == package
    };
    let mut sources = files
        .iter()
        .filter(|it| has_extension(&it.path, &["java"]))
        .peekable();
    by_top(files).keys().any(|it| PROJECT_SIGNS.contains(it))
        || sources.peek().is_some() && sources.all(is_in_package)
}

/// The student's name, and what tells the student from a namesake.
fn student_of(top: &str, is_folder: bool) -> (String, String) {
    let is_number = |word: &&str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_digit());
    let words = Vec::from_iter(top.split('_').filter(|it| !it.eq_ignore_ascii_case("late")));
    // Moodle writes `Ada Byron_1234_assignsubmission_file`, and Canvas `byronada_1234_56789_CartTest.java`.
    let is_mark = |pair: &[&str]| {
        is_number(&pair[0]) && (pair[1] == "assignsubmission" || is_number(&pair[1]) && !is_folder)
    };
    match words.windows(2).position(is_mark) {
        Some(number @ 1..) => (words[..number].join("_"), words[number].to_owned()),
        _ => (
            (if is_folder { top } else { stem(top) }).to_owned(),
            top.to_owned(),
        ),
    }
}
