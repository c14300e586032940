//! The Java class library and JUnit, which `build.rs` puts into the program.

use anyhow::{Result, bail};
use jarlab_engine::testing::Packs;

static PACKS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

pub fn packs() -> Result<Packs> {
    if PACKS.is_empty() {
        bail!("this program was built without the Java class library; build it with scripts/build");
    }
    let mut packs = Packs::default();
    for &(name, bytes) in PACKS {
        packs.insert(name, bytes.into());
    }
    Ok(packs)
}
