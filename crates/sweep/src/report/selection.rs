//! The features chosen, and what their accuracy is worth.

use itertools::Itertools;

use super::{Block, Report, with_interval};
use crate::analyse::statistics::{Z95, wilson};
use crate::analyse::{Analysis, Detail};
use crate::plan::DatasetFacts;
use crate::table::{Field, Row, row};
use crate::text::{count, name_list, percent};

/// `cells.csv` and `--json` name all the features of a larger mask.
const MOST_NAMES: usize = 60;

pub fn add_summary(report: &mut Report, analysis: &Analysis) {
    // A study of many tables is summed up in one, with the details further down.
    let is_study =
        analysis.plan.datasets.len() > 3 && analysis.plan.experiment.algorithms.len() > 1;
    if is_study {
        report
            .summary
            .extend([Block::Heading("Nested accuracy".into()), Block::Table(nested(analysis))]);
    }
    for (problem, facts) in analysis.plan.datasets.iter().enumerate() {
        let cells = analysis.featured_cells(problem);
        let several_runs = analysis.plan.experiment.runs > 1;
        let row = |&id: &usize| {
            let (summary, detail) = (&analysis.cells[id], analysis.cells[id].detail());
            let [low, nested, high] = nested_interval(detail, facts);
            let mut row = row![
                "algorithm" => analysis.plan.cell(id).title(),
                "features" => detail.mean_features(),
                "search accuracy" => Field::Share(summary.mean_best),
            ];
            if several_runs {
                row.extend(row!["sd" => Field::Share(summary.sd_best), "best run" => Field::Share(detail.best_selection().map_or(f64::NAN, |best| best.0))]);
            }
            row.extend(row![
                "nested accuracy (95%)" => with_interval([low, nested, high], percent),
                "all features" => Field::Share(detail.all_features_accuracy()),
                "commonest class" => Field::Share(detail.majority_share()),
            ]);
            row
        };
        let choice = |&id: &usize| {
            let names = analysis.chosen(problem, &analysis.cells[id].detail().best_selection()?.1);
            let more = if names.len() > MOST_NAMES { ", … (cells.csv has all)" } else { "" };
            let (title, of) =
                (analysis.plan.cell(id).title(), count(facts.features.len(), "feature"));
            Some(format!(
                "{title} keeps {} of {of}: {}{more}",
                names.len(),
                name_list(&names[..names.len().min(MOST_NAMES)], ", ")
            ))
        };
        let classes = facts.classes.len();
        let blocks = [
            Block::Heading(format!(
                "{}: {}, {classes} classes of {}",
                facts.label,
                count(facts.rows, "row"),
                facts.target
            )),
            Block::List(cells.iter().filter_map(choice).collect()),
            Block::Table(cells.iter().map(row).collect()),
        ];
        let details = || cells.iter().map(|&id| analysis.cells[id].detail());
        let is_idle = details().next().is_some()
            && details().all(|detail| nested_interval(detail, facts)[0] <= detail.majority_share());
        let idle = is_idle.then(|| "the nested accuracy is not clearly above that of always answering the commonest class, so these features may tell nothing".into());
        let blocks = blocks
            .into_iter()
            .chain(idle.into_iter().chain(facts.notes.clone()).map(Block::Caution));
        if is_study { &mut report.body } else { &mut report.summary }.extend(blocks);
    }
    let advice = if analysis.cells.iter().any(|cell| !cell.detail().nested.is_empty()) {
        "Quote the nested accuracy: it repeats the whole search without the rows that it is then tested on. \
         “All features” is tested on the same rows."
    } else {
        "Do not quote it alone: `nested = 1` gives an estimate that holds on new rows."
    };
    let bias =
        "Search accuracy is optimistic, since the search chose its features on those very folds.";
    report.summary.push(Block::Text(format!("{bias} {advice}")));
}

/// The nested accuracy, between the ends of its Wilson interval over the held-out rows.
fn nested_interval(detail: &Detail, facts: &DatasetFacts) -> [f64; 3] {
    let (accuracy, rows) =
        (detail.nested_accuracy(), if detail.nested.is_empty() { 0 } else { facts.rows as u64 });
    let [low, high] = wilson((accuracy * rows as f64).round() as u64, rows, Z95);
    [low, accuracy, high]
}

/// A row for each data set, and a column for each algorithm entry, at its best setting.
fn nested(analysis: &Analysis) -> Vec<Row> {
    let plan = &analysis.plan;
    let row = |(problem, facts): (usize, &DatasetFacts)| {
        let best = |algorithm: usize| {
            let blocks = plan.blocks_on(problem).filter(|block| block.algorithm == algorithm);
            analysis
                .best_cell(blocks.flat_map(|block| block.cells.clone()))
                .map(|id| analysis.cells[id].detail())
        };
        let details = (0..plan.experiment.algorithms.len()).map(best).collect_vec();
        let all = details
            .iter()
            .flatten()
            .map(|detail| detail.all_features_accuracy())
            .fold(f64::NAN, f64::max);
        let mut row = row!["data set" => &facts.label, "all features" => Field::Share(all)];
        for (entry, detail) in plan.experiment.algorithms.iter().zip(details) {
            row.extend(row![entry.label.clone() => Field::Share(detail.map_or(f64::NAN, Detail::nested_accuracy))]);
        }
        row
    };
    plan.datasets.iter().enumerate().map(row).collect()
}
