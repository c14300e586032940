//! What one class file needs of the application's classes, in order to compile and to link.

use std::collections::BTreeSet;

use jarlab_program::Role;
use jarlab_program::bytecode::descriptor::{MethodDescriptor, class_name};
use jarlab_program::bytecode::{Constant, MemberDefinition, Name, flags};
use jarlab_program::classfile::signature::for_each_class;
use jarlab_program::classfile::text;

use crate::classes::{Class, Classes, Member, is_virtual};

#[derive(Default)]
pub struct Uses {
    /// The application's and the tests' classes that it names.
    pub classes: BTreeSet<Name>,
    /// Each with the class that declares it.
    pub members: BTreeSet<(Name, Member)>,
}

pub fn classes_in(signature: &str, mut visit: impl FnMut(&str)) {
    for_each_class(signature.as_bytes(), |name| visit(&text(name)));
}

pub fn constant_of<'a>(class: &'a Class, field: &MemberDefinition) -> Option<&'a Constant> {
    let index = *field.attributes.words("ConstantValue").first()?;
    Some(class.definition.pool.get(index))
}

impl Uses {
    pub fn of(classes: &Classes, client: &Class) -> Uses {
        let mut uses = Uses::default();
        for constant in client.definition.pool.iter() {
            match constant {
                Constant::Class(name) => uses.add_class(classes, name),
                // Every descriptor, signature and annotation's type is such a text.
                Constant::Text(text) => classes_in(text, |it| uses.add_class(classes, it)),
                Constant::Member(reference) => uses.add(classes.resolve(reference)),
                Constant::Dynamic { descriptor, .. } => uses.add_lambda(classes, descriptor),
                _ => {}
            }
        }
        for ancestor in classes.lineage(client).into_iter().skip(1) {
            for (_, method) in client.methods().filter(|it| is_virtual(it.1)) {
                let overridden = ancestor.find(&method.name, &method.descriptor);
                let is_written = |it: &Member| !ancestor.member(*it).has(flags::BRIDGE);
                uses.add(overridden.filter(is_written).map(|it| (ancestor, it)));
            }
        }
        uses.add_constants(classes);
        uses
    }

    fn add_class(&mut self, classes: &Classes, name: &str) {
        if matches!(classes.role(name), Some(Role::Application | Role::Tests)) {
            self.classes.insert(name.into());
        }
    }

    fn add(&mut self, declaration: Option<(&Class, Member)>) {
        let own = declaration.filter(|it| it.0.role == Role::Application);
        (self.members).extend(own.map(|(class, member)| (class.name().clone(), member)));
    }

    /// A lambda implements the abstract method of the interface that its call site returns.
    fn add_lambda(&mut self, classes: &Classes, call_site: &str) {
        let result = MethodDescriptor::parse(call_site).map(|it| class_name(it.result));
        let interface = result.ok().and_then(|it| classes.get(it));
        let interface = interface.filter(|it| it.is_interface());
        for class in interface.into_iter().flat_map(|it| classes.lineage(it)) {
            for (member, _) in class.methods().filter(|it| it.1.has(flags::ABSTRACT)) {
                self.add(Some((class, member)));
            }
        }
    }

    /// The compiler copies a constant into its client, and may fold it there. Only the name of its class is left.
    fn add_constants(&mut self, classes: &Classes) {
        let named = Vec::from_iter(self.classes.iter().filter_map(|it| classes.get(it)));
        for class in named {
            for (member, field) in class.fields().filter(|it| !it.1.has(flags::PRIVATE)) {
                if constant_of(class, field).is_some() {
                    self.add(Some((class, member)));
                }
            }
        }
    }
}
