//! Whatever the bytes, both readers of class files give a result or an error.

#![no_main]

use bytes::Bytes;
use jarlab_program::bytecode::authorship::Authorship;
use jarlab_program::bytecode::{ClassDefinition, Code, Constant, basic_blocks, disassemble};
use jarlab_program::classfile::{ClassFile, Damage, signature};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = read_as_view(bytes);
    let _ = read_as_definition(&Bytes::copy_from_slice(bytes));
});

/// As the extraction of dependencies does.
fn read_as_view(bytes: &[u8]) -> Result<(), Damage> {
    let file = ClassFile::parse(bytes)?;
    let _ = (
        file.superclass(),
        file.interfaces().count(),
        file.is_synthetic(),
    );
    let _ = (
        file.nesting(),
        file.bootstrap_methods(),
        file.type_constants().count(),
    );
    file.decode(&file.attributes()).for_each(drop);
    for member in file.members() {
        let member = member?;
        let generic = file
            .signature(&member.attributes)
            .unwrap_or(member.descriptor);
        signature::for_each_class(generic, |_| {});
        signature::MethodType::parse(generic);
        file.decode(&member.attributes).for_each(drop);
        if let Some(code) = file.code(&member.attributes)? {
            file.decode(&code.attributes()).for_each(drop);
            file.line(&code, 0);
            code.for_each_operation(|_, _, index| file.constant(index).map(drop))?;
        }
    }
    Ok(())
}

/// As the machine, coverage and the catalogue of mutants do.
fn read_as_definition(bytes: &Bytes) -> Result<(), Damage> {
    let class = ClassDefinition::parse(bytes)?;
    let _ = (
        class.source_file(),
        class.nesting(),
        class.record_components(),
    );
    class.annotations(&class.attributes);
    for constant in class.pool.iter() {
        if let Constant::Dynamic { bootstrap, .. } = constant {
            let _ = class.bootstrap(*bootstrap);
        }
    }
    for method in &class.methods {
        let _ = (
            class.annotations(&method.attributes),
            class.local_variables(method),
        );
        let Ok(Some(body)) = class.body(method) else {
            continue;
        };
        basic_blocks(&body);
        for instruction in &body.instructions {
            disassemble(instruction, &body, &class.pool);
        }
        if let Some(code) = Code::of(&class, body) {
            Authorship::of(&class, method, &code).branches(&code);
        }
    }
    class.write(bytes, &|_| false).map(drop)
}
