//! A mutant that is no swap of members, as data.

use std::rc::Rc;

use jarlab_program::bytecode::{
    ClassDefinition, Constant, Instruction, MemberDefinition, MemberReference, Splice, Substitution,
};
use jarlab_runner::OperandTest;

use super::classes::Class;
use super::code::{ClassCode, Operation, Reference, Scope};
use super::source::Spelling;
use crate::Operator;

/// More than any edit adds, with the stack maps that it has written out.
const MOST_NEW_CONSTANTS: usize = 1024;
/// A jump reaches 32,767 bytes, so only a shorter method is sure to take a few more.
const MOST_CODE_BYTES: u16 = 32_000;

pub struct Edit {
    pub operator: Operator,
    pub original: String,
    pub replacement: String,
    pub place: EditPlace,
    pub change: Change,
    /// New constants, which follow the class's pool.
    pub constants: Vec<Constant>,
    /// Whether it would make a difference, asked at its sites. Without one, it is taken to make one whenever it is reached.
    pub test: Option<Rc<OperandTest>>,
    pub spelling: Spelling,
    /// The edit runs as its class is initialised, and the original has no code there to watch.
    pub shows_once_loaded: bool,
}

/// Where an edit is listed.
#[derive(Clone, Copy)]
pub struct EditPlace {
    pub scope: Scope,
    /// A method that has a name in the source, and an instruction of it.
    pub outermost: (usize, u32),
    /// The method that holds the code. It is another for a lambda's body.
    pub method: usize,
    /// An instruction of that.
    pub at: u32,
    pub line: u16,
}

pub enum Change {
    /// A running machine can switch the mutant in.
    Switch(Vec<Substitution>),
    /// The mutant takes other class files.
    Rebuild {
        /// Only after one of these instructions can its code behave differently.
        sites: Vec<(usize, u32)>,
        /// Each with its method, and in order within that.
        splices: Vec<(usize, Splice)>,
        surgery: Option<Surgery>,
    },
}

/// A change to a class's members. Indexes are those of its fields or methods.
pub enum Surgery {
    DeleteMethod(usize),
    DeleteField(usize),
    /// With its generic type.
    AddField(MemberDefinition, Option<Rc<str>>),
    /// The field's initialiser, without the write, goes before an instruction of `<clinit>`.
    MakeStatic {
        field: usize,
        initialiser: Option<(Vec<Instruction>, u32)>,
    },
    AddIdentityTest(MemberReference),
    /// To another class of the nest, for one of its private methods.
    AddAccessor(Rc<Class>, usize),
}

impl EditPlace {
    pub fn of_reference(reference: &Reference) -> EditPlace {
        let site = &reference.sites[0];
        EditPlace {
            scope: reference.scope,
            outermost: site.outermost(),
            method: site.method,
            at: site.at,
            line: reference.line,
        }
    }

    pub fn of_operation(operation: &Operation) -> EditPlace {
        EditPlace {
            scope: operation.scope,
            outermost: operation.outermost,
            method: operation.sites[0].0,
            at: operation.sites[0].1,
            line: operation.line,
        }
    }

    pub fn at(code: &ClassCode, scope: Scope, (method, at): (usize, u32)) -> EditPlace {
        EditPlace {
            scope,
            outermost: (method, at),
            method,
            at,
            line: code.method(method).body.lines[at as usize],
        }
    }
}

/// The constants that an edit's instructions need.
pub struct NewConstants {
    first: usize,
    pub all: Vec<Constant>,
}

impl NewConstants {
    pub fn of(class: &Class) -> NewConstants {
        NewConstants {
            first: class.pool.count(),
            all: Vec::new(),
        }
    }

    /// Neither a long nor a double, which would take two indexes.
    pub fn add(&mut self, constant: Constant) -> u16 {
        self.all.push(constant);
        (self.first + self.all.len() - 1) as u16
    }

    pub fn member(&mut self, owner: &str, name: &str, descriptor: &str) -> u16 {
        self.add(Constant::Member(MemberReference {
            owner: owner.into(),
            name: name.into(),
            descriptor: descriptor.into(),
        }))
    }
}

impl Change {
    /// The same instructions for each copy of a reference.
    pub fn switch_all(reference: &Reference, with: &[Instruction]) -> Change {
        let substitutions = reference.sites.iter().map(|site| Substitution {
            method: site.method,
            at: site.at,
            with: with.to_vec(),
        });
        Change::Switch(substitutions.collect())
    }

    /// The change is reached where each splice starts.
    pub fn splice(mut splices: Vec<(usize, Splice)>, surgery: Option<Surgery>) -> Change {
        splices.sort_by_key(|(method, splice)| (*method, splice.range.start));
        Change::Rebuild {
            sites: splices
                .iter()
                .map(|(method, it)| (*method, it.range.start))
                .collect(),
            splices,
            surgery,
        }
    }
}

impl Edit {
    pub fn new(
        operator: Operator,
        place: EditPlace,
        words: [&str; 2],
        change: Change,
        spelling: Spelling,
    ) -> Edit {
        Edit {
            operator,
            original: words[0].to_owned(),
            replacement: words[1].to_owned(),
            place,
            change,
            constants: Vec::new(),
            test: None,
            spelling,
            shows_once_loaded: false,
        }
    }

    pub fn using(self, constants: NewConstants) -> Edit {
        Edit {
            constants: constants.all,
            ..self
        }
    }

    pub fn sites(&self) -> Vec<(usize, u32)> {
        match &self.change {
            Change::Switch(all) => all.iter().map(|it| (it.method, it.at)).collect(),
            Change::Rebuild { sites, .. } => sites.clone(),
        }
    }

    /// The class with the edit's constants, and nothing else of it yet.
    pub fn prepared(&self, class: &Class) -> ClassDefinition {
        let mut definition = class.definition.clone();
        for constant in &self.constants {
            definition.pool.append(constant.clone());
        }
        definition
    }

    pub fn has_room_in(&self, code: &ClassCode) -> bool {
        let is_short = |&(method, _): &(usize, u32)| {
            code.method(method).body.offsets.last() < Some(&MOST_CODE_BYTES)
        };
        code.class.pool.count() + MOST_NEW_CONSTANTS <= u16::MAX.into()
            && self.sites().iter().all(is_short)
    }
}
