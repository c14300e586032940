//! Graph files in, and graphs and test plans out.

mod choosing;
mod csv_export;
mod damage;
mod exports;
mod fixtures;
mod json;
mod pair;
mod published;
