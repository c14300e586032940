//! The state of a class's initialisation (JVM specification, section 5.5).
//!
//! `JarlabRuntime.initialize` takes the steps, since they run Java code and catch its exceptions.

use jarlab_program::bytecode::{Constant, Type, flags};

use super::{Class, ClassId, MethodId, block};
use crate::Vm;
use crate::flow::{ABORT, Flow, RUNTIME, Trap};
use crate::memory::Ref;
use crate::run::Wait;

const NOT_STARTED: u32 = 0;
const UNDER_WAY: u32 = 1;
const DONE: u32 = 2;
const FAILED: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum InitializationState {
    Initialized,
    /// The running thread is initialising the class, and so may use it. Others may not.
    UnderWayHere,
}

impl Class {
    pub fn initializer(&self) -> Option<MethodId> {
        let index = self
            .definition
            .methods
            .iter()
            .position(|it| it.is("<clinit>", "()V"));
        index.map(|index| self.method(index))
    }
}

impl Vm {
    fn progress(&self, class: &Class) -> u32 {
        self.arena.read(class.block + block::PROGRESS)
    }

    pub(crate) fn is_initialized(&self, class: &Class) -> bool {
        self.progress(class) == DONE
    }

    pub(crate) fn initialize(&mut self, id: ClassId) -> Flow<InitializationState> {
        if self.is_initialized(&self.classes[id]) {
            return Ok(InitializationState::Initialized);
        }
        let class = self.classes[id].clone();
        let initializer: u32 = self.arena.read(class.block + block::INITIALIZING_THREAD);
        match self.progress(&class) {
            UNDER_WAY if initializer == self.state.threads.running.id => {
                Ok(InitializationState::UnderWayHere)
            }
            UNDER_WAY => Err(self.block(Wait::Initialization(id), None)),
            FAILED => {
                let failure = self.arena.read(class.block + block::FAILURE);
                Err(Trap::Upcall(
                    RUNTIME,
                    "reportFailedClass",
                    vec![self.mirror(id)?.0, failure],
                ))
            }
            _ if self.initialize_without_code(&class)? => Ok(InitializationState::Initialized),
            _ => Err(Trap::Upcall(
                RUNTIME,
                "initialize",
                vec![self.mirror(id)?.0],
            )),
        }
    }

    /// Most classes have no initialiser, and nor have their supertypes.
    fn initialize_without_code(&mut self, class: &Class) -> Flow<bool> {
        let mut first = self.initialized_first(class).into_iter();
        if class.has_initializer || !first.all(|it| self.is_initialized(&self.classes[it])) {
            return Ok(false);
        }
        self.assign_constants(class)?;
        self.arena.write(class.block + block::PROGRESS, DONE);
        Ok(true)
    }

    /// The superclass, and then the superinterfaces that have default methods, deepest first.
    pub(crate) fn initialized_first(&self, class: &Class) -> Vec<ClassId> {
        let mut first = Vec::new();
        if !class.is_interface() {
            first.extend(class.superclass);
            let mut seen = Vec::new();
            let mut path: Vec<_> = class
                .interfaces
                .iter()
                .rev()
                .map(|&it| (it, false))
                .collect();
            while let Some((id, expanded)) = path.pop() {
                let interface = &self.classes[id];
                if expanded {
                    let mut methods = interface.definition.methods.iter();
                    first.extend(
                        methods
                            .any(|it| !it.has(flags::ABSTRACT | flags::STATIC))
                            .then_some(id),
                    );
                } else if !seen.contains(&id) {
                    seen.push(id);
                    path.push((id, true));
                    path.extend(interface.interfaces.iter().rev().map(|&it| (it, false)));
                }
            }
        }
        first
    }

    /// Returns false if another thread got there first.
    pub(crate) fn begin_initialization(&mut self, class: &Class) -> Flow<bool> {
        if self.progress(class) != NOT_STARTED {
            return Ok(false);
        }
        self.assign_constants(class)?;
        self.arena.write(class.block + block::PROGRESS, UNDER_WAY);
        self.arena.write(
            class.block + block::INITIALIZING_THREAD,
            self.state.threads.running.id,
        );
        Ok(true)
    }

    /// An aborted initialiser is no fault of the class, so the next use runs it again.
    pub(crate) fn end_initialization(&mut self, class: &Class, failure: Ref) {
        let progress = match self.class_of(failure) {
            Err(_) => DONE,
            Ok(thrown) if &*thrown.name == ABORT => NOT_STARTED,
            Ok(_) => FAILED,
        };
        self.arena.write(class.block + block::PROGRESS, progress);
        self.arena.write(class.block + block::FAILURE, failure);
        match progress {
            DONE => self.state.provisional.retain(|it| it.class != class.id),
            _ => self.withdraw_provisional_links(),
        }
        self.wake_all(Wait::Initialization(class.id));
    }

    fn assign_constants(&mut self, class: &Class) -> Flow<()> {
        let definition = &class.definition;
        for (field, &address) in definition.fields.iter().zip(&class.field_places) {
            let Some(&index) = field
                .attributes
                .words("ConstantValue")
                .first()
                .filter(|_| field.is_static())
            else {
                continue;
            };
            let value = Type::of(&field.descriptor);
            let bits = match *definition.pool.get(index) {
                Constant::String(text) => {
                    let root = self.intern_units(definition.pool.units(text)?, None)?;
                    self.rooted(root).0.into()
                }
                _ if value == Type::Reference => continue,
                Constant::Int(number) => number as u64,
                Constant::Long(number) => number as u64,
                Constant::Float(number) => number.to_bits().into(),
                Constant::Double(number) => number.to_bits(),
                _ => continue,
            };
            self.write_bits(address, value, bits);
        }
        Ok(())
    }
}
