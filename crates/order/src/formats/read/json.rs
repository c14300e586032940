//! The graph JSON. Values stay slices of the text until they are read, so each knows its line.

use std::fmt;

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::classes::ClassList;
use super::error::{FileLocation, FormatError, quoted, warning};
use super::text::{Lines, keyword, kind, tidy, whole_number};
use super::{GraphFile, limits};
use crate::formats::JSON_VERSION;
use crate::graph::{Edge, Graph};
use crate::planning::Weighting;

pub fn sniff(head: &str) -> bool {
    let head = tidy(head).to_ascii_lowercase();
    // JSON allows no comment or Markdown fence, but a file with one deserves a message.
    let openings = ["{", "//", "/*", "```"];
    openings.iter().any(|opening| head.starts_with(opening))
        && (head.contains("\"classes\"") || head.contains("\"edges\""))
}

/// The members of an object, or the entries of a list with empty keys.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Members<'a> {
    fn get(&self, key: &str) -> Option<&'a RawValue> {
        let member = self.0.iter().find(|member| member.0 == key);
        member
            .map(|member| member.1)
            .filter(|value| value.get() != "null")
    }

    fn push<E: de::Error>(&mut self, key: String, value: &'a RawValue) -> Result<(), E> {
        self.0.push((key, value));
        match self.0.len() > limits::ITEMS {
            true => Err(E::custom(format_args!(
                "over the limit of {} entries",
                limits::ITEMS
            ))),
            false => Ok(()),
        }
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Members<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(value) = list.next_element()? {
            self.push(String::new(), value)?;
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = object.next_entry::<String, _>()? {
            self.push(keyword(&key), value)?;
        }
        self.0.sort_by(|a, b| a.0.cmp(&b.0));
        match self.0.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(de::Error::custom(format_args!(
                "the key {} is there twice",
                quoted(&pair[0].0)
            ))),
            None => Ok(self),
        }
    }
}

pub struct Document<'a> {
    path: &'a str,
    text: &'a str,
}

impl<'a> Document<'a> {
    pub fn new(path: &'a str, text: &'a str) -> Document<'a> {
        Document { path, text }
    }

    /// Tells a graph from other JSON that has a key of the same name. Fails if it is not JSON at all.
    pub fn is_graph(&self) -> Result<bool, FormatError> {
        let root = self.members(self.text)?;
        let is_ours = |key: &str| {
            matches!(
                key,
                "classes" | "edges" | "members" | "weighting" | "jarlabformat"
            )
        };
        let has_both = root.get("classes").is_some() && root.get("edges").is_some();
        Ok(has_both || root.0.iter().all(|member| is_ours(&member.0)))
    }

    pub fn graph(&self) -> Result<GraphFile, FormatError> {
        let root = self.members(self.text)?;
        let is_export = self.check_version(&root)?;
        let classes = self.classes(&root, is_export)?;
        let mut edges = Vec::new();
        let mut warnings = Vec::new();
        for entry in self.list(&root, "edges")? {
            let fields = self.members(entry.get())?;
            edges.extend(self.edge(entry, &fields, &classes)?);
            let is_known =
                |key: &str| matches!(key, "from" | "to" | "kind" | "attributes" | "methods");
            if warnings.is_empty()
                && let Some((key, value)) = fields.0.iter().find(|field| !is_known(&field.0))
            {
                let message = format!(
                    "The key {} was ignored. Counts are under “attributes” and “methods”.",
                    quoted(key)
                );
                warnings.push(warning(self.path, self.place(value.get()), message));
            }
        }
        Ok(GraphFile {
            graph: Graph::new(classes.into_classes(), edges),
            weighting: root
                .get("weighting")
                .map(|value| self.weighting(value))
                .transpose()?,
            files: vec![self.path.to_owned()],
            format: "graph JSON",
            warnings,
        })
    }

    /// Whether the file states a version, as exports do.
    fn check_version(&self, root: &Members) -> Result<bool, FormatError> {
        match root.get("jarlabformat") {
            Some(value) if self.whole_number("format version", value)? > JSON_VERSION => Err(self
                .error(
                    value,
                    "This graph is in a newer format. Open it with a newer Jarlab.".to_owned(),
                )),
            version => Ok(version.is_some()),
        }
    }

    fn classes(&self, root: &Members<'a>, is_export: bool) -> Result<ClassList, FormatError> {
        let names = self.list(root, "classes")?;
        let mut members = vec![None; names.len()];
        if let Some(list) = root.get("members") {
            let counts = self.list(root, "members")?;
            if counts.len() != names.len() {
                let message = "“members” and “classes” differ in length. Give one count per class, or remove “members”.";
                return Err(self.error(list, message.to_owned()));
            }
            for (slot, count) in members
                .iter_mut()
                .zip(counts)
                .filter(|(_, count)| count.get() != "null")
            {
                *slot = Some(self.whole_number("member count", count)?);
            }
        }
        let mut classes = ClassList::default();
        for (value, members) in names.into_iter().zip(members) {
            let name: String = serde_json::from_str(value.get()).map_err(|_| {
                let name = quoted(value.get());
                self.error(
                    value,
                    format!("{name} is not a class name. Write the name in double quotes."),
                )
            })?;
            // The JVM allows spaces in names, and an export has no stray ones.
            let name = if is_export { &name } else { tidy(&name) };
            classes
                .add(name, members)
                .map_err(|message| self.error(value, message))?;
        }
        Ok(classes)
    }

    fn edge(
        &self,
        entry: &RawValue,
        fields: &Members,
        classes: &ClassList,
    ) -> Result<Option<Edge>, FormatError> {
        let needed = |key| {
            fields
                .get(key)
                .ok_or_else(|| self.error(entry, format!("This edge has no “{key}”. Add it.")))
        };
        let class = |value| {
            let index = self.whole_number("class index", value)?;
            classes
                .numbered(index, 0)
                .map_err(|message| self.error(value, message))
        };
        let count = |key| {
            fields
                .get(key)
                .map_or(Ok(0), |value| self.whole_number("count", value))
        };
        let (from, to) = (class(needed("from")?)?, class(needed("to")?)?);
        let (attributes, methods) = (count("attributes")?, count("methods")?);
        let stated = needed("kind")?;
        let kind = kind(&scalar(stated)).map_err(|message| self.error(stated, message))?;
        Ok(kind.map(|kind| Edge {
            from,
            to,
            kind,
            attributes,
            methods,
        }))
    }

    fn weighting(&self, value: &RawValue) -> Result<Weighting, FormatError> {
        match (keyword(&scalar(value)).as_str(), value.get().parse()) {
            ("equal", _) => Ok(Weighting::Equal),
            ("entropy", _) => Ok(Weighting::Entropy),
            (_, Ok(weight @ 0.0..=1.0)) => Ok(Weighting::Attributes(weight)),
            _ => {
                let advice =
                    r#"Write "equal", "entropy", or the weight of attributes from 0 to 1."#;
                Err(self.error(
                    value,
                    format!("{} is not a weighting. {advice}", quoted(value.get())),
                ))
            }
        }
    }

    fn list(&self, root: &Members<'a>, key: &str) -> Result<Vec<&'a RawValue>, FormatError> {
        match root.get(key) {
            Some(list) if list.get().starts_with('[') => Ok(self
                .members(list.get())?
                .0
                .into_iter()
                .map(|entry| entry.1)
                .collect()),
            Some(other) => Err(self.error(
                other,
                format!("“{key}” is not a list. Put its entries in [ ]."),
            )),
            None => Err(FormatError::new(
                self.path,
                FileLocation::File,
                format!("The graph has no “{key}”. Add that list."),
            )),
        }
    }

    fn members(&self, slice: &'a str) -> Result<Members<'a>, FormatError> {
        let mut parser = serde_json::Deserializer::from_str(slice);
        let members = parser.deserialize_any(Members(Vec::new()));
        members.and_then(|members| parser.end().map(|()| members)).map_err(|error| {
            let line = self.line(slice) + error.line().saturating_sub(1);
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
            let message = format!("The JSON cannot be read ({cause}). Correct it, and keep to plain JSON without comments.");
            FormatError::new(self.path, FileLocation::Line(line), message)
        })
    }

    fn whole_number(&self, what: &str, value: &RawValue) -> Result<u32, FormatError> {
        // A JSON number has no thousands separator, so `3.000` is 3.
        let text = value
            .get()
            .parse::<f64>()
            .map_or_else(|_| scalar(value), |number| number.to_string());
        whole_number(what, &text).map_err(|message| self.error(value, message))
    }

    fn line(&self, slice: &str) -> usize {
        Lines::new(self.text).at(slice.as_ptr().addr() - self.text.as_ptr().addr())
    }

    fn place(&self, slice: &str) -> FileLocation {
        FileLocation::Line(self.line(slice))
    }

    fn error(&self, value: &RawValue, message: String) -> FormatError {
        FormatError::new(self.path, self.place(value.get()), message)
    }
}

/// A string's content, or any other value as it is written.
fn scalar(value: &RawValue) -> String {
    serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().to_owned())
}
