//! As much of Java's grammar as telling a member's name from a variable's takes. Types are never resolved.

use super::tokens::Tokens;

pub const PRIMITIVES: [&str; 9] = [
    "boolean", "byte", "char", "short", "int", "long", "float", "double", "void",
];

/// In tokens. It keeps the time for a table of thousands of names linear.
const MAX_LOOK_BACK: usize = 200;

impl Tokens {
    /// Whether a name comes after `.` or `::`, with or without type arguments in between.
    pub fn is_qualified(&self, name: usize) -> bool {
        let start = self
            .start_of_type_arguments(name.wrapping_sub(1))
            .unwrap_or(name);
        matches!(self.word_before(start), "." | "::")
    }

    fn start_of_type_arguments(&self, closing: usize) -> Option<usize> {
        if self.word(closing) != ">" {
            return None;
        }
        let mut depth = 0;
        for at in (0..=closing).rev().take(MAX_LOOK_BACK) {
            match self.word(at) {
                ">" => depth += 1,
                "<" if depth == 1 => return Some(at),
                "<" => depth -= 1,
                "." | "," | "?" | "[" | "]" | "&" | "@" | "extends" | "super" => {}
                word if self.is_name(at) || PRIMITIVES.contains(&word) => {}
                _ => break,
            }
        }
        None
    }

    /// `a < b, c > d` looks alike, so the name before them has to start as a type's does.
    pub fn mark_type_arguments(&mut self) {
        for closing in 0..self.all.len() {
            let is_of_type = |&opening: &usize| {
                let before = self.word_before(opening);
                before.starts_with(char::is_uppercase) || matches!(before, "." | "::")
            };
            if let Some(opening) = self.start_of_type_arguments(closing).filter(is_of_type) {
                self.all[opening..=closing]
                    .iter_mut()
                    .for_each(|it| it.is_in_type = true);
            }
        }
    }

    fn follows_type(&self, name: usize) -> bool {
        let before = name.wrapping_sub(1);
        match self.word(before) {
            "]" | "..." => true,
            ">" => self.start_of_type_arguments(before).is_some() && !self.is_qualified(name),
            "yield" | "when" => false,
            word => self.is_name(before) || PRIMITIVES.contains(&word),
        }
    }

    /// Whether a name is being declared: as a variable, a parameter, a field or a method.
    pub fn is_declared(&self, name: usize) -> bool {
        let within = self.all[name].within;
        let is_label = || {
            self.statement_before(name)
                .any(|at| self.word(at) == "case")
                && !self
                    .statement_before(name)
                    .any(|at| matches!(self.word(at), "->" | ":"))
        };
        if self.follows_type(name)
            || self.word(name + 1) == "->" && !self.is_qualified(name) && !is_label()
        {
            return true;
        }
        if !matches!(self.word_before(name), "," | "(")
            || !matches!(self.word(name + 1), "," | ")" | "=" | ";" | "[")
        {
            return false;
        }
        match within.filter(|&it| self.word(it) == "(" && self.word_before(it) != "for") {
            Some(opening) => {
                self.partner(opening)
                    .is_some_and(|it| self.word(it + 1) == "->")
                    && !self
                        .statement_before(opening)
                        .any(|at| self.word(at) == "when")
            }
            // The `b` of `int a = 1, b;`.
            None => {
                self.word_before(name) == ","
                    && self
                        .statement_before(name)
                        .any(|at| self.is_name(at) && self.follows_type(at))
            }
        }
    }

    /// The earlier tokens of a statement or a member's header, from the nearest.
    pub fn statement_before(&self, index: usize) -> impl Iterator<Item = usize> {
        let is_block = |at: usize| {
            self.word(at) == "{" && !self.partner(at).is_some_and(|it| self.continues_after(it))
        };
        self.earlier(index)
            .take(MAX_LOOK_BACK)
            .take_while(move |&at| self.word(at) != ";" && !is_block(at))
    }

    /// Whether a closing brace is in the middle of a statement, as that of a lambda or an array mostly is.
    pub fn continues_after(&self, closing: usize) -> bool {
        !self.is_name(closing + 1)
            && matches!(
                self.word(closing + 1),
                "," | ")"
                    | "."
                    | ";"
                    | ":"
                    | "["
                    | "]"
                    | "+"
                    | "-"
                    | "*"
                    | "/"
                    | "?"
                    | "=="
                    | "!="
                    | "&&"
                    | "||"
            )
    }

    pub fn opens_array(&self, mut brace: usize) -> bool {
        for _ in 0..MAX_LOOK_BACK {
            match (self.word_before(brace), self.all[brace].within) {
                ("{" | ",", Some(outer)) if self.word(outer) == "{" => brace = outer,
                (word, _) => return matches!(word, "]" | "=" | "("),
            }
        }
        false
    }

    pub fn opens_class(&self, brace: usize) -> bool {
        let declares = |brace: usize, keywords: &[&str]| {
            self.statement_before(brace).any(|at| {
                keywords.contains(&self.word(at))
                    && self.is_name(at + 1)
                    && self.word_before(at) != "."
            })
        };
        let is_anonymous = || {
            let mut before = self.statement_before(brace);
            before.next().is_some_and(|it| self.word(it) == "(")
                && before
                    .find(|&at| {
                        !self.is_name(at)
                            && !matches!(
                                self.word(at),
                                "." | "<" | ">" | "," | "?" | "[" | "extends" | "super"
                            )
                    })
                    .is_some_and(|it| self.word(it) == "new")
        };
        let is_of_constant = || {
            self.all[brace]
                .within
                .is_some_and(|it| declares(it, &["enum"]))
                && self.earlier(brace).all(|at| self.word(at) != ";")
        };
        self.word(brace) == "{"
            && (declares(brace, &["class", "interface", "enum", "record"])
                || is_anonymous()
                || is_of_constant())
    }

    pub fn is_in_class_body(&self, index: usize) -> bool {
        self.all[index]
            .within
            .is_some_and(|it| self.opens_class(it))
    }

    /// Whether the variable or the parameter that is declared at `declared` may be in scope at `index`. Patterns
    /// bind by the flow of control, so those are taken to last to the end of their block.
    pub fn is_local_in_scope(&self, declared: usize, index: usize) -> bool {
        let mut inner = declared;
        while let Some(opening) = self.all[inner].within.filter(|&it| self.word(it) != "{") {
            inner = opening;
        }
        let Some(block) = self.all[inner].within.filter(|_| declared <= index) else {
            return false;
        };
        if self.word(declared + 1) == "->" {
            return index <= self.end_of_statement(declared);
        }
        let is_pattern = [declared, inner].iter().any(|&it| {
            self.statement_before(it)
                .any(|at| matches!(self.word(at), "instanceof" | "case" | "if"))
        });
        let of_lambda = self.all[declared].within.filter(|&it| {
            self.word(it) == "("
                && !self.is_name(it.wrapping_sub(1))
                && self
                    .partner(it)
                    .is_some_and(|end| self.word(end + 1) == "->")
        });
        if let Some(header) = of_lambda.or((inner != declared && !is_pattern).then_some(inner)) {
            let is_record = self.word(header.wrapping_sub(2)) == "record";
            return !is_record && index <= self.end_of_statement(header);
        }
        !self.opens_class(block) && self.partner(block).is_none_or(|end| index < end)
    }

    /// The next `;` or closing bracket at a token's level, or the end of the next block there.
    fn end_of_statement(&self, mut at: usize) -> usize {
        let goes_on = |end: usize| matches!(self.word(end + 1), "else" | "catch" | "finally");
        while !matches!(self.word(at), "" | ")" | "]" | "}") {
            let end = self.partner(at).map_or(at, |it| it.max(at));
            if (self.word(at) == ";" || self.word(at) == "{" && !self.continues_after(end))
                && !goes_on(end)
            {
                return end;
            }
            at = end + 1;
        }
        at
    }
}
