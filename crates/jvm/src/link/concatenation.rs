//! `StringConcatFactory`'s call sites, as calls of `StringBuilder.append`.

use jarlab_program::bytecode::descriptor::MethodDescriptor;
use jarlab_program::bytecode::{ClassDefinition, Constant, Dispatch, Instruction, Type, flags};
use jarlab_program::classfile::Damage;

use super::assembler::{Assembler, CallSite, loads};

const BUILDER: &str = "java/lang/StringBuilder";
const STRING: &str = "Ljava/lang/String;";

/// The marks in a recipe for the next argument and the next constant.
const ARGUMENT: u16 = 1;
const CONSTANT: u16 = 2;

/// Room for the values, beyond the recipe's own text.
const EXPECTED_VALUE_LENGTH: usize = 12;

/// Compilers pass only strings as constants.
pub(super) fn is_simple(site: &CallSite) -> bool {
    site.arguments
        .iter()
        .all(|it| matches!(it, Constant::String(_)))
}

pub(super) fn class(site: &CallSite) -> Result<ClassDefinition, Damage> {
    let mut texts = site.arguments.iter().map(|constant| match constant {
        Constant::String(text) => site.host.pool.units(*text),
        _ => Err(Damage::Malformed),
    });
    let recipe = texts.next().ok_or(Damage::Malformed)??;
    let descriptor = MethodDescriptor::parse(site.descriptor)?;
    let mut arguments = descriptor.parameters.iter().zip(loads(&descriptor, 0));

    let mut code = Assembler::new(format!("{}$$StringConcat", site.host.name));
    code.instantiate(BUILDER);
    code.emit([Instruction::Int(
        (recipe.len() + EXPECTED_VALUE_LENGTH * descriptor.parameters.len()) as i32,
    )]);
    code.invoke(Dispatch::Special, BUILDER, "<init>", "(I)V");
    let mut literal = Vec::new();
    for unit in recipe {
        match unit {
            ARGUMENT => {
                append_text(&mut code, std::mem::take(&mut literal));
                let (&parameter, load) = arguments.next().ok_or(Damage::Malformed)?;
                code.emit([load]);
                append(
                    &mut code,
                    match Type::of(parameter) {
                        Type::Byte | Type::Short => "I",
                        _ if parameter == STRING => STRING,
                        value => value.descriptor(),
                    },
                );
            }
            CONSTANT => literal.extend(texts.next().ok_or(Damage::Malformed)??),
            _ => literal.push(unit),
        }
    }
    append_text(&mut code, literal);
    code.invoke(
        Dispatch::Virtual,
        BUILDER,
        "toString",
        &format!("(){STRING}"),
    );
    code.finish_method(flags::STATIC, "concat", site.descriptor, 4)?;
    Ok(code.class)
}

fn append_text(code: &mut Assembler, units: Vec<u16>) {
    if !units.is_empty() {
        code.push_text(Constant::Units(units.into()));
        append(code, STRING);
    }
}

fn append(code: &mut Assembler, parameter: &str) {
    code.invoke(
        Dispatch::Virtual,
        BUILDER,
        "append",
        &format!("({parameter})L{BUILDER};"),
    );
}
