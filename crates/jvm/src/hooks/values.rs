//! A guest's value in a few words, made without running any of its code.

use jarlab_program::bytecode::Type;
use jarlab_program::bytecode::descriptor::simple_name;

use crate::Vm;
use crate::memory::{Field, Ref};

const MAX_LETTERS: usize = 60;
const ENUM: &str = "java/lang/Enum";

/// A value as a register holds it. A reference is good until the guest runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub(super) kind: Type,
    pub(super) bits: u64,
}

impl Vm {
    /// `3`, `"text"`, `Colour.RED`, `an ArrayList`
    pub fn describe(&self, Value { kind, bits }: Value) -> String {
        match kind {
            Type::Boolean => (bits != 0).to_string(),
            Type::Char => format!("{:?}", char::from_u32(bits as u32).unwrap_or('\u{fffd}')),
            Type::Long => (bits as i64).to_string(),
            Type::Float => format!("{:?}", f32::from_bits(bits as u32)),
            Type::Double => format!("{:?}", f64::from_bits(bits)),
            Type::Reference => self.describe_object(Ref(bits as u32)),
            _ => (bits as i32).to_string(),
        }
    }

    fn describe_object(&self, object: Ref) -> String {
        let Ok(class) = self.class_of(object) else {
            return "null".to_owned();
        };
        if let Some((kind, bits)) = self.unbox(object) {
            return self.describe(Value { kind, bits });
        }
        if class.id == self.classes.known.string {
            let text = self.text(object).unwrap_or_default();
            let shown: String = text.chars().take(MAX_LETTERS).collect();
            let rest = if shown.len() < text.len() { "…" } else { "" };
            return format!("{shown:?}{rest}");
        }
        let is_enum = |id| &*self.classes[id].name == ENUM;
        let mut lineage = self.classes.lineage(class.id);
        if let Some(declaring) = lineage.find(|it| it.superclass.is_some_and(is_enum)) {
            let name = self.text(self.get(object, Field::new(ENUM, "name")));
            let owner = simple_name(&declaring.descriptor());
            return format!("{owner}.{}", name.unwrap_or_default());
        }
        let name = simple_name(&class.descriptor());
        let is_vowel = name.starts_with(|letter: char| "AEIOUaeiou".contains(letter));
        let article = if is_vowel { "an" } else { "a" };
        match class.element {
            Some(_) => format!("{article} {name} of length {}", self.length(object)),
            None => format!("{article} {name}"),
        }
    }
}
