//! The three strategies on published class graphs, which are not ours to commit.
//!
//! `JARLAB_ORDER_BENCHMARKS` names a folder with `optima.csv` and `graphs/NAME.json`. The table in
//! `docs/order.md` is this test's output.

#[path = "planning/validity.rs"]
mod validity;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

use jarlab_order::formats::{self, DataFile};
use jarlab_order::planning::{
    Constraints, Detail, Outcome, Problem, Score, Search, Status, Strategy, Weighting,
};
use serde::Deserialize;

/// The systems on which Q-learning has to come near the optimum, with every seed.
const CLASSIC: [&str; 4] = ["ATM", "ANT", "SPM", "DNS"];
const SEEDS: u64 = 10;
const NEAR: f64 = 1.15;
/// The optima are stated to six decimals.
const ROUNDING: f64 = 1e-6;

#[derive(Deserialize)]
struct Optimum {
    name: String,
    classes: usize,
    edges: usize,
    inheritance_stubs: u32,
    aggregation_stubs: u32,
    cost: f64,
}

impl Optimum {
    fn strong_stubs(&self) -> (u32, u32) {
        (self.inheritance_stubs, self.aggregation_stubs)
    }
}

fn strong_stubs(score: &Score) -> (u32, u32) {
    (score.inheritance_stubs, score.aggregation_stubs)
}

fn benchmarks() -> Vec<(Optimum, Rc<Problem>)> {
    let folder = std::env::var_os("JARLAB_ORDER_BENCHMARKS").map(PathBuf::from);
    let folder = folder.expect("JARLAB_ORDER_BENCHMARKS should name the benchmarks' folder");
    let mut optima = csv::Reader::from_path(folder.join("optima.csv")).unwrap();
    let load = |optimum: Optimum| {
        let path = format!("graphs/{}.json", optimum.name);
        let bytes = std::fs::read(folder.join(&path)).unwrap();
        let file = formats::read(&[DataFile { path, bytes }]).unwrap();
        let graph = file.unwrap().graph;
        let size = (graph.classes().len(), graph.edges().len());
        assert_eq!(size, (optimum.classes, optimum.edges), "{}", optimum.name);
        (optimum, Rc::new(Problem::new(graph, Weighting::Equal)))
    };
    optima.deserialize().map(Result::unwrap).map(load).collect()
}

fn benchmark(name: &str) -> (Optimum, Rc<Problem>) {
    let mut all = benchmarks().into_iter();
    all.find(|(optimum, _)| optimum.name == name).unwrap()
}

/// Also returns the milliseconds taken.
fn solve(problem: &Rc<Problem>, strategy: Strategy, seed: u64) -> (Outcome, f64) {
    let none = Constraints::default();
    let started = Instant::now();
    let mut search = Search::new(problem.clone(), &none, strategy, seed).unwrap();
    assert_eq!(search.advance_by(u64::MAX), Status::Finished);
    let outcome = search.outcome();
    let milliseconds = 1000.0 * started.elapsed().as_secs_f64();
    validity::check(problem, &none, &outcome.plan);
    (outcome, milliseconds)
}

/// Checks a strategy's result against the optimum, and returns its two cells of the table.
fn cells(optimum: &Optimum, problem: &Rc<Problem>, strategy: Strategy) -> String {
    let (Outcome { plan, detail }, milliseconds) = solve(problem, strategy, 0);
    let case = format!("{} on {}: {:?}", strategy.name(), optimum.name, plan.score);
    let found = (strong_stubs(&plan.score), plan.score.cost);
    let least = (optimum.strong_stubs(), optimum.cost - ROUNDING);
    assert!(found >= least, "{case}");
    let mut cost = format!("{:.4}", plan.score.cost);
    match detail {
        Detail::Optimal { proved, .. } => {
            let most = (optimum.strong_stubs(), optimum.cost + ROUNDING);
            assert!(proved && found <= most, "{case}");
        }
        Detail::Importance {
            longest_counted: Some(_),
            ..
        } => cost += " †",
        _ => {}
    }
    for (stubs, kind) in [(found.0.0, "inh."), (found.0.1, "agg.")] {
        if stubs > 0 {
            cost += &format!(" ({stubs} {kind})");
        }
    }
    format!("{cost} | {milliseconds:.1}")
}

#[test]
#[ignore = "needs the folder that JARLAB_ORDER_BENCHMARKS names"]
fn every_optimum_is_proved_and_the_heuristics_are_valid() {
    let benchmarks = benchmarks();
    assert_eq!(benchmarks.len(), 20);
    let mut lines = vec![
        "| Graph | Classes | Edges | `optimal` | ms | `importance` | ms | `qlearning` | ms |"
            .into(),
        format!("|---|{}", "--:|".repeat(8)),
    ];
    for (optimum, problem) in &benchmarks {
        let cells = Strategy::ALL.map(|strategy| cells(optimum, problem, strategy));
        let (name, classes, edges) = (&optimum.name, optimum.classes, optimum.edges);
        lines.push(format!(
            "| {name} | {classes} | {edges} | {} |",
            cells.join(" | ")
        ));
    }
    println!("\n{}\n", lines.join("\n"));
}

#[test]
#[ignore = "needs the folder that JARLAB_ORDER_BENCHMARKS names"]
fn qlearning_comes_near_the_optimum_of_the_classic_systems() {
    for name in CLASSIC {
        let (optimum, problem) = &benchmark(name);
        let mut worst: f64 = 1.0;
        for seed in 0..SEEDS {
            let score = solve(problem, Strategy::QLearning, seed).0.plan.score;
            assert_eq!(strong_stubs(&score), optimum.strong_stubs());
            worst = worst.max(score.cost / optimum.cost);
        }
        let excess = 100.0 * (worst - 1.0);
        println!("qlearning on {name}, worst of {SEEDS} seeds: {excess:.1}% above the optimum");
        assert!(worst <= NEAR);
    }
}

#[test]
#[ignore = "needs the folder that JARLAB_ORDER_BENCHMARKS names"]
fn the_central_classes_rank_first() {
    for (name, expected) in [
        ("ATM", ["ATM", "Bank", "Session"]),
        ("ANT", ["Project", "Task", "BuildException"]),
    ] {
        let (_, problem) = benchmark(name);
        let mut ranked: Vec<_> = problem
            .graph
            .classes()
            .iter()
            .zip(&problem.importance)
            .collect();
        ranked.sort_by(|one, other| other.1.value.total_cmp(&one.1.value));
        let first = ranked[..3].iter().map(|(class, _)| class.simple_name());
        assert_eq!(first.collect::<Vec<_>>(), expected);
    }
}

#[test]
#[ignore = "needs the folder that JARLAB_ORDER_BENCHMARKS names"]
fn all_of_bcels_cycles_are_counted() {
    let (outcome, _) = solve(&benchmark("BCEL").1, Strategy::Importance, 0);
    let Detail::Importance { breaks, .. } = outcome.detail else {
        panic!("another strategy's detail");
    };
    let cycles: u32 = breaks.iter().map(|removal| removal.cycles).sum();
    assert_eq!(cycles, 380_735);
}
