use super::Shard;
use crate::plan::Plan;
use crate::store::Folder;
use crate::{Control, Result};

/// The runs are made in about this many passes over the cells, so that the time left is estimated
/// well, and an unfinished folder already shows the whole map.
const PASSES: u32 = 25;

/// The runs of a plan that are still to be made.
pub struct Pending {
    cells: u32,
    runs: u32,
    /// A bit for each run, set if it is stored.
    stored: Vec<u64>,
    pub shard: Option<Shard>,
}

impl Pending {
    pub fn all(plan: &Plan) -> Self {
        let stored = vec![0; plan.run_count().div_ceil(64) as usize];
        Self { cells: plan.cell_count() as u32, runs: plan.experiment.runs, stored, shard: None }
    }

    pub fn missing_from(folder: &Folder, plan: &Plan, control: &Control) -> Result<Self> {
        let mut pending = Self::all(plan);
        for run in folder.runs(control)? {
            let (cell, run) = run?.key();
            if cell < pending.cells && run < pending.runs {
                let (word, bit) = pending.place(cell, run);
                pending.stored[word] |= bit;
            }
        }
        Ok(pending)
    }

    fn place(&self, cell: u32, run: u32) -> (usize, u64) {
        let number = u64::from(cell) * u64::from(self.runs) + u64::from(run);
        ((number / 64) as usize, 1 << (number % 64))
    }

    /// Each as its cell and its number.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32)> + Send {
        let stride = self.runs.div_ceil(PASSES);
        let pass = move |first: u32| {
            (0..self.cells).flat_map(move |cell| {
                (first..self.runs.min(first + stride)).map(move |run| (cell, run))
            })
        };
        (0..self.runs).step_by(stride as usize).flat_map(pass).filter(|&(cell, run)| {
            let (word, bit) = self.place(cell, run);
            self.stored[word] & bit == 0 && self.shard.is_none_or(|shard| shard.holds(cell, run))
        })
    }
}
