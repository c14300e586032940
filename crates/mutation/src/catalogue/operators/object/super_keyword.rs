//! ISD and ISI: deletes or inserts `super.` before a member that the class overrides or hides.

use jarlab_program::bytecode::descriptor::MethodDescriptor;
use jarlab_program::bytecode::{Dispatch, Instruction as I, MemberDefinition, Substitution, flags};

use super::inheritance::{hidden, overridden};
use crate::Operator;
use crate::catalogue::classes;
use crate::catalogue::code::{Access, AccessPath, ClassCode, Reference};
use crate::catalogue::edit::{Change, Edit, EditPlace, NewConstants};
use crate::catalogue::filters::overload;
use crate::catalogue::filters::throwables::{checked_throws, is_under_checked_catch};
use crate::catalogue::source::Spelling;

pub fn edit(code: &ClassCode, reference: &Reference) -> Option<Edit> {
    let (class, member) = (code.class, &reference.member);
    let is_on_this = reference.sites.iter().all(|site| {
        matches!(site.route, AccessPath::Direct | AccessPath::Super)
            && code.method(site.method).is_on_this(site.at)
            && !code.is_on_unfinished_this(site.method, site.at)
    });
    if !is_on_this || reference.is_declaration || reference.is_constructor_call() {
        return None;
    }
    let mut members = class.members_like(member).iter();
    let own =
        members.find(|it| it.is(&member.name, &member.descriptor) && !classes::is_synthetic(it))?;
    let inserts = member.owner == class.name;
    let is_legal = match reference.access {
        Access::Call if inserts => {
            overridden(code.classes, class, own).is_some_and(|it| !it.is_default)
        }
        Access::Call => can_call_own(code, reference, own),
        _ => can_use_other_field(code, reference, own),
    };
    if !is_legal {
        return None;
    }

    let mut constants = NewConstants::of(class);
    let owner = if inserts {
        class.superclass.as_ref()?
    } else {
        &class.name
    };
    let index = constants.member(owner, &member.name, &member.descriptor);
    let substitutions = reference.sites.iter().map(|site| Substitution {
        method: site.method,
        at: site.at,
        with: vec![match site.access {
            Access::Call if inserts => I::Invoke(Dispatch::Special, index),
            Access::Call if class.has(flags::INTERFACE) => I::Invoke(Dispatch::Interface, index),
            Access::Call => I::Invoke(Dispatch::Virtual, index),
            Access::Read => I::GetField(index),
            _ => I::PutField(index),
        }],
    });
    let inherited = format!("super.{}", member.name);
    let (operator, words) = match inserts {
        true => (Operator::Isi, [&*member.name, &inherited]),
        false => (Operator::Isd, [&*inherited, &member.name]),
    };
    let (place, change) = (
        EditPlace::of_reference(reference),
        Change::Switch(substitutions.collect()),
    );
    let spelling = Spelling::Receiver(reference.clone());
    Some(Edit::new(operator, place, words, change, spelling).using(constants))
}

/// An override may throw less than the inherited method, and the class may have more overloads.
fn can_call_own(code: &ClassCode, reference: &Reference, own: &MemberDefinition) -> bool {
    let (classes, class, site) = (code.classes, code.class, &reference.sites[0]);
    let Ok(descriptor) = MethodDescriptor::parse(&own.descriptor) else {
        return false;
    };
    let throws_the_same = classes
        .resolve(&reference.member)
        .is_some_and(|(owner, index)| {
            checked_throws(classes, owner, &owner.methods[index])
                == checked_throws(classes, class, own)
        });
    let has_overloads = class
        .methods
        .iter()
        .any(|it| it.name == own.name && it.descriptor != own.descriptor);
    let arguments = overload::arguments(code, site, &descriptor.parameters);
    matches!(site.route, AccessPath::Super)
        && (throws_the_same || !is_under_checked_catch(classes, code.method(site.method), site.at))
        && !(has_overloads && overload::has_rival(classes, &class.name, &own.name, &arguments))
}

fn can_use_other_field(code: &ClassCode, reference: &Reference, own: &MemberDefinition) -> bool {
    hidden(code.classes, code.class, own).is_some_and(|(_, inherited)| {
        let is_in_constructor =
            &*code.class.methods[reference.sites[0].outermost().0].name == "<init>";
        let may_be_unassigned =
            own.has(flags::FINAL) && is_in_constructor && reference.member.owner != code.class.name;
        let writes_final =
            reference.access.writes() && (own.flags | inherited.flags) & flags::FINAL != 0;
        !may_be_unassigned && !writes_final
    })
}
