//! Names the revision of the machine: a hash of every source that can change what a run finds, or how the cache holds it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

/// From the root of the repository.
const SOURCES: [&str; 16] = [
    "Cargo.lock",
    "crates/builds/src",
    "crates/engine/src/compiling.rs",
    "crates/engine/src/mutating/mod.rs",
    "crates/engine/src/testing",
    "crates/javac",
    "crates/jvm/java",
    "crates/jvm/src",
    "crates/mutation/src",
    "crates/program/src",
    "crates/runner/java",
    "crates/runner/src",
    "crates/store/src/cache",
    "rust-toolchain.toml",
    "scripts/lib/runtime.sh",
    // It pins the JDK whose class library the tests run on.
    "scripts/lib/toolchain.sh",
];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for source in SOURCES {
        let path = Path::new("../..").join(source);
        println!("cargo::rerun-if-changed={}", path.display());
        hash_tree(&path, &mut hasher)?;
    }
    println!("cargo::rustc-env=JARLAB_REVISION={:016x}", hasher.finish());
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    path.hash(hasher);
    if !path.is_dir() {
        return fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|it| hash_tree(it, hasher))
}
