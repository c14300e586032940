//! Cuts Java source into the pieces of JLS 3. Text that is not Java gives pieces all the same.

/// Java's signs, the longest first. A `>` stands alone unless it is part of a comparison or an assignment, for the sake
/// of generics.
const SIGNS: [&str; 23] = [
    ">>>=", "<<=", ">>=", "...", "->", "::", "++", "--", "&&", "||", "==", "!=", "<=", ">=", "<<",
    "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
];

/// Tokens, comments and white space, each with its offset. Together they are the text.
pub fn pieces(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (end, &text[end..]);
        end += length_of_piece(rest, rest.chars().next()?);
        Some((start, &text[start..end]))
    })
}

pub fn is_token(piece: &str) -> bool {
    !(piece.starts_with(char::is_whitespace) || piece.starts_with("//") || piece.starts_with("/*"))
}

/// A name or a keyword.
pub fn is_word(piece: &str) -> bool {
    piece.starts_with(|first: char| is_in_name(first) && !first.is_ascii_digit())
}

/// The package that a source declares, as a folder: `a/b/` for `package a.b;`, and empty for the unnamed package.
pub fn declared_package(text: &str) -> String {
    let tokens = pieces(text).map(|it| it.1).filter(|it| is_token(it));
    let mut tokens = tokens.skip_while(|&it| it != "package").skip(1);
    let mut folder = String::new();
    while let Some(name) = tokens.next().filter(|it| is_word(it)) {
        folder.extend([name, "/"]);
        if tokens.next() != Some(".") {
            break;
        }
    }
    folder
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || matches!(character, '_' | '$' | '\\')
        || !(character.is_ascii() || character.is_whitespace())
}

fn length_of_piece(rest: &str, first: char) -> usize {
    let until = |is_end: &dyn Fn(char) -> bool| rest.find(is_end).unwrap_or(rest.len());
    match first {
        _ if first.is_whitespace() => until(&|it| !it.is_whitespace()),
        '/' if rest.starts_with("//") => until(&|it| matches!(it, '\n' | '\r')),
        '/' if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
        '"' if rest.starts_with("\"\"\"") => length_of_literal(rest, "\"\"\""),
        '"' | '\'' => length_of_literal(rest, &rest[..1]),
        '0'..='9' => until(&|it| !is_in_name(it) && it != '.'),
        _ if is_in_name(first) => until(&|it| !is_in_name(it)),
        _ => SIGNS
            .iter()
            .find(|it| rest.starts_with(**it))
            .map_or(first.len_utf8(), |it| it.len()),
    }
}

fn length_of_literal(rest: &str, quote: &str) -> usize {
    let mut characters = rest.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        if rest[at..].starts_with(quote) {
            return at + quote.len();
        }
        if character == '\\' {
            characters.next();
        }
    }
    rest.len()
}
