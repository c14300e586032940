//! Notes what tells whether one test would close the gaps of several methods.

use jarlab_program::bytecode::descriptor::of_class;
use jarlab_program::bytecode::{Instruction as I, Type};
use rustc_hash::FxHashMap;

use super::Origin;
use super::calls::Calls;
use super::classes::{is_synthetic, openness};
use super::code::ClassCode;
use super::listing::ListBuilder;
use crate::{Idiom, Operator};

/// `first` is the index of the class's first location. Gives [`MutatedClass::calls`](crate::MutatedClass::calls).
pub fn note(
    listing: &mut ListBuilder,
    first: usize,
    code: &ClassCode,
    calls: &Calls,
) -> Vec<[u32; 2]> {
    // These are public even in a class that offers nothing beyond its package.
    let is_forced =
        |name: &str| matches!(name, "<init>" | "equals" | "hashCode" | "main" | "toString");
    let own = (code.class.methods.iter()).filter(|it| !is_forced(&it.name) && !is_synthetic(it));
    let offered = own.map(openness).fold(1, u8::max);
    let mut first_locations = FxHashMap::default();
    for (index, origin) in listing.origins.iter().enumerate().skip(first) {
        let (location, method) = (
            &mut listing.list.locations[index],
            origin.outermost_method(),
        );
        let definition = &code.class.methods[method];
        location.is_in_helper = !definition.name.starts_with('<') && openness(definition) < offered;
        location.idiom = idiom_of(origin, code);
        first_locations.entry(method).or_insert(index as u32);
    }
    let mut pairs = Vec::new();
    for (&callee, &location) in &first_locations {
        let callers = calls
            .callers(callee)
            .iter()
            .filter_map(|it| first_locations.get(it));
        pairs.extend(callers.map(|&it| [location, it]));
    }
    pairs.sort_unstable();
    pairs
}

fn idiom_of(origin: &Origin, code: &ClassCode) -> Option<Idiom> {
    let &(method, at) = origin.sites().1.first()?;
    if code.class.methods[method].is_static() || method != origin.outermost_method() {
        return None;
    }
    let body = code.method(method);
    match (origin, &body.body.instructions[..]) {
        (
            _,
            [I::Load(_, 0), I::GetField(_), I::Return(_)]
            | [I::Null | I::Int(_) | I::Constant(_), I::Return(_)],
        ) => Some(Idiom::Getter),
        (Origin::Edit(_, edit), _) if edit.operator == Operator::ReturnNull => {
            let (made, own_type) = (
                body.producer(at, 0)?,
                format!("){}", of_class(&code.class.name)),
            );
            let passes_on = body.is_on_this(made)
                && body
                    .use_at(made)
                    .is_some_and(|it| it.member.descriptor.ends_with(&own_type));
            (passes_on || *body.instruction(made) == I::Load(Type::Reference, 0))
                .then_some(Idiom::Chaining)
        }
        _ => None,
    }
}
