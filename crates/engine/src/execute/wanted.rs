//! Which runs are wanted next? Resuming, growth, shards and Slurm all ask this.

use super::Shard;
use crate::plan::Plan;
use crate::store::{Folder, Run};
use crate::{Control, Result};

/// The runs are made in about this many passes over the cells, so that the time left is estimated
/// well, and an unfinished folder already shows the whole map.
const PASSES: u32 = 25;
/// Readying a cell costs as much as a very short run, so a vast grid gets fewer passes.
const MOST_VISITS: u32 = 2_000_000;

#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub cell: u32,
    pub run: u32,
}

/// A set of runs. It takes memory only as far as its last.
struct RunSet {
    runs_a_cell: u64,
    words: Vec<u64>,
}

impl RunSet {
    fn number(&self, place: Place) -> usize {
        (u64::from(place.cell) * self.runs_a_cell + u64::from(place.run)) as usize
    }

    fn insert(&mut self, place: Place) {
        let number = self.number(place);
        self.words.resize(self.words.len().max(number / 64 + 1), 0);
        self.words[number / 64] |= 1 << (number % 64);
    }

    fn contains(&self, place: Place) -> bool {
        let number = self.number(place);
        self.words.get(number / 64).is_some_and(|word| word & 1 << (number % 64) != 0)
    }
}

pub struct Wanted {
    cells: u32,
    runs: u32,
    stored: RunSet,
    /// Stored without the fate that the experiment asks for.
    fateless: RunSet,
    shard: Shard,
}

impl Wanted {
    /// All the runs of the plan that the folder, if there is one, lacks in whole or in part.
    pub fn next(plan: &Plan, folder: Option<&Folder>, control: &Control) -> Result<Self> {
        let runs = plan.experiment.runs;
        let empty = || RunSet { runs_a_cell: runs.into(), words: Vec::new() };
        let mut wanted = Self {
            cells: plan.cell_count() as u32,
            runs,
            stored: empty(),
            fateless: empty(),
            shard: Shard::WHOLE,
        };
        if let Some(folder) = folder {
            folder.scan(plan, control, |run| {
                let set =
                    if lacks_fate(run, plan) { &mut wanted.fateless } else { &mut wanted.stored };
                if run.run < runs {
                    set.insert(Place { cell: run.cell, run: run.run });
                }
            })?;
        }
        Ok(wanted)
    }

    /// Those of them that belong to one shard.
    #[must_use]
    pub fn within(self, shard: Option<Shard>) -> Self {
        Self { shard: shard.unwrap_or(Shard::WHOLE), ..self }
    }

    pub fn iter(&self) -> impl Iterator<Item = Place> + Send {
        let Shard { index, count } = self.shard;
        let stride = self.runs.div_ceil((MOST_VISITS / self.cells.max(1)).clamp(1, PASSES));
        let pass = move |first: u32| {
            (0..self.cells).flat_map(move |cell| {
                let skipped = (index + count - Shard::of(cell, first, count)) % count;
                let runs = first + skipped..self.runs.min(first + stride);
                runs.step_by(count as usize).map(move |run| Place { cell, run })
            })
        };
        let planned = (0..self.runs).step_by(stride as usize).flat_map(pass);
        planned.filter(|&place| !self.stored.contains(place))
    }

    /// How many of them are stored already, but for their fates.
    pub fn repeats(&self) -> u64 {
        if self.fateless.words.is_empty() {
            return 0;
        }
        self.iter().filter(|&place| self.fateless.contains(place)).count() as u64
    }

    /// The indices of the shards, out of `count`, that have any run to make.
    pub fn unfinished_shards(&self, count: u32) -> Vec<u32> {
        let mut unfinished = std::collections::BTreeSet::new();
        for place in self.iter() {
            unfinished.insert(Shard::of(place.cell, place.run, count));
            if unfinished.len() == count as usize {
                break;
            }
        }
        unfinished.into_iter().collect()
    }
}

/// Whether making the run again would give a fate that is asked for, and change nothing else.
fn lacks_fate(run: &Run, plan: &Plan) -> bool {
    let landscape = || plan.landscape(plan.block_of(run.cell as usize).problem);
    plan.experiment.follows_every_run()
        && run.lacks_fate()
        && landscape().is_some_and(|entry| entry.function.is_reproducible())
}
