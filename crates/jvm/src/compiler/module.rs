//! Puts functions together as a module that enters them in the machine's table.

use std::mem::offset_of;

use wasm_encoder::{
    BlockType, BranchHint, BranchHints, CodeSection, ConstExpr, ElementSection, Elements, Function,
    FunctionSection, ImportSection, MemArg, MemArgTarget, MemoryType, Module, RefType, TableType,
    TypeSection, ValType,
};

use super::Compiler;
use super::context::{ANSWER_SPREAD, ANSWERS, Answer};
use super::services::Service;

/// The types of what every module imports.
pub const MEMORY_TYPE: MemoryType = MemoryType {
    minimum: 0,
    maximum: None,
    memory64: false,
    shared: false,
    page_size_log2: None,
};
pub const TABLE_TYPE: TableType = TableType {
    element_type: RefType::FUNCREF,
    table64: false,
    minimum: 0,
    maximum: None,
    shared: false,
};

/// The module's types, in their order.
#[derive(Clone, Copy)]
pub(super) enum Signature {
    Function,
    Service,
    Native,
    Remainder,
}

/// Every module's first function answers a question about a class, from the cache if it can.
pub(super) const ASK: u32 = 0;

pub(super) struct Body {
    pub function: Function,
    /// The offsets of the `if`s that are seldom true.
    pub unlikely: Vec<u32>,
}

pub(super) fn index_of(position: usize) -> u32 {
    ASK + 1 + position as u32
}

pub(super) fn at(offset: u32) -> MemArg {
    MemArg {
        offset: offset.into(),
        align: 0,
        target: MemArgTarget::Memory(0),
        ordering: None,
    }
}

/// Each body comes with its slot.
pub(super) fn assemble(compiler: &Compiler, bodies: &[(u32, Body)]) -> Vec<u8> {
    use ValType::{F64, I32, I64};
    let mut types = TypeSection::new();
    types.ty().function([I32; 5], [I64]);
    types.ty().function([I32; 2], [I32]);
    types.ty().function([I32; 2], [I64]);
    types.ty().function([F64; 2], [F64]);

    let mut imports = ImportSection::new();
    imports.import("jvm", "memory", MEMORY_TYPE);
    imports.import("jvm", "table", TABLE_TYPE);

    let (mut functions, mut code) = (FunctionSection::new(), CodeSection::new());
    let (mut elements, mut hints) = (ElementSection::new(), BranchHints::new());
    functions.function(Signature::Service as u32);
    code.function(&ask(compiler));
    for (position, (slot, body)) in bodies.iter().enumerate() {
        let index = index_of(position);
        functions.function(Signature::Function as u32);
        code.function(&body.function);
        let slot = ConstExpr::i32_const(*slot as i32);
        elements.active(None, &slot, Elements::Functions([index][..].into()));
        let unlikely = body.unlikely.iter().map(|&offset| BranchHint {
            branch_func_offset: offset,
            branch_hint_value: 0,
        });
        hints.function_hints(index, unlikely);
    }

    let mut module = Module::new();
    module.section(&types).section(&imports).section(&functions);
    module.section(&elements).section(&hints).section(&code);
    module.finish()
}

fn ask(compiler: &Compiler) -> Function {
    let answers = compiler.address_of(&compiler.context.answers);
    let [class, question, answer] = [0, 1, 2];
    let field = |offset: usize| at(answers + offset as u32);
    let mut function = Function::new([(1, ValType::I32)]);
    let mut code = function.instructions();
    code.local_get(class).i32_const(ANSWER_SPREAD as i32);
    code.i32_mul().local_get(question).i32_xor();
    code.i32_const(ANSWERS as i32 - 1).i32_and();
    code.i32_const(size_of::<Answer>() as i32).i32_mul();
    code.local_tee(answer);
    code.i32_load(field(offset_of!(Answer, class)));
    code.local_get(class).i32_xor().local_get(answer);
    code.i32_load(field(offset_of!(Answer, question)));
    code.local_get(question).i32_xor().i32_or();
    code.if_(BlockType::Empty);
    code.local_get(class).local_get(question);
    code.i32_const(compiler.host.callbacks.service(Service::Answer) as i32);
    code.call_indirect(0, Signature::Service as u32).return_();
    code.end().local_get(answer);
    code.i32_load(field(offset_of!(Answer, value))).end();
    function
}
