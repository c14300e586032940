//! Reads a class's code back into the references and the operations that its author wrote.

mod accessor;
mod assignment;
mod call_site;
pub mod generated;
mod initialisers;
mod loops;
mod operations;
mod references;
mod updates;
mod walk;

use std::cell::RefCell;
use std::ops::{Deref, Range};
use std::rc::Rc;

use jarlab_program::bytecode::authorship::Authorship;
use jarlab_program::bytecode::{
    Body, Code, Dispatch, Instruction, MemberDefinition, MemberReference, Name,
};

use rustc_hash::FxHashMap;

use super::classes::{Class, Classes};
pub use accessor::{Accessor, parameters};
pub use call_site::CallSite;
pub use initialisers::{Declaration, chained_call};
pub use jarlab_program::bytecode::flow::{Value, effect, on_stack};
pub use operations::Operation;
pub use references::{Reference, Site};
pub use updates::is_box;
pub use walk::{Scope, SourceOrder};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
    /// `x++` or `x += y`.
    Update,
    /// A method reference too.
    Call,
}

impl Access {
    pub fn reads(self) -> bool {
        matches!(self, Access::Read | Access::Update)
    }

    pub fn writes(self) -> bool {
        matches!(self, Access::Write | Access::Update)
    }
}

/// How an instruction gets at its member.
#[derive(Clone)]
pub enum AccessPath {
    Direct,
    /// `super.m()`.
    Super,
    Accessor(Rc<Accessor>),
    /// A method reference, or the making of a lambda.
    Handle(Rc<CallSite>),
}

/// What one instruction does with a member.
#[derive(Clone)]
pub struct Use {
    pub member: MemberReference,
    pub access: Access,
    pub route: AccessPath,
    /// The stack slots of the arguments or of the value. A receiver lies under them.
    pub operand_slots: usize,
    pub has_receiver: bool,
}

pub struct MethodCode {
    code: Code,
    pub authorship: Authorship,
    /// One for each instruction.
    pub uses: Vec<Option<Use>>,
    is_static: bool,
    /// In a constructor, the instructions of field initialisers and initialiser blocks. All of `<clinit>`.
    pub initialisers: Range<u32>,
    /// In the order of the code.
    pub declarations: Vec<Declaration>,
    /// By field, for each instruction.
    unassigned: RefCell<FxHashMap<Name, Vec<bool>>>,
}

impl Deref for MethodCode {
    type Target = Code;

    fn deref(&self) -> &Code {
        &self.code
    }
}

impl MethodCode {
    pub fn use_at(&self, at: u32) -> Option<&Use> {
        self.uses.get(at as usize)?.as_ref()
    }

    pub fn calls(&self, at: u32, name: &str) -> bool {
        self.use_at(at)
            .is_some_and(|it| it.access == Access::Call && &*it.member.name == name)
    }

    pub fn receiver(&self, at: u32) -> Option<Value> {
        let used = self.use_at(at).filter(|it| it.has_receiver)?;
        self.flow.operand(at, used.operand_slots)
    }

    /// The local variable that an instruction's receiver was loaded from.
    pub fn receiver_local(&self, at: u32) -> Option<u16> {
        match self.instruction(self.receiver(at)?.producer()?) {
            Instruction::Load(_, local) => Some(*local),
            _ => None,
        }
    }

    pub fn is_on_this(&self, at: u32) -> bool {
        !self.is_static && self.receiver_local(at) == Some(0)
    }

    /// Whether control enters the range only at its start, leaves it only at its end, and assigns no variable in it.
    pub fn is_self_contained(&self, range: &Range<u32>) -> bool {
        let is_inner = |at: u32| range.start < at && at < range.end;
        let keeps_to_its_side = |at: u32| {
            let (instruction, is_within) = (self.instruction(at), range.contains(&at));
            let assigns = matches!(
                instruction,
                Instruction::Store(..) | Instruction::Increment(..)
            );
            match is_within {
                true => {
                    !assigns
                        && instruction
                            .targets()
                            .all(|it| is_inner(it) || it == range.end)
                }
                false => !instruction.targets().any(is_inner),
            }
        };
        (0..self.len()).all(keeps_to_its_side)
            && !self.body.handlers.iter().any(|it| is_inner(it.target))
    }
}

pub struct ClassCode<'a> {
    pub class: &'a Rc<Class>,
    pub classes: &'a Classes,
    /// `None` for a method without code, or with damaged code.
    methods: Vec<Option<MethodCode>>,
    pub is_damaged: bool,
}

impl<'a> ClassCode<'a> {
    pub fn read(class: &'a Rc<Class>, classes: &'a Classes) -> ClassCode<'a> {
        let mut code = ClassCode {
            class,
            classes,
            methods: Vec::new(),
            is_damaged: false,
        };
        for method in &class.methods {
            let read = class
                .body(method)
                .transpose()
                .map(|body| code.read_method(method, body.ok()?));
            code.is_damaged |= matches!(read, Some(None));
            code.methods.push(read.flatten());
        }
        initialisers::mark(class, &mut code.methods);
        for method in code.methods.iter_mut().flatten() {
            method.declarations = initialisers::declarations(class, method);
        }
        code
    }

    /// # Panics
    /// Unless the method has code, as that of a [`Site`] has.
    pub fn method(&self, index: usize) -> &MethodCode {
        self.methods[index].as_ref().expect("a method with code")
    }

    pub fn is_compilers_own(&self, method: usize, at: u32) -> bool {
        self.method(method).authorship.is_compilers_own(at)
    }

    pub fn methods(&self) -> impl Iterator<Item = (usize, &MemberDefinition, &MethodCode)> {
        let all = self.class.methods.iter().zip(&self.methods).enumerate();
        all.filter_map(|(index, (method, code))| Some((index, method, code.as_ref()?)))
    }

    fn read_method(&self, method: &MemberDefinition, body: Body) -> Option<MethodCode> {
        let code = Code::of(self.class, body)?;
        let uses = code.body.instructions.iter().map(|it| self.use_by(it));
        Some(MethodCode {
            authorship: Authorship::of(self.class, method, &code),
            uses: uses.collect(),
            code,
            is_static: method.is_static(),
            initialisers: 0..0,
            declarations: Vec::new(),
            unassigned: RefCell::default(),
        })
    }

    fn use_by(&self, instruction: &Instruction) -> Option<Use> {
        use Instruction as I;

        let (index, access, has_receiver) = match *instruction {
            I::GetField(index) => (index, Access::Read, true),
            I::GetStatic(index) => (index, Access::Read, false),
            I::PutField(index) => (index, Access::Write, true),
            I::PutStatic(index) => (index, Access::Write, false),
            I::Invoke(dispatch, index) => (index, Access::Call, dispatch != Dispatch::Static),
            I::InvokeDynamic(index) => {
                let (call_site, member) = CallSite::read(self.class, index)?;
                // ecj refers to an accessor where javac makes a lambda.
                let accessor = self
                    .accessor(&member)
                    .filter(|it| it.access == Access::Call);
                let member = accessor.map_or(member, |it| it.member);
                let route = AccessPath::Handle(call_site.into());
                return Some(Use {
                    member,
                    access: Access::Call,
                    route,
                    operand_slots: 0,
                    has_receiver: false,
                });
            }
            _ => return None,
        };
        let member = self.class.pool.member(index).ok()?.clone();
        if member.descriptor.starts_with('(') != (access == Access::Call) {
            return None;
        }
        let slots = effect(instruction, &self.class.pool)?.0;
        let (member, access, has_receiver, route) = match self.accessor(&member) {
            Some(it) => (
                it.member.clone(),
                it.access,
                it.has_receiver,
                AccessPath::Accessor(it.into()),
            ),
            None if matches!(instruction, I::Invoke(Dispatch::Special, _))
                && member.owner != self.class.name =>
            {
                (member, access, true, AccessPath::Super)
            }
            None => (member, access, has_receiver, AccessPath::Direct),
        };
        Some(Use {
            member,
            access,
            route,
            operand_slots: slots.checked_sub(has_receiver.into())?,
            has_receiver,
        })
    }

    fn accessor(&self, called: &MemberReference) -> Option<Accessor> {
        let (class, index) = called
            .name
            .starts_with("access$")
            .then(|| self.classes.resolve(called))??;
        Accessor::read(class, &class.members_like(called)[index])
    }
}
