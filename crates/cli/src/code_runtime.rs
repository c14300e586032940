//! Runs the WebAssembly that the virtual machine compiles, with Wasmtime.

#![allow(unsafe_code)]

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use jarlab_jvm::{
    Callback, CodeRuntime, Costs, LINEAR_MEMORY_BYTES, MEMORY_TYPE, TABLE_TYPE, Tiering,
    compile_hot_code,
};
use wasmtime::{
    Config, Engine, Extern, Func, Instance, LinearMemory, MemoryCreator, MemoryType, Module, Ref,
    Result, Store, StoreLimits, StoreLimitsBuilder, Table, TypedFunc,
};

const MEMORY_BYTES: u64 = 1 << 32;
/// Half of a worker's stack. The machine's own limit on compiled frames comes first.
const STACK_BYTES: usize = crate::driver::STACK_BYTES / 2;
/// A store frees no instance. So once it has this many that are not needed, the others move to a new store.
const MOST_DEAD_MODULES: usize = 500;
/// Each module takes a few memory mappings, of which Linux gives a process 65,530. Beyond this, code is interpreted.
const MOST_MODULES: usize = 12_000;

/// Of all machines.
static MODULES: AtomicUsize = AtomicUsize::new(0);

static ENGINE: LazyLock<Option<Engine>> = LazyLock::new(|| {
    let mut config = Config::new();
    config
        .with_host_memory(Arc::new(LentMemories))
        .memory_reservation(MEMORY_BYTES)
        .memory_guard_size(LINEAR_MEMORY_BYTES - MEMORY_BYTES)
        .memory_may_move(false)
        .memory_init_cow(false)
        .table_lazy_init(false)
        .wasm_branch_hinting(true)
        .generate_address_map(false)
        .native_unwind_info(false)
        .max_wasm_stack(STACK_BYTES)
        .async_stack_size(STACK_BYTES);
    Engine::new(&config).ok()
});

/// `JARLAB_COMPILER=never` or `always` is for comparing the tiers.
pub fn install_compiler() {
    let tiering = match std::env::var("JARLAB_COMPILER").as_deref() {
        Ok("never") => return,
        Ok("always") => Tiering::Eager,
        _ => Tiering::Adaptive,
    };
    let new_runtime = |memory| Some(Box::new(Wasmtime::new(memory)?) as _);
    // SAFETY: every module gets the machine's memory, and the table that `Wasmtime` keeps as it is told.
    unsafe { compile_hot_code(new_runtime, tiering) };
}

thread_local! {
    /// The memory for the instance that this thread is making. Wasmtime has no other way to pass it.
    static LENT: Cell<usize> = const { Cell::new(0) };
}

struct LentMemories;

struct LentMemory(usize);

// SAFETY: only `Linked::new` defines a memory, and it lends one of the size that the engine is set up for.
unsafe impl MemoryCreator for LentMemories {
    fn new_memory(
        &self,
        _: MemoryType,
        _minimum: usize,
        _maximum: Option<usize>,
        _reserved: Option<usize>,
        _guard: usize,
    ) -> Result<Box<dyn LinearMemory>, String> {
        Ok(Box::new(LentMemory(LENT.take())))
    }
}

// SAFETY: as above. The machine keeps the memory mapped for longer than its runtime lives.
unsafe impl LinearMemory for LentMemory {
    fn byte_size(&self) -> usize {
        MEMORY_BYTES as usize
    }

    fn byte_capacity(&self) -> usize {
        self.byte_size()
    }

    fn grow_to(&mut self, _: usize) -> Result<()> {
        Err(wasmtime::Error::msg("the memory is whole"))
    }

    fn as_ptr(&self) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(self.0)
    }
}

/// A store, with what all modules in it share.
struct Linked {
    store: Store<StoreLimits>,
    imports: [Extern; 2],
    table: Table,
    /// Takes a compiled function's arguments, and then its slot.
    enter: TypedFunc<(i32, u32, u32, u32, u32, u32), i64>,
    instances: usize,
}

impl Drop for Linked {
    fn drop(&mut self) {
        MODULES.fetch_sub(self.instances, Ordering::Relaxed);
    }
}

impl Linked {
    fn new(engine: &Engine, memory: *mut u8) -> Result<Linked> {
        let limits = StoreLimitsBuilder::new().instances(usize::MAX).build();
        let mut store = Store::new(engine, limits);
        store.limiter(|limits| limits);
        LENT.set(memory.expose_provenance());
        let instance = Instance::new(&mut store, &Module::new(engine, base_module())?, &[])?;
        let exports = Vec::from_iter(instance.exports(&mut store).map(|it| it.into_extern()));
        let [memory, Extern::Table(table), Extern::Func(enter)] = &exports[..] else {
            unreachable!("the base module has these exports");
        };
        Ok(Linked {
            imports: [memory.clone(), (*table).into()],
            table: *table,
            enter: enter.typed(&store)?,
            store,
            instances: 0,
        })
    }

    fn grow(&mut self, count: u32) -> Result<Range<u32>> {
        let first = (self.table).grow(&mut self.store, count.into(), Ref::Func(None))? as u32;
        Ok(first..first + count)
    }

    fn add(&mut self, callback: Callback) -> Result<u32> {
        let store = &mut self.store;
        let function = match callback {
            Callback::Method(it) => Func::wrap(&mut *store, move |a, b, c, d, e| it(a, b, c, d, e)),
            Callback::Service(it) => Func::wrap(&mut *store, move |a, b| it(a, b)),
            Callback::Native(it) => Func::wrap(&mut *store, move |a, b| it(a, b)),
            Callback::Arithmetic(it) => Func::wrap(&mut *store, move |a, b| it(a, b)),
        };
        Ok(self.table.grow(store, 1, function.into())? as u32)
    }

    fn instantiate(&mut self, module: &Module) -> Result<()> {
        self.instances += 1;
        MODULES.fetch_add(1, Ordering::Relaxed);
        Instance::new(&mut self.store, module, &self.imports).map(drop)
    }
}

/// Defines the memory and the table, and a function that calls any slot.
fn base_module() -> Vec<u8> {
    use wasm_encoder::ValType::{I32, I64};
    use wasm_encoder::{
        CodeSection, ExportKind, ExportSection, Function, FunctionSection, MemorySection,
        MemoryType, Module, TableSection, TypeSection,
    };
    let (mut types, mut functions) = (TypeSection::new(), FunctionSection::new());
    types.ty().function([I32; 5], [I64]);
    types.ty().function([I32; 6], [I64]);
    functions.function(1);
    let (mut tables, mut memories) = (TableSection::new(), MemorySection::new());
    tables.table(TABLE_TYPE);
    memories.memory(MemoryType {
        minimum: MEMORY_BYTES >> 16,
        ..MEMORY_TYPE
    });
    let mut exports = ExportSection::new();
    exports.export("memory", ExportKind::Memory, 0);
    exports.export("table", ExportKind::Table, 0);
    exports.export("enter", ExportKind::Func, 0);
    let (mut code, mut enter) = (CodeSection::new(), Function::new([]));
    let mut body = enter.instructions();
    (0..6).for_each(|parameter| _ = body.local_get(parameter));
    body.call_indirect(0, 0).end();
    code.function(&enter);
    let mut module = Module::new();
    module.section(&types).section(&functions).section(&tables);
    module.section(&memories).section(&exports).section(&code);
    module.finish()
}

struct Wasmtime {
    memory: *mut u8,
    linked: RefCell<Linked>,
    /// These fill the first slots.
    callbacks: RefCell<Vec<Callback>>,
    modules: RefCell<Modules>,
}

#[derive(Default)]
struct Modules {
    /// The modules that hold a slot, by their numbers, and how many each holds.
    live: BTreeMap<usize, (Module, usize)>,
    /// The number of the module in each slot.
    owners: BTreeMap<u32, usize>,
    loaded: usize,
    /// Of the store's instances.
    dead: usize,
}

impl Wasmtime {
    fn new(memory: *mut u8) -> Option<Wasmtime> {
        Some(Wasmtime {
            memory,
            linked: Linked::new(ENGINE.as_ref()?, memory).ok()?.into(),
            callbacks: RefCell::default(),
            modules: RefCell::default(),
        })
    }

    /// The modules fill their slots in the same order again, so each slot that is in use gets its latest function.
    fn relink(&self, old: &Linked, modules: &Modules) -> Result<Linked> {
        let mut new = Linked::new(old.store.engine(), self.memory)?;
        for &callback in self.callbacks.borrow().iter() {
            new.add(callback)?;
        }
        new.grow((old.table.size(&old.store) - new.table.size(&new.store)) as u32)?;
        for (module, _) in modules.live.values() {
            new.instantiate(module)?;
        }
        Ok(new)
    }

    fn try_load(&self, bytes: &[u8], slots: &[u32]) -> Result<bool> {
        let (mut linked, mut modules) = (self.linked.borrow_mut(), self.modules.borrow_mut());
        if modules.dead > MOST_DEAD_MODULES {
            (*linked, modules.dead) = (self.relink(&linked, &modules)?, 0);
        }
        if MODULES.load(Ordering::Relaxed) >= MOST_MODULES {
            return Ok(false);
        }
        let module = Module::new(linked.store.engine(), bytes)?;
        linked.instantiate(&module)?;
        let number = modules.loaded;
        modules.loaded += 1;
        modules.live.insert(number, (module, slots.len()));
        modules.owners.extend(slots.iter().map(|&it| (it, number)));
        Ok(true)
    }
}

impl CodeRuntime for Wasmtime {
    fn costs(&self) -> Costs {
        Costs {
            passes: 100_000,
            entry_ops: 24,
        }
    }

    fn grow(&self, count: u32) -> Range<u32> {
        self.linked.borrow_mut().grow(count).unwrap_or(0..0)
    }

    fn add(&self, callback: Callback) -> u32 {
        self.callbacks.borrow_mut().push(callback);
        let slot = self.linked.borrow_mut().add(callback);
        slot.expect("a new table has room")
    }

    fn load(&self, module: &[u8], slots: &[u32]) -> bool {
        let outcome = self.try_load(module, slots);
        debug_assert!(outcome.is_ok(), "{outcome:?}");
        outcome.unwrap_or(false)
    }

    fn clear(&self, slot: u32) {
        let modules = &mut *self.modules.borrow_mut();
        if let Some(number) = modules.owners.remove(&slot)
            && let Some((_, slots)) = modules.live.get_mut(&number)
        {
            *slots -= 1;
            if *slots == 0 {
                modules.live.remove(&number);
                modules.dead += 1;
            }
        }
    }

    unsafe fn call(&self, slot: u32, fuel: i32, image: u32, [a, b, c]: [u32; 3]) -> i64 {
        let Linked { store, enter, .. } = &mut *self.linked.borrow_mut();
        let result = enter.call(store, (fuel, image, a, b, c, slot));
        result.expect("compiled code does only what cannot fail")
    }
}

#[cfg(test)]
mod tests {
    use wasm_encoder::ValType::{I32, I64};
    use wasm_encoder::*;

    use super::{Callback, CodeRuntime, MEMORY_TYPE, MOST_DEAD_MODULES, TABLE_TYPE, Wasmtime};

    /// Its one function gives `result`, and touches no memory.
    fn module_for(slot: u32, result: i64) -> Vec<u8> {
        let (mut types, mut imports) = (TypeSection::new(), ImportSection::new());
        types.ty().function([I32; 5], [I64]);
        imports.import("jvm", "memory", MEMORY_TYPE);
        imports.import("jvm", "table", TABLE_TYPE);
        let (mut functions, mut elements) = (FunctionSection::new(), ElementSection::new());
        functions.function(0);
        let slot = ConstExpr::i32_const(slot as i32);
        elements.active(None, &slot, Elements::Functions([0][..].into()));
        let (mut code, mut function) = (CodeSection::new(), Function::new([]));
        function.instructions().i64_const(result).end();
        code.function(&function);
        let mut module = Module::new();
        module.section(&types).section(&imports).section(&functions);
        module.section(&elements).section(&code);
        module.finish()
    }

    #[test]
    fn the_functions_in_use_outlive_the_store_that_dead_modules_have_filled() {
        extern "C-unwind" fn give_fuel(fuel: i32, _: u32, _: u32, _: u32, _: u32) -> i64 {
            fuel.into()
        }
        let runtime = Wasmtime::new(std::ptr::without_provenance_mut(1 << 16)).unwrap();
        let callback = runtime.add(Callback::Method(give_fuel));
        let [lasting, changing] = [runtime.grow(1).start, runtime.grow(1).start];
        assert!(runtime.load(&module_for(lasting, -1), &[lasting]));
        let last = MOST_DEAD_MODULES as i64 + 2;
        for version in 0..=last {
            runtime.clear(changing);
            assert!(runtime.load(&module_for(changing, version), &[changing]));
        }
        assert_eq!(runtime.modules.borrow().dead, 1);
        // SAFETY: each slot has such a function, and none needs a machine.
        let results =
            [callback, lasting, changing].map(|it| unsafe { runtime.call(it, 7, 0, [0; 3]) });
        assert_eq!(results, [7, -1, last]);
    }
}
