//! The results of a mutation run as JSON, and as text for a terminal.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Value, json};

use super::{
    Exemption, Family, Gap, IdleTests, MutantId, MutantList, MutationResults, Tally, TestKey,
    Verdict, describe_survival, gaps_of, pseudo_tested_methods,
};
use crate::suggesting::WrittenTest;
use crate::wording::{count, method_name, number, percent, short_test_name, some_of};

/// For the adequacy of the family of member swaps, which has a figure of its own.
pub const MEMBERS_TITLE: &str = "Attribute and method mutants";

/// How many gaps a terminal gets.
const GAPS_SHOWN: usize = 50;

pub struct MutationReport<'a> {
    pub results: &'a MutationResults,
    /// Adds each mutant's covering tests to the JSON.
    pub with_coverage: bool,
    /// Lists the mutants that no test reaches in the text too.
    pub with_uncovered: bool,
    /// For a run with a cache: the number of mutants for which nothing ran.
    pub reused: Option<usize>,
    pub suggested: BTreeMap<MutantId, WrittenTest>,
}

impl<'a> MutationReport<'a> {
    pub fn of(results: &'a MutationResults) -> MutationReport<'a> {
        MutationReport {
            results,
            with_coverage: false,
            with_uncovered: false,
            reused: None,
            suggested: BTreeMap::new(),
        }
    }

    pub fn tally(&self) -> Tally {
        self.results.tally(self.results.mutants().into_iter())
    }

    pub fn to_json(&self) -> String {
        let (results, tally) = (self.results, self.tally());
        let counts = |tally: Tally| {
            Value::from_iter(Verdict::ALL.map(|it| (it.name().replace(' ', "_"), tally.count(it))))
        };
        let families = results.family_tallies().into_iter().map(|(family, tally)| {
            (
                family.name(),
                json!({ "score": tally.score(), "counts": counts(tally) }),
            )
        });
        let test = |(_, it): (_, &super::JudgingTest)| json!({ "id": it.id, "outcome": it.outcome, "steps": it.steps });
        let (list, gaps) = (&results.list, gaps_of(results));
        let members = gaps
            .iter()
            .flat_map(|gap| gap.mutants.iter().map(move |&it| (it, gap)));
        let by_mutant = BTreeMap::from_iter(members);
        let mutant = |id| self.mutant(id, by_mutant.get(&id).copied());
        let gap = |it: &Gap| {
            let mutants = Value::from_iter(it.mutants.iter().map(|&id| &*list.mutant(id).id));
            json!({ "gap": it.key(list), "rank": it.rank.number(), "kind": it.kind, "mutants": mutants })
        };
        let method = |id| {
            let at = list.location(id);
            json!({ "class": list.class(id).name, "method": at.method, "descriptor": at.descriptor })
        };
        let ids = |tests: &[TestKey]| {
            Value::from_iter(tests.iter().map(|&it| json!(results.test(it).id)))
        };
        let idle = IdleTests::of(results).map(|it| {
            json!({
                "kill_nothing": ids(&it.kill_nothing),
                "kill_nothing_of_their_own": ids(&it.kill_nothing_of_their_own),
                "is_complete": it.is_complete,
            })
        });
        let mut report = json!({
            "mutants": results.mutants().into_iter().map(mutant).collect::<Value>(),
            "gaps": gaps.iter().map(gap).collect::<Value>(),
            "pseudo_tested": pseudo_tested_methods(&gaps).map(method).collect::<Value>(),
            "idle_tests": idle,
            "matrix": results.matrix,
            "score": tally.score(),
            "counts": counts(tally),
            "families": Value::from_iter(families),
            "tests": results.tests().map(test).collect::<Value>(),
            "notes": results.list.notes.iter().chain(&results.notes).collect::<Vec<_>>(),
        });
        if let Some(reused) = self.reused {
            report["reused"] = json!(reused);
        }
        report.to_string()
    }

    fn mutant(&self, id: MutantId, gap: Option<&Gap>) -> Value {
        let (results, list) = (self.results, &self.results.list);
        let (mutant, location) = (list.mutant(id), list.location(id));
        let ids = |tests: Vec<TestKey>| {
            tests
                .into_iter()
                .map(|it| json!(results.test(it).id))
                .collect::<Value>()
        };
        let kills = results.kills(id).iter();
        let mut value = json!({
            "id": mutant.id,
            "operator": mutant.operator,
            "family": mutant.operator.family(),
            "class": list.class(id).name,
            "method": location.method,
            "line": location.line,
            "offset": location.offset,
            "original": location.original,
            "replacement": mutant.replacement,
            "verdict": results.verdict(id),
            "killed_by": ids(kills.clone().map(|it| it.test).collect()),
            "timed_out_in": ids(kills.filter(|it| it.timed_out).map(|it| it.test).collect()),
        });
        if let Some(lambda) = &location.lambda {
            value["lambda"] = json!(lambda);
        }
        if let Some(gap) = gap {
            value["gap"] = json!(gap.key(list));
        }
        if let Some(first) = mutant.duplicate_of {
            value["duplicate_of"] = json!(list.mutant(first).id);
        }
        if location.is_minor {
            value["minor"] = json!(true);
        }
        if matches!(mutant.exemption, Some(Exemption::Equivalent(_))) {
            value["proved_equivalent"] = json!(true);
        }
        if let Some(failure) = results.failure(id) {
            value["failure"] = json!(failure.message);
        }
        if let Some(why) = describe_verdict(results, id) {
            value["why"] = json!(why);
        }
        if let Some(test) = self.suggested.get(&id) {
            value["suggested_test"] = json!(test.id);
            value["suggestion"] = json!(test.explanation);
        }
        if self.with_coverage {
            value["covered_by"] = ids(results.covering_tests(id));
        }
        value
    }
}

impl fmt::Display for MutationReport<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (results, list, tally) = (self.results, &self.results.list, self.tally());
        let mutants = results.mutants();
        if results.all_tests().is_empty() && !results.has_judged_all() {
            mutants
                .iter()
                .try_for_each(|&id| writeln!(out, "{}", describe_mutant(list, id)))?;
            return write!(out, "{}.", count(mutants.len(), "mutant"));
        }
        let mut gaps = gaps_of(results);
        let weak_spots = describe_weak_spots(results, &gaps);
        gaps.retain(|it| self.with_uncovered || it.verdict != Verdict::NotCovered);
        for gap in gaps.iter().take(GAPS_SHOWN) {
            let why = describe_survival(results, gap.lead()).unwrap_or_default();
            let (verdict, lead) = (gap.verdict.name(), describe_mutant(list, gap.lead()));
            writeln!(out, "{verdict}: {lead}\n    {why}")?;
            (gap.remarks(list).iter()).try_for_each(|it| writeln!(out, "    {it}"))?;
            if let Some(WrittenTest { id, explanation }) = self.suggested.get(&gap.lead()) {
                writeln!(out, "    {id} kills it. {explanation}")?;
            }
        }
        if gaps.len() > GAPS_SHOWN {
            let more = count(gaps.len() - GAPS_SHOWN, "more gap");
            writeln!(out, "… and {more}, which --json and --html list.")?;
        }
        if let (uncovered @ 1.., false) = (tally.count(Verdict::NotCovered), self.with_uncovered) {
            let uncovered = count(uncovered, "mutant");
            writeln!(
                out,
                "Not shown: {uncovered} that no test reaches, which --json, --csv and --html list."
            )?;
        }
        weak_spots.iter().try_for_each(|it| writeln!(out, "{it}"))?;
        write!(out, "{}.", describe_tally(tally))?;
        if let Some(score) = tally.score() {
            let [killed, all, equivalent] = [
                tally.killed(),
                tally.scored(),
                tally.count(Verdict::Equivalent),
            ]
            .map(number);
            write!(
                out,
                "\nAdequacy: {killed} / ({all} − {equivalent}) = {}.",
                percent(score)
            )?;
        }
        let families = results.family_tallies();
        let is_members = |it: &&(Family, Tally)| it.0 == Family::Members;
        for (family, tally) in families
            .iter()
            .filter(|it| families.len() > 1 && !is_members(it))
        {
            let score = tally.score().map_or("no score".to_owned(), percent);
            write!(
                out,
                "\n    {}: {score} of {}",
                family.name(),
                count(tally.counted(), "mutant")
            )?;
        }
        if let Some((_, members)) = families.iter().find(is_members) {
            let score = members.score().map_or("no score".to_owned(), percent);
            write!(
                out,
                "\nAdequacy of attribute and method mutants: {score} of {}.",
                count(members.scored(), "mutant")
            )?;
        }
        match results.left_out().count() {
            0 => Ok(()),
            tests => write!(
                out,
                "\nLeft out: {} of {}, which did not pass on the original. `jarlab test` says why.",
                number(tests),
                count(results.tests().count(), "test")
            ),
        }
    }
}

/// Why a mutant is alive, or does not count.
pub fn describe_verdict(results: &MutationResults, mutant: MutantId) -> Option<String> {
    match results.ignored.get(&mutant) {
        Some(reason) => Some(format!("Ignored by you. {reason}").trim_end().to_owned()),
        None => describe_survival(results, mutant),
    }
}

/// A line each for the pseudo-tested methods and for the two kinds of idle test, if there are any.
pub(super) fn describe_weak_spots(results: &MutationResults, gaps: &[Gap]) -> Vec<String> {
    let methods = pseudo_tested_methods(gaps).map(|it| method_name(&results.list, it));
    let mut named = vec![("Pseudo-tested methods".to_owned(), Vec::from_iter(methods))];
    for idle in IdleTests::of(results).iter() {
        named.extend(idle.groups().map(|(title, _, tests)| {
            let ids = tests
                .iter()
                .map(|&it| short_test_name(&results.test(it).id.0));
            (title, ids.collect())
        }));
    }
    let named = named.into_iter().filter(|it| !it.1.is_empty());
    Vec::from_iter(named.map(|(title, names)| format!("{title}: {}.", some_of(names.into_iter()))))
}

fn describe_mutant(list: &MutantList, id: MutantId) -> String {
    let (class, mutant, location) = (list.class(id), list.mutant(id), list.location(id));
    let place = match location.line {
        Some(line) => format!("line {line}"),
        None => format!("offset {}", location.offset),
    };
    format!(
        "{}.{}, {place}: {} → {} ({})",
        class.name, location.method, location.original, mutant.replacement, mutant.id
    )
}

/// `7 of 10 mutants killed`, by the score's own denominator.
pub fn describe_kills(tally: Tally) -> String {
    let counted = count(tally.counted(), "mutant");
    format!("{} of {counted} killed", number(tally.killed()))
}

/// `120 mutants: 3 survived, 117 killed`
pub fn describe_tally(tally: Tally) -> String {
    let counts = Verdict::ALL.map(|it| (tally.count(it), it.name()));
    let counts = counts.into_iter().chain([(tally.pending, "to go")]);
    let parts: Vec<_> = counts
        .filter(|it| it.0 > 0)
        .map(|(count, name)| format!("{} {name}", number(count)))
        .collect();
    let mutants = count(tally.judged() + tally.pending, "mutant");
    match parts.is_empty() {
        true => mutants,
        false => format!("{mutants}: {}", parts.join(", ")),
    }
}
