//! A build file as a tree of elements.

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::Diagnostic;

const MAX_DEPTH: usize = 64;

/// An attribute is a child whose name starts with `@`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Element {
    pub name: String,
    pub text: String,
    pub children: Vec<Element>,
}

impl Element {
    pub fn parse(place: &str, text: &str) -> Result<Element, Diagnostic> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        read(&mut reader).map_err(|cause| {
            let message = format!("This file cannot be read as XML: {cause}.");
            Diagnostic::at(
                place,
                text,
                (reader.buffer_position() as usize).saturating_sub(1),
                &message,
            )
        })
    }

    pub fn text(&self) -> &str {
        self.text.trim()
    }

    /// The descendants along a path such as `build/plugins/plugin`.
    pub fn all(&self, path: &str) -> Vec<&Element> {
        path.split('/').fold(vec![self], |found, name| {
            let children = found.into_iter().flat_map(|it| &it.children);
            children.filter(|it| it.name == name).collect()
        })
    }

    pub fn child(&self, name: &str) -> Option<&Element> {
        self.children.iter().find(|it| it.name == name)
    }

    /// The children that are not attributes.
    pub fn items(&self) -> impl Iterator<Item = &Element> {
        self.children.iter().filter(|it| !it.name.starts_with('@'))
    }

    pub fn value(&self, path: &str) -> Option<&str> {
        self.all(path).first().map(|it| it.text())
    }
}

fn read(reader: &mut Reader<&[u8]>) -> Result<Element, String> {
    let mut open: Vec<Element> = Vec::new();
    loop {
        let text = match reader.read_event().map_err(|it| it.to_string())? {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err(format!(
                    "it is nested deeper than the limit of {MAX_DEPTH} elements"
                ));
            }
            Event::Start(tag) => {
                open.push(opened(&tag)?);
                continue;
            }
            Event::End(_) => {
                let closed = open.pop().unwrap_or_default();
                match open.last_mut() {
                    Some(parent) => parent.children.push(closed),
                    None => return Ok(closed),
                }
                continue;
            }
            Event::Text(text) => text.to_string(),
            Event::CData(text) => text.to_string(),
            // Maven also knows HTML's entities, which stand in people's names.
            Event::GeneralRef(name) => match name.resolve_char_ref().ok().flatten() {
                Some(letter) => letter.to_string(),
                None => resolve_predefined_entity(&name)
                    .unwrap_or_default()
                    .to_owned(),
            },
            Event::Eof => return Err("it ends too early".to_owned()),
            _ => continue,
        };
        if let Some(element) = open.last_mut() {
            element.text += &text;
        }
    }
}

fn opened(tag: &BytesStart) -> Result<Element, String> {
    let mut element = Element {
        name: tag.local_name().as_ref().to_owned(),
        ..Element::default()
    };
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(|it| it.to_string())?;
        element.children.push(Element {
            name: format!("@{}", attribute.key.local_name().as_ref()),
            text: attribute
                .normalized_value(XmlVersion::Implicit1_0)
                .map_err(|it| it.to_string())?
                .into_owned(),
            children: Vec::new(),
        });
    }
    Ok(element)
}
