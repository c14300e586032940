//! Text, its line numbers, and the values that every format spells alike.

use std::borrow::Cow;

use super::error::{FileLocation, FormatError, quoted};
use crate::graph::Kind;

/// UTF-8, or UTF-16 with a byte order mark. Also says whether any byte was unreadable.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    (text, damaged)
}

pub fn decode_exactly<'a>(path: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, FormatError> {
    let (text, damaged) = decode(bytes);
    if !damaged {
        return Ok(text);
    }
    let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
    let place = FileLocation::Line(Lines::new(&text).at(offset));
    let message = "This text is not UTF-8. Save the file again as UTF-8.";
    Err(FormatError::new(path, place, message))
}

/// Turns ascending byte offsets into line numbers, in one pass.
pub struct Lines<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Lines<'a> {
        Lines {
            text: text.as_bytes(),
            offset: 0,
            line: 1,
        }
    }

    pub fn at(&mut self, offset: usize) -> usize {
        while self.offset < offset.min(self.text.len()) {
            let byte = self.text[self.offset];
            self.offset += 1;
            if byte == b'\n' || (byte == b'\r' && self.text.get(self.offset) != Some(&b'\n')) {
                self.line += 1;
            }
        }
        self.line
    }
}

/// Drops spaces, and the invisible characters that pasting brings along.
pub fn tidy(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
}

/// A header or key, without its letter case and the marks between its words.
pub fn keyword(text: &str) -> String {
    tidy(text)
        .chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-'))
        .flat_map(char::to_lowercase)
        .collect()
}

/// Accepts a spreadsheet's spellings (`3.0`, `3,00`, `3E+00`), but not `3.000`, which may be thousands.
pub fn whole_number(what: &str, text: &str) -> Result<u32, String> {
    let text = tidy(text);
    if text.is_empty() {
        return Err(format!("The {what} is missing. Fill it in."));
    }
    let refuse = |reason: &str| Err(format!("The {what} {} {reason}", quoted(text)));
    let number = text.replacen(',', ".", 1);
    let may_be_grouped = number.split_once('.').is_some_and(|(whole, rest)| {
        matches!(whole.parse(), Ok(1..1000)) && rest.len() == 3 && rest.parse::<u32>().is_ok()
    });
    match number.parse::<f64>() {
        _ if may_be_grouped => {
            refuse("may have decimals or a thousands separator. Write it in digits alone.")
        }
        Ok(number) if number < 0.0 => refuse("is negative. Write a whole number, 0 or more."),
        Ok(number) if number > f64::from(u32::MAX) => refuse("is too large. Correct it."),
        Ok(number) if number.fract() == 0.0 => Ok(number as u32),
        _ => refuse("is not a whole number. Write one, in digits alone."),
    }
}

/// A kind by name, abbreviation or code; `None` for code 0, no dependency.
pub fn kind(text: &str) -> Result<Option<Kind>, String> {
    let word = whole_number("kind", text).map_or_else(|_| keyword(text), |code| code.to_string());
    let problem = match word.as_str() {
        "0" | "none" => return Ok(None),
        "1" | "as" | "association" => return Ok(Some(Kind::Association)),
        "2" | "ag" | "aggregation" => return Ok(Some(Kind::Aggregation)),
        "3" | "i" | "inherit" | "inheritance" => return Ok(Some(Kind::Inheritance)),
        "4" | "dy" | "dynamic" => return Ok(Some(Kind::Dynamic)),
        "" => "The kind of dependency is missing".to_owned(),
        _ => format!("{} is not a kind of dependency", quoted(tidy(text))),
    };
    Err(format!(
        "{problem}. Write association (1), aggregation (2), inheritance (3) or dynamic (4)."
    ))
}
