//! Numbers as spreadsheets write them. One such as 1,234 is read as the rest of its table suggests.

use jarlab_order::formats::quoted;

/// The decimal mark, if the cells agree on one.
pub fn decimal_mark<'a>(cells: impl Iterator<Item = &'a str>) -> Option<char> {
    let mut marks = cells.filter_map(|cell| evident_mark(&bare(cell)));
    let first = marks.next()?;
    marks.all(|mark| mark == first).then_some(first)
}

pub fn is_number(cell: &str) -> bool {
    let text = bare(cell);
    text.contains(|it: char| it.is_ascii_digit())
        && text.replace(['.', ','], "").parse::<f64>().is_ok()
}

fn bare(cell: &str) -> String {
    let is_ornament = |letter: &char| letter.is_whitespace() || matches!(letter, '%' | '\'' | '’');
    cell.chars().filter(|letter| !is_ornament(letter)).collect()
}

fn evident_mark(number: &str) -> Option<char> {
    let at = number.rfind(['.', ','])?;
    let (before, mark, after) = (
        &number[..at],
        char::from(number.as_bytes()[at]),
        &number[at + 1..],
    );
    let could_group = after.len() == 3
        && after.bytes().all(|it| it.is_ascii_digit())
        && matches!(before.parse(), Ok(1..1000));
    match before.contains(mark) {
        true => Some(if mark == '.' { ',' } else { '.' }),
        false => (!could_group).then_some(mark),
    }
}

/// A percentage has no thousands.
pub fn number(
    what: &str,
    cell: &str,
    table_mark: Option<char>,
    is_percentage: bool,
) -> Result<f64, String> {
    let text = bare(cell);
    let refuse = |reason: &str| Err(format!("The {what} {} {reason}", quoted(cell)));
    let only_mark = text.chars().find(|letter| matches!(letter, '.' | ','));
    let mark = match (evident_mark(&text), only_mark, table_mark) {
        _ if text.is_empty() => return Err(format!("The {what} is missing. Fill it in.")),
        (Some(mark), ..) => mark,
        (None, None, _) => '.',
        (None, Some(mark), _) if is_percentage => mark,
        (None, Some(_), Some(mark)) => mark,
        (None, Some(_), None) => {
            return refuse(
                "may have decimals or a thousands separator. Write it without a thousands separator, or with other than three decimals.",
            );
        }
    };
    let (whole, fraction) = text.split_once(mark).unwrap_or((&text, ""));
    let groups: Vec<&str> = whole.split(['.', ',']).collect();
    // A last group of two digits is no thousands. Earlier ones can be, in India.
    let is_grouped_well = groups.len() == 1 || groups[groups.len() - 1].len() == 3;
    let plain = if fraction.is_empty() {
        groups.concat()
    } else {
        format!("{}.{fraction}", groups.concat())
    };
    match plain.parse::<f64>() {
        Ok(number) if number < 0.0 => refuse("is negative. Write 0 or more."),
        Ok(number) if is_percentage && number > 100.0 => {
            refuse("is over 100. Write the percentage of all blocks.")
        }
        Ok(number) if is_grouped_well && number < 1e18 => Ok(number.abs()),
        _ => refuse("is not a number of up to 18 digits. Correct it."),
    }
}
