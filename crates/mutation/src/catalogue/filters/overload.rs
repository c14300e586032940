//! With another name, the same arguments may choose another overload, or none (JLS 15.12.2).
//!
//! A class file has the types of parameters and not of arguments, so this errs towards rejecting.

use jarlab_program::bytecode::descriptor::{MethodDescriptor, class_name};
use jarlab_program::bytecode::{Instruction, Name, Type, flags};

use super::{Filter, Swap, varargs};
use crate::catalogue::classes::{self, Classes};
use crate::catalogue::code::{Access, AccessPath, ClassCode, Site, is_box};

const OBJECT: &str = "Ljava/lang/Object;";
const STRING: &str = "Ljava/lang/String;";

pub static FILTER: Filter = Filter {
    name: "overload",
    reason: "The other name is overloaded, and these arguments might choose another of its methods.",
    rejects,
};

#[derive(Clone, Copy, PartialEq)]
enum Argument<'a> {
    /// `null` or a lambda, which fits many types.
    Untyped,
    /// Boxed or unboxed for the call, so that a parameter which needs no conversion is preferred.
    Converted,
    Exactly(&'a str),
    /// Of the parameter's type, or of a narrower one.
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Passed<'a> {
    parameter: &'a str,
    argument: Argument<'a>,
}

fn rejects(swap: &Swap) -> bool {
    let Ok(own) = MethodDescriptor::parse(&swap.replacement.descriptor) else {
        return true;
    };
    let (code, site, owner) = (
        swap.code,
        &swap.reference.sites[0],
        &swap.reference.member.owner,
    );
    let arguments = arguments(code, site, &own.parameters);
    let rivals = overloads(code.classes, owner, &swap.replacement.name);
    let mut rivals = rivals
        .iter()
        .filter_map(|it| MethodDescriptor::parse(it).ok())
        .filter(|it| it.parameters != own.parameters);
    rivals.any(|rival| {
        if matches!(site.route, AccessPath::Handle(_)) {
            return true;
        }
        // The original has such an overload too, and the arguments did not choose it.
        let is_like_rival = |it: &Name| {
            MethodDescriptor::parse(it).is_ok_and(|it| it.parameters == rival.parameters)
        };
        !overloads(code.classes, owner, &swap.original.name)
            .iter()
            .any(is_like_rival)
            && (varargs::has_loose_arguments(swap)
                || may_win(code.classes, &arguments, &rival.parameters))
    })
}

/// Whether the arguments might choose another method or constructor of that name than the one with their parameters.
pub fn has_rival(classes: &Classes, owner: &Name, name: &str, arguments: &[Passed]) -> bool {
    let own: Vec<_> = arguments.iter().map(|it| it.parameter).collect();
    overloads(classes, owner, name).iter().any(|rival| {
        MethodDescriptor::parse(rival)
            .is_ok_and(|it| it.parameters != own && may_win(classes, arguments, &it.parameters))
    })
}

/// What a call passes for each of its parameters.
pub fn arguments<'a>(code: &'a ClassCode, site: &Site, parameters: &[&'a str]) -> Vec<Passed<'a>> {
    let slots = |parameter: &&str| usize::from(Type::of(parameter).slots());
    let passed = |(nth, &parameter): (usize, &&'a str)| {
        let depth = parameters[nth + 1..].iter().map(slots).sum();
        let argument = argument(code, site, depth, parameter);
        Passed {
            parameter,
            argument,
        }
    };
    parameters.iter().enumerate().map(passed).collect()
}

/// The descriptors of the methods of a name, among those of the type through which the call goes.
pub fn overloads(classes: &Classes, owner: &Name, name: &str) -> Vec<Name> {
    let mut ancestry = classes.ancestry(owner);
    // Constructors are not inherited.
    ancestry.retain(|it| name != "<init>" || it == owner);
    let methods = ancestry
        .iter()
        .filter_map(|it| classes.get(it))
        .flat_map(|it| &it.methods);
    methods
        .filter(|it| &*it.name == name && !classes::is_synthetic(it))
        .map(|it| it.descriptor.clone())
        .collect()
}

fn may_win(classes: &Classes, arguments: &[Passed], rival: &[&str]) -> bool {
    if arguments.len() != rival.len() {
        return false;
    }
    let mut is_less_specific = true;
    for (passed, &rival) in arguments.iter().zip(rival) {
        let (own, argument) = (passed.parameter, passed.argument);
        let may_fit = match argument {
            Argument::Untyped => !is_primitive(rival),
            Argument::Converted => true,
            Argument::Exactly(actual) => may_extend(classes, actual, rival),
            Argument::Unknown if is_closed(classes, own) => may_extend(classes, own, rival),
            Argument::Unknown => {
                may_extend(classes, own, rival)
                    || may_extend(classes, rival, own)
                    || may_share_heir(classes, own, rival)
            }
        };
        if !may_fit {
            return false;
        }
        is_less_specific &= argument != Argument::Converted && extends(classes, own, rival);
    }
    !is_less_specific
}

fn argument<'a>(
    class: &'a ClassCode,
    site: &Site,
    depth: usize,
    parameter: &'a str,
) -> Argument<'a> {
    let code = class.method(site.method);
    let Some(producer) = code.producer(site.at, depth) else {
        return Argument::Unknown;
    };
    let declared = match (code.instruction(producer), code.use_at(producer)) {
        (Instruction::Null, _) => return Argument::Untyped,
        (_, Some(used)) if matches!(used.route, AccessPath::Handle(_)) => return Argument::Untyped,
        (_, Some(used))
            if used.access == Access::Call
                && is_box(&used.member.owner)
                && (&*used.member.name == "valueOf" || used.member.name.ends_with("Value")) =>
        {
            return Argument::Converted;
        }
        (_, Some(used)) => used.member.descriptor.rsplit(')').next(),
        (
            Instruction::Arithmetic(..)
            | Instruction::Load(Type::Long | Type::Float | Type::Double, _),
            _,
        ) => Some(parameter),
        _ => None,
    };
    // Any other may be the erasure of a narrower type.
    let exact = declared.filter(|it| is_primitive(it) || is_closed(class.classes, it));
    exact.map_or(Argument::Unknown, Argument::Exactly)
}

fn is_primitive(descriptor: &str) -> bool {
    Type::of(descriptor) != Type::Reference
}

/// Whether a reference type has no subtypes.
fn is_closed(classes: &Classes, descriptor: &str) -> bool {
    match descriptor.trim_start_matches('[') {
        element if is_primitive(element) => element != descriptor,
        element => {
            element == STRING
                || is_box(class_name(element))
                || classes
                    .get(class_name(element))
                    .is_some_and(|it| it.has(flags::FINAL))
        }
    }
}

/// For certain, by subtyping or by widening.
fn extends(classes: &Classes, narrow: &str, wide: &str) -> bool {
    const WIDENING: &str = "BSIJFD";
    match (is_primitive(narrow), is_primitive(wide)) {
        _ if narrow == wide => true,
        (true, true) => WIDENING
            .find(if narrow == "C" { "S" } else { narrow })
            .zip(WIDENING.find(wide))
            .is_some_and(|(from, to)| from < to),
        (false, false) => {
            wide == OBJECT
                || (narrow, wide) == (STRING, "Ljava/lang/CharSequence;")
                || classes
                    .ancestry(&class_name(narrow).into())
                    .iter()
                    .any(|it| &**it == class_name(wide))
        }
        _ => false,
    }
}

/// Of the JDK's classes, it is not known what they extend.
pub fn may_extend(classes: &Classes, narrow: &str, wide: &str) -> bool {
    if extends(classes, narrow, wide) {
        return true;
    }
    match (narrow.strip_prefix('['), wide.strip_prefix('[')) {
        (Some(narrow), Some(wide)) => !is_primitive(narrow) && may_extend(classes, narrow, wide),
        (Some(_), None) => matches!(wide, "Ljava/io/Serializable;" | "Ljava/lang/Cloneable;"),
        (None, Some(_)) => false,
        (None, None) => {
            let is_foreign = |name: &str| classes.get(name).is_none() && name != class_name(OBJECT);
            !is_primitive(narrow)
                && !is_primitive(wide)
                && !is_closed(classes, wide)
                && is_foreign(class_name(wide))
                && classes
                    .ancestry(&class_name(narrow).into())
                    .iter()
                    .any(|it| is_foreign(it))
        }
    }
}

fn may_share_heir(classes: &Classes, one: &str, other: &str) -> bool {
    let is_open = |it: &str| it.starts_with('L') && !is_closed(classes, it);
    let may_be_interface = |it: &str| {
        classes
            .get(class_name(it))
            .is_none_or(|class| class.has(flags::INTERFACE))
    };
    is_open(one) && is_open(other) && (may_be_interface(one) || may_be_interface(other))
}
