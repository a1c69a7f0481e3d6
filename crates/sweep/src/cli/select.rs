//! `sweep select`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::run::{compute, conclude};
use super::table_args::TableArgs;
use super::terminal::Machine;
use crate::experiment::{Draft, Entry};
use crate::{Error, Job, Registry, Result};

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
    /// An experiment of one run of each algorithm on the table.
    fn draft(&self) -> Result<Draft> {
        let mut draft = Draft::new("select").set("seed", self.table.seed).set("runs", 1);
        draft.name = self.table.name();
        draft = draft.dataset(self.table.entry()?);
        for name in &self.algorithm {
            draft = draft.algorithm(Entry::named(name));
        }
        let sample = self.sample.iter().map(|rows| format!("sample={rows}"));
        for assignment in sample.chain(self.set.iter().cloned()) {
            draft = draft.assign(&assignment)?;
        }
        Ok(draft)
    }

    pub fn execute(self) -> Result<String> {
        let control = self.machine.control()?;
        let job = Job::new(&self.draft()?, &Registry::default(), &control)?;
        let (folder, _) = compute(job, self.out, None, &control)?;
        let (analysis, summary) = conclude(&folder, true, &control)?;
        if !self.json {
            return Ok(summary);
        }
        let facts = &analysis.plan.datasets[0];
        facts.notes.iter().for_each(|note| control.notice(note));
        let lost = || Error::Failure("the folder has lost its runs; run the command again".into());
        let best = analysis.best_cell(analysis.plan.blocks[0].cells.clone()).ok_or_else(lost)?;
        let selections = analysis.cells[best.cell].selections();
        let choice = selections.best().ok_or_else(lost)?;
        let json = json!({
            "features": analysis.chosen(0, &choice.mask),
            "rows": facts.rows,
            "search_accuracy": choice.accuracy,
            "nested_accuracy": selections.nested_accuracy(),
            "all_features_accuracy": selections.all_features_accuracy(),
            "notes": facts.notes,
            "folder": folder.path().to_string_lossy(),
        });
        Ok(format!("{json:#}"))
    }
}
