//! Translated code. A method is translated at its first call, and each op is linked when it first runs.

mod assumptions;
mod changes;
mod detours;
mod handovers;
mod op;
mod translate;

use std::cell::OnceCell;
use std::rc::Rc;

use jarlab_program::bytecode::{Name, flags};
use rustc_hash::FxHashMap;

pub(crate) use assumptions::{Assumption, AssumptionId, Assumptions, RevocableLink};
pub(crate) use changes::CodeChanges;
pub(crate) use detours::Detour;
pub(crate) use op::*;
#[cfg(fuzzing)]
pub use translate::audit::{audit_translation, class_around};
pub(crate) use translate::{Holding, Variable};

use crate::Vm;
use crate::classes::{Class, ClassId, Classes, Method, MethodId};
use crate::flow::{Flow, raise};
use crate::memory::AddressSpace;
use translate::{Extras, Translation};

/// The frame beneath an upcall seems to have made a call here. So its return runs [`Op::Retry`].
pub(crate) const BEFORE_RETRY: u32 = 0;
/// Likewise for the bottom frame of a thread, and [`Op::EndThread`].
pub(crate) const BEFORE_END: u32 = 2;

/// Registers that may be touched beyond a frame: a fast path sees this many from its base.
pub(crate) const FRAME_SLACK: usize = 16;

const DISPATCH_CACHE_SIZE: usize = 8192;

pub(crate) struct Catch {
    /// Indexes of instructions.
    pub guarded: std::ops::Range<u32>,
    pub catches: Option<Name>,
    /// The handler's op, from the routine's start. For a detour it wraps around, into its method's routine.
    pub target: u32,
}

/// What is known of one method's ops.
pub(crate) struct Routine {
    pub method: MethodId,
    pub start: u32,
    pub shape: translate::Shape,
    /// Left out of stack traces.
    pub hidden: bool,
    /// Whether another has ever [taken its calls](handovers).
    pub is_redefinable: bool,
    /// The register maps by [`Holding`], made when they are first needed.
    maps: [OnceCell<Vec<Box<[Reg]>>>; 3],
    pub detour: Option<Box<Detour>>,
}

impl Routine {
    /// The live registers before each op runs.
    pub fn make_maps(&self, classes: &Classes, holding: Holding) -> Vec<Box<[Reg]>> {
        let extras = Extras {
            maps: Some(holding),
            ..self.shape.extras
        };
        let method = classes.method(self.method);
        let substitute = self.detour.as_ref().map(|it| &it.substitute);
        let again = translate::translate(&method, &classes.known, extras, substitute);
        again.map_or(Vec::new(), |it| it.maps)
    }

    /// The method's fast path, and where to enter if that declines.
    pub fn fast_path(&self) -> Option<(u16, u32)> {
        let path = self.shape.extras.fast_path?;
        Some((path, self.start + 2))
    }

    /// The class whose constants the routine's ops name.
    pub fn class(&self, classes: &Classes) -> Rc<Class> {
        match &self.detour {
            Some(detour) => detour.substitute.class.clone(),
            None => classes.method(self.method).class,
        }
    }

    /// The index of the instruction that an op came from.
    pub fn origin(&self, pc: u32) -> u32 {
        self.shape.origins[(pc - self.start) as usize]
    }

    pub fn offset(&self, pc: u32) -> u16 {
        self.shape
            .offsets
            .get(self.origin(pc) as usize)
            .copied()
            .unwrap_or(0)
    }

    /// The op's source line, or 0 if it is not known.
    pub fn line(&self, pc: u32) -> u16 {
        self.shape
            .lines
            .get(self.origin(pc) as usize)
            .copied()
            .unwrap_or(0)
    }
}

/// A link that holds only for the thread that is initialising `class`.
#[derive(Clone)]
pub(crate) struct Provisional {
    pub class: ClassId,
    pub pc: u32,
    pub site: Site,
    pub assumption: AssumptionId,
}

#[derive(Clone, Copy)]
pub(crate) struct Dispatched {
    pub class: ClassId,
    pub method: MethodId,
    pub entry: u32,
}

/// Recent results of method selection, for call sites that see many classes.
pub(crate) struct DispatchCache([Dispatched; DISPATCH_CACHE_SIZE]);

impl DispatchCache {
    #[inline]
    fn slot(class: ClassId, method: MethodId) -> usize {
        (class.0.wrapping_mul(0x9E37) ^ method.0) as usize % DISPATCH_CACHE_SIZE
    }

    #[inline]
    pub fn get(&self, class: ClassId, method: MethodId) -> Option<u32> {
        let found = &self.0[Self::slot(class, method)];
        (found.class == class && found.method == method).then_some(found.entry)
    }
}

pub(crate) struct Code {
    pub ops: Vec<Op>,
    pub dispatch: Box<DispatchCache>,
    /// No routine has more registers.
    pub largest_frame: usize,
    pub assumptions: Assumptions,
    /// How often an op is passed before the compiler hears of it. `None` without a compiler.
    pub first_passes: Option<u32>,
    /// What the cache of dispatch has ever held.
    selected: FxHashMap<(ClassId, MethodId), u32>,
    routines: Vec<Routine>,
    /// The index of each op's routine.
    owners: Vec<u32>,
    /// Each method's entry, which is 0 until it is translated.
    entries: Vec<u32>,
    /// What a rollback has to put back.
    patches: Vec<(u32, Op)>,
    detours: detours::DetourSlots,
    /// The [counters](Routine::counter) of the routines that are so.
    pub redefinable: Vec<u32>,
}

/// How far the changes to the code had got.
#[derive(Clone, Copy)]
pub(crate) struct CodeMark {
    patches: usize,
    assumptions: usize,
    detours: usize,
}

impl Code {
    pub fn new(space: &AddressSpace, first_passes: Option<u32>) -> Code {
        let empty = Dispatched {
            class: NO_CLASS,
            method: MethodId(u32::MAX),
            entry: 0,
        };
        Code {
            ops: vec![Op::Nop, Op::Retry, Op::Nop, Op::EndThread],
            dispatch: Box::new(DispatchCache([empty; DISPATCH_CACHE_SIZE])),
            largest_frame: 0,
            assumptions: Assumptions::new(space),
            first_passes,
            selected: FxHashMap::default(),
            routines: Vec::new(),
            owners: vec![u32::MAX; 4],
            entries: Vec::new(),
            patches: Vec::new(),
            detours: detours::DetourSlots::default(),
            redefinable: Vec::new(),
        }
    }

    /// None for the ops that belong to no method.
    #[inline]
    pub fn routine(&self, pc: u32) -> Option<&Routine> {
        self.routines.get(*self.owners.get(pc as usize)? as usize)
    }

    /// The keys and targets of a switch's cases, and then of its default.
    pub fn cases(&self, switch: u32, count: u32) -> Vec<(i32, u32)> {
        let case = |pc: u32| match self.ops[pc as usize] {
            Op::Case { key, by } => Some((key, pc.wrapping_add_signed(by))),
            _ => None,
        };
        (switch + 1..=switch + 1 + count).filter_map(case).collect()
    }

    /// The first op from an entry on that does more than count.
    pub fn past_counter(&self, entry: u32) -> u32 {
        entry + u32::from(matches!(self.ops[entry as usize], Op::Enter(_)))
    }

    /// Replaces an op, for a link that depends on the guest's state.
    pub fn patch(&mut self, pc: u32, op: Op) {
        let before = std::mem::replace(&mut self.ops[pc as usize], op);
        self.patches.push((pc, before));
    }

    pub fn mark(&self) -> CodeMark {
        CodeMark {
            patches: self.patches.len(),
            assumptions: self.assumptions.mark(),
            detours: self.detours.in_use,
        }
    }

    pub fn return_to(&mut self, mark: CodeMark) {
        let kept = mark.patches.min(self.patches.len());
        for (pc, op) in self.patches.drain(kept..).rev() {
            self.ops[pc as usize] = op;
        }
        self.assumptions.return_to(mark.assumptions);
        self.detours.in_use = mark.detours;
    }

    /// The registers that may still be read when an op is about to run.
    pub fn live_at(&self, pc: u32, classes: &Classes, holding: Holding) -> &[Reg] {
        let Some(routine) = self.routine(pc) else {
            return &[];
        };
        let maps =
            routine.maps[holding as usize].get_or_init(|| routine.make_maps(classes, holding));
        maps.get((pc - routine.start) as usize).map_or(&[], |it| it)
    }

    fn add(&mut self, method: MethodId, translation: Translation, hidden: bool) -> u32 {
        let (start, shape) = (self.ops.len() as u32, translation.shape);
        self.ops.extend(translation.ops);
        self.owners
            .resize(self.ops.len(), self.routines.len() as u32);
        self.largest_frame = self.largest_frame.max(shape.frame_size.into());
        self.routines.push(Routine {
            method,
            start,
            shape,
            hidden,
            is_redefinable: false,
            maps: Default::default(),
            detour: None,
        });
        start
    }
}

impl Vm {
    /// Where a call of the method starts. Without a compiler, that is past the op that counts calls.
    pub(crate) fn entry(&mut self, id: MethodId) -> Flow<u32> {
        if let Some(&entry @ 1..) = self.code.entries.get(id.0 as usize) {
            return Ok(entry);
        }
        let method = self.classes.method(id);
        let extras = Extras {
            fast_path: (self.fast_path_of(&method)).filter(|_| method.class.version == 0),
            replacement: self.replacement_of(&method),
            maps: None,
            heat: Heat {
                passes_left: self.code.first_passes.unwrap_or(u32::MAX),
                place: 0,
            },
        };
        let translation = translate::translate(&method, &self.classes.known, extras, None)
            .map_err(|why| {
                self.note(&method.class, |class| crate::Aspect::code(class, &method));
                let place = format!(
                    "{}.{}{}",
                    method.class.dotted_name(),
                    method.name,
                    method.descriptor
                );
                raise("java/lang/VerifyError", format!("{} in {place}", why.0))
            })?;
        let start = self.code.add(method.id(), translation, method.is_hidden());
        let (entries, index) = (&mut self.code.entries, method.id().0 as usize);
        entries.resize(entries.len().max(index + 1), 0);
        entries[index] = start + u32::from(self.code.first_passes.is_none());
        Ok(entries[index])
    }

    /// The entry of the method that runs when `method` is called on an instance of `class`.
    pub(crate) fn dispatch(&mut self, class: ClassId, method: MethodId) -> Flow<u32> {
        if let Some(entry) = self.code.dispatch.get(class, method) {
            return Ok(entry);
        }
        let entry = match self.code.selected.get(&(class, method)) {
            Some(&entry) => entry,
            None => {
                let selected = self.classes.select(class, &self.classes.method(method))?;
                self.entry(selected.id())?
            }
        };
        // A forged id may come to name another class.
        if self.classes[class].id == class {
            self.code.selected.insert((class, method), entry);
            self.code.dispatch.0[DispatchCache::slot(class, method)] = Dispatched {
                class,
                method,
                entry,
            };
        }
        Ok(entry)
    }

    /// The one op that stands for a method whose bytecode, if it has any, is not run.
    fn replacement_of(&self, method: &Method) -> Option<Op> {
        let is_this = |(class, name): &(String, String)| {
            **class == *method.class.name && **name == *method.name
        };
        match self.native_of(method) {
            Some(native) => Some(Op::Native { native }),
            None if method.has(flags::NATIVE | flags::ABSTRACT) => Some(Op::NoBody),
            None if self.options.skipped_methods.iter().any(is_this) => Some(Op::ReturnVoid),
            None => None,
        }
    }
}

impl Method {
    /// Only the library's own classes may carry the annotations that the machine heeds.
    pub fn has_library_annotation(&self, descriptor: &str) -> bool {
        let annotations = || self.class.definition.annotations(&self.attributes);
        (self.class.loader.is_boot() || self.class.name.starts_with("java/"))
            && annotations().iter().any(|it| &**it == descriptor)
    }

    pub fn is_caller_sensitive(&self) -> bool {
        self.has_library_annotation("Ljdk/internal/reflect/CallerSensitive;")
    }

    pub fn is_hidden(&self) -> bool {
        self.class.hidden
            || matches!(
                &*self.class.name,
                crate::flow::RUNTIME | crate::flow::LINKER | crate::flow::AGENTS
            )
            || self.has_library_annotation("Ljdk/internal/vm/annotation/Hidden;")
    }
}
