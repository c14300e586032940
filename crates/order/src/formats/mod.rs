//! Graph files in, and graphs and test plans out. `docs/formats.md` describes each format.

mod read;
mod write;

pub use read::{
    DataFile, FormatError, GraphFile, Row, Sheet, keyword, may_be_graph_file, quoted, read,
};
pub use write::{
    Cell, CsvWriter, TestPlan, WorkbookError, graph_dot, graph_json, plan_csv, plan_markdown,
    plan_workbook, table_workbook, unguarded,
};

/// The newest version of the graph JSON, stated in exports as `jarlab_format`.
const JSON_VERSION: u32 = 1;

/// Spells out line breaks and other characters that would end a line or have no place in XML.
fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control()
            || matches!(character, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
        {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}
