//! The share of BBOB's targets that an algorithm reaches within a number of evaluations.
//!
//! As in COCO, a run that misses a target is followed by *simulated restarts*: runs drawn with
//! replacement until one reaches it, whose evaluations add up. Each run is the first equally often.
//! Functions and targets count alike, and dimensions are never pooled.

use itertools::Itertools;
use landscape::bbob::{self, Group};
use lanes::Seed;
use rand::RngExt;
use rayon::prelude::*;

use crate::rows::Row;
use crate::{Analysis, FEW_CELLS, Hits, row};

/// Samples for each function and target. They leave an error of about 0.001 in a share of all.
const SAMPLES: usize = 1000;
const POINTS_A_DECADE: f64 = 20.0;
/// Restarts are simulated up to this many budgets.
const BUDGETS: u64 = 100;

#[derive(Clone, Debug)]
pub struct Ecdf {
    /// In rising order of their dimensions.
    pub sheets: Vec<EcdfSheet>,
    /// The entries that have too many settings for a curve each.
    pub left_out: Vec<usize>,
    /// Whether the algorithms of some sheet were not all run on the same functions.
    pub is_uneven: bool,
    /// Whether some runs stopped at a goal above the last target.
    pub stops_short: bool,
}

/// The curves in one number of dimensions.
#[derive(Clone, Debug)]
pub struct EcdfSheet {
    pub dims: usize,
    /// The largest of any cell. It is one of `evaluations`.
    pub budget: u64,
    /// Whether some cell had far less.
    pub has_unequal_budgets: bool,
    pub evaluations: Vec<u64>,
    pub curves: Vec<Curve>,
}

#[derive(Clone, Debug)]
pub struct Curve {
    /// The entry's label, with any swept parameters.
    pub algorithm: String,
    /// None for all the functions.
    pub group: Option<Group>,
    pub functions: usize,
    /// The share that its own runs reached, with no restart.
    pub reached: f64,
    /// At each of the sheet's evaluations.
    pub shares: Vec<f64>,
}

impl Ecdf {
    /// None without runs on BBOB.
    pub fn of(analysis: &Analysis) -> Option<Self> {
        let plan = &analysis.plan;
        let blocks = plan.blocks.iter().filter(|block| plan.bbob(block.problem).is_some());
        let (few, many): (Vec<_>, Vec<_>) =
            blocks.partition(|block| block.cells.len() <= FEW_CELLS);
        let cells = few
            .iter()
            .flat_map(|block| block.cells.clone())
            .filter(|&id| analysis.cells[id].runs > 0);
        let by_dims = cells.into_group_map_by(|&id| plan.problems[plan.block_of(id).problem].dims);
        let sheets =
            by_dims.into_iter().sorted().map(|(dims, cells)| EcdfSheet::of(dims, &cells, analysis));
        let sheets = sheets.collect_vec();
        let is_uneven = |sheet: &EcdfSheet| {
            let of_all = sheet.curves.iter().filter(|curve| curve.group.is_none());
            let groups = sheet.curves.iter().map(|curve| (curve.group, curve.functions)).unique();
            of_all.count() > 1 && !groups.map(|(group, _)| group).all_unique()
        };
        let is_high = |problem: usize| plan.problems[problem].goal > bbob::LAST_TARGET;
        (!sheets.is_empty() || !many.is_empty()).then(|| Self {
            left_out: many.iter().map(|block| block.algorithm).unique().collect(),
            is_uneven: sheets.iter().any(is_uneven),
            stops_short: plan.experiment.stop_at_goal
                && few.iter().any(|block| is_high(block.problem)),
            sheets,
        })
    }

    /// The rows of `ecdf.csv`.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let curves = self
            .sheets
            .iter()
            .flat_map(|sheet| sheet.curves.iter().map(move |curve| (sheet, curve)));
        curves.flat_map(|(sheet, curve)| {
            sheet.evaluations.iter().zip(&curve.shares).map(|(&evaluations, &share)| {
                row![
                    "algorithm" => &curve.algorithm,
                    "dims" => sheet.dims,
                    "group" => curve.group.map_or("all", Group::name),
                    "evaluations" => evaluations,
                    "share" => share,
                ]
            })
        })
    }
}

impl EcdfSheet {
    fn of(dims: usize, cells: &[usize], analysis: &Analysis) -> Self {
        let plan = &analysis.plan;
        let (least, budget) =
            cells.iter().map(|&id| analysis.budget(id)).minmax().into_option().unwrap_or((1, 1));
        let growing = (0..).map(|step| {
            (dims as f64 * 10f64.powf(f64::from(step) / POINTS_A_DECADE)).round() as u64
        });
        let evaluations = growing.take_while(|&count| count <= BUDGETS * budget).chain([budget]);
        let evaluations = evaluations.sorted().dedup().collect_vec();
        let of_cell = |&id: &usize| {
            let seed = plan.cell(id).seeds()[0].named("restarts");
            shares(analysis.cells[id].minima().hits(), &evaluations, seed)
        };
        let of_cells: Vec<Vec<f64>> = cells.par_iter().map(of_cell).collect();

        let setting = |at: &usize| {
            let block = plan.block_of(cells[*at]);
            (block.algorithm, cells[*at] - block.cells.start)
        };
        let group_of =
            |at: usize| plan.bbob(plan.block_of(cells[at]).problem).map(|function| function.group);
        let mut curves = Vec::new();
        for (_, own) in (0..cells.len()).into_group_map_by(setting).into_iter().sorted() {
            for group in [None].into_iter().chain(Group::ALL.map(Some)) {
                let pooled = own
                    .iter()
                    .filter(|&&at| group.is_none() || group_of(at) == group)
                    .collect_vec();
                let mean = |point: usize| {
                    pooled.iter().map(|&&at| of_cells[at][point]).sum::<f64>() / pooled.len() as f64
                };
                let reached = |at: usize| {
                    let runs = analysis.cells[cells[at]].minima().hits();
                    runs.iter().map(|run| run.times.len()).sum::<usize>() as f64
                        / (runs.len() * bbob::TARGETS.len()) as f64
                };
                if !pooled.is_empty() {
                    curves.push(Curve {
                        algorithm: plan.cell(cells[own[0]]).title(),
                        group,
                        functions: pooled.len(),
                        reached: pooled.iter().map(|&&at| reached(at)).sum::<f64>()
                            / pooled.len() as f64,
                        shares: (0..evaluations.len()).map(mean).collect(),
                    });
                }
            }
        }
        Self { dims, budget, has_unequal_budgets: 10 * least < 9 * budget, evaluations, curves }
    }
}

/// Of one function's targets, the share that is reached within each of `evaluations`.
fn shares(runs: &[Hits], evaluations: &[u64], seed: Seed) -> Vec<f64> {
    let mut rng = seed.rng();
    let repeats = SAMPLES.div_ceil(runs.len());
    let longest = evaluations[evaluations.len() - 1];
    // The last is for the samples that take longer than all.
    let mut counts = vec![0; evaluations.len() + 1];
    let mut count = |time: u64, samples: usize| {
        counts[evaluations.partition_point(|&own| own < time)] += samples
    };
    let reached = runs.iter().map(|run| run.times.len()).max().unwrap_or(0);
    for (target, first) in (0..reached).cartesian_product(runs) {
        if let Some(&time) = first.times.get(target) {
            count(time, repeats);
            continue;
        }
        for _ in 0..repeats {
            let mut spent = first.evaluations;
            while spent <= longest {
                let next = &runs[rng.random_range(0..runs.len())];
                if let Some(time) = next.times.get(target) {
                    count(spent + time, 1);
                    break;
                }
                spent += next.evaluations;
            }
        }
    }
    let all = (bbob::TARGETS.len() * runs.len() * repeats) as f64;
    let totals = counts.iter().scan(0, |total, count| {
        *total += count;
        Some(*total as f64 / all)
    });
    totals.take(evaluations.len()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn restarts_reach_a_target_in_geometric_steps_and_never_one_that_no_run_reached() {
        // Of four runs, all reach 17 targets at 10, and one reaches 17 more at 50.
        let run = |targets: usize| {
            let times = (0..targets).map(|target| if target < 17 { 10 } else { 50 }).collect();
            Hits { times, evaluations: 100 }
        };
        let runs = [run(17), run(34), run(17), run(17)];
        let found = shares(&runs, &[9, 10, 50, 149, 150, 250, 10_000], Seed(1));
        let tries = |count: i32| (2.0 - 0.75f64.powi(count)) / 3.0;
        assert_eq!(found[..4], [0.0, 1.0 / 3.0, tries(1), tries(1)]);
        for (found, expected) in found[4..].iter().zip([tries(2), tries(3), 2.0 / 3.0]) {
            assert!((found - expected).abs() < 0.004, "{found}, not {expected}");
        }
    }
}
