//! What a call gave, and the assertion that tells it from what it gave on the mutant.

use std::rc::Rc;

use jarlab_program::bytecode::{Name, Type};

use crate::scenario::Value;

/// An assertion on a longer text is not worth reading.
const LONGEST_TEXT: usize = 400;
/// Decimals count as equal within this share of their size, since `Math`'s last digits differ among machines.
const TOLERANCE: f64 = 1e-9;
/// Folders of the virtual machine, which no other computer has.
const OWN_FOLDERS: [&str; 4] = ["/project/", "/home/user", "/jdk/", "/jarlab/"];

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// A `void` method gives `null`.
    Gave(Value),
    /// With its class, and the simple name of a library type through which it can be looked into.
    Object(Name, Name),
    Threw(Thrown),
    /// The call could not be made: an operand was missing, or of another type.
    Unfit,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Thrown {
    pub class: Name,
    pub message: Option<Rc<str>>,
    /// The code met something unforeseen, such as an index out of bounds. No test should ask for that.
    pub is_crash: bool,
    /// What the exception's own getters and `getCause` gave.
    pub details: Vec<(Getter, Outcome)>,
}

/// A method of an exception.
#[derive(Clone, Debug, PartialEq)]
pub struct Getter {
    pub name: Name,
    pub result: Name,
}

impl Thrown {
    pub fn detail(&self, getter: &Getter) -> Option<&Outcome> {
        let detail = self.details.iter().find(|it| it.0 == *getter);
        detail.map(|it| &it.1)
    }

    /// For another exception of the same class.
    fn against(&self, other: &Thrown) -> Option<Assertion> {
        let by_detail = self.details.iter().find_map(|(getter, own)| {
            let check = own.against(other.detail(getter)?, false)?;
            matches!(check, Assertion::Equals(_) | Assertion::NotNull).then(|| {
                Assertion::ThrowsWithDetail(self.class.clone(), getter.clone(), check.into())
            })
        });
        by_detail.or_else(|| {
            let message = self.message.clone().filter(|it| is_portable(it));
            let message = message.filter(|_| self.message != other.message)?;
            Some(Assertion::ThrowsWithMessage(self.class.clone(), message))
        })
    }
}

/// From the most telling to the least.
#[derive(Clone, Debug, PartialEq)]
pub enum Assertion {
    Equals(Value),
    Throws(Name),
    IsInstance(Name),
    NotNull,
    /// The call is of a `void` method, and throws nothing.
    Returns,
    /// The exception's class, one of its getters, and what holds of that getter's result.
    ThrowsWithDetail(Name, Getter, Box<Assertion>),
    ThrowsWithMessage(Name, Rc<str>),
}

impl Assertion {
    /// Lower is better.
    pub fn rank(&self) -> usize {
        match self {
            Assertion::Equals(_) | Assertion::Throws(_) => 0,
            Assertion::IsInstance(_)
            | Assertion::NotNull
            | Assertion::Returns
            | Assertion::ThrowsWithDetail(..) => 1,
            Assertion::ThrowsWithMessage(..) => 2,
        }
    }

    /// The class of the exception that it expects.
    pub fn exception(&self) -> Option<&Name> {
        match self {
            Assertion::Throws(class)
            | Assertion::ThrowsWithDetail(class, ..)
            | Assertion::ThrowsWithMessage(class, _) => Some(class),
            _ => None,
        }
    }

    /// Within a rank, about how many letters of a test it is worth to have a more telling assertion. A short text
    /// usually shows a whole object, a long one is brittle, and a truth or a zero says little.
    pub fn vagueness(&self) -> usize {
        match self {
            Assertion::Equals(Value::Text(text)) if !text.is_empty() => {
                text.len().saturating_sub(40)
            }
            Assertion::Equals(
                Value::Whole(Type::Boolean, _) | Value::Whole(_, 0) | Value::Null | Value::Text(_),
            ) => 20,
            _ => 10,
        }
    }
}

impl Outcome {
    pub fn null_receiver() -> Outcome {
        Outcome::Threw(Thrown {
            class: "Ljava/lang/NullPointerException;".into(),
            message: None,
            is_crash: true,
            details: Vec::new(),
        })
    }

    pub fn has_returned(&self) -> bool {
        matches!(self, Outcome::Gave(_) | Outcome::Object(..))
    }

    /// An assertion that holds of this outcome, and not of the other.
    pub fn against(&self, other: &Outcome, is_void: bool) -> Option<Assertion> {
        use Outcome::{Gave, Object, Threw, Unfit};
        Some(match (self, other) {
            (Unfit, _) | (_, Unfit) => return None,
            (Gave(_), Threw(_)) if is_void => Assertion::Returns,
            (Gave(own), Gave(other)) if is_alike(own, other) => return None,
            (Gave(Value::Text(text)), _) if !is_portable(text) => return None,
            (Gave(own), _) => Assertion::Equals(own.clone()),
            (Object(..), Threw(_) | Gave(Value::Null)) => Assertion::NotNull,
            (Object(own, _), Object(other, _)) if own == other => return None,
            (Object(own, _), _) => Assertion::IsInstance(own.clone()),
            (Threw(own), _) if own.is_crash => return None,
            (Threw(own), Threw(other)) if own.class == other.class => own.against(other)?,
            (Threw(own), _) => Assertion::Throws(own.class.clone()),
        })
    }
}

pub fn tolerance_for(expected: f64) -> f64 {
    match expected.is_finite() {
        true => TOLERANCE * 10f64.powf(expected.abs().max(1.0).log10().floor()),
        false => 0.0,
    }
}

fn is_alike(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Decimal(_, one), Value::Decimal(_, other)) => {
            let [one, other] = [*one, *other].map(f64::from_bits);
            one.total_cmp(&other).is_eq() || (one - other).abs() <= tolerance_for(one)
        }
        _ => one == other,
    }
}

/// Whether a test can hold the text: it is short, and has no identity hash and no path of the virtual machine.
pub fn is_portable(text: &str) -> bool {
    let is_hash = |rest: &str| rest.bytes().take_while(u8::is_ascii_hexdigit).count() >= 5;
    text.len() <= LONGEST_TEXT && !text.split('@').skip(1).any(is_hash) && !names_own_folder(text)
}

pub fn names_own_folder(text: &str) -> bool {
    OWN_FOLDERS.iter().any(|it| text.contains(it))
}
