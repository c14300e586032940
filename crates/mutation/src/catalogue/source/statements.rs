//! Groups lines by the statements on them. A class file may give an instruction any line of its statement.

use jarlab_program::bytecode::authorship::Copies;

use super::tokens::Tokens;

/// For each line, the first of those that statements tie to it. A lambda's block is not tied to what is around it.
pub fn first_lines(tokens: &Tokens) -> Vec<u32> {
    let count = tokens.all.last().map_or(0, |it| it.line) + 1;
    let mut lines = Copies::new(count);
    // A line of the statement that is being read, and of each that a block has interrupted.
    let (mut current, mut interrupted) = (None, Vec::new());
    for (index, token) in tokens.all.iter().enumerate() {
        let word = tokens.word(index);
        if word == "}" && token.partner.is_some_and(|it| !tokens.opens_array(it)) {
            current = interrupted
                .pop()
                .flatten()
                .filter(|_| tokens.continues_after(index));
            if current.is_none() {
                continue;
            }
        }
        lines.join(*current.get_or_insert(token.line), token.line);
        match word {
            "{" if !tokens.opens_array(index) => interrupted.push(current.take()),
            ";" if token.within.is_none_or(|it| tokens.word(it) == "{") => current = None,
            // The loop's body runs before its update does, so the two are better kept apart.
            ")" if token
                .partner
                .is_some_and(|it| matches!(tokens.word_before(it), "for" | "while")) =>
            {
                current = None
            }
            _ => {}
        }
    }
    (0..count).map(|line| lines.first(line)).collect()
}
