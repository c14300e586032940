//! A digest of all that makes a mutant what it is, for the result cache.
//!
//! It leaves out the code around the mutant, which counts in the footprint of any run that enters that code.

use jarlab_program::bytecode::{CanonicalDigest, Constant, MemberDefinition};
use jarlab_runner::{Aspect, digest};

use super::classes::Class;
use super::code::AccessPath;
use super::edit::{Change, Edit, Surgery};
use super::{Address, Catalogue, Mutation, Origin};

impl Catalogue {
    /// By mutant. Two mutants with one digest do the same, and are watched in the same way, in any list.
    pub(crate) fn digests(&self) -> Vec<u64> {
        let of_origin = |origin: &Origin| match origin {
            Origin::Reference(address) => self.digest_of_reference(address),
            Origin::Edit(class, edit) => self.digest_of_edit(class, edit),
        };
        let origins = Vec::from_iter(self.origins.iter().map(of_origin));
        Vec::from_iter(self.list.ids().map(|id| {
            let (mutant, mutation) = (self.list.mutant(id), self.mutation(id));
            let member = match mutation {
                Mutation::Swap(address, replacement) => {
                    let mut declaration = CanonicalDigest::of(&address.owner);
                    declaration.add_declaration(replacement);
                    Some(declaration.finish())
                }
                Mutation::Edit(..) => None,
            };
            let (origin, operator) = (origins[mutant.location as usize], mutant.operator.name());
            digest((origin, &mutant.id, operator, &mutant.replacement, member))
        }))
    }

    /// Each site of a location, as the key of its method's code and the index of its instruction.
    pub(crate) fn site_keys(&self, location: u32) -> Vec<(u64, u32)> {
        let (class, sites) = self.origins[location as usize].sites();
        let key = |method: usize| Aspect::code(&class.name, &class.methods[method]).key();
        Vec::from_iter(sites.into_iter().map(|(method, at)| (key(method), at)))
    }

    fn digest_of_reference(&self, address: &Address) -> u64 {
        let (class, owner, reference) = (&address.class, &address.owner, &address.reference);
        let mut digest = CanonicalDigest::of(class);
        digest.add((&class.name, &owner.name, owner.has_nestmates()));
        digest.add((&reference.member, reference.is_on_interface));
        for site in &reference.sites {
            digest.add((
                selector(&class.methods[site.method]),
                site.at,
                site.access as u8,
            ));
            digest.add(std::mem::discriminant(&site.route));
            // The mutant does the accessor's work on the spot, so its run does not enter that method.
            if let AccessPath::Accessor(accessor) = &site.route {
                let mut code = CanonicalDigest::of(&accessor.class);
                code.add_instructions(&accessor.instructions);
                digest.add((code.finish(), &accessor.parameters_to_store));
            }
        }
        digest.finish()
    }

    /// What an operator has learnt from other classes, such as a superclass, is in the edit's code and constants.
    fn digest_of_edit(&self, class: &Class, edit: &Edit) -> u64 {
        let method = |index: usize| selector(&class.methods[index]);
        let mut digest = CanonicalDigest::with_constants(class, &edit.constants);
        digest.add((&class.name, edit.shows_once_loaded));
        (edit.sites().into_iter()).for_each(|(index, at)| digest.add((method(index), at)));
        match &edit.change {
            Change::Switch(all) => all.iter().for_each(|it| digest.add_instructions(&it.with)),
            Change::Rebuild {
                splices, surgery, ..
            } => {
                for (index, splice) in splices {
                    digest.add((method(*index), &splice.range));
                    digest.add_instructions(&splice.with);
                }
                surgery
                    .iter()
                    .for_each(|it| add_surgery(&mut digest, class, it));
            }
        }
        for constant in &edit.constants {
            if let Constant::Member(it) | Constant::MethodHandle(_, it) = constant {
                digest.add((it, self.classes.is_interface(&it.owner)));
            }
        }
        digest.finish()
    }
}

fn selector(member: &MemberDefinition) -> (&str, &str) {
    (&member.name, &member.descriptor)
}

fn add_surgery(digest: &mut CanonicalDigest, class: &Class, surgery: &Surgery) {
    digest.add(std::mem::discriminant(surgery));
    match surgery {
        Surgery::DeleteMethod(method) => digest.add(selector(&class.methods[*method])),
        Surgery::DeleteField(field) => digest.add(selector(&class.fields[*field])),
        Surgery::AddField(field, signature) => {
            digest.add((selector(field), field.flags, signature))
        }
        Surgery::MakeStatic { field, initialiser } => {
            digest.add(selector(&class.fields[*field]));
            if let Some((instructions, at)) = initialiser {
                digest.add_instructions(instructions);
                digest.add(at);
            }
        }
        Surgery::AddIdentityTest(method) => digest.add(method),
        Surgery::AddAccessor(owner, method) => {
            digest.add((&owner.name, selector(&owner.methods[*method])))
        }
    }
}
