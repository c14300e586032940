//! An [edit](Edit) as the classes that differ.

use std::collections::BTreeMap;
use std::rc::Rc;

use jarlab_program::bytecode::{
    ClassDefinition, Comparands, Condition, Constant, Instruction as I, MemberDefinition,
    MemberReference, Shuffle, Splice, Type, flags,
};
use jarlab_program::classfile::Damage;

use super::accessors;
use super::classes::{Class, Classes};
use super::edit::{Change, Edit, Surgery};

/// Each with its original.
pub type Rebuilt<'a> = Vec<(ClassDefinition, &'a Rc<Class>)>;

type ByMethod = BTreeMap<usize, Vec<Splice>>;

pub fn classes<'a>(
    edit: &Edit,
    class: &'a Rc<Class>,
    classes: &'a Classes,
) -> Result<Rebuilt<'a>, Damage> {
    let (mut own, mut by_method) = (edit.prepared(class), ByMethod::new());
    let (splices, surgery) = match &edit.change {
        Change::Switch(substitutions) => {
            let splices = substitutions
                .iter()
                .map(|it| (it.method, single(it.at, it.with.clone())));
            (splices.collect(), &None)
        }
        Change::Rebuild {
            splices, surgery, ..
        } => (splices.clone(), surgery),
    };
    for (method, splice) in splices {
        by_method.entry(method).or_default().push(splice);
    }
    let mut rebuilt = Vec::new();
    if let Some(Surgery::MakeStatic { field, initialiser }) = surgery {
        let field = &class.fields[*field];
        add_static_uses(class, class, field, &mut by_method);
        for other in classes.nest(class).filter(|it| it.name != class.name) {
            let (mut definition, mut uses) = (other.definition.clone(), ByMethod::new());
            add_static_uses(other, class, field, &mut uses);
            if !uses.is_empty() {
                apply(&mut definition, uses)?;
                rebuilt.push((definition, other));
            }
        }
        if let Some((value, at)) = initialiser {
            initialise_statically(&mut own, field, value, *at, &mut by_method)?;
        }
    }
    if let Some(Surgery::AddAccessor(owner, method)) = surgery {
        let mut definition = owner.definition.clone();
        accessors::add_for_method(&mut definition, &owner.methods[*method])?;
        rebuilt.push((
            definition,
            classes.get(&owner.name).ok_or(Damage::Malformed)?,
        ));
    }
    apply(&mut own, by_method)?;
    if let Some(surgery) = surgery {
        change_members(&mut own, surgery)?;
    }
    rebuilt.insert(0, (own, class));
    Ok(rebuilt)
}

fn single(at: u32, with: Vec<I>) -> Splice {
    Splice {
        range: at..at + 1,
        with,
    }
}

fn apply(class: &mut ClassDefinition, by_method: ByMethod) -> Result<(), Damage> {
    by_method.into_iter().try_for_each(|(method, mut splices)| {
        splices.sort_by_key(|it| (it.range.start, it.range.end));
        class.splice(method, &splices)
    })
}

/// As javac compiles `object.field` for a static field: the object is evaluated, and dropped.
fn add_static_uses(
    user: &Class,
    owner: &Class,
    field: &MemberDefinition,
    by_method: &mut ByMethod,
) {
    let is_it = |index: u16| {
        (user.pool.member(index))
            .is_ok_and(|it| it.owner == owner.name && field.is(&it.name, &it.descriptor))
    };
    let drop = I::Shuffle(Shuffle::Pop(1));
    for (method, definition) in user.methods.iter().enumerate() {
        let body = user.body(definition).ok().flatten().unwrap_or_default();
        for (instruction, at) in body.instructions.into_iter().zip(0..) {
            let with = match instruction {
                I::GetField(index) if is_it(index) => vec![drop.clone(), I::GetStatic(index)],
                I::PutField(index) if is_it(index) => vec![I::PutStatic(index), drop.clone()],
                _ => continue,
            };
            let splices = by_method.entry(method).or_default();
            if splices.iter().all(|it| !it.range.contains(&at)) {
                splices.push(single(at, with));
            }
        }
    }
}

fn initialise_statically(
    class: &mut ClassDefinition,
    field: &MemberDefinition,
    value: &[I],
    at: u32,
    by_method: &mut ByMethod,
) -> Result<(), Damage> {
    let known = class.methods.iter().position(|it| &*it.name == "<clinit>");
    if known.is_none() {
        let attributes = class.assemble(0, 0, &[I::Return(Type::Void)])?;
        class.methods.push(MemberDefinition {
            flags: flags::STATIC,
            name: "<clinit>".into(),
            descriptor: "()V".into(),
            attributes,
            assembled: None,
        });
    }
    let write = I::PutStatic(class.pool.append(Constant::Member(MemberReference {
        owner: class.name.clone(),
        name: field.name.clone(),
        descriptor: field.descriptor.clone(),
    })));
    let splices = by_method.entry(known.unwrap_or(class.methods.len() - 1));
    splices.or_default().push(Splice {
        range: at..at,
        with: [value, &[write]].concat(),
    });
    Ok(())
}

fn change_members(class: &mut ClassDefinition, surgery: &Surgery) -> Result<(), Damage> {
    match surgery {
        Surgery::DeleteMethod(method) => drop(class.methods.remove(*method)),
        Surgery::AddAccessor(..) => {}
        Surgery::DeleteField(field) => drop(class.fields.remove(*field)),
        Surgery::MakeStatic { field, .. } => class.fields[*field].flags |= flags::STATIC,
        Surgery::AddField(field, signature) => {
            let mut field = field.clone();
            if let Some(signature) = signature {
                let index = class.pool.append(Constant::Text(signature.clone()));
                field
                    .attributes
                    .set("Signature", index.to_be_bytes().into());
            }
            class.fields.insert(0, field);
        }
        Surgery::AddIdentityTest(method) => {
            let instructions = [
                I::Load(Type::Reference, 0),
                I::Load(Type::Reference, 1),
                I::If(Condition::NotEqual, Comparands::References, 5),
                I::Int(1),
                I::Return(Type::Int),
                I::Int(0),
                I::Return(Type::Int),
            ];
            let attributes = class.assemble(2, 2, &instructions)?;
            class.methods.push(MemberDefinition {
                flags: flags::PRIVATE | flags::STATIC | flags::SYNTHETIC,
                name: method.name.clone(),
                descriptor: method.descriptor.clone(),
                attributes,
                assembled: None,
            });
        }
    }
    Ok(())
}
