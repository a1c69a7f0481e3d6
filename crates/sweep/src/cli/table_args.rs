//! The options that `select` and `score` share. They become a `[[dataset]]` entry, so that the
//! command line and experiment files are checked by the same code.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use crate::experiment::Source;
use crate::{Error, Result};

/// COL is a header name, or a column's number from 1.
#[derive(Args, Serialize)]
pub struct TableArgs {
    /// The table: CSV or other delimited text, ARFF, LIBSVM or xlsx. Several are joined
    #[arg(required = true, value_name = "DATA")]
    path: Vec<PathBuf>,
    /// The column of classes, by header name or by number from 1 [default: the last]
    #[arg(long, value_name = "COL", allow_hyphen_values = true)]
    target: Option<String>,
    /// Leave a column out
    #[arg(long, value_name = "COL", allow_hyphen_values = true)]
    drop: Vec<String>,
    /// Use a column although it looks like a row id
    #[arg(long, value_name = "COL", allow_hyphen_values = true)]
    keep: Vec<String>,
    /// Read a column of numbers as categories
    #[arg(long, value_name = "COL", allow_hyphen_values = true)]
    text: Vec<String>,
    /// Tell this class from all the others together
    #[arg(long, value_name = "CLASS", allow_hyphen_values = true)]
    positive: Option<String>,
    /// For a row with a missing value: impute or drop [default: impute]
    #[arg(long, value_name = "RULE")]
    missing: Option<String>,
    /// Whether the first row names the columns: yes or no [default: worked out]
    #[arg(long, value_name = "YES|NO")]
    header: Option<String>,
    /// comma, semicolon, tab, space or pipe [default: worked out]
    #[arg(long, value_name = "NAME")]
    separator: Option<String>,
    /// The decimal mark: point or comma [default: worked out]
    #[arg(long, value_name = "MARK")]
    decimal: Option<String>,
    /// A workbook's sheet, by name or by number from 1
    #[arg(long, value_name = "SHEET")]
    sheet: Option<String>,
    /// Folds of the cross-validation that scores a set of features [default: 10]
    #[arg(long, value_name = "N")]
    folds: Option<u32>,
    /// shuffled (stratified, by the seed) or cyclic (row i in fold i mod N) [default: shuffled]
    #[arg(long, value_name = "ORDER")]
    fold_order: Option<String>,
    /// The SVM's penalty C [default: 1]
    #[arg(long, short = 'C', alias = "C", value_name = "X", allow_hyphen_values = true)]
    c: Option<f64>,
    /// The RBF kernel's gamma [default: 1/k for k chosen features]
    #[arg(long, value_name = "X", allow_hyphen_values = true)]
    gamma: Option<f64>,
    /// Seeds the folds and the searches
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[serde(skip)]
    seed: u64,
}

impl TableArgs {
    /// An experiment of one run of each algorithm on this table.
    pub fn source(
        &self,
        command: &str,
        algorithms: &[String],
        overrides: Vec<String>,
    ) -> Result<Source> {
        let dataset = toml::to_string(self)
            .map_err(|error| Error::Input(format!("cannot use these options: {error}")))?;
        let algorithm =
            |name: &String| format!("[[algorithm]]\nname = {}\n", toml::Value::from(name.as_str()));
        let text = format!(
            "seed = {}\nruns = 1\n{}[[dataset]]\n{dataset}",
            self.seed,
            algorithms.iter().map(algorithm).collect::<String>()
        );
        let name = self.path[0].file_stem().unwrap_or_default().to_string_lossy();
        Ok(Source { title: command.into(), overrides, ..Source::from_text(&name, text) })
    }
}
