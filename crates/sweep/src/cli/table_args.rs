//! The options that `select` and `score` share. They become a `[[dataset]]` entry, so that the
//! command line and experiment files are checked by the same code.

use std::path::PathBuf;

use clap::Args;

use crate::experiment::{Entry, Item};
use crate::{Error, Result};

/// COL is a header name, or a column's number from 1.
#[derive(Args)]
pub struct TableArgs {
    /// The table: CSV or other delimited text, ARFF, LIBSVM, xlsx or Parquet. Several are joined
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
    /// Rows with the same value here stay in one fold; or none [default: an id that repeats]
    #[arg(long, value_name = "COL", allow_hyphen_values = true)]
    group: Option<String>,
    /// accuracy, or balanced: each class counts the same [default: in select, balanced for
    /// unequal classes]
    #[arg(long, value_name = "SCORE")]
    score: Option<String>,
    /// z, or robust: columns with long tails are ranked [default: robust in select, z in score]
    #[arg(long, value_name = "RULE")]
    scale: Option<String>,
    /// Tell this class from all the others together
    #[arg(long, value_name = "CLASS", allow_hyphen_values = true)]
    positive: Option<String>,
    /// For a row with a missing value: mark, impute or drop [default: mark]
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
    pub seed: u64,
}

impl TableArgs {
    /// The first file's name.
    pub fn name(&self) -> String {
        self.path[0].file_stem().unwrap_or_default().to_string_lossy().into()
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.path
    }

    /// `defaults`, with every option that is given.
    pub fn entry(&self, defaults: Entry) -> Result<Entry> {
        let text = |path: &PathBuf| {
            let fault =
                || Error::input(format!("{} is not valid UTF-8; rename it", path.display()));
            path.to_str().map(String::from).ok_or_else(fault)
        };
        let mut entry = defaults
            .set("path", self.path.iter().map(text).collect::<Result<Vec<_>>>()?)
            .set("drop", self.drop.clone())
            .set("keep", self.keep.clone())
            .set("text", self.text.clone());
        let word = |word: &Option<String>| word.clone().map(Item::from);
        for (key, value) in [
            ("target", word(&self.target)),
            ("group", word(&self.group)),
            ("score", word(&self.score)),
            ("scale", word(&self.scale)),
            ("positive", word(&self.positive)),
            ("missing", word(&self.missing)),
            ("header", word(&self.header)),
            ("separator", word(&self.separator)),
            ("decimal", word(&self.decimal)),
            ("sheet", word(&self.sheet)),
            ("fold_order", word(&self.fold_order)),
            ("folds", self.folds.map(Item::from)),
            ("c", self.c.map(Item::from)),
            ("gamma", self.gamma.map(Item::from)),
        ] {
            if let Some(value) = value {
                entry = entry.set(key, value);
            }
        }
        Ok(entry)
    }
}
