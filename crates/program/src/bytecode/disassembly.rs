//! Words for an instruction, for readers who know Java better than its opcodes.

use super::descriptor::{of_class, short_signature, simple_name};
use super::{Body, Comparands, Constant, Instruction, Pool, Shuffle};

/// Jumps name their targets by offset.
pub fn disassemble(instruction: &Instruction, body: &Body, pool: &Pool) -> String {
    use Instruction as I;

    let at = |target: &u32| body.offsets.get(*target as usize).copied().unwrap_or(0);
    let named = |index: &u16| constant(pool, *index);
    match instruction {
        I::Nop => "do nothing".to_owned(),
        I::Null => "push null".to_owned(),
        I::Int(value) => format!("push {value}"),
        I::Long(value) => format!("push {value}L"),
        I::Float(value) => format!("push {value:?}f"),
        I::Double(value) => format!("push {value:?}"),
        I::Constant(index) => format!("push {}", named(index)),
        I::Load(_, local) => format!("load local {local}"),
        I::Store(_, local) => format!("store local {local}"),
        I::Increment(local, by) => format!("local {local} += {by}"),
        I::LoadElement(element) => format!("load {} element", element.keyword()),
        I::StoreElement(element) => format!("store {} element", element.keyword()),
        I::Shuffle(Shuffle::Pop(_)) => "discard".to_owned(),
        I::Shuffle(Shuffle::Duplicate { .. }) => "duplicate".to_owned(),
        I::Shuffle(Shuffle::Swap) => "swap".to_owned(),
        I::Arithmetic(operator, operands) => {
            format!("{0} {1} {0}", operands.keyword(), operator.sign())
        }
        I::Negate(operand) => format!("negate {}", operand.keyword()),
        I::Convert(from, to) => format!("{} to {}", from.keyword(), to.keyword()),
        I::Compare(operands, _) => format!("compare {}s", operands.keyword()),
        I::If(condition, comparands, target) => {
            let sign = condition.sign();
            let (left, right) = match comparands {
                Comparands::IntAndZero => ("int", "0"),
                Comparands::Ints => ("int", "int"),
                Comparands::ReferenceAndNull => ("object", "null"),
                Comparands::References => ("object", "object"),
            };
            format!("if {left} {sign} {right} go to {}", at(target))
        }
        I::Goto(target) => format!("go to {}", at(target)),
        I::Jsr(target) => format!("run the subroutine at {}", at(target)),
        I::Ret(_) => "leave the subroutine".to_owned(),
        I::Switch { cases, default } => {
            let cases = cases.iter().filter(|case| case.1 != *default);
            let cases: String = cases
                .map(|(key, to)| format!("{key}: {}, ", at(to)))
                .collect();
            format!("switch {cases}default: {}", at(default))
        }
        I::Return(result) if result.slots() == 0 => "return".to_owned(),
        I::Return(result) => format!("return {}", result.keyword()),
        I::GetStatic(index) | I::GetField(index) => format!("read {}", named(index)),
        I::PutStatic(index) | I::PutField(index) => format!("write {}", named(index)),
        I::Invoke(_, index) => format!("call {}", named(index)),
        I::InvokeDynamic(index) => format!("call dynamically {}", named(index)),
        I::New(index) => format!("new {}", named(index)),
        I::NewPrimitiveArray(element) => format!("new {}[]", element.keyword()),
        I::NewArray(index) => format!("new {}[]", named(index)),
        I::NewMultiArray(index, _) => format!("new {}", named(index)),
        I::Length => "array length".to_owned(),
        I::Throw => "throw".to_owned(),
        I::Cast(index) => format!("cast to {}", named(index)),
        I::InstanceOf(index) => format!("instanceof {}", named(index)),
        I::MonitorEnter => "lock".to_owned(),
        I::MonitorExit => "unlock".to_owned(),
    }
}

fn constant(pool: &Pool, index: u16) -> String {
    let member = |name: &str, descriptor: &str| match descriptor.starts_with('(') {
        true => short_signature(name, descriptor),
        false => name.to_owned(),
    };
    match pool.get(index) {
        Constant::Int(value) => value.to_string(),
        Constant::Long(value) => format!("{value}L"),
        Constant::Float(value) => format!("{value:?}f"),
        Constant::Double(value) => format!("{value:?}"),
        Constant::String(text) => format!("{:?}", pool.text(*text).unwrap_or_default()),
        Constant::Class(name) => simple_name(&of_class(name)),
        Constant::Member(it) | Constant::MethodHandle(_, it) => {
            let owner = simple_name(&of_class(&it.owner));
            format!("{owner}.{}", member(&it.name, &it.descriptor))
        }
        Constant::Dynamic {
            name, descriptor, ..
        } => member(name, descriptor),
        Constant::MethodType(descriptor) => short_signature("", descriptor),
        _ => format!("constant {index}"),
    }
}
