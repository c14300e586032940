//! Parses statements.

use std::rc::Rc;

use super::tokens::{Kind, MAX_DEPTH, Token};
use super::{Argument, Block, Closure, Expression, Link, Parser, Statement};

const MODIFIERS: [&str; 9] = [
    "const",
    "final",
    "inline",
    "internal",
    "lateinit",
    "private",
    "protected",
    "public",
    "static",
];
const DECLARERS: [&str; 4] = ["def", "fun", "val", "var"];
const PRIMITIVES: [&str; 4] = ["boolean", "int", "long", "void"];
/// Delegates that take the variable's name in Kotlin's `val name by …` as the name of an element.
const NAMING_DELEGATES: [&str; 4] = ["creating", "existing", "getting", "registering"];

impl<'a> Parser<'a> {
    pub(super) fn within(&self, tokens: &'a [Token]) -> Parser<'a> {
        Parser {
            tokens,
            depth: self.depth + 1,
        }
    }

    pub(super) fn take<T>(&mut self, read: impl FnOnce(&'a Token) -> Option<T>) -> Option<T> {
        let (first, rest) = self.tokens.split_first()?;
        let taken = read(first)?;
        self.tokens = rest;
        Some(taken)
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.take(|it| it.is(text).then_some(())).is_some()
    }

    pub(super) fn next_on_line(&self) -> Option<&'a Token> {
        self.tokens
            .first()
            .filter(|it| !it.starts_line && !it.is(";"))
    }

    /// Parses one level deeper, unless that is too deep.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = (self.depth < 2 * MAX_DEPTH).then(|| parse(self)).flatten();
        self.depth -= 1;
        parsed
    }

    fn skip_line(&mut self) {
        while self.next_on_line().is_some() {
            self.take(Some);
        }
    }

    pub(super) fn block(&mut self) -> Block {
        let mut block = Vec::new();
        while let [first, later @ ..] = self.tokens {
            if self.eat(";") {
                continue;
            }
            let start = self.tokens;
            let parsed = self
                .statement()
                .filter(|_| self.next_on_line().is_none() && self.tokens.len() < start.len());
            let expression = parsed.unwrap_or_else(|| {
                self.tokens = &later[later.len().saturating_sub(self.tokens.len())..];
                self.skip_line();
                let skipped = start[..start.len() - self.tokens.len()].iter();
                Expression::Unread(skipped.filter_map(Token::word).map(str::to_owned).collect())
            });
            block.push(Statement {
                line: first.line,
                expression,
            });
        }
        block
    }

    /// A block, or a single statement in its place.
    pub(super) fn body(&mut self) -> Option<Block> {
        match self.take(|it| it.group('{')) {
            Some(tokens) => Some(self.within(tokens).block()),
            None => Some(vec![Statement {
                line: self.tokens.first()?.line,
                expression: self.statement()?,
            }]),
        }
    }

    fn statement(&mut self) -> Option<Expression> {
        self.nested(Self::statement_here)
    }

    fn statement_here(&mut self) -> Option<Expression> {
        while self.eat("@") {
            self.type_name()?;
            if self.eat(":") {
                self.type_name()?;
            }
            self.take(|it| it.group('('));
        }
        while MODIFIERS.iter().any(|it| self.eat(it)) {}
        let second = self.tokens.get(1).filter(|it| !it.starts_line);
        match (self.tokens.first()?.word(), second.and_then(Token::word)) {
            (
                Some(
                    "import" | "package" | "assert" | "throw" | "break" | "continue" | "interface"
                    | "enum" | "abstract" | "open" | "data",
                ),
                _,
            ) if second.is_none_or(|it| !it.is("=") && !it.is(".")) => {
                self.take(Some);
                self.skip_line();
                Some(Expression::Unknown)
            }
            (Some("class" | "object"), Some(name)) => {
                self.tokens = &self.tokens[2..];
                while self
                    .next_on_line()
                    .is_some_and(|it| it.group('{').is_none())
                {
                    self.take(Some);
                }
                let body = self.take(|it| it.group('{')).unwrap_or_default();
                Some(Expression::Constants(
                    name.to_owned(),
                    self.within(body).block(),
                ))
            }
            (Some("return"), _) => {
                self.take(Some);
                if self.eat("@") {
                    self.take(Token::word);
                }
                let value = if self.next_on_line().is_some() {
                    self.command()?
                } else {
                    Expression::Unknown
                };
                Some(Expression::Return(value.into()))
            }
            (Some("for"), _) => self.for_loop(),
            (Some("try"), _) => {
                self.take(Some);
                let body = self.body()?;
                while self.eat("catch") || self.eat("finally") {
                    self.take(|it| it.group('('));
                    self.body()?;
                }
                Some(Expression::Branches(vec![(None, body)]))
            }
            // A case's label is dropped, and its statements stay.
            (Some("case" | "default"), _) => {
                while !self.take(Some)?.is(":") {}
                self.statement()
            }
            (Some("task"), Some(name)) => {
                self.tokens = &self.tokens[2..];
                let mut link = Link::call("task", [Expression::Text(name.to_owned())]);
                self.call_arguments(&mut link)?;
                self.assignment(Expression::Chain(None, vec![link]))
            }
            (Some(word), Some(_)) if DECLARERS.contains(&word) => {
                self.take(Some);
                self.skip_declared_type();
                self.declaration()
            }
            _ if self.skip_declared_type() => self.declaration(),
            _ => {
                let target = self.command()?;
                // A branch of Kotlin's `when`.
                if self.eat("->") {
                    return Some(Expression::Uncertain(self.body()?));
                }
                self.assignment(target)
            }
        }
    }

    /// Skips a type that stands before a name, as in Groovy, and says whether there was one.
    fn skip_declared_type(&mut self) -> bool {
        let mut ahead = self.within(self.tokens);
        let is_type = ahead
            .type_name()
            .is_some_and(|it| it.starts_with(char::is_uppercase) || PRIMITIVES.contains(&it));
        let is_named = is_type
            && ahead
                .next_on_line()
                .and_then(Token::word)
                .is_some_and(|it| !["by", "to", "as", "in"].contains(&it));
        if is_named {
            self.tokens = ahead.tokens;
        }
        is_named
    }

    fn declaration(&mut self) -> Option<Expression> {
        // Of an extension function, the receiver's type comes first.
        let name = self.type_name()?.to_owned();
        let parameters = self
            .next_on_line()
            .and_then(|_| self.take(|it| it.group('(')));
        if self.eat(":") || self.eat("throws") {
            self.type_name()?;
            self.eat("?");
        }
        if let Some(parameters) = parameters {
            self.eat("=");
            return Some(Expression::Function(
                name,
                Rc::new(Closure {
                    parameters: parameter_names(parameters),
                    body: self.body()?,
                }),
            ));
        }
        let value = match () {
            () if self.eat("=") => self.command()?,
            () if self.eat("by") => delegated(&name, self.command()?),
            () => Expression::Unknown,
        };
        Some(Expression::Declaration(name, value.into()))
    }

    fn assignment(&mut self, target: Expression) -> Option<Expression> {
        let Some(operator) = ["=", "+=", "-=", "<<"].into_iter().find(|it| self.eat(it)) else {
            return Some(target);
        };
        let mut values = vec![self.command()?];
        // In `a = b = c`, only the first gets the value.
        while self.eat("<<") || self.eat("=") && values.pop().is_some() {
            values.push(self.command()?);
        }
        Some(Expression::Assignment(target.into(), operator, values))
    }

    /// Parses a `for` loop as a call of `each`.
    fn for_loop(&mut self) -> Option<Expression> {
        self.take(Some);
        let (head, body) = (self.take(|it| it.group('('))?, self.body()?);
        let Some(split) = head.iter().position(|it| it.is("in") || it.is(":")) else {
            return Some(Expression::Uncertain(body));
        };
        let items = self.within(&head[split + 1..]).expression()?;
        let closure = Closure {
            parameters: parameter_names(&head[..split]),
            body,
        };
        Some(Expression::Chain(
            Some(items.into()),
            vec![Link::call("each", [Expression::Closure(closure.into())])],
        ))
    }

    /// An expression, and Groovy's calls without parentheses or Kotlin's infix ones: `id 'a' version '1'`.
    fn command(&mut self) -> Option<Expression> {
        let mut expression = self.expression()?;
        while let (Expression::Chain(_, links), Some(next)) = (&mut expression, self.next_on_line())
        {
            let last = links.last_mut()?;
            match &next.kind {
                _ if next.is("else") => break,
                Kind::Word(name) if last.arguments.is_some() => {
                    self.take(Some);
                    links.push(Link::property(name));
                }
                Kind::Word(_) | Kind::Text(_) | Kind::Template(_) | Kind::Symbol("!")
                    if last.arguments.is_none() =>
                {
                    let mut arguments = vec![self.argument()?];
                    while self.eat(",") {
                        arguments.push(self.argument()?);
                    }
                    last.arguments = Some(arguments);
                }
                _ => break,
            }
        }
        Some(expression)
    }

    pub(super) fn closure(&self, tokens: &'a [Token]) -> Expression {
        let is_of_parameter = |it: &&Token| {
            it.word().is_some()
                || it.group('(').is_some()
                || [",", ":", ".", "<", ">", "?"]
                    .iter()
                    .any(|symbol| it.is(symbol))
        };
        let length = tokens.iter().take_while(is_of_parameter).count();
        let (parameters, body) = match tokens.get(length).filter(|it| it.is("->")) {
            Some(_) => (parameter_names(&tokens[..length]), &tokens[length + 1..]),
            None => (Vec::new(), tokens),
        };
        Expression::Closure(Rc::new(Closure {
            parameters,
            body: self.within(body).block(),
        }))
    }
}

/// Groovy has a type before the name, and Kotlin behind a colon.
fn parameter_names(tokens: &[Token]) -> Vec<String> {
    let tokens = tokens
        .first()
        .and_then(|it| it.group('('))
        .unwrap_or(tokens);
    let name = |tokens: &[Token]| {
        Some(
            tokens
                .iter()
                .take_while(|it| !it.is(":") && !it.is("="))
                .last()?
                .word()?
                .to_owned(),
        )
    };
    tokens.split(|it| it.is(",")).filter_map(name).collect()
}

/// What Kotlin's `val name by delegate` stands for.
fn delegated(name: &str, mut delegate: Expression) -> Expression {
    let own_name = || Expression::Text(name.to_owned());
    let Expression::Chain(_, links) = &mut delegate else {
        return delegate;
    };
    match links.last_mut() {
        Some(link) if NAMING_DELEGATES.contains(&link.name.as_str()) => {
            link.arguments
                .get_or_insert_default()
                .insert(0, Argument::plain(own_name()));
        }
        Some(link) if link.name == "extra" && link.arguments.is_some() => {
            let value = link
                .arguments
                .take()
                .into_iter()
                .flatten()
                .map(|it| it.value);
            links.push(Link::call("set", std::iter::once(own_name()).chain(value)));
        }
        Some(link) if link.arguments.is_none() => {
            links.push(Link::call("findProperty", [own_name()]))
        }
        _ => {}
    }
    delegate
}
