//! Which setting to use, for a reader who came for that and not for the theory.

use analysis::Analysis;
use engine::experiment::ProblemKind;
use engine::text::{count, grouped};
use itertools::Itertools;

use crate::document::{Block, Document};

const MOST_ENTRIES: usize = 12;
const ADVICE: &str = "Take this as a place to start. The best of many settings is also lucky, and \
    another function or budget may favour another; `sweep tune` finds one for your own problems, \
    and confirms it on fresh runs beside the defaults. To be stable is not to be good: a swarm that \
    settles at once finds little.";

pub fn add(document: &mut Document, analysis: &Analysis) {
    let experiment = &analysis.plan.experiment;
    if experiment.kind != ProblemKind::Landscape {
        return;
    }
    let bests = (0..experiment.algorithms.len()).map(|algorithm| analysis.best_setting(algorithm));
    let bests = bests.filter(|cells| !cells.is_empty()).take(MOST_ENTRIES);
    let items = bests.map(|cells| sentence(analysis, &cells)).collect_vec();
    if !items.is_empty() {
        let heading = Block::Heading("In practice".into());
        document.body.extend([heading, Block::List(items), Block::Text(ADVICE.into())]);
    }
}

fn sentence(analysis: &Analysis, cells: &[usize]) -> String {
    let first = analysis.plan.cell(cells[0]);
    let summaries = cells.iter().map(|&id| &analysis.cells[id]);
    let runs: u64 = summaries.clone().map(|cell| cell.runs).sum();
    let successes: u64 = summaries.map(|cell| cell.successes()).sum();
    let place = match cells.len() {
        1 => format!("did best on {}", first.problem.title),
        problems => format!("has the best mean rank over the {}", count(problems, "problem")),
    };
    format!(
        "Of the {} of {}, {} {place}. It reached the goal in {} of {}.",
        count(first.block.cells.len(), "setting"),
        first.entry.label,
        first.swept(),
        grouped(successes),
        count(runs, "run")
    )
}
