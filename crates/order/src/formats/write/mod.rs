//! Exports. The same input always gives the same bytes.

mod csv;
mod dot;
mod json;
mod markdown;
mod plan;
mod rows;
mod workbook;

pub use self::csv::{CsvWriter, plan_csv, unguarded};
pub use self::dot::graph_dot;
pub use self::json::graph_json;
pub use self::markdown::plan_markdown;
pub use self::plan::{TestPlan, Value as Cell};
pub use self::workbook::{WorkbookError, plan_workbook, table_workbook};
