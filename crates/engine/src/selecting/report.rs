//! A selection, or a comparison of the methods, as JSON and as text for a terminal.

use std::fmt;

use serde_json::{Value, json};

use super::{
    Comparison, Filter, Profiles, SelectionError, SelectionOutcome, SelectionSession, Share,
    Status, TestIndex, Tool,
};
use crate::wording::percent;

pub struct SelectionReport<'a> {
    pub session: &'a SelectionSession,
    pub choice: &'a SelectionOutcome,
}

impl SelectionReport<'_> {
    fn id(&self, test: TestIndex) -> &str {
        &self.session.profiles().test(test).id
    }

    fn why(&self, test: TestIndex) -> String {
        let profiles = self.session.profiles();
        self.choice.why(&profiles.tests, &profiles.functions, test)
    }

    fn ids(&self, tests: &[TestIndex]) -> Value {
        tests.iter().map(|&test| self.id(test)).collect()
    }

    pub fn to_json(&self) -> String {
        let (profiles, choice) = (self.session.profiles(), self.choice);
        let tests = profiles
            .indexed()
            .filter(|(_, test)| test.status != Status::SetUp)
            .map(|(index, _)| index);
        let (candidates, left_out): (Vec<_>, Vec<_>) =
            tests.partition(|&test| choice.place(test).is_some());
        let reason = |pick: &super::Pick| json!({ "test": self.id(pick.test), "reason": pick.reason, "adds": pick.adds, "why": self.why(pick.test) });
        let dropped = candidates
            .iter()
            .filter(|&&test| choice.pick(test).is_none());
        let stand_ins = dropped
            .filter_map(|&test| Some((self.id(test), self.id(choice.place(test)?.stand_in))));
        let outliers = candidates
            .iter()
            .filter(|&&test| choice.place(test).is_some_and(|it| it.is_outlier));
        let filter = |it: Filter| {
            (
                it.tool.name(),
                json!({ "text": it.text, "runs": self.ids(&it.runs), "unreachable": self.ids(&it.unreachable) }),
            )
        };
        json!({
            "tests": self.ids(&candidates),
            "clusters": choice.explanation.clusters.iter().map(|it| self.ids(&it.members)).collect::<Value>(),
            "selected": choice.picks.iter().map(|pick| self.id(pick.test)).collect::<Value>(),
            "reasons": choice.picks.iter().map(reason).collect::<Value>(),
            "stand_ins": stand_ins.collect::<Value>(),
            "outliers": outliers.map(|&test| self.id(test)).collect::<Value>(),
            "left_out": self.ids(&left_out),
            "worth": choice.worth,
            "missed_mutants": choice.worth.mutants.map(|_| choice.missed.iter().map(|it| it.title.as_str()).collect::<Value>()),
            "filters": Tool::ALL.into_iter().filter_map(|tool| self.session.filter(tool)).map(filter).collect::<Value>(),
            "method": choice.settings.method,
            "budget": choice.settings.budget.to_string(),
            "seed": choice.settings.seed,
            "notes": choice.notes,
        })
        .to_string()
    }
}

impl fmt::Display for SelectionReport<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (pick, rank) in self.choice.picks.iter().zip(1..) {
            let why = self.why(pick.test);
            writeln!(out, "{rank:>5}. {}\n       {why}", self.id(pick.test))?;
        }
        for mutant in &self.choice.missed {
            writeln!(
                out,
                "missed: {}, which {} kills",
                mutant.title,
                self.id(mutant.killer)
            )?;
        }
        write!(out, "{}\n{}", self.choice.summary(), self.choice.caution())
    }
}

/// The answer to a change that can affect no test.
pub struct EmptySelection<'a>(pub &'a Profiles);

impl EmptySelection<'_> {
    pub fn to_json(&self) -> String {
        let tests = self.0.tests.iter().filter(|it| it.status != Status::SetUp);
        json!({
            "tests": [],
            "clusters": [],
            "selected": [],
            "reasons": [],
            "stand_ins": {},
            "outliers": [],
            "left_out": tests.map(|it| it.id.as_str()).collect::<Value>(),
            "notes": [self.to_string()],
        })
        .to_string()
    }
}

impl fmt::Display for EmptySelection<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        SelectionError::NothingAffected.fmt(out)
    }
}

impl Comparison {
    pub fn to_json(&self) -> String {
        let rows = self.curves.iter().flat_map(|curve| {
            let points = self.budgets.iter().zip(&curve.points);
            points.filter_map(|(budget, worth)| Some(json!({ "method": curve.method, "budget": budget.to_string(), "worth": (*worth)? })))
        });
        json!({ "comparison": rows.collect::<Value>() }).to_string()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{:<10}{:<16}{:>8}{:>10}{:>10}{:>10}",
            "Budget", "Method", "Tests", "Cost", "Coverage", "Mutants"
        )?;
        for (index, budget) in self.budgets.iter().enumerate() {
            for curve in &self.curves {
                let tests = curve.points[index]
                    .map_or("–".to_owned(), |it| format!("{:.0}", it.tests.kept));
                let worth = curve.points[index].unwrap_or_default();
                let shares = [
                    worth.cost,
                    worth.coverage,
                    worth.mutants.unwrap_or_default(),
                ];
                let [cost, coverage, mutants] =
                    shares.map(|it: Share| it.ratio().map_or("–".to_owned(), percent));
                write!(
                    out,
                    "\n{:<10}{:<16}{tests:>8}{cost:>10}{coverage:>10}{mutants:>10}",
                    budget.to_string(),
                    curve.method.name(),
                )?;
            }
        }
        Ok(())
    }
}
