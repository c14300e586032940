//! Tells a new build of a project from another project. A root is a file or folder that the user chose.

use std::collections::{BTreeMap, BTreeSet};

use xxhash_rust::xxh64::Xxh64;

use crate::{InputFile, NAMES_AS_WRITTEN, Role, is_added, is_overlay};

/// A hash of the files that the user chose. It ignores their order, and whatever Jarlab has made of them.
pub fn fingerprint(files: &[InputFile]) -> String {
    let hash = |file: &InputFile| {
        let mut hasher = Xxh64::new(file.path.len() as u64);
        hasher.update(file.path.as_bytes());
        hasher.update(&file.bytes);
        hasher.digest()
    };
    format!(
        "{:016x}",
        files
            .iter()
            .filter(|it| !is_overlay(&it.path) && it.path != NAMES_AS_WRITTEN)
            .map(hash)
            .fold(0, u64::wrapping_add)
    )
}

/// The file or folder that the user chose, given a file's path or a part's name.
pub fn root_of(path: &str) -> &str {
    let root = (path.split('/')).find(|name| !matches!(*name, "" | "." | ".."));
    root.unwrap_or_default().trim_end_matches('!')
}

/// `shop-tests.jar` for `shop-1.2-SNAPSHOT-tests.jar`. A version has two numbers,
/// so `task-1` and `task-2` stay apart, and so do `task-1.a` and `task-2.b`.
fn without_version(root: &str) -> String {
    let is_extension = |it: &(&str, &str)| it.1.chars().all(|letter| letter.is_ascii_alphabetic());
    let (stem, extension) = root
        .rsplit_once('.')
        .filter(is_extension)
        .unwrap_or((root, ""));
    let is_version = |word: &str| {
        let is_number = |text: &str| text.starts_with(|it: char| it.is_ascii_digit());
        let halves = word.split_once('.');
        word == "SNAPSHOT" || halves.is_some_and(|it| is_number(it.0) && is_number(it.1))
    };
    let words = stem.split('-').enumerate();
    let kept = words.filter(|&(place, word)| place == 0 || !is_version(word));
    let words: Vec<_> = kept.map(|it| it.1).collect();
    format!("{}.{extension}", words.join("-"))
}

/// The roots of these paths, without their versions.
pub fn roots_of<'a>(paths: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    let roots: BTreeSet<_> = paths.filter(|it| !is_added(it)).map(root_of).collect();
    roots.into_iter().map(without_version).collect()
}

pub fn is_renewed_by(path: &str, roots: &BTreeSet<String>) -> bool {
    roots.contains(&without_version(root_of(path)))
}

/// The new files of a `replaced` root take its place, since the order is that of the class path. Others go last.
/// What was made of the old files is left out, to be made again.
pub fn merged<File>(
    old: Vec<File>,
    mut new: Vec<File>,
    replaced: &BTreeSet<String>,
    path: fn(&File) -> &str,
) -> Vec<File> {
    let renewed: BTreeSet<_> = new.iter().map(|it| path(it).to_owned()).collect();
    let (mut files, mut placed) = (Vec::new(), BTreeSet::new());
    for file in old {
        if is_renewed_by(path(&file), replaced) {
            let root = roots_of([path(&file)].into_iter());
            if placed.insert(root.clone()) {
                files.extend(new.extract_if(.., |it| is_renewed_by(path(it), &root)));
            }
        } else if !renewed.contains(path(&file)) && !is_overlay(path(&file)) {
            files.push(file);
        }
    }
    files.extend(new);
    files
}

/// How dropped roots stand to those of a kept project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    Unlike,
    /// The dropped roots are the project's application and nothing new, so its other files still belong with them.
    Part,
    /// The dropped roots are the project's application and other things.
    Whole,
}

impl Likeness {
    pub fn of(dropped: &BTreeSet<String>, all: &[String], application: &[String]) -> Likeness {
        if application.is_empty() || !application.iter().all(|root| dropped.contains(root)) {
            Likeness::Unlike
        } else if dropped.iter().all(|root| all.contains(root)) {
            Likeness::Part
        } else {
            Likeness::Whole
        }
    }
}

/// Roles go by the names of parts, which may have had another version in them.
pub fn carry_roles<'a>(
    roles: &BTreeMap<String, Role>,
    paths: impl Iterator<Item = &'a str>,
) -> BTreeMap<String, Role> {
    let roots: BTreeSet<_> = paths.map(root_of).collect();
    let renamed = |part: &str| {
        let old = Some(root_of(part)).filter(|old| !roots.contains(old))?;
        let new = roots
            .iter()
            .find(|it| without_version(it) == without_version(old))?;
        Some(part.replacen(old, new, 1))
    };
    let carry = |(part, &role): (&String, &Role)| (renamed(part).unwrap_or(part.clone()), role);
    roles.iter().map(carry).collect()
}
