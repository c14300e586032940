//! Parses expressions.

use super::tokens::{Kind, Token};
use super::{Argument, Expression, Link, Parser, Statement};

/// The loosest come first.
const OPERATORS: [&[&str]; 7] = [
    &["||"],
    &["&&"],
    &["==", "!=", "===", "!==", "=~", "==~"],
    &["<", ">", "<=", ">=", "in"],
    &["?:", "to", ".."],
    &["+", "-"],
    &["*", "/", "%"],
];
/// A line that starts with one of these goes on with the previous one's expression.
const CONTINUING: [&str; 3] = ["||", "&&", "?:"];
/// The most tokens between `<` and `>`. Without a limit, many comparisons would take quadratic time.
const MAX_TYPE_ARGUMENT: usize = 32;

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Option<Expression> {
        self.nested(|parser| {
            let (line, condition) = (parser.tokens.first()?.line, parser.operations(0)?);
            if !parser.eat("?") {
                return Some(condition);
            }
            let block = |expression| vec![Statement { line, expression }];
            let then = block(parser.expression()?);
            parser.eat(":").then_some(())?;
            Some(Expression::Branches(vec![
                (Some(condition), then),
                (None, block(parser.expression()?)),
            ]))
        })
    }

    fn operations(&mut self, loosest: usize) -> Option<Expression> {
        let operator = |token: &Token| {
            let mut levels = OPERATORS.iter().enumerate().skip(loosest);
            let (level, name) = levels
                .find_map(|(level, names)| Some((level, *names.iter().find(|it| token.is(it))?)))?;
            (!token.starts_line || CONTINUING.contains(&name)).then_some((level, name))
        };
        let (first, mut rest) = (self.operand()?, Vec::new());
        while let Some((level, name)) = self.take(operator) {
            rest.push((name, self.nested(|it| it.operations(level + 1))?));
        }
        Some(if rest.is_empty() {
            first
        } else {
            Expression::Operations(first.into(), rest)
        })
    }

    fn operand(&mut self) -> Option<Expression> {
        let token = self.take(Some)?;
        let (receiver, links) = match &token.kind {
            Kind::Symbol("!") => return Some(Expression::Not(self.nested(Self::operand)?.into())),
            // A spread list is taken as its items anyway.
            Kind::Symbol("*") => return self.nested(Self::operand),
            Kind::Symbol("-" | "") => {
                return self.nested(Self::operand).map(|_| Expression::Unknown);
            }
            Kind::Symbol(_) => return None,
            Kind::Text(text) => (Some(Expression::Text(text.clone())), Vec::new()),
            Kind::Template(parts) => (Some(self.template(parts)), Vec::new()),
            Kind::Group('{', tokens) => (Some(self.closure(tokens)), Vec::new()),
            Kind::Group('[', tokens) if matches!(&tokens[..], [only] if only.is(":")) => {
                (None, vec![Link::call("mapOf", [])])
            }
            Kind::Group('[', tokens) => (
                Some(Expression::Collection(self.within(tokens).arguments()?)),
                Vec::new(),
            ),
            Kind::Group(_, tokens) => (Some(self.within(tokens).whole_expression()), Vec::new()),
            Kind::Word(word) => match word.as_str() {
                "if" => return self.branches(),
                "when" | "switch" | "while" => {
                    self.take(|it| it.group('('));
                    return Some(Expression::Uncertain(self.body()?));
                }
                "new" => (None, vec![Link::property(self.type_name()?)]),
                _ => (None, vec![Link::property(word)]),
            },
        };
        self.chain(receiver, links)
    }

    fn whole_expression(&mut self) -> Expression {
        self.expression()
            .filter(|_| self.tokens.is_empty())
            .unwrap_or(Expression::Unknown)
    }

    fn template(&self, parts: &'a [Token]) -> Expression {
        Expression::Template(
            parts
                .chunks(1)
                .map(|it| self.within(it).whole_expression())
                .collect(),
        )
    }

    fn branches(&mut self) -> Option<Expression> {
        let mut branches = Vec::new();
        loop {
            let condition = self.take(|it| it.group('('))?;
            branches.push((
                Some(self.within(condition).whole_expression()),
                self.body()?,
            ));
            if !self.eat("else") {
                return Some(Expression::Branches(branches));
            } else if !self.eat("if") {
                branches.push((None, self.body()?));
                return Some(Expression::Branches(branches));
            }
        }
    }

    fn chain(&mut self, receiver: Option<Expression>, mut links: Vec<Link>) -> Option<Expression> {
        loop {
            if let Some(last) = links.last_mut() {
                self.call_arguments(last)?;
            }
            let next = self.next_on_line();
            if [".", "?.", "*.", "::"].iter().any(|it| self.eat(it)) {
                let name = self.take(Some)?;
                links.push(match &name.kind {
                    Kind::Word(name) | Kind::Text(name) => Link::property(name),
                    Kind::Template(parts) => Link::call("getAt", [self.template(parts)]),
                    _ => return None,
                });
            } else if let Some(index) = next.and_then(|_| self.take(|it| it.group('['))) {
                links.push(Link::call("getAt", [self.within(index).whole_expression()]));
            } else if links.is_empty()
                && next.is_some_and(|it| it.group('(').is_some() || it.group('{').is_some())
            {
                links.push(Link::property("invoke"));
            } else if self.eat("as") {
                self.eat("?");
                self.type_name()?;
                // Kotlin's mark for a type that may be null, unless it is Groovy's conditional.
                if self
                    .tokens
                    .get(1)
                    .is_none_or(|it| it.starts_line || matches!(it.kind, Kind::Symbol(_)))
                {
                    self.eat("?");
                }
            } else if next.is_some() && (self.eat("instanceof") || self.eat("is")) {
                links.push(Link::call(
                    "isInstance",
                    [Expression::Text(self.type_name()?.to_owned())],
                ));
            } else if !self.eat("!!") && !self.eat("++") {
                return match (receiver, links.is_empty()) {
                    (receiver, true) => receiver,
                    (receiver, false) => Some(Expression::Chain(receiver.map(Box::new), links)),
                };
            }
        }
    }

    /// Parses the arguments in parentheses and a trailing closure, if there are any.
    pub(super) fn call_arguments(&mut self, link: &mut Link) -> Option<()> {
        if let Some(name) = self.type_argument() {
            link.type_argument = Some(name.to_owned());
        }
        if let Some(tokens) = self
            .next_on_line()
            .and_then(|_| self.take(|it| it.group('(')))
        {
            link.arguments
                .get_or_insert_default()
                .extend(self.within(tokens).arguments()?);
        }
        if let Some(tokens) = self.take(|it| it.group('{')) {
            link.arguments
                .get_or_insert_default()
                .push(Argument::plain(self.closure(tokens)));
        }
        Some(())
    }

    fn arguments(&mut self) -> Option<Vec<Argument>> {
        let mut arguments = Vec::new();
        while !self.tokens.is_empty() {
            arguments.push(self.argument()?);
            (self.eat(",") || self.tokens.is_empty()).then_some(())?;
        }
        Some(arguments)
    }

    pub(super) fn argument(&mut self) -> Option<Argument> {
        let name = match self.tokens {
            [name, separator, rest @ ..] if separator.is(":") || separator.is("=") => {
                let tokens = std::mem::replace(&mut self.tokens, rest);
                Some(match name.word() {
                    Some(word) => Expression::Text(word.to_owned()),
                    None => self.within(&tokens[..1]).whole_expression(),
                })
            }
            _ => None,
        };
        Some(Argument {
            name,
            value: self.expression()?,
        })
    }

    /// Gives the simple name.
    pub(super) fn type_name(&mut self) -> Option<&'a str> {
        loop {
            let name = self.take(Token::word)?;
            self.type_argument();
            self.take(|it| it.group('[').filter(|it| it.is_empty()));
            if !self.eat(".") {
                return Some(name);
            }
        }
    }

    /// Gives the last name between `<` and `>`.
    fn type_argument(&mut self) -> Option<&'a str> {
        self.tokens.first().filter(|it| it.is("<"))?;
        let (mut open, mut name) = (0, None);
        for (index, token) in self.tokens.iter().enumerate().take(MAX_TYPE_ARGUMENT) {
            match &token.kind {
                Kind::Symbol("<") => open += 1,
                Kind::Symbol(">") if open == 1 => {
                    self.tokens = &self.tokens[index + 1..];
                    return name;
                }
                Kind::Symbol(">") => open -= 1,
                Kind::Symbol("." | "," | "?" | "*") => {}
                Kind::Word(word) => name = Some(word.as_str()),
                _ => break,
            }
        }
        None
    }
}
