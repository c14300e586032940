//! The same as `translator`, with the input as one method's `Code` attribute, so that every change is to its code.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [shape, stack, locals, handlers, rest @ ..] = input {
        let (handlers, code) = rest.split_at(rest.len().min(3 * usize::from(handlers % 4)));
        let handlers = handlers.as_chunks().0;
        // Sizes near both ends of their range.
        let size = |byte: u8| {
            if byte < 0xF0 {
                u16::from(byte % 16)
            } else {
                0xFF00 | u16::from(byte)
            }
        };
        let class = jarlab_jvm::class_around(*shape, [size(*stack), size(*locals)], code, handlers);
        jarlab_jvm::audit_translation(class);
    }
});
