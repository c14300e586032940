//! How an order compares with the best possible.

use std::fmt;

use jarlab_order::planning::{Constraints, Detail, Outcome, Plan, Strategy};

use crate::wording::{count, number, strategy_title};

/// Two sums of the same costs in another order differ by less than this.
const SAME_COST: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Optimality {
    Proved,
    /// The order stubs this many edges that the user forbade to stub, so it is no solution at any cost.
    BreaksRules(usize),
    /// The order stubs this many more inheritance or aggregation edges than the best known order, so costs do not compare.
    StrongStubs {
        inheritance: u32,
        aggregation: u32,
    },
    /// The order costs this much more than the proved optimum.
    AboveOptimum {
        excess: f64,
        optimum: f64,
    },
    /// The optimum is not known yet, but it is no lower than the bound.
    AboveBound {
        excess: f64,
        bound: f64,
    },
}

/// The lower bound on cost that the `optimal` strategy has reached, and whether its order meets it.
pub fn proof(optimal: &Outcome) -> (f64, bool) {
    match optimal.detail {
        Detail::Optimal {
            lower_bound,
            proved,
        } => (lower_bound, proved),
        _ => (0.0, false),
    }
}

impl Optimality {
    pub fn of(plan: &Plan, constraints: &Constraints, optimal: &Outcome) -> Optimality {
        let is_forbidden = |stub: &&_| constraints.never_stub.contains(*stub);
        let (score, broken) = (&plan.score, plan.stubs.iter().filter(is_forbidden).count());
        let (bound, proved) = proof(optimal);
        let best = &optimal.plan.score;
        let excess = (score.cost - bound).max(0.0);
        if broken > 0 {
            Optimality::BreaksRules(broken)
        } else if (score.inheritance_stubs, score.aggregation_stubs)
            > (best.inheritance_stubs, best.aggregation_stubs)
        {
            Optimality::StrongStubs {
                inheritance: score.inheritance_stubs - best.inheritance_stubs,
                aggregation: score
                    .aggregation_stubs
                    .saturating_sub(best.aggregation_stubs),
            }
        } else if !proved {
            Optimality::AboveBound { excess, bound }
        } else if excess > SAME_COST {
            Optimality::AboveOptimum {
                excess,
                optimum: bound,
            }
        } else {
            Optimality::Proved
        }
    }

    /// For exports: where an order came from, and how good it is. Without a strategy, it is the user's own.
    pub fn with_origin(self, strategy: Option<Strategy>) -> String {
        match strategy {
            Some(Strategy::Optimal) => format!("Exact search, {self}"),
            Some(strategy) => format!("{} strategy, {self}", strategy_title(strategy)),
            None => format!("Your own order, {self}"),
        }
    }
}

impl fmt::Display for Optimality {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let gap = |excess: f64, base: f64| match 100.0 * excess / base {
            share if !share.is_finite() => format!("{excess:.4}"),
            share if share < 0.1 => "0.1% or less".to_owned(),
            share => format!("{share:.1}%"),
        };
        match *self {
            Optimality::Proved => write!(out, "proved optimal"),
            Optimality::BreaksRules(rules) => write!(out, "breaks {} of your rules", number(rules)),
            Optimality::StrongStubs {
                inheritance,
                aggregation,
            } => {
                let kinds = [
                    (inheritance, "extra inheritance stub"),
                    (aggregation, "extra aggregation stub"),
                ];
                let extra: Vec<_> = kinds
                    .iter()
                    .filter(|kind| kind.0 > 0)
                    .map(|&(stubs, noun)| count(stubs as usize, noun))
                    .collect();
                write!(out, "{}", extra.join(" and "))
            }
            Optimality::AboveOptimum { excess, optimum } => write!(
                out,
                "{} above the optimum of {optimum:.4}",
                gap(excess, optimum)
            ),
            Optimality::AboveBound { excess, bound } => write!(
                out,
                "{} above the lower bound of {bound:.4}",
                gap(excess, bound)
            ),
        }
    }
}
