//! The Web Worker around a [`Tester`].

#[cfg(target_arch = "wasm32")]
mod allocator;
mod code_runtime;

use jarlab_engine::testing::Packs;
use jarlab_web::serving::{seconds, serve};
use jarlab_worker::Tester;
use wasm_bindgen::UnwrapThrowExt;

fn main() {
    code_runtime::install_compiler().unwrap_throw();
    serve(Tester::new(seconds, Packs::default()));
}
