//! Writes types and members as Java source does, with simple class names.

use std::ops::Range;

use jarlab_program::classfile::signature::MethodType;
use jarlab_program::classfile::text;
use jarlab_program::names::last_name;

/// `Cart.Line` for `shop/Cart$Line`. An anonymous class stays `Cart$1`.
pub(super) fn class(name: &str) -> String {
    let simple = last_name(name);
    let mut written = String::with_capacity(simple.len());
    let mut letters = simple.chars().peekable();
    while let Some(letter) = letters.next() {
        let before_name = letters.peek().is_some_and(|next| next.is_alphabetic());
        let separates = letter == '$' && before_name && written.ends_with(char::is_alphanumeric);
        written.push(if separates { '.' } else { letter });
    }
    written
}

/// `Map<String, ? extends Item>[]` for a type's descriptor or signature.
pub(super) fn type_(signature: &[u8]) -> String {
    let signature = text(signature);
    let mut rest = signature.as_ref();
    let mut written = String::new();
    let mut dimensions = 0;
    // The dimensions of the types whose arguments are being written.
    let mut open = Vec::new();
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        match first {
            '[' => dimensions += 1,
            '+' => written.push_str("? extends "),
            '-' => written.push_str("? super "),
            'L' | 'T' | '.' => {
                let (name, tail) = rest.split_at(rest.find([';', '<', '.']).unwrap_or(rest.len()));
                written.extend((first == '.').then_some('.'));
                written.push_str(&class(name));
                rest = tail;
            }
            '<' => {
                written.push('<');
                open.push(std::mem::take(&mut dimensions));
            }
            '>' => {
                written.push('>');
                dimensions = open.pop().unwrap_or(0);
            }
            last => {
                written.push_str(keyword(last));
                written.push_str(&"[]".repeat(std::mem::take(&mut dimensions)));
                if !(rest.is_empty() || rest.starts_with('>')) {
                    written.push_str(", ");
                }
            }
        }
    }
    written
}

/// The keyword for the last letter of a type.
fn keyword(letter: char) -> &'static str {
    match letter {
        'B' => "byte",
        'C' => "char",
        'D' => "double",
        'F' => "float",
        'I' => "int",
        'J' => "long",
        'S' => "short",
        'V' => "void",
        'Z' => "boolean",
        '*' => "?",
        _ => "",
    }
}

/// `(Item, int)`, with only the parameters in `shown`.
pub(super) fn parameters(method: &MethodType, shown: Range<usize>) -> String {
    let types: Vec<String> = method.parameters[shown]
        .iter()
        .map(|it| type_(it))
        .collect();
    format!("({})", types.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_read_as_in_source() {
        for (signature, written) in [
            ("[[I", "int[][]"),
            ("Lshop/Cart$Line;", "Cart.Line"),
            ("Lshop/Cart$1;", "Cart$1"),
            (
                "[Ljava/util/Map<[TK;+La/B<*-[J>;>;",
                "Map<K[], ? extends B<?, ? super long[]>>[]",
            ),
            ("La/Outer<TT;>.Inner;", "Outer<T>.Inner"),
        ] {
            assert_eq!(type_(signature.as_bytes()), written);
        }
    }
}
