//! `sweep score`.

use std::sync::Arc;

use analysis::row;
use clap::Args;
use engine::text::name_list;
use feature_select::{Folds, Grouping, Scorer};
use itertools::Itertools;
use rayon::prelude::*;

use super::table_args::TableArgs;
use super::terminal::Machine;
use crate::experiment::Entry;
use crate::table::write_csv;
use crate::{Error, Result};

/// Where no more than one row in so many repeats another, the rows are dealt as if none did. That
/// moves an accuracy less than another division into folds would.
const FEW_REPEATS: usize = 50;

#[derive(Args)]
pub struct Score {
    #[command(flatten)]
    table: TableArgs,
    /// A set of features to score; give the option once for each set. A name with a comma goes in
    /// double quotes, as in CSV [default: all]
    #[arg(long, value_name = "COL,COL,…", allow_hyphen_values = true)]
    features: Vec<String>,
    #[command(flatten)]
    machine: Machine,
}

/// The columns of a list, in which a name with a comma is quoted as in CSV.
fn columns(list: &str) -> Result<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .trim(csv::Trim::All)
        .from_reader(list.as_bytes());
    let record = reader.records().flatten().next().unwrap_or_default();
    let columns = record.iter().filter(|column| !column.is_empty()).map(String::from).collect_vec();
    if columns.is_empty() {
        Err(Error::input("--features names no column; give a list such as 1,4,7"))
    } else {
        Ok(columns)
    }
}

impl Score {
    pub fn execute(self) -> Result<String> {
        let control = self.machine.control()?;
        let sets: Vec<_> = self.features.iter().map(|list| columns(list)).try_collect()?;
        let defaults = Entry::default().set("score", "accuracy").set("scale", "z");
        let mut entry = self.table.entry(defaults)?.check_dataset("score")?;
        entry.reading.used = sets.iter().flatten().unique().cloned().collect();
        // A column that is asked for is wanted, even if it looks like a row id.
        entry.reading.keep.extend(entry.reading.used.clone());
        let table = entry.read_table().map_err(|error| self.with_hint(error))?;
        let mut table = Arc::unwrap_or_clone(table);
        let scoring = &entry.scoring;
        let rows = table.row_count();
        let repeats = rows - table.groups().count();
        let has_few_repeats = repeats <= rows / FEW_REPEATS;
        if entry.reading.group == Grouping::Auto && (has_few_repeats || scoring.cyclic) {
            if !has_few_repeats {
                control.notice(
                    "cyclic folds part the rows of a subject, or copies of a row, so these \
                     accuracies are too high; use shuffled folds",
                );
            }
            table.ungroup();
        }
        entry.notes(&table).iter().for_each(|note| control.notice(note));

        let mut masks: Vec<_> = sets.iter().map(|set| table.mask(set)).try_collect()?;
        let mut names = self.features.clone();
        if sets.is_empty() {
            masks.push(vec![true; table.features().len()]);
            let all = table.features().iter().map(|feature| feature.name.as_str()).collect_vec();
            names.push(name_list(&all, ","));
        }
        let order = scoring.fold_order(self.table.seed);
        let folds = Folds::new(&table, &table.all_rows(), scoring.folds, order)?;
        let scorer = Scorer::new(&table, folds, entry.svm(&table)?.with_level(control.level));
        let predictions: Vec<_> = control.install(|| {
            let predict = |mask: &Vec<bool>| scorer.predictions(mask, &control.cancel);
            masks.par_iter().map(predict).collect::<Result<_, _>>()
        })?;

        let sizes = table.class_sizes(&table.all_rows());
        let is_balanced = scoring.is_balanced(&table);
        let line = |(list, predicted): (&String, Vec<usize>)| {
            let right =
                (0..rows).filter(|&row| predicted[row] == table.labels()[row]).collect_vec();
            let mut row = row![
                "features" => list,
                "rows" => rows,
                "correct" => right.len(),
                "accuracy" => right.len() as f64 / rows as f64,
            ];
            if is_balanced {
                let found = table.class_sizes(&right).into_iter().zip(&sizes);
                let recalls: f64 = found.map(|(found, &all)| found as f64 / all as f64).sum();
                row.extend(row!["balanced_accuracy" => recalls / sizes.len() as f64]);
            }
            row
        };
        let mut csv = Vec::new();
        write_csv(&mut csv, names.iter().zip(predictions).map(line))
            .map_err(|error| Error::Failure(error.to_string()))?;
        Ok(String::from_utf8_lossy(&csv).into())
    }

    fn with_hint(&self, error: Error) -> Error {
        const HINT: &str =
            "A name with a comma goes in double quotes: --features '\"weight, kg\",age'";
        let may_be_split = self.features.iter().any(|list| list.contains(", "));
        match error {
            Error::Table(error) if error.is_unknown_column() && may_be_split => {
                Error::input(format!("{error}\n{HINT}"))
            }
            other => other,
        }
    }
}
