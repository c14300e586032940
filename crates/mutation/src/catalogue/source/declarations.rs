//! Rewrites the declaration of a method or a field.

use std::ops::Range;

use super::SourceFile;
use super::spelling::Respelling;
use crate::Operator;
use crate::catalogue::classes::Class;

impl SourceFile {
    fn has_line(&self, first: usize, last: usize, line: u32) -> bool {
        (self.tokens.all[first].line..=self.tokens.all[last].line).contains(&line)
    }

    /// The opening brace of a class that has code on that line.
    pub(super) fn class_body(&self, class: &Class, line: u32) -> Option<usize> {
        let (tokens, name) = (&self.tokens, class.simple_name());
        let bodies = (0..tokens.all.len())
            .filter(|&it| tokens.word(it) == "{")
            .filter(|&brace| {
                let is_keyword = |&it: &usize| {
                    matches!(tokens.word(it), "class" | "interface" | "enum" | "record")
                        && tokens.is_name(it + 1)
                };
                let keyword = tokens.statement_before(brace).find(is_keyword);
                keyword.map(|it| tokens.word(it + 1)) == name.as_deref()
                    && tokens
                        .partner(brace)
                        .is_some_and(|end| self.has_line(keyword.unwrap_or(brace), end, line))
                    && tokens.opens_class(brace)
            });
        let bodies: Vec<_> = bodies.collect();
        (bodies.len() == 1).then(|| bodies[0])
    }

    /// With its annotations and modifiers.
    fn start_of_member(&self, name: usize) -> usize {
        let tokens = &self.tokens;
        let is_value = |at: usize| {
            tokens.continues_after(tokens.after(at) - 1) && tokens.word(tokens.after(at)) != ";"
        };
        let own = tokens
            .earlier(name)
            .take_while(|&it| tokens.word(it) != ";" && (tokens.word(it) != "{" || is_value(it)));
        own.last().unwrap_or(name)
    }

    /// The one of that name whose text has the line.
    pub(super) fn remove_method(&self, name: &str, line: u32) -> Option<Respelling> {
        let tokens = &self.tokens;
        let named = (0..tokens.all.len())
            .filter(|&it| tokens.word(it) == name && tokens.word(it + 1) == "(");
        let methods = named
            .filter(|&it| tokens.is_declared(it) && tokens.is_in_class_body(it))
            .filter_map(|at| {
                let brace = tokens
                    .outermost(at..tokens.all.len())
                    .find(|&it| matches!(tokens.word(it), "{" | ";"))?;
                let end = tokens.partner(brace)?;
                self.has_line(at, end, line)
                    .then(|| self.start_of_member(at)..end + 1)
            });
        match &methods.collect::<Vec<_>>()[..] {
            [only] => Some((only.clone(), String::new())),
            _ => None,
        }
    }

    pub(super) fn change_field(
        &self,
        body: usize,
        name: &str,
        is_initialised: bool,
        operator: Operator,
    ) -> Option<Respelling> {
        let tokens = &self.tokens;
        let mut members = tokens.outermost(tokens.inside(body)?);
        let at = members.find(|&it| {
            tokens.word(it) == name && tokens.word(it + 1) != "(" && tokens.is_declared(it)
        })?;
        let start = self.start_of_member(at);
        let end = tokens
            .outermost(at..tokens.all.len())
            .find(|&it| tokens.word(it) == ";")?;
        // `int a = 1, b;` declares two.
        let mut fields = tokens.items(start..end);
        let assignment = |field: &Range<usize>| {
            tokens
                .outermost(field.clone())
                .find(|&it| tokens.word(it) == "=")
        };
        let first = fields.first()?;
        let first_name = (start..assignment(first).unwrap_or(first.end))
            .rev()
            .find(|&it| tokens.is_name(it))?;
        fields[0].start = first_name;
        let own = fields.iter().position(|it| it.start == at)?;
        let value = assignment(&fields[own]);
        if value.is_some() != is_initialised {
            return None;
        }
        let private = (start..first_name).find(|&it| tokens.word(it) == "private");
        match operator {
            Operator::Jid => Some((at..fields[own].end, tokens.quote(at..value?).to_owned())),
            Operator::Jsi if fields.len() == 1 => {
                Some((private?..private? + 1, "private static".to_owned()))
            }
            _ => {
                let modifiers = tokens.quote(start..first_name);
                let declarations = fields.iter().enumerate().filter_map(|(nth, field)| {
                    let modifiers = match operator {
                        _ if nth != own => modifiers.to_owned(),
                        Operator::Jsi => modifiers.replacen("private", "private static", 1),
                        _ => return None,
                    };
                    Some(format!("{modifiers} {};", tokens.quote(field.clone())))
                });
                Some((start..end + 1, declarations.collect::<Vec<_>>().join(" ")))
            }
        }
    }
}
