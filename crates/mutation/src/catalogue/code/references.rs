//! Gathers instructions into references: one for each time that the source names a member.

use std::cmp::Reverse;

use jarlab_program::bytecode::{MemberDefinition, MemberReference};
use rustc_hash::FxHashMap;

use super::copies::{self, Copies};
use super::{Access, ClassCode, Route, Use, generated, loops, scaffolding, updates};
use crate::catalogue::classes;

/// Lambdas within lambdas. It bounds the recursion.
const MAX_DEPTH: usize = 64;

/// Where a reference is written. A lambda's body belongs to what is around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    /// Those of instances. The static ones are the method `<clinit>`.
    Initialisers,
    Method(usize),
}

/// One instruction of a reference.
#[derive(Clone)]
pub struct Site {
    pub method: usize,
    pub at: u32,
    pub offset: u16,
    pub max_locals: u16,
    pub access: Access,
    pub route: Route,
    /// The methods and instructions that make the lambdas around it, the outermost first.
    pub lambdas: Vec<(usize, u32)>,
}

impl Site {
    /// Its place in a method that has a name in the source.
    pub fn outermost(&self) -> (usize, u32) {
        self.lambdas
            .first()
            .copied()
            .unwrap_or((self.method, self.at))
    }
}

/// Sorts as names stand in the source. A name comes before its arguments or its value, though its instruction
/// comes after theirs: so this is where those start, and then the outer use first. One pair for each lambda.
pub type SourceOrder = Vec<(u32, Reverse<u32>)>;

pub struct Reference {
    /// Its owner is the type through which it is named, which may inherit it.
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
}

impl ClassCode<'_> {
    /// To the members of any class, in the order of the source.
    pub fn references(&self) -> Vec<Reference> {
        let lambdas = self.methods().filter(|(_, method, _)| {
            classes::is_synthetic(method) && method.name.contains("lambda$")
        });
        let mut gatherer = Gatherer {
            code: self,
            unread_lambdas: lambdas
                .map(|(index, method, _)| ((&*method.name, &*method.descriptor), index))
                .collect(),
            references: Vec::new(),
            by_origin: FxHashMap::default(),
        };
        for method in generated::written_methods(self) {
            gatherer.read(
                method,
                &Place {
                    scope: Scope::Method(method),
                    origin: Vec::new(),
                    order: Vec::new(),
                    lambdas: Vec::new(),
                },
            );
        }
        let mut references = gatherer.references;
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
}

#[derive(Clone)]
struct Place {
    scope: Scope,
    /// The first copy of the instruction, and of each that makes a lambda around it.
    origin: Vec<u32>,
    order: SourceOrder,
    lambdas: Vec<(usize, u32)>,
}

struct Gatherer<'a> {
    code: &'a ClassCode<'a>,
    /// By name and descriptor. Each is read once, though copies of the code around it make it again.
    unread_lambdas: FxHashMap<(&'a str, &'a str), usize>,
    references: Vec<Reference>,
    by_origin: FxHashMap<(Scope, Vec<u32>, MemberReference), usize>,
}

impl<'a> Gatherer<'a> {
    fn read(&mut self, method: usize, around: &Place) {
        let (class, code) = (self.code.class, self.code.method(method));
        let mut copies = Copies::new(code.len());
        copies::join_finally_blocks(code, &mut copies);
        updates::join_updates(class, code, &mut copies);
        let scaffolding = scaffolding::find(class, code);
        let positions = loops::source_positions(code);
        let is_declaration = |at: u32| {
            code.declarations
                .binary_search_by_key(&at, |it| it.write)
                .is_ok()
        };

        for at in
            (0..code.len()).filter(|at| code.flow.is_reached(*at) && !scaffolding.contains(at))
        {
            let Some(used) = code
                .use_at(at)
                .filter(|it| !it.member.name.starts_with('<'))
            else {
                continue;
            };
            let mut place = around.clone();
            let mut base = 0;
            if !code.is_static && code.initialisers.contains(&at) {
                (place.scope, base) = (Scope::Initialisers, code.initialisers.start);
            }
            let start = code
                .flow
                .start_of_operands(&code.body, at, used.operand_slots);
            place.origin.push(copies.first(at).saturating_sub(base));
            let position = |at: u32| positions[at as usize].saturating_sub(base);
            place.order.push((position(start), Reverse(position(at))));
            if let Some(lambda) = self
                .take_lambda(used)
                .filter(|_| place.lambdas.len() < MAX_DEPTH)
            {
                place.lambdas.push((method, at));
                self.read(lambda, &place);
                continue;
            }
            let site = Site {
                method,
                at,
                offset: code.body.offsets[at as usize],
                max_locals: code.body.max_locals,
                access: used.access,
                route: used.route.clone(),
                lambdas: place.lambdas.clone(),
            };
            // Unless the compiler marks it, a write has the line on which its value ends.
            let lines = &code.body.lines;
            let is_marked = lines[at as usize] != lines[at.saturating_sub(1) as usize];
            let line = lines[if used.access.writes() && !is_marked {
                start
            } else {
                at
            } as usize];
            self.add(used, site, place, line, is_declaration(at));
        }
    }

    fn take_lambda(&mut self, used: &'a Use) -> Option<usize> {
        let is_own =
            matches!(used.route, Route::Handle(_)) && used.member.owner == self.code.class.name;
        is_own.then(|| {
            self.unread_lambdas
                .remove(&(&*used.member.name, &*used.member.descriptor))
        })?
    }

    fn add(&mut self, used: &Use, site: Site, place: Place, line: u16, is_declaration: bool) {
        let key = (place.scope, place.origin, used.member.clone());
        let index = *self.by_origin.entry(key).or_insert(self.references.len());
        if let Some(reference) = self.references.get_mut(index) {
            if reference.access != site.access && reference.access != Access::Update {
                (reference.access, reference.line) = (Access::Update, line);
            }
            reference.sites.push(site);
            return;
        }
        self.references.push(Reference {
            member: used.member.clone(),
            is_on_interface: self.code.is_interface(&used.member.owner),
            access: site.access,
            sites: vec![site],
            scope: place.scope,
            line,
            order: place.order,
            ordinal: 0,
            is_declaration,
        });
    }
}
