//! Checks that translations keep to what the interpreter relies on. For the fuzz targets in `tests/fuzz`, and their findings.

use std::rc::Rc;

use jarlab_program::bytecode::{
    ClassDefinition, Constant, MemberDefinition, MemberReference, flags,
};

use super::{Extras, Holding, Substitute, Translation, Variable, translate};
use crate::classes::{Classes, Method, ResolvedClass};
use crate::code::{Heat, Op, Reg};
use crate::probes::{ClassProbes, MethodProbes};

/// Translates each method, plainly and with probes, hooks and detours. Gives the number that are accepted.
///
/// # Panics
/// If an op could take the interpreter outside its frame or its routine.
pub fn audit_translation(definition: ClassDefinition) -> usize {
    let probes = Vec::from_iter(
        definition
            .methods
            .iter()
            .map(|it| probes_for(&definition, it)),
    );
    let probes = ClassProbes {
        methods: probes,
        misplaced_hooks: Vec::new(),
    };
    let (definition, mut classes) = (Rc::new(definition), Classes::default());
    let [plain, probed] = [None, Some(probes.into())].map(|probes| {
        let resolved_class = ResolvedClass {
            definition: definition.clone(),
            probes,
            ..ResolvedClass::default()
        };
        classes.add(resolved_class).ok()
    });
    let Some((plain, probed)) = plain.zip(probed) else {
        return 0;
    };
    let is_accepted = |&index: &usize| {
        let [plain, probed] = [plain, probed].map(|it| classes.method(classes[it].method(index)));
        if audit_method(&classes, &probed, None) {
            let instructions = definition
                .body(&probed)
                .ok()
                .flatten()
                .unwrap_or_default()
                .instructions;
            for (instruction, at) in instructions
                .into_iter()
                .zip(0..)
                .step_by(HOOK_SPACING)
                .take(4)
            {
                let (with, class) = ([instruction].into(), probed.class.clone());
                audit_method(&classes, &probed, Some(&Substitute { at, with, class }));
            }
        }
        audit_method(&classes, &plain, None)
    };
    (0..definition.methods.len()).filter(is_accepted).count()
}

const HOOK_SPACING: usize = 3;

fn probes_for(class: &ClassDefinition, method: &MemberDefinition) -> Option<MethodProbes> {
    let body = class.body(method).ok()??;
    let every = |nth| {
        (0..body.instructions.len() as u32)
            .step_by(nth)
            .map(|at| (at, 0))
    };
    let ways = body
        .instructions
        .iter()
        .zip(0..)
        .flat_map(|(instruction, at)| {
            let targets = instruction.targets().map(Some).chain([None]);
            targets.map(move |target| ((at, target), 0))
        });
    Some(MethodProbes {
        entry: Some(0),
        blocks: every(5).collect(),
        branches: ways.collect(),
        hooks: every(HOOK_SPACING).collect(),
        ..MethodProbes::default()
    })
}

/// Returns false if the translator refuses the method.
fn audit_method(classes: &Classes, method: &Method, substitute: Option<&Substitute>) -> bool {
    let with_maps = |maps| {
        let extras = Extras {
            fast_path: None,
            replacement: None,
            maps,
            heat: Heat::default(),
        };
        translate(method, &classes.known, extras, substitute).ok()
    };
    let Some(translation) = with_maps(None) else {
        return false;
    };
    audit_ops(&translation, substitute.is_some());
    let frame_size = translation.shape.frame_size;
    for holding in [Holding::References, Holding::Numbers, Holding::Variables] {
        let maps = with_maps(Some(holding)).expect("maps refuse nothing").maps;
        assert_eq!(maps.len(), translation.ops.len());
        let register = |&number: &Reg| match holding {
            Holding::Variables => Variable::from_map(number).register,
            _ => number,
        };
        assert!(
            maps.iter().flatten().all(|it| register(it) < frame_size),
            "{maps:?}"
        );
    }
    true
}

fn audit_ops(
    Translation {
        ops,
        shape,
        ops_before,
        ..
    }: &Translation,
    is_detour: bool,
) {
    assert_eq!(shape.origins.len(), ops.len());
    assert!(shape.stack_base < shape.frame_size);
    assert!(
        is_detour
            || shape
                .catches
                .iter()
                .all(|it| (it.target as usize) < ops.len())
    );
    for (mut op, at) in ops.iter().copied().zip(0..) {
        let reach = -i64::from(*ops_before)..ops.len() as i64;
        assert!(
            op.jump_mut()
                .is_none_or(|by| reach.contains(&(at + i64::from(*by)))),
            "{op:?} at {at}"
        );
        assert!(
            registers_of(op).iter().all(|&it| it < shape.frame_size),
            "{op:?} in {}",
            shape.frame_size
        );
        if let Op::TableSwitch { count, .. } | Op::LookupSwitch { count, .. } = op {
            let cases = &ops[at as usize + 1..][..=count as usize];
            assert!(cases.iter().all(|it| matches!(it, Op::Case { .. })));
        }
    }
    use Op::*;
    let last = ops.last().expect("a routine has ops");
    let stops = matches!(
        last,
        Goto { .. }
            | Loop { .. }
            | Case { .. }
            | Throw { .. }
            | ReturnVoid
            | Return { .. }
            | ReturnWide { .. }
    );
    assert!(stops, "{last:?} is last");
}

/// The registers used, for the ops that the translator emits. The linker makes the others from these.
#[rustfmt::skip]
fn registers_of(op: Op) -> Vec<Reg> {
    use Op::*;
    match op {
        Nop | Goto { .. } | Loop { .. } | Case { .. } | ReturnVoid | Enter(_) | Probe { .. } => vec![],
        Const { to: it, .. } | ConstWide { to: it, .. } | TableSwitch { key: it, .. } | LookupSwitch { key: it, .. }
        | MonitorEnter { object: it } | MonitorExit { object: it } | Throw { exception: it }
        | Return { from: it } | ReturnWide { from: it } => vec![it],
        Move(it) | MoveWide(it) | Length(it) | NegateInt(it) | NegateLong(it) | NegateFloat(it) | NegateDouble(it)
        | IntToLong(it) | IntToFloat(it) | IntToDouble(it) | IntToByte(it) | IntToChar(it) | IntToShort(it)
        | LongToInt(it) | LongToFloat(it) | LongToDouble(it) | FloatToInt(it) | FloatToLong(it) | FloatToDouble(it)
        | DoubleToInt(it) | DoubleToLong(it) | DoubleToFloat(it) => vec![it.to, it.from],
        MoveTwo(first, second) => vec![first.to, first.from, second.to, second.from],
        AddInt(it) | SubtractInt(it) | MultiplyInt(it) | DivideInt(it) | RemainderInt(it) | ShiftLeftInt(it)
        | ShiftRightInt(it) | ShiftUnsignedInt(it) | AndInt(it) | OrInt(it) | XorInt(it)
        | AddLong(it) | SubtractLong(it) | MultiplyLong(it) | DivideLong(it) | RemainderLong(it) | ShiftLeftLong(it)
        | ShiftRightLong(it) | ShiftUnsignedLong(it) | AndLong(it) | OrLong(it) | XorLong(it)
        | AddFloat(it) | SubtractFloat(it) | MultiplyFloat(it) | DivideFloat(it) | RemainderFloat(it)
        | AddDouble(it) | SubtractDouble(it) | MultiplyDouble(it) | DivideDouble(it) | RemainderDouble(it)
        | CompareLong(it) | CompareFloat(it, _) | CompareDouble(it, _) => vec![it.to, it.left, it.right],
        AddConst(it) | MultiplyConst(it) | ShiftLeftConst(it) | ShiftRightConst(it) | ShiftUnsignedConst(it)
        | AndConst(it) | OrConst(it) | XorConst(it) => vec![it.to, it.left],
        IfEqual(it) | IfNotEqual(it) | IfLess(it) | IfNotLess(it)
        | IfLongEqual(it) | IfLongNotEqual(it) | IfLongLess(it) | IfLongNotLess(it) => vec![it.left, it.right],
        IfEqualConst(it) | IfNotEqualConst(it) | IfLessConst(it) | IfNotLessConst(it)
        | IfGreaterConst(it) | IfNotGreaterConst(it) => vec![it.left],
        LoadByte(it) | LoadChar(it) | LoadShort(it) | Load(it) | LoadWide(it)
        | StoreByte(it) | StoreShort(it) | Store(it) | StoreWide(it) | StoreReference(it) => vec![it.value, it.array, it.index],
        NewArray { to, length, .. } => vec![to, length],
        Hook { top, under, .. } => vec![top, under],
        Link(site) => vec![site.value, site.operand],
        other => panic!("the audit does not know {other:?}"),
    }
}

/// A class with one method of this code, and a constant of each kind from index 1 on.
///
/// `shape` chooses the method's descriptor and flags. `sizes` are those of its stack and its variables. A handler is a
/// start, an end and a target.
pub fn class_around(
    shape: u8,
    sizes: [u16; 2],
    code: &[u8],
    handlers: &[[u8; 3]],
) -> ClassDefinition {
    const FIELDS: [&str; 4] = ["I", "J", "LA;", "V"];
    const METHODS: [&str; 4] = ["()V", "(I)I", "(JLA;)J", "(LA;D)LA;"];

    let mut class = ClassDefinition::default();
    for descriptor in FIELDS.into_iter().chain(METHODS) {
        class.pool.add(Constant::Member(MemberReference {
            owner: "A".into(),
            name: "a".into(),
            descriptor: descriptor.into(),
        }));
        class.pool.add(Constant::Dynamic {
            bootstrap: 0,
            name: "a".into(),
            descriptor: descriptor.into(),
        });
    }
    for constant in [
        Constant::Class("A".into()),
        Constant::Int(1),
        Constant::Long(1),
    ] {
        class.pool.add(constant);
    }
    let words = |words: &[u16]| Vec::from_iter(words.iter().flat_map(|it| it.to_be_bytes()));
    let mut content = [&words(&sizes), &(code.len() as u32).to_be_bytes()[..], code].concat();
    content.extend(words(&[handlers.len() as u16]));
    for &[start, end, target] in handlers {
        content.extend(words(&[start.into(), end.into(), target.into(), 0]));
    }
    content.extend(words(&[0]));
    let mut method = MemberDefinition {
        flags: u16::from(shape) & (flags::STATIC | flags::SYNCHRONIZED),
        name: "a".into(),
        descriptor: METHODS[usize::from(shape) % METHODS.len()].into(),
        ..MemberDefinition::default()
    };
    method.attributes.set("Code", content);
    class.methods.push(method);
    class
}

#[cfg(test)]
mod tests {
    use super::*;

    const ICONST_0: u8 = 3;
    const ASTORE_0: u8 = 75;
    const POP: u8 = 87;
    const JSR: u8 = 168;
    const RET: u8 = 169;
    const RETURN: u8 = 177;

    fn is_accepted(sizes: [u16; 2], code: &[u8], handlers: &[[u8; 3]]) -> bool {
        audit_translation(class_around(flags::STATIC as u8, sizes, code, handlers)) == 1
    }

    #[test]
    fn code_that_would_leave_its_frame_or_its_routine_is_refused() {
        assert!(is_accepted([1, 0], &[ICONST_0, POP, RETURN], &[]));
        assert!(!is_accepted([1, 0], &[ICONST_0, POP], &[]));
        assert!(!is_accepted([1, 0], &[POP, RETURN], &[]));
        assert!(!is_accepted([0, 0], &[ICONST_0, ICONST_0, RETURN], &[]));
        assert!(!is_accepted([u16::MAX, 1], &[RETURN], &[]));
    }

    #[test]
    fn subroutines_do_not_multiply_handlers_without_bound() {
        // Each calls the next one twice, so the last is copied for every path.
        let nested = |depth| {
            let subroutines = [ASTORE_0, JSR, 0, 8, JSR, 0, 5, RET, 0].repeat(depth);
            [&[JSR, 0, 4, RETURN], &subroutines[..], &[ASTORE_0, RET, 0]].concat()
        };
        assert!(is_accepted([1, 1], &nested(2), &[]));
        assert!(!is_accepted([1, 1], &nested(12), &[[0, 0, 0]; 60_000]));
    }
}
