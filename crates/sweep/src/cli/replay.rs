//! `sweep replay`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use swarm_core::{Outcome, Record};

use super::terminal::Machine;
use crate::execute::Functions;
use crate::replay::Replayer;
use crate::store::{write_file, write_with};
use crate::table::write_csv;
use crate::text::{count, number};
use crate::{Result, plot};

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
        let replayer = Replayer::open(&self.dir, &Functions::new(), &control)?;
        let trace = replayer.trace(&replayer.find(self.cell, self.run, &control)?, &control)?;
        let Record { outcome, iterations, evaluations, best, position, .. } = &trace.record;
        let cell = replayer.engine.plan.cell(self.cell as usize);
        let title = format!(
            "Run {} of cell {}: {} on {}",
            self.run,
            self.cell,
            cell.title(),
            cell.problem.title
        );
        let ending = format!(
            "{} after {}, best {}",
            outcome.name(),
            count(iterations, "iteration"),
            number(*best)
        );
        let figure = plot::replay::figure(
            title.clone(),
            &trace,
            cell.problem.goal,
            &replayer.engine.objectives[cell.block.problem],
        )?;
        let drawing = chart::Figure { subtitle: ending.clone(), ..figure }.render();

        let stem = self
            .out
            .unwrap_or_else(|| self.dir.join("replays"))
            .join(format!("cell-{}-run-{}", self.cell, self.run));
        let [table, svg, png] = ["csv", "svg", "png"].map(|ending| stem.with_extension(ending));
        write_with(&table, |out| write_csv(out, trace.rows()))?;
        write_file(&svg, &drawing.svg)?;
        write_file(&png, drawing.png())?;
        if self.json {
            let (table, png) = (table.to_string_lossy(), png.to_string_lossy());
            let json = json!({"outcome": outcome.name(), "iterations": iterations, "evaluations": evaluations, "best": best, "position": position, "trace": table, "picture": png});
            return Ok(format!("{json:#}"));
        }
        let improved =
            trace.steps.iter().find(|step| step.best == *best).map_or(0, |step| step.iteration);
        let progress = if *best < f64::INFINITY {
            format!("Its best last improved in iteration {improved}.")
        } else {
            "It never found a finite value.".into()
        };
        let why = match outcome {
            Outcome::Success => "It reached the goal.",
            Outcome::Diverged => {
                "The swarm flew apart; `sweep theory` says whether its setting is stable."
            }
            Outcome::Collapsed => "The swarm shrank to a point short of the goal.",
            Outcome::Roaming => "The swarm was still spread out when the budget ended.",
        };
        Ok(format!(
            "{title}\nAs recorded: {ending} (goal {}).\n{why} {progress}\n\nTrace:   {}\nPicture: {}",
            number(cell.problem.goal),
            table.display(),
            png.display()
        ))
    }
}
