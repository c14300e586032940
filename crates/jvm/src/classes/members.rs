//! Resolution and selection of fields and methods (JVM specification, sections 5.4.3 and 5.4.6).
//!
//! Who may use what has been resolved is for `link::access` to say.

use std::rc::Rc;

use jarlab_program::bytecode::descriptor::{MethodDescriptor, source_name};
use jarlab_program::bytecode::{MemberDefinition, Type, flags};

use super::{Class, ClassId, Classes, Method};
use crate::flow::{Flow, incompatible, raise};

pub(crate) struct FieldSlot {
    pub class: Rc<Class>,
    pub index: usize,
}

impl FieldSlot {
    pub fn definition(&self) -> &MemberDefinition {
        &self.class.definition.fields[self.index]
    }

    /// An offset, or a static field's address.
    pub fn place(&self) -> u32 {
        self.class.field_places[self.index]
    }

    pub fn value_type(&self) -> Type {
        Type::of(&self.definition().descriptor)
    }

    /// Whether not even reflection may write to it.
    pub fn is_trusted_final(&self) -> bool {
        let is_record = self.class.definition.attributes.get("Record").is_some();
        self.definition().has(flags::FINAL)
            && (self.definition().is_static() || self.class.hidden || is_record)
    }
}

impl Method {
    /// `MethodHandle.invoke` and its like, which take any arguments.
    pub fn is_signature_polymorphic(&self) -> bool {
        self.has(flags::NATIVE)
            && self.has(flags::VARARGS)
            && matches!(
                &*self.class.name,
                "java/lang/invoke/MethodHandle" | "java/lang/invoke/VarHandle"
            )
    }

    pub fn quoted(&self) -> String {
        quoted(&self.class, &self.name, &self.descriptor)
    }

    /// Whether a call reaches this very method, whatever the receiver.
    pub fn is_never_overridden(&self) -> bool {
        self.has(flags::PRIVATE | flags::FINAL | flags::STATIC)
            || self.class.definition.has(flags::FINAL)
    }
}

fn declared(class: &Rc<Class>, name: &str, descriptor: &str) -> Option<Method> {
    let index = class
        .definition
        .methods
        .iter()
        .position(|it| it.is(name, descriptor))?;
    Some(Method {
        class: class.clone(),
        index,
    })
}

/// A method as HotSpot words it: `'void a.B.run(int)'`.
fn quoted(owner: &Class, name: &str, descriptor: &str) -> String {
    let Ok(parts) = MethodDescriptor::parse(descriptor) else {
        return name.to_owned();
    };
    let parameters: Vec<String> = parts.parameters.into_iter().map(source_name).collect();
    format!(
        "'{} {}.{name}({})'",
        source_name(parts.result),
        owner.dotted_name(),
        parameters.join(", ")
    )
}

impl Classes {
    pub fn resolve_field(&self, owner: ClassId, name: &str, descriptor: &str) -> Flow<FieldSlot> {
        let (mut pending, mut seen) = (vec![owner], Vec::new());
        while let Some(id) = pending.pop() {
            let class = &self[id];
            if let Some(index) = class
                .definition
                .fields
                .iter()
                .position(|it| it.is(name, descriptor))
            {
                return Ok(FieldSlot {
                    class: class.clone(),
                    index,
                });
            }
            if !seen.contains(&id) {
                seen.push(id);
                pending.extend(class.superclass.iter().chain(class.interfaces.iter().rev()));
            }
        }
        let (owner, value) = (self[owner].dotted_name(), source_name(descriptor));
        Err(raise(
            "java/lang/NoSuchFieldError",
            format!("Class {owner} does not have member field '{value} {name}'"),
        ))
    }

    pub fn resolve_method(&self, owner: ClassId, name: &str, descriptor: &str) -> Flow<Method> {
        let class = &self[owner];
        let polymorphic = || {
            let index = class
                .definition
                .methods
                .iter()
                .position(|it| &*it.name == name)?;
            Some(Method {
                class: class.clone(),
                index,
            })
            .filter(Method::is_signature_polymorphic)
        };
        let is_inherited = |method: &Method| match class.is_interface() {
            _ if method.class.id == owner => true,
            true => method.has(flags::PUBLIC) && !method.is_static(),
            false => name != "<init>",
        };
        (self
            .lineage(owner)
            .find_map(|it| declared(it, name, descriptor))
            .filter(is_inherited))
        .or_else(polymorphic)
        .or_else(|| {
            self.most_specific(class, name, descriptor)
                .into_iter()
                .min_by_key(|it| it.has(flags::ABSTRACT))
        })
        .ok_or_else(|| {
            raise(
                "java/lang/NoSuchMethodError",
                quoted(class, name, descriptor),
            )
        })
    }

    /// The method that runs when `resolved` is called on an instance of `receiver`.
    pub fn select(&self, receiver: ClassId, resolved: &Method) -> Flow<Method> {
        if !self.is_subtype(receiver, resolved.class.id) {
            let (receiver, wanted) = (self[receiver].dotted_name(), resolved.class.dotted_name());
            return Err(incompatible(format!(
                "Class {receiver} does not implement the requested interface {wanted}"
            )));
        }
        if resolved.has(flags::PRIVATE | flags::STATIC) {
            return Ok(resolved.clone());
        }
        let (name, descriptor) = (&resolved.name, &resolved.descriptor);
        let candidates = self
            .lineage(receiver)
            .filter_map(|it| declared(it, name, descriptor));
        let mut candidates: Vec<_> = candidates
            .filter(|it| !it.has(flags::PRIVATE | flags::STATIC))
            .collect();
        // From the top down, since a method can override through one in between (section 5.4.5).
        let mut overriding: Vec<Method> = Vec::new();
        while let Some(candidate) = candidates.pop() {
            if overriding
                .iter()
                .chain([resolved])
                .any(|it| can_override(&candidate, it))
            {
                overriding.push(candidate);
            }
        }
        if let Some(method) = overriding.pop() {
            return Ok(method);
        }
        let mut defaults = self.most_specific(&self[receiver], name, descriptor);
        defaults.retain(|it| !it.has(flags::ABSTRACT));
        match &defaults[..] {
            [] => Ok(resolved.clone()),
            [only] => Ok(only.clone()),
            _ => Err(incompatible(format!("Conflicting default methods: {name}"))),
        }
    }

    /// The methods of superinterfaces that no subinterface redeclares, in an order that no id affects.
    fn most_specific(&self, class: &Class, name: &str, descriptor: &str) -> Vec<Method> {
        let interfaces = class
            .supertypes
            .iter()
            .map(|&it| &self[it])
            .filter(|it| it.is_interface());
        let methods = interfaces.filter_map(|it| declared(it, name, descriptor));
        let all: Vec<_> = methods
            .filter(|it| !it.has(flags::PRIVATE | flags::STATIC))
            .collect();
        let is_redeclared = |method: &Method| {
            (all.iter()).any(|it| {
                it.class.id != method.class.id && self.is_subtype(it.class.id, method.class.id)
            })
        };
        let mut specific: Vec<_> = all
            .iter()
            .filter(|it| !is_redeclared(it))
            .cloned()
            .collect();
        specific.sort_by(|a, b| a.class.name.cmp(&b.class.name));
        specific
    }

    pub fn abstract_method_error(&self, method: &Method) -> crate::flow::Trap {
        let message = format!("Missing implementation of {}", method.quoted());
        raise("java/lang/AbstractMethodError", message)
    }
}

fn can_override(method: &Method, overridden: &Method) -> bool {
    overridden.has(flags::PUBLIC | flags::PROTECTED)
        || method.class.loader == overridden.class.loader
            && method.class.package() == overridden.class.package()
}
