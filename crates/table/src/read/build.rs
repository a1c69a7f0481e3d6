//! Chooses the rows and columns that make the table.

use super::column::{runs, sorted};
use super::grid::Row;
use super::identifier::{Likeness, likeness};
use super::number::is_missing;
use super::options::Missing;
use super::source::Source;
use crate::error::{count, option, some_of};
use crate::{Error, Feature, Table, Values};

/// More columns of shuffled whole numbers than this are ranks.
const MOST_SHUFFLED_IDS: usize = 2;

/// Text with more values than this may be numbers that were not recognised.
const MOST_CATEGORIES: usize = 30;

impl Source<'_> {
    pub fn build(self, all: &[Row], mut notes: Vec<String>) -> Result<Table, Error> {
        let mut rows: Vec<&Row> =
            all.iter().filter(|row| !is_missing(row.cell(self.target))).collect();
        if rows.is_empty() {
            let column = self.names.describe(self.target);
            let fix = option("target", "COL");
            return Err(
                self.error(format!("the target, {column}, is empty; choose another with {fix}"))
            );
        }
        if rows.len() < all.len() {
            notes.push(format!(
                "left out {} without a target",
                count(all.len() - rows.len(), "row")
            ));
        }
        if self.options.positive.is_none() {
            // Finds a stray word among classes that are numbers.
            self.values(&rows, self.target)?;
        }

        let mut features = self.features(&rows, &mut notes)?;
        let gaps = |row: usize| features.iter().filter(|f| f.values.is_missing(row)).count();
        let gaps: Vec<usize> = (0..rows.len()).map(gaps).collect();
        let incomplete = gaps.iter().filter(|&&gaps| gaps > 0).count();
        match self.options.missing {
            _ if incomplete == 0 => {}
            Missing::Impute => notes.push(format!(
                "imputed {} in {}",
                count(gaps.iter().sum(), "missing value"),
                count(incomplete, "row")
            )),
            Missing::Drop if rows.len() - incomplete < 2 => {
                let fix = option("missing", "impute");
                return Err(
                    self.error(format!("too few rows are complete; keep the others with {fix}"))
                );
            }
            Missing::Drop => {
                notes.push(format!("left out {} with missing values", count(incomplete, "row")));
                keep_complete(&mut rows, &gaps);
                for feature in &mut features {
                    match &mut feature.values {
                        Values::Numbers(numbers) => keep_complete(numbers, &gaps),
                        Values::Text(codes) => keep_complete(codes, &gaps),
                    }
                }
            }
        }
        let (classes, labels) = self.classes(&rows)?;
        Ok(Table { features, classes, labels, target: self.target, names: self.names, notes })
    }

    /// Every column but the target and those that are dropped, empty, constant or ids.
    fn features(&self, rows: &[&Row], notes: &mut Vec<String>) -> Result<Vec<Feature>, Error> {
        let width = self.names.len();
        let first = (0..width).find(|&column| rows.iter().any(|row| !row.cell(column).is_empty()));
        let mut candidates = Vec::new();
        let mut constant = Vec::new();
        let mut wordy = Vec::new();
        for column in (0..width).filter(|&column| column != self.target && !self.drop[column]) {
            let values = self.values(rows, column)?;
            let name = self.names.given(column);
            let known = sorted(&values);
            let distinct = runs(&known).count();
            if distinct < 2 && !self.keep[column] {
                // An empty column without a name is only padding.
                if distinct == 1 || !name.is_empty() {
                    constant.push(column);
                }
                continue;
            }
            let id = if self.keep[column] {
                Likeness::None
            } else {
                likeness(name, &values, &known, first == Some(column), width)
            };
            let found_to_be_text = matches!(values, Values::Text(_)) && !self.text[column];
            if id == Likeness::None && found_to_be_text && distinct > MOST_CATEGORIES {
                wordy.push(column);
            }
            let feature = Feature { name: self.names.unique(column), column: column + 1, values };
            candidates.push((feature, id));
        }

        let shuffled = candidates.iter().filter(|(_, id)| *id == Likeness::Shuffled).count();
        let ranks = shuffled > MOST_SHUFFLED_IDS;
        let (features, ids): (Vec<_>, Vec<_>) = candidates
            .into_iter()
            .partition(|(_, id)| *id == Likeness::None || (ranks && *id == Likeness::Shuffled));
        let list =
            |columns: &[usize]| some_of(columns.iter().map(|&column| self.names.describe(column)));
        if let Some((id, _)) = ids.first() {
            let columns: Vec<usize> = ids.iter().map(|(id, _)| id.column - 1).collect();
            notes.push(format!(
                "left out as a row id, which could leak the class: {}; put one back with {}",
                list(&columns),
                option("keep", &id.name)
            ));
        }
        if !constant.is_empty() {
            notes.push(format!("left out as constant or empty: {}", list(&constant)));
        }
        if !wordy.is_empty() {
            notes.push(format!(
                "read as categories with many values, not as numbers: {}",
                list(&wordy)
            ));
        }
        if features.is_empty() {
            let fix = option("keep", "COL");
            return Err(self.error(format!(
                "no feature is left, as every column is the target, dropped, constant or a row \
                 id; drop fewer, or put one back with {fix}"
            )));
        }
        Ok(features.into_iter().map(|(feature, _)| feature).collect())
    }
}

fn keep_complete<T>(values: &mut Vec<T>, gaps: &[usize]) {
    let mut gaps = gaps.iter();
    values.retain(|_| gaps.next() == Some(&0));
}
