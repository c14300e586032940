fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        // Compiled Java goes into the tester's table.
        println!("cargo::rustc-link-arg-bin=tester=--growable-table");
        // Stripping would also remove the list of WebAssembly features, which wasm-bindgen reads.
        println!("cargo::rustc-link-arg-bins=--keep-section=target_features");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
