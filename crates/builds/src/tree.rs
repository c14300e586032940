//! The files under a folder that a build takes.

use std::sync::Arc;

use globset::{Glob, GlobBuilder, GlobSet};

use crate::Filter;

#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub folder: String,
    includes: GlobSet,
    excludes: GlobSet,
    /// What fills the build's values into the files, if anything does.
    pub filter: Option<Arc<Filter>>,
    /// Whether a source gives way to one at the same path in an earlier tree, as a multi-release version does.
    pub yields: bool,
}

impl Tree {
    pub fn whole(folder: String) -> Tree {
        Tree {
            folder,
            ..Tree::default()
        }
    }

    /// The patterns are Ant's. Without includes, all is included.
    pub(crate) fn new(folder: String, includes: &[String], excludes: &[String]) -> Tree {
        let set = |patterns: &[String]| {
            GlobSet::new(patterns.iter().filter_map(|it| ant_glob(it))).unwrap_or_default()
        };
        Tree {
            includes: set(includes),
            excludes: set(excludes),
            ..Tree::whole(folder)
        }
    }

    /// The file's path within the folder.
    pub fn takes<'a>(&self, place: &'a str) -> Option<&'a str> {
        let path = place.strip_prefix(&self.folder)?;
        let is_included = self.includes.is_empty() || self.includes.is_match(path);
        (is_included && !self.excludes.is_match(path)).then_some(path)
    }
}

/// Only `*`, `**` and `?` are special to Ant.
pub(crate) fn ant_glob(pattern: &str) -> Option<Glob> {
    let mut glob = String::new();
    for letter in pattern.trim().replace('\\', "/").chars() {
        match letter {
            '[' | ']' | '{' | '}' => glob.extend(['[', letter, ']']),
            _ => glob.push(letter),
        }
    }
    if glob.ends_with('/') {
        glob += "**";
    }
    GlobBuilder::new(glob.trim_start_matches('/'))
        .literal_separator(true)
        .build()
        .ok()
}
