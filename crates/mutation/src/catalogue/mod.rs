//! Makes the mutants.
