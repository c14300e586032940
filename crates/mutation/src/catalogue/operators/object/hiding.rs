//! IHD and IHI: deletes a field that hides an inherited one, or adds one that does.

use jarlab_program::bytecode::{MemberDefinition, flags};
use jarlab_program::names::parent_of;
use rustc_hash::FxHashSet;

use super::inheritance::hidden;
use super::{constructor_entries, initialiser};
use crate::Operator;
use crate::catalogue::classes::{self};
use crate::catalogue::code::{Access, ClassCode, Reference, Scope};
use crate::catalogue::edit::{Change, Edit, EditPlace, Surgery};
use crate::catalogue::signature;
use crate::catalogue::source::Spelling;

pub fn deletion(code: &ClassCode, index: usize) -> Option<Edit> {
    let (class, field) = (code.class, &code.class.fields[index]);
    let (owner, inherited) = hidden(code.classes, class, field)?;
    let statements = initialiser::statements(code, index)?;
    let is_never_assigned = field.has(flags::FINAL) && !statements.is_empty();
    let is_near = inherited.has(flags::PUBLIC) || parent_of(&owner.name) == parent_of(&class.name);
    let is_own_affair = field.has(flags::PRIVATE) && code.classes.nest(class).count() == 1;
    let is_as_open = is_near && classes::openness(inherited) >= classes::openness(field);
    if inherited.has(flags::FINAL) && !is_never_assigned || !(is_as_open || is_own_affair) {
        return None;
    }
    let sites = constructor_entries(code);
    let site = statements.first().map(|it| (it.0, it.1.start));
    let place = EditPlace::at(code, Scope::Initialisers, site.or(sites.first().copied())?);
    let change = Change::Rebuild {
        sites,
        splices: initialiser::removal(&statements),
        surgery: Some(Surgery::DeleteField(index)),
    };
    let spelling = Spelling::Field(field.name.clone(), !statements.is_empty());
    Some(Edit::new(
        Operator::Ihd,
        place,
        [&field.name, "deleted"],
        change,
        spelling,
    ))
}

/// For each inherited field that the class uses.
pub fn insertions(code: &ClassCode, references: &[Reference]) -> Vec<Edit> {
    let mut seen = FxHashSet::default();
    let own = references.iter().filter(|it| {
        it.access != Access::Call
            && it.member.owner == code.class.name
            && seen.insert(&it.member.name)
    });
    own.filter_map(|it| insertion(code, it)).collect()
}

fn insertion(code: &ClassCode, first_use: &Reference) -> Option<Edit> {
    let (classes, class) = (code.classes, code.class);
    let (owner, index) = classes.resolve(&first_use.member)?;
    let inherited = &owner.fields[index];
    let generic = owner.signature(inherited);
    if owner.name == class.name || inherited.is_static() || signature::has_variables(&generic) {
        return None;
    }
    // The parent's package may use a protected field through the class, but not the class's own.
    let (home, heirs) = (parent_of(&owner.name), classes.subclasses(&class.name));
    let is_used_from_home = || {
        let neighbours = classes
            .application()
            .filter(|it| parent_of(it.name()) == home);
        neighbours
            .filter_map(|it| classes.get(it.name()))
            .any(|neighbour| {
                heirs
                    .iter()
                    .chain([class])
                    .any(|heir| neighbour.mentions(&heir.name, inherited))
            })
    };
    if !inherited.has(flags::PUBLIC) && home != parent_of(&class.name) && is_used_from_home() {
        return None;
    }
    let field = MemberDefinition {
        flags: inherited.flags & (flags::PUBLIC | flags::PROTECTED),
        name: inherited.name.clone(),
        descriptor: inherited.descriptor.clone(),
        ..MemberDefinition::default()
    };
    let access = ["", "", "protected ", "public "][usize::from(classes::openness(&field))];
    let declaration = format!(
        "{access}{} {};",
        signature::in_source(&generic, parent_of(&class.name)),
        field.name
    );
    let place = EditPlace {
        scope: Scope::Initialisers,
        ..EditPlace::of_reference(first_use)
    };
    let change = Change::Rebuild {
        sites: constructor_entries(code),
        splices: Vec::new(),
        surgery: Some(Surgery::AddField(
            field,
            Some(generic).filter(|it| *it != inherited.descriptor),
        )),
    };
    let words = [&*inherited.name, "declared again"];
    Some(Edit::new(
        Operator::Ihi,
        place,
        words,
        change,
        Spelling::NewField(declaration),
    ))
}
