use super::plan::TestPlan;
use super::rows::{COLUMNS, rows};

/// UTF-8 with a byte order mark, without which Excel assumes a local code page.
pub fn plan_csv(plan: &TestPlan) -> Vec<u8> {
    const INFALLIBLE: &str = "rows of one length are written to memory";
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    writer
        .write_record(COLUMNS.map(|(heading, _)| heading))
        .expect(INFALLIBLE);
    for row in rows(plan) {
        let mut cells: Vec<_> = row
            .iter()
            .map(|value| without_formulas(&value.to_string()))
            .collect();
        cells.resize(COLUMNS.len(), String::new());
        writer.write_record(cells).expect(INFALLIBLE);
    }
    writer.into_inner().expect(INFALLIBLE)
}

/// Puts an apostrophe wherever a spreadsheet could see a formula begin. Where the list separator
/// is a semicolon, cells also begin after each semicolon and line break, quoted or not.
fn without_formulas(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut at_start = true;
    for character in text.chars() {
        if at_start && matches!(character, '=' | '+' | '-' | '@') {
            safe.push('\'');
        }
        safe.push(character);
        at_start = matches!(character, ';' | '\n')
            || (at_start && (character.is_whitespace() || character == '"'));
    }
    safe
}
