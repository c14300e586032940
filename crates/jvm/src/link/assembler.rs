//! Builds small classes in memory, for the call sites that are linked without `java.lang.invoke`.
//!
//! The library would spin a class and a chain of method handles for each, at thousands of times the cost.

use jarlab_program::bytecode::descriptor::{MethodDescriptor, class_name};
use jarlab_program::bytecode::{
    Body, Bootstrap, ClassDefinition, Constant, Dispatch, Instruction, MemberDefinition,
    MemberReference, Name, Shuffle, Type, flags,
};
use jarlab_program::classfile::Damage;

use super::{concatenation, lambdas};
use crate::Vm;
use crate::classes::{Class, ClassId, ResolvedClass};
use crate::flow::Flow;

const OBJECT: &str = "Ljava/lang/Object;";

/// An `invokedynamic` instruction's constants.
pub(super) struct CallSite<'a> {
    pub host: &'a ClassDefinition,
    pub index: u16,
    pub name: &'a Name,
    pub descriptor: &'a Name,
    pub arguments: Vec<&'a Constant>,
}

impl Vm {
    /// A class whose first method does what the call site asks for, if its bootstrap method is one of ours.
    pub(super) fn synthesize(
        &mut self,
        from: &Class,
        index: u16,
        pc: u32,
        bootstrap: &Bootstrap,
    ) -> Flow<Option<ClassId>> {
        let (host, pool) = (&*from.definition, &from.definition.pool);
        let (
            Constant::MethodHandle(_, factory),
            Constant::Dynamic {
                name, descriptor, ..
            },
        ) = (pool.get(bootstrap.handle), pool.get(index))
        else {
            return Ok(None);
        };
        let arguments = bootstrap.arguments.iter().map(|&it| pool.get(it)).collect();
        let site = CallSite {
            host,
            index,
            name,
            descriptor,
            arguments,
        };
        let (interfaces, build): (_, fn(&CallSite) -> _) = match (&*factory.owner, &*factory.name) {
            ("java/lang/invoke/LambdaMetafactory", "metafactory" | "altMetafactory") => {
                (lambdas::interfaces(&site)?, lambdas::class)
            }
            ("java/lang/invoke/StringConcatFactory", "makeConcatWithConstants")
                if concatenation::is_simple(&site) =>
            {
                (Vec::new(), concatenation::class)
            }
            _ => return Ok(None),
        };
        let interfaces = interfaces
            .iter()
            .map(|name| self.resolve_class(from, name))
            .collect::<Flow<Vec<_>>>()?;
        // Detours come and go at one place, each with its own target.
        let detour = self.code.routine(pc).and_then(|it| it.detour.as_ref());
        let target = site.arguments.iter().find_map(|argument| match argument {
            Constant::MethodHandle(_, target) => Some(target.clone()),
            _ => None,
        });
        let key = (detour.map_or(pc, |it| it.hook), interfaces.clone(), target);
        if let Some(&class) = self.classes.synthesized.get(&key) {
            return Ok(Some(class));
        }
        let class = self.classes.add(ResolvedClass {
            definition: build(&site)?.into(),
            loader: from.loader,
            superclass: Some(self.classes.known.object),
            interfaces,
            hidden: true,
            host: Some(from.id),
            ..ResolvedClass::default()
        })?;
        self.classes.synthesized.insert(key, class);
        Ok(Some(class))
    }
}

pub(super) struct Assembler {
    pub class: ClassDefinition,
    code: Vec<Instruction>,
}

impl Assembler {
    pub fn new(name: String) -> Assembler {
        let flags = flags::FINAL | flags::SYNTHETIC;
        Assembler {
            class: ClassDefinition {
                name: name.into(),
                flags,
                ..Default::default()
            },
            code: Vec::new(),
        }
    }

    pub fn emit(&mut self, instructions: impl IntoIterator<Item = Instruction>) {
        self.code.extend(instructions);
    }

    pub fn class_constant(&mut self, name: &str) -> u16 {
        self.class.pool.add(Constant::Class(name.into()))
    }

    pub fn member(&mut self, owner: &str, name: &str, descriptor: &str) -> u16 {
        let member = MemberReference {
            owner: owner.into(),
            name: name.into(),
            descriptor: descriptor.into(),
        };
        self.class.pool.add(Constant::Member(member))
    }

    /// Gives the constant that refers to the new field.
    pub fn field(&mut self, flags: u16, name: &str, descriptor: &str) -> u16 {
        self.class.fields.push(MemberDefinition {
            flags,
            name: name.into(),
            descriptor: descriptor.into(),
            ..Default::default()
        });
        self.member(&self.class.name.clone(), name, descriptor)
    }

    pub fn push_text(&mut self, text: Constant) {
        let text = self.class.pool.add(text);
        let string = self.class.pool.add(Constant::String(text));
        self.emit([Instruction::Constant(string)]);
    }

    pub fn invoke(&mut self, dispatch: Dispatch, owner: &str, name: &str, descriptor: &str) {
        let method = self.member(owner, name, descriptor);
        self.emit([Instruction::Invoke(dispatch, method)]);
    }

    /// Leaves two copies on the stack, one of them for the constructor.
    pub fn instantiate(&mut self, class: &str) {
        let class = self.class_constant(class);
        self.emit([Instruction::New(class), DUPLICATE]);
    }

    /// Converts the top of the stack, as `LambdaMetafactory` specifies. Both types are field descriptors.
    pub fn convert(&mut self, from: &str, to: &str) {
        let boxed = |descriptor| {
            Type::PRIMITIVES
                .into_iter()
                .find(|it| it.wrapper() == class_name(descriptor))
        };
        match (Type::of(from), Type::of(to)) {
            _ if from == to => {}
            (value, Type::Void) => self.emit([Instruction::Shuffle(Shuffle::Pop(value.slots()))]),
            (Type::Reference, Type::Reference) => self.cast(to),
            (value, Type::Reference) => {
                let target = boxed(to).unwrap_or(value);
                self.widen(value, target);
                let descriptor = format!("({})L{};", target.descriptor(), target.wrapper());
                self.invoke(Dispatch::Static, target.wrapper(), "valueOf", &descriptor);
            }
            (Type::Reference, target) => {
                let value = boxed(from).unwrap_or(target);
                let is_number =
                    boxed(from).is_none() && !matches!(value, Type::Boolean | Type::Char);
                let owner = if is_number {
                    "java/lang/Number"
                } else {
                    value.wrapper()
                };
                self.cast(&format!("L{owner};"));
                self.invoke(
                    Dispatch::Virtual,
                    owner,
                    &format!("{}Value", value.keyword()),
                    &format!("(){}", value.descriptor()),
                );
                self.widen(value, target);
            }
            (value, target) => self.widen(value, target),
        }
    }

    fn cast(&mut self, to: &str) {
        if to != OBJECT {
            let class = self.class_constant(class_name(to));
            self.emit([Instruction::Cast(class)]);
        }
    }

    fn widen(&mut self, from: Type, to: Type) {
        let [from, to] = [from, to].map(|it| {
            if matches!(it, Type::Long | Type::Float | Type::Double) {
                it
            } else {
                Type::Int
            }
        });
        self.emit((from != to).then_some(Instruction::Convert(from, to)));
    }

    /// Makes a method of the code that has been emitted. It may hold `stack` slots beyond its arguments.
    pub fn finish_method(
        &mut self,
        flags: u16,
        name: &str,
        descriptor: &str,
        stack: usize,
    ) -> Result<(), Damage> {
        let parts = MethodDescriptor::parse(descriptor)?;
        self.emit([Instruction::Return(Type::of(parts.result))]);
        let slots = |count: usize| u16::try_from(count).map_err(|_| Damage::Malformed);
        let body = Body {
            max_locals: slots(parts.slots() + 1)?,
            max_stack: slots(2 * parts.slots() + stack)?,
            instructions: std::mem::take(&mut self.code),
            ..Body::default()
        };
        let (name, descriptor, assembled) = (name.into(), descriptor.into(), Some(body.into()));
        self.class.methods.push(MemberDefinition {
            flags,
            name,
            descriptor,
            assembled,
            ..Default::default()
        });
        Ok(())
    }
}

pub(super) const DUPLICATE: Instruction =
    Instruction::Shuffle(Shuffle::Duplicate { top: 1, under: 0 });

/// The instructions that load each parameter, the first of which is in the variable `first`.
pub(super) fn loads(descriptor: &MethodDescriptor, first: u16) -> Vec<Instruction> {
    let mut next = first;
    let load = |value: Type| {
        let local = next;
        next = next.saturating_add(value.slots());
        Instruction::Load(value, local)
    };
    descriptor.parameter_types().map(load).collect()
}
