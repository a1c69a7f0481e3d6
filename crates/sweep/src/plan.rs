//! The cells of an experiment: one algorithm setting on one problem, each with numbered runs.

use std::ops::Range;

use lanes::Seed;
use serde::{Deserialize, Serialize};
use swarm_core::masks::{EXHAUSTIVE, MAX_EXHAUSTIVE_BITS};
use swarm_core::{Optimiser, Setting, Value};

use crate::Result;
use crate::experiment::{
    AlgorithmEntry, Budget, Experiment, MAX_CELLS, PHI, ProblemEntry, has_phi,
};
use crate::text::{count, number};

const MAX_TOTAL_RUNS: u64 = 1_000_000_000;
/// Particles times dimensions. A swarm of this size takes about 600 MB in each thread.
const MAX_COORDINATES: usize = 20_000_000;
const MAX_CELLS_WITH_CURVES: usize = 100_000;
/// A curve has every iteration up to this many, and otherwise about this many points.
const CURVE_POINTS: u64 = 100;

/// What is known of a data set without its files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DatasetFacts {
    pub label: String,
    /// Of each file.
    pub sha256: Vec<String>,
    pub rows: usize,
    pub target: String,
    pub features: Vec<String>,
    pub classes: Vec<String>,
    /// What was left out, imputed or sampled.
    pub notes: Vec<String>,
}

impl DatasetFacts {
    /// What a table itself tells: no hashes and no notes.
    pub fn of(label: &str, table: &feature_select::Table) -> Self {
        Self {
            label: label.into(),
            sha256: Vec::new(),
            rows: table.row_count(),
            target: table.target(),
            features: table.features().iter().map(|feature| feature.name.clone()).collect(),
            classes: table.classes().to_vec(),
            notes: Vec::new(),
        }
    }
}

/// A landscape in one number of dimensions, or a data set.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Its position in [`Experiment::problems`].
    pub entry: usize,
    pub label: String,
    /// The label, with the dimensions if the entry has several.
    pub title: String,
    pub dims: usize,
    /// −∞ for a data set.
    pub goal: f64,
    identity: String,
}

/// The cells of one algorithm entry on one problem.
#[derive(Clone, Debug)]
pub struct Block {
    pub algorithm: usize,
    pub problem: usize,
    pub cells: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub experiment: Experiment,
    /// One for each problem, if they are data sets.
    pub datasets: Vec<DatasetFacts>,
    pub problems: Vec<Problem>,
    /// In the order of their cells.
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Cell<'a> {
    pub id: usize,
    pub block: &'a Block,
    pub entry: &'a AlgorithmEntry,
    pub problem: &'a Problem,
    pub setting: Setting,
    experiment: &'a Experiment,
}

impl Plan {
    pub fn new(experiment: Experiment, datasets: Vec<DatasetFacts>) -> Result<Self> {
        let mut problems = Vec::new();
        for (entry, problem) in experiment.problems.iter().enumerate() {
            let label = problem.label();
            let mut add = |title, dims, goal, identity| {
                problems.push(Problem { entry, label: label.into(), title, dims, goal, identity });
            };
            match problem {
                ProblemEntry::Landscape(landscape) => {
                    for (&dims, &goal) in landscape.dims.iter().zip(&landscape.goals) {
                        let title = if landscape.dims.len() > 1 {
                            format!("{label} {dims}-D")
                        } else {
                            label.into()
                        };
                        add(title, dims, goal, landscape.identity(dims));
                    }
                }
                ProblemEntry::Dataset(_) => {
                    // The same table gives the same search, whatever file it came in.
                    let DatasetFacts { rows, features, .. } = &datasets[entry];
                    add(
                        label.into(),
                        features.len(),
                        f64::NEG_INFINITY,
                        format!("table {rows} {}", features.len()),
                    );
                }
            }
        }
        let mut plan = Self { experiment, datasets, problems, blocks: Vec::new() };
        for (algorithm, entry) in plan.experiment.algorithms.iter().enumerate() {
            let runs_on = |(_, problem): &(usize, &Problem)| {
                entry.only.is_empty() || entry.only.contains(&problem.label)
            };
            for (index, problem) in plan.problems.iter().enumerate().filter(runs_on) {
                let cells = plan.cell_count()..plan.cell_count().saturating_add(entry.settings());
                check_size(&plan.experiment, entry, problem, cells.end)
                    .map_err(|excess| entry.origin.error(excess))?;
                plan.blocks.push(Block { algorithm, problem: index, cells });
            }
        }
        Ok(plan)
    }

    pub fn cell_count(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.cells.end)
    }

    pub fn run_count(&self) -> u64 {
        self.cell_count() as u64 * u64::from(self.experiment.runs)
    }

    pub fn block_of(&self, cell: usize) -> &Block {
        &self.blocks[self.blocks.partition_point(|block| block.cells.end <= cell)]
    }

    /// The blocks of one problem.
    pub fn blocks_on(&self, problem: usize) -> impl Iterator<Item = &Block> + Clone {
        self.blocks.iter().filter(move |block| block.problem == problem)
    }

    /// # Panics
    /// If there is no such cell.
    pub fn cell(&self, id: usize) -> Cell<'_> {
        let block = self.block_of(id);
        let entry = &self.experiment.algorithms[block.algorithm];
        let setting = entry.setting(id - block.cells.start);
        Cell {
            id,
            block,
            entry,
            problem: &self.problems[block.problem],
            setting,
            experiment: &self.experiment,
        }
    }
}

/// Refuses an entry that passes a limit. With it, the plan has `cells` cells.
fn check_size(
    experiment: &Experiment,
    entry: &AlgorithmEntry,
    problem: &Problem,
    cells: usize,
) -> Result<(), String> {
    let sizes = entry
        .parameters
        .iter()
        .filter(|(key, _)| *key == "particles")
        .flat_map(|(_, values)| values.listed());
    let particles = sizes.filter_map(|size| size.number()).fold(1.0, f64::max) as usize;
    let (dims, label) = (problem.dims, &problem.label);
    let most_cells = if experiment.curves { MAX_CELLS_WITH_CURVES } else { MAX_CELLS };
    if cells > most_cells {
        let with = if experiment.curves { " with `curves`" } else { "" };
        Err(format!(
            "the experiment passes the limit of {}{with}; use fewer steps, samples or values",
            count(most_cells, "cell")
        ))
    } else if cells as u64 * u64::from(experiment.runs) > MAX_TOTAL_RUNS {
        Err(format!(
            "the experiment passes the limit of {} in all; lower `runs`, or use fewer cells",
            count(MAX_TOTAL_RUNS, "run")
        ))
    } else if particles * dims > MAX_COORDINATES {
        Err(format!(
            "{particles} particles in {dims} dimensions pass the limit of {}; lower `particles` or `dims`",
            count(MAX_COORDINATES, "coordinate")
        ))
    } else if matches!(experiment.budget, Budget::Evaluations(budget) if budget < particles as u64)
    {
        Err(format!(
            "`evaluations` does not cover the initial population; give {particles} or more"
        ))
    } else if entry.algorithm.name == EXHAUSTIVE.name && dims > MAX_EXHAUSTIVE_BITS {
        Err(format!(
            "exhaustive takes at most {MAX_EXHAUSTIVE_BITS} features, and {label} has {dims}; drop some, or use a search such as gcba"
        ))
    } else {
        Ok(())
    }
}

impl Cell<'_> {
    /// A parameter's value. `phi` and `dims` count as parameters.
    pub fn value(&self, key: &str) -> Option<Value> {
        match key {
            "dims" => Some(Value::Number(self.problem.dims as f64)),
            PHI => self.particle().map(|particle| Value::Number(particle.phi())),
            _ => self.setting.get(key),
        }
    }

    /// What stability theory needs, if this is a particle swarm.
    pub fn particle(&self) -> Option<stability::Setting> {
        let number =
            |key| self.setting.get(key).filter(|_| has_phi(self.entry.algorithm))?.number();
        Some(stability::Setting { omega: number("omega")?, c1: number("c1")?, c2: number("c2")? })
    }

    /// The swept parameters, such as "omega = 0.7, phi = 1.5".
    pub fn swept(&self) -> String {
        let shown = |(key, _): &(&str, _)| match self.value(key)? {
            Value::Number(value) => Some(format!("{key} = {}", number(value))),
            word => Some(format!("{key} = {word}")),
        };
        itertools::join(self.entry.swept().filter_map(shown), ", ")
    }

    /// The entry's label, with the swept parameters if there are any.
    pub fn title(&self) -> String {
        match self.swept() {
            swept if swept.is_empty() => self.entry.label.clone(),
            swept => format!("{} ({swept})", self.entry.label),
        }
    }

    pub fn optimiser(&self) -> Box<dyn Optimiser> {
        self.setting.build().expect("every setting was built when the experiment was read")
    }

    /// The budget, in iterations after the initial one.
    pub fn iterations(&self, optimiser: &dyn Optimiser) -> u64 {
        let dims = self.problem.dims;
        optimiser.fixed_iterations(dims).unwrap_or(match self.experiment.budget {
            Budget::Iterations(iterations) => iterations,
            Budget::Evaluations(budget) => {
                (budget / optimiser.population(dims) as u64).saturating_sub(1)
            }
        })
    }

    /// Run n has this seed's child n. It does not depend on the cell's number or on any label.
    pub fn seed(&self) -> Seed {
        Seed(self.experiment.seed).named(&self.setting.identity()).named(&self.problem.identity)
    }
}

/// The iterations at which curves are recorded: evenly spaced, and more closely near the start.
pub fn checkpoints(budget: u64) -> Vec<u64> {
    if budget <= CURVE_POINTS {
        return (0..=budget).collect();
    }
    let half = CURVE_POINTS / 2;
    let even = (0..=half).map(|k| budget * k / half);
    let geometric =
        (0..half).map(|k| libm::pow(budget as f64, k as f64 / half as f64).round() as u64);
    let mut all: Vec<u64> = even.chain(geometric).collect();
    all.sort_unstable();
    all.dedup();
    all
}
