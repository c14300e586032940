//! The instructions that stand in at a mutant's sites.

use jarlab_program::bytecode::{
    ClassDefinition, Constant, Dispatch, Instruction, MemberDefinition, MemberReference, Patch,
    ReferenceKind, Shuffle, Substitution, flags,
};

use super::code::{Access, AccessPath, Accessor, Site};
use super::edit::Change;
use super::{Address, Catalogue, Mutation, classes};
use crate::MutantId;

impl Catalogue {
    /// Whether it can differ from the original in any test class that loads its class.
    pub fn shows_once_loaded(&self, id: MutantId) -> bool {
        matches!(self.mutation(id), Mutation::Edit(_, edit) if edit.shows_once_loaded)
    }

    /// For a detour, whose access is not checked: an accessor's work is done on the spot.
    /// `None` for a mutant that [takes other class files](Catalogue::is_switchable).
    pub fn patch(&self, id: MutantId) -> Option<Patch> {
        let (address, replacement) = match self.mutation(id) {
            Mutation::Swap(address, replacement) => (address, replacement),
            Mutation::Edit(class, edit) => {
                let Change::Switch(substitutions) = &edit.change else {
                    return None;
                };
                return Some(Patch {
                    definition: edit.prepared(class),
                    substitutions: substitutions.clone(),
                });
            }
        };
        let mut definition = address.class.definition.clone();
        let mut substituter = Substituter {
            address,
            replacement,
            into: &mut definition,
        };
        let substitutions = address.reference.sites.iter().map(|site| Substitution {
            method: site.method,
            at: site.at,
            with: substituter.instructions(site, site.max_locals),
        });
        Some(Patch {
            substitutions: substitutions.collect(),
            definition,
        })
    }
}

pub struct Substituter<'a> {
    pub address: &'a Address,
    pub replacement: &'a MemberDefinition,
    /// The class in which the instructions will run. Its pool grows.
    pub into: &'a mut ClassDefinition,
}

impl Substituter<'_> {
    /// The instructions may use local variables from `spare` up.
    pub fn instructions(&mut self, site: &Site, spare: u16) -> Vec<Instruction> {
        match &site.route {
            AccessPath::Direct | AccessPath::Super => {
                self.direct(site.access, matches!(site.route, AccessPath::Super))
            }
            AccessPath::Accessor(accessor) => self.inlined(accessor, spare),
            AccessPath::Handle(call_site) => {
                let kind = match self.dispatch(false) {
                    Dispatch::Virtual => ReferenceKind::InvokeVirtual,
                    Dispatch::Special => ReferenceKind::InvokeSpecial,
                    Dispatch::Static => ReferenceKind::InvokeStatic,
                    Dispatch::Interface => ReferenceKind::InvokeInterface,
                };
                let handle =
                    Constant::MethodHandle(kind, self.address.reference.renamed(self.replacement));
                vec![call_site.redirected(handle, self.into)]
            }
        }
    }

    /// What uses the replacement, with its operands on the stack.
    pub fn direct(&mut self, access: Access, is_super: bool) -> Vec<Instruction> {
        if let Some(value) = classes::constant_value(self.replacement) {
            return self.constant(value);
        }
        let index = self.into.pool.append(Constant::Member(
            self.address.reference.renamed(self.replacement),
        ));
        vec![match (access, self.replacement.is_static()) {
            (Access::Call, _) => Instruction::Invoke(self.dispatch(is_super), index),
            (Access::Read, true) => Instruction::GetStatic(index),
            (Access::Read, false) => Instruction::GetField(index),
            (_, true) => Instruction::PutStatic(index),
            (_, false) => Instruction::PutField(index),
        }]
    }

    /// As javac inlines it: the field is not read, and a receiver is only checked for null.
    fn constant(&mut self, value: u16) -> Vec<Instruction> {
        let mut instructions = Vec::new();
        if !self.replacement.is_static() {
            let get_class = self.into.pool.append(Constant::Member(MemberReference {
                owner: "java/lang/Object".into(),
                name: "getClass".into(),
                descriptor: "()Ljava/lang/Class;".into(),
            }));
            instructions.extend([
                Instruction::Invoke(Dispatch::Virtual, get_class),
                Instruction::Shuffle(Shuffle::Pop(1)),
            ]);
        }
        instructions.push(Instruction::Constant(
            self.into.import(&self.address.owner, value),
        ));
        instructions
    }

    fn dispatch(&self, is_super: bool) -> Dispatch {
        let Address {
            reference, owner, ..
        } = self.address;
        let is_own_private = self.replacement.has(flags::PRIVATE) && self.into.name == owner.name;
        if self.replacement.is_static() {
            Dispatch::Static
        } else if is_super || is_own_private && !owner.has_nestmates() {
            Dispatch::Special
        } else if reference.is_on_interface {
            Dispatch::Interface
        } else {
            Dispatch::Virtual
        }
    }

    fn inlined(&mut self, accessor: &Accessor, spare: u16) -> Vec<Instruction> {
        use Instruction as I;

        let mut instructions = Vec::new();
        let stores = accessor.parameters_to_store.iter().rev();
        instructions.extend(stores.map(|&(of, local)| I::Store(of, spare.saturating_add(local))));
        for instruction in &accessor.instructions {
            if let Some(access) = accessor.access_by(instruction) {
                instructions.extend(self.direct(access, false));
                continue;
            }
            let mut instruction = instruction.clone();
            match &mut instruction {
                I::Load(_, local) | I::Store(_, local) => *local = local.saturating_add(spare),
                I::Constant(index)
                | I::Invoke(_, index)
                | I::InvokeDynamic(index)
                | I::New(index)
                | I::Cast(index) => {
                    *index = self.into.import(&accessor.class, *index);
                }
                _ => {}
            }
            instructions.push(instruction);
        }
        instructions
    }
}
