//! What the branches of one path have told about its integers and references.

use jarlab_program::bytecode::{Condition, Operator};

use super::terms::{Head, Term, Terms};

/// Bounds the work of comparing two terms.
const MOST_COMPARISONS: u32 = 2000;

/// A set of the ways in which two values can compare. Two references that differ are less or greater.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orders(u8);

impl Orders {
    const LESS: u8 = 1;
    const EQUAL: u8 = 2;
    const GREATER: u8 = 4;

    pub fn of(condition: Condition) -> Orders {
        Orders(match condition {
            Condition::Equal => Orders::EQUAL,
            Condition::NotEqual => Orders::LESS | Orders::GREATER,
            Condition::Less => Orders::LESS,
            Condition::GreaterOrEqual => Orders::GREATER | Orders::EQUAL,
            Condition::Greater => Orders::GREATER,
            Condition::LessOrEqual => Orders::LESS | Orders::EQUAL,
        })
    }

    fn has(self, order: u8) -> bool {
        self.0 & order != 0
    }

    fn mirrored(self) -> Orders {
        Orders(self.0 & Orders::EQUAL | (self.0 & Orders::LESS) << 2 | self.0 >> 2)
    }
}

#[derive(Clone, Copy)]
pub struct Comparison {
    pub left: Term,
    pub right: Term,
    pub holds_for: Orders,
}

impl Comparison {
    pub fn negated(self) -> Comparison {
        let holds_for = Orders(self.holds_for.0 ^ 7);
        Comparison { holds_for, ..self }
    }
}

#[derive(Clone, Default)]
pub struct Facts {
    /// Each term with an equal one, which is a constant or has a lower number.
    aliases: Vec<(Term, Term)>,
    comparisons: Vec<Comparison>,
}

impl Facts {
    /// The simplest term that is known to be equal.
    pub fn resolve(&self, mut term: Term) -> Term {
        // An alias is made between resolved terms, so a later one can only lead on from an earlier one.
        for &(alias, simpler) in &self.aliases {
            term = if term == alias { simpler } else { term };
        }
        term
    }

    pub fn are_same(&self, terms: &Terms, one: Term, other: Term) -> bool {
        let mut waiting = vec![(one, other)];
        for _ in 0..MOST_COMPARISONS {
            let Some((one, other)) = waiting.pop() else {
                return true;
            };
            let (one, other) = (self.resolve(one), self.resolve(other));
            if one != other {
                let ((head, parts), (other_head, other_parts)) = (terms.get(one), terms.get(other));
                if self.aliases.is_empty() || head != other_head || parts.len() != other_parts.len()
                {
                    return false;
                }
                waiting.extend(parts.iter().copied().zip(other_parts.iter().copied()));
            }
        }
        false
    }

    pub fn allow(&self, terms: &Terms, comparison: Comparison) -> bool {
        self.orders(terms, comparison).0 != 0
    }

    pub fn assume(&mut self, terms: &Terms, comparison: Comparison) {
        let (left, right) = (
            self.resolve(comparison.left),
            self.resolve(comparison.right),
        );
        if self.orders(terms, comparison).0 != Orders::EQUAL {
            return self.comparisons.push(comparison);
        }
        let is_variable = |it| !matches!(terms.get(it).0, Head::Integer(..) | Head::Null);
        match (is_variable(left), left) > (is_variable(right), right) {
            true => self.aliases.push((left, right)),
            false => self.aliases.push((right, left)),
        }
    }

    /// Those of the comparison's orders that the facts leave.
    fn orders(&self, terms: &Terms, comparison: Comparison) -> Orders {
        let (left, right) = (
            self.resolve(comparison.left),
            self.resolve(comparison.right),
        );
        if self.are_same(terms, left, right) {
            return Orders(comparison.holds_for.0 & Orders::EQUAL);
        }
        let ((least, most), (others_least, others_most)) =
            (self.range(terms, left), self.range(terms, right));
        let by_range = [
            least < others_most,
            least <= others_most && others_least <= most,
            most > others_least,
        ];
        let by_range = (by_range
            .into_iter()
            .zip([Orders::LESS, Orders::EQUAL, Orders::GREATER]))
        .filter(|it| it.0);
        let told = self.told_of(left).filter(|it| it.0 == right);
        let possible = told.fold(by_range.map(|it| it.1).sum(), |all: u8, it| all & it.1.0);
        Orders(comparison.holds_for.0 & possible)
    }

    /// What a resolved term has been compared with, and how it compares.
    fn told_of(&self, term: Term) -> impl Iterator<Item = (Term, Orders)> {
        self.comparisons.iter().filter_map(move |it| {
            match (self.resolve(it.left), self.resolve(it.right)) {
                (left, right) if left == term => Some((right, it.holds_for)),
                (left, right) if right == term => Some((left, it.holds_for.mirrored())),
                _ => None,
            }
        })
    }

    /// The least and the most that a resolved term can be.
    fn range(&self, terms: &Terms, term: Term) -> (i64, i64) {
        let constant = |part: &Term| terms.value(*part);
        let (mut least, mut most) = match terms.get(term) {
            (Head::Integer(_, value), _) => (*value, *value),
            (Head::Length, _) => (0, i32::MAX.into()),
            (Head::Arithmetic(Operator::And, _), [_, mask])
                if let Some(mask @ 0..) = constant(mask) =>
            {
                (0, mask)
            }
            _ => (i64::MIN, i64::MAX),
        };
        for (other, orders) in self.told_of(term) {
            let Some(value) = terms.value(other) else {
                continue;
            };
            let gap = i64::from(!orders.has(Orders::EQUAL));
            if !orders.has(Orders::LESS) || least == value {
                least = least.max(value.saturating_add(gap));
            }
            if !orders.has(Orders::GREATER) || most == value {
                most = most.min(value.saturating_sub(gap));
            }
        }
        (least, most)
    }
}
