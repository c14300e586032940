//! Finds a test, a sign or a `return` in the source, by pairing those of one statement with those of its code.

use std::cmp::Reverse;
use std::ops::Range;

use jarlab_program::bytecode::{Comparands, Condition, Instruction as I, Operator as Sign};

use super::expressions::Level;
use super::spelling::{Respelling, Spelling};
use super::{Mention, SourceFile};
use crate::Operator;
use crate::catalogue::classes::Class;
use crate::catalogue::code::Operation;
use crate::catalogue::edit::Edit;

/// Operations that are paired together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Test,
    /// An increment counts as an addition or a subtraction.
    Arithmetic(Sign),
    Negative,
    Return,
}

impl Kind {
    pub fn of(instruction: &I) -> Kind {
        match *instruction {
            I::If(..) => Kind::Test,
            I::Arithmetic(sign, _) => Kind::Arithmetic(sign),
            I::Increment(_, ..0) => Kind::Arithmetic(Sign::Subtract),
            I::Increment(..) => Kind::Arithmetic(Sign::Add),
            I::Negate(_) => Kind::Negative,
            _ => Kind::Return,
        }
    }
}

/// What compiles to one conditional jump.
#[derive(Clone, PartialEq)]
struct Test {
    tokens: Range<usize>,
    /// The operation's sign, if it is a comparison.
    comparison: Option<(usize, Condition)>,
}

impl SourceFile {
    pub(super) fn respell_operation(
        &self,
        class: &Class,
        operation: &Operation,
        edit: &Edit,
    ) -> Option<Respelling> {
        let (statement, kind) = (
            self.statement_at(operation.line.into())?,
            Kind::of(&operation.instruction),
        );
        let mentions = self.operations.get(&(statement, kind))?;
        let nth = Mention::position(mentions, class, operation.scope, &operation.order)?;
        let own = self.statements.get(&statement)?;
        let paired = |found: &[usize]| (found.len() == mentions.len()).then(|| found[nth]);
        let those = |is_one: &dyn Fn(usize) -> bool| {
            own.iter()
                .copied()
                .filter(|&it| is_one(it))
                .collect::<Vec<_>>()
        };
        let tokens = &self.tokens;
        match kind {
            Kind::Test => {
                let tests = Some(self.tests(own)).filter(|it| it.len() == mentions.len())?;
                self.respell_test(&tests[nth], operation, edit.operator)
            }
            Kind::Arithmetic(sign) => {
                let mut signs = those(&|at| self.is_arithmetic(at, sign));
                if signs.len() != mentions.len() {
                    signs.retain(|&at| !self.is_folded_or_joins_text(at));
                }
                self.respell_arithmetic(paired(&signs)?, edit)
            }
            Kind::Negative => {
                let is_prefix = |at| tokens.sign(at) == "-" && tokens.level(at).is_none();
                let minus = paired(&those(&|at| is_prefix(at) && !tokens.is_literal(at + 1)))?;
                Some((minus..minus + 1, String::new()))
            }
            Kind::Return => {
                let words = those(&|at| tokens.word(at) == "return" && tokens.word(at + 1) != ";");
                let arrows = those(&|at| words.contains(&at) || self.is_arrow_to_value(at));
                // A lambda that returns nothing, or one that is made of a method reference, spoils the count.
                let only = (words.len() == 1 && !operation.is_in_lambda()).then(|| words[0]);
                let value = self.value_after(only.or_else(|| paired(&arrows))?);
                let evaluated = tokens.quote(value.clone());
                let replacement = self.with_package(&edit.replacement);
                let text = match tokens.has_effects(value.clone()) {
                    // javac refuses a `catch` of a checked exception that nothing in its `try` throws.
                    true if matches!(edit.spelling, Spelling::ReturnUnderCatch(_)) => {
                        let block =
                            format!("{{ Object unused = {evaluated}; return {replacement}; }}");
                        return Some((value.start - 1..value.end + 1, block));
                    }
                    true if evaluated.contains(['\n', '\r']) || evaluated.contains("*/") => {
                        " /* after evaluating that */".to_owned()
                    }
                    true => format!(" /* after {evaluated} */"),
                    false => String::new(),
                };
                Some((value, replacement + &text))
            }
        }
    }

    /// An empty collection or optional comes from a class that the file may not import.
    fn with_package(&self, value: &str) -> String {
        let (class, word) = (value.split('.').next().unwrap_or(value), |at| {
            self.tokens.word(at)
        });
        let imports = |at: usize| {
            (at..at + 5)
                .map(word)
                .eq(["import", "java", ".", "util", "."])
                && [class, "*"].contains(&word(at + 5))
        };
        match matches!(class, "Collections" | "Optional")
            && !(0..self.tokens.all.len()).any(imports)
        {
            true => format!("java.util.{value}"),
            false => value.to_owned(),
        }
    }

    /// In the order of their ends, as they are compiled.
    fn tests(&self, statement: &[usize]) -> Vec<Test> {
        let (tokens, mut tests) = (&self.tokens, Vec::new());
        for &at in statement {
            let sides = |level| {
                [
                    tokens.operand_before(at, level),
                    tokens.operand_after(at, level),
                ]
            };
            let comparison = Condition::ALL
                .into_iter()
                .find(|it| it.sign() == tokens.sign(at));
            let conditions: Vec<_> = match (tokens.sign(at), tokens.level(at)) {
                (_, Some(level)) if comparison.is_some() => {
                    let [left, right] = sides(level);
                    tests.push(Test {
                        tokens: left.start..right.end,
                        comparison: comparison.map(|it| (at, it)),
                    });
                    continue;
                }
                (_, Some(level @ (Level::Both | Level::Either))) => sides(level).into(),
                ("!", _) => vec![tokens.operand_after(at, Level::Product)],
                ("?", _) => vec![tokens.operand_before(at, Level::Choice)],
                ("assert" | "when", Some(_)) => vec![tokens.operand_after(at, Level::Choice)],
                ("if" | "while", _) => tokens.inside(at + 1).into_iter().collect(),
                ("for", _) => {
                    let header = tokens.outermost(tokens.inside(at + 1).unwrap_or_default());
                    let ends: Vec<_> = header.filter(|&it| tokens.word(it) == ";").collect();
                    ends.windows(2).map(|it| it[0] + 1..it[1]).collect()
                }
                _ => continue,
            };
            tests.extend(conditions.into_iter().filter_map(|it| self.plain_test(it)));
        }
        tests.sort_by_key(|it| (it.tokens.end, Reverse(it.tokens.start)));
        tests.dedup();
        tests
    }

    /// A boolean value that is tested as it is, without the `!` and the parentheses around it.
    fn plain_test(&self, mut range: Range<usize>) -> Option<Test> {
        let tokens = &self.tokens;
        while !range.is_empty() && tokens.loosest(range.clone()).is_none() {
            range = match tokens.word(range.start) {
                "!" => range.start + 1..range.end,
                "(" if tokens.after(range.start) == range.end => range.start + 1..range.end - 1,
                _ => break,
            };
        }
        let is_plain = match tokens.loosest(range.clone()) {
            None => !matches!(tokens.quote(range.clone()), "" | "true" | "false"),
            Some(Level::Statement | Level::Or | Level::Xor | Level::And) => true,
            Some(Level::Order) => tokens
                .outermost(range.clone())
                .any(|it| tokens.word(it) == "instanceof"),
            Some(_) => false,
        };
        is_plain.then_some(Test {
            tokens: range,
            comparison: None,
        })
    }

    fn respell_test(
        &self,
        test: &Test,
        operation: &Operation,
        operator: Operator,
    ) -> Option<Respelling> {
        let (I::If(compiled, comparands, _), tokens) = (&operation.instruction, &self.tokens)
        else {
            return None;
        };
        let range = test.tokens.clone();
        let Some((at, written)) = test.comparison else {
            let is_boolean =
                *comparands == Comparands::IntAndZero && operator == Operator::Negation;
            return is_boolean.then(|| match tokens.word_before(range.start) {
                "!" => (range.start - 1..range.end, tokens.quote(range).to_owned()),
                _ => (
                    range.clone(),
                    format!("!{}", tokens.quote_above(range, Level::Product)),
                ),
            });
        };
        let other = match operator {
            Operator::Boundary => written.shifted(),
            // NaN is in no order with anything.
            _ if operation.is_on_floats && written.shifted() != written => {
                return Some((range.clone(), format!("!({})", tokens.quote(range))));
            }
            _ => written.negated(),
        };
        let is_alike = (written.shifted() == written) == (compiled.shifted() == *compiled);
        is_alike.then(|| (at..at + 1, other.sign().to_owned()))
    }

    fn is_arithmetic(&self, at: usize, sign: Sign) -> bool {
        let written = self.tokens.sign(at);
        match sign {
            _ if written == sign.sign() => self.tokens.level(at).is_some(),
            _ if written.strip_suffix('=') == Some(sign.sign()) => true,
            Sign::Add => written == "++",
            Sign::Subtract => written == "--",
            Sign::Xor => written == "~",
            _ => false,
        }
    }

    /// Whether it is likely to be compiled to no arithmetic. Constants are taken to be named in capitals.
    fn is_folded_or_joins_text(&self, at: usize) -> bool {
        let tokens = &self.tokens;
        let Some(level) = tokens.level(at) else {
            return false;
        };
        let is_text = |it: usize| tokens.word(it).starts_with('"');
        let (right, left) = (
            tokens.operand_after(at, level),
            tokens.operand_before(at, Level::Shift.min(level)),
        );
        let is_constant = |it: usize| {
            !tokens.is_name(it)
                || tokens.word(it + 1) == "."
                || !tokens.word(it).contains(char::is_lowercase)
        };
        let whole = tokens.operand_before(at, level).start..right.end;
        tokens.sign(at).starts_with('+') && tokens.outermost(left.start..right.end).any(is_text)
            || level != Level::Statement
                && whole.clone().all(is_constant)
                && !tokens.has_effects(whole)
    }

    fn respell_arithmetic(&self, at: usize, edit: &Edit) -> Option<Respelling> {
        let (tokens, written) = (&self.tokens, self.tokens.sign(at));
        let other = match (edit.operator, written.starts_with('+')) {
            (Operator::Increment, true) => "-",
            (Operator::Increment, false) => "+",
            _ => &edit.replacement,
        };
        let text = match (written, tokens.level(at)) {
            // `~x` is `x ^ -1`, and `x & -1` is `x`.
            ("~", _) => String::new(),
            ("++" | "--", _) => other.repeat(2),
            (_, Some(Level::Statement)) => format!("{other}="),
            (_, Some(level @ (Level::Or | Level::Xor | Level::And))) => {
                return Some(self.respell_bitwise(at, level, other));
            }
            _ => other.to_owned(),
        };
        Some((tokens.sign_tokens(at), text))
    }

    /// The other sign binds differently, so among its like it needs parentheses.
    fn respell_bitwise(&self, at: usize, level: Level, other: &str) -> Respelling {
        let tokens = &self.tokens;
        let run =
            tokens.operand_before(at, Level::Both).start..tokens.operand_after(at, Level::Both).end;
        let is_bitwise = |&it: &usize| tokens.level(it).is_some_and(|it| it <= Level::And);
        if tokens.outermost(run).filter(is_bitwise).count() == 1 {
            return (at..at + 1, other.to_owned());
        }
        let looser = match level {
            Level::And => Level::Xor,
            Level::Xor => Level::Or,
            _ => Level::Both,
        };
        let (left, right) = (
            tokens.operand_before(at, looser),
            tokens.operand_after(at, level),
        );
        let whole = left.start..right.end;
        let [left, right] = [left, right].map(|it| tokens.quote_above(it, Level::And));
        (whole, format!("({left} {other} {right})"))
    }

    fn is_arrow_to_value(&self, at: usize) -> bool {
        let tokens = &self.tokens;
        let mut before = tokens
            .statement_before(at)
            .take_while(|&it| tokens.word(it) != "->");
        tokens.word(at) == "->"
            && tokens.word(at + 1) != "{"
            && !before.any(|it| matches!(tokens.word(it), "case" | "default"))
    }

    /// After `return` or an arrow.
    fn value_after(&self, at: usize) -> Range<usize> {
        let tokens = &self.tokens;
        let mut rest = tokens.outermost(at + 1..tokens.all.len());
        let end = rest.find(|&it| matches!(tokens.sign(it), ";" | "," | ")" | "]" | "}"));
        at + 1..end.unwrap_or(tokens.all.len())
    }
}
