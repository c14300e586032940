//! A Java source as a list of members, so that two versions can be compared without their comments and layout.

use std::ops::RangeInclusive;

use jarlab_program::java_text::{is_token, is_word, pieces};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Import,
    /// The package, the head of a type, or the constants of an enum.
    Declaration,
    /// A field, or an initialiser.
    State,
    Method,
}

#[derive(Debug)]
pub struct Member<'a> {
    pub kind: Kind,
    /// The number of the type around it, counted through the file.
    pub owner: usize,
    pub head: Vec<&'a str>,
    /// A field's value from its `=`, or a block.
    pub body: Vec<&'a str>,
    pub lines: RangeInclusive<u32>,
}

/// Text that is not Java gives members all the same, which together hold all its tokens but for some `;` and `}`.
pub fn members(text: &str) -> Vec<Member<'_>> {
    let (mut tokens, mut lines, mut line) = (Vec::new(), Vec::new(), 1);
    for (_, piece) in pieces(text) {
        if is_token(piece) {
            tokens.push(piece);
            lines.push(line);
        }
        line += piece.matches('\n').count() as u32;
    }
    let (mut members, mut owners, mut types) = (Vec::new(), Vec::new(), 0);
    let (mut at, mut is_in_constants) = (0, false);
    while let Some(&token) = tokens.get(at) {
        let are_constants = std::mem::take(&mut is_in_constants);
        if matches!(token, "}" | ";") {
            owners.pop_if(|_| token == "}");
            at += 1;
            continue;
        }
        let extent = Extent::of(&tokens[at..], are_constants);
        let (head, body) = tokens[at..at + extent.length].split_at(extent.head);
        let is_block = body.first() == Some(&"{");
        members.push(Member {
            kind: match head {
                _ if are_constants || extent.type_keyword.is_some() => Kind::Declaration,
                ["import", ..] => Kind::Import,
                _ if owners.is_empty() => Kind::Declaration,
                [] | ["static"] => Kind::State,
                _ if is_block || body.is_empty() && head.ends_with(&[")", ";"]) => Kind::Method,
                _ => Kind::State,
            },
            owner: owners.last().copied().unwrap_or(0),
            head: head.to_vec(),
            body: body.to_vec(),
            lines: lines[at]..=lines[at + extent.length - 1],
        });
        if let Some(keyword) = extent.type_keyword {
            types += 1;
            owners.push(types);
            is_in_constants = keyword == "enum";
        }
        at += extent.length;
    }
    members
}

/// How many tokens a member has, and how many of them are its head. A type ends with its opening brace.
struct Extent<'a> {
    head: usize,
    length: usize,
    type_keyword: Option<&'a str>,
}

impl<'a> Extent<'a> {
    /// The first token is neither `;` nor `}`.
    fn of(tokens: &[&'a str], are_constants: bool) -> Extent<'a> {
        let (mut depth, mut head, mut type_keyword) = (0u32, None, None);
        let mut length = tokens.len();
        for (at, &token) in tokens.iter().enumerate() {
            let is_in_head = depth == 0 && head.is_none() && !are_constants;
            let is_in_block = head.is_some_and(|it| tokens[it] == "{");
            let ends_at = match token {
                "class" | "interface" | "enum" | "record"
                    if is_in_head && type_keyword.is_none() =>
                {
                    let has_name = tokens.get(at + 1).is_some_and(|it| is_word(it));
                    type_keyword = (has_name && !tokens[..at].ends_with(&["."])).then_some(token);
                    None
                }
                "{" if is_in_head && type_keyword.is_some() => Some(at + 1),
                "=" | "{" | "(" | "[" => {
                    head = head.or((is_in_head && matches!(token, "=" | "{")).then_some(at));
                    depth += u32::from(token != "=");
                    None
                }
                "}" if depth == 0 => Some(at),
                "}" | ")" | "]" => {
                    depth = depth.saturating_sub(1);
                    (depth == 0 && is_in_block).then_some(at + 1)
                }
                ";" if depth == 0 => Some(at + 1),
                _ => None,
            };
            if let Some(end) = ends_at {
                length = end;
                break;
            }
        }
        Extent {
            head: head.unwrap_or(length),
            length,
            type_keyword: type_keyword.filter(|_| tokens[length - 1] == "{"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_falls_into_its_members() {
        let text = "package a;\nimport b.C;\n@Runs(X.class) enum E { A { int f() { return 1; } }, B;\n\
            int[] x = { 1 }, y; /* } */ static { }\n @N(v = 1) <T> void m(int record) { if (a) { } }\n\
            record R(int i) { R { } } abstract int n(); }";
        let found = members(text).into_iter();
        let found = found.map(|it| {
            (
                it.kind,
                it.owner,
                it.head.join(" "),
                it.body.join(" "),
                *it.lines.end(),
            )
        });
        let expected = [
            (Kind::Declaration, 0, "package a ;", "", 1),
            (Kind::Import, 0, "import b . C ;", "", 2),
            (Kind::Declaration, 0, "@ Runs ( X . class ) enum E {", "", 3),
            (
                Kind::Declaration,
                1,
                "A { int f ( ) { return 1 ; } } , B ;",
                "",
                3,
            ),
            (Kind::State, 1, "int [ ] x", "= { 1 } , y ;", 4),
            (Kind::State, 1, "static", "{ }", 4),
            (
                Kind::Method,
                1,
                "@ N ( v = 1 ) < T > void m ( int record )",
                "{ if ( a ) { } }",
                5,
            ),
            (Kind::Declaration, 1, "record R ( int i ) {", "", 6),
            (Kind::Method, 2, "R", "{ }", 6),
            (Kind::Method, 1, "abstract int n ( ) ;", "", 6),
        ];
        let expected = expected.map(|it| (it.0, it.1, it.2.to_owned(), it.3.to_owned(), it.4));
        assert_eq!(Vec::from_iter(found), expected);
    }
}
