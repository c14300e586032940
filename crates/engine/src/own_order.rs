use jarlab_order::graph::{ClassId, Graph};
use jarlab_order::planning::Constraints;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// An order that the user arranged. It is kept by name, so that it outlives a change of the graph.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnOrder(pub Vec<String>);

impl OwnOrder {
    /// `order`, with `class` moved to `step`, counted from 1.
    pub fn with_move(graph: &Graph, order: &[ClassId], class: ClassId, step: usize) -> OwnOrder {
        let mut order: Vec<ClassId> = order
            .iter()
            .copied()
            .filter(|&other| other != class)
            .collect();
        order.insert(step.saturating_sub(1).min(order.len()), class);
        let name = |class| graph.class(class).name.clone();
        OwnOrder(order.into_iter().map(name).collect())
    }

    /// Whether a new order, made by a move in `shown`, would lose what the user has arranged here.
    pub fn is_lost_by_move_in(
        &self,
        shown: &[ClassId],
        graph: &Graph,
        constraints: &Constraints,
    ) -> bool {
        self.applied_to(graph, constraints) != shown
    }

    /// Classes that are already tested come first, and classes that the user has not seen come last.
    pub fn applied_to(&self, graph: &Graph, constraints: &Constraints) -> Vec<ClassId> {
        let steps: FxHashMap<&String, usize> = self.0.iter().zip(0..).collect();
        let mut order: Vec<ClassId> = graph.class_ids().collect();
        order.sort_by_cached_key(|class| {
            (
                !constraints.tested.contains(class),
                steps
                    .get(&graph.class(*class).name)
                    .copied()
                    .unwrap_or(usize::MAX),
            )
        });
        order
    }
}
