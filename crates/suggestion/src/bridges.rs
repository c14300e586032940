//! Rewrites a test class so that `Recorder.java` hears of its calls. Each call goes through a new static method, a bridge.

use bytes::Bytes;
use jarlab_program::bytecode::descriptor::of_class;
use jarlab_program::bytecode::{
    ClassDefinition, Constant, Dispatch, Instruction, MemberDefinition, MemberReference, Shuffle,
    Type, flags,
};
use jarlab_program::classfile::Damage;
use rustc_hash::FxHashMap;

use crate::api::{Api, OwnClass};
use crate::permission::is_harmless_in_library;
use crate::scenario::Member;
use crate::words::key_of;

const RECORDER: &str = "jarlab/Recorder";
/// For the key, the array twice, an index and a wide value.
const RECORDING_STACK: u16 = 6;
const DUPLICATE: Instruction = Instruction::Shuffle(Shuffle::Duplicate { top: 1, under: 0 });

/// The pool holds each constant of the bridges once.
struct Rewriting {
    class: ClassDefinition,
    constants: FxHashMap<MemberReference, u16>,
    object_class: u16,
}

/// `None` if the class has no call to record, or cannot take the bridges.
pub fn bridged(own: &OwnClass, api: &Api) -> Option<Bytes> {
    let original = Some(&own.definition).filter(|it| !it.has(flags::INTERFACE))?;
    let mut class = original.clone();
    let object_class = class
        .pool
        .append(Constant::Class("java/lang/Object".into()));
    let mut rewriting = Rewriting {
        class,
        constants: FxHashMap::default(),
        object_class,
    };
    let mut bridges = FxHashMap::<u16, Option<u16>>::default();
    for (method, definition) in original.methods.iter().enumerate() {
        let Some(body) = original.body(definition).ok()? else {
            continue;
        };
        for (instruction, &offset) in body.instructions.iter().zip(&body.offsets) {
            let (index, is_static) = match *instruction {
                Instruction::Invoke(dispatch, index) => (index, dispatch == Dispatch::Static),
                Instruction::GetStatic(index) => (index, true),
                _ => continue,
            };
            let reference = original.pool.member(index).ok()?;
            if matches!(instruction, Instruction::Invoke(Dispatch::Special, _))
                && (&*reference.name != "<init>"
                    || &*definition.name == "<init>" && is_own_or_parent(original, reference))
            {
                continue;
            }
            let bridge = *bridges.entry(index).or_insert_with(|| {
                let member = Member::new(
                    &reference.owner,
                    &reference.name,
                    &reference.descriptor,
                    is_static,
                );
                let member = member.filter(|it| is_worth_recording(it, api))?;
                rewriting.add_bridge(&member, instruction.clone()).ok()
            });
            if let Some(bridge) = bridge {
                let call = [Instruction::Invoke(Dispatch::Static, bridge)];
                rewriting.class.overwrite(method, offset, &call).ok()?;
            }
        }
    }
    bridges.values().flatten().next()?;
    rewriting.class.write(&own.file, &|_| false).ok()
}

fn is_own_or_parent(class: &ClassDefinition, reference: &MemberReference) -> bool {
    reference.owner == class.name || class.superclass.as_ref() == Some(&reference.owner)
}

/// A test's helper counts by the calls that it makes. Only its constructor is recorded, since its object may be an argument.
fn is_worth_recording(member: &Member, api: &Api) -> bool {
    match api.class(&member.owner) {
        Some(class) => !class.is_test || member.is_constructor(),
        None => is_harmless_in_library(member) && !has_plain_receiver(member),
    }
}

/// Strings and boxes are recorded by their values.
fn has_plain_receiver(member: &Member) -> bool {
    &*member.owner == "java/lang/String"
        || Type::PRIMITIVES
            .iter()
            .any(|it| it.wrapper() == &*member.owner)
}

impl Rewriting {
    fn call(&mut self, owner: &str, name: &str, descriptor: &str) -> Instruction {
        let reference = MemberReference {
            owner: owner.into(),
            name: name.into(),
            descriptor: descriptor.into(),
        };
        let index = self.constants.entry(reference);
        let index =
            index.or_insert_with_key(|it| self.class.pool.append(Constant::Member(it.clone())));
        Instruction::Invoke(Dispatch::Static, *index)
    }

    /// The bridge takes what the instruction takes from the stack, be it an object that no constructor has run on yet.
    /// Jarlab's machine allows that.
    fn add_bridge(&mut self, member: &Member, instruction: Instruction) -> Result<u16, Damage> {
        let unbuilt = member.is_constructor().then(|| of_class(&member.owner));
        let taken = Vec::from_iter(
            unbuilt
                .as_deref()
                .into_iter()
                .chain(member.operands.iter().map(|it| &**it)),
        );
        let result = if member.is_constructor() {
            "V"
        } else {
            &*member.result
        };
        let (mut loads, mut slots) = (Vec::new(), 0);
        for kind in taken.iter().map(|it| Type::of(it)) {
            loads.push((kind, Instruction::Load(on_stack(kind), slots)));
            slots += kind.slots();
        }

        let key = self
            .class
            .pool
            .append(Constant::Text(key_of(member).into()));
        let mut code = vec![
            Instruction::Constant(self.class.pool.append(Constant::String(key))),
            Instruction::Int(member.operands.len() as i32),
            Instruction::NewArray(self.object_class),
        ];
        for ((kind, load), index) in loads[usize::from(member.is_constructor())..]
            .iter()
            .zip(0..)
        {
            code.extend([DUPLICATE, Instruction::Int(index), load.clone()]);
            if *kind != Type::Reference {
                let descriptor = format!("({})L{};", kind.descriptor(), kind.wrapper());
                code.push(self.call(kind.wrapper(), "valueOf", &descriptor));
            }
            code.push(Instruction::StoreElement(Type::Reference));
        }
        code.push(self.call(
            RECORDER,
            "enter",
            "(Ljava/lang/String;[Ljava/lang/Object;)I",
        ));
        code.push(Instruction::Store(Type::Int, slots));
        code.extend(loads.into_iter().map(|it| it.1));
        code.push(instruction);
        code.push(match Type::of(result) {
            _ if member.is_constructor() => Instruction::Load(Type::Reference, 0),
            Type::Reference => DUPLICATE,
            _ => Instruction::Null,
        });
        code.push(Instruction::Load(Type::Int, slots));
        code.push(self.call(RECORDER, "leave", "(Ljava/lang/Object;I)V"));
        code.push(Instruction::Return(on_stack(Type::of(result))));

        let bridge = MemberReference {
            owner: self.class.name.clone(),
            name: format!("jarlab${}", self.class.methods.len()).into(),
            descriptor: format!("({}){result}", taken.concat()).into(),
        };
        let attributes = self
            .class
            .assemble(slots + RECORDING_STACK, slots + 1, &code)?;
        self.class.methods.push(MemberDefinition {
            flags: flags::PRIVATE | flags::STATIC | flags::SYNTHETIC,
            name: bridge.name.clone(),
            descriptor: bridge.descriptor.clone(),
            attributes,
            assembled: None,
        });
        Ok(self.class.pool.append(Constant::Member(bridge)))
    }
}

fn on_stack(kind: Type) -> Type {
    match kind {
        Type::Boolean | Type::Byte | Type::Char | Type::Short => Type::Int,
        other => other,
    }
}
