//! Whatever class file the translator accepts, its ops keep to what the interpreter relies on.

#![no_main]

use bytes::Bytes;
use jarlab_program::bytecode::ClassDefinition;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(class) = ClassDefinition::parse(&Bytes::copy_from_slice(bytes)) {
        jarlab_jvm::audit_translation(class);
    }
});
