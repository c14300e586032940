//! The operators and their families, as users name them and read about them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    Members,
    Object,
    Classic,
}

impl Family {
    pub const ALL: [Family; 3] = [Family::Members, Family::Object, Family::Classic];

    pub fn name(self) -> &'static str {
        ["members", "object", "classic"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Member swaps", "Object-oriented", "Classic"][self as usize]
    }

    pub fn operators(self) -> impl Iterator<Item = Operator> {
        (Operator::ALL.into_iter()).filter(move |it| it.family() == self)
    }
}

/// The operators of the family `object` have the names that muJava gave them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    Attribute,
    Method,
    Iod,
    Ihd,
    Ihi,
    Isd,
    Isi,
    Ipc,
    Pnc,
    Oan,
    Jsi,
    Jid,
    Eoc,
    Eam,
    Emm,
    Boundary,
    Negation,
    Increment,
    Sign,
    Math,
    VoidCall,
    ReturnTrue,
    ReturnFalse,
    ReturnZero,
    ReturnEmpty,
    ReturnNull,
}

pub struct Description {
    pub name: &'static str,
    pub title: &'static str,
    pub sentence: &'static str,
    /// Some Java, and what becomes of it: nothing, if it is deleted.
    pub example: [&'static str; 2],
}

impl Operator {
    pub const ALL: [Operator; 26] = {
        use Operator::*;
        [
            Attribute,
            Method,
            Iod,
            Ihd,
            Ihi,
            Isd,
            Isi,
            Ipc,
            Pnc,
            Oan,
            Jsi,
            Jid,
            Eoc,
            Eam,
            Emm,
            Boundary,
            Negation,
            Increment,
            Sign,
            Math,
            VoidCall,
            ReturnTrue,
            ReturnFalse,
            ReturnZero,
            ReturnEmpty,
            ReturnNull,
        ]
    };

    pub fn name(self) -> &'static str {
        self.description().name
    }

    /// With muJava's name for it, where it has one.
    pub fn title(self) -> String {
        let Description { name, title, .. } = self.description();
        match self.family() {
            Family::Object => format!("{title} ({})", name.to_ascii_uppercase()),
            _ => title.to_owned(),
        }
    }

    pub fn family(self) -> Family {
        match self {
            _ if self < Operator::Iod => Family::Members,
            _ if self < Operator::Boundary => Family::Object,
            _ => Family::Classic,
        }
    }

    /// Whether its mutants name one member in the place of another.
    pub fn swaps_members(self) -> bool {
        self.family() == Family::Members || matches!(self, Operator::Eam | Operator::Emm)
    }

    /// Whether reflection can tell its mutants from the original, even where none of their code runs.
    pub fn changes_declarations(self) -> bool {
        use Operator::{Ihd, Ihi, Iod, Jsi};
        matches!(self, Iod | Ihd | Ihi | Jsi)
    }

    /// Whether its mutants cannot be switched in, so that a test class runs from its start for each.
    pub(crate) fn needs_class_files(self) -> bool {
        use Operator::{Eoc, Ipc, Jid};
        self.changes_declarations() || matches!(self, Jid | Ipc | Eoc)
    }

    pub fn description(self) -> Description {
        let [name, title, sentence, before, after] = DESCRIPTIONS[self as usize];
        Description {
            name,
            title,
            sentence,
            example: [before, after],
        }
    }

    /// Operators and families between commas or spaces, in either case: `attribute,IOD` or `members`.
    pub fn parse_list(text: &str) -> Result<Vec<Operator>, UnknownOperator> {
        let mut operators = Vec::new();
        for word in text.split([',', ';', ' ']).filter(|it| !it.is_empty()) {
            let wanted = word.to_ascii_lowercase().replace('-', "_");
            let is_named = |it: &Operator| [it.name(), it.family().name()].contains(&&*wanted);
            if !Operator::ALL.iter().any(is_named) {
                return Err(UnknownOperator(word.to_owned()));
            }
            operators.extend(Operator::ALL.into_iter().filter(is_named));
        }
        operators.sort();
        operators.dedup();
        match operators.is_empty() {
            true => Err(UnknownOperator(text.to_owned())),
            false => Ok(operators),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("There is no operator \"{0}\". The families are {families}.", families = families())]
pub struct UnknownOperator(pub String);

fn families() -> String {
    let with_operators = |family: Family| {
        let names: Vec<_> = family.operators().map(Operator::name).collect();
        format!("{} ({})", family.name(), names.join(", "))
    };
    Family::ALL.map(with_operators).join(", ")
}

#[rustfmt::skip]
const DESCRIPTIONS: [[&str; 5]; Operator::ALL.len()] = [
    ["attribute", "Attribute mutation", "Uses another field of the same type.", "return width;", "return height;"],
    ["method", "Method mutation", "Calls another method of the same signature.", "twice(n)", "half(n)"],
    ["iod", "Overriding method deleted", "Deletes a method, so that the inherited one runs.", "int fee() { return 5; }", ""],
    ["ihd", "Hiding field deleted", "Deletes a field, so that the inherited one of its name is used.", "int size;", ""],
    ["ihi", "Hiding field added", "Declares an inherited field again, so that the class and its parent no longer share it.", "class Van extends Car {", "class Van extends Car { int seats;"],
    ["isd", "super deleted", "Uses the class’s own member in place of the inherited one.", "super.fee()", "fee()"],
    ["isi", "super inserted", "Uses the inherited member in place of the class’s own.", "fee()", "super.fee()"],
    ["ipc", "Call of super(…) deleted", "Builds the parent by its constructor without arguments.", "super(name);", ""],
    ["pnc", "Subclass instantiated", "Makes an instance of a subclass instead.", "new Car(4)", "new Van(4)"],
    ["oan", "Other overload called", "Leaves arguments out, so that another overload is called.", "pad(text, 8)", "pad(text)"],
    ["jsi", "Field made static", "Has all instances share a private field.", "private int count;", "private static int count;"],
    ["jid", "Initialiser dropped", "Leaves a field at 0, false or null.", "int limit = 10;", "int limit;"],
    ["eoc", "== for equals", "Compares identity in place of content.", "name.equals(other)", "name == other"],
    ["eam", "Other getter called", "Calls another getter of the same type, on another class.", "box.getWidth()", "box.getHeight()"],
    ["emm", "Other setter called", "Calls another setter of the same type, on another class.", "box.setWidth(2)", "box.setHeight(2)"],
    ["boundary", "Conditional boundary", "Changes what a comparison gives for equal values.", "a < b", "a <= b"],
    ["negation", "Negated conditional", "Turns a condition into its opposite.", "a == b", "a != b"],
    ["increment", "Increment", "Counts a local variable the other way.", "count++", "count--"],
    ["sign", "Inverted negative", "Drops a minus sign.", "-amount", "amount"],
    ["math", "Math", "Puts another arithmetic or bitwise operator.", "a + b", "a - b"],
    ["void_call", "Void call removed", "Leaves out a call of a method that returns nothing.", "list.clear();", ""],
    ["return_true", "True returned", "Returns true, whatever was computed.", "return found;", "return true;"],
    ["return_false", "False returned", "Returns false, whatever was computed.", "return found;", "return false;"],
    ["return_zero", "Zero returned", "Returns 0 for a primitive number.", "return total;", "return 0;"],
    ["return_empty", "Empty value returned", "Returns an empty string, collection, stream or Optional, or a boxed 0.", "return name;", "return \"\";"],
    ["return_null", "Null returned", "Returns null for any other object.", "return owner;", "return null;"],
];
