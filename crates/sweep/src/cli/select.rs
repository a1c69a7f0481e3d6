//! `sweep select`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::run::{compute, conclude};
use super::table_args::TableArgs;
use super::terminal::Machine;
use crate::execute::Functions;
use crate::{Error, Job, Result};

#[derive(Args)]
pub struct Select {
    #[command(flatten)]
    table: TableArgs,
    /// The search: gcba, bba, bpso, ga, random or exhaustive. Give several to compare them
    #[arg(long, value_name = "NAME", default_value = "gcba", value_delimiter = ',')]
    algorithm: Vec<String>,
    /// The most rows that a search sees, or all; held-out accuracy uses every row [default: 1500]
    #[arg(long, value_name = "ROWS")]
    sample: Option<String>,
    /// Change a key of the experiment: runs=20, iterations=50, particles=60, nested=0
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The results folder [default: results/NAME-HASH]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print JSON, for the first algorithm
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: Machine,
}

impl Select {
    pub fn execute(self) -> Result<String> {
        let control = self.machine.control()?;
        let overrides =
            self.sample.map(|rows| format!("sample={rows}")).into_iter().chain(self.set).collect();
        let job = Job::new(
            &self.table.source("select", &self.algorithm, overrides)?,
            &Functions::new(),
            &control,
        )?;
        let (folder, _) = compute(job, self.out, None, &control)?;
        let (analysis, summary) = conclude(&folder, true, &control)?;
        if !self.json {
            return Ok(summary);
        }
        let facts = &analysis.plan.datasets[0];
        facts.notes.iter().for_each(|note| control.notice(note));
        let detail = analysis.cells
            [analysis.best_cell(analysis.plan.blocks[0].cells.clone()).unwrap_or(0)]
        .detail();
        let (accuracy, mask) = detail.best_selection().ok_or_else(|| {
            Error::Failure("the folder has lost its runs; run the command again".into())
        })?;
        let json = json!({
            "features": analysis.chosen(0, mask),
            "rows": facts.rows,
            "search_accuracy": accuracy,
            "nested_accuracy": detail.nested_accuracy(),
            "all_features_accuracy": detail.all_features_accuracy(),
            "notes": facts.notes,
            "folder": folder.path().to_string_lossy(),
        });
        Ok(format!("{json:#}"))
    }
}
