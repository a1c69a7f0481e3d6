//! How well each stability bound sorts a PSO's runs.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;
use stability::{Bound, Setting};
use swarm_core::Outcome;
use swarm_core::pso::PSO;

use super::Analysis;
use super::statistics::matthews;
use crate::experiment::{AlgorithmEntry, PHI};
use crate::plan::Cell;
use crate::table::{Row, row};
use crate::{Control, Result};

/// The parameters that the bounds speak of.
pub const PARTICLE_KEYS: [&str; 4] = ["omega", PHI, "c1", "c2"];

pub fn is_pso(entry: &AlgorithmEntry) -> bool {
    entry.algorithm.name == PSO.name
}

/// A PSO cell, as the bounds see it.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub cell: usize,
    pub setting: Setting,
    /// In the order of [`Bound::ALL`].
    pub inside: [bool; 7],
    pub runs: u64,
    pub successes: u64,
    pub diverged: u64,
}

impl Point {
    pub fn is_inside(&self, bound: Bound) -> bool {
        self.inside[bound as usize]
    }
}

/// Every PSO cell that has runs.
pub fn points(analysis: &Analysis, control: &Control) -> Result<Vec<Point>> {
    let plan = &analysis.plan;
    let blocks =
        plan.blocks.iter().filter(|block| is_pso(&plan.experiment.algorithms[block.algorithm]));
    let cells =
        blocks.flat_map(|block| block.cells.clone()).filter(|&id| analysis.cells[id].runs > 0);
    let cells = cells.filter_map(|id| Some((id, plan.cell(id).particle()?))).collect_vec();
    // The almost-sure bound is a simulation, so each setting is asked about once.
    let distinct = cells
        .iter()
        .map(|&(_, setting)| setting)
        .unique_by(|setting| setting.to_bits())
        .collect_vec();
    let answer = |setting: Setting| {
        control
            .check()
            .map(|()| (setting.to_bits(), Bound::ALL.map(|bound| bound.contains(setting))))
    };
    let answers: HashMap<_, _> = distinct.into_par_iter().map(answer).collect::<Result<_>>()?;
    let point = |(cell, setting): (usize, Setting)| {
        let summary = &analysis.cells[cell];
        let (runs, successes, diverged) =
            (summary.runs, summary.successes(), summary.count(Outcome::Diverged));
        Point { cell, setting, inside: answers[&setting.to_bits()], runs, successes, diverged }
    };
    Ok(cells.into_iter().map(point).collect())
}

/// The cells on one side of a bound.
#[derive(Clone, Copy, Debug, Default)]
pub struct Side {
    pub cells: u64,
    runs: u64,
    successes: u64,
    diverged: u64,
}

impl Side {
    pub fn success_rate(self) -> f64 {
        self.successes as f64 / self.runs as f64
    }

    pub fn diverged_rate(self) -> f64 {
        self.diverged as f64 / self.runs as f64
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub inside: Side,
    pub outside: Side,
}

impl Score {
    pub fn of(bound: Bound, points: &[Point]) -> Self {
        let mut score = Self::default();
        for point in points {
            let side = if point.is_inside(bound) { &mut score.inside } else { &mut score.outside };
            side.cells += 1;
            side.runs += point.runs;
            side.successes += point.successes;
            side.diverged += point.diverged;
        }
        score
    }

    /// Matthews' correlation of "inside" with "did not diverge", over runs.
    pub fn mcc(self) -> f64 {
        matthews(
            [self.outside, self.inside]
                .map(|side| [side.diverged as f64, (side.runs - side.diverged) as f64]),
        )
    }
}

/// Groups points by a key of their cells, in the order in which the keys first appear.
pub fn group_by<K: std::hash::Hash + Eq>(
    analysis: &Analysis,
    points: &[Point],
    key: impl Fn(&Cell<'_>) -> K,
) -> Vec<Vec<Point>> {
    let groups =
        points.iter().copied().into_group_map_by(|point| key(&analysis.plan.cell(point.cell)));
    groups.into_values().sorted_by_key(|group| group[0].cell).collect()
}

/// What sets a PSO apart from the default, ω and the pulls aside: "topology = ring", or nothing.
pub fn variant(cell: &Cell<'_>) -> String {
    let options = cell.setting.iter().filter(|(parameter, value)| {
        !PARTICLE_KEYS.contains(&parameter.key) && parameter.default != *value
    });
    options.map(|(parameter, value)| format!("{} = {value}", parameter.key)).join(", ")
}

/// The rows of `bounds.csv`: one for each bound and map.
pub fn rows<'a>(analysis: &'a Analysis, points: &[Point]) -> impl Iterator<Item = Row> + use<'a> {
    let swept = analysis
        .plan
        .experiment
        .algorithms
        .iter()
        .filter(|entry| is_pso(entry))
        .flat_map(AlgorithmEntry::swept);
    let keys = swept
        .map(|&(key, _)| key)
        .filter(|key| !PARTICLE_KEYS.contains(key))
        .unique()
        .collect_vec();
    let maps = group_by(analysis, points, |cell| (cell.block.cells.start, variant(cell)));
    maps.into_iter().flat_map(move |map| {
        let cell = analysis.plan.cell(map[0].cell);
        Bound::ALL.map(|bound| {
            let score @ Score { inside, outside } = Score::of(bound, &map);
            let mut row = row![
                "bound" => bound.name(),
                "algorithm" => &cell.entry.label,
                "landscape" => &cell.problem.label,
                "dims" => cell.problem.dims,
            ];
            row.extend(keys.iter().map(|&key| (key.into(), cell.value(key).into())));
            row.extend(row![
                "cells_inside" => inside.cells,
                "cells_outside" => outside.cells,
                "success_inside" => inside.success_rate(),
                "success_outside" => outside.success_rate(),
                "diverged_inside" => inside.diverged_rate(),
                "diverged_outside" => outside.diverged_rate(),
                "mcc" => score.mcc(),
            ]);
            row
        })
    })
}
