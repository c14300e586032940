//! A guest's value in a few words, made without running any of its code.

use jarlab_program::bytecode::descriptor::simple_name;
use jarlab_program::bytecode::{MemberDefinition, Name, Type, flags};

use crate::Vm;
use crate::classes::Class;
use crate::memory::{Field, Ref};

const MAX_LETTERS: usize = 60;
const MAX_FIELDS: usize = 3;
/// How many objects deep a description goes.
const MAX_DEPTH: u32 = 2;
const ENUM: &str = "java/lang/Enum";

/// A value as a register holds it. A reference is good until the guest runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub(super) kind: Type,
    pub(super) bits: u64,
}

impl Vm {
    /// `3`, `"text"`, `Colour.RED`, `an ArrayList of size 2`, `Money{amount=2.50, currency=Currency{code="EUR"}}`
    pub fn describe(&self, value: Value) -> String {
        self.describe_within(value, MAX_DEPTH)
    }

    fn describe_within(&self, Value { kind, bits }: Value, depth: u32) -> String {
        match kind {
            Type::Boolean => (bits != 0).to_string(),
            Type::Char => format!("{:?}", char::from_u32(bits as u32).unwrap_or('\u{fffd}')),
            Type::Long => (bits as i64).to_string(),
            Type::Float => format!("{:?}", f32::from_bits(bits as u32)),
            Type::Double => format!("{:?}", f64::from_bits(bits)),
            Type::Reference => self.describe_object(Ref(bits as u32), depth),
            _ => (bits as i32).to_string(),
        }
    }

    fn describe_object(&self, object: Ref, depth: u32) -> String {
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
        let fields = self.fields_of(object, &class);
        let number = |wanted: &str| {
            let field = fields.iter().find(|it| &*it.0 == wanted);
            field
                .filter(|it| matches!(it.1.kind, Type::Int | Type::Long))
                .map(|it| it.1.bits)
        };
        if let (Some(digits), Some(scale)) = (number("intCompact"), number("scale"))
            && let Some(text) =
                decimal(digits as i64, scale as i32).filter(|_| class.loader.is_boot())
        {
            return text;
        }
        if !class.loader.is_boot() && !class.hidden && !fields.is_empty() && depth > 0 {
            let shown = fields.iter().take(MAX_FIELDS);
            let shown = shown
                .map(|(name, value)| format!("{name}={}", self.describe_within(*value, depth - 1)));
            let rest = (fields.len() > MAX_FIELDS).then(|| "…".to_owned());
            return format!("{name}{{{}}}", Vec::from_iter(shown.chain(rest)).join(", "));
        }
        let is_vowel = name.starts_with(|letter: char| "AEIOUaeiou".contains(letter));
        let article = if is_vowel { "an" } else { "a" };
        match (class.element, number("size")) {
            (Some(_), _) => format!("{article} {name} of length {}", self.length(object)),
            (_, Some(size)) => format!("{article} {name} of size {}", size as i32),
            _ => format!("{article} {name}"),
        }
    }

    /// The object's own fields come before its inherited ones.
    fn fields_of(&self, object: Ref, class: &Class) -> Vec<(Name, Value)> {
        let declared = self
            .classes
            .lineage(class.id)
            .flat_map(|it| it.definition.fields.iter().zip(&it.field_places));
        let written = declared.filter(|it| !it.0.has(flags::STATIC | flags::SYNTHETIC));
        let read = |(field, &place): (&MemberDefinition, &u32)| {
            let kind = Type::of(&field.descriptor);
            (
                field.name.clone(),
                Value {
                    kind,
                    bits: self.read_bits(object.at(place), kind),
                },
            )
        };
        written.map(read).collect()
    }
}

/// A `BigDecimal`'s value, unless its digits are too many for a `long`.
fn decimal(digits: i64, scale: i32) -> Option<String> {
    let scale = usize::try_from(scale)
        .ok()
        .filter(|&it| digits != i64::MIN && it < MAX_LETTERS)?;
    let text = format!("{:0width$}", digits.unsigned_abs(), width = scale + 1);
    let (whole, fraction) = text.split_at(text.len() - scale);
    let (sign, point) = (
        if digits < 0 { "-" } else { "" },
        if scale > 0 { "." } else { "" },
    );
    Some([sign, whole, point, fraction].concat())
}
