//! The data behind the page's tooltips.

use std::collections::HashMap;

use analysis::Analysis;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use crate::presentation::{self, Tooltip};

/// For `page.js`. Settings and outcomes recur from cell to cell, so each is stored once.
#[derive(Serialize)]
pub struct Cells<'a> {
    /// For each algorithm entry.
    settings: Vec<Vec<String>>,
    blocks: Vec<Value>,
    texts: Vec<String>,
    /// For each cell: a position in `texts`, and its own figures.
    outcomes: Vec<usize>,
    figures: Vec<String>,
    notes: &'a [String],
}

pub fn data<'a>(analysis: &Analysis, notes: &'a [String]) -> Cells<'a> {
    let plan = &analysis.plan;
    let settings = (0..plan.experiment.algorithms.len()).map(|algorithm| {
        let cells = plan.blocks_of(algorithm).first().map_or(0..0, |block| block.cells.clone());
        cells.map(|id| plan.cell(id).title()).collect_vec()
    });
    let blocks = plan.blocks.iter().map(|block| {
        let problem = &plan.problems[block.problem].title;
        json!({"start": block.cells.start, "algorithm": block.algorithm, "problem": problem})
    });
    let mut texts = Vec::new();
    let mut positions = HashMap::new();
    let mut all_outcomes = Vec::new();
    let mut all_figures = Vec::new();
    for cell in &analysis.cells {
        let Tooltip { outcomes, figures } = presentation::of(analysis).tooltip(cell);
        let position = *positions.entry(outcomes).or_insert_with_key(|text| {
            texts.push(text.clone());
            texts.len() - 1
        });
        all_outcomes.push(position);
        all_figures.push(figures);
    }
    Cells {
        settings: settings.collect(),
        blocks: blocks.collect(),
        texts,
        outcomes: all_outcomes,
        figures: all_figures,
        notes,
    }
}
