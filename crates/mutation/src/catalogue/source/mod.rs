//! Finds in the source what a mutant changes.
//!
//! Within one statement, the reads of a name in the code are paired with those in the text, in order, and so are
//! the writes and the calls. Where their numbers differ nothing is certain, and nothing is found.

mod calls;
mod declarations;
mod expressions;
mod operations;
mod qualifier;
mod spelling;
mod statements;
mod syntax;
mod tokens;

use std::ops::Range;
use std::rc::Rc;

use jarlab_program::bytecode::{MemberDefinition, Name};
use rustc_hash::FxHashMap;

use super::classes::{Class, Classes};
use super::code::{Access, ClassCode, Reference, Scope, SourceOrder};
use super::{Address, Diff};
use expressions::ASSIGNMENTS;
use operations::Kind;
pub use spelling::Spelling;
use tokens::Tokens;

/// An operation, a reference, or the part of an update that reads or that writes.
struct Mention {
    class: Name,
    scope: Scope,
    order: SourceOrder,
}

impl Mention {
    /// `None` if they are not all of one method, since the code of two does not tell which comes first.
    fn position(
        all: &[Mention],
        class: &Class,
        scope: Scope,
        order: &SourceOrder,
    ) -> Option<usize> {
        let is_certain = all
            .iter()
            .all(|it| it.class == class.name && it.scope == scope);
        all.iter().position(|it| is_certain && it.order == *order)
    }
}

/// The first line of a statement, a name, and what is done with it. Never [`Access::Update`].
type Key = (u32, Name, Access);

pub struct SourceFile {
    path: String,
    tokens: Tokens,
    first_lines: Vec<u32>,
    /// Each in the order of the source.
    mentions: FxHashMap<Key, Vec<Mention>>,
    operations: FxHashMap<(u32, Kind), Vec<Mention>>,
    /// The tokens of each statement, by its first line.
    statements: FxHashMap<u32, Vec<usize>>,
    /// The tokens of each name, by the first line of their statement.
    names: FxHashMap<(u32, Name), Vec<usize>>,
    /// The tokens that declare each name.
    declarations: FxHashMap<Name, Vec<usize>>,
}

fn parts(access: Access) -> &'static [Access] {
    match access {
        Access::Read => &[Access::Read],
        Access::Write => &[Access::Write],
        Access::Update => &[Access::Write, Access::Read],
        Access::Call => &[Access::Call],
    }
}

impl SourceFile {
    pub fn new(path: String, text: String, host: &Rc<Class>, classes: &Classes) -> SourceFile {
        let tokens = Tokens::of(text);
        let mut file = SourceFile {
            path,
            first_lines: statements::first_lines(&tokens),
            tokens,
            mentions: FxHashMap::default(),
            operations: FxHashMap::default(),
            statements: FxHashMap::default(),
            names: FxHashMap::default(),
            declarations: FxHashMap::default(),
        };
        for (index, token) in file.tokens.all.iter().enumerate() {
            let statement = file.first_lines[token.line as usize];
            file.statements.entry(statement).or_default().push(index);
            if !token.is_name {
                continue;
            }
            let name = Name::from(file.tokens.word(index));
            if file.tokens.word(index + 1) != "(" && file.tokens.is_declared(index) {
                file.declarations
                    .entry(name.clone())
                    .or_default()
                    .push(index);
            }
            file.names.entry((statement, name)).or_default().push(index);
        }
        for class in classes.nest(host) {
            file.add_mentions(&ClassCode::read(class, classes));
        }
        (file.mentions.values_mut())
            .chain(file.operations.values_mut())
            .for_each(|it| it.sort_by(|a, b| a.order.cmp(&b.order)));
        file
    }

    fn add_mentions(&mut self, code: &ClassCode) {
        let mention = |scope, order: &SourceOrder| Mention {
            class: code.class.name.clone(),
            scope,
            order: order.clone(),
        };
        for reference in code.references() {
            let site = &reference.sites[0];
            // `super(…)` and `this(…)` name no class.
            if reference.is_constructor_call() && code.method(site.method).is_on_this(site.at) {
                continue;
            }
            for key in self.keys(&reference).into_iter().flatten() {
                self.mentions
                    .entry(key)
                    .or_default()
                    .push(mention(reference.scope, &reference.order));
            }
        }
        for operation in code.operations() {
            if let Some(statement) = self.statement_at(operation.line.into()) {
                let like = self
                    .operations
                    .entry((statement, Kind::of(&operation.instruction)));
                like.or_default()
                    .push(mention(operation.scope, &operation.order));
            }
        }
    }

    fn statement_at(&self, line: u32) -> Option<u32> {
        self.first_lines
            .get(line as usize)
            .copied()
            .filter(|_| line != 0)
    }

    /// The tokens of a reference's name: two for an update that is spelled `x = x + 1`.
    fn names_of(&self, class: &Class, reference: &Reference) -> Option<Vec<usize>> {
        let keys = self.keys(reference)?;
        let mut found: Vec<usize> = keys
            .iter()
            .map(|key| self.find(key, class, reference))
            .collect::<Option<_>>()?;
        found.sort_unstable();
        found.dedup();
        let is_update = |&index: &usize| self.access_at(index) == Some(Access::Update);
        (found.iter().any(is_update) == (reference.access == Access::Update && found.len() == 1))
            .then_some(found)
    }

    fn name_of(&self, class: &Class, reference: &Reference) -> Option<usize> {
        let names = self.names_of(class, reference)?;
        (names.len() == 1).then(|| names[0])
    }

    fn replacing(&self, tokens: Range<usize>, text: &str) -> Diff {
        let (line, bytes) = (
            self.tokens.all[tokens.start].line,
            self.tokens.bytes(tokens),
        );
        let lines = self.tokens.lines_around(bytes.clone());
        let plain = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n");
        let [start, changed, end] = [
            lines.start..bytes.start,
            bytes.clone(),
            bytes.end..lines.end,
        ]
        .map(|it| plain(&self.tokens.text[it]));
        Diff {
            source: Some(self.path.clone()),
            line: Some(line),
            span: start.len()..start.len() + changed.len(),
            before: start + &changed + &end,
            replacement: plain(text),
        }
    }

    pub fn diff(
        &self,
        address: &Address,
        replacement: &MemberDefinition,
        classes: &Classes,
    ) -> Option<Diff> {
        let found = self.names_of(&address.class, &address.reference)?;
        let (tokens, range) = (&self.tokens, *found.first()?..*found.last()? + 1);
        let (mut text, mut end) = (String::new(), tokens.all[range.start].span.start);
        for index in found {
            text += &tokens.text[end..tokens.all[index].span.start];
            if !tokens.is_qualified(index) {
                let is_shadowed = address.reference.access != Access::Call
                    && self.has_local(&replacement.name, index);
                text += &qualifier::of(address, replacement, is_shadowed, classes)?;
            }
            text += &replacement.name;
            end = tokens.all[index].span.end;
        }
        Some(self.replacing(range, &text))
    }

    /// A constructor goes by the name of its class.
    fn keys(&self, reference: &Reference) -> Option<Vec<Key>> {
        let (statement, member) = (self.statement_at(reference.line.into())?, &reference.member);
        let name = match reference.is_constructor_call() {
            true => member.owner.rsplit(['/', '$']).next()?.into(),
            false => member.name.clone(),
        };
        let parts = parts(reference.access).iter();
        Some(parts.map(|&part| (statement, name.clone(), part)).collect())
    }

    fn find(&self, key: &Key, class: &Class, reference: &Reference) -> Option<usize> {
        let mentions = self.mentions.get(key)?;
        let nth = Mention::position(mentions, class, reference.scope, &reference.order)?;
        let all = self.names.get(&(key.0, key.1.clone()))?.iter().copied();
        let mut names: Vec<usize> = all
            .filter(|&it| {
                self.access_at(it)
                    .is_some_and(|access| parts(access).contains(&key.2))
            })
            .collect();
        if names.len() != mentions.len() {
            names.retain(|&it| {
                key.2 == Access::Call || self.tokens.is_qualified(it) || !self.has_local(&key.1, it)
            });
        }
        if names.len() != mentions.len() && &*key.1 == "length" {
            names.retain(|&it| {
                self.tokens.word_before(it) != "." || self.tokens.word(it.wrapping_sub(2)) == "this"
            });
        }
        (names.len() == mentions.len() && self.is_compiled_in_order(&names)).then(|| names[nth])
    }

    /// A loop's test or update may be compiled after its body, and a `finally` block before the `catch` clauses.
    fn is_compiled_in_order(&self, names: &[usize]) -> bool {
        let tokens = &self.tokens;
        let (first, last) = (names[0], names[names.len() - 1]);
        let ends_loop_header = |at: usize| {
            tokens.word(at) == ")"
                && tokens.partner(at).is_some_and(|it| {
                    it < first && matches!(tokens.word_before(it), "for" | "while")
                })
        };
        let has_catch = || (first..last).any(|at| tokens.word(at) == "catch");
        !(first..last).any(|at| ends_loop_header(at) || tokens.word(at) == "finally" && has_catch())
    }

    fn has_local(&self, name: &str, index: usize) -> bool {
        let declarations = self.declarations.get(name).into_iter().flatten();
        declarations
            .take_while(|&&it| it <= index)
            .any(|&it| self.tokens.is_local_in_scope(it, index))
    }

    /// What the text does with a name, if that may be a member's.
    fn access_at(&self, index: usize) -> Option<Access> {
        let tokens = &self.tokens;
        let (before, after) = (tokens.word_before(index), tokens.word(index + 1));
        if tokens.is_declared(index) {
            return (after == "=" && tokens.is_in_class_body(index)).then_some(Access::Write);
        }
        Some(match after {
            _ if self.is_created(index) => Access::Call,
            _ if matches!(before, "new" | "@" | "break" | "continue")
                || self.is_case_label(index) =>
            {
                return None;
            }
            "(" => Access::Call,
            _ if before == "::" => Access::Call,
            "=" => Access::Write,
            "++" | "--" => Access::Update,
            _ if ASSIGNMENTS.contains(&after) => Access::Update,
            _ if !matches!(after, "." | "[") && self.follows_increment(index) => Access::Update,
            _ => Access::Read,
        })
    }

    fn is_case_label(&self, mut index: usize) -> bool {
        while index >= 2 && self.tokens.word_before(index) == "." {
            index -= 2;
        }
        self.tokens.word_before(index) == "case"
    }

    /// As the `c` of `++a.b().c` does.
    fn follows_increment(&self, index: usize) -> bool {
        let tokens = &self.tokens;
        let is_of_chain = |at: usize| {
            tokens.is_name(at) || matches!(tokens.word(at), "." | "(" | "[" | "this" | "super")
        };
        tokens
            .earlier(index)
            .find(|&at| !is_of_chain(at))
            .is_some_and(|at| matches!(tokens.word(at), "++" | "--"))
    }
}
