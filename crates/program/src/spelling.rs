//! One spelling for each file's name, whatever system wrote it.
//!
//! macOS writes `ü` as `u` and a combining mark, and finds the file by either. Sources and build files have the composed form.

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use crate::InputFile;

/// An empty file among those of a kept project whose results know the entries of archives by their bytes, read as UTF-8.
pub const NAMES_AS_WRITTEN: &str = ".jarlab/names-as-written";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Spelling {
    /// UTF-8, or else CP437, and composed.
    #[default]
    Unicode,
    AsWritten,
}

impl Spelling {
    pub fn of(inputs: &[InputFile]) -> Spelling {
        match inputs.iter().any(|it| it.path == NAMES_AS_WRITTEN) {
            true => Spelling::AsWritten,
            false => Spelling::Unicode,
        }
    }
}

/// Brings paths into Unicode's form NFC. One stays as it is if another file has that form.
pub fn compose(paths: Vec<&mut String>) {
    compose_with(paths, |path| path.nfc().collect());
}

/// Does what [`compose`] does, with another implementation of NFC.
pub fn compose_with(mut paths: Vec<&mut String>, composed: impl Fn(&str) -> String) {
    // Nothing composes to ASCII but three signs, such as that of the kelvin.
    paths.retain(|it| !it.is_ascii());
    let taken: FxHashSet<String> = paths.iter().map(|it| it.to_string()).collect();
    for path in paths {
        let composed = composed(path);
        if !taken.contains(&composed) {
            *path = composed;
        }
    }
}
