//! OAN: leaves arguments out, so that the call goes to another overload. They are then not evaluated either.

use std::ops::Range;
use std::rc::Rc;

use jarlab_program::bytecode::descriptor::{MethodDescriptor, short_signature};
use jarlab_program::bytecode::{
    Constant, Dispatch, Instruction as I, MemberDefinition, Shuffle, Splice, Type, flags,
};
use jarlab_program::classfile::signature::MethodType;

use crate::Operator;
use crate::catalogue::accessors;
use crate::catalogue::classes::{self, Class};
use crate::catalogue::code::{Access, AccessPath, ClassCode, MethodCode, Reference, Site};
use crate::catalogue::edit::{Change, Edit, EditPlace, NewConstants, Surgery};
use crate::catalogue::filters::throwables::is_under_checked_catch;
use crate::catalogue::filters::{self, Swap, overload};
use crate::catalogue::source::Spelling;

pub fn edits(code: &ClassCode, reference: &Reference) -> Vec<Edit> {
    let site = &reference.sites[0];
    let is_call = reference.access == Access::Call && !matches!(site.route, AccessPath::Handle(_));
    let Some((owner, original)) = is_call
        .then(|| code.classes.resolve(&reference.member))
        .flatten()
    else {
        return Vec::new();
    };
    let original = forwarded_constructor(code, owner, original).unwrap_or(original);
    if matches!(site.route, AccessPath::Accessor(_)) && !owner.methods[original].has(flags::PRIVATE)
    {
        return Vec::new();
    }
    // The parameters of an inner class's constructor, or an enum's, are not those of the source.
    let is_special = owner.is_inner() || owner.is_generic() || owner.has(flags::ENUM);
    if reference.is_constructor_call()
        && (is_special || code.method(site.method).is_on_this(site.at))
    {
        return Vec::new();
    }
    let overloads = owner
        .methods
        .iter()
        .enumerate()
        .filter(|it| it.1.name == reference.member.name);
    let swaps = overloads.map(|(replacement_index, replacement)| Swap {
        code,
        reference,
        owner,
        original: &owner.methods[original],
        replacement,
        original_index: original,
        replacement_index,
    });
    swaps.filter_map(|it| edit(&it)).collect()
}

/// Before Java 11, a synthetic constructor stands in for a private one, and takes a `null` or two more.
fn forwarded_constructor(code: &ClassCode, owner: &Class, index: usize) -> Option<usize> {
    let method = Some(&owner.methods[index])
        .filter(|it| &*it.name == "<init>" && classes::is_synthetic(it))?;
    let [.., I::Invoke(_, called), I::Return(_)] = owner.body(method).ok()??.instructions[..]
    else {
        return None;
    };
    let (class, index) = code.classes.resolve(owner.pool.member(called).ok()?)?;
    (class.name == owner.name).then_some(index)
}

fn edit(swap: &Swap) -> Option<Edit> {
    let (code, reference, member) = (swap.code, swap.reference, &swap.reference.member);
    let kept = kept_arguments(swap.owner, swap.original, swap.replacement)?;
    let parameters = MethodDescriptor::parse(&member.descriptor).ok()?.parameters;
    let arguments = overload::arguments(code, &reference.sites[0], &parameters).into_iter();
    let arguments: Vec<_> = arguments
        .zip(&kept)
        .filter(|it| *it.1)
        .map(|it| it.0)
        .collect();
    let rules = [
        &filters::out_of_reach::FILTER,
        &filters::unhandled_exception::FILTER,
        &filters::dead_catch::FILTER,
    ];
    if rules.iter().any(|it| (it.rejects)(swap))
        || overload::has_rival(code.classes, &member.owner, &member.name, &arguments)
    {
        return None;
    }

    let mut constants = NewConstants::of(code.class);
    let is_through_accessor = swap.original.descriptor != member.descriptor
        || matches!(reference.sites[0].route, AccessPath::Accessor(_));
    let needs_accessor = is_through_accessor && swap.replacement.has(flags::PRIVATE);
    let call = match needs_accessor {
        true => call_of_accessor(swap, &mut constants),
        false => vec![I::Invoke(
            dispatch(swap)?,
            constants.member(&member.owner, &member.name, &swap.replacement.descriptor),
        )],
    };
    let sizes: Vec<_> = parameters.iter().map(|it| Type::of(it).slots()).collect();
    let (first, is_last_ones) = (&reference.sites[0], kept.is_sorted_by(|a, b| a >= b));
    let body = code.method(first.method);
    let tail = argument_starts(body, first.at, &sizes)[arguments.len()]..first.at;
    let change = if is_last_ones
        && !needs_accessor
        && tail.clone().all(|at| is_harmless(body, at))
        && body.is_self_contained(&tail)
    {
        let drops = sizes[arguments.len()..]
            .iter()
            .rev()
            .map(|&it| I::Shuffle(Shuffle::Pop(it)));
        Change::switch_all(reference, &drops.chain(call).collect::<Vec<_>>())
    } else {
        let mut splices = Vec::new();
        for site in &reference.sites {
            splices.extend(
                removal(code, site, &sizes, &kept, &call)?
                    .into_iter()
                    .map(|it| (site.method, it)),
            );
        }
        let accessor = || Surgery::AddAccessor(swap.owner.clone(), swap.replacement_index);
        Change::splice(splices, needs_accessor.then(accessor))
    };
    let name = match reference.is_constructor_call() {
        true => format!("new {}", swap.owner.simple_name()?),
        false => member.name.to_string(),
    };
    let words = [swap.original, swap.replacement].map(|it| short_signature(&name, &it.descriptor));
    let (place, spelling) = (
        EditPlace::of_reference(reference),
        Spelling::Arguments(reference.clone(), kept),
    );
    Some(
        Edit::new(
            Operator::Oan,
            place,
            [&words[0], &words[1]],
            change,
            spelling,
        )
        .using(constants),
    )
}

/// For each parameter of the original, whether the other has it too. Of several of one type, the first are kept.
fn kept_arguments(
    owner: &Rc<Class>,
    original: &MemberDefinition,
    other: &MemberDefinition,
) -> Option<Vec<bool>> {
    let is_alike = !classes::is_synthetic(original)
        && !classes::is_synthetic(other)
        && (original.flags | other.flags) & flags::VARARGS == 0
        && original.is_static() == other.is_static()
        && classes::openness(other) >= classes::openness(original);
    let signatures = [original, other].map(|it| owner.signature(it));
    let [own, others] = signatures
        .each_ref()
        .map(|it| MethodType::parse(it.as_bytes()));
    let mut wanted = others.parameters.iter().peekable();
    let kept: Vec<_> = own
        .parameters
        .iter()
        .map(|it| wanted.next_if_eq(&it).is_some())
        .collect();
    let is_shorter = wanted.peek().is_none() && kept.contains(&false);
    let is_generic = !own.type_parameters.is_empty() || !others.type_parameters.is_empty();
    let is_whole = MethodDescriptor::parse(&original.descriptor)
        .ok()?
        .parameters
        .len()
        == kept.len();
    (is_alike && is_shorter && !is_generic && is_whole && own.result == others.result)
        .then_some(kept)
}

fn call_of_accessor(swap: &Swap, constants: &mut NewConstants) -> Vec<I> {
    let accessor = constants.add(Constant::Member(accessors::of_method(
        swap.owner,
        swap.replacement,
    )));
    match swap.reference.is_constructor_call() {
        true => vec![I::Null, I::Invoke(Dispatch::Special, accessor)],
        false => vec![I::Invoke(Dispatch::Static, accessor)],
    }
}

/// Before Java 11, a private method is called as no other is.
fn dispatch(swap: &Swap) -> Option<Dispatch> {
    let site = &swap.reference.sites[0];
    let &I::Invoke(dispatch, _) = swap.code.method(site.method).instruction(site.at) else {
        return None;
    };
    let is_no_longer_private =
        swap.original.has(flags::PRIVATE) && !swap.replacement.has(flags::PRIVATE);
    Some(match dispatch {
        // The original was a call of an accessor.
        Dispatch::Static if !swap.replacement.is_static() => Dispatch::Virtual,
        Dispatch::Special if is_no_longer_private && !swap.reference.is_constructor_call() => {
            if swap.reference.is_on_interface {
                Dispatch::Interface
            } else {
                Dispatch::Virtual
            }
        }
        _ => dispatch,
    })
}

/// The first instruction of each argument, and then the call.
fn argument_starts(code: &MethodCode, call: u32, sizes: &[u16]) -> Vec<u32> {
    let start = |nth: usize| {
        let slots = sizes[nth..].iter().map(|&it| usize::from(it)).sum();
        code.flow.start_of_operands(&code.body, call, slots)
    };
    (0..=sizes.len()).map(start).collect()
}

/// Whether nothing can tell that it has run.
fn is_harmless(code: &MethodCode, at: u32) -> bool {
    let is_plain = matches!(
        code.instruction(at),
        I::Null
            | I::Int(_)
            | I::Long(_)
            | I::Float(_)
            | I::Double(_)
            | I::Constant(_)
            | I::Load(..)
            | I::Convert(..)
    );
    // `++n` counts before it loads.
    let is_after_increment = matches!(code.instruction(at.wrapping_sub(1)), I::Increment(..));
    is_plain && !is_after_increment
}

fn removal(
    code: &ClassCode,
    site: &Site,
    sizes: &[u16],
    kept: &[bool],
    call: &[I],
) -> Option<Vec<Splice>> {
    let body = code.method(site.method);
    let starts = argument_starts(body, site.at, sizes);
    let last_ones = kept.iter().rposition(|&it| it).map_or(0, |it| it + 1);
    let earlier = (0..last_ones).filter(|&nth| !kept[nth]).map(|nth| Splice {
        range: starts[nth]..starts[nth + 1],
        with: Vec::new(),
    });
    let last = Splice {
        range: starts[last_ones]..site.at + 1,
        with: call.to_vec(),
    };
    let splices: Vec<_> = earlier.chain([last]).collect();
    let can_go = |range: &Range<u32>| {
        let matters = |at: u32| {
            let used = body.use_at(at).filter(|_| at != site.at);
            used.is_some_and(|it| {
                it.access.writes()
                    || it.access == Access::Call && is_under_checked_catch(code.classes, body, at)
            })
        };
        !range.is_empty()
            && body.is_self_contained(range)
            && !range.clone().any(matters)
            && !matches!(
                body.instruction(range.start.wrapping_sub(1)),
                I::Increment(..)
            )
    };
    // The stack map of a later argument would still list the earlier ones.
    let branches =
        (splices[0].range.start..site.at).any(|at| body.instruction(at).targets().next().is_some());
    (splices.iter().all(|it| can_go(&it.range)) && !(branches && splices.len() > 1))
        .then_some(splices)
}
