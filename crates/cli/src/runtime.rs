//! The Java class library and JUnit, which `build.rs` puts into the program.

use jarlab_engine::testing::Packs;

static PACKS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

pub fn packs() -> Packs {
    let mut packs = Packs::default();
    for &(name, bytes) in PACKS {
        packs.insert(name, bytes.into());
    }
    packs
}
