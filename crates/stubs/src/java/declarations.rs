//! Writes a class with its header, its members and its nested classes.

use jarlab_program::bytecode::descriptor::of_class;
use jarlab_program::bytecode::{MemberDefinition, flags};
use jarlab_program::names::last_name;
use jarlab_suggestion::java_literals::string;
use rustc_hash::FxHashSet;

use super::annotations::meta_annotations;
use super::names::{Names, as_identifier};
use super::signatures::{Signature, type_of};
use super::{Answering, Source, block};
use crate::classes::{CONSTRUCTOR, Class, Kind, Member};
use crate::needs::permitted_subclasses;

const MODIFIERS: [(u16, &str); 6] = [
    (flags::PUBLIC, "public "),
    (flags::PROTECTED, "protected "),
    (flags::PRIVATE, "private "),
    (flags::ABSTRACT, "abstract "),
    (flags::STATIC, "static "),
    (flags::FINAL, "final "),
];
const DERIVED: [(&str, &str); 3] = [
    ("equals", "(Ljava/lang/Object;)Z"),
    ("hashCode", "()I"),
    ("toString", "()Ljava/lang/String;"),
];
pub(super) const ACCESS: u16 = flags::PUBLIC | flags::PROTECTED | flags::PRIVATE;

/// Each is followed by a space.
pub(super) fn modifiers(flags: u16) -> String {
    let set = MODIFIERS.iter().filter(|it| flags & it.0 != 0);
    set.map(|it| it.1).collect()
}

pub(super) fn simple_name(class: &Class) -> &str {
    let nested = class
        .nesting
        .as_ref()
        .and_then(|it| it.simple_name.as_deref());
    nested.unwrap_or(last_name(class.name()))
}

/// ` extends A, B`, or nothing without types.
pub(super) fn clause(keyword: &str, types: &[String]) -> String {
    match types {
        [] => String::new(),
        _ => format!(" {keyword} {}", types.join(", ")),
    }
}

/// Turns a last array among parameters' types into one of variable arity.
pub(super) fn make_variadic(types: &mut [String]) {
    if let Some(last) = types.last_mut()
        && let Some(element) = last.strip_suffix("[]")
    {
        *last = format!("{element}...");
    }
}

fn components(record: &Class, names: &mut Names) -> Vec<String> {
    let components = record.components();
    let signature = |it: &MemberDefinition| {
        record
            .signature_of(Some(it))
            .unwrap_or(it.descriptor.clone())
    };
    let mut types = Vec::from_iter(components.iter().map(|it| type_of(&signature(it), names)));
    let canonical = format!(
        "({})V",
        String::from_iter(components.iter().map(|it| &*it.descriptor))
    );
    if (record.find(CONSTRUCTOR, &canonical))
        .is_some_and(|it| record.member(it).has(flags::VARARGS))
    {
        make_variadic(&mut types);
    }
    let named = types.iter().zip(&components);
    named
        .map(|(type_, it)| format!("{type_} {}", as_identifier(&it.name)))
        .collect()
}

/// Whether the compiler wrote the method for a record, and so writes it for the stub too.
fn is_derived(class: &Class, method: &MemberDefinition) -> bool {
    class.kind() == Kind::Record
        && method.has(flags::FINAL)
        && DERIVED.iter().any(|it| method.is(it.0, it.1))
}

impl Source<'_> {
    pub(super) fn declaration(&mut self, class: &Class) -> String {
        let (needs, head) = (self.needs, self.head(class));
        let classes = &needs.integration.classes;
        let (mut fields, mut methods, mut seen) = (String::new(), Vec::new(), FxHashSet::default());
        methods.extend(self.plain_constructor(class));
        for owner in [class].into_iter().chain(classes.bodies_of(class)) {
            for &member in needs.declared.get(owner.name()).into_iter().flatten() {
                let definition = owner.member(member);
                match member {
                    Member::Field(_) => fields += &self.field(class, definition),
                    Member::Method(_)
                        if self.answering == Answering::Blank && is_derived(class, definition) => {}
                    Member::Method(_)
                        if seen.insert((&definition.name, &definition.descriptor)) =>
                    {
                        methods.push(self.method(class, owner, definition));
                    }
                    Member::Method(_) => {}
                }
            }
        }
        let constants = class.fields().filter(|it| it.1.has(flags::ENUM));
        let constants = Vec::from_iter(constants.map(|it| as_identifier(&it.1.name)));
        let constants = (class.kind() == Kind::Enum).then(|| constants.join(",\n") + ";\n");
        let mut parts = Vec::from_iter(constants);
        let has_fields = !fields.is_empty();
        parts.extend(has_fields.then_some(fields));
        if class.kind() == Kind::Enum && has_fields {
            // Its constants get their fields from the recording of its initialiser.
            let start = self.replayed(&format!(
                "initialise({})",
                string(&class.name().replace('/', "."))
            ));
            parts.extend(start.map(|it| block("static", &[it + ";\n"], "")));
        }
        parts.extend(methods);
        let later = needs.declared.range(class.name().clone()..).map(|it| it.0);
        let family = later.take_while(|it| it.starts_with(&**class.name()));
        for nested in family.filter_map(|it| classes.get(it)) {
            if nested.outer() == Some(class.name()) {
                parts.push(self.declaration(nested));
            }
        }
        if class.name() == self.top.name() {
            parts.extend(self.answers.declaration(&mut self.names));
        }
        block(&head, &parts, "\n")
    }

    fn head(&mut self, class: &Class) -> String {
        let erased = || class.supertypes().map(|it| of_class(it)).collect();
        let signature: String = (class.signature_of(None)).map_or_else(erased, |it| it.to_string());
        let mut signature = Signature::new(&signature);
        let mut name = simple_name(class).to_owned() + &signature.type_parameters(&mut self.names);
        let superclass = signature.next_type(&mut self.names);
        let (kind, names) = (class.kind(), &mut self.names);
        let is_plain = class.definition.superclass.as_deref() == Some("java/lang/Object");
        let mut interfaces = || signature.types_until(";", names);
        let (keyword, supertypes) = match kind {
            Kind::Annotation => ("@interface", String::new()),
            Kind::Interface => ("interface", clause("extends", &interfaces())),
            Kind::Enum => ("enum", clause("implements", &interfaces())),
            Kind::Record => ("record", clause("implements", &interfaces())),
            Kind::Class if is_plain => ("class", clause("implements", &interfaces())),
            Kind::Class => (
                "class",
                format!(
                    " extends {superclass}{}",
                    clause("implements", &interfaces())
                ),
            ),
        };
        if kind == Kind::Record {
            name += &format!("({})", components(class, names).join(", "));
        }
        let annotations = (kind == Kind::Annotation).then(|| meta_annotations(class, names));
        let permitted =
            Vec::from_iter(permitted_subclasses(class).iter().map(|it| names.class(it)));
        let shown = if kind == Kind::Class {
            u16::MAX
        } else {
            ACCESS
        };
        format!(
            "{}{}{}{keyword} {name}{supertypes}{}",
            annotations.flatten().unwrap_or_default(),
            modifiers(class.flags() & shown),
            self.sealing(class, !permitted.is_empty()),
            clause("permits", &permitted)
        )
    }

    fn sealing(&self, class: &Class, is_sealed: bool) -> &'static str {
        let classes = &self.needs.integration.classes;
        let mut supertypes = class.supertypes().filter_map(|it| classes.get(it));
        let is_open = matches!(class.kind(), Kind::Class | Kind::Interface)
            && class.flags() & flags::FINAL == 0;
        match is_sealed {
            true => "sealed ",
            false if is_open && supertypes.any(|it| !permitted_subclasses(it).is_empty()) => {
                "non-sealed "
            }
            false => "",
        }
    }
}
