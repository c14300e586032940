//! JSI: makes a private field static. Its initialiser then runs once, among those of the class.

use jarlab_program::bytecode::{Instruction as I, MemberDefinition, flags};

use super::constructor_entries;
use super::initialiser::{self, Statement};
use crate::Operator;
use crate::catalogue::code::{Access, ClassCode, MethodCode, Reference, Scope};
use crate::catalogue::edit::{Change, Edit, EditPlace, Surgery};
use crate::catalogue::filters::throwables::checked_throws;
use crate::catalogue::signature;
use crate::catalogue::source::Spelling;

/// Before it, an inner class may have no static field.
const JAVA_16: u16 = 60;

pub fn edit(code: &ClassCode, index: usize, references: &[Reference]) -> Option<Edit> {
    let (class, field) = (code.class, &code.class.fields[index]);
    // An enum's constructor may not use a static field, and a record's fields are its components.
    if field.flags & (flags::PRIVATE | flags::STATIC) != flags::PRIVATE
        || class.has(flags::ENUM)
        || class.is_record()
        || class.is_inner() && class.major_version < JAVA_16
        || signature::has_variables(&class.signature(field))
    {
        return None;
    }
    let statements = initialiser::statements(code, index)?;
    let initialiser = match statements.first() {
        Some(statement) => Some(moved_initialiser(code, index, statement)?),
        None if field.has(flags::FINAL) => return None,
        None => None,
    };
    let is_constant = |value: &[I]| {
        matches!(
            value,
            [I::Null | I::Int(_) | I::Long(_) | I::Float(_) | I::Double(_) | I::Constant(_)]
        )
    };
    let is_computed = initialiser.as_ref().is_some_and(|it| !is_constant(&it.0));
    let mut others = code.classes.nest(class).filter(|it| it.name != class.name);
    let is_used_elsewhere = others.any(|it| it.mentions(&class.name, field));
    let mut sites = uses(code, field, Access::Read);
    let writes = uses(code, field, Access::Write);
    let may_vary = is_computed || writes.len() > statements.len();
    if !is_used_elsewhere && (sites.is_empty() || !may_vary) {
        return None;
    }
    if is_used_elsewhere || is_computed {
        sites.extend(constructor_entries(code));
    }
    if is_computed {
        // Without a static initialiser to watch, any static method may be what initialises the class.
        let own = static_initialiser(code).map(|it| it.0);
        let statics = code.methods().filter(|it| it.1.is_static()).map(|it| it.0);
        let initialising = statics.filter(|&it| own.is_none_or(|own| own == it));
        sites.extend(initialising.map(|it| (it, 0)));
    }
    // A write to a field of null no longer throws. A constructor writes to `this`.
    let is_in_constructor = |method: usize| &*class.methods[method].name == "<init>";
    sites.extend(writes.into_iter().filter(|it| !is_in_constructor(it.0)));
    sites.sort_unstable();
    sites.dedup();

    let first_use = references
        .iter()
        .find(|it| it.member.owner == class.name && it.member.name == field.name);
    let at_constructor = || {
        Some(EditPlace::at(
            code,
            Scope::Initialisers,
            *constructor_entries(code).first()?,
        ))
    };
    let place = EditPlace {
        scope: Scope::Initialisers,
        ..first_use
            .map(EditPlace::of_reference)
            .or_else(at_constructor)?
    };
    let spelling = Spelling::Field(field.name.clone(), initialiser.is_some());
    let change = Change::Rebuild {
        sites,
        splices: initialiser::removal(&statements),
        surgery: Some(Surgery::MakeStatic {
            field: index,
            initialiser,
        }),
    };
    Some(Edit {
        shows_once_loaded: is_computed && static_initialiser(code).is_none(),
        ..Edit::new(
            Operator::Jsi,
            place,
            [&field.name, "made static"],
            change,
            spelling,
        )
    })
}

/// In the class's own methods, accessors included.
fn uses(code: &ClassCode, field: &MemberDefinition, access: Access) -> Vec<(usize, u32)> {
    let is_it = |body: &MethodCode, at: u32| {
        matches!(body.instruction(at), I::GetField(_) | I::PutField(_))
            && body.use_at(at).is_some_and(|it| {
                it.access == access
                    && it.member.owner == code.class.name
                    && it.member.name == field.name
            })
    };
    let in_methods = code.methods().flat_map(|(method, _, body)| {
        (0..body.len())
            .filter(move |&at| is_it(body, at))
            .map(move |at| (method, at))
    });
    in_methods.collect()
}

fn static_initialiser<'a>(code: &'a ClassCode) -> Option<(usize, &'a MethodCode)> {
    let found = code.methods().find(|it| &*it.1.name == "<clinit>");
    found.map(|(index, _, body)| (index, body))
}

/// The initialiser's instructions and their place in `<clinit>`, if it can stand in a static context.
fn moved_initialiser(
    code: &ClassCode,
    field: usize,
    (method, range): &Statement,
) -> Option<(Vec<I>, u32)> {
    let (class, body) = (code.class, code.method(*method));
    let value = initialiser::value(body, range, false);
    let is_later_static = |at: u32| {
        let read = body
            .use_at(at)
            .filter(|it| it.access == Access::Read && it.member.owner == class.name);
        read.is_some_and(|it| {
            class.fields[field..]
                .iter()
                .any(|later| later.name == it.member.name)
        })
    };
    // Erasure hides whether it names a type variable of the class.
    let may_name_type = |it: &I| {
        matches!(
            it,
            I::New(_) | I::Cast(_) | I::Invoke(..) | I::InvokeDynamic(_)
        )
    };
    let may_throw_checked =
        !checked_throws(code.classes, class, &class.methods[*method]).is_empty();
    if value
        .iter()
        .any(|it| matches!(it, I::Load(..)) || it.targets().next().is_some())
        || range.clone().any(is_later_static)
        || (class.is_generic() || may_throw_checked) && value.iter().any(may_name_type)
    {
        return None;
    }
    let Some((_, statics)) = static_initialiser(code) else {
        return Some((value.to_vec(), 0));
    };
    let line = body.body.lines[range.start as usize];
    let is_later = |at: u32| {
        statics.body.lines[at as usize] > line
            || statics
                .declarations
                .iter()
                .any(|it| it.start == at && it.field > field)
            || matches!(statics.instruction(at), I::Return(_))
    };
    let at =
        (0..statics.len()).find(|&at| is_later(at) && statics.flow.operand(at, 0).is_none())?;
    let is_jumped_over = (0..statics.len()).any(|from| {
        let mut targets = statics.instruction(from).targets();
        targets.any(|to| if from < at { to > at } else { to <= at })
    });
    let is_guarded = statics
        .body
        .handlers
        .iter()
        .any(|it| it.start <= at && at <= it.target);
    (!is_jumped_over && !is_guarded).then(|| (value.to_vec(), at))
}
