//! Lets the virtual machine add the code that it compiles to this worker's own WebAssembly instance.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ops::Range;

use jarlab_jvm::{Callback, CodeRuntime, Costs, Tiering, compile_hot_code};
use js_sys::{Object, Reflect, Uint8Array, WebAssembly};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, UrlSearchParams, console};

thread_local! {
    /// The slots that ended machines have left. A table never shrinks.
    static SPARE_SLOTS: RefCell<Vec<Range<u32>>> = const { RefCell::new(Vec::new()) };
}

/// In WebAssembly, a function's address is its slot in the table.
struct OwnInstance {
    table: WebAssembly::Table,
    imports: Object,
    slots: RefCell<Vec<Range<u32>>>,
}

/// A worker is named after the page's query, in which `compiler=never` or `always` is for comparing the tiers.
pub fn install_compiler() -> Result<(), JsValue> {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let choice = UrlSearchParams::new_with_str(&scope.name())?.get("compiler");
    let tiering = match choice.as_deref() {
        Some("never") => return Ok(()),
        Some("always") => Tiering::Eager,
        _ => Tiering::Adaptive,
    };
    let new_runtime = |_| Some(Box::new(OwnInstance::new().ok()?) as _);
    // SAFETY: the table and the memory are those of the instance that runs this.
    unsafe { compile_hot_code(new_runtime, tiering) };
    Ok(())
}

impl OwnInstance {
    fn new() -> Result<OwnInstance, JsValue> {
        let (table, shared, imports) =
            (wasm_bindgen::function_table(), Object::new(), Object::new());
        Reflect::set(&shared, &"memory".into(), &wasm_bindgen::memory())?;
        Reflect::set(&shared, &"table".into(), &table)?;
        Reflect::set(&imports, &"jvm".into(), &shared)?;
        Ok(OwnInstance {
            table: table.unchecked_into(),
            imports,
            slots: RefCell::default(),
        })
    }
}

impl Drop for OwnInstance {
    fn drop(&mut self) {
        SPARE_SLOTS.with_borrow_mut(|spare| spare.append(self.slots.get_mut()));
    }
}

impl CodeRuntime for OwnInstance {
    fn costs(&self) -> Costs {
        Costs {
            passes: 15_000,
            entry_ops: 6,
        }
    }

    fn grow(&self, count: u32) -> Range<u32> {
        let grown = || self.table.grow(count).map_or(0..0, |it| it..it + count);
        let slots = SPARE_SLOTS.with_borrow_mut(Vec::pop).unwrap_or_else(grown);
        self.slots.borrow_mut().push(slots.clone());
        slots
    }

    fn add(&self, callback: Callback) -> u32 {
        (match callback {
            Callback::Method(it) => it as usize,
            Callback::Service(it) => it as usize,
            Callback::Native(it) => it as usize,
            Callback::Arithmetic(it) => it as usize,
        }) as u32
    }

    unsafe fn call(&self, slot: u32, fuel: i32, image: u32, [a, b, c]: [u32; 3]) -> i64 {
        type Method = extern "C-unwind" fn(i32, u32, u32, u32, u32) -> i64;
        // SAFETY: the slot's function has this type.
        let method = unsafe { std::mem::transmute::<usize, Method>(slot as usize) };
        method(fuel, image, a, b, c)
    }

    fn load(&self, module: &[u8], _slots: &[u32]) -> bool {
        WebAssembly::Module::new(&Uint8Array::from(module))
            .and_then(|module| WebAssembly::Instance::new(&module, &self.imports))
            .inspect_err(console::error_1)
            .is_ok()
    }

    fn clear(&self, slot: u32) {
        self.table
            .set(slot, JsValue::NULL.unchecked_ref())
            .unwrap_throw();
    }
}
