//! Descriptors and generic signatures (JVMS 4.3, 4.7.9.1), read without recursion.
//!
//! A descriptor is a signature without generics, so one reader serves both. Malformed text gives what it can.

use std::borrow::Cow;

/// Gives the name of every class in a signature: bounds, array elements and type arguments too.
pub fn for_each_class(signature: &[u8], mut visit: impl FnMut(&[u8])) {
    // The classes whose type arguments are being read.
    let mut open: Vec<Cow<[u8]>> = Vec::new();
    let mut in_type_parameters = signature.starts_with(b"<");
    let mut rest = &signature[usize::from(in_type_parameters)..];
    let mut after_colon = false;
    while let Some((&first, tail)) = rest.split_first() {
        if in_type_parameters && open.is_empty() && (!after_colon || first == b':') {
            in_type_parameters = first != b'>';
            rest = if in_type_parameters {
                after(rest, b':')
            } else {
                tail
            };
            after_colon = true;
            continue;
        }
        after_colon &= first == b'[';
        rest = tail;
        let mut name = match first {
            b'L' => Cow::Borrowed(take_name(&mut rest)),
            b'>' => open.pop().unwrap_or_default(),
            b'T' => {
                rest = after(rest, b';');
                continue;
            }
            _ => continue,
        };
        while let Some(tail) = rest.strip_prefix(b".") {
            rest = tail;
            name.to_mut().push(b'$');
            name.to_mut().extend(take_name(&mut rest));
        }
        match rest.split_off_first() {
            Some(b'<') => open.push(name),
            _ => visit(&name),
        }
    }
}

fn after(text: &[u8], mark: u8) -> &[u8] {
    let found = text.iter().position(|&byte| byte == mark);
    found.map_or(&[], |at| &text[at + 1..])
}

fn take_name<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let end = rest
        .iter()
        .position(|byte| matches!(byte, b';' | b'<' | b'.'));
    let (name, tail) = rest.split_at(end.unwrap_or(rest.len()));
    *rest = tail;
    name
}

/// The pieces of a method's descriptor or signature.
#[derive(Debug, Default, PartialEq)]
pub struct MethodType<'a> {
    /// The type parameters with their angle brackets, or empty.
    pub type_parameters: &'a [u8],
    pub parameters: Vec<&'a [u8]>,
    pub result: &'a [u8],
}

impl<'a> MethodType<'a> {
    pub fn parse(signature: &'a [u8]) -> MethodType<'a> {
        let start = signature.iter().position(|&byte| byte == b'(');
        let (type_parameters, rest) = signature.split_at(start.unwrap_or(0));
        let mut rest = rest.get(1..).unwrap_or_default();
        let mut parameters = Vec::new();
        while rest.first().is_some_and(|&first| first != b')') {
            parameters.push(take_type(&mut rest));
        }
        rest.split_off_first();
        MethodType {
            type_parameters,
            parameters,
            result: take_type(&mut rest),
        }
    }
}

fn take_type<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let dimensions = rest.iter().take_while(|&&byte| byte == b'[').count();
    let mut depth = 0;
    let last = match rest.get(dimensions) {
        Some(b'L' | b'T') => rest.iter().position(|&byte| {
            depth += i32::from(byte == b'<') - i32::from(byte == b'>');
            byte == b';' && depth == 0
        }),
        element => element.map(|_| dimensions),
    };
    let (taken, tail) = rest.split_at(last.map_or(rest.len(), |last| last + 1));
    *rest = tail;
    taken
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classes(signature: &str) -> Vec<String> {
        let mut names = Vec::new();
        for_each_class(signature.as_bytes(), |name| {
            names.push(String::from_utf8_lossy(name).into_owned())
        });
        names
    }

    #[test]
    fn type_variables_are_not_taken_for_classes() {
        assert_eq!(
            classes("<LEFT:La;T::Lb<TLEFT;>;:Lc;L:TT;>(TL;[[Ld;I)TLEFT;^Le;"),
            ["a", "b", "c", "d", "e"]
        );
    }

    #[test]
    fn an_inner_class_of_a_generic_class_has_its_binary_name() {
        assert_eq!(
            classes("La/Outer<+Lb;*>.Inner<-Lc;>.Most;"),
            ["b", "c", "a/Outer$Inner$Most"]
        );
    }

    #[test]
    fn nesting_needs_no_stack() {
        let depth = 200_000;
        let signature = format!("{}Lb;{}", "La<".repeat(depth), ">;".repeat(depth));
        assert_eq!(classes(&signature).len(), depth + 1);
    }

    #[test]
    fn a_method_splits_into_its_types() {
        assert_eq!(
            MethodType::parse(b"<T:La;>(I[Lb<Lc;[I>;TT;)[J^Le;"),
            MethodType {
                type_parameters: b"<T:La;>",
                parameters: vec![b"I", b"[Lb<Lc;[I>;", b"TT;"],
                result: b"[J",
            }
        );
    }
}
