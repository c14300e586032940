//! A digest of all that makes a mutant what it is, for the result cache. Unlike the id, it changes with the code.

use std::rc::Rc;

use jarlab_program::bytecode::{Constant, Name};
use jarlab_runner::digest;
use rustc_hash::FxHashMap;

use super::classes::Class;
use super::edit::{Change, Edit, Surgery};
use super::{Catalogue, Origin};

impl Catalogue {
    /// By mutant. Two mutants with one digest do the same, and are watched in the same way, in any list.
    pub(crate) fn digests(&self) -> Vec<u64> {
        let mut nests = FxHashMap::<Name, u64>::default();
        // A mutant can change any class of a nest, and copy code from any.
        let mut of_nest = |class: &Rc<Class>| {
            let host = self.classes.outermost(class);
            let files = || Vec::from_iter(self.classes.nest(host).map(|it| &it.file));
            let nest = nests.entry(host.name.clone());
            *nest.or_insert_with(|| digest(files()))
        };
        let mut files = FxHashMap::<Name, u64>::default();
        let mut of_class = |class: &Rc<Class>| {
            let own = files.entry(class.name.clone());
            (*own.or_insert_with(|| digest(&class.file)), of_nest(class))
        };
        let of_origin = |origin: &Origin| match origin {
            Origin::Reference(address) => {
                let reference = &address.reference;
                digest((
                    [&address.class, &address.owner].map(&mut of_class),
                    (&reference.member, reference.instructions()),
                    self.classes.is_interface(&reference.member.owner),
                ))
            }
            Origin::Edit(class, edit) => digest((of_class(class), self.digest_of_edit(edit))),
        };
        let origins = Vec::from_iter(self.origins.iter().map(of_origin));
        let mutants = self.list.mutants.iter().zip(&self.replacements);
        Vec::from_iter(mutants.map(|(mutant, member)| {
            let origin = origins[mutant.location as usize];
            let operator = mutant.operator.name();
            digest((origin, &mutant.id, operator, &mutant.replacement, member))
        }))
    }

    /// What an operator has learnt from other classes, such as a superclass, is in the edit's code and constants.
    fn digest_of_edit(&self, edit: &Edit) -> u64 {
        let change = match &edit.change {
            Change::Switch(substitutions) => format!("{substitutions:?}"),
            Change::Rebuild {
                sites,
                splices,
                surgery,
            } => format!("{sites:?} {splices:?} {:?}", surgery.as_ref().map(describe)),
        };
        let interfaces = edit.constants.iter().map(|constant| match constant {
            Constant::Member(it) | Constant::MethodHandle(_, it) => {
                self.classes.is_interface(&it.owner)
            }
            _ => false,
        });
        digest((
            (change, format!("{:?}", edit.constants)),
            (Vec::from_iter(interfaces), edit.shows_once_loaded),
        ))
    }
}

fn describe(surgery: &Surgery) -> String {
    match surgery {
        Surgery::DeleteMethod(method) => format!("delete method {method}"),
        Surgery::DeleteField(field) => format!("delete field {field}"),
        Surgery::AddField(field, signature) => format!("add {field:?} {signature:?}"),
        Surgery::MakeStatic { field, initialiser } => format!("share {field} {initialiser:?}"),
        Surgery::AddIdentityTest(method) => format!("add {method:?}"),
        Surgery::AddAccessor(owner, method) => format!("open {} {method}", owner.name),
    }
}
