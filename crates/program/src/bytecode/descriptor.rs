//! Field and method descriptors (JVM specification, section 4.3).

use super::Type;
use crate::classfile::Damage;

/// A method descriptor's parts, each a field descriptor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MethodDescriptor<'a> {
    pub parameters: Vec<&'a str>,
    pub result: &'a str,
}

impl<'a> MethodDescriptor<'a> {
    pub fn parse(descriptor: &'a str) -> Result<MethodDescriptor<'a>, Damage> {
        let mut rest = descriptor.strip_prefix('(').ok_or(Damage::Malformed)?;
        let mut parameters = Vec::new();
        while !rest.starts_with(')') {
            let (parameter, after) = split_field(rest).ok_or(Damage::Malformed)?;
            parameters.push(parameter);
            rest = after;
        }
        match &rest[1..] {
            result if result == "V" || is_field(result) => {
                Ok(MethodDescriptor { parameters, result })
            }
            _ => Err(Damage::Malformed),
        }
    }

    pub fn parameter_types(&self) -> impl DoubleEndedIterator<Item = Type> {
        self.parameters.iter().map(|it| Type::of(it))
    }

    /// The parameters' slots, without the receiver.
    pub fn slots(&self) -> usize {
        self.parameter_types().map(|it| it.slots() as usize).sum()
    }
}

pub fn is_field(descriptor: &str) -> bool {
    split_field(descriptor).is_some_and(|(_, rest)| rest.is_empty())
}

fn split_field(text: &str) -> Option<(&str, &str)> {
    let element = text.trim_start_matches('[');
    let length = match element.as_bytes().first()? {
        b'L' => element.find(';').filter(|&end| end > 1)? + 1,
        b'Z' | b'B' | b'C' | b'S' | b'I' | b'F' | b'J' | b'D' => 1,
        _ => return None,
    };
    Some(text.split_at(text.len() - element.len() + length))
}

/// The name by which a constant pool calls a reference type: `a/B` for `La/B;`, and an array's descriptor.
pub fn class_name(descriptor: &str) -> &str {
    let plain = descriptor
        .strip_prefix('L')
        .and_then(|it| it.strip_suffix(';'));
    plain.unwrap_or(descriptor)
}

/// The inverse of [`class_name`].
pub fn of_class(name: &str) -> String {
    match name.starts_with('[') {
        true => name.to_owned(),
        false => format!("L{name};"),
    }
}

/// A type as in source, with packages: `java.lang.String[]`.
pub fn source_name(descriptor: &str) -> String {
    let element = descriptor.trim_start_matches('[');
    let name = match Type::of(element) {
        Type::Reference => class_name(element).replace('/', "."),
        primitive => primitive.keyword().to_owned(),
    };
    name + &"[]".repeat(descriptor.len() - element.len())
}

/// A type as in source, without packages: `String[]`.
pub fn simple_name(descriptor: &str) -> String {
    crate::names::simple_name(&source_name(descriptor)).to_owned()
}

/// `name(int, String)`.
pub fn short_signature(name: &str, descriptor: &str) -> String {
    let parameters = MethodDescriptor::parse(descriptor).map_or(Vec::new(), |it| it.parameters);
    let parameters: Vec<String> = parameters.into_iter().map(simple_name).collect();
    format!("{name}({})", parameters.join(", "))
}
