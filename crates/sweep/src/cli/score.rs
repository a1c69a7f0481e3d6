//! `sweep score`.

use analysis::row;
use clap::Args;
use feature_select::{Folds, Scorer};
use itertools::Itertools;
use rayon::prelude::*;

use super::table_args::TableArgs;
use super::terminal::Machine;
use crate::table::write_csv;
use crate::{Error, Result};

#[derive(Args)]
pub struct Score {
    #[command(flatten)]
    table: TableArgs,
    /// A set of features to score; give the option once for each set. A name with a comma goes in
    /// double quotes, as in CSV
    #[arg(long, required = true, value_name = "COL,COL,…", allow_hyphen_values = true)]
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
        let mut entry = self.table.entry()?.check_dataset("score")?;
        // A column that is asked for is wanted, even if it looks like a row id.
        entry.reading.keep.extend(sets.iter().flatten().unique().cloned());
        let table = entry.read_table().map_err(|error| self.with_hint(error))?;
        let scoring = &entry.scoring;
        table.notes(scoring.folds).iter().for_each(|note| control.notice(note));
        let masks: Vec<_> = sets.iter().map(|set| table.mask(set)).try_collect()?;
        let folds = Folds::new(
            &table,
            &table.all_rows(),
            scoring.folds,
            scoring.fold_order(self.table.seed),
        )?;
        let scorer = Scorer::new(&table, folds, scoring.svm()?.with_level(control.level));
        let counts: Vec<_> = control.install(|| {
            masks
                .par_iter()
                .map(|mask| scorer.score(mask, &control.cancel))
                .collect::<Result<_, _>>()
        })?;

        let rows = table.row_count();
        let line = |(list, correct): (&String, usize)| {
            let accuracy = correct as f64 / rows as f64;
            row!["features" => list, "rows" => rows, "correct" => correct, "accuracy" => accuracy]
        };
        let mut csv = Vec::new();
        write_csv(&mut csv, self.features.iter().zip(counts).map(line))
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
