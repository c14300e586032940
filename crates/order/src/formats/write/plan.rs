//! A plan as numbered steps, which each export then lays out in its own way.

use crate::extraction::Evidence;
use crate::formats::one_line;
use crate::graph::{Edge, EdgeId};
use crate::planning::{Constraints, Importance, Plan, Problem, stub_warning};

pub struct TestPlan<'a> {
    pub title: &'a str,
    pub problem: &'a Problem,
    pub plan: &'a Plan,
    pub constraints: &'a Constraints,
    /// Where the order came from, such as "optimal, proved".
    pub method: &'a str,
    /// The version and the settings, in a sentence.
    pub provenance: &'a str,
    /// The evidence is `None` for graph files, which have counts only.
    pub to_fake: &'a dyn Fn(EdgeId) -> Option<Evidence>,
}

/// Every text in a step is one line.
pub(super) struct Step {
    pub number: usize,
    pub class: String,
    pub importance: Importance,
    pub already_tested: bool,
    /// Whether an earlier step used a stub of this class.
    pub replaces_stub: bool,
    pub stubs: Vec<Stub>,
}

/// The headings of [`Step::ingredients`].
pub(super) const INGREDIENTS: [&str; 7] = [
    "Members",
    "Coupling",
    "Prior",
    "Authority",
    "Hub",
    "Core",
    "Brokerage",
];

impl Step {
    /// The ingredients of the class's importance, before scaling.
    pub fn ingredients(&self) -> [Value; 7] {
        let it = &self.importance;
        [
            Value::Count(it.members.into()),
            Value::Decimal(it.coupling),
            Value::Decimal(it.prior),
            Value::Decimal(it.authority),
            Value::Decimal(it.hub),
            Value::Count(it.core.into()),
            Value::Decimal(it.brokerage),
        ]
    }
}

pub(super) struct Stub {
    pub class: String,
    pub edge: Edge,
    pub fields: Vec<String>,
    pub methods: Vec<String>,
    pub cost: f64,
    pub replaced_at: usize,
    warning: Option<String>,
}

impl Stub {
    pub fn note(&self) -> String {
        let is_empty = self.edge.attributes == 0 && self.edge.methods == 0;
        match (&self.warning, is_empty) {
            (Some(warning), true) => format!("{warning}, declaration only"),
            (Some(warning), false) => warning.clone(),
            (None, true) => "declaration only".to_owned(),
            (None, false) => String::new(),
        }
    }
}

pub enum Value {
    Text(String),
    Count(u64),
    Decimal(f64),
    List(Vec<String>),
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Value::Text(text) => f.write_str(text),
            Value::Count(count) => write!(f, "{count}"),
            Value::Decimal(number) => write!(f, "{number:.4}"),
            Value::List(lines) => f.write_str(&lines.join("\n")),
        }
    }
}

impl TestPlan<'_> {
    pub(super) fn steps(&self) -> Vec<Step> {
        let graph = &self.problem.graph;
        let mut position = vec![0; graph.classes().len()];
        let mut steps = Vec::new();
        for (index, &class) in self.plan.order.iter().enumerate() {
            position[class.index()] = index;
            steps.push(Step {
                number: index + 1,
                class: one_line(&graph.class(class).name),
                importance: self.problem.importance[class.index()],
                already_tested: self.constraints.tested.contains(&class),
                replaces_stub: false,
                stubs: Vec::new(),
            });
        }
        for &id in &self.plan.stubs {
            let edge = *graph.edge(id);
            let lines =
                |members: &[String]| members.iter().map(|member| one_line(member)).collect();
            let (fields, methods) = (self.to_fake)(id)
                .map(|evidence| (lines(&evidence.fields), lines(&evidence.methods)))
                .unwrap_or_default();
            let real = &mut steps[position[edge.to.index()]];
            real.replaces_stub = true;
            let stub = Stub {
                class: real.class.clone(),
                edge,
                fields,
                methods,
                cost: self.problem.costs[id.index()],
                replaced_at: real.number,
                warning: stub_warning(graph, self.constraints, id),
            };
            steps[position[edge.from.index()]].stubs.push(stub);
        }
        steps
    }

    pub(super) fn summary(&self) -> Vec<(&'static str, Value)> {
        let (score, weights) = (&self.plan.score, &self.problem.weights);
        vec![
            ("Method", Value::Text(one_line(self.method))),
            ("Classes", Value::Count(self.plan.order.len() as u64)),
            (
                "Specific stubs (dependencies)",
                Value::Count(score.specific_stubs.into()),
            ),
            (
                "Generic stubs (classes)",
                Value::Count(score.generic_stubs.into()),
            ),
            ("Attributes to fake", Value::Count(score.attributes)),
            ("Methods to fake", Value::Count(score.methods)),
            ("Cost", Value::Decimal(score.cost)),
            ("Weight of attributes", Value::Decimal(weights.attributes)),
            ("Weight of methods", Value::Decimal(weights.methods)),
            ("Origin", Value::Text(one_line(self.provenance))),
        ]
    }
}
