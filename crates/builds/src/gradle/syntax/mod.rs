//! The syntax that Groovy and Kotlin scripts share. What does not fit it is skipped, a statement at a time.
//!
//! Sequences are flat, so that only brackets nest, and the depth of those is limited.

mod expressions;
mod statements;
mod tokens;

use std::rc::Rc;

pub(super) type Block = Vec<Statement>;

pub(super) struct Statement {
    pub line: u32,
    pub expression: Expression,
}

pub(super) enum Expression {
    /// An expression with no effect, and no value that could be told.
    Unknown,
    /// The words of a statement that could not be parsed.
    Unread(Vec<String>),
    /// A string or a number.
    Text(String),
    Template(Vec<Expression>),
    /// A list, or with names a map.
    Collection(Vec<Argument>),
    Closure(Rc<Closure>),
    /// A chain of accesses. Without a receiver, the first link is a variable, or belongs to the object that the block
    /// configures.
    Chain(Option<Box<Expression>>, Vec<Link>),
    Not(Box<Expression>),
    /// Operators that apply from left to right. Tighter operators are within the operands.
    Operations(Box<Expression>, Vec<(&'static str, Expression)>),
    /// The first block whose condition holds. An `else` has none.
    Branches(Vec<(Option<Expression>, Block)>),
    /// A `while`, `switch` or `when`, of which any part may run.
    Uncertain(Block),
    Return(Box<Expression>),
    Declaration(String, Box<Expression>),
    /// The operator is `=`, `+=`, `-=` or `<<`.
    Assignment(Box<Expression>, &'static str, Vec<Expression>),
    /// A Kotlin object or a Groovy class, whose constants scripts use.
    Constants(String, Block),
    Function(String, Rc<Closure>),
}

pub(super) struct Closure {
    /// A closure that names no parameters has the one parameter `it`.
    pub parameters: Vec<String>,
    pub body: Block,
}

/// A property, or with arguments a call.
pub(super) struct Link {
    pub name: String,
    /// A trailing closure is the last.
    pub arguments: Option<Vec<Argument>>,
    pub type_argument: Option<String>,
}

pub(super) struct Argument {
    pub name: Option<Expression>,
    pub value: Expression,
}

impl Link {
    fn property(name: &str) -> Link {
        Link {
            name: name.to_owned(),
            arguments: None,
            type_argument: None,
        }
    }

    fn call(name: &str, values: impl IntoIterator<Item = Expression>) -> Link {
        Link {
            arguments: Some(values.into_iter().map(Argument::plain).collect()),
            ..Link::property(name)
        }
    }
}

impl Argument {
    fn plain(value: Expression) -> Argument {
        Argument { name: None, value }
    }
}

/// Returns `None` if the script's brackets do not match, or nest too deeply.
pub(super) fn parse(text: &str, is_kotlin: bool) -> Option<Block> {
    let tokens = tokens::read(text, is_kotlin)?;
    Some(
        Parser {
            tokens: &tokens,
            depth: 0,
        }
        .block(),
    )
}

struct Parser<'a> {
    /// The tokens that are left.
    tokens: &'a [tokens::Token],
    depth: usize,
}
