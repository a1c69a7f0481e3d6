use super::Shard;
use crate::plan::Plan;
use crate::store::Folder;
use crate::{Control, Result};

/// The runs are made in about this many passes over the cells, so that the time left is estimated
/// well, and an unfinished folder already shows the whole map.
const PASSES: u32 = 25;
/// Readying a cell costs as much as a very short run, so a vast grid gets fewer passes.
const MOST_VISITS: u32 = 2_000_000;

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
        folder.scan(control, |run| {
            let (cell, run) = run.key();
            if cell < pending.cells && run < pending.runs {
                let (word, bit) = pending.place(cell, run);
                pending.stored[word] |= bit;
            }
        })?;
        Ok(pending)
    }

    fn place(&self, cell: u32, run: u32) -> (usize, u64) {
        let number = u64::from(cell) * u64::from(self.runs) + u64::from(run);
        ((number / 64) as usize, 1 << (number % 64))
    }

    /// Each as its cell and its number.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32)> + Send {
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 0, count: 1 });
        let stride = self.runs.div_ceil((MOST_VISITS / self.cells.max(1)).clamp(1, PASSES));
        let pass = move |first: u32| {
            (0..self.cells).flat_map(move |cell| {
                let skipped = (index + count - Shard::of(cell, first, count)) % count;
                let runs = first + skipped..self.runs.min(first + stride);
                runs.step_by(count as usize).map(move |run| (cell, run))
            })
        };
        (0..self.runs).step_by(stride as usize).flat_map(pass).filter(|&(cell, run)| {
            let (word, bit) = self.place(cell, run);
            self.stored[word] & bit == 0
        })
    }

    /// The indices of the shards, out of `count`, that have any run to make.
    pub fn unfinished_shards(&self, count: u32) -> Vec<u32> {
        let (mut is_unfinished, mut found) = (vec![false; count as usize], 0);
        for (cell, run) in self.iter() {
            let shard = &mut is_unfinished[Shard::of(cell, run, count) as usize];
            found += u32::from(!std::mem::replace(shard, true));
            if found == count {
                break;
            }
        }
        (0..count).filter(|&index| is_unfinished[index as usize]).collect()
    }
}
