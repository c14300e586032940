//! The XML half of a pair: `/org/classes` and `/org/relations/relation`.

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::error::{FileLocation, FormatError};
use super::limits;
use super::text::{Lines, keyword, tidy};

/// The text of an element, and its line.
#[derive(Clone)]
pub struct Value {
    pub text: String,
    pub line: usize,
}

pub struct Relation {
    pub from: Value,
    pub to: Value,
    pub kind: Value,
}

pub struct Relations<'a> {
    pub path: &'a str,
    /// The class names as the XML spells them, by id where they have one. Empty if the XML lists none.
    pub class_names: Vec<String>,
    pub relations: Vec<Relation>,
}

pub fn sniff(head: &str) -> bool {
    let mut reader = Reader::from_str(head);
    let mut next_element = || loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => {
                return Some(keyword(tag.local_name().as_ref()));
            }
            Event::Eof => return None,
            _ => {}
        }
    };
    next_element().is_some_and(|root| root == "org")
        && std::iter::from_fn(next_element).any(|name| name == "classes" || name == "relations")
}

/// A child of `classes` or `relations`, with its attributes and child elements alike as fields.
struct Item {
    own: Value,
    fields: Vec<(String, Value)>,
}

impl Item {
    fn field(&self, name: &str) -> Option<&Value> {
        self.fields
            .iter()
            .find(|field| field.0 == name)
            .map(|field| &field.1)
    }

    fn relation(&self) -> Result<Relation, String> {
        let only = |name: &str| {
            let mut found = self.fields.iter().filter(|field| field.0 == name);
            match (found.next(), found.next()) {
                (Some(field), None) => Ok(field.1.clone()),
                _ => Err(format!(
                    "A relation needs exactly one <{name}>. Correct it."
                )),
            }
        };
        Ok(Relation {
            from: only("from")?,
            to: only("to")?,
            kind: only("type")?,
        })
    }

    fn class(&self) -> (Option<u32>, String) {
        let id = self.field("id").and_then(|id| tidy(&id.text).parse().ok());
        (
            id,
            tidy(&self.field("name").unwrap_or(&self.own).text).to_owned(),
        )
    }
}

#[derive(Default)]
struct Parser {
    open: Vec<String>,
    item: Option<Item>,
    classes: Vec<(Option<u32>, String)>,
    relations: Vec<Relation>,
    has_relations: bool,
    has_root: bool,
}

const ITEM_DEPTH: usize = 3;
const FIELD_DEPTH: usize = 4;

impl Parser {
    fn start(&mut self, tag: &BytesStart, line: usize) -> Result<(), String> {
        let name = keyword(tag.local_name().as_ref());
        let value = |text: &str| Value {
            text: text.to_owned(),
            line,
        };
        match (self.open.as_slice(), &mut self.item) {
            ([], _) if self.has_root => {
                return Err("A second document starts here. Keep one per file.".to_owned());
            }
            ([], _) => self.has_root = true,
            ([_], _) if name == "relation" => {
                return Err("This relation is outside <relations>. Move it there.".to_owned());
            }
            ([_], _) => self.has_relations |= name == "relations",
            ([_, list], _) if list == "classes" || list == "relations" => {
                let mut fields = Vec::new();
                for attribute in tag.attributes().take(limits::XML_FIELDS) {
                    let attribute = attribute.map_err(malformed)?;
                    fields.push((
                        keyword(attribute.key.local_name().as_ref()),
                        value(&attribute.value),
                    ));
                }
                self.item = Some(Item {
                    own: value(""),
                    fields,
                });
            }
            ([_, _, _], Some(item)) if item.fields.len() >= limits::XML_FIELDS => {
                return Err(format!(
                    "An element is over the limit of {} children. Remove some.",
                    limits::XML_FIELDS
                ));
            }
            ([_, _, _], Some(item)) => item.fields.push((name.clone(), value(""))),
            _ => {}
        }
        self.open.push(name);
        match self.open.len() > limits::XML_DEPTH {
            true => Err(format!(
                "Elements nest beyond the limit of {} levels. Check that each is closed.",
                limits::XML_DEPTH
            )),
            false => Ok(()),
        }
    }

    fn text(&mut self, text: &str) {
        let value = match (self.open.len(), &mut self.item) {
            (ITEM_DEPTH, Some(item)) => Some(&mut item.own),
            (FIELD_DEPTH, Some(item)) => item.fields.last_mut().map(|field| &mut field.1),
            _ => None,
        };
        if let Some(value) = value {
            value.text.push_str(text);
        }
    }

    fn end(&mut self) -> Result<(), String> {
        if self.open.len() == ITEM_DEPTH
            && let Some(item) = self.item.take()
        {
            match self.open[1] == "classes" {
                true => self.classes.push(item.class()),
                false => self.relations.push(item.relation()?),
            }
        }
        self.open.pop();
        match self.classes.len() + self.relations.len() > limits::ITEMS {
            true => Err(limits::too_many("classes and relations")),
            false => Ok(()),
        }
    }

    fn take(&mut self, event: &Event, line: usize) -> Result<(), String> {
        match event {
            Event::Start(tag) => self.start(tag, line)?,
            Event::End(_) => self.end()?,
            Event::Text(text) => self.text(text),
            Event::CData(text) => self.text(text),
            Event::GeneralRef(name) => match name.resolve_char_ref().map_err(malformed)? {
                Some(character) => self.text(&character.to_string()),
                None => {
                    self.text(resolve_predefined_entity(name).unwrap_or(&format!("&{};", &**name)))
                }
            },
            Event::Eof if !self.open.is_empty() => {
                return Err(
                    "The file ends before its elements are closed. Copy all of it again."
                        .to_owned(),
                );
            }
            Event::Eof if !self.has_relations => {
                return Err("There is no <relations> under <org>. Add it.".to_owned());
            }
            _ => {}
        }
        Ok(())
    }
}

pub fn parse<'a>(path: &'a str, text: &str) -> Result<Relations<'a>, FormatError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut lines = Lines::new(text);
    let mut parser = Parser::default();
    loop {
        let line = lines.at(reader.buffer_position() as usize);
        let refuse = |message| FormatError::new(path, FileLocation::Line(line), message);
        let event = reader.read_event().map_err(malformed).map_err(refuse)?;
        parser.take(&event, line).map_err(refuse)?;
        if event == Event::Eof {
            break;
        }
    }
    if parser.classes.iter().all(|class| class.0.is_some()) {
        parser.classes.sort_by_key(|class| class.0);
    }
    Ok(Relations {
        path,
        class_names: parser.classes.into_iter().map(|class| class.1).collect(),
        relations: parser.relations,
    })
}

fn malformed(error: impl std::fmt::Display) -> String {
    format!("This is not well-formed XML ({error}). Correct it.")
}
