//! Puts the packs of `public/runtime` into the program, so that it works wherever it is copied to.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../public/runtime");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut entries = Vec::new();
    for entry in fs::read_dir(&folder).into_iter().flatten() {
        let path = entry?.path();
        if let Some(name) = path
            .file_name()
            .and_then(|it| it.to_str()?.strip_suffix(".zip"))
        {
            entries.push(format!("({name:?}, include_bytes!({path:?})),"));
        }
    }
    entries.sort();
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(
        Path::new(&out).join("packs.rs"),
        format!("&[{}]", entries.concat()),
    )
}
