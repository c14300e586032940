use serde_json::{Value, json};

use crate::formats::JSON_VERSION;
use crate::graph::Graph;
use crate::planning::Weighting;

/// The graph, with all that it takes to load to the same result. One edge per line.
pub fn graph_json(graph: &Graph, weighting: Weighting, provenance: &Value) -> String {
    let weighting = match weighting {
        Weighting::Equal => json!("equal"),
        Weighting::Entropy => json!("entropy"),
        Weighting::Attributes(weight) => json!(weight),
    };
    let classes = lines(
        graph
            .classes()
            .iter()
            .map(|class| json!(class.name).to_string()),
    );
    let members: Value = graph.classes().iter().map(|class| class.members).collect();
    let edges = lines(graph.edges().iter().map(|edge| {
        format!(
            r#"{{"from": {}, "to": {}, "kind": "{}", "attributes": {}, "methods": {}}}"#,
            edge.from.0,
            edge.to.0,
            edge.kind.name(),
            edge.attributes,
            edge.methods
        )
    }));
    format!(
        r#"{{
  "jarlab_format": {JSON_VERSION},
  "weighting": {weighting},
  "classes": [{classes}
  ],
  "members": {members},
  "edges": [{edges}
  ],
  "jarlab": {provenance}
}}
"#
    )
}

fn lines(entries: impl Iterator<Item = String>) -> String {
    let lines: Vec<_> = entries.map(|entry| format!("\n    {entry}")).collect();
    lines.join(",")
}
