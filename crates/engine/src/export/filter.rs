//! The cells that a user asks to export.

use std::ops::RangeInclusive;
use std::path::Path;

use super::{Format, export};
use crate::experiment::SUITE;
use crate::plan::Cell;
use crate::replay::Replayer;
use crate::text::suggestion;
use crate::{Control, Error, Result};

/// An empty list takes in everything.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub cells: Vec<RangeInclusive<u64>>,
    /// Labels, in any case. `bbob` stands for all of its functions.
    pub algorithms: Vec<String>,
    pub landscapes: Vec<String>,
}

impl Filter {
    /// [`export`], which refuses what the folder does not have.
    pub fn export(
        &self,
        replayer: &Replayer,
        format: Format,
        out: &Path,
        control: &Control,
    ) -> Result<u64> {
        let plan = &replayer.engine.plan;
        self.cells.iter().try_for_each(|cells| replayer.require_cell(*cells.end()))?;
        let algorithms = plan.experiment.algorithms.iter().map(|entry| entry.label.as_str());
        require_labels("algorithm", &self.algorithms, algorithms)?;
        let landscapes = plan.experiment.problems.iter().map(|entry| entry.label());
        require_labels(
            "landscape",
            &self.landscapes,
            landscapes.chain(plan.has_bbob().then_some(SUITE)),
        )?;
        let named = |labels: &[String], label: &str| {
            labels.is_empty() || labels.iter().any(|wanted| wanted.eq_ignore_ascii_case(label))
        };
        let chosen = |cell: &Cell<'_>| {
            (self.cells.is_empty()
                || self.cells.iter().any(|cells| cells.contains(&(cell.id as u64))))
                && named(&self.algorithms, &cell.entry.label)
                && (named(&self.landscapes, &cell.problem.label)
                    || (plan.bbob(cell.block.problem).is_some() && named(&self.landscapes, SUITE)))
        };
        match export(replayer, format, &chosen, out, control)? {
            0 => Err(Error::input(
                "the chosen cells have no stored runs; choose others, or finish the folder with \
                 `sweep run`",
            )),
            runs => Ok(runs),
        }
    }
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
