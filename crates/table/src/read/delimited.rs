//! Text with a separator between cells.

use super::grid::{Row, SAMPLE, commonest, gather};
use super::number::is_number;
use super::options::Separator;
use crate::Error;

/// In order of preference: a comma may be a decimal mark, and a space part of a name.
const SEPARATORS: [Separator; 5] =
    [Separator::Tab, Separator::Semicolon, Separator::Pipe, Separator::Comma, Separator::Space];

/// The rows of `text`, whose lines end in `\n`, and the separator used.
pub fn read(text: &str, separator: Option<Separator>) -> Result<(Vec<Row>, Separator), Error> {
    let declared = || text.lines().next()?.strip_prefix("sep=")?.parse().ok();
    let separator = separator.or_else(declared).unwrap_or_else(|| likeliest(text));
    let mut rows = split(text, separator);
    if text.starts_with("sep=") {
        rows.next();
    }
    Ok((gather(rows)?, separator))
}

/// The separator that gives the most rows of one length, and the most numbers in them.
fn likeliest(text: &str) -> Separator {
    let scored = SEPARATORS.into_iter().rev().map(|separator| (separator, score(text, separator)));
    scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Separator::Comma, |(separator, _)| separator)
}

fn score(text: &str, separator: Separator) -> f64 {
    let rows = sample(text, separator);
    let width = commonest(rows.iter().map(Row::len));
    let alike = rows.iter().filter(|row| width > 1 && row.len() == width);
    let points: usize =
        alike.map(|row| 1 + row.cells().filter(|cell| is_number(cell)).count()).sum();
    // Spaces split whatever tabs do, but lose empty cells: they must do clearly better.
    let handicap = if separator == Separator::Space { 0.7 } else { 1.0 };
    points as f64 / rows.len().max(1) as f64 * handicap
}

/// The first rows that are not empty: fewer of them, if they are long.
fn sample(text: &str, separator: Separator) -> Vec<Row> {
    let filled = split(text, separator).flatten().filter(|row| row.filled().next().is_some());
    let mut rows = Vec::new();
    let mut cells = 0;
    for row in filled.take(SAMPLE) {
        cells += row.len();
        if cells >= 50 * SAMPLE + 5 * row.len() {
            break;
        }
        rows.push(row);
    }
    rows
}

fn split(text: &str, separator: Separator) -> Box<dyn Iterator<Item = Result<Row, Error>> + '_> {
    let delimiter = match separator {
        Separator::Tab => b'\t',
        Separator::Semicolon => b';',
        Separator::Pipe => b'|',
        Separator::Comma => b',',
        Separator::Space => {
            let row =
                |(number, line)| Ok(Row::new(number, words(line, char::is_whitespace, &['"'])));
            return Box::new((1..).zip(text.lines()).map(row));
        }
    };
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    Box::new(reader.into_records().map(move |record| {
        let record = record.map_err(|error| Error::new(error.to_string()))?;
        // The reader places a record where the last one ended, before any empty lines.
        let (line, byte) = record.position().map_or((0, 0), |at| (at.line(), at.byte()));
        let empty_lines = text.bytes().skip(byte as usize).take_while(|&b| b == b'\n').count();
        let number = line as usize + empty_lines;
        let swallows_a_row = |cell: &str| {
            let separators = |line: &str| line.matches(char::from(delimiter)).count();
            cell.contains('\n')
                && cell.lines().skip(1).any(|line| separators(line) + 1 >= record.len().max(2))
        };
        if record.iter().any(swallows_a_row) {
            return Err(Error::in_row(
                number,
                "a quotation mark is not closed; close it or remove it",
            ));
        }
        Ok(Row::new(number, record.iter().map(unquoted)))
    }))
}

/// The CSV reader leaves quotation marks that follow a space, and single ones.
fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    ['"', '\'']
        .into_iter()
        .find_map(|mark| cell.strip_prefix(mark)?.strip_suffix(mark))
        .unwrap_or(cell)
}

/// Splits at runs of separators. A word that opens with one of `quotes` runs to the closing one,
/// which a backslash escapes.
pub fn words(line: &str, separates: fn(char) -> bool, quotes: &[char]) -> Vec<String> {
    let mut words = Vec::new();
    let mut chars = line.chars().peekable();
    while let Some(first) = chars.find(|&c| !separates(c)) {
        let mut word = String::new();
        if quotes.contains(&first) {
            while let Some(c) = chars.next().filter(|&c| c != first) {
                word.push(if c == '\\' { chars.next().unwrap_or(c) } else { c });
            }
        } else {
            word.push(first);
        }
        word.extend(std::iter::from_fn(|| chars.next_if(|&c| !separates(c))));
        words.push(word);
    }
    words
}
