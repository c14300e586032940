use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, Worksheet, XlsxError,
};

use super::plan::{TestPlan, Value};
use super::rows::{columns, rows};
use crate::formats::one_line;

/// The table is beyond what a workbook holds, such as 1,048,576 rows.
#[derive(Debug, thiserror::Error)]
#[error("The table does not fit in a workbook ({0}). Export it as CSV.")]
pub struct WorkbookError(#[from] XlsxError);

/// The most UTF-16 units that Excel allows in a cell.
const CELL_LIMIT: usize = 32_767;
const USUAL_WIDTH: u8 = 24;

/// Two sheets: the plan's table, and a summary.
pub fn plan_workbook(plan: &TestPlan) -> Result<Vec<u8>, WorkbookError> {
    let (mut workbook, styles) = (new_workbook()?, Styles::new());
    styles.fill(
        workbook.add_worksheet().set_name("Plan")?,
        &columns(),
        rows(plan),
    )?;

    let sheet = workbook.add_worksheet().set_name("Summary")?;
    sheet.set_column_range_width(0, 1, 32)?;
    let title = ("Test plan for", Value::Text(one_line(plan.title)));
    for (row, (label, value)) in (0..).zip(std::iter::once(title).chain(plan.summary())) {
        sheet.write_string_with_format(row, 0, label, &styles.heading)?;
        styles.write(sheet, row, 1, &value)?;
    }
    Ok(workbook.save_to_buffer()?)
}

/// One sheet with one table, and one that says what made it.
pub fn table_workbook<const N: usize>(
    name: &str,
    headings: &[&str; N],
    rows: impl Iterator<Item = [Value; N]>,
    provenance: &str,
) -> Result<Vec<u8>, WorkbookError> {
    let mut workbook = new_workbook()?;
    let columns = headings.map(|it| (it, USUAL_WIDTH));
    Styles::new().fill(workbook.add_worksheet().set_name(name)?, &columns, rows)?;
    let origin = [[Value::Text(one_line(provenance))]];
    Styles::new().fill(
        workbook.add_worksheet().set_name("Origin")?,
        &[("Origin", USUAL_WIDTH)],
        origin,
    )?;
    Ok(workbook.save_to_buffer()?)
}

fn new_workbook() -> Result<Workbook, XlsxError> {
    let mut workbook = Workbook::new();
    // A fixed date, the earliest that a ZIP can state, keeps the bytes the same from run to run.
    let created = ExcelDateTime::from_ymd(1980, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    Ok(workbook)
}

struct Styles {
    heading: Format,
    plain: Format,
    decimal: Format,
    list: Format,
}

impl Styles {
    fn new() -> Styles {
        let plain = Format::new().set_align(FormatAlign::Top);
        Styles {
            heading: Format::new().set_bold(),
            decimal: plain.clone().set_num_format("0.0000"),
            list: plain.clone().set_text_wrap(),
            plain,
        }
    }

    /// Each column has its heading and its width.
    fn fill(
        &self,
        sheet: &mut Worksheet,
        columns: &[(&str, impl Into<f64> + Copy)],
        rows: impl IntoIterator<Item = impl AsRef<[Value]>>,
    ) -> Result<(), XlsxError> {
        for (column, &(heading, width)) in (0..).zip(columns) {
            sheet.write_string_with_format(0, column, heading, &self.heading)?;
            sheet.set_column_width(column, width)?;
        }
        let mut row = 1;
        for values in rows {
            let mut height = 1;
            for (column, value) in (0..).zip(values.as_ref()) {
                height = height.max(self.write(sheet, row, column, value)?);
            }
            row += height;
        }
        sheet
            .set_freeze_panes(1, 0)?
            .autofilter(0, 0, row - 1, columns.len() as u16 - 1)?;
        Ok(())
    }

    /// Returns the number of rows taken: a list too long for one cell goes on below.
    fn write(
        &self,
        sheet: &mut Worksheet,
        row: u32,
        column: u16,
        value: &Value,
    ) -> Result<u32, XlsxError> {
        match value {
            Value::Text(text) => sheet.write_string_with_format(row, column, text, &self.plain)?,
            Value::Count(count) => {
                sheet.write_number_with_format(row, column, *count as f64, &self.plain)?
            }
            Value::Decimal(number) => {
                sheet.write_number_with_format(row, column, *number, &self.decimal)?
            }
            Value::List(lines) => {
                let cells = cells(lines);
                for (row, cell) in (row..).zip(&cells) {
                    sheet.write_string_with_format(row, column, cell, &self.list)?;
                }
                return Ok(cells.len() as u32);
            }
        };
        Ok(1)
    }
}

/// A text never has more UTF-16 units than UTF-8 bytes, so counting bytes is safe.
fn cells(lines: &[String]) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for line in lines {
        match cells.last_mut() {
            Some(cell) if cell.len() + line.len() < CELL_LIMIT => cell.extend(["\n", line]),
            _ => cells.push(line.clone()),
        }
    }
    cells
}
