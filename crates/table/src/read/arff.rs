//! Weka's attribute-relation format, dense or sparse.

use super::delimited::words;
use super::grid::{Grid, Row, gather};
use crate::Error;
use crate::error::{count, quoted};

/// The lines that are neither empty nor comments, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('%'))
}

fn after<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    line.split_at_checked(keyword.len())
        .filter(|(head, _)| head.eq_ignore_ascii_case(keyword))
        .map(|(_, rest)| rest)
}

fn values(text: &str) -> Vec<String> {
    words(text, |c| c.is_whitespace() || ",{}".contains(c), &['"', '\''])
}

pub fn recognises(text: &str) -> bool {
    lines(text)
        .next()
        .is_some_and(|(_, line)| after(line, "@relation").or(after(line, "@attribute")).is_some())
}

pub fn read(text: &str) -> Result<Grid, Error> {
    let mut lines = lines(text);
    let mut names = Vec::new();
    let mut nominal = Vec::new();
    let mut defaults = Vec::new();
    for (number, line) in lines.by_ref() {
        if after(line, "@data").is_some() {
            break;
        }
        if !line.starts_with('@') {
            return Err(Error::in_row(number, "data begins without @data; add that line above it"));
        }
        let Some(declaration) = after(line, "@attribute") else { continue };
        let [name, kind, ..] = &values(declaration)[..] else {
            return Err(Error::in_row(number, "an @attribute needs a name and a type"));
        };
        let is_nominal = declaration.contains('{') && declaration.contains('}');
        if is_nominal {
            nominal.push(names.len());
        }
        // A sparse row omits zeros, and the first value of a nominal attribute.
        defaults.push(if is_nominal { kind.clone() } else { "0".into() });
        names.push(name.clone());
    }
    let rows = gather(lines.map(|(number, line)| {
        let cells =
            if line.starts_with('{') { sparse(line, &defaults) } else { dense(line, names.len()) };
        cells.map(|cells| Row::new(number, cells)).map_err(|why| Error::in_row(number, why))
    }))?;
    Ok(Grid { rows, width: names.len(), header: Some(names), text: nominal, ..Grid::default() })
}

fn dense(line: &str, width: usize) -> Result<Vec<String>, String> {
    let mut cells = values(line);
    if cells.get(width).is_some_and(|cell| cell.starts_with('%')) {
        cells.truncate(width);
    }
    if cells.len() != width {
        let found = count(cells.len(), "value");
        let declared = count(width, "attribute");
        return Err(format!(
            "{found} for {declared}; write ? for a missing value, and quote text with spaces"
        ));
    }
    Ok(cells)
}

fn sparse(line: &str, defaults: &[String]) -> Result<Vec<String>, String> {
    let mut cells = defaults.to_vec();
    for entry in values(line).chunks(2) {
        let cell = entry[0].parse().ok().and_then(|index: usize| cells.get_mut(index));
        match (cell, entry.get(1)) {
            (Some(cell), Some(value)) => cell.clone_from(value),
            _ => {
                let entry = quoted(&entry.join(" "));
                return Err(format!(
                    "{entry} should be an attribute's index, from 0, and its value"
                ));
            }
        }
    }
    Ok(cells)
}
