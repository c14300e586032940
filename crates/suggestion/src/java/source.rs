//! The source file of a class of suggested tests, to which more can be added after the user has edited it.

use std::ops::Range;

use jarlab_program::java_text::{is_token, pieces};

use super::{Style, SuggestedTest};

const NOTICE: &str = "/** Jarlab suggested these tests. Each records what the code does today, so check that this is what it should do. */";

#[derive(Clone, Debug, PartialEq)]
pub struct TestSource {
    pub text: String,
}

impl TestSource {
    /// A class with no tests yet. `class` has dots.
    pub fn new(class: &str, style: &Style) -> TestSource {
        let (package, name) = match class.rsplit_once('.') {
            Some((package, name)) => (format!("package {package};\n\n"), name),
            None => (String::new(), class),
        };
        let (marker, declaration) = (
            style.framework.marker(),
            style.framework.class_declaration(name),
        );
        TestSource {
            text: format!("{package}import {marker};\n\n{NOTICE}\n{declaration} {{\n}}\n"),
        }
    }

    /// Adds the test at the end of the class unless it is there already, and gives its method's name.
    pub fn add(&mut self, test: &SuggestedTest) -> String {
        if let Some(name) = self.name_of(test) {
            return name.to_owned();
        }
        let numbered = (2..).map(|number| format!("{}_{number}", test.name));
        let mut names = std::iter::once(test.name.clone()).chain(numbered);
        let name = names
            .find(|name| pieces(&self.text).all(|it| it.1 != name))
            .unwrap_or_default();
        let end = self.end_of_first_class();
        let (indent, comment) = (&test.style.indent, &test.comment);
        let raw = if test.has_raw_types {
            format!("{indent}@SuppressWarnings({{\"rawtypes\", \"unchecked\"}})\n")
        } else {
            String::new()
        };
        self.text.insert_str(
            end,
            &format!("\n{indent}// {comment}\n{raw}{}", method_of(test, &name)),
        );
        test.imports.iter().for_each(|it| self.import(it));
        name
    }

    /// The name of a method with the same statements.
    fn name_of(&self, test: &SuggestedTest) -> Option<&str> {
        let is_declared =
            |it: &(usize, &str)| self.text[it.0 + it.1.len()..].starts_with("() throws ");
        let mut names = pieces(&self.text).filter(is_declared).map(|it| it.1);
        names.find(|name| self.text.contains(&method_of(test, name)))
    }

    /// The offset of its closing brace. The user may have put helpers after it.
    fn end_of_first_class(&self) -> usize {
        let mut depth = 0;
        let closing = pieces(&self.text).find(|&(_, piece)| {
            depth += i32::from(matches!(piece, "{" | "(")) - i32::from(matches!(piece, "}" | ")"));
            depth == 0 && piece == "}"
        });
        closing.map_or(self.text.len(), |it| it.0)
    }

    /// The lines of a test that was added under this name, counted from 1.
    pub fn lines_of(&self, test: &SuggestedTest, name: &str) -> Range<u32> {
        let method = method_of(test, name);
        let before = self.text.find(&method).map_or("", |it| &self.text[..it]);
        let first = before.lines().count() as u32 + 1;
        first..first + method.lines().count() as u32
    }

    /// Static imports come first, and each kind is sorted.
    fn import(&mut self, imported: &str) {
        let statement = format!("import {imported};");
        let order = |line: &str| (!line.starts_with("import static "), line.to_owned());
        let keywords = pieces(&self.text).filter(|it| is_token(it.1) && it.1 == "import");
        let line_at = |start: usize| self.text[start..].lines().next().unwrap_or_default();
        let imports = Vec::from_iter(keywords.map(|it| (it.0, line_at(it.0))));
        if imports.iter().any(|it| it.1.starts_with(&statement)) {
            return;
        }
        let is_alike = |line: &str| order(line).0 == order(&statement).0;
        let earlier = imports
            .iter()
            .rfind(|it| is_alike(it.1) && order(it.1) < order(&statement));
        let (at, text) = match (
            earlier,
            imports.iter().find(|it| is_alike(it.1)),
            imports.first(),
        ) {
            (Some((start, line)), ..) => (start + line.len(), format!("\n{statement}")),
            (_, Some((start, _)), _) => (*start, format!("{statement}\n")),
            (.., Some((start, _))) => (*start, format!("{statement}\n\n")),
            _ => {
                let has_package = pieces(&self.text).any(|it| it.1 == "package");
                let semicolon = pieces(&self.text)
                    .find(|it| it.1 == ";")
                    .filter(|_| has_package);
                (
                    semicolon.map_or(0, |it| it.0 + 1),
                    format!("\n{statement}\n"),
                )
            }
        };
        self.text.insert_str(at, &text);
    }
}

fn method_of(test: &SuggestedTest, name: &str) -> String {
    let indent = &test.style.indent;
    let head = test
        .style
        .framework
        .method_head(name, &test.thrown)
        .into_iter();
    let body = test.body.iter().map(|it| format!("{indent}{it}"));
    head.chain(body)
        .chain(["}".to_owned()])
        .map(|it| format!("{indent}{it}\n"))
        .collect()
}
