//! Puts the runtime's packs into the program, so that it works wherever it is copied to.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const BUILD_RUNTIME: &str = "set -euo pipefail
    source scripts/lib/toolchain.sh
    source scripts/lib/runtime.sh
    build_runtime";

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    let mut entries = Vec::new();
    for entry in fs::read_dir(runtime_folder(&out)?)? {
        let path = entry?.path();
        if let Some(name) = path
            .file_name()
            .and_then(|it| it.to_str()?.strip_suffix(".zip"))
        {
            entries.push(format!("({name:?}, include_bytes!({path:?})),"));
        }
    }
    entries.sort();
    fs::write(out.join("packs.rs"), format!("&[{}]", entries.concat()))
}

/// The scripts keep `public/runtime` up to date. `cargo install` starts from a bare checkout, which has none.
fn runtime_folder(out: &Path) -> io::Result<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let watch = |path| println!("cargo::rerun-if-changed={}", root.join(path).display());
    if root.join("public/runtime/core.zip").exists() {
        watch("public/runtime");
        return Ok(root.join("public/runtime"));
    }
    for input in [
        "crates/jvm/java",
        "crates/javac/java",
        "crates/runner/java",
        "scripts/lib",
    ] {
        watch(input);
    }
    let folder = out.join("runtime");
    let status = Command::new("bash")
        .args(["-c", BUILD_RUNTIME])
        .current_dir(&root)
        .env("JARLAB_RUNTIME", &folder)
        .stdout(io::stderr())
        .status();
    if !status.is_ok_and(|status| status.success()) {
        println!(
            "cargo::error=The Java class library could not be packed. That needs bash, and either micromamba or JDK 25 with Maven."
        );
        std::process::exit(1);
    }
    Ok(folder)
}
