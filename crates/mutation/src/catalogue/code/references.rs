//! Gathers instructions into references: one for each time that the source names a member.

use jarlab_program::bytecode::{MemberDefinition, MemberReference};
use rustc_hash::FxHashMap;

use super::walk::Visit;
use super::{Access, AccessPath, ClassCode, MethodCode, Scope, SourceOrder};

/// One instruction of a reference.
#[derive(Clone)]
pub struct Site {
    pub method: usize,
    pub at: u32,
    pub offset: u16,
    pub max_locals: u16,
    pub access: Access,
    pub route: AccessPath,
    /// The methods and instructions that make the lambdas around it, the outermost first.
    pub lambdas: Vec<(usize, u32)>,
}

impl Site {
    /// The site's place in a method that has a name in the source.
    pub fn outermost(&self) -> (usize, u32) {
        self.lambdas
            .first()
            .copied()
            .unwrap_or((self.method, self.at))
    }
}

#[derive(Clone)]
pub struct Reference {
    /// The member's owner is the type through which it is named, which may inherit it.
    pub member: MemberReference,
    pub is_on_interface: bool,
    pub access: Access,
    /// Never empty.
    pub sites: Vec<Site>,
    pub scope: Scope,
    /// 0 if there are no lines.
    pub line: u16,
    pub order: SourceOrder,
    /// How many references of its scope to members of this name and type come before it.
    pub ordinal: u32,
    /// The write in `int x = 1;`, whose name cannot be swapped.
    pub is_declaration: bool,
}

impl Reference {
    pub fn renamed(&self, replacement: &MemberDefinition) -> MemberReference {
        MemberReference {
            name: replacement.name.clone(),
            ..self.member.clone()
        }
    }

    /// The method and the instruction of each site.
    pub fn instructions(&self) -> Vec<(usize, u32)> {
        self.sites.iter().map(|it| (it.method, it.at)).collect()
    }

    pub fn is_constructor_call(&self) -> bool {
        &*self.member.name == "<init>"
    }

    /// Takes in another copy, or the other half of an update.
    fn absorb(&mut self, other: Reference) {
        if self.access != other.access && self.access != Access::Update {
            (self.access, self.line) = (Access::Update, other.line);
        }
        self.sites.extend(other.sites);
    }
}

impl ClassCode<'_> {
    /// To the members and constructors of any class, in the order of the source.
    pub fn references(&self) -> Vec<Reference> {
        let (mut references, mut by_origin) = (Vec::<Reference>::new(), FxHashMap::default());
        self.walk(start_of_use, |visit| {
            let origin = visit.origin.clone();
            let found = self.reference_at(visit);
            let key = (found.scope, origin, found.member.clone());
            let index = *by_origin.entry(key).or_insert(references.len());
            match references.get_mut(index) {
                Some(reference) => reference.absorb(found),
                None => references.push(found),
            }
        });
        references.sort_by(|a, b| (a.scope, &a.order).cmp(&(b.scope, &b.order)));
        let mut counts = FxHashMap::default();
        for reference in &mut references {
            let count = counts
                .entry((
                    reference.scope,
                    reference.member.name.clone(),
                    reference.member.descriptor.clone(),
                ))
                .or_insert(0);
            reference.ordinal = *count;
            *count += u32::from(!reference.is_declaration);
        }
        references.sort_by_key(|it| it.line);
        references
    }

    fn reference_at(&self, visit: Visit) -> Reference {
        let (code, at) = (self.method(visit.method), visit.at);
        let used = code.use_at(at).expect("only uses are visited");
        // Unless the compiler marks it, a write has the line on which its value ends.
        let lines = &code.body.lines;
        let is_marked = lines[at as usize] != lines[at.saturating_sub(1) as usize];
        let is_from_start = used.access.writes() && !is_marked;
        let declaration = code.declarations.binary_search_by_key(&at, |it| it.write);
        Reference {
            member: used.member.clone(),
            is_on_interface: self.classes.is_interface(&used.member.owner),
            access: used.access,
            sites: vec![Site {
                method: visit.method,
                at,
                offset: code.body.offsets[at as usize],
                max_locals: code.body.max_locals,
                access: used.access,
                route: used.route.clone(),
                lambdas: visit.lambdas,
            }],
            scope: visit.scope,
            line: lines[if is_from_start { visit.start } else { at } as usize],
            order: visit.order,
            ordinal: 0,
            is_declaration: declaration.is_ok(),
        }
    }
}

fn start_of_use(code: &MethodCode, at: u32) -> Option<u32> {
    let slots = code.use_at(at)?.operand_slots;
    Some(code.flow.start_of_operands(&code.body, at, slots))
}
