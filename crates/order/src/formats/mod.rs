//! Graph files in, and graphs and test plans out.
