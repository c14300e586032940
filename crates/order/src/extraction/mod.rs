//! From class files to a dependency graph, with evidence for each edge.
