//! Finds a reference's name in the source.
//!
//! Within one statement, the reads of a name in the code are paired with those in the text, in order, and so are
//! the writes and the calls. Where their numbers differ nothing is certain, and nothing is found.

mod qualifier;
mod statements;
mod syntax;
mod tokens;

use std::rc::Rc;

use jarlab_program::bytecode::{MemberDefinition, Name};
use rustc_hash::FxHashMap;

use super::classes::{Class, Classes};
use super::code::{Access, ClassCode, Reference, Scope, SourceOrder};
use super::{Address, Diff};
use tokens::Tokens;

/// A reference, or the part of an update that reads or that writes.
struct Mention {
    class: Name,
    scope: Scope,
    order: SourceOrder,
}

/// The first line of a statement, a name, and what is done with it. Never [`Access::Update`].
type Key = (u32, Name, Access);

pub struct SourceFile {
    path: String,
    tokens: Tokens,
    first_lines: Vec<u32>,
    /// Each in the order of the source.
    mentions: FxHashMap<Key, Vec<Mention>>,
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
            names: FxHashMap::default(),
            declarations: FxHashMap::default(),
        };
        for (index, token) in file
            .tokens
            .all
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_name)
        {
            let name = Name::from(file.tokens.word(index));
            if file.tokens.word(index + 1) != "(" && file.tokens.is_declared(index) {
                file.declarations
                    .entry(name.clone())
                    .or_default()
                    .push(index);
            }
            file.names
                .entry((file.first_lines[token.line as usize], name))
                .or_default()
                .push(index);
        }
        for class in classes.nest(host) {
            for reference in ClassCode::read(class, classes).references() {
                for key in file.keys(&reference).into_iter().flatten() {
                    let mention = Mention {
                        class: class.name.clone(),
                        scope: reference.scope,
                        order: reference.order.clone(),
                    };
                    file.mentions.entry(key).or_default().push(mention);
                }
            }
        }
        file.mentions
            .values_mut()
            .for_each(|it| it.sort_by(|a, b| a.order.cmp(&b.order)));
        file
    }

    pub fn diff(
        &self,
        address: &Address,
        replacement: &MemberDefinition,
        classes: &Classes,
    ) -> Option<Diff> {
        let keys = self.keys(&address.reference)?;
        let mut found: Vec<usize> = keys
            .iter()
            .map(|key| self.find(key, address))
            .collect::<Option<_>>()?;
        found.sort_unstable();
        found.dedup();
        let (tokens, first) = (&self.tokens, *found.first()?);
        let is_update = |&index: &usize| self.access_at(index) == Some(Access::Update);
        let line = tokens.line_around(first);
        if found.iter().any(is_update)
            != (address.reference.access == Access::Update && found.len() == 1)
            || found
                .iter()
                .any(|&it| !line.contains(&tokens.all[it].span.start))
        {
            return None;
        }
        // An update that is spelled `x = x + 1` has two names.
        let start = tokens.all[first].span.start;
        let (mut text, mut end) = (String::new(), start);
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
        Some(Diff {
            source: Some(self.path.clone()),
            line: Some(tokens.all[first].line),
            span: start - line.start..end - line.start,
            before: tokens.text[line].to_owned(),
            replacement: text,
        })
    }

    fn keys(&self, reference: &Reference) -> Option<Vec<Key>> {
        let statement = *self
            .first_lines
            .get(usize::from(reference.line))
            .filter(|_| reference.line != 0)?;
        Some(
            parts(reference.access)
                .iter()
                .map(|&part| (statement, reference.member.name.clone(), part))
                .collect(),
        )
    }

    fn find(&self, key: &Key, address: &Address) -> Option<usize> {
        let (mentions, reference) = (self.mentions.get(key)?, &address.reference);
        // The code of two methods does not tell which comes first.
        if mentions
            .iter()
            .any(|it| it.class != address.class.name || it.scope != reference.scope)
        {
            return None;
        }
        let nth = mentions.iter().position(|it| it.order == reference.order)?;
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
            _ if matches!(before, "new" | "@" | "break" | "continue")
                || self.is_case_label(index) =>
            {
                return None;
            }
            "(" => Access::Call,
            _ if before == "::" => Access::Call,
            "=" => Access::Write,
            "++" | "--" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>="
            | ">>>=" => Access::Update,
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
