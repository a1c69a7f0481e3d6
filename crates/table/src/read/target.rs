//! The column of classes.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::column::identity;
use super::grid::Row;
use super::source::Source;
use crate::error::{option, quoted, some_of};
use crate::{Error, MAX_CLASSES};

struct Class<'a> {
    identity: String,
    number: Option<f64>,
    /// As it is most often spelt.
    name: &'a str,
    rows: Vec<usize>,
}

impl Source<'_> {
    /// The names of the classes, in numerical or else alphabetical order, and each row's class.
    pub fn classes(&self, rows: &[&Row]) -> Result<(Vec<String>, Vec<usize>), Error> {
        let classes = group(rows.iter().map(|row| row.cell(self.target)));
        let column = self.names.describe(self.target);
        let listed = || some_of(classes.iter().map(|class| quoted(class.name)));
        let another = || format!("choose another column with {}", option("target", "COL"));
        if classes.len() < 2 {
            let why = format!("the target, {column}, has the single class {}", listed());
            return Err(self.error(format!("{why}; add rows of a second class, or {}", another())));
        }

        let mut labels = vec![0; rows.len()];
        if let Some(wanted) = &self.options.positive {
            let Some(class) =
                classes.iter().find(|class| class.identity == identity(wanted.trim()))
            else {
                let why = format!("{column} has no class {}", quoted(wanted));
                return Err(self.error(format!(
                    "{why}; give {} with one of {}",
                    option("positive", "CLASS"),
                    listed()
                )));
            };
            labels.fill(1);
            for &row in &class.rows {
                labels[row] = 0;
            }
            return Ok((vec![class.name.into(), format!("not {}", class.name)], labels));
        }

        let found = format!(
            "the target, {column}, has {} different values in {} rows",
            classes.len(),
            rows.len()
        );
        if !self.text[self.target] && is_continuous(&classes, rows.len()) {
            let text = option("text", self.names.unique(self.target));
            return Err(self.error(format!(
                "{found}, so it looks continuous; group it into classes, or {}; if they are \
                 classes, give {text}",
                another()
            )));
        }
        if classes.len() > MAX_CLASSES || 4 * classes.len() > 3 * rows.len() {
            return Err(self.error(format!(
                "{found}, too many for classes (at most {MAX_CLASSES}, most with several rows); \
                 merge some, or {}",
                another()
            )));
        }
        for (label, class) in classes.iter().enumerate() {
            for &row in &class.rows {
                labels[row] = label;
            }
        }
        let name = |class: &Class<'_>| {
            if class.number.is_some() { class.identity.clone() } else { class.name.into() }
        };
        Ok((classes.iter().map(name).collect(), labels))
    }
}

fn group<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<Class<'a>> {
    let mut by_spelling: HashMap<&str, Vec<usize>> = HashMap::new();
    for (row, cell) in cells.enumerate() {
        by_spelling.entry(cell).or_default().push(row);
    }
    let mut spellings: Vec<_> = by_spelling.into_iter().collect();
    spellings.sort_by_key(|(_, rows)| (Reverse(rows.len()), rows[0]));
    let mut by_identity: HashMap<String, (&str, Vec<usize>)> = HashMap::new();
    for (cell, rows) in spellings {
        let (_, members) = by_identity.entry(identity(cell)).or_insert((cell, Vec::new()));
        members.extend(rows);
    }
    let class = |(identity, (name, rows)): (String, _)| Class {
        number: identity.parse().ok().filter(|x: &f64| x.is_finite()),
        identity,
        name,
        rows,
    };
    let mut classes: Vec<Class<'_>> = by_identity.into_iter().map(class).collect();
    let rank = |class: &Class<'_>| class.number.unwrap_or(f64::INFINITY);
    classes.sort_by(|a, b| rank(a).total_cmp(&rank(b)).then_with(|| a.identity.cmp(&b.identity)));
    classes
}

/// Many fractions, or many whole numbers of which a good share are rare, as in a measurement's
/// tails.
fn is_continuous(classes: &[Class<'_>], rows: usize) -> bool {
    let Some(numbers) = classes.iter().map(|class| class.number).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let count = classes.len();
    let rare = classes
        .iter()
        .filter(|class| class.rows.len() <= 2 || class.rows.len() * count * 5 < rows)
        .count();
    let fractions = numbers.iter().any(|x| x.fract() != 0.0);
    2 * count > rows || (fractions && count > 10) || (count > 20 && 10 * rare >= count)
}
