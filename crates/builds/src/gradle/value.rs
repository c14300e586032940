//! What an expression of a script stands for, as far as that can be told without running it.

use std::collections::BTreeMap;
use std::rc::Rc;

use jarlab_program::deployed_path;

use super::syntax::Closure;
use crate::places;

/// Marks the start of a place within a text. So a path stays a path when a script joins it with other text.
const PLACE: char = '\u{1}';
/// Stands for a part of a text that is not known.
const GAP: char = '\u{2}';
const MAX_NESTING: usize = 8;

#[derive(Clone, Default)]
pub(super) enum Value {
    #[default]
    Unknown,
    Null,
    Bool(bool),
    /// A string, a number or a file.
    Text(String),
    List(Vec<Value>),
    Map(BTreeMap<String, Value>),
    Closure(Rc<Closure>, Frame),
    Object(Object),
}

/// A part of Gradle's model, by the names that lead to it from a project, such as `tasks`, `test` and `filter`.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Object {
    pub project: usize,
    /// The path is empty for the project. A name that starts with `*` stands for all of a container's elements, or
    /// those of the type behind it.
    pub path: Vec<String>,
}

/// What the names in a block refer to.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub scope: usize,
    pub project: usize,
    /// What the block configures.
    pub delegate: Object,
    /// The script's path within the build.
    pub script: Rc<str>,
}

impl Object {
    pub fn at(project: usize, path: &[&str]) -> Object {
        Object {
            project,
            path: path.iter().map(|it| (*it).to_owned()).collect(),
        }
    }

    pub fn names(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }

    pub fn child(mut self, name: &str) -> Object {
        self.path.push(name.to_owned());
        self
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.to_owned())
    }
}

impl Value {
    pub fn file(place: &str) -> Value {
        Value::Text(format!("{PLACE}{}", place.trim_end_matches('/')))
    }

    pub fn project(index: usize) -> Value {
        Value::Object(Object::at(index, &[]))
    }

    pub fn entry(key: &str, value: Value) -> Value {
        Value::Map(BTreeMap::from([(key.to_owned(), value)]))
    }

    /// The value's text, if all of it is known.
    pub fn text(&self) -> Option<&str> {
        match self {
            Value::Text(text) if !text.contains(GAP) => Some(text),
            Value::Bool(truth) => Some(if *truth { "true" } else { "false" }),
            _ => None,
        }
    }

    /// The value as it appears within a string, with gaps for what is not known.
    pub fn spelling(&self) -> String {
        match self {
            Value::Text(text) => text.clone(),
            Value::Null => "null".to_owned(),
            Value::Bool(truth) => truth.to_string(),
            Value::Object(object) => format!(
                "{GAP}{}",
                object
                    .path
                    .last_chunk::<2>()
                    .map_or(&object.path[..], |it| it)
                    .join(".")
            ),
            _ => GAP.to_string(),
        }
    }

    /// The value as a test sees it, with files at their paths on its disk.
    pub fn deployed(&self) -> Option<String> {
        let mut parts = self.text()?.split(PLACE);
        Some(parts.next()?.to_owned() + &String::from_iter(parts.map(deployed_path)))
    }

    pub fn is_file(&self) -> bool {
        self.text().is_some_and(|it| it.starts_with(PLACE))
    }

    /// The place that the value means in a script of the project in `base`, with a closing slash. An absolute path has
    /// none.
    pub fn folder(&self, base: &str) -> Option<String> {
        match self.text()?.strip_prefix(PLACE) {
            Some(place) => Some(places::resolve("", place)),
            None => self
                .text()
                .filter(|it| !it.starts_with('/'))
                .map(|it| places::resolve(base, it)),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        match self {
            Value::Map(entries) => entries.get(key),
            _ => None,
        }
    }

    pub fn object(&self) -> Option<&Object> {
        match self {
            Value::Object(object) => Some(object),
            _ => None,
        }
    }

    /// Groovy's truth.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Value::Null => Some(false),
            Value::Bool(truth) => Some(*truth),
            Value::Text(_) => self.text().map(|it| !it.is_empty()),
            Value::List(items) => Some(!items.is_empty()),
            Value::Map(entries) => Some(!entries.is_empty()),
            Value::Object(object) if object.path.is_empty() => Some(true),
            _ => None,
        }
    }

    pub fn equals(&self, other: &Value) -> Option<bool> {
        match (self, other) {
            (Value::Null, Value::Null) => Some(true),
            (Value::Null, known) | (known, Value::Null) => known.truth().map(|_| false),
            (Value::Object(one), Value::Object(other))
                if one.path.is_empty() && other.path.is_empty() =>
            {
                Some(one == other)
            }
            _ => Some(self.text()? == other.text()?),
        }
    }

    /// The items of a list and of the lists within it, or else the value itself.
    pub fn items(&self) -> Vec<&Value> {
        match self {
            Value::List(items) => items.iter().flat_map(Value::items).collect(),
            single => vec![single],
        }
    }

    /// Roughly the value's size in words, or `None` if it nests too deeply.
    pub fn weight(&self, depth: usize) -> Option<usize> {
        (depth < MAX_NESTING).then_some(())?;
        let of_text = |text: &String| 1 + text.len() / 16;
        let content = match self {
            Value::Text(text) => of_text(text),
            Value::List(items) => items
                .iter()
                .map(|it| it.weight(depth + 1))
                .sum::<Option<usize>>()?,
            Value::Map(entries) => entries
                .iter()
                .map(|it| Some(of_text(it.0) + it.1.weight(depth + 1)?))
                .sum::<Option<usize>>()?,
            Value::Object(object)
            | Value::Closure(
                _,
                Frame {
                    delegate: object, ..
                },
            ) => object.path.iter().map(of_text).sum(),
            _ => 0,
        };
        Some(1 + content)
    }
}
