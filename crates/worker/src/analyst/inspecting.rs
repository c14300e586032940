//! What some files need before they can be analysed or run.

use jarlab_engine::InputFile;
use jarlab_engine::compiling::{application_needs_compiling, needs_compiling};
use jarlab_engine::file_sets::{dispensable_sources, fingerprint, is_built_alike};
use jarlab_store::{Packed, ProjectFile};

use super::{AnalystReply, Inspection, ProjectContents, choices_of};
use crate::file::read_all;
use crate::{Blob, Fallible, File, Roles};

pub(super) struct Inspected {
    pub files: Vec<InputFile>,
    pub roles: Roles,
    fingerprint: String,
    is_new: bool,
    with_tests: bool,
    /// The stored project with the same fingerprint.
    twin: Option<ProjectContents>,
}

impl Inspected {
    pub fn new(inspection: Inspection, files: Vec<InputFile>) -> Inspected {
        let fingerprint = fingerprint(&files);
        Inspected {
            twin: (inspection.earlier).filter(|it| it.fingerprint == fingerprint),
            files,
            roles: inspection.roles,
            fingerprint,
            is_new: inspection.is_new,
            with_tests: inspection.with_tests,
        }
    }

    pub fn check(&mut self) -> Fallible<AnalystReply> {
        let fingerprint = self.fingerprint.clone();
        let stored = self.files_of_twin().ok().flatten();
        let is_same = stored.is_some();
        match stored {
            Some(stored) => self.files = stored,
            None if self.is_new && self.needs_compiling()? => {
                return Ok(AnalystReply::Uncompiled {
                    fingerprint,
                    dispensable: dispensable_sources(&self.files, &self.roles)?,
                });
            }
            None => {}
        }
        Ok(AnalystReply::Inspected {
            fingerprint,
            is_same,
        })
    }

    fn needs_compiling(&self) -> Fallible<bool> {
        Ok(match self.with_tests {
            true => needs_compiling(&self.files, &self.roles)?,
            false => application_needs_compiling(&self.files, &self.roles)?,
        })
    }

    /// The twin's files, with what was compiled of them, if they can stand for the inspected ones.
    fn files_of_twin(&self) -> Fallible<Option<Vec<InputFile>>> {
        let Some(twin) = &self.twin else {
            return Ok(None);
        };
        let (stored, roles) = (read_all(&twin.files)?, choices_of(twin)?.order.roles);
        let is_alike = is_built_alike((&stored, &roles), (&self.files, &self.roles))?;
        Ok(is_alike.then_some(stored))
    }
}

/// A file that lies uncompressed in `whole` is a slice of that, which the page need not copy.
pub(super) fn unpacked(project: ProjectFile, whole: &File) -> AnalystReply {
    let file = |Packed { file, range }| {
        let mut file = File::from(file);
        if let Some(slice) = range.and_then(|it| whole.contents.slice(it)) {
            file.contents = slice;
        }
        file
    };
    let document = |(name, bytes): (String, Vec<u8>)| File::new(name, Blob::of(bytes));
    AnalystReply::Unpacked(ProjectContents {
        title: whole.path.clone(),
        fingerprint: fingerprint(&project.inputs()),
        files: project.files.into_iter().map(file).collect(),
        documents: project.documents.into_iter().map(document).collect(),
    })
}
