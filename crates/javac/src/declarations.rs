//! What other sources can see of some classes.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::bytecode::{ClassDefinition, Constant, MemberDefinition, flags};

/// What classes declare, by class and name of a member. The empty name has what concerns the class as a whole.
#[derive(Default)]
pub struct Declarations(BTreeMap<(String, String), BTreeSet<String>>);

impl Declarations {
    pub fn add(&mut self, class: &ClassDefinition) {
        if class.attributes.get("EnclosingMethod").is_some() || class.has(flags::SYNTHETIC) {
            return;
        }
        let mut declare = |name: &str, declaration| {
            let key = (class.name.to_string(), name.to_owned());
            self.0.entry(key).or_default().insert(declaration);
        };
        let signature = class.attributes.text("Signature", &class.pool);
        let permitted = class.classes_in(&class.attributes, "PermittedSubclasses");
        let nesting = class.nesting().map(|it| it.flags);
        let header = (
            class.flags,
            nesting,
            &class.superclass,
            &class.interfaces,
            signature,
            permitted,
        );
        declare("", format!("{header:?}"));
        for member in class.fields.iter().chain(&class.methods) {
            if !member.has(flags::PRIVATE | flags::SYNTHETIC) && &*member.name != "<clinit>" {
                // A new abstract method changes what the class asks of its heirs, and a new constant what a switch has to cover.
                let name = if member.has(flags::ABSTRACT | flags::ENUM) {
                    ""
                } else {
                    &member.name
                };
                declare(name, declaration_of(class, member));
            }
        }
    }

    /// Whether whatever compiled against `earlier` compiles to the same against this. New names do no harm.
    pub fn extends(&self, earlier: &Declarations) -> bool {
        earlier
            .0
            .iter()
            .all(|(name, it)| self.0.get(name) == Some(it))
    }
}

/// A declaration includes a constant's value, which its users hold a copy of.
fn declaration_of(class: &ClassDefinition, member: &MemberDefinition) -> String {
    let (pool, attributes) = (&class.pool, &member.attributes);
    let value = attributes
        .words("ConstantValue")
        .pop()
        .map(|index| match pool.get(index) {
            Constant::String(text) => pool.get(*text),
            number => number,
        });
    let signature = attributes.text("Signature", pool);
    let thrown = class.classes_in(attributes, "Exceptions");
    let head = (member.flags, &member.name, &member.descriptor);
    format!("{head:?} {signature:?} {thrown:?} {value:?}")
}
