//! A tree of XML elements. Every name reaches the document through its escaping.

use std::io;

use quick_xml::Writer;
use quick_xml::events::BytesText;

pub struct Element {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    text: Option<String>,
    children: Vec<Element>,
}

/// XML has no way to write some characters, even escaped.
fn writable(text: &str) -> String {
    let is_unwritable = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unwritable, "\u{fffd}")
}

impl Element {
    pub fn new(name: &'static str) -> Element {
        Element {
            name,
            attributes: Vec::new(),
            text: None,
            children: Vec::new(),
        }
    }

    pub fn set(mut self, attribute: &'static str, value: impl ToString) -> Element {
        self.attributes
            .push((attribute, writable(&value.to_string())));
        self
    }

    pub fn measure(self, attribute: &'static str, length: f64) -> Element {
        self.set(attribute, format!("{length:.1}"))
    }

    pub fn with(mut self, children: impl IntoIterator<Item = Element>) -> Element {
        self.children.extend(children);
        self
    }

    pub fn saying(self, text: &str) -> Element {
        Element {
            text: Some(writable(text)),
            ..self
        }
    }

    /// Keeps line breaks and tabs.
    pub fn quoting(self, text: &str) -> Element {
        let line = |line: &str| Vec::from_iter(line.split('\t').map(writable)).join("\t");
        Element {
            text: Some(Vec::from_iter(text.lines().map(line)).join("\n")),
            ..self
        }
    }

    pub fn to_xml(&self) -> String {
        let mut xml = Writer::new(Vec::new());
        self.write(&mut xml).expect("writing to memory cannot fail");
        String::from_utf8_lossy(&xml.into_inner()).into_owned()
    }

    fn write(&self, xml: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let attributes = self
            .attributes
            .iter()
            .map(|(name, value)| (*name, value.as_str()));
        let element = xml.create_element(self.name).with_attributes(attributes);
        match &self.text {
            Some(text) => element.write_text_content(BytesText::new(text)),
            None if self.children.is_empty() => element.write_empty(),
            None => element.write_inner_content(|xml| {
                self.children.iter().try_for_each(|child| child.write(xml))
            }),
        }
        .map(drop)
    }
}
