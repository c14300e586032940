//! The edited sources, for the user to put into the project.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Draft, Inventory};
use crate::compiling::Options;
use crate::{Download, Refusal};

/// One file as it is, and several as a ZIP, each at its path in the folder or archive that it came from.
pub fn download(drafts: &[Draft], inventory: &Inventory) -> Result<Download, Refusal> {
    let bytes = |draft: &Draft| {
        let options = inventory.layout.options_for(&draft.file.place);
        encoded(&draft.text, &options).into_bytes()
    };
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
        bytes: write().map_err(|error| Refusal::Export(error.to_string()))?,
    })
}

/// A build that would not read UTF-8 gets ASCII, with Java's escapes for the rest.
fn encoded(text: &str, options: &Options) -> String {
    if options.decode(text.as_bytes()) == text {
        return text.to_owned();
    }
    let mut ascii = String::new();
    for unit in text.encode_utf16() {
        _ = match u8::try_from(unit).ok().filter(u8::is_ascii) {
            Some(byte) => ascii.write_char(byte.into()),
            None => write!(ascii, "\\u{unit:04x}"),
        };
    }
    ascii
}
