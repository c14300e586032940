//! The application's class files by name, and the class of the graph that each belongs to.

use std::collections::BTreeMap;

use jarlab_program::Program;
use jarlab_program::classfile::{self, ClassFile, Nesting};
use rustc_hash::FxHashMap;

use super::Options;
use super::declaration::{Declaration, MemberKey};
use crate::graph::{Class, ClassId};

/// How many supertypes are searched for an inherited member. Real classes have a few dozen at most.
const MAX_SUPERTYPES: usize = 256;

/// How many `$` are tried as the end of an outer class's name.
const MAX_NAME_CUTS: usize = 16;

/// An index into the program's application classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FileId(u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Default)]
pub(super) struct Entry {
    /// The node is `None` in an excluded package.
    pub node: Option<ClassId>,
    /// Whether the class is counted as part of a class around it.
    pub folded: bool,
    pub declaration: Declaration,
    /// The direct ones within the application, the superclass first.
    supertypes: Vec<FileId>,
}

#[derive(Debug)]
pub(super) struct Index {
    by_name: FxHashMap<Box<[u8]>, FileId>,
    entries: Vec<Entry>,
    /// For each class of the graph, its own file and then those folded into it.
    files: Vec<Vec<FileId>>,
}

impl Index {
    /// Returns the index, the graph's classes, and the number of classes in each package.
    pub fn build(program: &Program, options: &Options) -> (Index, Vec<Class>, Vec<(String, u32)>) {
        let names = program
            .application_classes()
            .map(|it| it.name().as_bytes().into());
        let mut index = Index {
            by_name: names.zip((0..).map(FileId)).collect(),
            entries: Vec::new(),
            files: Vec::new(),
        };
        let (entries, outers): (Vec<_>, Vec<_>) = (program.application_classes())
            .map(|stored| {
                let bytes = stored.read().ok()?;
                Some(index.read(&ClassFile::parse(&bytes).ok()?, options))
            })
            .map(Option::unwrap_or_default)
            .unzip();
        index.entries = entries;
        let (classes, packages) = index.assign_nodes(program, &outermost(&outers), options);
        (index, classes, packages)
    }

    pub fn find(&self, name: &[u8]) -> Option<FileId> {
        // Modified UTF-8 spells a character beyond U+FFFF in its own way.
        match name.is_ascii() {
            true => self.by_name.get(name).copied(),
            false => self.by_name.get(classfile::text(name).as_bytes()).copied(),
        }
    }

    pub fn entry(&self, file: FileId) -> &Entry {
        &self.entries[file.index()]
    }

    pub fn files_of(&self, class: ClassId) -> &[FileId] {
        &self.files[class.index()]
    }

    /// The direct supertype through which a class inherits a member that the application declares.
    pub fn provider(&self, heir: FileId, key: MemberKey) -> Option<FileId> {
        let mut seen = Vec::new();
        for &direct in &self.entry(heir).supertypes {
            let mut pending = vec![direct];
            while let Some(file) = pending.pop() {
                if seen.len() == MAX_SUPERTYPES {
                    return None;
                }
                if !seen.contains(&file) {
                    if self.entry(file).declaration.find(key).is_some() {
                        return Some(direct);
                    }
                    seen.push(file);
                    pending.extend(&self.entry(file).supertypes);
                }
            }
        }
        None
    }

    /// A class's entry, and the class that it folds into.
    fn read(&self, class: &ClassFile, options: &Options) -> (Entry, Option<FileId>) {
        let nesting = class.nesting();
        let supertypes = class.superclass().into_iter().chain(class.interfaces());
        let entry = Entry {
            declaration: Declaration::read(class, &nesting),
            supertypes: supertypes.filter_map(|name| self.find(name)).collect(),
            ..Entry::default()
        };
        // A class such as the holder of `$SwitchMap` is in nobody's source, so it always folds.
        let synthetic = entry.declaration.synthetic;
        let folds = options.fold_nested || synthetic;
        (
            entry,
            folds
                .then(|| self.outer(class, &nesting, synthetic))
                .flatten(),
        )
    }

    fn outer(&self, class: &ClassFile, nesting: &Nesting, synthetic: bool) -> Option<FileId> {
        let name = class.name();
        let cuts = (0..name.len()).rev().filter(|&at| name[at] == b'$');
        let by_name = cuts.take(if nesting.nested || synthetic {
            MAX_NAME_CUTS
        } else {
            0
        });
        let mut names =
            (nesting.outer_classes.iter().copied()).chain(by_name.map(|at| &name[..at]));
        names.find_map(|outer| self.find(outer).filter(|_| outer != name))
    }

    fn assign_nodes(
        &mut self,
        program: &Program,
        roots: &[usize],
        options: &Options,
    ) -> (Vec<Class>, Vec<(String, u32)>) {
        let dotted = |file: usize| program.application_class(file).name().replace('/', ".");
        let tops = (0..roots.len()).filter(|&file| roots[file] == file);
        let mut tops: Vec<(String, usize)> = tops.map(|file| (dotted(file), file)).collect();
        tops.sort();

        let mut classes = Vec::new();
        let mut packages: BTreeMap<String, u32> = BTreeMap::new();
        for (name, file) in tops {
            let class = Class {
                name,
                members: None,
            };
            *packages.entry(class.package().to_owned()).or_default() += 1;
            if !options.excluded_packages.contains(class.package()) {
                self.entries[file].node = Some(ClassId(classes.len() as u32));
                self.files.push(vec![FileId(file as u32)]);
                classes.push(class);
            }
        }
        for (file, &root) in roots.iter().enumerate() {
            let node = self.entries[root].node;
            let entry = &mut self.entries[file];
            (entry.node, entry.folded) = (node, file != root);
            if let Some(node) = node {
                *classes[node.index()].members.get_or_insert(0) += entry.declaration.size;
                self.files[node.index()].extend(entry.folded.then_some(FileId(file as u32)));
            }
        }
        (classes, packages.into_iter().collect())
    }
}

/// Follows each chain of outer classes to its end. A damaged chain that loops ends where it closes.
fn outermost(outers: &[Option<FileId>]) -> Vec<usize> {
    let mut roots: Vec<Option<usize>> = vec![None; outers.len()];
    let mut chain = Vec::new();
    for start in 0..outers.len() {
        let mut file = start;
        let root = loop {
            if let Some(root) = roots[file] {
                break root;
            }
            roots[file] = Some(file);
            chain.push(file);
            file = outers[file].map_or(file, FileId::index);
        };
        for file in chain.drain(..) {
            roots[file] = Some(root);
        }
    }
    roots.into_iter().flatten().collect()
}
