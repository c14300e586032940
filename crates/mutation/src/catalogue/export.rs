//! A mutant as class files for a real JVM.
//!
//! For a swap of members no instruction moves, so jumps and stack maps stay as they are. What does not fit in the place of the
//! original, or may not be done from its class, goes into a new accessor of the member's class.

use bytes::Bytes;
use jarlab_program::bytecode::descriptor::{MethodDescriptor, of_class};
use jarlab_program::bytecode::{
    ClassDefinition, Constant, Dispatch, Instruction, MemberDefinition, MemberReference,
    ReferenceKind, flags,
};
use jarlab_program::classfile::Damage;

use super::code::{Access, AccessPath, Accessor, Site};
use super::substitution::Substituter;
use super::{Address, Catalogue, Mutation, accessors, classes, rebuild};
use crate::MutantId;

impl Catalogue {
    /// The classes that differ, by their names with slashes. Empty only if a class is too damaged to write.
    pub fn class_files(&self, id: MutantId) -> Vec<(String, Bytes)> {
        self.try_class_files(id).unwrap_or_default()
    }

    fn try_class_files(&self, id: MutantId) -> Result<Vec<(String, Bytes)>, Damage> {
        let changed = match self.mutation(id) {
            Mutation::Swap(address, replacement) => Export::of(address, replacement)?,
            Mutation::Edit(class, edit) => rebuild::classes(edit, class, &self.classes)?,
        };
        let is_interface = |name: &str| self.classes.is_interface(name);
        let written = changed.into_iter().map(|(class, original)| {
            Ok((
                class.name.to_string(),
                class.write(&original.file, &is_interface)?,
            ))
        });
        written.collect()
    }
}

struct Export<'a> {
    address: &'a Address,
    replacement: &'a MemberDefinition,
    class: ClassDefinition,
    /// The member's class, once it has changed, unless it is `class`.
    other_owner: Option<ClassDefinition>,
}

impl<'a> Export<'a> {
    fn of(
        address: &'a Address,
        replacement: &'a MemberDefinition,
    ) -> Result<rebuild::Rebuilt<'a>, Damage> {
        let mut export = Export {
            address,
            replacement,
            class: address.class.definition.clone(),
            other_owner: None,
        };
        for site in &address.reference.sites {
            export.change(site)?;
        }
        let mut changed = vec![(export.class, &address.class)];
        changed.extend(export.other_owner.map(|it| (it, &address.owner)));
        Ok(changed)
    }

    fn change(&mut self, site: &Site) -> Result<(), Damage> {
        let (address, replacement) = (self.address, self.replacement);
        let is_within_reach = !replacement.has(flags::PRIVATE)
            || address.class.name == address.owner.name
            || address.owner.has_nestmates()
            || replacement.is_static() && classes::constant_value(replacement).is_some();
        if is_within_reach {
            let mut class = self.class.clone();
            let with = Substituter {
                address,
                replacement,
                into: &mut class,
            }
            .instructions(site, site.max_locals);
            // More than one might need more stack than the method has.
            if with.len() == 1 && class.overwrite(site.method, site.offset, &with).is_ok() {
                self.class = class;
                return Ok(());
            }
        }
        let accessor = match self.existing_accessor(site) {
            Some(accessor) => accessor,
            None => self.add_accessor(site)?,
        };
        let call = match &site.route {
            AccessPath::Handle(call_site) => call_site.redirected(
                Constant::MethodHandle(ReferenceKind::InvokeStatic, accessor),
                &mut self.class,
            ),
            _ => Instruction::Invoke(
                Dispatch::Static,
                self.class.pool.append(Constant::Member(accessor)),
            ),
        };
        self.class.overwrite(site.method, site.offset, &[call])
    }

    fn existing_accessor(&self, site: &Site) -> Option<MemberReference> {
        let (AccessPath::Accessor(original), owner) = (&site.route, &self.address.owner) else {
            return None;
        };
        let wanted = self.address.reference.renamed(self.replacement);
        let does_the_same = |method: &&MemberDefinition| {
            method.descriptor == original.descriptor
                && Accessor::read(owner, method)
                    .is_some_and(|it| it.member == wanted && it.works_like(original))
        };
        let method = owner.methods.iter().find(does_the_same)?;
        Some(MemberReference {
            owner: owner.name.clone(),
            name: method.name.clone(),
            descriptor: method.descriptor.clone(),
        })
    }

    fn add_accessor(&mut self, site: &Site) -> Result<MemberReference, Damage> {
        let (address, replacement, descriptor) = (
            self.address,
            self.replacement,
            self.accessor_descriptor(site),
        );
        let (owner, visibility) = if address.class.name == address.owner.name {
            (&mut self.class, flags::PRIVATE)
        } else {
            let visibility = if address.owner.has(flags::INTERFACE) {
                flags::PUBLIC
            } else {
                0
            };
            (
                self.other_owner
                    .get_or_insert_with(|| address.owner.definition.clone()),
                visibility,
            )
        };
        let slots = MethodDescriptor::parse(&descriptor)?.slots() as u16;
        let mut substituter = Substituter {
            address,
            replacement,
            into: owner,
        };
        let work = match site.route {
            AccessPath::Handle(_) => substituter.direct(Access::Call, false),
            _ => substituter.instructions(site, slots),
        };
        let accessor = accessors::named(owner, &descriptor);
        accessors::add(
            owner,
            &accessor,
            visibility | flags::STATIC,
            &descriptor,
            work,
        )?;
        Ok(accessor)
    }

    /// Of a static method with the same effect on the stack as the site.
    fn accessor_descriptor(&self, site: &Site) -> String {
        let own = &self.replacement.descriptor;
        let receiver = match self.replacement.is_static() {
            true => String::new(),
            false => of_class(&self.address.owner.name),
        };
        match (&site.route, site.access) {
            (AccessPath::Accessor(accessor), _) => accessor.descriptor.to_string(),
            (_, Access::Call) => own.replacen('(', &format!("({receiver}"), 1),
            (_, Access::Read) => format!("({receiver}){own}"),
            _ => format!("({receiver}{own})V"),
        }
    }
}
