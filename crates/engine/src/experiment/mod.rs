//! Experiments: as they are given ([`Draft`]), checked ([`Experiment`]), and written out.

mod adaptive;
mod algorithm;
mod bound;
mod dataset;
mod draft;
mod function;
mod item;
mod kind;
mod landscape;
mod node;
mod overrides;
mod parse;
mod published;
mod race;
mod rule;
mod scoring;
mod source;
mod values;
mod write;

use std::sync::Arc;

use itertools::Itertools;
use lanes::Seed;
use stability::StatedBound;

pub use self::adaptive::Adaptive;
pub use self::algorithm::AlgorithmEntry;
use self::algorithm::Surroundings;
pub use self::dataset::{Data, DatasetEntry};
pub use self::draft::{DataPlace, Draft, Entry};
pub use self::function::{Function, SUITE};
pub use self::item::{Item, Node};
pub use self::kind::{Conventions, ProblemKind};
pub use self::landscape::{Form, LandscapeEntry};
use self::node::Fields;
pub use self::published::{Published, PublishedRow};
pub use self::scoring::{Method, Score, Scoring};
pub use self::source::{Description, Source};
pub use self::values::Values;
pub use self::write::Term;
use crate::{Error, Registry, Result};

pub const MAX_RUNS: u64 = 10_000_000;
pub const MAX_ITERATIONS: u64 = 1_000_000_000;
pub const MAX_DIMS: usize = 100_000;
pub const MAX_CELLS: usize = 1_000_000;
const MAX_CELLS_WITH_CURVES: usize = 100_000;
/// Of each kind.
const MAX_ENTRIES: usize = 1000;

const TOP_KEYS: &[&str] = &[
    "seed",
    "run_seed",
    "runs",
    "iterations",
    "evaluations",
    "evaluations_per_dim",
    "stop_at_goal",
    "watch_fate",
    "curves",
    "adaptive",
    "precision",
];
/// An experiment has one of these.
pub(crate) const BUDGETS: [&str; 3] = ["iterations", "evaluations", "evaluations_per_dim"];
const TABLES: &[&str] = &["algorithm", "landscape", "dataset", "bound", "published"];
/// The columns that share a table with parameters' own.
const COLUMNS: &str = "cell dims goal shift rotate successes success_rate success_low \
    success_high mean_iterations sd_iterations ert median_best mean_best sd_best diverged \
    collapsed roaming fate_diverged fate_bounded fate_unknown outside_share order1_radius \
    order2_radius lyapunov_exponent mean_rank standing";

/// Whether a word means something else where an algorithm's parameter could stand.
pub(crate) fn is_reserved(key: &str) -> bool {
    [TOP_KEYS, TABLES, algorithm::OWN_KEYS].concat().contains(&key)
        || COLUMNS.split(' ').contains(&key)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    Iterations(u64),
    /// The initial population counts, and an iteration that would pass it is not made.
    Evaluations(u64),
    EvaluationsPerDim(u64),
}

#[derive(Clone, Debug)]
pub enum ProblemEntry {
    Landscape(LandscapeEntry),
    Dataset(DatasetEntry),
}

impl ProblemEntry {
    pub fn label(&self) -> &str {
        match self {
            Self::Landscape(entry) => &entry.label,
            Self::Dataset(entry) => &entry.label,
        }
    }

    pub fn landscape(&self) -> Option<&LandscapeEntry> {
        match self {
            Self::Landscape(entry) => Some(entry),
            Self::Dataset(_) => None,
        }
    }

    /// How many problems it stands for.
    fn count(&self) -> usize {
        self.landscape().map_or(1, |entry| entry.forms().count())
    }
}

/// A checked experiment, with its defaults filled in.
#[derive(Clone, Debug)]
pub struct Experiment {
    pub name: String,
    /// Seeds the problems and the drawn settings.
    pub seed: u64,
    pub run_seed: u64,
    /// In each cell, or the most in any.
    pub runs: u32,
    pub adaptive: Adaptive,
    pub budget: Budget,
    pub stop_at_goal: bool,
    /// Whether a run that stops at the goal goes on unrecorded, so that its fate is known.
    pub watch_fate: bool,
    pub curves: bool,
    pub algorithms: Vec<AlgorithmEntry>,
    /// That of every problem.
    pub kind: ProblemKind,
    pub problems: Vec<ProblemEntry>,
    /// They are also in the stability model of each entry that they apply to.
    pub bounds: Vec<Arc<StatedBound>>,
    pub published: Vec<Published>,
}

fn datasets(problems: &mut [ProblemEntry]) -> impl Iterator<Item = &mut DatasetEntry> {
    problems.iter_mut().filter_map(|problem| match problem {
        ProblemEntry::Dataset(entry) => Some(entry),
        ProblemEntry::Landscape(_) => None,
    })
}

impl Experiment {
    fn read(draft: &Draft, registry: &Registry) -> Result<Self> {
        let fields = draft.top().allow(&[TOP_KEYS, TABLES].concat())?;
        let seed = read_seed(fields)?;

        let kind = read_kind(fields)?;
        let conventions = kind.conventions();
        if !conventions.has_goal
            && let Some(node) = fields.get("stop_at_goal").or(fields.get("watch_fate"))
        {
            return Err(node.error(format!("a {} has no goal; remove the key", conventions.noun)));
        }
        let mut problems = read_problems(draft, kind, registry)?;
        let of_bbob = problems
            .iter()
            .filter_map(ProblemEntry::landscape)
            .filter(|entry| entry.function.bbob().is_some());
        let usual_runs = of_bbob.map(|entry| entry.instances.len() as u64).max().unwrap_or(25);
        let runs = fields.whole("runs", 1..=MAX_RUNS, usual_runs)? as u32;
        let curves = fields.flag("curves", conventions.curves)?;
        let budget = read_budget(fields, conventions.iterations)?;
        let surroundings =
            Surroundings { kind, registry, problems: &problems, seed: Seed(seed), budget };
        let mut algorithms = read_algorithms(fields, &surroundings, curves)?;
        if let (ProblemKind::Dataset, Some(node)) = (kind, fields.get("bound")) {
            return Err(
                node.blame("a [[bound]] is tested on landscapes; remove it, or the data sets")
            );
        }
        let bounds = bound::read_all(fields.items("bound"), &mut algorithms)?;

        let adaptive = Adaptive::read(fields, kind)?;
        if adaptive == Adaptive::Best {
            race::prepare(fields, &mut algorithms)?;
            datasets(&mut problems).for_each(DatasetEntry::search_by_default);
        }

        let algorithm_labels = algorithms.iter().map(|entry| entry.label.as_str()).collect_vec();
        let problem_labels = problems.iter().map(ProblemEntry::label).collect_vec();
        let read = |node| Published::read(node, &algorithm_labels, &problem_labels, kind);
        Ok(Self {
            name: draft.name.clone(),
            seed,
            run_seed: fields.whole("run_seed", 0..=u64::MAX, seed)?,
            runs,
            adaptive,
            budget,
            stop_at_goal: fields.flag("stop_at_goal", conventions.has_goal)?,
            // Fates have no bearing on a race, and watching would be most of its cost.
            watch_fate: fields.flag("watch_fate", false)? && adaptive != Adaptive::Best,
            curves,
            published: entries(fields, "published")?.iter().map(read).try_collect()?,
            algorithms,
            kind,
            problems,
            bounds,
        })
    }

    /// Every run's number is below this. A race's fresh runs follow its own.
    pub fn run_numbers(&self) -> u32 {
        if self.adaptive == Adaptive::Best { 2 * self.runs } else { self.runs }
    }

    /// Without those that a race adds, which come last.
    pub fn given_algorithms(&self) -> &[AlgorithmEntry] {
        &self.algorithms[..self.algorithms.partition_point(|entry| entry.defaults_of.is_none())]
    }

    /// See [`DatasetEntry::presume_released`].
    pub(crate) fn presume_released_scoring(&mut self) -> bool {
        let mut has_changed = false;
        for entry in datasets(&mut self.problems) {
            has_changed |= entry.presume_released();
        }
        has_changed
    }

    /// Whether every run is followed to the end of its budget, so that its fate is known.
    pub fn follows_every_run(&self) -> bool {
        self.watch_fate || !self.stop_at_goal
    }
}

/// One setting with a seed and a budget, for a problem that no entry describes.
pub(crate) struct Attempt {
    pub algorithm: AlgorithmEntry,
    pub seed: u64,
    pub budget: Budget,
}

impl Attempt {
    pub fn read(draft: &Draft, registry: &Registry, default_iterations: u64) -> Result<Self> {
        let fields = draft.top().allow(&[&["seed", "algorithm"], &BUDGETS[..]].concat())?;
        let seed = read_seed(fields)?;
        let budget = read_budget(fields, default_iterations)?;
        let mut algorithms = read_without_problems(fields, registry, budget)?;
        if algorithms.len() > 1 {
            return Err(fields.origin.error("give one algorithm").about("algorithm"));
        }
        Ok(Self { algorithm: algorithms.swap_remove(0), seed, budget })
    }
}

/// The algorithms of an experiment that may have no problems yet, with their bounds.
fn read_for_theory(draft: &Draft, registry: &Registry) -> Result<Vec<AlgorithmEntry>> {
    let fields = draft.top().allow(&[TOP_KEYS, TABLES].concat())?;
    if ProblemKind::ALL.iter().any(|kind| !fields.items(kind.conventions().key).is_empty()) {
        return Ok(Experiment::read(draft, registry)?.given_algorithms().to_vec());
    }
    let budget = read_budget(fields, ProblemKind::Landscape.conventions().iterations)?;
    let mut algorithms = read_without_problems(fields, registry, budget)?;
    bound::read_all(fields.items("bound"), &mut algorithms)?;
    Ok(algorithms)
}

fn read_without_problems(
    fields: Fields<'_>,
    registry: &Registry,
    budget: Budget,
) -> Result<Vec<AlgorithmEntry>> {
    let (kind, seed) = (ProblemKind::Landscape, Seed(read_seed(fields)?));
    read_algorithms(fields, &Surroundings { kind, registry, problems: &[], seed, budget }, false)
}

fn read_seed(fields: Fields<'_>) -> Result<u64> {
    fields.whole("seed", 0..=u64::MAX, 1)
}

fn entries<'a>(fields: Fields<'a>, key: &str) -> Result<&'a [Node]> {
    let entries = fields.items(key);
    entries.get(MAX_ENTRIES).map_or(Ok(entries), |excess| Err(too_many_entries(excess)))
}

fn too_many_entries(excess: &Node) -> Error {
    let key = &excess.key;
    excess.blame(format!("the limit is {MAX_ENTRIES} [[{key}]] entries; split the experiment"))
}

fn read_kind(fields: Fields<'_>) -> Result<ProblemKind> {
    match (fields.items("landscape"), fields.items("dataset")) {
        ([], []) => Err(fields.origin.error(
            "there is no problem to solve; add [[landscape]] with name = \"sphere\", or a \
             [[dataset]]",
        )),
        (_, []) => Ok(ProblemKind::Landscape),
        ([], _) => Ok(ProblemKind::Dataset),
        (_, [first, ..]) => {
            Err(first
                .blame("an experiment holds landscapes or data sets, not both; split it in two"))
        }
    }
}

fn read_problems(
    draft: &Draft,
    kind: ProblemKind,
    registry: &Registry,
) -> Result<Vec<ProblemEntry>> {
    let nodes = entries(draft.top(), kind.conventions().key)?;
    let (mut problems, mut sources) = (Vec::new(), Vec::new());
    for node in nodes {
        match kind {
            ProblemKind::Landscape => {
                problems.extend(
                    LandscapeEntry::read(node, registry)?.into_iter().map(ProblemEntry::Landscape),
                );
            }
            ProblemKind::Dataset => {
                problems.push(ProblemEntry::Dataset(DatasetEntry::read(node, &draft.data)?))
            }
        }
        sources.resize(problems.len(), node);
        if problems.len() > MAX_ENTRIES {
            return Err(too_many_entries(node));
        }
    }
    refuse_twins(sources, problems.iter().map(ProblemEntry::label))?;
    Ok(problems)
}

fn read_algorithms(
    fields: Fields<'_>,
    surroundings: &Surroundings<'_>,
    curves: bool,
) -> Result<Vec<AlgorithmEntry>> {
    let nodes = entries(fields, "algorithm")?;
    if nodes.is_empty() {
        let first = surroundings.registry.algorithms(surroundings.kind).next();
        let name = first.map_or("", |algorithm| &algorithm.name);
        let message = format!("there is no algorithm; add [[algorithm]] with name = {name:?}");
        return Err(fields.origin.error(message).about("algorithm"));
    }
    // Before any range is written out, so that a vast experiment is refused at once.
    let mut cells = 0_usize;
    for node in nodes {
        cells = cells.saturating_add(algorithm::least_cells(node, surroundings));
        limit_cells(cells, curves).map_err(|excess| node.blame(excess))?;
    }
    let read = |node| AlgorithmEntry::read(node, surroundings);
    let algorithms: Vec<_> = nodes.iter().map(read).try_collect()?;
    refuse_twins(nodes, algorithms.iter().map(|entry| entry.label.as_str()))?;
    Ok(algorithms)
}

pub(crate) fn limit_cells(cells: usize, curves: bool) -> Result<(), String> {
    let most = if curves { MAX_CELLS_WITH_CURVES } else { MAX_CELLS };
    if cells <= most {
        return Ok(());
    }
    Err(format!(
        "the experiment passes the limit of {}{}; use fewer steps, samples or values",
        crate::text::count(most, "cell"),
        if curves { " with `curves`" } else { "" }
    ))
}

fn refuse_twins<'a>(
    nodes: impl IntoIterator<Item = &'a Node>,
    labels: impl Iterator<Item = &'a str>,
) -> Result<()> {
    let mut twins =
        nodes.into_iter().zip(labels).duplicates_by(|(_, label)| label.to_ascii_lowercase());
    match twins.next() {
        Some((node, label)) => Err(node.blame(format!(
            "two [[{}]] entries are called {label:?}; tell them apart with label = \"…\"",
            node.key
        ))),
        None => Ok(()),
    }
}

fn read_budget(fields: Fields<'_>, default_iterations: u64) -> Result<Budget> {
    let mut given = BUDGETS.iter().filter_map(|key| fields.get(key));
    let Some(node) = given.next() else { return Ok(Budget::Iterations(default_iterations)) };
    if let Some(second) = given.next() {
        let message = format!("`{}` is a budget in place of `{}`; keep one", second.key, node.key);
        return Err(second.blame(message));
    }
    match node.key.as_str() {
        "iterations" => node.whole(0..=MAX_ITERATIONS).map(Budget::Iterations),
        "evaluations" => node.whole(1..=MAX_ITERATIONS).map(Budget::Evaluations),
        _ => node.whole(1..=MAX_ITERATIONS).map(Budget::EvaluationsPerDim),
    }
}
