//! The classes and members that a step's stubs declare: what the real classes use, and all that this takes to compile.

use std::collections::{BTreeMap, BTreeSet};

use jarlab_program::bytecode::{MemberDefinition, MemberReference, Name, flags};
use jarlab_program::names::{last_name, parent_of};
use rustc_hash::FxHashMap;

use crate::Integration;
use crate::classes::{CONSTRUCTOR, Class, INITIALISER, Kind, Member, is_virtual};
use crate::constructors::{Delegation, model_for_plain_constructor, plain_constructor};
use crate::java::{is_declarable, is_identifier};
use crate::outside::may_be_abstract;
use crate::uses::{Uses, classes_in};

pub struct Needs<'a> {
    pub integration: &'a Integration,
    step: usize,
    /// By class, nested ones too. The body of an enum's constant lends its methods to the enum.
    pub declared: BTreeMap<Name, BTreeSet<Member>>,
    /// What is needed, and cannot be written in Java.
    pub undeclarable: BTreeSet<String>,
    /// The real classes that inherit from a stub.
    heirs: Vec<&'a Class>,
    /// The simple names of the classes that those use. A type that they inherit would hide its namesake.
    pub names_in_heirs: BTreeSet<String>,
    unexamined: Vec<(&'a Class, Option<Member>)>,
}

/// Outside a module, a sealed class can only permit those of its own package.
pub fn permitted_subclasses(class: &Class) -> Vec<Name> {
    let definition = &class.definition;
    let mut permitted = definition.classes_in(&definition.attributes, "PermittedSubclasses");
    let is_foreign = |it: &Name| parent_of(it) != parent_of(class.name());
    if class.kind() == Kind::Enum || permitted.iter().any(is_foreign) {
        permitted.clear();
    }
    permitted
}

/// Whether the compiler gives every class of this kind the member.
pub fn is_implicit(class: &Class, member: &MemberDefinition) -> bool {
    let is_of_every_enum = || match &*member.name {
        CONSTRUCTOR => true,
        "values" => member.descriptor.starts_with("()"),
        "valueOf" => member.descriptor.starts_with("(Ljava/lang/String;)"),
        _ => member.has(flags::ENUM),
    };
    let is_component = || !member.is_static() && !member.descriptor.starts_with('(');
    match class.kind() {
        _ if &*member.name == INITIALISER => true,
        Kind::Enum => is_of_every_enum(),
        Kind::Record => is_component(),
        _ => false,
    }
}

fn full_name(class: &Class, member: &MemberDefinition) -> String {
    format!("{}.{}", class.name().replace('/', "."), member.name)
}

impl<'a> Needs<'a> {
    pub fn new(integration: &'a Integration, step: usize) -> Needs<'a> {
        Needs {
            integration,
            step,
            declared: BTreeMap::new(),
            undeclarable: BTreeSet::new(),
            heirs: Vec::new(),
            names_in_heirs: BTreeSet::new(),
            unexamined: Vec::new(),
        }
    }

    pub fn is_stubbed(&self, class: &str) -> bool {
        self.integration.step_of(class) > Some(self.step)
    }

    pub fn is_declared(&self, class: &str, member: Member) -> bool {
        (self.declared.get(class)).is_some_and(|it| it.contains(&member))
    }

    pub fn add_client(&mut self, client: &'a Class, uses: &Uses) {
        let classes = &self.integration.classes;
        uses.classes.iter().for_each(|it| self.add_class(it));
        for (owner, member) in &uses.members {
            if let Some(class) = self.stubbed(owner) {
                self.add_member(class, *member);
            }
        }
        if (classes.ancestry(client).known.iter()).any(|it| self.is_stubbed(it)) {
            self.heirs.push(client);
            let names = uses.classes.iter().map(|it| last_name(it).to_owned());
            self.names_in_heirs.extend(names);
        }
    }

    pub fn add_class(&mut self, name: &str) {
        if self.declared.contains_key(name) || !self.is_stubbed(name) {
            return;
        }
        let classes = &self.integration.classes;
        match classes.get(name) {
            Some(class) if class.enum_of_body().is_some() || is_declarable(classes, class) => {
                self.declared.insert(class.name().clone(), BTreeSet::new());
                self.unexamined.push((class, None));
            }
            // Old compilers list other classes' anonymous classes, which nothing uses.
            Some(class) if class.nesting.is_some() && class.outer().is_none() => {}
            _ => _ = self.undeclarable.insert(name.replace('/', ".")),
        }
    }

    pub fn add_reference(&mut self, reference: &MemberReference) {
        if let Some((class, member)) = self.integration.classes.resolve(reference) {
            self.add_member(class, member);
        }
    }

    pub fn add_member(&mut self, class: &'a Class, member: Member) {
        self.add_class(class.name());
        let definition = class.member(member);
        let Some(members) = self.declared.get_mut(class.name()) else {
            return;
        };
        if is_implicit(class, definition) {
            return;
        }
        if !is_identifier(&definition.name) && &*definition.name != CONSTRUCTOR {
            self.undeclarable.insert(full_name(class, definition));
        } else if members.insert(member) {
            self.unexamined.push((class, Some(member)));
        }
    }

    /// Adds all that the declarations so far take to compile.
    pub fn complete(&mut self) {
        while !self.unexamined.is_empty() {
            while let Some((class, member)) = self.unexamined.pop() {
                match member {
                    Some(member) => self.examine_member(class, class.member(member)),
                    None => self.examine_class(class),
                }
            }
            let stubs = self.declared.keys().filter_map(|it| self.stubbed(it));
            let stubs = stubs.filter(|it| it.enum_of_body().is_none());
            for class in Vec::from_iter(stubs.chain(self.heirs.iter().copied())) {
                self.add_implementations(class);
            }
        }
    }

    fn stubbed(&self, name: &str) -> Option<&'a Class> {
        let classes = &self.integration.classes;
        self.is_stubbed(name).then(|| classes.get(name))?
    }

    fn add_types(&mut self, signature: Option<Name>) {
        classes_in(&signature.unwrap_or_default(), |it| self.add_class(it));
    }

    fn examine_class(&mut self, class: &'a Class) {
        let permitted = permitted_subclasses(class);
        for name in class.supertypes().chain(class.outer()).chain(&permitted) {
            self.add_class(name);
        }
        self.add_types(class.signature_of(None));
        if class.kind() == Kind::Annotation {
            // Its class file names them in the elements' defaults, and in `@Repeatable`.
            let uses = self.integration.uses(class);
            uses.classes.iter().for_each(|it| self.add_class(it));
        }
        let constants = class
            .fields()
            .filter(|it| it.1.has(flags::ENUM) && !is_identifier(&it.1.name));
        self.undeclarable
            .extend(constants.map(|it| full_name(class, it.1)));
        for component in class.components() {
            self.examine_member(class, &component);
        }
        let plain = plain_constructor(class).filter(|_| class.kind() == Kind::Class);
        for (member, method) in class.methods() {
            let is_element = class.kind() == Kind::Annotation && method.has(flags::ABSTRACT);
            if is_element || plain.is_some_and(|it| it.is(&method.name, &method.descriptor)) {
                self.add_member(class, member);
            }
        }
        let classes = &self.integration.classes;
        if class.enum_of_body().is_none()
            && let Some((model, delegation)) = model_for_plain_constructor(classes, class)
        {
            (class.exceptions_of(model).iter()).for_each(|it| self.add_class(it));
            self.add_delegation(&delegation);
        }
    }

    fn examine_member(&mut self, class: &'a Class, member: &MemberDefinition) {
        self.add_types(Some(member.descriptor.clone()));
        self.add_types(class.signature_of(Some(member)));
        (class.exceptions_of(member).iter()).for_each(|it| self.add_class(it));
        if &*member.name == CONSTRUCTOR
            && let Some(delegation) = Delegation::of(&self.integration.classes, class, member)
        {
            self.add_delegation(&delegation);
        }
    }

    fn add_delegation(&mut self, delegation: &Delegation) {
        self.add_types(Some(delegation.target.descriptor.clone()));
        self.add_reference(&delegation.target);
    }

    /// Adds the methods without which a class would leave an abstract method open, or inherit two rival ones.
    fn add_implementations(&mut self, class: &'a Class) {
        let classes = &self.integration.classes;
        let (lineage, ancestry) = (classes.lineage(class), classes.ancestry(class));
        let mut wanted = BTreeSet::new();
        let mut interfaces_with = FxHashMap::<(&Name, &Name), usize>::default();
        for ancestor in &lineage[1..] {
            let is_real = !self.is_stubbed(ancestor.name());
            for (member, method) in ancestor.methods().filter(|it| is_virtual(it.1)) {
                if !is_real && !self.is_declared(ancestor.name(), member) {
                    continue;
                }
                let key = (&method.name, &method.descriptor);
                let rivals = interfaces_with.entry(key).or_default();
                *rivals += usize::from(ancestor.is_interface());
                if method.has(flags::ABSTRACT) || *rivals > 1 {
                    wanted.insert(key);
                }
            }
        }
        let bodies = classes.bodies_of(class);
        let methods = lineage.iter().chain(&bodies).flat_map(|it| it.methods());
        let is_required = |method: &MemberDefinition| {
            is_virtual(method)
                && method.has(flags::PUBLIC | flags::PROTECTED)
                && (ancestry.outside.iter()).any(|it| may_be_abstract(it, &method.name))
        };
        let required = methods.filter(|it| is_required(it.1));
        wanted.extend(required.map(|it| (&it.1.name, &it.1.descriptor)));
        for (name, descriptor) in wanted {
            self.add_implementation(class, name, descriptor);
        }
    }

    /// Adds what a call of this method on an instance of the class would run.
    pub fn add_implementation(&mut self, class: &'a Class, name: &Name, descriptor: &Name) {
        let classes = &self.integration.classes;
        let resolve = |class: &Class| {
            classes.resolve(&MemberReference {
                owner: class.name().clone(),
                name: name.clone(),
                descriptor: descriptor.clone(),
            })
        };
        let nearest = resolve(class);
        if let Some((owner, member)) = nearest
            && (!owner.is_interface() || owner.name() == class.name())
        {
            return self.add_member(owner, member);
        }
        let in_body = (classes.bodies_of(class).into_iter().filter_map(resolve))
            .find(|it| it.0.enum_of_body().is_some());
        let interfaces = classes
            .lineage(class)
            .into_iter()
            .filter(|it| it.is_interface());
        let defaults = interfaces.filter_map(resolve);
        let defaults = defaults.filter(|it| !it.0.member(it.1).has(flags::ABSTRACT));
        for (owner, member) in in_body.into_iter().chain(defaults) {
            self.add_member(owner, member);
        }
    }
}
