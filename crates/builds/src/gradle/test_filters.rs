//! A test task's `filter`, as far as its patterns name classes.

use fancy_regex::escape;

/// What a pattern of `includeTestsMatching` or `excludeTestsMatching` matches.
pub(super) struct NamePattern {
    /// A regular expression for the path of a class file.
    pub regex: String,
    /// Whether the pattern means only some methods of those classes.
    pub has_methods: bool,
}

impl NamePattern {
    /// Gradle matches a pattern against `a.b.Class` and `a.b.Class.method`, and leaves the package out if it starts
    /// with a capital. Here the usual capitals of names tell a class from a method.
    pub fn of(pattern: &str) -> NamePattern {
        let is_class = |name: &str| name.trim_start_matches('*').starts_with(char::is_uppercase);
        let (classes, has_methods) = match pattern.rsplit_once('.').unwrap_or(("*", pattern)) {
            (before, last) if !is_class(last) && before.split('.').any(is_class) => {
                (before, last != "*")
            }
            (before, last) if !is_class(last) && !last.ends_with('*') => (before, true),
            _ => (pattern, false),
        };
        let package = if pattern.starts_with(char::is_uppercase) {
            "(?:.*/)?"
        } else {
            ""
        };
        let wildcard = if package.is_empty() { ".*" } else { "[^/]*" };
        let parts: Vec<_> = classes
            .split('*')
            .map(|it| escape(&it.replace('.', "/")).into_owned())
            .collect();
        NamePattern {
            regex: format!("{package}{}\\.class", parts.join(wildcard)),
            has_methods,
        }
    }
}
