//! Makes the mutants. Operators propose swaps at the references in a class's code, and filters remove those
//! that javac would refuse. The other operators draft edits. A mutant is only an address until it is run, shown or exported.

mod accessors;
mod calls;
mod classes;
mod code;
mod diff;
mod digests;
mod doubts;
mod duplicates;
mod edit;
mod effects;
mod equivalence;
mod exempting;
mod export;
mod filters;
mod ids;
mod jar;
mod listing;
mod noise;
mod operators;
mod outline;
mod partitions;
mod proposals;
mod rebuild;
mod signature;
mod source;
mod substitution;
mod targets;

use std::cell::RefCell;
use std::rc::Rc;

use bytes::Bytes;
use jarlab_program::bytecode::{MemberDefinition, MemberReference, Name};
use jarlab_program::{Program, Sources, StoredFile};
use jarlab_runner::OperandTest;

use crate::{MutantId, MutantList, MutantSettings, MutatedClass};
use calls::Calls;
use classes::{Class, Classes};
use code::{Access, ClassCode, Reference};
pub use diff::Diff;
use edit::{Change, Edit};
use equivalence::{Callees, Overriders};
use listing::ListBuilder;
pub use partitions::{Partition, PartitionMember, Partitions, Removal};
use proposals::Proposer;

/// The list of this many takes about 300 MB in each worker.
pub const MAX_MUTANTS: usize = 2_000_000;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum CatalogueError {
    #[error("The target \"{0}\" is not a valid pattern: {1}.")]
    Pattern(String, String),
    #[error(
        "No class of the application matches the target \"{0}\". Give a package such as shop.billing, a class such as Cart, or a pattern such as *Parser."
    )]
    NoMatch(String),
    #[error(
        "There are more than {MAX_MUTANTS} mutants, which is the limit. It was passed in {0}. Choose fewer classes as targets."
    )]
    TooMany(String),
}

/// Every instruction that the mutants of one location substitute, or after which they may behave differently.
#[derive(Clone, Debug)]
pub struct Sites {
    /// With slashes.
    pub class_name: Name,
    pub class_file: Bytes,
    /// The index of a method in the class file, and of an instruction in that method.
    pub instructions: Vec<(usize, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldUse {
    /// The receiver, if there is one, is on top of the stack.
    Read,
    /// The value is on top of the stack, with the receiver under it.
    Write,
    Other,
}

/// A mutant that does nothing but use another field of the same object.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldSwap {
    pub original: MemberReference,
    pub replacement: MemberReference,
    pub is_static: bool,
    /// One for each of [`Sites::instructions`].
    pub uses: Vec<FieldUse>,
}

/// What stands behind a [`Location`](crate::Location).
enum Origin {
    Reference(Address),
    /// The location's one mutant, and the class in which it is written.
    Edit(Rc<Class>, Box<Edit>),
}

impl Origin {
    /// The index of the method in which it is written.
    fn outermost_method(&self) -> usize {
        match self {
            Origin::Reference(address) => address.reference.sites[0].outermost().0,
            Origin::Edit(_, edit) => edit.place.outermost.0,
        }
    }

    /// The class, with the method and the instruction of each site.
    fn sites(&self) -> (&Class, Vec<(usize, u32)>) {
        match self {
            Origin::Reference(address) => (&address.class, address.reference.instructions()),
            Origin::Edit(class, edit) => (class, edit.sites()),
        }
    }
}

/// What stands behind a mutant.
enum Mutation<'a> {
    /// With the other member.
    Swap(&'a Address, &'a MemberDefinition),
    Edit(&'a Rc<Class>, &'a Edit),
}

/// A reference whose member is swapped.
struct Address {
    /// Where it is written.
    class: Rc<Class>,
    reference: Reference,
    /// The class that declares the member.
    owner: Rc<Class>,
}

/// The same files and settings give the same catalogue. Its methods panic on an index that is not of its list.
pub struct Catalogue {
    pub list: MutantList,
    settings: MutantSettings,
    classes: Classes,
    /// One for each of the list's classes.
    targets: Vec<Rc<Class>>,
    /// One for each location.
    origins: Vec<Origin>,
    /// For each mutant that swaps members, an index of its owner's fields or methods.
    replacements: Vec<u16>,
    sources: Sources,
    /// With its top-level class. Diffs are mostly asked for class by class.
    last_source: RefCell<Option<(Name, Option<source::SourceFile>)>>,
    resources: Vec<(String, StoredFile)>,
}

impl Catalogue {
    pub fn new(program: &Program, settings: &MutantSettings) -> Result<Catalogue, CatalogueError> {
        let classes = Classes::of(program);
        let names = targets::choose(program, settings)?;
        let chosen = names.iter().filter_map(|name| classes.get(name));
        let mut targets: Vec<_> = chosen.filter(|it| !it.is_synthetic()).cloned().collect();
        targets.sort_by_cached_key(|class| class.dotted_name());

        let (mut listing, mut damaged) = (ListBuilder::default(), Vec::new());
        let proposer = Proposer::new(&classes, settings);
        let callees =
            [Overriders::Any, Overriders::Application].map(|it| Callees::new(&classes, it));
        for class in &targets {
            let first = listing.list.mutants.len() as u32;
            let (first_location, mut linked) = (listing.origins.len(), Vec::new());
            if proposer.may_have_mutants(class) {
                let code = ClassCode::read(class, &classes);
                damaged.extend(code.is_damaged.then(|| class.dotted_name()));
                let references = code.references();
                let edits = operators::edits(&code, &references, &settings.operators);
                listing.add_class(&code, proposer.proposals(&code, references), edits)?;
                let calls = Calls::of(&code);
                exempting::exempt(
                    &mut listing,
                    first as usize,
                    (&code, &calls),
                    &callees,
                    settings,
                );
                linked = outline::note(&mut listing, first_location, &code, &calls);
                duplicates::find(&mut listing, first as usize, &code);
                effects::note(&mut listing, first as usize, &code);
            }
            let method = class.outer.as_ref().zip(class.enclosing_method());
            listing.list.classes.push(MutatedClass {
                declared_in: method.map(|(outer, it)| {
                    [outer.replace('/', "."), it.0.to_string(), it.1.to_string()]
                }),
                name: class.dotted_name(),
                source_file: class.source_file().map(|it| it.to_string()),
                mutants: first..listing.list.mutants.len() as u32,
                calls: linked,
            });
        }
        if let Some(first) = damaged.first() {
            let others = match damaged.len() - 1 {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            listing.list.notes.push(format!(
                "Damaged methods have no mutants, in {first}{others}. Compile again."
            ));
        }
        drop((proposer, callees));
        Ok(Catalogue {
            list: listing.list,
            origins: listing.origins,
            replacements: listing.replacements,
            settings: settings.clone(),
            classes,
            targets,
            sources: Sources::of(program),
            last_source: RefCell::default(),
            resources: jar::resources(program),
        })
    }

    pub fn sites(&self, location: u32) -> Sites {
        let (class, instructions) = self.origins[location as usize].sites();
        Sites {
            class_name: class.name.clone(),
            class_file: class.file.clone(),
            instructions,
        }
    }

    /// Whether it has a [patch](Catalogue::patch). If not, only its class files will do.
    pub fn is_switchable(&self, id: MutantId) -> bool {
        match self.mutation(id) {
            Mutation::Swap(..) => true,
            Mutation::Edit(_, edit) => matches!(edit.change, Change::Switch(_)),
        }
    }

    /// What tells at its sites, from their operands alone, whether it would make a difference.
    pub fn operand_test(&self, id: MutantId) -> Option<Rc<OperandTest>> {
        match self.mutation(id) {
            Mutation::Swap(..) => None,
            Mutation::Edit(_, edit) => edit.test.clone(),
        }
    }

    /// `None` for a method, and for a constant whose field could tell another story than its inlined value:
    /// one of an instance that is still being built, or of a class that reading it would initialise.
    pub fn field_swap(&self, id: MutantId) -> Option<FieldSwap> {
        let Mutation::Swap(address, replacement) = self.mutation(id) else {
            return None;
        };
        let Address {
            class,
            reference,
            owner,
        } = address;
        let is_at_hand = replacement.is_static() && class.name == owner.name;
        if reference.access == Access::Call
            || classes::constant_value(replacement).is_some() && !is_at_hand
        {
            return None;
        }
        let uses = reference.sites.iter().map(|site| match site.access {
            Access::Read => FieldUse::Read,
            Access::Write => FieldUse::Write,
            _ => FieldUse::Other,
        });
        Some(FieldSwap {
            original: reference.member.clone(),
            replacement: reference.renamed(replacement),
            is_static: replacement.is_static(),
            uses: uses.collect(),
        })
    }

    /// The path and the text of a class's source, if that is among the inputs.
    pub fn source(&self, class: u32) -> Option<(String, String)> {
        let class = &self.targets[class as usize];
        self.sources.read(&class.name, &class.source_file()?)
    }

    fn mutation(&self, id: MutantId) -> Mutation<'_> {
        match &self.origins[self.list.mutant(id).location as usize] {
            Origin::Reference(address) => {
                let members = address.owner.members_like(&address.reference.member);
                Mutation::Swap(
                    address,
                    &members[usize::from(self.replacements[id.0 as usize])],
                )
            }
            Origin::Edit(class, edit) => Mutation::Edit(class, edit),
        }
    }
}
