//! What a source declares and imports, without parsing it.

use jarlab_program::java_text::{declared_package, is_token, is_word, pieces};
use jarlab_program::names::last_name;

const TEST_FRAMEWORKS: [&str; 7] = [
    "junit/",
    "org/junit/",
    "org/testng/",
    "org/hamcrest/",
    "org/mockito/",
    "org/assertj/",
    "org/easymock/",
];

#[derive(Clone, Debug, Default)]
pub struct Header {
    /// The package, with slashes, and a closing one unless it is empty.
    pub package: String,
    /// The imports, with slashes. The import of a whole package ends in a slash.
    pub imports: Vec<String>,
    /// The top-level types, with their package.
    pub types: Vec<String>,
    has_test_annotation: bool,
}

impl Header {
    /// `stem` names the class of a file that has methods at its top, or is too broken to tell.
    pub fn of(text: &str, stem: &str) -> Header {
        let mut tokens = pieces(text)
            .map(|it| it.1)
            .filter(|it| is_token(it))
            .peekable();
        let (mut header, mut depth, mut has_code, mut last) =
            (Header::default(), 0_usize, false, "");
        header.package = declared_package(text);
        while let Some(token) = tokens.next() {
            let mut name = || -> String {
                let mut name = String::new();
                while let Some(word) = tokens.next_if(|&it| {
                    it == "static" || name.is_empty() || name.ends_with('/') || it == "."
                }) {
                    match word {
                        "static" | "*" => {}
                        "." => name.push('/'),
                        ";" => break,
                        word => name.push_str(word),
                    }
                }
                name
            };
            match token {
                "package" if depth == 0 => _ = name(),
                "import" if depth == 0 => header.imports.push(name()),
                "class" | "interface" | "enum" | "record" if depth == 0 && last != "." => {
                    let name = tokens.next_if(|it| is_word(it));
                    header
                        .types
                        .extend(name.map(|it| format!("{}{it}", header.package)));
                }
                "{" | "(" => depth += 1,
                "}" | ")" => depth = depth.saturating_sub(1),
                _ => {}
            }
            has_code |= !matches!(token, "package" | "import" | ";");
            header.has_test_annotation |= last == "@" && token.contains("Test");
            last = token;
        }
        if header.types.is_empty() && has_code && stem != "package-info" {
            header.types.push(format!("{}{stem}", header.package));
        }
        header
    }

    /// An application may borrow an assertion, so the import alone does not tell.
    pub fn is_test(&self) -> bool {
        let is_framework =
            |import: &String| TEST_FRAMEWORKS.iter().any(|it| import.starts_with(it));
        let mut names = self
            .imports
            .iter()
            .chain(&self.types)
            .map(|it| last_name(it));
        let is_telling = |name: &str| {
            ["Test", "Suite", "JUnit"]
                .iter()
                .any(|it| name.contains(it))
        };
        self.imports.iter().any(is_framework) && (self.has_test_annotation || names.any(is_telling))
    }
}
