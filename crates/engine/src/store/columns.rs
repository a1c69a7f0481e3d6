//! Runs as named columns: those of `runs.parquet`, of parts, and of Python's frames.

use std::borrow::Cow;

use swarm_core::Fate;

use super::{Evidence, Found, Hit, Minimum, Nested, Run, Selection};
use crate::experiment::{Experiment, ProblemKind};

#[derive(Clone, Copy)]
pub struct Column {
    pub name: &'static str,
    pub values: Getter,
}

/// The type of a column, and how to get it from a run.
#[derive(Clone, Copy)]
pub enum Getter {
    Int32(fn(&Run) -> i32),
    Int64(fn(&Run) -> i64),
    OptionalInt64(fn(&Run) -> Option<u64>),
    Real(fn(&Run) -> f64),
    OptionalReal(fn(&Run) -> Option<f64>),
    /// One of a few words.
    Word(fn(&Run) -> &'static str),
    OptionalWord(fn(&Run) -> Option<&'static str>),
    OptionalText(fn(&Run) -> Option<Cow<'_, str>>),
    Reals(fn(&Run) -> &[f64]),
    Counts(fn(&Run) -> &[u64]),
}

/// The columns of an experiment's runs.
pub fn columns(experiment: &Experiment) -> Vec<Column> {
    use Getter::*;
    let mut columns = vec![
        ("cell", Int32(|run| run.cell as i32)),
        ("run", Int32(|run| run.run as i32)),
        ("outcome", Word(Run::outcome_name)),
        ("iterations", Int64(|run| run.iterations as i64)),
        ("evaluations", Int64(|run| run.evaluations as i64)),
        ("goal_iteration", OptionalInt64(|run| Some(run.minimum()?.goal?.iteration))),
        ("best", Real(best)),
    ];
    if experiment.curves {
        columns.push(("best_curve", Reals(best_curve)));
        columns.push(("spread_curve", Reals(|run| run.minimum().map_or(&[], |m| &m.spread_curve))));
    }
    columns.extend(match experiment.kind {
        ProblemKind::Landscape => [
            ("goal_evaluations", OptionalInt64(|run| Some(run.minimum()?.goal?.evaluations))),
            ("fate", OptionalWord(|run| Some(run.minimum()?.fate?.name()))),
            ("outside", OptionalInt64(|run| run.minimum()?.outside)),
        ],
        ProblemKind::Dataset => [
            ("mask", OptionalText(|run| Some(run.selection()?.mask.as_str().into()))),
            ("nested_accuracy", OptionalReal(|run| Some(nested(run)?.accuracy()))),
            ("nested", OptionalText(|run| Some(serde_json::to_string(nested(run)?).ok()?.into()))),
        ],
    });
    columns.push(("population", Int64(|run| run.population as i64)));
    if experiment.kind == ProblemKind::Dataset {
        columns.push(("evidence", OptionalText(evidence)));
    }
    let mut landscapes = experiment.problems.iter().filter_map(|problem| problem.landscape());
    if landscapes.clone().any(|entry| entry.function.is_supplied()) {
        columns.push(("samples", Reals(|run| run.minimum().map_or(&[], |m| &m.samples))));
    }
    if landscapes.any(|entry| entry.function.bbob().is_some()) {
        columns.push(("target_evaluations", Counts(|run| run.minimum().map_or(&[], |m| &m.hits))));
    }
    columns.into_iter().map(|(name, values)| Column { name, values }).collect()
}

fn best(run: &Run) -> f64 {
    match &run.found {
        Found::Minimum(minimum) => minimum.best,
        Found::Selection(selection) => selection.accuracy,
    }
}

fn best_curve(run: &Run) -> &[f64] {
    match &run.found {
        Found::Minimum(minimum) => &minimum.best_curve,
        Found::Selection(selection) => &selection.accuracy_curve,
    }
}

fn evidence(run: &Run) -> Option<Cow<'_, str>> {
    let evidence = Some(&run.selection()?.evidence).filter(|evidence| !evidence.is_empty())?;
    Some(serde_json::to_string(evidence).ok()?.into())
}

fn nested(run: &Run) -> Option<&Nested> {
    run.selection()?.nested.as_deref()
}

/// A row as it is read. Any column that a file lacks keeps its default.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub cell: u32,
    pub run: u32,
    pub fate: Option<Fate>,
    pub iterations: u64,
    pub evaluations: u64,
    pub population: u64,
    pub goal_iteration: Option<u64>,
    pub goal_evaluations: Option<u64>,
    pub outside: Option<u64>,
    pub hits: Box<[u64]>,
    pub best: f64,
    pub best_curve: Vec<f64>,
    pub spread_curve: Vec<f64>,
    pub samples: Box<[f64]>,
    /// None on a landscape.
    pub mask: Option<String>,
    pub evidence: Vec<Evidence>,
    pub nested: Option<Box<Nested>>,
}

impl From<Row> for Run {
    #[inline]
    fn from(row: Row) -> Self {
        let goal = row.goal_iteration.zip(row.goal_evaluations);
        let found = match row.mask {
            None => Found::Minimum(Minimum {
                best: row.best,
                goal: goal.map(|(iteration, evaluations)| Hit { iteration, evaluations }),
                fate: row.fate,
                outside: row.outside,
                hits: row.hits,
                best_curve: row.best_curve,
                spread_curve: row.spread_curve,
                samples: row.samples,
            }),
            Some(mask) => Found::Selection(Selection {
                accuracy: row.best,
                mask,
                accuracy_curve: row.best_curve,
                evidence: row.evidence,
                nested: row.nested,
            }),
        };
        let Row { cell, run, iterations, evaluations, population, .. } = row;
        Self { cell, run, iterations, evaluations, population, found }
    }
}
