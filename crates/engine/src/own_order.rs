use jarlab_order::graph::{ClassId, Graph};
use jarlab_order::planning::Constraints;
use rustc_hash::FxHashMap;

/// An order that the user arranged. It is kept by name, so that it outlives a change of the graph.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnOrder {
    steps: FxHashMap<String, usize>,
}

impl OwnOrder {
    /// `order`, with `class` moved to `step`, counted from 1.
    pub fn with_move(graph: &Graph, order: &[ClassId], class: ClassId, step: usize) -> OwnOrder {
        let mut order: Vec<ClassId> = order
            .iter()
            .copied()
            .filter(|&other| other != class)
            .collect();
        order.insert(step.saturating_sub(1).min(order.len()), class);
        OwnOrder {
            steps: order
                .into_iter()
                .map(|class| graph.class(class).name.clone())
                .zip(0..)
                .collect(),
        }
    }

    /// Classes that are already tested come first, and classes that the user has not seen come last.
    pub fn applied_to(&self, graph: &Graph, constraints: &Constraints) -> Vec<ClassId> {
        let mut order: Vec<ClassId> = graph.class_ids().collect();
        order.sort_by_cached_key(|class| {
            (
                !constraints.tested.contains(class),
                self.steps
                    .get(&graph.class(*class).name)
                    .copied()
                    .unwrap_or(usize::MAX),
            )
        });
        order
    }
}
