//! The tokens of a Java source, with their lines and brackets.

use std::ops::Range;

use jarlab_program::java_text::{is_token, is_word, pieces};

/// Without the contextual ones, which may be names.
const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue default do double else enum extends false final finally float for goto if implements import instanceof int interface long native new null package private protected public return short static strictfp super switch synchronized this throw throws transient true try void volatile while";

pub struct Token {
    pub span: Range<usize>,
    /// From 1.
    pub line: u32,
    pub is_name: bool,
    /// Whether it is one of the angle brackets of type arguments, or stands between them.
    pub is_in_type: bool,
    /// For a bracket, the other of its pair.
    pub partner: Option<usize>,
    /// The opening bracket of the nearest pair around it.
    pub within: Option<usize>,
}

pub struct Tokens {
    pub text: String,
    pub all: Vec<Token>,
}

impl Tokens {
    pub fn of(text: String) -> Tokens {
        let (mut all, mut open): (Vec<Token>, Vec<usize>) = (Vec::new(), Vec::new());
        let mut line = 1;
        for (start, piece) in pieces(&text) {
            if is_token(piece) {
                let partner = matches!(piece, ")" | "]" | "}")
                    .then(|| open.pop())
                    .flatten();
                if let Some(opening) = partner {
                    all[opening].partner = Some(all.len());
                }
                let is_name = is_word(piece) && KEYWORDS.split(' ').all(|it| it != piece);
                all.push(Token {
                    span: start..start + piece.len(),
                    line,
                    is_name,
                    is_in_type: false,
                    partner,
                    within: open.last().copied(),
                });
                if matches!(piece, "(" | "[" | "{") {
                    open.push(all.len() - 1);
                }
            }
            line += (piece.matches(['\n', '\r']).count() - piece.matches("\r\n").count()) as u32;
        }
        let mut tokens = Tokens { text, all };
        tokens.mark_type_arguments();
        tokens
    }

    /// Empty outside the file, so that one may look at a neighbour with `wrapping_sub`.
    pub fn word(&self, index: usize) -> &str {
        self.all
            .get(index)
            .map_or("", |it| &self.text[it.span.clone()])
    }

    pub fn word_before(&self, index: usize) -> &str {
        self.word(index.wrapping_sub(1))
    }

    pub fn is_name(&self, index: usize) -> bool {
        self.all.get(index).is_some_and(|it| it.is_name)
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        self.all.get(index)?.partner
    }

    /// The tokens before one, from the nearest, within its brackets. Of a pair in between, only the opening.
    pub fn earlier(&self, index: usize) -> impl Iterator<Item = usize> {
        let previous = move |&at: &usize| {
            let before = at
                .checked_sub(1)
                .filter(|&it| Some(it) != self.all[index].within)?;
            Some(self.partner(before).map_or(before, |it| it.min(before)))
        };
        std::iter::successors(Some(index), previous).skip(1)
    }

    /// From the start of the first to the end of the last. There is at least one.
    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.all[tokens.start].span.start..self.all[tokens.end - 1].span.end
    }

    /// With all that stands between them.
    pub fn quote(&self, tokens: Range<usize>) -> &str {
        match tokens.is_empty() {
            true => "",
            false => &self.text[self.bytes(tokens)],
        }
    }

    /// The bytes of the lines that some bytes lie in, without the last one's end.
    pub fn lines_around(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        let first = self.text[..start]
            .rfind(['\n', '\r'])
            .map_or(0, |it| it + 1);
        first
            ..self.text[end..]
                .find(['\n', '\r'])
                .map_or(self.text.len(), |it| end + it)
    }
}
