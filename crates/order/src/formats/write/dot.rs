use std::collections::BTreeSet;

use crate::formats::one_line;
use crate::graph::Kind;
use crate::planning::{Plan, Problem};

const HEADER: &str = r#"digraph classes {
  rankdir=BT;
  node [shape=box, fontname="Helvetica"];
  edge [fontname="Helvetica", fontsize=10];
"#;

/// The graph for Graphviz, each class with its step. Prerequisites are drawn above, so stubs point down.
pub fn graph_dot(problem: &Problem, plan: &Plan) -> String {
    let graph = &problem.graph;
    let mut dot = HEADER.to_owned();
    for (step, &class) in (1..).zip(&plan.order) {
        let name = label(&graph.class(class).name);
        dot += &format!("  c{} [label=\"{step}. {name}\"];\n", class.0);
    }
    let stubs: BTreeSet<_> = plan.stubs.iter().collect();
    for id in graph.edge_ids() {
        let edge = graph.edge(id);
        dot += &format!("  c{} -> c{} [{}", edge.from.0, edge.to.0, uml(edge.kind));
        if stubs.contains(&id) {
            let cost = problem.costs[id.index()];
            dot += &format!(
                ", color=red3, fontcolor=red3, penwidth=2.5, constraint=false, label=\"stub {cost:.4}\""
            );
        }
        dot += "];\n";
    }
    dot + "}\n"
}

fn uml(kind: Kind) -> &'static str {
    match kind {
        Kind::Inheritance => "arrowhead=onormal",
        Kind::Aggregation => "dir=both, arrowtail=odiamond, arrowhead=vee",
        Kind::Association => "arrowhead=vee",
        Kind::Dynamic => "arrowhead=vee, style=dashed",
    }
}

/// Graphviz expands both backslash sequences and HTML entities in a quoted label.
fn label(text: &str) -> String {
    one_line(text)
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('&', "&amp;")
}
