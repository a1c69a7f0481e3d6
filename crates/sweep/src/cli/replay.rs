//! `sweep replay`.

use std::path::PathBuf;

use clap::Args;
use report::replay::Account;

use super::terminal::Machine;
use crate::replay::Replayer;
use crate::store::{resolve, write_file, write_with};
use crate::table::write_csv;
use crate::{Registry, Result};

#[derive(Args)]
pub struct Replay {
    /// A results folder
    dir: PathBuf,
    /// The cell's number, from cells.csv or from pointing at a map in report.html
    #[arg(long, value_name = "N")]
    cell: u64,
    /// The run's number, from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    run: u64,
    /// Where the trace and the picture go [default: DIR/replays]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: Machine,
}

impl Replay {
    pub fn execute(self) -> Result<String> {
        let control = self.machine.control()?;
        let replayer = Replayer::open(&self.dir, &Registry::default(), &control)?;
        let stored = replayer.find(self.cell, self.run, &control)?;
        let trace = replayer.trace(&stored, &control)?;
        let cell = replayer.engine.plan.cell(self.cell as usize);
        let account = Account { cell: &cell, stored: &stored, trace: &trace };

        let folder = resolve(&self.out.unwrap_or_else(|| self.dir.join("replays")));
        let stem = folder.join(format!("cell-{}-run-{}", self.cell, self.run));
        let [table, svg, png] = ["csv", "svg", "png"].map(|ending| stem.with_extension(ending));
        let drawing = account.figure().render();
        write_with(&table, |out| write_csv(out, account.rows()))?;
        write_file(&svg, &drawing.svg)?;
        write_file(&png, drawing.png())?;

        let [table, png] = [table, png].map(|path| path.display().to_string());
        if !self.json {
            return Ok(format!("{}\n\nTrace:   {table}\nPicture: {png}", account.text()));
        }
        let mut json = account.to_json();
        json["trace"] = table.into();
        json["picture"] = png.into();
        Ok(format!("{json:#}"))
    }
}
