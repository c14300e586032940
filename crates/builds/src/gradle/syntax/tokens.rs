//! Splits a script into tokens, and groups them by their brackets.

/// The deepest nesting of brackets and of expressions. Real scripts stay below 20.
pub(super) const MAX_DEPTH: usize = 64;

/// The longer come first.
const SYMBOLS: [&str; 38] = [
    "===", "!==", "==~", "==", "!=", "<=", ">=", "&&", "||", "?:", "?.", "*.", "+=", "-=", "<<",
    "->", "::", "!!", "..", "=~", "++", "=", "<", ">", "+", "-", "*", "/", "%", "!", "?", ":", ".",
    ",", ";", "@", "&", "|",
];

pub(super) struct Token {
    pub kind: Kind,
    pub line: u32,
    /// Whether a line break before it can end a statement.
    pub starts_line: bool,
}

pub(super) enum Kind {
    Word(String),
    /// A number, or a string without placeholders.
    Text(String),
    /// A string template's texts, and a group for each placeholder.
    Template(Vec<Token>),
    /// A symbol, which is empty if it has no meaning here.
    Symbol(&'static str),
    /// The tokens within brackets, with the opening bracket.
    Group(char, Vec<Token>),
}

impl Token {
    pub fn word(&self) -> Option<&str> {
        match &self.kind {
            Kind::Word(word) => Some(word),
            _ => None,
        }
    }

    /// Whether the token is this word or symbol.
    pub fn is(&self, text: &str) -> bool {
        matches!(self.kind, Kind::Symbol(symbol) if symbol == text) || self.word() == Some(text)
    }

    pub fn group(&self, bracket: char) -> Option<&[Token]> {
        match &self.kind {
            Kind::Group(opening, tokens) if *opening == bracket => Some(tokens),
            _ => None,
        }
    }
}

pub(super) fn read(text: &str, is_kotlin: bool) -> Option<Vec<Token>> {
    Lexer {
        rest: text,
        line: 1,
        is_kotlin,
    }
    .group(None, 0)
}

struct Lexer<'a> {
    rest: &'a str,
    line: u32,
    is_kotlin: bool,
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl<'a> Lexer<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count() as u32;
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|it| !fits(it)).unwrap_or(self.rest.len()))
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.starts_with(text) && !self.take(text.len()).is_empty()
    }

    fn letter(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.take(letter.len_utf8());
        Some(letter)
    }

    fn token(&self, kind: Kind) -> Token {
        Token {
            kind,
            line: self.line,
            starts_line: false,
        }
    }

    /// Says whether a line ended.
    fn skip_blanks(&mut self) -> bool {
        let mut has_break = false;
        loop {
            has_break |= self.take_while(char::is_whitespace).contains('\n');
            if self.eat("//") || self.eat("#!") {
                self.take_while(|it| it != '\n');
            } else if self.eat("/*") {
                // Only Kotlin's comments nest.
                let mut open = 1;
                while open > 0 && !self.rest.is_empty() {
                    match () {
                        () if self.eat("*/") => open -= 1,
                        () if self.is_kotlin && self.eat("/*") => open += 1,
                        () => has_break |= self.letter() == Some('\n'),
                    }
                }
            } else if !self.eat("\\\n") && !self.eat("\\\r\n") {
                return has_break;
            }
        }
    }

    /// Up to the closing bracket, or else to the end.
    fn group(&mut self, closing: Option<char>, depth: usize) -> Option<Vec<Token>> {
        (depth < MAX_DEPTH).then_some(())?;
        let mut tokens: Vec<Token> = Vec::new();
        loop {
            let starts_line = self.skip_blanks() && !matches!(closing, Some(')' | ']'));
            let (line, next) = (self.line, self.rest.chars().next());
            let is_operand = tokens
                .last()
                .is_none_or(|it| matches!(it.kind, Kind::Symbol(_)));
            let kind = match next {
                None | Some(')' | ']' | '}') => {
                    return (self.letter() == closing).then_some(tokens);
                }
                Some(opening @ ('(' | '[' | '{')) => {
                    self.take(1);
                    let closing = if opening == '(' {
                        ')'
                    } else if opening == '[' {
                        ']'
                    } else {
                        '}'
                    };
                    Kind::Group(opening, self.group(Some(closing), depth + 1)?)
                }
                Some('"' | '\'') => self.string(depth)?,
                Some('/') if is_operand && !self.is_kotlin => self.string(depth)?,
                Some('`') => {
                    self.take(1);
                    let word = self.take_while(|it| it != '`');
                    self.letter();
                    Kind::Word(word.to_owned())
                }
                Some('0'..='9') => self.number(),
                Some(letter) if is_in_word(letter) => {
                    Kind::Word(self.take_while(is_in_word).to_owned())
                }
                Some(_) => Kind::Symbol(
                    SYMBOLS
                        .into_iter()
                        .find(|it| self.eat(it))
                        .unwrap_or_else(|| {
                            self.letter();
                            ""
                        }),
                ),
            };
            tokens.push(Token {
                kind,
                line,
                starts_line,
            });
        }
    }

    fn number(&mut self) -> Kind {
        let mut text = self.take_while(is_in_word).to_owned();
        while self
            .rest
            .strip_prefix('.')
            .is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit()))
        {
            text.extend([self.take(1), self.take_while(is_in_word)]);
        }
        Kind::Text(text)
    }

    fn string(&mut self, depth: usize) -> Option<Kind> {
        let quote = ["\"\"\"", "'''", "\"", "'", "/"]
            .into_iter()
            .find(|it| self.eat(it))?;
        let has_escapes = !(self.is_kotlin && quote.len() == 3);
        let (mut parts, mut text) = (Vec::new(), String::new());
        while !self.eat(quote) {
            match self.letter()? {
                '\\' if has_escapes => text.push(match self.letter()? {
                    'n' => '\n',
                    't' => '\t',
                    other => other,
                }),
                '$' if quote.starts_with('"')
                    && self
                        .rest
                        .starts_with(|it: char| it == '{' || it == '_' || it.is_alphabetic()) =>
                {
                    let tokens = if self.eat("{") {
                        self.group(Some('}'), depth + 1)?
                    } else {
                        self.bare_placeholder()
                    };
                    parts.extend(
                        [
                            Kind::Text(std::mem::take(&mut text)),
                            Kind::Group('(', tokens),
                        ]
                        .map(|it| self.token(it)),
                    );
                }
                letter => text.push(letter),
            }
        }
        if parts.is_empty() {
            return Some(Kind::Text(text));
        }
        parts.push(self.token(Kind::Text(text)));
        Some(Kind::Template(parts))
    }

    /// `$name`, which in Groovy goes on over dots.
    fn bare_placeholder(&mut self) -> Vec<Token> {
        let mut tokens = Vec::new();
        loop {
            let word = self.take_while(is_in_word).to_owned();
            tokens.push(self.token(Kind::Word(word)));
            let goes_on = self
                .rest
                .strip_prefix('.')
                .is_some_and(|it| it.starts_with(char::is_alphabetic));
            if self.is_kotlin || !goes_on {
                return tokens;
            }
            self.take(1);
            tokens.push(self.token(Kind::Symbol(".")));
        }
    }
}
