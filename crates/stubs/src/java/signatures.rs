//! Writes generic signatures and descriptors (JVMS 4.7.9.1) as Java. Malformed text gives what it can.

use jarlab_program::bytecode::Type;

use super::names::{Names, as_identifier};

/// Type arguments beyond this depth are left unread, which spares the stack.
const DEEPEST: usize = 64;
const OBJECT: &str = "Ljava/lang/Object;";

/// The part of a signature that is still to be written.
pub struct Signature<'s> {
    rest: &'s str,
    /// The depth of the type arguments that are being written.
    depth: usize,
}

/// The type variables that a class's or a method's signature declares.
pub fn type_variables(signature: &str) -> impl Iterator<Item = String> {
    let colons = signature.match_indices(':');
    let names = colons.filter_map(|(at, _)| signature[..at].rsplit(['<', ';', ':']).next());
    names.filter(|it| !it.is_empty()).map(str::to_owned)
}

pub fn type_of(signature: &str, names: &mut Names) -> String {
    Signature::new(signature).next_type(names)
}

impl<'s> Signature<'s> {
    pub fn new(signature: &'s str) -> Signature<'s> {
        Signature {
            rest: signature,
            depth: 0,
        }
    }

    pub fn skip(&mut self, text: &str) -> bool {
        let rest = self.rest.strip_prefix(text);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// `<K extends Comparable<K>, V>`, or nothing.
    pub fn type_parameters(&mut self, names: &mut Names) -> String {
        if !self.skip("<") {
            return String::new();
        }
        let mut parameters = Vec::new();
        while !self.ends_with(">") {
            let (name, mut bounds) = (as_identifier(self.take_name()), Vec::new());
            if !self.skip(":") {
                self.rest = "";
            }
            // `Object` is only worth naming before an interface, where it decides the erasure.
            let is_unbounded =
                (self.rest.strip_prefix(OBJECT)).is_some_and(|it| !it.starts_with(':'));
            if !(is_unbounded && self.skip(OBJECT) || self.rest.starts_with(':')) {
                bounds.push(self.next_type(names));
            }
            while self.skip(":") {
                bounds.push(self.next_type(names));
            }
            parameters.push(match bounds.is_empty() {
                true => name,
                false => format!("{name} extends {}", bounds.join(" & ")),
            });
        }
        format!("<{}>", parameters.join(", "))
    }

    /// The types up to a closing sign, or up to the end.
    pub fn types_until(&mut self, sign: &str, names: &mut Names) -> Vec<String> {
        let mut types = Vec::new();
        while !self.ends_with(sign) {
            types.push(self.next_type(names));
        }
        types
    }

    pub fn next_type(&mut self, names: &mut Names) -> String {
        let wildcard = match () {
            _ if self.skip("*") => return "?".to_owned(),
            _ if self.skip("+") => "? extends ",
            _ if self.skip("-") => "? super ",
            _ => "",
        };
        let mut dimensions = String::new();
        while self.skip("[") {
            dimensions += "[]";
        }
        let (letter, rest) = self.rest.split_at(self.rest.ceil_char_boundary(1));
        self.rest = rest;
        let element = match letter {
            "L" => self.class_type(names),
            "T" => as_identifier(self.take_name()),
            _ => Type::of(letter).keyword().to_owned(),
        };
        self.skip(";");
        format!("{wildcard}{element}{dimensions}")
    }

    /// The type arguments of the class that comes next, without those of the classes around it.
    pub fn next_types_arguments(&mut self, names: &mut Names) -> Vec<String> {
        loop {
            self.take_name();
            let arguments = self.skip("<").then(|| self.types_until(">", names));
            if !self.skip(".") {
                return arguments.unwrap_or_default();
            }
        }
    }

    fn class_type(&mut self, names: &mut Names) -> String {
        let mut written = names.class(self.take_name());
        loop {
            if self.depth == DEEPEST {
                self.rest = "";
            }
            if self.skip("<") {
                self.depth += 1;
                written += &format!("<{}>", self.types_until(">", names).join(", "));
                self.depth -= 1;
            }
            if !self.skip(".") {
                return written;
            }
            written += &format!(".{}", as_identifier(self.take_name()));
        }
    }

    fn ends_with(&mut self, sign: &str) -> bool {
        self.rest.is_empty() || self.skip(sign)
    }

    fn take_name(&mut self) -> &'s str {
        let end = self.rest.find([';', '<', '.', ':']);
        let (name, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        name
    }
}
