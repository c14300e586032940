//! Rewrites a call or a field's use, given the token of its name.

use std::ops::Range;

use super::SourceFile;
use super::expressions::Level;
use super::spelling::Respelling;
use crate::Operator;

impl SourceFile {
    /// The `a` of `a.b.C`.
    pub(super) fn start_of_qualified(&self, mut name: usize) -> usize {
        while self.tokens.word_before(name) == "." && self.tokens.is_name(name.wrapping_sub(2)) {
            name -= 2;
        }
        name
    }

    /// Whether it names the class of a `new` that has no body.
    pub(super) fn is_created(&self, name: usize) -> bool {
        let tokens = &self.tokens;
        tokens.word_before(self.start_of_qualified(name)) == "new"
            && self
                .arguments_of(name)
                .is_some_and(|it| tokens.word(it.end + 1) != "{")
    }

    fn arguments_of(&self, name: usize) -> Option<Range<usize>> {
        let tokens = &self.tokens;
        let opening = (name + 1..tokens.all.len()).find(|&it| !tokens.all[it].is_in_type)?;
        tokens
            .inside(opening)
            .filter(|_| tokens.word(opening) == "(")
    }

    /// What stands before the dot, without a prefix or a cast. Empty if there is no dot.
    fn receiver_of(&self, name: usize) -> Range<usize> {
        let tokens = &self.tokens;
        if tokens.word_before(name) != "." {
            return name..name;
        }
        let mut receiver = tokens.operand_before(name - 1, Level::Product);
        while !receiver.is_empty() {
            let next = tokens.after(receiver.start);
            let is_cast = tokens.word(receiver.start) == "("
                && next < receiver.end
                && !matches!(tokens.word(next), "." | "[");
            if !is_cast && !matches!(tokens.word(receiver.start), "!" | "-" | "+" | "~") {
                break;
            }
            receiver.start = next;
        }
        receiver
    }

    pub(super) fn remove_call(&self, name: usize, is_under_catch: bool) -> Option<Respelling> {
        let tokens = &self.tokens;
        let (start, arguments) = (
            tokens.operand_before(name, Level::Product).start,
            self.arguments_of(name)?,
        );
        let rest = match tokens.has_effects(start..name) || tokens.has_effects(arguments.clone()) {
            true => "/* only its operands are evaluated */",
            false => "",
        };
        let end = arguments.end + 1;
        let disabled = || format!("if (false) {}; {rest}", tokens.quote(start..end));
        Some(match tokens.word_before(start) {
            // javac refuses a `catch` of a checked exception that nothing in its `try` throws.
            ";" | "{" | "}" if is_under_catch && tokens.word(end) == ";" => {
                (start..end + 1, disabled().trim_end().to_owned())
            }
            _ if is_under_catch && tokens.word(end) == ";" => {
                (start..end + 1, format!("{{ {} }}", disabled().trim_end()))
            }
            "->" => (start..end, format!("{{{rest}}}")),
            _ => (start..end, rest.to_owned()),
        })
    }

    pub(super) fn change_receiver(&self, name: usize, operator: Operator) -> Option<Respelling> {
        let tokens = &self.tokens;
        let (word, dot) = (tokens.word(name), tokens.word_before(name));
        if !tokens.is_qualified(name) {
            return (operator == Operator::Isi).then(|| (name..name + 1, format!("super.{word}")));
        }
        let keyword = name.checked_sub(2)?;
        let start = self.start_of_qualified(keyword);
        match (operator, tokens.word(keyword)) {
            (Operator::Isi, "this") => Some((start..keyword + 1, "super".to_owned())),
            (Operator::Isd, "super") if dot == "." && tokens.word(name + 1) == "(" => {
                Some((start..name + 1, word.to_owned()))
            }
            // A local variable may have a field's name.
            (Operator::Isd, "super") => Some((start..keyword + 1, "this".to_owned())),
            _ => None,
        }
    }

    pub(super) fn compare_identity(&self, name: usize, needs_cast: bool) -> Option<Respelling> {
        let tokens = &self.tokens;
        let (receiver, arguments) = (self.receiver_of(name), self.arguments_of(name)?);
        let (mut start, end) = (receiver.start, arguments.end + 1);
        let left_level = if needs_cast {
            Level::Product
        } else {
            Level::Equality
        };
        let (left, right) = match &tokens.items(arguments)[..] {
            [right] if receiver.is_empty() => ("this".to_owned(), right.clone()),
            [right] => (tokens.quote(receiver).to_owned(), right.clone()),
            [left, right] => (tokens.quote_above(left.clone(), left_level), right.clone()),
            _ => return None,
        };
        let is_negated = tokens.word_before(start) == "!";
        start -= usize::from(is_negated);
        let (cast, sign) = (
            if needs_cast { "(Object) " } else { "" },
            if is_negated { "!=" } else { "==" },
        );
        let text = format!(
            "{cast}{left} {sign} {}",
            tokens.quote_above(right, Level::Equality)
        );
        let is_loose = |at: usize| tokens.level(at).is_some_and(|it| it < Level::Equality);
        let is_free = (is_loose(start.wrapping_sub(1))
            || matches!(tokens.word_before(start), "(" | "{"))
            && (is_loose(end) || matches!(tokens.word(end), ")" | "}"));
        // `a == b;` is no statement.
        let is_statement = matches!(tokens.word_before(start), ";" | "{" | "}" | ")" | "else")
            && tokens.word(end) == ";";
        (!is_statement).then(|| (start..end, if is_free { text } else { format!("({text})") }))
    }

    pub(super) fn drop_arguments(&self, name: usize, kept: &[bool]) -> Option<Respelling> {
        let arguments = self.arguments_of(name)?;
        let all = Some(self.tokens.items(arguments.clone())).filter(|it| it.len() == kept.len())?;
        let rest = all.into_iter().zip(kept).filter(|it| *it.1);
        let rest: Vec<_> = rest.map(|it| self.tokens.quote(it.0)).collect();
        Some((arguments, rest.join(", ")))
    }

    pub(super) fn remove_super_call(&self, line: u32) -> Option<Respelling> {
        let (tokens, statement) = (
            &self.tokens,
            self.statements.get(&self.statement_at(line)?)?,
        );
        let mut calls = statement
            .iter()
            .filter(|&&it| tokens.word(it) == "super" && tokens.word(it + 1) == "(");
        let (&call, None) = (calls.next()?, calls.next()) else {
            return None;
        };
        let end = tokens.after(call + 1);
        (tokens.word(end) == ";").then(|| (call..end + 1, String::new()))
    }
}
