//! Lays a sweep's cells out on axes: a line, a plane or a scatter, and panels for what is left.

use std::collections::HashMap;

use itertools::Itertools;
use swarm_core::Value;

use super::bounds::PARTICLE_KEYS;
use crate::experiment::{AlgorithmEntry, ProblemEntry, Values};
use crate::plan::{Cell, Plan};

const FEW_COUNTS: usize = 12;

/// A swept parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    pub key: &'static str,
    /// Empty if the values are drawn.
    pub values: Vec<Value>,
    /// Whether the values are laid out side by side, each with its name, and not along a scale.
    pub is_categorical: bool,
}

impl Factor {
    fn new(key: &'static str, values: Vec<Value>) -> Self {
        Self { key, is_categorical: values.iter().any(|value| value.number().is_none()), values }
    }

    /// The values, if they are listed and lie along a scale.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.values
            .iter()
            .map(|value| value.number())
            .collect::<Option<Vec<_>>>()
            .filter(|all| !all.is_empty() && !self.is_categorical)
    }

    pub fn is_drawn(&self) -> bool {
        self.values.is_empty()
    }

    /// Where each value lies on an axis: at itself, or at its position among categories.
    pub fn coordinates(&self) -> Vec<f64> {
        self.numbers().unwrap_or_else(|| (0..self.values.len()).map(|at| at as f64).collect())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub cell: usize,
    /// The position among each axis's values, or 0 if they are drawn.
    pub index: [usize; 2],
    pub at: [f64; 2],
}

/// The cells of one panel.
#[derive(Clone, Debug)]
pub struct Facet {
    pub title: String,
    pub cells: Vec<Placed>,
}

/// A sweep on one problem entry.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub problem: usize,
    /// One or two.
    pub axes: Vec<Factor>,
    pub facets: Vec<Facet>,
    /// Whether more parameters are drawn than the axes show.
    pub has_hidden_draws: bool,
}

/// An algorithm entry, or several that differ only in the ranges that they draw from.
#[derive(Clone, Debug)]
pub struct Sweep {
    pub label: String,
    pub sheets: Vec<Sheet>,
}

pub fn sweeps(plan: &Plan) -> Vec<Sweep> {
    let entries = &plan.experiment.algorithms;
    let pooled = |a: &AlgorithmEntry, b: &AlgorithmEntry| {
        let alike = |(a, b): (&(&str, Values), &(&str, Values))| {
            a == b || (a.0 == b.0 && a.1.listed().is_empty() && b.1.listed().is_empty())
        };
        a.samples.is_some()
            && a.algorithm.name == b.algorithm.name
            && a.parameters.iter().zip(&b.parameters).all(alike)
    };
    let first_alike = |&at: &usize| {
        entries[..at].iter().position(|earlier| pooled(earlier, &entries[at])).unwrap_or(at)
    };
    let groups = (0..entries.len()).into_group_map_by(first_alike).into_values().sorted();
    let sweep = |group: Vec<usize>| {
        let first = &entries[group[0]];
        let label = if group.len() == 1 {
            first.label.clone()
        } else {
            format!("{} draws", first.algorithm.name)
        };
        Sweep {
            label,
            sheets: (0..plan.experiment.problems.len())
                .flat_map(|problem| sheets(plan, &group, problem))
                .collect(),
        }
    };
    groups.map(sweep).filter(|sweep| !sweep.sheets.is_empty()).collect()
}

fn sheets(plan: &Plan, entries: &[usize], problem: usize) -> Vec<Sheet> {
    let swept = plan.experiment.algorithms[entries[0]].swept();
    let mut factors =
        swept.map(|(key, values)| Factor::new(key, values.listed().to_vec())).collect_vec();
    if let ProblemEntry::Landscape(landscape) = &plan.experiment.problems[problem]
        && landscape.dims.len() > 1
    {
        factors.push(Factor::new(
            "dims",
            landscape.dims.iter().map(|&dims| Value::Number(dims as f64)).collect(),
        ));
    }
    let axes = choose_axes(&factors);
    // Each further drawn parameter gets a scatter of its own against the first.
    let further = factors.iter().filter(|factor| factor.is_drawn() && !axes.contains(factor));
    let further = further.map(|factor| vec![axes[0].clone(), factor.clone()]).collect_vec();
    [axes]
        .into_iter()
        .chain(further)
        .filter_map(|axes| sheet(plan, entries, problem, &factors, axes))
        .collect()
}

fn sheet(
    plan: &Plan,
    entries: &[usize],
    problem: usize,
    factors: &[Factor],
    mut axes: Vec<Factor>,
) -> Option<Sheet> {
    let others = factors.iter().filter(|factor| !axes.contains(factor));
    let (drawn, factors): (Vec<_>, Vec<_>) = others.partition(|factor| factor.is_drawn());
    // On a scale, a heatmap of a few counts would seem to cover the counts between them.
    if let [_, _] = axes[..] {
        axes.iter_mut().for_each(|axis| {
            axis.is_categorical |=
                ["dims", "particles"].contains(&axis.key) && axis.values.len() <= FEW_COUNTS
        });
    }

    let key = |value: Value| match value {
        Value::Number(number) => (number.to_bits(), ""),
        Value::Word(word) => (0, word),
    };
    let lookup = |axis: &Factor| -> HashMap<_, _> {
        axis.values
            .iter()
            .copied()
            .map(key)
            .zip(axis.coordinates().into_iter().enumerate())
            .collect()
    };
    let lookups = axes.iter().map(lookup).collect_vec();
    let place = |cell: &Cell<'_>| {
        let mut placed = Placed { cell: cell.id, index: [0; 2], at: [0.0; 2] };
        for (side, (axis, lookup)) in axes.iter().zip(&lookups).enumerate() {
            let value = cell.value(axis.key)?;
            (placed.index[side], placed.at[side]) =
                lookup.get(&key(value)).copied().or_else(|| Some((0, value.number()?)))?;
        }
        let title = factors
            .iter()
            .filter_map(|factor| Some(format!("{} = {}", factor.key, cell.value(factor.key)?)))
            .join(", ");
        Some((title, placed))
    };
    let blocks = plan.blocks.iter().filter(|block| {
        entries.contains(&block.algorithm) && plan.problems[block.problem].entry == problem
    });
    let cells = blocks.flat_map(|block| block.cells.clone()).filter(|_| !axes.is_empty());
    let facets = cells.filter_map(|id| place(&plan.cell(id))).into_group_map();
    let facets = facets
        .into_iter()
        .map(|(title, cells)| Facet { title, cells })
        .sorted_by_key(|facet| facet.cells[0].cell)
        .collect_vec();
    (!facets.is_empty()).then_some(Sheet {
        problem,
        axes,
        facets,
        has_hidden_draws: !drawn.is_empty(),
    })
}

/// Drawn parameters if there are any, or else the two with the most values, ω and the pulls first.
fn choose_axes(factors: &[Factor]) -> Vec<Factor> {
    let any_drawn = factors.iter().any(Factor::is_drawn);
    let claim = |factor: &Factor| {
        (PARTICLE_KEYS.contains(&factor.key), factor.numbers().is_some(), factor.values.len())
    };
    let candidates =
        factors.iter().enumerate().filter(|(_, factor)| factor.is_drawn() == any_drawn);
    let chosen = candidates.sorted_by_key(|(_, factor)| std::cmp::Reverse(claim(factor))).take(2);
    let in_order = chosen.sorted_by_key(|(at, factor)| (!PARTICLE_KEYS.contains(&factor.key), *at));
    in_order.map(|(_, factor)| factor.clone()).collect()
}

/// A plane of ω and the pulls, in which the bounds can be drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub keys: [&'static str; 2],
    /// With 0 for whatever the axes set.
    rest: stability::Setting,
}

impl Plane {
    /// None unless the facet is a PSO's, and the plane's two axes are all that moves ω or a pull.
    pub fn of(plan: &Plan, sheet: &Sheet, facet: &Facet) -> Option<Self> {
        let cell = plan.cell(facet.cells[0].cell);
        let keys = sheet.axes.iter().map(|axis| axis.key).collect_array()?;
        let fixed = |(key, values): &(&str, Values)| {
            keys.contains(key) || !PARTICLE_KEYS.contains(key) || !values.listed().is_empty()
        };
        let fits = super::bounds::is_pso(cell.entry)
            && keys.iter().all(|key| PARTICLE_KEYS.contains(key))
            && cell.entry.swept().all(fixed);
        let plane = Self { keys, rest: cell.particle().filter(|_| fits)? };
        Some(Self { rest: plane.setting([0.0; 2]), ..plane })
    }

    pub fn setting(self, at: [f64; 2]) -> stability::Setting {
        let mut setting = self.rest;
        for (key, value) in self.keys.into_iter().zip(at) {
            match key {
                "omega" => setting.omega = value,
                "c1" => setting.c1 = value,
                "c2" => setting.c2 = value,
                _ => (setting.c1, setting.c2) = (value, value),
            }
        }
        setting
    }
}
