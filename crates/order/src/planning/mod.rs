//! From a dependency graph to a test order.
