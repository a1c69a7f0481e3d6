//! Lays a sweep's cells out on axes: a line, a plane or a scatter, and panels for what is left.

use std::collections::HashMap;

use chart::Axis;
use engine::experiment::{AlgorithmEntry, Values};
use engine::plan::{Cell, Plan};
use itertools::Itertools;
use swarm_core::{Algorithm, Kind, Value};

use super::scale_of;

/// On a scale, a heatmap of no more counts than this would seem to cover the counts between them.
const FEW_COUNTS: usize = 12;

/// With more pairs of an entry and a landscape, those that vary only in `dims` share figures.
const FEW_LINES: usize = 6;

/// A swept parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    pub key: &'static str,
    label: &'static str,
    /// Empty if the values are drawn.
    pub values: Vec<Value>,
    /// Whether the values are laid out side by side, each with its name, and not along a scale.
    is_categorical: bool,
    is_count: bool,
    bears_on_stability: bool,
}

impl Factor {
    pub fn of(algorithm: &Algorithm, key: &'static str, values: &Values) -> Self {
        let parameter = algorithm.parameter(key);
        Self {
            key,
            label: parameter.map_or(key, |parameter| parameter.label),
            values: values.listed().into(),
            is_categorical: values.listed().iter().any(|value| value.number().is_none()),
            is_count: parameter
                .is_some_and(|parameter| matches!(parameter.kind, Kind::Count { .. })),
            bears_on_stability: algorithm.bears_on_stability(key),
        }
    }

    fn dims(dims: &[usize]) -> Self {
        Self {
            key: "dims",
            label: "dimensions",
            values: dims.iter().map(|&dims| Value::Number(dims as f64)).collect(),
            is_categorical: false,
            is_count: true,
            bears_on_stability: false,
        }
    }

    /// `shift` or `rotate`, with both its values. It is never an axis.
    fn flag(key: &'static str) -> Self {
        let values = ["false", "true"].map(Value::Word).into();
        Self {
            key,
            label: key,
            values,
            is_categorical: true,
            is_count: false,
            bears_on_stability: false,
        }
    }

    pub fn is_drawn(&self) -> bool {
        self.values.is_empty()
    }

    /// Where each value lies on an axis: at itself, or at its position among categories.
    pub fn coordinates(&self) -> Vec<f64> {
        if self.is_categorical {
            (0..self.values.len()).map(|at| at as f64).collect()
        } else {
            self.values.iter().filter_map(|value| value.number()).collect()
        }
    }

    pub fn coordinate(&self, value: Value) -> Option<f64> {
        let position = || self.values.iter().position(|&own| own == value).map(|at| at as f64);
        if self.is_categorical { position() } else { value.number() }
    }

    pub fn axis(&self) -> Axis {
        if self.is_drawn() {
            Axis::linear(self.label)
        } else if self.is_categorical {
            Axis::categories(self.label, self.values.iter().map(ToString::to_string).collect())
        } else {
            scale_of(self.label, &self.coordinates())
        }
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
    /// The first of the entries.
    pub algorithm: usize,
    pub sheets: Vec<Sheet>,
}

pub fn sweeps(plan: &Plan) -> Vec<Sweep> {
    let entries = &plan.experiment.algorithms;
    let first_alike = |&at: &usize| {
        entries[..at].iter().position(|earlier| are_pooled(earlier, &entries[at])).unwrap_or(at)
    };
    let groups = (0..entries.len()).into_group_map_by(first_alike).into_values().sorted();
    let sweep = |group: Vec<usize>| {
        let first = &entries[group[0]];
        let problems = 0..plan.experiment.problems.len();
        Sweep {
            label: match group.len() {
                1 => first.label.clone(),
                _ => format!("{} draws", first.algorithm.name),
            },
            algorithm: group[0],
            sheets: problems.flat_map(|problem| sheets(plan, &group, problem)).collect(),
        }
    };
    groups.map(sweep).filter(|sweep| !sweep.sheets.is_empty()).collect()
}

fn are_pooled(a: &AlgorithmEntry, b: &AlgorithmEntry) -> bool {
    let mut pairs = a.parameters.iter().zip(&b.parameters);
    a.samples.is_some()
        && a.algorithm.name == b.algorithm.name
        && a.algorithm.family == b.algorithm.family
        && pairs.all(|((key, values), (other_key, others))| {
            key == other_key && (values == others || (values.is_drawn() && others.is_drawn()))
        })
}

fn sheets(plan: &Plan, entries: &[usize], problem: usize) -> Vec<Sheet> {
    let first = &plan.experiment.algorithms[entries[0]];
    let swept = first.swept().map(|(key, values)| Factor::of(&first.algorithm, key, values));
    let mut factors = swept.collect_vec();
    let landscape = plan.experiment.problems[problem].landscape();
    if let Some(landscape) = landscape
        && landscape.dims.len() > 1
        && (!factors.is_empty()
            || plan.experiment.algorithms.len() * plan.experiment.problems.len() <= FEW_LINES)
    {
        factors.push(Factor::dims(&landscape.dims));
    }
    if factors.is_empty() {
        return Vec::new();
    }
    let problems = plan.problems_of(problem);
    let mut cells = Vec::new();
    for blocks in entries.iter().map(|&entry| plan.blocks_of(entry)) {
        let later = &blocks[blocks.partition_point(|block| block.problem < problems.start)..];
        let own = later.iter().take_while(|block| block.problem < problems.end);
        cells.extend(own.flat_map(|block| block.cells.clone()));
    }
    if cells.is_empty() {
        return Vec::new();
    }
    let axes = choose_axes(&factors);
    if let Some(landscape) = landscape {
        let flags = [("shift", &landscape.shifts), ("rotate", &landscape.rotations)].into_iter();
        factors
            .extend(flags.filter(|(_, values)| values.len() > 1).map(|(key, _)| Factor::flag(key)));
    }
    // Each further drawn parameter gets a scatter of its own against the first.
    let further = factors.iter().filter(|factor| factor.is_drawn() && !axes.contains(factor));
    let mut views = vec![axes.clone()];
    views.extend(further.map(|factor| vec![axes[0].clone(), factor.clone()]));
    views.into_iter().map(|axes| sheet(plan, &cells, problem, &factors, axes)).collect()
}

fn sheet(
    plan: &Plan,
    cells: &[usize],
    problem: usize,
    factors: &[Factor],
    mut axes: Vec<Factor>,
) -> Sheet {
    let others = factors.iter().filter(|factor| !axes.contains(factor));
    let (drawn, listed): (Vec<_>, Vec<_>) = others.partition(|factor| factor.is_drawn());
    if axes.len() == 2 {
        for axis in &mut axes {
            // An edge needs a scale.
            axis.is_categorical |=
                axis.is_count && axis.values.len() <= FEW_COUNTS && !axis.bears_on_stability;
        }
    }
    let rulers = axes.iter().map(Ruler::of).collect_vec();
    let place = |cell: &Cell<'_>| {
        let mut placed = Placed { cell: cell.id, index: [0; 2], at: [0.0; 2] };
        for (side, (axis, ruler)) in axes.iter().zip(&rulers).enumerate() {
            (placed.index[side], placed.at[side]) = ruler.place(cell.value(axis.key)?)?;
        }
        let term = |factor: &&Factor| Some(format!("{} = {}", factor.key, cell.value(factor.key)?));
        Some((listed.iter().filter_map(term).join(", "), placed))
    };
    let facets = cells.iter().filter_map(|&id| place(&plan.cell(id))).into_group_map();
    let facets = facets.into_iter().map(|(title, cells)| Facet { title, cells });
    Sheet {
        problem,
        facets: facets.sorted_by_key(|facet| facet.cells[0].cell).collect(),
        axes,
        has_hidden_draws: !drawn.is_empty(),
    }
}

/// Finds where the values of an axis lie.
struct Ruler {
    positions: HashMap<Mark, usize>,
    coordinates: Vec<f64>,
}

#[derive(PartialEq, Eq, Hash)]
enum Mark {
    Bits(u64),
    Word(&'static str),
}

impl Ruler {
    fn mark(value: Value) -> Mark {
        match value {
            Value::Number(number) => Mark::Bits(number.to_bits()),
            Value::Word(word) => Mark::Word(word),
        }
    }

    fn of(axis: &Factor) -> Self {
        let marks = axis.values.iter().copied().map(Self::mark);
        Self { positions: marks.zip(0..).collect(), coordinates: axis.coordinates() }
    }

    /// The position among the listed values, or 0 for a drawn one, and the coordinate.
    fn place(&self, value: Value) -> Option<(usize, f64)> {
        match self.positions.get(&Self::mark(value)) {
            Some(&position) => Some((position, self.coordinates[position])),
            None => Some((0, value.number()?)),
        }
    }
}

/// Drawn parameters if there are any, or else the two with the most values. Those that the
/// stability model reads come first.
fn choose_axes(factors: &[Factor]) -> Vec<Factor> {
    let any_drawn = factors.iter().any(Factor::is_drawn);
    let mut chosen =
        factors.iter().positions(|factor| factor.is_drawn() == any_drawn).collect_vec();
    chosen.sort_by_key(|&at| {
        let factor = &factors[at];
        (!factor.bears_on_stability, factor.is_categorical, std::cmp::Reverse(factor.values.len()))
    });
    chosen.truncate(2);
    chosen.sort_by_key(|&at| (!factors[at].bears_on_stability, at));
    chosen.into_iter().map(|at| factors[at].clone()).collect()
}
