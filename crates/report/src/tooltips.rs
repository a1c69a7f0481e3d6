//! The data behind the page's tooltips.

use std::collections::HashMap;

use analysis::Analysis;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::presentation::{self, Tooltip};

/// For `page.js`. Settings and outcomes recur from cell to cell, so each is stored once.
pub fn data(analysis: &Analysis) -> Value {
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
    json!({
        "settings": settings.collect_vec(),
        "blocks": blocks.collect_vec(),
        "texts": texts,
        "outcomes": all_outcomes,
        "figures": all_figures,
    })
}
