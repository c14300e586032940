//! Writes fields, methods and constructors, each of which asks its answer.

use jarlab_program::bytecode::descriptor::{self, MethodDescriptor, of_class};
use jarlab_program::bytecode::{MemberDefinition, Type, flags};
use jarlab_program::classfile::signature::MethodType;
use jarlab_program::classfile::text;

use jarlab_suggestion::java_literals::string;

use super::annotations::{default_of, literal};
use super::answers::{blank, zero};
use super::declarations::{ACCESS, clause, make_variadic, modifiers, simple_name};
use super::names::{as_identifier, is_identifier};
use super::signatures::{Signature, type_of, type_variables};
use super::{Answering, Source, block};
use crate::classes::{CONSTRUCTOR, Class, Kind};
use crate::constructors::{Delegation, model_for_plain_constructor, parameters_of, slots_of};
use crate::recording::member_key;
use crate::uses::constant_of;

const OBJECT: &str = "Ljava/lang/Object;";

impl Source<'_> {
    pub(super) fn field(&mut self, class: &Class, field: &MemberDefinition) -> String {
        let signature = (class.signature_of(Some(field))).unwrap_or(field.descriptor.clone());
        let (mut shown, pool) = (ACCESS | flags::STATIC, &class.definition.pool);
        let constant =
            constant_of(class, field).and_then(|it| literal(it, &field.descriptor, pool));
        let value = match constant {
            Some(value) => {
                shown |= flags::FINAL;
                format!(" = {value}")
            }
            None if field.is_static() => {
                let value = blank(&field.descriptor, &mut self.names);
                let (owner, name) = (string(&class.name().replace('/', ".")), string(&field.name));
                let value = self
                    .replayed(&format!("field({owner}, {name}, {value})"))
                    .unwrap_or(value);
                format!(" = {}.to(null)", self.answer(class, &field.name, &value))
            }
            None => String::new(),
        };
        let shown = if class.is_interface() { 0 } else { shown };
        let type_ = type_of(&signature, &mut self.names);
        format!(
            "{}{type_} {}{value};\n",
            modifiers(field.flags & shown),
            field.name
        )
    }

    /// `owner` has the method's class file. It is another than `class` for the body of an enum's constant.
    pub(super) fn method(
        &mut self,
        class: &Class,
        owner: &Class,
        method: &MemberDefinition,
    ) -> String {
        let is_constructor = &*method.name == CONSTRUCTOR;
        let hidden = usize::from(is_constructor && class.is_inner());
        let names = parameter_names(owner, method);
        let head = self.method_head(
            class,
            owner,
            method,
            names.get(hidden..).unwrap_or_default(),
        );
        if method.has(flags::ABSTRACT) && class.kind() != Kind::Enum {
            let default = default_of(owner, method, &mut self.names);
            return format!("{head}{};\n", clause("default", default.as_slice()));
        }
        let parameters = names
            .iter()
            .zip(parameters_of(&method.descriptor))
            .skip(hidden);
        // An array would otherwise stand for all the arguments.
        let arguments =
            String::from_iter(
                parameters.map(|(name, type_)| match type_.starts_with('[') {
                    true => format!(", ({}) {name}", type_of(OBJECT, &mut self.names)),
                    false => format!(", {name}"),
                }),
            );
        let mut lines = Vec::new();
        if is_constructor {
            lines = self.constructor_start(class, method, &names, &arguments);
        }
        let result = MethodDescriptor::parse(&method.descriptor).map_or("V", |it| it.result);
        let key = string(&member_key(class.name(), method));
        let value = self.replayed(&format!("answer({key}, self, arguments)"));
        let value = value.unwrap_or_else(|| self.first_answer(class, method, result));
        let answer = self.answer(class, &answer_name(class, method), &value);
        let receiver = if method.is_static() { "null" } else { "this" };
        let keyword = if result == "V" { "" } else { "return " };
        lines.push(format!("{keyword}{answer}.to({receiver}{arguments});\n"));
        block(&head, &lines, "")
    }

    pub(super) fn plain_constructor(&mut self, class: &Class) -> Option<String> {
        let classes = &self.needs.integration.classes;
        let (model, delegation) = model_for_plain_constructor(classes, class)?;
        let zeros = parameters_of(&delegation.target.descriptor)
            .into_iter()
            .map(zero);
        let call = self.delegation(class, &delegation, zeros.collect(), true);
        let exceptions = Vec::from_iter(
            class
                .exceptions_of(model)
                .iter()
                .map(|it| self.names.class(it)),
        );
        let head = format!(
            "/** For tests. The real class has no such constructor. */\npublic {}(){}",
            simple_name(class),
            clause("throws", &exceptions)
        );
        Some(block(&head, call.as_slice(), ""))
    }

    fn method_head(
        &mut self,
        class: &Class,
        owner: &Class,
        method: &MemberDefinition,
        parameter_names: &[String],
    ) -> String {
        let signature = (owner.signature_of(Some(method))).unwrap_or(method.descriptor.clone());
        let (mut signature, names) = (Signature::new(&signature), &mut self.names);
        let mut variables = signature.type_parameters(names);
        variables.extend((!variables.is_empty()).then_some(' '));
        signature.skip("(");
        let mut types = signature.types_until(")", names);
        types.drain(..types.len().saturating_sub(parameter_names.len()));
        if method.has(flags::VARARGS) {
            make_variadic(&mut types);
        }
        let result = signature.next_type(names);
        let mut exceptions = Vec::new();
        while signature.skip("^") {
            exceptions.push(signature.next_type(names));
        }
        if exceptions.is_empty() {
            exceptions.extend(owner.exceptions_of(method).iter().map(|it| names.class(it)));
        }
        let name = match &*method.name {
            CONSTRUCTOR => simple_name(class).to_owned(),
            name => format!("{result} {name}"),
        };
        let modifiers = match class.kind() {
            Kind::Class => modifiers(method.flags),
            Kind::Enum | Kind::Record => modifiers(method.flags & (ACCESS | flags::STATIC)),
            _ if method.has(flags::ABSTRACT | flags::STATIC | flags::PRIVATE) => {
                modifiers(method.flags & (flags::STATIC | flags::PRIVATE))
            }
            _ => "default ".to_owned(),
        };
        let parameters = types.iter().zip(parameter_names);
        let parameters = Vec::from_iter(parameters.map(|(type_, name)| format!("{type_} {name}")));
        let throws = clause("throws", &exceptions);
        format!(
            "{modifiers}{variables}{name}({}){throws}",
            parameters.join(", ")
        )
    }

    /// The statements before the constructor's own answer. An argument that the real one computes is an answer too.
    fn constructor_start(
        &mut self,
        class: &Class,
        constructor: &MemberDefinition,
        names: &[String],
        arguments: &str,
    ) -> Vec<String> {
        let classes = &self.needs.integration.classes;
        let Some(delegation) = Delegation::of(classes, class, constructor) else {
            return Vec::new();
        };
        if class.kind() == Kind::Record && delegation.target.owner != *class.name() {
            return names
                .iter()
                .map(|it| format!("this.{it} = {it};\n"))
                .collect();
        }
        let target = classes.get(&delegation.target.owner);
        let hidden = usize::from(target.is_some_and(Class::is_inner));
        let wanted = parameters_of(&delegation.target.descriptor)
            .into_iter()
            .enumerate();
        let values = wanted.map(|(position, type_)| match &delegation.forwarded {
            _ if position < hidden => zero(type_),
            Some(forwarded) if position < forwarded.len() => names[forwarded[position]].clone(),
            _ => {
                let name = format!(
                    "{}_argument{}",
                    answer_name(class, constructor),
                    position + 1 - hidden
                );
                let (key, is_first) = (
                    string(&member_key(class.name(), constructor)),
                    position == hidden,
                );
                let value = self.replayed(&format!(
                    "argument({key}, {position}, {is_first}, arguments)"
                ));
                let value = value.unwrap_or_else(|| blank(type_, &mut self.names));
                format!("{}.to(null{arguments})", self.answer(class, &name, &value))
            }
        });
        let (values, needs_casts) = (values.collect(), delegation.forwarded.is_none());
        Vec::from_iter(self.delegation(class, &delegation, values, needs_casts))
    }

    /// Casts choose among overloaded constructors. A parameter of an unknown type is left to inference.
    fn delegation(
        &mut self,
        class: &Class,
        Delegation { target, .. }: &Delegation,
        values: Vec<String>,
        needs_casts: bool,
    ) -> Option<String> {
        let classes = &self.needs.integration.classes;
        let (declaration, types) = (classes.resolve(target), parameters_of(&target.descriptor));
        let signature =
            declaration.and_then(|(owner, it)| owner.signature_of(Some(owner.member(it))));
        let generic = (signature.as_ref()).map(|it| MethodType::parse(it.as_bytes()).parameters);
        let own_variables = Vec::from_iter(signature.iter().flat_map(|it| type_variables(it)));
        let mut arguments = Vec::new();
        for (position, (type_, value)) in types.iter().zip(values).enumerate() {
            let from_end = types.len() - 1 - position;
            let generic = generic.as_ref().and_then(|it| it.iter().nth_back(from_end));
            let variable = generic.map(|it| text(it)).filter(|it| {
                variable_name(it).is_some_and(|name| !own_variables.iter().any(|it| it == name))
            });
            let is_typed = Type::of(type_) != Type::Reference && value == zero(type_);
            let cast = match (declaration, variable) {
                _ if !needs_casts || is_typed => None,
                (Some((owner, _)), Some(variable)) => self.type_argument(class, owner, &variable),
                (None, _) if *type_ == OBJECT => None,
                _ => Some(type_of(type_, &mut self.names)),
            };
            arguments.push(cast.map(|it| format!("({it}) ")).unwrap_or_default() + &value);
        }
        let mut keyword = if target.owner == *class.name() {
            "this"
        } else {
            "super"
        }
        .to_owned();
        if declaration.is_some_and(|it| it.0.is_inner()) && !arguments.is_empty() {
            let outer = arguments.remove(0);
            if !class.is_inner() {
                keyword = format!("({outer}).super");
            }
        }
        (keyword != "super" || !arguments.is_empty())
            .then(|| format!("{keyword}({});\n", arguments.join(", ")))
    }

    /// What `class` puts for a type variable of its superclass `owner`, or for an array of one.
    fn type_argument(&mut self, class: &Class, owner: &Class, variable: &str) -> Option<String> {
        let name = variable_name(variable)?;
        let dimensions = "[]".repeat(variable.matches('[').count());
        let position = type_variables(&owner.signature_of(None)?).position(|it| it == name)?;
        let signature = class
            .signature_of(None)
            .filter(|_| class.name() != owner.name())?;
        let mut signature = Signature::new(&signature);
        signature.type_parameters(&mut self.names);
        let arguments = signature.next_types_arguments(&mut self.names);
        Some(format!("{}{dimensions}", arguments.get(position)?))
    }

    /// A call of a method of `Replay.java`, if the answers are recorded.
    pub(super) fn replayed(&mut self, call: &str) -> Option<String> {
        let is_recorded = self.answering == Answering::Recorded;
        is_recorded.then(|| format!("{}.{call}", self.names.class("jarlab/stubs/Replay")))
    }

    fn first_answer(&mut self, class: &Class, method: &MemberDefinition, result: &str) -> String {
        let is_accessor =
            |it: &MemberDefinition| method.is(&it.name, &format!("(){}", it.descriptor));
        if class.components().iter().any(is_accessor) {
            return format!(
                "(({}) self).{}",
                type_of(&of_class(class.name()), &mut self.names),
                method.name
            );
        }
        match method.is("equals", "(Ljava/lang/Object;)Z") {
            true => "self == arguments[0]".to_owned(),
            false => blank(result, &mut self.names),
        }
    }

    /// Adds an answer, and gives the way to it from within `class`.
    fn answer(&mut self, class: &Class, name: &str, value: &str) -> String {
        let Some(path) = class.name().strip_prefix(&format!("{}$", self.top.name())) else {
            let field = self.answers.add(name, value);
            return format!("{}.{field}", self.answers.holder);
        };
        // A nested class may inherit the answers of another stub.
        let field = self
            .answers
            .add(&format!("{}_{name}", path.replace('$', "_")), value);
        format!(
            "{}.{}.{field}",
            self.names.class(self.top.name()),
            self.answers.holder
        )
    }
}

/// `T` for the signature of that type variable, or of an array of it.
fn variable_name(signature: &str) -> Option<&str> {
    signature
        .trim_start_matches('[')
        .strip_prefix('T')?
        .strip_suffix(';')
}

/// The name is the same at every step: it has the parameters' types if the real class overloads the method.
fn answer_name(class: &Class, method: &MemberDefinition) -> String {
    let mut name = match &*method.name {
        CONSTRUCTOR => "constructor".to_owned(),
        name => name.to_owned(),
    };
    let namesakes = class
        .methods()
        .filter(|it| it.1.name == method.name && !it.1.has(flags::SYNTHETIC));
    if namesakes.count() > 1 {
        for parameter in parameters_of(&method.descriptor) {
            let type_ = descriptor::simple_name(parameter).replace("[]", "Array");
            name += &format!(
                "_{}",
                as_identifier(type_.rsplit('$').next().unwrap_or_default())
            );
        }
    }
    name
}

/// One for each parameter of the descriptor. They are the real ones if the class was compiled with them.
fn parameter_names(class: &Class, method: &MemberDefinition) -> Vec<String> {
    let (parameters, components) = (parameters_of(&method.descriptor), class.components());
    let types = components.iter().map(|it| &*it.descriptor);
    if &*method.name == CONSTRUCTOR && types.eq(parameters.iter().copied()) {
        return components
            .iter()
            .map(|it| as_identifier(&it.name))
            .collect();
    }
    let variables = class.definition.local_variables(method).unwrap_or_default();
    let package = class.name().split('/').next().unwrap_or_default();
    let mut names = Vec::new();
    for slot in slots_of(&parameters, u16::from(!method.is_static())) {
        let variable = variables
            .iter()
            .find(|it| it.slot == slot && it.scope.start == 0);
        let name = variable.map(|it| it.name.to_string());
        // A variable would hide the package where a class's name is written in full.
        let hides_package = |it: &str| ["java", package].contains(&it);
        let name = name.filter(|it| is_identifier(it) && !names.contains(it) && !hides_package(it));
        names.push(name.unwrap_or_else(|| format!("argument{}", names.len() + 1)));
    }
    names
}
