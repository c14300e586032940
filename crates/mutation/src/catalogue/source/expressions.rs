//! The extent of operands, by the precedence of the signs around them (JLS 15).

use std::ops::Range;

use super::syntax::PRIMITIVES;
use super::tokens::Tokens;

/// How tightly a sign between two operands binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Commas, assignments, arrows, and the words that start a statement.
    Statement,
    Choice,
    Either,
    Both,
    Or,
    Xor,
    And,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
}

pub const ASSIGNMENTS: [&str; 12] = [
    "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", ">>>=",
];

impl Tokens {
    /// Like [`Tokens::word`], but empty within type arguments, and with a shift whole at its first `>`.
    pub fn sign(&self, at: usize) -> &str {
        let is_angle = |at: usize| self.word(at) == ">" && !self.all[at].is_in_type;
        let joins_next = |at: usize| {
            is_angle(at) && is_angle(at + 1) && self.all[at].span.end == self.all[at + 1].span.start
        };
        match self.all.get(at) {
            Some(token) if token.is_in_type || at > 0 && joins_next(at - 1) => "",
            _ if joins_next(at) && joins_next(at + 1) => ">>>",
            _ if joins_next(at) => ">>",
            _ => self.word(at),
        }
    }

    /// The tokens of the sign that starts here.
    pub fn sign_tokens(&self, at: usize) -> Range<usize> {
        at..at
            + if self.word(at) == ">" {
                self.sign(at).len().max(1)
            } else {
                1
            }
    }

    /// `None` for all that is part of an operand, such as a prefix.
    pub fn level(&self, at: usize) -> Option<Level> {
        Some(match self.sign(at) {
            "," | ";" | "->" | "return" | "throw" | "assert" | "case" | "else" | "do" => {
                Level::Statement
            }
            "yield" | "when" if !matches!(self.word_before(at), "." | "::") => Level::Statement,
            sign if ASSIGNMENTS.contains(&sign) => Level::Statement,
            "?" | ":" => Level::Choice,
            "||" => Level::Either,
            "&&" => Level::Both,
            "|" => Level::Or,
            "^" => Level::Xor,
            "&" => Level::And,
            "==" | "!=" => Level::Equality,
            "<" | "<=" | ">" | ">=" | "instanceof" => Level::Order,
            "<<" | ">>" | ">>>" => Level::Shift,
            "+" | "-" if self.ends_operand(at.wrapping_sub(1)) => Level::Sum,
            "*" | "/" | "%" => Level::Product,
            _ => return None,
        })
    }

    pub fn is_literal(&self, at: usize) -> bool {
        self.word(at)
            .starts_with(|it: char| it.is_ascii_digit() || it == '"' || it == '\'')
    }

    pub fn ends_operand(&self, at: usize) -> bool {
        match self.word(at) {
            ")" => !self.ends_header(at) && !PRIMITIVES.contains(&self.word_before(at)),
            "]" | "++" | "--" | "this" | "true" | "false" | "null" | "class" => true,
            "yield" | "when" => false,
            // The exponent of `1e-9`.
            word if self.is_literal(at) => {
                !(word.ends_with(['e', 'E']) && !word.starts_with("0x") && word.len() > 1)
            }
            _ => self.is_name(at),
        }
    }

    fn ends_header(&self, at: usize) -> bool {
        let is_header = |opening| matches!(self.word_before(opening), "if" | "while" | "for");
        self.word(at) == ")" && self.partner(at).is_some_and(is_header)
    }

    /// The next token at the same depth of brackets.
    pub fn after(&self, at: usize) -> usize {
        self.partner(at).map_or(at, |it| it.max(at)) + 1
    }

    /// The tokens of a range that are in none of its brackets. Of a pair, only the opening.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let tokens = std::iter::successors(Some(range.start), |&at| Some(self.after(at)));
        tokens.take_while(move |&at| at < range.end)
    }

    /// What stands before a token, as far back as all signs bind tighter than `level`.
    pub fn operand_before(&self, at: usize, level: Level) -> Range<usize> {
        let is_part = |&it: &usize| {
            let last = self.after(it) - 1;
            let is_block = self.word(it) == "{" && !self.continues_after(last);
            !is_block && !self.ends_header(last) && self.level(it).is_none_or(|own| own > level)
        };
        self.earlier(at).take_while(is_part).last().unwrap_or(at)..at
    }

    /// Likewise, after a sign.
    pub fn operand_after(&self, at: usize, level: Level) -> Range<usize> {
        let start = self.sign_tokens(at).end;
        let is_end = |&it: &usize| {
            matches!(self.word(it), ")" | "]" | "}")
                || self.level(it).is_some_and(|own| own <= level)
        };
        let end = self.outermost(start..self.all.len()).find(is_end);
        start..end.unwrap_or(self.all.len())
    }

    /// The level of the sign that is applied last. `None` for a single operand.
    pub fn loosest(&self, range: Range<usize>) -> Option<Level> {
        self.outermost(range).filter_map(|it| self.level(it)).min()
    }

    /// In parentheses, unless it binds tighter than `level`.
    pub fn quote_above(&self, range: Range<usize>, level: Level) -> String {
        match self.loosest(range.clone()).is_some_and(|it| it <= level) {
            true => format!("({})", self.quote(range)),
            false => self.quote(range).to_owned(),
        }
    }

    /// What stands between its commas.
    pub fn items(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let commas = self
            .outermost(range.clone())
            .filter(|&it| self.sign(it) == ",");
        let mut start = range.start;
        let ends = commas.chain((!range.is_empty()).then_some(range.end));
        ends.map(|end| std::mem::replace(&mut start, end + 1)..end)
            .collect()
    }

    /// Between a bracket and its partner.
    pub fn inside(&self, opening: usize) -> Option<Range<usize>> {
        self.partner(opening)
            .filter(|&it| it > opening)
            .map(|it| opening + 1..it)
    }

    /// Whether evaluating it may do more than give a value.
    pub fn has_effects(&self, mut range: Range<usize>) -> bool {
        range.any(|at| {
            matches!(self.word(at), "++" | "--" | "new")
                || ASSIGNMENTS.contains(&self.word(at))
                || self.is_name(at) && self.word(at + 1) == "("
        })
    }
}
