//! What a build tells the compiler.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use jarlab_program::JAVA_RELEASE;

/// javac no longer takes anything older.
const OLDEST_LEVEL: u32 = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The release of the language, and of the class files.
    pub level: u32,
    pub encoding: String,
    /// Whether reflection gets the names of parameters.
    pub parameters: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            level: JAVA_RELEASE,
            encoding: UTF_8.name().to_owned(),
            parameters: false,
        }
    }
}

impl Options {
    /// A byte order mark goes before the encoding. What cannot be decoded becomes U+FFFD.
    pub fn decode(&self, bytes: &[u8]) -> String {
        self.try_decode(bytes).0
    }

    /// Also says whether all of it could be decoded.
    pub(crate) fn try_decode(&self, bytes: &[u8]) -> (String, bool) {
        let label = self.encoding.trim().to_ascii_lowercase();
        let labels = [label.clone(), label.replace('_', "-")];
        let encoding = labels
            .iter()
            .find_map(|it| Encoding::for_label(it.as_bytes()));
        // The web reads Latin-1 as Windows-1252, and Java does not.
        if encoding == Some(WINDOWS_1252)
            && !label.contains("1252")
            && Encoding::for_bom(bytes).is_none()
        {
            return (encoding_rs::mem::decode_latin1(bytes).into_owned(), true);
        }
        let (text, _, has_errors) = encoding.unwrap_or(UTF_8).decode(bytes);
        (text.into_owned(), !has_errors)
    }

    pub(crate) fn arguments(&self) -> Vec<String> {
        let level = self.level.clamp(OLDEST_LEVEL, JAVA_RELEASE).to_string();
        let fixed = [
            "-g",
            "-proc:none",
            "-nowarn",
            "-Xlint:none",
            "-source",
            &level,
            "-target",
            &level,
        ];
        let all = fixed
            .into_iter()
            .chain(self.parameters.then_some("-parameters"));
        all.map(str::to_owned).collect()
    }
}

/// 8 for `1.8`, `8` or `VERSION_1_8`.
pub(crate) fn parse_level(text: &str) -> Option<u32> {
    let text = text.trim().trim_matches(['"', '\'']);
    let mut numbers = text
        .trim_start_matches("VERSION_")
        .split(['.', '_'])
        .map(str::parse::<u32>);
    match numbers.next()?.ok()? {
        1 => numbers.next()?.ok(),
        level => Some(level),
    }
}
