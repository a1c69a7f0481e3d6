//! Numbers and missing values as people write them.

use unicode_normalization::UnicodeNormalization;

use super::options::Decimal;

/// Missing in any column.
pub fn is_missing(cell: &str) -> bool {
    const MARKS: [&str; 9] = ["", "?", "na", "n/a", "nan", "null", "#n/a", "<na>", "\\n"];
    MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// Missing among numbers; among text these may be values.
pub fn is_missing_number(cell: &str) -> bool {
    const MARKS: [&str; 7] = ["-", "--", "–", "—", ".", "none", "n.a."];
    is_missing(cell) || MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// Whether `cell` is a number with either decimal mark.
pub fn is_number(cell: &str) -> bool {
    parse(cell, Decimal::Point).or_else(|| parse(cell, Decimal::Comma)).is_some()
}

/// A finite number, perhaps with grouped thousands, a currency or per cent sign, a typographic
/// minus or an accountant's brackets or trailing minus.
pub fn parse(cell: &str, decimal: Decimal) -> Option<f64> {
    let plain = match decimal {
        Decimal::Point => cell.parse().ok(),
        Decimal::Comma if cell.contains('.') => None,
        Decimal::Comma => cell.replace(',', ".").parse().ok(),
    };
    plain.or_else(|| decorated(cell, decimal)).filter(|value| value.is_finite())
}

fn decorated(cell: &str, decimal: Decimal) -> Option<f64> {
    let is_currency = |c: char| c.is_whitespace() || "$€£¥₹".contains(c);
    // Superscripts would pass for digits, so only the full-width forms are narrowed.
    let narrowed: Option<String> =
        cell.contains(|c| ('０'..='９').contains(&c)).then(|| cell.nfkc().collect());
    let cell = narrowed.as_deref().unwrap_or(cell).trim_matches(is_currency);
    let negated = cell
        .strip_prefix(['-', '−', '–'])
        .or_else(|| cell.strip_suffix('-'))
        .or_else(|| cell.strip_prefix('(')?.strip_suffix(')'));
    let body = negated.unwrap_or(cell.strip_prefix('+').unwrap_or(cell));
    let share = body.strip_suffix('%');
    let body = share.unwrap_or(body).trim_matches(is_currency);
    if !body.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == ',') {
        return None;
    }

    let (mark, grouping) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = body.split_once(mark).unwrap_or((body, ""));
    let groups: Vec<&str> =
        whole.split(|c: char| c == grouping || c.is_whitespace() || "'’".contains(c)).collect();
    if !is_well_grouped(&groups) {
        return None;
    }
    let point = if fraction.is_empty() { "" } else { "." };
    let sign = if negated.is_some() { "-" } else { "" };
    let value: f64 = format!("{sign}{}{point}{fraction}", groups.concat()).parse().ok()?;
    Some(if share.is_some() { value / 100.0 } else { value })
}

/// Whether the digits before the decimal mark are in one piece, or in thousands.
fn is_well_grouped(groups: &[&str]) -> bool {
    let [first, rest @ ..] = groups else { return true };
    let leads = !first.starts_with('0') && (1..=3).contains(&first.len());
    let is_three_digits =
        |group: &&str| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit());
    rest.is_empty() || (leads && rest.iter().all(is_three_digits))
}

/// What follows the number in a cell such as `72.1 kg`.
pub fn unit(cell: &str) -> Option<&str> {
    let (number, unit) = cell.split_at(cell.find(|c: char| c.is_alphabetic() || c == '°')?);
    (is_number(number.trim_end()) && !is_number(cell)).then_some(unit)
}

/// The number in a cell such as `<0.5` or `90+`.
pub fn limit(cell: &str) -> Option<&str> {
    let after_sign =
        || cell.strip_prefix(['<', '>', '≤', '≥']).map(|rest| rest.trim_start_matches('='));
    cell.strip_suffix('+').or_else(after_sign).map(str::trim).filter(|number| is_number(number))
}

/// How many cells are numbers with one decimal mark only.
#[derive(Clone, Copy, Debug, Default)]
pub struct Evidence {
    point: usize,
    comma: usize,
}

impl Evidence {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut evidence = Self::default();
        for cell in cells.filter(|cell| cell.contains(['.', ','])) {
            match (parse(cell, Decimal::Point), parse(cell, Decimal::Comma)) {
                (Some(_), None) => evidence.point += 1,
                (None, Some(_)) => evidence.comma += 1,
                _ => {}
            }
        }
        evidence
    }

    pub fn verdict(self) -> Option<Decimal> {
        let likelier = if self.comma > self.point { Decimal::Comma } else { Decimal::Point };
        (self.point + self.comma > 0).then_some(likelier)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_has_its_value_with_each_mark() {
        for (cell, point, comma) in [
            ("12", Some(12.0), Some(12.0)),
            ("-1.5e2", Some(-150.0), None),
            ("1,5E-1", None, Some(0.15)),
            ("1,234", Some(1234.0), Some(1.234)),
            ("0,234", None, Some(0.234)),
            ("1.234,5", None, Some(1234.5)),
            ("1\u{a0}234,5 €", None, Some(1234.5)),
            ("-$1,234.50", Some(-1234.5), None),
            ("(3.5)", Some(-3.5), None),
            ("−7", Some(-7.0), Some(-7.0)),
            ("50 %", Some(0.5), Some(0.5)),
            ("2.5-", Some(-2.5), None),
            ("７２．１", Some(72.1), None),
            ("10²", None, None),
            ("1 2", None, None),
            ("30-39", None, None),
            ("01.02.2024", None, None),
            ("inf", None, None),
            ("1e999", None, None),
            (",", None, None),
        ] {
            assert_eq!(
                (parse(cell, Decimal::Point), parse(cell, Decimal::Comma)),
                (point, comma),
                "{cell}"
            );
        }
    }
}
