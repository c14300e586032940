//! Finds the mutants of a class that give the same code, as trivial compiler equivalence does (Papadakis et al., ICSE
//! 2015). Each change is brought to a normal form, in time linear in its length. It is sound, but finds only some.

use std::ops::Range;

use jarlab_program::bytecode::{
    CanonicalDigest, Constant, Instruction as I, MemberDefinition, Shuffle,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::constant_value;
use super::code::{AccessPath, ClassCode, MethodCode};
use super::edit::Change;
use super::listing::ListBuilder;
use super::{Address, Origin};
use crate::MutantId;

/// Instructions of a method, and what takes their place.
struct Part {
    method: usize,
    range: Range<u32>,
    with: Vec<I>,
}

/// `first` is the index of the class's first mutant.
pub fn find(listing: &mut ListBuilder, first: usize, code: &ClassCode) {
    let (mut known, mut joins) = (FxHashMap::default(), FxHashMap::default());
    for (index, mutant) in listing.list.mutants.iter_mut().enumerate().skip(first) {
        let origin = &listing.origins[mutant.location as usize];
        let Some((parts, constants)) = parts_of(origin, listing.replacements[index], code) else {
            continue;
        };
        let mut digest = CanonicalDigest::with_constants(code.class, &constants);
        // A part that moved could pass another part.
        let may_move = parts.len() == 1;
        for mut part in parts {
            if may_move {
                let method = code.method(part.method);
                let joins = joins.entry(part.method).or_insert_with(|| joins_of(method));
                part.normalise(code, joins);
            }
            digest.add((part.method, &part.range));
            digest.add_instructions(&part.with);
        }
        let id = MutantId(index as u32);
        let earliest = *known.entry(digest.finish()).or_insert(id);
        mutant.duplicate_of = (earliest != id).then_some(earliest);
    }
}

/// With the constants that they add to the pool. `None` for a mutant that names a member or changes a declaration,
/// which no other mutant does in the same way.
fn parts_of(origin: &Origin, member: u16, code: &ClassCode) -> Option<(Vec<Part>, Vec<Constant>)> {
    let edit = match origin {
        Origin::Edit(_, edit) => edit,
        Origin::Reference(address) => {
            let members = address.owner.members_like(&address.reference.member);
            return inlined_constant(address, &members[usize::from(member)], code);
        }
    };
    let parts = match &edit.change {
        Change::Switch(all) => Vec::from_iter(all.iter().map(|it| Part {
            method: it.method,
            range: it.at..it.at + 1,
            with: it.with.clone(),
        })),
        Change::Rebuild {
            splices,
            surgery: None,
            ..
        } => Vec::from_iter(splices.iter().map(|(method, it)| Part {
            method: *method,
            range: it.range.clone(),
            with: it.with.clone(),
        })),
        Change::Rebuild { .. } => return None,
    };
    Some((parts, edit.constants.clone()))
}

/// A swap for a static constant leaves only that constant's value in the code.
fn inlined_constant(
    address: &Address,
    other: &MemberDefinition,
    code: &ClassCode,
) -> Option<(Vec<Part>, Vec<Constant>)> {
    let (pool, next) = (&address.owner.pool, code.class.pool.count());
    let value = constant_value(other).filter(|_| other.is_static())?;
    let (push, constants) = match *pool.get(value) {
        Constant::Int(value) => (I::Int(value), Vec::new()),
        Constant::Long(value) => (I::Long(value), Vec::new()),
        Constant::Float(value) => (I::Float(value), Vec::new()),
        Constant::Double(value) => (I::Double(value), Vec::new()),
        Constant::String(text) => {
            let string = u16::try_from(next + 1).ok()?;
            let constants = vec![pool.get(text).clone(), Constant::String(string - 1)];
            (I::Constant(string), constants)
        }
        _ => return None,
    };
    let parts = address.reference.sites.iter().map(|site| {
        matches!(site.route, AccessPath::Direct).then(|| Part {
            method: site.method,
            range: site.at..site.at + 1,
            with: vec![push.clone()],
        })
    });
    Some((parts.collect::<Option<_>>()?, constants))
}

/// The instructions that a jump leads to, and those at which a `try` starts or ends.
fn joins_of(code: &MethodCode) -> FxHashSet<u32> {
    let jumps = code.body.instructions.iter().flat_map(I::targets);
    let handlers = code.body.handlers.iter();
    (jumps.chain(handlers.flat_map(|it| [it.start, it.end, it.target]))).collect()
}

impl Part {
    fn normalise(&mut self, class: &ClassCode, joins: &FxHashSet<u32>) {
        let code = class.method(self.method);
        // Reading any other static field may initialise its class.
        let is_own = |at: u32| {
            code.use_at(at).is_some_and(|it| {
                let mut fields = class.class.fields.iter();
                it.member.owner == class.class.name
                    && fields.any(|field| field.is(&it.member.name, &it.member.descriptor))
            })
        };
        let before = |start: u32| start.checked_sub(1).filter(|_| !joins.contains(&start));
        // A value that is only pushed to be dropped need not be pushed.
        while let (Some(I::Shuffle(Shuffle::Pop(_))), Some(at)) =
            (self.with.first(), before(self.range.start))
        {
            match code.instruction(at) {
                I::Null | I::Int(_) | I::Long(_) | I::Float(_) | I::Double(_) | I::Load(..) => {
                    self.with.remove(0);
                }
                I::GetStatic(_) if is_own(at) => _ = self.with.remove(0),
                I::GetField(_) if code.is_on_this(at) => self.with[0] = I::Shuffle(Shuffle::Pop(1)),
                _ => break,
            }
            self.range.start = at;
        }
        if self.range.len() > 1 && self.with.last() == Some(code.instruction(self.range.end - 1)) {
            self.with.pop();
            self.range.end -= 1;
        }
        // Of two equal statements in a row, it does not matter which is deleted.
        while let Some(at) = before(self.range.start)
            && self.with.is_empty()
            && !self.range.is_empty()
            && code.instruction(at) == code.instruction(self.range.end - 1)
        {
            self.range = at..self.range.end - 1;
        }
    }
}
