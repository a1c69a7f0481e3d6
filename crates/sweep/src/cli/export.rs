//! `sweep export`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::terminal::{Machine, catch_signals};

use crate::experiment::SUITE;
use crate::export::{Format, export};
use crate::plan::Cell;
use crate::replay::Replayer;
use crate::{Error, Registry, Result};
use engine::text::{count, suggestion};

#[derive(Args)]
#[command(group = ArgGroup::new("format").required(true))]
pub struct Export {
    /// A results folder
    dir: PathBuf,
    /// The new folder to write, in IOHprofiler's format
    #[arg(long, value_name = "OUT", group = "format")]
    ioh: Option<PathBuf>,
    /// The new folder to write, for COCO's cocopp; only of BBOB's functions
    #[arg(long, value_name = "OUT", group = "format")]
    coco: Option<PathBuf>,
    /// Only these cells, such as 3,17,40-49 [default: all]
    #[arg(long, visible_alias = "cell", value_name = "LIST", value_delimiter = ',', value_parser = cell_range)]
    cells: Vec<RangeInclusive<u64>>,
    /// Only the cells of the algorithm entry with this label
    #[arg(long, value_name = "LABEL")]
    algorithm: Vec<String>,
    /// Only the cells of the landscape with this label, or of all of bbob
    #[arg(long, value_name = "LABEL")]
    landscape: Vec<String>,
    #[command(flatten)]
    machine: Machine,
}

fn cell_range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let ends = first
        .trim()
        .parse()
        .ok()
        .zip(last.trim().parse().ok())
        .filter(|(first, last)| first <= last);
    ends.map(|(first, last)| first..=last).ok_or("give a cell's number, or a range such as 40-49")
}

fn require_labels<'a>(
    kind: &str,
    wanted: &[String],
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<()> {
    match wanted
        .iter()
        .find(|wanted| !known.clone().any(|label| label.eq_ignore_ascii_case(wanted)))
    {
        Some(unknown) => Err(Error::input(format!(
            "there is no {kind} {unknown}; {}",
            suggestion(unknown, known)
        ))),
        None => Ok(()),
    }
}

impl Export {
    pub fn execute(self) -> Result<String> {
        let control = self.machine.control()?;
        let replayer = Replayer::open(&self.dir, &Registry::default(), &control)?;
        let experiment = &replayer.engine.plan.experiment;
        self.cells.iter().try_for_each(|cells| replayer.require_cell(*cells.end()))?;
        require_labels(
            "algorithm",
            &self.algorithm,
            experiment.algorithms.iter().map(|entry| entry.label.as_str()),
        )?;
        require_labels(
            "landscape",
            &self.landscape,
            experiment
                .problems
                .iter()
                .map(|entry| entry.label())
                .chain(replayer.engine.plan.has_bbob().then_some(SUITE)),
        )?;
        let named = |labels: &[String], label: &str| {
            labels.is_empty() || labels.iter().any(|wanted| wanted.eq_ignore_ascii_case(label))
        };
        let is_of_bbob = |cell: &Cell<'_>| replayer.engine.plan.bbob(cell.block.problem).is_some();
        let chosen = |cell: &Cell<'_>| {
            (self.cells.is_empty()
                || self.cells.iter().any(|cells| cells.contains(&(cell.id as u64))))
                && named(&self.algorithm, &cell.entry.label)
                && (named(&self.landscape, &cell.problem.label)
                    || (is_of_bbob(cell) && named(&self.landscape, SUITE)))
        };
        catch_signals(&control)?;
        let format = if self.coco.is_some() { Format::Coco } else { Format::Ioh };
        let out = self.coco.as_ref().or(self.ioh.as_ref()).expect("the parser asks for one");
        match export(&replayer, format, &chosen, out, &control)? {
            0 => Err(Error::input(
                "the chosen cells have no stored runs; choose others, or finish the folder with \
                 `sweep run`",
            )),
            runs => Ok(format!("Exported {} to {}", count(runs, "run"), out.display())),
        }
    }
}
