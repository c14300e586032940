//! What a build tells the compiler.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use jarlab_program::JAVA_RELEASE;

/// Which annotation processors run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Processing {
    Off,
    /// All processors that the processor path, or else the class path, offers as services.
    #[default]
    Discovered,
    /// The processors with these class names.
    Named(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The release of the language, and of the class files.
    pub level: u32,
    /// Whether the sources see only that release's API, as with `--release`.
    pub is_release: bool,
    pub has_preview: bool,
    pub encoding: String,
    /// Whether reflection gets the names of parameters.
    pub parameters: bool,
    pub processing: Processing,
    /// Further arguments that decide what compiles, each as one word: `--add-exports=…`, `--add-modules=…` and `-A…`.
    pub arguments: Vec<String>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            level: JAVA_RELEASE,
            encoding: UTF_8.name().to_owned(),
            is_release: false,
            has_preview: false,
            parameters: false,
            processing: Processing::Discovered,
            arguments: Vec::new(),
        }
    }
}

impl Options {
    /// Takes what matters here from a build's own arguments for javac.
    pub(crate) fn take_arguments(&mut self, arguments: &[String]) {
        let mut words = arguments.iter().map(|it| it.trim());
        while let Some(word) = words.next() {
            let (name, attached) = match word.split_once(['=', ' ']) {
                Some((name, value)) if name.starts_with("--") => (name, Some(value.trim())),
                _ => (word, None),
            };
            let mut value = || attached.or_else(|| words.next()).unwrap_or_default();
            match name {
                "-parameters" => self.parameters = true,
                "--enable-preview" => self.has_preview = true,
                "-proc:none" => self.processing = Processing::Off,
                "-encoding" => self.encoding = value().to_owned(),
                "-processor" => {
                    let names = value().split(',').map(str::to_owned);
                    self.processing = Processing::Named(names.collect());
                }
                "--release" => {
                    if let Some(level) = parse_level(value()) {
                        (self.level, self.is_release) = (level, true);
                    }
                }
                "--add-exports" | "--add-modules" => {
                    self.arguments.push(format!("{name}={}", value()))
                }
                _ if word.starts_with("-A") => self.arguments.push(word.to_owned()),
                _ => {}
            }
        }
    }

    /// A byte order mark goes before the encoding. What cannot be decoded becomes U+FFFD.
    pub fn decode(&self, bytes: &[u8]) -> String {
        self.try_decode(bytes).0
    }

    /// Returns the text, and whether all of it could be decoded.
    pub fn try_decode(&self, bytes: &[u8]) -> (String, bool) {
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
