//! What the page says of a cell when it is pointed at.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Value, json};
use swarm_core::Outcome;

use crate::analyse::{Analysis, CellSummary};
use crate::text::{count, number, percent};

/// For `page.js`. Settings and outcomes recur from cell to cell, so each is stored once.
pub fn data(analysis: &Analysis) -> Value {
    let plan = &analysis.plan;
    let settings = (0..plan.experiment.algorithms.len()).map(|algorithm| {
        let first = plan.blocks.iter().find(|block| block.algorithm == algorithm);
        first
            .into_iter()
            .flat_map(|block| block.cells.clone())
            .map(|id| plan.cell(id).title())
            .collect_vec()
    });
    let blocks = plan.blocks.iter().map(|block| json!({"start": block.cells.start, "algorithm": block.algorithm, "problem": plan.problems[block.problem].title}));
    let mut known = HashMap::new();
    let mut intern = |text: String| {
        let next = known.len();
        *known.entry(text).or_insert(next)
    };
    let describe = if plan.experiment.selects_features() { of_selection } else { of_runs };
    let (outcomes, figures): (Vec<_>, Vec<_>) = analysis
        .cells
        .iter()
        .map(describe)
        .map(|(outcomes, figures)| (intern(outcomes), figures))
        .unzip();
    let texts = known.into_iter().sorted_by_key(|&(_, at)| at).map(|(text, _)| text).collect_vec();
    json!({"settings": settings.collect_vec(), "blocks": blocks.collect_vec(), "texts": texts, "outcomes": outcomes, "figures": figures})
}

fn of_runs(cell: &CellSummary) -> (String, String) {
    if cell.runs == 0 {
        return ("no runs yet".into(), String::new());
    }
    let [low, high] = cell.success_interval().map(percent);
    let failures = Outcome::ALL[1..].iter().filter(|&&outcome| cell.count(outcome) > 0);
    let outcomes = format!(
        "success {} ({} of {}; 95% interval {low} to {high})\n{}",
        percent(cell.share(Outcome::Success)),
        cell.successes(),
        cell.runs,
        failures.map(|&outcome| format!("{} {}", cell.count(outcome), outcome.name())).join(", "),
    );
    let speed = if cell.successes() > 0 {
        format!(", iterations {}, ERT {}", number(cell.mean_iterations), number(cell.ert()))
    } else {
        String::new()
    };
    (outcomes.trim_end().into(), format!("median best {}{speed}", number(cell.median_best())))
}

fn of_selection(cell: &CellSummary) -> (String, String) {
    let (accuracy, nested) = (percent(cell.mean_best), percent(cell.detail().nested_accuracy()));
    (
        count(cell.runs, "run"),
        format!(
            "search accuracy {accuracy}, nested {nested}, {} features",
            number(cell.detail().mean_features())
        ),
    )
}
