//! Opens every archive of the input, within the limits, and sorts the files by kind.

use std::sync::Arc;

use bytes::Bytes;

use crate::archive::{self, Directory, Unlisted};
use crate::file::{Content, File};
use crate::names::has_extension;
use crate::spelling::{NAMES_AS_WRITTEN, Spelling};
use crate::timeline::Bursts;
use crate::{
    InputFile, OpenError, Role, Warning, classfile, is_added, is_gathered, layout, limits,
};

pub(crate) const JAVA_ARCHIVES: &[&str] = &["jar", "war", "jmod"];
const BUNDLES: &[&str] = &["zip", "ear", "aar", "apk", "aab"];
const SOURCES: &[&str] = &["java", "kt", "scala", "groovy"];

const EMPTY: &str = "This file is empty. Download or build it again.";
const DAMAGED: &str =
    "This archive is damaged or incomplete, and was left out. Download or build it again.";

/// An archive, or the loose files that share a stated role.
#[derive(Debug, Default)]
pub(crate) struct Container {
    /// The archive's place. Empty for loose files.
    pub name: String,
    pub stated: Option<Role>,
    /// Whether the archive lies within a JAR or WAR.
    pub embedded: bool,
    /// The archive itself, and the prefix that its files share. `None` for loose files.
    pub archive: Option<(Bytes, Arc<str>)>,
    /// The archive as a file with a time, and when its entries were written.
    pub dating: Option<(File, Bursts)>,
    /// All entries of the archive.
    pub directory: Option<Arc<Directory>>,
    pub classes: Vec<File>,
    pub sources: Vec<File>,
    pub documents: Vec<File>,
}

impl Container {
    pub fn is_archive(&self) -> bool {
        !self.name.is_empty()
    }

    /// The name of one of its folders, which is empty or ends in a slash.
    pub fn name_of(&self, folder: &str) -> String {
        match (self.name.as_str(), folder.trim_end_matches('/')) {
            ("", "") => "Loose files".to_owned(),
            (only, "") | ("", only) => only.to_owned(),
            (archive, folder) => format!("{archive}!/{folder}"),
        }
    }
}

pub(crate) fn unpack(
    inputs: &[InputFile],
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Container>, OpenError> {
    let bytes = inputs.iter().map(|input| input.bytes.len() as u64).sum();
    if bytes > limits::MAX_INPUT_BYTES {
        return Err(OpenError::TooLarge { bytes });
    }
    let mut unpacker = Unpacker {
        containers: Vec::new(),
        warnings,
        spelling: Spelling::of(inputs),
        entries: 0,
        unpacked: 0,
        inflated: 0,
        max_unpacked: (bytes * limits::MAX_EXPANSION)
            .clamp(limits::SMALL_UNPACKED_BYTES, limits::MAX_UNPACKED_BYTES),
    };
    let mut loose: Vec<(Option<Role>, usize)> = Vec::new();
    let files = (inputs.iter()).filter(|it| !it.is_folder() && it.path != NAMES_AS_WRITTEN);
    let is_alone = files.clone().filter(|it| !is_added(&it.path)).count() == 1;
    for input in files {
        // A kept project's files have no roles.
        let role = is_gathered(&input.path)
            .then_some(Role::Library)
            .or(input.role);
        let file = input.file();
        unpacker.entries += 1;
        if unpacker.entries > limits::MAX_ENTRIES {
            return Err(OpenError::TooManyEntries {
                place: file.place(),
            });
        }
        let known = loose.iter().find(|it| it.0 == role);
        let home = known.map(|&(_, home)| home).unwrap_or_else(|| {
            loose.push((role, unpacker.containers.len()));
            unpacker.containers.push(Container {
                stated: role,
                ..Container::default()
            });
            unpacker.containers.len() - 1
        });
        let picked_singly = is_alone || !file.path.contains('/');
        let kind = if picked_singly {
            kind_by_content(&file, &input.bytes)
        } else if input.role.is_some()
            && file.has_extension(JAVA_ARCHIVES)
            && !layout::is_litter(file.name())
        {
            // A JAR with a stated role counts wherever it lies, in Gradle's cache too.
            Kind::Archive
        } else {
            kind_by_path(&file, false)
        };
        unpacker.add(file, kind, home, 0)?;
    }
    Ok(unpacker.containers)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Class,
    Source,
    Archive,
    /// A script, which may have an archive behind it.
    Script,
    Document,
    Litter,
}

fn kind_by_path(file: &File, in_java_archive: bool) -> Kind {
    let is_class = file.has_extension(&["class"]);
    let is_source = file.has_extension(SOURCES);
    let is_archive =
        file.has_extension(JAVA_ARCHIVES) || (!in_java_archive && file.has_extension(BUNDLES));
    if layout::is_litter(&file.path) || (is_class && layout::is_descriptor(file.name())) {
        Kind::Litter
    } else if !(is_class || is_source || is_archive) || layout::is_resource(&file.path, is_class) {
        Kind::Document
    } else if is_class {
        Kind::Class
    } else if is_source {
        Kind::Source
    } else {
        Kind::Archive
    }
}

fn kind_by_content(file: &File, bytes: &[u8]) -> Kind {
    match kind_by_path(file, false) {
        Kind::Litter if !file.has_extension(JAVA_ARCHIVES) => Kind::Litter,
        _ if layout::is_litter(file.name()) => Kind::Litter,
        _ if bytes.starts_with(classfile::MAGIC) => Kind::Class,
        _ if bytes.starts_with(archive::MAGIC) => Kind::Archive,
        Kind::Document if bytes.starts_with(b"#!") => Kind::Script,
        kind => kind,
    }
}

struct Unpacker<'a> {
    containers: Vec<Container>,
    warnings: &'a mut Vec<Warning>,
    spelling: Spelling,
    entries: usize,
    unpacked: u64,
    max_unpacked: u64,
    inflated: u64,
}

impl Unpacker<'_> {
    fn add(&mut self, file: File, kind: Kind, home: usize, depth: usize) -> Result<(), OpenError> {
        match kind {
            Kind::Class if file.size() > limits::MAX_CLASS_BYTES => {
                let place = file.place();
                return Err(OpenError::ClassTooLarge { place });
            }
            Kind::Class => self.containers[home].classes.push(file),
            Kind::Source => self.containers[home].sources.push(file),
            Kind::Document => self.containers[home].documents.push(file),
            Kind::Archive | Kind::Script => self.open(file, kind, home, depth)?,
            Kind::Litter => {}
        }
        Ok(())
    }

    fn open(&mut self, file: File, kind: Kind, home: usize, depth: usize) -> Result<(), OpenError> {
        let place = file.place();
        if depth == limits::MAX_NESTING {
            return Err(OpenError::TooDeep { place });
        }
        let Some(bytes) = self.archive_bytes(&file)? else {
            return Ok(());
        };
        match file.directory(&bytes, self.spelling) {
            Ok(directory) if !is_office_document(&directory) => {
                return self.enter(file, bytes, directory, home, depth);
            }
            Err(Unlisted::TooManyEntries) => return Err(OpenError::TooManyEntries { place }),
            // The reader of workbooks reports a damaged one.
            Err(Unlisted::Damaged) if kind == Kind::Archive && !file.has_extension(&["xlsx"]) => {
                let why = if bytes.is_empty() { EMPTY } else { DAMAGED };
                self.warnings.push(Warning::new(place, why));
            }
            _ => self.containers[home].documents.push(file),
        }
        Ok(())
    }

    fn archive_bytes(&mut self, file: &File) -> Result<Option<Bytes>, OpenError> {
        match &file.content {
            // The inner archive's entries have checksums of their own.
            Content::Stored { bytes, .. } => return Ok(Some(bytes.clone())),
            Content::Deflated { size, .. } => self.inflated += size,
            _ => {}
        }
        if self.inflated > limits::MAX_INNER_ARCHIVE_BYTES {
            return Err(OpenError::UnpacksTooLarge {
                place: file.place(),
                limit: limits::MAX_INNER_ARCHIVE_BYTES,
            });
        }
        Ok(file
            .read_and_keep()
            .map_err(|why| self.warnings.push(why))
            .ok())
    }

    fn enter(
        &mut self,
        archive: File,
        bytes: Bytes,
        directory: Arc<Directory>,
        home: usize,
        depth: usize,
    ) -> Result<(), OpenError> {
        let place = archive.place();
        self.entries += directory.files.len();
        if self.entries + directory.folders.len() > limits::MAX_ENTRIES {
            return Err(OpenError::TooManyEntries { place });
        }
        self.unpacked += directory.files.iter().map(File::size).sum::<u64>();
        if self.unpacked > self.max_unpacked {
            let limit = self.max_unpacked;
            return Err(OpenError::UnpacksTooLarge { place, limit });
        }
        let problem = directory.problem.map(|why| Warning::new(&place, why));
        self.warnings.extend(problem);

        let outer = &self.containers[home];
        let is_java_archive = has_extension(&place, JAVA_ARCHIVES);
        let embedded = has_extension(&outer.name, JAVA_ARCHIVES);
        // To call an archive the application says nothing of the libraries that it carries.
        let inherits = depth == 0 || !matches!(outer.stated, Some(Role::Application | Role::Tests));
        let is_dependency = is_java_archive && is_gathered(&place);
        self.containers.push(Container {
            name: place,
            directory: Some(directory.clone()),
            stated: outer.stated.filter(|_| inherits),
            embedded,
            dating: Some((
                archive,
                Bursts::of(directory.files.iter().map(|it| it.modified)),
            )),
            archive: directory
                .files
                .first()
                .map(|file| (bytes, file.within.clone())),
            ..Container::default()
        });
        let home = self.containers.len() - 1;
        for file in directory.files.iter().cloned() {
            let kind = match kind_by_path(&file, is_java_archive) {
                // A dependency's sources and archives are on no class path of the build, and none of the project's
                // sources.
                Kind::Source | Kind::Archive if is_dependency => Kind::Document,
                kind => kind,
            };
            self.add(file, kind, home, depth + 1)?;
        }
        Ok(())
    }
}

/// Office Open XML and OpenDocument files are ZIP archives too.
fn is_office_document(directory: &Directory) -> bool {
    let is_marker = |file: &File| matches!(file.path.as_str(), "[Content_Types].xml" | "mimetype");
    directory.files.iter().any(is_marker)
        && !directory
            .files
            .iter()
            .any(|file| file.has_extension(&["class"]))
}
