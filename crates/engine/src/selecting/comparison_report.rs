//! A comparison of the methods, as JSON and as text for a terminal.

use std::fmt;

use serde_json::{Value, json};

use super::{Budget, Comparison, Method, Point, Retention, Share};
use crate::wording::percent;

impl Comparison {
    /// Each seed's worth at a point.
    fn runs<'a>(&'a self, point: &'a Point) -> impl Iterator<Item = (u64, Retention)> {
        (0..).map(|index| self.seed(index)).zip(point.0.clone())
    }

    pub fn to_json(&self) -> String {
        let (mut means, mut runs) = (Vec::new(), Vec::<Value>::new());
        for curve in &self.curves {
            for (budget, point) in self.budgets.iter().zip(&curve.points) {
                let row = |worth| json!({ "method": curve.method, "budget": budget.to_string(), "worth": worth });
                means.extend(point.mean().map(row));
                runs.extend(self.runs(point).map(|(seed, worth)| {
                    let mut row = row(worth);
                    row["seed"] = seed.into();
                    row
                }));
            }
        }
        json!({ "comparison": means, "runs": runs }).to_string()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let has_seeds = self.seeds > 1;
        let headings = ["Tests", "Cost", "Coverage", "Mutants"].map(String::from);
        let widths = self.budgets.iter().map(|it| it.to_string().len());
        let width = widths.fold(9, usize::max);
        let mut lines = vec![line(
            [&format!("{:<width$}", "Budget"), "Method"],
            has_seeds.then_some("Seed"),
            headings,
        )];
        let mut add = |budget: Budget, method: Method, seed: Option<&str>, cells| {
            lines.push(line(
                [&format!("{:<width$}", budget.to_string()), method.name()],
                seed,
                cells,
            ));
        };
        for (index, &budget) in self.budgets.iter().enumerate() {
            for curve in &self.curves {
                let point = &curve.points[index];
                for (seed, worth) in self.runs(point).filter(|_| has_seeds) {
                    let seed = seed.to_string();
                    add(budget, curve.method, Some(&seed), cells(Some(worth)));
                }
                let seed = has_seeds.then_some("mean");
                add(budget, curve.method, seed, cells(point.mean()));
            }
        }
        out.write_str(&lines.join("\n"))
    }
}

fn cells(worth: Option<Retention>) -> [String; 4] {
    let share = |share: Option<Share>| share?.ratio().map(percent);
    let cells = worth.map(|it| {
        [
            Some(format!("{:.0}", it.tests.kept)),
            share(Some(it.cost)),
            share(Some(it.coverage)),
            share(it.mutants),
        ]
    });
    (cells.unwrap_or_default()).map(|it| it.unwrap_or_else(|| "–".to_owned()))
}

fn line([budget, method]: [&str; 2], seed: Option<&str>, cells: [String; 4]) -> String {
    let [tests, cost, coverage, mutants] = cells;
    let seed = seed.map(|it| format!("{it:>6}")).unwrap_or_default();
    format!("{budget} {method:<16}{seed}{tests:>8}{cost:>10}{coverage:>10}{mutants:>10}")
}
