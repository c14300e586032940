//! What Maven's options and settings say of the place of its local repository.

use crate::xml::Element;

const PROPERTY: &str = "maven.repo.local=";

/// The last `-Dmaven.repo.local` among options, as in `MAVEN_OPTS` or `.mvn/maven.config`.
pub fn in_options(text: &str) -> Option<String> {
    let lines = text.lines().filter(|it| !it.trim_start().starts_with('#'));
    // A backslash is Windows' separator here, and no escape.
    let mut words = lines
        .filter_map(|it| shlex::split(&it.replace('\\', "/")))
        .flatten();
    let mut found = None;
    while let Some(word) = words.next() {
        let definition = match word.as_str() {
            "-D" | "--define" => words.next(),
            word => (word.strip_prefix("-D"))
                .or_else(|| word.strip_prefix("--define="))
                .map(str::to_owned),
        };
        let path = definition.and_then(|it| Some(it.strip_prefix(PROPERTY)?.to_owned()));
        found = path.or(found);
    }
    found.filter(|it| !it.is_empty())
}

/// The `localRepository` of a `settings.xml`. An error says why the file cannot be read.
pub fn in_settings(text: &str) -> Result<Option<String>, String> {
    let settings = Element::parse("", text).map_err(|it| it.message)?;
    let path = settings.value("localRepository");
    Ok(path.filter(|it| !it.is_empty()).map(str::to_owned))
}

/// Fills in each `${name}` that has a value.
pub fn expand(path: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = path.split("${");
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let filled = piece
            .split_once('}')
            .and_then(|(name, rest)| Some(value_of(name)? + rest));
        expanded += &filled.unwrap_or_else(|| format!("${{{piece}"));
    }
    expanded
}
