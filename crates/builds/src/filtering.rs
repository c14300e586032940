//! Fills a build's values into resources and source templates.

use encoding_rs::{Encoding, UTF_8};
use jarlab_program::names::has_extension;

use crate::properties::Properties;

/// Limits a placeholder's name. Without a limit, a file of many `@` and no name would take quadratic time.
const MAX_NAME_BYTES: usize = 256;

#[derive(Debug)]
pub struct Filter {
    pub(crate) values: Properties,
    /// What stands before and after a name, such as `${` and `}`. Neither is empty.
    pub(crate) delimiters: Vec<(String, String)>,
    /// The text that keeps an opening delimiter after it from starting a placeholder.
    pub(crate) escape: Option<String>,
    pub(crate) encoding: String,
    /// The extensions of files that are copied as they are.
    pub(crate) binary_extensions: Vec<String>,
}

impl Filter {
    /// Fills in the placeholders, or returns `None` if the file stays as it is. The bytes are not decoded, so those
    /// outside a placeholder never change.
    pub fn apply(&self, place: &str, bytes: &[u8]) -> Option<Vec<u8>> {
        let is_binary = |extension: &String| has_extension(place, &[extension]);
        if self.binary_extensions.iter().any(is_binary) {
            return None;
        }
        let encoding = Encoding::for_label(self.encoding.as_bytes()).unwrap_or(UTF_8);
        let (mut filtered, mut rest) = (Vec::with_capacity(bytes.len()), bytes);
        while let [first, later @ ..] = rest {
            if let Some((opening, after)) = self.escaped(rest) {
                filtered.extend(opening.bytes());
                rest = after;
            } else if let Some((value, after)) = self.placeholder(rest) {
                filtered.extend_from_slice(&encoding.encode(&value).0);
                rest = after;
            } else {
                filtered.push(*first);
                rest = later;
            }
        }
        (filtered != bytes).then_some(filtered)
    }

    fn escaped<'a>(&self, bytes: &'a [u8]) -> Option<(&str, &'a [u8])> {
        let rest = bytes.strip_prefix(self.escape.as_ref()?.as_bytes())?;
        let mut openings = self.delimiters.iter().map(|it| it.0.as_str());
        openings.find_map(|it| Some((it, rest.strip_prefix(it.as_bytes())?)))
    }

    fn placeholder<'a>(&self, bytes: &'a [u8]) -> Option<(String, &'a [u8])> {
        self.delimiters.iter().find_map(|(opening, closing)| {
            let rest = bytes.strip_prefix(opening.as_bytes())?;
            let mut ends = rest.windows(closing.len()).take(MAX_NAME_BYTES);
            let length = ends.position(|it| it == closing.as_bytes())?;
            let value = self.values.get(str::from_utf8(&rest[..length]).ok()?)?;
            Some((value, &rest[length + closing.len()..]))
        })
    }
}
