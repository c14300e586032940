//! The services that a `module-info.java` provides. Tests run on the class path here, where only `META-INF/services` declares them.

use std::collections::BTreeMap;

use jarlab_program::java_text::{is_token, pieces};

/// The providers by their service, as binary names.
pub(crate) fn provided(text: &str) -> BTreeMap<String, Vec<String>> {
    let tokens: Vec<_> = pieces(text)
        .map(|it| it.1)
        .filter(|it| is_token(it))
        .collect();
    let directives: Vec<_> = tokens.split(|it| matches!(*it, ";" | "{")).collect();
    let imports: Vec<String> = directives
        .iter()
        .filter_map(|it| Some(it.strip_prefix(&["import"])?.concat()))
        .collect();
    let name = |tokens: &[&str]| binary_name(&qualified(tokens, &imports));
    let provision = |directive: &&[&str]| {
        let rest = directive.strip_prefix(&["provides"])?;
        let with = rest.iter().position(|it| *it == "with")?;
        let providers = rest[with + 1..].split(|it| *it == ",").map(name);
        Some((name(&rest[..with]), providers.collect()))
    };
    directives.iter().filter_map(provision).collect()
}

fn qualified(tokens: &[&str], imports: &[String]) -> String {
    let ending = format!(".{}", tokens.first().unwrap_or(&""));
    match imports.iter().find(|it| it.ends_with(&ending)) {
        Some(import) => format!("{import}{}", tokens.get(1..).unwrap_or_default().concat()),
        None => tokens.concat(),
    }
}

/// What follows a capitalised name is nested in that class.
fn binary_name(name: &str) -> String {
    let (mut binary, mut separator) = (String::new(), "");
    for word in name.split('.') {
        binary.extend([separator, word]);
        let is_class = separator == "$" || word.starts_with(char::is_uppercase);
        separator = if is_class { "$" } else { "." };
    }
    binary
}
