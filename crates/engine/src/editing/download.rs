//! The edited sources, for the user to put into the project.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Draft, TestSources};
use crate::{Download, EngineError};

/// Gives one file as it is, and several as a ZIP, each at its path in the folder or archive that it came from.
pub fn download(drafts: &[Draft], sources: &TestSources) -> Result<Download, EngineError> {
    let bytes = |draft: &Draft| sources.bytes_of(&draft.file, &draft.text);
    if let [draft] = drafts {
        return Ok(Download {
            name: draft.file.name().to_owned(),
            bytes: bytes(draft),
        });
    }
    let write = || -> Result<Vec<u8>, Box<dyn std::error::Error>> {
        let (mut zip, mut taken) = (ZipWriter::new(Cursor::new(Vec::new())), BTreeSet::new());
        for draft in drafts {
            let place = draft.file.place.as_str();
            let inner = place.rsplit("!/").next().filter(|it| taken.insert(*it));
            let names = inner.unwrap_or(place).split(['/', '\\']);
            let names = Vec::from_iter(names.filter(|it| !matches!(*it, "" | "." | "..")));
            zip.start_file(names.join("/"), SimpleFileOptions::default())?;
            zip.write_all(&bytes(draft))?;
        }
        Ok(zip.finish()?.into_inner())
    };
    Ok(Download {
        name: "edited-tests.zip".to_owned(),
        bytes: write().map_err(|error| EngineError::Export(error.to_string()))?,
    })
}
