//! Lets the virtual machine add the code that it compiles to this worker's own WebAssembly instance.

use std::ops::Range;

use jarlab_jvm::{FunctionTable, Tiering, compile_hot_code};
use js_sys::{Object, Reflect, Uint8Array, WebAssembly};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, UrlSearchParams, console};

struct OwnTable {
    table: WebAssembly::Table,
    imports: Object,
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
    let (table, shared, imports) = (wasm_bindgen::function_table(), Object::new(), Object::new());
    Reflect::set(&shared, &"memory".into(), &wasm_bindgen::memory())?;
    Reflect::set(&shared, &"table".into(), &table)?;
    Reflect::set(&imports, &"jvm".into(), &shared)?;
    let table = table.unchecked_into();
    #[allow(unsafe_code)]
    // SAFETY: the table and the memory are those of the instance that runs this.
    unsafe {
        compile_hot_code(Box::new(OwnTable { table, imports }), tiering);
    }
    Ok(())
}

impl FunctionTable for OwnTable {
    fn grow(&self, count: u32) -> Range<u32> {
        let first = self.table.grow(count);
        first.map_or(0..0, |first| first..first + count)
    }

    fn load(&self, module: &[u8]) -> bool {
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
