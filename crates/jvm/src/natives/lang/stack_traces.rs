//! Stack traces, and who the caller is.

use jarlab_program::bytecode::{Type, flags};

use crate::Vm;
use crate::classes::Method;
use crate::code::Routine;
use crate::flow::{Flow, LINKER, RUNTIME};
use crate::memory::{Field, Ref};
use crate::natives::Registry;
use crate::run::Thread;

const BACKTRACE: Field<Ref> = Field::new("java/lang/Throwable", "backtrace");
const DEPTH: Field<u32> = Field::new("java/lang/Throwable", "depth");
const ELEMENT: &str = "java/lang/StackTraceElement";

/// The limit is the same as on HotSpot.
const MAX_TRACE_DEPTH: usize = 1024;
/// Follows the ops of a backtrace, beyond its depth.
const MADE_IN_HIDDEN_FRAME: u32 = u32::MAX;
const NATIVE_LINE: i32 = -2;
const UNKNOWN_LINE: i32 = -1;

pub(super) fn register(natives: &mut Registry) {
    natives.class("java/lang/Throwable");
    natives.add_with_frames("fillInStackTrace(I", fill_in);
    natives.class(ELEMENT);
    natives.add(
        "initStackTraceElements",
        |vm, (elements, backtrace): (Ref, Ref)| {
            for (element, pc) in vm
                .elements(elements)
                .into_iter()
                .zip(vm.elements(backtrace))
            {
                describe_op(vm, element, pc)?;
            }
            Ok(())
        },
    );

    natives.class("java/lang/Thread");
    natives.add_with_frames("getStackTrace0", trace_of);
    natives.add_with_frames("dumpThreads", |vm, threads: Ref| {
        let traces = vm
            .elements(threads)
            .into_iter()
            .map(|thread| trace_of(vm, thread))
            .collect::<Flow<Vec<_>>>()?;
        vm.new_references("[Ljava/lang/StackTraceElement;", &traces)
    });

    natives.class("jdk/internal/reflect/Reflection");
    natives.add_with_frames("getCallerClass", |vm, ()| {
        // Past this native, and the method that asks.
        let caller = vm.methods_on_stack().skip(2).find(|it| !only_forwards(it));
        caller.map_or(Ok(Ref::NULL), |method| vm.mirror(method.class.id))
    });
    natives.class("jdk/internal/misc/VM");
    natives.add_with_frames("latestUserDefinedLoader0", |vm, ()| {
        let mut loaders = vm
            .methods_on_stack()
            .map(|method| vm.loader_object(method.class.loader));
        let is_platform = |loader| {
            vm.class_of(loader)
                .is_ok_and(|it| it.name.ends_with("ClassLoaders$PlatformClassLoader"))
        };
        Ok(loaders
            .find(|&it| !it.is_null() && !is_platform(it))
            .unwrap_or_default())
    });
}

impl Vm {
    fn methods_on_stack(&self) -> impl Iterator<Item = Method> {
        let routines = self
            .state
            .threads
            .running
            .stack()
            .filter_map(|frame| self.code.routine(frame.pc));
        routines.map(|routine| self.classes.method(routine.method))
    }

    fn visible_ops(&self, thread: &Thread) -> impl Iterator<Item = u32> {
        thread
            .stack()
            .map(|frame| frame.pc)
            .filter(|&pc| self.code.routine(pc).is_some_and(|it| !it.hidden))
    }

    /// The op at which an exception was made, unless that is in a hidden frame.
    pub(super) fn origin_of(&self, exception: Ref) -> Option<u32> {
        let ops: Vec<u32> = self.elements(self.get(exception, BACKTRACE));
        ops.first()
            .copied()
            .filter(|_| ops.last() != Some(&MADE_IN_HIDDEN_FRAME))
    }
}

/// The frames of reflection and of method handles, which are nobody's caller.
fn only_forwards(method: &Method) -> bool {
    match &*method.class.name {
        RUNTIME | LINKER => true,
        "java/lang/reflect/Method" => &*method.name == "invoke",
        "jdk/internal/reflect/DirectMethodHandleAccessor"
        | "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor" => true,
        name => name.starts_with("java/lang/invoke/") && method.is_hidden(),
    }
}

fn fill_in(vm: &mut Vm, this: Ref) -> Flow<Ref> {
    let builds_this = |pc: &u32| {
        let method = vm
            .code
            .routine(*pc)
            .map(|routine| vm.classes.method(routine.method));
        method.is_some_and(|it| {
            matches!(&*it.name, "fillInStackTrace" | "<init>") && vm.is_instance(this, it.class.id)
        })
    };
    let thread = &vm.state.threads.running;
    let mut ops = Vec::with_capacity(MAX_TRACE_DEPTH.min(thread.frames.len()));
    let callers = vm.visible_ops(thread).skip_while(&builds_this);
    ops.extend(callers.take(MAX_TRACE_DEPTH));
    let depth = ops.len() as u32;
    let only_raises = |routine: &Routine| {
        routine.hidden && &*vm.classes.method(routine.method).class.name == RUNTIME
    };
    let maker = (thread.stack())
        .filter_map(|frame| Some((frame.pc, vm.code.routine(frame.pc)?)))
        .find(|(pc, routine)| !builds_this(pc) && !only_raises(routine));
    ops.extend(maker.filter(|it| it.1.hidden).map(|_| MADE_IN_HIDDEN_FRAME));
    let backtrace = vm.new_primitives(Type::Int, &ops)?;
    vm.set(this, BACKTRACE, backtrace);
    vm.set(this, DEPTH, depth);
    vm.state.clock.charge(depth);
    Ok(this)
}

pub(in crate::natives) fn trace_of(vm: &mut Vm, thread: Ref) -> Flow<Ref> {
    let Some(thread) = vm.thread_of(thread) else {
        return Ok(Ref::NULL);
    };
    let ops: Vec<u32> = vm.visible_ops(thread).take(MAX_TRACE_DEPTH).collect();
    let mut elements = Vec::new();
    for pc in ops {
        let element = vm.new_named(ELEMENT)?;
        describe_op(vm, element, pc)?;
        elements.push(element);
    }
    vm.new_references(ELEMENT, &elements)
}

fn describe_op(vm: &mut Vm, element: Ref, pc: u32) -> Flow<()> {
    match vm.code.routine(pc) {
        Some(routine) => describe(
            vm,
            element,
            &vm.classes.method(routine.method),
            routine.line(pc),
        ),
        None => Ok(()),
    }
}

/// Fills in a `StackTraceElement`.
pub(super) fn describe(vm: &mut Vm, element: Ref, method: &Method, line: u16) -> Flow<()> {
    let class = &method.class;
    vm.note_lines(method);
    let source = class.definition.source_file();
    let references = [
        ("declaringClassObject", vm.mirror(class.id)?),
        ("declaringClass", vm.intern(&vm.external_name(class))?),
        ("methodName", vm.intern(&method.name)?),
        (
            "fileName",
            source.map_or(Ok(Ref::NULL), |it| vm.intern(&it))?,
        ),
        (
            "classLoaderName",
            vm.get(
                vm.loader_object(class.loader),
                Field::new("java/lang/ClassLoader", "name"),
            ),
        ),
        (
            "moduleName",
            vm.get(vm.module_of(class), Field::new("java/lang/Module", "name")),
        ),
    ];
    for (name, value) in references {
        vm.set(element, Field::new(ELEMENT, name), value);
    }
    let line = match line {
        _ if method.has(flags::NATIVE) => NATIVE_LINE,
        0 => UNKNOWN_LINE,
        _ => line.into(),
    };
    vm.set(element, Field::new(ELEMENT, "lineNumber"), line);
    Ok(())
}
