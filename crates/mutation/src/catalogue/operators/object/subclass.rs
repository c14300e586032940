//! PNC: instantiates a subclass that has a constructor with the same parameters.

use std::rc::Rc;

use jarlab_program::bytecode::descriptor::{MethodDescriptor, class_name, of_class};
use jarlab_program::bytecode::{
    Constant, Dispatch, Instruction as I, Name, Shuffle, Substitution, Type, flags,
};
use jarlab_program::names::parent_of;

use crate::Operator;
use crate::catalogue::classes::{self, Class, Classes, OBJECT};
use crate::catalogue::code::{Access, AccessPath, ClassCode, MethodCode, Reference, Use, effect};
use crate::catalogue::edit::{Change, Edit, EditPlace, NewConstants};
use crate::catalogue::filters::overload;
use crate::catalogue::filters::throwables::{checked_throws, is_under_checked_catch};
use crate::catalogue::signature;
use crate::catalogue::source::Spelling;

pub fn edits(code: &ClassCode, reference: &Reference) -> Vec<Edit> {
    if !reference.is_constructor_call() {
        return Vec::new();
    }
    let heirs = code.classes.subclasses(&reference.member.owner).iter();
    heirs
        .filter_map(|heir| edit(code, reference, heir))
        .collect()
}

fn edit(code: &ClassCode, reference: &Reference, heir: &Rc<Class>) -> Option<Edit> {
    let (classes, member, first) = (code.classes, &reference.member, &reference.sites[0]);
    let made_at = |body: &MethodCode, at| {
        let made = body.receiver(at)?.producer()?;
        matches!(body.instruction(made), I::New(_)).then_some(made)
    };
    let made = made_at(code.method(first.method), first.at)?;
    let (parent, index) = classes.resolve(member)?;
    let (original, other) = (
        &parent.methods[index],
        heir.methods
            .iter()
            .find(|it| it.is("<init>", &member.descriptor))?,
    );
    let arguments = overload::arguments(
        code,
        first,
        &MethodDescriptor::parse(&member.descriptor).ok()?.parameters,
    );
    let is_legal = !heir.has(flags::ABSTRACT)
        && [parent, heir]
            .iter()
            .all(|it| !it.is_inner() && !it.is_generic())
        && can_name(code, heir)
        && !classes::is_synthetic(other)
        && classes::is_accessible(other.flags, &heir.name, &code.class.name)
        && heir.signature(other) == parent.signature(original)
        && other.has(flags::VARARGS) == original.has(flags::VARARGS)
        && checked_throws(classes, heir, other) == checked_throws(classes, parent, original)
        && !overload::has_rival(classes, &heir.name, "<init>", &arguments)
        && fits_its_use(code, reference, made, heir);
    if !is_legal {
        return None;
    }

    let mut constants = NewConstants::of(code.class);
    let new = I::New(constants.add(Constant::Class(heir.name.clone())));
    let call = I::Invoke(
        Dispatch::Special,
        constants.member(&heir.name, "<init>", &member.descriptor),
    );
    let mut substitutions = Vec::new();
    for site in &reference.sites {
        let places = [
            (made_at(code.method(site.method), site.at)?, &new),
            (site.at, &call),
        ];
        substitutions.extend(places.map(|(at, with)| Substitution {
            method: site.method,
            at,
            with: vec![with.clone()],
        }));
    }
    let name = signature::in_source(&of_class(&heir.name), parent_of(&code.class.name));
    let words = [
        format!("new {}", parent.simple_name()?),
        format!("new {name}"),
    ];
    let (place, spelling) = (
        EditPlace::of_reference(reference),
        Spelling::Creation(reference.clone(), name),
    );
    let change = Change::Switch(substitutions);
    Some(
        Edit::new(
            Operator::Pnc,
            place,
            [&words[0], &words[1]],
            change,
            spelling,
        )
        .using(constants),
    )
}

fn can_name(code: &ClassCode, class: &Rc<Class>) -> bool {
    let classes = code.classes;
    classes.outermost(class).name == classes.outermost(code.class).name
        || classes.outwards(class).all(|it| {
            let access = it.nesting().map_or(it.flags, |nesting| nesting.flags);
            !it.is_anonymous() && classes::is_accessible(access, &it.name, &code.class.name)
        })
}

/// The narrower type must not choose another overload, be inferred for a type variable, or leave a `catch` dead.
fn fits_its_use(code: &ClassCode, reference: &Reference, made: u32, heir: &Class) -> bool {
    let (site, parent) = (&reference.sites[0], &reference.member.owner);
    let body = code.method(site.method);
    let takes_it = |at: u32| {
        let (instruction, is_it) = (body.instruction(at), |&depth: &usize| {
            body.producer(at, depth) == Some(made)
        });
        let is_copy = matches!(instruction, I::Shuffle(Shuffle::Duplicate { .. }));
        let depth = (0..effect(instruction, &code.class.pool)?.0).find(is_it);
        Some((at, depth.filter(|_| !is_copy)?))
    };
    let Some((at, depth)) = (site.at + 1..body.len()).find_map(takes_it) else {
        return false;
    };
    match (body.instruction(at), body.use_at(at)) {
        (I::Store(..) | I::StoreElement(_) | I::Shuffle(_), _) => true,
        (I::Return(_), _) => site.lambdas.is_empty(),
        (I::Throw, _) => !is_under_checked_catch(code.classes, body, at),
        (_, Some(used))
            if used.access == Access::Call && !matches!(used.route, AccessPath::Handle(_)) =>
        {
            match depth == used.operand_slots {
                true => has_same_methods(code.classes, used, parent, heir),
                false => is_plain_argument(code.classes, used, depth, parent, heir),
            }
        }
        (_, Some(used)) => used.access == Access::Write && depth < used.operand_slots,
        _ => false,
    }
}

fn has_same_methods(classes: &Classes, call: &Use, parent: &Name, heir: &Class) -> bool {
    let is_private = |(owner, index): (&Rc<Class>, usize)| owner.methods[index].has(flags::PRIVATE);
    let [own, others] =
        [parent, &heir.name].map(|it| overload::overloads(classes, it, &call.member.name));
    !classes.resolve(&call.member).is_some_and(is_private)
        && others.iter().all(|it| own.contains(it))
}

fn is_plain_argument(
    classes: &Classes,
    call: &Use,
    depth: usize,
    parent: &Name,
    heir: &Class,
) -> bool {
    let Ok(own) = MethodDescriptor::parse(&call.member.descriptor) else {
        return false;
    };
    let slots_after = |nth: usize| {
        own.parameter_types()
            .skip(nth + 1)
            .map(|it| usize::from(it.slots()))
            .sum::<usize>()
    };
    let Some(nth) = (0..own.parameters.len()).find(|&nth| slots_after(nth) == depth) else {
        return false;
    };
    let yields_object = Type::of(own.result) == Type::Reference || &*call.member.name == "<init>";
    let takes_only_heir = |rival: &Name| {
        let parameter = MethodDescriptor::parse(rival)
            .ok()
            .and_then(|it| it.parameters.get(nth).copied());
        let takes = |class: &Name| {
            parameter.is_some_and(|it| overload::may_extend(classes, &of_class(class), it))
        };
        takes(&heir.name) && !takes(parent)
    };
    let may_be_inferred = yields_object && class_name(own.parameters[nth]) == OBJECT;
    !may_be_inferred
        && !overload::overloads(classes, &call.member.owner, &call.member.name)
            .iter()
            .any(takes_only_heir)
}
