//! Tests that the user has written or changed on the page. The project's files stay as they are: the classes of the
//! edits lie over them.

mod carrying;
mod compiler;
mod constants;
mod dependents;
mod download;
mod failure;
mod inventory;
mod mending;
mod methods;
mod new_class;

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::names::last_name;
use jarlab_program::{InputFile, Overlay, Role, overlay_path};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

pub use carrying::Carried;
pub use compiler::{Compiler, CompilerEvent, Rejection};
pub use download::download;
pub use failure::{FailedTest, FailingLine};
pub use inventory::{Choice, Inventory, Original};

use crate::compiling::{COMPILED, is_compiled};
use crate::keeping::{EDITS, KeptError, parse, to_json};
use crate::testing::Affected;

/// Among a worker's files, an [`Applied`] as JSON. The page passes it on so, and needs no code for archives.
pub const APPLIED_PATH: &str = ".jarlab/edits.json";

/// The stamp that stands for every test class.
const EVERYTHING: &str = "*";

/// The source of a test class or of its helpers, whether the project has it or the user has begun it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestFile {
    /// With the archives around it.
    pub place: String,
    /// From its package's root: `a/b/CTest.java`.
    pub path: String,
}

impl TestFile {
    pub fn name(&self) -> &str {
        last_name(&self.path)
    }

    /// The class that it is named after, with dots.
    pub fn class(&self) -> String {
        self.path.trim_end_matches(".java").replace('/', ".")
    }
}

/// A file as it stands in the editor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub file: TestFile,
    pub text: String,
}

/// The project's document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edits {
    /// Of the files that differ from the project's, whether they compile or not.
    pub drafts: Vec<Draft>,
    pub applied: Applied,
    /// By place, a hash of the text that each draft began with.
    pub origins: BTreeMap<String, String>,
    #[serde(default)]
    pub carried: Vec<Carried>,
}

/// The edits as they last compiled. Only these count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Applied {
    /// Of the files that they were compiled against.
    fingerprint: String,
    roles: BTreeMap<String, Role>,
    units: Vec<Unit>,
    stamps: Stamps,
    /// By name, those that differ from the edits before.
    #[serde(default)]
    changed_methods: BTreeSet<String>,
    /// If the project's own tests did not compile: the overlay of a whole build, in place of the units' classes.
    #[serde(default, with = "base64_text")]
    build: Vec<u8>,
}

/// What one file compiled to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Unit {
    file: TestFile,
    /// `None` for a file that was only compiled again, since it uses an edited one.
    text: Option<String>,
    classes: Vec<ClassFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct ClassFile {
    /// With slashes.
    name: String,
    place: String,
    #[serde(with = "base64_text")]
    bytes: Vec<u8>,
}

/// For each outermost test class that is edited or uses one that is, a hash of those edits. A result holds for as long
/// as its class's stamp stays the same.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamps(BTreeMap<String, String>);

impl Stamps {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn differences(&self, other: &Stamps) -> Affected {
        let all = self.0.keys().chain(other.0.keys());
        let differing = all.filter(|&class| self.0.get(class) != other.0.get(class));
        let mut affected = Affected {
            classes: differing.cloned().collect(),
            ..Affected::default()
        };
        affected.is_everything = affected.classes.remove(EVERYTHING);
        affected
    }
}

impl Edits {
    pub fn read(bytes: &[u8]) -> Result<Edits, KeptError> {
        parse(EDITS, bytes)
    }

    pub fn to_json(&self) -> String {
        to_json(self)
    }

    pub fn is_empty(&self) -> bool {
        self.drafts.is_empty() && self.applied.is_empty()
    }

    pub fn draft(&self, file: &TestFile) -> Option<&str> {
        let found = self.drafts.iter().find(|it| it.file == *file);
        found.map(|it| it.text.as_str())
    }

    /// `None` if it is as the project has it.
    pub fn set_draft(&mut self, file: &TestFile, text: Option<String>) {
        self.drafts.retain(|it| it.file != *file);
        (self.carried).retain(|it| text.is_some() || it.draft.file != *file);
        let file = file.clone();
        self.drafts.extend(text.map(|text| Draft { file, text }));
    }

    /// Those with a draft or an applied edit, each once. The one that was typed in last comes first.
    pub fn files(&self) -> Vec<TestFile> {
        let mut files = Vec::from_iter(self.drafts.iter().rev().map(|it| it.file.clone()));
        let undone = self.applied.drafts().into_iter().map(|it| it.file);
        files.extend(undone.filter(|it| self.draft(it).is_none()));
        files
    }

    /// Whether the results are those of the texts as they stand.
    pub fn is_applied(&self) -> bool {
        let applied = self.applied.drafts();
        applied.len() == self.drafts.len() && applied.iter().all(|it| self.drafts.contains(it))
    }

    /// The same of one file.
    pub fn has_run(&self, file: &TestFile) -> bool {
        let unit = self.applied.units.iter().find(|it| it.file == *file);
        unit.and_then(|it| it.text.as_deref()) == self.draft(file)
    }

    /// After a new build, a file may lie in an archive or a folder of another name.
    pub fn relocate(&mut self, files: &[TestFile]) {
        for index in 0..self.drafts.len() {
            let file = &self.drafts[index].file;
            let is_free = |it: &&TestFile| it.path == file.path && self.draft(it).is_none();
            let shared_end = |it: &&TestFile| {
                let names = it.place.rsplit('/').zip(file.place.rsplit('/'));
                names.take_while(|(a, b)| a == b).count()
            };
            let namesake = files.iter().filter(is_free).max_by_key(shared_end);
            if let Some(namesake) =
                namesake.filter(|_| self.applied.is_empty() && !files.contains(file))
            {
                let origin = self.origins.remove(&file.place);
                self.origins
                    .extend(origin.map(|it| (namesake.place.clone(), it)));
                for it in self.carried.iter_mut().filter(|it| it.draft.file == *file) {
                    it.draft.file = namesake.clone();
                }
                self.drafts[index].file = namesake.clone();
            }
        }
    }

    /// Those whose file the project has changed since they began. `digests` are the [`Inventory`]'s.
    pub fn outdated(&self, digests: &BTreeMap<String, String>) -> Vec<TestFile> {
        let is_outdated = |draft: &&Draft| {
            let both = self
                .origins
                .get(&draft.file.place)
                .zip(digests.get(&draft.file.place));
            both.is_some_and(|(origin, now)| origin != now && digest(&draft.text) != *now)
        };
        self.drafts
            .iter()
            .filter(is_outdated)
            .map(|it| it.file.clone())
            .collect()
    }

    /// From now the file's draft counts as an edit of this text.
    pub fn set_origin(&mut self, original: &Original) {
        self.origins
            .insert(original.file.place.clone(), digest(&original.text));
    }
}

fn digest(text: &str) -> String {
    format!("{:016x}", xxh64(text.as_bytes(), 0))
}

impl Applied {
    pub fn is_empty(&self) -> bool {
        self.units.is_empty()
    }

    pub fn to_json(&self) -> String {
        to_json(self)
    }

    /// Whether it has mended tests that did not compile when the project was opened.
    pub fn mends_build(&self) -> bool {
        !self.build.is_empty()
    }

    /// The texts that it was compiled from.
    pub fn drafts(&self) -> Vec<Draft> {
        let draft = |unit: &Unit| {
            let (file, text) = (unit.file.clone(), unit.text.clone()?);
            Some(Draft { file, text })
        };
        self.units.iter().filter_map(draft).collect()
    }

    /// Under other roles than its own, any class may be a test that uses the edits.
    pub fn stamps(&self, roles: &BTreeMap<String, Role>) -> Stamps {
        match self.is_empty() || self.mends_build() || self.roles == *roles {
            true => self.stamps.clone(),
            false => Stamps([(EVERYTHING.to_owned(), hash(self.classes()))].into()),
        }
    }

    /// Of results that were found under these stamps.
    pub fn affected_since(&self, earlier: &Stamps, roles: &BTreeMap<String, Role>) -> Affected {
        Affected {
            methods: self.changed_methods.clone(),
            ..earlier.differences(&self.stamps(roles))
        }
    }

    /// `files`, as they are with the edits.
    pub fn over(&self, mut files: Vec<InputFile>) -> Vec<InputFile> {
        if self.mends_build() {
            files.retain(|it| !is_compiled(&it.path));
            files.push(InputFile::new(overlay_path(COMPILED), self.build.clone()));
            return files;
        }
        let placed = |class: &ClassFile| (class.place.clone(), class.bytes.clone().into());
        let overlay = Overlay {
            files: self.classes().map(placed).collect(),
            ..Overlay::default()
        };
        files.extend((!self.is_empty()).then(|| overlay.pack("edits")));
        files
    }

    fn classes(&self) -> impl Iterator<Item = &ClassFile> {
        self.units.iter().flat_map(|unit| &unit.classes)
    }
}

/// Lays what is at [`APPLIED_PATH`] over the other files.
pub fn with_edits(mut files: Vec<InputFile>) -> Result<Vec<InputFile>, KeptError> {
    match files.pop_if(|it| it.path == APPLIED_PATH) {
        Some(document) => Ok(parse::<Applied>(EDITS, &document.bytes)?.over(files)),
        None => Ok(files),
    }
}

/// The same in any order.
fn hash<'a>(classes: impl Iterator<Item = &'a ClassFile>) -> String {
    let hashes = classes.map(|class| xxh64(&class.bytes, 0));
    format!("{:016x}", hashes.fold(0, u64::wrapping_add))
}

mod base64_text {
    use base64::prelude::*;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        let text = String::deserialize(deserializer)?;
        BASE64_STANDARD.decode(text).map_err(D::Error::custom)
    }
}
