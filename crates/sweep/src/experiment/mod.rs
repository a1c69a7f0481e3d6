//! Experiment files: reading, checking and writing them.

mod algorithm;
mod dataset;
mod landscape;
mod node;
mod overrides;
mod published;
mod source;
mod values;
mod write;

use itertools::Itertools;
use lanes::Seed;
use swarm_core::{ON_MASKS, ON_POINTS};

pub use self::algorithm::{AlgorithmEntry, PHI, has_phi};
pub use self::dataset::{DatasetEntry, Scoring};
pub use self::landscape::{Function, LandscapeEntry};
use self::node::{Fields, Node};
pub use self::published::{Published, PublishedRow};
pub use self::source::{STUDIES, Source, Study};
pub use self::values::Values;
use crate::Result;

pub const MAX_RUNS: u64 = 10_000_000;
pub const MAX_ITERATIONS: u64 = 1_000_000_000;
pub const MAX_DIMS: usize = 100_000;
pub const MAX_CELLS: usize = 1_000_000;
/// Of each kind.
const MAX_ENTRIES: usize = 1000;

const TOP_KEYS: &[&str] = &["seed", "runs", "iterations", "evaluations", "stop_at_goal", "curves"];
const TABLES: &[&str] = &["algorithm", "landscape", "dataset", "published"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    Iterations(u64),
    /// The initial population counts, and the rest is rounded down to whole iterations.
    Evaluations(u64),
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
}

/// A checked experiment, with its defaults filled in.
#[derive(Clone, Debug)]
pub struct Experiment {
    pub name: String,
    pub seed: u64,
    /// In each cell.
    pub runs: u32,
    pub budget: Budget,
    pub stop_at_goal: bool,
    pub curves: bool,
    pub algorithms: Vec<AlgorithmEntry>,
    /// All landscapes, or all data sets.
    pub problems: Vec<ProblemEntry>,
    pub published: Vec<Published>,
}

impl Experiment {
    pub fn read(source: &Source) -> Result<Self> {
        let mut document = Node::parse(&source.title, &source.text, source.numbered)?;
        for assignment in &source.overrides {
            overrides::apply(&mut document, assignment)?;
        }
        let fields = document.fields("an experiment")?.allow(&[TOP_KEYS, TABLES].concat())?;
        let seed = fields.read("seed", |node| node.whole(0..=u64::MAX))?.unwrap_or(1);
        let runs = fields.read("runs", |node| node.whole(1..=MAX_RUNS))?.unwrap_or(25) as u32;
        let problems = read_problems(fields, source)?;
        let of_datasets = matches!(problems[0], ProblemEntry::Dataset(_));
        if let Some(node) = fields.get("stop_at_goal").filter(|_| of_datasets) {
            return Err(node.error("a data set has no goal; remove the key"));
        }

        let problem_labels = problems.iter().map(ProblemEntry::label).collect_vec();
        let choices = if of_datasets { ON_MASKS } else { ON_POINTS };
        let nodes = entries(fields, "algorithm")?;
        if nodes.is_empty() {
            return Err(fields.origin.error(format!(
                "there is no algorithm; add [[algorithm]] with name = {:?}",
                choices[0].name
            )));
        }
        let read = |node| AlgorithmEntry::read(node, choices, &problem_labels, Seed(seed));
        let algorithms: Vec<_> = nodes.iter().map(read).try_collect()?;
        let labels = algorithms.iter().map(|entry| entry.label.as_str()).collect_vec();
        refuse_twins(nodes, &labels)?;

        let read = |node| Published::read(node, &labels, &problem_labels, of_datasets);
        Ok(Self {
            name: source.name.clone(),
            seed,
            runs,
            budget: read_budget(fields, if of_datasets { 100 } else { 4000 })?,
            stop_at_goal: fields.read("stop_at_goal", Node::flag)?.unwrap_or(!of_datasets),
            curves: fields.read("curves", Node::flag)?.unwrap_or(of_datasets),
            published: entries(fields, "published")?.iter().map(read).try_collect()?,
            algorithms,
            problems,
        })
    }

    pub fn selects_features(&self) -> bool {
        matches!(self.problems[0], ProblemEntry::Dataset(_))
    }

    /// "landscape" or "dataset", as files and columns say.
    pub fn problem_key(&self) -> &'static str {
        if self.selects_features() { "dataset" } else { "landscape" }
    }
}

fn entries<'a>(fields: Fields<'a>, key: &str) -> Result<&'a [Node]> {
    match fields.get(key).map_or(&[][..], Node::items) {
        entries if entries.len() > MAX_ENTRIES => Err(entries[MAX_ENTRIES]
            .origin
            .error(format!("the limit is {MAX_ENTRIES} [[{key}]] entries; split the experiment"))),
        entries => Ok(entries),
    }
}

fn read_problems(fields: Fields<'_>, source: &Source) -> Result<Vec<ProblemEntry>> {
    let (nodes, problems): (_, Result<Vec<_>>) = match (entries(fields, "landscape")?, entries(fields, "dataset")?) {
        ([], []) => return Err(fields.origin.error("there is no problem to solve; add [[landscape]] with name = \"sphere\", or a [[dataset]]")),
        (nodes, []) => (nodes, nodes.iter().map(|node| LandscapeEntry::read(node).map(ProblemEntry::Landscape)).collect()),
        ([], nodes) => (nodes, nodes.iter().map(|node| DatasetEntry::read(node, source).map(ProblemEntry::Dataset)).collect()),
        (_, [first, ..]) => return Err(first.origin.error("an experiment holds landscapes or data sets, not both; split it in two")),
    };
    let problems = problems?;
    refuse_twins(nodes, &problems.iter().map(ProblemEntry::label).collect_vec())?;
    Ok(problems)
}

fn refuse_twins(nodes: &[Node], labels: &[&str]) -> Result<()> {
    match (1..labels.len())
        .find(|&at| labels[..at].iter().any(|earlier| earlier.eq_ignore_ascii_case(labels[at])))
    {
        Some(at) => Err(nodes[at].origin.error(format!(
            "two [[{}]] entries are called {:?}; tell them apart with label = \"…\"",
            nodes[at].key, labels[at]
        ))),
        None => Ok(()),
    }
}

fn read_budget(fields: Fields<'_>, default_iterations: u64) -> Result<Budget> {
    match (fields.get("iterations"), fields.get("evaluations")) {
        (Some(_), Some(node)) => {
            Err(node.origin.error("`evaluations` is a budget in place of `iterations`; keep one"))
        }
        (None, Some(node)) => node.whole(1..=MAX_ITERATIONS).map(Budget::Evaluations),
        (Some(node), None) => node.whole(0..=MAX_ITERATIONS).map(Budget::Iterations),
        (None, None) => Ok(Budget::Iterations(default_iterations)),
    }
}
