//! Dynamic edges: a client of a class may meet each of its subclasses at run time.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::graph::{ClassId, Edge, EdgeId, Graph, Kind};

/// Clients times subclasses grows with the square of a program's size.
const MAX_DYNAMIC_EDGES: usize = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "This graph has more than the limit of {MAX_DYNAMIC_EDGES} dynamic dependencies. Switch them off, or leave out some packages."
)]
pub struct TooManyEdges;

/// Adds an edge from each client of a class to each of its subclasses, direct or not, where the
/// pair has none. To extend a class does not make a class its client.
pub fn with_dynamic_edges(graph: &Graph) -> Result<Graph, TooManyEdges> {
    let mut subclasses = vec![Vec::new(); graph.classes().len()];
    for edge in graph
        .edges()
        .iter()
        .filter(|edge| edge.kind == Kind::Inheritance)
    {
        subclasses[edge.to.index()].push(edge.from);
    }
    let mut edges = graph.edges().to_vec();
    let mut reached_by: Vec<Option<ClassId>> = vec![None; subclasses.len()];
    for client in graph.class_ids() {
        let mut origins: Vec<&Edge> = graph.outgoing(client).map(|id| graph.edge(id)).collect();
        origins.retain(|edge| is_client(edge));
        origins.sort_by_key(|edge| precedence(edge));
        for origin in origins {
            let mut pending = subclasses[origin.to.index()].clone();
            while let Some(to) = pending.pop() {
                if reached_by[to.index()].replace(client) == Some(client) {
                    continue;
                }
                pending.extend(&subclasses[to.index()]);
                if to != client && graph.find_edge(client, to).is_none() {
                    edges.push(Edge {
                        to,
                        kind: Kind::Dynamic,
                        ..*origin
                    });
                }
            }
        }
        if edges.len() - graph.edges().len() > MAX_DYNAMIC_EDGES {
            return Err(TooManyEdges);
        }
    }
    Ok(Graph::new(graph.classes().to_vec(), edges))
}

/// The static edge that a dynamic edge comes from. A graph file's dynamic edges may have none.
pub fn dynamic_origin(graph: &Graph, edge: EdgeId) -> Option<EdgeId> {
    let edge = Some(graph.edge(edge)).filter(|edge| edge.kind == Kind::Dynamic)?;
    let mut supertypes = FxHashSet::default();
    let mut pending = vec![edge.to];
    while let Some(class) = pending.pop() {
        let direct = graph.outgoing(class).map(|id| graph.edge(id));
        let direct = direct
            .filter(|it| it.kind == Kind::Inheritance)
            .map(|it| it.to);
        pending.extend(direct.filter(|&supertype| supertypes.insert(supertype)));
    }
    (graph.outgoing(edge.from))
        .filter(|&id| is_client(graph.edge(id)) && supertypes.contains(&graph.edge(id).to))
        .min_by_key(|&id| precedence(graph.edge(id)))
}

fn is_client(edge: &Edge) -> bool {
    matches!(edge.kind, Kind::Association | Kind::Aggregation)
}

/// Of several edges that lead to one subclass, the one with the most to fake is the origin.
fn precedence(edge: &Edge) -> (Reverse<u64>, ClassId) {
    (
        Reverse(u64::from(edge.attributes) + u64::from(edge.methods)),
        edge.to,
    )
}
