//! Named values of a build, which may refer to each other as `${name}`.

use std::collections::BTreeMap;

/// The most expansions in one value. Properties can refer to each other without end.
const MAX_EXPANSIONS: usize = 100;
const MAX_VALUE_BYTES: usize = 16_384;

#[derive(Clone, Debug, Default)]
pub(crate) struct Properties(pub BTreeMap<String, String>);

impl Properties {
    /// An unknown `${name}` stays as it is, as in Maven.
    pub fn expand(&self, text: &str) -> String {
        let mut pieces = text.split("${");
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let known = piece
                .split_once('}')
                .and_then(|(name, rest)| Some(self.get(name)? + rest));
            expanded += &known.unwrap_or_else(|| format!("${{{piece}"));
        }
        expanded
    }

    pub fn get(&self, name: &str) -> Option<String> {
        let mut value = self.0.get(name)?.clone();
        for _ in 0..MAX_EXPANSIONS {
            let mut references = value.match_indices("${").filter_map(|(start, _)| {
                let end = start + value[start..].find('}')?;
                Some((start..=end, self.0.get(&value[start + 2..end])?))
            });
            match references.next().filter(|_| value.len() <= MAX_VALUE_BYTES) {
                Some((range, replacement)) => value.replace_range(range, replacement),
                None => break,
            }
        }
        Some(value)
    }

    /// Properties that are already there stay.
    pub fn add_defaults(
        &mut self,
        pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) {
        for (name, value) in pairs {
            self.0.entry(name.into()).or_insert_with(|| value.into());
        }
    }
}

/// The format of `java.util.Properties.load`.
pub(crate) fn read_pairs(text: &str) -> BTreeMap<String, String> {
    let (mut pairs, mut lines) = (BTreeMap::new(), text.lines().map(str::trim_start));
    while let Some(first) = lines.next() {
        if first.is_empty() || first.starts_with(['#', '!']) {
            continue;
        }
        let mut line = first.to_owned();
        while line.chars().rev().take_while(|it| *it == '\\').count() % 2 == 1 {
            line.pop();
            line += lines.next().unwrap_or_default();
        }
        let mut is_escaped = false;
        let ends_key = |letter: char| {
            let ends = !is_escaped && (letter.is_whitespace() || "=:".contains(letter));
            is_escaped = !is_escaped && letter == '\\';
            ends
        };
        let (key, rest) = line.split_at(line.find(ends_key).unwrap_or(line.len()));
        let rest = rest.trim_start();
        let value = rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_start();
        pairs.insert(unescape(key), unescape(value));
    }
    pairs
}

fn unescape(text: &str) -> String {
    let (mut units, mut letters) = (Vec::new(), text.chars());
    while let Some(letter) = letters.next() {
        let escaped = (letter == '\\').then(|| letters.next()).flatten();
        let letter = match escaped {
            Some('u') => {
                let digits: String = letters.by_ref().take(4).collect();
                units.extend(u16::from_str_radix(&digits, 16));
                continue;
            }
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('f') => '\x0c',
            other => other.unwrap_or(letter),
        };
        units.extend_from_slice(letter.encode_utf16(&mut [0; 2]));
    }
    String::from_utf16_lossy(&units)
}
