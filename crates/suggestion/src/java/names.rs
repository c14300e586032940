//! Writes types and literals, and gathers the imports that they need.

use std::collections::BTreeSet;

use jarlab_program::bytecode::descriptor::class_name;
use jarlab_program::bytecode::{InnerClass, Type};
use jarlab_program::names::{last_name, parent_of};

use crate::api::Api;

/// Simple names that a test class has other uses for, or that several of the JDK's packages have.
const TAKEN_NAMES: [&str; 2] = ["Test", "TestCase"];
const RIVAL_PACKAGES: [&str; 2] = ["java/awt", "java/sql"];

pub struct Names<'a> {
    pub api: &'a Api,
    /// With slashes.
    package: &'a str,
    /// Each is what follows `import `.
    pub imports: BTreeSet<String>,
    /// Whether a generic class was named without its type arguments.
    pub has_raw_types: bool,
}

impl<'a> Names<'a> {
    pub fn new(api: &'a Api, package: &'a str) -> Names<'a> {
        Names {
            api,
            package,
            imports: BTreeSet::new(),
            has_raw_types: false,
        }
    }

    /// For a place that takes no type arguments, such as before a static member. A class has the same name in every test.
    pub fn class(&mut self, descriptor: &str) -> String {
        if let Some(element) = descriptor.strip_prefix('[') {
            return self.class(element) + "[]";
        }
        let (kind, name) = (Type::of(descriptor), class_name(descriptor));
        if kind != Type::Reference {
            return kind.keyword().to_owned();
        }
        let own = self.api.class(name).map(|it| it.definition.nesting());
        match (own, name.rsplit_once('$')) {
            (
                Some(Some(InnerClass {
                    outer: Some(outer),
                    simple_name: Some(simple),
                    ..
                })),
                _,
            ) => {
                return format!("{}.{simple}", self.class(&format!("L{outer};")));
            }
            (None, Some((outer, simple))) => {
                return format!("{}.{simple}", self.class(&format!("L{outer};")));
            }
            _ => {}
        }
        let (package, simple) = (parent_of(name), last_name(name));
        let is_taken = TAKEN_NAMES.contains(&simple) || RIVAL_PACKAGES.contains(&package);
        if is_taken || package != self.package && self.api.is_ambiguous(name) {
            return name.replace('/', ".");
        }
        if package != self.package && package != "java/lang" {
            self.imports.insert(name.replace('/', "."));
        }
        simple.to_owned()
    }

    pub fn can_name(&self, descriptor: &str) -> bool {
        self.api.can_name(descriptor, self.package)
    }

    /// For a variable, a cast or a constructor.
    pub fn of_type(&mut self, descriptor: &str) -> String {
        self.has_raw_types |= self
            .api
            .is_generic(class_name(descriptor.trim_start_matches('[')));
        self.class(descriptor)
    }

    /// Imports a static method, and gives its name.
    pub fn static_method(&mut self, owner: Option<&str>, name: &str) -> String {
        self.imports
            .extend(owner.map(|owner| format!("static {owner}.{name}")));
        name.to_owned()
    }
}

pub fn whole(kind: Type, number: i64) -> String {
    match (kind, number) {
        (Type::Boolean, _) => (number != 0).to_string(),
        (Type::Char, _) => format!("'{}'", escaped([number as u16], '\'')),
        (Type::Byte | Type::Short, _) => format!("({}) {number}", kind.keyword()),
        (Type::Long, i64::MAX) => "Long.MAX_VALUE".to_owned(),
        (Type::Long, i64::MIN) => "Long.MIN_VALUE".to_owned(),
        (Type::Long, _) => format!("{number}L"),
        _ if number == i64::from(i32::MAX) => "Integer.MAX_VALUE".to_owned(),
        _ if number == i64::from(i32::MIN) => "Integer.MIN_VALUE".to_owned(),
        _ => number.to_string(),
    }
}

pub fn decimal(kind: Type, number: f64) -> String {
    let wrapper = last_name(kind.wrapper());
    match kind {
        _ if number.is_nan() => format!("{wrapper}.NaN"),
        _ if number == f64::INFINITY => format!("{wrapper}.POSITIVE_INFINITY"),
        _ if number == f64::NEG_INFINITY => format!("{wrapper}.NEGATIVE_INFINITY"),
        Type::Float => format!("{:?}f", number as f32),
        _ => format!("{number:?}"),
    }
}

pub fn string(text: &str) -> String {
    format!("\"{}\"", escaped(text.encode_utf16(), '"'))
}

/// ASCII means the same in any encoding of the sources.
fn escaped(units: impl IntoIterator<Item = u16>, quote: char) -> String {
    let escape = |unit: u16| match u8::try_from(unit).map(char::from) {
        Ok('\n') => "\\n".to_owned(),
        Ok('\r') => "\\r".to_owned(),
        Ok('\t') => "\\t".to_owned(),
        Ok(letter) if letter == quote || letter == '\\' => format!("\\{letter}"),
        Ok(letter @ ' '..='~') => letter.into(),
        _ => format!("\\u{unit:04x}"),
    };
    units.into_iter().map(escape).collect()
}
